import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import Link from "lucide-solid/icons/link";
import { type JSX, Show } from "solid-js";
import type { ShownTurn, TurnFigures } from "../../../session/transcript-page.ts";
import {
  formatCost,
  formatCount,
  formatCounted,
  formatGrowth,
  formatMoment,
  formatTokens,
} from "../../../text/format.ts";
import { CopyButton } from "../../ui/copy-button.tsx";
import { type Icon, IconButton } from "../../ui/button.tsx";

function figuresText({ totals, copies, context, growth }: TurnFigures): string {
  return [
    `${formatTokens(context)} context${growth === null ? "" : ` (${formatGrowth(growth)})`}`,
    formatCounted(totals.requests, "request"),
    copies === totals.requests ? "paid by another session" : formatCost(totals),
  ].join(" · ");
}

/** It stays focusable while disabled, so that pressing it to its end doesn't lose the keyboard's place. */
function StepButton(props: { label: string; icon: Icon; to: number | null; onGo(index: number): void }): JSX.Element {
  const go = (): unknown => props.to !== null && props.onGo(props.to);
  return <IconButton label={props.label} icon={props.icon} aria-disabled={props.to === null} onClick={go} />;
}

export function TurnHeader(props: { turn: ShownTurn; href: string; onGo(index: number): void }): JSX.Element {
  return (
    <header class="turn-header">
      <div>
        <div class="turn-title">
          <h3>
            <button type="button" title="Go to the start of this turn" onClick={() => props.onGo(props.turn.start)}>
              Turn {formatCount(props.turn.number)}
            </button>
          </h3>
          <Show when={props.turn.rewound}>
            <span class="badge" title="You rewound this turn. It was paid for, but is not in the context.">
              Rewound
            </span>
          </Show>
          <bdi class="truncate muted">{props.turn.prompt}</bdi>
        </div>
        <p class="muted small" title="The turn's own requests, without its subagents'">
          {formatMoment(props.turn.at)}
          {props.turn.figures && ` · ${figuresText(props.turn.figures)}`}
        </p>
      </div>
      <CopyButton
        class="quiet icon"
        icon={Link}
        text={new URL(props.href, location.href).href}
        title="Copy a link to this turn"
      >
        <span class="visually-hidden">Copy a link to turn {props.turn.number}</span>
      </CopyButton>
      <StepButton label="Previous turn" icon={ChevronUp} to={props.turn.previous} onGo={props.onGo} />
      <StepButton label="Next turn" icon={ChevronDown} to={props.turn.next} onGo={props.onGo} />
    </header>
  );
}
