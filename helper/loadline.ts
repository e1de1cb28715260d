#!/usr/bin/env node
// The status line runs after every response, so it starts without the argument parser.
const [first, ...rest] = process.argv.slice(2);
if (first === "statusline" && !rest.some((argument) => argument === "--help" || argument === "-h"))
  void import("./commands/statusline.ts").then(({ runStatusLine }) => runStatusLine(rest));
else void import("./cli.ts").then(({ runCli }) => runCli());
