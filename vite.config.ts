/// <reference types="vitest/config" />
import { availableParallelism } from "node:os";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import solid from "vite-plugin-solid";
import { hashOfSources } from "./hash-of-sources.js";
import { compileAhead, inlineFirstScript } from "./vite-start.ts";

const pwa = VitePWA({
  strategies: "injectManifest",
  srcDir: "workers",
  filename: "service-worker.ts",
  injectRegister: false,
  includeManifestIcons: false,
  injectManifest: { globPatterns: ["**/*.{html,js,css,svg,png}"], rollupFormat: "iife" },
  manifest: {
    // Only an app whose scope is the root of its origin keeps a folder's permission across restarts.
    id: "/",
    scope: "/",
    start_url: "/",
    name: "Loadline",
    short_name: "Loadline",
    description: "How full each Claude Code session is, what it costs, and when to hand off.",
    categories: ["developer tools", "productivity"],
    display: "standalone",
    launch_handler: { client_mode: "navigate-existing" },
    theme_color: "#14314a",
    background_color: "#14314a",
    icons: [
      { src: "/icon.svg", sizes: "any", type: "image/svg+xml" },
      { src: "/icon-192.png", sizes: "192x192", type: "image/png" },
      { src: "/icon-512.png", sizes: "512x512", type: "image/png" },
      { src: "/icon-maskable.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
    ],
    shortcuts: [
      { name: "History", url: "/#/history" },
      { name: "Limits", url: "/#/limits" },
      { name: "Handoffs", url: "/#/handoffs" },
    ],
  },
});

// A slow machine would get advice that is meant for the authors of plugins.
const checks = { bundlerTimings: false };

export default defineConfig({
  plugins: [solid(), pwa, inlineFirstScript, compileAhead],
  define: { HASH_OF_SOURCES: JSON.stringify(hashOfSources()) },
  worker: { format: "es", rolldownOptions: { checks } },
  build: {
    target: "es2023",
    // What the first screen needs is one file, where sharing with lazy screens would cut it into dozens.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: "first-screen", tags: ["$initial"] }] } },
      checks,
    },
  },
  test: {
    include: ["test/**/*.test.{js,ts}"],
    environment: "node",
    setupFiles: ["test/support/setup.ts"],
    // Much of the time goes in waiting for child processes, so there are more workers than cores.
    maxWorkers: availableParallelism() + 1,
    // Limits are for what hangs. A busy machine must not reach them.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
