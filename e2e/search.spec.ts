import { HOUR, MINUTE } from "../src/basics/units.ts";
import { Transcript } from "../test/support/transcript.ts";
import { expectAccessible } from "./support/axe.ts";
import { expect, test } from "./support/test.ts";

const sessionOf = (id, ago, title, reply) => new Transcript({ id, at: Date.now() - ago }).prompt(title).reply(reply);
const resultsOn = (page) => page.getByRole("list", { name: "Results" }).getByRole("listitem");

test("the palette searches every session, and a result leads to its turn", async ({ app, machine }) => {
  const { page } = app;
  const older = sessionOf("older", 9 * HOUR, "Test the hooks", "Start an **ngrok** túnnel first.");
  for (let turn = 0; turn < 40; turn += 1) older.prompt(`Step ${turn}`).reply("Done");
  const newer = sessionOf("newer", HOUR, "Share the demo", "Sure").tool("Bash", { command: "ngrok tunnel 80" });
  const many = Array.from({ length: 250 }, (_, id) => sessionOf(`s${id}`, 10 * HOUR + id * MINUTE, "Fix it", "Fixed"));
  machine.save(older, newer, ...many);
  await app.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.read(machine);
  await app.shortcut("Control+k");
  await page.getByRole("combobox", { name: /^Find/ }).fill("NGROK tunnel");
  await page.keyboard.press("Enter");
  const [results, status] = [resultsOn(page), page.getByRole("status", { name: "Search" })];
  await expect(status).toHaveText("Found in 2 of 252 sessions");
  await expect(results.locator("mark")).toHaveText(["ngrok tunnel", "ngrok túnnel"]);
  await results.last().getByRole("button", { name: "Resume command" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/shop'? && claude --resume older$/);
  await expectAccessible(page);

  await results.getByRole("link", { name: /Start an ngrok/ }).click();
  await expect(page).toHaveURL(/session\/older\/transcript/);
  await expect(page.getByText(/Start an ngrok túnnel first/)).toBeInViewport();
  await page.goBack();
  await expect(results.getByRole("link", { name: /Start an ngrok/ })).toBeFocused();

  await page.getByRole("searchbox", { name: "Search all sessions" }).fill("fixed");
  await expect(status).toHaveText(/^Found in 1\d\d of the latest 1\d\d sessions$/);
  await app.button("Search older sessions").last().click();
  await expect(status).toHaveText(/^Found in 2\d\d of/);
});

test("search works through the helper, and says when it is gone", async ({ app, machine }) => {
  const { page } = app;
  machine.save(sessionOf("one", HOUR, "Share the demo", "Use ngrok."));
  await page.goto("about:blank");
  const helper = await machine.serve();
  await page.goto((app.url = helper.link));
  await app.readThroughHelper();
  await app.goTo("#/search?q=ngrok");
  await expect(resultsOn(page)).toHaveText([/Share the demo.*Use ngrok/]);
  await helper.stop();
  await expect(page.getByText("Not searched: 1 session in a folder that is out of reach.")).toBeVisible();
  await expect(page.getByRole("status", { name: "Search" })).toHaveText("Nothing was searched");
});
