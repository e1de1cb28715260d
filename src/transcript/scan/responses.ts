// A file's response lines are alike but for their ids, time, content and usage. Where all the rest is the text of the
// line before, only the usage needs parsing, and that only once for all the lines of a response.
import { type LineOrigin, outcomeOf, readResponseLine, type ResponseLine } from "../calls.ts";
import { parseText, RECORD_START, textOf, timeOf } from "../fields.ts";
import { afterScalar, has, type Pattern, patternOf, textBetween, valueBetween } from "./bytes.ts";
import { Needles } from "./needles.ts";
import { DAMAGE } from "./shortcut.ts";

const START = patternOf(RECORD_START);
/** The texts before and after the message's id, up to its content. They hold no other object. */
const HEAD = /^\{"parentUuid":(?:null|"[\w-]*")([^{}]*,"message":\{(?:[^{}]*?,)?"id":)"[\w-]+"([^{}]*,"content":\[)/;
const CONTENT_END = '],"stop_reason":';
const IN_CONTENT = new Needles([CONTENT_END, ...DAMAGE]);
/** After the message: timings of no use, the request's id, other text, the line's uuid, its time, and other text. */
const TAIL =
  /(?:,"(?:\w+Ms|apiBlockIndex|thinkingDisplay)":(?:\d+|"\w*"))*(?:,"requestId":"([\w-]*)")?(?:,"requestRef":"[\w-]*")?(.*?),"uuid":"([\w-]*)","timestamp":"([\w:.-]*)"/y;

/** Takes a line's text from any place in its message on. Only the line's own brace may close after the message's. */
function tailOf(text: string): { ending: string; others: [string, string]; ids: RegExpExecArray } | null {
  const messageEnd = (TAIL.lastIndex = text.lastIndexOf("}", text.length - 2) + 1);
  const ids = TAIL.exec(text);
  return ids && { ending: text.slice(0, messageEnd), others: [ids[2]!, text.slice(TAIL.lastIndex)], ids };
}

/** The latest line that was parsed whole, and what another must share with it. */
interface Known {
  line: ResponseLine;
  beforeId: Pattern;
  afterId: Pattern;
  others: [string, string];
}

export class ResponseReader {
  readonly #origin: LineOrigin;
  #known: Known | null = null;
  #ending: { text: string; outcome: ResponseLine["outcome"] } | null = null;

  constructor(origin: LineOrigin) {
    this.#origin = origin;
  }

  /** Parses a line that is likely a response. Null if it is none, or is damaged. */
  parse(text: string): ResponseLine | null {
    const fields = parseText(text);
    if (fields?.type !== "assistant" || fields.attachment !== undefined) return null;
    const [line, head, tail] = [readResponseLine(fields, this.#origin), HEAD.exec(text), tailOf(text)];
    if (head && tail && (tail.ids[1] ?? "") === line.requestId)
      this.#known = { line, beforeId: patternOf(head[1]!), afterId: patternOf(head[2]!), others: tail.others };
    return line;
  }

  /** Null unless the line is like the latest that was parsed. */
  readAlike(view: DataView, start: number, end: number): ResponseLine | null {
    const known = this.#known;
    if (!known || !has(view, start, end, START)) return null;
    const parentEnd = afterScalar(view, start + START.length, end);
    if (parentEnd < 0 || !has(view, parentEnd, end, known.beforeId)) return null;
    const idAt = parentEnd + known.beforeId.length;
    const idEnd = afterScalar(view, idAt, end);
    if (idEnd < 0 || !has(view, idEnd, end, known.afterId)) return null;

    const contentAt = idEnd + known.afterId.length - 1;
    if (IN_CONTENT.find(view, contentAt, end) !== CONTENT_END) return null;
    const contentEnd = IN_CONTENT.foundAt + 1;
    const tail = tailOf(textBetween(view, contentEnd + 1, end));
    if (!tail || tail.others[0] !== known.others[0] || tail.others[1] !== known.others[1]) return null;
    if (tail.ending !== this.#ending?.text) {
      // A look-alike of the content's end, within a tool's input, leaves an ending that doesn't parse.
      const message = parseText(`{${tail.ending}`);
      if (!message || message.model !== undefined) return null;
      this.#ending = { text: tail.ending, outcome: outcomeOf(message) };
    }

    const messageId = textOf(valueBetween(view, idAt, idEnd));
    const parent = valueBetween(view, start + START.length, parentEnd);
    if (!messageId || parent === undefined) return null;
    return {
      messageId,
      callId: messageId,
      requestId: tail.ids[1] ?? "",
      uuid: tail.ids[3]!,
      parent,
      at: timeOf(tail.ids[4]),
      setting: known.line.setting,
      outcome: this.#ending.outcome,
      content: () => valueBetween(view, contentAt, contentEnd),
    };
  }
}
