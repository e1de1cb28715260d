// @vitest-environment happy-dom
import MarkdownIt from "markdown-it";
import mermaid from "mermaid";
import { describe, expect, it } from "vitest";
import { HOUR } from "../../src/basics/units.ts";
import { reportFileName } from "../../src/session/labels.ts";
import { tokenChart } from "../../src/session/report-blocks.ts";
import { explained } from "../support/open-session.ts";
import { Transcript } from "../support/transcript.ts";

const MARKUP = '![x](https://example.com/a.png) <img src=x> | "]\n```\n%%{init: {}}%% click';
const parse = (report) => new MarkdownIt({ html: true }).parse(report, {});
const diagramsIn = (report) =>
  parse(report)
    .filter(({ info }) => info === "mermaid")
    .map(({ content }) => content);
const headingsIn = (report) => report.match(/(?<=^## ).*/gm);
const reportOf = async (transcript, options) => (await explained(transcript, options)).report();

const session = (prompt = "Fix the cart", tool = "Read") =>
  new Transcript()
    .prompt(prompt)
    .tool(tool, { file_path: prompt }, { result: "x".repeat(180_000), counts: { write: 20_000 } })
    .reply("Done", { read: 20_000, write: 60_000 })
    .wait(HOUR)
    .prompt("Now the tests")
    .reply("Done", { write: 500_000 });

it("has every section, with figures and takeaways from the session", async () => {
  const report = await reportOf(session());
  expect(headingsIn(report)).toEqual([
    "Snapshot",
    "Summary",
    "Takeaways",
    "Context",
    "Zones",
    "Cache",
    "Composition",
    "Timeline",
  ]);
  expect(report).toContain("| Cost | ~$3.63 |");
  expect(report).toContain("Heaviest item: Read Fix the cart, at \\~60k.");
  expect(report).toContain("1 cache rebuild lost \\~\\$0.46, 13% of the session's cost. Main cause: Idle past expiry.");
  expect(report).toContain(
    "| 1 | 2026-12-01 09:00 | Fix the cart | 2 | 80,000 | +60,000 | ~0.989 | Code-only | ~$0.51 |",
  );
  expect(report).toContain("| Now the tests | 1 | 500,000 | +420,000 | ~0.713 | Dead |");
});

it.each([
  ["a session", session, 5],
  ["markup in prompts and tool names", () => session(MARKUP, MARKUP), 5],
  ["one request", () => new Transcript().prompt("Go").reply("Hi", { input: 1 }), 5],
  ["a session that was just compacted", () => session().compact(), 4],
  ["no request", () => new Transcript().prompt("Go"), 0],
])(
  "draws charts that Mermaid accepts for %s",
  async (_, story, count) => {
    const report = await reportOf(story());
    expect(diagramsIn(report)).toHaveLength(count);
    for (const diagram of diagramsIn(report)) await expect(mermaid.parse(diagram)).resolves.toBeTruthy();
    expect(report).not.toMatch(/NaN|undefined|Infinity/);
  },
  30_000,
);

it("keeps the user's text as text", async () => {
  const tokens = parse(await reportOf(session(MARKUP, MARKUP)));
  expect(new Set(tokens.flatMap(({ children }) => children ?? []).map(({ type }) => type))).toEqual(
    new Set(["text", "code_inline"]),
  );
  expect(tokens.filter(({ type }) => type === "fence" || type === "html_block")).toHaveLength(5);
});

describe("secrets", () => {
  const PASSWORD = "Zq7xK2mP9vLw4Rt8";
  const ADDRESS = `postgres://shop:${PASSWORD}@db.example.com/shop`;
  const heavy = { result: "x".repeat(90_000), counts: { write: 20_000 } };
  const finished = (transcript) => transcript.reply("Done", { read: 20_000, write: 30_000 });
  const start = PASSWORD.slice(0, 4);

  // The lengths put the cut of a title, and then that of a command, inside the password.
  it.each([0, 55, 175])("are masked in prompts, commands and the title, after %i characters", async (length) => {
    const text = `${"a ".repeat(length).slice(0, length)} ${ADDRESS}`;
    const transcript = new Transcript().prompt(text).tool("Bash", { command: text }, heavy);
    transcript.prompt(`<command-name>/db</command-name><command-args>${text}</command-args>`, { origin: undefined });
    const report = await reportOf(finished(transcript));
    expect(report).toContain("shop:\\[mas");
    expect(report).not.toContain(start);
    expect(await reportOf(transcript, { gone: true })).not.toContain(start);
  });

  it("are masked where only a later line gives them away", async () => {
    const transcript = new Transcript()
      .prompt(`Log in with ${PASSWORD}`)
      .tool("Bash", { command: `login ${PASSWORD}` }, heavy)
      .tool("Read", { file_path: "/home/dev/shop/.env" }, { result: `DB=${PASSWORD}`, counts: { write: 50_000 } });
    const report = await reportOf(transcript);
    expect(report).toContain("Bash login \\[masked\\]");
    expect(report).not.toContain(start);
  });
});

it("says when the transcript is gone, and lists what history kept", async () => {
  const report = await reportOf(session(), { gone: true });
  expect(report).toContain("The transcript is gone");
  expect(report).toContain("| 3 | 2026-12-01 10:00 | 500,000 | +420,000 | ~0.713 | Dead |");
});

it("keeps a spike when it thins out a long series", () => {
  const values = Array.from({ length: 20_000 }, (_, index) => (index === 12_345 ? 777_000 : 1000));
  const points = JSON.parse(/line (.*)/.exec(tokenChart("T", [["line", values]]))[1]);
  expect([points.length, Math.max(...points)]).toEqual([80, 777]);
});

it("names the file plainly", () => {
  expect(reportFileName("../a b/cdefgh")).toBe("loadline-session-___a_b_c.md");
});
