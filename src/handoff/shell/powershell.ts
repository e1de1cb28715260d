// For PowerShell 7 and Windows PowerShell 5.1. The script block keeps its variables to itself, and puts back what it
// must change for the whole process. Text from a transcript appears only as the values at its top.
import { HANDOFF_FOLDER } from "../file-name.ts";
import { type ClaudeCall, type Plan, SAYS } from "./plan.ts";
import { quote } from "./quote.ts";

const word = (text: string): string => quote("powershell", text);
const list = (texts: string[]): string => `@(${texts.map(word).join(", ")})`;

const PREAMBLE = [
  "$ErrorActionPreference = 'Stop'",
  "$PSDefaultParameterValues = @{}",
  "$utf8 = [Text.UTF8Encoding]::new($false)",
  // A terminal would obey control characters.
  String.raw`function Show($lines) { Write-Host (($lines -join [char]10) -replace '[\x00-\x08\x0b-\x1f\x7f-\x9f]') }`,
];

function readDownload({ folder, name }: { folder: string; name: string }): string[] {
  const known =
    "if ($env:OS -eq 'Windows_NT') { try { $folder = (New-Object -ComObject Shell.Application).NameSpace('shell:Downloads').Self.Path } catch {} }";
  const given = folder || "~/Downloads";
  return [
    `$folder = ${given.startsWith("~") ? `$HOME + ${word(given.slice(1))}` : word(given)}`,
    ...(folder === "" ? [known] : []),
    `$file = [IO.Path]::Combine($folder, ${word(name)})`,
    `if (-not [IO.File]::Exists($file)) { Show ('${SAYS.noDownload} ' + $file); throw '${SAYS.noDownloadHelp}' }`,
    "$parcel = [IO.File]::ReadAllText($file)",
  ];
}

const prepare = (divider: string): string[] => [
  String.raw`$digest, $tail = $parcel -csplit '(?m)^${divider}\r?\n', 2`,
  `if (-not $tail) { throw '${SAYS.damagedDownload}' }`,
  `if (-not (Test-Path -LiteralPath $project -PathType Container)) { Show ('${SAYS.noProject} ' + $project); throw '${SAYS.noProjectHelp}' }`,
  "$project = Convert-Path -LiteralPath $project",
  `$dir = [IO.Directory]::CreateDirectory([IO.Path]::Combine($project, '${HANDOFF_FOLDER}')).FullName`,
  "$ignore = [IO.Path]::Combine($dir, '.gitignore')",
  "if (-not [IO.File]::Exists($ignore)) { [IO.File]::WriteAllText($ignore, '*' + [char]10) }",
];

function callClaude({ args, optionalFlags, environment }: ClaudeCall): string[] {
  const variables = Object.entries(environment).map(([name, value]) => `${name} = ${word(value)}`);
  const attempt = [
    "$all = @($digest | claude -p @flags --system-prompt $system @arguments 2>&1)",
    "$failed = $LASTEXITCODE -ne 0",
    "$errors = @($all | Where-Object { $_ -isnot [string] }) -join [char]10",
    "$count = $flags.Count",
    "$flags = @($flags | Where-Object { $errors -notmatch ('unknown option .' + $_) })",
  ];
  const run = [
    // Without these, the pipe turns text past ASCII into question marks on its way in, and garbles it on its way out.
    "$global:OutputEncoding = $utf8",
    "[Console]::OutputEncoding = $utf8",
    "foreach ($name in $variables.Keys) { [Environment]::SetEnvironmentVariable($name, $variables[$name]) }",
    // Windows PowerShell takes any line on stderr for an error.
    "$ErrorActionPreference = 'Continue'",
    "$PSNativeCommandUseErrorActionPreference = $false",
    `do { ${attempt.join("; ")} } while ($failed -and $flags.Count -lt $count)`,
  ];
  const restore = [
    "$ErrorActionPreference = 'Stop'",
    "Pop-Location",
    "$global:OutputEncoding = $pipe",
    "[Console]::OutputEncoding = $console",
    "foreach ($name in $variables.Keys) { Set-Item -LiteralPath ('env:' + $name) -Value $was[$name] }",
  ];
  return [
    `if (-not (Get-Command claude -ErrorAction Ignore)) { throw '${SAYS.noClaude}' }`,
    String.raw`$system, $digest = $digest -split '\r?\n', 2`,
    `$flags = ${list(optionalFlags)}`,
    `$arguments = ${list(args)}`,
    `$variables = @{ ${variables.join("; ")} }`,
    "$was = @{}",
    "foreach ($name in $variables.Keys) { $was[$name] = [Environment]::GetEnvironmentVariable($name) }",
    "$pipe = $global:OutputEncoding",
    "$console = [Console]::OutputEncoding",
    `Show '${SAYS.writing}'`,
    "Push-Location -LiteralPath $project",
    `try { ${run.join("; ")} } finally { ${restore.join("; ")} }`,
    `if ($failed) { Show $all; if ($errors -match 'unknown option') { throw '${SAYS.oldClient}' }; throw '${SAYS.failed}' }`,
    "$narrative = @($all | Where-Object { $_ -is [string] }) -join [char]10",
    `if (-not $narrative.Trim()) { Show $errors; throw '${SAYS.empty}' }`,
    "$tail = $narrative + [char]10 + $tail",
  ];
}

// A move never replaces a file, so it claims the name and fills it in one step.
const CLAIM = [
  "$suffix = if ($n -gt 1) { '-' + $n } else { '' }",
  "$saved = [IO.Path]::Combine($dir, $stem + $suffix + '.md')",
  "try { [IO.File]::Move($tmp, $saved); break } catch { if (-not (Test-Path -LiteralPath $saved)) { throw } }",
];
const SAVE = [
  "$tmp = [IO.Path]::Combine($dir, '.writing.' + [Guid]::NewGuid())",
  `try { [IO.File]::WriteAllText($tmp, $tail, $utf8); for ($n = 1; ; $n++) { ${CLAIM.join("; ")} } } finally { [IO.File]::Delete($tmp) }`,
];

export function powerShellCommand({ project, stem, call, divider, parcel, continuing }: Plan): string {
  const isPasted = "text" in parcel;
  const script = [
    ...(isPasted ? [`$parcel = ${word(parcel.text)}`] : []),
    `$project = ${word(project || ".")}`,
    `$stem = ${word(stem)}`,
    `$before = ${word(continuing.before)}`,
    `$after = ${word(continuing.after)}`,
    ...PREAMBLE,
    ...(isPasted ? [] : readDownload(parcel)),
    ...prepare(divider),
    ...(call ? callClaude(call) : []),
    ...SAVE,
    ...(isPasted ? [] : ["[IO.File]::Delete($file)"]),
    `Show @('', $tail, ('${SAYS.saved} ' + $saved), '${SAYS.next}', '', ($before + $suffix + $after))`,
  ];
  return `& { ${script.join("; ")} }`;
}
