import type { Entry } from "./entries.ts";
import { mentionedIn } from "./names.ts";
import type { Quoter } from "./quoter.ts";

/** In characters, from the end of the session. */
const SEARCHED = 600_000;
/** A mention counts half as much when it is this many entries old. */
const HALF_WEIGHT_AGE = 30;
const WEIGHT = { used: 1, seen: 0.3 };

/** Files and names, the most recently and often used first. They come from masked text, since a password looks like a name. */
export function namesInUse(entries: Entry[], quoter: Quoter): string[] {
  const scores = new Map<string, number>();
  let searched = 0;
  for (const [age, entry] of entries.toReversed().entries()) {
    const count = (text: string, weight: number): void => {
      searched += text.length;
      for (const name of new Set(mentionedIn(quoter.masked(text))))
        scores.set(name, (scores.get(name) ?? 0) + weight / (1 + age / HALF_WEIGHT_AGE));
    };
    const isOutput = entry.kind === "step" && entry.toolKind !== "edit" && entry.toolKind !== "plan";
    count(entry.text, isOutput ? WEIGHT.seen : WEIGHT.used);
    if (entry.kind === "step") {
      count(entry.target, WEIGHT.used);
      count(entry.names, WEIGHT.seen);
    }
    if (searched > SEARCHED) break;
  }
  const ranked = [...scores].toSorted((a, b) => b[1] - a[1]);
  return [...new Set(ranked.map(([name]) => quoter.relative(name)))];
}
