// The latest test and build, as commands that the next session could run.
import { formatCounted } from "../../text/format.ts";
import { type ChangedFile, shortPath } from "./changed-files.ts";
import { type CheckKind, checkKindOf, isEveryday, type SimpleCommand } from "./commands.ts";
import { type Conversation, isTroubled, type ToolRun } from "./conversation.ts";

/** One command as the next session could run it. */
export function commandText({ text, folder }: SimpleCommand, project: string): string {
  const where = folder ? shortPath(folder, project) : ".";
  // The recorded folder can lag behind the shell's, and then `cd ..` seems to leave the project.
  return where === "." || where === ".." ? text : `cd ${where.includes(" ") ? `"${where}"` : where} && ${text}`;
}

/** Several as one line. Each is run from the project's folder, unless all share theirs. */
function commandsText(commands: SimpleCommand[], project: string): string {
  const isSpread = commands.some(({ folder }) => folder !== commands[0]!.folder);
  const texts = commands.map((each, index) => {
    const text = isSpread || index === 0 ? commandText(each, project) : each.text;
    return isSpread && text !== each.text ? `(${text})` : text;
  });
  return texts
    .map((text, index) =>
      texts.indexOf(text) < index ? "" : (index === 0 ? "" : commands[index]!.isConditional ? " && " : "; ") + text,
    )
    .join("");
}

/** One in the background has no output of its own, and a line may both build and test. */
const runsCheck = (run: ToolRun, kind: CheckKind): boolean =>
  run.check === kind ||
  ((run.check !== null || run.started !== "") && run.commands.some((each) => checkKindOf(each) === kind));

/** The latest test, and an uncommitted build or lint that came after it or failed. Their output stands in for a verdict. */
export function latestChecks(
  { runs, project }: Conversation,
  files: ChangedFile[],
): { run: ToolRun; title: string; command: string }[] {
  // A commit's hooks may have linted again.
  const committed = runs.findLast(({ git }) => git?.subjects.length)?.index ?? -1;
  const test = runs.findLast((run) => runsCheck(run, "test"));
  const build = runs.findLast((run) => runsCheck(run, "build") && run.index >= committed);
  return [test, build && !runsCheck(build, "test") ? build : undefined].flatMap((run) => {
    if (!run || (run.index < (test?.index ?? 0) && !isTroubled(run))) return [];
    // A build that was only the way to run something has that program's output.
    if (run !== test && !run.showsTrouble && run.commands.some((each) => !checkKindOf(each) && !isEveryday(each)))
      return [];
    const later = runs.filter((each) => each.index > run.index);
    const edited = files.filter((file) => file.run.index > run.index && !file.isScratch);
    const notes = [
      `turn ${run.turn}`,
      run.agent && "by a subagent",
      run.started && "in the background, so without its output",
      edited.length > 0 && `${formatCounted(edited.length, "file")} edited since`,
      later.some((each) => each.isUnseen) && "other agents have worked since",
    ];
    const checks = run.commands.filter((each) => checkKindOf(each));
    const shown = checks.length > 0 ? checks : run.commands.filter((each) => !isEveryday(each));
    const title = `Latest ${run === test ? "test" : "build or lint"} in this transcript (${notes.filter(Boolean).join(", ")})`;
    return { run, title, command: commandsText(shown, project) };
  });
}
