import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that goes with the test. It starts as a copy of a folder of `test/fixtures`, if one is named. */
export function scratchFolder(fixture) {
  const folder = mkdtempSync(join(tmpdir(), "loadline-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (fixture) cpSync(join("test/fixtures", fixture), folder, { recursive: true });
  return folder;
}
