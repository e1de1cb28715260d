// Playwright drives only its own build of Firefox, so this goes through WebDriver BiDi to the one that users have.
import { launch } from "puppeteer-core";
import which from "which";
import { expect, helperTest as test } from "./support/test.ts";

const executablePath = which.sync("firefox-esr", { nothrow: true }) ?? which.sync("firefox", { nothrow: true });
test.skip(!executablePath && !process.env.CI, "Firefox is not installed");

test("Firefox follows a session through the helper, and opens the demo", async ({ machine, server, session }) => {
  await using browser = await launch({
    browser: "firefox",
    executablePath,
    env: { HOME: machine.home, PATH: machine.env.PATH },
    // It has no business with any host but this machine.
    extraPrefsFirefox: { "network.dns.disabled": true },
    defaultViewport: { width: 1280, height: 900 },
  });
  const [page, problems] = [await browser.newPage(), []];
  page.on("pageerror", (error) => problems.push(error.message));
  const shown = () => expect.poll(() => page.evaluate(() => document.body.innerText.replace(/\s+/g, " ")));

  await page.goto(server.link);
  await shown().toContain("done: “The total ignores quantity”");
  session.prompt("Ship it").tool("Bash", { command: "make deploy" }, { result: null, counts: { read: 160_000 } });
  machine.write(session.path, session.text);
  await shown().toMatch(/Working .*running make deploy.*160k/);
  await page.click(".board-actions > button");
  await page.click("::-p-text(Mute)");
  await shown().toContain("Muted");
  const places = { [`session/${session.id}/transcript`]: "Ship it", history: "list prices" };
  for (const [place, words] of Object.entries(places)) {
    await page.evaluate((hash) => void (location.hash = hash), `#/${place}`);
    await shown().toContain(words);
  }

  await page.goto(`${server.origin}/?demo`);
  await shown().toMatch(/Up to date.*wants to run pnpm db:migrate/);
  expect(problems).toEqual([]);
});
