// Policies against the same simulated visitors, across error rates: one job with a grid.

import { path } from "../common/api.js";
import { h } from "../common/dom.js";
import { percent } from "../common/format.js";
import { charts } from "./chart.js";
import { cancelButton, isActive, progress } from "./jobs.js";
import { card, field, form, redraw, share, table } from "./parts.js";
import { ask, get, poller } from "./session.js";

const ERROR_RATES = [0, 0.1, 0.2, 0.3, 0.4];

export async function comparison(town, policies, chosen, left) {
  const result = h("div.stack");
  const isComparison = ({ request: { kind, grid, town: where } }) =>
    kind === "evaluate" && where === town && grid?.policy.length && grid.error_rate.length;
  let id = (await get("v1/jobs")).find(isComparison)?.id;

  const refresh = poller(left, async () => {
    const job = await get(path`v1/jobs/${id}`);
    redraw(result, progress(job), isActive(job) && h("div", cancelButton(job, refresh)), results(job));
    return isActive(job);
  });

  const boxes = policies.map((value) => h("input", { type: "checkbox", value, checked: chosen.includes(value) }));
  async function start({ dialogues }) {
    const policy = boxes.filter((box) => box.checked).map((box) => box.value);
    if (!policy.length) throw new Error("Tick the policies to compare.");
    const json = { kind: "evaluate", town, dialogues: Number(dialogues), grid: { policy, error_rate: ERROR_RATES } };
    ({ id } = await ask("POST", "v1/jobs", { json }));
    await refresh();
  }

  if (id) await refresh();
  return card(
    "Compare across error rates",
    null,
    form(
      start,
      h("div.row", { role: "group", "aria-label": "Policies to compare" }, boxes.map((box) => h("label.button", box, box.value))),
      h(
        "div.fields",
        field("Simulated dialogues at each point", { name: "dialogues", type: "number", min: 1, value: 1000, required: true }),
        h("button.button.primary", "Compare"),
      ),
    ),
    result,
  );
}

function results({ request: { grid }, parts }) {
  const rates = grid.error_rate.toSorted((a, b) => a - b);
  const at = (policy, rate) =>
    parts.find(({ request }) => request.policy === policy && request.error_rate === rate)?.metrics;
  if (!parts.some((part) => part.metrics)) return null;
  const series = grid.policy.map((name) => ({
    name,
    points: rates.filter((x) => at(name, x)).map((x) => ({ x, ...at(name, x) })),
  }));
  const cell = (metrics) =>
    metrics ? [share(metrics.success, metrics.success_interval), h("p.soft", `${metrics.turns.toFixed(1)} turns, reward ${metrics.reward.toFixed(1)}`)] : "–";
  return [
    charts(series, { caption: "with 95% intervals", label: "Misunderstood turns", max: rates.at(-1) || 1, format: percent }),
    table(["Error rate", ...grid.policy], rates.map((rate) => [percent(rate), ...grid.policy.map((name) => cell(at(name, rate)))])),
  ];
}
