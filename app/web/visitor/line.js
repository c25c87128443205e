// The voice socket. It keeps an utterance until it is answered, and after a drop sends it again
// under the same turn number, so that no turn is lost or doubled.

import { Problem, ROOT } from "../common/api.js";
import { INCLUDE } from "./dialogue.js";
import { isPassing } from "./requests.js";

export const RATE = 16_000;
export const FRAMES_PER_SECOND = 50;
/** Sound is kept from before the server says that speech has begun, as that news takes a moment. */
const LEAD_FRAMES = 2 * FRAMES_PER_SECOND;
const MOST_FRAMES = 40 * FRAMES_PER_SECOND;
const RETRY_PAUSES_MS = [0, 300, 1_000, 2_000, 4_000, 8_000];
/** A socket that owes an answer and says nothing for this long has died without closing. */
const PATIENCE_MS = 20_000;

export class Line {
  ready = false;
  #socket;
  #dialogue;
  #settings;
  #on;
  #unanswered = [];
  /** The number that the reply to the utterance under way will carry, or null between utterances. */
  #turn = null;
  #failures = 0;
  #timer;

  /** `on` has a function for each of the server's events, and `reply`, `sound`, `idle`, `dropped` and `failed`. */
  constructor(dialogue, settings, on) {
    [this.#dialogue, this.#settings, this.#on] = [dialogue, settings, on];
    this.#connect();
  }

  get awaitsReply() {
    return this.#turn !== null;
  }

  hear(frame) {
    this.#unanswered.push(frame);
    const kept = this.ready && !this.awaitsReply ? LEAD_FRAMES : MOST_FRAMES;
    if (this.#unanswered.length > kept) this.#unanswered.shift();
    this.#send(frame);
  }

  /** "hold" or "end". */
  mark(action) {
    this.#turn ??= this.#dialogue.turn + 1;
    this.hear(JSON.stringify({ action }));
    this.#watch();
  }

  hush() {
    this.#send(JSON.stringify({ action: "hush" }));
  }

  set(settings) {
    Object.assign(this.#settings, settings);
    this.#send(JSON.stringify(settings));
  }

  close() {
    clearTimeout(this.#timer);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.ready = false;
  }

  #send(frame) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(frame);
  }

  #connect() {
    const { id, town, turn } = this.#dialogue;
    const url = new URL("v1/voice", ROOT);
    url.protocol = url.protocol.replace("http", "ws");
    url.search = new URLSearchParams([["town", town], ["dialogue_id", id ?? ""], ["turn", this.#turn ?? turn + 1], ...INCLUDE.map((part) => ["include", part])]);
    this.#socket = Object.assign(new WebSocket(url), {
      binaryType: "arraybuffer",
      onopen: () => [JSON.stringify(this.#settings), ...this.#unanswered].forEach((frame) => this.#send(frame)),
      onmessage: ({ data }) => this.#receive(data),
      onclose: () => this.#lost(),
    });
  }

  #receive(data) {
    if (typeof data !== "string") return this.#on.sound(new Int16Array(data));
    const frame = JSON.parse(data);
    const { event = "reply", problem } = frame;
    if (problem) return this.#lost(new Problem(problem.status, problem.detail, problem.type));
    if (event === "ready") this.ready = true;
    if (event === "speech") this.#turn ??= this.#dialogue.turn + 1;
    if (event === "reply" || event === "nothing") [this.#unanswered, this.#turn, this.#failures] = [[], null, 0];
    this.#watch();
    this.#on[event]?.(frame);
  }

  #watch() {
    if (!this.ready) return;
    clearTimeout(this.#timer);
    if (this.awaitsReply) this.#timer = setTimeout(() => this.#lost(), PATIENCE_MS);
  }

  #lost(problem = new Problem(0, "The voice connection was lost.")) {
    this.close();
    const wasIdle = problem.type === "urn:cicerone:too-slow" && !this.awaitsReply;
    if (wasIdle) this.#failures = 0;
    const wait = RETRY_PAUSES_MS[this.#failures++];
    if (!isPassing(problem) || wait === undefined) return this.#on.failed(problem);
    this.#timer = setTimeout(() => this.#connect(), wait);
    wasIdle ? this.#on.idle() : this.#on.dropped();
  }
}
