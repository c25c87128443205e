// The guide's looks, the widget for the office's own site, and QR codes.

import { fill, h } from "../common/dom.js";
import { title } from "../common/format.js";
import { button, card, field, fileButton, form, longField, submit, tick } from "./parts.js";
import { announce, ask, download, get, getFile } from "./session.js";
import { venueField } from "./town/venues.js";

const USUAL_COLOUR = "#0f6b66";
const LOGO_PIXELS = 128;

const addressOf = (page, query) => new URL(`${page}?${new URLSearchParams(query)}`, location.href).href;
const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

export async function websiteView({ town, route }) {
  const own = `${route}/appearance`;
  let appearance = await get(own);
  let { logo } = appearance;
  const logoPart = h("div.row");

  async function change(fields) {
    appearance = await ask("PUT", own, { json: { ...appearance, ...fields } });
    announce("Saved. Visitors see it when they next open the guide.");
  }

  const saveLooks = ({ name, colour, greeting, suggestions, picker, belief }) =>
    change({
      name: name || null,
      logo,
      colour: colour === USUAL_COLOUR ? null : colour,
      greeting: greeting || null,
      suggestions: lines(suggestions),
      show_town_picker: Boolean(picker),
      show_belief: Boolean(belief),
    });

  function showLogo(chosen) {
    logo = chosen;
    const choose = fileButton("Choose a logo", { accept: "image/*" }, async ([file]) => showLogo(await shrunk(file)));
    fill(logoPart, h("img.logo", { src: logo ?? "static/common/logo.svg", alt: "The logo" }), choose, logo && button("Remove it", () => showLogo(null), ".quiet"));
  }
  showLogo(logo);

  const looks = form(
    saveLooks,
    logoPart,
    h(
      "div.grid",
      field("The guide's name", { name: "name", value: appearance.name, placeholder: "Cicerone", maxlength: 40 }),
      field("Colour", { name: "colour", type: "color", value: appearance.colour ?? USUAL_COLOUR }),
      longField("Greeting", { name: "greeting", value: appearance.greeting, placeholder: "The guide's own", maxlength: 500 }),
      longField("First suggestions, one a line, up to five", { name: "suggestions", value: appearance.suggestions.join("\n") }),
    ),
    tick("Let visitors choose another town", { name: "picker", checked: appearance.show_town_picker }),
    tick("Let visitors see “What I'm thinking”", { name: "belief", checked: appearance.show_belief }),
    h("div", submit("Save the looks")),
  );

  const tag = `<script src="${addressOf("widget.js", { town })}" async></script>`;
  const copy = () => navigator.clipboard.writeText(tag).then(() => announce("Copied."));
  const widget = form(
    ({ origins }) => change({ origins: lines(origins) }),
    longField("Sites that may show it, one a line", { name: "origins", value: appearance.origins.join("\n"), placeholder: "https://www.visit-ely.example" }),
    h("div", submit("Save the sites")),
  );
  return [
    card("The guide's looks", h("a.button", { href: addressOf("./", { town }), target: "_blank" }, "Open the guide"), looks),
    card("On your own site", navigator.clipboard && button("Copy the tag", copy), h("p.soft", "Put this tag on each page that should have the chat bubble."), h("code.tag-line", tag), widget),
    await qrCard(town, route),
  ];
}

/** Any picture as a small PNG, so that a photograph from a camera will do. */
async function shrunk(file) {
  const reader = new FileReader();
  await new Promise((resolve) => ((reader.onloadend = resolve), reader.readAsDataURL(file)));
  const picture = Object.assign(new Image(), { src: reader.result });
  await picture.decode().catch(() => Promise.reject(new Error(`${file.name} is not a picture that this browser can read. Choose a PNG, JPEG or SVG.`)));
  const scale = LOGO_PIXELS / Math.max(picture.width, picture.height);
  const canvas = h("canvas", { width: Math.ceil(picture.width * scale), height: Math.ceil(picture.height * scale) });
  canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}

async function qrCard(town, route) {
  const poster = h("figure.poster");
  let shown;

  async function show({ venue }) {
    const found = venue && (await get(`${route}/venues`, { q: venue, limit: 200 })).items;
    const name = venue && (found.find((one) => one.name.toLowerCase() === venue.toLowerCase()) ?? (found.length === 1 && found[0]))?.name;
    if (venue && !name) throw new Error(`Choose one of the venues of ${title(town)} by its whole name.`);
    shown = { name: name || town, text: addressOf("./", { town, ...(name && { venue: name }) }) };
    const picture = await (await getFile("v1/qr", { text: shown.text })).text();
    const src = `data:image/svg+xml,${encodeURIComponent(picture)}`;
    fill(poster, h("img", { src, alt: `QR code for ${title(shown.name)}` }), h("figcaption", h("strong", `Ask about ${title(shown.name)}`), h("span", shown.text)));
  }

  await show({});
  const tools = [button("Download", () => download("v1/qr", { text: shown.text }, `${shown.name}.svg`)), button("Print", () => print())];
  return card("QR code", tools, form(show, h("div.fields", venueField(route, "For a venue; leave it empty for the town"), h("button.button", "Make the code"))), poster);
}
