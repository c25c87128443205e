// The chat bubble on an office's own site. The server wraps this in a function that gets
// `settings`: the town, the guide's name and colour, and the allowed origins.
// The guide itself is the visitor's page in a frame, out of reach of the host's styles and scripts.

const TAG = "cicerone-guide";
const page = new URL(`embed?${new URLSearchParams({ town: settings.town })}`, document.currentScript.src);
const name = settings.name ?? "the guide";

const STYLES = `
  :host { all: initial !important; position: fixed !important; z-index: 2147483000 !important; right: 0 !important; bottom: 0 !important; }
  :host::before, :host::after { content: none !important; }
  @media print { :host { display: none !important; } }
  button { display: grid; place-items: center; padding: 0; border: 0; color: #fff; cursor: pointer;
    background: oklch(from ${settings.colour ?? "#0f6b66"} min(l, .5) c h); }
  button:focus-visible { outline: 3px solid #fff; box-shadow: 0 0 0 6px #000; }
  svg { width: 28px; height: 28px; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
  button { position: fixed; right: 20px; bottom: 20px; width: 60px; height: 60px; border-radius: 50%; box-shadow: 0 4px 16px #0005; }
  iframe { position: fixed; right: 20px; bottom: 92px; width: 400px; height: min(680px, 100dvh - 112px); border: 0; border-radius: 16px;
    background: Canvas; box-shadow: 0 8px 40px #0005; }
  [hidden] { display: none; }
  @media (max-width: 480px), (max-height: 520px) {
    iframe { inset: 44px 0 0; width: 100%; height: calc(100dvh - 44px); border-radius: 0; }
    button[aria-expanded="true"] { inset: 0 0 auto; justify-items: end; width: 100%; height: 44px; padding-right: 12px; border-radius: 0; box-shadow: none; }
  }`;
const ICONS = { open: "M21 12a8 8 0 0 1-11.7 7.1L4 20l1-4.6A8 8 0 1 1 21 12Z", close: "M6 6l12 12M18 6 6 18" };

function mount() {
  if (document.querySelector(TAG)) return;
  const root = document.body.appendChild(document.createElement(TAG)).attachShadow({ mode: "open" });
  // A constructed sheet works even where the host's security policy forbids inline styles.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  root.adoptedStyleSheets = [sheet];

  const button = root.appendChild(document.createElement("button"));
  const picture = button.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
  const line = picture.appendChild(document.createElementNS(picture.namespaceURI, "path"));
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.ariaHidden = "true";
  const frame = Object.assign(document.createElement("iframe"), { title: `Chat with ${name}`, allow: "microphone; geolocation; autoplay" });

  function show(isOpen) {
    if (isOpen && !frame.isConnected) root.append(Object.assign(frame, { src: page }));
    frame.hidden = !isOpen;
    button.ariaExpanded = isOpen;
    button.ariaLabel = isOpen ? "Close the chat" : `Chat with ${name}`;
    line.setAttribute("d", isOpen ? ICONS.close : ICONS.open);
    if (!isOpen) frame.contentWindow?.postMessage("cicerone:closed", page.origin);
  }

  button.onclick = () => {
    show(frame.hidden);
    if (!frame.hidden) frame.focus();
  };
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow || data !== "cicerone:close") return;
    show(false);
    button.focus();
  });
  show(false);
}

// The frame's own header enforces this. Here it only spares visitors a bubble that opens on nothing.
if (![page.origin, ...settings.origins].some((origin) => origin === location.origin || origin === "*")) {
  console.warn(`Cicerone: add ${location.origin} to the sites under Website in the console, and the guide will show here.`);
} else if (document.body) mount();
else addEventListener("DOMContentLoaded", mount);
