// One dialogue, with what was understood and what fell short.

import { path } from "../../common/api.js";
import { guideBubble, visitorBubble } from "../../common/bubbles.js";
import { h } from "../../common/dom.js";
import { actsText } from "../../common/format.js";
import { button, closeDialog, openDialog, time } from "../parts.js";
import { announce, ask, get } from "../session.js";

export const ENDINGS = {
  "not-helped": "Said it did not help",
  unmet: "Did not get it all",
  "no-venue": "Left unfinished",
  venue: "Got all they asked for",
  helped: "Said it helped",
};
export const KINDS = {
  question: "No answer",
  fact: "Missing fact",
  wish: "Wish not met",
  "no-match": "Nothing fits",
  "not-understood": "Not understood",
  declined: "Not our service",
};
const LOOKS = { "not-helped": ".bad", unmet: ".bad", "no-venue": ".plain" };

export const endingTag = (ending) => h(`span.tag${LOOKS[ending] ?? ""}`, ENDINGS[ending]);

export async function readDialogue(id, deleted) {
  const { summary, turns } = await get(path`v1/review/dialogues/${id}`);
  async function remove() {
    if (!confirm("Delete this dialogue for good?")) return;
    await ask("DELETE", path`v1/dialogues/${id}`);
    closeDialog();
    announce("The dialogue has been deleted.");
    await deleted();
  }
  openDialog(
    "Dialogue",
    button("Delete", remove, ".danger"),
    h("div.row", endingTag(summary.ending), time(summary.started_at), h("span.soft", `Policy ${summary.policy}`)),
    turns.map(({ said, understood, text, shortfalls }) => [
      visitorBubble(said),
      understood && h("p.soft.understood", `Understood: ${actsText(understood)}`),
      guideBubble(text),
      shortfalls.length > 0 && h("div.row", shortfalls.map(({ kind, words }) => h("span.tag.bad", `${KINDS[kind]}: ${words}`))),
    ]),
  );
}
