// Work that stopped halfway has no summing-up. What Claude last said, thought and did stands in for one.
import { group } from "d3-array";
import { lastSegmentOf } from "../../basics/project.ts";
import { formatSome } from "../../text/format.ts";
import { STEP } from "../digest-text.ts";
import { type ChangedFile, shortPath } from "./changed-files.ts";
import { checkKindOf, gitWordsOf, isEveryday, saysSomething, keyLines } from "./commands.ts";
import { isReply, isThought, isTroubled, type Item, type ModelText, type ToolRun } from "./conversation.ts";
import { oneLine } from "./draft.ts";
import { changedLines, isEditing } from "./edits.ts";
import { CUT } from "./held-text.ts";
import { describeNames, describeRun, labelOfText, type Material, withinProject } from "./material.ts";
import type { Paragraph } from "./paragraphs.ts";
import { quoted, SECTIONS, type Selection } from "./selection.ts";

const LONGEST_CALL = 160;
const LAST_REMARKS = 6;
const LAST_CALLS = 4;
/** Of those since Claude's last words, which nothing else tells of. */
const UNTOLD_CALLS = 8;
/** In characters. Such output is a version, a count or a path. */
const SHORT_OUTPUT = 100;
const MOST_STEPS = 80;
const LAST_EDITS = 3;
const MOST_EDITED = 6;
const CHANGES_GIT =
  /^(?:commit|push|pull|merge|rebase|cherry-pick|revert|checkout|switch|restore|reset|stash|tag|worktree)$/;

const changesNothing = (run: ToolRun): boolean =>
  /^(?:read|search)$/.test(run.toolKind) ||
  (run.toolKind === "edit" && run.outcome === "failed") ||
  (run.toolKind === "shell" &&
    run.outcome !== "background" &&
    run.edits.length === 0 &&
    run.commands.every(
      (each) => isEveryday(each) && !CHANGES_GIT.test(gitWordsOf(each)[0] ?? "") && each.words[0] !== "gh",
    ));

/** The same for calls that differ only in detail, such as edits, or `gh run view` with another filter. */
function sortOf({ tool, toolKind, target, commands, outcome }: ToolRun): string {
  if (toolKind === "edit") return `edit ${outcome}`;
  if (toolKind !== "shell") return `${tool} ${toolKind === "other" ? "" : target}`;
  const checks = commands.filter(checkKindOf).map(({ text }) => text);
  return checks.join(";") || `${commands[0]?.words.slice(0, 3).join(" ")}`;
}

/**
 * The last calls and edits, and before them the last of each row of like calls that did more than look, with that row.
 * Of a check or an outside tool only the very last run counts, since it outdates the others.
 */
function keyCallsAmong(calls: ToolRun[]): Map<Item, ToolRun[]> {
  const last = new Set([...calls.filter(isEditing).slice(-LAST_EDITS), ...calls.slice(-LAST_CALLS)]);
  const acts = calls.filter((run) => !changesNothing(run));
  const lastOfSort = new Map(acts.map((run) => [sortOf(run), run]));
  const isRedone = (run: ToolRun): boolean =>
    (run.check !== null || run.toolKind === "other") && lastOfSort.get(sortOf(run)) !== run;
  const kept = acts.filter((run) => !isRedone(run));
  const rows = new Map<Item, ToolRun[]>([...last].map((run) => [run, [run]]));
  let start = 0;
  for (const [at, run] of kept.entries()) {
    const next = kept[at + 1];
    if (
      next &&
      !last.has(run) &&
      !last.has(next) &&
      sortOf(next) === sortOf(run) &&
      isTroubled(next) === isTroubled(run)
    )
      continue;
    rows.set(run, kept.slice(start, at + 1));
    start = at + 1;
  }
  return rows;
}

/** A call as one step among others. A row of edits stands where its last one does, and remarks may lie between them. */
function describeStep(row: ToolRun[], material: Material, listed: Map<string, ChangedFile[]>): string {
  const run = row.at(-1)!;
  if (!isEditing(run)) return STEP + describeRun(run, material, LONGEST_CALL);
  const nameOf = ({ target, edits }: ToolRun): string => {
    const path = shortPath(edits[0]?.path ?? target, material.project);
    const [file, namesake] = listed.get(lastSegmentOf(path)) ?? [];
    // The list of changed files has its folder.
    return file?.path === path && !namesake ? lastSegmentOf(path) : path;
  };
  const [name, ...earlier] = new Set(row.toReversed().map(nameOf));
  const call = STEP + describeRun({ ...run, target: name! }, material, LONGEST_CALL);
  if (earlier.length > 0) return `${call}, after ${formatSome(earlier, MOST_EDITED - 1)}`;
  return run.declared && row.length === 1 ? `${call} (${describeNames(run.declared)})` : call;
}

/** The first of the lines that an edit changed, or of those in a call's output that say something. */
function excerptOf(run: ToolRun, project: string, limit: number): string[] {
  const output = withinProject(run.text, project);
  const all = isEditing(run)
    ? changedLines(run, run.declared ? 0 : 2)
    : isTroubled(run) || (run.check && limit < 1000)
      ? keyLines(output, limit / 100)
      : output.split("\n").filter(saysSomething);
  let room = limit;
  const lines = all
    .map((line) => oneLine(line.replace(/\s+/g, " "), LONGEST_CALL))
    .filter((line) => (room -= line.length + 3) >= 0);
  return lines.length < all.length && lines.at(-1) !== CUT ? [...lines, CUT] : lines;
}

export class Steps {
  readonly #selection: Selection;
  /** Newest first. */
  readonly #steps: Item[];
  readonly #runs: ToolRun[];
  readonly #rows: Map<Item, ToolRun[]>;
  readonly #filesByName: Map<string, ChangedFile[]>;
  readonly #untold: ToolRun[];
  /** How much of each call's output is quoted, in characters. */
  readonly #limits = new Map<ToolRun, number>();

  constructor(selection: Selection) {
    const { items, progress, repository } = selection.material;
    this.#filesByName = group(repository.files, ({ path }) => lastSegmentOf(path));
    // A compaction's summary tells the steps before it.
    const start = Math.max(
      progress.request?.index ?? -1,
      items.findLastIndex(({ kind }) => kind === "summary"),
    );
    const since = items.slice(start + 1).filter((item) => !item.agent);
    const calls = since.filter(
      (item): item is ToolRun => item.kind === "run" && !/^(?:tasks|plan|question)$/.test(item.toolKind),
    );
    const spoke = since.findLast(isReply)?.index ?? -1;
    this.#untold = calls.filter(({ index }) => index > spoke).slice(-UNTOLD_CALLS);
    this.#rows = keyCallsAmong(calls);
    const runs = new Set([...this.#rows.keys(), ...this.#untold.filter(changesNothing)]);
    // Earlier ones may have been overtaken, so they compete with the other findings.
    const remarks = new Set<Item>(since.filter(isReply).slice(-LAST_REMARKS));
    this.#selection = selection;
    this.#steps = since
      .filter((item) => runs.has(item) || (!progress.isAnswered && (remarks.has(item) || isThought(item))))
      .slice(-MOST_STEPS)
      .toReversed();
    this.#runs = this.#steps.filter((item) => item.kind === "run");
  }

  /** The steps from the last one back, until one has no room, since a gap could hide the fix for a failure. */
  addOutline(ceiling: number, most = MOST_STEPS): void {
    const failures = this.#runs.filter(isTroubled).slice(0, 2);
    // A pipe hides a check's exit code, so only its own output can say how it went.
    const limitOf = (run: ToolRun): number => (failures.includes(run) ? 600 : run.check && isTroubled(run) ? 200 : 0);
    for (const step of this.#steps.slice(0, most)) {
      if (step.kind === "run" && !this.#addRun(step, limitOf(step), ceiling)) return;
      if (isReply(step) && !this.#addRemark(step, ceiling)) return;
    }
  }

  /** What Claude had thought since it last spoke, what the last edits wrote, and what the last calls gave. */
  addDetail(ceiling: number, limit: number): void {
    const thoughts = this.#steps.filter(isThought);
    for (const [age, thought] of thoughts.entries()) this.#addThought(thought, (age === 0 ? 2.5 : 1) * limit, ceiling);
    const untold = this.#untold.filter(
      (run) => !/^(?:read|edit)$/.test(run.toolKind) && !/^git (?:diff|show)/.test(run.target),
    );
    for (const run of untold) if (run.text.length < SHORT_OUTPUT) this.#addMore(run, 2 * SHORT_OUTPUT, ceiling);
    for (const run of this.#runs.filter(isEditing).slice(0, LAST_EDITS)) this.#addMore(run, limit, ceiling);
    for (const run of untold.slice(-2).toReversed())
      if (!this.#addMore(run, 3 * limit, ceiling)) this.#addMore(run, limit, ceiling);
  }

  #addMore(run: ToolRun, limit: number, ceiling: number): boolean {
    return this.#selection.draft.has(run) && this.#addRun(run, limit, ceiling);
  }

  /** `limit` is in characters of its output. */
  #addRun(run: ToolRun, limit: number, ceiling: number): boolean {
    const { draft, material, shown } = this.#selection;
    if (limit <= (this.#limits.get(run) ?? -1)) return true;
    const isTold =
      limit === 0 || (shown.has(run) && limit < 1000) || (run.toolKind === "agent" && run.outcome !== "failed");
    const lines = isTold ? [] : excerptOf(run, material.project, limit);
    const text = [
      this.#selection.derived(describeStep(this.#rows.get(run) ?? [run], material, this.#filesByName), 500),
      ...lines.map((line) => quoted("tool", line)),
    ];
    if (!draft.add([{ key: run, under: [SECTIONS.steps], order: run.index, text: text.join("\n") }], ceiling))
      return false;
    this.#limits.set(run, limit);
    return true;
  }

  /** Of a long reply that has no room, its ends. The rest competes with the other findings. */
  #addRemark(reply: ModelText, ceiling: number): boolean {
    const { hindsight } = this.#selection.material;
    const all = hindsight.paragraphsOf(reply).filter((each) => each.shape !== "code");
    const take = (some: Paragraph[]): boolean => some.length === 0 || this.#selection.paragraphs(some, ceiling);
    return take(all) || take([...all.slice(0, 1), ...all.slice(-1)]);
  }

  /** Its start says what Claude saw, and its end what it made of that. */
  #addThought(thought: ModelText, limit: number, ceiling: number): void {
    const { draft, material, shown } = this.#selection;
    const all = material.hindsight.paragraphsOf(thought).filter(({ shape }) => shape !== "code");
    if (!all.some((each) => material.hindsight.substanceOf(each))) return;
    let room = limit;
    const kept = new Set(
      [...all.slice(0, 1), ...all.slice(1).toReversed()].filter(({ text }) => (room -= text.length) >= 0),
    );
    const lines = all.flatMap((each, at) =>
      kept.has(each) ? each.text : at === 0 || kept.has(all[at - 1]!) ? CUT : [],
    );
    const text = `${labelOfText(thought, material)}\n${quoted("model", lines.join("\n"))}`;
    const part = { key: thought, under: [SECTIONS.steps], order: thought.index, text };
    if (kept.size > 0 && draft.add([part], ceiling)) for (const each of kept) shown.add(each);
  }
}
