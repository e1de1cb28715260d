// Tells a model's lasting statements from its narration, guesses and passing remarks, by their English wording.
import { asks, type Paragraph, sentencesOf } from "./paragraphs.ts";

/** Claude saying what it will do next, which the next lines of the transcript make stale. */
const NARRATION =
  /^(?:(?:now|next|first|so|ok(?:ay)?|good|great|then|also|meanwhile|finally)\W{1,3}){0,2}(?:let me|let['’]s|i['’]ll|i will|i['’]m (?:going to|using|now)|i (?:now )?(?:need to|have (?:all|the full|everything|enough|a (?:clear|complete|good)))|(?:still )?waiting|(?:run|update|commit|check|clean|mov|start|sett)(?:n?ing|ting)? (?!is|was|[0-9a-f]{7})|report back|want me to|would you like|shall i|should i|do you want|what (?:do|would) you|you are (?:the|an?|\w+ing))\b|^(?:good|great|perfect|excellent|sure|(?:status: )?done|ok(?:ay)?|got it|understood|right|(?:good|great|fair) (?:question|call|catch|point|idea)|you['’]re (?:absolutely )?right)[.!]?$/i;
/** Why a step is needed stays true after it is taken. */
const GIVES_REASON = /\b(?:because|since|so that|to avoid|otherwise|rather than|instead of)\b|.{40} — .{30}/i;
/** "Now the hook" before a call. In a summing-up, "now" says how things have become. */
const NEXT_UP = /^(?:(?:so|ok(?:ay)?|good|great)\W{1,3})?now (?!that|it|we|the \w+ \w+s\b)/i;
/** True when it was said, and seldom for long: who is at work, and whose move it is. */
const PASSING =
  /\b(?:(?:is|are|['’]s) (?:now |still |currently |up and )?(?:(?:re-)?running|idle|working|being \w+ed|processing|requesting|back|in\b(?! \S))|ready (?:for (?:your|review|merge)|to (?:merge|push|move|start|kick))|when(?:ever)? you(?:['’]re| are| want| like)|whenever you|let me know|standing by|in progress|reported back|(?:agents?|teammates?|reviewers?|team) (?:\w+ ){0,2}(?:shut down|wound down|running|done)|shutdown requests?|(?:spawn|launch|dispatch)(?:ed|ing)|(?:committed|squashed(?: clean)?) as|working tree is clean|(?:not|nothing)(?: \w+){0,2} (?:committed|pushed)(?: yet)?\W*$)|\| (?:Running|Idle)\b|^(?:it will|try \w+ing|go ahead and)\b|\bto push\W*$|(?:,| [-—]) (?:i['’]ll|let me)\b/i;
export const GUESS =
  /\b(?:likely|probably|might|maybe|perhaps|possibly|possibilit(?:y|ies)|could be|may (?:be|have)|i suspect|my guess|seems?|suggests|potential|looks like|hypothes[ie]s)\b/i;
const FAULT =
  "root cause|found (?:it|the)|there it is|the (?:real |actual )?(?:bug|problem|issue|cause|culprit|fix) (?:is|was)";
/** Of several such remarks on one matter in a turn, the earlier ones were tried and did not help. */
export const NAMES_FAULT = new RegExp(`\\b(?:${FAULT}|fix:)`, "i");
export const NAMES_CAUSE = new RegExp(
  `\\b(?:${FAULT}|the (?:real |actual )?reason (?:is|was)|turns? out|caused by|confirm(?:s|ed)|that['’]s why|because)\\b`,
  "i",
);
/** What stays true though the work goes on. */
export const LASTING =
  /\b(?:root cause|found (?:it|the)|deliberate(?:ly)?|intentional(?:ly)?|by design|on purpose|out of scope|backlog|pre-?existing|(?<!-)limitation)\b/i;
/** What makes a remark in a discussion its outcome. */
export const CONCLUDES = new RegExp(
  `${LASTING.source}|\\b(?:there it is|the (?:bug|problem|cause|culprit|fix) (?:is|was)|caused by|confirm(?:s|ed)|decided|decisions?|agreed?|chose|locked|finali[sz]ed|in scope)\\b`,
  "i",
);
const SHORT_ITEM = 200;

/** A paragraph without what Claude was only about to do. An old one also loses its questions and passing states. */
export function substanceOf({ text, shape }: Paragraph, isOld: boolean, isBeforeCall: boolean): string {
  if (shape === "heading" && /^status: \w+$/i.test(text)) return "";
  if (shape !== "prose") return isOld && shape === "item" && PASSING.test(text) && text.length < SHORT_ITEM ? "" : text;
  const isStale = (sentence: string): boolean =>
    (NARRATION.test(sentence) && !(GIVES_REASON.test(sentence) && !asks(sentence))) ||
    (isBeforeCall && NEXT_UP.test(sentence)) ||
    (isOld && (PASSING.test(sentence) || (sentence.endsWith("?") && asks(sentence))));
  const sentences = sentencesOf(text);
  // What follows a guess rests on it.
  const guess = isOld && isBeforeCall ? sentences.findIndex((sentence) => GUESS.test(sentence)) : -1;
  return sentences
    .slice(0, guess > 0 ? guess : undefined)
    .filter((sentence) => !isStale(sentence))
    .join(" ");
}
