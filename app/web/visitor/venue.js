import { call, path } from "../common/api.js";
import { h, icon } from "../common/dom.js";
import { capital, title } from "../common/format.js";

const MAP = "https://www.openstreetmap.org";
const OUTWARD = { target: "_blank", rel: "noopener noreferrer" };

export function venueCard(venue, town) {
  const all = (slot) => [venue[slot] ?? []].flat();
  const [name] = all("name");
  const [phone] = all("phone");
  const [website] = all("website").filter((address) => /^https?:\/\//i.test(address));
  const address = [...all("address").map(title), ...all("postcode").map((c) => c.toUpperCase())];
  const hours = [...all("opening hours"), ...all("hours")];
  const tags = [
    ...all("stars").map((stars) => `${stars} star`),
    ...["food", "drinks", "pricerange", "area"].flatMap(all),
    ...Object.keys(venue).filter((slot) => venue[slot] === "yes"),
  ];
  const dialled = phone?.replace("(0)", "").match(/\+?\d[\d\s().-]*/)?.[0].replace(/[^\d+]/g, "");
  return h(
    "article.venue",
    h("div", h("p.eyebrow", all(venue.category ? "category" : "type").join(", ")), h("h3", title(name))),
    tags.length > 0 && h("ul.row", tags.slice(0, 8).map((tag) => h("li.tag", capital(tag)))),
    fact("pin", address),
    fact("clock", hours),
    h(
      "div.row",
      dialled && h("a.button.primary", { href: `tel:${dialled}` }, icon("phone"), `Call ${phone}`),
      mapLink(venue, [name, ...address], town.name),
      website && h("a.button", { href: website, ...OUTWARD }, icon("link"), "Website"),
    ),
    town.credit && h("small", town.credit),
  );
}

const fact = (symbol, values) => values.length > 0 && h("p.fact.soft", icon(symbol), values.join(", "));

/** A search by name and address, until the town has told us the venue's very place. */
function mapLink(venue, description, town) {
  const search = new URLSearchParams({ query: [...description, town].join(", ") });
  const link = h("a.button", { href: `${MAP}/search?${search}`, ...OUTWARD }, icon("pin"), "Map");
  const isIt = (other) => Object.keys(venue).every((slot) => String(venue[slot]) === String(other[slot]));
  const pinpoint = ({ items }) => {
    const [found, twin] = items.filter(isIt);
    if (found?.latitude === undefined || twin) return;
    link.href = `${MAP}/?${new URLSearchParams({ mlat: found.latitude, mlon: found.longitude, zoom: 17 })}`;
  };
  call("GET", path`v1/towns/${town}/venues`, { query: { name: description[0] } }).then(pinpoint, () => {});
  return link;
}
