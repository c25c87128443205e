// What visitors wanted and did not get, each with the step that mends it.

import { fill, h } from "../../common/dom.js";
import { capital, count } from "../../common/format.js";
import { button, link } from "../parts.js";
import { announce, ask, get, newestOnly } from "../session.js";
import { editNote } from "../town/notes.js";
import { addSynonym } from "../town/synonyms.js";
import { editVenue } from "../town/venues.js";
import { days } from "./period.js";
import { KINDS, readDialogue } from "./reader.js";

const SHOWN_AT_FIRST = 12;
/** Answers that are worked out from another fact. */
const FACT_BEHIND = { open: "opening hours", near: "latitude", distance: "latitude" };

export function unmetList({ town, route, tryOut, changed }) {
  const [element, newest] = [h("div.stack", h("p.soft", "Looking…")), newestOnly()];
  const query = () => ({ town, days: days() });
  let shown = SHOWN_AT_FIRST;

  async function show() {
    await ask("POST", "v1/review/unmet/recheck", { query: query() });
    draw(await newest(get("v1/review/unmet", { ...query(), limit: 500 })));
  }

  function draw(wants) {
    const more = () => {
      shown += 2 * SHOWN_AT_FIRST;
      draw(wants);
    };
    fill(
      element,
      wants.length ? h("ul.wants", wants.slice(0, shown).map(item)) : h("p.soft", "Nothing is waiting to be mended."),
      wants.length > shown && h("div", button(`Show more of the ${wants.length}`, more)),
    );
  }

  /** The steps that may mend a phrase. Each then tries the visitor's words again. */
  function mends({ kind, words, said, venue, venue_id }) {
    const done = () => Promise.all([show(), said && tryOut(said, venue)]);
    const question = kind === "question" ? words : said;
    const answer = button("Write the answer", () => editNote(route, { kind: "faq", question, venue, venue_id }, done));
    const synonym = button("Add a synonym", () => addSynonym(route, kind === "no-match" ? said : words, done));
    const edit = venue_id && button("Edit the venue", () => editVenue(route, venue_id, done, kind === "fact" ? (FACT_BEHIND[words] ?? words) : null));
    const add = words.startsWith("events") ? h("a.button", { href: "#events" }, "Add an event") : button("Add a venue", () => editVenue(route, null, done));
    return {
      question: [answer],
      fact: [edit],
      wish: [answer, synonym],
      "no-match": [add, synonym],
      "not-understood": [synonym, answer],
      declined: [answer],
    }[kind];
  }

  const quoted = (phrase) =>
    h(
      "div.quote",
      link(phrase.said ? `“${phrase.said}”` : "Read the dialogue", () => readDialogue(phrase.dialogue_id, () => Promise.all([show(), changed()]))),
      phrase.venue && h("span.soft", `about ${phrase.venue}`),
    );
  const steps = (phrase, ...more) =>
    h("div.row", mends(phrase), phrase.said && button("Try it", () => tryOut(phrase.said, phrase.venue), ".quiet"), more);

  function item({ kind, words, dialogues, phrases: [first, ...others] }) {
    async function dismiss() {
      const json = { kind, words: [first, ...others].map((phrase) => phrase.words) };
      await ask("POST", "v1/review/unmet/dismiss", { query: query(), json });
      announce("Dismissed, until a visitor asks for it again.");
      await show();
    }
    return h(
      "li",
      h("div.heading", h("h3", capital(words)), h(`span.tag${kind === "declined" ? ".plain" : ".bad"}`, KINDS[kind]), h("span.soft", count(dialogues, "visitor"))),
      quoted(first),
      steps(first, button("Dismiss", dismiss, ".quiet")),
      others.length > 0 &&
        h("details", h("summary.soft", `${others.length} more like it`), h("ul", others.map((phrase) => h("li", quoted(phrase), steps(phrase))))),
    );
  }

  return { element, show };
}
