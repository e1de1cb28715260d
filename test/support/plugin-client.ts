// Plays Claude Code for the plugin that is installed on a `Machine`. `e2e/client` checks the same against the real one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";

let loads = 0;

export class PluginClient {
  version = "2.1.358";
  surfaces = ["terminal"];
  /** Those that the user has, and then the plugin's too. */
  commands = [];
  state = "idle";
  /** `requestedAt` is null after a resume, and `limits` is `{ five_hour: [percent, resetsAt] }`. */
  figures = { context: 100_003, window: 400_000, requestedAt: Date.now(), costUsd: 0.25, limits: {} };
  /** The model's next replies, each a result of the API or a function that gives one. */
  replies = [];
  /** Each is `{method, ...request}`. */
  modelCalls = [];
  /** The context, as the API has it. */
  messages = [];
  invalidated = [];
  logs = [];
  input = "";
  isCleared = false;
  processes = 0;
  #hooks = [];
  #timers = [];
  #putOff = [];
  #children = [];
  #isStopped = false;

  /** `session` is a `Transcript` that is saved on the machine. */
  constructor(machine, session) {
    Object.assign(this, { machine, session, model: session.model });
  }

  async start() {
    const source = `${this.machine.read("skills/loadline/hooks/register.js")}\n// ${(loads += 1)}`;
    const { register } = await import(`data:text/javascript;base64,${Buffer.from(source).toString("base64")}`);
    register((name, ...rest) => this.#hooks.push({ name, hook: rest.pop(), matcher: rest[0] ?? {} }));
    await this.fire("session.start");
    return this;
  }

  /** Resolves to what the hooks answer. Beneath them, the client answers with the event. */
  fire(name, event = {}, signal = new AbortController().signal) {
    const isHeard = ({ matcher }) => Object.entries(matcher).every(([key, own]) => [own].flat().includes(event[key]));
    const found = this.#hooks.find((each) => each.name === name && isHeard(each));
    const next = Object.assign(async (passed) => passed, { signal });
    return found ? found.hook(this.#api(), event, next) : next(event);
  }

  /** Ends a turn with these figures. */
  async answer(figures = {}) {
    Object.assign(this.figures, figures);
    await this.fire("turn.complete", { usage: {} });
    await this.fire("session.measure", this.#usage());
  }

  submit(text, more = {}) {
    return this.fire("prompt.submit", { text, origin: { kind: "composer" }, ...more });
  }

  /** Also waits for what the command put off until it had returned. */
  async run(command, args = "", signal = undefined) {
    const answer = await this.fire("command.run", { command, args }, signal);
    await Promise.all(this.#putOff.splice(0));
    return answer;
  }

  stop() {
    this.#isStopped = true;
    for (const timer of this.#timers) clearInterval(timer);
    for (const child of this.#children) child.kill("SIGKILL");
  }

  #usage() {
    const { context, window, requestedAt, costUsd, limits } = this.figures;
    const breakdown = { rawMaxTokens: window, autoCompactThreshold: window - 30_000, apiUsage: { output_tokens: 100 } };
    return {
      context: { tokens: context ?? undefined, window: 1_000_000, breakdown },
      cost: { usd: costUsd },
      promptCache: requestedAt ? { ttl: "5m", expiresAt: requestedAt + 300_000 } : undefined,
      rateLimits: Object.entries(limits).map(([kind, [percentUsed, at]]) => ({
        kind,
        percentUsed,
        resetsAt: new Date(at).toISOString(),
      })),
    };
  }

  async #askModel(method, request, { signal }) {
    this.modelCalls.push({ method, ...request });
    const reply = this.replies.shift() ?? {};
    const usage = { cache_read_input_tokens: request.model ? 0 : this.figures.context, output_tokens: 4 };
    return { text: "OK", usage, ...(typeof reply === "function" ? await reply(signal) : reply) };
  }

  async #open({ argv: [program, ...args], cwd, env }) {
    if (this.#isStopped) throw new Error("The client has exited");
    const child = spawn(program, args, { cwd, env: { ...this.machine.env, ...env } });
    this.#children.push(child);
    await once(child, "spawn");
    this.processes += 1;
    child.stdin.on("error", () => {});
    return { token: { child, output: child.stdout.setEncoding("utf8")[Symbol.asyncIterator]() } };
  }

  #timer(timer) {
    this.#timers.push(timer);
    return { cancel: () => clearInterval(timer) };
  }

  /** The client's answers are all at hand, so `act` has gone as far as it can by the next turn of the loop. */
  #putOffUntilReturned(act) {
    this.#putOff.push(nextTurn().then(act).then(nextTurn));
  }

  #api() {
    const { machine, session } = this;
    return {
      plugin: { root: join(machine.configDir, "skills/loadline") },
      clock: {
        after: (wait, act) => (wait > 0 ? this.#timer(setTimeout(act, wait)) : this.#putOffUntilReturned(act)),
        every: (wait, act) => this.#timer(setInterval(act, wait / 40)),
      },
      command: { list: async () => this.commands, register: async (spec) => this.commands.push(spec) },
      fs: {
        read: async (path) => ({ base64: readFileSync(path, "base64") }),
        write: async (path, text) => machine.write(path, text),
        remove: async (path) => rmSync(path),
        exists: async (path) => existsSync(path),
        stat: async (path) => statSync(path),
      },
      model: {
        fork: (...args) => this.#askModel("fork", ...args),
        complete: (...args) => this.#askModel("complete", ...args),
      },
      process: {
        open: (request) => this.#open(request),
        send: async ({ token, text }) => token.child.stdin.write(text),
        read: ({ token }) =>
          token.output.next().then(({ done, value }) => (done ? {} : { stream: "stdout", text: value })),
        close: async ({ token }) => token.child.kill(),
      },
      prompt: {
        read: async () => ({ text: this.input }),
        fill: async ({ text }) => ((this.input = text), { isFilled: true }),
      },
      session: {
        id: async () => this.session.id,
        model: async () => this.model,
        root: async () => machine.project,
        surfaces: async () => this.surfaces,
        version: async () => ({ version: this.version }),
        info: async () => ({ transcriptPath: join(machine.configDir, session.path), state: { status: this.state } }),
        usage: async () => this.#usage(),
        messages: async () => this.messages,
        load: async () => {
          if (this.state !== "idle") throw new Error("A turn is running");
          this.isCleared = true;
          return { id: "fresh" };
        },
        waitUntil: () => {},
      },
      ui: { log: (text) => this.logs.push(text), invalidate: (event) => this.invalidated.push(event) },
    };
  }
}

/** Turns the plugin on, and starts it in a session. `settings` are the client's own fields. */
export async function pluginIn(machine, session, { figures, ...settings } = {}) {
  if (!existsSync(join(machine.bin, "claude"))) machine.installClaude();
  await machine.run(["plugin", "on"]);
  const client = Object.assign(new PluginClient(machine, session), settings);
  Object.assign(client.figures, figures);
  machine.onDispose(() => client.stop());
  return client.start();
}
