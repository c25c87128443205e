// An import's report: its sheets and columns, each with a menu, and what it changes.

import { h } from "../../common/dom.js";
import { capital, count } from "../../common/format.js";
import { card, figures, menu, number, table } from "../parts.js";
import { forConsole } from "../wording.js";

const SKIPPED_SHOWN = 20;
const [PRIVATE, PUBLIC] = ["-", "+"];

/** `chooseColumn` and `chooseSheet` get a name and what was chosen for it. */
export function columnsAndSheets({ files, sheets }, slots, chooseColumn, chooseSheet) {
  const sheetRow = ({ name, rows, left_out }) => [
    h("strong", name),
    number(rows),
    menu(`Sheet ${name}`, { [PUBLIC]: "Import it", [PRIVATE]: "Leave it out" }, left_out ? PRIVATE : PUBLIC, ({ target }) => chooseSheet(name, target.value)),
    left_out && h("span.soft", capital(forConsole(left_out))),
  ];

  function columnRow({ name, slot, public: isPublic, reason, question, samples }) {
    const meanings = Object.fromEntries(slots.map((usual) => [usual, `Public, as ${usual}`]));
    const own = isPublic && slots.includes(slot) ? {} : { [PUBLIC]: `Public, as ${slot}` };
    if (!isPublic) delete meanings[slot];
    const chosen = !isPublic ? PRIVATE : slot in meanings ? slot : PUBLIC;
    const deciding = menu(`Column ${name}`, { [PRIVATE]: "Private: not imported", ...own, ...meanings }, chosen, ({ target }) => chooseColumn(name, target.value));
    deciding.classList.toggle("private", !isPublic);
    return [h("strong", name), h("p.clamped", samples.join(" · ")), deciding, h(question ? "span.asks" : "span.soft", capital(forConsole(question ?? reason)))];
  }

  const fileCard = ({ name, unit, venues, note_count, details, skipped, skipped_count, notes }) =>
    card(
      name,
      h("span.soft", `${note_count ? count(note_count, "note") : count(venues, "venue")}, ${count(skipped_count, unit)} skipped`),
      notes.map((note) => h("p.soft", forConsole(note))),
      table(["Column", "For example", "Meaning", "Why"], details.map(columnRow), "It has no columns."),
      skipped.length > 0 && table([capital(unit), "Why it is skipped"], skipped.slice(0, SKIPPED_SHOWN).map(({ row, reason }) => [row, forConsole(reason)])),
      skipped_count > SKIPPED_SHOWN && h("p.soft", `And ${number(skipped_count - SKIPPED_SHOWN)} more.`),
    );

  return [sheets.length > 1 && card("Sheets", null, table(["Sheet", "Rows", "Use", "Why"], sheets.map(sheetRow))), files.map(fileCard)];
}

export function changes(report) {
  const { added, updated, unchanged, removed, published, withdrawn, conflicts, conflict_count, note_changes, notes } = report;
  const tags = (label, slots, looks = "") => slots.length > 0 && h("div.row", h("span.soft", label), slots.map((slot) => h(`span.tag${looks}`, slot)));
  const fact = ({ slot, before, after }) => h("span.soft.change", `${slot}: ${before ?? "unknown"} → ${after ?? "unknown"}`);

  function venues(change, total, label) {
    const own = report.changes.filter((venue) => venue.change === change);
    const items = own.map(({ name, facts }) => h("li", name, facts.map(fact)));
    const rest = total > own.length && h("li.soft", `and ${number(total - own.length)} more`);
    return total > 0 && h("details", { open: change !== "added" && total <= 20 }, h("summary", `${count(total, "venue")} ${label}`), h(`ul.changes.${change}`, items, rest));
  }

  return [
    figures(...Object.entries({ New: added, Changed: updated, Unchanged: unchanged, Deleted: removed }).map(([label, total]) => [label, number(total)])),
    note_changes && h("p", `Notes: ${note_changes.added} new, ${note_changes.updated} changed, ${note_changes.unchanged} unchanged, ${note_changes.removed} deleted.`),
    note_changes?.skipped.length > 0 && table(["Note", "Why it is skipped"], note_changes.skipped.slice(0, SKIPPED_SHOWN).map(({ ref, reason }) => [ref, reason])),
    tags("Visitors will now be able to read", published),
    tags("They will no longer read", withdrawn, ".bad"),
    notes.map((note) => h("p.soft", forConsole(note))),
    venues("removed", removed, "to delete"),
    venues("updated", updated, "to change"),
    venues("added", added, "to add"),
    conflict_count > 0 && h("details", { open: true }, h("summary", count(conflict_count, "conflict")), h("ul.changes", conflicts.map(({ message }) => h("li", forConsole(message))))),
  ];
}
