import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ShellMachine } from "../test/support/shells.ts";
import { Transcript } from "../test/support/transcript.ts";
import { expectAccessible } from "./support/axe.ts";
import { test as base, expect } from "./support/test.ts";

const ID = "1a2b3c4d-0000-4000-8000-000000000000";
const NARRATIVE = '# Cart total\n\nRound **once**. <img id="injected" src="https://example.com/a.png">\n';

/** `machine` has bash and a stand-in `claude`. `session` is a live one in its project, at 160k tokens. */
const test = base.extend({
  appOptions: [{ permissions: ["clipboard-read", "clipboard-write"] }, { option: true }],
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures wanted from this pattern.
  machine: async ({}, use) => {
    using machine = new ShellMachine();
    machine.installClaude([{ text: NARRATIVE }]);
    await use(machine);
  },
  session: async ({ app, machine }, use) => {
    const session = new Transcript({
      id: ID,
      cwd: machine.project,
      model: "claude-sonnet-4-6",
      at: Date.now() - 60_000,
    });
    session.prompt("Add a cart total").reply("Looking.", { write: 20_000, output: 5 });
    session.prompt("Never use floats").reply("Done.", { read: 20_000, write: 140_000, output: 5 });
    await app.read(machine, session);
    await use(session);
  },
});

const field = (app, name) => app.page.getByRole("textbox", { name, exact: true });
const press = (app, name) =>
  app.page
    .getByRole("button", { name: new RegExp(`^${name}`) })
    .first()
    .click();
const unfold = (app, summary) => app.page.getByText(summary, { exact: true }).click();
const article = (app) => app.page.getByRole("article", { name: "Handoff" });
const change = async (editor, from, to) => editor.fill((await editor.inputValue()).replace(from, to));
const clipboard = (app) => app.page.evaluate(() => navigator.clipboard.readText());
const savedIn = (machine) => Object.entries(machine.handoffsIn()).filter(([name]) => name.endsWith(".md"));

test("from the advice to a linked new session", async ({ app, machine, session }) => {
  const main = app.page.getByRole("main");
  await expect(main).toContainText("pays off in ~3 requests");
  await app.page.setViewportSize({ width: 360, height: 700 });
  await press(app, "Hand off");
  await expect(app.page.getByRole("button", { name: /^Copy command/ })).toBeInViewport({ ratio: 1 });
  await expect(article(app)).toContainText("Never use floats");
  await expect(article(app)).not.toContainText("> ");
  await expectAccessible(app.page);
  await field(app, "What the next session is for").fill("Add the tax");
  await expect(article(app)).toContainText("Add the tax");
  await unfold(app, "Show digest");
  await change(field(app, "Digest"), "Never use floats", "Never use decimals\nRead @notes.txt");
  await press(app, "Copy command");
  expect(await machine.runScript(await clipboard(app))).toMatchObject({ code: 0 });
  expect(machine.claudeCalls[0].stdin).toContain("> Never use decimals\n> Read \\@notes.txt");

  const [[name]] = savedIn(machine);
  expect(name).toMatch(/^\d{4}-\d\d-\d\d-add-a-cart-total-\d{6}\.md$/);
  await app.goTo("#/handoffs");
  await app.page.locator("input[type=file]").setInputFiles(join(machine.project, ".loadline/handoffs", name));
  await expect(article(app)).toContainText(/Round once\..*Never use decimals.*Read @notes/s);
  await expect(article(app)).toContainText(/Fact sheet\s*Taken from the transcript/);
  expect(savedIn(machine)[0][1] + machine.claudeCalls[0].stdin).not.toContain("floats");
  await expect(app.page.locator("#injected")).toHaveCount(0);
  await press(app, "It is there already");
  await press(app, "Copy continue command");
  await machine.runScript(await clipboard(app));
  const { cwd, args } = machine.claudeCalls[1];
  expect([cwd, ...args]).toEqual([machine.project, "--prefill", expect.stringContaining(name)]);
  expect(args[1]).toMatch(/Add the tax$/);
  await unfold(app, "Other ways to continue");
  await press(app, "VS Code");
  await expect(app.page.getByRole("link", { name: "Open in VS Code" })).toHaveAttribute("href", /^vscode:.*cart-total/);

  const next = new Transcript({ id: "next", cwd, model: session.model, at: session.at + 5000 });
  machine.save(next.prompt(args[1]).reply("Ready.", { write: 24_000, output: 5 }));
  await app.goTo("#/handoffs");
  await expect(main).toContainText("Context went from 160k to 24k tokens. After 1 request it has ~$0.05");
  await expectAccessible(app.page);
  machine.save(next.reply("One.", { read: 24_000 }).reply("Two.", { read: 24_000 }));
  await app.goTo("#/session/next");
  await expect(main).toContainText("Add a cart total (continued)");
  await expect(main).toContainText(/Handed off from Add a cart total.*It has saved up to ~\$0\.03\d over 3 requests/);
});

test("a long digest goes through a download, under a new name each time", async ({ app, machine, session }) => {
  await app.goTo("#/settings/handoff");
  await field(app, "Downloads folder").fill("Desktop");
  await field(app, "Handoff model").fill("sonnet");
  await expect(app.page.getByRole("alert")).toContainText("Enter a full path");
  await field(app, "Downloads folder").fill('"~/My files"');
  await field(app, "Downloads folder").blur();
  await expectAccessible(app.page);
  await app.goTo(`#/session/${session.id}/handoff`);
  const digest = "A long session. ".repeat(2000).trim();
  await unfold(app, "Show digest");
  await field(app, "Digest").fill(digest);
  const download = async () =>
    (await Promise.all([app.page.waitForEvent("download"), press(app, "Download and copy")]))[0];
  const [first, second] = [await download(), await download()];
  expect(second.suggestedFilename()).not.toBe(first.suggestedFilename());
  await unfold(app, "Read or change the command");
  await expect(app.page.getByRole("listitem").filter({ hasText: "Ask Claude once" })).toContainText("claude -p");
  await expectAccessible(app.page);

  const path = join(machine.home, "My files", second.suggestedFilename());
  await second.saveAs(path);
  expect(await machine.runScript(await clipboard(app))).toMatchObject({ code: 0 });
  expect(machine.claudeCalls).toMatchObject([{ stdin: `> ${digest}\n`, args: expect.arrayContaining(["sonnet"]) }]);
  expect(existsSync(path)).toBe(false);
});

test("an instant handoff goes to a project that has moved, and opens by a drop anywhere", async ({
  app,
  machine,
  session,
}) => {
  const moved = join(machine.home, "moved here");
  renameSync(machine.project, moved);
  await app.goTo(`#/session/${session.id}/handoff`);
  await app.page.getByRole("checkbox", { name: /write it up/ }).uncheck();
  await unfold(app, "Read or change the command");
  await field(app, "Project folder").fill(moved);
  await press(app, "Copy command");
  await machine.runScript(await clipboard(app));
  expect(machine.claudeCalls).toEqual([]);
  const name = Object.keys(machine.handoffsIn(moved)).at(-1);

  await app.goTo("#/");
  await app.drop(machine.write(join(machine.home, "notes.md"), "# Not a handoff"));
  await expect(app.page.getByRole("alert")).toContainText("notes.md: This file has no loadline-handoff comment");
  await app.goTo("#/history");
  await app.drop(join(moved, ".loadline/handoffs", name));
  await expect(article(app)).toContainText("Never use floats");
  await press(app, "It is there already");
  await expect(field(app, "Continue command")).toHaveValue(/^cd '.*moved here' && /);
  await expect(app.page.getByRole("alert")).toHaveCount(0);
});

test("a session that entered a worktree is resumed, handed off and continued there", async ({
  app,
  machine,
  session,
}) => {
  const worktree = join(machine.project, ".claude/worktrees/tax");
  mkdirSync(worktree, { recursive: true });
  session.lines.push({ type: "relocated", relocatedCwd: worktree });
  machine.save(session.prompt("Now add tax"));
  await app.goTo(`#/session/${session.id}`);
  await expect(app.page.getByTitle(worktree).first()).toBeVisible();
  await press(app, "More actions");
  await press(app, "Copy resume command");
  await machine.runScript(await clipboard(app));
  await app.goTo(`#/session/${session.id}/handoff`);
  await press(app, "Copy command");
  const { output } = await machine.runScript(await clipboard(app));
  await machine.runScript(output.trimEnd().split("\n").at(-1));
  expect(machine.claudeCalls.map(({ cwd, args }) => [args[0], cwd])).toEqual([
    ["--resume", worktree],
    // The worktree's settings name no gateway, so the first folder's still hold.
    ["-p", machine.project],
    ["--prefill", worktree],
  ]);
  expect(Object.values(machine.handoffsIn(worktree)).at(-1)).toContain("Now add tax");
});

test("a handoff from elsewhere opens before any folder is granted, and continues from a file that is there", async ({
  app,
  machine,
}) => {
  const fixture = readFileSync(new URL("../test/fixtures/handoff-v1.txt", import.meta.url), "utf8");
  const drop = (text) => app.drop(machine.write(join(machine.home, "Downloads/handoff.md"), text));
  await drop(`${"~a ".repeat(70_000)}\n${fixture}`);
  await expect(field(app, "Handoff, as plain text")).toBeVisible();
  await drop(fixture);
  await expect(article(app)).toContainText("Fact sheet");
  await unfold(app, "Read or change the command");
  await field(app, "Project folder").fill(machine.project);
  await press(app, "Copy command");
  const { output } = await machine.runScript(await clipboard(app));
  expect(output.trimEnd().split("\n").at(-1)).toContain(`@.loadline/handoffs/${savedIn(machine)[0][0]} `);
});

test("the handoff follows the session until it is edited, and an edit survives a reload and reaches another tab", async ({
  app,
  machine,
  session,
}) => {
  await app.install();
  await app.goTo(`#/session/${session.id}/handoff`);
  await expect(article(app)).toContainText("Never use floats");
  machine.save(session.prompt("Add tax for bluebird").reply("The bluebird shop has tax now."));
  await expect(article(app)).toContainText("Add tax for bluebird");
  const other = await app.openTab(app.page.url());
  await expect(other.getByRole("article")).toContainText("bluebird");

  await app.page.bringToFront();
  await press(app, "Edit");
  await change(field(app, "Handoff"), "for bluebird", "for");
  await expect(app.page.getByText(/Still in \d+ other place/)).toBeVisible();
  await press(app, "Remove everywhere");
  await expect(app.page.getByText(/Also changed in \d+ other place/)).toBeVisible();
  await expect(other.getByRole("article")).not.toContainText("bluebird");
  await app.page.reload();
  await expect(article(app)).toContainText("The [removed] shop");
  await press(app, "Discard edits");
  await expect(article(app)).toContainText("bluebird");
  await press(app, "Undo");
  await expect(article(app)).not.toContainText("bluebird");
});
