import { expect, test } from "vitest";
import { Transcript } from "../support/transcript.ts";
import { digestOf, edit, sectionOf } from "./digest-support.ts";

const TITLE = "Files changed by shell commands";
const listed = (text) => sectionOf(text, TITLE).match(/(?<=^- ).*/gm) ?? [];

test("the files that the client saw a command change are listed, with the names added", async () => {
  const at = (name) => `/home/dev/shop/${name}`;
  // As Claude Code 2.1.358 writes it.
  const bashEditDiff = {
    files: [{ filePath: at("a.js"), hunks: [{ lines: [" const kept = 1", "+function roundOnce() {"] }] }],
    changedFiles: [at("a.js"), at("b.js"), at("c.js")],
    createdFiles: [at("c.js")],
    deletedFiles: [at("b.js")],
  };
  const session = new Transcript()
    .prompt("Go")
    .tool("Edit", edit("b.js", "a", "b"))
    .tool("Bash", { command: "npm test" }, { result: "ok" })
    .tool("Bash", { command: "python3 rewrite.py" }, { result: "", record: { stdout: "", bashEditDiff } });
  const { text, factSheet } = await digestOf(session);
  for (const each of [text, factSheet]) {
    expect(listed(each)).toEqual(["a.js: adds roundOnce", "b.js (deleted)", "c.js (new)"]);
    expect(each).toContain("[exit 0, 1 edit made since] npm test");
  }
});

test.for([
  ["sed -i 's/a > b/c/' src/a.ts src/b.ts", ["src/a.ts", "src/b.ts"]],
  ["sed -i '' -e s/a/b/ ./a.ts", ["a.ts"]],
  ["cat > notes.md <<'EOF'\nrm kept.ts\na > b\nEOF", ["notes.md"]],
  ["cat <<EOF >> '/home/dev/shop/a.txt'\nx\nEOF\ntouch b.txt", ["a.txt", "b.txt"]],
  ["git mv old.ts new.ts && rm -f gone.ts", ["old.ts deleted", "new.ts", "gone.ts deleted"]],
  ["npm test 2>&1 >/dev/null | tee /tmp/out; node -e 'a => a > b'; sed -n 1p a.ts; rm $X *.o", []],
  ['git commit -m "rm a.ts; a > b"; docker rm shop; git rm --cached a.ts', []],
])("without that record, %j is read for its files", async ([command, files]) => {
  const { factSheet } = await digestOf(new Transcript().prompt("Go").tool("Bash", { command }, { result: "" }));
  expect(listed(factSheet).map((line) => line.replace(/ \((\w*)(?:, )?going by the command\)/, " $1").trim())).toEqual(
    files,
  );
});

test("a command that failed is not taken to have written", async () => {
  const session = new Transcript().prompt("Go").tool("Bash", { command: "rm a.ts" }, { result: "No", failed: true });
  expect(listed((await digestOf(session)).text)).toEqual([]);
});

test("a piped test is not said to have exited well", async () => {
  const session = new Transcript().prompt("Go").tool("Bash", { command: "npm test | head -1" }, { result: "Running" });
  expect((await digestOf(session)).factSheet).toContain("[piped, no failure seen] npm test");
});

test("a subagent's commands count too", async () => {
  const session = new Transcript().prompt("Go").tool("Agent", { description: "Tidy" }, { record: { agentId: "a1" } });
  const agent = new Transcript({ agent: "a1", at: session.at }).prompt("Tidy").tool("Bash", { command: "rm old.ts" });
  expect(listed((await digestOf(session, { subagents: [agent] })).text)).toEqual([
    "old.ts (deleted, going by the command)",
  ]);
});

test("files that shell commands changed get the room that other parts leave", async () => {
  const session = new Transcript().prompt("Generate the clients");
  const names = Array.from({ length: 40 }, (_, number) => `generated/clients/payments/version-two/client-${number}.ts`);
  for (const name of names) session.tool("Bash", { command: `echo x > ${name}` }, { result: "" });
  const { text, factSheet } = await digestOf(session, { budget: 6000 });
  for (const each of [text, factSheet]) expect(listed(each).map((line) => line.split(" ")[0])).toEqual(names);
});

test("a command's thousands of files are listed while there is room, and push out nothing else", async () => {
  const changedFiles = Array.from({ length: 2000 }, (_, number) => `/home/dev/shop/${number}.js`);
  const session = new Transcript()
    .prompt("Go")
    .tool("Bash", { command: "touch by-hand.js" })
    .tool("Bash", { command: "npm run format" }, { record: { bashEditDiff: { changedFiles } } })
    .reply("Formatted.");
  expect(listed((await digestOf(session)).text)).toHaveLength(2001);
  const { text, factSheet, leftOut } = await digestOf(session, { budget: 5000 });
  for (const each of [text, factSheet]) expect(listed(each)[0]).toContain("by-hand.js");
  expect(text).toContain("- Bash npm run format");
  expect(leftOut.join("\n")).toMatch(/Changed files: [\d,]+ left out, of 2,001/);
});
