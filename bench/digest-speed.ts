// The time and memory that a digest of one large generated session takes. Usage: tsx bench/digest-speed.ts [MB ...]
import { execFileSync } from "node:child_process";
import { median } from "d3-array";
import { nodeSource } from "../helper/engine/node-source.ts";
import { buildDigest } from "../src/handoff/digest.ts";
import { emptyFacts } from "../src/model/session.ts";
import { writeFolder } from "./support/folders.ts";
import { timed } from "./support/measure.ts";

const RUNS = 5;
/** A run fails if it needs more heap than this, however large the session. */
const HEAP_CAP_MB = 128;

async function runOnce(root, id, path) {
  const files = { id, folder: "bench", paths: [path], pending: false };
  const before = process.memoryUsage.rss();
  const { ms, result } = await timed(() => buildDigest(nodeSource(root), files, emptyFacts(id, "bench", path)));
  const grownMb = (process.resourceUsage().maxRSS * 1024 - before) / 1e6;
  console.log(JSON.stringify({ ms, grownMb, tokens: result.tokens }));
}

/** Each run has a process of its own, as cold as the page's worker. */
function measure(megabytes) {
  const { root, sessions, dispose } = writeFolder({ megabytes });
  const node = [...process.execArgv, `--max-old-space-size=${HEAP_CAP_MB}`, import.meta.filename];
  const run = () =>
    JSON.parse(execFileSync(process.execPath, [...node, "--once", root, sessions[0].id, sessions[0].path]));
  try {
    const runs = Array.from({ length: RUNS }, run);
    const middle = (key) => Math.round(median(runs, (each) => each[key]));
    return {
      "session MB": megabytes,
      ms: middle("ms"),
      "added memory MB": middle("grownMb"),
      "~tokens": middle("tokens"),
    };
  } finally {
    dispose();
  }
}

const given = process.argv.slice(2);
if (given[0] === "--once") await runOnce(...given.slice(1));
else console.table((given.length > 0 ? given.map(Number) : [5, 50, 200]).map(measure));
