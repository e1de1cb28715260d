export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Matches the words of `query` as a phrase, in any case and with any space between them. Null for a blank query. */
export function patternOf(query: string): RegExp | null {
  const words = query.split(/\s+/).filter(Boolean);
  return words.length > 0 ? new RegExp(`(${words.map(escapeRegExp).join("\\s+")})`, "i") : null;
}
