import { createSignal, type JSX, Show } from "solid-js";
import { grantDropped } from "../../state/folders.ts";

const holdsFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") === true;

function take(item: DataTransferItem): void {
  const file = item.webkitGetAsEntry()?.isDirectory ? null : item.getAsFile();
  if (file?.name.endsWith(".md"))
    void import("../../state/handoffs.ts").then(({ openHandoffFile }) => openHandoffFile(file));
  else void grantDropped(item);
}

/** A folder dropped anywhere is granted, and a handoff is opened. A view that takes a drop itself calls `preventDefault` on it first. */
export function DropTarget(): JSX.Element {
  const [isOver, setOver] = createSignal(false);
  // Without `preventDefault`, this cancels the drop whenever the page shifts under the pointer.
  addEventListener("dragenter", (event) => holdsFiles(event) && event.preventDefault());
  addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    setOver(!event.defaultPrevented);
    event.preventDefault();
  });
  addEventListener("dragleave", (event) => event.relatedTarget === null && setOver(false));
  addEventListener("drop", (event) => {
    setOver(false);
    if (!holdsFiles(event) || event.defaultPrevented) return;
    event.preventDefault();
    for (const item of event.dataTransfer?.items ?? []) if (item.kind === "file") take(item);
  });
  return (
    <Show when={isOver()}>
      <div class="drop-target">Drop the .claude folder, or a saved handoff</div>
    </Show>
  );
}
