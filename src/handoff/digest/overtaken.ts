// What the rest of the session has overtaken, since a later conclusion must win.
import { sum } from "d3-array";
import { lastSegmentOf } from "../../basics/project.ts";
import { escapeRegExp } from "../../text/tables.ts";
import type { Candidate } from "./candidates.ts";
import { isTroubled, type Item, type ModelText, type ToolRun } from "./conversation.ts";
import { isEditing } from "./edits.ts";
import type { Hindsight } from "./hindsight.ts";
import { asks } from "./paragraphs.ts";
import type { ChangedFile } from "./changed-files.ts";
import type { Repository } from "./repository.ts";
import { keywordsOf } from "./keywords.ts";
import { labelsIn, optionLabelOf, soundsLikeCorrection } from "./user-words.ts";
import { CONCLUDES, GUESS, LASTING, NAMES_CAUSE, NAMES_FAULT } from "./wording.ts";

/** One of several ways, of which at most one was taken. */
const OFFERED =
  /^(?!.*recommend).*(?:\b(?:option|approach|alternative) [a-e1-5]\b|\b(?:options|possibilities|we can|want to)\b[^.]{0,20}$)|^options\b/i;
const PROPOSED = /\b(?:propos|recommend|suggest|(?:i|you)['’]d |would|could|should|needs?\b)/i;
/** How things were when it was said. */
const AS_IT_STANDS = /\b(?:current(?:ly)?|ongoing|today|right now|at the moment|as it stands)\b|(?:^|\| )status\b/im;
/** The small failures of work in hand, which are fixed before the turn ends. */
const HICCUP =
  /^(?![^]*(?:pre-?existing|flaky|unrelated))[^]*\b(?:tests?|lint(?:er)?|case|import|build|diagnostics?)\b.{0,40}\b(?:fail|error|issue|warning)/i;
/** Thinking aloud. */
const MUSING = /^(?:(?:but|so|oh) )?(?:wait|hold on|actually(?! no\b)|hmm|unless|maybe|i think|the question is)\b/i;
/** What Claude says as it checks that the code still compiles. */
const TIDYING = /^(?=.{0,160}$).*\b(?:imports?|diagnostics?|still used)\b/i;
/** Of a compaction's summary. It holds for as long as the request that the compaction fell in. */
const PENDING_PART = /^Pending Tasks/i;
/** What a reply says is gone or back, by its name or by two words. */
const UNDONE =
  /(?<!\b(?:we|be|is|are|gets?|not|if i) )\b(?:removed|deleted|dropped|reverted|restored|replaced|renamed|inlined)\** (?:(?:the|unused|old|dead) ){0,2}(?:`([^`\n]{5,80})`|(?!(?:from|in|by|and|it|its|all|to|with|as|when|since|an?|for|on|at|that|this|both|the|files?|lines?)\b)([a-z-]{3,20} (?!from|and|for|with|the|that)[a-z-]{3,20})\b)|`([^`\n]{5,80})`[^.`\n]{0,20}\b(?:restored|is gone|(?:was|were) removed)|\bswitch(?:ed|ing) from (?!using)`?([\w-]{5,30})/gi;
/** What was yet to be done, or stood in the way. */
const OPEN =
  /\b(?:not (?:yet|started|tested)|open (?:decisions|questions)|missing|ha(?:s|ve) (?:no|zero)|not (?:built|implemented)|unresolved|gaps?|defects|problems|concerns?|untested|unverified|unfixed|next (?:up|steps?)|remaining|pending|uncommitted|unpushed|(?:will|to) fix|holding off|blocked (?:on|by)|(?:ca|could|did)(?:n['’]?t|nnot| not) (?:\w+ )?(?:verify|test|run|connect|complete|reproduce|add))\b/i;
/** How far a turn had got. */
const UNDERWAY =
  /\b(?:still|remains?|waiting|idle|stuck|will|underway|required|verdict|fail(?:s|ed|ing|ures?)?|yet|so far|task #?\d+)\b/i;
const ROOT_CAUSE = /\broot cause\b/i;
const RETRACTION =
  /\b(?:i was (?:wrong|mistaken|sloppy)|my mistake|my bad|i (?:incorrectly|wrongly|mistakenly)|turns? out|corrections?\b(?= to|:)|retract(?:ed)?|changes the picture|scratch that|red herring|rule[ds]? out|not the (?:cause|problem|issue)|the (?:real|actual) (?:cause|problem|issue|bug|reason)|rever[ts](?:ed)|flipped|(?:renamed|switched|changed) from|superseded?)\b/i;
const COMPLAINT =
  /\bstill\b|(?<!\b(?:if|he|she|they|we|i) )\b(?:does|did)(?:n['’]?t| not) (?:seem to )?(?:work|help|fix)|\bfrom scratch\b|\brevert\b|\b(?:mistake|broken|not? (?:great|good|ideal)|(?:any |an)other (?:option|way|approach)|i (?:actually )?prefer|(?:is|are|be)(?: a bit)? too)\b/i;
/** Lists that give the next session nothing to act on, and the parts of a summary that later work outdates. */
const IDLE_PART =
  /^\W{0,4}(?:strengths|pros:|cons:|positives?\b|what(?:['’]s| is| works| looks) (?:good|well)|(?:sources|test results|test plan):?$|all user messages|current work|optional next step)/i;

/** Claude ticks a plan's boxes with little regard for what was run. */
const TICKED = /^ *- \[x\]/m;

/** In turns. A gap from further back has most likely been closed by the edits since, in whatever words. */
const OPEN_FOR = 3;
/** In characters. A longer text that speaks of a failure says more than that there was one. */
const SHORT_REMARK = 120;
/** In characters. So long a reply sums up a part of the work, though its turn went on. */
const LONG_REMARK = 600;
/** A remark with fewer is small talk. */
const FEWEST_KEYWORDS = 5;
/** Only this many of the names that were last undone are looked for. */
const MOST_UNDONE = 150;
/** Only this many of the last texts with a keyword are compared. */
const MOST_COMPARED = 20;
/** The share of a paragraph's keywords with which a later text touches on its matter, says it anew, or replaces it. */
const [TOUCHED, SAID_ANEW, REPLACED] = [0.2, 0.5, 0.8];

/** Tells whether a text speaks of a function, file or feature that has since been removed, replaced or restored. */
function undoneAmong(items: Item[], files: ChangedFile[]): (text: string, source: Item) => boolean {
  const undone = new Map<string, number>();
  const note = (name: string, { index }: Item): void => {
    const key = name.replace(/\(.*/, "").toLowerCase();
    undone.delete(key);
    if (/^\w.{3,}\w$/.test(key)) undone.set(key, index);
  };
  const follow = (run: ToolRun): void => {
    for (const name of run.declared?.removed ?? []) if (/[a-z][A-Z_]/.test(name)) note(name, run);
    for (const name of run.declared?.added ?? []) undone.delete(name.toLowerCase());
    for (const { path, how } of run.edits) {
      const name = lastSegmentOf(path);
      if (how === "deleted" && name.includes(".")) note(name, run);
      else undone.delete(name.toLowerCase());
    }
  };
  for (const item of items)
    if (item.kind === "run") follow(item);
    else if (item.kind === "reply")
      for (const [, ...names] of item.text.matchAll(UNDONE)) note(names.find(Boolean)!, item);
  // It was only moved.
  for (const name of files.flatMap(({ declared }) => declared.added)) undone.delete(name.toLowerCase());
  if (undone.size === 0) return () => false;
  const names = [...undone.keys()].slice(-MOST_UNDONE).map(escapeRegExp);
  const pattern = new RegExp(`\\b(?:${names.join("|")})\\b`, "g");
  return (text, source) => (text.toLowerCase().match(pattern) ?? []).some((name) => undone.get(name)! > source.index);
}

/** The remarks between calls that name a fault which Claude never acted on, since another fault or the user came first. */
function abandonedAmong(items: Item[]): Set<Item> {
  const abandoned = new Set<Item>();
  let pending: Item | undefined;
  for (const item of items) {
    const isRemark = item.kind === "reply" && items[item.index + 1]?.kind === "run";
    const isFault = isRemark && NAMES_FAULT.test(item.text);
    const isObjection = item.kind === "user" && /^(?:mid-turn|queued|refusal)$/.test(item.how);
    if (pending && (isFault || isObjection)) abandoned.add(pending);
    if (isFault) pending = item;
    else if (item.kind === "user" || (item.kind === "run" && item.edits.length > 0)) pending = undefined;
  }
  return abandoned;
}

const objects = ({ text }: Item): boolean => soundsLikeCorrection(text) || COMPLAINT.test(text.slice(0, 300));

/** The turns whose outcome the user objected to, or Claude took back in its next words. */
function disputedAmong(items: Item[]): Set<number> {
  const said = items.filter(({ kind }) => kind === "user" || kind === "reply");
  const isDisputed = ({ kind }: Item, at: number): boolean => {
    const [next, later] = [said[at + 1], said[at + 2]];
    if (kind !== "reply" || next?.kind !== "user" || next.how !== "prompt") return false;
    const answer = later?.kind === "reply" ? later.text.slice(0, 120) : "";
    return (
      RETRACTION.test(answer) || objects(next) || (/you['’]re (?:absolutely )?right/i.test(answer) && !asks(next.text))
    );
  };
  return new Set(said.filter(isDisputed).map(({ turn }) => turn));
}

type Sequel = { source: Item; text: string };

/** Gives the later statements, edits and objections that have this share of a candidate's keywords. */
function sequelsAmong(items: Item[], candidates: Candidate[]): (candidate: Candidate, share: number) => Sequel[] {
  const holders = new Map<string, Sequel[]>();
  const note = (sequel: Sequel, keywords: string[]): void => {
    for (const keyword of keywords) {
      const sequels = holders.get(keyword) ?? holders.set(keyword, []).get(keyword)!;
      if (sequels.at(-1) !== sequel) sequels.push(sequel);
    }
  };
  for (const candidate of candidates)
    if (/^(?:reply|description)$/.test(candidate.source.kind)) note(candidate, candidate.keywords);
  for (const source of items)
    if (source.kind === "run" && source.declared)
      note({ source, text: "" }, keywordsOf(`${lastSegmentOf(source.target)} ${source.declared.added.join(" ")}`));
    else if (source.kind === "user" && objects(source))
      note({ source, text: "" }, keywordsOf(source.text.slice(0, 300)));
  const rarityOf = (keyword: string): number => 1 / Math.log(2 + (holders.get(keyword)?.length ?? 0));
  return ({ source, keywords }, least) => {
    const shares = new Map<Sequel, number>();
    for (const keyword of keywords)
      for (const later of holders.get(keyword)?.slice(-MOST_COMPARED) ?? [])
        if (later.source.index > source.index) shares.set(later, (shares.get(later) ?? 0) + rarityOf(keyword));
    const whole = sum(keywords, rarityOf);
    return [...shares].flatMap(([later, share]) => (share >= least * whole ? later : []));
  };
}

/** Whether a later call has replaced this part of a document, or all of it. */
function isRewritten({ source, keywords }: Candidate, items: Item[]): boolean {
  const name = lastSegmentOf(source.path!);
  return items.some((run) => {
    const edit = run.kind === "run" && run.index > source.index && run.edits.find(({ path }) => path.endsWith(name));
    if (!edit || !isEditing(run)) return edit && edit.how === "deleted";
    const replaced = run.before.toLowerCase();
    return !replaced || keywords.filter((keyword) => replaced.includes(keyword)).length >= REPLACED * keywords.length;
  });
}

/** Whether it describes an option that the user's next words chose by its label. */
function isPicked({ source, leads, text }: Candidate, items: Item[]): boolean {
  const label = optionLabelOf(leads.findLast(optionLabelOf) ?? text);
  const next = label && items.find((item) => item.kind === "user" && item.index > source.index);
  return next ? source.kind === "reply" && !asks(next.text) && labelsIn(next.text).join() === label : false;
}

/** Tells whether a candidate can no longer be relied on. */
export function overtakenAmong(
  all: Item[],
  candidates: Candidate[],
  hindsight: Hindsight,
  { files, dropped }: Repository,
): (candidate: Candidate) => boolean {
  const items = all.slice(candidates[0]?.source.index ?? all.length);
  const [isUndone, abandoned, disputed] = [undoneAmong(items, files), abandonedAmong(all), disputedAmong(items)];
  const sequelsOf = sequelsAmong(items, candidates);
  const lastPass = items.findLast((item) => item.kind === "run" && item.check && !isTroubled(item))?.index ?? -1;
  // A commit's message follows its call.
  for (const { index } of dropped) if (all[index + 1]?.kind === "description") abandoned.add(all[index + 1]!);

  // "Wait" takes back what stands before it.
  const doubted = new Set(
    candidates.filter((each, at) => hindsight.isInterim(each.source) && MUSING.test(candidates[at + 1]?.text ?? "")),
  );

  const isSpentReply = (reply: ModelText): boolean =>
    disputed.has(reply.turn) ||
    // Talk that keeps naming what is gone is about that in its other paragraphs too.
    (hindsight.precedesEdits(reply) &&
      hindsight.paragraphsOf(reply).filter(({ text }) => isUndone(text, reply)).length > 1);

  /** From the middle of a turn, only a cause, a decision or a fact about the code lasts. */
  const isPassing = ({ source, text, keywords }: Candidate, said: string): boolean =>
    [MUSING, TIDYING].some((cue) => cue.test(text)) ||
    AS_IT_STANDS.test(said) ||
    (HICCUP.test(text) && source.index < Math.max(lastPass, hindsight.unfinished)) ||
    (source.index < hindsight.unfinished && (OPEN.test(said) || UNDERWAY.test(said))) ||
    !(
      NAMES_CAUSE.test(said) ||
      CONCLUDES.test(said) ||
      source.text.length >= LONG_REMARK ||
      (keywords.length >= FEWEST_KEYWORDS && (source.index > hindsight.unfinished || text.includes("`")))
    );

  return (candidate) => {
    const { source, leads, text } = candidate;
    if (source.path)
      return TICKED.test(text) || leads.some((lead) => IDLE_PART.test(lead)) || isRewritten(candidate, items);
    if (!hindsight.isOld(source)) return false;
    const said = [...leads, text].join("\n");
    if (abandoned.has(source) || doubted.has(candidate) || (source.kind === "reply" && isSpentReply(source)))
      return true;
    if (isUndone(said, source) && !ROOT_CAUSE.test(text)) return true;
    const isChosen = isPicked(candidate, all);
    if ([...leads, text].some((each) => IDLE_PART.test(each) || (!isChosen && OFFERED.test(each)))) return true;
    if (PENDING_PART.test(said)) return source.index < hindsight.unfinished;
    const sequels = sequelsOf(candidate, TOUCHED);
    const isTakenBack = (later: Sequel): boolean =>
      later.source.kind === "user" ||
      RETRACTION.test(later.text) ||
      (later.source.turn > source.turn
        ? ROOT_CAUSE.test(said) && ROOT_CAUSE.test(later.text)
        : hindsight.isRemark(source) && NAMES_FAULT.test(said) && NAMES_FAULT.test(later.text));
    const isTalk = hindsight.precedesEdits(source);
    const isEditedSince = isTalk || hindsight.isReworked(source);
    if (sequels.some(isTakenBack) || (source.kind === "report" && isTalk && sequels.length > 0)) return true;
    if (source.kind === "plan") return isTalk && leads.some((lead) => AS_IT_STANDS.test(lead));
    if (isChosen) return false;
    // One lasting item doesn't keep a list of gaps true.
    if (LASTING.test(said) && !OPEN.test(leads.join("\n"))) return false;
    return (
      GUESS.test(said) ||
      (hindsight.isInterim(source) && (isPassing(candidate, said) || sequelsOf(candidate, SAID_ANEW).length > 0)) ||
      // What it announces is not quoted.
      (/^[^`]{0,80}:$/.test(text) && !candidate.paragraphs[0]!.isStressed) ||
      (HICCUP.test(said) && (source.kind === "summary" || (text.length < SHORT_REMARK && source.index < lastPass))) ||
      (isEditedSince && AS_IT_STANDS.test(said)) ||
      (isTalk && source.turn < all.at(-1)!.turn - OPEN_FOR && OPEN.test(said)) ||
      (sequels.length > 0 && (OPEN.test(said) || (isEditedSince && PROPOSED.test(said))))
    );
  };
}
