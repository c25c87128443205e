// A town's time zone and credit, its exports, and deleting it.

import { h } from "../../common/dom.js";
import { count, title } from "../../common/format.js";
import { button, card, choice, field, form, named, openDialog, submit, table } from "../parts.js";
import { announce, ask, download, get, reload } from "../session.js";

export function timeZoneChoice(chosen, unset) {
  const zones = new Set([...Intl.supportedValuesOf("timeZone"), ...(chosen ? [chosen] : [])]);
  return choice("Time zone", "timezone", { "": unset, ...named([...zones]) }, chosen ?? "");
}

export async function settingsView({ town, route }) {
  const details = await get(route);

  async function save({ timezone, credit }) {
    await ask("PATCH", route, { json: { timezone: timezone || null, credit: credit || null } });
    announce("The settings are saved.");
  }

  function offerDeletion() {
    async function remove({ name }) {
      if (name.toLowerCase() !== town) throw new Error(`Type ${title(town)} to confirm.`);
      await ask("DELETE", route);
      reload();
      announce(`${title(town)} has been deleted.`);
    }
    const warning = `This deletes its ${count(details.venues, "venue")} and all that goes with them, and can't be undone. Its dialogues end, and stay in the log.`;
    const asking = form(remove, field("Type the town's name", { name: "name", required: true, autocomplete: "off" }), h("div", h("button.button.danger", "Delete for good")));
    openDialog(`Delete ${title(town)}`, null, h("p", warning), asking);
  }

  const exporting = (label, format) => button(label, () => download(`${route}/export`, { format }, `${town}.${format}`));
  const fields = h("div.grid", timeZoneChoice(details.timezone, "Not set"), field("Credit for the data, shown to visitors", { name: "credit", value: details.credit, maxlength: 200 }));
  return [
    card("Settings", null, form(save, fields, h("div", submit("Save the settings")))),
    card("What the guide knows", null, slotsTable(details.slots)),
    card(
      "Export",
      [exporting("Export GeoJSON", "geojson"), exporting("Export CSV", "csv")],
      h("p.soft", "GeoJSON holds the venues, the synonyms and the time zone. CSV holds the venues alone, for a spreadsheet."),
    ),
    card(
      "Delete this town",
      !details.default && button("Delete the town", offerDeletion, ".danger"),
      h("p.soft", details.default ? "This is the server's default town, so it can't be deleted." : "Export it first if you may want it back."),
    ),
  ];
}

export function slotsTable(slots) {
  const use = (slot) => (slot.asked ? "Asks and searches by it" : slot.searchable ? "Searches by it" : "Tells it on request");
  const rows = Object.entries(slots).map(([name, slot]) => [h("strong", name), use(slot), slot.venues, h("p.clamped", slot.examples.join(", "))]);
  return table(["Fact", "The guide", "Venues", "For example"], rows, "Nothing yet.");
}
