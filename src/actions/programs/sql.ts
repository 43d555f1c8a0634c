// What a database client is given: statements, which become `query` actions, and commands for the client itself.
import { dialectOf } from "../../catalog/servers.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { Statement } from "../action.ts";
import { isBlank, runShell } from "../command/code.ts";
import type { Effects } from "../command/effects.ts";
import { change, readFile } from "../command/files.ts";
import { inputTexts, textsOf } from "../command/input-texts.ts";
import type { CodeLanguage, ProgramModule } from "../command/modules.ts";
import { isRemote, variableOf } from "../command/variables.ts";
import type { TracedText } from "../invocation.ts";
import { addressOf, UNKNOWN_ADDRESS } from "../network/address.ts";
import { parentOf } from "../paths/resolve.ts";
import { PLAIN_PAGER, recordOptionFiles } from "../queries/mysql-options.ts";
import { readSql, unknownStatement } from "../queries/sql-statements.ts";
import { startupFiles, startupTexts } from "../queries/startup-files.ts";
import { cleaned, follow, followFile } from "../scripts/follow.ts";
import { guessFromCode } from "./inline-code.ts";

const MAX_INCLUDES = 16;
/** How far on a statement is looked for, to name its line. */
const MAX_GAP = 16_384;
const CLIENT_READS =
  /^(?:\\(?:d[a-zS]*|l|conninfo|x|timing)\+?|\.(?:tables|schema|fullschema|indexes|indices|databases|headers?|mode|width))(?: +[\w.*"]+)?$|^\\[gGq]$/;
/** These change only what the client shows or remembers. Any command that is not listed here or below is unknown. */
const IDLE = [
  /^\\(?:[acCfhHpqrtTxzWn?;\\]|d[a-zA-Z]*|l|list|s[fv]|q?echo|warn|pset|(?:un)?set|timing|conn(?:ect|info)|help|quit)\+?(?:\s|$)/,
  /^\\(?:if|elif|else|endif|gset|gdesc|watch|crosstabview|reset|errverbose|(?:un)?restrict)\b|^\\(?:gx?|o|out|s|w)$/,
  /^\.(?:mode|headers?|width|separator|nullvalue|print|echo|bail|timer|timeout|changes|eqp|stats|show|help|quit|exit|version)\b/,
  /^\.(?:dump|schema|tables|indexes|dbinfo)(?: +(?:[\w%.-]+|'[\w%]+'))*$|^\.(?:output|once)(?: +stdout)?$/,
  /^\.(?:prompt|explain|binary|crn?lf|scanstats|max(?:rows|width)|rows|columns|highlight\w*|keyword|constant|(?:decimal|thousand)_sep|large_number_rendering)\b/,
  /^\\(?:encoding(?: +'?(?:unicode|utf-?8)'?)?|setenv +(?:LESS +'?-[a-np-zA-NP-Z\d -]+'?|(?:PSQL_)?(?:EDITOR|VISUAL) .*))$/,
  /^(?:#|use\s|:setvar\s|:on error\s|:list(?:var)?$|:?(?:exit|quit)$)/i,
];
const INCLUDE = /^(?:\\(?:i|include|(ir|include_relative)|\.)|\.rea?d?|source|:r)\s+["']?(.*?)["']?$/i;
const OUTPUT =
  /^(?:\\(?:gx?|o|out|w|write)|\.(?:output|once|backup|save|clone|log|trace|open)|tee|:out|:error)\s+(?:\([^)]*\)\s*)?(?:'([^'\\]+)'|"([^"\\]+)"|(\|.*|[^\s'"`:(-][^\s'"`]*))$/i;
const COPIED = /\s(from|to)\s+(program\s+)?(?:'([^']*)'|([^\s'()]+)(?=\s|$))(?:\s+(?:with\s*)?\([^()]*\)|[^()]*)$/i;
const SHELL_ESCAPE = /^(?:\\!|\.(?:sh(?:e|el|ell)?|sy[stem]*)\s|system\s|:?!!)(.*)/is;
/** A psql variable that ends statements, at line breaks or where it is pasted, or whose name looks like an array's bound. */
const SPLITTING_VARIABLE = /^(?:SINGLELINE|\d)|;|\\(?:0?73|x3[bB])/;
/** It does nothing until a statement names it. */
const SHORTCUT = /^\\set +(?!SINGLELINE)[a-zA-Z_]\w* [^`]*$/;
const SETS_PAGER = /^\\setenv +(?:PSQL_)?PAGER +'?(?:\/usr\/bin\/)?(.*?)'?$/;
/** In the settings of pgcli, mycli and litecli: a section of first commands that has an entry. */
const FIRST_COMMANDS =
  /^\s*\[(?:startup_commands|(?:alias_dsn\.)?init-commands)\].*\n(?:[ \t]*(?:#.*)?\n)*[ \t]*[^\s#[]/m;
/** MySQL takes `_` for `-` in an option's name, and a prefix before it. */
const RESPELLED_OPTION = /^--(?:loose[-_]|init[-\w]*_|named_|enable[-_]named)/;
/** sqlcmd's `:connect`, or psql's `\c` with a host as its third word, a connection string, or a variable that may hold one. */
const RECONNECTS = /^\\c(?:onnect)?\s(?:.*[=:`]|\s*\S+\s+\S+\s+\S)|^:connect\b/is;
/** The options whose statements run before those on the input, and not in their place. */
const PRELUDES = /^--?(?:cmd|init|init-command(?:-add)?|initial-query)$/;

/** Where a text was found. */
interface Source {
  /** The files that led to it. */
  readonly within: readonly string[];
  /** The client runs it unasked, so what only sets up the session is left out. */
  readonly isStartup?: true;
  /** The call's statements hold a variable, whose value a start-up file may set. */
  readonly pastesVariables?: boolean;
}

const GIVEN: Source = { within: [] };

export const sql: CodeLanguage = { record: recordGiven, decidesReadonly: true };

export const sqlFile: CodeLanguage = {
  record(effects, file) {
    recordFile(effects, file.text, GIVEN);
    recordInputAfter(effects, file);
  },
};

/** What a client runs besides the statements that it is given, and the settings with which it splits them in another way. */
export const sqlClient: ProgramModule = {
  record(effects) {
    const { action, recorder } = effects;
    const { line, env } = action;
    const isUnclear =
      line.hasAny("--single-line", "--delimiter", "--named-commands", "--batch-terminator") ||
      line.flags.some(({ name, value }) => name === "--set" && SPLITTING_VARIABLE.test(value?.text ?? "")) ||
      action.words.some((word) => RESPELLED_OPTION.test(word)) ||
      /conforming/i.test(env.get("PGOPTIONS")?.text ?? "");
    if (isUnclear) recorder.query(unknownStatement(ANY), action);
    recordStartup(effects);
    for (const { option, value } of effects.uses) {
      if (isSqliteScript(effects, value)) recordFile(effects, value.text, GIVEN);
      if (option === "--output" && value.text.startsWith("|"))
        recordCommand(effects, { ...value, text: `\\o ${value.text}` }, GIVEN);
    }
  },
};

export const sqlcmd: ProgramModule = {
  uses: ({ uses }) =>
    uses.flatMap((use) =>
      use.option === "--input-file"
        ? use.value.text.split(",").map((text) => ({ ...use, value: { ...use.value, text } }))
        : use,
    ),
  record(effects) {
    const { action, recorder } = effects;
    const server = action.line.lastValue("--server") ?? variableOf(action, "SQLCMDSERVER", recorder.folders);
    if (server && !action.line.hasAny("--help", "--version")) {
      // As in `tcp:host\instance,1433`, or the pipe `np:\\host\pipe\sql`.
      const [, host = "", port] = /^(?:(?:tcp|np|lpc|admin):)?(?:\\\\)?([^\\,]*)[^,]*(?:,(.*))?/is.exec(server) ?? [];
      const address = addressOf(/^(?:\.?|\(local(?:db)?\))$/i.test(host) ? "localhost" : host, "mssql", port);
      effects.send(recorder.connect(address, undefined, action), server === ANY ? undefined : effects.provenance);
    }
    sqlClient.record?.(effects);
  },
};

function recordStartup(effects: Effects): void {
  const { action, recorder } = effects;
  const { usualName } = action;
  if (usualName === "mysql") {
    for (const { file, value } of recordOptionFiles(effects)) recordStartupText(effects, file, value, GIVEN);
    return;
  }
  for (const typed of startupFiles(effects)) {
    for (const text of startupTexts(effects, typed)) {
      const isSettings = usualName.endsWith("cli");
      if (isSettings && !hasHole(text) && !FIRST_COMMANDS.test(cleaned(text))) continue;
      recorder.budget.spend(recorder.actions.length * 20);
      const pastesVariables = recorder.actions.some(
        (one) => one.kind === "query" && one.owner === action && one.tables.includes(ANY),
      );
      const path = recorder.resolve(typed, action.cwd);
      recordStartupText(effects, path, isSettings ? ANY : text, { within: [], pastesVariables });
    }
  }
}

/** It counts as a script that is not committed: a reason names its line, and what cannot be told of it is not ignored. */
function recordStartupText(effects: Effects, path: string, whole: string, source: Source): void {
  const { action, recorder } = effects;
  if (whole === ANY || whole.includes("\0")) {
    effects.doesMore = true;
    return recorder.query(unknownStatement(`${ANY} in ${path}, a start-up file that could not be read`), action);
  }
  const text = cleaned(whole);
  const from: Source = { ...source, within: [...source.within, path], isStartup: true };
  follow(effects, { path, text, isCommitted: false }, [], () => recordText(effects, { text }, from));
}

/** Newer versions of sqlite3 run an operand that names a script. */
function isSqliteScript({ action }: Effects, value: TracedText): boolean {
  const isScript = action.usualName === "sqlite3" && /^\S+\.(?:sql|txt)$/i.test(value.text);
  return isScript && action.line.operands.some((operand) => operand.value === value);
}

function recordGiven(effects: Effects, given: TracedText): void {
  if (!effects.uses.some(({ value }) => value === given)) return recordInput(effects);
  if (isSqliteScript(effects, given)) return;
  // bq joins its words into one query.
  const { usualName, line } = effects.action;
  const words = usualName === "bq" ? line.operandTexts(line.subcommands) : [];
  recordText(effects, words.length > 1 ? { ...given, text: words.join(" ") } : given, GIVEN);
  recordInputAfter(effects, given);
}

function recordInputAfter(effects: Effects, given: TracedText): void {
  const uses = effects.uses.filter(({ roles }) => roles.includes("sql") || roles.includes("sql-file"));
  if (uses.at(-1)?.value === given && uses.every(({ option = "" }) => PRELUDES.test(option))) recordInput(effects);
}

function recordInput(effects: Effects): void {
  const { stdin } = effects.invocation;
  // What was read from the disk shows the rules more, but a command is not allowed on the strength of it.
  if (!stdin || hasHole(stdin.text)) effects.doesMore = true;
  for (const text of inputTexts(effects)) recordText(effects, { ...stdin, text }, GIVEN);
  if (stdin && effects.doesMore && !isBlank(stdin)) effects.action.script = stdin.text;
}

function recordFile(effects: Effects, typed: string, source: Source): void {
  const { action, recorder } = effects;
  const { within } = source;
  const path = recorder.resolve(typed, action.cwd);
  if (path === "/dev/null") return;
  effects.doesMore = true;
  const unseen = (cause: string): void =>
    recorder.query(unknownStatement(`${ANY} in ${typed}, which ${cause}`), action);
  if (within.includes(path) || within.length >= MAX_INCLUDES) return unseen("is included without end");
  if (typed !== "-" && isRemote(action)) return unseen("is on another machine");
  if (source.isStartup) {
    const texts = startupTexts(effects, path);
    // The client goes on without a file that is missing.
    for (const text of texts) recordStartupText(effects, path, text, source);
    return;
  }
  for (const text of typed === "-" ? inputTexts(effects) : textsOf(effects, typed)) {
    recorder.budget.spend(20_000);
    if (text === ANY) unseen("is missing, unreadable or over 1 MB");
    else if (text.includes("\0")) unseen("is not text");
    else {
      const record = (script: TracedText): void =>
        recordText(effects, { text: script.text }, { within: [...within, path] });
      const isStored = typed !== "-" && recorder.written.contentOf(path) === undefined;
      if (!isStored || !followFile(effects, typed, record)) record({ text });
    }
  }
}

function recordText(effects: Effects, { text, provenance }: TracedText, source: Source): void {
  const { action, recorder } = effects;
  const dialect = dialectOf(action.usualName);
  const found = readSql(text, dialect, recorder.budget);
  const { isStartup, pastesVariables } = source;
  const statements = found.statements.filter((one) => !(isStartup && setsUpSession(one)));
  const isShortcut = (command: string): boolean => !pastesVariables && !hasHole(command) && SHORTCUT.test(command);
  const commands = found.commands.filter((one) => !(isStartup && (isShortcut(one) || one === ".output /dev/null")));
  let position = 0;
  for (const statement of statements) {
    if (recorder.trail?.isFollowed(text)) {
      position = Math.max(
        position,
        text.slice(position, position + MAX_GAP).indexOf(statement.text.slice(0, 12)) + position,
      );
      recorder.trail.reach(text, position++);
    }
    recorder.query(statement, action);
  }
  // MySQL's `\d` moves the ends of statements, some commands take the words after them, and a `;` may end a shell escape or belong to it.
  const isUnclear = dialect === "mysql" && commands.some((command) => /^\\[drCT]|;/.test(command));
  if (isUnclear) recorder.query(unknownStatement(ANY), action);
  const others = commands.filter((command) => isUnclear || !CLIENT_READS.test(command));
  const onlyReads = !hasHole(text) && statements.every(({ readonly }) => readonly);
  // DuckDB takes a file or a URL for a table.
  const hasFileTable = dialect === "duckdb" && statements.some(({ tables }) => /[./]|\bread_/.test(tables.join()));
  const mayNamePlaces = hasFileTable || !onlyReads || others.length > 0;
  const before = recorder.actions.length;
  for (const command of others) recordCommand(effects, { text: command, provenance }, source);
  effects.doesMore ||= !onlyReads || (isStartup ? recorder.actions.length > before : others.length > 0);
  // The strings in a file are mostly its rows.
  if (mayNamePlaces && source.within.length === 0) guessFromCode(effects, text);
}

function setsUpSession({ statement, readonly, tables }: Statement): boolean {
  return readonly === true && tables.length === 0 && (statement === "set" || statement === "pragma");
}

function recordCommand(effects: Effects, { text, provenance }: TracedText, source: Source): void {
  const { action, recorder } = effects;
  const unknown = (): void => recorder.query(unknownStatement(text.replace(/\s.*/s, " …")), action);
  const run = (script: string): void => runShell(effects, { text: script, provenance });
  const open = (kind: "read" | "write", file: string): void => {
    if (file.startsWith("|")) {
      run(file.slice(1));
      unknown();
    } else if (kind === "read") readFile(effects, expanded(file));
    else change(effects, "write", expanded(file), {});
  };
  const expanded = (file: string): string => file.replace(/^~(?=\/)/, () => recorder.folders.home);

  const shell = SHELL_ESCAPE.exec(text)?.[1];
  if (shell !== undefined) return run(shell);
  if (RECONNECTS.test(text)) effects.send(recorder.connect(UNKNOWN_ADDRESS, undefined, action), effects.provenance);
  if (/^\\copy\b/i.test(text)) {
    const [, way = "", isProgram, quoted, file = quoted] = COPIED.exec(text.slice(-MAX_GAP / 8)) ?? [];
    if (isProgram) run(file ?? ANY);
    else if (file && !/^p?std(?:in|out);?$/i.test(file)) open(way.toLowerCase() === "to" ? "write" : "read", file);
    return recordText(effects, { text: text.slice(1), provenance }, source);
  }
  if (PLAIN_PAGER.test(SETS_PAGER.exec(text)?.[1] ?? "")) return;
  if (text.startsWith("\\") && text.includes("`")) {
    for (const [, script = ""] of text.matchAll(/`([^`]*)`/g)) run(script);
    return unknown();
  }
  const [, isRelative, file] = INCLUDE.exec(text) ?? [];
  const output = OUTPUT.exec(text)?.slice(1).find(Boolean);
  if (file !== undefined) {
    const from = isRelative && source.within.at(-1);
    const path = from ? recorder.resolve(expanded(file), parentOf(from)) : expanded(file);
    open("read", path);
    if (!path.startsWith("|")) recordFile(effects, path, source);
  } else if (text.startsWith(".imp")) {
    const table = text.split(/\s+/).findLast((word) => !/^[-\d]/.test(word));
    recordText(effects, { text: `insert into ${table ?? ANY}` }, source);
  } else if (output !== undefined && !/^(?:stdout|stderr|off|:memory:)$/.test(output)) open("write", output);
  else if (hasHole(text) || (text.startsWith("\\set") && SPLITTING_VARIABLE.test(text.slice(4).trim()))) unknown();
  else if (output === undefined && !IDLE.some((commands) => commands.test(text))) unknown();
}
