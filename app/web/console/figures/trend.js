// Dialogues over time, as bars split by how they ended.

import { h } from "../../common/dom.js";
import { count } from "../../common/format.js";

const DAY = 86_400_000;
const MOST_BARS = 53;
const PARTS = { helped: "Said it helped", served: "Got all they asked for", unmet: "Did not get it all", unhelped: "Said it did not help" };

const dated = (time) => new Date(time).toLocaleDateString(undefined, { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" });

export function trend(days, period) {
  if (!days.length || period < 2) return null;
  const last = Math.max(Date.parse(days.at(-1).day), Date.now() - (Date.now() % DAY));
  const first = Math.min(Date.parse(days[0].day), last - (Math.min(period, 30) - 1) * DAY);
  const span = (last - first) / DAY + 1;
  const step = span <= MOST_BARS ? 1 : 7 * Math.ceil(span / 7 / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(span / step) }, (_, at) => ({ from: first + at * step * DAY, all: 0, helped: 0, served: 0, unmet: 0, unhelped: 0 }));
  for (const { day, dialogues, rated, rated_success, inferred_success } of days) {
    const bar = bars[Math.floor((Date.parse(day) - first) / DAY / step)];
    const [helped, served] = [Math.round(rated * rated_success), Math.round((dialogues - rated) * inferred_success)];
    const parts = { all: dialogues, helped, served, unmet: dialogues - rated - served, unhelped: rated - helped };
    for (const [part, number] of Object.entries(parts)) bar[part] += number;
  }
  const most = Math.max(...bars.map((bar) => bar.all));
  const told = (bar) => `${step > 1 ? "From " : ""}${dated(bar.from)}: ${count(bar.all, "dialogue")}, ${bar.helped + bar.served} successful`;
  const piece = (bar, part) => {
    const element = h(`span.${part}`);
    element.style.height = `${(100 * bar[part]) / most}%`;
    return element;
  };
  const drawn = bars.map((bar) => h("li", { title: told(bar), "aria-label": told(bar) }, Object.keys(PARTS).map((part) => piece(bar, part))));
  return h(
    "div.trend",
    h("p.eyebrow", `Dialogues ${step > 1 ? `in each ${step} days` : "a day"}, up to ${most}`),
    h("ol", drawn),
    h("div.heading.soft", h("span", dated(first)), h("span", dated(last))),
    h("ul.row.key", Object.entries(PARTS).map(([part, label]) => h("li", h(`span.${part}`), label))),
  );
}
