// One dialogue with the server. Each of its turns is shown once and in order, however it arrives.

import { path } from "../common/api.js";
import { recall, remember } from "./memory.js";
import { ask } from "./requests.js";

export const INCLUDE = ["belief", "why"];
const REMEMBERED_INSIGHTS = 40;

export class Dialogue {
  id = null;
  turn = 0;
  helped = null;
  /** The belief and reasons of each turn, which the server does not give out a second time. */
  insights = [];
  #show;

  /** `show(turn)` gets a reply with what was `said`. */
  constructor(town, show) {
    this.town = town;
    this.#show = show;
  }

  /** The dialogue that this tab had, or null. `catchUp` then shows its turns. */
  static async kept(show) {
    const kept = recall("dialogue");
    if (!kept?.id) return null;
    const header = await ask("GET", path`v1/dialogues/${kept.id}`, { query: { from_turn: 1e6 } }).catch((problem) => {
      if (problem.status !== 404) throw problem;
    });
    return header ? Object.assign(new Dialogue(header.town, show), kept, { helped: header.helped ?? null }) : null;
  }

  /** Say `text` as this turn or, with none, be greeted. Sent twice, a turn is applied once. */
  async take({ text, turn, position } = {}) {
    const json = { dialogue_id: this.id, town: this.town, turn, text, position, include: INCLUDE };
    return { ...(await ask("POST", "v1/turns", { json })), said: { text } };
  }

  /** Show a reply, after any that were missed. False if it has been shown before. */
  async accept(reply) {
    this.id = reply.dialogue_id;
    if (reply.turn > this.turn + 1) await this.catchUp(reply.turn).catch(() => {});
    if (reply.turn <= this.turn) return false;
    const { turn, said, belief, why, policy } = reply;
    if (belief) this.insights = [...this.insights, { turn, said, belief, why, policy }].slice(-REMEMBERED_INSIGHTS);
    remember("dialogue", { id: this.id, insights: this.insights });
    this.turn = turn;
    this.#show(reply);
    return true;
  }

  /** Show the turns that the server has and this page has not: after a reload, or a lost reply. */
  async catchUp(before = Infinity) {
    for (let from_turn = this.turn + 1; from_turn; ) {
      const log = await ask("GET", path`v1/dialogues/${this.id}`, { query: { from_turn } });
      for (const turn of log.turns.filter(({ turn }) => turn > this.turn && turn < before)) {
        this.turn = turn.turn;
        this.#show({ said: {}, ...turn });
      }
      from_turn = log.next_turn;
    }
  }

  /** The server no longer has it. The next turn starts another. */
  startAnew() {
    Object.assign(this, { id: null, turn: 0, insights: [] });
  }

  /** The visitor has left it. Replies that are still on their way are not shown. */
  abandon() {
    this.accept = this.catchUp = async () => false;
    remember("dialogue", null);
  }

  rate(helped) {
    return ask("POST", path`v1/dialogues/${this.id}/feedback`, { json: { helped } });
  }
}
