// The office's name, logo and colour, and what the page does inside the widget's frame.

import { path } from "../common/api.js";
import { byId } from "../common/dom.js";
import { ask } from "./requests.js";

const USUAL = { name: "Cicerone", logo: byId("logo").src };

export const isFramed = window !== parent;

/** Dress the page for a town. It stays as it is if the server can't say how. */
export async function dress(town, townCount) {
  const looks = await ask("GET", path`v1/towns/${town.name}/appearance`).catch(() => null);
  if (!looks) return;
  byId("guide-name").textContent = looks.name ?? USUAL.name;
  document.title = document.title.replace(/[^·]*$/, () => ` ${looks.name ?? USUAL.name}`);
  byId("logo").src = document.querySelector("link[rel=icon]").href = looks.logo ?? USUAL.logo;
  document.documentElement.classList.toggle("branded", Boolean(looks.colour));
  document.documentElement.style.setProperty("--brand", looks.colour);
  byId("town").hidden = townCount < 2 || !looks.show_town_picker;
  byId("guide-name").classList.toggle("wide", !looks.name || !byId("town").hidden);
  byId("show-belief").hidden = !looks.show_belief;
  if (!looks.show_belief) byId("belief").hidden = true;
}

/** Escape closes the widget, and `closed` runs whenever it has been closed. */
export function joinWidget(closed) {
  addEventListener("keydown", ({ key }) => key === "Escape" && parent.postMessage("cicerone:close", "*"));
  addEventListener("message", ({ source, data }) => source === parent && data === "cicerone:closed" && closed());
}
