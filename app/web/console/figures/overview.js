// How visitors fared, what they ask for, and what they did not get.

import { bar, fill, h } from "../../common/dom.js";
import { capital, count, percent } from "../../common/format.js";
import { card, figures, number } from "../parts.js";
import { get, newestOnly, report } from "../session.js";
import { hasFailed, lastFetch, readFeed } from "../town/feed.js";
import { days, periodMenu } from "./period.js";
import { trend } from "./trend.js";
import { tryBox } from "./try.js";
import { unmetList } from "./unmet.js";

export async function overviewView({ town, route }) {
  const [summary, requests, newest] = [h("div.stack"), h("div"), newestOnly()];
  const trying = tryBox(town);
  const unmet = unmetList({ town, route, tryOut: trying.tryOut, changed: showFigures });

  async function showFigures() {
    const query = { town, days: days() };
    const [totals, asked] = await newest(Promise.all([get("v1/review/statistics", query), get("v1/review/requests", { ...query, limit: 12 })]));
    const share = (value) => (value === null ? "–" : percent(value));
    fill(
      summary,
      figures(
        ["Dialogues", number(totals.dialogues), "in which the visitor spoke"],
        ["Said it helped", share(totals.rated_success), `of ${number(totals.rated)} who answered`],
        ["Got all they asked for", share(totals.inferred_success), `inferred, of the other ${number(totals.dialogues - totals.rated)}`],
        ["Turns", totals.turns?.toFixed(1) ?? "–", "by the visitor, on average"],
      ),
      trend(totals.days, days()),
    );
    fill(requests, asked.length ? h("ol.ranking", asked.map((request) => ranked(request, asked[0].dialogues))) : h("p.soft", "Nothing yet."));
  }

  const [feed] = await Promise.all([readFeed(route), showFigures()]);
  unmet.show().catch(report);
  return [
    hasFailed(feed) && lastFetch(feed),
    card("How visitors fared", periodMenu(() => Promise.all([showFigures(), unmet.show()])), summary),
    h("div.sides", card("Wanted, and did not get", null, unmet.element), h("div.stack", trying.element, card("Asked for most", null, requests))),
  ];
}

const ranked = ({ slot, value, dialogues }, most) =>
  h(
    "li",
    h("span", value ? [capital(value), h("span.soft", ` ${slot}`)] : `${capital(slot)}?`),
    h("span.soft", { title: count(dialogues, "dialogue") }, number(dialogues)),
    bar(dialogues / most),
  );
