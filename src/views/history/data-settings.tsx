import { createMemo, type JSX, Show } from "solid-js";
import { askHistory } from "../../state/engine.ts";
import { createHistoryRevision, pageSettings } from "../../state/history.ts";
import { createLatest } from "../../state/reactive.ts";
import { isDemo } from "../../state/route.ts";
import { Notice } from "../ui/notice.tsx";
import { FoldersCard } from "./data/folders-card.tsx";
import { ForgetCard } from "./data/forget-card.tsx";
import { PricesCard } from "./data/prices-card.tsx";
import { StorageCard } from "./data/storage-card.tsx";
import "./data/data.css";

export default function DataSettings(): JSX.Element {
  const revision = createHistoryRevision();
  const inputs = createMemo(() => {
    revision();
    return pageSettings();
  });
  const inventory = createLatest(inputs, (current) => askHistory("inventory", current));
  return (
    <>
      <Show when={inventory.problem()}>
        <Notice tone="critical" alert>
          History can't be read. Reload the page. {inventory.problem()}
        </Notice>
      </Show>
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
