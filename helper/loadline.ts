#!/usr/bin/env node
// The status line runs after every response, so it starts from its own bundle, without the argument parser.
const [first, ...rest] = process.argv.slice(2);
if (first === "statusline" && !rest.some((argument) => argument === "--help" || argument === "-h"))
  module.require("./probe.cjs").runStatusLine(rest);
else void import("./cli.ts").then(({ runCli }) => runCli());
