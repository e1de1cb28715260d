// A transcript's lines come in a few dozen layouts: the same keys in the same order, around values that mostly repeat.
// A line that has a known layout's text, with a valid JSON value in each gap, is valid JSON with that layout's keys.
// So only the values that changed need reading, and the result is what `JSON.parse` would give.
import type { Fields } from "../../model/events.ts";
import { endOfValue, isDigit, NO_END, valueBetween } from "./json-bytes.ts";

/** Real lines have under 100 values, and a real folder needs about 3,000 gaps. */
const MOST_VALUES = 200;
const MOST_GAPS = 20_000;
/** Real lines part 15 ways at most. Keys that are data, such as paths, would make every later line slower. */
const MOST_CHOICES = 64;
const LONGEST_REMEMBERED = 160;
/** Learning costs as much as parsing ten lines. Files that never match, such as reformatted ones, must not pay for it. */
const LINES_PER_LESSON = 100;
const LESSONS_IN_HAND = 400;

const encoder = new TextEncoder();

type Holder = Record<string, unknown>;

/** Where a gap's value goes in a layout's object, and what is there now. */
interface Slot {
  gap: Gap;
  holder: Holder;
  key: string;
  value: unknown;
}

/** Some fixed text, then a value. Layouts that begin alike share their first gaps. */
class Gap {
  readonly lead: string;
  readonly leadLength: number;
  readonly isRead: boolean;
  /** The lead and, if it is short, the latest value. */
  readonly known: DataView;
  knownLength: number;
  value: unknown;
  /** The longest lead first, since one may begin with another. */
  readonly next: Gap[] = [];
  /** Only on the text that closes a line, which has no value. */
  layout: { fields: Fields; slots: Slot[] } | null = null;

  constructor(lead: string, isRead: boolean) {
    const bytes = encoder.encode(lead + " ".repeat(LONGEST_REMEMBERED));
    this.lead = lead;
    this.leadLength = this.knownLength = bytes.length - LONGEST_REMEMBERED;
    this.isRead = isRead;
    this.known = new DataView(bytes.buffer);
  }

  /** How far the bytes at `at` agree with what is known. */
  match(view: DataView, at: number, end: number): number {
    const { known } = this;
    const most = Math.min(this.knownLength, end - at);
    let length = 0;
    // Equal doubles are equal bytes, but for the two zeros, and JSON holds no zero byte.
    while (length + 8 <= most && view.getFloat64(at + length, true) === known.getFloat64(length, true)) length += 8;
    while (length < most && view.getUint8(at + length) === known.getUint8(length)) length += 1;
    return length;
  }

  /** Takes the value after the lead at `at`, and returns the place after it. */
  fill(view: DataView, at: number, end: number, matched: number): number {
    const isKnown = matched === this.knownLength && matched > this.leadLength;
    // A number may begin with the known one.
    if (isKnown && at + matched < end && !isDigit(view.getUint8(at + matched))) return at + matched;
    const after = endOfValue(view, at + this.leadLength, end);
    if (after === NO_END || !this.isRead) return after;
    this.value = valueBetween(view, at + this.leadLength, after);
    const length = (this.knownLength =
      after - at > this.leadLength + LONGEST_REMEMBERED ? this.leadLength : after - at);
    for (let place = matched; place < length; place += 1) this.known.setUint8(place, view.getUint8(at + place));
    return after;
  }
}

export class Layouts {
  readonly #isUnread: (path: string) => boolean;
  #start = new Gap("", false);
  #gaps = 0;
  #credit = LESSONS_IN_HAND * LINES_PER_LESSON;

  /** A value at an unread path, such as `message.content.0.text`, is checked but left undefined. */
  constructor(isUnread: (path: string) => boolean) {
    this.#isUnread = isUnread;
  }

  /** The line's object, good until the next call. Null if it has no known layout, which says nothing else about it. */
  read(view: DataView, start: number, end: number): Fields | null {
    if (this.#credit < LESSONS_IN_HAND * LINES_PER_LESSON) this.#credit += 1;
    for (let gap = this.#start, at = start; at !== NO_END;) {
      const { next } = gap;
      let matched = -1;
      for (let choice = 0; matched < gap.leadLength; choice += 1) {
        if (choice === next.length) return null;
        gap = next[choice]!;
        matched = gap.match(view, at, end);
      }
      if (gap.layout) return at + matched === end ? filled(gap.layout) : null;
      at = gap.fill(view, at, end, matched);
    }
    return null;
  }

  /** Takes over a parsed line, to read others like it into. */
  learn(fields: Fields): void {
    if (this.#credit < LINES_PER_LESSON) return;
    this.#credit -= LINES_PER_LESSON;
    if (this.#gaps > MOST_GAPS) [this.#start, this.#gaps] = [new Gap("", false), 0];
    const slots: Slot[] = [];
    let [gap, lead, values] = [this.#start, "", 0];
    const spell = (holder: Holder, path: string): void => {
      const isList = Array.isArray(holder);
      lead += isList ? "[" : "{";
      for (const [place, [key, value]] of Object.entries(holder).entries()) {
        if ((values += 1) > MOST_VALUES) return;
        lead += (place > 0 ? "," : "") + (isList ? "" : `${JSON.stringify(key)}:`);
        const isRead = !this.#isUnread(path + key);
        if (isRead && typeof value === "object" && value !== null) spell(value as Holder, `${path}${key}.`);
        else {
          [gap, lead] = [this.#gapAfter(gap, lead, isRead), ""];
          if (isRead) slots.push({ gap, holder, key, value });
          else holder[key] = undefined;
        }
      }
      lead += isList ? "]" : "}";
    };
    spell(fields, "");
    if (values <= MOST_VALUES) this.#gapAfter(gap, lead, false).layout = { fields, slots };
  }

  #gapAfter({ next }: Gap, lead: string, isRead: boolean): Gap {
    let gap = next.find((other) => other.lead === lead);
    if (gap) return gap;
    this.#gaps += 1;
    if (next.length === MOST_CHOICES) next.shift();
    next.push((gap = new Gap(lead, isRead)));
    next.sort((a, b) => b.leadLength - a.leadLength);
    return gap;
  }
}

function filled({ fields, slots }: NonNullable<Gap["layout"]>): Fields {
  for (let place = 0; place < slots.length; place += 1) {
    const slot = slots[place]!;
    if (!Object.is(slot.value, slot.gap.value)) slot.holder[slot.key] = slot.value = slot.gap.value;
  }
  return fields;
}
