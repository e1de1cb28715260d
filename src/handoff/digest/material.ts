// All that a handoff, its record or a reminder could say, worked out once, and the parts that they have in common.
import { type SessionFacts, workingFolderOf } from "../../basics/session.ts";
import { formatCounted, formatSome } from "../../text/format.ts";
import { type Candidate, candidatesOf } from "./candidates.ts";
import {
  type Conversation,
  type Declared,
  isReply,
  type ModelText,
  type ToolRun,
  type UserMessage,
} from "./conversation.ts";
import { oneLine } from "./draft.ts";
import { Hindsight } from "./hindsight.ts";
import { overtakenAmong } from "./overtaken.ts";
import { type Progress, progressOf } from "./progress.ts";
import { type ChangedFile, shortPath } from "./changed-files.ts";
import type { Commit } from "./commits.ts";
import { type Repository, repositoryOf } from "./repository.ts";
import { relevanceTo } from "./keywords.ts";
import { firmnessOfMessage, liftOf, type Phrase, phrasesOf } from "./user-words.ts";

export interface Words {
  message: UserMessage;
  phrases: Phrase[];
  firmness: number;
  /** What Claude said just before. */
  reply: ModelText | undefined;
}

export interface Material extends Conversation {
  facts: SessionFacts;
  /** The user's messages. Of those that were sent twice, or sent again with more, only the last. */
  words: Words[];
  progress: Progress;
  repository: Repository;
  hindsight: Hindsight;
  candidates: Candidate[];
  isOvertaken(candidate: Candidate): boolean;
  /** How much of what the next session is for these keywords touch on, from 0 to 1. */
  relevanceOf(keywords: string[]): number;
}

/** What a command line has for the eye alone: banners, comments and redirected errors. */
const PADDING = /(?<=^|&& |; )echo "(?:[-=]{3}[^"$\n]*)?"(?: && |; |\n)|^# .*\n| 2>(?:&1|\/dev\/null)/gm;
const MOST_NAMES = 7;
const HOW: Partial<Record<UserMessage["how"], string>> = {
  "mid-turn": ", while Claude worked",
  queued: ", then queued for Claude",
  answer: ", answering",
  refusal: ", refusing",
  approval: ", allowing",
};
const SPEAKERS: Record<ModelText["kind"], string> = {
  reply: "Claude",
  thought: "Claude's thinking, not yet said or checked",
  brief: "What Claude asked of another agent",
  report: "Another agent's report",
  description: "From a commit or pull request",
  summary: "Claude's summary at a compaction",
  handoff: "An earlier handoff",
  recap: "Claude's recap",
  plan: "Claude's plan",
  document: "Written to",
  file: "From the file that the user pointed to",
};
const OUTCOMES: Record<ToolRun["outcome"], string> = {
  ok: "",
  failed: " (error)",
  refused: " (stopped by the user)",
  background: " (in the background)",
  unanswered: " (no result recorded)",
};

function wordsOf({ items }: Conversation): Words[] {
  const all = new Map<string, Words>();
  let [reply, previous]: [ModelText | undefined, string] = [undefined, ""];
  for (const item of items) {
    if (isReply(item)) reply = item;
    if (item.kind !== "user") continue;
    // "Yes" twice answers two questions.
    const key = item.text.length > 20 || item.how === "command" ? item.text + item.about : `${item.index}`;
    const isResent = !reply && previous.length > 20 && item.text.startsWith(previous);
    const phrases = phrasesOf(item);
    const words = {
      message: item,
      phrases,
      firmness: firmnessOfMessage(item, phrases),
      reply: isResent ? all.get(previous)?.reply : reply,
    };
    all.delete(isResent ? previous : key);
    all.set(key, words);
    [reply, previous] = [undefined, item.text];
  }
  const kept = [...all.values()];
  for (const [at, words] of kept.entries()) {
    const lift = words.firmness === 2 && liftOf(words.message);
    if (lift && kept.slice(at + 1, at + 20).some(({ message }) => lift.test(message.text))) words.firmness = 1;
  }
  return kept;
}

export function materialOf(conversation: Conversation, facts: SessionFacts): Material {
  const { items, purpose } = conversation;
  const progress = progressOf(conversation, facts.turnOpen);
  const repository = repositoryOf(conversation);
  const hindsight = new Hindsight(items, progress);
  const candidates = candidatesOf(conversation, hindsight);
  return {
    ...conversation,
    facts: { ...facts, cwd: workingFolderOf(facts) },
    words: wordsOf(conversation),
    progress,
    repository,
    hindsight,
    candidates,
    isOvertaken: overtakenAmong(items, candidates, hindsight, repository),
    relevanceOf: relevanceTo(
      purpose,
      candidates.map(({ keywords }) => keywords),
    ),
  };
}

export function labelOfMessage({ how, about, images, turn }: UserMessage, project: string): string {
  if (how === "carried") return "- From an earlier handoff:";
  const call = (): string => oneLine(withinProject(about.replace(/\\\n\s*/g, ""), project), 120);
  const subject = about && ` "${how === "answer" ? oneLine(about, 360) : call()}"`;
  return `- Turn ${turn}${HOW[how] ?? ""}${subject}${images > 0 ? `, with ${formatCounted(images, "image")}` : ""}:`;
}

export const labelOfSpeaker = ({ kind, verdict, party }: ModelText): string =>
  SPEAKERS[kind] +
  (party ? ` (${oneLine(party, 60)})` : "") +
  (kind === "plan" ? `, ${verdict ? `which the user ${verdict}` : "not yet approved"}` : "");

export function labelOfText(text: ModelText, { hindsight, progress, project, mask }: Material): string {
  // The steps are printed first, and may have overturned it.
  const isBeforeSteps =
    !/^(?:thought|file)$/.test(text.kind) &&
    text.index > hindsight.unfinished &&
    text.index < (progress.lastReplies.at(-1)?.index ?? -1);
  const caveat =
    hindsight.precedesEdits(text) || hindsight.isReworked(text)
      ? "Said before later edits"
      : isBeforeSteps && "From before Claude's last remarks";
  const file = text.path
    ? `${text.kind === "file" ? "," : ""} ${oneLine(shortPath(mask(text.path), project).replace(/^.*[/\\](?=memory[/\\])/, ""), 160)}`
    : "";
  return `- ${[`Turn ${text.turn}`, text.kind !== "reply" && labelOfSpeaker(text) + file, caveat].filter(Boolean).join(". ")}:`;
}

/** With paths given from the project's folder. */
export function withinProject(text: string, project: string): string {
  // Further on, the same `cd` comes back from another folder.
  const opening = [`cd ${project} && `, `cd ${project}\n`].find((each) => text.startsWith(each)) ?? "";
  return project ? text.slice(opening.length).replaceAll(`${project}/`, "") : text;
}

export function describeRun(run: ToolRun, { project, mask }: Conversation, limit: number): string {
  const isFile = run.toolKind === "read" || run.toolKind === "edit";
  const target = isFile ? shortPath(run.target, project) : withinProject(run.target, project);
  const tool = oneLine(/^\w+$/.test(run.tool) ? run.tool : mask(run.tool), 60);
  const call = `${tool}${run.agent && " by a subagent"}${OUTCOMES[run.outcome]}`;
  if (!target || run.toolKind === "plan") return call;
  const words = run.toolKind === "shell" ? target.replace(PADDING, "") : target;
  const label = words.length > limit && run.label ? `, to "${oneLine(run.label, 80)}"` : "";
  return `${call}${label}: ${oneLine(words, limit - label.length / 2)}`;
}

export function describeNames({ added, removed }: Declared): string {
  // Tests have long names, and many.
  const some = (names: string[]): string => {
    const others = names.filter((name) => !/^test/i.test(name));
    const tests = names.filter((name) => /^test/i.test(name));
    return formatSome([...others, ...tests], Math.min(MOST_NAMES, others.length + 2));
  };
  return [added.length > 0 && `wrote ${some(added)}`, removed.length > 0 && `removed ${some(removed)}`]
    .filter(Boolean)
    .join("; ");
}

export function describeFile({ path, how, isGuess, declared }: ChangedFile): string {
  const notes = [how !== "changed" && how, isGuess && "going by a command"].filter(Boolean).join(", ");
  const names = how === "deleted" ? "" : describeNames(declared);
  return path + (notes && ` (${notes})`) + (names && `: ${names}`);
}

export const describeCommit = ({ hash, subject }: Commit): string => `${hash} ${subject}`.trim();
