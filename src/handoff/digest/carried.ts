// A session that began from a handoff never heard the user's earlier words. They are carried on from its fact sheet.

export const WORDS_HEADING = "The user's words";
export const CARRIED_HEADING = "The user's words, as an earlier handoff quoted them";

export const isHandoffPath = (path: string): boolean => /\.loadline[/\\]handoffs[/\\][^/\\]+\.md$/.test(path);

/** The quoted lines in a saved handoff's fact sheet, oldest first. */
export function carriedWords(document: string): string {
  const mark = document.lastIndexOf("\n<!-- loadline-handoff ");
  if (mark < 0) return "";
  const sections = document.slice(mark).split(/^### /m);
  return [CARRIED_HEADING, WORDS_HEADING, "Latest request"]
    .map((heading) => sections.find((section) => section.split(/\r?\n/, 1)[0] === heading) ?? "")
    .flatMap((section) => section.match(/^>.*/gm) ?? [])
    .map((line) => line.slice(2))
    .join("\n");
}
