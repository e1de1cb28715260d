import { parentPort } from "node:worker_threads";
import { expose } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { scanPaths } from "./node-source.ts";

expose(scanPaths, nodeEndpoint(parentPort!));
