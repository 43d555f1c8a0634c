// The settings that programs keep on the disk to remember what they act on. A table's `target` names them.
import type { StoredSetting } from "../../catalog/table.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { RunAction } from "../action.ts";
import type { Folders } from "../paths/folders.ts";
import { resolvePath } from "../paths/resolve.ts";
import { homeOf, mayBeUnset, variableOf } from "./variables.ts";

interface Lookup {
  readonly home: string;
  readonly listSeparator: string;
  /** The value of the first of these options and `$VARIABLE`s that has one. */
  readonly given: (...sources: string[]) => string | undefined;
  readonly stored: (setting: StoredSetting) => string | undefined;
}

type Store = Place & (Matched | Parsed);

interface Place {
  /** The first that holds the setting decides. */
  readonly files: (lookup: Lookup) => readonly string[];
  /** What such files are called as a rule, so that the audit log keeps the setting. */
  readonly name: RegExp;
}

interface Matched {
  /** Its first group is the value. It also matches what it has matched, which is all that the audit log keeps. */
  readonly pattern: RegExp;
  /** The value is a URL with a login, which the audit log leaves out. */
  readonly hasLogin?: true;
}

interface Parsed {
  /** The value, or a hole for a spelling that it does not read. */
  readonly read: (text: string) => string | undefined;
  /** What the audit log keeps. `read` gets the same value from it. */
  readonly line: (value: string) => string;
}

const ONE_WORD = /^\s*([\w.-]{1,90})\s*$/;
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

function valueIn(store: Store, file: string): string | undefined {
  const text = file.replace(/^\uFEFF/, "");
  return "read" in store ? store.read(text) : store.pattern.exec(text)?.[1];
}

function gcloudFolder({ given, home }: Lookup): string {
  return given("$CLOUDSDK_CONFIG") ?? `${home}/.config/gcloud`;
}

const STORES: Readonly<Record<StoredSetting, Store>> = {
  "kube-context": {
    files: ({ given, home, listSeparator }) =>
      [given("--kubeconfig") ?? given("$KUBECONFIG")?.split(listSeparator) ?? `${home}/.kube/config`].flat(),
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
  "gcloud-configuration": {
    files: (lookup) => [`${gcloudFolder(lookup)}/active_config`],
    name: /\/active_config$/,
    pattern: ONE_WORD,
  },
  "gcloud-project": {
    files: (lookup) => {
      const name =
        lookup.given("--configuration", "$CLOUDSDK_ACTIVE_CONFIG_NAME") ?? lookup.stored("gcloud-configuration");
      return [`${gcloudFolder(lookup)}/configurations/config_${name ?? "default"}`];
    },
    name: /\/configurations\/config_[^/]+$/,
    pattern: /^project *[=:] *(\S+)/m,
  },
  "azure-subscription": {
    files: ({ given, home }) => [`${given("$AZURE_CONFIG_DIR") ?? `${home}/.azure`}/azureProfile.json`],
    name: /\/azureProfile\.json$/,
    // The account's own `name`, in braces, stands between the two.
    pattern: /"name": *"([^"]+)"(?:[^{}]|\{[^{}]{0,400}\}){0,400}?"isDefault": *true/,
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
  // Its file is named by a hash, so only a switch in the call tells.
  "pulumi-stack": { files: () => [], name: /^$/, pattern: ONE_WORD },
  "fly-app": {
    files: ({ given }) => [given("--config") ?? "fly.toml"],
    name: /\.toml$/,
    pattern: /^app *= *["']([^"']+)["']/m,
  },
  "vercel-project": {
    files: () => [".vercel/project.json"],
    name: /\/\.vercel\/project\.json$/,
    pattern: /"projectName": *"([^"]+)"/,
  },
  "supabase-project": { files: () => ["supabase/.temp/project-ref"], name: /\/project-ref$/, pattern: ONE_WORD },
  "database-url": {
    files: () => [".env"],
    name: /\/\.env$/,
    pattern: /^(?:export +)?DATABASE_URL *= *["']?([a-z][\w+.-]*:[^\s"'?]*)/m,
    hasLogin: true,
  },
};

/** Whether the call itself may have written a file. */
type IsChanged = (path: string) => boolean;

export function settingFiles(
  setting: StoredSetting,
  action: RunAction,
  folders: Folders,
  isChanged: IsChanged,
): string[] {
  const { windows } = folders;
  const sure = (source: string): string | undefined => {
    const value = givenValue(source, action, folders);
    return value !== undefined && source.startsWith("$") && mayBeUnset(action, source.slice(1), folders) ? ANY : value;
  };
  const files = STORES[setting].files({
    home: homeOf(action, folders),
    listSeparator: windows ? ";" : ":",
    given: (...sources) => sources.reduce<string | undefined>((found, one) => found ?? sure(one), undefined),
    stored: (other) => storedValue(other, action, folders, isChanged),
  });
  return files.filter((file) => file !== "").map((file) => resolvePath(file, action.cwd, windows));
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
): string | undefined {
  const { files } = folders;
  for (const path of settingFiles(setting, action, folders, isChanged)) {
    if (!files || hasHole(path) || isChanged(path)) return ANY;
    const text = files.read(path);
    if (text === undefined && files.kind(path) !== undefined) return ANY;
    const value = valueIn(STORES[setting], text ?? "");
    if (value !== undefined) return value.replace(/\$\{\w+\}|\$\w+/g, ANY);
  }
  return undefined;
}

/** The part of a file that holds a setting, for the audit log. */
export function settingLine(text: string, path: string): string | undefined {
  for (const store of Object.values(STORES)) {
    const value = store.name.test(path) ? valueIn(store, text) : undefined;
    if (value === undefined) continue;
    if ("line" in store) return store.line(value);
    const line = store.pattern.exec(text.replace(/^\uFEFF/, ""))?.[0] ?? "";
    return store.hasLogin ? line.replace(/(?<=:\/\/).*@|;.*/g, "") : line;
  }
  return undefined;
}
