import solid from "vite-plugin-solid";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [solid()],
  worker: { format: "es" },
  build: { target: "es2023" },
  test: {
    include: ["test/**/*.test.{js,ts}"],
    environment: "node",
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 60_000,
  },
});
