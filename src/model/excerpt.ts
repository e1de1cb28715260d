/** The first `length` code units, without half a character at the end. */
export const startOf = (text: string, length: number): string =>
  text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, "") : text;

/** The start of a text on one line, as a copy: a slice would keep the whole of a long text in memory. */
export function excerptOf(text: string, length: number): string {
  const line = startOf(text.trimStart(), length).replace(/\s+/g, " ").trim();
  return ` ${line}${text.trim().length > length ? "…" : ""}`.slice(1);
}
