// Success and reward against something else. Positions are percentages, so that text keeps its
// size at any width.

import { h, svg } from "../../common/dom.js";
import { capital, percent } from "../../common/format.js";

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const COLOURS = 6;
// Each axis is a whole number of steps long, so that its quarters are round figures.
const MEASURES = {
  success: { step: 0.2, format: percent },
  reward: { step: 2, format: (reward) => reward.toFixed(1) },
};

/** `series` is `[{name, points}]`. A point has `x`, the measures, and perhaps their intervals. */
export function charts(series, axis) {
  const legend = series.map(({ name }, index) => h(`li.series-${index % COLOURS}`, name));
  return [
    h("div.charts", Object.keys(MEASURES).map((measure) => chart(measure, series, axis))),
    series.length > 1 && h("ul.row.legend", legend),
  ];
}

function chart(measure, series, axis) {
  const { step, format } = MEASURES[measure];
  const intervalOf = (point) => point[`${measure}_interval`];
  const values = series.flatMap(({ points }) => points.flatMap((point) => intervalOf(point) ?? point[measure]));
  const top = step * Math.ceil(Math.max(...values) / step);
  const bottom = Math.min(top - step, step * Math.floor(Math.min(...values) / step));
  const across = (x) => `${(100 * x) / axis.max}%`;
  const up = (y) => `${(100 * (top - y)) / (top - bottom)}%`;
  const scales = TICKS.map((tick) => {
    const [x, y] = [tick * axis.max, bottom + tick * (top - bottom)];
    return [
      svg("line.grid", { x1: 0, x2: "100%", y1: up(y), y2: up(y) }),
      svg("text", { x: -8, y: up(y), dy: 4, "text-anchor": "end" }, format(y)),
      svg("text", { x: across(x), y: "100%", dy: 20, "text-anchor": "middle" }, axis.format(x)),
    ];
  });
  const lines = series.map(({ name, points }, index) =>
    svg(
      `g.series-${index % COLOURS}`,
      points.map((point, at) => {
        const [cx, cy, previous, interval] = [across(point.x), up(point[measure]), points[at - 1], intervalOf(point)];
        return [
          interval && svg("line.interval", { x1: cx, x2: cx, y1: up(interval[0]), y2: up(interval[1]) }),
          previous && svg("line", { x1: across(previous.x), y1: up(previous[measure]), x2: cx, y2: cy }),
          svg("circle", { cx, cy, r: 3.5 }, svg("title", `${name}: ${format(point[measure], 1)}`)),
        ];
      }),
    ),
  );
  const title = `${capital(measure)} ${axis.caption}`;
  const label = svg("text", { x: "50%", y: "100%", dy: 40, "text-anchor": "middle" }, axis.label);
  return h("div", h("p.eyebrow", title), h("div.chart", svg("svg", { role: "img", "aria-label": title }, scales, label, lines)));
}
