import { wrap } from "comlink";
import { messageOf } from "../display/format.ts";
import type { FileTree } from "../sources/file-tree.ts";
import { grantTree, setGrantProblem } from "./folders.ts";

const report = (problem: string): void =>
  void setGrantProblem(`The demo could not start. Reload to try again. ${problem}`);

/** Gives the engine a made-up folder, which it reads as it would a dropped one. */
export function startDemo(): void {
  const worker = new Worker(new URL("../../workers/demo.worker.ts", import.meta.url), { type: "module" });
  worker.addEventListener("error", (event) => report(event.message ?? ""));
  const tree = wrap<FileTree>(worker);
  grantTree("Demo", { list: (path) => tree.list(path), file: (path) => tree.file(path) }).catch((error: unknown) =>
    report(messageOf(error)),
  );
}
