import { expose } from "comlink";
import type { Digest, DigestOptions } from "../src/handoff/digest-types.ts";
import { buildDigest } from "../src/handoff/digest.ts";
import type { SessionFiles } from "../src/model/folder.ts";
import type { SessionFacts } from "../src/model/session.ts";
import type { SourceRef } from "../src/sources/source-ref.ts";
import { openSource } from "./open-source.ts";

const digest = (source: SourceRef, files: SessionFiles, facts: SessionFacts, options: DigestOptions): Promise<Digest> =>
  buildDigest(openSource(source), files, facts, options);

export type DigestApi = typeof digest;
expose(digest);
