// The files that a database client runs or obeys without being told, such as `~/.psqlrc`. Where builds differ in which
// they pick, all count.
import { ANY, hasHole } from "../../text/holes.ts";
import type { Effects } from "../command/effects.ts";
import { homeOf, isRemote, mayBeUnset, variableOf } from "../command/variables.ts";
import { realPath } from "../paths/real-path.ts";
import { baseName, expandHome, isDescriptor, parentOf } from "../paths/resolve.ts";
import { textOf } from "../scripts/follow.ts";
import { mayHaveChanged } from "../written-files.ts";

/** A build of psql has one of these compiled in. */
const PSQL_FOLDERS = [
  "/etc/postgresql-common",
  "/etc/postgresql",
  "/etc/sysconfig/pgsql",
  "/usr/local/pgsql/etc",
  "/usr/local/etc/postgresql",
  "/opt/homebrew/etc/postgresql",
];

/** The files of statements or code that a client runs first, if they are there. */
export function startupFiles(effects: Effects): string[] {
  const { action, recorder } = effects;
  const { line, usualName, program } = action;
  if (line.hasAny("--help", "--version", "--no-psqlrc", "--norc", "-init", "-noinit", "-no-init")) return [];
  const named = action.env.get(usualName === "psql" ? "PSQLRC" : usualName === "sqlcmd" ? "SQLCMDINI" : "")?.text;
  if (named && named !== "/dev/null" && (isRemote(action) || !recorder.folders.files)) return [ANY];
  if (isRemote(action)) return [];
  const home = clientHome(effects);
  switch (usualName) {
    case "psql": {
      const usual = recorder.folders.windows ? `${home}/AppData/Roaming/postgresql/psqlrc.conf` : `${home}/.psqlrc`;
      const own = valuesOf(effects, "PSQLRC").map((file) => (file ? expandHome(file, home) : usual));
      const system = [...PSQL_FOLDERS, ...setValues(effects, "PGSYSCONFDIR"), ...condaFolders(effects)];
      const files = [...system.map((folder) => `${folder}/psqlrc`), ...own];
      return ["/etc/psqlrc", ...files.flatMap((file) => withVersions(effects, recorder.resolve(file, action.cwd)))];
    }
    case "sqlite3":
      // It asks the system for the user's folder, whatever `HOME` says.
      return [
        ...configFolders(effects, recorder.folders.home).map((folder) => `${folder}/sqlite3/sqliterc`),
        `${recorder.folders.home}/.sqliterc`,
      ];
    case "duckdb":
      return [`${home}/.duckdbrc`];
    case "sqlcmd":
      return setValues(effects, "SQLCMDINI");
    case "mongosh":
      return program === "mongo" ? ["/etc/mongorc.js", `${home}/.mongorc.js`] : [`${home}/.mongoshrc.js`];
    case "mycli":
      return [line.lastValue("--myclirc") ?? `${home}/.myclirc`];
    case "pgcli":
    case "litecli":
      return configFolders(effects, home).map(
        (folder) => line.lastValue(`--${usualName}rc`) ?? `${folder}/${usualName}/config`,
      );
    default:
      return [];
  }
}

/** All that such a file may hold when the client starts. None if it is absent, and a hole if it cannot be read. */
export function startupTexts(effects: Effects, typed: string): string[] {
  const { action, recorder } = effects;
  const { folders, written } = recorder;
  const path = recorder.resolve(typed, action.cwd);
  if (path === "/dev/null") return [];
  if (hasHole(path)) return path === ANY || folders.files || written.contentOf(path) ? [ANY] : [];
  if (isDescriptor(path)) return [written.contentOf(path)?.text ?? ANY];
  if (written.linked(path) !== undefined) return [ANY];
  const real = folders.files ? realPath(path, folders, true) : path;
  const isThere = real !== "/dev/null" && (hasHole(real) || folders.files?.kind(real) !== undefined);
  const stored = isThere ? [(hasHole(real) ? undefined : textOf(effects, real)) ?? ANY] : [];
  if (!action.earlier.wrote) return stored;

  recorder.budget.spend(recorder.actions.length * 20);
  const writes = recorder.actions.filter(
    (one) => one.kind === "write" && one.owner !== action && [path, real].some((file) => mayHaveChanged(file, [one])),
  );
  if (writes.some((one) => one.kind === "write" && !hasHole(one.path) && !one.recursive))
    return [...stored, (written.contentOf(path) ?? written.contentOf(real))?.text ?? ANY];
  if (writes.length > 0) recorder.withholdAllow(path, "the same call may write it before the client reads it");
  return stored;
}

/** Under `sudo` the other user's folder cannot be told, and the caller's may be kept. */
export function clientHome({ action, recorder: { folders } }: Effects): string {
  return action.env.has("HOME") ? homeOf(action, folders) : folders.home;
}

/** Each value that a variable may have. The empty one stands for none. */
function valuesOf({ action, recorder: { folders } }: Effects, name: string): string[] {
  const value = variableOf(action, name, folders) ?? "";
  if (value !== ANY) return mayBeUnset(action, name, folders) ? [value, ""] : [value];
  return [...new Set([action.env.get(name)?.text ?? "", folders.files?.variable?.(name) || "", ""])];
}

export function setValues(effects: Effects, name: string): string[] {
  return valuesOf(effects, name).filter(Boolean);
}

/** Where conda's builds look in place of `/etc`. */
export function condaFolders(effects: Effects): string[] {
  return setValues(effects, "CONDA_PREFIX").map((prefix) => `${prefix}/etc`);
}

function configFolders(effects: Effects, home: string): string[] {
  return valuesOf(effects, "XDG_CONFIG_HOME").map((folder) => folder || `${home}/.config`);
}

/** The files in a folder, with those that the call has written there. */
export function filesIn({ action, recorder }: Effects, folder: string): string[] {
  const { files } = recorder.folders;
  const isThere = !hasHole(folder) && files?.kind(folder) !== undefined;
  const stored = isThere ? (files.list(folder)?.map(({ name }) => `${folder}/${name}`) ?? []) : [];
  if (!action.earlier.wrote) return stored;
  recorder.budget.spend(recorder.actions.length * 20);
  const added = recorder.actions.flatMap((one) =>
    one.kind === "write" && parentOf(one.path) === folder ? one.path : [],
  );
  return [...new Set([...stored, ...added])];
}

/** psql prefers a name that ends in its own version, as `.psqlrc-18` does. */
function withVersions(effects: Effects, path: string): string[] {
  if (path === "/dev/null") return [];
  const start = `${baseName(path)}-`;
  const isVersion = (name: string): boolean => name.startsWith(start) && /^\d/.test(name.slice(start.length));
  return [...filesIn(effects, parentOf(path)).filter((file) => isVersion(baseName(file))), path];
}
