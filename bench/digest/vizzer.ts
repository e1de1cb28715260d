// The digest method of Vizzer (github.com/krishnaGauss/Vizzer), rewritten from a description of it.
import { targetOf } from "../../src/transcript/tools/tool-calls.ts";
import { callsIn } from "./sessions.ts";

const BUDGET = 240_000;
const CLIP = { prompt: 2500, reply: 1500, summary: 8000, call: 200, middle: 300 };
const EDITORS = new Set(["Edit", "Write", "MultiEdit", "NotebookEdit"]);

function itemsOf(event, clips) {
  const item = (kind, label, text) => ({ kind, text: `${label}: ${clips ? text.slice(0, CLIP[kind]) : text}` });
  if (event.kind === "prompt") return [item("prompt", "User", event.text)];
  if (event.kind === "summary") return [item("summary", "Summary", event.text)];
  if (event.kind !== "response") return [];
  return event.blocks.flatMap((block) => {
    if (block.type === "tool-call") return item("call", "Tool", `${block.name} ${targetOf(block)}`);
    return block.type === "text" ? item("reply", "Assistant", block.text) : [];
  });
}

function takeWhileFits(items, room) {
  const over = items.findIndex(({ text }) => (room -= text.length + 1) < 0);
  return over < 0 ? items : items.slice(0, over);
}

function fitted(items) {
  if (takeWhileFits(items, BUDGET).length === items.length) return items;
  const opening = takeWhileFits(items, 0.15 * BUDGET);
  const latest = takeWhileFits(items.slice(opening.length).toReversed(), 0.7 * BUDGET).toReversed();
  const middle = items
    .slice(opening.length, items.length - latest.length)
    .filter(({ kind }) => kind === "prompt" || kind === "summary")
    .map(({ text }) => ({ text: text.slice(0, CLIP.middle) }));
  return [...opening, ...takeWhileFits(middle, 0.15 * BUDGET), ...latest];
}

export function vizzerDigest(events, facts, { clips = true } = {}) {
  const calls = events.flatMap(callsIn);
  const edited = calls.filter(({ name }) => EDITORS.has(name)).map(targetOf);
  const todos = calls.findLast(({ name }) => name === "TodoWrite")?.input.todos;
  return [
    `Directory: ${facts.cwd}\nBranch: ${facts.branch}`,
    ...[...new Set(edited.toReversed())].slice(0, 60),
    ...(Array.isArray(todos) ? todos : []).map(({ status, content }) => `[${status}] ${content}`),
    ...fitted(events.flatMap((event) => itemsOf(event, clips))).map(({ text }) => text),
  ].join("\n");
}
