import { createMemo, createSignal, type JSX, Match, Show, Switch } from "solid-js";
import type { SessionSummary } from "../../basics/session.ts";
import { HOUR, MINUTE } from "../../basics/units.ts";
import {
  describeWarmEstimate,
  describeWarmNote,
  estimateWarm,
  warmObstacleOf,
  type WarmRun,
} from "../../meter/cache/keep-warm.ts";
import { now } from "../../state/clock.ts";
import { askHelper, helperProblem, helperState, watchHelper } from "../../state/helper.ts";
import { warmNoteOf, warmRefreshedAt } from "../../state/notes.ts";
import { isDemo } from "../../state/route.ts";
import { activityNow } from "../../state/session.ts";
import { prices } from "../../state/settings.ts";
import { isFileSafeId } from "../../transcript/notes/helper-files.ts";
import { isWarming } from "../../transcript/notes/warm-note.ts";
import { Button } from "../ui/button.tsx";
import { Segmented } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { createTask } from "../ui/task.tsx";
import { CommandLine } from "./command-line.tsx";

const DURATIONS = { "15m": 15 * MINUTE, "30m": 30 * MINUTE, "1h": HOUR, "2h": 2 * HOUR, "4h": 4 * HOUR };
const LABELS = { "15m": "15 min", "30m": "30 min", "1h": "1 h", "2h": "2 h", "4h": "4 h" };
type Choice = keyof typeof DURATIONS;

export default function KeepWarm(props: { session: SessionSummary }): JSX.Element {
  watchHelper();
  const [chosen, setChosen] = createSignal<Choice>();
  // One at a time, since a second start could send a second ping.
  const task = createTask();
  const choice = (): Choice => chosen() ?? (props.session.cacheLifetime === "1h" ? "2h" : "30m");
  const note = createMemo(() => warmNoteOf(props.session));
  const isOn = (): boolean => note() !== null && isWarming(note()!, now());
  const run = (): WarmRun => ({ until: now() + DURATIONS[choice()], refreshedAt: warmRefreshedAt(props.session) });
  const obstacle = (): string | null =>
    warmObstacleOf(props.session, activityNow(props.session) === "working", run(), now());
  const toggle = (session = props.session.id): Promise<void> =>
    task.run("toggle", isOn() ? "It could not be stopped." : "It could not be started.", async () => {
      await (isOn()
        ? askHelper("stopWarm", { session })
        : askHelper("startWarm", { session, duration: DURATIONS[choice()] }));
    });
  // A run outlives the helper, so there must be a way to stop it without.
  const inTerminal = (): JSX.Element => (
    <>
      <p class="muted small">{helperProblem()}</p>
      <Show when={!isDemo && isFileSafeId(props.session.id)}>
        <CommandLine words={`warm ${props.session.id} ${isOn() ? "off" : choice()}`} />
      </Show>
    </>
  );
  return (
    <details open={note() !== null}>
      <summary>
        Keep the cache warm <span class="badge">Experimental</span>
      </summary>
      <div class="stack tight">
        <p class="muted small">
          Before each expiry, the plugin sends a paid request from the open session. A hit is not verified against the
          real API, so it stops at the first miss, which costs one rebuild.
        </p>
        <Show when={note()}>
          {(known) => (
            <Notice tone={isOn() ? "good" : known().failed ? "warn" : "neutral"}>
              {describeWarmNote(known(), now())}
            </Notice>
          )}
        </Show>
        <Switch>
          <Match when={!isOn() && obstacle()}>
            <p class="muted">{obstacle()}</p>
          </Match>
          <Match when={!isOn()}>
            <div class="row">
              <Segmented label="How long" options={LABELS} value={choice()} onChange={setChosen} />
            </div>
            <p>{describeWarmEstimate(estimateWarm(props.session, prices(), run(), now()))}</p>
          </Match>
        </Switch>
        <Show when={isOn() || !obstacle()}>
          <Show when={helperState() === "connected"} fallback={inTerminal()}>
            <div class="row">
              <Button label={isOn() ? "Stop keeping warm" : "Keep warm"} onClick={() => toggle()} />
            </div>
          </Show>
        </Show>
        <task.Outcome />
      </div>
    </details>
  );
}
