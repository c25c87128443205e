export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export const count = (number, thing) =>
  `${number.toLocaleString("en")} ${thing}${number === 1 ? "" : "s"}`;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Some towns write everything in lower case. Others' capitals are left as they are. */
export const title = (text) =>
  text === text.toLowerCase() ? text.replace(/(?<=^|[\s-])\p{L}/gu, (c) => c.toUpperCase()) : text;

export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const actsText = (acts) =>
  acts
    .map(({ act, slot, value }) => (slot ? `${act}(${slot}${value ? `=${value}` : ""})` : act))
    .join(", ") || "nothing";

/** The words of a logged turn, typed or heard. Null where the guide spoke first. */
export function wordsOf(said) {
  if (said.asr) return said.asr[0]?.text ?? "";
  return said.text ?? (said.slu ? actsText(said.slu[0]?.acts ?? []) : null);
}
