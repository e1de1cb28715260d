// What `claude -p` prints while a response is still arriving.
import type { Fields } from "../../model/events.ts";
import { fieldsOf, parseFields, textOf } from "../fields.ts";
import type { HelperCall } from "../helper-calls.ts";

/** With these, a request's input is reported as soon as its response begins. The last line is still the result. */
export const STREAM_FLAGS = ["--output-format", "stream-json", "--verbose", "--include-partial-messages"];

const encoder = new TextEncoder();
const messageOn = (line: string): Fields | null => parseFields(encoder.encode(line));

/** The latest response that began. Its input counts are final, and its output count is a lower bound. */
export function readBegunResponse(stdout: string): Pick<HelperCall, "model" | "usage"> | null {
  const events = stdout.split("\n").map((line) => fieldsOf(messageOn(line)?.event));
  const { model, usage } = fieldsOf(events.findLast(({ type }) => type === "message_start")?.message);
  return usage ? { model: textOf(model), usage } : null;
}

/** What was printed for a person to read. */
export const withoutMessages = (stdout: string): string =>
  stdout
    .split("\n")
    .filter((line) => !messageOn(line)?.type)
    .join("\n");
