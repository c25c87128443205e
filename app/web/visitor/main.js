import { byId, fill, h } from "../common/dom.js";
import { title, wordsOf } from "../common/format.js";
import { dress, isFramed, joinWidget } from "./appearance.js";
import { BeliefPanel } from "./belief.js";
import { Dialogue } from "./dialogue.js";
import { Location, needsPosition } from "./location.js";
import { Outbox } from "./outbox.js";
import { ask } from "./requests.js";
import { Suggestions } from "./suggestions.js";
import { buttons, Transcript } from "./transcript.js";
import { Voice } from "./voice.js";

let towns = [];
let dialogue = null;
let hasSpoken = false;

const panel = new BeliefPanel();
const suggestions = new Suggestions(say);
const transcript = new Transcript(() => place.position());
const voice = new Voice(transcript, { dialogue: () => dialogue, position: () => place.current, replied, failed, listening: clearProblem });
const place = new Location({ moved: (position) => voice.moved(position), failed });
const outbox = new Outbox(transcript, {
  position: () => place.position(),
  replied: (reply) => (replied(reply), voice.readAloud(reply)),
});

/** `actions` maps a button's words to what it does. */
function failed(error, actions = {}) {
  fill(byId("problem"), h("span", error.message), buttons(actions, clearProblem));
}

function clearProblem() {
  fill(byId("problem"));
}

function say(text) {
  voice.hush();
  suggestions.spend();
  if (dialogue?.turn) clearProblem();
  hasSpoken = true;
  outbox.add(text);
}

/** Any turn, new or read back. */
function show(turn) {
  hasSpoken ||= wordsOf(turn.said) !== null;
  suggestions.show(turn.suggestions);
  transcript.addTurn(turn);
  panel.show(dialogue.insights);
}

/** A turn that was taken just now. */
function replied(reply) {
  if (place.isOn || !needsPosition(reply)) return;
  const askAgain = () => place.start().then(() => place.current && say(wordsOf(reply.said)));
  transcript.addNotice("My location is off, so I don't know where you are.", { "Use my location": askAgain });
}

const townNamed = (name) => towns.find((town) => town.name.toLowerCase() === name?.toLowerCase());

async function begin(town) {
  const begun = (dialogue = new Dialogue(town.name, show));
  transcript.clear(town);
  dress(town, towns.length);
  suggestions.show();
  panel.show([]);
  const greet = async () => {
    await begun.accept(await begun.take());
    if (begun === dialogue) outbox.open(begun);
  };
  await persist(greet);
}

function restart(town) {
  voice.cancel();
  dialogue?.abandon();
  outbox.clear();
  clearProblem();
  hasSpoken = false;
  const query = new URLSearchParams(location.search);
  if (towns.length > 1) query.set("town", town.name);
  history.replaceState(null, "", `?${query}`);
  begin(town);
}

/** Starting again clears the page, so it is asked about first if there is anything to lose. */
function offerRestart(town) {
  const isMove = town.name !== dialogue.town;
  byId("confirm").hidden = !hasSpoken;
  if (!hasSpoken) return restart(town);
  byId("confirm-question").textContent = `${isMove ? "Another town" : "A new chat"} clears this conversation.`;
  byId("confirm-yes").textContent = isMove ? `Go to ${title(town.name)}` : "Start again";
  byId("confirm-yes").onclick = () => (closeOffer(), restart(town));
}

function closeOffer() {
  if (byId("confirm").contains(document.activeElement)) byId("restart").focus();
  byId("confirm").hidden = true;
  byId("town").value = dialogue.town;
}

async function load() {
  towns = await ask("GET", "v1/towns");
  if (!towns.length) throw new Error("This guide has no town yet.");
  fill(byId("town"), towns.map(({ name }) => h("option", { value: name }, title(name))));
  voice.offer();
  const asked = new URLSearchParams(location.search).get("town");
  const kept = await Dialogue.kept(show);
  const keptTown = townNamed(kept?.town);
  if (keptTown && keptTown === (townNamed(asked) ?? keptTown)) {
    dialogue = kept;
    transcript.clear(keptTown);
    dress(keptTown, towns.length);
    await kept.catchUp();
    transcript.showVerdict(kept.helped);
    return outbox.open(kept);
  }
  if (kept) outbox.clear();
  await begin(townNamed(asked) ?? towns.find((town) => town.default) ?? towns[0]);
  if (asked && !townNamed(asked)) transcript.addNotice(`I don't know the town in your link, so this is ${title(dialogue.town)}.`);
}

/** A QR code at a venue names it in the link. It is asked about once, and not again on a reload. */
function askAboutVenue() {
  const query = new URLSearchParams(location.search);
  const venue = query.get("venue");
  if (!venue) return;
  query.delete("venue");
  history.replaceState(null, "", `?${query}`);
  say(`Tell me about ${venue.slice(0, 200)}`);
}

/** Do the work or, if it fails, say why and offer to do it again. */
const persist = (work) => work().catch((error) => failed(error, { "Try again": () => persist(work) }));

byId("say").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("words").value.trim();
  byId("words").value = "";
  if (text) say(text);
};
byId("restart").onclick = () => dialogue && offerRestart(townNamed(dialogue.town));
byId("town").onchange = () => {
  if (!dialogue) return;
  const town = townNamed(byId("town").value);
  town.name === dialogue.town ? closeOffer() : offerRestart(town);
};
byId("confirm-no").onclick = closeOffer;
for (const [id, helped] of [["helped", true], ["not-helped", false]]) {
  byId(id).onclick = () => dialogue.rate(helped).then(() => transcript.showVerdict(helped), failed);
}
if (isFramed) joinWidget(() => voice.cancel());
persist(() => load().then(askAboutVenue));
