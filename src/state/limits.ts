import { createMemo, createRoot } from "solid-js";
import { type Limit, limitsAt } from "../analysis/limits.ts";
import { LIMITS_NOTE } from "../model/helper-files.ts";
import { readLimitsNote } from "../transcript/probe-notes.ts";
import { now } from "./clock.ts";
import { signalsByFolder, signalsOf } from "./engine.ts";
import { followedSession } from "./follow.ts";

/** A folder's plan limits that have neither reset nor gone stale. Each folder has its own sign-in, so they never mix. */
export const limitsOf = (folder: string): Limit[] =>
  limitsAt(readLimitsNote(signalsOf(folder).notes[LIMITS_NOTE]), now());

export const foldersWithLimits = (): string[] =>
  Object.keys(signalsByFolder()).filter((folder) => limitsOf(folder).length > 0);

/** The limits to keep in view: those of the followed session's folder. */
export const currentLimits = createRoot(() =>
  createMemo(() => limitsOf(followedSession()?.folder ?? foldersWithLimits()[0] ?? ""), [], {
    equals: (a, b) => a.length + b.length === 0,
  }),
);
