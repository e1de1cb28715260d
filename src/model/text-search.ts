/** Matches the words of `query` as a phrase, in any case and with any space between them. Null for a blank query. */
export function patternOf(query: string): RegExp | null {
  const words = query.split(/\s+/).filter(Boolean);
  const escaped = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return words.length > 0 ? new RegExp(`(${escaped.join("\\s+")})`, "i") : null;
}
