// For bash, zsh and fish. The work is done by `sh`, out of reach of the user's aliases and options, and with no way to
// change their shell. The steps stand between single quotes, so they hold no `'` or `!`, nor the `\\` that fish reads.
import { DIGEST_PROMPT, HANDOFF_ENVIRONMENT, HANDOFF_FLAGS } from "../claude-call.ts";
import { HANDOFF_FOLDER } from "../file-name.ts";
import { type Gateway, IS_ON, MANAGED_FOLDERS, NAMES_GATEWAY, notNamed, turnsOn } from "../gateway.ts";
import { type Plan, SAYS, type Script, type TextName } from "./plan.ts";
import { quoteIfNeeded, type System } from "./quote.ts";

const EXPORTS = Object.entries(HANDOFF_ENVIRONMENT).map(([name, value]) => `${name}=${value}`);

/** In a subfolder or a worktree, the client also reads the local settings of the main checkout. */
const SEARCH_SETTINGS = [
  'in_settings() { grep -qsE "$@" .claude/settings.json .claude/settings.local.json \\',
  '  "$(git rev-parse --git-common-dir 2>/dev/null)/../.claude/settings.local.json"; }',
];

const requireGateway = (gateway: Gateway, system: System): string[] => [
  "own=${CLAUDE_CONFIG_DIR:-$HOME/.claude}",
  `managed=\${CLAUDE_CODE_MANAGED_SETTINGS_PATH:-${MANAGED_FOLDERS[system]}}/managed-settings`,
  `echo "${gateway.keys.map((key) => `$${key}`).join("")}" | grep -q "${IS_ON}" ||`,
  '  in_settings "$gateway" "$own/settings.json" "$own/remote-settings.json" \\',
  '    "$managed.json" "$managed.d"/*.json ||',
  `  stop "${notNamed(gateway, SAYS.gatewayHere)}"`,
];

function valuesOf(plan: Plan, shell: "bash" | "fish"): string[] {
  const { project, firstFolder, gateway, handoff, model, texts, download } = plan;
  const word = (text: string): string => quoteIfNeeded(shell, text);
  const path = (text: string): string => (text.startsWith("~") ? `~/${word(text.slice(2))}` : word(text));
  const values = {
    project,
    handoff,
    ...(model && { model }),
    ...(firstFolder && { first_folder: firstFolder, any_gateway: NAMES_GATEWAY }),
    ...(gateway && { gateway: turnsOn(gateway.keys) }),
    // As variables they are never among a process's arguments, where other users could read them.
    ...texts,
  };
  const file = download && `${(download.folder || "~/Downloads").replace(/\/+$/, "")}/${download.name}`;
  return [
    ...(file ? [`text=${path(file)}`] : []),
    ...Object.entries(values).map(([name, value]) => `${name}=${word(value)}`),
  ].map((line) => `${line} \\`);
}

export function posixScript(plan: Plan, shell: "bash" | "fish", system: System): Script {
  const { model, firstFolder, gateway, download } = plan;
  const print = (name: TextName): string =>
    download ? `sed -n ${[...new Set(download.ranges[name])].join(",")}p "$text"` : `printf %s "$${name}"`;
  return {
    values: valuesOf(plan, shell),
    setUp: [
      // No file is replaced, and only the user can read a new one.
      "sh -c 'set -C; umask 077",
      // A terminal would obey control characters.
      String.raw`say() { printf "%s\n" "$@" | sed "s/[[:cntrl:]]//g"; }`,
      'stop() { say "$@"; exit 1; }',
    ],
    download: download && [
      // A run that saved the handoff has deleted the download.
      `[ -e "$project/${HANDOFF_FOLDER}/$handoff" ] && stop "${SAYS.taken}"`,
      // The folder's name may be translated.
      system === "linux" &&
        !download.folder &&
        '[ -f "$text" ] || text=$(xdg-user-dir DOWNLOAD 2>/dev/null)/${text##*/}',
      `[ -f "$text" ] && [ $(wc -l <"$text") = ${download.lineCount} ] ||`,
      `  stop "\${text##*/} ${SAYS.noDownload}"`,
    ],
    folder: [
      `cd -- "$project" && dir=$PWD/${HANDOFF_FOLDER} && mkdir -p "$dir" && [ -w "$dir" ] ||`,
      `  stop "${SAYS.noProject}"`,
      '[ -e "$dir/.gitignore" ] || echo "*" >"$dir/.gitignore"',
      `file=$dir/$handoff; [ -e "$file" ] && stop "${SAYS.taken}"`,
    ],
    gateway: [
      ...(firstFolder || gateway ? SEARCH_SETTINGS : []),
      firstFolder && 'in_settings "$any_gateway" || cd -- "$first_folder" 2>/dev/null',
      ...(gateway ? requireGateway(gateway, system) : []),
    ],
    ask: model
      ? [
          // Some installs put claude within reach only by an alias.
          `say "${SAYS.writing}"; PATH=$PATH:~/.local/bin:~/.claude/local`,
          `export ${EXPORTS.join(" ")}`,
          `reply=$(${print("digest")} | claude -p --model "$model" \\`,
          `  --system-prompt "$(${print("instructions")})" \\`,
          `  ${HANDOFF_FLAGS.replace(" --permission-mode", " \\\n  --permission-mode")} ${DIGEST_PROMPT}) ||`,
          // The client reports a failed request on stdout, and a flag that it lacks on stderr.
          `  stop "\${reply:-${SAYS.oldClient}}"`,
          `say "$reply" | grep -q "[^ ]" || stop "${SAYS.empty}"`,
        ]
      : null,
    save: [
      model
        ? `{ printf %s "$reply" && ${print("facts")}; } >"$file" || stop "$reply"`
        : `${print("facts")} >"$file" || exit 1`,
      `say "$(cat "$file")" "" "Saved $file" "${SAYS.next}" "" \\`,
      `  "$(${print("next")})"${download ? '; rm "$text"' : ""}'`,
    ],
  };
}
