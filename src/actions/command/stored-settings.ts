// The settings that programs keep on the disk to remember what they act on. A table's `target` names them.
import type { StoredSetting } from "../../catalog/table.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { RunAction } from "../action.ts";
import type { Folders } from "../paths/folders.ts";
import { resolvePath } from "../paths/resolve.ts";
import { HOSTING_STORES } from "../settings/hosting.ts";
import type { Lookup, Store } from "../settings/store.ts";
import { homeOf, mayBeUnset, variableOf } from "./variables.ts";

const CONTEXT_KEY = /(?<![\w-])current-context["']?\s*:/g;
/** A whole YAML scalar on one line, with no escape, tag or anchor. Older audit logs keep it without its closing quote. */
const CONTEXT_LINE =
  /^["']?current-context["']?[ \t]*:(?:[ \t]+(?:"([^"\\\n]*)(?:"|(?![^]))|'([^'\n]*)(?:'|(?![^]))|([\w~/.][^\s#]*(?: [^\s#]+){0,20})))?(?:[ \t]+#.*|[ \t]*)$(?!\s*\n[ \t]+\S)/m;

/** A key of a JSON object, found as Go finds it: the last of those that `isKey`. */
function jsonValue(text: string, isKey: (key: string) => boolean): string | undefined {
  try {
    const value: unknown = Object.entries(JSON.parse(text) as object).findLast(([key]) => isKey(key))?.[1];
    return typeof value === "string" && value !== "" ? value : undefined;
  } catch {
    return ANY;
  }
}

/** Reads the usual spellings without a YAML parser, which would slow the hook's start. */
function currentContext(file: string): string | undefined {
  const text = file
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \t]*#.*\n?/gm, "")
    .trimStart();
  const keys = text.match(CONTEXT_KEY)?.length;
  if (keys === undefined) return undefined;
  if (text.startsWith("{")) return jsonValue(text, (key) => key === "current-context");
  const found = CONTEXT_LINE.exec(text);
  // Only the first document counts.
  if (!found || keys > 1 || text.lastIndexOf("\n---", found.index) >= 0) return ANY;
  const [, double, single, plain = ""] = found;
  return (double ?? single ?? plain.replace(/^(?:~|null|Null|NULL)$/, "")) || undefined;
}

const STORES: Readonly<Record<StoredSetting, Store>> = {
  "kube-context": {
    files: ({ given, home, folders }) =>
      [
        given("--kubeconfig") ?? given("$KUBECONFIG")?.split(folders.windows ? ";" : ":") ?? `${home}/.kube/config`,
      ].flat(),
    name: /^/,
    read: currentContext,
    line: (value) => `current-context: ${/^(?!null$)\w[\w.-]*$/i.test(value) ? value : JSON.stringify(value)}`,
  },
  "terraform-workspace": {
    files: ({ given }) => [`${given("$TF_DATA_DIR") ?? ".terraform"}/environment`],
    name: /\/environment$/,
    read: (text) => (/^[\w.+@~-]{0,255}$/.test(text.trim()) ? text.trim() || undefined : ANY),
    line: (value) => value,
  },
  "docker-context": {
    files: ({ given, home }) => [`${given("^--config", "$DOCKER_CONFIG") ?? `${home}/.docker`}/config.json`],
    name: /\/config\.json$/,
    read: (text) => (text.trim() === "" ? undefined : jsonValue(text, (key) => /^currentContext$/i.test(key))),
    line: (value) => JSON.stringify({ currentContext: value }),
  },
  "argocd-context": {
    files: ({ given, home }) =>
      [given("--config") ?? [`${home}/.argocd/config`, `${home}/.config/argocd/config`]].flat(),
    name: /argocd\/config$/,
    pattern: /^current-context: *["']?([^\s"']+)/m,
  },
  ...HOSTING_STORES,
  "database-url": {
    files: () => [".env"],
    name: /\/\.env$/,
    pattern: /^(?:export +)?DATABASE_URL *= *["']?([a-z][\w+.-]*:[^\s"'?]*)/m,
    hasLogin: true,
  },
};

/** Whether the call itself may have written a file. */
type IsChanged = (path: string) => boolean;

function lookupFor(action: RunAction, folders: Folders, isChanged: IsChanged, key?: string): Lookup {
  const { files } = folders;
  const sure = (source: string): string | undefined => {
    const value = givenValue(source, action, folders);
    return value !== undefined && source.startsWith("$") && mayBeUnset(action, source.slice(1), folders) ? ANY : value;
  };
  return {
    action,
    folders,
    home: homeOf(action, folders),
    key,
    given: (...sources) => sources.reduce<string | undefined>((found, one) => found ?? sure(one), undefined),
    stored: (other) => storedValue(other, action, folders, isChanged),
    text(path) {
      if (!files || hasHole(path) || isChanged(path)) return ANY;
      return files.read(path)?.replace(/^\uFEFF/, "") ?? (files.kind(path) === undefined ? undefined : ANY);
    },
  };
}

export function settingFiles(
  setting: StoredSetting,
  action: RunAction,
  folders: Folders,
  isChanged: IsChanged,
): string[] {
  const files = STORES[setting].files(lookupFor(action, folders, isChanged));
  return files.filter((file) => file !== "").map((file) => resolvePath(file, action.cwd, folders.windows));
}

/** The value of an option, of a `^--option` before any subcommand, or of a `$VARIABLE`. An empty one is none. */
export function givenValue(source: string, action: RunAction, folders: Folders): string | undefined {
  const value = source.startsWith("$")
    ? variableOf(action, source.slice(1), folders)
    : action.line.flags.findLast(({ name, position }) => source === name || (position === 0 && source === `^${name}`))
        ?.value?.text;
  return value === "" ? undefined : value;
}

/** The value that an option has when it is not given, or undefined if it then has none. */
export function implicitValue(action: RunAction, option: string, folders: Folders): string | undefined {
  for (const source of action.line.table.implicit?.get(option) ?? []) {
    const value =
      source === "kube-context"
        ? (storedValue(source, action, folders, () => action.earlier.wrote) ?? ANY)
        : variableOf(action, source.slice(1), folders);
    if (value) return value;
  }
  return undefined;
}

/** Undefined if no file holds the setting, and a hole if that cannot be told. */
export function storedValue(
  setting: StoredSetting,
  action: RunAction,
  folders: Folders,
  isChanged: IsChanged,
  key?: string,
): string | undefined {
  const store = STORES[setting];
  const lookup = lookupFor(action, folders, isChanged, key);
  for (const path of settingFiles(setting, action, folders, isChanged)) {
    const text = lookup.text(path) ?? "";
    // An alias is taken as it is typed where there is no disk to ask.
    if (text === ANY) return key !== undefined && !folders.files ? undefined : ANY;
    const value =
      "find" in store ? store.find(text, lookup) : "read" in store ? store.read(text) : store.pattern.exec(text)?.[1];
    if (value !== undefined) return value.replace(/\$\{\w+\}|\$\w+/g, ANY);
  }
  return undefined;
}

/** The part of a file that holds a setting, for the audit log. */
export function settingLine(file: string, path: string): string | undefined {
  const text = file.replace(/^\uFEFF/, "");
  for (const store of Object.values(STORES)) {
    if (!store.name.test(path)) continue;
    if ("keep" in store) return store.keep(text);
    if ("line" in store) {
      const value = store.read(text);
      if (value === undefined) continue;
      return store.line(value);
    }
    const line = store.pattern.exec(text)?.[0];
    if (line === undefined) continue;
    return store.hasLogin ? line.replace(/(?<=:\/\/).*@|;.*/g, "") : line;
  }
  return undefined;
}
