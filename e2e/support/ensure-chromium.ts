import { existsSync } from "node:fs";
import spawn from "cross-spawn";
import which from "which";
import { chromiumPath } from "./chromium.ts";

const run = (command, ...args) => spawn.sync(command, args, { stdio: "inherit" }).status === 0;

export default function ensureChromium() {
  if (existsSync(chromiumPath())) return;
  const canUseApt = process.getuid?.() === 0 && which.sync("apt-get", { nothrow: true });
  if (canUseApt && run("apt-get", "update", "-qq")) run("apt-get", "install", "-y", "-qq", "chromium");
  if (!existsSync(chromiumPath())) run("npx", "playwright", "install", "--no-shell", "chromium");
  if (!existsSync(chromiumPath()))
    throw new Error("No Chromium could be found or installed. Install it, or set CHROMIUM to its path.");
}
