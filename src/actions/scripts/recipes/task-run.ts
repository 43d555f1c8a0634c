// What the readers of task files ask of the analysis. They load on demand, apart from it, and so import none of its code.
import { ANY } from "../../../text/holes.ts";
import type { CommandLine } from "../../command/command-line.ts";
import type { SettingsVariable } from "../../command/variables.ts";

/** One piece of a task, for a shell of its own. With a `#!` line it may be in another language. */
export interface Step {
  readonly path: string;
  readonly line: number;
  readonly task: string | undefined;
  readonly text: string;
  readonly cwd: string;
  readonly args?: readonly string[] | undefined;
  readonly env?: Readonly<Record<string, string>> | undefined;
}

/** One command of a task runner. Paths are absolute, and texts may have holes. */
export interface TaskRun {
  readonly program: string;
  readonly line: CommandLine;
  readonly cwd: string;
  /** The folder that the command starts in, before an option moves it. */
  readonly startCwd: string;
  /** Without subcommands. */
  readonly operands: readonly string[];
  /** A reader clears it when the runner does more than its steps show. */
  isWhole: boolean;
  /** Leaves out the options after this one of the line's operands, which belong to the task that it names. */
  endOptions(operand: number): void;
  has(option: string): boolean;
  values(option: string): string[];
  /** A variable that the call sets. */
  variable(name: string): string | undefined;
  /** A variable that the call sets or inherits. Ask only for one that picks a file, since the answer is logged. */
  setting(name: string): string | undefined;
  /** The paths in such a variable. If it is not known, or names a file that is not followed, the `allow` is withheld. */
  settingsFiles(name: SettingsVariable, separator?: RegExp): string[];
  /** Parses a text once in a call. */
  parsed(text: string, parse: () => unknown): unknown;
  resolve(path: string, folder: string): string;
  spend(units: number): void;
  /** Whether there is a file that may be read. */
  exists(path: string): boolean;
  /** Whether there is anything at all: also a folder, and also outside the project. */
  isThere(path: string): boolean;
  /** A folder and those above it, up to the project's root. */
  foldersUp(start: string): string[];
  /** The first of these files in a folder or above it, up to the project's root. */
  nearest(names: readonly string[], start?: string): string | undefined;
  entries(folder: string): readonly { readonly name: string; readonly kind: string }[];
  /** A step counts as committed only if all that was read for it is. */
  read(path: string): string | undefined;
  /** The text of a file that has no say in the steps. */
  peek(path: string): string | undefined;
  /** Of what was read so far, only this file has a say in later steps. */
  only(path: string): void;
  step(step: Step): void;
  /** Records a command that the runner starts from its own arguments. */
  command(words: readonly string[]): void;
  /** Records that something cannot be told, which withholds the `allow` unless the files are committed. */
  untold(path: string, line: number, cause: string): void;
}

export type TaskReader = (run: TaskRun) => void;

/** A task file that cannot be followed. The message completes "cannot be analysed: …", and quotes none of the file. */
export class Unreadable extends Error {
  readonly path: string;
  override readonly name = "Unreadable";

  constructor(path: string, cause: string) {
    super(cause);
    this.path = path;
  }

  /** Each bundle has its own copy of the class. */
  static is(error: unknown): error is Unreadable {
    return error instanceof Error && error.name === "Unreadable";
  }
}

const MAX_DEPTH = 64;

/** Visits each task once, after those that it depends on. */
export class TaskOrder {
  private readonly done = new Set<string>();
  private readonly open = new Set<string>();

  visit(path: string, key: string, run: () => void): void {
    if (this.open.has(key)) throw new Unreadable(path, "a task in it depends on itself");
    if (this.open.size >= MAX_DEPTH) throw new Unreadable(path, `its tasks are more than ${MAX_DEPTH} levels deep`);
    if (this.done.has(key)) return;
    this.open.add(key);
    run();
    this.open.delete(key);
    this.done.add(key);
  }
}

/** Stands for a value that cannot be told. To the shell it is a variable that nobody has set. */
export const UNTOLD = "${untold_value}";
/** Stands for no text, in a value that is only a guess. */
export const UNSURE = "${untold_guess}";
/** Commands whose output is a plain word. */
const PRINTS_WORD =
  /^(?:pwd|nproc|uname(?: -[smr])?|id -[ug]|date(?: -u)? ['"]?\+(?:%[YymdHMSFTs]|[\w:.-])+['"]?|git rev-parse(?: --short(?:=\d+)?)? HEAD)$/;

/** Whether a text has a part that the runner pastes in and that cannot be told, so that it may be any code. */
export function hasUntold(text: string): boolean {
  return text.includes("${untold_");
}

/** Stands for a command's output. The shell's own notation keeps track of where the text came from. */
export function outputOf(command: string): string {
  return PRINTS_WORD.test(command.trim()) ? `$(${command})` : `$(${UNSURE}${command})`;
}

/** A value that the runner quotes for the shell, so that it is one word even if it cannot be told. */
export function quoted(value: string): string {
  return hasUntold(value) || value.includes("${") ? '"${quoted_value}"' : shellWord(value);
}

export function shellWord(text: string): string {
  return /^[\w./:=@%+,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Whether a shell's arguments are only options such as `-eu -o pipefail -c`, so that it runs the step and nothing else. */
export function areOnlyOptions(args: string): boolean {
  return /^(?:\s*(?:-[a-z]*o\s+\w+|--?[a-z]+))*\s*$/i.test(args);
}

/** Whether a command is a shell with only such options. */
export function isUsualShell(command: string): boolean {
  const args = /^(?:\/usr)?(?:\/bin\/)?(?:env )?(?:ba|z)?sh(\s.*|)$/s.exec(command)?.[1];
  return args !== undefined && areOnlyOptions(args);
}

export function lineAt(text: string, position: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < position; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** Whether a name fits a pattern whose `*` takes any text. */
export function fits(pattern: string, name: string): boolean {
  const [first = "", ...rest] = pattern.split(/\*+/);
  const last = rest.pop();
  if (last === undefined) return pattern === name;
  let at = name.startsWith(first) ? first.length : -1;
  for (const part of rest) at = at < 0 || !name.includes(part, at) ? -1 : name.indexOf(part, at) + part.length;
  return at >= 0 && name.length - at >= last.length && name.endsWith(last);
}

/** The paths that a glob names, where `**` takes any folders but hidden ones, dependencies and those deep in a package. */
export function pathsFitting(run: TaskRun, glob: string, folder: string): string[] {
  const walk = (path: string, names: readonly string[], depth: number): string[] => {
    const [name, ...rest] = names;
    if (name === undefined) return [path];
    if (!name.includes("*")) return walk(run.resolve(name, path), rest, depth);
    const entries = run.entries(path).filter((entry) => !/^(?:\.|node_modules$)/.test(entry.name));
    if (name !== "**")
      return entries.flatMap((entry) => (fits(name, entry.name) ? walk(`${path}/${entry.name}`, rest, depth) : []));
    const folders = depth < 3 ? entries.filter(({ kind }) => kind === "folder") : [];
    const isInPackage = depth > 0 || (path !== folder && entries.some((entry) => entry.name === "package.json"));
    const below = folders.flatMap((entry) => walk(`${path}/${entry.name}`, names, isInPackage ? depth + 1 : 0));
    return [...walk(path, rest, depth), ...below];
  };
  return walk(glob.startsWith("/") ? "/" : folder, glob.split("/").filter(Boolean), 0);
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

export type Fields = Readonly<Record<string, unknown>>;

/** A parsed table, or an empty one for any other value. */
export function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Fields) : {};
}

/** A list, or one value as a list. */
export function itemsOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function textsOf(value: unknown): string[] {
  return itemsOf(value).filter((item) => typeof item === "string");
}

/** An environment, with a hole for each value that is still to be expanded. */
export function told(env: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value.includes("$") ? ANY : value]));
}
