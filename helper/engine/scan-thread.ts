import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { scanFile, type ScanJob, type ScanResult } from "../../src/engine/scan-file.ts";
import { type PortableFile, snapshotOf } from "./node-source.ts";

expose(
  (file: PortableFile, job: ScanJob): Promise<ScanResult> => scanFile(snapshotOf(file), job),
  nodeEndpoint(parentPort!),
);
