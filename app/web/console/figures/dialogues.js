// Real dialogues, the failed ones first.

import { fill, h } from "../../common/dom.js";
import { button, card, link, menu, table, time } from "../parts.js";
import { download, get, newestOnly } from "../session.js";
import { days, periodMenu } from "./period.js";
import { ENDINGS, endingTag, readDialogue } from "./reader.js";

export async function dialoguesView({ town }) {
  const [list, newest] = [h("div.stack"), newestOnly()];
  const ending = menu("Ending", { "": "Failed first", ...ENDINGS }, "", () => show());

  async function show(rows = [], after) {
    const page = await newest(get("v1/review/dialogues", { town, days: days(), ending: ending.value, after, limit: 25 }));
    const all = rows.concat(
      page.items.map((item) => [
        link(item.opening || "(no words)", () => readDialogue(item.dialogue_id, show)),
        endingTag(item.ending),
        item.turns,
        time(item.started_at),
      ]),
    );
    fill(
      list,
      table(["First words", "Ending", "Turns", "Started"], all, "No dialogues here yet."),
      page.next && h("div", button("Show more", () => show(all, page.next))),
    );
    if (after) all[rows.length]?.[0].focus();
  }

  await show();
  const exporting = button("Export", () => download("v1/log", { town, days: days() }, `${town}-dialogues.jsonl`));
  return card("Dialogues", [periodMenu(() => show()), ending, exporting], list);
}
