// A file on the web that the town follows.

import { fill, h } from "../../common/dom.js";
import { capital, title, when } from "../../common/format.js";
import { button, card, choice, field, form, openDialog, submit, tick } from "../parts.js";
import { announce, ask, get, reload } from "../session.js";
import { forConsole } from "../wording.js";
import { changes } from "./report.js";

const EVERY = { 1: "Every hour", 6: "Every 6 hours", 24: "Every day", 168: "Every week" };

export const hasFailed = (feed) => ["failed", "held"].includes(feed?.last.outcome);

/** The town's feed, or null. */
export const readFeed = (route) => get(`${route}/feed`).catch((problem) => (problem.status === 404 ? null : Promise.reject(problem)));

export const lastFetch = (feed) =>
  h(
    hasFailed(feed) ? "p.alert" : "p.status",
    `Feed, ${when(feed.last.time)}: ${capital(forConsole(feed.last.message))} `,
    hasFailed(feed) ? `The town is as it was on ${when(feed.last_good)}.` : `The next fetch is on ${when(feed.next)}.`,
  );

export async function feedCard(town, route) {
  const [element, own] = [h("div.stack"), `${route}/feed`];

  function confirmChanges(heading, report, label, work) {
    const apply = () => work().then(() => (reload(), announce(`${title(town)} is up to date with its feed.`)));
    openDialog(heading, null, changes(report), h("div", button(label, apply, ".primary")));
  }

  async function fetchNow() {
    const { feed, report } = await ask("POST", `${own}/fetch`);
    draw(feed);
    if (feed.last.outcome !== "held") return;
    confirmChanges("The feed has shrunk", report, "Import it all the same", async () => {
      const { feed } = await ask("POST", `${own}/fetch`, { query: { accept: true } });
      if (hasFailed(feed)) throw new Error(feed.last.message);
    });
  }

  function draw(feed) {
    const { url, every_hours: hours = 24, replace } = feed?.settings ?? {};
    async function preview({ url, hours, replace }) {
      const json = { ...feed?.settings, url, every_hours: Number(hours), replace: Boolean(replace) };
      const { report } = await ask("PUT", own, { json, query: { dry_run: true } });
      confirmChanges("What the feed will change", report, "Follow it", () => ask("PUT", own, { json }));
    }
    const address = field("Address of the file", { name: "url", type: "url", required: true, value: url, placeholder: "https://…" });
    const stop = () => ask("DELETE", own).then(() => draw(null));
    fill(
      element,
      feed && lastFetch(feed),
      form(
        preview,
        h("div.fields", address, choice("Schedule", "hours", { [hours]: `Every ${hours} hours`, ...EVERY }, hours)),
        tick("Delete the venues that leave the feed", { name: "replace", checked: replace }),
        h("div.row", submit("Preview the feed"), feed && [button("Fetch now", fetchNow), button("Stop following", stop, ".quiet")]),
      ),
    );
  }

  draw(await readFeed(route));
  const about = `${title(town)} is updated from it, with the choices of its last import. A fetch that fails, or that has lost many venues, changes nothing.`;
  return card("Follow a feed", null, h("p.soft", about), element);
}
