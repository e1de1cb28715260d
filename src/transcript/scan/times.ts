// Nearly every line has a time, mostly in the same hour as the line before. So only a new hour is parsed.
import { type EpochMs, MINUTE, SECOND } from "../../basics/units.ts";
import { timeOf } from "../fields.ts";
import { COLON, digitsBetween, has, type Pattern, patternOf, valueBetween } from "./bytes.ts";

const USUAL = /^(\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):)\d\d:\d\d\.\d{3}Z$/;
const DOT = 46;
const CLOSING = patternOf('Z"');

let hour: { opening: Pattern; at: EpochMs } | undefined;

/** `timeOf` the JSON value in these bytes. */
export function timeBetween(view: DataView, start: number, end: number): EpochMs {
  const rest = end - '00:00.000Z"'.length;
  if (
    hour?.opening.length === rest - start &&
    has(view, start, end, hour.opening) &&
    has(view, rest + 9, end, CLOSING)
  ) {
    const minutes = view.getUint8(rest + 2) === COLON ? digitsBetween(view, rest, rest + 2) : NaN;
    const seconds = view.getUint8(rest + 5) === DOT ? digitsBetween(view, rest + 3, rest + 5) : NaN;
    const at = hour.at + minutes * MINUTE + seconds * SECOND + digitsBetween(view, rest + 6, rest + 9);
    if (minutes < 60 && seconds < 60 && at > 0) return timeOf(at);
  }
  const value = valueBetween(view, start, end);
  const opening = typeof value === "string" && USUAL.exec(value)?.[1];
  if (opening) hour = { opening: patternOf(`"${opening}`), at: Date.parse(`${opening}00:00.000Z`) };
  return timeOf(value);
}
