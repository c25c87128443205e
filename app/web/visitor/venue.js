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
      h("a.button", { href: mapLink(venue, [name, ...address, town.name]), ...OUTWARD }, icon("pin"), "Map"),
      website && h("a.button", { href: website, ...OUTWARD }, icon("link"), "Website"),
    ),
    town.credit && h("small", town.credit),
  );
}

const fact = (symbol, values) => values.length > 0 && h("p.fact.soft", icon(symbol), values.join(", "));

function mapLink({ latitude, longitude }, description) {
  if (latitude && longitude) return `${MAP}/?${new URLSearchParams({ mlat: latitude, mlon: longitude, zoom: 17 })}`;
  return `${MAP}/search?${new URLSearchParams({ query: description.join(", ") })}`;
}
