import { createMemo, type JSX, Show } from "solid-js";
import { type SessionSummary, titleOf } from "../../basics/session.ts";
import type { SessionLink } from "../../handoff/link.ts";
import { contextBefore, type Savings, savingsOf } from "../../handoff/savings.ts";
import { sessionById } from "../../state/engine.ts";
import { sessionHref } from "../../state/route.ts";
import { createSessionUsage, readingOf } from "../../state/session.ts";
import { prices } from "../../state/settings.ts";
import { assumedHandoff } from "../../state/verdict.ts";
import { formatCounted, formatEstimate, formatMoment, formatTokens } from "../../text/format.ts";
import { Notice } from "../ui/notice.tsx";
import "./handoff.css";

function savingsText({ usd, requests, isFinal }: Savings): string {
  if (usd === null) return "What it has saved is not known, since a model has no price.";
  const [amount, count] = [formatEstimate(Math.abs(usd)), formatCounted(requests, "request")];
  // What the new session spends on reading files again can't be separated from its work, so a saving is an upper figure.
  const saved = `up to ${amount}`;
  if (isFinal) return `It ${usd < 0 ? `cost ${amount}` : `saved ${saved}`} over ${count}, until a compaction was due.`;
  return usd < 0
    ? `After ${count} it has ${amount} still to pay back.`
    : `It has saved ${saved} over ${count}. Reading files again takes some of that back.`;
}

function Outcome(props: { source: SessionSummary; next: SessionSummary }): JSX.Element {
  const sourceUsage = createSessionUsage(() => props.source);
  const nextUsage = createSessionUsage(() => props.next);
  const text = (): string => {
    const [old, fresh, after] = [sourceUsage(), nextUsage(), props.next.startContext];
    if (after === null) return "Waiting for the new session's first request.";
    if (!old || !fresh) return "Adding up…";
    const source = { facts: props.source, series: old.series };
    const before = contextBefore(source, props.next);
    if (before === null) return `It began at ${formatTokens(after)} tokens. The context before is not known.`;
    const { window } = readingOf(props.source);
    const assumed = { handoffUsd: assumedHandoff(before).usd, ceiling: window.compactsAt ?? window.tokens };
    const savings = savingsOf(source, { facts: props.next, series: fresh.series }, assumed, prices());
    const change = `Context went from ${formatTokens(before)} to ${formatTokens(after)} tokens.`;
    if (after >= before) return `${change} It shed nothing, so it saves nothing on further requests.`;
    return savings ? `${change} ${savingsText(savings)}` : change;
  };
  return <p>{text()}</p>;
}

const SessionAnchor = (props: { session: SessionSummary }): JSX.Element => (
  <a href={sessionHref(props.session.id)}>{titleOf(props.session)}</a>
);

/** Names the other session, or both when `seenFrom` is neither. */
export function LinkSummary(props: { link: SessionLink; seenFrom?: string }): JSX.Element {
  const source = createMemo(() => sessionById(props.link.source));
  const next = createMemo(() => sessionById(props.link.next));
  return (
    <Show when={source() && next() && { source: source()!, next: next()! }}>
      {(pair) => (
        <div class="handoff-link">
          <p>
            <strong>Handed off</strong>
            <Show when={props.seenFrom !== props.link.source}>
              {" from "}
              <SessionAnchor session={pair().source} />
            </Show>
            <Show when={props.seenFrom !== props.link.next}>
              {" to "}
              <SessionAnchor session={pair().next} />
            </Show>{" "}
            <span class="muted small">{formatMoment(pair().next.startedAt)}</span>
          </p>
          <Outcome source={pair().source} next={pair().next} />
        </div>
      )}
    </Show>
  );
}

export default function LinkNotice(props: { link: SessionLink; seenFrom: string }): JSX.Element {
  return (
    <Notice tone="neutral">
      <LinkSummary link={props.link} seenFrom={props.seenFrom} />
    </Notice>
  );
}
