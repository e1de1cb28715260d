// Work that stopped halfway, and what later work has made untrue.
import { describe, expect, test } from "vitest";
import { Transcript } from "../support/transcript.ts";
import { digestOf, edit, reminderOf, sectionOf } from "./digest-support.ts";

const start = () => new Transcript().prompt("Add a cart total");
const run = (session, command, result = "", more = {}) => session.tool("Bash", { command }, { result, ...more });
const think = (session, thinking) => session.respond([{ type: "thinking", thinking }]);
const sectionIn = async (session, title) => sectionOf((await digestOf(session)).handoff, title);
const stepsOf = (session) => sectionIn(session, "Latest steps, oldest first");
const foundIn = (session) => sectionIn(session, "Found and decided, oldest first");
const goOn = (session) => session.prompt("Now write the docs").tool("Edit", edit("docs.md")).reply("Written.");

test("a short word of failing tests is left out once they pass", async () => {
  const failed = () => start().reply("All checkout tests fail with exit code 1.");
  expect(await foundIn(goOn(failed()))).toContain("tests fail");
  expect(await foundIn(goOn(run(failed().prompt("Try again"), "npm test", "9 passed").reply("Good.")))).toBe("");
});

describe("the latest steps", () => {
  test("give what Claude has found since it last spoke, which may refute its words", async () => {
    const session = run(start().reply("It was renamed to maxTrips."), "grep -c maxTrips sdk.ts", "0");
    for (const file of ["a", "b", "c", "d"]) run(session, `cat ${file}`, "text\n".repeat(50));
    expect(await stepsOf(session)).toContain("- Then Bash: grep -c maxTrips sdk.ts\n| 0\n");
  });

  test("quote a check's errors and give no verdict", async () => {
    const session = start();
    for (const part of ["tax", "cart", "till"]) run(session, `npm test ${part} | tail`, `FAIL ${part}\n1 failed`);
    expect(await stepsOf(session)).toContain("- Then Bash: npm test tax | tail\n| FAIL tax\n| 1 failed");
  });

  test("give Claude's remarks, edits and failures in order, without the looking around", async () => {
    const session = start().reply("Let me look around.").tool("Read", edit("old.ts"));
    run(run(session, "git log -3"), "git merge main", "CONFLICT (content): in cart.ts", { failed: true });
    session
      .reply("Now the total.")
      .tool("Edit", edit("src/cart.ts", "// end", "export function total() {\n  sum();\n}"));
    run(session, "npm test", "FAIL cart\nexpected 1999 to be 2000\n1 failed").reply("It rounds twice.");
    run(session.tool("Read", edit("tax.ts")), "ls");
    const steps = await stepsOf(session);
    expect(steps).toMatch(
      /git merge main\n\| CONFLICT[^]*: Now the total\.\n\n- Then Edit: cart\.ts \(wrote total\)\n\| \+ export function total[^]*npm test\n: It rounds twice[^]*Read: tax\.ts/,
    );
    expect(await sectionIn(session, "Where the work stands")).toContain("`npm test`\n| FAIL cart");
    expect(steps).not.toMatch(/look around|old\.ts|git log/);
  });

  test("show an edit that has no result, and mark the lines that it left as they were", async () => {
    const change = edit(
      "cart.ts",
      "top();\nif (a) {\nreturn;\n}\nend();",
      "top();\nopen();\nif (a) {\nreturn;\n}\nclose();\nend();",
    );
    expect(await stepsOf(start().tool("Edit", change, { result: null }))).toMatch(
      /no result recorded.*\n\| \+ open\(\);\n\| \\?\[…\]\n\| \+ close\(\);\n\n/,
    );
  });

  test("hold only the thinking since Claude last spoke, and none once the turn has ended", async () => {
    const session = think(start(), "Perhaps the cache is stale.").reply("Testing.");
    think(run(session, "npm test"), "The test wants 2000 and gets 1999. password=Otter-2027").tool(
      "Read",
      edit("a.ts"),
    );
    const { text, factSheet } = await digestOf(session);
    expect(text).toContain("Claude's thinking, not yet said or checked:\n: The test wants 2000");
    expect(text).not.toMatch(/cache is stale|Otter/);
    expect(factSheet).not.toMatch(/Latest steps|wants 2000|Then Read/);
    expect((await digestOf(session.reply("Done."))).text).not.toContain("wants 2000");
  });

  test("keep the newest of a long turn, with no gap", async () => {
    const session = start();
    for (let step = 0; step < 200; step += 1) run(session, `./migrate${step} --all`);
    const steps = sectionOf((await digestOf(session, { handoffLength: 3000 })).handoff, "Latest steps, oldest first");
    const numbers = steps.match(/(?<=migrate)\d+/g).map(Number);
    expect(numbers.length).toBeGreaterThan(10);
    expect(numbers).toEqual(numbers.map((_, at) => 200 - numbers.length + at));
  });

  test("give only the last run of a check that was run again and again", async () => {
    const session = run(start(), "pnpm --filter web lint", "2 errors");
    for (const name of ["a", "b", "c", "d", "e"])
      run(session.tool("Edit", edit(`${name}.ts`)), "pnpm --filter web build", `error: in ${name}`);
    for (let times = 0; times < 4; times += 1) session.tool("Read", edit("e.ts"));
    expect((await stepsOf(session)).match(/web \w+|(?<=Edit: ).*/g)).toEqual([
      "web lint",
      "b.ts, after a.ts",
      "c.ts",
      "d.ts",
      "e.ts",
      "web build",
    ]);
  });

  test("don't count an edit that the user refused among a row of edits", async () => {
    const session = start().tool("Edit", edit("a.ts"));
    session.tool("Edit", edit("no.ts"), {
      result: "The user doesn't want to proceed with this tool use.",
      failed: true,
    });
    for (const name of "bcdefg") session.tool("Edit", edit(`${name}.ts`));
    expect(await stepsOf(session)).toContain(
      "Edit: a.ts\n- Then Edit (stopped by the user): no.ts\n- Then Edit: c.ts, after b.ts\n",
    );
  });

  test("say what a long script was for, and leave out its banners", async () => {
    const command = `cd /home/dev/shop\necho "=== Stock ===" && ./recount ${"--shelf north ".repeat(20)}`;
    const steps = await stepsOf(start().tool("Bash", { command, description: "Recount the stock" }));
    expect(steps).toContain('- Then Bash, to "Recount the stock": ./recount --shelf north');
  });

  test.each([
    'grep -q tax cart.ts || echo "--- none"; ./recount',
    "cd /srv && ./stock && cd /home/dev/shop && ./recount",
  ])("keep what gives `%s` its meaning", async (command) => {
    expect(await stepsOf(run(start(), command))).toContain(`- Then Bash: ${command}\n`);
  });

  test("name the files in a row of thousands of edits", async () => {
    const session = start();
    for (let at = 0; at < 3000; at += 1) session.tool("Edit", edit(`${"deep/".repeat(20)}f${at}.ts`));
    expect(await stepsOf(session)).toContain(
      "Edit: f2995.ts, after f2994.ts, f2993.ts, f2992.ts, f2991.ts, f2990.ts and 2990 more\n",
    );
  });

  test("give the folder of an edit that was taken back, since the list of files has only its namesake", async () => {
    const session = start()
      .tool("Edit", edit("web/index.ts"))
      .tool("Edit", edit("api/index.ts", "19", "20"));
    const steps = await stepsOf(session.tool("Edit", edit("api/index.ts", "20", "19")));
    expect(steps.match(/(?<=Edit: ).*/g)).toEqual(["index.ts", "api/index.ts", "api/index.ts"]);
  });

  test("keep an announcement that gives its reason", async () => {
    const reason = "Let me measure the coverage first, since a threshold that fails today is of no use.";
    expect(await stepsOf(run(start().reply(reason), "npm test"))).toContain(reason);
  });

  test("show a new file from its first declaration", async () => {
    const content = 'import { sum } from "./sum";\nexport function total() {\n  sum();\n}';
    const steps = await stepsOf(start().tool("Write", { file_path: "/home/dev/shop/cart.ts", content }));
    expect(steps).toContain("| + export function total");
    expect(steps).not.toContain("import");
  });

  test("quote what the last edits wrote, and what the last command printed", async () => {
    const session = start();
    for (const name of ["a", "b", "c", "d"]) session.tool("Edit", edit(`${name}.ts`, "x", `call(${name});`));
    const steps = await stepsOf(run(session, "./coverage.sh", "-----\ncart.ts     41%"));
    expect(steps).toMatch(/\| \+ call\(b\);[^]*coverage\.sh\n\| cart\.ts 41%/);
    expect(steps).not.toContain("call(a)");
  });

  test("start after a compaction in the same turn, whose pending tasks still count", async () => {
    const summary = "1. Pending Tasks:\n   - Remove the debug logging from `cart.spec.ts` before any commit";
    const session = run(start(), "./seed.sh").compact({ summary }).tool("Edit", edit("cart.ts"));
    expect(await stepsOf(session)).not.toContain("seed.sh");
    expect(await foundIn(session)).toContain("Remove the debug logging");
    expect(await foundIn(goOn(session.reply("Done.")))).not.toContain("Remove the debug logging");
  });
});

describe("a changed file's names", () => {
  const filesOf = async (session) => (await sectionIn(session, "Files changed")).match(/(?<=^- ).*/gm);

  test("are the top-level ones that its edits wrote and removed, taken together", async () => {
    const session = start()
      .tool(
        "Edit",
        edit("cart.go", "func oldTotal() {}", "func (c *Cart) Total() {\n\ttype local int\n}\nfunc probe() {}"),
      )
      .tool("Edit", edit("cart.go", "func probe() {}", "type Cents int"))
      .tool("Edit", edit("tax.ts", "x", "const rate = 2;\nexport const TAX = 3;"))
      .tool("Edit", edit("plan.md", "x", "func Planned() {}"));
    expect(await filesOf(session)).toEqual([
      "cart.go: wrote Cents, Total; removed oldTotal",
      "tax.ts: wrote TAX",
      "plan.md",
    ]);
    expect((await filesOf(run(session, "git restore cart.go"))).join("\n")).not.toContain("cart.go");
  });

  test("are gone once the file is written whole without them", async () => {
    const write = (content) => ["Write", { file_path: "/home/dev/shop/cart.ts", content }];
    const session = start()
      .tool("Edit", edit("cart.ts", "function old() {}", "function draft() {}\nfunction total() {}"))
      .tool(...write("function total() {}"));
    expect(await filesOf(session)).toEqual(["cart.ts: wrote total; removed old"]);
    expect(await filesOf(session.tool(...write("export {};")))).toEqual(["cart.ts: removed old"]);
  });

  test("go back in after a compaction that names only the file", async () => {
    const session = start()
      .tool("Edit", edit("cart.py", "x", "def total_of():"))
      .reply("Done.");
    expect(await reminderOf(session, { summary: "Edited cart.py." })).toContain("cart.py: wrote total_of");
  });
});

describe("what later work has overtaken", () => {
  test("includes a fix that was tried, once the same turn names another", async () => {
    const session = start().reply("The fix is to round `basketTotal` before the discount.");
    session.tool("Edit", edit("cart.ts")).reply("The fix is to keep `basketTotal` in cents through the discount.");
    const found = await foundIn(goOn(session.tool("Edit", edit("cart.ts")).reply("Done.")));
    expect(found).toContain("in cents");
    expect(found).not.toContain("round");
  });

  test("includes the options that were offered, but for the one that was picked", async () => {
    const options =
      "### Option A: Inline\n- A small badge marks read-only files\n\n### Option B: Panel\n- A sidebar lists shared folders";
    const session = start().reply(options);
    const questions = [{ question: "Which?", options: [] }];
    session.tool(
      "AskUserQuestion",
      { questions },
      { record: { questions, answers: { "Which?": "Option A: Inline" } } },
    );
    const found = await foundIn(goOn(session.reply("Good.")));
    expect(found).toContain("small badge");
    expect(found).not.toContain("sidebar");
  });

  const KEPT = "Invoices are numbered by `invoiceSequence`, because the auditors require gapless numbers.";

  test.for([
    ["a function that an edit removed", "`roundLine` rounds each basket line, because the till needs it.", "Done."],
    [
      "a feature that a reply says is gone",
      "The coupon cache holds vouchers for an hour, because lookups are slow.",
      "Removed the coupon cache.",
    ],
    ["how the code stood", "The basket currently stores floats, because the importer gives them.", "Done."],
    [
      "a proposal",
      "I recommend a `BasketLedger` class, because it would hold every voucher.",
      "Vouchers are held in the basket, with no `BasketLedger` class.",
    ],
  ])("%s is not quoted", async ([, stale, summingUp]) => {
    const session = start().reply(`${KEPT}\n\n${stale}`).prompt("Tidy that up as you see fit");
    expect(await foundIn(session)).toContain(stale);
    session.tool("Edit", edit("cart.ts", "function roundLine() {}", "")).reply(summingUp);
    const found = await foundIn(goOn(session));
    expect(found).toContain(`- Turn 1. Said before later edits:\n: ${KEPT}`);
    expect(found).not.toContain(stale);
  });

  test("nor is the rest of a reply that is all about what is gone", async () => {
    const talk =
      "`roundLine` rounds a line.\n\nCheckout calls `roundLine` twice.\n\nHalves go upwards, because the till needs it.";
    const session = start().reply(talk).prompt("Tidy that up as you see fit");
    expect(await foundIn(session)).toContain("Halves");
    session.tool("Edit", edit("cart.ts", "function roundLine() {}", "")).reply("Done.");
    expect(await foundIn(goOn(session))).not.toContain("Halves");
  });

  test("a cause that Claude never acted on gives way to the next", async () => {
    const session = run(
      start().reply("Found it: the payment gateway's token has expired, so uploads fail."),
      "./probe",
    );
    session.reply("There it is. The storage node listens on port 5002.").tool("Edit", edit("cart.ts")).reply("Done.");
    const found = await foundIn(goOn(session));
    expect(found).toContain("port 5002");
    expect(found).not.toContain("gateway");
  });

  test("a conclusion that needs no edit stays, as does the count of tests that failed before", async () => {
    const session = start();
    for (const remark of [
      "Confirmed: the mutant is equivalent, because `shouldScan` checks the folder again.",
      "127 pass, 3 fail, and all 3 are the pre-existing provenance tests.",
      "Found it: the storage node listens on port 5002.",
    ])
      run(session.reply(remark), "./probe");
    const found = await foundIn(goOn(session.tool("Edit", edit("cart.ts")).reply("Done.")));
    for (const words of ["mutant is equivalent", "3 fail", "port 5002"]) expect(found).toContain(words);
  });

  test("an agent's finding outlasts an edit that has nothing to do with it", async () => {
    const report = "The opcode cache is disabled in production, so each request compiles every plugin again.";
    const session = start().tool("Agent", { description: "Look at the server" }, { result: report });
    expect(await foundIn(session.tool("Edit", edit("cart.ts")))).toContain(`Said before later edits:\n: ${report}`);
  });

  test("a lint error from the middle of a finished turn is dropped, unless it was there before", async () => {
    const session = start();
    for (const remark of [
      "The lint fails because `basketRows` is unused.",
      "Five `ireturn` lint issues are pre-existing.",
    ])
      session.reply(remark).tool("Edit", edit("cart.ts"));
    const found = await foundIn(goOn(session.reply("Done.")));
    expect(found).toContain("ireturn");
    expect(found).not.toContain("basketRows");
  });

  test.each(["**Options:**", "## Options to settle the rounding of the basket", "## Strengths"])(
    "an old list under %j is not quoted",
    async (title) => {
      const list = "1. Round `basketRows` once, at the till\n2. Store `voucherCents` as integers";
      const found = await foundIn(goOn(start().reply(`${KEPT}\n\n${title}\n${list}`)));
      expect(found).toContain(KEPT);
      expect(found).not.toContain("basketRows");
    },
  );

  test("what the user was asked to try is not quoted", async () => {
    const found = await foundIn(goOn(start().reply(`${KEPT} Try reloading the page.`)));
    expect(found).toContain(`${KEPT}\n`);
  });

  test("work says so if its files were edited again, and is dropped if the user asked for another way", async () => {
    const done = () => start().tool("Edit", edit("cart.ts")).reply(KEPT);
    const again = (words) => foundIn(goOn(done().prompt(words).tool("Edit", edit("cart.ts")).reply("Done.")));
    expect(await foundIn(goOn(done()))).toContain("- Turn 1:\n");
    expect(await again("Add the tax too")).toContain("- Turn 1. Said before later edits:\n");
    expect(await again("hm, is there any other way?")).not.toContain(KEPT);
  });

  test("the message of a commit goes with the commit", async () => {
    const session = run(start(), `git commit -m "Number invoices\n\n${KEPT}"`, "[main 1a2b3c4] Number invoices");
    expect(await foundIn(goOn(session.reply("Done.")))).toContain(KEPT);
    expect(await foundIn(goOn(run(session, "git reset --hard HEAD~1")))).not.toContain(KEPT);
  });

  test.each([
    "The reviewer is waiting for `cart.test.ts`, which the second agent writes in its worktree.",
    "All the basket and voucher checks have been handed over to the reviewer.",
    "The stack trace suggests that `basketRows` crashes the checkout page.",
    "`basketRows` sends every voucher to the wrong port!\n\nBut wait, the proxy forwards that port.",
  ])("the passing remark %j is not quoted", async (remark) => {
    const found = await foundIn(goOn(run(start().reply(`${KEPT}\n\n${remark}`), "./probe").reply("Done.")));
    expect(found.match(/^: .*/gm)).toEqual([`: ${KEPT}`]);
  });

  test("a claim goes once the user objects to it, even turns later", async () => {
    const session = goOn(start().reply(KEPT));
    expect(await foundIn(session)).toContain(KEPT);
    expect(await foundIn(goOn(session.prompt("The invoices are still not gapless").reply("Hm.")))).not.toContain(KEPT);
  });

  test("a root cause gives way to a later one for the same fault", async () => {
    const session = start()
      .reply("The root cause of the slow checkout page is a short timeout.")
      .prompt("Look once more");
    const found = await foundIn(goOn(session.reply("The root cause of the slow checkout page is `loadBasket`.")));
    expect([found.includes("timeout"), found.includes("loadBasket")]).toEqual([false, true]);
  });

  test("a gap that edits and several turns have followed is taken for closed", async () => {
    const session = start().reply("The checkout page has no tests at all, nor a runner.").prompt("See to it");
    expect(await foundIn(goOn(session.tool("Edit", edit("a.ts")).reply("Done.")))).toContain("no tests");
    expect(await foundIn(goOn(goOn(session)))).not.toContain("no tests");
  });

  test("a document is quoted as its edits left it", async () => {
    const [old, fresh] = ["Vouchers expire after thirty days.", "Vouchers expire at the end of the tax year."];
    const session = start().tool("Write", { file_path: "/home/dev/shop/plan.md", content: `${KEPT}\n\n${old}` });
    const found = await foundIn(session.tool("Edit", edit("plan.md", old, fresh)).reply("Done."));
    expect(found).toContain(`- Turn 1. Written to plan.md:\n: ${KEPT}\n:\n: ${fresh}\n`);
    expect(await foundIn(run(session, "rm plan.md").reply("Gone."))).toBe("");
  });

  test("a step keeps its reason", async () => {
    const why = "I need to rebuild `shop-core` first, because the web app reads its compiled types.";
    expect(await foundIn(goOn(run(start().reply(why), "./build.sh").reply("Done.")))).toContain(why);
  });

  test('"now" opens a result in a summing-up', async () => {
    const result = "Now both totals use `roundHalfEven`, which matches the till.";
    expect(await foundIn(goOn(start().tool("Edit", edit("cart.ts")).reply(result)))).toContain(result);
  });
});

describe("the user's words", () => {
  test.each([
    "Check the total, don't fix anything, just tell me",
    "Don't commit it yet",
    "The missing field causes the total to always return 0",
    "no, this is fine",
  ])("%j is no lasting rule", async (words) => {
    const session = goOn(start().reply("Done.").prompt(words).reply("Fine."));
    expect(await sectionIn(session, "The user's words")).not.toContain("Rules and corrections");
  });

  test("a hold on committing is a rule until the user lifts it", async () => {
    const session = start().reply("Done.").prompt("Save the plan, don't commit.").reply("Saved.").prompt("Add tax");
    expect(await sectionIn(session, "The user's words")).toContain("Rules and corrections");
    session.reply("Added.").prompt("ok, commit it");
    expect(await sectionIn(session, "The user's words")).not.toContain("Rules and corrections");
  });

  test("an option that was picked comes with what it meant", async () => {
    const questions = [{ question: "Where?", options: [{ label: "Both", description: "Menu and toolbar" }] }];
    const session = start().tool("AskUserQuestion", { questions }, { record: { answers: { "Where?": "Both" } } });
    expect(await sectionIn(session, "Latest request")).toContain(
      'answering "Where? (Both: Menu and toolbar)":\n> Both',
    );
  });

  test("an option that was picked from a reply keeps its own title over its own words", async () => {
    const options = [
      "**Option 1: Return errors**\nEvery caller checks the result of the parser.",
      "**Option 2: Typed fields**\nValidate once, when the record is read.\n\nOld records then need a migration step.",
      "Which do you prefer?",
    ];
    const session = start().reply(options.join("\n\n")).prompt("let's try 2").tool("Edit", edit("cart.ts"));
    expect(await sectionIn(session, "Latest request")).toContain("Option 2: Typed fields\n: Validate once");
    expect(await foundIn(session)).toMatch(/Option 2: Typed fields:[\n: ]+Old records/);
  });

  test("a first request that was stopped and put right is not the goal", async () => {
    const session = new Transcript().prompt("Work on ticket MCP-108").prompt("[Request interrupted by user]");
    const goal = await sectionIn(goOn(session.prompt("Work on ticket ENT-108").reply("Done.")), "Goal and context");
    expect(goal.match(/\w+-108/g)).toEqual(["ENT-108"]);
  });
});

test("one of several pull requests that were listed is not taken for the session's own", async () => {
  const listed = (...numbers) =>
    start().reply(numbers.map((each) => `https://example.com/shop/pull/${each}`).join(" "));
  expect(await sectionIn(listed(7), "Where the work stands")).toContain("pull/7");
  expect(await sectionIn(listed(7, 8), "Where the work stands")).not.toContain("pull/");
});

describe("after a compaction", () => {
  const restored = (session) => reminderOf(goOn(session), { summary: "A cart, and its docs." });

  test("the answer to a question goes back in, though code follows it", async () => {
    const answer = "The author comes from **the first commit of the ledger**:";
    const code = ["```", "a()", "b()", "c()", "d()", "```"].join("\n");
    const session = start().reply("Done.").prompt("Where does the author come from?").reply(`${answer}\n\n${code}`);
    expect(await restored(session)).toContain("first commit of the ledger");
  });

  test("the last calls go back in, and a failing test with its error", async () => {
    const session = run(run(start(), "npm test", "FAIL rounds once"), "gh api repos/shop/comments/4711/replies");
    const reminder = await reminderOf(session, { summary: "Ran npm test, and answered a comment." });
    expect(reminder).toMatch(/`npm test`\n\| FAIL rounds once[^]*comments\/4711/);
  });

  test("a review's open findings go back in, and its guesses do not", async () => {
    const review =
      "`copyFolder` follows symlinks, and a check is missing.\n\nPerhaps `ledgerCache` grows without a bound.";
    const reminder = await restored(
      start().reply(review).prompt("Fix the tax").tool("Edit", edit("tax.ts")).reply("Done."),
    );
    expect(reminder).toContain("Said before later edits:\n: `copyFolder` follows symlinks");
    expect(reminder).not.toContain("ledgerCache");
  });

  test("a long request with a rule in it goes back in whole, where there is room", async () => {
    const parts = Array.from(
      { length: 14 },
      (_, at) => `${"abcdefghijklmn"[at].repeat(5)} gets a row of its own in the table.`,
    );
    const reminder = await restored(new Transcript().prompt(`Never push. Row ${parts.join(" Row ")}`).reply("Done."));
    for (const part of parts) expect(reminder).toContain(part);
  });
});

test("a push from elsewhere shows in `git status`", async () => {
  const session = run(start(), 'git commit -m "Add tax"', "[main 1a2b3c4] Add tax");
  const stateAfter = (words) =>
    sectionIn(run(session, "git status", `Your branch is ${words}.`), "Where the work stands");
  expect(await stateAfter("ahead of 'origin/main' by 1 commit")).toContain("No `git push`");
  const state = await stateAfter("up to date with 'origin/main'");
  expect(state).toContain("said: up to date with origin/main");
  expect(state).not.toContain("No `git push`");
});

test("a function that the plan adds and no edit has is named, unless other agents may have written it", async () => {
  const plan = "# Totals\n\n- Add `roundTotal()`\n- Add `migrateBaskets()` helper\n- Add a flag to `checkOut()`";
  const session = new Transcript().prompt(
    `Implement the following plan:\n\n${plan}\n\nIf you need specific details from before exiting plan mode, read on.`,
  );
  session.tool("Edit", edit("cart.ts", "x", "  roundTotal() {}"));
  expect(await sectionIn(session, "Where the work stands")).toContain("has `migrateBaskets`, which it says to add");
  session.tool("Agent", { description: "Migrate" }, { record: { agentId: "a1" } });
  expect(await sectionIn(session, "Where the work stands")).not.toContain("migrateBaskets");
});

test("the fact sheet says what a plan is for", async () => {
  const why = "Totals are a cent short for any basket with a coupon, since each line is rounded before tax is added.";
  const plan = `Implement the following plan:\n\n# Exact totals\n\n## Context\n\n${why}\n\nIf you need specific details from before exiting plan mode, read on.`;
  expect((await digestOf(new Transcript().prompt(plan))).factSheet).toContain(`: Exact totals\n: ${why}`);
});

test("a plan's ticked boxes are not passed on as findings", async () => {
  const content = "Basket totals are kept in whole cents.\n\n- [x] `npm run vitest` passes for the basket package";
  const found = await foundIn(
    goOn(start().tool("Write", { file_path: "/home/dev/shop/plan.md", content }).reply("Done.")),
  );
  expect(found).toContain("whole cents");
  expect(found).not.toContain("vitest");
});

test("the labels of a copied screen are not quoted as an earlier request", async () => {
  const session = new Transcript().prompt("Add a cart total").reply("Done.");
  session.prompt(
    "Search shows these, whatever I type in the box:\nAll\nOrders\nPeople\nView details\nDiscuss\nResolve",
  );
  const words = await sectionIn(goOn(session.reply("Fixed.")), "The user's words");
  expect(words).toContain("whatever I type");
  expect(words).not.toContain("Orders");
});

test("a reminder gives an unfinished request that the summary lacks", async () => {
  const session = () => start().reply("Done.").prompt("https://example.com/rates").tool("Read", edit("tax.ts"));
  const latestAfter = async (summary) => sectionOf(await reminderOf(session(), { summary }), "Latest request");
  expect(await latestAfter("The total was added.")).toContain("> https://example.com/rates");
  expect(await latestAfter("The user linked https://example.com/rates")).toBe("");
});

test("what was written earlier in unfinished work says that Claude's last remarks came after it", async () => {
  const content = "The basket code is correct, so route the ticket to the specifier.";
  const session = start().tool("Write", { file_path: "/home/dev/shop/findings.md", content });
  for (const name of "abc") session.tool("Write", { file_path: `/home/dev/shop/${name}.md`, content: "" });
  expect(await foundIn(session)).toContain("findings.md:\n: The basket");
  session.reply("That is a defect after all.").tool("Read", edit("cart.ts"));
  expect(await foundIn(session)).toContain("findings.md. From before Claude's last remarks:");
});

test("numbered answers come with the numbered questions, and not with a later list of steps", async () => {
  const session = start().reply("1. Round up?\n2. Which currency?\n\nThen:\n\n1. Write the test\n2. Write the code");
  const latest = await sectionIn(session.prompt("1. yes\n2. euros"), "Latest request");
  expect(latest).toContain(": 1. Round up?\n: 2. Which currency?\n");
  expect(latest).not.toContain("Write the");
});

test.each([
  "Rules:\nNever push\nUse pnpm\nSmall commits\nTests first\nNo floats",
  "お願いです\n必ずテストを書いて\n金額は整数で扱って\n名前は英語にして\nコミットは小さく\n日本語で答えて",
])("short lines that the user typed are not taken for a copied screen: %j", async (typed) => {
  const words = await sectionIn(goOn(start().reply("Done.").prompt(typed).reply("Noted.")), "The user's words");
  expect(words).toContain("Rules and corrections");
  for (const line of typed.split("\n")) expect(words).toContain(`> ${line}`);
});
