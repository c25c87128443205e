import { h } from "../common/dom.js";

/** A number that starts as telephone numbers do, and is too long for a price or a time. */
const LIKELY_NUMBER = String.raw`(?:\+|\(?0)(?:[ ().-]{0,3}\d){7,14}`;

export function dialled(phone) {
  const digits = phone.replace("(0)", "").match(/\+?\d[\d\s().-]*/)?.[0].replace(/[^\d+]/g, "");
  return digits && `tel:${digits}`;
}

/** The text, with the `known` telephone numbers and any other likely ones as links. */
export function withPhoneLinks(text, known) {
  const literal = known.filter(dialled).map((phone) => phone.replace(/[^\w\s]/g, "\\$&"));
  const number = new RegExp(String.raw`(?<![\w.:-])(${[...literal, LIKELY_NUMBER].join("|")})(?![\w:])`);
  return text.split(number).map((part, index) => (index % 2 ? h("a", { href: dialled(part) }, part) : part));
}
