import FolderOpen from "lucide-solid/icons/folder-open";
import { createSignal, type JSX } from "solid-js";
import { HANDOFF_FOLDER } from "../../handoff/file-name.ts";
import { openHandoffFile } from "../../state/handoff-file.ts";

/** Takes a saved handoff by picker or drop. It lies in the project, where the page has no grant. */
export function OpenHandoff(): JSX.Element {
  let picker!: HTMLInputElement;
  const [isOver, setOver] = createSignal(false);
  const pick = (): void => {
    const [file] = picker.files ?? [];
    if (file) void openHandoffFile(file);
    // So that the same file can be picked again after an edit.
    picker.value = "";
  };
  const drop = (event: DragEvent): void => {
    setOver(false);
    const [file] = event.dataTransfer?.files ?? [];
    // A folder is for the page to take as a grant.
    if (!file || [...event.dataTransfer!.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) return;
    event.preventDefault();
    void openHandoffFile(file);
  };
  return (
    <div
      class="handoff-drop"
      classList={{ over: isOver() }}
      on:dragover={(event) => (event.preventDefault(), setOver(true))}
      on:dragleave={() => setOver(false)}
      on:drop={drop}
    >
      <input ref={picker} type="file" accept=".md,text/markdown" hidden onChange={pick} />
      <button type="button" class="button" onClick={() => picker.click()}>
        <FolderOpen aria-hidden="true" />
        Open a handoff
      </button>
      <p class="muted small">
        Or drop it here. It is in your project's <code>{HANDOFF_FOLDER}</code>. To see hidden folders in the dialog,
        press <kbd>⌘⇧.</kbd> on macOS or <kbd>Ctrl+H</kbd> on Linux.
      </p>
    </div>
  );
}
