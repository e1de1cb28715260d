// What the client wrote for itself, as a person would want to read it.
import type { InjectedSource, TranscriptEvent } from "../basics/events.ts";
import { readNotification } from "./tools/tool-replies.ts";
import { teammateReportsOf, typedCommandOf } from "./user-lines.ts";

const WRAPPER_TAGS = /<\/?(?:local-command-(?:stdout|stderr|caveat)|bash-(?:input|stdout|stderr))>/g;
// oxlint-disable-next-line no-control-regex -- A terminal's colour codes open with the escape character.
const TERMINAL_CODES = /\u001b\[[\d;?]*[A-Za-z]/g;

export const withoutTerminalCodes = (text: string): string => text.replace(TERMINAL_CODES, "");

function readableInjection(source: InjectedSource, text: string): string {
  if (source === "command") return typedCommandOf(text);
  if (source === "teammate")
    return (
      teammateReportsOf(text)
        .map(({ name, body }) => (name ? `${name}: ${body}` : body))
        .join("\n\n") || text.replace(/<\/?teammate-message[^<>]*>/g, "").trim()
    );
  if (source === "task-notification") {
    const { summary, result } = readNotification(text);
    return `${summary}\n\n${result}`.trim() || text;
  }
  const plain = withoutTerminalCodes(text.replace(WRAPPER_TAGS, "")).trim();
  return source === "shell" ? `! ${plain}` : plain;
}

/** What a reader would see of a line that is not a response, if anything. */
export function messageOf(
  event: TranscriptEvent,
): { kind: InjectedSource | "prompt" | "plan" | "error" | "summary" | "compaction"; text: string } | null {
  switch (event.kind) {
    case "prompt":
      return {
        kind: event.via === "plan" ? "plan" : "prompt",
        text: (event.text + " [image]".repeat(event.images)).trim(),
      };
    case "injected":
      return { kind: event.source, text: readableInjection(event.source, event.text) };
    case "api-error":
      return { kind: "error", text: event.text };
    case "summary":
      return { kind: "summary", text: event.text };
    case "compaction":
      return { kind: "compaction", text: event.automatic ? "Compacted automatically" : "Compacted" };
    case "tool-results":
      return event.text ? { kind: event.note ? "prompt" : "meta", text: event.note || event.text } : null;
    default:
      return null;
  }
}
