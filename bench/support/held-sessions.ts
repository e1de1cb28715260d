// Runs in the browser for `session-memory.ts`: it opens a session as the session worker does, and keeps it.
import { historyOf } from "../../src/session/history.ts";
import { OpenSession } from "../../src/session/open-session.ts";
import { sessionQuestions as ask } from "../../src/session/questions.ts";
import { indexed } from "../../test/support/engine.ts";
import { MemorySource } from "../../test/support/memory-source.ts";
import { wholeTable } from "../../test/support/open-session.ts";

let held;

/** Returns the number of its requests. */
export async function load(id, files) {
  const source = new MemorySource(files);
  held = { id, source, engine: await indexed(source), copies: [] };
  return held.engine.callsOf(id).length;
}

export async function hold(count) {
  const { id, source, engine, copies } = held;
  const { cwd, compactions } = engine.summaryOf(id);
  for (let copy = 0; copy < count; copy += 1) {
    const session = new OpenSession(id, source, historyOf(engine), engine.prices);
    await ask.contextDetails(session, { cwd, withSubagents: true });
    await ask.toolCalls(session, wholeTable({ now: 0, isActive: false }));
    await ask.requests(session, wholeTable({ isRead: true }));
    await ask.spending(session);
    await ask.cacheDetails(session, { compactions });
    copies.push(session);
  }
}
