import type { JSX } from "solid-js";
import { engine } from "../../state/engine.ts";
import { download } from "../ui/download.ts";

async function exportJson(): Promise<void> {
  download("loadline-history.json", await (await engine().history()).exportJson());
}

export default function HistoryPage(): JSX.Element {
  return (
    <div class="row spread">
      <h1>History</h1>
      <button type="button" class="button" onClick={() => void exportJson()}>
        Export JSON
      </button>
    </div>
  );
}
