// Generated harmless scripts run in real PowerShell, each in a folder of its own. Every file that one leaves there must
// be a write that was predicted, so a rule that denies just that path must stop the script.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ancestorsScript } from "../../src/cli/input/host-command.ts";
import { compile } from "../../src/index.ts";

const word = fc.constantFrom(
  ...["a", "'b c'", '"d$v"', "e`x", "$v", "$script:v", "('g' + $v)", "('{0}h' -f $v)", "(Join-Path sub $v)"],
  ...[
    "$list[1]",
    "$map.k",
    '"$($v)i"',
    "sub\\j",
    "($list -join '')",
    "$v.Replace('v', 'k')",
    "$env:NAME",
    "\u201cl\u201d",
  ],
);
const simple = fc
  .tuple(
    fc.constantFrom(
      ...[
        "Set-Content @ 1",
        "ac -Va 1 -Pat @",
        "1 > @",
        "1 | Out-File @",
        "$null = ni -fo @",
        "1 | Tee-Object @ >$null",
      ],
      ...[
        "$p = @{ Path = @; Value = 1 }; Set-Content @p",
        "$v = (echo @)",
        "$script:v = (echo @)",
        "$env:NAME = (echo @)",
      ],
      ...["$list[1] = (echo @)", "$map.k = (echo @)", "$v += (echo @)", "echo @ | % { 1 > $_ }"],
    ),
    word,
  )
  .map(([form, name]) => form.replace(/Path = @/, "Path = (echo @)").replace(/@(?![{p])/, () => name));
const { statement } = fc.letrec<{ statement: string }>((tie) => ({
  statement: fc.oneof(
    { maxDepth: 3 },
    simple,
    fc
      .tuple(
        fc.constantFrom(
          ...["A; B", "if ($list) { A } else { B }", "if (!$list) { A }; B", "& { A }; B", ". { A }; B"],
          ...["foreach ($v in 'm', 'n') { A }; B", "1, 2 | % { A }; B", "try { A; throw 1 } catch { B }"],
          ...["function f($v) { A }; f o; B", "switch (1) { 1 { A } 2 { B } }", "do { A } while ($false); B"],
          ...["pushd sub; A; popd; B"],
        ),
        tie("statement"),
        tie("statement"),
      )
      .map(([form, a, b]) => form.replace(/\b[AB]\b/g, (slot) => (slot === "A" ? a : b))),
  ),
}));
const START = "$v = 'v'; $list = 'p', 'q'; $map = @{ k = 'r' }; $env:NAME = 's'; ";

test("predicts every file that a script writes", () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "perm-pwsh-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const cases = fc
    .sample(fc.array(statement, { minLength: 2, maxLength: 3 }), { seed: 1, numRuns: 150 })
    .map((parts, at) => {
      const folder = join(root, String(at));
      mkdirSync(join(folder, "sub"), { recursive: true });
      return { folder, script: START + parts.join("\n") };
    });
  const each = `foreach ($case in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $file = $case.folder + '.ps1'; Set-Content $file $case.script; Set-Location $case.folder
    try { & $file *>$null } catch {} }; exit 0`;
  const input = JSON.stringify(cases).replace(/[\u201c\u201d]/g, (one) => `\\u${one.charCodeAt(0).toString(16)}`);
  execFileSync("pwsh", ["-NoProfile", "-NonInteractive", "-Command", each], { input });

  const written = cases.flatMap(({ folder, script }) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => ({ folder, script, path: join(entry.parentPath, entry.name) })),
  );
  const missed = written.filter(({ folder, script, path }) => {
    const policy = compile(`deny write where path == ${JSON.stringify(path)}`);
    return (
      policy.decide({ tool: "PowerShell", input: { command: script } }, { home: root, project: folder }).verdict ===
      "pass"
    );
  });
  expect(written.length).toBeGreaterThan(cases.length);
  expect(missed).toEqual([]);
});

test.skipIf(process.platform === "win32")("the script that finds Claude Code prints a line for each ancestor", () => {
  // Only Windows has this cmdlet. The stand-in has the properties that Microsoft documents for the class.
  const standIn = `function Get-CimInstance($ClassName, $Filter) { @{
    'ProcessId = 7' = [pscustomobject]@{ ParentProcessId = [uint32]5; CommandLine = 'cmd /c npx' }
    'ProcessId = 5' = [pscustomobject]@{ ParentProcessId = [uint32]3; CommandLine = 'claude a' + [char]10 + '--settings b' }
  }[$Filter] }`;
  const args = ["-NoProfile", "-NonInteractive", "-Command", `${standIn}; ${ancestorsScript(7)}`];
  expect(execFileSync("pwsh", args, { encoding: "utf8" })).toBe("cmd /c npx\nclaude a --settings b\n");
});
