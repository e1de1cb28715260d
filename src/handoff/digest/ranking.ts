// Orders all that could be quoted by how much it adds, for its length, to what is said already.
import { bisector, sum } from "d3-array";
import type { Candidate } from "./candidates.ts";
import type { ModelText } from "./conversation.ts";
import type { Material } from "./material.ts";
import { keywordsOf } from "./keywords.ts";
import { CONCLUDES, NAMES_CAUSE } from "./wording.ts";

/** What a keyword is still worth each time that it has been said. */
const REPEATED = 0.4;
/** In characters: what any quotation costs, however short. */
const OVERHEAD = 200;
/** In items of the conversation. Text this far back is worth half of the newest. */
const HALF_WORTH = 30;
/** Of a cause or a decision, of text that names code, and of a remark from a turn that has since been summed up. */
const [CONCLUSION, NAMES_CODE, SUMMED_UP] = [1.5, 1.25, 0.7];
/** The next session can read documents and commit messages for itself, and other agents' mail is mostly detail. */
const SOURCES: Partial<Record<ModelText["kind"], number>> = {
  document: 0.7,
  description: 0.6,
  report: 0.5,
  brief: 0.3,
};
/** A text is said already if one line has this share of its keywords. */
const SAID = 0.8;
/** After this many in a row had no room, the text is full. */
const MOST_REFUSED = 15;

const byGain = bisector(({ gain }: { gain: number }) => gain);

export class Ranking {
  readonly #material: Material;
  readonly #noted = new Set<string>();
  /** For each keyword that has been said, the keywords of the lines that said it. */
  readonly #saidIn = new Map<string, string[][]>();

  constructor(material: Material) {
    this.#material = material;
  }

  /** Makes what this text says worth less from now on. */
  noteSaid(text: string): void {
    const lines = text.split("\n").filter((line) => !this.#noted.has(line));
    for (const keywords of lines.map(keywordsOf))
      for (const keyword of keywords)
        (this.#saidIn.get(keyword) ?? this.#saidIn.set(keyword, []).get(keyword)!).push(keywords);
    for (const line of lines) this.#noted.add(line);
  }

  /** A long text has most words somewhere, so only words that stand together show that it makes a claim. */
  isSaid(keywords: string[]): boolean {
    const counts = new Map<string[], number>();
    for (const line of keywords.flatMap((keyword) => this.#saidIn.get(keyword) ?? []))
      counts.set(line, (counts.get(line) ?? 0) + 1);
    return Math.max(0, ...counts.values()) >= SAID * keywords.length;
  }

  /** Offers candidates to `take`, the best first. `take` says whether it had room. */
  choose(candidates: Candidate[], take: (candidate: Candidate) => boolean): void {
    const queue = candidates
      .map((candidate) => {
        const worth = this.#worthOf(candidate);
        return { candidate, worth, gain: worth * this.#noveltyOf(candidate) };
      })
      .toSorted((a, b) => a.gain - b.gain);
    // A gain only ever falls, so the best that is still the best when worked out again needs no comparing with the rest.
    for (let [best, refused] = [queue.pop(), 0]; best && refused < MOST_REFUSED; best = queue.pop()) {
      const { candidate, worth } = best;
      best.gain = worth * this.#noveltyOf(candidate);
      if (best.gain < (queue.at(-1)?.gain ?? 0)) queue.splice(byGain.left(queue, best.gain), 0, best);
      else if (this.isSaid(candidate.keywords) || this.#material.isOvertaken(candidate)) continue;
      else if (!take(candidate)) refused += 1;
      else {
        refused = 0;
        this.noteSaid(candidate.text);
      }
    }
  }

  /** Of each new keyword in it. */
  #worthOf({ source, position, text, leads, keywords }: Candidate): number {
    const { items, hindsight, relevanceOf } = this.#material;
    const factors = [
      1 / (1 + (items.length - source.index) / HALF_WORTH),
      // A text gives its main points first.
      (1 + position) ** -0.15,
      CONCLUDES.test(text) || NAMES_CAUSE.test(text) ? CONCLUSION : 1,
      SOURCES[source.kind] ?? 1,
      text.includes("`") ? NAMES_CODE : 1,
      hindsight.isInterim(source) && source.index < hindsight.unfinished ? SUMMED_UP : 1,
      1 + 6 * relevanceOf(keywords),
    ];
    return factors.reduce((product, each) => product * each) / (text.length + leads.join("").length / 2 + OVERHEAD);
  }

  #noveltyOf({ keywords }: Candidate): number {
    return sum(keywords, (keyword) => REPEATED ** Math.min(2, this.#saidIn.get(keyword)?.length ?? 0));
  }
}
