// Nearly every line has a time, mostly in the same hour as the line before. So only a new hour is parsed.
import { type EpochMs, MINUTE, SECOND } from "../../basics/units.ts";
import { timeOf } from "../fields.ts";
import { COLON, has, type Pattern, patternOf, valueBetween } from "./bytes.ts";

const USUAL = /^(\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):)\d\d:\d\d\.\d{3}Z$/;
const [DOT, ZERO] = [46, 48];
const CLOSING = patternOf('Z"');

let hour: { opening: Pattern; at: EpochMs } | undefined;

/** NaN unless all are digits. */
function digits(view: DataView, at: number, count: number): number {
  let number = 0;
  for (let place = at; place < at + count; place += 1) {
    const digit = view.getUint8(place) - ZERO;
    number = digit >= 0 && digit <= 9 ? 10 * number + digit : NaN;
  }
  return number;
}

/** `timeOf` the JSON value in these bytes. */
export function timeBetween(view: DataView, start: number, end: number): EpochMs {
  const rest = end - '00:00.000Z"'.length;
  if (
    hour?.opening.length === rest - start &&
    has(view, start, end, hour.opening) &&
    has(view, rest + 9, end, CLOSING)
  ) {
    const minutes = view.getUint8(rest + 2) === COLON ? digits(view, rest, 2) : NaN;
    const seconds = view.getUint8(rest + 5) === DOT ? digits(view, rest + 3, 2) : NaN;
    const at = hour.at + minutes * MINUTE + seconds * SECOND + digits(view, rest + 6, 3);
    if (minutes < 60 && seconds < 60 && at > 0) return timeOf(at);
  }
  const value = valueBetween(view, start, end);
  const opening = typeof value === "string" && USUAL.exec(value)?.[1];
  if (opening) hour = { opening: patternOf(`"${opening}`), at: Date.parse(`${opening}00:00.000Z`) };
  return timeOf(value);
}
