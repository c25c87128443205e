// The towns, and importing one: first a preview that changes nothing.

import { path } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { count, title } from "../common/format.js";
import { button, card, field, figures, form, table } from "./parts.js";
import { ask, download } from "./session.js";

const SKIPPED_SHOWN = 20;

export async function townsView({ towns, loadTowns }) {
  const [list, preview] = [h("div"), h("div.stack")];
  const status = h("p.status", { role: "status" });
  let edits = 0;

  const showTowns = (all) => fill(list, table(["Town", "Venues", "Kinds", ""], all.map(row), "No town yet."));

  async function upload(fields, files, dryRun) {
    const body = new FormData();
    for (const file of files) body.append("files", file);
    for (const pair of fields.map.split(";").filter((text) => text.trim())) body.append("map", pair);
    for (const name of ["type", "replace"]) if (fields[name]) body.append(name, fields[name]);
    body.append("dry_run", dryRun);
    fill(preview);
    status.textContent = dryRun ? "Reading…" : "Importing…";
    return ask("POST", path`v1/towns/${fields.town.trim()}/import`, { body }).finally(() => fill(status));
  }

  async function showPreview(fields) {
    const [files, asOf] = [[...chooser.querySelector("input").files], edits];
    const report = await upload(fields, files, true);
    if (asOf !== edits) return;
    async function apply() {
      const { town } = await upload(fields, files, false);
      showTowns(await loadTowns(town.name));
      importing.reset();
      fill(status, `${title(town.name)} is ready, with ${count(town.venues, "venue")}. `, visit(town.name, "Talk to it"));
    }
    status.textContent = "This is a preview. Nothing has changed yet.";
    fill(preview, h("div", button(`Import into ${title(report.town.name)}`, apply, ".primary")), describe(report));
  }

  const chooser = field("Files: CSV, TSV, Excel, JSON, GeoJSON or SQLite", { type: "file", multiple: true, required: true });
  const importing = form(
    showPreview,
    chooser,
    h(
      "div.fields",
      field("Town name", { name: "town", required: true, maxlength: 200 }),
      field("Kind of venue, if the file has none", { name: "type", placeholder: "restaurant" }),
      field("Columns to rename", { name: "map", placeholder: "Betrieb=name; Ort=area" }),
    ),
    h(
      "div.heading",
      h("label.soft", h("input", { type: "checkbox", name: "replace" }), " Delete this town's venues that are not in the files"),
      h("button.button", "Preview"),
    ),
  );
  // What is imported must be what was previewed.
  importing.oninput = () => {
    edits += 1;
    fill(preview);
    fill(status);
  };
  chooser.onchange = ({ target: { files } }) => {
    importing.elements.town.value ||= files[0]?.name.replace(/\.[^.]*$/, "") ?? "";
  };

  showTowns(towns);
  return [card("Add or update a town", null, importing, status, preview), card("Towns", null, list)];
}

const visit = (town, label) => h("a", { href: `./?${new URLSearchParams({ town })}` }, label);

function row({ name, venues, types }) {
  const exporting = (label, format) =>
    button(label, () => download(path`v1/towns/${name}/export`, { format }, `${name}.${format}`), ".quiet");
  return [
    visit(name, title(name)),
    venues.toLocaleString("en"),
    Object.keys(types).join(", "),
    h("div.row", exporting("Export CSV", "csv"), exporting("Export GeoJSON", "geojson")),
  ];
}

function describe({ town, added, updated, unchanged, removed, files, notes }) {
  const totals = Object.entries({ New: added, Updated: updated, Unchanged: unchanged, Deleted: removed });
  const use = (slot) => (slot.asked ? "Asks and searches by it" : slot.searchable ? "Searches by it" : "Tells it on request");
  return [
    figures(...totals.map(([label, number]) => [label, number.toLocaleString("en")])),
    h("ul.row", Object.entries(town.types).map(([kind, number]) => h("li.tag", `${kind}: ${number}`))),
    notes.map((note) => h("p.soft", note)),
    files.map(describeFile),
    table(
      ["Slot", "The guide", "Venues", "For example"],
      Object.entries(town.slots).map(([name, slot]) => [h("strong", name), use(slot), slot.venues, slot.examples.join(", ")]),
    ),
  ];
}

function describeFile({ name, unit, venues, columns, left_out, skipped, skipped_count, notes }) {
  const renamed = Object.entries(columns).filter(([column, slot]) => column.toLowerCase() !== slot);
  const folded = (what, names) =>
    names.length > 0 && h("details.soft", h("summary", `${count(names.length, "column")} ${what}`), names.join(", "));
  const rows = skipped.slice(0, SKIPPED_SHOWN).map(({ row, reason }) => [row, reason]);
  return [
    h("h3", `${name}: ${count(venues, "venue")}, ${count(skipped_count, unit)} skipped`),
    notes.map((note) => h("p.soft", note)),
    folded("renamed", renamed.map((pair) => pair.join(" → "))),
    folded("left out", left_out),
    rows.length > 0 && table([title(unit), "Why it is skipped"], rows),
    skipped_count > rows.length && h("p.soft", `And ${skipped_count - rows.length} more.`),
  ];
}
