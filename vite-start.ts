// Build steps that shorten the page's start.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

/** Puts `first-script.js` into the page, with the built worker's address, and lets it through the security policy. */
export const inlineFirstScript: Plugin = {
  name: "inline-first-script",
  transformIndexHtml: {
    order: "post",
    handler(html, { bundle = {} }) {
      const worker = Object.keys(bundle).find((name) => name.includes("/engine.worker-"));
      // A browser hashes a script with its line ends as LF, whatever the checkout has.
      const source = readFileSync("first-script.js", "utf8").replaceAll("\r\n", "\n");
      const script = worker ? source.replace("workers/engine.worker.ts", worker) : source;
      const hash = createHash("sha256").update(script).digest("base64");
      return html.replace("FIRST_SCRIPT_HASH", hash).replace("<!-- first-script.js -->", `<script>${script}</script>`);
    },
  },
};

/** The first meter runs most of the entry. Told so, V8 compiles it off the main thread, and not as it is called. */
export const compileAhead: Plugin = {
  name: "compile-ahead",
  // The hint counts only in the first line, where Vite also writes.
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === "chunk" && file.isEntry) file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};
