import { afterScalar, has, type Pattern, valueBetween } from "./bytes.ts";

const encoder = new TextEncoder();

/** A stretch of JSON in which the values of some keys are left open. Bytes that match it need no parsing. */
export class Template {
  readonly keys: string[] = [];
  /** By the place of their keys, from the latest match. */
  readonly values: unknown[] = [];
  readonly #fixed: Pattern[] = [];

  /** `text` is part of one valid line, and `open` comes from `openKeys`. */
  constructor(text: string, open: RegExp) {
    const marked = text.replace(open, (_, lead: string, key: string) => {
      this.keys.push(key);
      return `${lead}\n`;
    });
    const bytes = encoder.encode(`${marked}\n`);
    for (let at = 0, end; (end = bytes.indexOf(10, at)) >= 0; at = end + 1)
      this.#fixed.push({ view: new DataView(bytes.buffer, at, end - at), length: end - at });
  }

  /** The place after the match that starts at `at`, or -1. */
  match(view: DataView, at: number, end: number): number {
    for (let place = 0; at >= 0; place += 1) {
      const fixed = this.#fixed[place]!;
      if (!has(view, at, end, fixed)) break;
      const valueAt = at + fixed.length;
      if (place === this.keys.length) return valueAt;
      at = afterScalar(view, valueAt, end);
      if (at >= 0 && (this.values[place] = valueBetween(view, valueAt, at)) === undefined) break;
    }
    return -1;
  }

  get(key: string): unknown {
    return this.values[this.keys.lastIndexOf(key)];
  }
}

/** Finds the keys that `names` matches, with a plain value. Inside a text, their quotes would have backslashes. */
export const openKeys = (names: RegExp): RegExp =>
  new RegExp(String.raw`([{,]"(${names.source})":)(?:null|\d+|"[^"\\]*")(?=[,}])`, "g");
