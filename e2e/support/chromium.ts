import { chromium } from "@playwright/test";
import which from "which";

export const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** `CHROMIUM`, else one on PATH, else the place of Playwright's own. */
export function chromiumPath() {
  const onPath = ["chromium", "chromium-browser", "google-chrome"].map((name) => which.sync(name, { nothrow: true }));
  return process.env.CHROMIUM || onPath.find(Boolean) || chromium.executablePath();
}
