// The microphone as blocks of samples, and blocks as a WAV file. Unlike a MediaRecorder's, such a
// recording can begin a moment before speech was noticed.

const WANTED = { audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true } };
const LEAST_RATE = 16_000;

export class Microphone {
  #stream;
  #source;
  #capture;

  constructor(context, heard) {
    this.context = context;
    this.#capture = context.audioWorklet.addModule(new URL("capture.js", import.meta.url)).then(() => {
      const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
      capture.port.onmessage = ({ data }) => heard(data, data.length / context.sampleRate);
      return capture;
    });
  }

  async open() {
    const asked = (this.#stream ??= navigator.mediaDevices.getUserMedia(WANTED));
    const [stream, capture] = await Promise.all([asked, this.#capture]);
    if (this.#stream !== asked || this.#source) return;
    this.#source = this.context.createMediaStreamSource(stream);
    this.#source.connect(capture);
  }

  close() {
    this.#source?.disconnect();
    this.#stream?.then((stream) => stream.getTracks().forEach((track) => track.stop()), () => {});
    this.#stream = this.#source = null;
  }

  /** Neighbouring samples are averaged down to about the rate that the recogniser hears. */
  async wav(blocks) {
    const samples = new Float32Array(await new Blob(blocks).arrayBuffer());
    const step = Math.max(1, Math.floor(this.context.sampleRate / LEAST_RATE));
    const rate = Math.round(this.context.sampleRate / step);
    const sound = Int16Array.from({ length: samples.length / step }, (_, index) => {
      const sum = samples.subarray(index * step, (index + 1) * step).reduce((a, b) => a + b);
      return 0x7fff * Math.max(-1, Math.min(1, sum / step));
    });
    const [long, short] = [(...n) => Uint32Array.from(n), (...n) => Uint16Array.from(n)];
    const layout = [long(16), short(1, 1), long(rate, 2 * rate), short(2, 16)];
    const size = sound.byteLength;
    return new Blob(["RIFF", long(36 + size), "WAVEfmt ", ...layout, "data", long(size), sound], {
      type: "audio/wav",
    });
  }
}
