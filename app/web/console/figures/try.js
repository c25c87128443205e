// A box for trying the guide. Its turns are simulated, so they stay out of the log and the figures.

import { guideBubble, visitorBubble } from "../../common/bubbles.js";
import { fill, h } from "../../common/dom.js";
import { button, card, field, form, submit } from "../parts.js";
import { ask } from "../session.js";

export function tryBox(town) {
  const transcript = h("div.stack.tried", { role: "log", "aria-label": "Trial conversation", tabindex: 0 });
  let state;

  async function take(said) {
    const reply = await ask("POST", "v1/turns", { json: { town, simulated: true, state, ...said } });
    state = reply.state;
    transcript.append(...[said.text && visitorBubble(said), guideBubble(reply.text)].filter(Boolean));
    transcript.scrollTop = transcript.scrollHeight;
  }

  function clear() {
    state = undefined;
    fill(transcript);
  }

  /** Start afresh, about a venue if one is named, and say the words. */
  async function tryOut(text, venue) {
    clear();
    if (venue) await take({ slu: [{ acts: [{ act: "inform", slot: "name", value: venue }] }] });
    await take({ text });
    element.scrollIntoView({ block: "nearest" });
  }

  const saying = form(
    ({ text }) => take({ text }).then(() => saying.reset()),
    h("div.fields", field("Say something", { name: "text", required: true, maxlength: 2000, autocomplete: "off" }), submit("Send")),
  );
  const element = card("Try it", button("Clear", clear, ".quiet"), transcript, saying);
  return { element, tryOut };
}
