// Plays a reply while it is still being made. An <audio> element would wait for more of it.

import { send } from "../common/api.js";

const HEADER_BYTES = 44;
const RATE_OFFSET = 24;

export class Speaker {
  #context;
  #playing;
  #changed;

  constructor(changed) {
    this.#changed = changed;
  }

  get speaking() {
    return Boolean(this.#playing);
  }

  /** Browsers let sound start only from a tap or a key, so call this in one. */
  wake() {
    this.#context ??= new AudioContext();
    this.#context.resume();
    return this.#context;
  }

  async play(route) {
    this.stop();
    const playing = (this.#playing = new AbortController());
    const output = new GainNode(this.wake());
    output.connect(this.#context.destination);
    playing.signal.addEventListener("abort", () => output.disconnect());
    this.#changed();
    try {
      const response = await send("GET", route, { signal: playing.signal });
      await this.#schedule(response.body.getReader(), output);
    } catch (error) {
      if (!playing.signal.aborted) throw error;
    } finally {
      if (this.#playing === playing) this.stop();
    }
  }

  stop() {
    this.#playing?.abort();
    this.#playing = null;
    this.#changed();
  }

  async #schedule(reader, output) {
    let [bytes, rate, at, ended] = [new Uint8Array(), 0, 0, null];
    for (let read; !(read = await reader.read()).done; ) {
      bytes = new Uint8Array(await new Blob([bytes, read.value]).arrayBuffer());
      if (!rate && bytes.length >= HEADER_BYTES) {
        rate = new DataView(bytes.buffer).getUint32(RATE_OFFSET, true);
        bytes = bytes.slice(HEADER_BYTES);
      }
      const length = rate ? bytes.length >> 1 : 0;
      if (!length) continue;
      const buffer = new AudioBuffer({ length, sampleRate: rate });
      const samples = new Int16Array(bytes.buffer, 0, length);
      buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 0x8000), 0);
      bytes = bytes.slice(2 * length);
      const source = new AudioBufferSourceNode(this.#context, { buffer });
      ended = new Promise((resolve) => source.addEventListener("ended", resolve));
      at = Math.max(at, this.#context.currentTime + 0.03);
      source.connect(output);
      source.start(at);
      at += buffer.duration;
    }
    await ended;
  }
}
