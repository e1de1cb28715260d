/** A map from 53-bit hashes to row numbers. A `Map` boxes such keys, and is several times larger and slower. */
export class KeyIndex {
  #keys = new Float64Array(64);
  #rows = new Int32Array(64);
  #size = 0;

  /** Returns the row that already has this key, or files `row` under it and returns that. */
  claim(key: number, row: number): number {
    const slot = this.#slotOf(key);
    if (this.#keys[slot] === key) return this.#rows[slot]!;
    this.#keys[slot] = key;
    this.#rows[slot] = row;
    this.#size += 1;
    if (this.#size * 1.5 > this.#keys.length) this.#grow();
    return row;
  }

  /** The row that has this key, or -1. */
  find(key: number): number {
    const slot = this.#slotOf(key);
    return key !== 0 && this.#keys[slot] === key ? this.#rows[slot]! : -1;
  }

  #grow(): void {
    const [keys, rows] = [this.#keys, this.#rows];
    this.#keys = new Float64Array(2 * keys.length);
    this.#rows = new Int32Array(2 * keys.length);
    for (let old = 0; old < keys.length; old += 1) {
      const key = keys[old]!;
      if (key === 0) continue;
      const slot = this.#slotOf(key);
      this.#keys[slot] = key;
      this.#rows[slot] = rows[old]!;
    }
  }

  #slotOf(key: number): number {
    const keys = this.#keys;
    const mask = keys.length - 1;
    let slot = key & mask;
    while (keys[slot] !== 0 && keys[slot] !== key) slot = (slot + 1) & mask;
    return slot;
  }
}
