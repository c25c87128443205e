// Importing venues: a preview that changes nothing, and then exactly that.

import { path } from "../../common/api.js";
import { fill, h } from "../../common/dom.js";
import { count, title, when } from "../../common/format.js";
import { button, card, choice, field, fileButton, form, openDialog, tick } from "../parts.js";
import { action, announce, ask, get, newestOnly, reload } from "../session.js";
import { feedCard } from "./feed.js";
import { changes, columnsAndSheets } from "./report.js";
import { timeZoneChoice } from "./settings.js";

const DEMO = "demo";

export async function importView({ town, route, towns, loadTowns }) {
  const memory = town ? await get(`${route}/import`) : { slots: [] };
  const [preview, chosenNames, newest] = [h("div.stack"), h("p.soft"), newestOnly()];
  const status = h("p.status", { role: "status" });
  let [files, osm, map, sheets] = [[], "", new Map(), new Map()];

  const targets = { ...(town && { update: `Update ${title(town)}` }), new: "Make a new town" };
  const newName = field("The new town's name", { name: "town", maxlength: 200 });
  const settings = form(
    showPreview,
    h("div.grid", choice("Import into", "target", targets, town === DEMO ? "new" : "update"), newName),
    h(
      "details",
      h("summary.soft", "More choices"),
      h(
        "div.stack",
        h(
          "div.grid",
          field("Kind of venue, if the file has none", { name: "type", placeholder: "restaurant" }),
          field("Column that holds the names, if it is not found", { name: "names" }),
          timeZoneChoice(null, "From the venues' positions"),
          field("Encoding, if letters come out wrong", { name: "encoding", placeholder: "windows-1250" }),
        ),
        tick("Let the file overwrite what was edited by hand", { name: "overwrite_edits", value: "true" }),
      ),
    ),
    tick("Delete the town's venues that are not in this import", { name: "replace", value: "true" }),
  );
  const isNew = () => settings.elements.target.value === "new";
  newName.hidden = !isNew();
  // What is imported must be what was previewed.
  settings.oninput = () => {
    newName.hidden = !isNew();
    newest(Promise.resolve());
    fill(preview, hasSource() && h("div", button("Preview", showPreview)));
    fill(status);
  };
  settings.onchange = action(showPreview);
  const hasSource = () => files.length > 0 || osm !== "";

  function request() {
    const { target, town: typed, names, ...given } = Object.fromEntries(new FormData(settings));
    const name = isNew() ? typed.trim() : town;
    if (!name) throw new Error("Give the new town a name.");
    if (isNew() && towns.some((other) => other.name === name.toLowerCase())) throw new Error(`There is already a ${title(name)}. To update it, choose it at the top.`);
    const pairs = (kind, choices) => [...choices].map((pair) => [kind, pair.join("=")]);
    const columns = names.trim() ? new Map([[names.trim(), "name"], ...map]) : map;
    const fields = [...Object.entries({ ...given, osm }), ...pairs("map", columns), ...pairs("sheet", sheets), ...files.map((file) => ["files", file])];
    return (more) => {
      const body = new FormData();
      for (const [key, value] of [...fields, ...Object.entries(more)]) if (value !== "") body.append(key, value);
      return ask("POST", path`v1/towns/${name}/import`, { body });
    };
  }

  async function showPreview() {
    if (!hasSource()) return;
    const focused = document.activeElement?.ariaLabel;
    preview.querySelector(".primary")?.setAttribute("disabled", "");
    const send = request();
    status.textContent = osm ? "Fetching from OpenStreetMap…" : "Reading…";
    const report = await newest(
      send({ dry_run: true }).catch((problem) => {
        fill(status);
        settings.querySelector("details").open ||= problem.status === 422;
        if (!preview.querySelector("select")) fill(preview, h("div", button("Preview", showPreview)));
        throw problem;
      }),
    );
    const choose = (choices) => (name, value) => (choices.set(name, value), showPreview());
    status.textContent = "This is a preview. Nothing has changed yet.";
    fill(
      preview,
      columnsAndSheets(report, memory.slots, choose(map), choose(sheets)),
      card("What will change", button(`Import into ${title(report.town.name)}`, () => apply(send, report), ".primary"), changes(report)),
    );
    if (focused) [...preview.querySelectorAll("select")].find((menu) => menu.ariaLabel === focused)?.focus();
  }

  async function apply(send, { revision }) {
    status.textContent = "Importing…";
    const report = await send({ if_revision: revision }).catch(async (problem) => {
      fill(status);
      if (problem.status !== 409) throw problem;
      await showPreview();
      throw new Error("The town has changed since the preview, so nothing was imported. Here is a new preview.");
    });
    await loadTowns(report.town.name);
    reload();
    announce(`${title(report.town.name)} is ready, with ${count(report.town.venues, "venue")}.`);
  }

  function useSource(chosenFiles, place) {
    [files, osm, map, sheets] = [chosenFiles, place, new Map(), new Map()];
    chosenNames.textContent = files.map(({ name }) => name).join(", ");
    settings.elements.town.value ||= place.split(",")[0] || files[0].name.replace(/\.[^.]*$/, "");
    fill(preview);
    return showPreview();
  }

  async function offerUndo() {
    const report = await ask("POST", `${route}/import/undo`, { query: { dry_run: true } });
    async function undo() {
      await ask("POST", `${route}/import/undo`, { query: { if_revision: report.revision } });
      reload();
      announce("The import has been undone.");
    }
    openDialog("Undo the last import", null, changes(report), h("div", button("Undo it", undo, ".primary")));
  }

  const sources = h(
    "div.grid.sources",
    h("div.stack", h("p.soft", "CSV, Excel, JSON, GeoJSON, SQLite or a zip"), h("div.row", fileButton("Choose files", { multiple: true }, (chosen) => useSource(chosen, ""), ".primary"), chosenNames)),
    form(({ place }) => useSource([], place), h("div.fields", field("Or a place on OpenStreetMap", { name: "place", required: true, placeholder: "Ely, England" }), h("button.button", "Fetch"))),
  );
  const { last } = memory;
  const visit = h("a.button", { href: `./?${new URLSearchParams({ town })}` }, "Talk to it");
  return [
    card("Import venues or notes", null, settings, sources, status),
    preview,
    last && card(`Last import into ${title(town)}`, [visit, last.can_undo && button("Undo", offerUndo)], h("p.soft", `${last.files.join(", ")}, ${when(last.time)}`)),
    town && (await feedCard(town, route)),
  ];
}
