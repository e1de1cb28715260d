// Finds the session that a command is about.
import { homedir } from "node:os";
import { formatMoment } from "../src/display/format.ts";
import type { Engine } from "../src/engine/engine.ts";
import { isWithin } from "../src/model/project.ts";
import { type SessionFacts, type SessionSummary, titleOf } from "../src/model/session.ts";
import { HELPER_FOLDER } from "../src/protocol/helper-api.ts";
import { openEngine } from "./engine/open-engine.ts";
import { Failure } from "./failure.ts";
import { printNote } from "./terminal.ts";

export const SESSION_HELP = "a session's id or its start (default: this folder's latest)";
const MOST_SHOWN = 8;

const describe = (session: SessionFacts): string =>
  `${session.id}  ${formatMoment(session.lastAt)}  ${titleOf(session)}`;
const listed = (sessions: SessionFacts[]): string =>
  sessions
    .slice(0, MOST_SHOWN)
    .map((session) => `\n  ${describe(session)}`)
    .join("");

function byId(sessions: SessionFacts[], start: string): SessionFacts {
  const exact = sessions.find(({ id }) => id === start);
  const [first, ...others] = exact ? [exact] : sessions.filter(({ id }) => id.startsWith(start));
  if (first && others.length === 0) return first;
  if (first)
    throw new Failure(`Several sessions start with "${start}". Give more of the id:${listed([first, ...others])}`);
  throw new Failure(`No session's id starts with "${start}". The latest are:${listed(sessions)}`);
}

/** VS Code starts the client in `c:\`, where a terminal says `C:\`. */
const fold = (path: string): string => (process.platform === "win32" ? path.toLowerCase() : path);

/** From a subfolder it is the nearest folder above that has any. A script's `claude -p` run is only a last resort. */
function latestIn(sessions: SessionFacts[], folder: string): SessionFacts {
  // Nearly every project lies under the home folder, and has nothing to do with a session that ran there.
  const isHere = (cwd: string): boolean =>
    fold(cwd) === fold(folder) ||
    (cwd !== "" && isWithin(fold(folder), fold(cwd)) && !isWithin(fold(homedir()), fold(cwd)));
  const rank = (session: SessionFacts): number =>
    4 * session.cwd.length + 2 * Number(session.lastRequest !== null) + Number(!session.headless);
  const [found] = sessions.filter(({ cwd }) => isHere(cwd)).toSorted((a, b) => rank(b) - rank(a));
  if (!found) throw new Failure(`No session has run in ${folder}. Name one of the latest:${listed(sessions)}`);
  printNote(`Session ${describe(found)}`);
  return found;
}

/** Brings the index up to date, and runs `work` on the session with this id, or on the current folder's latest. */
export async function withSession<T>(
  configDir: string,
  id: string | undefined,
  work: (session: SessionSummary, engine: Engine) => T | Promise<T>,
): Promise<T> {
  const { engine, close } = openEngine(configDir, { keepWatching: false });
  try {
    await engine.settled();
    const { problem } = engine.status().folders[HELPER_FOLDER]!;
    if (problem) throw new Failure(problem);
    const sessions = [...engine.ledger.sessions.values()]
      .flatMap(({ facts }) => facts ?? [])
      .toSorted((a, b) => b.lastAt - a.lastAt);
    if (sessions.length === 0)
      throw new Failure(
        `There are no sessions in ${configDir}. Use Claude Code first, or name its folder with --config-dir.`,
      );
    const chosen = id === undefined ? latestIn(sessions, process.cwd()) : byId(sessions, id);
    return await work(engine.summaryOf(chosen.id)!, engine);
  } finally {
    close();
  }
}
