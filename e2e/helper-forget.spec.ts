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

test.beforeEach(async ({ app }) => {
  await app.readThroughHelper();
  await app.goTo("#/settings/data");
});

test("a session that the page forgets leaves the helper's index too", async ({ app, machine }) => {
  await app.button("A session").click();
  const forget = app.page.getByRole("button", { name: /^Forget “/ });
  const title = (await forget.getAttribute("aria-label")).slice("Forget “".length, -1);
  await expect.poll(() => indexText(machine) ?? "").toContain(title);
  await forget.click();
  await app.page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  await expect(app.page.getByRole("alert")).toContainText("Forgot");
  await expect.poll(() => indexText(machine) ?? title).not.toContain(title);
});

test("a helper that was stopped forgets everything before the page reads through it again", async ({
  app,
  machine,
  server,
  session,
}) => {
  const title = "Fix the cart total";
  await expect.poll(() => indexText(machine) ?? "").toContain(title);
  await server.stop();
  rmSync(join(machine.configDir, session.path));
  await app.button("Everything").click();
  await app.button("Forget everything").click();
  await expect(app.page.getByRole("dialog")).toContainText("The helper is not connected. It keeps its copy");
  await app.page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  await expect(app.page.getByRole("link", { name: "Try the demo" })).toBeVisible();

  savedSession(machine, { id: "later", prompt: "Later work" });
  await app.page.goto((await machine.serve({ port: server.port })).link);
  await app.readThroughHelper();
  expect((await app.totals()).requests).toBe(1);
  await expect(app.page.getByRole("main")).not.toContainText(title);
  await expect.poll(() => indexText(machine) ?? title).not.toContain(title);
});

test("forgetting everything empties the helper's index, and disconnects the page", async ({
  app,
  machine,
  session,
}) => {
  const title = "Fix the cart total";
  await expect.poll(() => indexText(machine) ?? "").toContain(title);
  // With the transcript gone, only the helper's index could bring the session back.
  rmSync(join(machine.configDir, session.path));
  const warnings = [];
  app.page.on("dialog", (dialog) => (warnings.push(dialog.message()), dialog.dismiss()));
  await app.button("Everything").click();
  await app.button("Forget everything").click();
  await app.page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  await expect(app.page.getByRole("link", { name: "Try the demo" })).toBeVisible();
  await expect.poll(() => indexText(machine) ?? title).not.toContain(title);
  expect(await app.page.evaluate(() => Object.keys(localStorage))).toEqual([]);
  expect(warnings).toEqual([]);
});
