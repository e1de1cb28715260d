import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/basics/units.ts";
import { Transcript } from "../support/transcript.ts";
import { pageWith, poll, until } from "./page.ts";

const answered = (id, ago, context = 10_000) =>
  new Transcript({ id, at: Date.now() - ago }).prompt(`Task ${id}`).reply("Done", { input: context });
const idsOf = (sessions) => sessions.map(({ id }) => id).toSorted();

describe("the followed session", () => {
  it("is the one last typed in, whichever answers later, and never a script", async () => {
    const [shop, blog, script] = [answered("shop", 3 * MINUTE), answered("blog", 2 * MINUTE), answered("ci", MINUTE)];
    for (const line of script.lines) line.entrypoint = "sdk-cli";
    const { page, folder } = await pageWith(shop, blog, script);
    folder.save(shop.wait(2 * MINUTE).reply("More", { input: 11_000 }));
    await until(() => page.readingOf(page.sessionById("shop")).context === 11_000);
    const note = { version: 1, renderedAt: Date.now(), model: "claude-opus-5" };
    folder.write("loadline/notes/session-shop.json", note);
    await page.upToDate();
    expect(page.followedSession().id).toBe("blog");

    folder.save(shop.prompt("Go on"));
    await poll(() => page.followedSession().id).toBe("shop");
  });

  it("stays pinned over a reload, and gives way on screen to one that is opened", async () => {
    const { page, browser } = await pageWith(answered("shop", 2 * DAY), answered("blog", DAY));
    page.setPinned("shop");
    const again = await browser.open();
    await again.upToDate();
    await until(again.followedSession);
    expect(again.followedSession().id).toBe("shop");
    again.navigate(again.sessionHref("blog", "tools"));
    expect([again.sessionInView().id, again.followedSession().id]).toEqual(["blog", "shop"]);
  });
});

describe("live sessions", () => {
  it("are those of the last half hour, and none while updates are paused", async () => {
    const { page } = await pageWith(answered("now", MINUTE), answered("recent", 20 * MINUTE), answered("old", HOUR));
    expect([idsOf(page.liveSessions()), page.waitingCount()]).toEqual([["now", "recent"], 1]);
    page.skip(15 * MINUTE);
    expect([idsOf(page.liveSessions()), page.waitingCount()]).toEqual([["now"], 0]);
    page.setPaused(true);
    await poll(page.liveSessions).toEqual([]);
  });

  it("include one that is days old, once it is reopened", async () => {
    const { page, folder } = await pageWith(answered("old", 3 * DAY, 182_000));
    expect(page.needyCount()).toBe(0);
    folder.write("sessions/7.json", { pid: 7, sessionId: "old", status: "idle", statusUpdatedAt: Date.now() });
    await page.upToDate();
    await poll(page.needyCount).toBe(1);
  });
});

describe("advice", () => {
  const advised = (page) => idsOf(page.heldSessions().filter(page.hasAdvice));

  it("speaks through a snooze at the next level, and after a compaction", async () => {
    const session = answered("a", MINUTE, 160_000);
    const { page, folder } = await pageWith(session, answered("light", MINUTE), answered("over", DAY, 350_000));
    for (const next of [
      () => session.reply("More", { input: 310_000 }),
      () => session.compact().reply("", { input: 160_000 }),
    ]) {
      expect(advised(page)).toEqual(["a"]);
      page.answerAdvice(page.sessionById("a"), "snooze");
      expect(advised(page)).toEqual([]);
      folder.save(next());
      await poll(() => advised(page)).toEqual(["a"]);
    }
  });

  it("ends once another session has taken over, unless the user comes back", async () => {
    const session = answered("a", 5 * MINUTE, 160_000);
    const { page, folder } = await pageWith(session);
    const next = new Transcript({ id: "next", at: Date.now() - MINUTE });
    folder.save(next.prompt("Read .loadline/handoffs/2026-12-01-task-a.md").reply("Read"));
    await poll(() => page.whyNoAdvice(page.sessionById("a"))).toBe("Handed off");
    folder.save(session.wait(4.5 * MINUTE).prompt("One more thing"));
    await poll(() => advised(page)).toEqual(["a"]);
  });

  it("is put off by a snooze, also over a reload, and comes back when that ends", async () => {
    const { page, browser, folder } = await pageWith(answered("a", MINUTE, 160_000));
    folder.write("sessions/7.json", { pid: 7, sessionId: "a", status: "idle", statusUpdatedAt: Date.now() });
    page.answerAdvice(page.sessionById("a"), "snooze");
    const again = await browser.open();
    await again.upToDate();
    again.skip(again.SNOOZE - MINUTE);
    expect(advised(again)).toEqual([]);
    again.skip(MINUTE);
    expect(advised(again)).toEqual(["a"]);
  });

  it("stays muted at a higher level and over a reload, until it is unmuted", async () => {
    const session = answered("a", MINUTE, 160_000);
    const { page, browser, folder } = await pageWith(session);
    page.answerAdvice(page.sessionById("a"), "mute");
    folder.save(session.reply("More", { input: 310_000 }));
    const again = await browser.open();
    await again.upToDate();
    expect([again.readingOf(again.sessionById("a")).level, advised(again)]).toEqual(["critical", []]);
    again.answerAdvice(again.sessionById("a"), "unmute");
    expect(advised(again)).toEqual(["a"]);
  });
});

it("stores no forgotten session's id, and keeps what was chosen for the others", async () => {
  const { page, browser } = await pageWith(answered("secret-work", MINUTE), answered("other", MINUTE, 20_000));
  page.setPinned("secret-work");
  for (const session of page.liveSessions()) page.answerAdvice(session, "mute");
  await page.changeSettings({ windowBySession: { "secret-work": 300_000, other: 500_000 } });
  await page.forget({ session: "secret-work" });
  expect(JSON.stringify(browser.storage)).not.toContain("secret-work");
  expect([page.whyNoAdvice(page.sessionById("other")), page.settings().windowBySession]).toEqual([
    "Muted",
    { other: 500_000 },
  ]);
});
