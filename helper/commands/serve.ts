import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { DEFAULT_PORT, LINK_FRAGMENT, LOOPBACK } from "../../src/engine/helper-api.ts";
import { configDirOf, existingConfigDirOf } from "../config.ts";
import { EXIT, Failure, print, printNote, STOP_SIGNALS } from "../terminal.ts";

const APP_FOLDER = join(import.meta.dirname, "../dist");

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a number up to 65535.");
}

function explainPort(error: NodeJS.ErrnoException, port: number): Error {
  if (error.code === "EACCES") return new Failure(`Port ${port} is not open to you. Choose another with --port.`);
  if (error.code !== "EADDRINUSE") return error;
  return new Failure(
    `Port ${port} is in use. If Loadline is already running, open http://${LOOPBACK}:${port}/\n` +
      "Otherwise stop the program that has the port, or choose another with --port. " +
      "The browser keeps folders and history apart for each port.",
  );
}

async function serve(configDir: string, options: { port: number; open: boolean }): Promise<void> {
  if (!existsSync(join(APP_FOLDER, "index.html")))
    throw new Failure("The app is not built. Run npm run build in your clone of Loadline.");
  // This file is loaded for every command, as the default one.
  const [{ startServer }, { Keys, loadSecret }] = await Promise.all([
    import("../server/server.ts"),
    import("../server/keys.ts"),
  ]);
  const keys = new Keys(loadSecret(configDir));
  const server = await startServer({ configDir, appFolder: APP_FOLDER, port: options.port, keys }).catch(
    (error: NodeJS.ErrnoException) => Promise.reject(explainPort(error, options.port)),
  );
  for (const signal of STOP_SIGNALS) process.once(signal, server.stop);

  const linkWith = (key: string): string => `${server.origin}/${LINK_FRAGMENT}${key}`;
  print(`Loadline is at ${linkWith(keys.secret)}`);
  printNote(`That link can read the sessions in ${configDir}, so keep it to yourself. Press Ctrl+C to stop.`);
  if (!existsSync(configDir))
    printNote(`warning: There is no folder ${configDir}. If Claude Code's is elsewhere, name it with --config-dir.`);
  if (!options.open) return;
  const sayToOpen = (): void => printNote("No browser could be opened. Open the link yourself.");
  const { default: open } = await import("open");
  await open(linkWith(keys.issueTicket())).then(
    (opener) => opener.on("error", sayToOpen).on("exit", (code) => code && sayToOpen()),
    sayToOpen,
  );
}

export function define(command: Command): void {
  command
    .option("--port <number>", `the port on ${LOOPBACK}; 0 takes a free one`, parsePort, DEFAULT_PORT)
    .option("--no-open", "print the link, and open no browser")
    .allowExcessArguments()
    .action((options: { port: number; open: boolean }) => {
      // A mistyped command arrives here, as an argument of the default one.
      const [word] = command.args;
      if (word !== undefined) throw new Failure(`unknown command '${word}'. Add --help for usage.`, EXIT.usage);
      // The app, its demo and its folder dialog need no folder of the helper's, so only a mistyped one is an error.
      return serve(command.optsWithGlobals().configDir ? existingConfigDirOf(command) : configDirOf(command), options);
    });
  command.parent?.addHelpText("after", "\nWith no command it serves the app, and takes --port <number> and --no-open.");
}
