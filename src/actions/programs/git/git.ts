import type { Printed } from "../../../catalog/table.ts";
import { ANY, hasHole, RANDOM } from "../../../text/holes.ts";
import { runShell } from "../../command/code.ts";
import type { Effects } from "../../command/effects.ts";
import { change } from "../../command/files.ts";
import type { ProgramModule } from "../../command/modules.ts";
import { gitVariables } from "../../environment.ts";
import { withDiscards } from "./discards.ts";
import { isInEmbeddedRepository } from "./config.ts";
import {
  configOf,
  currentBranch,
  hasUnseenSettings,
  isPush,
  isRedirected,
  remotesOf,
  remoteUrls,
  storedConfigOf,
} from "./targets.ts";
import { GIT_SETTINGS, settingsVariable } from "../../command/variables.ts";
import { innerContext } from "../../command/launch.ts";
import { trackedFiles } from "../../paths/tracked.ts";
import { recordDiff, stripped } from "../diff.ts";
import { printedNames, recordDiffedFolders, workTreeOf } from "./pathspecs.ts";
import { recordAdded } from "./added.ts";
import { noteTreeChange, UNTOLD } from "./tree-change.ts";

/** Each of these brings settings that are not read here. */
const OTHER_SETTINGS = ["GIT_CONFIG_PARAMETERS", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "XDG_CONFIG_HOME", "HOME"];

const SECRET_KEY = /extraheader|token|pass|secret|credential|cookie|oauth|api-?key|proxy|^url\./i;
const URL_WITH_LOGIN = /https?:\/\/[^\s/]+@/;

export const git: ProgramModule = {
  hasDashedCommands: true,
  record: recordGit,
  uses: withDiscards,
  urls: ({ action, recorder }, { roles, value }) =>
    roles.includes("git-remote") ? remoteUrls(action, value.text, recorder.folders) : undefined,
  prints: printed,
};

/** `gh` and `glab`, some of whose commands have git check out what the server holds. */
export const forge: ProgramModule = {
  record: (effects) => {
    const { line } = effects.action;
    const [group, verb, target] = line.operandTexts();
    const switches =
      group === "co" ||
      ((group === "pr" || group === "mr") && (verb === "checkout" || verb === "co")) ||
      (group === "issue" && line.has("--checkout")) ||
      // It first leaves the branch that it deletes. With `--repo`, it deletes only the server's.
      (group === "pr" && line.has("--delete-branch") && !line.has("--repo"));
    if (line.has("--help")) return;
    if (switches) noteSwitched(effects, ANY);
    if (switches || (group === "repo" && verb === "sync" && target === undefined)) noteTreeChange(effects, UNTOLD);
  },
};

function printed(effects: Effects, kind: Printed, operands: readonly string[]): string | undefined {
  if (kind === "repository") return workTreeOf(effects);
  if (kind === "number") return operands.some((text) => mayBeEchoed(effects, text)) ? ANY : RANDOM;
  if (kind === "names") return printedNames(effects);
  if (kind !== "branch" || operands.some((text) => text !== "HEAD")) return undefined;
  const branch = currentBranch(effects.action, effects.recorder.folders);
  return hasHole(branch) ? `refs/heads/${ANY}` : branch;
}

/** `rev-parse` prints an operand that is no revision as it is. */
function mayBeEchoed({ action, recorder }: Effects, text: string): boolean {
  if (action.line.syntax?.name !== "rev-parse" || action.line.has("--short")) return false;
  return !/^\w[\w/~^-]*$/.test(text) || recorder.folders.files?.kind(recorder.resolve(text, action.cwd)) !== undefined;
}

/** Records what git does that rests on its settings, and notes what it changes for later commands. */
function recordGit(effects: Effects): void {
  const { action } = effects;
  const { line } = action;
  noteBranch(effects);
  noteSettings(effects);
  if (restsOnSettings(effects)) checkSettings(effects);
  if (isInEmbeddedRepository(action.cwd, effects.recorder.folders))
    effects.recorder.withholdAllow(action.words.join(" "), "its folder brings git settings of its own");
  recordPatches(effects);
  recordAdded(effects);
  noteTreeChange(effects);
  recordDiffedFolders(effects);
  if (effects.recorder.folders.files?.tracked && printsUnnamedFiles(effects))
    effects.recorder.withholdAllow(action.words.join(" "), "it prints files that only git's history names");
  effects.doesMore ||= printsSecretSetting(effects);
  for (const [name, { text }] of gitVariables(action.env)) {
    const value = name.startsWith("GIT_CONFIG_KEY_") ? action.env.get(name.replace("KEY", "VALUE")) : undefined;
    const runs = action.launcher?.program !== "git" && line.syntax?.setting(text)?.includes("shell");
    if (value && runs) runShell(effects, value);
  }
  if (line.subcommands === 0) runAlias(effects);
  else if (isPush(action)) implyForce(effects);
}

/** A command that only looks at the repository does the same under any alias or remote. */
function restsOnSettings({ action: { line } }: Effects): boolean {
  return !line.table.readonly || /^(?:remote|ls-remote|config)$/.test(line.operands[0]?.value.text ?? "");
}

function checkSettings({ action, recorder }: Effects): void {
  const { folders } = recorder;
  if (GIT_SETTINGS.some((name) => hasHole(settingsVariable(action, name, recorder) ?? ""))) return;
  const mayBeAlias = action.line.subcommands === 0 && action.line.operands.length > 0;
  const isRewritten = (): boolean =>
    storedConfigOf(action, folders).paths.some((path) => recorder.written.contentOf(path));
  if (
    hasUnseenSettings(action, folders) ||
    (action.earlier.wrote && isRewritten()) ||
    (mayBeAlias && isRedirected(action, folders))
  )
    recorder.withholdAllow(action.words.join(" "), "not all of git's settings can be read");
}

function recordPatches(effects: Effects): void {
  const { line, cwd } = effects.action;
  const [verb, ...inputs] = line.operandTexts();
  if (verb !== "apply" && verb !== "am") return;
  const onlyReports =
    line.hasAny("--check", "--stat", "--numstat", "--summary") && !line.has("--apply") && !line.unlisted;
  if (onlyReports || line.hasAny("--help", "--abort", "--quit", "--show-current-patch")) return;
  const strip = line.valuesOf("-p").at(-1) ?? "1";
  const directory = line.valuesOf("--directory").at(-1) ?? ".";
  const top = workTreeOf(effects) ?? cwd;
  // The names in git's own format start at the top of the work tree.
  recordDiff(effects, inputs, (name, isGit) => {
    const path = stripped(name, strip);
    const below = path.startsWith("/") && directory === "." ? path : `${directory}/${path}`;
    return [effects.recorder.resolve(below, isGit || verb === "am" ? top : cwd)];
  });
}

/** Such a file, as a `.env` that was committed once, is in neither the index nor the command. */
function printsUnnamedFiles({ action: { line } }: Effects): boolean {
  const [verb, ...words] = line.operandTexts();
  if (verb !== "cat-file") return false;
  const isById = words.some((word) => /^[\da-f]{4,}$/i.test(word)) && !line.hasAny("-t", "-s", "-e");
  return isById || line.has("--batch");
}

/** git's settings hold tokens: in headers, under keys of other tools, and inside the URLs of remotes. */
function printsSecretSetting({ action, recorder }: Effects): boolean {
  const { line } = action;
  const [verb, ...words] = line.operandTexts();
  const hasLogin = (): boolean =>
    [...configOf(action, recorder.folders)].some(
      ([key, values]) => /^(?:remote|url)\./.test(key) && URL_WITH_LOGIN.test([key, ...values].join(" ")),
    );
  if (verb === "remote") return (words.length > 0 || line.has("--verbose")) && hasLogin();
  if (verb === "ls-remote") return line.has("--get-url") && hasLogin();
  if (verb !== "config" || line.has("--name-only")) return false;
  if (words[0] === "list" || line.has("--list") || line.has("--get-urlmatch")) return true;
  const key = words[line.subcommands - 1] ?? "";
  const isPattern = line.has("--get-regexp") || line.has("--regexp");
  if (isPattern && !/^\^?(?:user|alias|branch|core|remote)\b[^|]*$/.test(key)) return true;
  return hasHole(key) || (SECRET_KEY.test(key) && key !== "credential.helper") || (/remote/i.test(key) && hasLogin());
}

function noteBranch(effects: Effects): void {
  const { action, recorder } = effects;
  const { line, cwd } = action;
  const verb = line.operands[0]?.value.text;
  const uses = effects.withRole("branch");
  const named = uses.find((use) => use.index === undefined) ?? uses[0];
  if (!named && !(verb === "branch" && line.has("--move"))) return;
  const name = named?.value.text ?? ANY;
  const isOperand = named?.index !== undefined;
  // `git checkout NAME` restores a file of that name.
  const kind = isOperand && verb === "checkout" ? recorder.folders.files?.kind(recorder.resolve(name, cwd)) : undefined;
  // What it changes in a folder has been recorded file by file, if the disk could tell.
  const isListed = kind === "folder" && (action.discards === "nothing" || action.discards === "work");
  if (kind && !isListed) change(effects, "write", name, { option: "--" }, kind === "folder");
  else if (!kind && isOperand && verb === "checkout" && line.operands.length === 2) {
    // It also brings back files that were deleted.
    for (const path of trackedFiles([name], cwd, recorder.folders) ?? [])
      change(effects, "write", path, { option: "--" });
  }
  const unclear =
    kind !== undefined ||
    line.has("--track") ||
    /^-$|^@|\.[a-z]/.test(name) ||
    (verb === "checkout" && line.operands.length > 2);
  noteSwitched(effects, isOperand && unclear ? ANY : name);
}

function noteSwitched({ action, recorder }: Effects, branch: string): void {
  const { cwd } = action;
  const { git } = recorder.earlier;
  const before = git?.switched;
  // A repeated switch keeps its id, so that a loop around it comes to rest.
  const isRepeated = before?.branch === branch && before.cwd === cwd;
  const id = isRepeated ? before.id : String(recorder.actions.length);
  recorder.note({ git: { ...git, switched: { branch, cwd, id } }, attempt: { id, by: action }, succeeded: undefined });
}

function noteSettings(effects: Effects): void {
  const { action, recorder } = effects;
  const set = (key: string, value: string): void => {
    const { git } = recorder.earlier;
    const before = git?.settings ?? [];
    recorder.budget.spend(before.length * 100);
    recorder.note({ git: { ...git, settings: [...before, [key, value]] } });
  };
  const [verb, key, ...values] = action.line.operandTexts();
  if (verb === "config" && key !== undefined) {
    const [name = "", text] = key === "set" ? values : [key, ...values];
    if (text === undefined) return;
    set(name, text);
    const runs = action.line.syntax?.setting(name)?.includes("shell") === true || text.startsWith("!");
    const { bash } = effects.invocation.analysers.shells;
    if (runs) bash({ text: text.replace(/^!/, "") }, innerContext(effects), recorder.forGuesses());
  } else if (verb === "remote" && values.length > 1 && key !== "set-head" && key !== "set-branches") {
    const [name = "", url = ANY] = key === "rename" ? [values[1]] : values;
    // The old URL stays possible, since this command may fail or stand in a branch that is not taken.
    set(`remote.${name}.url`, url);
    if (configOf(action, recorder.folders).has(`remote.${name}.pushurl`)) set(`remote.${name}.pushurl`, url);
  }
}

/** A remote's settings can make a plain push a forced one. */
function implyForce({ action, recorder }: Effects): void {
  const config = configOf(action, recorder.folders);
  for (const remote of config.size > 0 ? remotesOf(action, recorder.folders) : []) {
    const keys = [...config.keys()].filter((key) => remote === ANY || key.startsWith(`remote.${remote}.`));
    const forces = (key: string): boolean =>
      (config.get(key) ?? []).some((value) =>
        key.endsWith(".push") ? value.startsWith("+") : key.endsWith(".mirror") && value !== "false",
      );
    if (keys.some(forces)) action.line.imply("--force");
  }
}

function runAlias(effects: Effects): void {
  const { action, recorder } = effects;
  const { line, env, earlier } = action;
  const word = line.operands[0];
  if (!word) return;
  const config = configOf(action, recorder.folders);
  const name = word.value.text;
  // An older git reads only the first spelling, so each counts.
  const keys = [`alias.${name.toLowerCase()}`, `alias..${name.toLowerCase()}`, `alias.${name}.command`];
  const aliases = keys.flatMap((key) => config.get(key)?.at(-1) ?? []);
  if (aliases.length === 0) {
    const rewritten =
      earlier.wrote &&
      [".git/config", `${recorder.folders.home}/.gitconfig`].some((file) =>
        recorder.written.contentOf(recorder.resolve(file, action.cwd)),
      );
    if (rewritten || OTHER_SETTINGS.some((name) => env.has(name))) {
      recorder.unknown(action.words.join(" "), "it may be an alias from settings that the call changes");
    }
    return;
  }
  const before = line.args.slice(0, word.index);
  const args = [{ text: "git" }, ...before, ...line.args.slice(word.index + 1)];
  const references = args.slice(1).map((_, at) => `"\${${at + 1}}"`);
  for (const alias of aliases) {
    const isShell = alias.startsWith("!");
    const command = isShell ? alias.slice(1) : ["git", ...references.slice(0, before.length), alias].join(" ");
    const context = innerContext(effects);
    // Git starts the shell at the top of the work tree. Any other alias is given the `-C` again.
    const cwd = isShell ? (workTreeOf(effects) ?? action.cwd) : effects.invocation.cwd;
    runShell(effects, { text: [command, ...references.slice(before.length)].join(" ") }, args, false, {
      ...context,
      cwd,
    });
  }
}
