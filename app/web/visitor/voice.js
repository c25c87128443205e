// The voice controls. The talk button can be held, or tapped and left to notice the end of speech;
// hands-free listens all the time, and talking over the guide stops it.

import { call, path } from "../common/api.js";
import { byId } from "../common/dom.js";
import { Endpointer } from "./endpointer.js";
import { Microphone } from "./microphone.js";
import { Speaker } from "./speaker.js";

const HOLD_SECONDS = 0.4;
const WAIT_SECONDS = 8;
const MISSES_BEFORE_PAUSING = 3;

export class Voice {
  #speaker = new Speaker(() => this.#show());
  #endpointer = new Endpointer();
  #microphone;
  #maxSeconds;
  #page;
  /** Null, "held" or "tapped". */
  #press = null;
  #handsFree = false;
  /** Null until chosen: replies are then spoken if the visitor spoke. */
  #aloud = null;
  #loading = false;
  #loaded = false;
  #misses = 0;

  /** `page` has `recorded(wav)` and `failed(error)`. */
  constructor(page) {
    this.#page = page;
  }

  async offer() {
    const { available, max_seconds } = await call("GET", "v1/speech");
    this.#maxSeconds = max_seconds;
    for (const id of ["talk", "hands-free", "aloud"]) byId(id).hidden = !available;
    const talk = byId("talk");
    talk.onpointerdown = (event) => {
      if (event.button !== 0) return;
      talk.setPointerCapture(event.pointerId);
      this.#pressed("held");
    };
    talk.onpointerup = talk.onpointercancel = () => this.#released();
    talk.oncontextmenu = (event) => event.preventDefault();
    // A click with no pointer behind it comes from a keyboard or a screen reader.
    talk.onclick = (event) => event.detail === 0 && this.#pressed("tapped");
    byId("hands-free").onclick = () => this.#setHandsFree(!this.#handsFree);
    byId("hush").onclick = () => this.hush();
    byId("aloud").onclick = () => {
      this.#aloud = !this.#aloud;
      this.#aloud ? this.#prepare() : this.hush();
      this.#show();
    };
    addEventListener("keydown", ({ key }) => key === "Escape" && this.cancel());
    document.addEventListener("visibilitychange", () => document.hidden && this.cancel());
  }

  replied({ dialogue_id, turn, asr, done }) {
    this.#misses = asr?.length === 0 ? this.#misses + 1 : 0;
    if (done || this.#misses >= MISSES_BEFORE_PAUSING) this.#setHandsFree(false);
    if (!this.#aloud || this.#press || this.#endpointer.started) return;
    this.#speaker.play(path`v1/dialogues/${dialogue_id}/turns/${turn}/audio`).catch(this.#page.failed);
  }

  hush() {
    this.#speaker.stop();
  }

  /** Stop speaking and listening, and send nothing. */
  cancel() {
    this.#press = null;
    this.#setHandsFree(false);
    this.hush();
  }

  #pressed(press) {
    if (this.#press) return this.#send();
    this.#press = press;
    this.#endpointer.take();
    this.#listen();
  }

  #released() {
    if (this.#press !== "held") return;
    if (this.#endpointer.seconds < HOLD_SECONDS) this.#press = "tapped";
    else this.#send();
  }

  #setHandsFree(on) {
    this.#handsFree = on;
    this.#misses = 0;
    if (on) this.#listen();
    else if (!this.#press) this.#rest();
    this.#show();
  }

  async #listen() {
    this.#aloud ??= true;
    this.hush();
    try {
      if (!isSecureContext) throw new Error("Browsers allow a microphone only over https. Please type.");
      this.#microphone ??= new Microphone(this.#speaker.wake(), this.#heard);
      this.#prepare();
      await this.#microphone.open();
    } catch (error) {
      this.cancel();
      const refused = "I can't use the microphone. Allow it in your browser, or type instead.";
      this.#page.failed(error instanceof DOMException ? new Error(refused) : error);
    }
  }

  /** The server loads its models, and on its very first use downloads them, while the visitor talks. */
  async #prepare() {
    this.#speaker.wake();
    if (this.#loaded || this.#loading) return;
    this.#loading = true;
    this.#show();
    await call("POST", "v1/speech").then(() => (this.#loaded = true), this.#page.failed);
    this.#loading = false;
    this.#show();
  }

  #heard = (block, seconds) => {
    if (!this.#press && !this.#handsFree) return;
    const speech = this.#endpointer;
    speech.add(block, seconds, this.#speaker.speaking);
    if (!this.#press) speech.forgetSilence(seconds);
    if (speech.started && this.#speaker.speaking) this.hush();
    byId("talk").style.setProperty("--level", Math.min(1, 6 * speech.level));
    const isOver = speech.ended || (!speech.started && speech.seconds > WAIT_SECONDS);
    if ((isOver && this.#press !== "held") || speech.seconds + seconds >= this.#maxSeconds) this.#send();
    this.#show();
  };

  async #send() {
    const blocks = this.#endpointer.take();
    this.#press = null;
    if (!this.#handsFree) this.#rest();
    this.#show();
    if (blocks.length) this.#page.recorded(await this.#microphone.wav(blocks));
  }

  #rest() {
    this.#microphone?.close();
    this.#endpointer.take();
  }

  #show() {
    const { speaking } = this.#speaker;
    byId("talk").ariaPressed = Boolean(this.#press) || this.#endpointer.started;
    byId("hands-free").ariaPressed = this.#handsFree;
    byId("aloud").ariaPressed = Boolean(this.#aloud);
    byId("hush").hidden = !speaking;
    const listening = (this.#press || this.#handsFree) && "Listening…";
    const status = listening || (this.#loading ? "Loading the speech models…" : "");
    if (byId("status").textContent !== status) byId("status").textContent = status;
  }
}
