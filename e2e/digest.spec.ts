import { Transcript } from "../test/support/transcript.ts";
import { expect, test } from "./support/test.ts";

test("the page's worker builds a digest, and masks it", async ({ app, machine }) => {
  const secret = `lin_api${"_"}${"Zq7Xk2Vw".repeat(5)}`;
  const session = new Transcript({ at: Date.now() - 60_000 })
    .prompt("Add a cart total")
    .tool("Bash", { command: "npm test" }, { result: `${secret}\nexpected 1999 to be 2000`, failed: true });
  await app.read(machine, session);
  await app.button("Hand off").first().click();
  await app.page.getByText("Show digest").click();
  await expect(app.page.getByRole("textbox", { name: "Digest", exact: true })).toHaveValue(
    /> Add a cart total[^]*\| \[masked\]\n\| expected 1999 to be 2000/,
  );
});
