// One dialogue with the server. Its id is kept for this tab only, so that a reload resumes it and
// the next person at a shared screen does not.

import { call, path } from "../common/api.js";

const KEPT = "cicerone.dialogue";
const INCLUDE = ["belief", "why"];
const REMEMBERED_INSIGHTS = 40;
const RETRY_PAUSES = [400, 1200];

export class Dialogue {
  id = null;
  turn = 0;
  done = false;
  /** The belief and reasons of each turn, which the server does not give out a second time. */
  insights = [];

  constructor(town) {
    this.town = town;
  }

  /** The kept dialogue and its log, or null. */
  static async resume() {
    const kept = JSON.parse(sessionStorage.getItem(KEPT));
    if (!kept) return null;
    const log = await call("GET", path`v1/dialogues/${kept.id}`).catch((problem) => {
      if (problem.status !== 404) throw problem;
    });
    if (!log) return null;
    const { turn, done } = log.turns.at(-1);
    return { dialogue: Object.assign(new Dialogue(log.town), kept, { turn, done }), log };
  }

  /** Say `text`, send a `recording` or, with neither, be greeted. */
  async take({ text, recording, position }) {
    const place = { dialogue_id: this.id, town: this.town, turn: this.turn + 1, include: INCLUDE };
    const reply = await retried(() =>
      recording
        ? call("POST", "v1/turns/audio", { query: { ...place, ...position }, body: recording })
        : call("POST", "v1/turns", { json: { ...place, text, position } }),
    );
    const { turn, done, belief, why, policy, asr } = reply;
    const said = recording ? { asr } : { text };
    Object.assign(this, { id: reply.dialogue_id, turn, done });
    this.insights = [...this.insights, { turn, said, belief, why, policy }].slice(-REMEMBERED_INSIGHTS);
    sessionStorage.setItem(KEPT, JSON.stringify({ id: this.id, insights: this.insights }));
    return { ...reply, said };
  }

  rate(helped) {
    return call("POST", path`v1/dialogues/${this.id}/feedback`, { json: { helped } });
  }
}

/** Turns are numbered, so one that is sent twice is applied once. */
async function retried(request) {
  for (const pause of RETRY_PAUSES) {
    try {
      return await request();
    } catch (problem) {
      if (![0, 502, 504].includes(problem.status)) throw problem;
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }
  return request();
}
