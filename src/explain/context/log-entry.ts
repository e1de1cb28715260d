import type { Call } from "../../model/call.ts";
import type { Piece } from "../../model/context-piece.ts";
import type { EpochMs } from "../../model/units.ts";
import type { SetupSnapshot } from "../../transcript/context-pieces.ts";

interface Line {
  uuid: string;
  /** The turn or compaction that it stands or falls with. */
  head: string;
}

export interface RequestEntry extends Line {
  kind: "request";
  call: Call;
  /** What its reply adds to the next request. It grows by `concat`, since `push` reserves room for many more. */
  reply: Piece[];
  thinking: Piece | null;
  /** The system prompt and tools that it was sent with, as far as they are recorded. */
  setup: SetupSnapshot | null;
  /** Tools were loaded, added or removed since the request before it. */
  followsToolChange: boolean;
}

export type LogEntry =
  | RequestEntry
  | (Line & { kind: "pieces"; pieces: Piece[] })
  | (Line & { kind: "turn"; at: EpochMs; prompt: string })
  | (Line & { kind: "compaction"; preserved: string[] });
