// Writes generated config folders to disk, in bounded memory, and returns what a correct count of them gives.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { emptyTotals } from "../../src/basics/call.ts";
import { DAY, HOUR, MIB } from "../../src/basics/units.ts";
import { Dice } from "../../src/demo/dice.ts";
import { endingAt, planSession } from "../../src/demo/plans.ts";
import { GeneratedSession } from "../../src/demo/session.ts";

/** `requests` is the median per session. "usual" is about the size of the public corpus that shaped the generator. */
export const SHAPES = {
  small: { sessions: 20, requests: 40, days: 7 },
  usual: { sessions: 250, requests: 45, days: 30 },
  "ten times usual": { sessions: 2500, requests: 45, days: 300 },
  "many small files": { sessions: 5000, requests: 2, days: 90, oldShare: 0.9 },
};
const OLD_CLIENT_SHARE = 0.4;

class DiskOutput {
  bytes = 0;
  files = 0;
  #held = new Map();
  #heldLength = 0;
  #seen = new Set();

  constructor(root) {
    this.root = root;
  }

  append(path, text, at) {
    this.#held.set(path, { text: (this.#held.get(path)?.text ?? "") + text, at });
    this.bytes += Buffer.byteLength(text);
    if ((this.#heldLength += text.length) > 4 * MIB) this.flush();
  }

  replace(path, text, at) {
    this.#write(writeFileSync, path, text, at);
  }

  flush() {
    for (const [path, { text, at }] of this.#held) {
      if (!this.#seen.has(path)) this.files += 1;
      this.#seen.add(path);
      this.#write(appendFileSync, path, text, at);
    }
    this.#held.clear();
    this.#heldLength = 0;
  }

  #write(write, path, text, at) {
    const file = join(this.root, path);
    mkdirSync(dirname(file), { recursive: true });
    write(file, text);
    utimesSync(file, new Date(at), new Date(at));
  }
}

function* manySessions({ sessions, requests, days, oldShare = OLD_CLIENT_SHARE }, seed, now, output) {
  const dice = new Dice(seed);
  for (let index = sessions - 1; index >= 0; index -= 1) {
    const at = now - Math.round((index / sessions) * days * DAY);
    const plan = planSession(seed, index, at, index === 0 ? 0 : oldShare);
    const length = dice.around(requests, 1, 20 * requests);
    const run = (session) => session.runTo(length).leave();
    yield now - at < 48 * HOUR ? endingAt(at, plan, output, run) : run(new GeneratedSession(plan, output));
  }
}

function oneSession({ megabytes, requests, subagents = false }, seed, now, output) {
  const plan = { ...planSession(seed, 0, now), model: "claude-opus-5-6", delegates: subagents };
  if (megabytes) {
    let bytes = 0;
    const counting = { replace() {}, append: (_, text) => void (bytes += Buffer.byteLength(text)) };
    const trial = new GeneratedSession(plan, counting);
    const isShort = () => bytes < megabytes * 1e6;
    while (isShort()) trial.step();
    requests = trial.totals.requests + 1;
  }
  return endingAt(now, plan, output, (session) => session.runTo(requests));
}

/**
 * `shape` is a name in `SHAPES`, `{ sessions, requests, days }`, or one session: `{ megabytes }` or `{ requests }`,
 * with `subagents: true` if wanted. Without a `root`, the folder is `.claude` in a scratch home.
 * `sessions` are newest first, and the newest ends at `now`. `files` and `bytes` count transcripts only.
 */
export function writeFolder(shape, { root, seed = "bench", now = Date.now() } = {}) {
  const wanted = typeof shape === "string" ? SHAPES[shape] : shape;
  if (!wanted) throw new Error(`Unknown shape "${shape}". Use one of: ${Object.keys(SHAPES).join(", ")}.`);
  const home = root ? null : mkdtempSync(join(tmpdir(), "loadline-bench-"));
  const output = new DiskOutput(root ?? join(home, ".claude"));
  const made = wanted.sessions ? manySessions(wanted, seed, now, output) : [oneSession(wanted, seed, now, output)];
  const [totals, sessions] = [emptyTotals(), []];
  let newest;
  for (newest of made) {
    const { stage, main, compactions } = newest;
    for (const key of Object.keys(totals)) totals[key] += newest.totals[key];
    const file = join(output.root, main.path);
    const { path, context } = main;
    sessions.push({ id: stage.id, path, file, context, compactions, totals: { ...newest.totals } });
  }
  output.flush();
  return {
    home,
    root: output.root,
    bytes: output.bytes,
    files: output.files,
    totals,
    sessions: sessions.toReversed(),
    /** Appends one request to the newest session, and returns its new context. `totals` stays as it was. */
    appendRequest() {
      newest.prompt(0);
      newest.step(1);
      output.flush();
      return newest.main.context;
    },
    /** Removes the scratch home, if there is one. */
    [Symbol.dispose]: () => void (home && rmSync(home, { recursive: true, force: true })),
  };
}
