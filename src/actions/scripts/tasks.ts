// Follows a task runner into the steps of its task. A reader for each runner turns its files into `Step`s, each a piece
// of shell with its file and line, and this file records them.
import { hasHole } from "../../text/holes.ts";
import { runShell } from "../command/code.ts";
import type { Effects } from "../command/effects.ts";
import { innerContext, launch } from "../command/launch.ts";
import { isSystemProgram } from "../command/program-name.ts";
import { settingsVariable, variableOf, type SettingsVariable } from "../command/variables.ts";
import type { TracedText } from "../invocation.ts";
import { isInside, parentOf } from "../paths/resolve.ts";
import { cleaned, follow, locate, openScript, refuse, seeThrough, textOf, type ScriptFile } from "./follow.ts";
import { composerScripts, denoTasks } from "./other-manifests.ts";
import { nodeRun, packageRunner, PACKAGE_RUNNERS } from "./package-runners.ts";
import { justRecipes, makeRecipes } from "./recipes/plain-recipes.ts";
import { hasUntold, Unreadable, UNSURE, type Step, type TaskReader, type TaskRun } from "./recipes/task-run.ts";
import { miseTasks, taskfileTasks } from "./recipes/structured-recipes.ts";
import { languageOf, recordCodeFile } from "./script-files.ts";

/** The readers load when first used, so each is named only inside a function. */
const READERS = new Map<string, TaskReader>([
  ...PACKAGE_RUNNERS.map((name) => [name, packageRunner] as const),
  ["node", nodeRun],
  ["deno", denoTasks],
  ["composer", composerScripts],
  ["make", (run) => makeRecipes(run)],
  ["just", (run) => justRecipes(run)],
  ["mise", (run) => miseTasks(run)],
  ["task", (run) => taskfileTasks(run)],
]);

const SHELL_SYNTAX = /[;&|$`<>\n]/;

export function followTask(effects: Effects): void {
  const { action, recorder } = effects;
  const read = READERS.get(action.usualName);
  if (!read || !recorder.folders.files || recorder.guessing) return;
  // `npm run` only lists the scripts, and `just --list` the recipes.
  if (action.line.table.readonly && !effects.doesMore) return;
  const run = new RecordedRun(effects);
  try {
    read(run);
  } catch (error) {
    if (!Unreadable.is(error)) throw error;
    refuse(effects, error.path, error.message);
    return;
  }
  if (run.isWhole && run.steps > 0 && isSystemProgram(action) && !action.words.some(hasHole)) seeThrough(effects);
}

class RecordedRun implements TaskRun {
  readonly effects: Effects;
  readonly program: string;
  readonly line: TaskRun["line"];
  readonly startCwd: string;
  cwd: string;
  readonly operands: readonly string[];
  isWhole = true;
  steps = 0;
  private flags: TaskRun["line"]["flags"];
  private readonly opened = new Map<string, ScriptFile | undefined>();
  /** The files that have a say in the steps. */
  private sources: ScriptFile[] = [];

  constructor(effects: Effects) {
    const { line, cwd } = effects.action;
    this.effects = effects;
    this.program = effects.action.usualName;
    this.line = line;
    this.flags = line.flags;
    this.startCwd = effects.invocation.cwd;
    this.cwd = cwd;
    this.operands = line.operands.slice(line.subcommands).map(({ value }) => value.text);
  }

  endOptions(operand: number): void {
    const moves = (): string[] =>
      this.flags.flatMap(({ option, value }) => (option?.roles.includes("cwd") && value ? value.text : []));
    const before = moves().length;
    this.flags = this.flags.filter(({ position }) => position <= operand);
    if (moves().length < before) this.cwd = moves().reduce((cwd, path) => this.resolve(path, cwd), this.startCwd);
  }

  has(option: string): boolean {
    return this.flags.some(({ name }) => name === option);
  }

  values(option: string): string[] {
    return this.flags.flatMap(({ name, value }) => (name === option && value ? value.text : []));
  }

  variable(name: string): string | undefined {
    return this.effects.action.env.get(name)?.text;
  }

  setting(name: string): string | undefined {
    return variableOf(this.effects.action, name, this.effects.recorder.folders);
  }

  settingsFiles(name: SettingsVariable, separator?: RegExp): string[] {
    const { action, recorder } = this.effects;
    const value = settingsVariable(action, name, recorder);
    if (!value || hasHole(value)) return [];
    const paths = (separator ? value.split(separator) : [value])
      .filter(Boolean)
      .map((one) => this.resolve(one, this.cwd));
    if (paths.some((path) => path.includes("/~") || (this.isThere(path) && !this.exists(path))))
      recorder.withholdAllow(action.words.join(" "), `${name} names a file outside the project`);
    return paths;
  }

  parsed(text: string, parse: () => unknown): unknown {
    const { parsed } = this.effects.recorder.scripts;
    if (!parsed.has(text)) parsed.set(text, parse());
    return parsed.get(text);
  }

  resolve(path: string, folder: string): string {
    return this.effects.recorder.resolve(path, folder);
  }

  spend(units: number): void {
    this.effects.recorder.budget.spend(units);
  }

  exists(path: string): boolean {
    return locate(this.effects, path) !== undefined || this.written(path) !== undefined;
  }

  isThere(path: string): boolean {
    const { folders, written } = this.effects.recorder;
    return written.contentOf(path) !== undefined || (!hasHole(path) && folders.files?.kind(path) !== undefined);
  }

  foldersUp(start: string): string[] {
    const { project } = this.effects.recorder.folders;
    const folders = [start];
    for (let at = start; !isInside(project, at) && parentOf(at) !== at;) folders.push((at = parentOf(at)));
    return folders;
  }

  nearest(names: readonly string[], start = this.cwd): string | undefined {
    const paths = this.foldersUp(start).flatMap((folder) => names.map((name) => `${folder}/${name}`));
    return paths.find((path) => this.exists(path));
  }

  entries(folder: string): readonly { name: string; kind: string }[] {
    const { files } = this.effects.recorder.folders;
    this.spend(100_000);
    return (hasHole(folder) ? undefined : files?.list(folder)) ?? [];
  }

  read(path: string): string | undefined {
    if (!this.opened.has(path)) {
      const text = this.written(path);
      const script = text === undefined ? openScript(this.effects, path) : { path, text, isCommitted: false };
      if (!script && this.exists(path)) this.isWhole = false;
      if (this.effects.recorder.written.contentOf(path)) this.isWhole = false;
      this.opened.set(path, script);
      if (script) this.sources.push(script);
    }
    return this.opened.get(path)?.text;
  }

  peek(path: string): string | undefined {
    const real = locate(this.effects, path);
    return this.written(path) ?? (real === undefined ? undefined : textOf(this.effects, real));
  }

  command(words: readonly string[]): void {
    launch(
      this.effects,
      words.map((text) => ({ text })),
      false,
    );
  }

  only(path: string): void {
    this.sources = [this.opened.get(path) ?? []].flat();
  }

  step({ path, task, line, text: pasted, cwd, args = [], env }: Step): void {
    const { effects } = this;
    const text = pasted.replaceAll(UNSURE, "");
    if (hasUntold(pasted)) {
      this.untold(path, line, "it pastes a value that cannot be told into a command");
      // However settled the file is, that value may come from the call.
      if (effects.action.words.some((word) => SHELL_SYNTAX.test(word)))
        refuse(effects, path, "it may paste an argument into a command, as code");
    }
    const sources = [...this.sources];
    const passage = {
      path,
      task,
      line,
      text,
      get isCommitted() {
        return sources.every((source) => source.isCommitted);
      },
    };
    const words: TracedText[] = [{ text: path }, ...args.map((arg) => ({ text: arg }))];
    this.steps++;
    const isDone = follow(effects, passage, args, () => {
      if (languageOf(passage) === "code") {
        this.isWhole = false;
        return recordCodeFile(effects, { text }, passage.isCommitted);
      }
      const context = innerContext(effects);
      const own = Object.entries(env ?? {}).map(([name, value]) => [name, { text: value }] as const);
      const inner = { ...context, cwd, env: own.length > 0 ? new Map([...context.env, ...own]) : context.env };
      runShell(effects, { text }, words, false, inner);
    });
    this.isWhole &&= isDone;
  }

  untold(path: string, line: number, cause: string): void {
    const { effects } = this;
    const isCommitted = this.sources.every((source) => source.isCommitted);
    this.isWhole = false;
    follow(effects, { path, line, text: "", isCommitted }, [cause], () =>
      effects.recorder.unknown(effects.action.words.join(" "), cause, undefined, true),
    );
  }

  /** What the same call has put there, if that is known. */
  private written(path: string): string | undefined {
    const text = this.effects.recorder.written.contentOf(path)?.text;
    return text === undefined || hasHole(text) ? undefined : cleaned(text);
  }
}
