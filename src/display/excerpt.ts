/** The first `length` code units, without half a character at the end. */
export const startOf = (text: string, length: number): string =>
  text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, "") : text;

/** A copy, since a slice keeps the whole of its source in memory. */
export const detached = (text: string): string => ` ${text}`.slice(1);

/** The start of a text on one line. */
export function excerptOf(text: string, length: number): string {
  const line = startOf(text.trimStart(), length).replace(/\s+/g, " ").trim();
  return detached(text.trim().length > length ? `${line}…` : line);
}
