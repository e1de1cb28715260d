// Derived lines stay true when work is undone, put aside, or done out of the transcript's sight.
import { describe, expect, test } from "vitest";
import { sessionAtPath } from "../../src/handoff/digest-source.ts";
import { MemorySource } from "../support/memory-source.ts";
import { filesOf, Transcript } from "../support/transcript.ts";
import { digestOf, edit, sectionOf } from "./digest-support.ts";

const start = () => new Transcript().prompt("Add a cart total");
const edited = () => start().tool("Edit", edit("cart.ts"));
const run = (session, command, result = "", more = {}) => session.tool("Bash", { command }, { result, ...more });
const commit = (session, hash, subject) =>
  run(session, `git add -A && git commit -m "${subject}"`, `[main ${hash}] ${subject}`);
const inBackground = (session, command) =>
  run(session, command, "", { record: { backgroundTaskId: "b1" } }).prompt(
    "<task-notification><task-id>b1</task-id><status>completed</status></task-notification>",
  );
const textOf = async (session, title) => sectionOf((await digestOf(session)).handoff, title);
const linesOf = async (session, title) => (await textOf(session, title)).match(/(?<=^- ).*/gm) ?? [];
const stateOf = (session) => textOf(session, "Where the work stands");

test("a message that is still in the queue is part of the latest request, until it is taken back", async () => {
  const session = run(start(), "npm test");
  const queue = (operation, content) => session.lines.push({ type: "queue-operation", operation, content });
  queue("enqueue", "Use a code block for that");
  expect(await textOf(session, "Latest request")).toContain("> Use a code block for that");
  queue("popAll");
  expect(await textOf(session, "Latest request")).not.toContain("code block");
});

test("a message that is delivered ahead of a queued shell command is quoted once", async () => {
  const session = run(start(), "npm test");
  const prompt = "Use a code block for that";
  const queue = (operation, content) => session.lines.push({ type: "queue-operation", operation, content });
  for (const line of session.lines) line.version = "2.1.358";
  queue("enqueue", "git status");
  queue("enqueue", prompt);
  queue("remove", prompt);
  const { uuid: parentUuid } = session.lines.findLast(({ uuid }) => uuid);
  session.lines.push({ type: "attachment", uuid: "given", parentUuid, attachment: { type: "queued_command", prompt } });
  expect((await textOf(session, "Latest request")).split(prompt)).toHaveLength(2);
});

test("a prompt that has left the queue is quoted once, before its line is written and after", async () => {
  const session = start().reply("Done.");
  for (const operation of ["enqueue", "dequeue"])
    session.lines.push({ type: "queue-operation", operation, content: "Do it for each pull request" });
  const times = async () => (await digestOf(session)).text.split("> Do it for each pull request").length - 1;
  expect([await times(), await textOf(session, "Latest request")]).toEqual([
    1,
    expect.not.stringMatching(/Status: answered/),
  ]);
  session.prompt("Do it for each pull request");
  expect(await times()).toBe(1);
});

test("the output of a command in the background reaches the digest once Claude reads it, and no other file's", async () => {
  const session = inBackground(start(), "./mutate");
  for (const name of ["b1", "b2"])
    session.tool("Read", { file_path: `/tmp/tasks/${name}.output` }, { result: `1\t${name} killed=30` });
  const { text } = await digestOf(session);
  expect([text.includes("| b1 killed=30"), text.includes("b2 killed")]).toEqual([true, false]);
});

describe("a command with a skill's text after it", () => {
  const invoked = (name, text) =>
    start().reply("Done.").prompt(`<command-name>/${name}</command-name>`).prompt(text, { isMeta: true });

  test("is the latest request before any answer", async () => {
    expect(await textOf(invoked("review", "Review the diff."), "Latest request")).toContain(
      "> /review\n\n- Status: not finished. Claude has not answered",
    );
  });

  test.each([
    ["loadline:handoff", "Write a handoff."],
    ["clear", "<local-command-caveat>Caveat: local</local-command-caveat>"],
  ])("is none if it is /%s", async (name, text) => {
    expect(await textOf(invoked(name, text), "Latest request")).toContain("> Add a cart total\n\n- Status: answered");
  });
});

test.each([
  ["Only a comment. Let me apply the changes to cart.ts.", "not finished"],
  ["The total works. Now update the README.", "not finished"],
  ["Done. Let me know if you want more.", "answered"],
])("a last reply of %j leaves the request %s, unless the client says that it ended the turn", async (text, status) => {
  const latestAfter = async (stopReason) => {
    const session = edited().respond([{ type: "text", text }], undefined, stopReason);
    const { facts } = await sessionAtPath(new MemorySource(filesOf(session)), session.path);
    return sectionOf((await digestOf(session, { facts })).handoff, "Latest request");
  };
  expect(await latestAfter(null)).toContain(`- Status: ${status}`);
  expect(await latestAfter("end_turn")).toContain("- Status: answered");
});

test("a question without its mark is no rule", async () => {
  const session = start().reply("Done.").prompt("why does the other site do not fail").reply("Hm.").prompt("Fix it");
  expect(await textOf(session, "The user's words")).not.toContain("Rules");
});

describe("the latest check", () => {
  test("is a later run of the same task, though a filter hides its totals", async () => {
    const session = run(start(), "bun run validate", " 3 pass\n 1 fail", { failed: true });
    const state = await stateOf(run(session, "bun run validate 2>&1 | tail -1", "Finished").reply("Done."));
    expect(state).toContain("Latest test in this transcript (turn 1): `bun run validate`\n| Finished");
    expect(state).not.toContain("fail");
  });

  test("may have run in the background", async () => {
    const state = await stateOf(inBackground(run(start(), "npm test", "3 failed"), "npm test").reply("Done."));
    expect(state).toContain("(turn 1, in the background, so without its output): `npm test`");
    expect(state).not.toContain("3 failed");
  });

  test("is not a failed build that a later line ran again with the tests", async () => {
    const session = run(run(start(), "npx tsc", "error TS2353: no"), "npx tsc && npm test", "9 passed");
    expect(await stateOf(session.reply("Done."))).not.toContain("TS2353");
  });

  test("is found behind the flags of npx", async () => {
    expect(await stateOf(run(start(), "npx --no-install eslint ."))).toContain("Latest build or lint");
  });

  test("shows that it hung on a command before it", async () => {
    expect(await stateOf(run(start(), "go vet ./... && go test ./..."))).toContain("`go vet ./... && go test ./...`");
  });

  test("keeps the folder of each of its commands", async () => {
    expect(await stateOf(run(start(), "cd web && npm test && cd ../api && go test"))).toContain(
      "`(cd web && npm test) && (cd api && go test)`",
    );
  });

  test("counts the project's files that were changed since, by any means, and no others", async () => {
    const session = run(start(), "npm test").tool("Write", { file_path: "/tmp/notes.md" });
    expect(await stateOf(session)).not.toContain("edited since");
    expect(await stateOf(run(session, "sed -i s/a/b/ cart.ts"))).toContain("1 file edited since");
  });
});

test("a command that was fed its input is not listed, and none is listed twice", async () => {
  const session = run(run(start(), "cat a | base64 -d"), "python3 - <<'EOF'\nprint(1)\nEOF");
  for (const name of ["a", "b"]) run(session, `false || pwsh -File "${name.repeat(50)}"`);
  expect(await linesOf(session, "Commands used")).toEqual(['`pwsh -File "…"`']);
});

test.each([
  [String.raw`notify "${"a".repeat(50)} \"done\" at last" --loud`, 'notify "…" --loud'],
  Array(2).fill(`notify "a" --${"b".repeat(50)} "c"`),
])("only a long quotation is left out of %s, and all of it", async (command, listed) => {
  expect(await linesOf(run(start(), command), "Commands used")).toEqual([`\`${listed}\``]);
});

test.each([
  ["git reset --mixed origin/main", ["Add tax", "ccccccc Round"]],
  ["git rebase origin/main", ["Add tax", "Round", "ccccccc Round"]],
])("a commit with the same subject after `%s` leaves %j", async (command, listed) => {
  const session = run(commit(commit(start(), "aaaaaaa", "Add tax"), "bbbbbbb", "Round"), command);
  expect(await linesOf(commit(session, "ccccccc", "Round"), "Commits made")).toEqual(listed);
});

test("a test command that found no tests is not listed", async () => {
  expect(await linesOf(run(start(), "npm test -- cart", "No tests found, exiting"), "Commands used")).toEqual([]);
});

test("a check that a failed `cd` kept from running is not the latest", async () => {
  const session = run(start(), "cd web && npm test", "9 passed");
  const result = "Exit code 1\n(eval):cd:1: no such file or directory: wbe";
  session.tool("Bash", { command: "cd wbe && npm test" }, { result, failed: true });
  expect(await stateOf(session)).toContain("(turn 1): `cd web && npm test`\n| 9 passed");
});

describe("what is uncommitted", () => {
  test.each([
    ["git status -u", "On branch main\n\tmodified:   cart.ts", "cart.ts"],
    ["git status", "Sur la branche main\n\tmodifié :         cart.ts", "cart.ts"],
    ["git status --short | cut -c4-", "cart.ts\ntax.ts", "tax.ts, cart.ts"],
    ["git status --short > /tmp/status", "", "tax.ts, cart.ts"],
    ["git status -uno", "On branch main\n\tmodified:   cart.ts", "tax.ts, cart.ts"],
    ["git status", "📌 main\n📝 Modified: 2 files\n   cart.ts\n   tax.ts", "tax.ts, cart.ts"],
  ])("after `%s` printed %j is %s", async (command, output, listed) => {
    const session = run(edited().tool("Edit", edit("tax.ts")), command, output);
    expect(await stateOf(session)).toContain(`not committed in this transcript: ${listed}\n`);
  });

  test.each([
    ["my notes.md", ' M "my notes.md"'],
    ["é.md", ' M "\\303\\251.md"'],
  ])("holds %s, which git prints in quotes, until a status is clean", async (name, output) => {
    const session = run(start().tool("Edit", edit(name)), "git status --short", output);
    expect(await stateOf(session)).toContain(`not committed in this transcript: ${name}\n`);
    run(session, "git status", "On branch main\nnothing to commit, working tree clean");
    expect(await stateOf(session)).toContain("Uncommitted: none of the edits");
  });

  test("says from which folder git gave its paths", async () => {
    const session = run(start(), "cd web && git status --short", " M ../api/tax.ts");
    expect(await stateOf(session)).toContain("`git status` in turn 1, run in web: ../api/tax.ts\n");
  });

  test.each([
    ["password=Otter-2027", "password=Heron-1984", "password=Stoat-1999"],
    ["pay()", "  pay()", "    pay()"],
  ])("holds a file whose edits only look like a change and its reverse: %s", async (first, second, third) => {
    const session = start()
      .tool("Edit", edit("a.py", first, second))
      .tool("Edit", edit("a.py", second, third));
    expect(await stateOf(session)).toContain("not committed in this transcript: a.py\n");
  });

  test("holds an edit that reverses one which the user may have committed", async () => {
    const session = start()
      .tool("Edit", edit("tax.ts", "19", "20"))
      .reply("Done.")
      .prompt("Undo that");
    expect(await stateOf(session.tool("Edit", edit("tax.ts", "20", "19")))).toContain("transcript: tax.ts");
  });

  test("says that a file was deleted, and leaves out an edit that was taken back", async () => {
    const session = run(edited(), "rm cart.ts").tool("Edit", edit("tax.ts", "19", "20"));
    expect(await stateOf(session)).toContain("transcript: tax.ts, cart.ts (deleted)\n");
    expect(await stateOf(session.tool("Edit", edit("tax.ts", "20", "19")))).toContain(
      "transcript: cart.ts (deleted)\n",
    );
  });

  test.each(["find . -name '*.go' -exec sed -i s/a/b/ {} +", "ls | xargs sed -i s/a/b/", "npx eslint --fix ."])(
    "is unknown after `%s`, until a status",
    async (command) => {
      const session = run(start(), command);
      expect(await stateOf(session)).toContain("Uncommitted: unknown, since a command in turn 1 may have changed");
      expect(await stateOf(run(session, "git status --short"))).toContain("Uncommitted: none of the edits");
    },
  );

  test("comes back with a stash, whatever a status said meanwhile", async () => {
    const session = run(edited(), "git stash && git status --short");
    expect(await stateOf(session)).toContain("takes back the `git stash` of turn 1");
    const state = await stateOf(run(session, "git stash pop"));
    expect(state).toContain("not committed in this transcript: cart.ts");
    expect(state).not.toContain("takes back");
  });

  test("may have gone into a commit that printed nothing here", async () => {
    const earlier = () => commit(start(), "1111111", "One").tool("Edit", edit("cart.ts"));
    expect(await stateOf(run(earlier(), "node tools.js commit"))).toContain("perhaps committed since");
    const state = await stateOf(inBackground(earlier(), "git commit -am Two"));
    expect(state).toContain("perhaps committed since");
    expect(state).not.toContain("git push");
  });

  test("outlives a hard reset if git never held the file", async () => {
    const session = run(edited().tool("Write", edit("new.ts"), { record: { type: "create" } }), "git reset --hard");
    expect(await stateOf(session)).toContain("not committed in this transcript: new.ts\n");
  });
});

describe("a changed file", () => {
  test.for([
    ["git restore cart.ts", []],
    ["git checkout cart.ts", []],
    ["git checkout main -- cart.ts", ["cart.ts"]],
    ["git restore --staged cart.ts", ["cart.ts"]],
  ])("after `%s` is listed as %j", async ([command, files]) => {
    expect(await linesOf(run(edited(), command), "Files changed")).toEqual(files);
  });

  test("stays listed if only its changes since a commit were discarded", async () => {
    const session = commit(edited(), "1111111", "One").tool("Edit", edit("cart.ts"));
    expect(await linesOf(run(session, "git restore cart.ts"), "Files changed")).toEqual(["cart.ts"]);
  });

  test("that a command named from an unrecorded folder gives way to its true path", async () => {
    const session = run(start(), "echo a >> cart/a.ts").tool("Edit", edit("src/cart/a.ts"));
    expect(await linesOf(run(session, "echo b >> cart/a.ts"), "Files changed")).toEqual(["src/cart/a.ts"]);
  });

  test("that was moved into a folder is listed there", async () => {
    expect(await linesOf(run(start(), "mv todo/a.md done/"), "Files changed")).toContain(
      "done/a.md (going by a command)",
    );
  });
});

describe("commits", () => {
  const two = () => commit(run(commit(start(), "1111111", "One"), "git push"), "2222222", "Two");

  test("that a pull replayed lose their hashes", async () => {
    const after = (output) => linesOf(run(two(), "git pull --rebase", output), "Commits made");
    expect(await after("Successfully rebased")).toEqual(["1111111 One", "Two"]);
    expect(await after("Already up to date.")).toEqual(["1111111 One", "2222222 Two"]);
  });

  test("keep their hashes if the rebase is given up", async () => {
    const session = run(run(two(), "git rebase main", "CONFLICT", { failed: true }), "git rebase --abort");
    expect(await linesOf(session, "Commits made")).toEqual(["1111111 One", "2222222 Two"]);
    expect(await stateOf(session)).not.toContain("may have replaced");
  });

  test("that were squashed in are gone", async () => {
    const session = run(commit(two(), "3333333", "fixup! Two"), "git rebase -i --autosquash main");
    expect(await linesOf(session, "Commits made")).toEqual(["One", "Two"]);
  });

  test("are in doubt once the user speaks of undoing one", async () => {
    expect(await stateOf(two().reply("Done.").prompt("I undid the commit"))).toContain("undoing a commit in turn 2");
  });

  test("outlive an amend on another branch", async () => {
    const session = run(two(), "git switch tax && git commit --amend --no-edit", "[tax 3333333] Tax");
    expect(await linesOf(session, "Commits made")).toEqual(["1111111 One", "2222222 Two", "3333333 Tax"]);
  });

  test("may have been pushed by the user, and a push says what it sent", async () => {
    expect(await stateOf(two())).not.toContain("may have pushed");
    expect(await stateOf(two().reply("Done.").prompt("Thanks"))).toContain("The user may have pushed since");
    expect(await stateOf(run(two(), "git push origin --delete old"))).toContain("Last `git push origin --delete old`");
  });
});

test("a pull request is not created by creating something else", async () => {
  const session = run(start(), "gh issue create --fill && gh pr view 7", "https://example.com/shop/pull/7");
  expect(await stateOf(session)).not.toContain("created");
});

test("the user's word of a merge is not said of a later pull request", async () => {
  const opened = (session, number) => run(session, "gh pr create --fill", `https://example.com/shop/pull/${number}`);
  expect(await stateOf(opened(opened(start(), 7).reply("Done.").prompt("merged"), 8))).toContain(
    'The user said "merged" in turn 2, before the last pull request',
  );
});

test("subagents that have not returned are counted", async () => {
  const session = start();
  for (const description of ["Tax", "Docs"]) session.tool("Agent", { description }, { result: null });
  expect(await stateOf(session)).toContain("given 2 jobs to subagents for this request. The latest: Tax; Docs");
});
