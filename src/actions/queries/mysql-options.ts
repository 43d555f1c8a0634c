// The option files of MySQL's and MariaDB's clients. They can name the server, and statements to run on it.
import { ANY, hasHole } from "../../text/holes.ts";
import { runShell } from "../command/code.ts";
import type { Effects } from "../command/effects.ts";
import { change } from "../command/files.ts";
import type { ProgramModule } from "../command/modules.ts";
import { isRemote } from "../command/variables.ts";
import { addressOf, UNKNOWN_ADDRESS } from "../network/address.ts";
import { expandHome } from "../paths/resolve.ts";
import { clientHome, condaFolders, filesIn, setValues, startupTexts } from "./startup-files.ts";

/** One whose name is a hole stands for all that could not be read. */
interface Option {
  readonly name: string;
  readonly value: string;
  readonly file: string;
  /** Every build reads its file and its group. */
  readonly isSure: boolean;
}

const MAX_FILES = 64;
const SYSTEM_FOLDERS = [
  "/etc",
  "/etc/mysql",
  "/usr/etc",
  "/usr/local/etc",
  "/usr/local/mysql/etc",
  "/opt/homebrew/etc",
];
const MARIADB_GROUPS: Readonly<Record<string, string>> = {
  mysql: "mariadb-client",
  mysqldump: "mariadb-dump",
  mysqladmin: "mariadb-admin",
  mysqlshow: "mariadb-show",
};
const ESCAPES: Readonly<Record<string, string>> = { b: "\b", t: "\t", n: "\n", r: "\r", s: " " };
const UP_TO_COMMENT = /^(?:"(?:\\.|[^"\\])*(?:"|$)|'(?:\\.|[^'\\])*(?:'|$)|[^#"'])*/;
export const PLAIN_PAGER = /^(?:less|more|most|pspg|cat)(?: +-[\w-]+)*$/;

/** For the tools that take no statements. */
export const mysqlTool: ProgramModule = { record: (effects) => void recordOptionFiles(effects) };

/** Records the servers and files that a client's option files name, and returns their statements. */
export function recordOptionFiles(effects: Effects): Pick<Option, "value" | "file">[] {
  const { action, recorder } = effects;
  const { line } = action;
  if (line.hasAny("--help", "--version")) return [];
  if (isRemote(action)) {
    const named = line.lastValue("--defaults-file") ?? line.lastValue("--defaults-extra-file");
    if (named !== undefined) recorder.withholdAllow(named, "its options are on another machine");
    return [];
  }
  const options = optionsOf(effects);
  // MariaDB takes the start of an option's name.
  const named = (...names: string[]): Option[] =>
    options.filter(({ name }) => name.length > 1 && names.some((whole) => whole.startsWith(name)));
  const unread = options.filter(({ name }) => hasHole(name));

  if (!line.has("--host")) {
    const hosts = named("host");
    const last = hosts.findLastIndex(({ isSure }) => isSure);
    const port = line.lastValue("--port") ?? named("port").at(-1)?.value;
    const possible = [...hosts.slice(Math.max(last, 0)), ...named("dns-srv-name")].map(({ value }) => value);
    const isLocal = possible.every((host) => host === "localhost" || host === "");
    const addresses = isLocal ? [] : possible.map((host) => addressOf(host || "localhost", "mysql", port));
    if (unread.length > 0 || hasLoginFile(effects)) addresses.push(UNKNOWN_ADDRESS);
    for (const address of addresses) effects.send(recorder.connect(address, undefined, action), effects.provenance);
  }
  for (const { value } of named("tee", "result-file", "log-error")) change(effects, "write", value, {});
  for (const { value } of named("pager")) {
    if (value === "" || PLAIN_PAGER.test(value)) continue;
    effects.doesMore = true;
    runShell(effects, { text: value });
  }
  const unclear = [...unread, ...named("delimiter", "named-commands")].map(({ file }) => ({ file, value: ANY }));
  return [...named("init-command-add", "execute"), ...unclear];
}

/** MySQL keeps it encrypted, and reads it even under `--no-defaults`. */
function hasLoginFile(effects: Effects): boolean {
  const { action, recorder } = effects;
  if (action.program.startsWith("mariadb") || action.line.has("--no-login-paths")) return false;
  const [file = `${clientHome(effects)}/.mylogin.cnf`] = setValues(effects, "MYSQL_TEST_LOGIN_FILE");
  return recorder.folders.files?.kind(recorder.resolve(file, action.cwd)) !== undefined;
}

function optionsOf(effects: Effects): Option[] {
  const { action, recorder } = effects;
  const { line, usualName } = action;
  if (line.has("--no-defaults")) return [];
  const home = clientHome(effects);
  const suffixes = ["", ...line.valuesOf("--defaults-group-suffix"), ...setValues(effects, "MYSQL_GROUP_SUFFIX")];
  const common = ["client", usualName];
  const groups = [...common, "client-server", "client-mariadb", MARIADB_GROUPS[usualName] ?? ""]
    .concat(line.valuesOf("--login-path"))
    .flatMap((group) => suffixes.map((suffix) => (group + suffix).toLowerCase()));
  let room = MAX_FILES;

  const read = (typed: string, isSure: boolean, isNeeded = false): Option[] => {
    const file = recorder.resolve(expandHome(typed, home), action.cwd);
    const texts = room-- > 0 ? startupTexts(effects, file) : [ANY];
    if (isNeeded && texts.length === 0 && file !== "/dev/null") texts.push(ANY);
    return texts.flatMap((text) => {
      recorder.budget.spend(text.length * 50);
      let group = "";
      return text.split("\n").flatMap((whole): Option[] => {
        const row = whole.trim();
        if (/^(?:[#;]|$)/.test(row)) return [];
        const [, isFolder, included] = /^!\s*include(dir)?\s+(.*)/.exec(row) ?? [];
        if (included !== undefined) {
          const path = recorder.resolve(included, action.cwd);
          const paths = isFolder && !hasHole(path) ? filesIn(effects, path).filter(isOptionFile).sort() : [path];
          return paths.flatMap((one) => read(one, isSure));
        }
        const header = /^\[([^\]]*)\]/.exec(row)?.[1];
        if (header !== undefined) group = header.trim().toLowerCase();
        const isRead = groups.includes(group) || [group, ...groups].some(hasHole);
        const option = optionIn(row);
        if (header !== undefined || !(isRead || hasHole(option.name))) return [];
        if (hasHole(option.value)) recorder.withholdAllow(file, "a value in it is known only at run time");
        return [{ ...option, file, isSure: isSure && texts.length === 1 && common.includes(group) }];
      });
    });
  };

  const only = line.lastValue("--defaults-file");
  const extra = line.valuesOf("--defaults-extra-file").flatMap((file) => read(file, true, true));
  if (only !== undefined) return [...read(only, true, true), ...extra];
  const others = [...condaFolders(effects), ...setValues(effects, "MARIADB_HOME"), ...setValues(effects, "MYSQL_HOME")];
  const system = recorder.folders.windows
    ? ["C:/Windows/my.ini", "C:/Windows/my.cnf", "C:/my.ini", "C:/my.cnf"]
    : SYSTEM_FOLDERS.map((folder) => `${folder}/my.cnf`);
  return [
    ...[...system, ...others.map((folder) => `${folder}/my.cnf`)].flatMap((file) => read(file, false)),
    ...extra,
    ...read(`${home}/.my.cnf`, true),
  ];
}

function isOptionFile(path: string): boolean {
  return /\.(?:cnf|ini)$/.test(path);
}

function optionIn(row: string): Pick<Option, "name" | "value"> {
  const [key = "", ...rest] = (UP_TO_COMMENT.exec(row)?.[0] ?? row).split("=");
  const name = key.trim().toLowerCase().replaceAll("_", "-");
  const typed = rest.join("=").trim();
  const value = /^(["']).*\1$/s.test(typed) ? typed.slice(1, -1) : typed;
  return {
    name: name.replace(/^(?:(?:loose|enable|maximum)-)+/, ""),
    value: value.replace(/\\([btnrs"'\\])/g, (_, letter: string) => ESCAPES[letter] ?? letter),
  };
}
