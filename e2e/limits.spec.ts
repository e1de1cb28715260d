import { existsSync } from "node:fs";
import { HOUR, MINUTE, SECOND } from "../src/basics/units.ts";
import { runAsClient, statusPayload } from "../test/support/payloads.ts";
import { pluginIn } from "../test/support/plugin-client.ts";
import { Transcript } from "../test/support/transcript.ts";
import { expectAccessible } from "./support/axe.ts";
import { expect, test } from "./support/test.ts";

const sessionOf = (id, title, ago, counts) =>
  new Transcript({ id, model: "claude-opus-5-6", at: Date.now() - ago }).prompt(title).reply("Done", counts);

function seriesOf(resetsIn, ...samples) {
  const dated = samples.map(([ago, percent]) => [Date.now() - ago, percent]);
  return { resetsAt: Date.now() + resetsIn, measuredAt: dated.at(-1)[0], samples: dated };
}

test("Exact mode measures the window, and brings limits and notes, with no server", async ({ app, machine }) => {
  const { page } = app;
  const session = sessionOf("session-1", "Fix the cart", MINUTE, { read: 195_000 });
  await app.read(machine, session);
  await expect(app.meter).toHaveAttribute("aria-valuetext", /^~49%/);
  await expect(page.getByText("loadline plugin on").first()).toBeVisible();
  const topLine = page.getByRole("region", { name: "Context and limits" });

  await machine.run(["exact", "on"]);
  const { statusLine } = machine.readJson("settings.json");
  const limits = { five_hour: [91, Date.now() + HOUR], seven_day: [18.5, Date.now() + 50 * HOUR] };
  await runAsClient(machine, statusLine.command, statusPayload({ context: 195_000, window: 300_000, limits }));
  await expect(app.meter).toHaveAttribute("aria-valuetext", /^65%, 195,000 of 300,000/);
  await expect(topLine).toHaveText(/5h Critical: 91%.*7d 18%/);

  machine.write("loadline/config.json", { modelNotes: true });
  const client = await pluginIn(machine, session, {
    surfaces: [],
    figures: { context: 195_000, window: 300_000, limits },
  });
  await client.answer();
  await expect(page.getByText("loadline plugin on")).toBeHidden();
  await client.submit("Go on");
  await topLine.getByRole("link", { name: /5h/ }).click();
  await expect(topLine).toHaveText(/Context.*195k.*5h/);
  await expect(topLine.locator(".toned")).toHaveText([/195k/, /91%/]);
  await expect(page.getByRole("list", { name: "Notes sent" }).getByRole("listitem")).toHaveText([
    /[AP]M · Fix the cart.*5-hour limit is 91% used/,
    /context is 65% full/,
  ]);
  await expect(page.getByRole("region", { name: "5-hour limit" })).toContainText("no pace yet");
  await expect(page.getByText("Exact mode is off")).toBeHidden();
  await runAsClient(machine, statusLine.command, statusPayload({ session: "without-the-plugin" }));
  await machine.run(["exact", "off"]);
  await expect(page.getByText("Exact mode is off")).toBeVisible();
});

test("each limit has its pace, its chart and who took its points, also in earlier windows", async ({
  app,
  machine,
}) => {
  const { page } = app;
  machine.save(
    sessionOf("small", "Small task", 25 * MINUTE, { input: 10_000 }),
    sessionOf("large", "Large task", 30 * MINUTE, { input: 30_000 }),
    sessionOf("early", "Yesterday's task", 24 * HOUR, { input: 60_000 }),
  );
  machine.write("loadline/notes/limits.json", {
    version: 1,
    fiveHour: seriesOf(3 * HOUR, [HOUR, 20], [20 * MINUTE, 60]),
    sevenDay: seriesOf(48 * HOUR, [48 * HOUR, 10], [20 * MINUTE, 30]),
  });
  const yesterday = seriesOf(-21 * HOUR, [25 * HOUR, 0], [23 * HOUR, 100]);
  machine.write("loadline/limits.jsonl", { version: 1, fiveHour: yesterday });
  await app.read(machine);
  await app.goTo("#/limits");
  const [hours, days] = ["5-hour limit", "7-day limit"].map((name) => page.getByRole("region", { name }));
  await expect(hours).toContainText("full in ~1h");
  await expect(days).toContainText("lasts until the reset");
  await expect(hours.locator("tbody tr")).toHaveText([/Large task.*~30$/, /Small task.*~10$/, /first report20$/]);
  await expect(days.locator("tbody tr")).toHaveText([/Yesterday's task.*~12$/, /Large/, /Small/, /report10$/]);
  await expect(days).toContainText("You can use 35 points a day");
  await hours.getByRole("slider").press("ArrowLeft");
  await expect(hours.getByRole("slider")).toHaveAttribute("aria-valuetext", /^20% at/);
  await hours.getByRole("radio", { checked: true }).press("ArrowLeft");
  await expect(hours).toContainText("full 2h before the reset");
  await expect(hours.locator("tbody tr")).toHaveText([/Yesterday's task.*~100$/]);
  await expectAccessible(page);
  await page.keyboard.press("ArrowRight");

  const low = seriesOf(HOUR, [MINUTE, 95]);
  machine.write("loadline/notes/limits.json", { version: 1, fiveHour: low, sevenDay: low, spend: low });
  await expect(page.getByRole("region", { name: "Spend limit" })).toContainText("95%");
  await page.setViewportSize({ width: 360, height: 700 });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  const gone = { fiveHour: seriesOf(-SECOND, [2 * SECOND, 99]), sevenDay: seriesOf(HOUR, [30 * HOUR, 50]) };
  machine.write("loadline/notes/limits.json", { version: 1, ...gone });
  await expect(hours).toContainText("past window");
  await expect(days).toContainText("out of date");
  await expect(page.getByRole("region", { name: "Context and limits" })).not.toContainText(/5h|7d/);
});

test("the offer is made once, and the Limits screen still says how", async ({ app, machine }) => {
  await app.install();
  await app.read(machine, sessionOf("session-1", "Fix the cart", MINUTE, { read: 50_000 }));
  await app.button("No thanks").click();
  await app.page.reload();
  await expect(app.meter).toBeVisible();
  await app.goTo("#/limits");
  await expect(app.page.getByText("Exact mode is off")).toBeVisible();
  await app.goTo("#/");
  await expect(app.meter).toBeVisible();
  await expect(app.button("No thanks")).toBeHidden();
});

test("without the helper, the status line's options show and say why they can't change", async ({ app, machine }) => {
  const { page } = app;
  machine.write("loadline/config.json", { statusLineHide: ["mi"], statusLineTokens: "short" });
  await app.read(machine);
  await app.goTo("#/settings/helper");
  await expect(page.getByRole("figure", { name: "Example status line" })).toContainText(
    "136k free (68.0%) | Code | +2.5k",
  );
  await page.getByRole("checkbox", { name: "Zone" }).click();
  await expect(page.getByRole("alert")).toContainText("config.json");
  await expect(page.getByRole("checkbox", { name: "Zone" })).toBeChecked();
  await expectAccessible(page);
});

test("through the helper, the page changes the status line and its thresholds and prices reach the commands", async ({
  app,
  machine,
}) => {
  const { page } = app;
  machine.save(sessionOf("session-1", "Fix the cart", MINUTE, { read: 50_000 }));
  // The first page must be done loading, or its requests count as going to another origin.
  await page.goto("about:blank");
  app.url = (await machine.serve()).link;
  await page.goto(app.url);
  await app.button("Read through the helper").click();
  await app.upToDate();
  await app.goTo("#/settings/meter");
  await page.getByLabel("Warn at (tokens)").fill("90k");
  await page.keyboard.press("Enter");
  await app.goTo("#/settings/helper");
  for (const name of ["Zone", "MI"]) await page.getByRole("checkbox", { name, exact: true }).click();
  await page.getByLabel("Colour of Project").selectOption("bright_blue");
  const config = machine.pathOf("loadline/config.json");
  await expect
    .poll(() => existsSync(config) && machine.readJson(config))
    .toEqual({
      version: 1,
      statusLineHide: ["zone", "mi"],
      statusLineColors: { project: "bright_blue" },
      warnTokens: 90_000,
    });
  await expect(app.button("Share with the helper")).toBeHidden();
  const { stdout } = await machine.run(["statusline"], { stdin: JSON.stringify(statusPayload()) });
  expect(stdout).toMatch(/\[94mshop.*\[33m300,000 free \(75.0%\)\S+ \| \S+Opus/);

  await app.goTo("#/settings/data");
  await page.getByRole("button", { name: /^Set price of/ }).click();
  await page.getByLabel("Cache read").fill("100");
  await app.button("Save price").click();
  const reported = async () => (await machine.totals()).costUsd;
  await expect.poll(reported).toBeCloseTo(5, 1);
});
