// The registries that a package manager talks to although the command does not name them: those of variables such as
// `PIP_INDEX_URL`, and of its settings files. Each is a connection. It is no `source`, since it stands for the usual registry.
//
//   registry=https://a.example             in use unless an option or a variable names another
//   @acme:registry=https://b.example       in use beside that one
//
// Where several files name one, all count, but for a project's `.npmrc`, which overrules the user's.
import type { Installs } from "../../catalog/parse-table.ts";
import { wordsOf } from "../../catalog/table.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { Action, RunAction } from "../action.ts";
import { recordProxy } from "../command/connections.ts";
import { givenValue } from "../command/stored-settings.ts";
import { homeOf, isRemote, variableOf } from "../command/variables.ts";
import { textOnDisk } from "../content.ts";
import { addressOf, hasScheme, type Address } from "../network/address.ts";
import { isInside, parentOf } from "../paths/resolve.ts";
import type { ActionRecorder } from "../recorder.ts";
import { mayHaveChanged } from "../written-files.ts";
import { foldersUp } from "./manifests.ts";
import { NPMRC, SETTINGS_FILES, type SettingsFiles } from "./settings-files.ts";
import { UNKNOWN_URL, type Setting, type SettingsFormat } from "./settings-formats.ts";

const MAX_FILES = 200;
const UNKNOWN: Setting = { role: "extra", key: ANY, value: ANY };
const UNSEEN: Setting = { ...UNKNOWN };
const SETTING_COMMAND = /^(?:config|c|set|sources?|env)$/;
const ABOUT_REGISTRY = /regist|index|links|proxy|repo|mirror|source|pypi|:\/\//i;

/** A build fetches only now and then, so there a variable that is not known only withholds the `allow`. */
export function recordRegistries(
  installs: Installs,
  action: RunAction,
  recorder: ActionRecorder,
  isBuild = false,
): void {
  const { line } = action;
  if (line.hasAny("--offline", "--no-sync")) return;
  const isGiven = line.hasAny("--registry", "--index-url", "--default-index");
  const settings = isRemote(action) ? [] : new SettingsReader(installs, action, recorder, isBuild).all();
  const named = urlsInVariables(installs, action, recorder, isGiven);
  const urls = named.filter((url) => !isBuild || !hasHole(url));
  if (urls.length < named.length || settings.includes(UNSEEN)) recordUnseenFetch(action, recorder);
  for (const { role, value } of settings.filter((one) => one !== UNSEEN)) {
    if (role !== "proxy") urls.push(value);
    else recorder.connect(addressOf(value, "http"), undefined, action, true).isProxy = true;
  }
  for (const url of new Set(urls)) recordFetch(addressOf(url.replace(/^\w+\+(?=\w+:)/, ""), "https"), action, recorder);
}

export function recordFetch(address: Address, action: RunAction, recorder: ActionRecorder): void {
  recordProxy(recorder.connect(address, undefined, action).address, action, recorder);
}

export function recordUnseenFetch(action: RunAction, recorder: ActionRecorder): void {
  recorder.connect(addressOf(ANY, "https"), undefined, action, true).isFaint = true;
}

function urlsInVariables(
  { sources, manager }: Installs,
  action: RunAction,
  { folders }: ActionRecorder,
  isReplaced: boolean,
): string[] {
  const { line, env } = action;
  const names = sources.flatMap((source) => (source.startsWith("$") ? source.slice(1) : []));
  return names.flatMap((name) => {
    // A variable such as `PIP_INDEX_URL` starts with the name of the one manager that reads it, but all read npm's.
    const reader = /^(?:pip|uv|yarn|bun|pnpm)(?=_)/i.exec(name)?.[0].toLowerCase();
    if (reader !== undefined && !`${manager} ${line.table.path}`.includes(reader)) return [];
    // A table that explains a variable which the call sets has recorded it already.
    if ((env.has(name) && line.syntax?.setting(name)) || (isReplaced && !/EXTRA|LINKS|INDEX$/.test(name))) return [];
    const value = variableOf(action, name, folders) ?? "";
    return hasHole(value) ? value : (value.match(/https?:\/\/[^\s,|]+/g) ?? []);
  });
}

class SettingsReader {
  private readonly installs: Installs;
  private readonly action: RunAction;
  private readonly recorder: ActionRecorder;
  private readonly isBuild: boolean;
  private readonly earlier: readonly Action[];
  private readonly seen = new Set<string>();

  constructor(installs: Installs, action: RunAction, recorder: ActionRecorder, isBuild: boolean) {
    const { actions, budget } = recorder;
    this.installs = installs;
    this.action = action;
    this.recorder = recorder;
    this.isBuild = isBuild;
    budget.spend(actions.length * 60);
    this.earlier = actions.slice(0, actions.lastIndexOf(action)).filter((one) => !keepsSettings(one));
  }

  all(): Setting[] {
    const { installs, action, recorder } = this;
    if (this.earlier.some((one) => setsRegistry(one, installs))) return [UNKNOWN];
    if (!recorder.folders.files) return [];
    const own = SETTINGS_FILES[installs.manager] ?? [];
    if (installs.registry !== "npm") return own.flatMap((files) => this.inFiles(files));
    // npm stops at the first `package.json`. The others' projects depend on their workspaces.
    const { project, files } = recorder.folders;
    const hasManifest = files.kind(`${project}/package.json`) !== undefined;
    const ofUser = this.pathsOf(NPMRC.places);
    const folders =
      hasManifest && installs.manager === "npm" && isInside(action.cwd, project)
        ? foldersUp(action.cwd, recorder.folders)
        : foldersAbove(action.cwd);
    const paths = folders.map((folder) => `${folder}/.npmrc`).filter((path) => !ofUser.includes(path));
    const nearest = this.inFiles(NPMRC, paths.slice(0, 1));
    const found = [...nearest, ...this.inFiles(NPMRC, paths.slice(1))];
    const overruling = hasManifest && action.cwd === project && !action.line.has("--global") ? [...nearest] : [];
    for (const one of [NPMRC, ...own]) {
      const isKept = ({ key }: Setting): boolean =>
        one.format !== NPMRC.format ||
        key === ANY ||
        key.endsWith("]") ||
        !overruling.some((other) => other.key === key);
      const settings = this.inFiles(one).filter(isKept);
      found.push(...settings);
      if (one === NPMRC) overruling.push(...settings);
    }
    return found;
  }

  private inFiles({ format, places, replacedBy = "" }: SettingsFiles, paths = this.pathsOf(places)): Setting[] {
    const isReplaced = (): boolean =>
      wordsOf(replacedBy).some((source) => givenValue(source, this.action, this.recorder.folders) !== undefined);
    return paths.flatMap((path) => this.inFile(path, format)).filter(({ role }) => role !== "default" || !isReplaced());
  }

  private inFile(path: string, format: SettingsFormat): Setting[] {
    const { action, recorder } = this;
    const { files, project } = recorder.folders;
    if (this.seen.has(path) || path === "/dev/null") return [];
    if (this.isBuild && hasHole(path)) return [UNSEEN];
    recorder.budget.spend(2000 + this.earlier.length * 60);
    if (this.seen.add(path).size > MAX_FILES || mayHaveChanged(path, this.earlier)) return [UNKNOWN];
    const text = textOnDisk(path, files);
    if (text === "" || text === ANY) return text ? [UNKNOWN] : [];
    recorder.budget.spend(text.length * 20);
    const settings = settingsIn(text, format);
    (action.settingsFiles ??= new Map()).set(path, (rest: string) =>
      settings ? format.write(settings.map(kept), rest) : "\0",
    );
    return (settings ?? [UNKNOWN]).flatMap((one): Setting | Setting[] => {
      // The user's proxy is the usual way out, and the project's may be the agent's choice.
      if (one.role === "proxy" && isInside(path, project)) return { ...one, role: "extra" };
      if (one.role !== "include") return one;
      if (hasScheme(one.value)) return [{ ...one, role: "extra" }, UNKNOWN];
      const included = one.value.replace(/^~(?=\/)/, homeOf(action, recorder.folders));
      return this.inFile(recorder.resolve(included, parentOf(path)), format);
    });
  }

  private pathsOf(places: string): string[] {
    const { action, recorder } = this;
    return wordsOf(places).flatMap((place) => {
      for (const one of place.replaceAll("%20", " ").split("|")) {
        const [start = ""] = one.split("/");
        const found = this.valuesOf(start);
        if (found.length > 0) return found.map((path) => recorder.resolve(path + one.slice(start.length), action.cwd));
      }
      return [];
    });
  }

  private valuesOf(start: string): string[] {
    const { action, recorder } = this;
    const { line } = action;
    if (start === "^") return foldersAbove(action.cwd);
    if (start === "~") return [homeOf(action, recorder.folders)];
    if (start === "operands")
      return /^(?:sync|compile)$/.test(line.operandTexts()[1] ?? "") ? line.operandTexts(2) : [];
    if (start.startsWith("$")) return [givenValue(start, action, recorder.folders) ?? []].flat();
    if (!start.startsWith("--")) return [start];
    // A list that is piped in or fetched may name any registry.
    return line.valuesOf(start).map((value) => (value === "-" || hasScheme(value) ? ANY : value));
  }
}

function foldersAbove(cwd: string): string[] {
  const parent = parentOf(cwd);
  return parent === cwd || hasHole(cwd) ? [cwd.replace(/\/$/, "")] : [cwd, ...foldersAbove(parent)];
}

/** Undefined for a text that cannot be read, as one in UTF-16. */
function settingsIn(text: string, format: SettingsFormat): Setting[] | undefined {
  try {
    return text.includes("\0") ? undefined : format.read(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}

/** The audit log keeps only a URL's origin, since a login or a path may hold a token. */
function kept(setting: Setting): Setting {
  const { role, value } = setting;
  if (role === "include" && !hasScheme(value)) return { ...setting, value: hasHole(value) ? "${UNKNOWN}" : value };
  const origin = /^[^/]*\/\/[^/]*/.exec(addressOf(value, "https").url)?.[0] ?? ANY;
  return { ...setting, value: hasHole(origin) ? UNKNOWN_URL : origin };
}

/** A formatter changes no setting, and a new virtual environment has none. */
function keepsSettings(action: Action): boolean {
  const table = action.kind === "write" ? action.owner?.line.table : undefined;
  return table !== undefined && (table.formats === true || /\b(?:venv|virtualenv)$/.test(table.path));
}

/** As `npm config set registry URL`, `go env -w GOPROXY=URL` and `poetry source add` do. */
function setsRegistry(action: Action, { registry }: Installs): boolean {
  if (action.kind !== "run" || action.readonly || action.line.table.installs?.registry !== registry) return false;
  const [command = "", ...words] = action.line.operandTexts();
  if (!SETTING_COMMAND.test(command) || /^(?:get|list|show)$/.test(words[0] ?? "")) return false;
  return action.words.some((word) => ABOUT_REGISTRY.test(word)) || words.some((word) => word.startsWith(ANY));
}
