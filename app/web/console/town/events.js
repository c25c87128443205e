// What is on: events entered by hand, or imported from a calendar or a spreadsheet.

import { h } from "../../common/dom.js";
import { count } from "../../common/format.js";
import * as parts from "../parts.js";
import { button, card, field, link, longField, menu, number, table, tick } from "../parts.js";
import { announce, ask, download, get } from "../session.js";
import { forConsole } from "../wording.js";
import { repeatFields, repeatsInWords } from "./repeats.js";
import { venueField } from "./venues.js";

const DATE_ORDERS = { "": "Dates: as the file shows", dmy: "Dates: day first", mdy: "Dates: month first" };

/** A time in the town, which must not be moved to the browser's zone. */
const asWritten = (time) =>
  new Date(time.includes("T") ? `${time.slice(0, 16)}Z` : time).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: time.includes("T") ? "short" : undefined,
    timeZone: "UTC",
  });

export async function eventsView({ town, route }) {
  const events = `${route}/events`;
  const list = parts.pagedTable(
    ["Event", "Next on", "Where", "Repeats"],
    (page) => get(events, page),
    ({ event, next }) => [
      link(event.title, () => edit(event)),
      next ? asWritten(next) : h("span.tag.plain", event.cancelled ? "Cancelled" : "Over"),
      event.venue ?? event.place,
      repeatsInWords(event.repeats),
    ],
    "No events yet.",
  );

  function edit(event = {}) {
    const repeating = repeatFields(event.repeats);
    const moment = (label, name) => {
      const [day, time] = (event[name] ?? "").split("T");
      const dayField = field(`${label} on`, { name: `${name}_day`, type: "date", value: day, required: name === "start" });
      return [dayField, field(`${label} at`, { name: `${name}_time`, type: "time", value: time?.slice(0, 5) })];
    };
    const line = (label, name, more) => field(label, { name, value: event[name], maxlength: 300, ...more });

    async function save({ start_day, start_time, end_day, end_time, exceptions, cancelled, ...rest }) {
      const joined = (day, time) => (time ? `${day}T${time}` : day || null);
      const nextDay = new Date(Date.parse(start_day) + 86_400_000).toISOString().slice(0, 10);
      const sent = {
        ...event,
        ...Object.fromEntries(Object.entries(rest).map(([name, value]) => [name, value || null])),
        start: joined(start_day, start_time),
        end: joined(end_day || (end_time && (end_time <= start_time ? nextDay : start_day)), end_time),
        repeats: repeating.rule(),
        exceptions: exceptions.split(/[\s,;]+/).filter(Boolean),
        cancelled: Boolean(cancelled),
      };
      const { skipped, notes } = await ask("POST", events, { json: [sent] });
      if (skipped.length) throw new Error(skipped[0].reason);
      announce([`${sent.title} is saved.`, ...notes].join(" "));
    }

    parts.openEditor({
      heading: event.title ?? "New event",
      fields: [
        line("Title", "title", { required: true }),
        h("div.grid", moment("Starts", "start"), moment("Ends", "end")),
        repeating.fields,
        field("But not on these dates", { name: "exceptions", value: event.exceptions?.join(", "), placeholder: "2027-12-25, 2028-01-01" }),
        h(
          "div.grid",
          venueField(route, "Venue", { value: event.venue }),
          line("Or another place", "place"),
          line("Category", "category", { placeholder: "jazz" }),
          line("Price", "price"),
        ),
        line("Web page", "url", { maxlength: 2000 }),
        longField("Description", { name: "description", value: event.description, maxlength: 5000 }),
        tick("Cancelled", { name: "cancelled", checked: event.cancelled }),
      ],
      save,
      remove: event.ref && (() => ask("DELETE", events, { query: { ref: event.ref } })),
      done: () => list.show(),
    });
  }

  async function offerImport([file]) {
    const [outcome, replace, dates] = [h("div.stack"), tick("Delete the events that are not in this file"), menu("Order of dates", DATE_ORDERS, "", preview)];
    const again = parts.form(preview, h("div.fields", field("Column that holds the titles, if it is not found", { name: "title" }), h("button.button", "Read again")));
    replace.onchange = () => again.requestSubmit();

    function send(dryRun) {
      const body = new FormData();
      const title = again.elements.title.value.trim();
      const fields = { file, dry_run: dryRun, replace: replace.firstChild.checked, dates: dates.value, map: title && `${title}=title` };
      for (const [name, value] of Object.entries(fields)) if (value) body.append(name, value);
      return ask("POST", `${events}/import`, { body });
    }
    async function apply() {
      const { added, updated } = await send(false);
      parts.closeDialog();
      announce(`${count(added, "event")} added, ${number(updated)} updated.`);
      await list.show(0);
    }
    async function preview() {
      outcome.replaceChildren();
      const { added, updated, unchanged, removed, notes, skipped } = await send(true);
      const totals = Object.entries({ New: added, Updated: updated, Unchanged: unchanged, Deleted: removed });
      outcome.replaceChildren(
        parts.figures(...totals.map(([label, value]) => [label, number(value)])),
        ...notes.map((note) => h("p.soft", forConsole(note))),
        table(["Row", "Why it is skipped"], skipped.slice(0, 20).map(({ row, reason }) => [row, forConsole(reason)]), "No row is skipped."),
        h("div", button("Import these events", apply, ".primary")),
      );
    }
    parts.openDialog(file.name, null, h("div.row", dates, replace), again, outcome);
    await preview();
  }

  await list.show();
  const exporting = (label, format) => button(label, () => download(`${events}/export`, { format }, `${town}-events.${format}`), ".quiet");
  const tools = [exporting("Export CSV", "csv"), exporting("Export calendar", "ics"), parts.fileButton("Import a file", {}, offerImport), button("Add an event", () => edit(), ".primary")];
  return card("Events", tools, list.element);
}
