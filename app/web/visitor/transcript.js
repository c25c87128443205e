// What the visitor sees of the dialogue: bubbles, what each reply shows, and the question of
// whether it helped. Messages that have no reply yet stay at the end.

import { guideBubble, visitorBubble } from "../common/bubbles.js";
import { byId, fill, h } from "../common/dom.js";
import { count, title } from "../common/format.js";
import { all, sourceList, venueCards, wishList } from "./cards.js";
import { withPhoneLinks } from "./phones.js";

const TURNS_BEFORE_FEEDBACK = 4;

export class Transcript {
  #town;
  #position;
  #shown = {};
  #lastSaid = null;

  /** `position()` promises where the visitor is. */
  constructor(position) {
    this.#position = position;
  }

  clear(town) {
    this.#town = town;
    this.#shown = {};
    document.title = `${title(town.name)} · Cicerone`;
    byId("town").value = town.name;
    byId("town-name").textContent = title(town.name);
    byId("town-facts").textContent = [count(town.venues, "place"), town.credit].filter(Boolean).join(" · ");
    fill(byId("transcript"), [...byId("transcript").querySelectorAll(".pending")]);
    byId("feedback").hidden = true;
    this.showVerdict(null);
  }

  /** A message on its way. The result changes or removes it. */
  addPending(said) {
    const state = h("div.state");
    const element = h("div.pending", visitorBubble(said), state);
    const show = (failed, ...parts) => {
      element.classList.toggle("failed", failed);
      fill(state, ...parts);
      this.#scrollToEnd();
    };
    byId("transcript").append(element);
    return {
      remove: () => element.remove(),
      showState: (words) => show(false, words),
      showWords: (text) => element.firstChild.replaceWith(visitorBubble({ asr: [{ text }] })),
      showFailure: (cause, actions) => show(true, h("span", `Not answered. ${cause}`), buttons(actions)),
    };
  }

  addTurn(turn) {
    const venues = turn.venues?.length ? turn.venues : [turn.venue].filter(Boolean);
    if (venues.length || turn.done || turn.turn >= TURNS_BEFORE_FEEDBACK) byId("feedback").hidden = false;
    const [said, reply] = [visitorBubble(turn.said), guideBubble("")];
    said?.classList.add("settled");
    fill(reply.lastChild, withPhoneLinks(turn.text, venues.flatMap((venue) => all(venue, "phone"))));
    this.#lastSaid = said ?? reply;
    this.#add(said, reply, turn.sources?.length && sourceList(turn.sources), this.#news(turn, venues));
  }

  /** `actions` maps a button's words to what it does. The notice goes once one is pressed. */
  addNotice(words, actions = {}) {
    const notice = h("div.notice", h("span", words), buttons(actions, () => notice.remove()));
    this.#add(notice);
  }

  showThinking(thinking) {
    byId("thinking").hidden = !thinking;
    if (thinking) this.#scrollToEnd();
    else this.#scrollToReply();
  }

  showVerdict(helped) {
    byId("feedback-question").textContent = helped === null ? "Did this help?" : "Thank you.";
    byId("helped").ariaPressed = helped === true;
    byId("not-helped").ariaPressed = helped === false;
  }

  /** Cards, unless these venues' were shown last and still hold. New wishes are shown all the same. */
  #news(turn, venues) {
    if (!venues.length) return null;
    const before = this.#shown;
    this.#shown = {
      venues: JSON.stringify(turn.venue_ids ?? venues.map((venue) => venue.name)),
      wishes: new Map(turn.wishes?.map(({ words, status }) => [words, status])),
    };
    const changed = [...this.#shown.wishes].filter(([words, status]) => before.wishes?.get(words) !== status);
    const stillHolds = before.venues === this.#shown.venues && !changed.some(([words]) => before.wishes.has(words));
    if (stillHolds) return changed.length > 0 && wishList(turn.wishes);
    return venueCards(venues, turn, this.#town, this.#position(), () => this.#scrollToReply());
  }

  #add(...elements) {
    const firstPending = byId("transcript").querySelector(".pending");
    for (const element of elements.filter(Boolean)) byId("transcript").insertBefore(element, firstPending);
    this.#scrollToReply();
  }

  #scrollToEnd() {
    byId("scroller").scrollTop = byId("scroller").scrollHeight;
  }

  /** As far as the end, but never so far that tall cards push the reply's words out of sight. */
  #scrollToReply() {
    this.#scrollToEnd();
    if (!this.#lastSaid?.isConnected || byId("transcript").querySelector(".pending")) return;
    byId("scroller").scrollTop = Math.min(byId("scroller").scrollTop, this.#lastSaid.offsetTop - 8);
  }
}

export const buttons = (actions, pressed) =>
  Object.entries(actions).map(([words, act]) => h("button.button", { onclick: () => (pressed?.(), act()) }, words));
