// An audio worklet that hands the microphone's samples to the page, 40 ms at a time.

const BLOCK = Math.round(0.04 * sampleRate);

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    block = new Float32Array(BLOCK);
    filled = 0;

    process([[samples]]) {
      for (const sample of samples ?? []) {
        this.block[this.filled++] = sample;
        if (this.filled === BLOCK) {
          this.port.postMessage(this.block);
          this.filled = 0;
        }
      }
      return true;
    }
  },
);
