import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { beforeEach, describe, expect, test } from "vitest";
import { HOUR } from "../../src/basics/units.ts";
import { documentTail, parseHandoff } from "../../src/handoff/document.ts";
import { failure, machine } from "../support/each-machine.ts";
import { ask, isRunning, savedSession } from "../support/helper-client.ts";
import { MOVES, ROUTES, setUpMove, setUpRoute } from "../support/moved-session.ts";

const PATIENT = { timeout: 20_000 };
let session, folder;
const saved = () => (existsSync(folder) ? readdirSync(folder).filter((name) => name !== ".gitignore") : []);

beforeEach(() => {
  session = savedSession(machine, { prompt: "Fix the cart total in @src/cart.js" });
  folder = join(machine.project, ".loadline/handoffs");
  machine.installClaude([{ text: "# Cart total\n\nMultiply by quantity." }]);
});

describe("loadline handoff", () => {
  test("saves the narrative with the fact sheet, and counts its cost", async () => {
    const { code, stdout, stderr } = await machine.run(["handoff"]);
    expect(code).toBe(0);
    expect(stdout).toBe(`${join(folder, saved()[0])}\n`);
    expect(stderr).toContain("claude --prefill");
    expect(stderr).toMatch(/masked\. Left out:\n  Always: /);
    expect(parseHandoff(machine.read(stdout.trim()))).toMatchObject({
      narrative: "# Cart total\n\nMultiply by quantity.",
      factSheet: expect.stringContaining("Fix the cart total"),
      source: { session: "abc-123" },
    });
    expect(machine.read(join(folder, ".gitignore"))).toBe("*\n");

    const [call] = machine.claudeCalls;
    expect(call.args).toEqual(expect.arrayContaining(["-p", "haiku", "--tools=", "--no-session-persistence"]));
    expect([call.cwd, call.env.CLAUDE_CODE_DISABLE_ATTACHMENTS]).toEqual([machine.project, "1"]);
    expect(call.stdin).toContain("\\@src/cart.js");
    expect(await machine.totals()).toMatchObject({ requests: 2, input: 1003, output: 300 });
  });

  test("--for and the real git status reach the digest, the handoff and the continue prompt", async () => {
    machine.allow("git");
    execFileSync("git", ["init"], { cwd: machine.project, env: machine.env, stdio: "pipe" });
    machine.write(join(machine.project, "by-hand.txt"), "Not in the transcript.");
    const purpose = ["--for", "Write the release notes"];
    const { stdout, stderr } = await machine.run(["handoff", ...purpose]);
    for (const text of [machine.read(stdout.trim()), (await machine.run(["digest", ...purpose])).stdout])
      expect(text).toMatch(/Write the release notes[^]*by-hand\.txt/);
    expect(stderr).toMatch(/--prefill .*Write the release notes/);
  });

  test("spend recorded in version 1 is counted", async () => {
    machine.write("loadline/calls.jsonl", readFileSync("test/fixtures/helper-v1/calls.jsonl"));
    expect(await machine.totals()).toMatchObject({ requests: 2, input: 1003, output: 300 });
  });

  test("never overwrites, and --instant calls no model", async () => {
    await Promise.all([1, 2, 3].map(() => machine.run(["handoff", "--instant"])));
    expect(saved().map((name) => parseHandoff(machine.read(join(folder, name))).source.session)).toEqual(
      Array(3).fill("abc-123"),
    );
    expect(machine.claudeCalls).toEqual([]);
  });

  test.each([
    [{ isError: true, text: "Credit balance is too low" }, "Credit balance is too low"],
    [{ stdout: "", stderr: "Not logged in", exitCode: 1 }, "Not logged in"],
    [{ text: " " }, "claude wrote no handoff"],
    [{ stdout: "", stderr: "error: unknown option '--safe-mode'", exitCode: 1 }, "2.1.169 or later"],
  ])("a failure shows the client's message and leaves no file: %j", async (reply, message) => {
    machine.installClaude([reply]);
    expect(await machine.run(["handoff"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
    expect([saved(), machine.claudeCalls.length]).toEqual([[], 1]);
  });

  test("keeps the project's settings and the model asked for, and names the one that answered", async () => {
    machine.installClaude([{ model: "claude-sonnet-4-6" }]);
    expect((await machine.run(["handoff"])).stderr).toContain("Written by Sonnet 4.6, for ~$0.006.");
    const args = machine.claudeCalls[0].args.join(" ");
    expect(args).toMatch(/--model haiku --safe-mode .*--permission-mode dontAsk/);
    expect(args).not.toContain("--setting-sources");
  });

  test.for(MOVES)("a session that moved %s", async ([, move]) => {
    const { project, gateway } = setUpMove(machine, move);
    const relocated = JSON.stringify({ type: "relocated", relocatedCwd: project });
    machine.write(session.path, `${machine.read(session.path)}${relocated}\n`);
    const { stdout, stderr } = await machine.run(["handoff"], { cwd: project });
    expect(machine.claudeCalls).toMatchObject([{ cwd: gateway }]);
    expect(stdout).toContain(join(project, ".loadline/handoffs"));
    expect(stderr).toContain(`cd '${project}' && claude --prefill`);
    expect(parseHandoff(machine.read(stdout.trim())).source.project).toBe(project);
    expect((await ask(await machine.serve(), "listHandoffs")).json).toMatchObject([{ project }]);
  });

  test.for(ROUTES)("a session that used %s, with %j, is sent: %s", async ([provider, setting, isSent]) => {
    setUpRoute(machine, setting);
    // The client lists every route that the session was opened with.
    const routes = [provider, "anthropic"].map((each) => JSON.stringify({ type: "api-request-route", provider: each }));
    machine.write(session.path, `${machine.read(session.path)}${routes.join("\n")}\n`);
    const { code, stderr } = await machine.run(["handoff"]);
    expect([code, machine.claudeCalls.length], stderr).toEqual(isSent ? [0, 1] : [1, 0]);
    expect(stderr.includes("Nothing was sent")).toBe(!isSent);
  });

  test.for([
    ['"model":"', "us.anthropic.", "Bedrock"],
    ['"id":"', "msg_vrtx_", "Vertex"],
  ])("an older client's route shows in its ids: %s%s", async ([field, start, name]) => {
    machine.write(session.path, machine.read(session.path).replaceAll(field, field + start));
    expect((await machine.run(["handoff"])).stderr).toContain(`This session used ${name}`);
    expect((await machine.run(["handoff", "--instant"])).code).toBe(0);
    expect(machine.claudeCalls).toEqual([]);
  });

  test.for([
    ["", ""],
    [" that ignores the first signal", "process.on('SIGTERM', () => {});"],
  ])("Ctrl+C ends a claude%s behind a wrapper script", async ([, habit]) => {
    const log = join(machine.home, "beats");
    const claude = `${habit} setInterval(() => fs.appendFileSync('${log}', '.'), 10); setTimeout(process.exit, 30000)`;
    machine.write(join(machine.bin, "claude"), `#!/bin/sh\nnode -e "${claude}"\nexit $?\n`);
    const { child, done } = machine.start(["handoff"]);
    await expect.poll(() => existsSync(log), PATIENT).toBe(true);
    child.kill("SIGINT");
    expect((await done).code).toBe(130);
    // An orphan that has ended can keep its process id for a while, so this goes by what it does.
    const beats = machine.read(log);
    await setTimeout(300);
    expect(machine.read(log)).toBe(beats);
  });

  test("a time-out and Ctrl+C both end claude", async () => {
    machine.installClaude([{ delay: 60_000 }]);
    const { child, done } = machine.start(["handoff"]);
    await expect.poll(() => machine.claudeCalls, PATIENT).toHaveLength(1);
    child.kill("SIGINT");
    expect((await done).code).toBe(130);
    machine.write("loadline/config.json", { handoffTimeoutSeconds: 1 });
    expect(await machine.run(["handoff"])).toMatchObject(failure("no answer within 1s"));
    expect(machine.claudeCalls.filter(({ pid }) => isRunning(pid))).toEqual([]);
    expect(saved()).toEqual([]);
  });

  test("a request that is cancelled or cut off counts once, with its output as a lower bound", async () => {
    machine.installClaude([
      { begins: true, delay: 60_000 },
      { begins: true, stdout: "It broke", exitCode: 1 },
      { begins: true },
    ]);
    const { child, done } = machine.start(["handoff"]);
    await expect.poll(() => machine.claudeCalls, PATIENT).toHaveLength(1);
    child.kill("SIGINT");
    await done;
    expect(await machine.totals()).toMatchObject({ requests: 2, input: 1003, output: 101, unfinishedRequests: 1 });
    expect((await machine.run(["handoff"])).stderr).toContain("claude wrote no handoff. It broke\n");
    await machine.run(["handoff"]);
    expect(await machine.totals()).toMatchObject({ requests: 4, input: 3003, output: 302, unfinishedRequests: 2 });
  });

  test("claude is found in a usual place or by the setting, and never in the project", async () => {
    rmSync(join(machine.bin, "claude"));
    machine.installClaude([{}], join(machine.project, "claude"));
    const run = () => machine.run(["handoff"], { env: { PATH: `.::${machine.bin}` } });
    expect(await run()).toMatchObject(failure("Set claudePath"));
    machine.installClaude([{}], join(machine.home, ".local/bin/claude"));
    expect((await run()).code).toBe(0);
    machine.write("loadline/config.json", { claudePath: "~/my tools/claude" });
    expect((await run()).code).toBe(1);
    machine.installClaude([{}], join(machine.home, "my tools/claude"));
    expect((await run()).code).toBe(0);
  });

  test("claude is told of --config-dir, and not of the default folder", async () => {
    const env = { CLAUDE_CONFIG_DIR: undefined };
    await machine.run(["handoff"], { env });
    await machine.run(["handoff", "--config-dir", machine.configDir], { env: { CLAUDE_CONFIG_DIR: machine.project } });
    expect(machine.claudeCalls.map((call) => call.env.CLAUDE_CONFIG_DIR)).toEqual([undefined, machine.configDir]);
  });

  test("nothing is spent or written when the folder is a link, or the project is gone", async () => {
    const elsewhere = join(machine.home, "elsewhere");
    mkdirSync(elsewhere);
    symlinkSync(elsewhere, join(machine.project, ".loadline"));
    expect((await machine.run(["handoff"])).stderr).toContain("is a link");
    savedSession(machine, { id: "far", cwd: join(machine.home, "gone") });
    expect((await machine.run(["handoff", "far"])).stderr).toMatch(/is not on this machine.*Change the folder/);
    expect([readdirSync(elsewhere), machine.claudeCalls]).toEqual([[], []]);
  });
});

describe("through the server", () => {
  const source = { session: "abc-123", transcript: "", project: "", title: "../Cart", at: 0, context: null };
  const tail = documentTail(source, "Facts.");
  const order = { session: "abc-123", model: "sonnet", digest: "Edited, with @notes.txt", tail };
  let server;
  beforeEach(async () => void (server = await machine.serve()));

  test("a handoff is written, listed, read and edited", async () => {
    const { problem, costUsd, model, ...file } = (await ask(server, "writeHandoff", order)).json;
    expect([problem, model, costUsd, saved()]).toEqual([
      null,
      "claude-haiku-4-5",
      expect.closeTo(0.002, 6),
      [expect.stringMatching(/^\d{4}-\d\d-\d\d-cart\.md$/)],
    ]);
    expect(machine.claudeCalls[0].stdin).toBe("Edited, with \\@notes.txt");
    machine.write(join(folder, "notes.md"), "Not a handoff.");
    expect((await ask(server, "listHandoffs")).json).toMatchObject([
      { fileName: file.fileName, title: "Cart total", session: session.id },
    ]);

    const edited = (await ask(server, "editHandoff", { ...file, text: `# Mine${tail}` })).json;
    expect(machine.read(join(folder, file.fileName))).toBe(`# Mine${tail}`);
    expect((await ask(server, "editHandoff", { ...edited, text: "No comment left." })).text).toContain(
      "loadline-handoff",
    );
    expect((await ask(server, "editHandoff", { ...edited, modifiedAt: 1 })).text).toContain("has changed since");
    expect(machine.read(join(folder, file.fileName))).toBe(`# Mine${tail}`);
  });

  test("a chosen project folder is saved in, but claude runs in the session's own", async () => {
    const project = join(machine.home, "moved");
    mkdirSync(project);
    const { fileName } = (await ask(server, "writeHandoff", { ...order, project })).json;
    expect((await ask(server, "readHandoff", { project, fileName })).json.text).toContain("Cart total");
    expect([saved(), machine.claudeCalls[0].cwd]).toEqual([[], machine.project]);

    rmSync(machine.project, { recursive: true });
    machine.write(join(project, ".claude/settings.json"), { env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" } });
    expect((await ask(server, "writeHandoff", { ...order, project })).text).toContain("Nothing was sent");
    expect(machine.claudeCalls).toHaveLength(1);
  });

  test("a chosen folder gets nothing but a handoff, and no link in it leads a write elsewhere", async () => {
    const [project, outside] = [join(machine.home, "chosen"), join(machine.home, "outside")];
    const save = (patch) =>
      ask(server, "saveHandoff", { session: "abc-123", text: `# Cart${tail}`, project, ...patch });
    const handoffs = join(project, ".loadline/handoffs");
    machine.write(join(outside, "file"), "Mine");
    expect((await save()).text).toContain("is not on this machine");
    expect((await save({ project: join(outside, "file") })).text).toContain("is not on this machine");
    expect((await save({ project: "chosen" })).status).toBe(400);
    mkdirSync(project);
    expect((await save({ text: "echo no handoff" })).text).toContain("loadline-handoff");
    expect(readdirSync(project)).toEqual([]);

    mkdirSync(join(project, ".loadline"));
    symlinkSync(outside, handoffs);
    expect((await save()).text).toContain("is a link");
    rmSync(handoffs);
    mkdirSync(handoffs);
    // The helper's zone is UTC, and its day may end meanwhile.
    const names = [0, HOUR].map((ahead) => `${new Date(Date.now() + ahead).toISOString().slice(0, 10)}-bashrc`);
    symlinkSync(join(outside, "new"), join(handoffs, ".gitignore"));
    for (const link of new Set(names.flatMap((name) => [`${name}.md`, `${name}-2.md.${server.child.pid}.tmp`])))
      symlinkSync(join(outside, "file"), join(handoffs, link));
    const text = `# Cart${documentTail({ ...parseHandoff(tail).source, title: "../../.bashrc" }, "")}`;
    expect((await save({ text })).json.fileName).toBeOneOf(names.map((name) => `${name}-2.md`));
    expect([readdirSync(outside), machine.read(join(outside, "file"))]).toEqual([["file"], "Mine"]);
  });

  test("only handoffs in a session's project are read or written", async () => {
    const text = `# Private${tail}`;
    const paths = [
      join(machine.project, "README.md"),
      join(machine.home, ".loadline/handoffs/a.md"),
      join(folder, "a.txt"),
    ];
    for (const path of paths) machine.write(path, text);
    symlinkSync(paths[0], join(folder, "link.md"));
    const places = [
      { project: machine.home, fileName: "a.md" },
      ...["../../README.md", "link.md", "a.txt", "new.md"].map((fileName) => ({ project: machine.project, fileName })),
    ];
    for (const place of places) {
      expect((await ask(server, "readHandoff", place)).status).toBeOneOf([403, 422]);
      expect((await ask(server, "editHandoff", { ...place, text: tail, modifiedAt: 0 })).text).toMatch(
        /No session|not a handoff/,
      );
    }
    expect((await ask(server, "saveHandoff", { session: "unknown", text })).status).toBe(404);
    expect((await ask(server, "listHandoffs")).json).toEqual([]);
  });

  test("a NUL in a path is a bad request", async () => {
    const path = "projects/shop/a\0.jsonl";
    const requests = {
      stat: { path },
      read: { path, start: 0, end: 1 },
      readHandoff: { project: machine.project, fileName: "a\0.md" },
    };
    for (const [name, input] of Object.entries(requests)) expect((await ask(server, name, input)).status).toBe(400);
  });

  test("one runs at a time for a session, and cancelling or stopping the server ends claude", async () => {
    machine.installClaude([{ delay: 60_000 }]);
    const first = ask(server, "writeHandoff", order);
    await expect.poll(() => machine.claudeCalls, PATIENT).toHaveLength(1);
    expect((await ask(server, "writeHandoff", order)).status).toBe(409);
    await ask(server, "cancelHandoff", { session: session.id });
    expect((await first).text).toContain("Cancelled");

    const second = ask(server, "writeHandoff", order).catch(() => "cut off");
    await expect.poll(() => machine.claudeCalls, PATIENT).toHaveLength(2);
    await server.stop();
    expect(await second).toBe("cut off");
    expect([machine.claudeCalls.filter(({ pid }) => isRunning(pid)), saved()]).toEqual([[], []]);
  });
});
