import { createSignal, For, Index, type JSX, Show } from "solid-js";
import type { LimitSeries } from "../../basics/limits.ts";
import { HOUR, MINUTE } from "../../basics/units.ts";
import { limitsAt } from "../../meter/limits.ts";
import { SEPARATOR, type StatusFacts, statusSegments } from "../../meter/status-line/status-line.ts";
import {
  type Color,
  isColor,
  isNamedColor,
  NAMED_COLORS,
  type NamedColor,
  STATUS_PARTS,
  type StatusPart,
} from "../../settings/status-line-parts.ts";
import type { Settings } from "../../settings/table.ts";
import { helperState } from "../../state/helper.ts";
import { changeSettings, onlyInBrowser, settings } from "../../state/settings.ts";
import { formatCounted } from "../../text/format.ts";
import { SectionCard } from "../settings/section-card.tsx";
import { Button } from "../ui/button.tsx";
import { Checkbox } from "../ui/field.tsx";
import { Notice, Problem } from "../ui/notice.tsx";
import "./status-line.css";

const FIRST_CUSTOM: Color = "#7db8e4";

/** Every terminal has its own. These are light enough to read on the preview's dark ground. */
const SWATCHES: Record<NamedColor, string> = {
  black: "#808080",
  red: "#f07168",
  green: "#5fbf77",
  yellow: "#d9b13b",
  blue: "#6a9ef0",
  magenta: "#cf85d6",
  cyan: "#4fc1cc",
  white: "#d0d0d0",
  bright_black: "#9a9a9a",
  bright_red: "#ff948c",
  bright_green: "#86e89c",
  bright_yellow: "#f7dc6f",
  bright_blue: "#96bfff",
  bright_magenta: "#efaaf5",
  bright_cyan: "#84e9f2",
  bright_white: "#ffffff",
  bold_white: "#ffffff",
  dim: "#9aa5ad",
};

const exampleLimit = (percent: number): LimitSeries => ({ resetsAt: HOUR, measuredAt: 0, samples: [[0, percent]] });

const EXAMPLE: StatusFacts = {
  project: "my-project",
  git: { branch: "main", changes: 3 },
  context: 64_000,
  window: { tokens: 200_000, assumed: false, model: { tokens: 200_000 } },
  growth: 2500,
  model: "claude-opus-4-6",
  modelLabel: "Opus 4.6",
  session: "e64364d7",
  limits: limitsAt({ fiveHour: exampleLimit(42), sevenDay: exampleLimit(18) }, 0),
  cacheExpiresAt: 4 * MINUTE,
  now: 0,
};

/** An example session, laid out by the code that prints the real line. */
function StatusLinePreview(props: { config: Settings }): JSX.Element {
  return (
    <figure class="stack tight" aria-label="Example status line">
      <pre class="status-preview">
        <Index each={statusSegments(EXAMPLE, props.config)}>
          {(segment, index) => {
            const color = (): string => segment().color;
            const shown = (name = color()): string => (isNamedColor(name) ? SWATCHES[name] : name);
            return (
              <>
                {index > 0 && SEPARATOR}
                <span style={{ color: shown(), "font-weight": color() === "bold_white" ? 700 : 400 }}>
                  {segment().text}
                </span>
              </>
            );
          }}
        </Index>
      </pre>
    </figure>
  );
}

/** Whether each part shows, and in which colour. */
function StatusLineParts(props: { options: Settings; onChange(patch: Partial<Settings>): void }): JSX.Element {
  const show = (part: StatusPart, isShown: boolean): void => {
    const others = props.options.statusLineHide.filter((hidden) => hidden !== part);
    props.onChange({ statusLineHide: isShown ? others : [...others, part] });
  };
  const paint = (part: StatusPart, color: string): void => {
    const others = Object.entries(props.options.statusLineColors).filter(([other]) => other !== part);
    props.onChange({ statusLineColors: Object.fromEntries(isColor(color) ? [...others, [part, color]] : others) });
  };
  return (
    <div class="status-parts">
      <For each={Object.entries(STATUS_PARTS) as [StatusPart, string][]}>
        {([part, name]) => {
          const color = (): string => props.options.statusLineColors[part] ?? "";
          const isCustom = (): boolean => color().startsWith("#");
          return (
            <div class="status-part">
              <Checkbox
                checked={!props.options.statusLineHide.includes(part)}
                onChange={(isShown) => show(part, isShown)}
              >
                {name}
              </Checkbox>
              <Show when={isCustom()}>
                <input
                  type="color"
                  aria-label={`Custom colour of ${name}`}
                  value={color()}
                  onChange={(event) => paint(part, event.currentTarget.value)}
                />
              </Show>
              <select
                aria-label={`Colour of ${name}`}
                value={isCustom() ? FIRST_CUSTOM : color()}
                onChange={(event) => paint(part, event.currentTarget.value)}
              >
                <option value="">automatic</option>
                <For each={Object.keys(NAMED_COLORS)}>
                  {(named) => <option value={named}>{named.replace("_", " ")}</option>}
                </For>
                <option value={FIRST_CUSTOM}>custom…</option>
              </select>
            </div>
          );
        }}
      </For>
    </div>
  );
}

export default function StatusLineSettings(): JSX.Element {
  const [problem, setProblem] = createSignal<string | null>(null);
  const change = async (patch: Partial<Settings>): Promise<void> => void setProblem(await changeSettings(patch));
  const unshared = (): number => Object.keys(onlyInBrowser()).length;
  const share = <Button label="Share with the helper" onClick={() => change(onlyInBrowser())} />;
  return (
    <SectionCard section="statusLine" before={<StatusLinePreview config={settings()} />}>
      <Problem>{problem()}</Problem>
      <StatusLineParts options={settings()} onChange={change} />
      <Show when={unshared() > 0 && helperState() !== "absent"}>
        <Notice tone="neutral" actions={share}>
          This browser has {formatCounted(unshared(), "setting")} that the status line and the commands don't go by yet.
        </Notice>
      </Show>
    </SectionCard>
  );
}
