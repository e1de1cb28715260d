// While the browser starts and the folder is listed, every core is busy. So what the meter doesn't need waits for that.
import { createEffect, createRoot } from "solid-js";
import type { Milliseconds } from "../basics/units.ts";
import { indexStatus, isReading } from "./engine.ts";

const LONGEST_WAIT: Milliseconds = 3000;

let waiting: Promise<void> | undefined;

/** Resolves once the page is first up to date, or soon anyway. */
export function afterFirstReading(): Promise<void> {
  return (waiting ??= new Promise((resolve) => {
    setTimeout(resolve, LONGEST_WAIT);
    createRoot(() => createEffect(() => indexStatus().loaded && !isReading() && !indexStatus().saving && resolve()));
  }));
}
