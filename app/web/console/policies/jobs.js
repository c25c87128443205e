// How a job is shown while it runs and once it has ended.

import { path } from "../../common/api.js";
import { bar, h } from "../../common/dom.js";
import { capital, percent } from "../../common/format.js";
import { button, number } from "../parts.js";
import { ask, get } from "../session.js";

const LOOKS = { failed: ".bad", cancelled: ".plain", queued: ".plain" };

export const isActive = (job) => job.status === "queued" || job.status === "running";

export const hasWorker = async () => (await get("v1/workers")).alive > 0;

export function statusTag(job, anyWorker) {
  if (isActive(job) && !anyWorker) return h("span.tag.bad", "No worker");
  return h(`span.tag${LOOKS[job.status] ?? ""}`, capital(job.status));
}

export const cancelButton = (job, cancelled) =>
  isActive(job) && button("Cancel", () => ask("POST", path`v1/jobs/${job.id}/cancel`).then(cancelled), ".danger");

export function progress(job, anyWorker) {
  const { dialogues, total } = job.progress;
  if (job.error) return h("p.alert", job.error);
  if (!isActive(job)) return null;
  if (!anyWorker) {
    const cause = job.status === "running" ? "Its worker has stopped." : "No worker is running.";
    return h("p.alert", `${cause} The job goes on by itself once there is one. Ask whoever runs the server to start one with `, h("code", "cicerone worker"), ".");
  }
  if (job.status === "queued") return h("p.soft", "Waiting for earlier jobs to end.");
  return [bar(total ? dialogues / total : 0), h("p.soft", `${number(dialogues)} of ${number(total)} dialogues`)];
}

/** Whom a policy met, from a job's request or a policy's provenance. */
export function visitorsOf({ visitors, error_rate, dialogues, source }) {
  if (!dialogues) return "–";
  if (source === "log") return "real visitors who gave feedback";
  const kind = typeof visitors === "string" ? visitors : "custom";
  return `${number(dialogues)} ${kind} visitors${typeof error_rate === "number" ? `, ${percent(error_rate)} misunderstood` : ""}`;
}

/** What a paired comparison shows: "Better", "Worse" or "No clear difference", and by how much. */
export function verdict({ reward_gain: gain, reward_gain_interval: [low, high] }) {
  const signed = (value) => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;
  const tag = low > 0 ? h("span.tag", "Better") : high < 0 ? h("span.tag.bad", "Worse") : h("span.tag.plain", "No clear difference");
  return [tag, h("span.soft", ` reward ${signed(gain)} (${signed(low)} to ${signed(high)})`)];
}
