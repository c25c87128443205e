// Requests with the operator's token, and where their problems are shown.

import { call, send } from "../common/api.js";
import { byId } from "../common/dom.js";

const KEPT = "cicerone.token";
const POLL_MILLISECONDS = 600;

export const hasToken = () => sessionStorage.getItem(KEPT) !== null;

export function setToken(token) {
  if (token) sessionStorage.setItem(KEPT, token);
  else sessionStorage.removeItem(KEPT);
  dispatchEvent(new Event("session"));
}

const signed = (options) => ({ ...options, token: sessionStorage.getItem(KEPT) });
export const ask = (method, route, options) => call(method, route, signed(options));
export const get = (route, query) => ask("GET", route, { query });

export async function download(route, query, name) {
  const file = await (await send("GET", route, signed({ query }))).blob();
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function report(problem) {
  if (problem.status === 401) setToken(null);
  byId("problem").textContent = problem.status === 401 ? "That is not this server's token." : problem.message;
}

/** An event handler that shows its problem, and ignores a second click while it works. */
export function action(work) {
  let busy = false;
  return async (event) => {
    if (event.type === "submit") event.preventDefault();
    if (busy) return;
    busy = true;
    byId("problem").textContent = "";
    try {
      await work(event);
    } catch (problem) {
      report(problem);
    }
    busy = false;
  };
}

/** Gives a function that runs `refresh`, and again while that says so, until `left` is signalled. */
export function poller(left, refresh) {
  let timer, missed;
  return async function poll() {
    const goesOn = await refresh().then(
      (wanted) => {
        if (missed) byId("problem").textContent = missed = "";
        return wanted;
      },
      (problem) => {
        report((missed = problem));
        return [0, 502, 503, 504].includes(problem.status);
      },
    );
    clearTimeout(timer);
    if (goesOn) timer = setTimeout(() => left.aborted || poll(), POLL_MILLISECONDS);
  };
}
