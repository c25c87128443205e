// The microphone, as frames of samples.

import { setAudioSession } from "./speaker.js";

const WANTED = { audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true } };

export class Microphone {
  #stream;
  #source;
  #capture;

  constructor(context, heard) {
    this.context = context;
    this.#capture = context.audioWorklet.addModule(new URL("capture.js", import.meta.url)).then(() => {
      const capture = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
      capture.port.onmessage = ({ data }) => this.#source && heard(data);
      return capture;
    });
  }

  async open() {
    setAudioSession("play-and-record");
    const asked = (this.#stream ??= navigator.mediaDevices.getUserMedia(WANTED));
    const [stream, capture] = await Promise.all([asked, this.#capture]);
    if (this.#stream !== asked || this.#source) return;
    this.#source = this.context.createMediaStreamSource(stream);
    this.#source.connect(capture);
    this.context.resume(); // a page that has the microphone needs no tap to run sound
  }

  close() {
    this.#source?.disconnect();
    this.#stream?.then((stream) => stream.getTracks().forEach((track) => track.stop()), () => {});
    this.#stream = this.#source = null;
    setAudioSession("playback");
  }
}
