// What is inside a `ContentRecord`. It holds shares of tokens: dollars always come from the ledger's own calls.
import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import * as v from "valibot";
import { Count, Flag, Text } from "../../basics/stored-fields.ts";
import { type EpochMs, HOUR } from "../../basics/units.ts";
import type { ContentRecord } from "../../engine/ledger/content-record.ts";
import type { DimensionValues } from "../dimensions.ts";
import { CONTENT_KINDS, type ContentKind } from "./kinds.ts";

/** Raise it when reading learns something new. Sessions whose transcripts are still there are then read again. */
export const READER_VERSION = 2;

/** One number for each item. */
const Column = v.custom<number[]>(
  (column) => Array.isArray(column) && column.every((each) => typeof each === "number" && each >= 0 && each < 2 ** 53),
);

/** What the requests of one hour, model, branch and type of agent carried. */
const Mix = v.object({
  key: v.string(),
  /** The size of their prompts. */
  tokens: Count,
  /** How many turns began with one of them. */
  turns: Count,
  /** Tokens read from the cache, and the others. */
  read: Column,
  missed: Column,
});
export type Mix = v.InferOutput<typeof Mix>;

const ContentSums = v.pipe(
  v.object({
    kinds: v.array(v.picklist(Object.keys(CONTENT_KINDS) as ContentKind[])),
    names: v.array(Text),
    /** 1 if the session called it. */
    used: Column,
    /** The characters and tokens that the main thread first loaded of it. 0 for what the conversation brought. */
    loadedSize: Column,
    loadedTokens: Column,
    mixes: v.array(Mix),
    /** The first request, without the prompt. */
    startUp: Count,
    /** The client had to shorten its list of skills, so that one less only makes room for another. */
    isSkillListFull: Flag,
    /** The plugins that a hook's text names. */
    hookedPlugins: v.optional(v.array(v.string()), []),
  }),
  v.check(({ kinds, names, used, loadedSize, loadedTokens, mixes }) =>
    [names, used, loadedSize, loadedTokens, ...mixes.flatMap(({ read, missed }) => [read, missed])].every(
      ({ length }) => length === kinds.length,
    ),
  ),
);
export type ContentSums = v.InferOutput<typeof ContentSums>;

/** Hours are those of UTC, so that a change of time zone moves nothing. */
export const mixKeyOf = ({ agent, model, branch }: DimensionValues, at: EpochMs): string =>
  `${Math.floor(at / HOUR)} ${model} ${branch} ${agent}`;

type Packed = Pick<ContentRecord, "packed" | "unpackedSize">;

export function pack(sums: ContentSums): Packed {
  const bytes = strToU8(JSON.stringify(sums));
  return { packed: btoa(strFromU8(deflateSync(bytes), true)), unpackedSize: bytes.length };
}

/** Null if it is damaged. */
export function unpack({ packed, unpackedSize }: Packed): ContentSums | null {
  try {
    const bytes = inflateSync(strToU8(atob(packed), true), { out: new Uint8Array(unpackedSize) });
    return v.parse(ContentSums, JSON.parse(strFromU8(bytes)));
  } catch {
    return null;
  }
}
