// Follows the session table as it is read, and keeps the text that the table does not.
import type { InjectedSource, ResponseBlock, ToolResult, TranscriptEvent } from "../../basics/events.ts";
import type { FileSource } from "../../basics/storage.ts";
import { SessionReader } from "../../session/reader.ts";
import type { Section, ToolCall } from "../../session/rows.ts";
import type { TableListener } from "../../session/table.ts";
import { detached } from "../../text/format.ts";
import { Masker } from "../../text/secrets/masker.ts";
import {
  agentIdOf,
  backgroundIdOf,
  briefOf,
  changesOf,
  commandLabelOf,
  createdFile,
  kindOfTool,
  searchedPathOf,
  targetOf,
  type ToolUse,
  wasRefused,
} from "../../transcript/tools/tool-calls.ts";
import {
  answersOf,
  attachedFileOf,
  endedTaskOf,
  meaningOfAnswer,
  outputOf,
  planOf,
  readNotification,
  recordedCommitOf,
  remindedTasksOf,
  reportOf,
  shellEditsOf,
  shellInputOf,
  shellOutputOf,
  startedTeammate,
  summaryBodyOf,
  type TaskChange,
  taskChangeOf,
  teamChangeOf,
  withoutLineNumbers,
} from "../../transcript/tools/tool-replies.ts";
import { refusalReasonOf, splitPlanPrompt, teammateReportsOf, typedCommandOf } from "../../transcript/user-lines.ts";
import { carriedBy } from "../digest-text.ts";
import type { DigestOptions } from "../digest-types.ts";
import {
  checkKindOf,
  gitWordsOf,
  guessedEditsOf,
  isEveryday,
  messagesIn,
  parseCommand,
  showsTestTotals,
  showsTrouble,
  type SimpleCommand,
} from "./commands.ts";
import type { Conversation, GitOutput, Item, ModelText, Notice, ToolRun, UserMessage } from "./conversation.ts";
import { declaredBy } from "./edits.ts";
import { HeldText, plain } from "./held-text.ts";

type Line = Pick<Item, "section" | "at" | "agent">;

export const USER_SHELL = "The user's shell";
const HANDOFF_PATH = /\.loadline[/\\]handoffs[/\\][^/\\]+\.md$/;
/** In a file's name, or in that of one of the two folders above it. */
const NAMES_PLAN = /(?:\b|_)(?:plans?|specs?|design|tasks?|todo|prd|roadmap)(?:\b|_)/i;
const MARKDOWN_PATH = /(?<![\p{L}\p{N}\p{M}_./\\-])[\p{L}\p{N}\p{M}_./\\-]+\.md/gu;
const FAILED_CD = /^.{0,40}\bcd:.{0,300}no such file/im;
const HANDING_OFF = /^\/(?:\S+:)?handoff\b/;
const PULL_REQUEST = /https:\/\/[\w./-]+\/(?:pull|merge_requests)\/\d+/g;
/** Totals and errors come last. */
const OUTPUT_END = 4000;
/** In characters. A longer one is seldom quoted whole. */
const LONG_COMMAND = 160;
const MOST_LOGGED = 40;
const LAST_THOUGHTS = 3;
const PLANNED = /\b(?:add|create|implement|write|new)\b:? (?:(?:an?|new|helper|function|method) ){0,3}`(\w{6,80})\(/gi;
/** A path in the short form, or in the long one. The first line may have lost its opening space. */
const STATUS_ENTRY = /(?<=^(?:[ MADRCU?][MADRCU?] |[MADRC] {1,2}|\t(?:[^:\n]{1,24}: {1,12})?))[^\s:]+(?: -> \S+)?$/gm;
const LONG_STATUS = /^(?:On branch |HEAD detached |nothing to commit|\t\S)/m;

/** The last names in a path, however it is spelt. */
const endOf = (path: string, names: number): string =>
  path
    .split(/[/\\]/)
    .filter((name) => !/^\.*$/.test(name))
    .slice(-names)
    .join("/");

const opensPullRequest = ({ words }: SimpleCommand): boolean => words.slice(0, 3).join(" ") === "gh pr create";

function gitOutputOf({ commands }: ToolRun, line: string, result: ToolResult): GitOutput | null {
  const verbs = new Set(commands.map((each) => (opensPullRequest(each) ? "create" : gitWordsOf(each)[0])));
  if (!["commit", "create", "status"].some((verb) => verbs.has(verb))) return null;
  const output = plain(result.text);
  // Cut short, narrowed or followed by a commit, it doesn't list what is left.
  const last = commands.findLastIndex((each) =>
    /^(?:status|commit|stash|add|checkout|restore|reset)$/.test(gitWordsOf(each)[0] ?? ""),
  );
  const [verb, ...flags] = last < 0 ? [] : gitWordsOf(commands[last]!);
  const isFiltered = commands[last + 1]?.isFed || commands[last]?.outputs.length;
  const isNarrowed = flags.some((word) => /^(?!-)|^--$|^-u(?:no|=)|=no$/.test(word));
  // A wrapper such as rtk prints a form of its own, in which no entry would be found.
  const isGitsOwn = flags.some((word) => /^-(?:b?s|-short|-porcelain)/.test(word)) || LONG_STATUS.test(output);
  const isWholeStatus = verb === "status" && isGitsOwn && !isNarrowed && !isFiltered && !result.failed;
  const found = (pattern: RegExp): string[] => (output.match(pattern) ?? []).map(detached);
  return {
    commits: verbs.has("commit")
      ? found(/^(?:\[[^\]\n]{1,200} [0-9a-f]{7,40}\]|[0-9a-f]{7,40}) .*/gm).slice(0, MOST_LOGGED)
      : [],
    recordedHash: recordedCommitOf(result),
    subjects: messagesIn(line).flatMap(({ isCommit, text }) => (isCommit ? detached(text.split("\n", 1)[0]!) : [])),
    pullRequests: verbs.has("create") && !output.includes("already exists") ? found(PULL_REQUEST).slice(-1) : [],
    status: isWholeStatus ? found(STATUS_ENTRY) : null,
    upToDateWith: verb === "status" ? (found(/(?<=^Your branch is up to date with ')[^'\n]+/gm).at(-1) ?? "") : "",
  };
}

/** Of a subagent it keeps only the edits, commands, tasks and last reply. */
class ConversationListener implements TableListener {
  readonly items: Item[] = [];
  readonly agents = new Map<string, { startedAt: number; lastReply: string }>();
  readonly held: HeldText;
  readonly #awaited = new Map<ToolCall, { run: ToolRun; use: ToolUse; plan?: ModelText }>();
  readonly #inBackground = new Map<string, ToolRun>();
  readonly #reported = new Set<string>();
  /** The Markdown files that the user named, each with its folder if they gave one. */
  readonly #namedFiles = new Set<string>();
  /** The commands that a runner's totals have shown to be tests. A filter may hide the totals of a later run. */
  readonly #testing = new Set<string>();
  #lastCommand: UserMessage | null = null;
  #isHandingOff = false;
  #unwritten = new Set<string>();
  /** Thinking is mostly guesses, and what comes of it is said or done. So only that since the last reply is kept. */
  #thoughts: { said: ModelText; words: string }[] = [];

  constructor(held: HeldText) {
    this.held = held;
  }

  onLine(event: TranscriptEvent, section: Section, calls: Map<ResponseBlock, ToolCall>): void {
    const line = { section, at: event.at, agent: event.agent };
    if (event.agent && !this.agents.has(event.agent))
      this.agents.set(event.agent, { startedAt: event.at, lastReply: "" });
    if (event.kind === "response")
      for (const block of event.blocks) this.#block(line, block, calls.get(block), event.cwd);
    if (event.agent) return;

    if (event.kind === "prompt" && event.via === "plan") {
      const { plan, feedback } = splitPlanPrompt(event);
      this.#approve(this.#model(line, "plan", plan), plan);
      if (feedback) this.#user(line, "approval", feedback, "the plan");
    } else if (event.kind === "prompt")
      this.#user(line, event.midTurn ? "mid-turn" : "prompt", event.text).images = event.images;
    if (event.kind === "injected") this.#injected(line, event.source, event.text);
    if (event.kind === "summary") this.#model(line, "summary", summaryBodyOf(event.text));
    if (event.kind === "recap") this.#model(line, "recap", event.recap);
    if (event.kind === "compaction") this.#notice(line, "compaction");
    if (event.kind === "api-error") this.#notice(line, "api-error", event.text);
    if (event.kind !== "attachment") return;
    this.#tasks(line, remindedTasksOf(event.type, event.fields), true);
    const file = attachedFileOf(event.type, event.fields);
    if (file) this.#file(line, file.path, file.text);
  }

  onResult(call: ToolCall, result: ToolResult, note: string): void {
    const { run, use, plan } = this.#awaited.get(call) ?? {};
    if (!run || !use) return;
    this.#awaited.delete(call);
    const background = backgroundIdOf(result);
    run.outcome = wasRefused(result) ? "refused" : result.failed ? "failed" : background ? "background" : "ok";
    run.started = background || agentIdOf(result);
    if (background) this.#inBackground.set(background, run);
    const ended = this.#inBackground.get(endedTaskOf(use, result));
    if (ended?.outcome === "background") ended.outcome = "ok";

    if (!run.agent && !result.failed)
      this.#model(run, "brief", briefOf(use), run.toolKind === "agent" ? targetOf(use) : "");
    const subject = plan ? "the plan" : `${run.tool} ${targetOf(use)}`;
    const reason = refusalReasonOf(result);
    if (reason) this.#user(run, "refusal", reason, subject);
    if (note) this.#user(run, "approval", note, subject);
    if (plan) {
      const words = planOf(use, result);
      if (result.failed) plan.verdict = "refused";
      else this.#approve(plan, words);
      this.held.hold("model", words, (text) => (plan.text = text));
    } else if (run.toolKind === "shell") this.#shellResult(run, targetOf(use), result);
    else if (run.outcome === "failed") this.#output(run, outputOf(result), targetOf(use));
    else if (run.outcome === "ok") this.#success(run, use, result);
  }

  /** Adds what only the whole of the reading shows. */
  finish(unsent: string[]): void {
    const last = this.items.findLast((item) => !item.agent);
    if (last) for (const words of unsent) this.#user(last, "queued", words);
    for (const item of this.items.slice()) {
      if (item.kind !== "run" || item.toolKind !== "agent" || item.outcome === "refused") continue;
      const agent = this.agents.get(item.started);
      item.isUnseen ||= item.started !== "" && !agent;
      // An agent in the background may end without its notice ever being written.
      if (agent && !item.agent && !this.#reported.has(item.started))
        this.held.hold("output", agent.lastReply, (text) => (item.text = text));
    }
    for (const { run, use } of this.#awaited.values()) if (run.toolKind === "edit") this.#edit(run, use);
    for (const { said, words } of this.#thoughts) this.held.hold("model", words, (text) => (said.text = text));
    this.held.release();
  }

  #success(run: ToolRun, use: ToolUse, result: ToolResult): void {
    const target = targetOf(use);
    this.#tasks(run, taskChangeOf(use, result), use.name === "TaskList");
    run.team = teamChangeOf(use.name, result.record);
    if (run.toolKind === "edit") {
      run.edits = [{ path: target, how: createdFile(result) ? "created" : "changed" }];
      run.declared = declaredBy(target, changesOf(use));
      this.#edit(run, use);
    } else if (run.toolKind === "agent") {
      run.isUnseen = startedTeammate(result);
      if (run.agent || run.isUnseen) return;
      this.#reported.add(run.started);
      this.#model(run, "report", reportOf(result), target);
    } else if (run.toolKind === "read") this.#read(run, target, outputOf(result));
    else if (run.toolKind === "question")
      for (const { question, answer } of answersOf(result)) {
        // "Both" or "Hybrid" says nothing without the option's description.
        const meaning = meaningOfAnswer(use, question, answer);
        this.#user(run, "answer", answer, question + (meaning && ` (${answer}: ${meaning})`));
      }
    else if (run.toolKind !== "tasks") this.#output(run, outputOf(result), target);

    if (!/create_(?:pull|merge)_request$/.test(use.name)) return;
    const pullRequests = (result.text.match(PULL_REQUEST) ?? []).slice(0, 1);
    run.git = { commits: [], recordedHash: "", subjects: [], pullRequests, status: null, upToDateWith: "" };
  }

  /** A command in the background prints to a file that is named after it. */
  #read(run: ToolRun, path: string, content: string): void {
    const commands = this.#inBackground.get(endOf(path, 1).replace(/\.output$/, ""))?.commands ?? [];
    if (commands.length === 0) this.#file(run, path, content);
    else this.#output(run, withoutLineNumbers(content), commands.map(({ text }) => text).join("; "));
  }

  #approve(plan: ModelText, words: string): void {
    this.#unwritten = new Set([...words.matchAll(PLANNED)].map(([, name]) => detached(name!)));
    Object.assign(plan, { verdict: "approved", unwritten: this.#unwritten });
  }

  /** Only here is the whole of the text at hand. */
  #noteWritten(text: string): void {
    for (const name of this.#unwritten) if (text.includes(name)) this.#unwritten.delete(name);
  }

  #edit(run: ToolRun, use: ToolUse): void {
    if (run.agent) return;
    const [changes, target] = [changesOf(use), targetOf(use)];
    this.held.hold("output", changes.map(({ before }) => before).join("\n"), (text) => (run.before = text), target);
    const written = changes.map(({ after }) => after).join("\n");
    this.#noteWritten(written);
    this.#output(run, written, target);
  }

  #shellResult(run: ToolRun, line: string, result: ToolResult): void {
    if (run.outcome === "refused" || run.outcome === "background") return;
    this.#noteWritten(line);
    const output = outputOf(result);
    const kinds = run.commands.map(checkKindOf);
    // A task such as `validate` may test first and build afterwards.
    const isNamedCheck = kinds.some(Boolean);
    const searched = plain(isNamedCheck ? output : output.slice(-OUTPUT_END));
    const own = run.commands.filter((each) => !isEveryday(each));
    const hasTotals = own.length > 0 && showsTestTotals(searched);
    if (hasTotals && own.length === 1 && !own[0]!.isFed) this.#testing.add(detached(own[0]!.text));
    const isTest = kinds.includes("test") || hasTotals || own.some(({ text }) => this.#testing.has(text));
    run.check = isTest ? "test" : kinds.includes("build") ? "build" : null;
    // After a `cd` that failed, the check never ran.
    if (result.failed && !hasTotals && FAILED_CD.test(searched)) run.check = null;
    run.showsTrouble = showsTrouble(run.check && !isNamedCheck ? plain(output) : searched);
    run.git = gitOutputOf(run, line, result);
    for (const { isCommit, text } of run.git && !result.failed ? messagesIn(line) : [])
      this.#model(run, "description", isCommit ? text.replace(/.*/, "").trim() : text);
    run.edits = shellEditsOf(result);
    run.isGuess = run.edits.length === 0;
    if (run.isGuess && !result.failed) run.edits = run.commands.flatMap(guessedEditsOf);
    if (!run.agent || run.check) this.#output(run, output, line);
  }

  #output(run: ToolRun, output: string, origin: string): void {
    this.held.hold(run.check ? "check" : "output", output, (text) => (run.text = text), origin);
  }

  #block(line: Line, block: ResponseBlock, call: ToolCall | undefined, folder: string): void {
    const agent = this.agents.get(line.agent);
    // A second client may run a command while the turn before it goes on.
    if (!agent && this.#lastCommand?.section.turn === line.section.turn) this.#lastCommand.how = "command";
    if (!agent) this.#lastCommand = null;
    if (block.type !== "tool-call") {
      if (!block.text.trim()) return;
      if (agent) agent.lastReply = block.type === "thinking" ? agent.lastReply : block.text;
      else if (block.type === "thinking") {
        const said = this.#model(line, "thought", "");
        this.#thoughts = [...this.#thoughts.slice(1 - LAST_THOUGHTS), { said, words: block.text }];
      } else {
        this.#model(line, "reply", block.text);
        this.#thoughts = [];
      }
      return;
    }
    if (!call || (agent && !["edit", "shell", "agent", "tasks"].includes(kindOfTool(block.name)))) return;
    const [target, where] = [targetOf(block), searchedPathOf(block)];
    const run = this.#run(line, block.name, target + (where && ` in ${where}`), folder);
    if (!agent && target.length > LONG_COMMAND)
      this.held.hold("target", commandLabelOf(block), (text) => (run.label = text));
    const plan = run.toolKind === "plan" ? this.#model(line, "plan", planOf(block)) : undefined;
    this.#awaited.set(call, { run, use: block, plan });
  }

  #injected(line: Line, source: InjectedSource, text: string): void {
    const last = this.items.at(-1);
    if (source === "command") {
      const typed = typedCommandOf(text);
      const command = this.#user(line, "local", typed);
      // A compaction goes on with the work, which is no answer to the command.
      if (!typed.startsWith("/compact")) this.#lastCommand = command;
      this.#isHandingOff = HANDING_OFF.test(typed);
    }
    // A skill's text follows its command, which is then a request though no model has answered it yet.
    const isExpansion = source === "meta" && !/^(?:<|Caveat:)/.test(text) && last === this.#lastCommand;
    if (isExpansion && last.section.turn === line.section.turn && !this.#isHandingOff) last.how = "command";
    if (source === "command-output") this.#lastCommand = null;
    if (source === "interrupt") this.#notice(line, "interrupt");
    if (source === "teammate")
      for (const { name, body } of teammateReportsOf(text)) this.#model(line, "report", body, name);
    if (source === "shell") this.#run(line, USER_SHELL, shellInputOf(text)).outcome = "ok";
    if (source === "shell-output" && last?.kind === "run" && last.tool === USER_SHELL) {
      const result = { toolUseId: "", text: shellOutputOf(text), images: 0, failed: false, record: null };
      this.#shellResult(last, last.commands.map((each) => each.text).join("; "), result);
    }
    if (source !== "task-notification") return;
    const { taskId, failed, summary, result } = readNotification(text);
    const run = this.#inBackground.get(taskId);
    if (run) run.outcome = failed ? "failed" : "ok";
    this.#reported.add(taskId);
    this.#notice(line, "notice", summary);
    this.#model(line, "report", result, /"(.+)"/.exec(summary)?.[1]);
  }

  /** Words are carried only from a handoff that the user named: any other file could put words in their mouth. */
  #file(line: Line, path: string, content: string): void {
    const isHandoff = HANDOFF_PATH.test(path);
    const isWanted =
      (isHandoff || NAMES_PLAN.test(endOf(path, 3))) &&
      [2, 1].some((names) => this.#namedFiles.delete(endOf(path, names)));
    if (!isWanted) return this.held.hold("file", content, () => undefined, path);
    const text = withoutLineNumbers(content);
    if (!isHandoff) {
      this.#model(line, "file", text).path = path;
      return;
    }
    const { words, account } = carriedBy(text);
    for (const each of words) this.#user(line, "carried", each);
    this.#model(line, "handoff", account);
  }

  #tasks({ section, at, agent }: Line, change: TaskChange | null, isReminder: boolean): void {
    // A subagent's to-do list is its own, but it shares the session's tasks.
    if (!change || (agent && change.replacesAll)) return;
    this.items.push({ section, at, agent, index: 0, turn: 0, text: "", kind: "tasks", change, isReminder });
  }

  #run({ section, at, agent }: Line, tool: string, target: string, folder = ""): ToolRun {
    const toolKind = tool === USER_SHELL ? "shell" : kindOfTool(tool);
    // Calls that are made together all record the folder from before the first.
    const last = this.items.at(-1);
    const moved = last?.kind === "run" && last.agent === agent && last.outcome === "unanswered" && last.commands.at(-1);
    const commands = toolKind === "shell" ? parseCommand(target, moved ? moved.folder : folder) : [];
    // Spelt out, since spreading is several times slower and a long session has tens of thousands of these.
    // oxfmt-ignore
    const run: ToolRun = {
      section, at, agent, index: 0, turn: 0, text: "", kind: "run", tool, toolKind, target: "", outcome: "unanswered",
      before: "", declared: null, commands, check: null, showsTrouble: false, edits: [], isGuess: false, git: null,
      label: "", started: "", isUnseen: false, team: null,
    };
    this.items.push(run);
    // Continued lines are joined before masking, so that the masker sees the text as it is quoted.
    const joined = toolKind === "shell" ? target.replace(/ ?\\\r?\n */g, " ") : target;
    this.held.hold("target", joined, (text) => (run.target = text), target);
    return run;
  }

  #user({ section, at }: Line, how: UserMessage["how"], words: string, about = ""): UserMessage {
    const message: UserMessage = {
      section,
      at,
      agent: "",
      index: 0,
      turn: 0,
      text: "",
      kind: "user",
      how,
      about: "",
      images: 0,
    };
    this.#lastCommand = null;
    this.items.push(message);
    this.held.hold("user", words, (text) => (message.text = text));
    this.held.hold("user", about, (text) => (message.about = text));
    if (how !== "carried" && words.includes(".md"))
      for (const [path] of words.slice(0, OUTPUT_END).matchAll(MARKDOWN_PATH)) this.#namedFiles.add(endOf(path, 2));
    return message;
  }

  #model({ section, at, agent }: Line, kind: ModelText["kind"], words: string, party = ""): ModelText {
    const said: ModelText = { section, at, agent, index: 0, turn: 0, text: "", kind };
    if (words || kind === "plan" || kind === "thought") this.items.push(said);
    const pool =
      kind === "report" || kind === "brief" ? "output" : kind === "reply" || kind === "description" ? "model" : "user";
    this.held.hold(pool, words, (text) => (said.text = text));
    if (words) this.held.hold("target", party, (text) => (said.party = text));
    return said;
  }

  #notice({ section, at }: Line, kind: Notice["kind"], words = ""): void {
    const notice: Notice = { section, at, agent: "", index: 0, turn: 0, text: "", kind };
    this.items.push(notice);
    this.held.hold("target", words, (text) => (notice.text = text));
  }
}

/** Subagents started from a rewound turn, and those that they started. */
function rewoundAgents({ items, agents }: ConversationListener): Set<string> {
  const launchOf = new Map(
    items.flatMap((item) => (item.kind === "run" && item.started ? [[item.started, item]] : [])),
  );
  const rewound = new Set<string>();
  for (const [agent, { startedAt }] of [...agents].toSorted((a, b) => a[1].startedAt - b[1].startedAt)) {
    // A call names its subagent only once it has returned.
    const launch = launchOf.get(agent) ?? items.findLast((item) => !item.agent && item.at <= startedAt);
    if (launch && (launch.agent ? rewound.has(launch.agent) : launch.section.rewound)) rewound.add(agent);
  }
  return rewound;
}

/** `/model opus` says nothing about the work, but `/compact keep the schema` does. */
const isHousekeeping = (item: Item): boolean =>
  item.kind === "user" && item.how === "local" && (item.text.split(/\s+/).length <= 3 || HANDING_OFF.test(item.text));

const leavesTrace = (item: Item): boolean =>
  item.kind !== "run" ||
  item.edits.length > 0 ||
  item.check !== null ||
  item.commands.some(({ words }) => /^g(?:it|h)$/.test(words[0]!));

function liveItemsOf(listener: ConversationListener): Item[] {
  const rewound = rewoundAgents(listener);
  const delegated = listener.items
    .filter((item) => item.agent && !rewound.has(item.agent) && leavesTrace(item))
    .toSorted((a, b) => a.at - b.at)
    .toReversed();
  const items: Item[] = [];
  for (const item of listener.items) {
    if (item.agent || item.section.rewound || isHousekeeping(item) || (item.kind === "thought" && !item.text)) continue;
    while ((delegated.at(-1)?.at ?? Infinity) < item.at) items.push(delegated.pop()!);
    items.push(item);
  }
  return items.concat(delegated.toReversed());
}

/** Reads a session once, in bounded memory. */
export async function readConversation(
  source: FileSource,
  paths: string[],
  project: string,
  { mask, masker = new Masker(mask), purpose = "" }: Pick<DigestOptions, "mask" | "masker" | "purpose">,
): Promise<Conversation> {
  let listener!: ConversationListener;
  // The reader starts a new table if a file is rewritten under it.
  const reader = new SessionReader(source, () => (listener = new ConversationListener(new HeldText(masker))));
  await reader.read(paths);
  let maskedPurpose = "";
  listener.held.hold("user", purpose, (text) => (maskedPurpose = text));
  listener.finish(reader.unsentIn(paths[0] ?? ""));

  const items = liveItemsOf(listener);
  for (const [index, item] of items.entries()) {
    item.index = index;
    item.turn = item.agent ? (items[index - 1]?.turn ?? 1) : item.section.turn.number;
  }
  return {
    items,
    messages: items.filter((item) => item.kind === "user"),
    runs: items.filter((item) => item.kind === "run"),
    project,
    purpose: maskedPurpose,
    rewoundTurns: reader.table.main?.turns.filter((turn) => turn.rewound).length ?? 0,
    skippedLines: reader.skippedLines,
    mask: (text) => masker.mask(plain(text)),
  };
}
