import type { EpochMs } from "../../basics/units.ts";
import { afterScalar, has, type Pattern, patternOf, valueBetween } from "./bytes.ts";
import { timeBetween } from "./times.ts";

const MOST_PATTERNS = 1000;
/** Templates differ in few of their parts, and Chromium is slow to encode a text. */
const patterns = new Map<string, Pattern>();

/** The bytes that were last matched. Held by each template, old chunks would stay in memory. */
let latest: DataView;

const sharedPattern = (text: string): Pattern => patterns.get(text) ?? patterns.set(text, patternOf(text)).get(text)!;

/** A stretch of JSON in which the values of some keys are left open. Bytes that match it need no parsing. */
export class Template {
  readonly keys: string[] = [];
  readonly #fixed: Pattern[];
  /** Where each value of the latest match starts and ends. */
  readonly #spans: number[] = [];

  /** `text` is part of one valid line, and `open` comes from `openKeys`. */
  constructor(text: string, open: RegExp) {
    const marked = text.replace(open, (_, lead: string, key: string) => {
      this.keys.push(key);
      return `${lead}\n`;
    });
    if (patterns.size > MOST_PATTERNS) patterns.clear();
    this.#fixed = marked.split("\n").map(sharedPattern);
  }

  /** The place after the match that starts at `at`, or -1. */
  match(view: DataView, at: number, end: number): number {
    latest = view;
    for (let place = 0; at >= 0; place += 1) {
      const fixed = this.#fixed[place]!;
      if (!has(view, at, end, fixed)) break;
      const valueAt = at + fixed.length;
      if (place === this.keys.length) return valueAt;
      this.#spans[2 * place] = valueAt;
      this.#spans[2 * place + 1] = at = afterScalar(view, valueAt, end);
    }
    return -1;
  }

  /** Of the latest match, by the place of its key, until the next line is read. Undefined if it is not JSON. */
  valueAt(place: number): unknown {
    return place < 0 ? null : valueBetween(latest, this.#spans[2 * place]!, this.#spans[2 * place + 1]!);
  }

  get(key: string): unknown {
    return this.valueAt(this.keys.lastIndexOf(key));
  }

  timeOf(key: string): EpochMs {
    const place = this.keys.lastIndexOf(key);
    return place < 0 ? 0 : timeBetween(latest, this.#spans[2 * place]!, this.#spans[2 * place + 1]!);
  }
}

/** Finds the keys that `names` matches, with a plain value. Inside a text, their quotes would have backslashes. */
export const openKeys = (names: RegExp): RegExp =>
  new RegExp(String.raw`([{,]"(${names.source})":)(?:null|\d+|"[^"\\]*")(?=[,}])`, "g");
