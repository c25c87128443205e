// A town's time zone, credit and office, its exports, and deleting it.

import { h } from "../../common/dom.js";
import { count, title } from "../../common/format.js";
import { button, card, choice, field, form, named, openDialog, submit, table } from "../parts.js";
import { announce, ask, download, get, reload } from "../session.js";

const OFFICE = {
  name: "The office's name",
  phone: "Phone",
  email: "E-mail",
  address: "Address",
  hours: "Opening hours, such as Mon-Sat 9-17",
  emergency: "Emergency number, if not the country's",
};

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

  async function saveOffice(values) {
    await ask("PATCH", route, { json: { office: Object.fromEntries(Object.keys(OFFICE).map((name) => [name, values[name] || null])) } });
    announce("The office's details are saved.");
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
  const office = h("div.grid", Object.entries(OFFICE).map(([name, label]) => field(label, { name, value: details.office[name], maxlength: 200 })));
  return [
    card("Settings", null, form(save, fields, h("div", submit("Save the settings")))),
    card("The office", null, h("p.soft", "The guide gives these to a visitor who asks for a person."), form(saveOffice, office, h("div", submit("Save the office")))),
    card(
      "Export",
      [exporting("Export GeoJSON", "geojson"), exporting("Export CSV", "csv")],
      h("p.soft", "GeoJSON holds the venues, the synonyms and the time zone. CSV holds the venues alone, for a spreadsheet. Notes and events have exports on their own screens."),
    ),
    card(
      "Delete this town",
      !details.default && button("Delete the town", offerDeletion, ".danger"),
      h("p.soft", details.default ? "This is the server's default town, so it can't be deleted." : "Export it first if you may want it back."),
    ),
    card("What the guide knows", null, slotsTable(details.slots)),
  ];
}

function slotsTable(slots) {
  const use = (slot) => (slot.asked ? "Asks and searches by it" : slot.searchable ? "Searches by it" : "Tells it on request");
  const rows = Object.entries(slots).map(([name, slot]) => [h("strong", name), use(slot), slot.venues, slot.examples.join(", ")]);
  return table(["Fact", "The guide", "Venues", "For example"], rows, "Nothing yet.");
}
