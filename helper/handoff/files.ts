// Handoffs are the only files that the helper touches outside its own folder.
import { lstat, mkdir, readdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import pLimit from "p-limit";
import { type SessionFacts, workingFolderOf } from "../../src/basics/session.ts";
import type { EpochMs } from "../../src/basics/units.ts";
import type { HandoffFile, HandoffLocation, ListedHandoff } from "../../src/engine/helper-api.ts";
import { LARGEST_HANDOFF, parseHandoff } from "../../src/handoff/document.ts";
import { HANDOFF_FOLDER, HANDOFF_GITIGNORE, handoffFileName, handoffStem } from "../../src/handoff/file-name.ts";
import { replaceFile } from "../files/replace-file.ts";
import { Failure } from "../terminal.ts";

const MOST_LISTED = 500;
const FILES_AT_ONCE = 16;

const isHandoffName = (name: string): boolean => /^[^./\\:\0][^/\\:\0]*\.md$/.test(name);

/** Resolves to whether the thing was made. */
const unlessTaken = (making: Promise<unknown>): Promise<boolean> =>
  making.then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : Promise.reject(error)),
  );

/** A cloned project can bring a link of that name, which must not lead a read or a write elsewhere. */
async function folderIn(project: string, { create = false } = {}): Promise<string> {
  let folder = isAbsolute(project) ? await realpath(project).catch(() => "") : "";
  if (!folder || !(await lstat(folder)).isDirectory())
    throw new Failure(
      `The project's folder${project && `, ${project},`} is not on this machine, so a handoff can't be saved there. On the session's Handoff tab, click Change the folder.`,
    );
  for (const name of HANDOFF_FOLDER.split("/")) {
    folder = join(folder, name);
    if (create) await unlessTaken(mkdir(folder));
    if (!(await lstat(folder)).isDirectory())
      throw new Failure(`${folder} is a link or a file. Move it away, so that handoffs can be kept there.`);
  }
  return folder;
}

export async function prepareHandoffFolder(project: string): Promise<string> {
  const folder = await folderIn(project, { create: true });
  await unlessTaken(writeFile(join(folder, ".gitignore"), HANDOFF_GITIGNORE, { flag: "wx" }));
  return folder;
}

/** Saves a new handoff in the project, or where a session now works, under a name that no file has. */
export async function saveHandoff(place: SessionFacts | string, text: string): Promise<HandoffFile> {
  // This title has had its secrets masked.
  const { title } = parseHandoff(text).source;
  const project = typeof place === "string" ? place : workingFolderOf(place);
  const folder = await prepareHandoffFolder(project);
  const stem = handoffStem(title, Date.now());
  for (let attempt = 1; ; attempt += 1) {
    const fileName = handoffFileName(stem, attempt);
    const path = join(folder, fileName);
    if (!(await unlessTaken(writeFile(path, "", { flag: "wx", mode: 0o600 })))) continue;
    try {
      replaceFile(path, text);
    } catch (error) {
      await rm(path, { force: true });
      throw error;
    }
    return readHandoff({ project, fileName });
  }
}

async function locate({ project, fileName }: HandoffLocation): Promise<{ path: string; modifiedAt: EpochMs }> {
  const path = isHandoffName(fileName) ? join(await folderIn(project), fileName) : "";
  const stats = await lstat(path).catch(() => null);
  if (!stats?.isFile() || stats.size > LARGEST_HANDOFF) throw new Failure("That handoff is gone, or is not a handoff.");
  return { path, modifiedAt: stats.mtimeMs };
}

export async function readHandoff({ project, fileName }: HandoffLocation): Promise<HandoffFile> {
  const { path, modifiedAt } = await locate({ project, fileName });
  return { project, fileName, modifiedAt, text: parseHandoff(await readFile(path)).text };
}

export async function editHandoff(edited: HandoffFile): Promise<HandoffFile> {
  parseHandoff(edited.text);
  // Reading it also refuses a file that is no handoff, or is a newer release's.
  if ((await readHandoff(edited)).modifiedAt !== edited.modifiedAt)
    throw new Failure(
      "The file has changed since you opened it. Copy your text, open the handoff again, and redo the edit.",
    );
  replaceFile((await locate(edited)).path, edited.text);
  return readHandoff(edited);
}

/** Newest first, whoever saved them. A file that is not a handoff is left out. */
export async function listHandoffs(projects: string[]): Promise<ListedHandoff[]> {
  const limit = pLimit(FILES_AT_ONCE);
  const gather = async <From, To>(items: From[], read: (item: From) => Promise<To[]>): Promise<To[]> =>
    (await limit.map(items, (item) => read(item).catch(() => []))).flat();

  const places = await gather(projects, async (project) =>
    (await readdir(await folderIn(project))).map((fileName) => ({ project, fileName })),
  );
  const files = await gather(places, async (place) => [{ ...place, ...(await locate(place)) }]);
  const newest = [...new Map(files.map((file) => [file.path, file])).values()]
    .toSorted((a, b) => b.modifiedAt - a.modifiedAt)
    .slice(0, MOST_LISTED);
  return gather(newest, async ({ path, ...file }) => {
    const { title, source } = parseHandoff(await readFile(path));
    return [{ ...file, title, session: source.session }];
  });
}
