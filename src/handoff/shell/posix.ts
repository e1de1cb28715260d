// For bash, zsh and fish. The work is done by `sh`, out of reach of the user's aliases and options, and with no way to
// change their shell.
import { DROPPABLE_FLAGS, HANDOFF_ENVIRONMENT } from "../claude-call.ts";
import { HANDOFF_FOLDER } from "../file-name.ts";
import { type Dialect, END_OF_SCRIPT, type Job, oneLine, purposeOf, SAYS, scriptArguments } from "./plan.ts";
import { quote, quoteForSh } from "./quote.ts";

const VARIABLES = Object.entries(HANDOFF_ENVIRONMENT).map(([name, value]) => `${name}=${value}`);

const PREPARE = String.raw`
# Print text without control characters, which a terminal would obey.
show() { LC_ALL=C tr -d "\000-\010\013-\037\177" | LC_ALL=C sed "s/$(printf "\302[\200-\237]")//g"; }
say() { printf "%s\n" "$@" | show; }
fail() { say "$@" >&2; exit 1; }

# Enter the project, and make a folder that git ignores.
cd -- "$project" 2>/dev/null || fail "${SAYS.noProject} $project" "${SAYS.noProjectHelp}"
dir=${HANDOFF_FOLDER}
unwritable() { fail "${SAYS.cannotWrite} $PWD/$dir"; }
mkdir -p $dir && tmp=$(mktemp -d $dir/.writing.XXXXXX) || unwritable
trap "rm -rf $tmp" EXIT
trap "exit 130" HUP INT TERM
[ -e $dir/.gitignore ] || (set -C; echo "*" >$dir/.gitignore) || unwritable
`;

const unpack = (reader: string): string => `
# Set aside the text that is saved word for word.
${reader} >$tmp/in
LC_ALL=C sed "1,/^$divider/d" $tmp/in >$tmp/tail
[ -s $tmp/tail ] || fail "${SAYS.damagedDownload}"
`;

const CALL_CLAUDE = String.raw`
# Find claude, also where only an alias puts it within reach.
PATH=$PATH:$HOME/.local/bin:$HOME/.claude/local
command -v claude >/dev/null || fail "${SAYS.noClaude}"

# Ask it once, with no tools and no session recorded. An older client is asked again without the flags that it lacks.
LC_ALL=C sed -e 1d -e "/^$divider/,\$d" $tmp/in >$tmp/digest
say "${SAYS.writing}"
export ${VARIABLES.join(" ")}
flags=" ${DROPPABLE_FLAGS.join(" ")}"
until claude -p $flags --system-prompt "$(sed 1q $tmp/in)" ${scriptArguments('"$model"').join(" ")} <$tmp/digest >$tmp/out 2>$tmp/err; do
  kept=
  for flag in $flags; do grep -q "unknown option .$flag" $tmp/err || kept="$kept $flag"; done
  if [ "$kept" = "$flags" ]; then
    cat $tmp/out $tmp/err | show >&2
    grep -q "unknown option" $tmp/err && fail "${SAYS.oldClient}"
    fail "${SAYS.failed}"
  fi
  flags=$kept
done
LC_ALL=C grep -q "[^[:space:]]" $tmp/out || { show <$tmp/err >&2; fail "${SAYS.empty}"; }
`;

// Creating the name with noclobber claims it in one step, even against a second paste.
const SAVE = `
# Save it under a name that is not taken.
cat $tmp/tail >>$tmp/out && chmod 600 $tmp/out || unwritable
n=1 suffix=
until saved=$dir/$stem$suffix.md; (set -C; : >"$saved") 2>/dev/null; do
  [ -e "$saved" ] || [ -L "$saved" ] || unwritable
  n=$((n+1))
  suffix=-$n
done
mv -f $tmp/out "$saved" || { rm -f "$saved"; unwritable; }
`;

const REMOVE_DOWNLOAD = `
# Remove the download.
rm -f "$file"
`;

const report = (prefills: boolean): string => `
# Show the handoff, and the command that continues from it.
echo
show <"$saved"
say "" "${SAYS.saved} $PWD/$saved" ${prefills ? `"${SAYS.noPrefill}" ` : ""}"${SAYS.next}" "" "$before$suffix$after"
exit
`;

const script = ({ callsClaude, isDownload, prefills }: Job): string =>
  [
    PREPARE,
    unpack(isDownload ? `LC_ALL=C sed "1,/^${END_OF_SCRIPT}/d" "$file"` : "cat"),
    callsClaude ? CALL_CLAUDE : "",
    SAVE,
    isDownload ? REMOVE_DOWNLOAD : "",
    report(prefills),
  ].join("");

export function posixDialect(shell: "bash" | "fish", asksDesktop: boolean): Dialect {
  const run = (line: string, values: string[]): string =>
    `sh -c ${quote(shell, line)} loadline ${values.map((value) => quote(shell, value)).join(" ")}`;
  return {
    script,
    assign: (name, value) => `${name}=${quoteForSh(value)}`,
    pasted(steps, values, parcel) {
      const names = Object.keys(values).map((name, index) => `${name}=$${index + 1}`);
      // `printf` is built in, so the digest is never among a process's arguments, where other users could read it.
      return `printf '%s' ${quote(shell, parcel)} | ${run(oneLine(`${names.join(" ")}\n${steps}`), Object.values(values))}`;
    },
    downloaded({ folder, name }, project, job) {
      const path = `${(folder || "~/Downloads").replace(/\/+$/, "")}/${name}`;
      const file = path.startsWith("~") ? "$HOME/$2" : "$2";
      const translated = folder === "" && asksDesktop ? ' "$(xdg-user-dir DOWNLOAD 2>/dev/null)/${2##*/}"' : "";
      // Without its last line a file is not the script, and none of it runs. An editor may have added a BOM and CRs.
      const line = oneLine(String.raw`
        : "${purposeOf(job)}"
        project=$1
        for file in "${file}"${translated}; do
          grep -qs "^${END_OF_SCRIPT}" "$file" && eval "$(sed "1d;/^${END_OF_SCRIPT}/q" "$file" | tr -d "\r")"
        done
        echo "${SAYS.noDownload} ${file}. ${SAYS.noDownloadHelp}" >&2
        exit 1`);
      return run(line, [project, path.replace(/^~[\\/]/, "")]);
    },
  };
}
