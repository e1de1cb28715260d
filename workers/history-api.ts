import type { Engine } from "../src/engine/engine.ts";

// SLOT
export function historyApi(_engine: Engine): object {
  return {};
}
