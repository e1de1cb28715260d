import { beforeEach, expect } from "vitest";
import { Machine } from "./machine.ts";

/** A new one for each test of a file that imports it. */
export let machine;

beforeEach(() => {
  machine = new Machine();
  return () => machine.dispose();
});

/** Matches the result of a command that failed and printed this. */
export const failure = (message, code = 1) => ({
  code,
  stderr: expect[message.exec ? "stringMatching" : "stringContaining"](message),
});
