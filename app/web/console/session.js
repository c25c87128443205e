// Requests with the operator's token, and where their problems are shown.

import { call, Problem, send } from "../common/api.js";
import { byId } from "../common/dom.js";
import { forConsole } from "./wording.js";

const KEPT = "cicerone.token";
const POLL_MILLISECONDS = 600;
const ANNOUNCE_MILLISECONDS = 6000;

/** The reply to a screen that has been left. Nothing more is done with it. */
class Stale extends Error {}

let view = new AbortController();
let announcing;

/** Leave the screen on show. The signal is for leaving the next one. */
export function newView() {
  view.abort();
  return (view = new AbortController()).signal;
}

/** Draw the screen anew, as after a change of town. */
export const reload = () => dispatchEvent(new Event("session"));

export const hasToken = () => sessionStorage.getItem(KEPT) !== null;

export function setToken(token) {
  if (token) sessionStorage.setItem(KEPT, token);
  else sessionStorage.removeItem(KEPT);
  reload();
}

/** A change that fails is reported even if its screen has been left. */
async function whileOnView(method, request) {
  const { signal } = view;
  const result = await request({ token: sessionStorage.getItem(KEPT) }).catch((error) => {
    if (signal.aborted && (method === "GET" || !hasToken())) throw new Stale();
    throw error instanceof Problem ? error : new Problem(0, "The server's reply was cut off.");
  });
  if (signal.aborted) throw new Stale();
  return result;
}

export const ask = (method, route, options) => whileOnView(method, (signed) => call(method, route, { ...options, ...signed }));
export const get = (route, query) => ask("GET", route, { query });
export const getFile = (route, query) => whileOnView("GET", async (signed) => (await send("GET", route, { query, ...signed })).blob());

export async function download(route, query, name) {
  const href = URL.createObjectURL(await getFile(route, query));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** For one part of a screen: of overlapping requests, only the newest is acted on. */
export function newestOnly() {
  let latest;
  return async (request) => {
    latest = request;
    await request.catch(() => {});
    if (latest !== request) throw new Stale();
    return request;
  };
}

/** While a dialog is open, the rest of the page is out of a screen reader's reach. */
const alertInView = () => (byId("dialog").open && byId("dialog").querySelector(".alert")) || byId("problem");

/** Show a problem. False if it no longer matters. */
export function report(problem) {
  if (problem instanceof Stale) return false;
  if (problem.status === 401) setToken(null);
  alertInView().textContent = problem.status === 401 ? "That is not this server's token." : forConsole(problem.message);
  return true;
}

/** Say for a few seconds that something has been done. */
export function announce(text) {
  byId("done").textContent = text;
  clearTimeout(announcing);
  announcing = setTimeout(() => (byId("done").textContent = ""), ANNOUNCE_MILLISECONDS);
}

/** An event handler that shows its problem, and ignores another click or submit while it works. */
export function action(work) {
  let busy = false;
  return async (event) => {
    if (event.type === "submit") event.preventDefault();
    const isPress = ["click", "submit"].includes(event.type);
    if (busy && isPress) return;
    const control = isPress && (event.submitter ?? event.currentTarget);
    busy = true;
    if (control) control.ariaBusy = "true";
    alertInView().textContent = "";
    try {
      await work(event);
    } catch (problem) {
      report(problem);
    }
    busy = false;
    if (control) control.ariaBusy = null;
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
      (problem) => report((missed = problem)) && [0, 502, 503, 504].includes(problem.status),
    );
    clearTimeout(timer);
    if (goesOn) timer = setTimeout(() => left.aborted || poll(), POLL_MILLISECONDS);
  };
}
