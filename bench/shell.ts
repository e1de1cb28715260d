// The demo's opening, and the palette and the mini meter among thousands of sessions.
import { App } from "../e2e/support/app.ts";
import { writeFolder } from "./support/folders.ts";
import { printFigure, printHeading, timed } from "./support/measure.ts";

using folder = writeFolder({ sessions: 2000, requests: 2, days: 90, oldShare: 0.9 });
await using app = await App.open();
const { page } = app;
const time = async (what, job) => printFigure(what, (await timed(job)).ms);

printHeading("Demo");
await time("Open, until the meter shows", () =>
  page.goto(`${app.url}?demo`).then(() => page.waitForFunction(() => document.querySelector("[aria-label=Context]"))),
);
await time("From there, until all history is read", () => app.upToDate());

printHeading(`Palette and mini meter, ${folder.sessions.length} sessions (the driver's round trips included)`);
await page.goto(app.url);
await app.grant(folder.root);
await time("List sessions", () => page.keyboard.press("s").then(() => page.getByRole("listbox").waitFor()));
await time("Search them", async () => {
  await page.keyboard.insertText("webhooks clean-up");
  await page.getByRole("option", { selected: true, name: "webhooks: clean-up" }).waitFor();
});
await page.keyboard.press("Escape");
await time("Open the mini meter", async () => {
  const [mini] = await Promise.all([app.context.waitForEvent("page"), page.keyboard.press("m")]);
  await mini.getByRole("meter").waitFor();
});
