import { h, icon } from "./dom.js";
import { wordsOf } from "./format.js";

export const guideBubble = (text) => h("p.bubble.guide", h("span.unseen", "Guide: "), h("span", text));

/** Null where the guide spoke first. */
export function visitorBubble(said) {
  const words = wordsOf(said);
  if (words === null) return null;
  return h(
    "p.bubble.visitor",
    h("span.unseen", "Visitor: "),
    said.asr && icon("mic"),
    words ? h("span", words) : h("em", "Nothing heard"),
  );
}
