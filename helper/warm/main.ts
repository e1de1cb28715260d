// The detached process that `startWarm` starts.
import { keepWarm } from "./run.ts";

const [configDir = "", session = "", run = ""] = process.argv.slice(2);
void keepWarm(configDir, session, run);
