// Visitors' other words for the town's values.

import { fill, h } from "../../common/dom.js";
import { button, card, choice, field, named, openEditor, suggesting, table } from "../parts.js";
import { announce, ask, get } from "../session.js";

export async function synonymsView({ route }) {
  const list = h("div");

  async function show() {
    const rows = Object.entries(await get(`${route}/synonyms`)).flatMap(([slot, values]) =>
      Object.entries(values).flatMap(([value, others]) =>
        others.map((words) => [h("strong", words), value, slot, h("div.row", button("Remove", () => remove(slot, value, words), ".quiet"))]),
      ),
    );
    fill(list, table(["When a visitor says", "It means", "Of", ""], rows, "None yet. A synonym teaches the guide that “old town” means the centre."));
  }

  async function remove(slot, value, words) {
    const json = await get(`${route}/synonyms`); // as they are now, so that nobody's addition is lost
    if (json[slot]?.[value]) json[slot][value] = json[slot][value].filter((other) => other !== words);
    await ask("PUT", `${route}/synonyms`, { json });
    await show();
  }

  await show();
  return card("Synonyms", button("Add a synonym", () => addSynonym(route, "", show), ".primary"), list);
}

export async function addSynonym(route, words, done) {
  const { slots } = await get(route);
  const searchable = Object.keys(slots).filter((slot) => slots[slot].searchable);
  const slotField = choice("Of", "slot", named([...new Set([...searchable, "name"])]), "type");

  async function values(typed) {
    const slot = slotField.querySelector("select").value;
    const { items } = await get(`${route}/venues`, slot === "name" ? { q: typed, limit: 10 } : { limit: 500 });
    return [...new Set([...(slots[slot]?.examples ?? []), ...items.flatMap((venue) => venue[slot] ?? [])])].sort();
  }

  async function save({ words, slot, value }) {
    await ask("POST", `${route}/synonyms`, { json: { [slot]: { [value]: [words] } } });
    announce(`“${words}” now means ${value}.`);
  }

  const fields = [
    field("When a visitor says (just the word or two that matter)", { name: "words", value: words, required: true, maxlength: 200 }),
    h("div.fields", slotField, suggesting("It means", { name: "value", required: true, maxlength: 200 }, values)),
  ];
  openEditor({ heading: "New synonym", fields, save, done });
}
