// A small map drawn from the town's own positions, so that showing it contacts no other host.

import { svg } from "../common/dom.js";
import { title } from "../common/format.js";

const [WIDTH, HEIGHT, MARGIN] = [320, 170, 30];
const METRES_PER_DEGREE = 111_195;
const LEAST_METRES_ACROSS = 900;
/** Further off than this, the visitor would shrink the venues to one dot. */
const VISITOR_WITHIN_METRES = 3_000;
const SCALE_METRES = [50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 5e5];
const [MAX_LABELS, MAX_LABEL_LENGTH, LETTER_WIDTH, PIN_RADIUS] = [4, 20, 5.2, 10];

/** `venues` may hold nulls, so that each pin bears its card's number. Null if none has a position. */
export function venueMap(venues, surroundings, visitor) {
  const pins = venues.map((venue, index) => ({ ...venue, number: index + 1 })).filter((pin) => pin.position);
  if (!pins.length) return null;
  const inMetres = flattener(pins[0].position);
  const you = visitor && Math.hypot(...inMetres(visitor)) < VISITOR_WITHIN_METRES && visitor;
  const { place, metresPerUnit } = frame([...pins.map((pin) => pin.position), you].filter(Boolean), inMetres);
  const points = spread(pins.map((pin) => place(pin.position)));
  const others = surroundings
    .map(({ name, position }) => ({ name, at: place(position) }))
    .filter(({ at: [x, y] }) => x > 0 && x < WIDTH && y > 0 && y < HEIGHT);
  const description = `Map of ${pins.map((pin) => title(pin.name)).join(", ")}${you ? ", and where you are" : ""}`;
  return svg(
    "svg.map",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
    others.map(({ at: [cx, cy] }) => svg("circle.other", { cx, cy, r: 2 })),
    labels(others, [...points, ...(you ? [place(you)] : [])]),
    you && marker("you", place(you), 5, "You", 15),
    pins.map((pin, index) => marker("pin", points[index], PIN_RADIUS, venues.length > 1 ? pin.number : "•", 4)),
    scaleBar(metresPerUnit),
    svg("text.scale", { x: WIDTH - 24, y: 15 }, "↑ N"),
  );
}

/** Positions as metres east and south of an origin, which is true enough across a town. */
const flattener = (origin) => ({ latitude, longitude }) => [
  (((longitude - origin.longitude + 540) % 360) - 180) * METRES_PER_DEGREE * Math.cos((origin.latitude * Math.PI) / 180),
  (origin.latitude - latitude) * METRES_PER_DEGREE,
];

function frame(positions, inMetres) {
  const [across, down] = [0, 1].map((axis) => {
    const values = positions.map((position) => inMetres(position)[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, size: most - least };
  });
  const metresPerUnit = Math.max(LEAST_METRES_ACROSS / WIDTH, across.size / (WIDTH - 2 * MARGIN), down.size / (HEIGHT - 2 * MARGIN));
  const place = (position) => {
    const [x, y] = inMetres(position);
    return [WIDTH / 2 + (x - across.middle) / metresPerUnit, HEIGHT / 2 + (y - down.middle) / metresPerUnit];
  };
  return { place, metresPerUnit };
}

/** Pins that would hide one another are set side by side. */
function spread(points) {
  const placed = [];
  for (let [x, y] of points) {
    const step = x > WIDTH / 2 ? -2 : 2;
    while (placed.some(([a, b]) => Math.hypot(a - x, b - y) < 1.6 * PIN_RADIUS)) x += step;
    placed.push([x, y]);
  }
  return placed;
}

/** The names of a few neighbours, where they cover nothing. */
function labels(others, markers) {
  const taken = markers.map(([x, y]) => ({ left: x - 14, right: x + 14, y, reach: 22 }));
  const written = [];
  for (const { name, at: [x, y] } of others) {
    const box = { left: x - 3, right: x + 5 + LETTER_WIDTH * name.length, y, reach: 26 };
    const fits = name.length <= MAX_LABEL_LENGTH && box.right < WIDTH && y > 24 && y < HEIGHT - 24;
    const covers = (other) => other.left < box.right && box.left < other.right && Math.abs(other.y - y) < other.reach;
    if (!fits || written.length >= MAX_LABELS || taken.some(covers)) continue;
    taken.push(box);
    written.push(svg("text.name", { x: x + 5, y: y + 3 }, title(name)));
  }
  return written;
}

const marker = (kind, [cx, cy], r, words, below) =>
  svg(`g.${kind}`, svg("circle", { cx, cy, r }), svg("text", { x: cx, y: cy + below }, words));

function scaleBar(metresPerUnit) {
  const metres = SCALE_METRES.findLast((length) => length / metresPerUnit <= WIDTH / 4) ?? SCALE_METRES[0];
  const length = metres / metresPerUnit;
  return [
    svg("path.scale", { d: `M10 ${HEIGHT - 14}v4h${length}v-4` }),
    svg("text.scale", { x: length + 15, y: HEIGHT - 8 }, metres < 1e3 ? `${metres} m` : `${metres / 1e3} km`),
  ];
}
