// The panel that shows, turn by turn, what was heard, what is believed and why the guide acted.

import { bar, byId, fill, h } from "../common/dom.js";
import { capital, count, percent } from "../common/format.js";

const ROWS = 3;
const LEAST = 0.005;
const ACTIONS = {
  ask: "Ask a question",
  confirm: "Check what I heard",
  confirm_and_ask: "Say it back and ask on",
  select: "Ask which was meant",
  offer: "Offer a place",
  answer: "Answer the question",
  offer_another: "Offer another place",
  no_match: "Say that nothing fits",
  ask_more: "Ask if there is more",
  ask_repeat: "Ask to hear it again",
  close: "Say goodbye",
  attend: "Greet, help or do as asked",
};

const ACTS = {
  inform: "wants", deny: "does not want", request: "asks for", confirm: "asks whether it has",
  reqalts: "wants another", reqmore: "wants to hear more", affirm: "yes", negate: "no", ack: "all right",
  thankyou: "thanks", bye: "goodbye", repeat: "wants it repeated", restart: "wants to start again", also: "and also",
};
const SLOTS = { pricerange: "price", this: "", "match-count": "how many", "match-list": "a list", "out-of-scope": "a service" };
const VALUES = { dontcare: "any", me: "you", "nearest:me": "you, the nearest" };

export class BeliefPanel {
  #insights = [];
  #index = 0;

  constructor() {
    const open = (shown) => {
      byId("belief").hidden = !shown;
      byId("show-belief").ariaExpanded = shown;
    };
    open(matchMedia("(min-width: 60.01rem)").matches);
    byId("show-belief").onclick = () => open(byId("belief").hidden);
    byId("hide-belief").onclick = () => (open(false), byId("show-belief").focus());
    byId("earlier").onclick = () => this.#goTo(this.#index - 1);
    byId("later").onclick = () => this.#goTo(this.#index + 1);
  }

  show(insights) {
    this.#insights = insights;
    this.#goTo(insights.length - 1);
  }

  #goTo(index) {
    this.#index = index;
    const now = this.#insights[index];
    byId("earlier").disabled = index <= 0;
    byId("later").disabled = index >= this.#insights.length - 1;
    byId("belief-turn").textContent = now ? `Turn ${now.turn}` : "";
    fill(byId("belief-body"), now && sections(now, this.#insights[index - 1]?.belief.slots ?? {}));
  }
}

function sections({ said, belief, why, policy }, before) {
  const heard = said.asr ?? (said.text ? [{ text: said.text, confidence: 1 }] : []);
  const slots = Object.entries(belief.slots).flatMap(([slot, chances]) =>
    likeliest(Object.entries(chances), ([, chance]) => chance).map(([value, chance], rank) =>
      chanceRow(`${capital(named(slot))}: ${spelled(value)}`, chance, rank, before[slot]?.[value] ?? 0),
    ),
  );
  const goals = likeliest(belief.hypotheses, (goal) => goal.probability).filter(describe);
  return [
    section(
      "What I heard",
      likeliest(heard, (entry) => entry.confidence).map((entry, rank) =>
        said.asr ? chanceRow(`“${entry.text}”`, entry.confidence, rank) : h("li", `“${entry.text}”`),
      ),
      said.asr ? "No speech." : "Nothing yet.",
    ),
    heard.length > 0 &&
      section(
        "What I took it to mean",
        likeliest(why.understood, (entry) => entry.confidence ?? 1).map((entry, rank) =>
          chanceRow(meaning(entry.acts), entry.confidence ?? 1, rank),
        ),
        "Nothing that I know.",
      ),
    section("What I believe you want", slots, "Anything, so far."),
    goals.length > 0 &&
      section(
        "Likeliest whole goals",
        goals.map((goal, rank) =>
          chanceRow([describe(goal), " ", h("span.figure", `(${count(goal.matches, "place")})`)], goal.probability, rank),
        ),
      ),
    section(`Why this reply · ${policy}`, reasons(why), "It had one right answer."),
  ];
}

const likeliest = (items, chanceOf) => items.filter((item) => chanceOf(item) >= LEAST).slice(0, ROWS);

const named = (slot) => (slot.startsWith("wish") ? "" : (SLOTS[slot] ?? slot.replaceAll("-", " ")));

const spelled = (value) =>
  VALUES[value] ??
  value
    .replace(/^nearest:/, "")
    .replace(/-?\d+\.\d+, ?-?\d+\.\d+/, "a point on the map")
    .replace(/^<=/, "at most ")
    .replace(/^>=/, "at least ")
    .replace("..", " to ")
    .replaceAll("|", " or ");

function meaning(acts) {
  const told = acts.map(({ act, slot, value }) => {
    const what = [slot && named(slot), value && spelled(value)].filter(Boolean).join(": ");
    return `${ACTS[act] ?? act} ${what}`.trim();
  });
  return capital(told.join("; ") || "nothing");
}

function describe({ constraints, excluded }) {
  const wanted = Object.entries(constraints).map(([slot, value]) =>
    /^(dontcare|yes|no|me|now|nearest:.*|[<>=]*\d.*)$/.test(value) ? `${named(slot)} ${spelled(value)}` : spelled(value),
  );
  return capital([...wanted, ...Object.values(excluded).flat().map((value) => `not ${value}`)].join(", "));
}

const section = (heading, rows, otherwise) =>
  h("section", h("h3.eyebrow", heading), rows.length ? h("ul", rows) : h("p.soft", otherwise));

const row = (label, figure, rank, share, was) =>
  h(rank ? "li.minor" : "li", h("span", label), h("span.figure", figure), bar(share, was));

function chanceRow(label, chance, rank, was = chance) {
  const points = Math.round(100 * (chance - was));
  const change = points > 0 ? h("span.change", `+${points}`) : h("span.change.down", `−${-points}`);
  return row(label, [points !== 0 && change, percent(chance)], rank, chance, was);
}

/** Each kind of policy scores on its own scale, so the bars run from the worst action to the best. */
function reasons({ action, scores }) {
  const ranked = Object.entries(scores).sort((a, b) => b[1] - a[1]);
  if (!ranked.length) return [];
  const [best, worst] = [ranked[0][1], ranked.at(-1)[1]];
  return ranked.slice(0, ROWS + 1).map(([name, score]) => {
    const label = h(name === action ? "strong" : "span", ACTIONS[name] ?? capital(name.replaceAll("_", " ")));
    const share = best === worst ? 1 : 0.05 + (0.95 * (score - worst)) / (best - worst);
    return row(label, `score ${score.toFixed(1)}`, name !== action, share);
  });
}
