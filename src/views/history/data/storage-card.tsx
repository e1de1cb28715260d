import { createSignal, type JSX, Show } from "solid-js";
import { BACKUP_EXTENSION } from "../../../history/backup/format.ts";
import { dateOf } from "../../../history/calendar.ts";
import type { Inventory } from "../../../history/query/inventory.ts";
import { indexStatus } from "../../../state/engine.ts";
import { askToPersist, backUp } from "../../../state/history.ts";
import { createLatest } from "../../../state/reactive.ts";
import { formatCount, formatSize, UNKNOWN } from "../../../text/format.ts";
import { RestoreButton } from "../../settings/restore-button.tsx";
import { Button } from "../../ui/button.tsx";
import { Card, Stat } from "../../ui/card.tsx";
import { download } from "../../ui/download.ts";
import { Notice } from "../../ui/notice.tsx";
import { createTask } from "../../ui/task.tsx";

async function saveBackup(): Promise<string> {
  const name = `loadline-backup-${dateOf(Date.now())}${BACKUP_EXTENSION}`;
  download(name, await backUp());
  const { storeProblem } = indexStatus();
  return storeProblem ? `${name} holds only what this tab shows. ${storeProblem}` : `Made ${name}.`;
}

export function StorageCard(props: { inventory: Inventory | undefined }): JSX.Element {
  const task = createTask();
  const [wasRefused, setRefused] = createSignal<boolean>();
  const storage = createLatest(
    () => [props.inventory, wasRefused()],
    async () => ({ ...(await navigator.storage.estimate()), persistent: await navigator.storage.persisted() }),
  );
  const ask = async (): Promise<unknown> => setRefused(!(await askToPersist()));
  // History's own count leaves these out.
  const unusedNote = (): string => {
    const unused = props.inventory?.sessions.filter(({ requests }) => requests === 0).length;
    return unused ? `${formatCount(unused)} with no request` : "";
  };
  return (
    <Card
      title="Storage and backup"
      note="History stays after Claude Code deletes its transcripts, which it does after 30 days unless you raise cleanupPeriodDays."
    >
      <dl class="stats">
        <Stat label="Requests">{props.inventory ? formatCount(props.inventory.requests) : UNKNOWN}</Stat>
        <Stat label="Sessions" note={unusedNote()}>
          {props.inventory ? formatCount(props.inventory.sessions.length) : UNKNOWN}
        </Stat>
        <Stat label="Space used" note={`of ${formatSize(storage.value()?.quota)} allowed`}>
          {formatSize(storage.value()?.usage)}
        </Stat>
        <Stat label="Persistent storage">
          {storage.value() ? (storage.value()!.persistent ? "Granted" : "Not granted") : UNKNOWN}
        </Stat>
      </dl>
      <Show when={storage.value()?.persistent === false}>
        <Notice tone="warn" actions={<Button label="Ask to keep it" onClick={ask} />}>
          {wasRefused() ? "The browser declined. It" : "The browser"} may clear history when the disk runs low. Make a
          backup, and install Loadline: browsers usually keep an installed app's data.
        </Notice>
      </Show>
      <p>
        This browser stores numbers, titles, paths, branch names, subagents' task names and your settings. A session
        with no title goes by the start of its first prompt. The only conversation that it stores is a handoff that you
        have edited, for three days.
      </p>
      <div class="row">
        <Button
          label={task.running() === "backup" ? "Backing up…" : "Back up"}
          disabled={task.running() !== null}
          onClick={() => task.run("backup", "No backup was made.", saveBackup)}
        />
        <RestoreButton task={task}>Restore</RestoreButton>
        <span class="muted small">Restoring merges, and counts nothing twice.</span>
      </div>
      <task.Outcome />
    </Card>
  );
}
