// Claude Code does not tell a prompt tool why it asks. Where a hook or one of its own `ask` rules may be the cause, an
// `allow` would answer a question that was meant for a person.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { PromptOptions } from "../../adapters/claude/permission-prompt.ts";
import { CLAUDE } from "../../adapters/setup/claude.ts";
import { isOurs, policyFilesOf } from "../../adapters/setup/own-command.ts";
import { entriesOf } from "../../adapters/setup/registrations.ts";
import {
  readAllSettings,
  readSettings,
  valueAt,
  winnerAt,
  type HookEntry,
  type LoadedSettings,
  type Settings,
} from "../../adapters/setup/settings.ts";
import { compile } from "../../compile.ts";
import type { Policy } from "../../engine/policy.ts";
import { configOf, type GateConfig, type GateOptions } from "../../gate/config/gate-config.ts";
import { hostFolder } from "../../gate/config/host-settings.ts";
import { absolute } from "../../gate/config/state-folders.ts";
import { isAbsent, readAnyText, readText } from "../../gate/disk/files.ts";
import { keeping } from "../../gate/disk/kept.ts";
import { importRules } from "../../interop/import/index.ts";
import type { Call } from "../../program/call.ts";
import { isList, isRecord, parseJson } from "../../text/json.ts";
import { hostCommand } from "./host-command.ts";

/** Windows shows a command line with its quotes. */
const BRINGS_HOOKS = /(?:^|[\s"])(--(?:managed-)?settings|--plugin-dir|--plugin-url|--agents)[\s="]/;
/** Any other key of a plugin's hooks.json may bring hooks in another form. */
const PLAIN_KEYS = ["hooks", "description", "$schema"];
const ROOM = 1_000_000;

const namesIn = keeping(
  (folder) => readdirSync(folder),
  ({ length }) => length * 50,
  ROOM,
);
const namesHook = keeping(
  (file) => /^\s*---(.*?)^---/ms.exec(readAnyText(file))?.[1]?.includes("PreToolUse") === true,
  () => 1,
  ROOM,
);
/** By file, the last `ask` rules that it had. They have no policy if some could not be carried over. */
const askRules = new Map<string, { readonly source: string; readonly policy: Policy | undefined }>();

/**
 * Names what may have asked about a call. `knowsMore` says that the prompt tool has facts, a source or a store, for want
 * of which a hook with the same policy lets calls come here.
 */
export function otherAskers(gate: GateOptions, knowsMore: boolean): PromptOptions["otherAsker"] {
  const started = hostCommand();
  const option = BRINGS_HOOKS.exec(started ?? "")?.[1];
  const resolved = (policy: GateOptions["policy"]): Set<string> =>
    new Set([policy ?? []].flat().map((path) => absolute(path)));
  const isExcused = ({ command = "" }: HookEntry): boolean =>
    knowsMore && isOurs(command) && isDeepStrictEqual(resolved(policyFilesOf(command)), resolved(gate.policy));

  return (call, isFromClaude) => {
    const config = configOf(gate);
    const { documents, invalid } = readAllSettings(CLAUDE, config);
    const isHooked = (settings: Settings): boolean =>
      entriesOf(settings, "PreToolUse").some(
        ({ matcher, hooks = [] }) => fits(matcher, call.tool) && !hooks.every(isExcused),
      );
    const file = documents.find(({ settings }) => isHooked(settings))?.file ?? invalid[0]?.file;
    if (file !== undefined) return `a hook in ${file}`;
    const plugin = documents
      .flatMap(({ settings: { enabledPlugins } }) => Object.keys(isRecord(enabledPlugins) ? enabledPlugins : {}))
      .filter((name) => winnerAt(documents, "enabledPlugins", name)?.value !== false)
      .find((name) => pluginHooks(name, config)?.some(isHooked) ?? true);
    if (plugin !== undefined) return `a hook of the plugin ${plugin}`;
    const own = [hostFolder("claude", "user", config), `${config.project}/.claude`];
    const prompt = [...own, `${hostFolder("claude", "managed", config)}/.claude`].flatMap(promptsWithHooks)[0];
    if (prompt !== undefined) return `a hook in ${prompt}`;
    if (option !== undefined) return `a hook from ${option}`;
    if (started === undefined && isFromClaude) return "a hook on Claude Code's command line, which cannot be seen here";
    if (config.env.CLAUDE_CODE_PLUGIN_DIRS) return "a hook from CLAUDE_CODE_PLUGIN_DIRS";
    const asking = documents.find((document) => mayAsk(document, call, config));
    return asking && `an \`ask\` rule in ${asking.file}`;
  };
}

/** The hooks of each copy of the plugin `NAME@MARKETPLACE`. Undefined unless all are found, and in the usual file. */
function pluginHooks(id: string, config: GateConfig): Settings[] | undefined {
  const root = config.env.CLAUDE_CODE_PLUGIN_CACHE_DIR || `${hostFolder("claude", "user", config)}/plugins`;
  const read = (file: string, ...keys: string[]): unknown =>
    isAbsent(file) ? undefined : valueAt(parseJson(readText(file)), ...keys);
  const [name, market = ""] = id.split("@");
  try {
    const copies = read(`${root}/installed_plugins.json`, "plugins", id);
    const place = String(read(`${root}/known_marketplaces.json`, market, "installLocation"));
    const listed = read(`${place}/.claude-plugin/marketplace.json`, "plugins");
    const entry = isList(listed) ? listed.find((one) => valueAt(one, "name") === name) : undefined;
    if (!isList(copies) || copies.length === 0 || !isRecord(entry) || entry.hooks !== undefined) return undefined;
    const folders = copies.map((copy) => String(valueAt(copy, "installPath")));
    // A marketplace in a local folder may be used where it lies.
    if (typeof entry.source === "string") folders.push(absolute(entry.source, place));
    const isUsual = (folder: string): boolean =>
      !isAbsent(folder) && read(`${folder}/.claude-plugin/plugin.json`, "hooks") === undefined;
    if (!folders.every(isUsual) || folders.flatMap(promptsWithHooks).length > 0) return undefined;
    const files = folders.map((folder) => readSettings(`${folder}/hooks/hooks.json`, CLAUDE).settings);
    const isPlain = (file: Settings): boolean => Object.keys(file).every((key) => PLAIN_KEYS.includes(key));
    return files.every(isPlain) ? files : undefined;
  } catch {
    return undefined;
  }
}

/** The skills, agents and commands in a folder whose front matter may hold a hook. */
function promptsWithHooks(folder: string): string[] {
  const seen = new Set<string>();
  const below = (path: string, visit: (path: string) => string[]): string[] =>
    namesIn(path).flatMap((name) => visit(`${path}/${name}`));
  const look = (path: string, inFolder: (path: string) => string[]): string[] => {
    try {
      const stats = statSync(path);
      if (!stats.isDirectory()) return path.endsWith(".md") && namesHook(path, stats) ? [path] : [];
      const real = realpathSync(path);
      if (seen.has(real)) return [];
      seen.add(real);
      return inFolder(path);
    } catch {
      // What is there but cannot be read, such as a FIFO, may hold one.
      return existsSync(path) ? [path] : [];
    }
  };
  const everything = (path: string): string[] => look(path, (inner) => below(inner, everything));
  const skill = (path: string): string[] => look(`${path}/SKILL.md`, () => []);
  const others = ["agents", "commands"].flatMap((kind) => everything(`${folder}/${kind}`));
  seen.clear();
  return [...look(`${folder}/skills`, (skills) => below(skills, skill)), ...others];
}

function fits(matcher: unknown, tool: string): boolean {
  if (typeof matcher !== "string") return true;
  // It is a regex or a list such as `Edit, Write` or `Edit | Write`, and either reading will do.
  const listed = matcher.trim().replace(/\s*[,|]\s*/g, "|");
  try {
    return [matcher, listed].some((source) => new RegExp(source.replace("Task", "Task|Agent")).test(tool));
  } catch {
    // `*` is no regex, and stands for every tool.
    return true;
  }
}

function mayAsk({ file, settings }: LoadedSettings, call: Call, { project, folders: { home } }: GateConfig): boolean {
  const ask = valueAt(settings, "permissions", "ask");
  if (!Array.isArray(ask) || ask.length === 0) return false;
  const source = JSON.stringify({ permissions: { ask } });
  let known = askRules.get(file);
  if (known?.source !== source) {
    const { policy, counts } = importRules(source, { path: file, home }, "claude");
    askRules.set(file, (known = { source, policy: counts.unenforced > 0 ? undefined : compile(policy) }));
  }
  return known.policy?.decide(call, { project, home }).verdict !== "pass";
}
