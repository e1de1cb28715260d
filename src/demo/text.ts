// Code, logs and prose of a wanted length.
import type { Dice } from "./dice.ts";
import type { Story } from "./stories.ts";

const VERBS = ["load", "save", "merge", "check", "format", "find", "apply", "count"];
const REMARKS = [
  "I'll read the code around NAME before changing anything.",
  "The existing tests don't cover this path, so I'll add one.",
  "That keeps the public interface as it is.",
  "The callers all go through NAME, so the change can stay small.",
  "Next I'll check who else depends on NAME.",
  "The types caught one more caller — updating it now.",
  "An empty list needs handling in NAME too.",
  "NAME does the same work twice, so I'll keep one copy.",
  "The error comes from NAME, not from the test.",
  "I'll leave NAME alone, since nothing here calls it.",
  "I'll run the tests to confirm.",
];
const GUIDANCE = [
  "Read a file before editing it.",
  "Prefer small changes that follow the code around them.",
  "Paths must be absolute.",
  "Say what was checked and what was not.",
  "Ask before doing anything that can't be undone.",
  "Long output is cut, so narrow the search where you can.",
];

const capital = (word: string): string => word[0]!.toUpperCase() + word.slice(1);

function fill(length: number, separator: string, piece: () => string): string {
  let text = piece();
  while (text.length < length) text += separator + piece();
  return text;
}

export class Texts {
  readonly #dice: Dice;
  readonly #story: Story;
  #findingsTold = 0;
  #remarksMade = 0;

  constructor(dice: Dice, story: Story) {
    this.#dice = dice;
    this.#story = story;
  }

  symbol(): string {
    const [verb, noun] = [this.#dice.pick(VERBS), this.#noun()];
    return this.#story.project.language === "python" ? `${verb}_${noun}` : verb + capital(noun);
  }

  statement(): string {
    const [one, other, call] = [this.#noun(), this.#noun(), this.symbol()];
    return this.#dice.pick(
      this.#story.project.language === "python"
        ? [
            `    ${one}s = ${call}(${other}, limit=${this.#dice.between(2, 500)})`,
            `    if not ${one}:\n        raise ValueError("no ${one} for this ${other}")`,
            `    log.debug("${call}: %s", ${one}.id)`,
          ]
        : [
            `  const ${one}s = await ${call}(${other}.id, { limit: ${this.#dice.between(2, 500)} });`,
            `  if (!${one}) throw new NotFound("No ${one} for this ${other}");`,
            `  ${one}.${other}s = ${other}s.filter((each) => each.active);`,
          ],
    );
  }

  code(length: number): string {
    return fill(length, "\n\n", () => {
      const [name, noun] = [this.symbol(), this.#noun()];
      const body = fill(Math.min(length, this.#dice.between(80, 360)), "\n", () => this.statement());
      return this.#story.project.language === "python"
        ? `def ${name}(${noun}: ${capital(noun)}) -> ${capital(noun)}:\n${body}\n    return ${noun}`
        : `export async function ${name}(${noun}: ${capital(noun)}) {\n${body}\n  return ${noun};\n}`;
    });
  }

  matches(length: number): string {
    const place = (): string => `${this.#dice.pick(this.#story.files)}:${this.#dice.between(3, 240)}`;
    return fill(length, "\n", () => `${place()}:${this.statement().split("\n")[0]}`);
  }

  passes(length: number): string {
    const name = (): string => `${this.symbol()} handles a missing ${this.#noun()}`;
    return fill(length, "\n", () => ` ✓ ${name()} (${this.#dice.around(6)} ms)`);
  }

  log(length: number): string {
    return fill(length, "\n", () => `[info] ${this.symbol()}: ${this.#dice.around(40, 1)} ${this.#noun()}s, ok`);
  }

  diff(length: number): string {
    const file = this.#dice.pick(this.#story.files);
    const lines = fill(length, "\n", () => this.statement().replace(/^/gm, this.#dice.pick([" ", " ", "+", "-"])));
    return `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n${lines}`;
  }

  remark(length: number): string {
    const finding = this.#dice.chance(0.15) ? `${this.#finding()} ` : "";
    const next = (): string => REMARKS[this.#remarksMade++ % REMARKS.length]!.replace("NAME", `\`${this.symbol()}\``);
    return finding + fill(length, " ", next);
  }

  /** Stands in for a system prompt or a tool's description. */
  guidance(length: number): string {
    return fill(length, " ", () => this.#dice.pick(GUIDANCE));
  }

  /** How a turn ends, with `done` tasks behind it. */
  report(done: number): string {
    const { tasks, files, project } = this.#story;
    const changed = files.slice(0, this.#dice.between(2, 3)).map((file) => `- \`${file}\`: \`${this.symbol()}\``);
    const next = tasks[done] ? `Next: ${tasks[done].toLowerCase()}. Shall I go on?` : "That completes the list.";
    return `${this.#finding()}\n\n**Changed**\n${changed.join("\n")}\n\nCheck it with \`${project.test}\`. ${next}`;
  }

  /** What a compaction leaves of the conversation. */
  summary(done: number): string {
    const { goal, asks, findings, files, tasks } = this.#story;
    const sections = { Request: [goal, ...asks], Findings: findings, Files: files, Pending: tasks.slice(done) };
    const parts = Object.entries(sections).map(([name, items]) => `${name}:\n- ${items.join("\n- ") || "Nothing"}`);
    return `This session is being continued from a previous conversation that ran out of context.\n\n${parts.join("\n\n")}`;
  }

  /** In turn, so that none is said twice running. */
  #finding(): string {
    return this.#story.findings[this.#findingsTold++ % this.#story.findings.length]!;
  }

  #noun(): string {
    return this.#dice.pick(this.#story.project.nouns);
  }
}
