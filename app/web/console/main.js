// Signing in, choosing a town, and showing the screen that the address names.

import { path } from "../common/api.js";
import { byId, fill, h } from "../common/dom.js";
import { title } from "../common/format.js";
import { dialoguesView } from "./figures/dialogues.js";
import { overviewView } from "./figures/overview.js";
import { button } from "./parts.js";
import { policiesView } from "./policies/policies.js";
import { trainingView } from "./policies/training.js";
import { action, announce, get, hasToken, newView, report, setToken } from "./session.js";
import { eventsView } from "./town/events.js";
import { importView } from "./town/import.js";
import { closuresView, notesView } from "./town/notes.js";
import { settingsView } from "./town/settings.js";
import { synonymsView } from "./town/synonyms.js";
import { venuesView } from "./town/venues.js";
import { websiteView } from "./website.js";

/** Each section's screens. A screen gets `{town, route, towns, loadTowns, left}` and gives its content. */
const SECTIONS = {
  Overview: { overview: overviewView },
  Dialogues: { dialogues: dialoguesView },
  Town: { venues: venuesView, notes: notesView, closures: closuresView, events: eventsView, synonyms: synonymsView, settings: settingsView },
  Import: { import: importView },
  Website: { website: websiteView },
  Training: { training: trainingView },
  Policies: { policies: policiesView },
};
const KEPT_TOWN = "cicerone.town";

/** Read the towns again and, given a name, make that one current. */
async function loadTowns(name = sessionStorage.getItem(KEPT_TOWN)) {
  const towns = await get("v1/towns");
  const town = towns.find((town) => town.name === name) ?? towns.find((town) => town.default) ?? towns[0];
  fill(byId("town"), towns.map(({ name }) => h("option", { value: name, selected: name === town.name }, title(name))));
  if (town) sessionStorage.setItem(KEPT_TOWN, town.name);
  return towns;
}

const tab = (screen, label, isCurrent) => h("a.button.quiet", { href: `#${screen}`, "aria-current": isCurrent && "page" }, label);

async function show() {
  const left = newView();
  byId("sign-in").hidden = hasToken();
  for (const part of document.querySelectorAll("[data-signed-in]")) part.hidden = !hasToken();
  fill(byId("view"), hasToken() && h("p.soft.loading", "Loading…"));
  fill(byId("dialog")).close();
  if (!hasToken()) return announce(""), byId("token").focus();
  byId("problem").textContent = "";
  // Any operator's route would do: the first one proves the token.
  const [towns] = await Promise.all([loadTowns(), get("v1/spaces")]);
  const asked = towns.length ? location.hash.slice(1) : "import";
  const screens = Object.values(SECTIONS).find((screens) => Object.hasOwn(screens, asked)) ?? SECTIONS.Overview;
  const names = Object.keys(screens);
  const screen = names.includes(asked) ? asked : names[0];
  if (!byId("sections").children.length) fill(byId("sections"), Object.entries(SECTIONS).map(([label, own]) => tab(Object.keys(own)[0], label)));
  for (const link of byId("sections").children) link.ariaCurrent = link.hash === `#${names[0]}` ? "page" : null;
  const town = byId("town").value;
  const content = await screens[screen]({ town, route: path`v1/towns/${town}`, towns, loadTowns, left });
  const tabs = names.length > 1 && h("nav.tabs", { "aria-label": "Town" }, names.map((name) => tab(name, title(name), name === screen)));
  if (!left.aborted) fill(byId("view"), tabs, content);
}

const shown = () =>
  show().catch((problem) => {
    if (report(problem) && hasToken()) fill(byId("view"), h("div", button("Try again", shown)));
  });

// The second half of a double click would repeat the first, or press whatever has taken its place.
addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, a")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);
byId("sign-in").onsubmit = action(({ target }) => {
  setToken(byId("token").value.trim());
  target.reset();
});
byId("sign-out").onclick = () => setToken(null);
byId("town").onchange = () => {
  sessionStorage.setItem(KEPT_TOWN, byId("town").value);
  shown();
};
addEventListener("hashchange", shown);
addEventListener("session", shown);
shown();
