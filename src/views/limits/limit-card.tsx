import type { JSX } from "solid-js";
import type { Level } from "../../analysis/level.ts";
import { formatLimitPercent, formatTimeLeft, type Limit, paceText } from "../../analysis/limits.ts";
import { formatAge, formatMoment } from "../../model/format.ts";
import { LIMITS } from "../../model/limits.ts";
import type { EpochMs } from "../../model/units.ts";
import { now } from "../../state/clock.ts";
import { Card, Stat } from "../ui/card.tsx";
import { ToneIcon } from "../ui/notice.tsx";
import { LimitChart } from "./limit-chart.tsx";
import { WindowSpenders } from "./window-spenders.tsx";

const LEVEL_WORDS: Record<Level, string> = { ok: "", warn: "Running low", critical: "Nearly used up" };

function paceLine({ pace, resetsAt, samples }: Limit, at: EpochMs): string {
  const basis = `At the pace of the last ${formatTimeLeft(at - samples[0]![0])},`;
  switch (pace.outlook) {
    case "unknown":
      return "The pace shows after ten minutes of history.";
    case "full":
      return "It is full until the reset.";
    case "lasts":
      return `${basis} it ${paceText(pace)}, at ~${formatLimitPercent(pace.percentAtReset)}.`;
    case "fills":
      return `${basis} it is ${paceText(pace)}, ~${formatTimeLeft(resetsAt - at - pace.fullIn)} before the reset.`;
  }
}

export function LimitCard(props: { folder: string; limit: Limit }): JSX.Element {
  const badge = (): JSX.Element =>
    props.limit.level !== "ok" && (
      <span class="badge" data-tone={props.limit.level}>
        <ToneIcon tone={props.limit.level} />
        {props.limit.pace.outlook === "full" ? "Used up" : LEVEL_WORDS[props.limit.level]}
      </span>
    );
  return (
    <Card title={LIMITS[props.limit.kind].name} actions={badge()}>
      <dl class="stats">
        <Stat label="Used" note={`Reported ${formatAge(now() - props.limit.measuredAt)}`}>
          {formatLimitPercent(props.limit.percent)}
        </Stat>
        <Stat label="Resets in" note={formatMoment(props.limit.resetsAt)}>
          {formatTimeLeft(props.limit.resetsAt - now())}
        </Stat>
      </dl>
      <p>{paceLine(props.limit, now())}</p>
      <div data-tone={props.limit.level}>
        <LimitChart limit={props.limit} now={now()} />
      </div>
      <WindowSpenders folder={props.folder} limit={props.limit} />
    </Card>
  );
}
