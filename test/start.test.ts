import { rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Machine } from "./support/machine.ts";

/** Prints the script that it was asked for, and builds by emptying the two folders. */
const STAND_IN_NPM = `
  const fs = require("node:fs");
  console.log(process.argv[3]);
  if (process.env.npm_config_global || process.env.npm_config_dry_run) process.exit(1);
  if (process.argv[3] === "build") {
    for (const folder of ["dist", "dist-helper"]) fs.rmSync(folder, { recursive: true, force: true }), fs.mkdirSync(folder);
    if (fs.existsSync("src/broken.ts")) process.exit(1);
  }`;

function checkout() {
  const machine = new Machine({ cli: resolve("build-if-changed.js") });
  onTestFinished(() => machine.dispose());
  writeFileSync(join(machine.bin, "npm"), `#!${process.execPath}${STAND_IN_NPM}`, { mode: 0o755 });
  return machine;
}

it("packing and installing get the build's tools, unless npm would leave a link to nothing", async () => {
  const machine = checkout();
  const env = { npm_config_global: "true", npm_config_dry_run: "true", _PACOTE_NO_PREPARE_: "git+file:///loadline" };
  expect(machine.readJson(resolve("package.json")).scripts.prepare).toBe("node build-if-changed.js");
  expect(await machine.run([], { env })).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("--install-links"),
  });
  env.npm_config_install_links = "true";
  expect(await machine.run([], { env })).toMatchObject({ code: 0, stdout: "deps\nbuild\n" });
});

it("npm start installs and builds only when the last build is not of these sources", async () => {
  const machine = checkout();
  const write = (path, text) => machine.write(join(machine.project, path), text);
  const remove = (path) => rmSync(join(machine.project, path), { recursive: true });
  const start = () => machine.run([]);
  const [built, skipped] = [
    { code: 0, stdout: "deps\nbuild\n" },
    { code: 0, stdout: "" },
  ];

  const changes = {
    "a fresh clone": () => write("src/a.ts", "1"),
    "an edit of the same length": () => write("src/a.ts", "2"),
    "a new folder": () => write("new/deep/b.ts", ""),
    "a removed file": () => remove("new/deep/b.ts"),
    "new packages": () => write("package-lock.json", {}),
    "a removed build": () => remove("dist-helper"),
  };
  for (const [name, change] of Object.entries(changes)) {
    change();
    expect(await start(), name).toMatchObject(built);
  }
  for (const path of ["docs/a.md", "test/a.ts", "src/tsconfig.tsbuildinfo", "loadline.tgz"]) write(path, "");
  expect(await start()).toMatchObject(skipped);

  write("src/broken.ts", "");
  expect(await start()).toMatchObject({ code: 1 });
  remove("src/broken.ts");
  expect(await start()).toMatchObject(built);
});
