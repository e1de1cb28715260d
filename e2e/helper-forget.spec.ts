import { readdirSync, readFileSync } from "node:fs";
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
    return null;
  }
}

test("a session that the page forgets leaves the helper's index too", async () => {
  const machine = new Machine();
  savedSession(machine);
  const app = await App.open({ url: (await machine.serve()).link });
  try {
    await app.button("Read through the helper").click();
    await app.upToDate();
    await app.goTo("#/settings/data");
    await app.button("A session").click();
    const forget = app.page.getByRole("button", { name: /^Forget “/ });
    const title = (await forget.getAttribute("aria-label")).slice("Forget “".length, -1);
    await expect.poll(() => indexText(machine) ?? "", { timeout: 20_000 }).toContain(title);
    await forget.click();
    await app.page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
    await expect(app.page.getByRole("alert")).toContainText("Forgot");
    await expect.poll(() => indexText(machine) ?? title).not.toContain(title);
    expect(app.problems).toEqual([]);
  } finally {
    await app.close();
    machine.dispose();
  }
});
