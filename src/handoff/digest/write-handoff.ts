// The handoff: where the work stands, the user's words, what was found, and what was changed.
import { sum } from "d3-array";
import { titleOf } from "../../basics/session.ts";
import type { Tokens } from "../../basics/units.ts";
import { formatCounted, formatSome } from "../../text/format.ts";
import { inertMarkdown, markdownCode, markdownText } from "../../text/markdown.ts";
import { asTitle, titleOfPrompt } from "../../transcript/titles.ts";
import type { Task } from "../../transcript/tools/tool-replies.ts";
import { LEGEND } from "../digest-text.ts";
import type { DigestOptions } from "../digest-types.ts";
import { keyLines } from "./commands.ts";
import { isApprovedPlan, isReply, type ModelText } from "./conversation.ts";
import { oneLine } from "./draft.ts";
import { bothEnds, CUT } from "./held-text.ts";
import { describeRun, labelOfSpeaker, labelOfText, type Material, type Words } from "./material.ts";
import { type Paragraph, sentencesOf, withLeads } from "./paragraphs.ts";
import { isOpenTask } from "./progress.ts";
import { shortPath } from "./changed-files.ts";
import { uncommittedLines } from "./uncommitted.ts";
import { quoted, SECTIONS, Selection } from "./selection.ts";
import { Steps } from "./steps.ts";
import { isBare, soundsLikeAssent } from "./user-words.ts";

/** In characters. Short sessions need less, so the mean is about that of Claude Code's own summaries. */
const HANDOFF_LENGTH = 15_000;
const SHORT_REQUEST = 200;
const REWIND_WARNING = "The user has just rewound this session, so its last turns may no longer count";
const CONTINUING = /^Pick up from (?:session \S+|an earlier session): /;
const POINTS_ELSEWHERE = /^(?=[^]{0,200}$)[^]*(?:https?:\/\/|(?:#|\bissue )\d)/i;
const NAMES_PROBLEM = /\b(?:bug|problem|issue|cause|asks?|wants?|reports?)\b/i;
/** Of a compaction's summary. */
const INTENT_PART = /^Primary Request/i;
/** In characters, for the descriptions of the first open tasks. */
const TASK_DETAIL = [500, 250, 250, 250, 200, 200, 150, 150];
const MOST_READ = 6;
const TASK_STATES: Record<string, string> = { in_progress: "in progress", pending: "to do" };

/** The session's own title. One that stands in from the first prompt is made again, since more secrets are known by now. */
export function maskedTitle({ facts, messages, mask }: Material): string {
  const first = messages.find(({ how }) => how === "prompt")?.text ?? "";
  const isStandIn =
    first.includes("[masked]") && facts.opening.startsWith(titleOfPrompt(first.split("[masked]")[0]!).slice(0, 20));
  return (
    asTitle(mask(titleOf(isStandIn && facts.opening ? { ...facts, opening: titleOfPrompt(first) } : facts))) ||
    "Handoff"
  );
}

const explains = ({ shape, text }: Paragraph): boolean => shape === "prose" && text.length > 80 && !text.endsWith(":");

/** The plan itself stands among the findings, in its place in time, so that it never leads what the user said later. */
function addPlanTitle({ draft, material, shown }: Selection, plan: ModelText, section: string): void {
  const [title, ...rest] = material.hindsight.paragraphsOf(plan);
  const why = rest.slice(0, 3).find(explains);
  const isChanged = material.messages.some(({ index }) => index > plan.index);
  const label = `- Turn ${plan.turn}. The user approved a plan${isChanged ? ", which their later words override where they differ" : " to carry out"}:`;
  const opening = oneLine(title?.text ?? "", 200);
  const add = (words: string, ceiling?: number): boolean =>
    draft.add(
      [{ key: plan, under: [section], order: plan.index, text: `${label}\n${quoted("model", words)}` }],
      ceiling,
    );
  if (add(opening) && opening === title?.text) shown.add(title);
  if (why && add(`${opening}\n${why.text}`, draft.allow(0.08))) shown.add(why);
}

const isPlanStep = ({ shape, text }: Paragraph): boolean =>
  shape === "heading" && /^(?:(?:step|phase|task|part) )?\d/i.test(text);

/** "Implement plan.md" doesn't say what the work is. The next session can open the file, so its outline will do. */
function addPlanFile({ draft, material, shown }: Selection, file: ModelText): void {
  const all = material.hindsight.paragraphsOf(file);
  const title = all.find(({ shape }) => shape === "heading");
  const why = all
    .slice(all.indexOf(title!) + 1)
    .slice(0, 6)
    .find(explains);
  const steps = all.filter(isPlanStep);
  const phases = steps.filter(({ text }) => /^\D/.test(text));
  const outline = [...new Set([title, why, ...(phases.length > 0 ? phases : steps)])].filter(
    (each) => each !== undefined,
  );
  const ceiling = draft.allow(0.1);
  for (const [count, paragraph] of outline.entries()) {
    const lines = outline.slice(0, count + 1).map(({ text }) => text);
    const text = `${inertMarkdown(labelOfText(file, material))}\n${quoted("tool", [...lines, CUT].join("\n"))}`;
    if (!draft.add([{ key: file, under: [SECTIONS.goal], order: file.index, text }], ceiling)) return;
    shown.add(paragraph);
  }
}

function addLatestRequest(selection: Selection, latest: Words[], size: number): void {
  const { request } = selection.material.progress;
  if (request?.kind === "plan") addPlanTitle(selection, request, SECTIONS.latest);
  const ceiling = selection.draft.allow(0.25);
  // The request comes first, and then the newest of what the user has said since.
  const ranked = [...latest.slice(0, 1), ...latest.slice(1).toReversed()];
  for (const limit of [size / 40, size / 20, size / 8])
    for (const words of ranked)
      if (!selection.message(words, [SECTIONS.latest], limit, ceiling, size / 20))
        selection.message(words, [SECTIONS.latest], limit, ceiling);
}

/** A long request that is being carried out, such as a review's list of points, says what is left to do. A log doesn't. */
function addRestOfRequest(selection: Selection, latest: Words[], size: number): void {
  const ceiling = selection.draft.allow(0.5);
  const isProse = ({ phrases, message }: Words): boolean =>
    sum(phrases, ({ text, isPasted }) => (isPasted ? 0 : text.length)) > message.text.length / 3;
  const prose = latest.filter(isProse);
  for (const limit of [size / 6, size / 4, size / 3, size / 2])
    for (const words of prose) selection.message(words, [SECTIONS.latest], limit, ceiling);
}

function addGoal(selection: Selection, earlier: Words[], latest: Words[]): void {
  const { draft, material, shown } = selection;
  const { items, progress, hindsight } = material;
  const ceiling = draft.allow(0.16);
  const addAccount = (source: ModelText, text: string, paragraphs: Paragraph[]): void => {
    const part = {
      key: paragraphs[0],
      under: [SECTIONS.goal],
      order: source.index,
      text: `- Turn ${source.turn}. ${labelOfSpeaker(source)}:\n${quoted("model", text.length > 900 ? oneLine(text, 600) : text)}`,
    };
    if (text.trim() && draft.add([part], ceiling)) for (const paragraph of paragraphs) shown.add(paragraph);
  };
  const isFull = ({ message }: Words): boolean =>
    /^(?:prompt|command|carried)$/.test(message.how) && message.text.length >= 12 && !CONTINUING.test(message.text);
  // One that the user stopped before any answer was a false start.
  const isStopped = ({ message }: Words): boolean =>
    items
      .slice(message.index, message.index + 6)
      .some(({ kind, turn }) => kind === "interrupt" && turn <= message.turn + 1);
  const [first, plan] = [
    earlier.find((each) => isFull(each) && !isStopped(each)) ?? earlier.find(isFull),
    items.find(isApprovedPlan),
  ];
  if (plan && plan !== progress.request && plan.index < (material.messages[0]?.index ?? 0))
    addPlanTitle(selection, plan, SECTIONS.goal);
  else if (first) selection.message(first, [SECTIONS.goal], 450, ceiling);

  const file = items.findLast((item): item is ModelText => item.kind === "file");
  if (file && file.index > (items.findLast(isApprovedPlan)?.index ?? -1)) addPlanFile(selection, file);

  // "Look at issue 63" doesn't say what the problem is, and Claude's answer does.
  const answer =
    first &&
    POINTS_ELSEWHERE.test(first.message.text) &&
    items.findLast((item): item is ModelText => isReply(item) && item.turn === first.message.turn);
  const problem = answer
    ? hindsight
        .paragraphsOf(answer)
        .slice(0, 5)
        .find(({ text }) => text.length > 80 && text.length < 500 && NAMES_PROBLEM.test(text))
    : undefined;
  if (problem) addAccount(problem.source, problem.text, [problem]);

  const recap = items.findLast(
    (item): item is ModelText => item.kind === "recap" && item.turn >= (progress.request?.turn ?? 0) - 3,
  );
  if (recap) {
    // It opens with the goal. The rest holds only until the work goes on.
    const isCurrent = !items.some(({ index, kind }) => index > recap.index && (kind === "reply" || kind === "user"));
    const goal = (sentencesOf(recap.text)[0] ?? "").replace(/\bNext\b[^]*/, "");
    addAccount(recap, isCurrent ? recap.text : goal, hindsight.paragraphsOf(recap));
  }
  const summary = items.findLast((item): item is ModelText => item.kind === "summary");
  const parts =
    summary && !recap
      ? hindsight.paragraphsOf(summary).filter(({ shape }) => shape === "prose" || shape === "item")
      : [];
  const stated = parts.filter((each) => withLeads(each).some(({ text }) => INTENT_PART.test(text)));
  let room = 900;
  const intent = (stated.length > 0 ? stated : parts.filter(({ text }) => text.length > 80).slice(0, 1)).filter(
    ({ text }, at) => (room -= text.length + 1) >= 0 || at === 0,
  );
  if (summary) addAccount(summary, intent.map(({ text }) => text).join("\n"), intent);
  // "Go on" says nothing of what with.
  const before = earlier.findLast(
    (each) => isFull(each) && each.message.text.length >= 40 && each.message.turn >= (progress.request?.turn ?? 0) - 2,
  );
  if (
    before &&
    latest[0] &&
    isBare(latest[0].message) &&
    soundsLikeAssent(latest[0].message.text) &&
    before.firmness < 2
  )
    selection.message(before, [SECTIONS.goal], 350, ceiling, 250);
}

function addState(selection: Selection, gitStatus: string | undefined): void {
  const { material, shown } = selection;
  const { progress, repository, facts, mask } = material;
  const ceiling = selection.draft.allow(0.2);
  const line = (text: string, output?: string[]): boolean => selection.line(SECTIONS.state, text, ceiling, output);
  if (facts.changedBy === "rewind") line(REWIND_WARNING);
  for (const text of uncommittedLines(repository, material, facts.branch, gitStatus)) line(text);
  selection.checks(ceiling);
  for (const text of repository.notes) line(text);
  for (const run of progress.lastRuns) {
    if (shown.has(run)) continue;
    const output = run.outcome === "failed" ? keyLines(run.text) : [];
    if (line(`Among Claude's last calls: ${describeRun(run, material, 160)}`, output) && output.length > 0)
      shown.add(run);
  }
  for (const run of progress.running.slice(-4))
    line(
      `Started in the background in turn ${run.turn}, with no result taken in: ${describeRun({ ...run, outcome: "ok" }, material, 120)}`,
    );
  if (progress.agents.length > 1)
    line(
      `Claude has given ${progress.agents.length} jobs to subagents for this request. The latest: ${progress.agents
        .slice(-3)
        .map(({ target }) => oneLine(target, 60))
        .join("; ")}`,
    );
  if (progress.team) line(`The agent team ${progress.team} has not been removed`);

  const subjectsOf = (tasks: Task[]): string[] => tasks.map(({ subject }) => oneLine(mask(subject), 140));
  const open = progress.tasks.filter(isOpenTask);
  const done = subjectsOf(progress.tasks.filter(({ status }) => status === "completed"));
  for (const [index, subject] of subjectsOf(open).entries()) {
    const { status, description } = open[index]!;
    const room = TASK_DETAIL[index];
    const detail = description && room ? ` (${oneLine(mask(description).replace(/\s+/g, " "), room)})` : "";
    line(`Task, ${TASK_STATES[status] ?? "open"}: ${subject}${detail}`);
  }
  if (open.length > 0 && done.length > 0)
    line(`${formatCounted(done.length, "task")} done: ${oneLine(done.join("; "), 500)}`);
  const read = progress.read.map((path) => shortPath(path, material.project));
  if (read.length > 0) line(`Read for this request, the latest first: ${formatSome(read, MOST_READ)}`);
}

/** Whole if they fit. Otherwise their end, which says what is next, their start, and the best of the rest. */
function addReplies(selection: Selection, replies: ModelText[], share: number): void {
  const { candidates, hindsight } = selection.material;
  const all = replies.flatMap((reply) => hindsight.paragraphsOf(reply));
  const ceiling = selection.draft.allow(share);
  const take = (paragraphs: Paragraph[]): boolean => selection.paragraphs(paragraphs, ceiling);
  if (
    all.length === 0 ||
    replies.every((reply) => hindsight.paragraphsOf(reply).length === 0 || take(hindsight.paragraphsOf(reply)))
  )
    return;
  const prose = all.filter(({ shape }) => shape !== "code" && shape !== "heading");
  for (const paragraph of [...prose.slice(-1), ...prose.slice(0, 1)]) take([paragraph]);
  selection.best(
    candidates.filter(({ source }) => replies.some((reply) => reply === source)),
    ceiling,
  );
  for (const paragraph of [...prose, ...all.filter(({ shape }) => shape === "code").toReversed()]) take([paragraph]);
}

/** A plan that is being carried out, or awaits an answer, is the work itself. */
function planInHand({ items, progress, repository }: Material): ModelText | undefined {
  const plan = items.findLast((item): item is ModelText => item.kind === "plan" && item.verdict !== "refused");
  if (!plan || progress.isAnswered || plan.index < (progress.request?.index ?? 0)) return undefined;
  return plan === progress.request || !repository.commits.some(({ run }) => run.index > plan.index) ? plan : undefined;
}

/** Its numbered steps and its checks, and all of it if no work has begun. */
function addPlan(selection: Selection, plan: ModelText): void {
  const { hindsight } = selection.material;
  const ceiling = selection.draft.allow(0.35);
  const all = hindsight.paragraphsOf(plan).filter(({ shape }) => shape !== "code");
  const checks = all.filter(
    (each) => each.lead && withLeads(each.lead).some(({ text }) => /^verif/i.test(text)) && each.text.includes("`"),
  );
  for (const paragraph of [
    ...all.filter(isPlanStep),
    ...checks.slice(0, 4),
    ...(hindsight.precedesEdits(plan) ? [] : all),
  ])
    selection.paragraphs([paragraph], ceiling);
}

function addSource(selection: Selection, configDir = ""): void {
  const { cwd, path } = selection.material.facts;
  const transcript = markdownCode(`${configDir.replace(/[/\\]$/, "") || "~/.claude"}/${path}`);
  if (cwd) selection.line(SECTIONS.source, `Project: ${markdownCode(cwd)}`);
  selection.line(
    SECTIONS.source,
    `For anything missing, search ${transcript}${configDir ? "" : ", or under `CLAUDE_CONFIG_DIR`"}`,
  );
}

export function writeHandoff(
  material: Material,
  budget: Tokens,
  options: DigestOptions,
): { text: string; shown: Set<unknown> } {
  const { purpose, progress, words } = material;
  const length = options.handoffLength ?? HANDOFF_LENGTH;
  const selection = new Selection(material, length, budget);
  const { draft, shown } = selection;
  const size = Math.min(length, 2 * budget);
  const isLatest = ({ message }: Words): boolean =>
    message.index >= (progress.request?.index ?? Infinity) && message.how !== "carried";
  const [latest, earlier] = [words.filter(isLatest), words.filter((each) => !isLatest(each))];

  draft.add([{ key: "title", under: [], order: 0, text: `# ${markdownText(maskedTitle(material))}\n\n${LEGEND}` }]);
  draft.add([{ key: "status", under: [SECTIONS.latest], order: Infinity, text: progress.status }]);
  addLatestRequest(selection, latest, size);
  if (purpose)
    draft.add([
      { key: "purpose", under: [SECTIONS.purpose], order: 0, text: quoted("user", bothEnds(purpose, size / 8)) },
    ]);
  addGoal(selection, earlier, latest);
  addState(selection, options.gitStatus);
  addSource(selection, options.configDir);
  selection.rules(earlier, 480, 0.16);
  const steps = new Steps(selection);
  addReplies(selection, progress.lastReplies, progress.isAnswered ? 0.22 : 0.14);
  if (!progress.isAnswered) {
    const ceiling = draft.allow(0.24);
    steps.addOutline(draft.allow(0.1), 12);
    steps.addDetail(draft.allow(0.16), 380);
    steps.addOutline(ceiling);
  }
  // A short request leans on the reply before it, which then says what the work is.
  const agreed = material.hindsight.agreed ? [material.hindsight.agreed] : [];
  if ((progress.request?.text.length ?? 0) < SHORT_REQUEST) addReplies(selection, agreed, 0.16);
  selection.requests(earlier, 480, 0.1, 0.4);
  selection.files(0.1);
  selection.commits(0.065);
  selection.commands(0.06);
  if (!progress.isAnswered) addRestOfRequest(selection, latest, size);
  const plan = planInHand(material);
  if (plan) addPlan(selection, plan);
  selection.best(material.candidates, draft.allow(1));

  // A short session has room for more of everything.
  selection.files(1);
  selection.commits(1);
  addReplies(selection, [...agreed, ...progress.lastReplies], 1);
  steps.addOutline(draft.allow(1), progress.isAnswered ? 6 : undefined);
  steps.addDetail(draft.allow(1), progress.isAnswered ? 300 : 900);
  selection.rules(earlier, 1500, 1);
  selection.requests(earlier, 1500, 1);

  return { text: draft.text, shown };
}
