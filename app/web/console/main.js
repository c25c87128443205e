import { byId, fill, h } from "../common/dom.js";
import { title } from "../common/format.js";
import { dialoguesView } from "./dialogues.js";
import { policiesView } from "./policies.js";
import { action, get, hasToken, report, setToken } from "./session.js";
import { townsView } from "./towns.js";
import { trainingView } from "./training.js";

const VIEWS = { "#dialogues": dialoguesView, "#towns": townsView, "#training": trainingView, "#policies": policiesView };
const KEPT_TOWN = "cicerone.town";
let view;

/** Read the towns again and, given a name, make that one current. */
async function loadTowns(name = sessionStorage.getItem(KEPT_TOWN)) {
  const towns = await get("v1/towns");
  const town = towns.find((town) => town.name === name) ?? towns.find((town) => town.default) ?? towns[0];
  fill(byId("town"), towns.map(({ name }) => h("option", { value: name, selected: name === town.name }, title(name))));
  if (town) sessionStorage.setItem(KEPT_TOWN, town.name);
  return towns;
}

async function show() {
  view?.abort();
  const left = (view = new AbortController()).signal;
  byId("sign-in").hidden = hasToken();
  for (const part of document.querySelectorAll("[data-signed-in]")) part.hidden = !hasToken();
  fill(byId("view"));
  fill(byId("reader")).close();
  if (!hasToken()) return byId("token").focus();
  byId("problem").textContent = "";
  // Any operator's route would do: the first one proves the token.
  const [towns] = await Promise.all([loadTowns(), get("v1/spaces")]);
  const section = !towns.length ? "#towns" : location.hash in VIEWS ? location.hash : "#dialogues";
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === section ? "page" : null;
  const content = await VIEWS[section]({ town: byId("town").value, towns, loadTowns, left });
  if (!left.aborted) fill(byId("view"), content);
}

const shown = () => show().catch(report);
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
