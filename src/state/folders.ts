// The folders that the page may read: granting one, naming it and removing it.
import { type Accessor, createComputed, createMemo, createSignal, on } from "solid-js";
import * as v from "valibot";
import { type Milliseconds, SECOND } from "../basics/units.ts";
import { droppedTree, type FileTree, shareTree } from "../browser/file-tree.ts";
import type { SourceRef } from "../browser/open-source.ts";
import {
  clearGrantedFolders,
  deleteGrantedFolder,
  type GrantedFolder,
  loadGrantedFolders,
  saveGrantedFolder,
} from "../browser/stores.ts";
import { webWorker } from "../browser/web-worker.ts";
import { WRONG_FOLDER } from "../engine/locate.ts";
import { WorkerBridge } from "../engine/worker-bridge.ts";
import { messageOf } from "../text/format.ts";
import { engine, indexStatus } from "./engine.ts";
import { isDemo } from "./route.ts";
import { createStored } from "./stored.ts";

export type { GrantedFolder };

const NO_PICKER = "This browser has no folder picker. Drag the .claude folder onto this page, or run the helper.";
const IN_DEMO = "Leave the demo first, so that its made-up sessions stay apart from yours.";
const RETRY_AFTER: Milliseconds = SECOND;
const READ = { mode: "read" } as const;

const [granted, setGranted] = createSignal<GrantedFolder[]>();
/** Undefined until the stored grants are read. */
export const folders: Accessor<GrantedFolder[] | undefined> = granted;
/** Why the last grant failed. */
export const [grantProblem, setGrantProblem] = createSignal<string | null>(null);
/** By folder id. A label outlives its folder, as the folder's history does. */
export const [folderLabels, setFolderLabels] = createStored("folder-labels", v.record(v.string(), v.string()), {});

export const labelOfFolder = (id: string): string => folderLabels()[id] ?? "Unnamed folder";
export const sourceOf = (id: string): SourceRef | undefined => granted()?.find((folder) => folder.id === id)?.source;

let loading: Promise<unknown> | undefined;
export const grantsLoaded = (): Promise<unknown> =>
  (loading ??= (isDemo ? Promise.resolve([]) : loadGrantedFolders()).then(setGranted));

/**
 * Unless the app is installed, Chromium forgets a folder's permission once no handle to it is alive: see its
 * `ChromeFileSystemAccessPermissionContext::PermissionGrantDestroyed`. A page that is slow to come back from a reload
 * would lose it, so the service worker holds the handles meanwhile.
 */
function keepGrantsOverReload(): void {
  const handles = (granted() ?? []).flatMap(({ source }) => (source.kind === "handle" ? [source.handle] : []));
  if (handles.length > 0) navigator.serviceWorker?.controller?.postMessage({ handles });
}

export function startFolders(): void {
  void grantsLoaded();
  // Not an effect, which would keep the engine waiting until the first screen is built.
  createComputed(
    on([engine, createMemo(() => granted() !== undefined)], ([current]) => {
      if (granted()) void current.startWith(granted()!);
    }),
  );
  addEventListener("pagehide", keepGrantsOverReload);
}

/** Retries until the store has room. It reports nothing, since saving history reports a full store. */
async function keepGrant(folder: GrantedFolder): Promise<void> {
  if (!granted()?.includes(folder)) return;
  await saveGrantedFolder(folder).catch(() => setTimeout(() => void keepGrant(folder), RETRY_AFTER));
}

/** The id that history has for this folder, unless a lasting grant is reading under it. Otherwise a new one. */
export async function idFor(source: SourceRef): Promise<string> {
  const known = await engine().recognise(source);
  if (known === undefined) return crypto.randomUUID();
  const isTaken = (sourceOf(known)?.kind ?? "tree") !== "tree" && indexStatus().folders[known]?.phase !== "unreachable";
  return isTaken ? crypto.randomUUID() : known;
}

/** Starts reading a folder, and keeps the grant if it can outlive the tab. */
export async function addFolder(folder: GrantedFolder): Promise<void> {
  await grantsLoaded();
  void engine().addFolder(folder.id, folder.source);
  const others = (granted() ?? []).filter(({ id }) => id !== folder.id);
  setGranted([...others, folder]);
  setGrantProblem(null);
  const labels = folderLabels();
  const isTaken = others.some(({ id }) => labels[id] === folder.name);
  if (!labels[folder.id])
    setFolderLabels({ ...labels, [folder.id]: isTaken ? `${folder.name} (${others.length + 1})` : folder.name });
  if (folder.source.kind !== "tree") await keepGrant(folder);
}

export async function removeFolder(id: string): Promise<void> {
  setGranted((granted() ?? []).filter((folder) => folder.id !== id));
  await Promise.all([engine().removeFolder(id), deleteGrantedFolder(id)]);
}

export function removeEveryGrant(): Promise<void> {
  setGranted([]);
  return clearGrantedFolders();
}

/** The granted folders that this one is or holds, and whether a readable one holds it in turn. */
async function relativesOf(handle: FileSystemDirectoryHandle): Promise<{ inside: string[]; isCovered: boolean }> {
  const relatives = { inside: [] as string[], isCovered: false };
  for (const { id, source } of granted() ?? []) {
    if (source.kind !== "handle") continue;
    if (await handle.resolve(source.handle).catch(() => null)) relatives.inside.push(id);
    else if (await source.handle.resolve(handle).catch(() => null))
      relatives.isCovered ||= (await source.handle.queryPermission(READ)) === "granted";
  }
  return relatives;
}

async function grantHandle(handle: FileSystemDirectoryHandle): Promise<void> {
  await grantsLoaded();
  const [mount, { inside, isCovered }] = await Promise.all([
    engine().locate({ kind: "handle", handle, mount: "" }, handle.name),
    relativesOf(handle),
  ]);
  if (mount === null) throw new Error(WRONG_FOLDER);
  if (isCovered) return void setGrantProblem(null);
  const source: SourceRef = { kind: "handle", handle, mount };
  await addFolder({ id: inside[0] ?? (await idFor(source)), name: handle.name, source });
  await Promise.all(inside.slice(1).map(removeFolder));
}

/** Reads a folder for as long as this tab lives. */
export async function grantTree(name: string, tree: FileTree): Promise<void> {
  const channel = await shareTree(tree);
  const mount = await engine().locate({ kind: "tree", channel, mount: "" }, name);
  if (mount === null) throw new Error(WRONG_FOLDER);
  const source: SourceRef = { kind: "tree", channel, mount };
  await addFolder({ id: await idFor(source), name, source });
}

function reporting(grant: () => Promise<void>): Promise<void> {
  return (isDemo ? Promise.reject(new Error(IN_DEMO)) : grant()).catch((error: unknown) => {
    const wasCancelled = error instanceof DOMException && error.name === "AbortError";
    if (!wasCancelled) setGrantProblem(messageOf(error));
  });
}

export const hasPicker = (): boolean => window.showDirectoryPicker !== undefined;

export const chooseFolder = (): Promise<void> =>
  reporting(async () => {
    if (!window.showDirectoryPicker) throw new Error(NO_PICKER);
    await grantHandle(await window.showDirectoryPicker({ id: "claude", ...READ }));
  });

/** Call it during the drop event, after which the item is emptied. */
export const grantDropped = (item: DataTransferItem): Promise<void> =>
  reporting(async () => {
    const entry = item.webkitGetAsEntry();
    const handle = await item.getAsFileSystemHandle?.();
    if (handle?.kind === "directory") await grantHandle(handle as FileSystemDirectoryHandle);
    else if (entry?.isDirectory) await grantTree(entry.name, droppedTree(entry as FileSystemDirectoryEntry));
    else throw new Error("Drop the whole .claude folder, not a file from it.");
  });

export const unreachableFolders = (): GrantedFolder[] =>
  (granted() ?? []).filter(({ id }) => indexStatus().folders[id]?.phase === "unreachable");

/** Asks for permission again, which needs a click. */
export async function reconnect(): Promise<void> {
  for (const { id, source } of unreachableFolders()) {
    if (source.kind === "handle") await source.handle.requestPermission(READ).catch(() => "denied");
    await engine().addFolder(id, source);
  }
}

const DEMO_STOPPED = "The demo stopped. Reload to start it again.";

/** Gives the engine a made-up folder, which it reads as it would a dropped one. */
export function startDemo(): void {
  const demo = new WorkerBridge({
    start: webWorker<FileTree>(
      () => new Worker(new URL("../../workers/demo.worker.ts", import.meta.url), { type: "module" }),
    ),
    message: DEMO_STOPPED,
    // A restarted worker would generate a different folder.
    restartsAMinute: 0,
    onCrash: () => setGrantProblem(DEMO_STOPPED),
  });
  grantTree("Demo", {
    list: (path) => demo.call((tree) => tree.list(path)),
    file: (path) => demo.call((tree) => tree.file(path)),
  }).catch((error: unknown) => setGrantProblem(messageOf(error)));
}
