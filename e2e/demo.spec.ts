import { expect, test } from "./support/test.ts";

test("the demo shows every state, keeps moving, and stores nothing", async ({ app }) => {
  await app.context.grantPermissions(["notifications"]);
  await app.page.addInitScript(() => {
    window.Notification = class extends Notification {
      constructor(title) {
        super(title);
        reportError(new Error(`The demo raised a notification: ${title}`));
      }
    };
  });
  await app.page.getByRole("link", { name: "Try the demo" }).click();
  await app.upToDate();
  const states = [
    "wants to run pnpm db:migrate",
    "wants to edit products.ts",
    "done: “All 36",
    "Working",
    "Hand off now",
  ];
  for (const state of states) await expect(app.page.getByText(state).first()).toBeVisible();

  const context = await app.meter.getAttribute("aria-valuenow");
  await expect(app.meter).not.toHaveAttribute("aria-valuenow", context, { timeout: 60_000 });
  await app.button("Pin").first().click();
  await app.goTo("#/settings/alerts");
  await app.button("Dark").click();
  const topLine = app.page.getByRole("region", { name: "Context and limits" });
  for (const width of [390, 500, 768, 1070, 1280]) {
    await app.page.setViewportSize({ width, height: 900 });
    expect((await topLine.boundingBox()).height, `one line at ${width} px`).toBeLessThan(30);
  }
  expect(await app.page.evaluate(() => Object.keys(localStorage))).toEqual([]);

  await app.page.getByRole("link", { name: "Leave the demo" }).click();
  await expect(app.page.getByRole("link", { name: "Try the demo" })).toBeVisible();
  await app.goTo("#/diagnostics");
  await expect(app.index).toHaveText("No folder");
  await app.shortcut("s");
  await expect(app.page.getByRole("dialog")).toContainText("Nothing matches");
});
