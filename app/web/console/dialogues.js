// Real dialogues: how they went, which failed, and what was not understood.

import { path } from "../common/api.js";
import { guideBubble, visitorBubble } from "../common/bubbles.js";
import { byId, fill, h } from "../common/dom.js";
import { percent } from "../common/format.js";
import { button, card, figures, link, options, table, time } from "./parts.js";
import { action, ask, download, get } from "./session.js";

const ENDINGS = { "not-helped": "Did not help", unmet: "Did not get it all", "no-venue": "No place offered", venue: "Place offered", helped: "Helped" };
const LOOKS = { "not-helped": ".bad", unmet: ".bad", "no-venue": ".bad", venue: ".plain", helped: "" };
const PERIODS = { 1: "Last day", 7: "Last 7 days", 30: "Last 30 days", 365: "Last year" };

export async function dialoguesView({ town }) {
  const [summary, phrases, list] = [h("div"), h("div"), h("div.stack")];
  const days = h("select.button", { "aria-label": "Period", onchange: action(showSummary) }, options(PERIODS));
  days.value = 30;
  const ending = h("select.button", { "aria-label": "Ending", onchange: action(() => showList()) }, options({ "": "Failed first", ...ENDINGS }));
  const reading = (label, id) => link(label, () => read(id, showAll));

  async function showSummary() {
    const query = { town, days: days.value };
    const [totals, unclear] = await Promise.all([get("v1/review/statistics", query), get("v1/review/phrases", query)]);
    const rated = totals.endings.helped + totals.endings["not-helped"];
    fill(
      summary,
      figures(
        ["Dialogues", totals.dialogues.toLocaleString("en"), "in which the visitor spoke"],
        ["Success", totals.dialogues ? percent(totals.success) : "–", "helped or, if unrated, offered a place"],
        ["Turns", totals.turns?.toFixed(1) ?? "–", "on average"],
        ["Said it helped", rated ? percent(totals.endings.helped / rated) : "–", `of ${rated.toLocaleString("en")} who answered`],
      ),
    );
    const rows = unclear.map((phrase) => [reading(phrase.text, phrase.dialogue_id), phrase.count]);
    fill(phrases, table(["Phrase", "Times"], rows, "Nothing went unclear in this period."));
  }

  async function showList(rows = [], after) {
    const page = await get("v1/review/dialogues", { town, ending: ending.value, after, limit: 25 });
    const all = rows.concat(
      page.items.map((item) => [
        reading(item.opening || "(no words)", item.dialogue_id),
        h(`span.tag${LOOKS[item.ending]}`, ENDINGS[item.ending]),
        item.turns,
        time(item.started_at),
      ]),
    );
    fill(
      list,
      table(["First words", "Ending", "Turns", "Started"], all, "No dialogues here yet."),
      page.next && button("Show more", () => showList(all, page.next)),
    );
    if (after) all[rows.length]?.[0].focus();
  }

  function showAll() {
    return Promise.all([showSummary(), showList()]);
  }

  await showAll();
  const exporting = button("Export", () => download("v1/log", { town }, `${town}-dialogues.jsonl`));
  return [
    card("How visitors fared", days, summary),
    h("div.sides", card("Dialogues", [ending, exporting], list), card("Least understood", null, phrases)),
  ];
}

async function read(id, deleted) {
  const dialogue = await get(path`v1/dialogues/${id}`);
  const reader = byId("reader");
  async function remove() {
    if (!confirm("Delete this dialogue for good?")) return;
    reader.close();
    await ask("DELETE", path`v1/dialogues/${id}`);
    await deleted();
  }
  const close = Object.assign(button("Close", () => reader.close()), { autofocus: true });
  fill(
    reader,
    h("div.heading", h("div", h("h2", "Dialogue"), h("p.soft", `Policy ${dialogue.policy}`)), button("Delete", remove, ".danger"), close),
    h("div.stack", dialogue.turns.map((turn) => [visitorBubble(turn.said ?? {}), guideBubble(turn.text)])),
  );
  reader.showModal();
}
