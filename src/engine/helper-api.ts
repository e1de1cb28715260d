// What the page may ask of the helper. Each request is a POST of JSON to `/api/<name>`.
import type { FolderReport } from "../basics/folder.ts";
import type { Findings, SearchJob } from "../basics/search.ts";
import { type Bytes, type EpochMs, MIB, type Milliseconds, SECOND, type Usd } from "../basics/units.ts";
import type { ContentJob, ContentRecord } from "./ledger/content-record.ts";
import type { ForgottenRecord } from "./ledger/forgotten.ts";

/** An installed page can be older or newer than the helper. Raise this when either would misread the other. */
export const API_VERSION = 4;
/** The id of the config folder in the helper's engine. */
export const HELPER_FOLDER = "helper";
export const LOOPBACK = "127.0.0.1";
/** Fixed, since the browser ties the folder grant, history and the installed app to the address. */
export const DEFAULT_PORT = 5623;
export const API_PATH = "/api/";
export const FEED_PATH = "/api/feed";
/** A browser lets a page set no header on a WebSocket but its protocols, so the secret follows this one. */
export const FEED_PROTOCOL = "loadline";
/** The helper sends a frame this often. After three are missed, the page no longer shows its figures as live. */
export const FEED_HEARTBEAT: Milliseconds = 2 * SECOND;
export const LARGEST_RANGE: Bytes = 4 * MIB;
/** The link that the helper opens ends in this and a key. A fragment is never sent over the network. */
export const LINK_FRAGMENT = "#connect=";

export interface Hello {
  version: string;
  configDir: string;
  /** What to type for `loadline`, which a checkout or `npx` doesn't put on the PATH. */
  command: string;
  /** The `claude` that it would run. */
  claude: string | null;
  secret: string;
}

export interface HandoffLocation {
  project: string;
  fileName: string;
}

export interface HandoffFile extends HandoffLocation {
  text: string;
  modifiedAt: EpochMs;
}

export interface ListedHandoff extends HandoffLocation {
  title: string;
  session: string;
  modifiedAt: EpochMs;
}

export interface WrittenHandoff extends HandoffFile {
  /** The model that answered, if one was asked. */
  model?: string;
  /** Null if the model has no price, or none was asked. */
  costUsd: Usd | null;
  /** Why the text, which has been paid for, could not be saved. */
  problem: string | null;
}

export type HandoffJob =
  | { state: "running"; startedAt: EpochMs }
  | { state: "written"; written: WrittenHandoff }
  | { state: "failed"; problem: string }
  | { state: "cancelled" };

/** How long ago the user asked, which holds even if the two machines' clocks differ. Null if the page can't tell. */
export type ForgetAge = Milliseconds | null;

export interface HelperApi {
  hello(input: object): Hello;
  refresh(input: { thorough: boolean }): null;
  report(input: object): FolderReport;
  stat(input: { path: string }): { size: Bytes; modifiedAt: EpochMs } | null;
  read(input: { path: string; start: Bytes; end: Bytes }): Uint8Array;
  search(input: { query: string; jobs: SearchJob[] }): Findings[];
  contents(input: ContentJob): ContentRecord;
  editConfig(input: { set: Record<string, unknown>; remove: string[] }): null;
  sessions(input: object): string[];
  forget(input: ForgottenRecord): null;
  /** `project` is a hash of its path, and `keep` the keys of the sessions that the page has. */
  forgetProject(input: { project: number; age: ForgetAge; keep: number[] }): null;
  forgetEverything(input: { age: ForgetAge }): null;
  gitStatus(input: { session: string }): string | null;
  /** Without a `project`, it is saved where the session works. */
  writeHandoff(input: {
    session: string;
    project?: string;
    model: string;
    digest: string;
    tail: string;
  }): WrittenHandoff;
  /** The latest `writeHandoff` of the session, since the helper started. */
  handoffJob(input: { session: string }): HandoffJob | null;
  cancelHandoff(input: { session: string }): null;
  saveHandoff(input: { session: string; project?: string; text: string }): HandoffFile;
  listHandoffs(input: object): ListedHandoff[];
  readHandoff(input: HandoffLocation): HandoffFile;
  /** `modifiedAt` is that of the file as it was read. */
  editHandoff(input: HandoffFile): HandoffFile;
  startWarm(input: { session: string; duration: Milliseconds }): null;
  stopWarm(input: { session: string }): null;
}

export type RequestName = keyof HelperApi;
export type InputOf<Name extends RequestName> = Parameters<HelperApi[Name]>[0];
export type OutputOf<Name extends RequestName> = ReturnType<HelperApi[Name]>;
