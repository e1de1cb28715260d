import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { savedSession } from "../test/support/helper-client.ts";
import { expect, helperTest as test } from "./support/test.ts";

function indexText({ configDir }) {
  const folder = join(configDir, "loadline", "index");
  try {
    return readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "latin1"))
      .join("");
  } catch {
    // The helper replaces its files while this reads them.
    return existsSync(folder) ? null : "";
  }
}

const TITLE = "Fix the cart total";
const expectGone = (machine) => expect.poll(() => indexText(machine) ?? TITLE).not.toContain(TITLE);
const expectWelcome = (app) => expect(app.page.getByRole("link", { name: "Try the demo" })).toBeVisible();

test.beforeEach(async ({ app, machine }) => {
  await app.readThroughHelper();
  await expect.poll(() => indexText(machine) ?? "").toContain(TITLE);
});

test("a session that the page forgets leaves the helper's index too", async ({ app, machine }) => {
  await app.forget("A session", `Forget “${TITLE}”`);
  await expect(app.page.getByRole("alert")).toContainText("Forgot");
  await expectGone(machine);
});

test("a stopped helper forgets everything before the page reads it again", async ({
  app,
  machine,
  server,
  session,
}) => {
  await server.stop();
  rmSync(machine.pathOf(session.path));
  const dialog = await app.askToForget("Everything");
  await expect(dialog).toContainText("The helper is not connected. It keeps its copy");
  await dialog.getByRole("button", { name: "Forget" }).click();
  await expectWelcome(app);

  savedSession(machine, { id: "later", prompt: "Later work" });
  await app.page.goto((await machine.serve({ port: server.port })).link);
  await app.readThroughHelper();
  expect((await app.totals()).requests).toBe(1);
  await expect(app.page.getByRole("main")).not.toContainText(TITLE);
  await expectGone(machine);
});

test("forgetting everything empties the helper's index and disconnects", async ({ app, machine, session }) => {
  // With the transcript gone, only the helper's index could bring the session back.
  rmSync(machine.pathOf(session.path));
  const warnings = [];
  app.page.on("dialog", (dialog) => (warnings.push(dialog.message()), dialog.dismiss()));
  await app.forget("Everything");
  await expectWelcome(app);
  await expectGone(machine);
  expect(await app.page.evaluate(() => Object.keys(localStorage))).toEqual([]);
  expect(warnings).toEqual([]);
});
