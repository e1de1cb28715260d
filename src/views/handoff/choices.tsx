import { createSignal, type JSX } from "solid-js";
import type { ContinueChoice } from "../../handoff/continue.ts";
import { isFullPath, unquotedPath } from "../../settings/rules.ts";
import { SETTINGS, type Settings } from "../../settings/table.ts";
import { continueChoiceFor } from "../../state/handoffs.ts";
import { changeSettings } from "../../state/settings.ts";
import { Choice, TextField } from "../ui/field.tsx";
import { Problem } from "../ui/notice.tsx";

const { auto: _, ...SHELL_NAMES } = SETTINGS.handoffShell.rule.choices as Record<Settings["handoffShell"], string>;
const TARGET_NAMES = SETTINGS.continueIn.rule.choices as Record<Settings["continueIn"], string>;

function ProjectField(props: { value: string; onChange(project: string): void }): JSX.Element {
  const change = (typed: string): string | null => {
    const path = unquotedPath(typed);
    if (path !== "" && !isFullPath(path)) return "Enter the folder's full path, or leave it empty.";
    props.onChange(path);
    return null;
  };
  return (
    <TextField
      label="Project folder"
      placeholder="The folder that your terminal is in"
      value={props.value}
      onChange={change}
    />
  );
}

/** What a command is made for. The shell and the target are settings, so a choice made here is remembered. */
export function Choices(props: { project: string; onMove(project: string): void }): JSX.Element {
  const choice = (): ContinueChoice => continueChoiceFor(props.project);
  const [problem, setProblem] = createSignal<string | null>(null);
  const change = (patch: Partial<Settings>): void => void changeSettings(patch).then(setProblem);
  return (
    <>
      <div class="row handoff-choices">
        <ProjectField value={props.project} onChange={props.onMove} />
        <Choice
          label="Shell"
          options={SHELL_NAMES}
          value={choice().shell}
          onChange={(handoffShell) => change({ handoffShell })}
        />
        <Choice
          label="Continue in"
          options={TARGET_NAMES}
          value={choice().target}
          onChange={(continueIn) => change({ continueIn })}
        />
      </div>
      <Problem>{problem()}</Problem>
    </>
  );
}
