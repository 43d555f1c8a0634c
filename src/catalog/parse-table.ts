// The one reader of the catalog's notation. It turns a `Table` as it is written into a `ParsedTable`, in which lists
// are arrays, roles are known to exist, and options go by their usual names. So
//
//   { options: "-o|--output=write", operands: "read*", when: { "-o": { readonly: false } } }
//
// gets an option with the role `write`, a slot that takes many files, and a variant that `--output` switches on.
// Subcommands stay as they are written until one is used. A new key is a line in `Table` and a row in `READERS`.
import { isList, isRecord } from "../text/json.ts";
import {
  entriesOf,
  PRINTED,
  REGISTRIES,
  RESOURCE_NAMES,
  ROLES,
  STORED_SETTINGS,
  wordsOf,
  type InstallTable,
  type NamedTable,
  type Role,
  type Table,
  type Tables,
} from "./table.ts";

export interface Option {
  /** Its first long name, or else its first. */
  readonly name: string;
  readonly names: readonly string[];
  readonly values: 0 | 1 | 2;
  /** Its value counts only when attached. */
  readonly optional: boolean;
  readonly roles: readonly Role[];
  readonly unsafe: boolean;
}

/** A place for an operand. */
export interface Slot {
  readonly roles: readonly Role[];
  readonly many: boolean;
  readonly unsafe: boolean;
}

export interface ParsedVariant {
  /** Any of these switches it on: one with a `value` only if that is the last that it is given. */
  readonly options: readonly { readonly name: string; readonly value: string | undefined }[];
  readonly changes: Partial<ParsedTable>;
}

/** Always, or when the command has one of these words as an option or an operand. */
export type Occasion = boolean | readonly string[];

/** Each word and each option is a choice of names. */
export interface Phrase {
  readonly words: readonly (readonly string[])[];
  readonly options: readonly (readonly string[])[];
}

const INSTALL_PHRASES = ["adds", "restores", "runs", "creates", "imports", "contacts", "syncs"] as const;
const INSTALL_OPTIONS = [
  "packageOptions",
  "extraOptions",
  "listOptions",
  "versionOptions",
  "localOptions",
  "sources",
] as const;

export type Installs = Pick<InstallTable, "manager" | "registry" | "prefersLocal"> &
  Readonly<Record<(typeof INSTALL_PHRASES)[number], readonly Phrase[]>> &
  Readonly<Record<(typeof INSTALL_OPTIONS)[number], readonly string[]>>;

/** Its own options, and those of the commands above it. */
export interface OptionScope {
  readonly options: ReadonlyMap<string, Option>;
  readonly parent: OptionScope | undefined;
}

type Reader = (value: unknown, scope: OptionScope) => unknown;
type Key = keyof typeof READERS;
type ParsedKeys = { readonly [K in Key]?: ReturnType<(typeof READERS)[K]> };

export interface ParsedTable extends Omit<ParsedKeys, "operands">, OptionScope {
  /** With the commands above it, as in `git push`. */
  readonly path: string;
  readonly parent: ParsedTable | undefined;
  readonly operands: readonly Slot[];
}

const READERS = {
  operands: slots,
  otherwise: text,
  prefersInput: flag,
  readonly: oneOf<boolean | "always">(true, false, "always"),
  harmless: (value, scope) =>
    members(value, (key, shape) => ({
      /** Undefined for the operands. */
      option: key === "operands" ? undefined : usualName(key, scope),
      shape: regex(shape),
    })),
  recast: (value, scope): ReadonlyMap<string, readonly Role[]> =>
    new Map(pairs(value, "=").map(([option, given]) => [usualName(option, scope), roles(given)])),
  leading: flag,
  beside: text,
  recursive: flag,
  follows: flag,
  skips: (value) => words(value).map(oneOf("hidden", "ignored", "untracked")),
  excludes: oneOf("names", "paths"),
  typeOption: (value, scope) => (value === "" ? undefined : usualName(text(value), scope)),
  when: (value, scope): readonly ParsedVariant[] =>
    members(value, (key, variant) => ({
      options: words(key).map((word) => {
        const [name = "", given] = word.split("=");
        return { name: usualName(name, scope), value: given };
      }),
      changes: variantOf(variant, scope),
    })),
  implies: (value, scope) =>
    members(value, (cause, implied) => ({
      cause,
      /** Undefined where the cause is a glob for an operand. */
      options: /^[-/]/.test(cause) ? usualNames(cause, scope) : undefined,
      implied: usualNames(implied, scope),
    })),
  commands: (value): ReadonlyMap<string, NamedTable> => entriesOf(record(value) as Tables),
  shortcuts: (value): ReadonlyMap<string, readonly string[]> =>
    new Map(members(value, (name, full) => [name, words(full)] as const)),
  abbreviates: flag,
  joinsSwitches: flag,
  switchValues: words,
  groups: words,
  settings: (value) => members(value, (keys, given) => ({ keys: wordsOf(keys.toLowerCase()), roles: roles(given) })),
  syntax: oneOf("gnu", "words", "bare", "find", "none", "slash"),
  wraps: oneOf("transparent", "elevated", "remote"),
  sharesFolder: flag,
  feeds: oneOf("input", "names"),
  repeats: occasion,
  detaches: occasion,
  dropsVariables: flag,
  conceals: flag,
  formats: flag,
  sources: words,
  wholeProject: flag,
  expands: flag,
  argumentFiles: flag,
  repeatsWords: flag,
  showsVariables: flag,
  interprets: oneOf("shell", "code", "sql"),
  runsJavaScript: flag,
  prompts: flag,
  prints: (value, scope) => {
    const [kind, ...options] = words(value);
    return { kind: oneOf(...PRINTED)(kind), options: options.map((name) => usualName(name, scope)) };
  },
  scheme: text,
  method: text,
  crawls: occasion,
  urlRanges: flag,
  also: (value) => pairs(value, ":").map(([given, text]) => ({ roles: roles(given), text })),
  implicit: (value, scope): ReadonlyMap<string, readonly string[]> =>
    new Map(members(value, (option, source) => [usualName(option, scope), words(source).map(valueSource)] as const)),
  inherits: words,
  destroys: phrases,
  target: (value): readonly (readonly string[])[] =>
    commandList(value)
      .filter((sources) => sources.length > 0)
      .map((sources) => sources.map(targetSource)),
  switches: (value) =>
    members(value, (commands, change) => {
      const [setting, from = "operand"] = words(change);
      return { phrases: phrases(commands), setting: oneOf(...STORED_SETTINGS)(setting), from };
    }),
  installs,
  gate: oneOf("changes", "rewrites", "checks", "lists", "reports"),
  secrets: patternsByCommand,
  secretInput: patternsByCommand,
  filters: flag,
  stores: occasion,
  risky: flag,
  takesFolders: flag,
  purpose: oneOf("read", "fetch"),
  alike: (value) => (isList(value) ? value : expected("a list", value)).map(commandList),
  sameOperands: (value) => words(value).map((group) => group.split("|")),
} satisfies Record<Exclude<keyof Table, "options">, Reader>;

/** A subcommand has these from the command above it, unless it sets them. */
const INHERITED = [
  "syntax",
  "switchValues",
  "implicit",
  "inherits",
  "destroys",
  "target",
  "switches",
  "installs",
  "repeats",
  "detaches",
  "runsJavaScript",
  "stores",
  "risky",
] as const;
/** These decide how a command line is read, and so which variants apply. */
const FIXED = ["options", "commands", "groups", "when", "implies", "settings", "syntax"];

export const TABLE_KEYS: readonly string[] = ["options", ...Object.keys(READERS)];

/** Every table has every key, in one order: V8 reads objects of one shape much faster than those of hundreds. */
const BLANK = Object.fromEntries(["path", "parent", ...TABLE_KEYS].map((key) => [key, undefined])) as ParsedKeys;

/** What is wrong in a table, and under which keys. */
export class TableFault extends Error {
  readonly fault: string;
  readonly keys: readonly string[];

  constructor(message: string, cause: unknown, key?: string) {
    super(message, { cause });
    const inner = cause instanceof TableFault ? cause : { fault: (cause as Error).message, keys: [] };
    this.fault = inner.fault;
    this.keys = key === undefined ? inner.keys : [key, ...inner.keys];
  }
}

/** Throws an error that names the table, the key and the fault. */
export function parseTable({ name, table }: NamedTable, parent?: ParsedTable): ParsedTable {
  const path = parent ? `${parent.path} ${name}` : name;
  try {
    const { options = "", ...others } = record(table);
    const scope = { options: inKey("options", () => optionsOf(options)), parent };
    const inherited: Record<string, unknown> = {};
    for (const key of INHERITED) if (parent?.[key] !== undefined) inherited[key] = parent[key];
    return Object.assign({ ...BLANK }, { path, operands: [], ...scope }, inherited, keysOf(others, scope));
  } catch (cause) {
    throw new TableFault(`The table of \`${path}\` is malformed: ${(cause as Error).message}.`, cause);
  }
}

export function findOption({ options, parent }: OptionScope, name: string): Option | undefined {
  const found = options.get(name) ?? (parent && findOption(parent, name));
  return found ?? (name[0] === "+" ? options.get("+*") : undefined);
}

const variedTables = new WeakMap<ParsedTable, Map<ParsedVariant, ParsedTable>>();

/** A table with a variant's changes. */
export function varied(table: ParsedTable, variant: ParsedVariant): ParsedTable {
  let known = variedTables.get(table);
  if (!known) variedTables.set(table, (known = new Map<ParsedVariant, ParsedTable>()));
  let changed = known.get(variant);
  if (!changed) known.set(variant, (changed = Object.assign({}, table, variant.changes)));
  return changed;
}

export function hasOperand({ operands }: ParsedTable, role: Role): boolean {
  return operands.some((slot) => slot.roles.includes(role));
}

function keysOf(written: Readonly<Record<string, unknown>>, scope: OptionScope): ParsedKeys {
  const parsed: Record<string, unknown> = {};
  for (const key in written) {
    if (!Object.hasOwn(READERS, key)) {
      const unknown = new Error(`there is no key \`${key}\``);
      throw new TableFault(unknown.message, unknown, key);
    }
    // The hook reads the tables as JSON, where such a key is absent.
    if (written[key] !== undefined)
      parsed[key] = inKey(key, () => (READERS[key as Key] as Reader)(written[key], scope));
  }
  return parsed;
}

function variantOf(value: unknown, scope: OptionScope): Partial<ParsedTable> {
  const fixed = FIXED.find((key) => key in record(value));
  if (fixed) throw new Error(`an option cannot change \`${fixed}\``);
  return keysOf(record(value), scope);
}

function inKey<T>(key: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new TableFault(`in \`${key}\`, ${(cause as Error).message}`, cause, key);
  }
}

function optionsOf(value: unknown): Map<string, Option> {
  const options = new Map<string, Option>();
  for (const entry of words(value)) {
    const [, unsafe, list, takes, given] = /^(!?)([^=]+)(=[=?]?|)(.*)$/.exec(entry) ?? [];
    if (list === undefined) throw new Error(`\`${entry}\` has no name`);
    const names = list.split("|");
    const option: Option = {
      name: names.find((name) => name.startsWith("--")) ?? names[0] ?? list,
      names,
      values: takes === "" ? 0 : takes === "==" ? 2 : 1,
      optional: takes === "=?",
      roles: roles(given),
      unsafe: unsafe === "!",
    };
    for (const name of names) {
      if (options.has(name)) throw new Error(`\`${name}\` is listed twice`);
      options.set(name, option);
    }
  }
  return options;
}

function slots(value: unknown): readonly Slot[] {
  const all = words(value).map((slot) => ({
    roles: roles(slot.replace(/^!|\*$/g, "")),
    many: slot.endsWith("*"),
    unsafe: slot.startsWith("!"),
  }));
  if (all.filter(({ many }) => many).length > 1) throw new Error("only one operand may end in `*`");
  return all;
}

function roles(value: unknown): readonly Role[] {
  const all = (value === "" ? [] : text(value).split("+")) as Role[];
  for (const role of all) if (!ROLES.includes(role)) throw new Error(`there is no role \`${role}\``);
  return all;
}

function usualName(name: string, scope: OptionScope): string {
  const usual = name === "--" ? name : findOption(scope, name)?.name;
  if (usual === undefined) throw new Error(`\`${name}\` is not among its options`);
  return usual;
}

function usualNames(value: unknown, scope: OptionScope): readonly string[] {
  return words(value).map((name) => usualName(name, scope));
}

function valueSource(word: string): string {
  return word.startsWith("$") ? word : oneOf("kube-context")(word);
}

function targetSource(word: string): string {
  if (word.startsWith(">")) return `>${oneOf(...STORED_SETTINGS)(word.slice(1))}`;
  if (/^[-$=?^@]/.test(word)) return word;
  return oneOf("hosts", "operand", "operand2", "operands", ...RESOURCE_NAMES, ...STORED_SETTINGS)(word);
}

function phrases(value: unknown): readonly Phrase[] {
  return commandList(value).map((phrase) => ({
    words: phrase.filter((word) => !word.startsWith("-")).map((word) => word.split("|")),
    options: phrase.filter((word) => word.startsWith("-")).map((word) => word.split("|")),
  }));
}

function installs(value: unknown): Installs {
  const { manager, registry, prefersLocal = false, ...lists } = record(value);
  const parsed: Record<string, unknown> = {
    manager: text(manager),
    registry: oneOf(...REGISTRIES)(registry),
    prefersLocal: flag(prefersLocal),
  };
  for (const key of INSTALL_PHRASES) parsed[key] = lists[key] === undefined ? [] : phrases(lists[key]);
  for (const key of INSTALL_OPTIONS) parsed[key] = words(lists[key] ?? "");
  for (const key in lists) if (!Object.hasOwn(parsed, key)) throw new Error(`there is no key \`${key}\``);
  return parsed as Installs;
}

function occasion(value: unknown): Occasion {
  return typeof value === "boolean" ? value : words(value);
}

function commandList(value: unknown): (readonly string[])[] {
  return text(value).split(",").map(wordsOf);
}

function patternsByCommand(value: unknown): { command: string; isPrefix: boolean; pattern: RegExp }[] {
  return members(value, (commands, written) => {
    const pattern = regex(written);
    return commandList(commands).map((each) => {
      const name = each.join(" ");
      return { command: name.replace(/\*$/, ""), isPrefix: name.endsWith("*"), pattern };
    });
  }).flat();
}

/** Words that each have two parts, such as `write:.`. */
function pairs(value: unknown, separator: string): (readonly [string, string])[] {
  return words(value).map((word) => {
    const at = word.indexOf(separator);
    if (at < 0) throw new Error(`\`${word}\` needs a \`${separator}\``);
    return [word.slice(0, at), word.slice(at + 1)];
  });
}

/** A regex that has been through JSON is its `source` and `flags`. */
function regex(value: unknown): RegExp {
  const { source, flags } = value instanceof RegExp ? value : record(value);
  return new RegExp(text(source), text(flags));
}

function members<T>(value: unknown, read: (key: string, member: unknown) => T): readonly T[] {
  return Object.entries(record(value)).map(([key, member]) => {
    try {
      return read(key, member);
    } catch (cause) {
      throw new TableFault((cause as Error).message, cause, key);
    }
  });
}

function words(value: unknown): readonly string[] {
  return wordsOf(text(value));
}

function oneOf<const T>(...choices: readonly T[]): (value: unknown) => T {
  return (value) => (choices.includes(value as T) ? (value as T) : expected(`one of ${choices.join(", ")}`, value));
}

function flag(value: unknown): boolean {
  return typeof value === "boolean" ? value : expected("true or false", value);
}

function text(value: unknown): string {
  return typeof value === "string" ? value : expected("a text", value);
}

function record(value: unknown): Readonly<Record<string, unknown>> {
  return isRecord(value) ? value : expected("keys with values", value);
}

function expected(what: string, value: unknown): never {
  throw new Error(`expected ${what}, and found \`${isList(value) ? "a list" : String(value)}\``);
}
