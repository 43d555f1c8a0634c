import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { allPrograms } from "../../../src/catalog/families.ts";
import { usualNameOf } from "../../../src/catalog/programs.ts";
import { wordsOf } from "../../../src/catalog/table.ts";
import { compile } from "../../../src/index.ts";
import { shell } from "../../support/calls.ts";
import { PLACES } from "../../support/decide.ts";
import { LARGE_ASKED_FOR_VERSION, LARGE_SUBJECTS } from "./large/subjects.ts";
import { ASKED_FOR_VERSION, SUBJECTS } from "./subjects.ts";

/** The programs that a pack can allow and that no row traces, by the reason. */
const NOT_TRACED: Record<string, string> = {
  "Part of the shell, or a shell, whose scripts are analysed instead": `pwd cd pushd popd echo printf true false : test [
    read mapfile local let shift wait exit return break continue exec jobs type command set export source times dirs help
    declare readonly getopts sh bash env`,
  "Only on macOS or BSD": `md5 sha1 sha256 sha512 sw_vers xcodebuild xattr pbpaste vm_stat system_profiler ioreg mdfind
    mdls plutil osascript networksetup pkgutil codesign sips textutil`,
  "Only on Windows": `type.cmd dir.cmd find.cmd sort.cmd more.cmd tree.cmd timeout.cmd cls ver vol.cmd pause.cmd title.cmd
    color.cmd chcp findstr where fc.cmd comp attrib icacls tasklist systeminfo driverquery getmac ipconfig schtasks bcdedit wsl`,
  "A command of the Pester module for PowerShell, which the sandbox does not have": "Invoke-Pester",
  "A shell function, or a script that a project keeps and that downloads the traced program": "nvm gradlew mvnw",
  "Debian 12 has no package of it, and none was found in conda-forge":
    "eza hadolint templ rustup pyenv nodenv flutter swiftlint",
  "Debian 12 has no package of it, and its makers ship it as a gem, an archive or a script of their own":
    "standardrb asdf brew swift swiftformat",
  "Allowed only for its version or help, and neither Debian 12 nor conda-forge has it under this name":
    "nerdctl fly pulumi kind devbox microdnf apk gosec errcheck mlocate",
  "The same, and an editor that its makers ship": "mvim code code-insiders codium cursor subl mate",
  "The same, and installing it would replace the traced `vim` or start a service": "gvim snap",
  "The same, and only in lower case, which finds R where file names ignore case": "r rscript",
  "dotperm itself": "perm",
};

const usual = (name: string) => usualNameOf(name) ?? name;

/** The first word of each command that the pack's `allow run` rules and their lists of programs name. */
function namedIn(pack: string): string[] {
  const source = readFileSync(new URL(`../../../rules/${pack}.perm`, import.meta.url), "utf8");
  const lists = source.match(/^(?:allow run|let (?:local_\w+|pythons) =) (?:".*?"|\[[^]*?\](?=\s))/gm) ?? [];
  const commands = lists.flatMap((list) => [...list.matchAll(/"(?:\w+=\S+ )?(?:npx )?([^" ]+)[^"]*"/g)]);
  return commands.map(([, name = ""]) => name).filter((name) => !/[/*]/.test(name));
}

const named = new Set(["read-only", "develop"].flatMap(namedIn).map(usual));
const readOnlyPack = compile('use "perm:read-only"');
const mayBeAsked = (name: string) =>
  wordsOf("--version -version -v -V --help").some(
    (option) => readOnlyPack.decide(shell(`${name} ${option}`), PLACES).verdict === "allow",
  );
const readonly = [...allPrograms().values()].map(({ name }) => name).filter(mayBeAsked);
const traced = new Set(
  [...SUBJECTS, ...LARGE_SUBJECTS]
    .flatMap(({ command }) => /^(\S+)(?: -m (\S+))?/.exec(command)?.slice(1) ?? [])
    .filter(Boolean)
    .concat([ASKED_FOR_VERSION, LARGE_ASKED_FOR_VERSION].flatMap((names) => Object.values(names).flatMap(wordsOf)))
    .map(usual),
);
const listed = Object.values(NOT_TRACED).flatMap(wordsOf);

it("traces each program that a pack can allow, or says why not", () => {
  expect([...named]).toEqual(expect.arrayContaining(["ls", "git", "pytest", "make", "rm"]));
  const left = [...new Set([...named, ...readonly])].filter((name) => !traced.has(name) && !listed.includes(name));
  expect(left.join(" ")).toBe("");
});

it("gives no reason for a program that it traces", () => {
  expect(listed.filter((name) => traced.has(name))).toEqual([]);
});
