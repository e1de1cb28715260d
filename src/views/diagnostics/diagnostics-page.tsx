import { createMemo, For, type JSX, Show } from "solid-js";
import { version } from "../../../package.json";
import type { Diagnostics, FolderReport } from "../../basics/folder.ts";
import { bugReportOf } from "../../engine/bug-report.ts";
import { engine, indexStatus } from "../../state/engine.ts";
import { labelOfFolder } from "../../state/folders.ts";
import { createLatest } from "../../state/reactive.ts";
import { formatCount, formatCounted, formatSize } from "../../text/format.ts";
import { DamageNotice } from "../shell/banners.tsx";
import { Button } from "../ui/button.tsx";
import { Card, Empty, Stat } from "../ui/card.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Problem } from "../ui/notice.tsx";
import { createTask } from "../ui/task.tsx";

const PROBLEMS_SHOWN = 100;

function FolderCard(props: { id: string; report: FolderReport }): JSX.Element {
  const damaged = (): number => props.report.problems.reduce((sum, problem) => sum + (problem.lines ?? 0), 0);
  return (
    <Card title={`Folder: ${labelOfFolder(props.id)}`}>
      <dl class="stats">
        <Stat label="Files">{formatCount(props.report.files)}</Stat>
        <Stat label="Read">{formatSize(props.report.bytes)}</Stat>
        <Stat label="Faulty lines">{formatCount(damaged())}</Stat>
        <Stat label="Unreadable files">
          {formatCount(props.report.problems.filter(({ lines }) => lines === null).length)}
        </Stat>
      </dl>
      <Show when={props.report.unknownLineTypes.length > 0}>
        <p>Line types that this release doesn't know, and skips: {props.report.unknownLineTypes.join(", ")}.</p>
      </Show>
      <Show when={props.report.problems.length > 0}>
        <table class="table" aria-label="Files with problems">
          <thead>
            <tr>
              <th scope="col">File</th>
              <th scope="col">Problem</th>
            </tr>
          </thead>
          <tbody>
            <For each={props.report.problems.slice(0, PROBLEMS_SHOWN)}>
              {(problem) => (
                <tr>
                  <td>
                    <code>{problem.path}</code>
                  </td>
                  <td>{problem.message}</td>
                </tr>
              )}
            </For>
          </tbody>
        </table>
      </Show>
    </Card>
  );
}

function Findings(props: { diagnostics: Diagnostics }): JSX.Element {
  const report = (): string => bugReportOf(props.diagnostics, `Loadline ${version}; ${navigator.userAgent}`);
  return (
    <>
      <Show when={props.diagnostics.damagedSegments > 0}>
        <DamageNotice />
      </Show>
      <For each={Object.keys(props.diagnostics.folders)}>
        {(id) => <FolderCard id={id} report={props.diagnostics.folders[id]!} />}
      </For>
      <Show when={props.diagnostics.unpricedModels.length > 0}>
        <Card
          title="Models with no price"
          note="Their tokens are counted, and their cost is left out."
          actions={<a href="#/settings/data">Set a price</a>}
        >
          <For each={props.diagnostics.unpricedModels}>
            {({ model, requests }) => (
              <p>
                <code>{model || "(no name)"}</code> {formatCounted(requests, "request")}
              </p>
            )}
          </For>
        </Card>
      </Show>
      <Card
        title="For a bug report"
        note="It holds no titles, paths or conversation."
        actions={<CopyButton text={report()}>Copy</CopyButton>}
      >
        <pre>{report()}</pre>
      </Card>
    </>
  );
}

export default function DiagnosticsPage(): JSX.Element {
  const progress = createMemo(() => JSON.stringify([indexStatus().revision, indexStatus().folders]));
  const diagnostics = createLatest(progress, () => engine().diagnostics());
  const task = createTask();
  const checkAll = (): Promise<void> => task.run("check", "The check failed.", () => engine().refresh(true));
  return (
    <>
      <div class="row spread">
        <h1>Diagnostics</h1>
        <Button
          label={task.running() ? "Checking…" : "Check every line"}
          disabled={task.running() !== null}
          title="Indexing doesn't look inside tool output. This reads everything again, and does."
          onClick={checkAll}
        />
      </div>
      <task.Outcome />
      <Problem>
        {diagnostics.problem() && `Diagnostics can't be read. Reload the page. ${diagnostics.problem()}`}
      </Problem>
      <Show
        when={diagnostics.value()}
        fallback={!diagnostics.problem() && <Empty title="Looking through the index…" />}
      >
        {(found) => <Findings diagnostics={found()} />}
      </Show>
    </>
  );
}
