// Where the programs of clouds and hosting services keep what they act on.
import type { StoredSetting } from "../../catalog/table.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import { isList, isRecord } from "../../text/json.ts";
import { realPath } from "../paths/real-path.ts";
import { parentOf, resolvePath } from "../paths/resolve.ts";
import { configOf } from "../programs/git/targets.ts";
import type { Lookup, Store } from "./store.ts";

type Fields = Readonly<Record<string, unknown>>;

const ONE_WORD = /^\s*([\w.-]{1,90})\s*$/;
const PULUMI_NAME = /^name: *["']?([\w.-]+)["']?[ \t\r]*(?:#.*)?$/m;
const HEROKU_REMOTE = /^(?:git@heroku\.com:|ssh:\/\/git@heroku\.com\/|https:\/\/git\.heroku\.com\/)(.*)\.git/;

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** Undefined if the text is no JSON. */
function jsonFields(text: string): Fields | undefined {
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function nameIn(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A store in JSON. `cut` leaves what is needed of a file, and so none of its tokens. */
function inJson(
  cut: (fields: Fields) => Fields,
  find: (fields: Fields, lookup: Lookup) => string | undefined,
): { find: (text: string, lookup: Lookup) => string | undefined; keep: (text: string) => string } {
  return {
    find(text, lookup) {
      const fields = text.trim() === "" ? {} : jsonFields(text);
      return fields ? find(cut(fields), lookup) : ANY;
    },
    keep(text) {
      const fields = text.trim() === "" ? {} : jsonFields(text);
      return fields ? JSON.stringify(cut(fields)) : "?";
    },
  };
}

/** The value if all agree on it. */
function only(values: readonly (string | undefined)[]): string | undefined {
  const distinct = new Set(values.filter((value) => value !== undefined));
  return distinct.size > 1 ? ANY : [...distinct][0];
}

/** The working folder as the program finds it, then each above. */
function foldersUp({ action, folders }: Lookup): string[] {
  const found = [folders.files ? realPath(action.cwd, folders, true) : action.cwd];
  for (let last = found[0] ?? ""; !hasHole(last) && parentOf(last) !== last;) found.push((last = parentOf(last)));
  return found;
}

/** The nearest folder that has one of these files, or else the working folder. */
function nearest(lookup: Lookup, ...names: string[]): string {
  const { files } = lookup.folders;
  const has = (folder: string): boolean =>
    hasHole(folder) ||
    names.some((name) => files?.kind(resolvePath(name, folder, lookup.folders.windows)) !== undefined);
  return foldersUp(lookup).find(has) ?? ".";
}

/** The entry for the nearest folder, in a map of all the user's projects. */
function entryHere(entries: unknown, lookup: Lookup): unknown {
  const above = foldersUp(lookup);
  if (above.some(hasHole)) return ANY;
  const byFolder = new Map(
    Object.entries(fieldsOf(entries)).map(([path, entry]) => [resolvePath(path, "/", lookup.folders.windows), entry]),
  );
  return above.map((folder) => byFolder.get(folder)).find(Boolean);
}

/** As in `fly deploy web`. */
function deployedFolder({ action: { line, cwd }, folders }: Lookup): string {
  if (line.subcommands > 0 && line.operands[0]?.value.text !== "deploy") return ".";
  const found = line.operands.slice(line.subcommands).find(({ value: { text }, after }) => {
    if (hasHole(text)) return !after;
    return folders.files?.kind(realPath(resolvePath(text, cwd, folders.windows), folders, true)) === "folder";
  });
  return found?.value.text ?? ".";
}

function gcloudFolder({ given, home, folders }: Lookup): string {
  return given("$CLOUDSDK_CONFIG") ?? `${home}/${folders.windows ? "AppData/Roaming" : ".config"}/gcloud`;
}

/** It is read by Python's configparser. */
function gcloudProject(text: string): string | undefined {
  const found = new Map<string, string>();
  let section = "core";
  const rows = text.split(/\r\n?|\n/).filter((row) => /^\s*[^\s#;]/.test(row));
  for (const [at, row] of rows.entries()) {
    section = /^\s*\[(.*)\]/.exec(row)?.[1] ?? section;
    const value = /^\s*project\s*[=:](.*)/i.exec(row)?.[1]?.trim();
    if (value === undefined) continue;
    // A line that is indented further than the one before continues its value.
    const depth = row.search(/\S/);
    const isJoined = (rows[at + 1] ?? "").search(/\S/) > depth || (depth > 0 && !/^\s*\[/.test(rows[at - 1] ?? ""));
    found.set(section, isJoined || found.has(section) ? ANY : value);
  }
  return (found.get("core") ?? found.get("DEFAULT")) || undefined;
}

function azureStore(find: (subscriptions: readonly Fields[], key: string) => string | undefined): Store {
  const listed = ({ subscriptions }: Fields): Fields[] => (isList(subscriptions) ? subscriptions.map(fieldsOf) : []);
  return {
    files: ({ given, home }) => [`${given("$AZURE_CONFIG_DIR") ?? `${home}/.azure`}/azureProfile.json`],
    name: /\/azureProfile\.json$/,
    ...inJson(
      (fields) => ({ subscriptions: listed(fields).map(({ id, name, isDefault }) => ({ id, name, isDefault })) }),
      (fields, { key = "" }) => find(listed(fields), key.toLowerCase()),
    ),
  };
}

function firebaseAliases(lookup: Lookup): string {
  const config = lookup.given("--config");
  const { action, folders } = lookup;
  const root = config ? parentOf(resolvePath(config, action.cwd, folders.windows)) : nearest(lookup, "firebase.json");
  return `${root}/.firebaserc`;
}

/** Its name holds a hash of the project's path. Of a checkout that has no such file, no command gets a stack. */
function pulumiStack(project: string, { given, home, folders, action, text }: Lookup): string | undefined {
  const name = PULUMI_NAME.exec(project)?.[1];
  if (name === undefined) return undefined;
  const folder = resolvePath(`${given("$PULUMI_HOME") ?? `${home}/.pulumi`}/workspaces`, action.cwd, folders.windows);
  const entries = hasHole(folder) ? [] : (folders.files?.list(folder) ?? []);
  const own = entries.filter((entry) => entry.name.replace(/-[\da-f]{40}-workspace\.json$/, "") === name);
  return only(
    own.flatMap((entry) => {
      const fields = jsonFields(text(`${folder}/${entry.name}`) ?? "");
      return fields ? [fields.stack, ...Object.values(fieldsOf(fields.stacks))].map(nameIn) : ANY;
    }),
  );
}

function herokuApp(_: string, { action, folders, given }: Lookup): string | undefined {
  if (action.earlier.git) return ANY;
  const config = configOf(action, folders);
  const remote = given("--remote") ?? config.get("heroku.remote")?.at(-1);
  const urls = [...config].filter(([key]) =>
    remote === undefined ? /^remote\..*\.url$/.test(key) : key === `remote.${remote}.url`,
  );
  return only(urls.map(([, [url = ""]]) => HEROKU_REMOTE.exec(url)?.[1]));
}

export const HOSTING_STORES = {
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
    read: gcloudProject,
    line: (value) => `project = ${value}`,
  },
  // Each cloud has a default of its own.
  "azure-subscription": azureStore((all) => only(all.filter((one) => one.isDefault).map((one) => nameIn(one.name)))),
  "azure-name": azureStore((all, key) => {
    const named = all.filter(({ id, name }) => [id, name].some((one) => nameIn(one)?.toLowerCase() === key));
    // Without its name, an id or an `@file` tells nothing.
    return only(named.map(({ name }) => nameIn(name))) ?? (/^@|^[\da-f-]{36}$/.test(key) ? ANY : undefined);
  }),
  "pulumi-stack": {
    files: (lookup) => {
      const names = ["Pulumi.json", "Pulumi.yaml", "Pulumi.yml"];
      const root = nearest(lookup, ...names);
      return names.map((name) => `${root}/${name}`);
    },
    name: /\/Pulumi\.ya?ml$|-[\da-f]{40}-workspace\.json$/,
    find: pulumiStack,
    keep(text) {
      const fields = jsonFields(text);
      if (!fields) return PULUMI_NAME.exec(text)?.[0];
      // The address of a backend may hold a login.
      return JSON.stringify({
        stack: fields.stack,
        stacks: Object.fromEntries(Object.values(fieldsOf(fields.stacks)).entries()),
      });
    },
  },
  "fly-app": {
    files: (lookup) => {
      const config = lookup.given("--config");
      return [
        config !== undefined && /\.(?:toml|json|ya?ml)$/.test(config)
          ? config
          : `${config ?? deployedFolder(lookup)}/fly.toml`,
      ];
    },
    name: /\.toml$/,
    pattern: /^app *= *["']([^"']+)["']/m,
  },
  "vercel-project": {
    files: (lookup) => [`${deployedFolder(lookup)}/.vercel/project.json`],
    name: /\/\.vercel\/project\.json$/,
    pattern: /"projectName": *"([^"]+)"/,
  },
  "netlify-site": {
    files: (lookup) => [`${nearest(lookup, ".netlify/state.json")}/.netlify/state.json`],
    name: /\/\.netlify\/state\.json$/,
    pattern: /"siteId": *"([^"]+)"/,
  },
  // The audit log keeps git's settings as it does for git.
  "heroku-app": {
    files: (lookup) => [`${nearest(lookup, ".git")}/.git/config`],
    name: /^$/,
    find: herokuApp,
    keep: () => undefined,
  },
  "firebase-project": {
    files: (lookup) => [
      `${lookup.given("$XDG_CONFIG_HOME") ?? `${lookup.home}/.config`}/configstore/firebase-tools.json`,
      firebaseAliases(lookup),
    ],
    name: /\/(?:firebase-tools\.json|\.firebaserc)$/,
    ...inJson(
      ({ activeProjects, projects }) => ({ activeProjects, projects }),
      ({ activeProjects, projects }, lookup) => {
        const root = parentOf(resolvePath(firebaseAliases(lookup), lookup.action.cwd, lookup.folders.windows));
        const active = entryHere(activeProjects, { ...lookup, action: { ...lookup.action, cwd: root } });
        const ids = Object.values(fieldsOf(projects));
        return nameIn(active ?? (ids.length === 1 ? ids[0] : fieldsOf(projects).default));
      },
    ),
  },
  "firebase-alias": {
    files: (lookup) => [firebaseAliases(lookup)],
    name: /\/\.firebaserc$/,
    ...inJson(
      ({ projects }) => ({ projects }),
      ({ projects }, { key = "" }) => nameIn(fieldsOf(projects)[key]),
    ),
  },
  "railway-environment": {
    files: ({ home }) => [`${home}/.railway/config.json`],
    name: /\/\.railway\/config\.json$/,
    ...inJson(
      ({ projects }) => ({ projects }),
      ({ projects }, lookup) => nameIn(fieldsOf(entryHere(projects, lookup)).environmentName),
    ),
  },
  "supabase-project": {
    files: (lookup) => {
      const named = lookup.action.line.has("--workdir") ? "." : lookup.given("$SUPABASE_WORKDIR");
      return [`${named ?? nearest(lookup, "supabase/config.toml")}/supabase/.temp/project-ref`];
    },
    name: /\/project-ref$/,
    pattern: ONE_WORD,
  },
} satisfies Partial<Record<StoredSetting, Store>>;
