// secretlint's rules, run directly. Its own runner would let a `secretlint-disable` comment in a transcript turn masking off.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

export type Span = [start: number, end: number];

interface Scanner {
  file?(source: { content: string; filePath: string; ext: string }): unknown;
}

// One reads such comments, and one opens files.
const SKIPPED = /-(?:filter-comments|gcp)$/;

let found: Span[] = [];
const context = { createTranslator: () => () => "", report: ({ range }: { range: Span }) => void found.push(range) };
const scanners = rules
  .filter((rule) => !SKIPPED.test(rule.meta.id))
  .map((rule) => rule.create(context as never, {}) as Scanner);

export function findByLibrary(content: string): Span[] {
  found = [];
  for (const scanner of scanners) scanner.file?.({ content, filePath: "", ext: "" });
  return found;
}
