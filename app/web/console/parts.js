// What the console's views are built from.

import { fill, h } from "../common/dom.js";
import { percent, when } from "../common/format.js";
import { action } from "./session.js";

export const card = (heading, tools, ...content) =>
  h("section.card", h("div.heading", h("h2", heading), tools), content);

/** `looks` is more classes, such as ".primary". */
export const button = (label, work, looks = "") =>
  h(`button.button${looks}`, { type: "button", onclick: action(work) }, label);

export const link = (label, work) => h("button.link", { onclick: action(work) }, label);

export const form = (work, ...content) =>
  h("form.stack", { onsubmit: action((event) => work(Object.fromEntries(new FormData(event.target)))) }, content);

export const field = (label, attributes) => h("label.field", h("span", label), h("input", attributes));

export const options = (labels) => Object.entries(labels).map(([value, label]) => h("option", { value }, label));

export const choice = (label, name, labels) => h("label.field", h("span", label), h("select", { name }, options(labels)));

export function table(header, rows, otherwise) {
  if (!rows.length) return h("p.soft", otherwise);
  const head = h("tr", header.map((name) => h("th", { scope: "col" }, name || h("span.unseen", "Actions"))));
  const body = rows.map((cells) => h("tr", cells.map((cell) => h("td", [cell]))));
  return h("div.scrolls", h("table", h("thead", head), h("tbody", body)));
}

/** Each figure is a label, a value and perhaps a note. */
export const figures = (...all) =>
  h("dl.figures", all.map(([label, value, note]) => h("div", h("dt.eyebrow", label), h("dd", value), note && h("dd.soft", note))));

export const time = (at) => h("time.soft", { datetime: at }, when(at));

export const range = ([low, high]) => `${percent(low, 1)} to ${percent(high, 1)}`;

export const share = (value, interval) => [percent(value, 1), h("span.soft", ` (${range(interval)})`)];

/** Replace a part that is redrawn often, and leave the keyboard's focus where it was. */
export function redraw(element, ...content) {
  const controls = () => [...element.querySelectorAll("button")];
  const focused = controls().indexOf(document.activeElement);
  const fresh = h("div", content);
  if (fresh.innerHTML === element.innerHTML) return;
  fill(element, [...fresh.childNodes]);
  controls()[focused]?.focus();
}
