// What the visitor sees of the dialogue: bubbles, venue cards, suggestions and the question of
// whether it helped.

import { guideBubble, visitorBubble } from "../common/bubbles.js";
import { byId, fill, h } from "../common/dom.js";
import { count, title } from "../common/format.js";
import { venueCard } from "./venue.js";

const TURNS_BEFORE_FEEDBACK = 4;

export class Transcript {
  #town;
  #venue;
  #suggested;

  constructor(suggested) {
    this.#suggested = suggested;
  }

  clear(town) {
    this.#town = town;
    this.#venue = null;
    document.title = `${title(town.name)} · Cicerone`;
    byId("town").value = town.name;
    byId("town-name").textContent = title(town.name);
    byId("town-facts").textContent = [count(town.venues, "place"), town.credit].filter(Boolean).join(" · ");
    fill(byId("transcript"));
    fill(byId("suggestions"));
    byId("feedback").hidden = true;
    this.showVerdict(null);
  }

  /** Gives the bubble, so that it can be taken back. */
  addVisitor(said) {
    const bubble = visitorBubble(said);
    if (bubble) this.#add(bubble);
    return bubble;
  }

  addReply(reply) {
    const venue = reply.venue && JSON.stringify([reply.venue.name, reply.venue.address]);
    if (venue || reply.done || reply.turn >= TURNS_BEFORE_FEEDBACK) byId("feedback").hidden = false;
    const hadFocus = byId("suggestions").contains(document.activeElement);
    const buttons = (reply.suggestions ?? []).map((words) =>
      h("button.button", { onclick: () => this.#suggested(words) }, words),
    );
    fill(byId("suggestions"), buttons).scrollLeft = 0;
    if (hadFocus) (buttons[0] ?? byId("scroller")).focus();
    this.#add(guideBubble(reply.text));
    if (venue && venue !== this.#venue) this.#add(venueCard(reply.venue, this.#town));
    this.#venue = venue ?? this.#venue;
  }

  showThinking(thinking) {
    byId("thinking").hidden = !thinking;
    this.#scroll();
  }

  showVerdict(helped) {
    byId("feedback-question").textContent = helped === null ? "Did this help?" : "Thank you.";
    byId("helped").ariaPressed = helped === true;
    byId("not-helped").ariaPressed = helped === false;
  }

  #add(element) {
    byId("transcript").append(element);
    this.#scroll();
  }

  #scroll() {
    byId("scroller").scrollTop = byId("scroller").scrollHeight;
  }
}
