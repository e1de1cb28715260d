import { test as base, expect } from "@playwright/test";
import { App } from "./app.ts";
import { ConfigFolder } from "./folder.ts";

export { expect };

/** `folder` is an empty config folder. `app` is the open app, and fails its test on a page error or a foreign request. */
export const test = base.extend({
  appOptions: [{}, { option: true }],
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures wanted from this pattern.
  folder: async ({}, use) => {
    const folder = new ConfigFolder();
    await use(folder);
    folder.dispose();
  },
  app: async ({ appOptions }, use) => {
    const app = await App.open(appOptions);
    await use(app);
    await app.close();
    expect(app.problems).toEqual([]);
  },
});
