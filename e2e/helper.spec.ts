import { savedSession } from "../test/support/helper-client.ts";
import { pluginIn } from "../test/support/plugin-client.ts";
import { expectAccessible } from "./support/axe.ts";
import { expect, expectContext, helperTest as test } from "./support/test.ts";

const grow = (machine, session, context) =>
  machine.save(session.prompt("More").reply("Done", { input: 1, read: context - 1 }));

test("the helper is a live source, in more tabs than a browser has connections", async ({
  app,
  server,
  machine,
  session,
}) => {
  const { page } = app;
  await app.readThroughHelper();
  expect(page.url()).toBe(`${server.origin}/#/`);
  await expectContext(app.page, 100_003);

  const tabs = [page];
  while (tabs.length < 7) tabs.push(await app.openTab(server.origin));
  grow(machine, session, 120_000);
  for (const tab of tabs) await expectContext(tab, 120_000);
  await app.goTo("#/session/abc-123/transcript");
  await expect(page.getByText("The total ignores quantity.")).toBeVisible();
  await app.goTo("#/history?range=all");
  await expect(app.button("Start-up, not listed")).toBeVisible();
});

test("it says when the helper is gone, recovers by itself, and honours a pause", async ({
  app,
  machine,
  server,
  session,
}) => {
  const { page } = app;
  await app.readThroughHelper();
  await server.stop();
  await expect(app.index).toHaveText("Not live");
  await expect(page.getByText("The helper does not answer.")).toBeVisible();
  await app.goTo(`#/session/${session.id}/requests`);
  await expect(page.getByRole("table", { name: "Requests" }).getByRole("row")).toHaveCount(2);
  await app.goTo(`#/session/${session.id}/transcript`);
  await expect(page.getByText("transcript is out of reach")).toBeVisible();
  await app.goTo("#/");
  await page.reload();
  await expect(page.getByRole("alert").getByRole("code")).toHaveText(
    new RegExp(`^node .*dist-helper.loadline.js'? --port ${server.port}$`),
  );
  await expect(page.getByText(/^node .*loadline.js'? plugin on$/)).toBeVisible();
  grow(machine, session, 110_000);
  await machine.serve({ port: server.port });
  await expectContext(app.page, 110_000);
  await app.upToDate();

  await page.getByRole("button", { name: /^Pause/ }).click();
  await expect(app.index).toHaveText("Paused");
  grow(machine, session, 130_000);
  const other = await app.openTab(server.origin);
  await expectContext(other, 130_000);
  await other.close();
  await expectContext(app.page, 110_000);
  await page.getByRole("button", { name: /^Resume/ }).click();
  await expectContext(app.page, 130_000);
});

test("a wrong link doesn't replace the secret, and a new secret is taken from its link", async ({
  app,
  machine,
  server,
}) => {
  const { page } = app;
  await app.readThroughHelper();
  await page.goto(`${server.origin}/#connect=wrong`);
  await page.reload();
  await app.upToDate();

  await server.stop();
  machine.write("loadline/secret.json", { version: 1, secret: "n".repeat(43) });
  const { link } = await machine.serve({ port: server.port });
  await expect(page.getByText("doesn't know this page's secret")).toBeVisible();
  await app.goTo("#/settings/helper");
  await expectAccessible(page);
  await page.getByLabel("The helper's link").fill(link);
  await page.keyboard.press("Enter");
  await app.upToDate();
});

test("a browser with no folder picker reads through the helper at once", async ({ app, server }) => {
  const { page } = app;
  await page.addInitScript(() => (window.showDirectoryPicker = undefined));
  await page.goto("about:blank");
  await page.goto(server.link);
  await expectContext(app.page, 100_003);
});

test("keep-warm shows its cost first, and starts and stops by its button", async ({ app, machine }) => {
  const { page } = app;
  const paused = savedSession(machine, { id: "paused", age: 240_000 });
  const client = await pluginIn(machine, paused, { figures: { requestedAt: Date.now() - 240_000 } });
  await app.read(machine);
  await app.goTo("#/session/paused/cache");
  await page.getByText("Keep the cache warm").click();
  await expect(page.getByText(/Up to 8 pings for ~\$[\d.]+, against ~\$[\d.]+ to rebuild/)).toBeVisible();
  expect(client.modelCalls).toEqual([]);
  await app.button("Keep warm").click();
  await expect(page.getByText(/Keeping it warm until .* 1 ping sent, for ~\$0\.05/)).toBeVisible();
  await expectAccessible(page);
  await app.button("Stop keeping warm").click();
  await expect(page.getByText("You turned it off.")).toBeVisible();
});
