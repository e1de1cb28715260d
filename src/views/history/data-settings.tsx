import { createMemo, For, type JSX, Show } from "solid-js";
import type { GroupRow } from "../../history/query/tables.ts";
import { askHistory, indexStatus } from "../../state/engine.ts";
import {
  chooseFolder,
  folderLabels,
  folders,
  type GrantedFolder,
  labelOfFolder,
  removeFolder,
  setFolderLabels,
} from "../../state/folders.ts";
import { createHistoryRevision, pageSettings } from "../../state/history.ts";
import { createLatest } from "../../state/reactive.ts";
import { isDemo } from "../../state/route.ts";
import { formatCounted } from "../../text/format.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { TextField } from "../ui/field.tsx";
import { Notice, Problem } from "../ui/notice.tsx";
import { ForgetCard } from "./data/forget-card.tsx";
import { PricesCard } from "./data/prices-card.tsx";
import { StorageCard } from "./data/storage-card.tsx";
import "./data/data.css";

const LONGEST_LABEL = 60;

function relabel(id: string, label: string): string | null {
  if (label === "" || label.length > LONGEST_LABEL) return `Enter a label of up to ${LONGEST_LABEL} characters.`;
  setFolderLabels({ ...folderLabels(), [id]: label });
  return null;
}

function FolderRow(props: { id: string; requests: number }): JSX.Element {
  const granted = (): GrantedFolder | undefined => folders()?.find(({ id }) => id === props.id);
  const state = (): string => {
    if (!granted()) return "History only";
    return indexStatus().folders[props.id]?.phase === "unreachable" ? "Out of reach" : "Connected";
  };
  return (
    <li class="data-folder">
      <TextField
        label={granted() ? `Label for ${granted()!.name}` : "Label"}
        value={labelOfFolder(props.id)}
        hint={`${state()} · ${formatCounted(props.requests, "request")}`}
        onChange={(label) => relabel(props.id, label)}
      />
      <Show when={granted()}>
        <Button
          label="Stop reading"
          aria-label={`Stop reading ${labelOfFolder(props.id)}`}
          title="Its history stays."
          onClick={() => removeFolder(props.id)}
        />
      </Show>
    </li>
  );
}

function FoldersCard(props: { machines: GroupRow[] }): JSX.Element {
  const ids = createMemo(() => [
    ...new Set([...(folders() ?? []).map(({ id }) => id), ...props.machines.map(({ key }) => key).toSorted()]),
  ]);
  return (
    <Card
      title="Folders"
      note="Each is a machine in History. A request that is in two folders counts once, for one of them."
      actions={<Button label="Add folder" onClick={chooseFolder} />}
    >
      <Show when={ids().length > 0} fallback={<p class="muted">Add your .claude folder, or drop it on this page.</p>}>
        <ul class="stack plain-list">
          <For each={ids()}>
            {(id) => <FolderRow id={id} requests={props.machines.find(({ key }) => key === id)?.requests ?? 0} />}
          </For>
        </ul>
      </Show>
    </Card>
  );
}

export default function DataSettings(): JSX.Element {
  const revision = createHistoryRevision();
  const inputs = createMemo(() => (revision(), pageSettings()));
  const inventory = createLatest(inputs, (current) => askHistory("inventory", current));
  return (
    <>
      <Problem>{inventory.problem() && `History can't be read. Reload the page. ${inventory.problem()}`}</Problem>
      <Show
        when={!isDemo}
        fallback={<Notice tone="neutral">The demo stores nothing. Leave it to add folders, back up or forget.</Notice>}
      >
        <FoldersCard machines={inventory.value()?.machines ?? []} />
        <StorageCard inventory={inventory.value()} />
      </Show>
      <PricesCard models={inventory.value()?.models ?? []} />
      <Show when={!isDemo}>
        <ForgetCard inventory={inventory.value()} />
      </Show>
    </>
  );
}
