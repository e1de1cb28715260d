import { expose } from "comlink";
import { scanBlobs } from "../src/sources/scan-blobs.ts";

expose(scanBlobs);
