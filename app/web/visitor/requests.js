import { call, Problem } from "../common/api.js";

const TIMEOUT_MS = 12_000;

/** A `call` that ends in time, and fails only with a `Problem`. Status 0 means that nothing came. */
export async function ask(method, route, options) {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), TIMEOUT_MS);
  try {
    return await call(method, route, { ...options, signal: deadline.signal });
  } catch (error) {
    if (error.status) throw error;
    const timedOut = deadline.signal.aborted;
    throw Object.assign(new Problem(0, timedOut ? "The guide did not answer." : "The guide can't be reached."), { timedOut });
  } finally {
    clearTimeout(timer);
  }
}

/** Whether the same request may well succeed later. */
export const isPassing = ({ status }) => [0, 408, 429, 502, 503, 504].includes(status);

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
