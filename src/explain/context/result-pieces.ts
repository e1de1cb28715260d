import { IMAGE_SIZE, type Piece, sizeOf } from "../../model/context-piece.ts";
import type { ToolResult } from "../../model/events.ts";

type Measure = Pick<ToolResult, "failed" | "images"> & { size: number };

function measured(piece: Piece, { size, images, failed }: Measure): Piece {
  piece.size = size + images * IMAGE_SIZE;
  if (failed) [piece.file, piece.openEnded] = [undefined, false];
  piece.openEnded ||= images > 0;
  return piece;
}

/** Pairs each tool call, which names a piece, with its result, which sizes it. Either may be written first. */
export class ResultPieces {
  readonly #calls = new Map<string, Piece>();
  readonly #results = new Map<string, Measure>();

  /** Each returns the piece if that completes it. */
  addCall(id: string, piece: Piece): Piece[] {
    const result = this.#results.get(id);
    if (result && this.#results.delete(id)) return [measured(piece, result)];
    this.#calls.set(id, piece);
    return [];
  }

  addResult({ toolUseId: id, text, images, failed }: ToolResult): Piece[] {
    const [piece, result] = [this.#calls.get(id), { size: sizeOf(text), images, failed }];
    if (piece && this.#calls.delete(id)) return [measured(piece, result)];
    this.#results.set(id, result);
    return [];
  }
}
