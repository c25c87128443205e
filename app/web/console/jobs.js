// How a job is shown while it runs and once it has ended.

import { path } from "../common/api.js";
import { bar, h } from "../common/dom.js";
import { capital } from "../common/format.js";
import { button } from "./parts.js";
import { ask } from "./session.js";

const LOOKS = { failed: ".bad", cancelled: ".plain", queued: ".plain" };

export const isActive = (job) => job.status === "queued" || job.status === "running";

export const statusTag = (job) => h(`span.tag${LOOKS[job.status] ?? ""}`, capital(job.status));

export const cancelButton = (job, cancelled) =>
  isActive(job) && button("Cancel", () => ask("POST", path`v1/jobs/${job.id}/cancel`).then(cancelled), ".danger");

export function progress(job) {
  const { dialogues, total } = job.progress;
  if (job.error) return h("p.alert", job.error);
  if (job.status === "queued") return h("p.soft", "Waiting for a worker.");
  if (!isActive(job)) return null;
  return [bar(total ? dialogues / total : 0), h("p.soft", `${dialogues.toLocaleString("en")} of ${total.toLocaleString("en")} dialogues`)];
}
