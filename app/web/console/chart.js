// Success against something else. Positions are percentages, so text keeps its size at any width.

import { h, svg } from "../common/dom.js";
import { percent } from "../common/format.js";

const TICKS = [0, 0.25, 0.5, 0.75, 1];
const COLOURS = 6;

/** `series` is `[{name, points: [{x, y, interval}]}]`, where y is a share. */
export function chart({ title, series, xMax, xLabel, xFormat }) {
  const lows = series.flatMap(({ points }) => points.map(({ y, interval }) => interval?.[0] ?? y));
  const yMin = Math.min(0.8, Math.floor(Math.min(1, ...lows) * 5) / 5);
  const across = (x) => `${(100 * x) / xMax}%`;
  const up = (y) => `${(100 * (1 - y)) / (1 - yMin)}%`;
  const axes = TICKS.flatMap((tick) => {
    const [x, y] = [tick * xMax, yMin + tick * (1 - yMin)];
    return [
      svg("line.grid", { x1: 0, x2: "100%", y1: up(y), y2: up(y) }),
      svg("text", { x: -8, y: up(y), dy: 4, "text-anchor": "end" }, percent(y)),
      svg("text", { x: across(x), y: "100%", dy: 20, "text-anchor": "middle" }, xFormat(x)),
    ];
  });
  const lines = series.map(({ name, points }, index) =>
    svg(
      `g.series-${index % COLOURS}`,
      points.map(({ x, y, interval }, at) => {
        const [cx, cy, previous] = [across(x), up(y), points[at - 1]];
        return [
          interval && svg("line.interval", { x1: cx, x2: cx, y1: up(interval[0]), y2: up(interval[1]) }),
          previous && svg("line", { x1: across(previous.x), y1: up(previous.y), x2: cx, y2: cy }),
          svg("circle", { cx, cy, r: 3.5 }, svg("title", `${name}: ${percent(y, 1)} at ${xFormat(x)}`)),
        ];
      }),
    ),
  );
  const label = svg("text", { x: "50%", y: "100%", dy: 40, "text-anchor": "middle" }, xLabel);
  return [
    h("h3.eyebrow", title),
    h("figure.chart", svg("svg", { role: "img", "aria-label": title }, axes, label, lines)),
    series.length > 1 && h("ul.row.legend", series.map(({ name }, index) => h(`li.series-${index % COLOURS}`, name))),
  ];
}
