// A real config folder that a benchmark is given. It is only ever read.
import { appendFileSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { sort, sum } from "d3-array";
import { recordsOnLine, timeOf } from "../../src/transcript/fields.ts";
import { classifyPath, isTranscript } from "../../src/transcript/paths.ts";
import { Machine } from "../../test/support/machine.ts";
import { SHAPES, writeFolder } from "./folders.ts";
import { formatMegabytes } from "./measure.ts";

/** The largest first. */
function transcriptsIn(root) {
  const found = readdirSync(join(root, "projects"), { recursive: true }).flatMap((name) => {
    const path = `projects/${name.replaceAll("\\", "/")}`;
    const [known, file] = [classifyPath(path), join(root, path)];
    return known && isTranscript(known) ? { ...known, id: known.session, path, file, bytes: statSync(file).size } : [];
  });
  return sort(found, ({ bytes }) => -bytes);
}

/** Generates a folder of the shape with this name, or else takes the one at this path, whose first session is its largest. */
export function folderFor(name) {
  const transcripts = Object.hasOwn(SHAPES, name) ? null : transcriptsIn(name);
  const folder = transcripts
    ? {
        root: resolve(name),
        bytes: sum(transcripts, ({ bytes }) => bytes),
        files: transcripts.length,
        sessions: transcripts.filter(({ role }) => role === "session"),
        [Symbol.dispose]() {},
      }
    : writeFolder(name);
  return { ...folder, title: `${name}: ${formatMegabytes(folder.bytes)} in ${folder.files} files` };
}

/** A scratch home that sees the folder's transcripts, and keeps the helper's own files to itself. */
export function machineReading({ root }) {
  const machine = new Machine();
  symlinkSync(join(root, "projects"), join(machine.configDir, "projects"));
  return machine;
}

/** Appends the folder's sessions to `file` as one conversation, since few real ones are as long as the goals assume. */
export function appendJoined(root, file, megabytes) {
  const seen = new Set();
  let [left, parent, clock] = [megabytes * 1e6, null, Date.parse("2025-01-01")];
  for (const session of sort(folderFor(root).sessions, ({ id }) => id)) {
    const lines = readFileSync(session.file, "utf8")
      .split("\n")
      .flatMap((line) => recordsOnLine(Buffer.from(line)).records);
    // A fork repeats its parent's lines.
    if (lines.some(({ uuid }) => seen.has(uuid))) continue;
    const [shift, before] = [clock - timeOf(lines.find(({ timestamp }) => timestamp)?.timestamp), parent];
    for (const line of lines) {
      line.sessionId &&= basename(file, ".jsonl");
      line.timestamp &&= new Date((clock = timeOf(line.timestamp) + shift));
      if (line.parentUuid === null && !line.logicalParentUuid && !line.isSidechain) line.parentUuid = before;
      if (line.uuid && !line.isSidechain) seen.add((parent = line.uuid));
      const bytes = Buffer.from(`${JSON.stringify(line)}\n`);
      appendFileSync(file, bytes);
      if ((left -= bytes.length) <= 0) return;
    }
  }
  throw new Error(`The sessions in ${root} come to less than ${megabytes} MB.`);
}

/** A scratch folder with one session of this size, joined from those of `root`. */
export function joinedFolder(root, megabytes) {
  const machine = new Machine();
  appendJoined(root, machine.write("projects/joined/joined.jsonl", ""), megabytes);
  return { ...folderFor(machine.configDir), [Symbol.dispose]: () => machine.dispose() };
}
