import type { EventFold } from "../src/model/events.ts";

// SLOT
export function explainFolds(): Record<never, EventFold> {
  return {};
}

/** Each takes a `SessionContext` and at most one plain argument. The page asks by name, with `createDetails`. */
export const explainQuestions = {};
