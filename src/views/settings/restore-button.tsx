import type { JSX } from "solid-js";
import { restore } from "../../state/history.ts";
import { formatCounted } from "../../text/format.ts";
import { FileButton } from "../ui/button.tsx";
import type { Task } from "../ui/task.tsx";

async function restoreFrom(file: File): Promise<string> {
  const { newRequests, newSessions, settings, problem } = await restore(file);
  const added = `${formatCounted(newRequests, "request")} and ${formatCounted(newSessions, "session")}`;
  if (problem) return `Added ${added} to this tab only. ${problem}`;
  if (newRequests + newSessions + settings.size === 0)
    return `${file.name} holds no request, session or setting that is not here already.`;
  return `Restored ${file.name}: added ${added}${settings.size > 0 ? ", and filled in settings" : ""}.`;
}

export function RestoreButton(props: { task: Task; children: string }): JSX.Element {
  const label = (): string => (props.task.running() === "restore" ? "Restoring…" : props.children);
  const pick = (file: File): Promise<void> =>
    props.task.run("restore", `Nothing was restored from ${file.name}.`, () => restoreFrom(file));
  return <FileButton label={label()} disabled={props.task.running() !== null} onPick={pick} />;
}
