// For PowerShell 7 and Windows PowerShell 5.1. The script block keeps its variables to itself, and puts back what it
// must change for the whole process.
import { DIGEST_PROMPT, HANDOFF_ENVIRONMENT, HANDOFF_FLAGS } from "../claude-call.ts";
import { HANDOFF_FOLDER } from "../file-name.ts";
import { type Gateway, IS_ON, MANAGED_FOLDERS, NAMES_GATEWAY, notNamed, turnsOn } from "../gateway.ts";
import { type Download, type Plan, SAYS, type Script } from "./plan.ts";
import { quote, type System } from "./quote.ts";

const word = (text: string): string => quote("powershell", text);

/** Without the two encodings, the pipe garbles text past ASCII. */
const BORROWED = {
  "$global:OutputEncoding": "$utf8",
  "[Console]::OutputEncoding": "$utf8",
  ...Object.fromEntries(Object.entries(HANDOFF_ENVIRONMENT).map(([name, value]) => [`$env:${name}`, value])),
};
const SHARED_STATE = Object.keys(BORROWED).join(", ");

function readDownload({ name, folder, lineCount, ranges }: Download, system: System): (string | false)[] {
  const given = folder || "~/Downloads";
  return [
    // A run that saved the handoff has deleted the download.
    `if (Test-Path -LiteralPath "$project/${HANDOFF_FOLDER}/$handoff") { throw '${SAYS.taken}' }`,
    `$downloads = ${given.startsWith("~") ? `$HOME + ${word(given.slice(1))}` : word(given)}`,
    system === "windows" &&
      !folder &&
      "try { $downloads = (New-Object -ComObject Shell.Application).NameSpace('shell:Downloads').Self.Path } catch {}",
    `$text = [IO.Path]::Combine($downloads, '${name}')`,
    String.raw`$lines = @(if ([IO.File]::Exists($text)) { [IO.File]::ReadAllText($text) -split '(?<=\n)' })`,
    // What follows the last line end counts as one more.
    `if ($lines.Count -ne ${lineCount + 1}) { throw ($text + ' ${SAYS.noDownload}') }`,
    ...Object.entries(ranges).map(([text, [first, last]]) => `$${text} = -join $lines[${first - 1}..${last - 1}]`),
  ];
}

/** In a subfolder or a worktree, the client also reads the local settings of the main checkout. */
const SEARCH_SETTINGS = [
  "function InSettings($folder, $pattern, $more) {",
  "  $ErrorActionPreference = 'Continue'; $git = try { git -C $folder rev-parse --git-common-dir 2>$null } catch {}",
  `  $files = '.claude/settings.json', '.claude/settings.local.json', "$git/../.claude/settings.local.json"`,
  "  $files = @($files | ForEach-Object { [IO.Path]::Combine($folder, $_) }) + @($more) -ne $null",
  "  (Get-Content -LiteralPath $files -ErrorAction Ignore) -cmatch $pattern",
  "}",
];

const requireGateway = (gateway: Gateway, folder: string, system: System): string[] => [
  '$own = if ($env:CLAUDE_CONFIG_DIR) { $env:CLAUDE_CONFIG_DIR } else { "$HOME/.claude" }',
  `$managed = $env:CLAUDE_CODE_MANAGED_SETTINGS_PATH; if (-not $managed) { $managed = '${MANAGED_FOLDERS[system]}' }`,
  '$more = "$own/settings.json", "$own/remote-settings.json", "$managed/managed-settings.json"',
  '$more += @(Convert-Path "$managed/managed-settings.d/*.json" -ErrorAction Ignore)',
  `if ("${gateway.keys.map((key) => `\${env:${key}}`).join("")}" -cnotmatch '${IS_ON}' -and`,
  `  -not (InSettings ${folder} '${turnsOn(gateway.keys)}' $more)) {`,
  `  throw '${notNamed(gateway, SAYS.gatewayHere)}' }`,
];

const askClaude = (folder: string): string[] => [
  `Say '${SAYS.writing}'`,
  `$was = ${SHARED_STATE}`,
  `Push-Location -LiteralPath ${folder}`,
  "try {",
  "  $utf8 = [Text.UTF8Encoding]::new($false)",
  `  ${SHARED_STATE} = ${Object.values(BORROWED).join(", ")}`,
  `  $reply = @($digest | claude -p --model $model --system-prompt $instructions.Trim() ${HANDOFF_FLAGS} ${DIGEST_PROMPT}) -join [char]10`,
  // Ctrl+C can end `claude` first and reach PowerShell only here, where it would stop a cmdlet such as Pop-Location.
  `} finally { ${SHARED_STATE} = $was; $null = $ExecutionContext.SessionState.Path.PopLocation('') }`,
  // The client reports a failed request on stdout, and a flag that it lacks on stderr.
  `if ($LASTEXITCODE -and -not $reply) { throw '${SAYS.oldClient}' }`,
  "if ($LASTEXITCODE) { Say $reply; throw 'No handoff was written.' }",
  `if (-not $reply.Trim()) { throw '${SAYS.empty}' }`,
];

export function powerShellScript(plan: Plan, system: System): Script {
  const { project, firstFolder, gateway, handoff, model, texts, download } = plan;
  const values = { project, ...(firstFolder && { firstFolder }), handoff, ...(model && { model }), ...texts };
  const document = model ? "($reply + $facts)" : "$facts";
  const needsSettings = Boolean(firstFolder || gateway);
  const folder = needsSettings ? "$folder" : "$project";
  return {
    values: ["& {", ...Object.entries(values).map(([name, value]) => `$${name} = ${word(value)}`)],
    setUp: [
      "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $false; $PSDefaultParameterValues = @{}",
      // A terminal would obey control characters.
      String.raw`function Say($said) { Write-Host ($said -join [char]10 -replace '[^\P{Cc}\n\t]') }`,
    ],
    download: download && readDownload(download, system),
    folder: [
      `if (-not (Test-Path -LiteralPath $project -PathType Container)) { Say $project; throw '${SAYS.noProject}' }`,
      `$dir = [IO.Directory]::CreateDirectory((Convert-Path -LiteralPath $project) + '/${HANDOFF_FOLDER}').FullName`,
      'if (-not [IO.File]::Exists("$dir/.gitignore")) { $null = New-Item "$dir/.gitignore" -Value "*`n" }',
      `$file = Join-Path $dir $handoff; if ([IO.File]::Exists($file)) { throw '${SAYS.taken}' }`,
    ],
    gateway: [
      ...(needsSettings ? [...SEARCH_SETTINGS, "$folder = Convert-Path -LiteralPath $project"] : []),
      firstFolder &&
        `if (-not (InSettings $folder '${NAMES_GATEWAY}' $null) -and (Test-Path -LiteralPath $firstFolder)) { $folder = $firstFolder }`,
      ...(gateway ? requireGateway(gateway, folder, system) : []),
    ],
    ask: model ? askClaude(folder) : null,
    save: [
      // Shown first, so that a reply that can't be saved is not lost. New-Item replaces no file.
      `Say ${document}; $null = New-Item $file -Value ${document}`,
      `Say "Saved $file", '${SAYS.next}', '', $next.Trim()`,
      download && "[IO.File]::Delete($text)",
      "}",
    ],
  };
}
