// What this tab remembers, so that a reload resumes and the next person at a shared screen does not.
// A browser may refuse a framed page its storage; the guide then works without.

export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`cicerone.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    sessionStorage.setItem(`cicerone.${name}`, JSON.stringify(value));
  } catch {}
}
