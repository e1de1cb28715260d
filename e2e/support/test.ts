import { mkdirSync } from "node:fs";
import { test as base, expect } from "@playwright/test";
import { savedSession } from "../../test/support/helper-client.ts";
import { Machine } from "../../test/support/machine.ts";
import { App } from "./app.ts";

export { expect };

/** `machine` has an empty config folder. `app` is the open app, and fails its test on a page error or a foreign request. */
export const test = base.extend({
  appOptions: [{}, { option: true }],
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures wanted from this pattern.
  machine: async ({}, use) => {
    using machine = new Machine();
    mkdirSync(machine.pathOf("projects"));
    await use(machine);
  },
  app: async ({ appOptions }, use) => {
    const app = await App.open({ holdsServiceWorker: true, ...appOptions });
    await use(app);
    await app.close();
    expect(app.problems).toEqual([]);
  },
});

/** `machine` has one `session` and runs its helper as `server`. `app` is the page that the helper's link opens. */
export const helperTest = test.extend({
  session: [({ machine }, use) => use(savedSession(machine)), { auto: true }],
  server: async ({ machine }, use) => use(await machine.serve()),
  appOptions: ({ server }, use) => use({ url: server.link }),
});

export const expectContext = (page, tokens) =>
  expect(page.getByRole("meter", { name: "Context", exact: true })).toHaveAttribute("aria-valuenow", String(tokens));
