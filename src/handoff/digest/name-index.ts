import type { Piece } from "./budget.ts";
import type { Entry } from "./entries.ts";
import { mentionedIn } from "./names.ts";
import { section, type Section } from "./outline.ts";
import type { Quoter } from "./quoter.ts";

/** In characters, from the end of the session. */
const SEARCHED = 700_000;
/** A mention counts half as much when it is this many entries old. */
const HALF_WEIGHT_AGE = 30;
/** What Claude or the user wrote counts for more than what a tool showed them. */
const WEIGHT = { used: 1, seen: 0.3 };
const NAMES_PER_LINE = 6;

function weightedTextsOf(entry: Entry, quoter: Quoter): [text: string, weight: number][] {
  if (entry.kind !== "step") return [[quoter.masked(entry.text), WEIGHT.used]];
  const text = entry.whole ? quoter.maskedWhole(entry) : quoter.masked(entry.text);
  const isClaudes = entry.toolKind === "edit" || entry.toolKind === "plan";
  return [
    [text, isClaudes ? WEIGHT.used : WEIGHT.seen],
    [quoter.masked(entry.target), WEIGHT.used],
  ];
}

/** Files and names, the most recently and often used first. They come from masked text, since a password looks like a name. */
export function namesInUse(entries: Entry[], quoter: Quoter): string[] {
  const scores = new Map<string, number>();
  let searched = 0;
  for (const [age, entry] of entries.toReversed().entries()) {
    for (const [text, weight] of weightedTextsOf(entry, quoter)) {
      searched += text.length;
      const counts = new Map<string, number>();
      for (const name of mentionedIn(text)) counts.set(name, (counts.get(name) ?? 0) + 1);
      for (const [name, count] of counts) {
        const score = (weight * (1 + Math.log(count))) / (1 + age / HALF_WEIGHT_AGE);
        scores.set(name, (scores.get(name) ?? 0) + score);
      }
    }
    if (searched > SEARCHED) break;
  }
  const ranked = [...scores].toSorted((a, b) => b[1] - a[1]);
  return [...new Set(ranked.map(([name]) => quoter.relative(name)))];
}

/** The best of the ranked names that `text` doesn't hold yet. */
export function namesSection(ranked: string[], text: string, most: number): Section {
  const held = new Set(mentionedIn(text).flatMap((name) => [name, name.slice(name.lastIndexOf("/") + 1)]));
  const names = ranked.filter((name) => !held.has(name)).slice(0, most);
  const lines: Piece[] = [];
  for (let at = 0; at < names.length; at += NAMES_PER_LINE)
    lines.push({ render: () => `| ${names.slice(at, at + NAMES_PER_LINE).join(" ")}` });
  return section("Other files and names seen", lines);
}
