import { readFileSync } from "node:fs";
import { Transcript } from "../test/support/transcript.ts";
import { expect, expectContext, test } from "./support/test.ts";

const answered = (id, title, context, ago) =>
  new Transcript({ id, at: Date.now() - ago }).prompt(title).reply("Done.", { write1h: context });

async function withTwoSessions(app, machine) {
  const cart = answered("cart", "Fix the <b>cart</b>", 182_000, 60_000);
  await app.read(machine, cart, answered("search", "Speed up search", 40_000, 3_600_000));
  return cart;
}

const iconOf = async (page) => decodeURIComponent(await page.locator("link[rel=icon]").getAttribute("href"));
const offerToInstall = (page) =>
  page.evaluate(() => {
    const prompt = async () => void (window.prompted = true);
    dispatchEvent(Object.assign(new Event("beforeinstallprompt"), { prompt }));
  });

test("the title, icon and badge carry the state, and stop when it isn't live", async ({ app, machine }) => {
  await app.page.evaluate(() => void (navigator.setAppBadge = async (count) => void (window.badge = count)));
  const badge = () => app.page.evaluate(() => window.badge);
  await withTwoSessions(app, machine);
  await expect(app.page).toHaveTitle("(1) ⚠ ~46% · 182k · Fix the <b>cart</b> · Loadline");
  expect(await iconOf(app.page)).toContain('v-15H0z" fill="#e3a008"');
  expect(await badge()).toBe(1);
  await app.button("Pause live updates").click();
  await expect(app.page).toHaveTitle("Not live · Fix the <b>cart</b> · Loadline");
  expect(await iconOf(app.page)).toMatch(/\/icon\.svg$/);
  expect(await badge()).toBe(0);
});

for (const kind of ["on top", "as a pop-up"]) {
  test(`the mini meter follows the session, ${kind}`, async ({ app, machine }) => {
    if (kind !== "on top") await app.page.evaluate(() => void delete window.documentPictureInPicture);
    const at = Date.now();
    const fiveHour = { resetsAt: at + 3_600_000, measuredAt: at, samples: [[at, 42]] };
    machine.write("loadline/notes/limits.json", { version: 1, fiveHour });
    const cart = await withTwoSessions(app, machine);
    const [mini] = await Promise.all([app.context.waitForEvent("page"), app.button("Mini meter").click()]);
    await expect(mini.getByRole("main")).toContainText(/done: “Done”.*182k\/400k · ~46%Cache5\d:\d\d5h42%/);
    expect(await app.page.evaluate(() => Boolean(window.documentPictureInPicture?.window))).toBe(kind === "on top");
    await expect(mini.getByRole("main")).toHaveCSS("font-family", /system-ui/);
    await expect(mini.getByText(/^5\d:\d\d$/)).not.toHaveText(await mini.getByText(/^5\d:\d\d$/).innerText());

    machine.save(cart.reply("More.", { read: 310_000 }));
    await expect(mini.getByRole("meter")).toHaveAttribute("aria-valuenow", "310000");
    const asks = { questions: [{ question: "Which one?" }] };
    machine.save(answered("other", "Other", 9000, 90_000).tool("AskUserQuestion", asks, { result: null }));
    await expect(mini.getByRole("button", { name: "shop asks “Which one?”" })).toBeVisible();
    await mini.getByRole("button", { name: "Fix the <b>cart</b>" }).click();
    await expect(app.page).toHaveURL(/#\/session\/cart$/);
    await expect(app.meter).toHaveCount(1);
    await app.button("Pause live updates").click();
    await expect(mini.getByText("last seen")).toBeVisible();
    await Promise.all([mini.waitForEvent("close"), app.page.reload()]);
  });
}

test("asking twice for the mini meter opens one window", async ({ app, machine }) => {
  await app.page.evaluate(() => void delete window.documentPictureInPicture);
  await withTwoSessions(app, machine);
  const [mini] = await Promise.all([
    app.context.waitForEvent("page"),
    app.button("Mini meter").evaluate((button) => (button.click(), button.click())),
  ]);
  await expect(mini.getByRole("meter")).toBeVisible();
  expect(app.context.pages()).toHaveLength(2);
});

test("the palette finds commands and sessions, and hands the focus back", async ({ app, machine }) => {
  await withTwoSessions(app, machine);
  const { keyboard } = app.page;
  await app.button("Commands").click();
  await keyboard.type("zzz");
  await expect(app.page.getByRole("dialog")).toContainText("Nothing matches");
  await keyboard.press("Escape");
  await expect(app.button("Commands")).toBeFocused();

  await keyboard.press("Control+k");
  await keyboard.press("Enter");
  const palette = app.page.getByRole("dialog");
  await expect(palette.getByRole("option")).toHaveText([/Fix the <b>cart<\/b>/, /Speed up search/]);
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect(app.page).toHaveURL(/#\/session\/search$/);

  await keyboard.press("?");
  await keyboard.type("hist");
  await keyboard.press("Enter");
  await expect(app.page).toHaveURL(/#\/history/);
  await expect(palette).toHaveCount(0);
});

test("single keys run their commands, but not in a text field", async ({ app, machine }) => {
  await withTwoSessions(app, machine);
  const places = {
    h: "session/cart/handoff",
    t: "session/cart/transcript",
    x: "session/cart/context",
    c: "handoffs",
    l: "limits",
    y: "history",
    ",": "settings",
  };
  for (const [key, place] of Object.entries(places)) {
    await app.shortcut(key);
    await expect(app.page).toHaveURL(new RegExp(`#/${place}`));
  }
  await app.goTo("#/session/search");
  await expectContext(app.page, 40_000);
  for (const key of "pn") await app.page.keyboard.press(key);
  await expect(app.page.getByText("Pinned ·")).toBeVisible();
  await app.page.keyboard.press("f");
  await expectContext(app.page, 182_000);
  await app.page.getByRole("searchbox").pressSequentially("history");
  await expect(app.page.getByRole("searchbox")).toHaveValue("history");
});

test("the palette pauses and sets the theme, and keys refresh, select and open the mini meter", async ({
  app,
  machine,
}) => {
  const cart = await withTwoSessions(app, machine);
  const { keyboard } = app.page;
  const choose = async (key, words) => {
    await app.shortcut(key);
    await keyboard.type(words);
    await keyboard.press("Enter");
  };
  await choose("Control+k", "dark theme");
  await expect(app.page.locator("html")).toHaveAttribute("data-theme", "dark");
  await choose("Control+k", "pause");
  await expect(app.index).toHaveText("Paused");
  machine.save(cart.reply("More.", { read: 190_000 }));
  await keyboard.press("r");
  await expectContext(app.page, 190_000);
  await choose("s", "speed");
  await expect(app.page).toHaveURL(/#\/session\/search$/);
  const [mini] = await Promise.all([app.context.waitForEvent("page"), keyboard.press("m")]);
  await expect(mini.getByRole("meter")).toBeVisible();
  await Promise.all([mini.waitForEvent("close"), keyboard.press("m")]);
});

test("stored choices of version 1 apply, the theme before any of the app has loaded", async ({ app, machine }) => {
  const stored = JSON.parse(readFileSync("test/fixtures/ambient-v1.json", "utf8"));
  await app.page.addInitScript(() =>
    // Modules run only after this state is reached.
    document.addEventListener(
      "readystatechange",
      () => (window.firstTheme ??= document.documentElement.dataset.theme ?? ""),
    ),
  );
  await app.reloadWith(stored);
  expect(await app.page.evaluate(() => window.firstTheme)).toBe("dark");
  await withTwoSessions(app, machine);
  await expect.poll(() => iconOf(app.page)).toContain("#aa00ff");
  await app.goTo("#/settings/alerts");
  await expect(app.page.getByLabel("A costly cache")).not.toBeChecked();
  await app.shortcut("y");
  await offerToInstall(app.page);
  await expect(app.button("Install Loadline")).toBeVisible();
  await app.goTo("#/");
  await expect(app.page.getByRole("region", { name: "Offer" })).not.toContainText("Install");
  await app.goTo("#/settings/alerts");

  await app.button("Reset General").click();
  await app.button("Reset Colours").click();
  await expect(app.page.locator("html")).toHaveCSS("background-color", "rgb(242, 244, 245)");
  await expect(app.page.getByLabel("Warning", { exact: true })).toHaveValue("#e3a008");
  await app.page.getByLabel("Warning", { exact: true }).fill("#008080");
  await expect(app.page.locator("html")).toHaveCSS("--warn", "#008080");
});

test("Now makes one offer at a time, and Install opens the browser's own dialog", async ({ app, machine }) => {
  await withTwoSessions(app, machine);
  const offer = app.page.getByRole("region", { name: "Offer" });
  await expect(offer).toContainText("plugin on");
  await offerToInstall(app.page);
  await expect(offer).toContainText("Install Loadline");
  await app.button("Install").click();
  expect(await app.page.evaluate(() => window.prompted)).toBe(true);
  await app.button("Commands").hover();
  await expect(offer).toHaveCount(0);
  await app.goTo("#/limits");
  await expect(app.page.getByText("Exact mode is off")).toBeVisible();
  await app.goTo("#/");
  await expect(offer).toContainText("plugin on");
});
