// Starting, watching and cancelling jobs.

import { h } from "../../common/dom.js";
import { percent, title } from "../../common/format.js";
import { button, card, choice, field, figures, form, link, named, number, range, redraw, submit, table, tick, time } from "../parts.js";
import { ask, get, poller } from "../session.js";
import { charts } from "./chart.js";
import { cancelButton, hasWorker, isActive, progress, statusTag, verdict, visitorsOf } from "./jobs.js";

export const POLICY_NAME = {
  pattern: "[A-Za-z0-9][A-Za-z0-9._\\-]{0,63}",
  title: "Letters, digits, dots, dashes and underscores, with no spaces",
};

export async function trainingView({ town, route, left }) {
  const [watched, list] = [h("div.stack"), h("div")];
  let watchedId;

  const refresh = poller(left, async () => {
    const [jobs, serving, anyWorker] = await Promise.all([get("v1/jobs", { town }), get(`${route}/policy`), hasWorker()]);
    const job = jobs.find(({ id }) => id === watchedId) ?? jobs.find(({ request }) => request.kind === "train");
    const row = (job) => [link(describe(job), () => watch(job)), statusTag(job, anyWorker), visitorsOf(job.request), time(job.created_at), cancelButton(job, refresh)];
    redraw(watched, job && details(job, serving, anyWorker));
    redraw(list, table(["Job", "Status", "With", "Started", ""], jobs.map(row), "No jobs for this town yet."));
    return jobs.some(isActive);
  });

  function watch(job) {
    watchedId = job.id;
    return refresh();
  }

  function details(job, serving, anyWorker) {
    const { request, comparison, progress: { curve } } = job;
    const serve = () =>
      confirm(`Serve ${job.policy} to the visitors of ${title(town)}?`) && ask("PUT", `${route}/policy`, { json: { policy: job.policy } }).then(refresh);
    const mayServe = request.kind === "train" && job.policy && request.space !== "form";
    const offer = serving.split[job.policy] === 1 ? h("span.tag", "Serving") : button(`Serve it in ${title(town)}`, serve, ".primary");
    const axis = { caption: "while learning", label: "Dialogues learned from", format: (x) => number(Math.round(x)) };
    return card(
      describe(job),
      [statusTag(job, anyWorker), cancelButton(job, refresh)],
      h("p.soft", settingsOf(request)),
      progress(job, anyWorker),
      job.metrics && results(job.metrics),
      comparison && h("p", `Against ${comparison.against}, on the same visitors: `, verdict(comparison)),
      job.promoted === false && h("p.alert", refusal(comparison)),
      curve.length > 0 &&
        charts([{ name: describe(job), points: curve.map((point) => ({ ...point, x: point.dialogues })) }], {
          ...axis,
          max: Math.max(request.dialogues, curve.at(-1).dialogues),
        }),
      mayServe && h("div", offer),
    );
  }

  async function start({ algorithm, visitors, dialogues, errors, seed, name, promote }) {
    const numbers = { dialogues: Number(dialogues), error_rate: errors / 100, seed: Number(seed) };
    const from = visitors ? { visitors } : { source: "log" };
    const json = { kind: "train", town, algorithm, ...from, ...numbers, name: name || null, promote: Boolean(promote) };
    await watch(await ask("POST", "v1/jobs", { json }));
  }

  const [spec] = await Promise.all([get("openapi.json"), refresh()]);
  const { algorithm, dialogues, visitors } = spec.components.schemas.TrainJob.properties;
  const presets = visitors.anyOf.find((kind) => kind.enum).enum;
  const numeric = { type: "number", required: true };
  return [
    card(
      "Train a policy",
      null,
      h("p.soft", `It learns by talking to simulated visitors of ${title(town)}. Real visitors meet it only once it is served.`),
      form(
        start,
        h(
          "div.fields",
          choice("Algorithm", "algorithm", named(algorithm.enum), algorithm.default),
          choice("Visitors", "visitors", { ...named(presets), "": "real ones who gave feedback" }, visitors.default),
          field("Dialogues", { name: "dialogues", ...numeric, min: 1, max: dialogues.maximum, value: dialogues.default }),
          field("Misunderstood, %", { name: "errors", ...numeric, min: 0, max: 100, value: 15 }),
          field("Seed", { name: "seed", ...numeric, min: 0, value: 0 }),
          field("Name", { name: "name", placeholder: "The algorithm's", ...POLICY_NAME }),
        ),
        h("div.heading", tick("Serve it if it clearly beats the serving policy", { name: "promote" }), submit("Start training")),
      ),
    ),
    watched,
    card("Jobs", null, list),
  ];
}

function describe({ request, policy }) {
  if (request.kind === "train") return `Train ${policy ?? request.name ?? request.algorithm}`;
  return `Evaluate ${request.grid?.policy.join(", ") || request.policy}${request.against ? ` against ${request.against}` : ""}`;
}

function settingsOf(request) {
  const changed = Object.entries(request.settings ?? {}).map(([name, value]) => `${name} ${value}`);
  const varied = Object.entries(request.grid ?? {}).filter(([, values]) => values.length).map(([name, values]) => `${name} ${values.join(", ")}`);
  return [request.algorithm, request.space && `${request.space} space`, visitorsOf(request), `seed ${request.seed}`, ...changed, ...varied].filter(Boolean).join(" · ");
}

const refusal = ({ against, reward_gain_interval: [low] }) =>
  `It was not put into service: ${low > 0 ? "another policy was activated while it trained" : `it did not clearly beat ${against}`}.`;

const results = (metrics) =>
  figures(
    ["Success", percent(metrics.success, 1), range(metrics.success_interval)],
    ["Reward", metrics.reward.toFixed(1), "success, less the cost of the turns"],
    ["Turns", metrics.turns.toFixed(1), `over ${number(metrics.dialogues)} fresh dialogues`],
  );
