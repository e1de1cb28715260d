/** Characters that move a terminal's cursor, or turn the text around them the other way. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}]/gu;

/** A name from a transcript as one line that can't alter what stands around it. */
export const plainText = (text: string): string => text.replace(/\s+/g, " ").replace(CONTROLS, "").trim();

/** The blocks of Hebrew, Arabic and the other scripts that run from right to left. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/** What `<bdi>` does, for plain text: right-to-left words can't reorder the figures and marks beside them. */
export const isolated = (text: string): string => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);

let collator: Intl.Collator | undefined;

/** For versions such as `2.1.358`. A collator takes long to make, and `localeCompare` would make one each time. */
export const compareVersions = (a: string, b: string): number =>
  (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b);

export const isAtLeast = (version: string, oldest: string): boolean => compareVersions(version, oldest) >= 0;
