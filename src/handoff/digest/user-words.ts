// Tells the user's rules from their requests, and what they typed from what they pasted.
import type { UserMessage } from "./conversation.ts";
import { CUT } from "./held-text.ts";
import { keywordsOf } from "./keywords.ts";
import { asks, type Paragraph } from "./paragraphs.ts";

/** A sentence or a line of a message. */
export interface Phrase {
  text: string;
  /** What stood between it and the one before. */
  gap: string;
  isPasted: boolean;
  /** How much it sounds like a lasting rule, from 0 to 2. */
  firmness: number;
}

const ORDER =
  /^\W{0,4}(?:(?:and|but|also|please|just),? ){0,2}(?:always|never|don['’]?t|do not|from now on|remember)\b/i;
const STRONG =
  /\b(?:(?<!\b(?:to|is|are|was|were|it|that|which|will|would|has|have) )(?:always|never)(?! \w+(?:ed|[^su]s)\b)|(?<!\b(?:i|we|they|that|which|still|you) )(?:don['’]?t|do not)|(?:don['’]?t|do not) (?:want|like|need)|must|from now on|going forward|every time|(?<!\b(?:should|i|you|not) )remember|no more|the rules? (?:is|are)|niemals|immer|jamais|toujours|nunca|siempre|sempre)\b|ないで|必ず|禁止|絶対|常に|不要|必须|始终|하지 마|항상|всегда|никогда/i;
const WEAK =
  /\b(?:should(?:n['’]?t| not)|only|avoid|instead|prefer|stop|keep|make sure|ensure|rather than|without|until|wrong|nicht|i(?:['’]d| would)? (?:like|want|expect)|commits?|branch|tests? first)\b|^\W{0,9}(?:no|use|leave)\b/i;
const CORRECTION =
  /^\W{0,4}(?:(?:no|nope)(?!.{0,30}\b(?:fine|need|thanks|worries)\b)|not(?! sure)|wait(?! for)|stop|actually|wrong|that(?:['’]?s| is) (?:not|wrong)|this is (?:not|wrong)|i (?:meant|said|didn['’]?t)|you (?:missed|forgot|didn['’]?t))\b/i;
const ASSENT =
  /^\W?(?:yes|yeah|yep|ok(?:ay)?|sure|go(?: ahead| on)?|do (?:it|that|both)|agreed|approved|lgtm|continue|proceed|(?:looks|sounds|this is) (?:good|great))\b/i;
/** "Ok" before a new request agrees to nothing. */
const MOVES_ON = /^ok(?:ay)?\W+(?:can|could|now|i)\b/i;
/** Holds only until the user asks for the work. */
const NOT_YET =
  /\b(?:don['’]?t|do not) (?:(?:fix|change|edit|implement|modify|do|write|make) (?:anything|any (?:code|changes))\W*(?:$|but|just|only|yet)|.{1,40}\byet\b)/i;
const PICKED =
  /(?<=(?:^|\b(?:option|approach|do|with|try|take|pick|and|yes,?) |[#(])(?:\d ?[+&,] ?){0,8})([1-9b-e]|a(?=$|[.,:)]| and| [-—]))(?![\w'’/-]|\.\d)/gi;
/** The start of a line of a log, a stack trace, a terminal or source code. */
const MACHINE_LINE = /^(?:\s{4,}\S|\s*(?:[[{}<$❯+@|]|at |-{1,2}\w|\d[\d:/T.-]{7}|[\w.]+=|[a-z_]+: ))|[{};\\]\s*$/;
/** A word or two. In a script without spaces, so little can be a whole sentence. */
const LABEL = /^(?![-*•]|\d+[.)]|.*[\u3040-\u9fff])\S{1,20}(?: \S{1,20})?$/;
const LINK_ITEM = /^[-*•] \[[^\]]+\]\(\S+\)\s*$/;
/** Reads as an order, but is printed on pages, mail and dialogs. */
const SMALL_PRINT =
  /^\W{0,4}(?:please )?(?:don['’]?t|do not) (?:(?:sell|share) (?:or share )?my personal|reply to this e|(?:show|ask)(?: me| this)? again\W*$)/i;
const FEWEST_LABELS = 5;
/** People rarely type more than this. The rules in a longer message are mostly someone else's. */
const LONGEST_TYPED = 2000;
const LONGEST_PHRASE = 400;
/** A cut that saves less than this is not worth what it may take from the meaning. */
const SLACK = 1.25;
const PASTED_LINES = 5;
const BARE = 60;

export const soundsLikeAssent = (text: string): boolean => ASSENT.test(text);
export const soundsLikeCorrection = (text: string): boolean => CORRECTION.test(text);

/** "Can you…?" is a request. */
export const isQuestion = (text: string): boolean =>
  /\?[\s\p{Emoji_Presentation}]*$/u.test(text) && !/\b(?:can|could) (?:you|we)\b/i.test(text);

const lengthOf = (phrases: Phrase[]): number => phrases.reduce((sum, { text }) => sum + text.length, 0);

function firmnessOf(sentence: string, isOwn: boolean): number {
  if (NOT_YET.test(sentence)) return 1;
  if (ORDER.test(sentence) && !/\bdon['’]?t (?:we|you|i|they)\b/i.test(sentence)) return 2;
  if (!isOwn || isQuestion(sentence) || /^why\b/i.test(sentence)) return 0;
  return STRONG.test(sentence) && !sentence.includes("?") ? 2 : Number(WEAK.test(sentence));
}

function looksPasted(line: string): boolean {
  const words = line.replace(/https?:\S+|`[^`]*`|@\S+/g, "link");
  return (
    MACHINE_LINE.test(line) ||
    SMALL_PRINT.test(line) ||
    words.replace(/[\p{L}\p{M}\s,.'’、。，：（）「」]|\*\*/gu, "").length > Math.max(6, words.length * 0.2)
  );
}

export function phrasesOf({ text }: UserMessage): Phrase[] {
  const phrases: Phrase[] = [];
  const shapes = new Set<string>();
  let [isFenced, gap, links] = [false, "", 0];
  for (const line of text.split("\n")) {
    const isFence = /^\s*```[^`]*$/.test(line);
    isFenced = isFenced !== isFence;
    // A list with so many bare links is a web page's menu, and so are its other items.
    links = /^[-*•] /.test(line) ? links + Number(LINK_ITEM.test(line)) : 0;
    if (isFence || !line.trim()) {
      if (phrases.length > 0) gap = "\n\n";
      continue;
    }
    // A log says the same again and again, with other figures.
    const shape = line.slice(0, 24).replace(/\d+/g, "0");
    const isPasted = isFenced || links >= FEWEST_LABELS || shapes.has(shape) || looksPasted(line);
    shapes.add(shape);
    const sentences = isPasted
      ? [line]
      : line.split(/(?<=(?:[\p{L})]| \d{1,9})[.!?]{1,3} )(?<!\b(?:vs|e\.g|i\.e)\. )(?=\S)|(?<=[。！？])/u);
    for (const sentence of sentences)
      for (const part of sentence.length > LONGEST_PHRASE
        ? sentence.match(/[^]{1,200}(?: |$)|[^]{1,200}/gu)!
        : [sentence]) {
        phrases.push({ text: part, gap, isPasted, firmness: 0 });
        gap = "";
      }
    gap = "\n";
  }
  // A screen that was copied comes as one label after another.
  const labels = phrases.map(
    (phrase) => phrase.gap !== "" && LABEL.test(phrase.text) && !firmnessOf(phrase.text, true),
  );
  for (let end = FEWEST_LABELS; end <= phrases.length; end += 1)
    if (labels.slice(end - FEWEST_LABELS, end).every(Boolean))
      for (const phrase of phrases.slice(end - FEWEST_LABELS, end)) phrase.isPasted = true;
  // A few words in the thick of a paste are part of it.
  for (const [index, phrase] of phrases.entries())
    phrase.isPasted ||=
      phrase.gap === "\n" &&
      !ORDER.test(phrase.text) &&
      Boolean(phrases[index - 1]?.isPasted && phrases[index + 1]?.isPasted);
  const typed = phrases.filter(({ isPasted }) => !isPasted);
  const isOwn = lengthOf(typed) <= LONGEST_TYPED;
  for (const [index, phrase] of typed.entries())
    phrase.firmness = firmnessOf(phrase.text, isOwn || index < 2 || index >= typed.length - 2);
  return phrases;
}

/** If a message only says not to commit, push or merge: a pattern for the later request that lifts that. */
export function liftOf({ text }: UserMessage): RegExp | undefined {
  const held = /\b(?:don['’]?t|do not) (commit|push|merge)(?: it| this| that)?\W*$/i.exec(text.slice(-BARE))?.[1];
  return held ? new RegExp(`^(?:\\w{1,6}\\W{1,2})?(?<!(?:not|never|dont) )${held}\\b`, "i") : undefined;
}

/** 2 for a rule or a correction, and 1 for a request that may hold one. */
export function firmnessOfMessage({ how, text }: UserMessage, phrases: Phrase[]): number {
  if ((how === "refusal" && !isQuestion(text)) || how === "local" || soundsLikeCorrection(text)) return 2;
  return phrases.reduce((most, { firmness }) => Math.max(most, firmness), 0);
}

/** What to keep of a message within about `limit` characters: its ends, its rules, the rest that was typed, then the pasted. */
export function shorten(phrases: Phrase[], limit: number): Set<Phrase> {
  if (lengthOf(phrases) <= limit * SLACK) return new Set(phrases);
  const typed = phrases.filter(({ isPasted }) => !isPasted);
  const pasted = phrases.filter(({ isPasted }) => isPasted);
  const kept = new Set<Phrase>();
  const seen = new Set<string>();
  let room = limit;
  const keep = (some: (Phrase | undefined)[], skips: boolean): void => {
    for (const phrase of some) {
      if (!phrase || kept.has(phrase) || seen.has(phrase.text)) continue;
      if (phrase.text.length > room && kept.size > 0) {
        if (skips) continue;
        return;
      }
      kept.add(phrase);
      seen.add(phrase.text);
      room -= phrase.text.length + 2;
    }
  };
  keep(
    [
      ...typed.filter(({ firmness }) => firmness === 2),
      typed[0],
      // "That's great." only leads up to the request.
      typed[0] && typed[0].text.length < BARE / 3 ? typed[1] : undefined,
    ],
    true,
  );
  // What stands above may be someone else's prose, and the closing line what the user makes of it.
  const closing = phrases
    .slice(phrases.findLastIndex(({ gap }) => gap))
    .filter((each) => !each.isPasted && !kept.has(each));
  const isWhole = phrases.some(({ gap }) => gap) && lengthOf(closing) <= Math.min(limit, LONGEST_PHRASE);
  if (isWhole) room = Math.max(room, lengthOf(closing) + 2 * closing.length);
  keep([...(isWhole ? closing : []), typed.at(-1), ...typed.filter(({ firmness }) => firmness === 1)], true);
  keep(typed, false);
  room = Math.min(room, Math.max(LONGEST_PHRASE, limit * 0.8 - 400));
  keep([pasted.find(({ text }) => /error|fail|panic|exception/i.test(text))], false);
  keep(
    limit > LONGEST_TYPED ? pasted : pasted.slice(0, limit > LONGEST_TYPED / 2 || kept.size === 0 ? PASTED_LINES : 0),
    false,
  );
  return kept;
}

/** The phrases that `isKept`, as they were written, with a mark where any are missing. */
export function joinPhrases(phrases: Phrase[], isKept: (phrase: Phrase) => boolean): string {
  let [text, isCut] = ["", false];
  for (const phrase of phrases) {
    if (isKept(phrase)) text += (isCut ? `${phrase.gap ? "\n" : " "}` : phrase.gap) + phrase.text;
    else if (!isCut) text = `${text.trimEnd()} ${CUT}`;
    isCut = !isKept(phrase);
  }
  return text.trim();
}

/** The options that a message picks or answers by their labels, such as "b", "option 2" or a numbered list. */
export function labelsIn(text: string): string[] {
  const numbered = [...text.matchAll(/(?:^|, )(\d)[.):] /gm)].map(([, label]) => label!);
  if (numbered.length > 1 && /^.{0,40}?\b\d[.):] /.test(text)) return numbered;
  const picks = text.length > 2 * BARE ? [] : [...text.matchAll(PICKED)];
  return picks.map(([, label]) => label!.toLowerCase());
}

export const optionLabelOf = (text: string): string | undefined =>
  /^\W{0,3}(?:(?:option|approach|plan) )?\(?([1-9a-e])(?:[.):\]]| [—–(-])/i.exec(text)?.[1]?.toLowerCase();

export const picksOption = ({ text }: UserMessage): boolean => labelsIn(text).length > 0;

/** Whether it says little without the reply before it. */
export const isBare = (message: UserMessage): boolean =>
  message.how === "prompt" &&
  (picksOption(message) ||
    (!message.text.endsWith("?") &&
      message.text.length < (ASSENT.test(message.text) && !MOVES_ON.test(message.text) ? 2 * BARE : BARE / 2)));

/** A numbered line that says much, and nothing of the item with its number, is from another list. */
function answers(text: string, item: Paragraph): boolean {
  const line = text.split("\n").find((each) => optionLabelOf(each) === optionLabelOf(item.text));
  const [own, its] = [keywordsOf(line ?? ""), keywordsOf(item.text)];
  return (
    asks(item.text) ||
    own.length < 4 ||
    own.filter((keyword) => its.includes(keyword)).length >= Math.min(3, own.length / 2)
  );
}

/** What a bare message answers, out of the reply before it: the options that it names, and the closing question. */
export function questionOf({ text }: UserMessage, reply: Paragraph[]): Paragraph[] {
  const labels = labelsIn(text);
  const labelled = (label: string): Paragraph[] => reply.filter((each) => optionLabelOf(each.text) === label);
  // A reply may number its steps as well as its questions, and several numbered answers are to the questions.
  const questions = labels.flatMap((label) => labelled(label).findLast((each) => asks(each.text)) ?? []);
  const picked = questions.length > 1 ? questions : labels.flatMap((label) => labelled(label).at(-1) ?? []);
  if (picked.length > 0 && !picked.some((item) => answers(text, item))) return [];
  const prose = reply.filter(({ shape }) => shape !== "code");
  // A list's last item would read as the only one that was agreed to.
  const unlessItem = (paragraph?: Paragraph): Paragraph | undefined =>
    paragraph?.shape === "item" ? undefined : paragraph;
  // An offer need not be put as a question.
  const question =
    reply
      .slice(-4)
      .findLast((paragraph) =>
        paragraph.shape === "code" ? /\?(?: \S+)?$/.test(paragraph.text) : asks(paragraph.text),
      ) ?? (ASSENT.test(text) ? unlessItem(prose.at(-1)) : undefined);
  // "Shall I?" needs what stands before it.
  const before =
    question && picked.length === 0 && question.text.length < BARE ? prose[prose.indexOf(question) - 1] : undefined;
  const wanted = new Set([
    ...picked,
    // An option's title says little without its first paragraph.
    ...picked.map((title) => (title.shape === "heading" ? prose.find(({ lead }) => lead === title) : undefined)),
    unlessItem(before),
    picked.length > 1 || (picked.length > 0 && question?.shape === "item") ? undefined : question,
  ]);
  return reply.filter((paragraph) => wanted.has(paragraph));
}
