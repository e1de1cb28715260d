import type { Command } from "commander";
import { digestText } from "../../src/handoff/digest-text.ts";
import { existingConfigDirOf } from "../config.ts";
import { describeDigest, type DigestFlags, digestOf, withDigestFlags } from "../handoff/digest.ts";
import { print, printNote } from "../terminal.ts";

export function define(command: Command): void {
  withDigestFlags(command).action(async (id: string | undefined, flags: DigestFlags) => {
    const { digest } = await digestOf(existingConfigDirOf(command), id, flags);
    print(digestText(digest).trimEnd());
    printNote(describeDigest(digest));
  });
}
