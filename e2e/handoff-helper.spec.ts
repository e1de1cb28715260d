import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expectAccessible } from "./support/axe.ts";
import { expect, helperTest as test } from "./support/test.ts";

const article = (page) => page.getByRole("article", { name: "Handoff" });

async function edit(app, from, to) {
  await app.button("Edit").click();
  const editor = app.page.getByRole("textbox", { name: "Handoff", exact: true });
  await editor.fill((await editor.inputValue()).replace(from, to));
  await app.button("Done").click();
}

test("one click writes a handoff in the chosen folder, where it is edited and listed", async ({ app, machine }) => {
  const { page } = app;
  await app.install();
  await app.read(machine);
  machine.installClaude([
    { delay: 60_000 },
    { isError: true, text: "Credit is too low" },
    { text: "# Cart total\n\nNext: tests." },
  ]);
  machine.allow("git");
  execFileSync("git", ["init"], { cwd: machine.project, env: machine.env, stdio: "pipe" });
  machine.write(join(machine.project, "by-hand.txt"), "Not in the transcript.");
  await app.goTo("#/session/abc-123/handoff");
  await expect(article(page)).toContainText("by-hand.txt");
  const project = join(machine.home, "moved");
  mkdirSync(project);
  await page.getByText("Change the folder").click();
  await page.getByRole("textbox", { name: "Project folder" }).fill(project);
  await app.button("Write handoff").click();
  await expect.poll(() => machine.claudeCalls).toHaveLength(1);
  await page.reload();
  await expect(page.getByRole("progressbar", { name: "Writing the handoff" })).toBeVisible();
  await app.button("Cancel").click();
  await expect(page.getByText("Cancelled. Nothing was saved.")).toBeVisible();
  await app.button("Write handoff").click();
  await expect(page.getByRole("alert")).toContainText("Credit is too low");
  await app.button("Write handoff").click();
  await expect(article(page)).toContainText("Next: tests.");
  await expect(page.getByText("Written by Haiku 4.5, for ~$0.002.")).toBeVisible();

  await edit(app, "Cart total", "Cart sum");
  await page.reload();
  await app.button("Save edits").click();
  await expect(page.getByRole("textbox", { name: "Continue command" })).toHaveValue(/^cd '.*moved' && /);
  const folder = join(project, ".loadline/handoffs");
  const names = readdirSync(folder).filter((name) => name.endsWith(".md"));
  expect(names.map((name) => machine.read(join(folder, name)))).toEqual([expect.stringMatching(/^# Cart sum/)]);
  await expectAccessible(page);

  await app.goTo("#/handoffs");
  await expect(page.getByRole("link", { name: /^Cart sum/ })).toBeVisible();
  await app.drop(join(folder, names[0]));
  await expect(page.getByRole("textbox", { name: "Continue command" })).toBeVisible();
});

test("an edit outlasts the helper, and nothing claims a change once it is back", async ({ app, machine, server }) => {
  const { page } = app;
  await app.readThroughHelper();
  machine.installClaude([{ delay: 60_000 }]);
  await app.goTo("#/session/abc-123/handoff");
  await edit(app, "> Fix the cart total", "> Fix the cart sum");
  await app.button("Write handoff").click();
  await expect.poll(() => machine.claudeCalls).toHaveLength(1);
  await server.stop();
  await expect(page.getByRole("button", { name: /^Copy command/ })).toBeEnabled();
  await machine.serve({ port: server.port });
  await app.upToDate();
  await expect(app.button("Write handoff")).toBeEnabled();
  await expect(article(page)).toContainText("Fix the cart sum");
  await expect(page.getByRole("main")).not.toContainText(/not running|gone on/);
});
