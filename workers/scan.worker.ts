import { expose } from "comlink";
import { scanFile, type ScanJob, type ScanResult } from "../src/engine/scan-file.ts";
import { snapshotOf } from "../src/sources/blob-snapshot.ts";

expose((file: File, job: ScanJob): Promise<ScanResult> => scanFile(snapshotOf(file), job));
