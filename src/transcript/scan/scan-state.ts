import type { CallLabel } from "../../basics/call.ts";
import type { Bytes, EpochMs } from "../../basics/units.ts";

/** What happened between two responses. It goes into the second one's label. */
type BeforeResponse = Pick<CallLabel, "contextEdited" | "toolsChanged" | "toolSearches">;

export const NOTHING: BeforeResponse = { contextEdited: false, toolsChanged: false, toolSearches: 0 };

/** The latest response, whose other lines may still follow. */
interface OpenResponse {
  before: BeforeResponse;
  id: string;
  key: number;
  /** The key of the gateway's estimate that it replaced, or 0. */
  estimateKey: number;
  /** The uuid of its latest line, while it is unfinished. */
  line: string;
  unfinished: boolean;
  isEmpty: boolean;
}

/** What a scan needs to remember in order to carry on later. */
export interface ScanState {
  offset: Bytes;
  damagedLines: number;
  oversizedLines: number;
  /** Lines with a token count that no request can have. */
  impossibleCounts: number;
  unknownTypes: string[];
  /** The model of a compaction call whose answer has not been written yet. */
  sentModel: string;
  /** A first slash command, until it is known whether the model answers it. */
  command: string;
  /** The time of the latest prompt or tool result. */
  inputAt: EpochMs;
  response: OpenResponse | null;
  sinceResponse: BeforeResponse;
}

export const freshScanState = (offset: Bytes = 0): ScanState => ({
  offset,
  damagedLines: 0,
  oversizedLines: 0,
  impossibleCounts: 0,
  unknownTypes: [],
  sentModel: "",
  command: "",
  inputAt: 0,
  response: null,
  sinceResponse: NOTHING,
});
