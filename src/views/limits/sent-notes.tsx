import { createMemo, Index, type JSX, Show } from "solid-js";
import { projectNameOf } from "../../basics/project.ts";
import { emptyFacts, titleOf } from "../../basics/session.ts";
import { sessionById } from "../../state/engine.ts";
import { sentNotices } from "../../state/notes.ts";
import { sessionHref } from "../../state/route.ts";
import { formatMoment } from "../../text/format.ts";
import { Card } from "../ui/card.tsx";
import { createFirstFew } from "../ui/lists.tsx";
import { CommandLine } from "./command-line.tsx";

const SHOWN_AT_FIRST = 10;

/** A session's title and project, or the start of its id if history doesn't hold it. */
function sessionNameOf(id: string): string {
  const session = sessionById(id);
  return session ? `${titleOf(session)} · ${projectNameOf(session.cwd)}` : titleOf(emptyFacts(id, "", ""));
}

function NoneSent(): JSX.Element {
  return (
    <>
      <p>
        None has been sent. With notes on, the model is told once at 80% of the 5-hour limit, at 80% and 90% of the
        7-day limit, and at 60% of the context. To turn them on:
      </p>
      <CommandLine words="notes on" />
    </>
  );
}

/** What the plugin has told the model, word for word. */
export function SentNotes(): JSX.Element {
  const notices = createMemo(sentNotices);
  const shown = createFirstFew(notices, SHOWN_AT_FIRST);
  return (
    <Card title="Notes to the model" note="A note goes in beside your prompt, and never blocks it.">
      <Show when={notices().length > 0} fallback={<NoneSent />}>
        <ol class="plain-list sent-notes" aria-label="Notes sent">
          <Index each={shown.items()}>
            {(notice) => (
              <li>
                <p class="truncate small">
                  <time dateTime={new Date(notice().at).toISOString()}>{formatMoment(notice().at)}</time> ·{" "}
                  <a href={sessionById(notice().session) && sessionHref(notice().session)}>
                    {sessionNameOf(notice().session)}
                  </a>
                </p>
                <p>{notice().text}</p>
              </li>
            )}
          </Index>
        </ol>
        <shown.More />
      </Show>
    </Card>
  );
}
