// For `npm start`, packing and installing: installs what the build needs and builds, unless that is up to date.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { hashOfSources } from "./hash-of-sources.js";

/** Every build empties these folders, so a stamp can't outlive the build that it describes. */
const STAMPS = ["dist/.sources", "dist-helper/.sources"];

function run(command) {
  try {
    execSync(command, { stdio: "inherit" });
  } catch {
    // npm has already said why.
    process.exit(1);
  }
}

const { env } = process;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";
// npm sets the first in its temporary clone of a git URL. It would link to that, delete it, and report success.
if (env["_PACOTE_NO_PREPARE_"] && isGlobal && env.npm_config_install_links !== "true") {
  console.error("To install Loadline from a git URL, run: npm install -g --install-links URL");
  process.exit(1);
}
// The options of the npm that runs this would hold for the build's tools too.
for (const option of ["global", "location", "dry_run"]) delete env[`npm_config_${option}`];

const sources = hashOfSources();
if (!STAMPS.every((stamp) => existsSync(stamp) && readFileSync(stamp, "utf8") === sources)) {
  run("npm run deps -- --workspaces=false --no-save --include=dev");
  run("npm run build");
  for (const stamp of STAMPS) writeFileSync(stamp, sources);
}
