// Finding, editing, adding and removing venues.

import { h } from "../../common/dom.js";
import { capital, title } from "../../common/format.js";
import { button, card, field, link, longField, menu, named, openEditor, pagedTable, searchBox, suggesting } from "../parts.js";
import { announce, ask, get } from "../session.js";

const USUAL = ["name", "type", "address", "phone", "website", "opening hours"];
const POSITION = ["latitude", "longitude"];
const LONG = 80;

const text = (value) => [value ?? []].flat().join("; ");

export async function venuesView({ town, route, towns }) {
  const search = searchBox("Search by name", () => list.show(0));
  const kinds = Object.keys(towns.find(({ name }) => name === town).types);
  const type = menu("Kind", { "": "All kinds", ...named(kinds) }, "", () => list.show(0));
  const list = pagedTable(
    ["Name", "Kind", "Address", "Phone"],
    (page) => get(`${route}/venues`, { ...page, q: search.value.trim(), type: type.value }),
    (venue) => [link(title(text(venue.name)), () => editVenue(route, venue.id, list.show)), text(venue.type), text(venue.address), text(venue.phone)],
    "No venue fits.",
  );
  await list.show();
  return card("Venues", [search, type, button("Add a venue", () => editVenue(route, null, list.show), ".primary")], list.element);
}

/** A field for one of the town's venues, by name. */
export const venueField = (route, label, attributes) =>
  suggesting(label, { name: "venue", ...attributes }, async (q) => {
    const { items } = await get(`${route}/venues`, { q, limit: 10 });
    return items.map((venue) => text(venue.name));
  });

/** With no `id`, add a venue. `wanted` is a slot to put first in line. */
export async function editVenue(route, id, done, wanted) {
  const [{ slots }, { id: _, ...venue }] = await Promise.all([get(route), id ? get(`${route}/venues/${id}`) : {}]);
  const shown = new Set([...USUAL, ...Object.keys(venue).filter((slot) => !POSITION.includes(slot)), ...(wanted ? [wanted] : []), ...POSITION]);

  function factField(slot) {
    const attributes = { name: `fact:${slot}`, value: text(venue[slot]), required: ["name", "type"].includes(slot), autofocus: slot === wanted };
    const label = slot === "type" ? "Kind" : capital(slot);
    if (attributes.value.length > LONG || attributes.value.includes("\n")) return longField(label, attributes);
    return slots[slot]?.searchable && slot !== "name" ? suggesting(label, attributes, () => slots[slot].examples) : field(label, attributes);
  }

  const facts = h("div.grid", [...shown].map(factField));
  const another = suggesting("Another fact, such as wifi", { maxlength: 200 }, () => Object.keys(slots).filter((slot) => !shown.has(slot)));
  function addFact() {
    const input = another.querySelector("input");
    const slot = input.value.trim().toLowerCase();
    if (slot && !shown.has(slot)) facts.append(factField(slot));
    if (slot) shown.add(slot);
    input.value = "";
    facts.closest("form").elements[`fact:${slot}`]?.focus();
  }

  /** Only what was changed is sent, so that the next import may still update the rest. */
  async function save(values) {
    const typed = (slot) => values[`fact:${slot}`].replaceAll("\r\n", "\n");
    const changed = [...shown].filter((slot) => typed(slot) !== text(venue[slot]));
    const sent = changed.some((slot) => POSITION.includes(slot)) ? [...changed, ...POSITION] : changed;
    const valueOf = (slot) => (Array.isArray(venue[slot]) ? typed(slot).split(";").map((part) => part.trim()) : typed(slot));
    const json = Object.fromEntries(sent.map((slot) => [slot, typed(slot) ? valueOf(slot) : null]));
    if (sent.length) await ask(id ? "PATCH" : "POST", id ? `${route}/venues/${id}` : `${route}/venues`, { json });
    announce(`${typed("name")} is saved.`);
  }

  openEditor({
    heading: id ? title(text(venue.name)) : "New venue",
    fields: [h("p.soft", "Visitors can read all of this. Separate several values with semicolons."), facts, h("div.fields", another, button("Add the fact", addFact))],
    save,
    remove: id && (() => ask("DELETE", `${route}/venues/${id}`).then(() => announce("The venue has been deleted."))),
    done: () => done(),
  });
}
