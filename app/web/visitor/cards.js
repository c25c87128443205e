// What a reply shows beside its words: venues as cards, wishes, and the notes that it quotes.

import { path } from "../common/api.js";
import { fill, h, icon } from "../common/dom.js";
import { capital, title } from "../common/format.js";
import { venueMap } from "./map.js";
import { dialled } from "./phones.js";
import { ask } from "./requests.js";

const OSM = "https://www.openstreetmap.org";
const OUTWARD = { target: "_blank", rel: "noopener noreferrer" };
const MAX_CARDS = 12;
const MAX_TAGS = 6;
const WISHES = { met: ["tick", "yes"], unmet: ["close", "no"], unknown: ["query", "not known"] };
const NOTES = { faq: "questions and answers", review: "a visitor's review", notice: "a notice" };

export const all = (venue, slot) => [venue[slot] ?? []].flat();

/** Made at once from the reply. Hours, the way there and the map follow, and then `grown` is called. */
export function venueCards(venues, reply, town, located, grown) {
  const isList = venues.length > 1;
  const underDiscussion = JSON.stringify(reply.venue);
  const cards = venues.slice(0, MAX_CARDS).map((venue, index) => {
    const wishes = JSON.stringify(venue) === underDiscussion ? reply.wishes : [];
    return new VenueCard(venue, town, wishes, isList && index + 1);
  });
  const element = h("div.venues", cards.map((card) => card.element), town.credit && h("small", town.credit));
  const ids = reply.venue_ids?.slice(0, MAX_CARDS) ?? [];
  const complete = async (position) => {
    const found = await ask("POST", path`v1/towns/${town.name}/cards`, { json: { ids, position } });
    const details = cards.map((card, index) => (found.cards[index]?.name === card.name ? found.cards[index] : null));
    details.forEach((more, index) => more && cards[index].complete(more));
    const map = venueMap(details, found.surroundings, position);
    if (map) isList ? element.prepend(map) : cards[0].element.after(map);
    grown();
  };
  located.then(complete).catch(() => {}); // the cards are of use without
  return element;
}

class VenueCard {
  #hours = h("div");
  #distance = h("div");
  #directions;

  constructor(venue, town, wishes, number) {
    [this.name] = all(venue, "name");
    const [phone] = all(venue, "phone").filter(dialled);
    const [website] = all(venue, "website").filter((address) => /^https?:\/\//i.test(address));
    const address = [...all(venue, "address").map(title), ...all(venue, "postcode").map((code) => code.toUpperCase())];
    const search = new URLSearchParams({ query: [this.name, ...address, town.name].join(", ") });
    this.#directions = h("a.button", { href: `${OSM}/search?${search}`, ...OUTWARD }, icon("route"), "Directions");
    this.element = h(
      "article.venue",
      h(
        "header",
        number && h("span.number", number),
        h("div", h("p.eyebrow", all(venue, venue.category ? "category" : "type").join(", ")), h("h3", title(this.name))),
      ),
      h("ul.row", tags(venue).map((tag) => h("li.tag", capital(tag)))),
      wishList(wishes),
      address.length > 0 && fact("pin", address.join(", ")),
      this.#distance,
      this.#hours,
      h(
        "div.row",
        phone && h("a.button", { href: dialled(phone), "aria-label": `Call ${phone}` }, icon("phone"), number ? "Call" : phone),
        this.#directions,
        website && h("a.button", { href: website, ...OUTWARD }, icon("link"), "Website"),
      ),
    );
  }

  complete({ position, hours, open_now, distance }) {
    const state = open_now !== null && h(open_now ? "strong.open" : "strong.closed", open_now ? "Open now. " : "Closed now. ");
    if (hours) fill(this.#hours, fact("clock", state, hours));
    if (distance) fill(this.#distance, fact("walk", capital(distance)));
    if (!position) return;
    // The visitor's own position is not handed to the other site.
    const route = { engine: "fossgis_osrm_foot", to: `${position.latitude},${position.longitude}` };
    this.#directions.href = `${OSM}/directions?${new URLSearchParams(route)}`;
  }
}

const fact = (symbol, ...words) => h("p.fact.soft", icon(symbol), h("span", words));

const tags = (venue) =>
  [
    ...all(venue, "stars").map((stars) => `${stars} star`),
    ...all(venue, "rating").map((rating) => `rated ${rating}`),
    ...["food", "drinks", venue.price ? "price" : "pricerange", "area"].flatMap((slot) => all(venue, slot).slice(0, 2)),
    ...Object.keys(venue).filter((slot) => venue[slot] === "yes" && slot !== "highlight"),
  ].slice(0, MAX_TAGS);

export const wishList = (wishes) =>
  wishes?.length > 0 &&
  h(
    "ul.wishes",
    { "aria-label": "Your wishes" },
    wishes.map(({ words, status }) => h(`li.${status}`, icon(WISHES[status][0]), h("span", `${capital(words)}: ${WISHES[status][1]}`))),
  );

export const sourceList = (sources) =>
  h(
    "div.sources",
    sources.map(({ kind, venue, text }) =>
      h(
        "details",
        h("summary", `Source: ${NOTES[kind] ?? kind}, ${venue ? `about ${title(venue)}` : "from the tourist office"}`),
        h("blockquote", text),
      ),
    ),
  );
