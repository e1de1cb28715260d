import Download from "lucide-solid/icons/download";
import { For, type JSX, Match, Show, Switch } from "solid-js";
import { dateOf } from "../../history/calendar.ts";
import type { ContentView } from "../../history/query/content-view.ts";
import type { HistoryView } from "../../history/query/view.ts";
import { askHistory, isReading } from "../../state/engine.ts";
import { folders } from "../../state/folders.ts";
import { type ExportFormat, pageSettings } from "../../state/history.ts";
import { changeQuery } from "../../state/route.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/card.tsx";
import { download } from "../ui/download.ts";
import { Notice, Problem } from "../ui/notice.tsx";
import { createTask } from "../ui/task.tsx";
import { currentFilter, currentSearch } from "./address.ts";
import { createAnswers } from "./answers.ts";
import { BreakdownCard } from "./breakdown-card.tsx";
import { ChangesCard } from "./changes-card.tsx";
import { clearFilters, Filters, isNarrowed } from "./filters.tsx";
import { keepScrollPosition } from "./scroll-position.ts";
import { SpendCard } from "./spend-card.tsx";
import { TotalsCard } from "./totals-card.tsx";
import { TrendCard } from "./trend-card.tsx";
import "./history.css";

const EXPORTS: [ExportFormat, string][] = [
  ["md", "Markdown"],
  ["json", "JSON"],
  ["csv", "CSV"],
];

async function save(format: ExportFormat): Promise<void> {
  const [filter, inputs] = [{ ...currentFilter(), q: currentSearch() }, pageSettings()];
  download(`loadline-history-${dateOf(Date.now())}.${format}`, await askHistory("exportAs", format, filter, inputs));
}

function NoRequests(props: { view: HistoryView }): JSX.Element {
  return (
    <div class="card">
      <Switch>
        <Match when={!props.view.hasHistory && isReading()}>
          <Empty title="Reading your transcripts…">Figures appear as they are found.</Empty>
        </Match>
        <Match when={!props.view.hasHistory}>
          <Empty title="No history yet">
            <p>
              {folders()?.length ? "Send a prompt in Claude Code" : "Choose your .claude folder"}, or{" "}
              <a href="#/settings/data">restore a backup</a>.
            </p>
          </Empty>
        </Match>
        <Match when={true}>
          <Empty title={isNarrowed() ? "No requests match" : "No requests in this range"}>
            <div class="row">
              <Show when={currentFilter().range !== "all"}>
                <Button
                  label="Show all time"
                  onClick={() => changeQuery({ range: "all", from: undefined, to: undefined })}
                />
              </Show>
              <Show when={isNarrowed()}>
                <Button label="Remove all filters" onClick={clearFilters} />
              </Show>
            </div>
          </Empty>
        </Match>
      </Switch>
    </div>
  );
}

function Figures(props: { view: HistoryView; contents: ContentView | undefined }): JSX.Element {
  return (
    <div class="stack history">
      <TotalsCard view={props.view} />
      <Show when={props.view.totals.requests > 0} fallback={<NoRequests view={props.view} />}>
        <ChangesCard view={props.view} contents={props.contents} />
        <SpendCard view={props.view} />
        <div class="history-breakdown" tabIndex={-1}>
          <BreakdownCard view={props.view} contents={props.contents} />
        </div>
        <Show when={Boolean(props.contents?.trend?.points.length) && props.contents}>
          {(contents) => <TrendCard trend={contents().trend!} projects={contents().trendProjects} />}
        </Show>
      </Show>
    </div>
  );
}

export default function HistoryPage(): JSX.Element {
  const answers = createAnswers();
  keepScrollPosition(answers.areCurrent);
  const exporting = createTask();
  return (
    <>
      <div class="row spread">
        <h1>History</h1>
        <div class="row">
          <For each={EXPORTS}>
            {([format, name]) => (
              <Button
                class="quiet"
                icon={Download}
                label={exporting.running() === format ? `${name}…` : name}
                aria-label={`Export ${name}`}
                title={`Export ${name} for this range and these filters`}
                disabled={exporting.running() !== null}
                onClick={() => exporting.run(format, "The export failed.", () => save(format))}
              />
            )}
          </For>
        </div>
      </div>
      <exporting.Outcome />
      <Show when={answers.view()?.hasHistory !== false}>
        <Filters view={answers.view()} />
      </Show>
      <Show when={isReading() && answers.view()?.hasHistory}>
        <Notice tone="neutral">
          Transcripts are still being read, so these figures and any export may be too low.
        </Notice>
      </Show>
      <Switch fallback={<Empty title="Adding up your history…" />}>
        <Match when={answers.problem()}>
          <Problem>{answers.problem()}</Problem>
        </Match>
        <Match when={answers.view()?.hasHistory === false && answers.view()}>
          {(view) => <NoRequests view={view()} />}
        </Match>
        <Match when={answers.view()}>{(view) => <Figures view={view()} contents={answers.contents()} />}</Match>
      </Switch>
    </>
  );
}
