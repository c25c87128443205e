// An event's RFC 5545 rule, in words and as fields.

import { h } from "../../common/dom.js";
import { choice, field, tick } from "../parts.js";

const UNITS = { DAILY: "day", WEEKLY: "week", MONTHLY: "month", YEARLY: "year" };
const DAYS = { MO: "Mon", TU: "Tue", WE: "Wed", TH: "Thu", FR: "Fri", SA: "Sat", SU: "Sun" };
const ORDINALS = { 1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", "-1": "last" };

const partsOf = (rule) => Object.fromEntries((rule ?? "").split(";").filter(Boolean).map((part) => part.split("=")));
const lastDay = ({ UNTIL }) => UNTIL && `${UNTIL.slice(0, 4)}-${UNTIL.slice(4, 6)}-${UNTIL.slice(6, 8)}`;

export function repeatsInWords(rule) {
  if (!rule) return "Once";
  const { FREQ, INTERVAL = 1, BYDAY, COUNT, UNTIL, WKST, ...rest } = partsOf(rule);
  if (!UNITS[FREQ] || Object.keys(rest).length) return rule;
  const day = (code) => (code.length > 2 ? `the ${ORDINALS[Number(code.slice(0, -2))] ?? code.slice(0, -2)} ` : "") + DAYS[code.slice(-2)];
  return [
    INTERVAL > 1 ? `Every ${INTERVAL} ${UNITS[FREQ]}s` : `Every ${UNITS[FREQ]}`,
    BYDAY && ` on ${BYDAY.split(",").map(day).join(", ")}`,
    COUNT && `, ${COUNT} times`,
    UNTIL && `, until ${lastDay({ UNTIL })}`,
  ].join("");
}

/** `rule()` gives what the fields say. Parts that they don't show are kept while the frequency is. */
export function repeatFields(rule) {
  const parts = partsOf(rule);
  const labels = Object.fromEntries(Object.entries(UNITS).map(([code, unit]) => [code, `Every ${unit}`]));
  const frequency = choice("Repeats", null, { "": "Once", ...labels, ...(rule && parts.FREQ !== "WEEKLY" && { [parts.FREQ]: repeatsInWords(rule) }) }, parts.FREQ ?? "");
  const until = field("Until", { type: "date", value: lastDay(parts) });
  const ticks = Object.entries(DAYS).map(([value, label]) => tick(label, { value, checked: parts.BYDAY?.split(",").includes(value) }));
  const weekdays = h("div.row", { role: "group", "aria-label": "On these days" }, ticks);
  frequency.onchange = () => {
    weekdays.hidden = frequency.control.value !== "WEEKLY";
    until.hidden = !frequency.control.value;
  };
  frequency.onchange();

  function read() {
    const FREQ = frequency.control.value;
    if (!FREQ) return null;
    const chosen = { ...(FREQ === parts.FREQ && parts), FREQ };
    if (FREQ === "WEEKLY") chosen.BYDAY = ticks.filter(({ control }) => control.checked).map(({ control }) => control.value).join(",");
    const day = until.control.value;
    if (day !== (lastDay(chosen) ?? "")) Object.assign(chosen, { UNTIL: day && `${day.replaceAll("-", "")}T235959`, COUNT: "" });
    return Object.entries(chosen).filter(([, value]) => value).map((part) => part.join("=")).join(";");
  }

  return { fields: [h("div.grid", frequency, until), weekdays], rule: read };
}
