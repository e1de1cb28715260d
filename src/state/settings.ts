// The settings as the page has them: the defaults, under this browser's own, under the helper's config.json.
import pLimit from "p-limit";
import { type Accessor, batch, createComputed, createEffect, createMemo, createSignal, on } from "solid-js";
import * as v from "valibot";
import type { Fields } from "../basics/events.ts";
import { PriceList, type PriceOverrides } from "../basics/pricing.ts";
import { checkSettings, conflictsIn, pickSettings } from "../settings/check.ts";
import { isRecord } from "../settings/rules.ts";
import {
  DEFAULT_SETTINGS,
  HISTORY_SETTINGS,
  type HistorySettings,
  SETTING_NAMES,
  type SettingName,
  SETTINGS,
  type Settings,
  UNSENT_ITEM,
} from "../settings/table.ts";
import { messageOf } from "../text/format.ts";
import type { HelperState } from "./helper.ts";
import { createStored } from "./stored.ts";

export interface HelperLink {
  /** config.json, as the granted folder holds it. */
  config: Accessor<Fields>;
  /** `absent` if no helper has ever opened this page. */
  state: Accessor<HelperState>;
  /** An undefined value removes its key. */
  edit(patch: Fields): Promise<void>;
}

const NEEDS_HELPER = "This is kept in loadline/config.json. Change it there, or in the page that the helper opens.";

const inKeyOrder = (_: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value;
const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a, inKeyOrder) === JSON.stringify(b, inKeyOrder);
const byContent = { equals: isSame };
const only = (fields: Fields, wanted: (name: SettingName) => boolean): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => wanted(name as SettingName)));

const Item = v.record(v.string(), v.unknown());
const itemNames = new Set(SETTING_NAMES.flatMap((name) => SETTINGS[name].storedIn ?? []));
const items = [...itemNames].map((item) => [item, ...createStored<Fields>(item, Item, {})] as const);
/** Changes that the helper has yet to write. JSON has no undefined, so a removal is an entry without a value. */
const [unsent, setUnsent] = createStored(
  UNSENT_ITEM,
  v.record(v.string(), v.object({ value: v.optional(v.unknown()) })),
  {},
);
/** Changes that it has written, until the page sees them in the file. */
const [sent, setSent] = createSignal<Fields>({});

const [values, setValues] = createSignal(DEFAULT_SETTINGS, byContent);
const [forHistory, setForHistory] = createSignal(pickSettings(DEFAULT_SETTINGS, HISTORY_SETTINGS), byContent);
const [overrides, setOverrides] = createSignal(DEFAULT_SETTINGS.prices, byContent);
const [priceList, setPriceList] = createSignal(new PriceList({}));
let helper: HelperLink;
const oneAtATime = pLimit(1);

export const settings: Accessor<Settings> = values;
// Adding up History takes a while, so these three change only when their own values do.
export const historySettings: Accessor<HistorySettings> = forHistory;
export const priceOverrides: Accessor<PriceOverrides> = overrides;
/** List prices with the user's own on top. */
export const prices: Accessor<PriceList> = priceList;

const inBrowser = (): Fields =>
  Object.assign({}, ...items.map(([item, read]) => (item === "prices" ? { prices: read() } : read())));
const unsentPatch = (): Fields =>
  Object.fromEntries(Object.entries(unsent()).map(([name, { value }]) => [name, value]));
const inConfig = (): Fields =>
  helper.state() === "absent" ? helper.config() : { ...helper.config(), ...sent(), ...unsentPatch() };

function combined(browser: Fields, config: Fields): Settings {
  const [own, shared] = [checkSettings(browser).values, checkSettings(config).given];
  // Prices join model by model.
  return { ...own, ...shared, prices: { ...own.prices, ...shared.prices } };
}

/** Resolves to why the helper could not write them, or null. They are then tried again with the next change. */
function sendChanges(): Promise<string | null> {
  const send = async (): Promise<void> => {
    const [entries, patch] = [unsent(), unsentPatch()];
    if (helper.state() !== "connected" || Object.keys(patch).length === 0) return;
    await helper.edit(patch);
    batch(() => {
      setSent({ ...sent(), ...patch });
      setUnsent(Object.fromEntries(Object.entries(unsent()).filter(([name, entry]) => !isSame(entry, entries[name]))));
    });
  };
  const problemOf = (error: unknown): string | null =>
    helper.state() === "connected" ? `Changed in this browser only. ${messageOf(error)}` : null;
  return oneAtATime(send).then(() => null, problemOf);
}

/** Resolves to what went wrong, or null. An undefined value restores the default. */
export async function changeSettings(patch: Partial<Settings>): Promise<string | null> {
  const { values: wanted, refused } = checkSettings({ ...values(), ...patch });
  if (refused[0]) return `Enter ${SETTINGS[refused[0]].rule.wants}.`;
  const conflict = conflictsIn(wanted).find(({ pair }) => pair.some((name) => name in patch));
  if (conflict) return conflict.message;

  const forBrowser = only(patch, (name) => SETTINGS[name].storedIn !== undefined);
  const isForHelper = (name: SettingName): boolean => SETTINGS[name].scope !== "page" || name in helper.config();
  const forHelper = helper.state() === "absent" ? {} : only(patch, isForHelper);
  const outcome = combined({ ...inBrowser(), ...forBrowser }, { ...inConfig(), ...forHelper });
  const holds = (name: SettingName): boolean =>
    name === "prices"
      ? Object.entries(outcome.prices).every(([model, rates]) => isSame(rates, wanted.prices[model]))
      : isSame(outcome[name], wanted[name]);
  if (!(Object.keys(patch) as SettingName[]).every(holds)) return NEEDS_HELPER;

  const entries = Object.entries(forHelper).map(([name, value]) => [name, { value }]);
  batch(() => {
    for (const [item, read, write] of items) {
      const part = only(forBrowser, (name) => SETTINGS[name].storedIn === item);
      if (Object.keys(part).length > 0) write(item === "prices" ? wanted.prices : { ...read(), ...part });
    }
    if (entries.length > 0) setUnsent({ ...unsent(), ...Object.fromEntries(entries) });
  });
  return entries.length > 0 ? sendChanges() : null;
}

export const resetSettings = (names: SettingName[]): Promise<string | null> =>
  changeSettings(Object.fromEntries(names.map((name) => [name, undefined])));

/** Values that the helper doesn't go by: those chosen before it was linked, or restored from a backup. */
export function onlyInBrowser(): Partial<Settings> {
  const helpers = checkSettings(inConfig()).values;
  return only(values(), (name) => SETTINGS[name].scope === "both" && !isSame(values()[name], helpers[name]));
}

/** Until this is called, every setting reads as its default. It needs a reactive root. */
export function startSettings(link: HelperLink): void {
  helper = { ...link, config: createMemo(link.config, {}, byContent) };
  createComputed(on(helper.config, () => setSent({})));
  createComputed(() => {
    const all = combined(inBrowser(), inConfig());
    setValues(all);
    setForHistory(pickSettings(all, HISTORY_SETTINGS));
    setOverrides(all.prices);
  });
  createComputed(() => setPriceList(new PriceList(overrides())));
  createEffect(on(link.state, sendChanges));
}
