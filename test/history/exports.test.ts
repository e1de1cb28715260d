import fc from "fast-check";
import MarkdownIt from "markdown-it";
import stringWidth from "string-width";
import { expect, it } from "vitest";
import { textOf } from "../../helper/report/formats.ts";
import { DAY } from "../../src/basics/units.ts";
import { asSpreadsheetText } from "../../src/history/export/csv.ts";
import { markdownOf, reportOf } from "../../src/history/export/report.ts";
import { csvOf, engineOf, exported, selected } from "../support/history.ts";
import { forAll } from "../support/runs.ts";
import { Transcript } from "../support/transcript.ts";

const titled = (customTitle, options) =>
  new Transcript(options).reply("a").bookkeeping({ type: "custom-title", customTitle });

it("writes one CSV row for each request, with no cost where there is no price", async () => {
  const session = new Transcript()
    .prompt('Fix "it", café')
    .reply("a", { input: 1, write: 20, write1h: 300, read: 4000, output: 5 });
  Object.assign(session, { model: "mystery" }).reply("b");
  const rows = csvOf(await selected(await engineOf(session), {}, { labels: { home: "Laptop" } }));
  expect(rows[0]).toEqual({
    request_id: expect.stringMatching(/^r\d+$/),
    time: "2026-12-01T09:00:02.000Z",
    date: expect.stringMatching(/^2026-1[12]-/),
    machine: "Laptop",
    project: "shop",
    project_path: "/home/dev/shop",
    branch: "main",
    session_id: "session-1",
    session_title: 'Fix "it", café',
    kind: "response",
    agent_id: "",
    agent_type: "",
    model: "claude-opus-5",
    fast: "false",
    us_only: "false",
    unfinished: "false",
    input: "1",
    cache_write_5m: "20",
    cache_write_1h: "300",
    cache_read: "4000",
    output: "5",
    context: "4321",
    web_searches: "0",
    cost_usd: "0.005255000",
  });
  expect(rows.slice(1)).toMatchObject([{ model: "mystery", cost_usd: "" }]);
});

it.each(["=1+1", "+cmd", "-2", "@SUM(A1)", " =1", "1.10", "2026-01-02", "1e5", "12:30", "TRUE", "Mar-5", "'quoted"])(
  "keeps %s as text in a spreadsheet",
  (text) => expect(asSpreadsheetText(text)).toBe(`'${text}`),
);

it.each(["main", "3 bugs", "/home/dev", "C:\\dev", "a-b", "0b5c1e2a-1111-4111-8111-111111111111", "marketing 2", ""])(
  "leaves %s as it is",
  (text) => expect(asSpreadsheetText(text)).toBe(text),
);

it("lets no cell begin a formula, whichever separator a spreadsheet splits on", () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@;\t\r\n "a1') });
  forAll(
    text,
    (title) =>
      void expect(
        asSpreadsheetText(title)
          .split(/[;\t\r\n]/)
          .filter((cell) => /^[ "]*[=+\-@]/.test(cell)),
      ).toEqual([]),
  );
});

it("keeps titles and paths as text in Markdown", async () => {
  const title = "<img src=x> [a](http://x.test) | **b** `c`";
  const engine = await engineOf(titled(title, { cwd: "/srv/![i](y)" }), titled("Plain", { id: "other" }));
  const html = new MarkdownIt({ html: true, linkify: true }).render(
    markdownOf(reportOf(await selected(engine, { project: "/srv/![i](y)" }))),
  );
  expect(html).toContain(`<td>${title.replace("<", "&lt;").replace(">", "&gt;")}</td>`);
  expect(html).not.toMatch(/<(img|a|strong|code)\b/);
  expect([...html.matchAll(/<h2>(.*?)</g)].map(([, heading]) => heading)).toEqual([
    "Grand totals",
    "Days",
    "Projects",
    "Models",
    "Top sessions",
    "Token composition",
    "Cache efficiency",
    "The bill by cause",
  ]);
});

it("sets what is to be copied apart from the prose, as it is", async () => {
  const report = reportOf(await selected(await engineOf(new Transcript().reply("a", { write1h: 100_000 }))));
  const snippet = '{ "promptCacheTtl": "5m" }';
  expect(await textOf(report, 80)).toContain(`settings.json:\n    ${snippet}\n  Assumed:`);
  expect(markdownOf(report)).toContain(`\n\`\`\`\n${snippet}\n\`\`\`\n`);
});

it("never reports an unpriced model as free", async () => {
  const markdown = markdownOf(reportOf(await selected(await engineOf(titled("A", { model: "mystery" })))));
  expect(markdown).toContain("| Cost | unpriced |");
  expect(markdown).not.toContain("$0");
});

it("fits tables to a terminal, wide characters included", async () => {
  const engine = await engineOf(titled("修正".repeat(30)), titled("Short", { id: "other" }));
  const rows = (await textOf(reportOf(await selected(engine)), 80)).split("Top sessions\n")[1].split("\n").slice(0, 3);
  expect(rows.map((row) => stringWidth(row))).toEqual([80, 80, 80]);
});

it("lists a session that paid for nothing only in all of history", async () => {
  const engine = await engineOf(new Transcript().prompt("Hello"), titled("Paid", { id: "paid" }).compact());
  expect((await exported(engine)).sessions).toMatchObject([
    { id: "paid", context: null, compactions: 1 },
    { id: "session-1", requests: 0 },
  ]);
  expect((await exported(engine, { range: "7d" })).sessions).toHaveLength(1);
});

const SCRAMBLED = "q7Zk2LmX9vB4nRt8WcY1pHs6JdF3gAe5UoK0";

it.each([
  `Use sk-ant-api03-${SCRAMBLED} here`,
  `Push with ghp_${SCRAMBLED}`,
  `DB_PASSWORD=${SCRAMBLED.slice(0, 12)} npm test`,
  `Open postgres://me:${SCRAMBLED.slice(0, 12)}@db.internal/shop`,
  `Sign as AKIA${SCRAMBLED.slice(0, 16).toUpperCase()}`,
  ...[60, 70, 80, 100, 180].map((length) => `${"go ".repeat(length / 3)}${SCRAMBLED}${SCRAMBLED}`),
])("keeps a secret in a first prompt out of every export: %s", async (prompt) => {
  const engine = await engineOf(new Transcript().prompt(prompt).reply("a"));
  const selection = await selected(engine);
  const texts = [csvOf(selection), await exported(engine), markdownOf(reportOf(selection))];
  expect(JSON.stringify(texts).toLowerCase()).not.toContain(SCRAMBLED.slice(0, 6).toLowerCase());
});

it.each([
  [31, "Days"],
  [32, "Months"],
])("lists %i days of requests as %s", async (days, title) => {
  const session = new Transcript();
  for (let day = 0; day < days; day += 1) session.reply("a").wait(DAY);
  expect(reportOf(await selected(await engineOf(session))).sections[1].title).toBe(title);
});
