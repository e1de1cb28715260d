import { spawn } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import which from "which";

export const BUILT_CLI = join(import.meta.dirname, "../../dist-helper/loadline.js");
const STAND_IN = join(import.meta.dirname, "stand-in-claude.cjs");

/** A scratch home for the built helper. Its environment is cleared, and its PATH holds only what a test puts there. */
export class Machine {
  home = realpathSync(mkdtempSync(join(tmpdir(), "loadline-home-")));
  bin = join(this.home, "bin");
  project = join(this.home, "shop");
  #running = new Set();
  #endings = [];

  constructor({ configDir = undefined, cli = BUILT_CLI } = {}) {
    this.cli = cli;
    this.configDir = configDir ?? join(this.home, ".claude");
    for (const folder of [this.bin, this.project, this.configDir]) mkdirSync(folder, { recursive: true });
    symlinkSync(process.execPath, join(this.bin, "node"));
    this.env = {
      HOME: this.home,
      USERPROFILE: this.home,
      CLAUDE_CONFIG_DIR: this.configDir,
      CLAUDE_CODE_MANAGED_SETTINGS_PATH: join(this.home, "managed"),
      LOADLINE_TEST_MANAGED_FOLDER: join(this.home, "managed"),
      PATH: this.bin,
      TZ: "UTC",
    };
  }

  /** Puts one of the system's programs, such as `sh` or `git`, on the PATH. */
  allow(program) {
    symlinkSync(which.sync(program), join(this.bin, program));
  }

  /** Paths are from the config folder. */
  pathOf(path) {
    return resolve(this.configDir, path);
  }

  /** An object is written as JSON. */
  write(path, content, flag = "w") {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(this.pathOf(path)), { recursive: true });
    writeFileSync(this.pathOf(path), isRaw ? content : JSON.stringify(content), { flag });
    return this.pathOf(path);
  }

  /** Appends what is new in each `Transcript` to its file. */
  save(...transcripts) {
    for (const transcript of transcripts) this.write(transcript.path, transcript.takeNew(), "a");
  }

  read(path) {
    return readFileSync(this.pathOf(path), "utf8");
  }

  readJson(path) {
    return JSON.parse(this.read(path));
  }

  /** Copies in the files of a folder of `test/fixtures`. */
  copyFixture(name) {
    cpSync(join(import.meta.dirname, "../fixtures", name), this.configDir, { recursive: true });
  }

  /** The texts of the handoffs in its project. */
  get savedHandoffs() {
    const folder = join(this.project, ".loadline/handoffs");
    const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".md")) : [];
    return names.map((name) => this.read(join(folder, name)));
  }

  /** The totals of `loadline report`. */
  async totals() {
    return JSON.parse((await this.run(["report", "--format", "json"])).stdout).totals;
  }

  /** Each reply is `{text, model, usage, isError, begins, delay, stdout, stderr, exitCode}`, all optional. The last one repeats. */
  installClaude(replies = [{}], path = join(this.bin, "claude")) {
    this.write(join(this.home, "claude-replies.json"), replies);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `#!/bin/sh\nexec "${process.execPath}" "${STAND_IN}" "$@"\n`, { mode: 0o755 });
  }

  /** What the stand-in was asked: `{args, stdin, cwd, env, pid}`. */
  get claudeCalls() {
    const log = join(this.home, "claude-calls.jsonl");
    const lines = existsSync(log) ? this.read(log).split("\n").slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line));
  }

  /** Starts `loadline`. `output` grows as it prints, and `done` gives `{code, stdout, stderr}`. */
  start(args, { stdin = "", env = {}, cwd = this.project } = {}) {
    const child = spawn(process.execPath, [this.cli, ...args], { cwd, env: { ...this.env, ...env } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    child.stdin.on("error", () => {}).end(stdin);
    this.#running.add(child);
    const done = new Promise((finish) => child.on("close", (code) => finish({ code, ...output })));
    return { child, output, done: done.finally(() => this.#running.delete(child)) };
  }

  run(args, options) {
    return this.start(args, options).done;
  }

  /** Starts the server, on a free port unless given one. `link` is the address that it would open, with the secret. */
  async serve({ port = 0, args = [], ...options } = {}) {
    const { child, output, done } = this.start(["--port", String(port), "--no-open", ...args], options);
    const link = await new Promise((found, failed) => {
      child.stdout.on("data", () => {
        const match = /(http:\S+)\s/.exec(output.stdout);
        if (match) found(match[1]);
      });
      void done.then(({ stderr }) => failed(new Error(stderr)));
    });
    const url = new URL(link);
    const stop = () => (child.kill(), done);
    return { link, origin: url.origin, port: Number(url.port), secret: url.hash.split("=")[1], child, output, stop };
  }

  onDispose(end) {
    this.#endings.push(end);
  }

  dispose() {
    for (const end of this.#endings) end();
    for (const child of this.#running) child.kill();
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  [Symbol.dispose] = () => this.dispose();
}
