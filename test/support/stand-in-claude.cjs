// Plays `claude`. It records each call in its home folder and answers with the next of the replies kept there.
const { appendFileSync, existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

const home = process.env.HOME;
const args = process.argv.slice(2);
if (args[0] === "--version") {
  const chosen = join(home, "claude-version");
  console.log(`${existsSync(chosen) ? readFileSync(chosen, "utf8") : "2.1.358"} (Claude Code)`);
} else {
  const log = join(home, "claude-calls.jsonl");
  const earlier = existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0;
  const replies = JSON.parse(readFileSync(join(home, "claude-replies.json"), "utf8"));
  const reply = replies[Math.min(earlier, replies.length - 1)];
  const call = { args, stdin: readFileSync(0, "utf8"), cwd: process.cwd(), env: process.env, pid: process.pid };

  const { text = "OK", model = "claude-haiku-4-5", isError = false, costUsd = 0.002 } = reply;
  const usage = {
    input_tokens: 1000,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: 0,
    output_tokens: 200,
    ...reply.usage,
  };
  const result = {
    type: "result",
    subtype: "success",
    is_error: isError,
    result: text,
    total_cost_usd: costUsd,
    usage,
    modelUsage: { [model]: {} },
  };
  if (reply.begins && args.includes("--include-partial-messages")) {
    const event = { type: "message_start", message: { model, usage: { ...usage, output_tokens: 1 } } };
    console.log(JSON.stringify({ type: "stream_event", event }));
  }
  appendFileSync(log, `${JSON.stringify(call)}\n`);
  setTimeout(() => {
    process.stdout.write(reply.stdout ?? (args.includes("--output-format") ? JSON.stringify(result) : text));
    process.stderr.write(reply.stderr ?? "");
    process.exitCode = reply.exitCode ?? (isError ? 1 : 0);
  }, reply.delay ?? 0);
}
