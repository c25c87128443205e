// Which policy serves the town, and how the stored ones compare.

import { path } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { percent, title, when } from "../common/format.js";
import { comparison } from "./comparison.js";
import { button, card, share, table, time } from "./parts.js";
import { ask, download, get } from "./session.js";

export async function policiesView({ town, left }) {
  const route = path`v1/towns/${town}/policy`;
  const [now, list] = [h("div.stack"), h("div.brief")];
  const status = h("p.status", { role: "status" });
  const policies = (await get("v1/policies")).filter(({ space }) => space !== "form");
  policies.sort((a, b) => b.created_at.localeCompare(a.created_at));

  async function show() {
    const [serving, [period]] = await Promise.all([get(route), get(`${route}/outcomes`, { limit: 1 })]);
    const shares = Object.entries(serving.split).map(([name, part]) => (part < 1 ? `${name} (${percent(part)})` : name));
    status.textContent = `${shares.join(", ")}, ${serving.since ? `since ${when(serving.since)}` : "as shipped"}`;
    const outcomes = (period?.outcomes ?? []).map((real) => [
      real.policy,
      real.dialogues.toLocaleString("en"),
      share(real.offered, real.offered_interval),
      real.rated ? share(real.helped, real.helped_interval) : "–",
      real.turns.toFixed(1),
    ]);
    fill(now, table(["Policy", "Real dialogues", "Offered a place", "Said it helped", "Turns"], outcomes, "No visitor has met it yet."));
    fill(list, table(["Policy", "Algorithm", "Success when made", "Made", ""], policies.map((policy) => row(policy, serving))));
    return serving;
  }

  function row({ policy, provenance, created_at }, serving) {
    const activate = () => ask("PUT", route, { json: { policy } }).then(show);
    const file = () => download(path`v1/policies/${policy}/file`, {}, `${policy}.json`);
    return [
      h("strong", policy),
      provenance.algorithm,
      provenance.metrics ? percent(provenance.metrics.success, 1) : "–",
      time(created_at),
      h("div.row", serving.split[policy] === 1 ? h("span.tag", "Serving") : button("Activate", activate), button("Export", file, ".quiet")),
    ];
  }

  const serving = await show();
  const rollBack = button("Roll back", () => ask("POST", `${route}/rollback`).then(show));
  const names = policies.map(({ policy }) => policy);
  const chosen = [serving.policy, names.find((name) => name.startsWith("handcrafted@"))];
  return [
    card(`Serving ${title(town)}`, rollBack, status, now),
    card("Stored policies", null, list),
    await comparison(town, names, chosen, left),
  ];
}
