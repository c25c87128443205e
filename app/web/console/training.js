// Starting, watching and cancelling jobs.

import { path } from "../common/api.js";
import { h } from "../common/dom.js";
import { percent, title } from "../common/format.js";
import { charts } from "./chart.js";
import { cancelButton, isActive, progress, statusTag } from "./jobs.js";
import { button, card, choice, field, figures, form, link, range, redraw, table, time } from "./parts.js";
import { ask, get, poller } from "./session.js";

export async function trainingView({ town, left }) {
  const [watched, list] = [h("div.stack"), h("div")];
  let watchedId;

  const refresh = poller(left, async () => {
    const [all, serving] = await Promise.all([get("v1/jobs"), get(path`v1/towns/${town}/policy`)]);
    const jobs = all.filter((job) => job.request.town === town);
    const job = jobs.find(({ id }) => id === watchedId) ?? jobs.find(({ request }) => request.kind === "train");
    redraw(watched, job && details(job, serving));
    redraw(list, table(["Job", "Status", "Success", "Started", ""], jobs.map(row), "No jobs for this town yet."));
    return jobs.some(isActive);
  });

  function watch(job) {
    watchedId = job.id;
    return refresh();
  }

  const row = (job) => [
    link(describe(job), () => watch(job)),
    statusTag(job),
    job.metrics ? percent(job.metrics.success, 1) : "–",
    time(job.created_at),
    cancelButton(job, refresh),
  ];

  function details(job, serving) {
    const activate = () => ask("PUT", path`v1/towns/${town}/policy`, { json: { policy: job.policy } }).then(refresh);
    const offer =
      job.policy === serving.policy ? h("span.tag", "Serving") : button(`Serve it in ${title(town)}`, activate, ".primary");
    const { curve } = job.progress;
    return card(
      describe(job),
      [statusTag(job), cancelButton(job, refresh), job.policy && offer],
      progress(job),
      job.metrics && results(job.metrics),
      curve.length > 0 &&
        charts([{ name: describe(job), points: curve.map((point) => ({ ...point, x: point.dialogues })) }], {
          caption: "while learning",
          label: "Dialogues learned from",
          max: Math.max(job.request.dialogues, curve.at(-1).dialogues),
          format: (x) => Math.round(x).toLocaleString("en"),
        }),
    );
  }

  async function start({ algorithm, dialogues, errors, seed, name }) {
    const numbers = { dialogues: Number(dialogues), error_rate: errors / 100, seed: Number(seed) };
    await watch(await ask("POST", "v1/jobs", { json: { kind: "train", town, algorithm, ...numbers, name: name || null } }));
  }

  const [spec] = await Promise.all([get("openapi.json"), refresh()]);
  const { algorithm, dialogues } = spec.components.schemas.TrainJob.properties;
  const algorithms = Object.fromEntries([algorithm.default, ...algorithm.enum].map((name) => [name, name]));
  const number = { type: "number", required: true };
  return [
    card(
      "Train a policy",
      null,
      h("p.soft", `It learns by talking to simulated visitors of ${title(town)}. Real visitors meet it only once you serve it.`),
      form(
        start,
        h(
          "div.fields",
          choice("Algorithm", "algorithm", algorithms),
          field("Dialogues", { name: "dialogues", ...number, min: 1, max: dialogues.maximum, value: dialogues.default }),
          field("Misunderstood turns, %", { name: "errors", ...number, min: 0, max: 100, value: 15 }),
          field("Seed", { name: "seed", ...number, min: 0, value: 0 }),
          field("Name", { name: "name", placeholder: "The algorithm's" }),
          h("button.button.primary", "Start training"),
        ),
      ),
    ),
    watched,
    card("Jobs", null, list),
  ];
}

function describe({ request, policy }) {
  if (request.kind === "train") return `Train ${policy ?? request.name ?? request.algorithm}`;
  return `Evaluate ${request.grid?.policy.join(", ") || request.policy}`;
}

const results = (metrics) =>
  figures(
    ["Success", percent(metrics.success, 1), range(metrics.success_interval)],
    ["Reward", metrics.reward.toFixed(1), "20 for success, less 1 a turn"],
    ["Turns", metrics.turns.toFixed(1), `over ${metrics.dialogues.toLocaleString("en")} fresh dialogues`],
  );
