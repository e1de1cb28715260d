// The least that any Node program must do for a report, with nothing counted, stored or printed.
// Usage: node bare-node.mjs list|read|parse PROJECTS. Plain JavaScript, so that no loader's start is timed.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { isMainThread, Worker, workerData } from "node:worker_threads";

function transcriptsIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return transcriptsIn(path);
    return path.endsWith(".jsonl") && statSync(path).size > 0 ? [path] : [];
  });
}

function readAll({ paths, parses }) {
  for (const path of paths) {
    const bytes = readFileSync(path);
    if (!parses) continue;
    // Each line with a response's role, found without looking at the others.
    for (let at = 0; (at = bytes.indexOf('"role":"assistant"', at)) >= 0;) {
      const start = bytes.lastIndexOf(10, at) + 1;
      at = bytes.indexOf(10, at) + 1 || bytes.length;
      if (!bytes.subarray(start, start + 400).includes('"type":"progress"'))
        JSON.parse(bytes.toString("utf8", start, at));
    }
  }
}

if (isMainThread) {
  const [job, projects] = process.argv.slice(2);
  const [paths, threads] = [transcriptsIn(projects), job === "list" ? 0 : availableParallelism()];
  const [own, ...others] = Array.from({ length: threads }, (_, thread) => ({
    paths: paths.filter((_path, place) => place % threads === thread),
    parses: job === "parse",
  }));
  for (const share of others) void new Worker(import.meta.filename, { workerData: share });
  if (own) readAll(own);
} else readAll(workerData);
