// The stored shape of history. Transcripts get deleted, so this can't be rebuilt: a change needs a migration here.
import * as v from "valibot";
import { COLUMN, type PackedCalls, ROW_WORDS } from "./call-table.ts";
import type { Segment } from "./segment.ts";

export const LEDGER_VERSION = 1;

const Count = v.pipe(v.number(), v.finite(), v.minValue(0));
const MaybeCount = v.nullable(Count);
const [Text, Flag] = [v.string(), v.boolean()];

const Facts = v.object({
  ...v.entriesFromList(
    [
      "id",
      "folder",
      "path",
      "customTitle",
      "aiTitle",
      "agentName",
      "opening",
      "cwd",
      "branch",
      "clientVersion",
      "requestedModel",
    ],
    Text,
  ),
  ...v.entriesFromList(["readAt", "startedAt", "lastAt", "promptedAt"], Count),
  headless: Flag,
  turnOpen: Flag,
  cacheLifetime: v.nullable(v.picklist(["5m", "1h"])),
  startContext: MaybeCount,
  lastRequest: v.nullable(
    v.object({
      ...v.entriesFromList(["at", "context", "input", "cacheWrite5m", "cacheWrite1h", "cacheRead", "output"], Count),
      model: Text,
      fast: Flag,
      usGeo: Flag,
      webSearches: v.optional(Count),
    }),
  ),
  changedBy: v.nullable(v.picklist(["compaction", "rewind"])),
  windowEvidence: v.object({ peak: Count, peakSinceAutoCompaction: Count, autoCompactedAt: MaybeCount }),
  compactions: v.array(v.object({ uuid: Text, at: Count, automatic: Flag, before: MaybeCount })),
  clientCostUsd: v.nullable(v.number()),
});

const Label = v.object({
  ...v.entriesFromList(["folder", "session", "agent", "model", "branch", "missReason"], Text),
  ...v.entriesFromList(["fast", "usGeo", "copied", "unfinished"], Flag),
  kind: v.picklist(["response", "advisor", "compaction", "handoff", "keep-warm"]),
});

function hasWholeRows({ labels, words }: PackedCalls): boolean {
  for (let base = 0; base < words.length; base += ROW_WORDS) {
    const hasKey = words[base + COLUMN.inputKey] !== 0 || words[base + COLUMN.inputKey + 1] !== 0;
    if (!hasKey || !(words[base + COLUMN.label]! < labels.length)) return false;
  }
  return true;
}

export const SegmentSchema: v.GenericSchema<Segment> = v.object({
  sessions: v.array(Facts),
  agents: v.array(
    v.object(v.entriesFromList(["session", "id", "type", "description", "parentAgent", "toolUseId", "cwd"], Text)),
  ),
  calls: v.pipe(
    v.object({ labels: v.array(Label), words: v.custom<Uint32Array>((words) => words instanceof Uint32Array) }),
    v.check(hasWholeRows, "A request is cut short or has no label."),
  ),
});
