import { createSignal, type JSX } from "solid-js";
import type { ContinueChoice } from "../../handoff/continue.ts";
import { isFullPath, unquotedPath } from "../../handoff/settings.ts";
import { continueChoiceFor, handoffGroup, type handoffSettings } from "../../state/handoff/settings.ts";
import { TextField } from "../ui/field.tsx";
import { Problem } from "../ui/notice.tsx";
import { Segmented } from "../ui/segmented.tsx";

export const SHELL_NAMES = { bash: "bash, zsh", fish: "fish", powershell: "PowerShell" };
export const TARGET_NAMES = { terminal: "Terminal", vscode: "VS Code" };

export function Choice<Value extends string>(props: Parameters<typeof Segmented<Value>>[0]): JSX.Element {
  return (
    <div class="field handoff-choice">
      <span class="label" aria-hidden="true">
        {props.label}
      </span>
      <Segmented {...props} />
    </div>
  );
}

/** Changes a setting from a control that has no place of its own for a refusal. */
export function createChanger(): {
  change(patch: Partial<ReturnType<typeof handoffSettings>>): void;
  Refusal(): JSX.Element;
} {
  const [problem, setProblem] = createSignal<string | null>(null);
  return {
    change: (patch) => void handoffGroup.change(patch).then(setProblem),
    Refusal: () => <Problem>{problem()}</Problem>,
  };
}

/** Both are settings, so a choice made here is remembered. */
function ShellAndTarget(props: { project: string }): JSX.Element {
  const choice = (): ContinueChoice => continueChoiceFor(props.project);
  const { change, Refusal } = createChanger();
  return (
    <>
      <div class="row handoff-choices">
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
      <Refusal />
    </>
  );
}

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

/** What a command is made for. The defaults suit most people, so only their summary shows. */
export function Choices(props: { project: string; onMove(project: string): void }): JSX.Element {
  const choice = (): ContinueChoice => continueChoiceFor(props.project);
  return (
    <details class="handoff-details">
      <summary>
        For {SHELL_NAMES[choice().shell]} · continue in {TARGET_NAMES[choice().target]}
      </summary>
      <div class="stack">
        <ShellAndTarget project={props.project} />
        <ProjectField value={props.project} onChange={props.onMove} />
      </div>
    </details>
  );
}
