import { parseFields, textOf } from "./fields.ts";
import { LineSplitter } from "./lines.ts";

/** The effort level of the last main response in these bytes of a transcript, or "" if it names none. */
export function lastEffortIn(bytes: Uint8Array): string {
  let effort = "";
  const take = (text: Uint8Array): boolean => {
    const line = parseFields(text);
    if (line?.type === "assistant" && line.isSidechain !== true) effort = textOf(line.effort) || effort;
    return true;
  };
  const splitter = new LineSplitter(0, {
    line: (chunk, start, end) => void take(chunk.subarray(start, end)),
    oversizedLine: () => undefined,
  });
  splitter.push(bytes);
  splitter.finish(take);
  return effort;
}
