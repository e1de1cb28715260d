import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import {
  HANDOFF_ENVIRONMENT,
  HANDOFF_SYSTEM_PROMPT,
  handoffArguments,
  safeToSend,
} from "../../../src/handoff/claude-call.ts";
import { continuePrompt, resumeCommand } from "../../../src/handoff/continue.ts";
import { LARGEST_PASTE } from "../../../src/handoff/shell/command.ts";
import { quote } from "../../../src/handoff/shell/quote.ts";
import { commandFor, IGNORE, NAME, NARRATIVE, SAVED, SESSION, TAIL } from "../../support/handoff-command.ts";
import { MOVES, ROUTES, setUpMove, setUpRoute } from "../../support/moved-session.ts";
import { AWKWARD_TEXT, lacks, ShellMachine, SHELLS } from "../../support/shells.ts";

const LONG_DIGEST = `${AWKWARD_TEXT}\n${"A long session.\n".repeat(20_000)}end`;

test("PowerShell is put back as it was without a cmdlet, which a late Ctrl+C would stop", () => {
  const [cleanUp] = commandFor("powershell", "/p").command.match(/finally \{.*/);
  expect(cleanUp).toContain("PopLocation");
  expect(cleanUp).not.toMatch(/\b[A-Z][a-z]+-[A-Z]/);
});

describe.each(["bash", "fish", "powershell"])("a command for %s", (shell) => {
  test("is printable ASCII, with the same lines whatever the transcript holds", () => {
    const lineCount = commandFor(shell, "/p").command.split("\n").length;
    const text = fc.string({ unit: "binary" });
    fc.assert(
      fc.property(text, text, text, (digest, project, title) => {
        fc.pre(!(digest + project).includes("\0"));
        expect(commandFor(shell, project, { digest, title }).command.split("\n")).toEqual(
          Array(lineCount).fill(expect.stringMatching(/^[ -~]+$/)),
        );
      }),
    );
  });

  test("leaves out a digest that is too large once quoted, or that holds a NUL", () => {
    expect(
      commandFor(shell, "/p", { digest: "a".repeat(LARGEST_PASTE - HANDOFF_SYSTEM_PROMPT.length - 1000) }).download,
    ).toBeNull();
    for (const digest of ["a".repeat(LARGEST_PASTE), "語".repeat(3000), "private\0words"]) {
      const { command, download } = commandFor(shell, "/p", { digest });
      expect(download.text).toContain(digest);
      expect(command).toContain(download.name);
      expect(command).not.toContain("Facts");
      expect(command).not.toMatch(/eval|Invoke-Expression/);
    }
  });

  test("says in a download's command whether it calls claude", () => {
    expect(commandFor(shell, "/p", { digest: LONG_DIGEST }).command).toContain("claude -p ");
    expect(commandFor(shell, "/p", { content: { document: LONG_DIGEST } }).command).not.toContain("claude -p");
  });

  test("is shown in steps that hold all of it", () => {
    const { command, steps } = commandFor(shell, "/p", { digest: LONG_DIGEST, route: "bedrock", firstFolder: "/q" });
    expect(steps.map(({ text }) => text).join("\n")).toBe(command);
    expect(steps.find(({ text }) => text.includes("claude -p")).title).toMatch(/^Ask Claude/);
  });

  test("names each download differently", () => {
    const names = [{}, { at: 2 }, { digest: `${LONG_DIGEST}.` }].map(
      (change) => commandFor(shell, "/p", { digest: LONG_DIGEST, ...change }).download.name,
    );
    expect(new Set(names).size).toBe(3);
  });
});

for (const shell of SHELLS)
  describe.skipIf(lacks(shell.program))(`in ${shell.program}`, () => {
    let machine;
    beforeEach(() => void (machine = new ShellMachine(shell)));
    afterEach(() => machine.dispose());
    const build = ({ project = machine.project, ...options } = {}) => commandFor(shell.dialect, project, options);
    const paste = (options) => machine.runScript(build(options).command);

    test("quoted text reads back exactly", async () => {
      const unit = fc.oneof(fc.constantFrom(...AWKWARD_TEXT), fc.string({ unit: "binary", maxLength: 1 }));
      const texts = fc.sample(fc.string({ unit }), 200).map((text) => `.${text.replaceAll("\0", "")}`);
      const echo = machine.write("echo.js", "console.log(JSON.stringify(process.argv.slice(2)))");
      const words = [echo, ...texts].map((text) => quote(shell.dialect, text));
      expect(JSON.parse((await machine.runScript(`node ${words.join(" ")}`)).output)).toEqual(texts);
    });

    test("one paste writes and shows the handoff beside an earlier one, and its last line continues", async () => {
      const project = join(machine.home, "it's a $(echo >ran) `shop` [1] ‘日本’ !x");
      const folder = join(project, ".loadline/handoffs");
      machine.write(join(folder, "earlier.md"), "earlier");
      machine.installClaude([{ text: NARRATIVE, stderr: "A warning.\n" }]);
      const { code, output } = await paste({ project });

      expect(code, output).toBe(0);
      const [call] = machine.claudeCalls;
      expect(call).toMatchObject({ cwd: project, env: HANDOFF_ENVIRONMENT });
      expect(call.args.toSorted()).toEqual(handoffArguments("haiku").toSorted());
      expect(call.args.at(-1)).toBe("Digest:");
      expect(call.args[call.args.indexOf("--system-prompt") + 1]).toBe(HANDOFF_SYSTEM_PROMPT);
      expect(call.stdin.trimEnd()).toBe(safeToSend(AWKWARD_TEXT));
      expect(machine.handoffsIn(project)).toEqual({ ...IGNORE, "earlier.md": "earlier", [NAME]: SAVED });
      expect(output).toContain("A warning.");
      expect(output).toContain("合計 is off by one ¢.");
      expect(output.replace(/[\n\t]/g, "")).not.toMatch(/\p{Cc}/u);

      await machine.runScript(output.trimEnd().split("\n").at(-1));
      const prompt = continuePrompt({ project, fileName: NAME, sessionId: SESSION, document: TAIL });
      expect(machine.claudeCalls[1]).toMatchObject({ cwd: project, args: ["--prefill", prompt] });
      expect(machine.whatRan).toEqual([]);
    });

    test("an instant handoff needs no claude, and git doesn't see it", async () => {
      const git = (...args) => execFileSync("git", args, { cwd: machine.project, env: machine.env, stdio: "pipe" });
      machine.allow("git");
      git("init");
      await paste({ content: { document: NARRATIVE + TAIL }, title: "合計を直す" });
      expect(machine.handoffsIn()).toEqual({ ...IGNORE, "2027-01-02-合計を直す-120000.md": NARRATIVE + TAIL });
      expect(String(git("status", "--porcelain"))).toBe("");
    });

    test("a download is asked for when missing, kept after a failure, and removed after success", async () => {
      machine.installClaude([{ stdout: "Credit balance is too low\n", exitCode: 1 }, { text: NARRATIVE }]);
      const { command, download } = build({ digest: `\0${LONG_DIGEST}` });
      const path = join(machine.home, "Downloads", download.name);
      const missing = await machine.runScript(command);
      expect(missing).toEqual({ code: 1, output: expect.stringContaining(download.name) });
      expect(machine.claudeCalls).toEqual([]);

      machine.write(path, download.text);
      const failed = await machine.runScript(command);
      expect(failed).toEqual({ code: 1, output: expect.stringContaining("Credit balance is too low") });
      expect(machine.handoffsIn()).toEqual(IGNORE);

      await machine.runScript(command);
      expect(machine.claudeCalls[1].stdin.trimEnd()).toBe(safeToSend(`\0${LONG_DIGEST}`));
      expect(machine.handoffsIn()).toEqual({ ...IGNORE, [NAME]: SAVED });
      expect(existsSync(path)).toBe(false);
      const again = await machine.runScript(command);
      expect(again).toEqual({ code: 1, output: expect.stringContaining("That handoff exists") });
    });

    test("nothing in a download runs, and it is read only if whole, however it was saved since", async () => {
      const project = join(machine.home, "it's a $(echo >ran) `shop`\n‘日本’");
      mkdirSync(project);
      machine.installClaude([{ text: NARRATIVE }]);
      const digest = `echo >ran\n${LONG_DIGEST}`;
      const { command, download } = build({ project, digest, title: "合計" });
      const runOn = (text) => (
        machine.write(join(machine.home, "Downloads", download.name), text),
        machine.runScript(command)
      );
      for (const other of ["", "echo >ran\n", download.text.slice(0, -9), `echo >ran\n${download.text}`])
        expect(await runOn(other)).toEqual({ code: 1, output: expect.stringContaining("incomplete") });

      const { code, output } = await runOn(`\uFEFF${download.text.replaceAll("\n", "\r\n")}`);
      expect(code, output).toBe(0);
      expect(machine.handoffsIn(project)["2027-01-02-合計-120000.md"]).toContain("## Facts");
      await machine.runScript(output.trimEnd().split("\n").at(-1));
      expect(machine.claudeCalls[1]).toMatchObject({
        cwd: project,
        args: ["--prefill", expect.stringContaining("合計-120000.md")],
      });
      expect(machine.whatRan).toEqual([]);
    });

    test.skipIf(shell.dialect === "powershell")("finds a claude that only an alias names", async () => {
      machine.installClaude([{ text: NARRATIVE }]);
      mkdirSync(join(machine.home, ".claude/local"), { recursive: true });
      renameSync(join(machine.bin, "claude"), join(machine.home, ".claude/local/claude"));
      await paste();
      expect(machine.handoffsIn()[NAME]).toBe(SAVED);
    });

    test.for(["~/my “files” $x/", "/absolute"])("finds a download in %s", async (folder) => {
      const downloadsFolder = folder.replace(/^\//, `${machine.home}/`);
      const { command, download } = build({ content: { document: LONG_DIGEST }, downloadsFolder });
      machine.write(join(machine.home, folder.replace("~", ""), download.name), download.text);
      await machine.runScript(command);
      expect(machine.handoffsIn()[NAME]).toBe(`${LONG_DIGEST}\n`);
    });

    test.skipIf(shell.dialect === "powershell")("finds the desktop's Downloads under a translated name", async () => {
      const { command, download } = build({ content: { document: LONG_DIGEST } });
      machine.write(join(machine.home, "Téléchargements", download.name), download.text);
      chmodSync(machine.write(join(machine.bin, "xdg-user-dir"), '#!/bin/sh\necho "$HOME/Téléchargements"'), 0o755);
      await machine.runScript(command);
      expect(machine.handoffsIn()[NAME]).toBe(`${LONG_DIGEST}\n`);
    });

    test.for(MOVES)("a session that moved %s", async ([, move]) => {
      const { project, gateway } = setUpMove(machine, move);
      machine.installClaude([{ text: NARRATIVE }]);
      await paste({ project, firstFolder: machine.project });
      expect(machine.claudeCalls).toMatchObject([{ cwd: gateway }]);
      expect([machine.handoffsIn(project)[NAME], machine.handoffsIn()]).toEqual([SAVED, {}]);
    });

    test.for(ROUTES)("a session that used %s, with %j, is sent: %s", async ([route, setting, isSent]) => {
      setUpRoute(machine, setting);
      machine.installClaude([{ text: NARRATIVE }]);
      const { code, output } = await paste({ route, digest: "ANTHROPIC_BASE_URL=http://gateway.test" });
      expect([code, machine.claudeCalls.length], output).toEqual(isSent ? [0, 1] : [1, 0]);
      expect(output.includes("Nothing was sent")).toBe(!isSent);
    });

    test("the resume command enters the session's folder, and starts nothing if that is gone", async () => {
      machine.installClaude();
      const project = join(machine.home, "it's a $(echo >ran) ‘shop’");
      const resume = () => machine.runScript(resumeCommand(SESSION, project, shell.dialect));
      await resume();
      mkdirSync(project);
      await resume();
      expect(machine.claudeCalls).toMatchObject([{ cwd: project, args: ["--resume", SESSION] }]);
    });

    test("replaces no file, and follows no link", async () => {
      machine.installClaude([{ text: NARRATIVE }]);
      const path = machine.write(join(machine.project, ".loadline/handoffs", NAME), "earlier");
      expect(await paste()).toEqual({ code: 1, output: expect.stringContaining("That handoff exists") });
      expect([machine.read(path), machine.claudeCalls]).toEqual(["earlier", []]);
      rmSync(path);
      symlinkSync(join(machine.home, "elsewhere"), path);
      expect((await paste()).code).toBe(1);
      expect(existsSync(join(machine.home, "elsewhere"))).toBe(false);
    });

    test.for([
      ["stops on a client that is too old", [{ stdout: "", stderr: "error: unknown option", exitCode: 1 }], "2.1.169"],
      ["saves no empty reply", [{ stdout: " \n" }], "gave no text"],
      ["shows what the client wrote to stderr", [{ stdout: "# Half", stderr: "It broke", exitCode: 2 }], "It broke"],
      ["says that claude is missing", null, /claude: (command )?not found|'claude' is not recognized/],
    ])("%s", async ([, replies, message]) => {
      if (replies) machine.installClaude(replies);
      expect(await paste()).toEqual({ code: 1, output: expect.stringMatching(message) });
      expect(machine.claudeCalls).toHaveLength(replies?.length ?? 0);
      expect(machine.handoffsIn()).toEqual(IGNORE);
    });

    test("spends nothing if the project is gone or can't hold the handoff", async () => {
      machine.installClaude();
      const gone = join(machine.home, "gone");
      expect((await paste({ project: gone })).output).toContain(gone);
      machine.write(join(machine.project, ".loadline"), "a file");
      expect(await paste()).toEqual({ code: 1, output: expect.stringMatching(/\.loadline|Cannot save/) });
      expect(machine.claudeCalls).toEqual([]);
      expect(existsSync(gone) || existsSync(join(machine.home, ".loadline"))).toBe(false);
    });
  });
