// The "My location" button, and the position that it gives. The choice outlasts a reload.

import { byId } from "../common/dom.js";
import { recall, remember } from "./memory.js";
import { pause } from "./requests.js";

const FIRST_FIX_MS = 8_000;

export class Location {
  /** `{latitude, longitude}`, while the button is on and the device has said. */
  current = undefined;
  #watch = null;
  #firstFix;
  #page;

  /** `page` has `moved(position)` and `failed(error)`. */
  constructor(page) {
    this.#page = page;
    byId("locate").onclick = () => (this.isOn ? this.#stop() : this.start());
    if (recall("located")) this.start();
  }

  get isOn() {
    return this.#watch !== null;
  }

  /** Waits for a first fix, but not for a prompt that the visitor leaves unanswered. */
  async position() {
    await this.#firstFix;
    return this.current;
  }

  /** Ends when the device has answered. */
  start() {
    if (this.isOn) return this.#firstFix;
    const answered = new Promise((settled) => {
      const found = ({ coords: { latitude, longitude } }) => {
        this.#move({ latitude, longitude });
        settled();
      };
      const lost = (error) => {
        if (this.current && error.code !== error.PERMISSION_DENIED) return;
        this.#stop();
        this.#page.failed(new Error("I can't tell where you are, so My location is off. Allow it in your browser."));
        settled();
      };
      this.#watch = navigator.geolocation.watchPosition(found, lost, { maximumAge: 30_000, timeout: 20_000 });
    });
    this.#firstFix = Promise.race([answered, pause(FIRST_FIX_MS)]);
    this.#show();
    return answered;
  }

  #stop() {
    navigator.geolocation.clearWatch(this.#watch);
    this.#watch = this.#firstFix = null;
    this.#move(undefined);
    this.#show();
  }

  #move(position) {
    this.current = position;
    this.#page.moved(position);
  }

  #show() {
    byId("locate").ariaPressed = this.isOn;
    remember("located", this.isOn);
  }
}

/** Whether the visitor spoke of where they are, as in "near me". */
export const needsPosition = ({ why }) =>
  why?.understood[0]?.acts.some(({ slot, value }) => ["near", "wish:near", "distance"].includes(slot) && /^(nearest:)?(me|you)$/.test(value));
