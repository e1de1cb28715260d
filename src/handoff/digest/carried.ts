// A session that began from a handoff never heard the user's earlier words. They are carried on from its fact sheet.

export const LATEST_HEADING = "Latest request";
export const WORDS_HEADING = "The user's words";
export const CARRIED_HEADING = "The user's words, as an earlier handoff quoted them";

/** The file's name if it lies among a project's handoffs, else "". */
export const handoffNameOf = (path: string): string =>
  /\.loadline[/\\]handoffs[/\\]([^/\\]+\.md)$/.exec(path)?.[1] ?? "";

/** The user's messages in a saved handoff's fact sheet, oldest first. */
export function carriedWords(document: string): string[] {
  const mark = document.lastIndexOf("\n<!-- loadline-handoff ");
  if (mark < 0) return [];
  const sections = document.slice(mark).replaceAll("\r", "").split(/^### /m);
  return [CARRIED_HEADING, WORDS_HEADING, LATEST_HEADING]
    .map((heading) => sections.find((section) => section.startsWith(`${heading}\n`)) ?? "")
    .flatMap((section) => section.match(/^(?:>.*\n)+/gm) ?? [])
    .map((quote) => quote.replace(/^> ?/gm, ""));
}
