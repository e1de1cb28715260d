// How much of each session's context stays unexplained, and how its categories compare with the client's own /context.
// Usage: npx tsx bench/attribution.ts CONFIG_DIR…
import { median, sum } from "d3-array";
import { nodeSource } from "../helper/engine/node-source.ts";
import { contextOf } from "../src/basics/session.ts";
import { contextDetails } from "../src/session/context-details.ts";
import { historyOf } from "../src/session/history.ts";
import { OpenSession } from "../src/session/open-session.ts";
import { indexed } from "../test/support/engine.ts";

const CLIENT_ROWS = {
  system: ["System prompt"],
  tools: ["System tools"],
  mcp: ["MCP tools", "MCP server instructions"],
  memory: ["Memory files"],
  skills: ["Skills"],
  agents: ["Custom agents"],
};
const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** Keeps the last table that /context logged. */
class ClientTable {
  rows = null;
  onLine(event) {
    if (event.kind !== "injected" || !event.text.startsWith("## Context Usage")) return;
    const rows = [...event.text.matchAll(/^\| ([\w ]+) \| ([\d.]+)(k?) \| [\d.]+% \|$/gm)];
    this.rows = new Map(rows.map(([, name, count, thousands]) => [name, count * (thousands ? 1000 : 1)]));
  }
}

function compare(id, rows, tokensOf) {
  console.log(`Session ${id} against its /context`);
  const table = Object.entries(CLIENT_ROWS).map(([category, names]) => ({
    category,
    client: sum(names, (name) => rows.get(name)),
    loadline: tokensOf(category),
  }));
  console.table(table);
}

async function measure(folder) {
  const source = nodeSource(folder);
  const engine = await indexed(source);
  const sessions = [];
  for (const id of engine.ledger.sessions.keys()) {
    const [summary, files] = [engine.summaryOf(id), engine.filesOf(id)];
    const measured = summary && contextOf(summary);
    if (!measured || !files) continue;
    const client = new ClientTable();
    const open = new OpenSession(id, source, historyOf(engine), engine.prices, client);
    const breakdown = await contextDetails(open, { cwd: "", withSubagents: false });
    const tokensOf = (wanted) =>
      sum(breakdown?.categories ?? [], ({ category, tokens }) => category === wanted && tokens);
    const { rows } = client;
    if (rows) compare(id, rows, tokensOf);
    const isExact = sum(breakdown?.categories ?? [], ({ tokens }) => tokens) === measured;
    sessions.push({ measured, isExact, unexplained: tokensOf("unexplained"), startUp: tokensOf("startup") });
  }
  engine.stop();
  return sessions;
}

const folders = process.argv.slice(2);
if (folders.length === 0) console.log("Name one or more Claude Code config folders.");
const results = {};
for (const folder of folders) {
  const sessions = await measure(folder);
  const shareOf = (key) => percent(sum(sessions, (each) => each[key]) / sum(sessions, (each) => each.measured));
  const shares = sessions.map(({ unexplained, measured }) => unexplained / measured);
  results[folder.split(/[\\/]/).findLast(Boolean)] = {
    sessions: sessions.length,
    "sum exactly": sessions.filter(({ isExact }) => isExact).length,
    unexplained: shareOf("unexplained"),
    median: percent(median(shares)),
    worst: percent(Math.max(...shares)),
    "start-up row": shareOf("startUp"),
  };
  if (sessions.some(({ isExact }) => !isExact)) process.exitCode = 1;
}
if (folders.length > 0) console.table(results);
