// The helper keeps a history of its own, on disk, which would bring back what the page has forgotten.
import { messageOf } from "../../display/format.ts";
import { askHelper, helperSecret, helperState } from "./connection.ts";

const REMEDY = "To remove it, stop the helper and delete loadline/index in your Claude Code folder.";

/** Never rejects. Resolves to "" when done or if this page has no helper, and otherwise to what is left and what to do. */
export async function forgetInHelper(sessions: string[] | "everything"): Promise<string> {
  if (!helperSecret()) return "";
  try {
    await (sessions === "everything" ? askHelper("forgetEverything", {}) : askHelper("forget", { sessions }));
    return "";
  } catch (error) {
    const cause = helperState() === "connected" ? messageOf(error) : "The helper is not connected.";
    return `${cause} Its own history may still hold this. ${REMEDY}`;
  }
}
