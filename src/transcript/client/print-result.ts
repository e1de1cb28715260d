// What `claude -p --output-format json` prints.
import type { Tokens } from "../../model/units.ts";
import { countOf, fieldsOf, listOf, textOf } from "../fields.ts";

export interface PrintResult {
  text: string;
  isError: boolean;
  /** The model that cost the most, or "". */
  model: string;
  /** In the API's own shape, for `helperCallLine`. Null if nothing was billed. */
  usage: unknown;
  cacheRead: Tokens;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

/** Null if the output holds no result. A wrapper script may print lines of its own, and `verbose` makes it a list. */
export function readPrintResult(stdout: string): PrintResult | null {
  const messages = [stdout, ...stdout.split("\n")].flatMap(parsed).map(fieldsOf);
  const result = messages.findLast(({ type }) => type === "result");
  if (!result) return null;
  const usage = fieldsOf(result.usage);
  const costOf = ([, own]: [string, unknown]): number => Number(fieldsOf(own).costUSD) || 0;
  const [dearest] = Object.entries(fieldsOf(result.modelUsage)).toSorted((a, b) => costOf(b) - costOf(a));
  return {
    text: textOf(result.result) || listOf(result.errors).map(textOf).join("\n"),
    isError: result.is_error === true,
    model: dearest?.[0] ?? "",
    usage: Object.values(usage).some((count) => countOf(count) > 0) ? usage : null,
    cacheRead: countOf(usage.cache_read_input_tokens),
  };
}
