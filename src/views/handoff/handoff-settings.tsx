import type { JSX } from "solid-js";
import { findModel, resolveModelAlias } from "../../catalog/models.ts";
import { unquotedPath } from "../../handoff/settings.ts";
import { handoffGroup, handoffSettings } from "../../state/handoff/settings.ts";
import { Checkbox, NumberSetting, SettingsCard, TextField } from "../ui/field.tsx";
import { Choice, createChanger, SHELL_NAMES, TARGET_NAMES } from "./choices.tsx";
import "./handoff.css";

const IN_CONFIG = "Set in the helper's config.json.";

function modelHint(): string {
  if (handoffGroup.isInConfig("handoffModel")) return IN_CONFIG;
  const known = findModel(resolveModelAlias(handoffSettings().handoffModel));
  return known ? `${known.name}, on your own login.` : "Loadline doesn't know this model. Claude Code may.";
}

function WritingSettings(): JSX.Element {
  const { change, Refusal } = createChanger();
  return (
    <SettingsCard
      title="Writing a handoff"
      onReset={() => handoffGroup.reset(["handoffModel", "digestBudget", "maskSecrets"])}
    >
      <div class="fields">
        <TextField
          label="Handoff model"
          value={handoffSettings().handoffModel}
          hint={modelHint()}
          onChange={(handoffModel) => handoffGroup.change({ handoffModel })}
        />
        <NumberSetting
          group={handoffGroup}
          name="digestBudget"
          label="Digest budget (tokens)"
          hint="A ceiling. Your own words are cut last."
        />
      </div>
      <Checkbox checked={handoffSettings().maskSecrets} onChange={(maskSecrets) => change({ maskSecrets })}>
        Mask keys, tokens and passwords
      </Checkbox>
      <Refusal />
    </SettingsCard>
  );
}

function CommandSettings(): JSX.Element {
  const { change, Refusal } = createChanger();
  return (
    <SettingsCard
      title="Commands"
      onReset={() => handoffGroup.reset(["handoffShell", "continueIn", "downloadsFolder"])}
    >
      <div class="row handoff-choices">
        <Choice
          label="Shell"
          options={{ auto: "By system", ...SHELL_NAMES }}
          value={handoffSettings().handoffShell}
          onChange={(handoffShell) => change({ handoffShell })}
        />
        <Choice
          label="Continue in"
          options={TARGET_NAMES}
          value={handoffSettings().continueIn}
          onChange={(continueIn) => change({ continueIn })}
        />
      </div>
      <Refusal />
      <TextField
        label="Downloads folder"
        placeholder="Your system's Downloads folder"
        value={handoffSettings().downloadsFolder}
        hint={
          handoffGroup.isInConfig("downloadsFolder")
            ? IN_CONFIG
            : "Where your browser saves files, as your shell names it. A long digest goes through it. From WSL: /mnt/c/Users/you/Downloads."
        }
        onChange={(typed) => handoffGroup.change({ downloadsFolder: unquotedPath(typed) })}
      />
    </SettingsCard>
  );
}

export default function HandoffSettings(): JSX.Element {
  return (
    <>
      <WritingSettings />
      <CommandSettings />
    </>
  );
}
