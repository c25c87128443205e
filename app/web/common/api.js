// Addresses are relative to this file, so the pages work under any prefix that a proxy adds.
export const ROOT = new URL("../../", import.meta.url);

export class Problem extends Error {
  constructor(status, detail, type) {
    super(detail);
    this.status = status;
    this.type = type;
  }
}

/** path`v1/towns/${name}` keeps each name within its own part of the path. */
export const path = (parts, ...names) => String.raw(parts, ...names.map(encodeURIComponent));

/** The response, or a `Problem`. Its status is 0 where the server could not be reached. */
export async function send(method, route, { query = {}, json, body, token, signal } = {}) {
  const url = new URL(route, ROOT);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) if (value !== "") url.searchParams.append(name, value);
  }
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (json) [body, headers["Content-Type"]] = [JSON.stringify(json), "application/json"];
  const response = await fetch(url, { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new Problem(0, "The server can't be reached.");
  });
  if (response.ok) return response;
  const isProblem = response.headers.get("Content-Type") === "application/problem+json";
  const { detail, type } = isProblem ? await response.json() : {};
  throw new Problem(response.status, detail || `The server answered ${response.status}.`, type);
}

export async function call(method, route, options) {
  const response = await send(method, route, options);
  return response.status === 204 ? null : response.json();
}
