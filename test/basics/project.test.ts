import { expect, test } from "vitest";
import { fileKey, isWithin, projectNameOf, projectPathOf, relativePath } from "../../src/basics/project.ts";
import { HistoryIndex } from "../../src/history/rollup/history-index.ts";
import { DEFAULT_SETTINGS } from "../../src/settings/table.ts";
import { digestOf, sectionOf } from "../handoff/digest-support.ts";
import { indexed } from "../support/engine.ts";
import { filesOf, Transcript } from "../support/transcript.ts";

test("a Windows project is one project under any spelling", () => {
  expect(projectPathOf("c:/Users/dev/shop/.worktrees/a")).toBe("C:\\Users\\dev\\shop");
  expect(isWithin("c:\\users\\DEV\\shop\\src", "C:/Users/dev/shop")).toBe(true);
  expect(isWithin("C:\\Users\\dev\\shopping", "C:\\Users\\dev\\shop")).toBe(false);
});

test("a workspace is called by its repository, and keeps its own folder", () => {
  const lima = "/home/dev/conductor/workspaces/shop/lima";
  expect([projectNameOf(lima), projectPathOf(lima)]).toEqual(["shop", lima]);
});

test.each(["D:\\shop\\src\\Cart.go", "d:/Shop/src/cart.go", "/d/shop/src/cart.go", ".\\src\\cart.go", "src/cart.go"])(
  "%s is the same file on Windows",
  (path) => expect(fileKey(path, "D:\\shop")).toBe("src/cart.go"),
);

test("case matters elsewhere", () => {
  expect(fileKey("/shop/Cart.go", "/shop")).toBe("Cart.go");
  expect(relativePath("/Shop/cart.go", "/shop")).toBe("/Shop/cart.go");
});

test("a file that was removed and written again under another spelling is not listed as deleted", async () => {
  const session = new Transcript({ cwd: "D:\\shop" })
    .prompt("Start over")
    .tool("Bash", { command: "rm src/cart.go" })
    .tool("Write", { file_path: "D:\\shop\\src\\cart.go", content: "x" })
    .tool("Edit", { file_path: "d:/shop/src/Cart.go", old_string: "x", new_string: "y" });
  const { text } = await digestOf(session);
  expect(sectionOf(text, "Files changed").match(/^- .*/gm)).toEqual(["- src/cart.go"]);
  expect(text).not.toContain("deleted");
});

test("History has one project for Windows folders that differ only in case", async () => {
  const cwds = ["C:\\Users\\dev\\Shop", "c:/users/dev/shop", "/srv/Shop", "/srv/shop"];
  const sessions = cwds.map((cwd, index) => new Transcript({ id: `s${index}`, cwd }).prompt("Go").reply("Done"));
  const { rollups } = await new HistoryIndex(await indexed(filesOf(...sessions))).snapshot(DEFAULT_SETTINGS);
  expect(new Set(rollups.map(({ project }) => project)).size).toBe(3);
});
