// Every setting, once. The page, the status line, the commands, `doctor` and a restore all go by this table.
import type { PriceOverrides } from "../basics/pricing.ts";
import type { Tokens } from "../basics/units.ts";
import {
  choice,
  isFullPath,
  isRecord,
  number,
  ON_OR_OFF,
  orNull,
  recordOf,
  type Rule,
  rule,
  text,
  wholeNumber,
} from "./rules.ts";
import { type Color, isColor, isStatusPart, STATUS_PARTS, type StatusPart } from "./status-line-parts.ts";

export interface SettingsSection {
  title: string;
  note?: string;
  /** Who goes by it. The page passes a change that is not for itself alone to the helper's config.json. */
  scope: "page" | "both" | "helper";
  /** The browser's item that keeps the values, and their name in a backup. Moving a setting to another loses its value. */
  storedIn?: string;
}

interface Row<T = unknown> {
  label: string;
  rule: Rule<T>;
  default: T;
  hint?: string;
  /** What an empty field means. */
  placeholder?: string;
  scope?: SettingsSection["scope"];
  /** History is added up again when it changes. */
  history?: true;
}

const row = <T, const More extends Partial<Row<T>>>(
  label: string,
  kind: Rule<T>,
  value: NoInfer<T>,
  more?: More,
): Row<T> & More => ({ label, rule: kind, default: value, ...more }) as Row<T> & More;

const TOKENS = wholeNumber(1000, 10_000_000);
const PERCENT = wholeNumber(1, 100);
const WINDOW = wholeNumber(10_000, 10_000_000);
const WINDOWS = recordOf<Record<string, Tokens>>(`${WINDOW.wants} for each id`, WINDOW.accepts);
const RATE = number(0, 100_000);
const RATE_KEYS = ["input", "cacheWrite5m", "cacheWrite1h", "cacheRead", "output"];
const PRICES = recordOf<PriceOverrides>(
  `${RATE_KEYS.join(", ")} for each model, each ${RATE.wants}`,
  (rates) => isRecord(rates) && RATE_KEYS.every((key) => RATE.accepts(rates[key])),
);
/** It goes on `claude`'s command line, and can't be taken for an option. */
const MODEL = text(
  "an alias such as haiku or sonnet, or a full model id",
  (name) => /^\w[\w.:@/[\]-]{0,255}$/.test(name),
  "text",
);
const PATH = text(
  "a full path, or one that starts with ~/",
  (path) => path === "" || isFullPath(path.replace(/^~(?:[\\/]|$)/, "/")),
  "path",
);
/** Null leaves the theme's own colour. */
const COLOR = orNull(text("a colour as #rrggbb", (color) => /^#[\da-f]{6}$/i.test(color)));
const PARTS = rule<StatusPart[]>(
  `a list of parts: ${Object.keys(STATUS_PARTS).join(", ")}`,
  (parts) => Array.isArray(parts) && parts.every(isStatusPart),
);
const PART_COLORS = recordOf<Partial<Record<StatusPart, Color>>>(
  'an object of parts and colours, such as {"project": "bright_blue", "branch": "#ff8800"}',
  (color, part) => isStatusPart(part) && isColor(color),
);

// oxfmt-ignore
export const SECTIONS = {
  thresholds: {
    title: "Thresholds", scope: "both", storedIn: "settings",
    note: "Each level begins at its token count or its share of the window, whichever comes first.",
    rows: {
      warnTokens: row("Warn at (tokens)", TOKENS, 150_000, { history: true }),
      warnPercent: row("Warn at (%)", PERCENT, 60, { history: true }),
      criticalTokens: row("Critical at (tokens)", TOKENS, 300_000),
      criticalPercent: row("Critical at (%)", PERCENT, 80),
    },
  },
  window: {
    title: "Other windows", scope: "both", storedIn: "settings",
    note: "These outrank the window for all sessions.",
    rows: {
      windowForAll: row("Context window", orNull(WINDOW), null, { history: true, placeholder: "Automatic", hint: "Set it if /context shows another size." }),
      windowByModel: row("For one model", WINDOWS, {}, { history: true }),
      windowBySession: row("For one session", WINDOWS, {}, { history: true }),
    },
  },
  zones: {
    title: "Zones and MI", scope: "both", storedIn: "zones",
    note: "Rules of thumb for answer quality. They use the model's own window, and don't change the verdict.",
    rows: {
      showZones: row("Show zones and MI on a session's page", ON_OR_OFF, false, { scope: "page" }),
      zoneCodeTokens: row("Code-only from (tokens)", TOKENS, 70_000),
      zoneDumpTokens: row("Dump from (tokens)", TOKENS, 100_000),
      zoneExDumpTokens: row("ExDump from (tokens)", TOKENS, 250_000),
      zoneDeadTokens: row("Dead from (tokens)", TOKENS, 275_000),
      zoneLargeWindow: row("Smallest large window", WINDOW, 500_000, { hint: "A large window goes by tokens, and a smaller one by percentages." }),
      zoneCodeMargin: row("Code-only margin (tokens)", wholeNumber(0, 10_000_000), 30_000, { hint: "In a smaller window, it starts this far before Dump." }),
      zoneDumpPercent: row("Dump from (%)", PERCENT, 40),
      zoneExDumpPercent: row("ExDump from (%)", PERCENT, 70),
      zoneDeadPercent: row("Dead from (%)", PERCENT, 75),
      miBeta: row("β for every model", orNull(number(0.1, 10)), null, { placeholder: "By model", hint: "MI = 1 − (context ÷ window)^β. Empty: 1.8 for Opus, 1.2 for Haiku, 1.5 for the rest." }),
    },
  },
  list: {
    title: "List and updates", scope: "page", storedIn: "settings",
    rows: {
      listDays: row("Days listed", wholeNumber(1, 3650), 7),
      listCount: row("Sessions listed", wholeNumber(1, 500), 25),
      pollSeconds: row("Polling interval (seconds)", wholeNumber(1, 60), 2, { hint: "Most changes show at once. Polling catches the rest." }),
    },
  },
  handoff: {
    title: "Writing a handoff", scope: "both", storedIn: "handoff",
    rows: {
      handoffModel: row("Handoff model", MODEL, "haiku", { history: true, hint: "It runs on your own login." }),
      digestBudget: row("Digest budget (tokens)", wholeNumber(1000, 180_000), 60_000, { history: true, hint: "A ceiling. Your own words are cut last." }),
      maskSecrets: row("Mask keys, tokens and passwords", ON_OR_OFF, true),
    },
  },
  commands: {
    title: "Commands", scope: "both", storedIn: "handoff",
    rows: {
      handoffShell: row("Shell", choice({ auto: "By system", bash: "bash, zsh", fish: "fish", powershell: "PowerShell" }), "auto"),
      continueIn: row("Continue in", choice({ terminal: "Terminal", vscode: "VS Code" }), "terminal"),
      downloadsFolder: row("Downloads folder", PATH, "", {
        scope: "page", placeholder: "Your system's Downloads folder",
        hint: "Where your browser saves files, as your shell names it. A long digest goes through it. From WSL: /mnt/c/Users/you/Downloads.",
      }),
    },
  },
  notifications: {
    title: "Notifications", scope: "page", storedIn: "notifications",
    note: "Sent while Loadline is open.",
    rows: {
      notifyThreshold: row("A session crosses a threshold", ON_OR_OFF, true),
      notifyLimit: row("A plan limit is running out", ON_OR_OFF, true, { hint: "Needs the plugin or Exact mode." }),
      notifyCache: row("A costly cache is about to expire", ON_OR_OFF, true, { hint: "When that would add $0.50 or more." }),
      notifyWaiting: row("A session needs you, or is done", ON_OR_OFF, true),
    },
  },
  // first-script.js reads `theme` from this item before the first paint.
  look: {
    title: "Colours", scope: "page", storedIn: "look",
    rows: {
      theme: row("Theme", choice({ system: "System", light: "Light", dark: "Dark" }), "system"),
      okColor: row("Room to work", COLOR, null),
      warnColor: row("Warning", COLOR, null),
      criticalColor: row("Critical", COLOR, null),
      goodColor: row("Done", COLOR, null),
    },
  },
  // Speech input types stray letters, so its users need to turn these off.
  keys: {
    title: "Keys", scope: "page", storedIn: "keys",
    rows: { singleKeys: row("Run commands by a single key, outside text fields", ON_OR_OFF, true) },
  },
  statusLine: {
    title: "Status line", scope: "helper",
    note: "What Exact mode shows in Claude Code if you have no line of your own. A change reaches it through the helper.",
    rows: {
      statusLineHide: row("Hidden parts", PARTS, []),
      statusLineColors: row("Colours", PART_COLORS, {}),
      statusLineTokens: row("Tokens", choice({ exact: "Exact: 64,000", short: "Short: 64k" }), "exact"),
    },
  },
  plugin: {
    title: "Inside Claude Code", scope: "both", storedIn: "plugin",
    note: "For Loadline's plugin. A change reaches it through the helper.",
    rows: {
      coldSendUsd: row("Hold a cold send from ($)", orNull(number(0, 1000)), 1, { placeholder: "Never", hint: "A prompt that would rebuild an expired cache for this much is held once." }),
    },
  },
  prices: {
    title: "Prices", scope: "both", storedIn: "prices",
    note: "Dollars per million tokens. A change reprices all of history.",
    rows: { prices: row("Your prices", PRICES, {}) },
  },
  budget: {
    title: "Budget", scope: "page", storedIn: "budget",
    rows: { monthlyBudgetUsd: row("Monthly budget ($)", orNull(number(1, 10_000_000)), null, { placeholder: "None", hint: "History shows your pace against it." }) },
  },
  // `loadline notes` sets it.
  notes: {
    title: "Notes to the model", scope: "helper",
    rows: { modelNotes: row("Tell the model when a limit or the context runs low", ON_OR_OFF, false) },
  },
  // These are set in config.json by hand. No page may name a program.
  program: {
    title: "Running claude", scope: "helper",
    rows: {
      claudePath: row("Path of claude", PATH, ""),
      handoffTimeoutSeconds: row("Time limit of a handoff (seconds)", wholeNumber(1, 3600), 300),
    },
  },
} satisfies Record<string, SettingsSection & { rows: Record<string, Row> }>;

export type SectionName = keyof typeof SECTIONS;
type Rows = (typeof SECTIONS)[SectionName]["rows"];
export type NameIn<Name extends SectionName> = Name extends unknown ? keyof (typeof SECTIONS)[Name]["rows"] : never;
export type SettingName = NameIn<SectionName>;
type RowOf<Name extends SettingName> = Extract<Rows, Record<Name, Row>>[Name];
export type Settings = { [Name in SettingName]: RowOf<Name>["default"] };
export type SettingsIn<Name extends SectionName> = Pick<Settings, NameIn<Name>>;
type HistoryName = { [Name in SettingName]: RowOf<Name> extends { history: true } ? Name : never }[SettingName];
/** What History's sums depend on, besides the prices. */
export type HistorySettings = Pick<Settings, HistoryName>;

export const SETTINGS = Object.fromEntries(
  Object.values<SettingsSection & { rows: Record<string, Row> }>(SECTIONS).flatMap(({ scope, storedIn, rows }) =>
    Object.entries(rows).map(([name, own]) => [name, { scope, storedIn, ...own }]),
  ),
) as Record<SettingName, Row & Pick<SettingsSection, "scope" | "storedIn">>;

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];
export const HISTORY_SETTINGS = SETTING_NAMES.filter((name) => SETTINGS[name].history) as HistoryName[];
export const DEFAULT_SETTINGS = Object.fromEntries(
  SETTING_NAMES.map((name) => [name, SETTINGS[name].default]),
) as Settings;

export const namesIn = <Name extends SectionName>(...sections: Name[]): NameIn<Name>[] =>
  sections.flatMap((section) => Object.keys(SECTIONS[section].rows) as NameIn<Name>[]);

/** The browser's item for changes that have yet to reach config.json. */
export const UNSENT_ITEM = "unsent-settings";

const WARNING_FIRST = "The warning must come before the critical level.";
const ZONES_IN_ORDER = "Each zone must start after the one before it.";

/** Settings whose values must rise from one to the next. */
export const RISING: { names: SettingName[]; message: string }[] = [
  { names: ["warnTokens", "criticalTokens"], message: WARNING_FIRST },
  { names: ["warnPercent", "criticalPercent"], message: WARNING_FIRST },
  { names: ["zoneCodeTokens", "zoneDumpTokens", "zoneExDumpTokens", "zoneDeadTokens"], message: ZONES_IN_ORDER },
  { names: ["zoneDumpPercent", "zoneExDumpPercent", "zoneDeadPercent"], message: ZONES_IN_ORDER },
];
