// For bash, zsh and fish. The work is done by `sh`, out of reach of the user's aliases and options, and with no way to
// change their shell. Nothing from a transcript is part of the script: it arrives in arguments and on stdin.
import { HANDOFF_FOLDER } from "../file-name.ts";
import { type ClaudeCall, type Plan, SAYS } from "./plan.ts";
import { quote, type Shell } from "./quote.ts";

const PREAMBLE = [
  "project=$1 stem=$2 divider=$3 before=$4 after=$5 file=$6",
  "shift 6",
  // A terminal would obey control characters, C1 ones included.
  String.raw`show() { LC_ALL=C tr -d "\000-\010\013-\037\177" | LC_ALL=C sed "s/$(printf "\302[\200-\237]")//g"; }`,
  String.raw`say() { printf "%s\n" "$@" | show; }`,
  'fail() { say "$@" >&2; exit 1; }',
];

function findDownload(folder: string): string[] {
  const localised =
    '[ -f "$file" ] || { other=$(xdg-user-dir DOWNLOAD 2>/dev/null)/${file##*/}; [ -f "$other" ] && file=$other; }';
  return [
    ...(folder === "" ? ["file=$HOME/Downloads$file", localised] : []),
    ...(folder.startsWith("~") ? ['file=$HOME${file#"~"}'] : []),
    `[ -f "$file" ] || fail "${SAYS.noDownload} $file" "${SAYS.noDownloadHelp}"`,
  ];
}

const prepare = (input: string): string[] => [
  `cd -- "$project" 2>/dev/null || fail "${SAYS.noProject} $project" "${SAYS.noProjectHelp}"`,
  `dir=${HANDOFF_FOLDER}`,
  `mkdir -p $dir && { [ -e $dir/.gitignore ] || (set -C; echo "*" >$dir/.gitignore); } && tmp=$(mktemp -d $dir/.writing.XXXXXX) || fail "${SAYS.cannotWrite} $PWD/$dir"`,
  'trap "rm -rf $tmp" EXIT',
  'trap "exit 130" HUP INT TERM',
  `cat ${input}>$tmp/in`,
  'LC_ALL=C sed "1,/^$divider/d" $tmp/in >$tmp/tail',
  `[ -s $tmp/tail ] || fail "${SAYS.damagedDownload}"`,
];

function callClaude({ optionalFlags, environment }: ClaudeCall): string[] {
  const variables = Object.entries(environment).map(([name, value]) => `${name}=${value}`);
  const dropUnknownFlag = [
    "kept=",
    'for flag in $flags; do grep -q "unknown option .$flag" $tmp/err || kept="$kept $flag"; done',
    `[ "$kept" = "$flags" ] && { cat $tmp/out $tmp/err | show >&2; grep -q "unknown option" $tmp/err && fail "${SAYS.oldClient}"; fail "${SAYS.failed}"; }`,
    "flags=$kept",
  ];
  return [
    // The installers' own folders: one of them is put within reach only by an alias.
    "PATH=$PATH:$HOME/.local/bin:$HOME/.claude/local",
    `command -v claude >/dev/null || fail "${SAYS.noClaude}"`,
    String.raw`LC_ALL=C sed -e 1d -e "/^$divider/,\$d" $tmp/in >$tmp/digest`,
    `say "${SAYS.writing}"`,
    `flags=" ${optionalFlags.join(" ")}"`,
    `until ${variables.join(" ")} claude -p $flags --system-prompt "$(sed 1q $tmp/in)" "$@" <$tmp/digest >$tmp/out 2>$tmp/err; do ${dropUnknownFlag.join("; ")}; done`,
    `LC_ALL=C grep -q "[^[:space:]]" $tmp/out || { show <$tmp/err >&2; fail "${SAYS.empty}"; }`,
  ];
}

const SAVE = [
  `cat $tmp/tail >>$tmp/out && chmod 600 $tmp/out || fail "${SAYS.cannotWrite} $PWD/$dir"`,
  "n=1 suffix=",
  // Creating the name with noclobber claims it in one step, even against a second paste.
  `until saved=$dir/$stem$suffix.md; (set -C; : >"$saved") 2>/dev/null; do [ -e "$saved" ] || [ -L "$saved" ] || fail "${SAYS.cannotWrite} $PWD/$dir"; n=$((n+1)); suffix=-$n; done`,
  `mv -f $tmp/out "$saved" || { rm -f "$saved"; fail "${SAYS.cannotWrite} $PWD/$dir"; }`,
];

const REPORT = [
  "echo",
  'show <"$saved"',
  `say "" "${SAYS.saved} $PWD/$saved" "${SAYS.next}" "" "$before$suffix$after"`,
];

export function posixCommand(shell: Shell, { project, stem, call, divider, parcel, continuing }: Plan): string {
  const isPasted = "text" in parcel;
  const script = [
    ...PREAMBLE,
    ...(isPasted ? [] : findDownload(parcel.folder)),
    ...prepare(isPasted ? "" : '"$file" '),
    ...(call ? callClaude(call) : []),
    ...SAVE,
    ...(isPasted ? [] : ['rm -f "$file"']),
    ...REPORT,
  ].join("; ");
  const file = isPasted ? "" : `${parcel.folder.replace(/\/+$/, "")}/${parcel.name}`;
  const values = [project || ".", stem, divider, continuing.before, continuing.after, file, ...(call?.args ?? [])];
  const command = `sh -c ${quote(shell, script)} loadline ${values.map((value) => quote(shell, value)).join(" ")}`;
  // `printf` is built in, so the digest is never among a process's arguments, where other users could read it.
  return isPasted ? `printf '%s' ${quote(shell, parcel.text)} | ${command}` : command;
}
