import type { Engine } from "../src/engine/engine.ts";
import { totalsJson } from "../src/history/totals.ts";

export function historyApi(engine: Engine): { exportJson(): Promise<Blob> } {
  return {
    async exportJson() {
      await engine.load();
      return new Blob([totalsJson(engine.ledger, engine.prices)], { type: "application/json" });
    },
  };
}
