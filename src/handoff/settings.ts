import * as v from "valibot";
import { wholeNumber } from "../settings/fields.ts";
import { DEFAULT_HANDOFF_MODEL } from "./claude-call.ts";
import { DIGEST_BUDGET } from "./digest-types.ts";

const MODEL_HELP = "Enter an alias such as haiku or sonnet, or a full model id.";
const FOLDER_HELP = "Enter a full path, or one that starts with ~/.";

/** Whether a path starts at the root, on any system. */
export const isFullPath = (path: string): boolean => /^(?:\/|[a-z]:[\\/]|\\\\)\P{Cc}*$/iu.test(path);

/** A file manager's "Copy as path" puts quotes around it. */
export const unquotedPath = (typed: string): string => typed.replace(/^(["'])(.*)\1$/, "$2");

/** It goes on `claude`'s command line, and can't be taken for an option. */
export const ModelName = v.pipe(v.string(MODEL_HELP), v.regex(/^\w[\w.:@/[\]-]{0,255}$/, MODEL_HELP));

export const HANDOFF_FIELDS = {
  handoffModel: v.optional(ModelName, DEFAULT_HANDOFF_MODEL),
  digestBudget: v.optional(wholeNumber(DIGEST_BUDGET.min, DIGEST_BUDGET.max), DIGEST_BUDGET.default),
  maskSecrets: v.optional(v.boolean(), true),
  /** `auto` goes by the operating system. */
  handoffShell: v.optional(v.picklist(["auto", "bash", "fish", "powershell"]), "auto"),
  continueIn: v.optional(v.picklist(["terminal", "vscode"]), "terminal"),
  /** "" is the system's own Downloads folder. */
  downloadsFolder: v.optional(
    v.pipe(
      v.string(FOLDER_HELP),
      v.check((path) => path === "" || isFullPath(path.replace(/^~(?:[\\/]|$)/, "/")), FOLDER_HELP),
    ),
    "",
  ),
};
