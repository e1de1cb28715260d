import { expect, it } from "vitest";
import { textOf } from "../../helper/report/formats.ts";

it("keeps a file's name where a path is cut, and the start of anything else", async () => {
  const names = [
    "src/views/session/timeline/marks.ts",
    "Look into src/a.ts and then the cart",
    `a/${"b".repeat(30)}.ts`,
  ];
  const section = {
    title: "Files",
    headings: ["Name", "Cost"],
    firstFigure: 1,
    rows: names.map((name) => [name, "$1"]),
  };
  const text = await textOf({ title: "", notes: [], sections: [section] }, 28);
  expect(text.trimEnd().split("\n").slice(-3)).toEqual([
    "  src/views/…/marks.ts    $1",
    "  Look into src/a.ts …    $1",
    `  a/${"b".repeat(17)}…    $1`,
  ]);
});
