// For PowerShell 7 and Windows PowerShell 5.1. The script block keeps its variables to itself, and puts back what it
// must change for the whole process.
import { DROPPABLE_FLAGS, HANDOFF_ENVIRONMENT } from "../claude-call.ts";
import { HANDOFF_FOLDER } from "../file-name.ts";
import { type Dialect, END_OF_SCRIPT, type Job, oneLine, purposeOf, SAYS, scriptArguments } from "./plan.ts";
import { quote } from "./quote.ts";

const word = (text: string): string => quote("powershell", text);
const assign = (name: string, value: string): string => `$${name} = ${word(value)}`;

const VARIABLES = Object.entries(HANDOFF_ENVIRONMENT).map(([name, value]) => `${name} = ${word(value)}`);
const ARGUMENTS = scriptArguments("$model").map((each) => (each === "$model" ? each : word(each)));

const PREPARE = String.raw`
$ErrorActionPreference = 'Stop'
$PSDefaultParameterValues = @{}
$utf8 = [Text.UTF8Encoding]::new($false)

# Print text without control characters, which a terminal would obey.
function Show($lines) { Write-Host (($lines -join [char]10) -replace '[\x00-\x08\x0b-\x1f\x7f-\x9f]') }

# Set aside the text that is saved word for word.
$digest, $tail = $parcel -csplit ('(?m)^' + $divider + '\r?\n'), 2
if (-not $tail) { throw '${SAYS.damagedDownload}' }

# Find the project, and make a folder that git ignores.
if (-not (Test-Path -LiteralPath $project -PathType Container)) { Show ('${SAYS.noProject} ' + $project); throw '${SAYS.noProjectHelp}' }
$project = Convert-Path -LiteralPath $project
$dir = [IO.Directory]::CreateDirectory([IO.Path]::Combine($project, '${HANDOFF_FOLDER}')).FullName
$ignore = [IO.Path]::Combine($dir, '.gitignore')
if (-not [IO.File]::Exists($ignore)) { [IO.File]::WriteAllText($ignore, '*' + [char]10) }
`;

const CALL_CLAUDE = String.raw`
# Ask claude once, with no tools and no session recorded. An older client is asked again without the flags that it lacks.
if (-not (Get-Command claude -ErrorAction Ignore)) { throw '${SAYS.noClaude}' }
$system, $digest = $digest -split '\r?\n', 2
$flags = @(${DROPPABLE_FLAGS.map(word).join(", ")})
$arguments = @(${ARGUMENTS.join(", ")})
$variables = @{ ${VARIABLES.join("; ")} }
$was = @{}
foreach ($name in $variables.Keys) { $was[$name] = [Environment]::GetEnvironmentVariable($name) }
$pipe = $global:OutputEncoding
$console = [Console]::OutputEncoding
Show '${SAYS.writing}'
Push-Location -LiteralPath $project
try {
  # Without these, the pipe garbles text past ASCII.
  $global:OutputEncoding = $utf8
  [Console]::OutputEncoding = $utf8
  foreach ($name in $variables.Keys) { [Environment]::SetEnvironmentVariable($name, $variables[$name]) }
  # Windows PowerShell takes any line on stderr for an error.
  $ErrorActionPreference = 'Continue'
  $PSNativeCommandUseErrorActionPreference = $false
  do {
    $all = @($digest | claude -p @flags --system-prompt $system @arguments 2>&1)
    $failed = $LASTEXITCODE -ne 0
    $errors = @($all | Where-Object { $_ -isnot [string] }) -join [char]10
    $count = $flags.Count
    $flags = @($flags | Where-Object { $errors -notmatch ('unknown option .' + $_) })
  } while ($failed -and $flags.Count -lt $count)
} finally {
  # Leave the shell as it was.
  $ErrorActionPreference = 'Stop'
  Pop-Location
  $global:OutputEncoding = $pipe
  [Console]::OutputEncoding = $console
  foreach ($name in $variables.Keys) { Set-Item -LiteralPath ('env:' + $name) -Value $was[$name] }
}
if ($failed) { Show $all; if ($errors -match 'unknown option') { throw '${SAYS.oldClient}' }; throw '${SAYS.failed}' }
$narrative = @($all | Where-Object { $_ -is [string] }) -join [char]10
if (-not $narrative.Trim()) { Show $errors; throw '${SAYS.empty}' }
$tail = $narrative + [char]10 + $tail
`;

// A move never replaces a file, so it claims the name and fills it in one step.
const SAVE = `
# Save it under a name that is not taken.
$tmp = [IO.Path]::Combine($dir, '.writing.' + [Guid]::NewGuid())
try {
  [IO.File]::WriteAllText($tmp, $tail, $utf8)
  for ($n = 1; ; $n++) {
    $suffix = if ($n -gt 1) { '-' + $n } else { '' }
    $saved = [IO.Path]::Combine($dir, $stem + $suffix + '.md')
    try { [IO.File]::Move($tmp, $saved); break } catch { if (-not (Test-Path -LiteralPath $saved)) { throw } }
  }
} finally { [IO.File]::Delete($tmp) }
`;

const REMOVE_DOWNLOAD = `
# Remove the download.
[IO.File]::Delete($file)
`;

const report = (prefills: boolean): string => `
# Show the handoff, and the command that continues from it.
Show @('', $tail, ('${SAYS.saved} ' + $saved), ${prefills ? `'${SAYS.noPrefill}', ` : ""}'${SAYS.next}', '', ($before + $suffix + $after))
`;

const WINDOWS_DOWNLOADS = "(New-Object -ComObject Shell.Application).NameSpace('shell:Downloads').Self.Path";

export const powerShellDialect = (asksDesktop: boolean): Dialect => ({
  script: ({ callsClaude, isDownload, prefills }: Job) =>
    [PREPARE, callsClaude ? CALL_CLAUDE : "", SAVE, isDownload ? REMOVE_DOWNLOAD : "", report(prefills)].join(""),
  assign,
  pasted(script, values, parcel) {
    const settings = Object.entries({ parcel, ...values }).map(([name, value]) => assign(name, value));
    return `& { ${settings.join("; ")}; ${oneLine(script)} }`;
  },
  downloaded({ folder, name }, project, job) {
    const given = folder || "~/Downloads";
    // Without its last line a file is not the script, and none of it runs.
    const line = oneLine(String.raw`
      ${assign("project", project)}
      $folder = ${given.startsWith("~") ? `$HOME + ${word(given.slice(1))}` : word(given)}
      ${folder === "" && asksDesktop ? `try { $folder = ${WINDOWS_DOWNLOADS} } catch {}` : ""}
      $file = [IO.Path]::Combine($folder, ${word(name)})
      $steps, $parcel = $(if ([IO.File]::Exists($file)) { [IO.File]::ReadAllText($file) -csplit '(?m)^${END_OF_SCRIPT}.*\n', 2 })
      if (-not $parcel) { Write-Host ('${SAYS.noDownload} ' + $file); throw '${SAYS.noDownloadHelp}' }
      Invoke-Expression $steps`);
    return `& { <# ${purposeOf(job)} #> ${line} }`;
  },
});
