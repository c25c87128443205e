// An audio worklet that hands the microphone's sound to the page as the socket takes it: 16-bit
// samples at 16 kHz, 20 ms at a time. Each is the mean of the samples that it stands for.

const RATE = 16_000;
const FRAME = RATE / 50;

registerProcessor(
  "capture",
  class extends AudioWorkletProcessor {
    frame = new Int16Array(FRAME);
    filled = 0;
    sum = 0;
    /** How much of the next sample has been gathered, from 0 to 1. */
    gathered = 0;

    process([[samples]]) {
      for (const sample of samples ?? []) {
        let share = RATE / sampleRate;
        while (this.gathered + share >= 1) {
          share -= 1 - this.gathered;
          this.emit(this.sum + sample * (1 - this.gathered));
        }
        this.sum += sample * share;
        this.gathered += share;
      }
      return true;
    }

    emit(sample) {
      this.frame[this.filled++] = 0x7fff * Math.max(-1, Math.min(1, sample));
      this.sum = this.gathered = 0;
      if (this.filled < FRAME) return;
      this.port.postMessage(this.frame);
      this.filled = 0;
    }
  },
);
