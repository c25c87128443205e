import { call } from "../common/api.js";
import { byId, fill, h } from "../common/dom.js";
import { title } from "../common/format.js";
import { BeliefPanel } from "./belief.js";
import { Dialogue } from "./dialogue.js";
import { Transcript } from "./transcript.js";
import { Voice } from "./voice.js";

const transcript = new Transcript((text) => say({ text }));
const panel = new BeliefPanel();
const voice = new Voice({ recorded: (recording) => say({ recording }), failed });
let towns, dialogue;
let located = false;
let queue = Promise.resolve();

function failed(error) {
  byId("problem").textContent = error.message;
}

/** One thing at a time, so that what is said while a reply is on its way follows that reply. */
function inOrder(work) {
  queue = queue.then(work).catch(failed);
}

const townNamed = (name) => towns.find((town) => town.name.toLowerCase() === name?.toLowerCase());

function begin(town) {
  dialogue = new Dialogue(town.name);
  transcript.clear(town);
  panel.show([]);
}

async function resume(wanted) {
  const kept = await Dialogue.resume();
  const town = townNamed(kept?.log.town);
  if (!town || (wanted && wanted !== town)) return false;
  dialogue = kept.dialogue;
  transcript.clear(town);
  for (const turn of kept.log.turns) {
    transcript.addVisitor(turn.said ?? {});
    transcript.addReply(turn);
  }
  transcript.showVerdict(kept.log.helped ?? null);
  panel.show(dialogue.insights);
  return true;
}

function say(input) {
  voice.hush();
  inOrder(() => take(input));
}

async function take(input) {
  if (dialogue.done) begin(townNamed(dialogue.town));
  byId("problem").textContent = "";
  const typed = transcript.addVisitor({ text: input.text });
  transcript.showThinking(true);
  try {
    const reply = await dialogue.take({ ...input, position: located ? await position() : undefined });
    if (reply.asr) transcript.addVisitor(reply.said);
    transcript.addReply(reply);
    panel.show(dialogue.insights);
    voice.replied(reply);
  } catch (problem) {
    typed?.remove();
    byId("words").value ||= input.text ?? "";
    await recover(problem);
  } finally {
    transcript.showThinking(false);
  }
}

/** The dialogue may have expired, or have gone on in a copy of this tab. */
async function recover(problem) {
  if (!dialogue.id || ![404, 409, 410].includes(problem.status)) throw problem;
  const before = dialogue.turn;
  if (problem.status === 409 && (await resume()) && dialogue.turn > before) {
    throw new Error("The conversation had moved on. Please say that again.");
  }
  begin(townNamed(dialogue.town));
  await take({});
  throw new Error("That conversation had ended, so this is a new one.");
}

function position() {
  return new Promise((found) =>
    navigator.geolocation.getCurrentPosition(
      ({ coords: { latitude, longitude } }) => found({ latitude, longitude }),
      () => {
        byId("locate").ariaPressed = located = false;
        failed(new Error("I can't tell where you are. Allow your location in the browser."));
        found();
      },
      { maximumAge: 60_000, timeout: 8_000 },
    ),
  );
}

function restart() {
  const town = townNamed(byId("town").value);
  voice.cancel();
  inOrder(() => {
    begin(town);
    return take({});
  });
}

byId("say").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("words").value.trim();
  byId("words").value = "";
  if (text) say({ text });
};
byId("restart").onclick = restart;
byId("town").onchange = () => {
  history.replaceState(null, "", `?${new URLSearchParams({ town: byId("town").value })}`);
  restart();
};
byId("locate").onclick = () => {
  byId("locate").ariaPressed = located = !located;
  if (located) position();
};
for (const [id, helped] of [["helped", true], ["not-helped", false]]) {
  byId(id).onclick = () => dialogue.rate(helped).then(() => transcript.showVerdict(helped), failed);
}

voice.offer().catch(failed);
inOrder(async () => {
  towns = await call("GET", "v1/towns");
  if (!towns.length) throw new Error("This guide has no town yet.");
  fill(byId("town"), towns.map(({ name }) => h("option", { value: name }, title(name))));
  const asked = new URLSearchParams(location.search).get("town");
  if (await resume(townNamed(asked))) return;
  begin(townNamed(asked) ?? towns.find((town) => town.default) ?? towns[0]);
  await take({});
  if (asked && !townNamed(asked)) throw new Error(`I don't know the town in your link, so this is ${title(dialogue.town)}.`);
});
