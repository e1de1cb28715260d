import { createMemo, createSignal, createUniqueId, type JSX, Show } from "solid-js";
import type { Inventory } from "../../../history/query/inventory.ts";
import { helperSecret, helperState } from "../../../state/helper.ts";
import { forget, forgetEverything } from "../../../state/history.ts";
import { formatCounted } from "../../../text/format.ts";
import { Button } from "../../ui/button.tsx";
import { Card } from "../../ui/card.tsx";
import { countColumn, textColumn } from "../../ui/columns.ts";
import { type Column, DataTable } from "../../ui/data-table.tsx";
import { Segmented } from "../../ui/field.tsx";
import { createTask } from "../../ui/task.tsx";
import { LAST_USED, PROJECT } from "../labels.ts";

const KINDS = { session: "A session", project: "A project", everything: "Everything" };
const STAYS_OUT =
  "Loadline won't read that work in again, and only an earlier backup brings it back. Later work counts as usual.";

interface Request {
  name: string;
  /** What goes. */
  loss: string;
  run(): Promise<void>;
}

type Session = Inventory["sessions"][number];
type Project = Inventory["projects"][number];

const forSession = (session: Session): Request => ({
  name: `“${session.title}”`,
  loss: `Its title, path and requests leave history, and every total falls by their cost. ${STAYS_OUT}`,
  run: () => forget({ session: session.id }),
});

const forProject = (project: Project): Request => ({
  name: `the project “${project.name}”`,
  loss: `The titles, paths and requests of ${formatCounted(project.sessions, "session")} leave history. ${STAYS_OUT}`,
  run: () => forget({ project: project.key }),
});

const forEverything = (inventory: () => Inventory | undefined): Request => ({
  name: "everything",
  // The count may arrive after the question has opened.
  get loss() {
    const count = inventory() ? ` (${formatCounted(inventory()!.requests, "request")})` : "";
    return `This browser loses all history${count}, your settings, prices, budget and labels, its access to your folders, and its link to the helper. Only a backup brings back sessions whose transcripts are gone.`;
  },
  run: forgetEverything,
});

function Confirmation(props: { request: Request; onClose(isConfirmed: boolean): void }): JSX.Element {
  const [title, text] = [createUniqueId(), createUniqueId()];
  return (
    <dialog
      ref={(dialog) => queueMicrotask(() => dialog.showModal())}
      class="card data-confirm"
      aria-labelledby={title}
      aria-describedby={text}
      onClose={(event) => props.onClose(event.currentTarget.returnValue === "forget")}
    >
      <form method="dialog" class="stack">
        <h2 id={title}>Forget {props.request.name}?</h2>
        <p id={text}>{props.request.loss}</p>
        <Show when={helperSecret() && helperState() !== "connected"}>
          <p>The helper is not connected. It keeps its copy until this browser next connects to it.</p>
        </Show>
        <p class="muted small">Transcripts, saved handoffs and backups stay.</p>
        <div class="row">
          <button class="button">Cancel</button>
          <button class="button" data-tone="critical" value="forget">
            Forget
          </button>
        </div>
      </form>
    </dialog>
  );
}

export function ForgetCard(props: { inventory: Inventory | undefined }): JSX.Element {
  const [kind, setKind] = createSignal<keyof typeof KINDS | "">("");
  const [asked, setAsked] = createSignal<Request>();
  const task = createTask();
  const answer = (request: Request, isConfirmed: boolean): void => {
    setAsked();
    if (!isConfirmed) return;
    void task.run("forget", "It is not fully forgotten.", async () => {
      await request.run();
      return `Forgot ${request.name}.`;
    });
  };
  const buttonColumn = <Row,>(requestOf: (row: Row) => Request): Column<Row> => ({
    id: "forget",
    label: "Forget",
    numeric: true,
    cell: (row) => (
      <Button
        class="quiet"
        label="Forget"
        aria-label={`Forget ${requestOf(row).name}`}
        disabled={task.running() !== null}
        onClick={() => setAsked(requestOf(row))}
      />
    ),
  });
  // New rows on every live request would take the focus from their buttons.
  const listed = createMemo(() => props.inventory, undefined, {
    equals: (a, b) => a?.sessions.length === b?.sessions.length,
  });
  const sessionColumns: Column<Session>[] = [
    textColumn("Session", (row) => row.title),
    { ...PROJECT, width: 12, wideOnly: true },
    LAST_USED,
    buttonColumn(forSession),
  ];
  const projectColumns: Column<Project>[] = [
    textColumn("Project", (row) => row.name, { title: (row) => row.key }),
    countColumn("Sessions", (row) => row.sessions),
    buttonColumn(forProject),
  ];
  return (
    <Card title="Forget" note="Removes history from this browser and its helper. Transcripts are never touched.">
      <div>
        <Segmented label="What to forget" options={KINDS} value={kind() as keyof typeof KINDS} onChange={setKind} />
      </div>
      <task.Outcome />
      <Show when={kind() === "session"}>
        <DataTable
          label="Stored sessions"
          rows={listed()?.sessions ?? []}
          columns={sessionColumns}
          initialSort={{ column: LAST_USED.id, descending: true }}
          filterText={(row) => `${row.title} ${row.project} ${row.id}`}
          empty="No session is stored."
        />
      </Show>
      <Show when={kind() === "project"}>
        <DataTable
          label="Stored projects"
          rows={listed()?.projects ?? []}
          columns={projectColumns}
          initialSort={{ column: "Project", descending: false }}
          filterText={(row) => row.key}
          empty="No project is stored."
        />
      </Show>
      <Show when={kind() === "everything"}>
        <div>
          <Button
            label="Forget everything"
            data-tone="critical"
            disabled={task.running() !== null}
            onClick={() => setAsked(forEverything(() => props.inventory))}
          />
        </div>
      </Show>
      <Show when={asked()} keyed>
        {(request) => <Confirmation request={request} onClose={(isConfirmed) => answer(request, isConfirmed)} />}
      </Show>
    </Card>
  );
}
