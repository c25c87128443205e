import { h } from "../common/dom.js";
import { title } from "../common/format.js";
import { card, table } from "./parts.js";

export async function townsView({ towns }) {
  const rows = towns.map(({ name, venues, types }) => [
    h("a", { href: `./?${new URLSearchParams({ town: name })}` }, title(name)),
    venues.toLocaleString("en"),
    Object.keys(types).join(", "),
  ]);
  return card("Towns", null, table(["Town", "Venues", "Kinds"], rows, "No town yet."));
}
