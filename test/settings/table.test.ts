import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { settingsAfterRestore } from "../../src/history/backup/settings.ts";
import { checkSettings, conflictsIn } from "../../src/settings/check.ts";
import { DEFAULT_SETTINGS, SETTING_NAMES, SETTINGS } from "../../src/settings/table.ts";
import { forAll } from "../support/runs.ts";

it("has defaults that pass its own check", () => {
  expect(checkSettings(DEFAULT_SETTINGS).given).toEqual(DEFAULT_SETTINGS);
  expect(conflictsIn(DEFAULT_SETTINGS)).toEqual([]);
});

it("keeps in the browser all that the page goes by", () => {
  expect(SETTING_NAMES.filter((name) => !SETTINGS[name].storedIn !== (SETTINGS[name].scope === "helper"))).toEqual([]);
});

it("is all in the reference", () => {
  const reference = readFileSync("docs/dev/reference.md", "utf8");
  expect(SETTING_NAMES.filter((name) => !reference.includes(`\`${name}\``))).toEqual([]);
});

const RATES = { input: 1, cacheWrite5m: 1.25, cacheWrite1h: 2, cacheRead: 0, output: 5 };
it.each([
  ["warnTokens", [1000, 1e7], [999, 1e7 + 1, 1500.5, "5000", null, Number.NaN]],
  ["miBeta", [null, 0.1, 2.5], [0, 11, Number.NaN]],
  ["windowByModel", [{}, { a: 200_000 }], [{ a: 5 }, [200_000], null]],
  ["maskSecrets", [false], ["false", 0]],
  ["theme", ["dark"], ["Dark", "toString", ["dark"]]],
  ["handoffModel", ["opus[1m]"], ["--tools=Bash", "a b", ""]],
  ["downloadsFolder", ["", "~", "~/Desktop", "D:\\In", "\\\\nas\\in", "/tmp"], ["In", "~bob", "$HOME/x", "/a\nb"]],
  ["statusLineColors", [{ project: "#ff8800", mi: "dim" }], [{ project: "31m" }, { other: "red" }]],
  ["prices", [{ m: RATES }], [{ m: { input: 1 } }, { m: { ...RATES, output: -1 } }, { m: null }]],
])("%s takes %j", (name, good, bad) => {
  expect([...good, ...bad].filter((value) => checkSettings({ [name]: value }).refused.length === 0)).toEqual(good);
});

it("lets anything in a file cost only its own key", () => {
  const key = fc.oneof(fc.constantFrom(...SETTING_NAMES, "__proto__", "constructor"), fc.string());
  forAll(fc.dictionary(key, fc.jsonValue()), (fields) => {
    const { values, given, refused, unknown } = checkSettings({ ...fields, listDays: 3 });
    expect([values.listDays, checkSettings(values).given]).toEqual([3, values]);
    expect([...Object.keys(given), ...refused, ...unknown].toSorted()).toEqual(
      Object.keys({ ...fields, listDays: 3 }).toSorted(),
    );
  });
});

it("names the pairs that are out of order", () => {
  const pairs = conflictsIn({ ...DEFAULT_SETTINGS, zoneDumpTokens: 70_000, warnPercent: 90 }).map(({ pair }) => pair);
  expect(pairs).toEqual([
    ["warnPercent", "criticalPercent"],
    ["zoneCodeTokens", "zoneDumpTokens"],
  ]);
});

it("restores what is unrelated to a conflict, and no change that was waiting for another helper", () => {
  const itemsOf = (items) => new Map(Object.entries(items).map(([name, value]) => [name, { version: 1, value }]));
  const restored = { settings: { criticalTokens: 200_000, listDays: 3 }, "unsent-settings": { warnTokens: {} } };
  expect(settingsAfterRestore(itemsOf({ settings: { warnTokens: 250_000 } }), itemsOf(restored))).toEqual(
    itemsOf({ settings: { warnTokens: 250_000, listDays: 3 } }),
  );
});
