// The voice controls. The talk button can be held, or tapped and left to notice the end of speech;
// hands-free listens all the time, and talking over the guide stops it.

import { call, path } from "../common/api.js";
import { byId } from "../common/dom.js";
import { FRAMES_PER_SECOND, Line, RATE } from "./line.js";
import { Microphone } from "./microphone.js";
import { ask } from "./requests.js";
import { Speaker } from "./speaker.js";

const HOLD_SECONDS = 0.4;
const WAIT_SECONDS = 8;
/** Hands-free stops after this many turns with no words, or spells of silence, in a row. */
const MISSES_BEFORE_PAUSING = 3;

export class Voice {
  #speaker = new Speaker(() => this.#settle());
  #microphone;
  #line = null;
  #maxSeconds;
  #transcript;
  #page;
  /** Null; "down" until it proves to be "held" or "tapped". */
  #press = null;
  #handsFree = false;
  /** Frames of sound since the press, or since hands-free was switched on. */
  #frames = 0;
  /** Null until chosen: replies are then spoken if the visitor spoke. */
  #aloud = null;
  #caption = null;
  #misses = 0;
  /** Since the press. A slow server may find the end of an utterance after the page has marked it. */
  #wasAnswered = false;

  /** `page` has `dialogue()`, `position()`, `listening()`, `replied(reply)` and `failed(error)`. */
  constructor(transcript, page) {
    [this.#transcript, this.#page] = [transcript, page];
    const talk = byId("talk");
    talk.onpointerdown = (event) => {
      if (event.button !== 0) return;
      talk.setPointerCapture(event.pointerId);
      this.#pressed("down");
    };
    talk.onpointerup = talk.onpointercancel = () => this.#released();
    talk.oncontextmenu = (event) => event.preventDefault();
    // A click with no pointer behind it comes from a keyboard or a screen reader.
    talk.onclick = (event) => (event.detail === 0 && !event.pointerType ? this.#pressed("tapped") : this.#speaker.wake());
    byId("hands-free").onclick = () => this.#setHandsFree(!this.#handsFree);
    byId("hush").onclick = () => this.hush();
    byId("aloud").onclick = () => this.#setAloud(!this.#aloud);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.cancel());
    document.addEventListener("visibilitychange", () => document.hidden && this.cancel());
  }

  /** Show the controls, if the server has speech. */
  async offer() {
    const { available, max_seconds } = await ask("GET", "v1/speech").catch(() => ({}));
    this.#maxSeconds = max_seconds;
    for (const id of ["talk", "hands-free", "aloud"]) byId(id).hidden = !available;
  }

  /** For the reply to a typed message. */
  readAloud({ dialogue_id, turn }) {
    if (!this.#aloud || this.#press || this.#line?.awaitsReply) return;
    this.#speaker.play(path`v1/dialogues/${dialogue_id}/turns/${turn}/audio`).catch(this.#page.failed);
  }

  moved(position) {
    this.#line?.set({ position: position ?? null });
  }

  hush() {
    this.#line?.hush();
    this.#speaker.stop();
  }

  /** Stop speaking and listening, and send nothing. */
  cancel() {
    this.#line?.close();
    [this.#line, this.#press, this.#handsFree] = [null, null, false];
    this.#dropCaption();
    this.#speaker.stop();
    this.#settle();
  }

  get #listening() {
    return Boolean(this.#press) || this.#handsFree;
  }

  #pressed(press) {
    if (this.#press) return this.#send();
    this.#press = press;
    this.#listen();
  }

  /** On a touch screen, this is the first moment at which sound may be started. */
  #released() {
    this.#speaker.wake();
    if (this.#press === "held") this.#send();
    else if (this.#press) this.#press = "tapped";
    this.#settle();
  }

  #send() {
    this.#press = null;
    if (this.#frames) this.#line?.mark("end");
    this.#settle();
  }

  #setHandsFree(on) {
    [this.#handsFree, this.#misses] = [on, 0];
    if (on) this.#listen();
    else if (this.#line?.awaitsReply && !this.#press) this.#send();
    this.#settle();
  }

  #setAloud(on) {
    this.#aloud = on;
    this.#line?.set({ aloud: on });
    if (on) this.#speaker.wake();
    // The server loads its models, and on its very first use downloads them, meanwhile.
    if (on) call("POST", "v1/speech").catch(this.#page.failed);
    else this.hush();
    this.#settle();
  }

  async #listen() {
    [this.#frames, this.#wasAnswered] = [0, false];
    try {
      if (!isSecureContext) throw new Error("Browsers allow a microphone only over https. Please type.");
      if (!this.#page.dialogue()?.turn) throw new Error("The guide is not ready yet.");
      this.#page.listening();
      this.hush();
      this.#microphone ??= new Microphone(this.#speaker.wake(), (frame) => this.#heard(frame));
      this.#line ??= new Line(this.#page.dialogue(), { aloud: this.#aloud ?? true, position: this.#page.position() ?? null }, this.#events);
      this.#settle();
      await this.#microphone.open();
    } catch (error) {
      this.cancel();
      const refused = "I can't use the microphone. Allow it in your browser, or type instead.";
      this.#page.failed(error instanceof DOMException ? new Error(refused) : error);
    }
  }

  #heard(frame) {
    if (!this.#listening) return;
    this.#aloud ??= true;
    this.#line.hear(frame);
    const seconds = ++this.#frames / FRAMES_PER_SECOND;
    if (this.#press === "down" && seconds >= HOLD_SECONDS) {
      this.#press = "held";
      this.#line.mark("hold");
    }
    const waitedInVain = seconds > WAIT_SECONDS && this.#line.ready && !this.#line.awaitsReply;
    if (this.#press && (waitedInVain || seconds >= this.#maxSeconds - 1)) this.#send();
    const peak = frame.reduce((most, sample) => Math.max(most, sample), 0) / 0x8000;
    byId("talk").style.setProperty("--level", Math.min(1, 2 * peak));
    if (this.#frames === 1) this.#settle();
  }

  #events = {
    ready: () => this.#settle(),
    speech: () => {
      this.#speaker.stop();
      this.#caption ??= this.#transcript.addPending({ asr: [{ text: "…" }] });
      this.#caption.showState("");
      this.#settle();
    },
    words: ({ words }) => {
      this.#caption?.showWords(words);
      this.#caption?.showState("");
    },
    nothing: () => {
      if (!this.#listening && !this.#wasAnswered) this.#page.failed(new Error("I didn't hear anything. Try again, or type."));
      this.#dropCaption();
      this.#settle();
    },
    reply: async (frame) => {
      const reply = { ...frame, said: { asr: frame.asr } };
      this.#wasAnswered = true;
      if (this.#aloud && this.#press !== "held") this.#speaker.begin();
      if (this.#press === "tapped") this.#press = null;
      if (reply.done) this.#handsFree = false;
      this.#dropCaption();
      this.#count(reply.asr.length === 0);
      if (await this.#page.dialogue().accept(reply)) this.#page.replied(reply);
    },
    sound: (samples) => this.#speaker.queue(samples, RATE),
    spoken: () => this.#speaker.finish(),
    idle: () => this.#count(true),
    dropped: () => {
      this.#caption?.showState("Reconnecting…");
      this.#speaker.finish();
      this.#settle();
    },
    failed: (problem) => {
      const dialogue = this.#page.dialogue();
      this.cancel();
      const hasEnded = problem.type === "urn:cicerone:unknown-dialogue";
      this.#page.failed(hasEnded ? new Error("That conversation has ended. Press New chat to go on.") : problem);
      dialogue.catchUp().catch(() => {}); // the turn may have been answered all the same
    },
  };

  #count(isMiss) {
    this.#misses = isMiss ? this.#misses + 1 : 0;
    if (this.#misses >= MISSES_BEFORE_PAUSING && this.#handsFree) {
      this.#handsFree = false;
      this.#transcript.addNotice("I heard nothing for a while, so hands-free is off.");
    }
    this.#settle();
  }

  #dropCaption() {
    this.#caption?.remove();
    this.#caption = null;
  }

  /** Let go of what is no longer needed, and show the state. */
  #settle() {
    const { speaking } = this.#speaker;
    if (!this.#listening) this.#microphone?.close();
    if (!this.#listening && !speaking && !this.#line?.awaitsReply) {
      this.#line?.close();
      this.#line = null;
    }
    byId("talk").ariaPressed = Boolean(this.#press || this.#caption);
    byId("hands-free").ariaPressed = this.#handsFree;
    byId("aloud").ariaPressed = Boolean(this.#aloud);
    byId("hush").hidden = !speaking;
    if (byId("status").textContent !== this.#status) byId("status").textContent = this.#status;
  }

  /** "Listening" is shown only once sound is really coming in. */
  get #status() {
    if (!this.#listening) return this.#line?.awaitsReply && !this.#line.ready ? "Getting ready to listen…" : "";
    if (this.#frames) return "Listening…";
    return this.#press === "down" ? "Let go, then speak" : "Starting the microphone…";
  }
}
