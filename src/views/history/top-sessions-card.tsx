import { createSignal, Index, type JSX, Show } from "solid-js";
import { formatCounted } from "../../display/format.ts";
import type { HistoryView } from "../../history/query/view.ts";
import { pricedOr } from "../../history/wording.ts";
import { sessionHref } from "../../state/page/route.ts";
import { Card } from "../ui/card.tsx";
import { drillHref } from "./address.ts";

const [PROJECTS_AT_FIRST, MORE_PROJECTS] = [6, 24];

export function TopSessionsCard(props: { view: HistoryView }): JSX.Element {
  const [shown, setShown] = createSignal(PROJECTS_AT_FIRST);
  const hidden = (): number => props.view.projects.length - shown();
  return (
    <Card title="Top sessions in each project">
      <div class="history-tops">
        <Index each={props.view.projects.slice(0, shown())}>
          {(project) => (
            <div>
              <h3>
                <a class="truncate" href={drillHref({ project: project().key })} title={project().key}>
                  {project().name}
                </a>
                <span>{pricedOr(project())(project().costUsd)}</span>
              </h3>
              <ol>
                <Index each={project().top}>
                  {(session) => (
                    <li>
                      <a
                        class="truncate"
                        href={session().hasPage ? sessionHref(session().id) : undefined}
                        title={session().title}
                      >
                        {session().title}
                      </a>
                      <span class="muted">{pricedOr(session())(session().costUsd)}</span>
                    </li>
                  )}
                </Index>
              </ol>
            </div>
          )}
        </Index>
      </div>
      <Show when={hidden() > 0}>
        <div>
          <button type="button" class="button" onClick={() => setShown(shown() + MORE_PROJECTS)}>
            Show {formatCounted(Math.min(MORE_PROJECTS, hidden()), "more project")}
          </button>
        </div>
      </Show>
    </Card>
  );
}
