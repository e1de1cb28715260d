import { Transcript } from "../test/support/transcript.ts";
import { expect, test } from "./support/test.ts";

/** Keeps the browser's real notifications where the test can see them. */
async function recordNotifications(app, { allowed = true } = {}) {
  if (allowed) await app.context.grantPermissions(["notifications"]);
  await app.context.addInitScript(() => {
    window.raised = [];
    window.Notification = class extends Notification {
      constructor(...given) {
        super(...given);
        window.raised.push(this);
      }
      close() {
        this.withdrawn = true;
        super.close();
      }
    };
  });
  await app.page.reload();
  const titlesIn = (page) => page.evaluate(() => window.raised.map(({ title }) => title));
  return async () => (await Promise.all(app.context.pages().map(titlesIn))).flat();
}

/** A session in mid-turn, whose latest request is made now. */
function request(session, context) {
  session.at = Date.now() - 1000;
  return session.tool("Read", {}, { result: null, counts: { read: context } });
}
const working = (id, context) => request(new Transcript({ id, at: Date.now() - 60_000 }).prompt(`Task ${id}`), context);

test("a crossing is told once across tabs, and a click opens the session", async ({ app, machine }) => {
  const [crossing, heavyAlready, marker] = [working("a", 20_000), working("b", 200_000), working("c", 20_000)];
  machine.save(crossing, heavyAlready, marker);
  const titles = await recordNotifications(app);
  await app.read(machine);
  const second = await app.openTab();
  await second.getByRole("status", { name: "Index" }).filter({ hasText: "Up to date" }).waitFor();

  machine.save(request(crossing, 160_000), request(heavyAlready, 210_000));
  await expect.poll(titles).toEqual(["Hand off at the next break: Task a"]);
  machine.save(request(crossing, 170_000), request(marker, 310_000));
  for (const page of app.context.pages()) await expect(page.getByRole("link", { name: "Hand off now" })).toBeVisible();
  await expect
    .poll(async () => (await titles()).toSorted())
    .toEqual(["Hand off at the next break: Task a", "Hand off now: Task c"]);

  const click = (page) =>
    page.evaluate(() => {
      window.raised.find(({ title }) => title.endsWith("Task a"))?.dispatchEvent(new Event("click"));
      return location.hash;
    });
  expect(await Promise.all(app.context.pages().map(click))).toContain("#/session/a");
});

test("a question is told while the page's timers stand still, and withdrawn once answered", async ({
  app,
  machine,
}) => {
  const report = (status) =>
    machine.write("sessions/7.json", { pid: 7, sessionId: "a", status, statusUpdatedAt: Date.now() });
  machine.save(working("a", 20_000));
  report("busy");
  await app.context.addInitScript(() => (window.setInterval = () => 0));
  const titles = await recordNotifications(app);
  await app.read(machine);
  await app.page.evaluate(() => void (window.setTimeout = () => 0));
  report("waiting");
  await expect.poll(titles).toEqual(["shop · wants to read"]);
  report("busy");
  await expect.poll(() => app.page.evaluate(() => window.raised[0].withdrawn)).toBe(true);
});

test("permission is offered after the first missed event, and only once", async ({ app, machine }) => {
  const session = working("a", 20_000);
  machine.save(session);
  const titles = await recordNotifications(app, { allowed: false });
  await app.install();
  await app.read(machine);
  const offer = app.page.locator(".offer", { has: app.button("Turn on notifications") });
  await expect(offer).toHaveCount(0);
  const row = app.page.getByRole("list", { name: "Working" });
  const place = await row.boundingBox();
  machine.save(request(session, 160_000));
  await offer.waitFor();
  await expect(app.page.locator("aside [aria-live]")).toHaveText(/Task a$/);
  expect(await row.boundingBox()).toEqual(place);
  await offer.getByRole("button", { name: "No thanks" }).click();
  await app.page.reload();
  await app.upToDate();
  machine.save(request(session, 310_000));
  await expect(app.page).toHaveTitle(/310k/);
  await expect(offer).toHaveCount(0);
  expect(await titles()).toEqual([]);
});
