import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { savedSession } from "../test/support/helper-client.ts";
import { Machine } from "../test/support/machine.ts";
import { App } from "./support/app.ts";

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

async function withHelper(job) {
  const machine = new Machine();
  const session = savedSession(machine);
  const app = await App.open({ url: (await machine.serve()).link });
  try {
    await app.button("Read through the helper").click();
    await app.upToDate();
    await app.goTo("#/settings/data");
    await job({ app, machine, session });
    expect(app.problems).toEqual([]);
  } finally {
    await app.close();
    machine.dispose();
  }
}

test("a session that the page forgets leaves the helper's index too", () =>
  withHelper(async ({ app, machine }) => {
    await app.button("A session").click();
    const forget = app.page.getByRole("button", { name: /^Forget “/ });
    const title = (await forget.getAttribute("aria-label")).slice("Forget “".length, -1);
    await expect.poll(() => indexText(machine) ?? "", { timeout: 20_000 }).toContain(title);
    await forget.click();
    await app.page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
    await expect(app.page.getByRole("alert")).toContainText("Forgot");
    await expect.poll(() => indexText(machine) ?? title).not.toContain(title);
  }));

test("forgetting everything empties the helper's index, and disconnects the page", () =>
  withHelper(async ({ app, machine, session }) => {
    const title = "Fix the cart total";
    await expect.poll(() => indexText(machine) ?? "", { timeout: 20_000 }).toContain(title);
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
  }));
