import { createMemo, type JSX, Show } from "solid-js";
import { projectNameOf } from "../../model/project.ts";
import { titleOf } from "../../model/session.ts";
import { sessionById } from "../../state/engine.ts";
import { sessionHref } from "../../state/page/route.ts";

/** A session's title and project, or the start of its id if history doesn't hold it. */
export function SessionLink(props: { id: string }): JSX.Element {
  const session = createMemo(() => sessionById(props.id));
  return (
    <Show when={session()} fallback={`Session ${props.id.slice(0, 8)}`}>
      {(known) => (
        <>
          <a href={sessionHref(props.id)} title={titleOf(known())}>
            {titleOf(known())}
          </a>{" "}
          <span class="muted">{projectNameOf(known().cwd)}</span>
        </>
      )}
    </Show>
  );
}
