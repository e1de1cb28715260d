// A file's response lines are alike but for their ids, time, content and token counts. So one is parsed, and the others
// are compared with it. Their content is only searched for its end and for damage.
import { type LineOrigin, type Links, readResponseLine, type ResponseLine } from "../calls.ts";
import { parseText, textOf } from "../fields.ts";
import { afterNested, textBetween, valueBetween } from "./bytes.ts";
import { learnEnding, readEnding } from "./endings.ts";
import { Needles } from "./needles.ts";
import { DAMAGE } from "./shortcut.ts";
import { openKeys, Template } from "./template.ts";

/** A line up to its content, with no object but the message. */
const OPENING = /^\{"parentUuid":[^{}]*,"message":\{(?:[^{}]*?,)?"id":"[\w-]+"[^{}]*,"content":\[$/;
const CONTENT_START = new Needles(['"content":[{"']);
const CONTENT_END = '],"stop_reason":';
const IN_CONTENT = new Needles([CONTENT_END, ...DAMAGE]);
const IDS = openKeys(
  /parentUuid|id|uuid|timestamp|requestId|requestRef|apiBlockIndex|thinkingDisplay|attribution\w+|\w+Ms/,
);

export class ResponseReader {
  readonly #origin: LineOrigin;
  /** The latest line that was parsed, and its text before its content and after its message. */
  #known: { line: ResponseLine; opening: Template; closing: Template; links: Links } | null = null;

  constructor(origin: LineOrigin) {
    this.#origin = origin;
  }

  /** Parses a line that is likely a response, but for its content. Null if it is none, or is unusual or damaged. */
  parse(view: DataView, start: number, end: number): ResponseLine | null {
    if (!CONTENT_START.find(view, start, end)) return null;
    const contentAt = CONTENT_START.foundAt + '"content":'.length;
    if (IN_CONTENT.find(view, contentAt, end) !== CONTENT_END) return null;
    const contentEnd = IN_CONTENT.foundAt;
    if (afterNested(view, contentAt, end) !== contentEnd + 1) return null;
    const [opening, rest] = [textBetween(view, start, contentAt + 1), textBetween(view, contentEnd, end)];
    const fields = OPENING.test(opening) ? parseText(opening + rest) : null;
    if (fields?.type !== "assistant" || fields.attachment !== undefined) return null;
    const content = (): unknown => valueBetween(view, contentAt, contentEnd + 1);
    const line = { ...readResponseLine(fields, this.#origin), content };

    const messageEnd = rest.lastIndexOf("}", rest.length - 2) + 1;
    const closing = new Template(rest.slice(messageEnd), IDS);
    const isOpen = (key: string): boolean => closing.keys.includes(key) === key in fields;
    const objects = Object.values(fields).filter((value) => value instanceof Object);
    const hasLateModel = line.circumstances.model !== "" && !opening.includes('"model":');
    if (objects.length === 1 && !hasLateModel && ["uuid", "timestamp", "requestId"].every(isOpen)) {
      const first = new Template(opening, IDS);
      const links = { uuid: () => textOf(closing.get("uuid")), parent: () => first.get("parentUuid") };
      this.#known = { line, opening: first, closing, links };
      learnEnding(rest.slice(0, messageEnd));
    }
    return line;
  }

  /** Null unless the line is like the latest that was parsed. */
  readAlike(view: DataView, start: number, end: number): ResponseLine | null {
    if (!this.#known) return null;
    const { line, opening, closing, links } = this.#known;
    const contentAt = opening.match(view, start, end) - 1;
    if (contentAt < 0 || IN_CONTENT.find(view, contentAt, end) !== CONTENT_END) return null;
    // A look-alike of the content's end, within a tool's input, leaves a rest that doesn't match.
    const contentEnd = IN_CONTENT.foundAt;
    const outcome = readEnding(view, contentEnd, end, closing);
    const messageId = textOf(opening.get("id"));
    if (!outcome || !messageId) return null;
    const [requestId, at] = [closing.get("requestId"), closing.timeOf("timestamp")];
    if (requestId === undefined || (at === 0 && closing.get("timestamp") === undefined)) return null;
    return {
      messageId,
      callId: messageId,
      requestId: textOf(requestId),
      links,
      at,
      circumstances: line.circumstances,
      outcome,
      content: () => valueBetween(view, contentAt, contentEnd + 1),
    };
  }
}
