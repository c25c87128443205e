// Which policies serve the town and have served it, and the stored ones.

import { path } from "../../common/api.js";
import { fill, h } from "../../common/dom.js";
import { percent, title, when } from "../../common/format.js";
import { button, card, field, fileButton, number, openEditor, share, table, time } from "../parts.js";
import { announce, ask, download, get, reload } from "../session.js";
import { comparison } from "./comparison.js";
import { visitorsOf } from "./jobs.js";
import { POLICY_NAME } from "./training.js";

const SHOWN_PERIODS = 3;

const sharesOf = (split) => Object.entries(split).map(([name, part]) => (part < 1 ? `${name} (${percent(part)})` : name)).join(", ");

export async function policiesView({ town, route: townRoute, left }) {
  const route = `${townRoute}/policy`;
  const [now, history, list] = [h("div.stack"), h("div.stack"), h("div")];
  const status = h("p.status", { role: "status" });
  const stored = (await get("v1/policies")).sort((a, b) => b.created_at.localeCompare(a.created_at));
  const servable = stored.filter(({ space }) => space !== "form").map(({ policy }) => policy);
  let serving;

  async function show() {
    const [current, ...earlier] = await get(`${route}/outcomes`, { limit: 30 });
    serving = current;
    status.textContent = `${sharesOf(serving.split)}, ${serving.since ? `since ${when(serving.since)}` : "as shipped"}`;
    rollBack.disabled = !serving.since;
    fill(now, outcomesTable(serving, "No visitor has met it yet."));
    const past = (period) => [
      h("div.heading", h("h3", sharesOf(period.split)), h("span.soft", `${period.since ? when(period.since) : "From the start"} to ${when(period.until)}`)),
      outcomesTable(period, "No visitor met it."),
    ];
    const older = earlier.length > SHOWN_PERIODS && h("details", h("summary.soft", "Older"), h("div.stack", earlier.slice(SHOWN_PERIODS).map(past)));
    fill(history, earlier.length ? [earlier.slice(0, SHOWN_PERIODS).map(past), older] : h("p.soft", "Nothing else has served here."));
    fill(list, table(["Policy", "Algorithm", "Trained with", "Made", ""], stored.map(row)));
  }

  function row({ policy, provenance, created_at }) {
    const activate = () => ask("PUT", route, { json: { policy } }).then(show);
    const file = () => download(path`v1/policies/${policy}/file`, {}, `${policy}.json`);
    const remove = () => confirm(`Delete ${policy} for good?`) && ask("DELETE", path`v1/policies/${policy}`).then(reload);
    const use = !servable.includes(policy) ? h("span.tag.plain", "For research") : serving.split[policy] === 1 ? h("span.tag", "Serving") : button("Activate", activate);
    return [
      h("strong", policy),
      provenance.algorithm,
      visitorsOf(provenance.simulator),
      time(created_at),
      h("div.row", use, button("Export", file, ".quiet"), button("Delete", remove, ".quiet")),
    ];
  }

  function offerSplit() {
    async function save(shares) {
      const split = Object.fromEntries(Object.entries(shares).map(([name, part]) => [name, Number(part)]).filter(([, part]) => part > 0));
      if (Object.values(split).reduce((sum, part) => sum + part, 0) !== 100) throw new Error("The shares must add up to 100.");
      await ask("PUT", route, { json: { split } });
    }
    const percentOf = (name) => field(`${name}, %`, { name, type: "number", min: 0, max: 100, value: Math.round(100 * (serving.split[name] ?? 0)) });
    const about = h("p.soft", "Each new dialogue draws one policy by these shares, so that their results compare fairly.");
    openEditor({ heading: "Split the visitors", fields: [about, h("div.grid", servable.map(percentOf))], save, done: show });
  }

  function offerUpload([file]) {
    async function save({ name }) {
      const { policy } = await ask("POST", "v1/policies", { query: { name }, body: file });
      announce(`It is stored as ${policy}, and serves once you activate it.`);
    }
    const value = file.name.replace(/(@\d+)?\.json$/i, "").replace(/[^\w.-]+/g, "-");
    openEditor({ heading: "Upload a policy", fields: field("Name", { name: "name", value, required: true, ...POLICY_NAME }), save, done: reload });
  }

  const rollBack = button("Roll back", () => ask("POST", `${route}/rollback`).then(show));
  await show();
  return [
    card(`Serving ${title(town)}`, [button("Split the visitors", offerSplit), rollBack], status, now),
    card("History", null, history),
    card("Stored policies", fileButton("Upload a policy", { accept: ".json" }, offerUpload), list),
    await comparison(town, servable, serving.policy, left),
  ];
}

function outcomesTable({ outcomes }, otherwise) {
  const rows = outcomes.map((real) => [
    real.policy,
    number(real.dialogues),
    share(real.served, real.served_interval),
    real.rated ? share(real.helped, real.helped_interval) : "–",
    real.turns.toFixed(1),
  ]);
  return table(["Policy", "Real dialogues", "Got all they asked for", "Said it helped", "Turns"], rows, otherwise);
}
