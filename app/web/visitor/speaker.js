// Plays a reply while it is still being made. An <audio> element would wait for more of it.

import { send } from "../common/api.js";

const HEADER_BYTES = 44;
const RATE_OFFSET = 24;
const START_SECONDS = 0.03;

/** Unless Safari is told that the sound is the page's purpose, an iPhone on silent mutes it. */
export function setAudioSession(type) {
  if (navigator.audioSession) navigator.audioSession.type = type;
}

export class Speaker {
  #context;
  #reply = null;
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  get speaking() {
    return Boolean(this.#reply);
  }

  /** Browsers let sound start only from a click, a key or the end of a touch, so call this in one. */
  wake() {
    if (!this.#context) setAudioSession("playback");
    this.#context ??= new AudioContext();
    this.#context.resume();
    return this.#context;
  }

  /** Begin a reply, whose sound is then given to `queue`, until `finish`. */
  begin() {
    this.#silence();
    const output = new GainNode(this.wake());
    output.connect(this.#context.destination);
    this.#reply = { output, at: 0, played: null, fetching: new AbortController() };
    this.#changed();
    return this.#reply;
  }

  /** `samples` is an Int16Array. */
  queue(samples, sampleRate) {
    const reply = this.#reply;
    if (!reply || !samples.length) return;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 0x8000), 0);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    reply.played = new Promise((resolve) => source.addEventListener("ended", resolve));
    if (reply.at < this.#context.currentTime) reply.at = this.#context.currentTime + START_SECONDS;
    source.connect(reply.output);
    source.start(reply.at);
    reply.at += buffer.duration;
  }

  async finish(reply = this.#reply) {
    await reply?.played;
    if (this.#reply === reply) this.stop();
  }

  stop() {
    this.#silence();
    this.#changed();
  }

  #silence() {
    this.#reply?.fetching.abort();
    this.#reply?.output.disconnect();
    this.#reply = null;
  }

  /** A whole reply, from the route that streams it as a WAV file. */
  async play(route) {
    const reply = this.begin();
    const { signal } = reply.fetching;
    try {
      const reader = (await send("GET", route, { signal })).body.getReader();
      let [bytes, rate] = [new Uint8Array(), 0];
      for (let read; !(read = await reader.read()).done; ) {
        bytes = new Uint8Array(await new Blob([bytes, read.value]).arrayBuffer());
        if (!rate && bytes.length >= HEADER_BYTES) {
          rate = new DataView(bytes.buffer).getUint32(RATE_OFFSET, true);
          bytes = bytes.slice(HEADER_BYTES);
        }
        const length = rate && !signal.aborted ? bytes.length >> 1 : 0;
        this.queue(new Int16Array(bytes.buffer, 0, length), rate);
        bytes = bytes.slice(2 * length);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.finish(reply);
    }
  }
}
