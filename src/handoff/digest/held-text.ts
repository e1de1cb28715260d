// Bounds the text that is held while a session is read, and masks what is left of it before any is cut or quoted.
import { detached } from "../../text/format.ts";
import type { Masker } from "../../text/secrets/masker.ts";

/** In characters, newest first. Tool output never pushes out anyone's words. */
const ALLOWANCES = { user: 1_000_000, model: 600_000, target: 200_000, output: 300_000, check: 100_000, file: 150_000 };
type Pool = keyof typeof ALLOWANCES;

/** What the oldest keep of each end, once their pool is full. A rule may lie in any message of the user's. */
const REMNANTS: Partial<Record<Pool, number>> = { user: 1000 };
const LARGEST_SHARE = 0.25;
const TERMINAL_CODES =
  // oxlint-disable-next-line no-control-regex
  /\u001b\[[\d;?]*[A-Za-z]|[\0-\u0008\u000b\u000c\u000e-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

export const CUT = "[…]";

/** Without colours and control characters, which could hide a secret from its pattern, and with one kind of line end. */
export const plain = (text: string): string => text.replace(TERMINAL_CODES, "").replace(/\r\n?|[\u2028\u2029]/g, "\n");

/** For text that is masked already. */
export function bothEnds(text: string, each: number): string {
  if (text.length <= 2 * each) return text;
  const [head, tail] = [text.slice(0, each), text.slice(-each)];
  return `${head.replace(/\n.{0,200}$|[\ud800-\udbff]$/, "")}\n${CUT}\n${tail.replace(/^.{0,200}\n|^[\udc00-\udfff]/, "")}`;
}

interface Held {
  text: string;
  /** The path or command that it came from, which may give away that it holds secrets. */
  origin: string;
  /** Masking is the slowest part of reading, so none is done twice. */
  isMasked: boolean;
  put(text: string): void;
}

export class HeldText {
  readonly #masker: Masker;
  readonly #pools = new Map<Pool, { held: Set<Held>; size: number }>();
  readonly #remnants: Held[] = [];

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  /** `put` gets the text from `release`, masked. It is never called for text that was let go. */
  hold(name: Pool, text: string, put: Held["put"], origin = ""): void {
    if (!text) return;
    const pool = this.#pools.get(name) ?? { held: new Set(), size: 0 };
    this.#pools.set(name, pool);
    const held = { text, origin, isMasked: false, put };
    const most = ALLOWANCES[name] * LARGEST_SHARE;
    // A file is held only to learn its secrets from.
    if (text.length > most && name === "file") held.text = detached(text.slice(0, most));
    else if (text.length > most) this.#shorten(held, most / 2);
    pool.held.add(held);
    pool.size += held.text.length;
    for (const oldest of pool.held) {
      if (pool.size <= ALLOWANCES[name]) return;
      pool.held.delete(oldest);
      pool.size -= oldest.text.length;
      const remnant = REMNANTS[name];
      if (remnant) this.#remnants.push(this.#shorten(oldest, remnant));
      // A file of secrets is cheap to recognise, and its values may stand bare much later.
      else if (oldest.origin) this.#masker.maskBlocks(oldest.text, oldest.origin);
    }
  }

  /** Takes two passes, since a secret that is recognised late may stand bare in earlier text. */
  release(): void {
    const all = [...this.#remnants, ...[...this.#pools.values()].flatMap(({ held }) => [...held])];
    for (const held of all) held.text = this.#masked(held);
    for (const { text, put } of all) put(this.#masker.maskKnown(text));
  }

  #shorten(held: Held, each: number): Held {
    return Object.assign(held, { text: detached(bothEnds(this.#masked(held), each)), isMasked: true });
  }

  #masked({ text, origin, isMasked }: Held): string {
    return isMasked ? text : this.#masker.mask(this.#masker.maskBlocks(plain(text), origin)).trim();
  }
}
