// What the console's screens are built from.

import { byId, fill, h } from "../common/dom.js";
import { percent, when } from "../common/format.js";
import { action, newestOnly } from "./session.js";

const PAGE = 25;
let ids = 0;

export const card = (heading, tools, ...content) =>
  h("section.card", h("div.heading", h("h2", heading), tools), content);

/** `looks` is more classes, such as ".primary". */
export const button = (label, work, looks = "") =>
  h(`button.button${looks}`, { type: "button", onclick: action(work) }, label);

export const submit = (label) => h("button.button.primary", label);

export const link = (label, work) => h("button.link", { type: "button", onclick: action(work) }, label);

/** `work` gets the fields' values by name, trimmed. */
export function form(work, ...content) {
  const values = (element) => Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, value.trim?.() ?? value]));
  return h("form.stack", { onsubmit: action((event) => work(values(event.target))) }, content);
}

const labelled = (label, control) => h("label.field", h("span", label), control);

export const field = (label, attributes) => labelled(label, h("input", attributes));

export const longField = (label, { value, ...attributes }) => labelled(label, h("textarea", { rows: 3, ...attributes }, value ?? ""));

export const tick = (label, attributes) => h("label.tick", h("input", { type: "checkbox", ...attributes }), label);

export const options = (labels, chosen) =>
  Object.entries(labels).map(([value, label]) => h("option", { value, selected: value === String(chosen) }, label));

export const choice = (label, name, labels, chosen) => labelled(label, h("select", { name }, options(labels, chosen)));

/** A menu among a card's tools. */
export const menu = (label, labels, chosen, changed) =>
  h("select.button", { "aria-label": label, onchange: action(changed) }, options(labels, chosen));

export const named = (names) => Object.fromEntries(names.map((name) => [name, name]));

/** A field that offers what `suggest(typed)` gives. */
export function suggesting(label, attributes, suggest) {
  const list = h("datalist", { id: `suggestions-${++ids}` });
  const offer = async ({ target }) => {
    const values = await Promise.resolve(suggest(target.value)).catch(() => []);
    fill(list, values.map((value) => h("option", { value })));
  };
  const part = field(label, { ...attributes, list: list.id, autocomplete: "off", onfocus: offer, oninput: offer });
  part.append(list);
  return part;
}

export function table(header, rows, otherwise) {
  if (!rows.length) return h("p.soft", otherwise);
  const head = h("tr", header.map((name) => h("th", { scope: "col" }, name || h("span.unseen", "Actions"))));
  const body = rows.map((cells) => h("tr", cells.map((cell, at) => h("td", { "data-label": header[at] }, h("div", [cell])))));
  return h("table", h("thead", head), h("tbody", body));
}

/** A table of `load({offset, limit})`, which gives `{total, items}`. `show()` loads it again. */
export function pagedTable(header, load, row, otherwise) {
  const [element, newest] = [h("div.stack"), newestOnly()];
  let offset = 0;
  async function show(start = offset) {
    const { total, items } = await newest(load({ offset: start, limit: PAGE }));
    if (start > 0 && !items.length) return show(start - PAGE);
    offset = start;
    const turn = (label, to) => Object.assign(button(label, () => show(to)), { disabled: to < 0 || to >= total });
    const place = h("p.soft", `${number(offset + 1)} to ${number(offset + items.length)} of ${number(total)}`);
    const focused = element.contains(document.activeElement) && document.activeElement.textContent;
    fill(element, table(header, items.map(row), otherwise), total > PAGE && h("div.heading", place, turn("Previous", offset - PAGE), turn("Next", offset + PAGE)));
    [...element.querySelectorAll("button")].find((control) => control.textContent === focused)?.focus();
  }
  return { element, show };
}

export const searchBox = (label, changed) =>
  h("input.button.search", { type: "search", "aria-label": label, placeholder: label, maxlength: 200, oninput: action(changed) });

/** Each figure is a label, a value and perhaps a note. */
export const figures = (...all) =>
  h("dl.figures", all.map(([label, value, note]) => h("div", h("dt.eyebrow", label), h("dd", value), note && h("dd.soft", note))));

export const number = (value) => value.toLocaleString("en");

export const time = (at) => h("time.soft", { datetime: at }, when(at));

export const range = ([low, high]) => `${percent(low, 1)} to ${percent(high, 1)}`;

export const share = (value, interval) => [percent(value, 1), h("span.soft", ` (${range(interval)})`)];

export const closeDialog = () => byId("dialog").close();

export function openDialog(heading, tools, ...content) {
  const top = h("div.heading", h("h2", { id: "dialog-title" }, heading), tools, button("Close", closeDialog));
  const dialog = fill(byId("dialog"), top, h("p.alert", { role: "alert" }), h("div.stack.body", content));
  if (!dialog.open) dialog.showModal();
  (dialog.querySelector("[autofocus]") ?? dialog.querySelector("input, textarea") ?? top.lastChild).focus();
}

/** A form in a dialog. It closes once `save` or `remove` has succeeded, and then `done` runs. */
export function openEditor({ heading, fields, save, remove, done }) {
  const finish = (work) => async (values) => {
    await work(values);
    closeDialog();
    await done?.();
  };
  const deleting = remove && button("Delete", () => confirm(`Delete ${heading} for good?`) && finish(remove)(), ".danger");
  openDialog(heading, deleting, form(finish(save), fields, h("div", submit("Save"))));
}

/** A button that asks for files. `work` gets copies, which a later save of the files won't change. */
export function fileButton(label, attributes, work, looks = "") {
  const chosen = async ({ target }) => {
    const copies = await Promise.all([...target.files].map(async (file) => new File([await file.arrayBuffer()], file.name, file)));
    target.value = ""; // so that the same file can be chosen again
    if (copies.length) await work(copies);
  };
  return h(`label.button.file${looks}`, label, h("input.unseen", { type: "file", ...attributes, onchange: action(chosen) }));
}

/** Replace a part that is redrawn often. The focus stays only on a button with the same words. */
export function redraw(element, ...content) {
  const controls = (words) => [...element.querySelectorAll("button")].filter((control) => control.textContent === words);
  const words = document.activeElement?.textContent;
  const focused = controls(words).indexOf(document.activeElement);
  const fresh = h("div", content);
  if (fresh.innerHTML === element.innerHTML) return;
  fill(element, [...fresh.childNodes]);
  controls(words)[focused]?.focus();
}
