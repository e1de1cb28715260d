// Of the files and identifiers seen before a cut that the work uses after it, what share does a digest hold?
// Usage: tsx bench/digest-recall.ts [config folder ...]. With no folder, it runs on generated sessions.
import { basename } from "node:path";
import { mean, sum } from "d3-array";
import { MemorySource } from "../test/support/memory-source.ts";
import { buildDigest } from "../src/handoff/digest.ts";
import { estimateTokens } from "../src/handoff/tokens.ts";
import { callsIn, readSession, sessionPathsIn } from "./digest/sessions.ts";
import { vizzerDigest } from "./digest/vizzer.ts";
import { writeFolder } from "./support/folders.ts";

const CUTS = [0.2, 0.35, 0.5, 0.65, 0.8];
const FEWEST_CALLS = 20;
const FILE_NAME =
  /[\w-]+(?:\.[\w-]+)*\.(?:[jt]sx?|mjs|py|go|rs|rb|exs?|heex|java|swift|sh|css|html|md|json|ya?ml|toml)\b/g;
const isIdentifier = (word) =>
  word.length >= 5 && /^[A-Za-z_]/.test(word) && /[a-z][A-Z]|[A-Za-z\d]_[A-Za-z]/.test(word);

function termsIn(texts) {
  const text = texts.join("\n").replace(/[\w+/=-]{200,}/g, "");
  return new Set([
    ...(text.match(FILE_NAME) ?? []),
    ...(text.replace(FILE_NAME, " ").match(/\w+/g) ?? []).filter(isIdentifier),
  ]);
}

const stringsIn = (value) => (typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn));
const isBookkeeping = ({ name }) => /^(?:Todo|Task[A-Z]|ToolSearch)/.test(name);
const usedIn = (event) => callsIn(event).flatMap((call) => (isBookkeeping(call) ? [] : stringsIn(call.input)));

function seenIn(event) {
  if (event.kind === "tool-results") return event.results.map(({ text }) => text);
  if (event.kind === "response") return [...usedIn(event), ...event.blocks.map((block) => block.text ?? "")];
  return event.kind === "prompt" || event.kind === "summary" ? [event.text] : [];
}

/** Ours, with a budget that makes it no larger than `rival`, in estimated tokens and in characters. */
async function noLargerThan(rival, digestAt) {
  for (let budget = estimateTokens(rival); ; budget *= 0.97) {
    const text = await digestAt(budget);
    if (text.length <= rival.length || budget < 50) return text;
  }
}

/** A bare list suits this measure better than it suits a reader, so every figure is also given without it. */
const withoutNames = (digest) => digest.replace(/^## Other files and names seen\n(?:\|.*\n)+/m, "");

async function measureCut({ facts, lines }, end) {
  const [before, after] = [lines.slice(0, end), lines.slice(end)].map((part) => part.map(({ event }) => event));
  const source = new MemorySource({
    [facts.path]: lines
      .slice(0, end)
      .map(({ text }) => `${text}\n`)
      .join(""),
  });
  const files = { id: facts.id, folder: facts.folder, paths: [facts.path], pending: false };
  const digestAt = async (budget) => (await buildDigest(source, files, facts, { budget })).text;
  const seen = termsIn(before.flatMap(seenIn));
  const needed = [...termsIn(after.flatMap(usedIn))].filter((term) => seen.has(term));
  const edited = new Set(
    before.flatMap(callsIn).flatMap(({ name, input }) => (/Edit$|^Write$/.test(name) ? (input.file_path ?? []) : [])),
  );
  const prompt = before.findLast((event) => event.kind === "prompt")?.text ?? "";
  const request = prompt.split("\n").map((line) => line.trim());

  const score = (digest) => {
    const text = digest.replaceAll("\\@", "@");
    const held = termsIn([text]);
    const hasFiles = [...edited].every((path) => text.includes(path.replace(`${facts.cwd}/`, "")));
    const misses = needed.filter((term) => !held.has(term)).length;
    const hasRequest = request.every((line) => text.includes(line));
    return { needed: needed.length, misses, size: text.length, hasFiles, hasRequest };
  };
  const [vizzer, ours] = [vizzerDigest(before, facts), await buildDigest(source, files, facts)];
  const equal = await noLargerThan(vizzer, digestAt);
  return {
    "Vizzer's method": score(vizzer),
    "Vizzer's method, unclipped": score(vizzerDigest(before, facts, { clips: false })),
    "Loadline, default budget": score(ours.text),
    "Loadline, default budget, list of names struck out": score(withoutNames(ours.text)),
    "Loadline, equal size": score(equal),
    "Loadline, equal size, list of names struck out": score(withoutNames(equal)),
    "Loadline, fact sheet alone": score(ours.factSheet),
    "Loadline, instant handoff": score(ours.instant),
  };
}

async function measureFolder(name, root) {
  const cuts = [];
  let sessions = 0;
  for (const path of sessionPathsIn(root)) {
    const session = readSession(root, path);
    const ends = session.lines.flatMap(({ event }, index) => (event.kind === "tool-results" ? index + 1 : []));
    if (ends.length < FEWEST_CALLS) continue;
    sessions += 1;
    for (const share of CUTS) cuts.push(await measureCut(session, ends[Math.floor(share * ends.length)]));
  }
  console.log(`\n${name}: ${sessions} sessions, ${cuts.length} cuts`);
  const rowOf = (scores) => {
    const [needed, misses] = [sum(scores, (each) => each.needed), sum(scores, (each) => each.misses)];
    return {
      needed,
      misses,
      recall: `${(100 * (1 - misses / needed)).toFixed(1)}%`,
      "mean characters": Math.round(mean(scores, (each) => each.size)),
      "cuts with every edited file": sum(scores, (each) => each.hasFiles),
      "with the whole latest request": sum(scores, (each) => each.hasRequest),
    };
  };
  const methods = Object.keys(cuts[0] ?? {});
  console.table(Object.fromEntries(methods.map((method) => [method, rowOf(cuts.map((cut) => cut[method]))])));
}

const folders = process.argv.slice(2);
for (const root of folders) await measureFolder(basename(root), root);
if (folders.length === 0) {
  const generated = writeFolder({ sessions: 12, requests: 80, days: 7 }, { now: Date.UTC(2026, 11, 1) });
  await measureFolder("Generated sessions", generated.root).finally(generated.dispose);
}
