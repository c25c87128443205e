// All text reaches a page through here or `textContent`, so markup in it stays text.

const SVG = "http://www.w3.org/2000/svg";
const ICONS = new URL("icons.svg", import.meta.url);

export const byId = (id) => document.getElementById(id);

/** `h("a.big", {href, onclick}, "words", child)`. False, null and undefined are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS(SVG, tag), classes, rest);
}

function build(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (isThere(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...rest);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isThere));
  return element;
}

const isThere = (value) => value !== false && value !== null && value !== undefined;

export const icon = (name) =>
  svg("svg.icon", { "aria-hidden": "true" }, svg("use", { href: `${ICONS}#${name}` }));

/** A share from 0 to 1, which grows or shrinks from what it was. */
export function bar(share, was = share) {
  const filled = h("span");
  filled.style.setProperty("--share", share);
  filled.style.setProperty("--was", was);
  return h("span.bar", { "aria-hidden": "true" }, filled);
}
