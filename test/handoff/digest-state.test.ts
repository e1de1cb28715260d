// Every derived line is true, or is left out.
import { describe, expect, test } from "vitest";
import { nextStepOf } from "../../src/handoff/digest-text.ts";
import { Transcript } from "../support/transcript.ts";
import { digestOf, edit, sectionOf } from "./digest-support.ts";

const start = () => new Transcript().prompt("Add a cart total");
const run = (session, command, result = "", more = {}) => session.tool("Bash", { command }, { result, ...more });
const create = (session, file) => session.tool("Write", edit(file), { record: { type: "create" } });
const commit = (session, hash, subject, before = "git add -A") =>
  run(session, `${before} && git commit -m "${subject}"`, `[main ${hash}] ${subject}`);
const launch = (session, description) =>
  session.tool("Agent", { description }, { record: { status: "async_launched", agentId: "a1" } });
const linesOf = async (session, title, options) =>
  sectionOf((await digestOf(session, options)).handoff, title).match(/(?<=^- ).*/gm) ?? [];
const stateOf = async (session, options) =>
  sectionOf((await digestOf(session, options)).handoff, "Where the work stands");

describe("the latest request", () => {
  const COMMAND = "<command-name>/handoff</command-name><command-args>write the docs for tax</command-args>";
  test.each([
    ["answered. Claude ended its turn.", (session) => session.reply("Done.")],
    ["answered. Claude ended its turn with a question", (session) => session.reply("Done. Shall I push? It is safe.")],
    ["answered", (session) => session.reply("Done.").prompt(COMMAND)],
    ["not finished. Claude has not answered", (session) => session],
    ["not finished. The transcript ends", (session) => run(session.reply("Let me look."), "ls")],
    [
      "not finished. Claude ended its turn to wait",
      (session) => session.tool("Agent", {}, { record: { status: "teammate_spawned" } }).reply("Started."),
    ],
    ["not finished. The user stopped", (session) => session.reply("First").prompt("[Request interrupted by user]")],
    ["not finished. Claude ended its turn to wait", (session) => launch(session, "Add tax").reply("Waiting.")],
  ])("is %s", async (status, goOn) => {
    const { handoff, instant, tail } = await digestOf(goOn(start()));
    expect(sectionOf(handoff, "Latest request")).toContain(`> Add a cart total\n\n- Status: ${status}`);
    for (const each of [instant, tail]) expect(nextStepOf(each).includes("go on with")).toBe(status.startsWith("not"));
  });

  test("is not a command that another client ran while the work went on", async () => {
    const session = start().tool("Read", edit("cart.ts"));
    const { leaf } = session;
    session.prompt("<command-name>/context</command-name>").leaf = leaf;
    const { handoff } = await digestOf(session.reply("Added."));
    expect(sectionOf(handoff, "Latest request")).toContain("> Add a cart total\n\n- Status: answered");
  });

  test("is unfinished if a tool's result follows another client's command", async () => {
    const session = start().reply("Done.");
    const { leaf: before } = session;
    const { leaf } = session.prompt("Add tax").respond([{ type: "tool_use", id: "t1", name: "WebFetch", input: {} }]);
    Object.assign(session, { leaf: before }).prompt("<command-name>/context</command-name>").leaf = leaf;
    const { handoff } = await digestOf(session.prompt([{ type: "tool_result", tool_use_id: "t1", content: "Rates" }]));
    expect(sectionOf(handoff, "Latest request")).toContain("> Add tax\n\n- Status: not finished");
  });

  test("is given whole while its many points are being worked through", async () => {
    const points = Array.from(
      { length: 60 },
      (_, at) =>
        `Point ${"abcdefgh"[at % 8]}${"stuvwxyz"[at >> 3]} is that the cart must round its total once, and say so on the receipt.`,
    );
    const { handoff } = await digestOf(start().reply("Done.").prompt(points.join("\n")).tool("Edit", edit("cart.ts")));
    expect(sectionOf(handoff, "Latest request").match(/> Point/g)).toHaveLength(60);
  });

  test("is not answered by text that was meant to go on to a call", async () => {
    const { handoff } = await digestOf(start().reply("Let me look."), { facts: { turnOpen: true } });
    expect(handoff).toContain("- Status: not finished");
  });

  test("shows the failure that it stopped at, but not one that Claude went on from", async () => {
    const session = run(start(), "./deploy.sh prod", "No such bucket", { failed: true });
    expect(await stateOf(session)).toContain("(error): ./deploy.sh prod\n| No such bucket");
    expect(await stateOf(run(session, "sh deploy.sh prod").reply("Deployed."))).not.toContain("bucket");
  });
});

describe("tests and builds", () => {
  test.each([
    ["bun test | tail", `${"a test of failures passed\n".repeat(9)} 1309 pass\n 0 fail`, "|  1309 pass\n|  0 fail"],
    ["pytest | tail -1", "sh: pytest: command not found", "| sh: pytest: command not found"],
    [
      "cd app && CI=1 npx vitest run | cat",
      `${"compiling\n".repeat(900)}FAIL cart\nexpected 1999 to be 2000\n${"done\n".repeat(900)}`,
      "| FAIL cart\n| expected 1999",
    ],
    ["mise run test:unit", "ok", "`mise run test:unit`\n| ok"],
    ["bun run validate", ` 42 pass\n 0 fail\n${"compiling\n".repeat(900)}`, "`bun run validate`\n| 42 pass\n| 0 fail"],
    ["bun verify | grep fail", "shop:test:  1 fail", "`bun verify`\n| shop:test:  1 fail"],
    ["./ci/all", "Tests  12 passed (12)", "`./ci/all`\n| Tests  12 passed (12)"],
  ])("`%s` is the latest test, and is quoted with no verdict", async (command, output, expected) => {
    const state = await stateOf(run(run(start(), "npm test", "3 failed"), command, output).reply("Hm."));
    expect(state.replace(/\| +/g, "| ")).toContain(expected.replace(/\| +/g, "| "));
    expect(state).not.toMatch(/3 failed|FAILURES|no failure|exit 0/);
  });

  test("a command that only mentions a test is none, and later edits are counted", async () => {
    const session = run(start(), "npm test", "9 passed").tool("Edit", edit("cart.ts"));
    for (const command of ['git commit -m "make npm test pass"', "cat test.log"])
      run(session, command, "Tests  1 failed");
    expect(await stateOf(session)).toContain(
      "Latest test in this transcript (turn 1, 1 file edited since): `npm test`\n| 9 passed",
    );
  });

  test("a script that turns out to be a test is searched for errors from its start", async () => {
    const session = run(start(), "./ci/all", `FAIL\tshop/cart\t0.1s\n${"ok  \tshop/tax\t0.1s\n".repeat(400)}`);
    expect(await linesOf(session, "Commands used")).toEqual([]);
  });

  test("a lint is left out after a commit, and a filter's silence is not its own", async () => {
    const SILENT = "(Bash completed with no output)";
    expect(await stateOf(run(start(), "npx textlint a.md", SILENT))).toContain("a.md`, which printed nothing");
    const filtered = run(start(), "npm run lint | grep a.md", SILENT);
    expect(await stateOf(filtered)).toContain("`npm run lint`\n");
    expect(await stateOf(commit(filtered, "1a2b3c4", "Add"))).not.toContain("lint");
  });

  test("a build from before the latest test is given only if it failed", async () => {
    const after = (output) => stateOf(run(run(start(), "npx tsc", output), "npm test", "9 passed"));
    expect(await after("cart.ts(3,1): error TS2353: no maxSteps")).toContain("`npx tsc`\n| cart.ts(3,1): error TS2353");
    expect(await after("Done")).not.toContain("tsc");
  });

  test("a command is listed without the value of a shell's variable, and housekeeping is not", async () => {
    const session = run(run(start(), 'SHOTS="$DIR/a" dotnet run --headless'), "rmdir old");
    expect(await linesOf(session, "Commands used")).toEqual(["`SHOTS=… dotnet run --headless`"]);
  });

  test("the commands listed are the broadest of each kind that showed no error", async () => {
    const session = start();
    run(session, "cd /home/dev/shop && go vet ./... 2>&1 | head");
    run(session, "go vet ./cart");
    run(session, "cd web && npm run lint | tail", "sh: eslint: not found");
    run(session, "ls; make docs", "No rule", { failed: true });
    run(session, "pytest", "Warning: config not found, skipping");
    expect(await linesOf(session, "Commands used")).toEqual(["`go vet ./...`", "`pytest`"]);
  });
});

describe("files", () => {
  test("are listed as they were left", async () => {
    const session = start();
    for (const file of ["new.ts", "probe.ts", "tmp/a.ts", "old.ts"]) create(session, file);
    commit(
      session.tool("Edit", edit("stuck.ts"), { result: "Not found", failed: true }),
      "1a2b3c4",
      "Add",
      "git add old.ts",
    );
    run(session, "rm probe.ts; rm -r tmp node_modules; git rm old.ts");
    session.tool("Write", { file_path: "/tmp/notes.md" });
    expect(await linesOf(session, "Files changed")).toEqual([
      "new.ts (created)",
      "old.ts (deleted, going by a command)",
    ]);
  });

  test("that the client saw a command change are listed without a doubt", async () => {
    const [a, b, c] = ["a.js", "b.js", "c.js"].map((name) => `/home/dev/shop/${name}`);
    // As Claude Code 2.1.358 writes it.
    const bashEditDiff = { files: [{ filePath: a }], changedFiles: [a, b, c], createdFiles: [c], deletedFiles: [b] };
    const session = run(start().tool("Edit", edit("b.js")), "python3 rewrite.py", "", { record: { bashEditDiff } });
    expect(await linesOf(session, "Files changed")).toEqual(["a.js", "b.js (deleted)", "c.js (created)"]);
  });

  test.for([
    ["sed -i 's/a > b/c/' src/a.ts src/b.ts", ["src/a.ts", "src/b.ts"]],
    ["cd web && sed -i '' -e s/a/b/ ./a.ts", ["web/a.ts"]],
    ["cat > notes.md <<'EOF'\nrm kept.ts\na > b\nEOF", ["notes.md"]],
    ["cat <<EOF >> '/home/dev/shop/a.txt'\nx\nEOF\ntouch b.txt", ["a.txt", "b.txt"]],
    ["git mv old.ts new.ts && rm -f gone.ts", ["old.ts deleted", "new.ts", "gone.ts deleted"]],
    ["npm test 2>&1 >/dev/null | tee /tmp/out; node -e 'a => a > b'; sed -n 1p a.ts; rm $X *.o", []],
    ['git commit -m "rm a.ts; a > b"; docker rm shop; git rm --cached a.ts', []],
    ["cd /tmp && touch a.ts # touch b.ts", []],
  ])("without that record, %j is read for its files", async ([command, files]) => {
    const lines = await linesOf(run(start(), command), "Files changed");
    expect(lines.map((line) => line.replace(/ \((\w*)(?:, )?going by a command\)/, " $1").trim())).toEqual(files);
  });

  test("a command that failed is not taken to have written", async () => {
    expect(await linesOf(run(start(), "rm a.ts", "No", { failed: true }), "Files changed")).toEqual([]);
  });

  test("a subagent's count, and a missing subagent is owned up to", async () => {
    const session = launch(start().tool("Edit", edit("tax.ts"), { failed: true }), "Add tax");
    const agent = new Transcript({ agent: "a1", at: session.at }).prompt("Do the tax").tool("Edit", edit("tax.ts"));
    expect(await linesOf(session, "Files changed", { subagents: [agent] })).toEqual(["tax.ts"]);
    expect((await digestOf(session, { subagents: [agent] })).text).not.toMatch(/Do the tax|Unknown for other/);
    expect(await stateOf(session)).toContain("Unknown for other agents");
  });
});

describe("git", () => {
  test("what is uncommitted follows what was staged, and a clean status", async () => {
    const session = commit(
      start().tool("Edit", edit("src/a.ts")).tool("Edit", edit("docs/b.md")),
      "1a2b3c4",
      "Add",
      "git add src",
    );
    expect(await stateOf(session)).toContain("not committed in this transcript: docs/b.md\n");
    expect(await stateOf(run(session, "git status --short"))).toContain(
      "Uncommitted: none of the edits in this transcript\n",
    );
  });

  test("paths are taken from where the shell stood, and a status shows what others changed", async () => {
    const session = start().tool("Edit", edit("web/a.ts")).tool("Edit", edit("web/b.ts")).tool("Edit", edit("c.ts"));
    session.cwd = "/home/dev/shop/web";
    commit(run(session, "npm test"), "1a2b3c4", "Add", "git add a.ts");
    const state = await stateOf(run(session, "git status --short", "M ../c.ts\n?? notes.md").reply("Done."), {
      facts: { cwd: "/home/dev/shop" },
    });
    expect(state).toContain(
      "this transcript: c.ts\n- Also uncommitted at the `git status` in turn 1, run in web: notes.md\n",
    );
    expect(state).toContain("`cd web && npm test`");
  });

  test("the real status takes the transcript's place", async () => {
    const gitStatus = "## tax...origin/tax [ahead 2]\n M src/b.ts\n D old.ts\n?? notes.md\n";
    expect(
      await linesOf(start().tool("Edit", edit("a.ts")).reply("Done."), "Where the work stands", { gitStatus }),
    ).toEqual([
      "Branch, by `git status`: tax, tracking origin/tax [ahead 2]",
      "Uncommitted, by `git status`: src/b.ts, old.ts (deleted), notes.md (untracked)",
    ]);
  });

  test("commits follow amends, resets and quiet commits, and failed ones are none", async () => {
    const session = start();
    for (const [hash, subject] of [
      ["aaaaaaa", "One"],
      ["bbbbbbb", "Two"],
      ["ccccccc", "Three"],
    ])
      commit(session, hash, subject);
    commit(session, "ddddddd", "Both", "git reset --soft HEAD~2");
    run(session, "git commit --amend --no-edit", "[main eeeeeee] Both");
    run(session, 'git commit -m "Blocked"', "hook failed", { failed: true });
    run(
      session,
      `git commit -q -m "$(cat <<'EOF'\nQuiet\n\nWhy.\nEOF\n)" && git commit -qm 'Last' && git log --oneline`,
      "1111111 Last\nfffffff Quiet",
    );
    expect(await linesOf(session, "Commits made")).toEqual([
      "aaaaaaa One",
      "eeeeeee Both",
      "fffffff Quiet",
      "1111111 Last",
    ]);
    expect(await stateOf(session)).toContain("No `git push` in this transcript follows the last 4 commits");
    expect(await linesOf(run(session, "git rebase main"), "Commits made")).toEqual(["One", "Both", "Quiet", "Last"]);
  });

  test("commits that don't fit are counted, and the record has them", async () => {
    const session = start();
    for (let number = 100; number < 300; number += 1)
      commit(session, `a2b3${number}`, `Change the part numbered ${number}`);
    const { handoff, record } = await digestOf(session, { handoffLength: 3000 });
    const [shown, more] = [handoff.match(/^- a2b3/gm).length, Number(/and (\d+) more/.exec(handoff)[1])];
    expect([shown + more, record.match(/^- a2b3/gm).length]).toEqual([200, more]);
  });

  test("a pull request is said to be created or merged, never open, and a rejected push is no push", async () => {
    const address = "https://example.com/shop/cart/pull/7";
    const session = run(commit(start(), "1a2b3c4", "Add"), "git push && gh pr create --fill", address).reply("Done.");
    expect(await stateOf(session)).toContain(
      `created in turn 1: ${address}\n- Last \`git push\` in this transcript: turn 1, after the last commit`,
    );
    run(session.prompt("Merge"), "gh pr merge 7 --squash");
    const state = await stateOf(run(session, "git push | tail", "error: failed to push").reply("Hm."));
    expect(state).toContain(`merged in turn 2: ${address}`);
    expect(state).not.toContain("git push");
  });
});

test("a call runs in the folder that the call made with it has moved to", async () => {
  const call = (id, command) => ({ type: "tool_use", id, name: "Bash", input: { command } });
  const result = (id) => ({ type: "tool_result", tool_use_id: id, content: "9 passed" });
  const session = start().respond([call("t1", "cd web && ls"), call("t2", "npm test")]);
  expect(await stateOf(session.prompt([result("t1"), result("t2")]))).toContain("`cd web && npm test`");
});

test("another repository's commits and status are not the project's", async () => {
  const session = commit(start(), "1a2b3c4", "Try", "cd /tmp/trial && git add -A");
  const { handoff } = await digestOf(run(session, "git -C ../site status --short", "?? logs/").reply("Done."));
  expect(handoff.replace(sectionOf(handoff, "Latest steps, oldest first"), "")).not.toMatch(/1a2b3c4|git push|logs/);
});

test("a command that has begun to fail is no longer listed, unless it is a check", async () => {
  const session = start();
  for (const failed of [false, true])
    for (const command of ["npm run lint", "./deploy.sh"]) run(session, command, "", { failed });
  expect(await linesOf(session, "Commands used")).toEqual(["`npm run lint`"]);
});

test("edits are not simply called uncommitted once the user speaks of a commit of their own", async () => {
  const edited = (words) => start().tool("Edit", edit("cart.ts")).reply("Done.").prompt(words).reply("Good.");
  expect(await stateOf(edited("I put it all into one commit"))).toContain("cart.ts. But the user spoke of their own");
  expect(await stateOf(edited("Should I commit it?"))).toContain("cart.ts. The user may have committed some since");
});

describe("what was left running", () => {
  test.each([
    [
      "its notice",
      (session) =>
        session.prompt("<task-notification><task-id>b1</task-id><status>completed</status></task-notification>"),
    ],
    ["a kill that may have hit it", (session) => run(session, "pkill -f vite")],
    ["being stopped", (session) => session.tool("TaskStop", { task_id: "b1" })],
    [
      "its output",
      (session) => session.tool("TaskOutput", { task_id: "b1" }, { record: { task: { status: "completed" } } }),
    ],
  ])("is listed until %s", async (_, end) => {
    const session = run(start(), "npm run dev", "", { record: { backgroundTaskId: "b1" } }).reply("Up.");
    expect(await stateOf(session)).toContain("in the background in turn 1, with no result taken in: Bash: npm run dev");
    expect(await stateOf(end(session).reply("Down."))).not.toContain("background");
  });

  test("a team and a worktree are listed until they are removed", async () => {
    const session = run(
      start().tool("TeamCreate", {}, { record: { team_name: "tax" } }),
      "git worktree add ../shop-tax -b tax",
    );
    session.tool("TeamDelete", {}, { record: { success: false } }).reply("Hm.");
    expect(await stateOf(session)).toMatch(/for branch tax: \/home\/dev\/shop-tax\n[^]*team tax has not/);
    const later = start()
      .tool("TeamCreate", {}, { record: { team_name: "tax" } })
      .prompt("Go on")
      .prompt("Add docs");
    expect(await stateOf(later)).not.toContain("team");
    run(session.tool("TeamDelete", {}, { record: { success: true } }), "git worktree remove /home/dev/shop-tax").reply(
      "Done.",
    );
    expect(await stateOf(session)).not.toContain("tax");
  });
});

test("the files that were only read for a request are listed until it is answered", async () => {
  const session = start().tool("Read", edit("old.ts")).reply("Done.").prompt("Now the tax");
  for (const file of ["a.ts", "b.ts", "c.ts"]) session.tool("Read", edit(file));
  session.tool("Edit", edit("b.ts")).tool("Read", edit("gone.ts"), { failed: true });
  expect(await stateOf(session)).toContain("- Read for this request, the latest first: c.ts, a.ts\n");
  expect(await stateOf(session.reply("Done."))).not.toContain("Read for");
});

describe("tasks", () => {
  const planned = () => {
    const session = start();
    for (const [id, subject] of ["Total", "Tax", "Coupons", "Docs"].entries())
      session.tool("TaskCreate", { subject }, { record: { task: { id: `${id}` } } });
    for (const [id, status] of ["completed", "in_progress", "deleted"].entries())
      session.tool("TaskUpdate", { taskId: `${id}`, status });
    return session;
  };

  test("that are open say what they involve, without its secrets", async () => {
    const description = `Charge tax with sk-ant-api03-${"aB3x".repeat(12)}`;
    const session = planned().tool("TaskUpdate", { taskId: "1", description });
    expect(await stateOf(session)).toContain("- Task, in progress: Tax (Charge tax with [masked])");
  });

  test("keep their states while the work goes on", async () => {
    expect(await stateOf(planned().tool("Edit", edit("tax.ts")))).toContain(
      "- Task, in progress: Tax\n- Task, to do: Docs\n- 1 task done: Total",
    );
  });

  test.each([
    [
      "Claude worked on and ended its turn without ticking them off",
      (session) => session.tool("Edit", edit("tax.ts")).reply("All done."),
    ],
    ["the client's own list has them done", (session) => session.attachment({ type: "task_reminder", content: [] })],
    [
      "a teammate may have done them",
      (session) =>
        session
          .tool("Agent", {}, { record: { status: "teammate_spawned" } })
          .prompt('<teammate-message teammate_id="a">Done</teammate-message>'),
    ],
  ])("are left out once %s", async (_, goOn) => {
    expect(await stateOf(goOn(planned()))).not.toContain("Task,");
  });
});

describe("work in a worktree, merged on the web", () => {
  const bash = (session, command, result = "") => session.tool("Bash", { command }, { result });
  const begun = () => {
    const session = bash(new Transcript().prompt("Add tax"), "git worktree add ../shop-tax -b $BRANCH");
    return bash(session, "cd ../shop-tax/cli && pnpm test", "9 passed").reply("See https://example.com/shop/pull/7");
  };

  test("the worktree is named though its branch is a variable", async () => {
    expect((await digestOf(begun())).handoff).toMatch(/- Worktree added in turn 1: \S*shop-tax\n/);
  });

  test("the user's word of the merge is given, and commands outlive the worktree", async () => {
    const session = bash(
      begun().prompt("merged?").reply("No.").prompt("ok, merged"),
      "git worktree remove ../shop-tax",
    );
    const { handoff } = await digestOf(session);
    expect(handoff).toContain('- The user said "merged" in turn 3\n');
    expect(sectionOf(handoff, "Commands used")).toContain("- `cd cli && pnpm test`");
  });
});

test("commits that were squashed onto an older one are not listed", async () => {
  const session = new Transcript().prompt("Add tax");
  for (const hash of ["1111111", "2222222"]) {
    session.tool("Bash", { command: "git reset --soft 9f01281" });
    session.tool("Bash", { command: 'git commit -m "Add tax"' }, { result: `[main ${hash}] Add tax` });
  }
  expect(sectionOf((await digestOf(session)).handoff, "Commits made").match(/^- .*/gm)).toEqual(["- 2222222 Add tax"]);
});
