// The buttons under the transcript. A double tap must neither send twice nor hit the next set.

import { byId, fill, h } from "../common/dom.js";

const DOUBLE_TAP_MS = 600;

export class Suggestions {
  #chosen;
  #chosenAt = -Infinity;

  constructor(chosen) {
    this.#chosen = chosen;
  }

  show(suggestions = []) {
    const hadFocus = byId("suggestions").contains(document.activeElement);
    const buttons = suggestions.map((words) => h("button.button", { onclick: (event) => this.#choose(event, words) }, words));
    fill(byId("suggestions"), buttons);
    if (hadFocus) (buttons[0] ?? byId("scroller")).focus();
  }

  /** They answered the last reply, and something else has now been said. They keep their focus. */
  spend() {
    for (const button of byId("suggestions").children) button.ariaDisabled = true;
  }

  #choose({ currentTarget, timeStamp, detail }, words) {
    const isEcho = detail > 0 && timeStamp - this.#chosenAt < DOUBLE_TAP_MS;
    if (isEcho || currentTarget.ariaDisabled) return;
    this.#chosenAt = timeStamp;
    this.#chosen(words);
  }
}
