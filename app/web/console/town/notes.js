// FAQs, reviews and notices. A closure is a notice with dates.

import { path } from "../../common/api.js";
import { h } from "../../common/dom.js";
import { button, card, choice, field, link, longField, menu, openEditor, pagedTable, searchBox } from "../parts.js";
import { announce, ask, download, get } from "../session.js";
import { venueField } from "./venues.js";

const KINDS = { faq: "FAQ", review: "Review", notice: "Notice" };

const day = (date) => new Date(date).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
const dates = ({ starts, ends }) => [starts && `from ${day(starts)}`, ends && `to ${day(ends)}`].filter(Boolean).join(" ") || "Until removed";
const brief = (text) => h("p.clamped", text);

export async function notesView({ town, route }) {
  const search = searchBox("Search the words", () => list.show(0));
  const kind = menu("Kind", { "": "All kinds", ...KINDS }, "", () => list.show(0));
  const list = pagedTable(
    ["Note", "Says", "About", "Kind"],
    (page) => get(`${route}/notes`, { ...page, q: search.value.trim(), kind: kind.value }),
    (note) => [link(note.question ?? note.text, () => editNote(route, note, list.show)), note.question && brief(note.text), note.venue ?? "The town", KINDS[note.kind]],
    "No notes here. The guide quotes them to answer what no field of a venue does.",
  );
  await list.show();
  const files = [button("Export", () => download(`${route}/notes.csv`, {}, `${town}-notes.csv`), ".quiet"), h("a.button.quiet", { href: "#import" }, "Import")];
  return card("Notes", [search, kind, files, button("Add a note", () => editNote(route, { kind: "faq" }, list.show), ".primary")], list.element);
}

export async function closuresView({ route }) {
  const hours = (note) => (!note.venue || note.hours === "usual" || !(note.starts || note.ends) ? "As usual" : (note.hours ?? "Closed"));
  const list = pagedTable(
    ["Notice", "Venue", "When", "Hours"],
    (page) => get(`${route}/notes`, { ...page, kind: "notice" }),
    (note) => [link(note.text, () => editNote(route, note, list.show)), note.venue ?? "The town", dates(note), hours(note)],
    "None. While a closure holds, the guide says so and does not count the venue as open.",
  );
  await list.show();
  const add = () => editNote(route, { kind: "notice", starts: new Date().toLocaleDateString("sv") }, list.show);
  return card("Closures and notices", button("Add a closure", add, ".primary"), list.element);
}

/** A note with no `ref` is new, and has whatever it should start with. */
export function editNote(route, note, done) {
  const isNotice = note.kind === "notice";
  const own = note.ref && route + path`/notes/${note.ref}`;

  async function save(values) {
    const given = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value || null]));
    const json = { kind: note.kind, ...given, venue_id: given.venue && given.venue === note.venue ? note.venue_id : null };
    const report = own ? await ask("PATCH", own, { json }) : await ask("POST", `${route}/notes`, { json: [json] });
    if (report.skipped?.length) throw new Error(report.skipped[0].reason);
    announce("The note is saved. The guide uses it from now on.");
  }

  const about = venueField(route, "Venue; leave it empty for the whole town", { value: note.venue });
  const text = (label) => longField(label, { name: "text", value: note.text, required: true, maxlength: 5000, autofocus: Boolean(note.question) });
  const fields = isNotice
    ? [
        about,
        h("div.grid", field("First day", { name: "starts", type: "date", value: note.starts }), field("Last day", { name: "ends", type: "date", value: note.ends })),
        field("Hours on those days: empty for closed, “usual”, or such as 10:00-14:00", { name: "hours", value: note.hours, maxlength: 500 }),
        text("What to tell visitors"),
      ]
    : [
        h("div.grid", about, choice("Kind", "kind", { faq: KINDS.faq, review: KINDS.review }, note.kind)),
        field("Question", { name: "question", value: note.question, maxlength: 500 }),
        text("Answer, which the guide quotes word for word"),
      ];
  const noun = isNotice ? "notice" : "note";
  openEditor({ heading: own ? `This ${noun}` : `New ${noun}`, fields, save, remove: own && (() => ask("DELETE", own)), done: () => done() });
}
