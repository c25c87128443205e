// Typed messages, from the moment that they are sent until they are answered. They go one at a
// time and stay in the transcript with their state. One whose fate is unknown keeps its turn number,
// so sending it again can't double it.

import { recall, remember } from "./memory.js";
import { isPassing, pause } from "./requests.js";

const RETRY_PAUSES_MS = [400, 1200];

export class Outbox {
  #messages = [];
  #dialogue = null;
  #sending = null;
  #transcript;
  #page;

  /** `page` has `position()` and `replied(reply)`. */
  constructor(transcript, page) {
    this.#transcript = transcript;
    this.#page = page;
    for (const message of recall("outbox") ?? []) this.#append(message);
    addEventListener("online", () => this.#sendAll());
  }

  /** Messages wait until there is a dialogue to send them to. */
  open(dialogue) {
    this.#dialogue = dialogue;
    this.#sendAll();
  }

  clear() {
    for (const message of this.#messages) this.#remove(message);
    this.#dialogue = this.#sending = null;
    this.#transcript.showThinking(false);
  }

  add(text) {
    this.#append({ text });
    this.#sendAll();
  }

  #append({ text, turn }) {
    const message = { text, turn, view: this.#transcript.addPending({ text }) };
    message.view.showState("Waiting…");
    this.#messages.push(message);
    this.#save();
  }

  #remove(message) {
    message.view.remove();
    this.#messages = this.#messages.filter((other) => other !== message);
    this.#save();
  }

  #save() {
    remember("outbox", this.#messages.map(({ text, turn }) => ({ text, turn })));
  }

  /** A passing failure holds later messages back, to keep their order. A refusal does not. */
  async #sendAll() {
    const dialogue = this.#dialogue;
    if (!dialogue || this.#sending) return;
    this.#sending = dialogue;
    for (let message; this.#sending === dialogue && (message = this.#messages.find((m) => !m.refused)); ) {
      message.view.showState("Sending…");
      this.#transcript.showThinking(true);
      try {
        const reply = await this.#send(dialogue, message);
        this.#remove(message);
        if (await dialogue.accept(reply)) this.#page.replied(reply);
      } catch (problem) {
        this.#fail(message, problem);
        if (!message.refused) break;
      }
    }
    if (this.#sending !== dialogue) return;
    this.#sending = null;
    this.#transcript.showThinking(false);
  }

  async #send(dialogue, message) {
    const position = await this.#page.position();
    for (const wait of [...RETRY_PAUSES_MS, null]) {
      message.turn ??= dialogue.turn + 1;
      this.#save();
      try {
        return await dialogue.take({ text: message.text, turn: message.turn, position });
      } catch (problem) {
        if (wait === null || dialogue !== this.#dialogue) throw problem;
        await this.#recover(dialogue, message, problem, wait);
      }
    }
  }

  async #recover(dialogue, message, problem, wait) {
    if (problem.type === "urn:cicerone:wrong-turn") {
      if (dialogue.id) await dialogue.catchUp(); // it has gone on by voice, or in a copy of this tab
      message.turn = null;
    } else if (problem.type === "urn:cicerone:unknown-dialogue") {
      dialogue.startAnew();
      this.#transcript.addNotice("That conversation had ended, so this is a new one.");
      message.turn = null;
    } else if (isPassing(problem) && !problem.timedOut && problem.status !== 429) {
      await pause(wait);
    } else {
      throw problem;
    }
  }

  #fail(message, problem) {
    message.refused = !isPassing(problem);
    const after = (change) => () => {
      change();
      this.#sendAll();
    };
    message.view.showFailure(problem.message, {
      "Try again": after(() => (message.refused = false)),
      Remove: after(() => this.#remove(message)),
    });
  }
}
