import * as v from "valibot";
import type { Backup } from "./read.ts";
import { FOLDER_LABELS, FolderLabels } from "./settings.ts";

const UNIQUE_ID = /^[\da-f-]{36}$|@[\da-f-]{36}$/;

/**
 * The helper's folder and dropped folders have the same ids on every machine. In place, this gives those of another
 * browser ids of their own, so that two machines' histories don't become one.
 */
export function keepFoldersApart({ origin, segment, settings }: Backup, ownOrigin: string): void {
  if (origin === ownOrigin) return;
  const idOf = (id: string): string => {
    if (id.endsWith(`@${ownOrigin}`)) return id.slice(0, -ownOrigin.length - 1);
    return UNIQUE_ID.test(id) ? id : `${id}@${origin}`;
  };
  for (const placed of [...segment.sessions, ...segment.calls.labels]) placed.folder = idOf(placed.folder);
  const labels = settings.get(FOLDER_LABELS);
  if (labels && v.is(FolderLabels, labels.value))
    labels.value = Object.fromEntries(Object.entries(labels.value).map(([id, label]) => [idOf(id), label]));
}
