// Policies against one rival, on the same simulated visitors, across error rates: one job with a grid.

import { path } from "../../common/api.js";
import { fill, h } from "../../common/dom.js";
import { percent, when } from "../../common/format.js";
import { card, choice, field, form, menu, named, options, redraw, share, submit, table } from "../parts.js";
import { ask, get, poller } from "../session.js";
import { charts } from "./chart.js";
import { cancelButton, hasWorker, isActive, progress, verdict } from "./jobs.js";

const ERROR_RATES = [0, 0.1, 0.2, 0.3, 0.4];

const isComparison = ({ request: { kind, grid } }) => kind === "evaluate" && grid?.policy.length && grid.error_rate.length;

export async function comparison(town, policies, serving, left) {
  const result = h("div.stack");
  const refresh = poller(left, async () => {
    const id = earlier.value;
    const [job, anyWorker] = await Promise.all([get(path`v1/jobs/${id}`), hasWorker()]);
    if (id === earlier.value) redraw(result, progress(job, anyWorker), isActive(job) && h("div", cancelButton(job, refresh)), results(job));
    return isActive(job) || id !== earlier.value;
  });
  const earlier = menu("Comparison to show", {}, "", refresh);

  async function showLatest() {
    const jobs = (await get("v1/jobs", { town })).filter(isComparison);
    const label = ({ request, created_at }) => `${when(created_at)}: ${request.grid.policy.join(", ")}`;
    fill(earlier, options(Object.fromEntries(jobs.map((job) => [job.id, label(job)])))).hidden = !jobs.length;
    if (jobs.length) await refresh();
  }

  const first = policies.find((name) => name !== serving);
  const boxes = policies.map((value) => h("input", { type: "checkbox", value, checked: value === first }));
  async function start({ dialogues, against }) {
    const policy = boxes.filter((box) => box.checked && box.value !== against).map((box) => box.value);
    if (!policy.length) throw new Error(`Tick a policy to compare with ${against}.`);
    await ask("POST", "v1/jobs", { json: { kind: "evaluate", town, against, dialogues: Number(dialogues), grid: { policy, error_rate: ERROR_RATES } } });
    await showLatest();
  }

  await showLatest();
  return card(
    "Compare across error rates",
    earlier,
    form(
      start,
      h("div.row", { role: "group", "aria-label": "Policies to compare" }, boxes.map((box) => h("label.button", box, box.value))),
      h(
        "div.fields",
        choice("Against", "against", named(policies), serving),
        field("Simulated dialogues at each point", { name: "dialogues", type: "number", min: 2, value: 1000, required: true }),
        submit("Compare"),
      ),
    ),
    result,
  );
}

function results({ request: { grid, against }, parts }) {
  const done = parts.filter((part) => part.metrics);
  if (!done.length) return null;
  const rates = grid.error_rate.toSorted((a, b) => a - b);
  const partAt = (name, rate) => done.find(({ request }) => request.error_rate === rate && (name === against || request.policy === name));
  const metricsAt = (name, rate) => (name === against ? partAt(name, rate)?.comparison.metrics : partAt(name, rate)?.metrics);
  const names = [...new Set([...(against ? [against] : []), ...grid.policy])];
  const series = names.map((name) => ({ name, points: rates.filter((x) => metricsAt(name, x)).map((x) => ({ x, ...metricsAt(name, x) })) }));

  function cell(name, rate) {
    const metrics = metricsAt(name, rate);
    if (!metrics) return "–";
    const paired = against && name !== against && h("p", verdict(partAt(name, rate).comparison));
    return [share(metrics.success, metrics.success_interval), h("p.soft", `${metrics.turns.toFixed(1)} turns, reward ${metrics.reward.toFixed(1)}`), paired];
  }

  function summary(name) {
    const gains = done.filter(({ request }) => request.policy === name).map((part) => part.comparison.reward_gain_interval);
    const [better, worse] = [gains.filter(([low]) => low > 0).length, gains.filter(([, high]) => high < 0).length];
    const found = [better && `better at ${better}`, worse && `worse at ${worse}`].filter(Boolean).join(" and ");
    return h("p", h("strong", name), found ? ` is clearly ${found} of ${gains.length} error rates, against ${against}.` : ` shows no clear difference from ${against}.`);
  }

  return [
    against && done.length === parts.length && grid.policy.map(summary),
    charts(series, { caption: "with 95% intervals", label: "Misunderstood turns", max: rates.at(-1) || 1, format: percent }),
    table(["Error rate", ...names], rates.map((rate) => [percent(rate), ...names.map((name) => cell(name, rate))])),
  ];
}
