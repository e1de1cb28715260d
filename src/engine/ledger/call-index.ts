import { type CallTable, COLUMN, ROW_WORDS, wideOf } from "./call-table.ts";

/** Two keys to a row, and a third of the slots left free. */
const SLOTS_PER_ROW = 3;

/** Finds the first row of a table that has a key. It only points at the table's keys, so it is small enough to store. */
export class CallIndex {
  /** Each is a key's place among the table's words, plus 1. A free one is 0. */
  slots: Uint32Array = new Uint32Array(64);
  readonly #table: CallTable;

  constructor(table: CallTable) {
    this.#table = table;
  }

  rowWith(key: number): number | undefined {
    const held = this.slots[this.#slotOf(key)]!;
    return held === 0 ? undefined : Math.floor((held - 1) / ROW_WORDS);
  }

  /** Call `reserve` first. */
  add(row: number): void {
    this.#claim(row * ROW_WORDS + COLUMN.inputKey);
    this.#claim(row * ROW_WORDS + COLUMN.requestKey);
  }

  /** Makes room for this many more rows. */
  reserve(rows: number): void {
    const needed = SLOTS_PER_ROW * (this.#table.length + rows);
    if (needed <= this.slots.length) return;
    this.slots = new Uint32Array(2 ** Math.ceil(Math.log2(needed)));
    for (let row = 0; row < this.#table.length; row += 1) this.add(row);
  }

  #claim(place: number): void {
    const key = wideOf(this.#table, 0, place);
    if (key !== 0) this.slots[this.#slotOf(key)] ||= place + 1;
  }

  #slotOf(key: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    let slot = key & mask;
    while (slots[slot] !== 0 && wideOf(this.#table, 0, slots[slot]! - 1) !== key) slot = (slot + 1) & mask;
    return slot;
  }
}
