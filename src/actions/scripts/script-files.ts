// The ways in which a command runs a file of code: `bash a.sh`, `./a.py`, `sh < a.sh` and `cat a.sh | sh`.
import type { Role } from "../../catalog/table.ts";
import { hasHole } from "../../text/holes.ts";
import type { Action } from "../action.ts";
import { isBlank, runShell, shellOf } from "../command/code.ts";
import type { Effects } from "../command/effects.ts";
import { isSystemProgram, programName } from "../command/program-name.ts";
import { syntaxOf } from "../command/syntax.ts";
import type { TracedText } from "../invocation.ts";
import { parentOf } from "../paths/resolve.ts";
import { follow, locate, openScript, seeThrough, textOf, type Runner, type ScriptFile } from "./follow.ts";

const LAUNCHERS = /\/(?:node_modules\/\.bin|vendor\/bin)\/[^/]+$/;
/** Their makers write them into a project, and all that they do is start the tool of that name. */
const TOOL_WRAPPERS = /\/(?:gradlew|mvnw)(?:\.bat|\.cmd)?$/;
const BUILT = /\/(?:dist|build|_build|\.build|out|target|obj|\.next|\.output)\//;
const INSTALLED = /\/(?:node_modules|site-packages)\//;
const SCRIPT_ENDING = /\.(?:(?:ba|z|k)?sh|py|[cm]?[jt]s|rb|pl|ps1)$/;
const SYSTEM_SHELL = /^(?!#!)|^#! ?\/(?:usr\/)?bin\/(?:env +)?(?:ba|da)?sh(?: -[eux]+)? *\n/;

/** A launcher that a package manager made stands for a program, as one on the `PATH` does. */
export function isInstalledProgram({ recorder }: Runner, path: string): boolean {
  if (LAUNCHERS.test(path)) return true;
  if (!/\/(?:bin|Scripts)\/[^/]+$/.test(path) || hasHole(path)) return false;
  return recorder.folders.files?.kind(`${parentOf(parentOf(path))}/pyvenv.cfg`) === "file";
}

/** Follows the file that an interpreter is given. `args` are its name and its arguments. */
export function followScript(
  effects: Effects,
  path: string,
  language: Role | undefined,
  args?: readonly TracedText[],
): boolean {
  const { line } = effects.action;
  if (language === "shell" ? line.has("-n") : language !== "code" || line.table.readonly) return false;
  if (isInstalledProgram(effects, path) || (language === "code" && INSTALLED.test(path))) return false;
  const endings = language === "code" && !SCRIPT_ENDING.test(path) ? ["", ".js", "/index.js", "/__main__.py"] : [""];
  const found = endings.map((ending) => path + ending).find((one) => locate(effects, one) !== undefined);
  const script = found === undefined ? undefined : openScript(effects, found);
  if (!script || !runScript(effects, script, language, args)) return false;
  const isOnlyScript = args !== undefined && line.table.wraps === "transparent" && !line.has("--login");
  if (language === "shell" && isOnlyScript && isSystemProgram(effects.action)) seeThrough(effects);
  return true;
}

/** Follows a program that is named by its path, in the language of its `#!` line. */
export function followProgram(effects: Effects): void {
  const { action, invocation, recorder } = effects;
  const typed = action.words[0] ?? "";
  // `uv run a.py` hands the file to Python, whatever its first line says.
  if (action.launcher?.usualName === "uv" && /\.pyw?$/.test(typed)) {
    followScript(effects, recorder.resolve(typed, invocation.cwd), "code", invocation.words);
    return;
  }
  // `python -m a.b` looks in the working folder first.
  if (action.launcher?.usualName === "python" && /^[\w.]+$/.test(typed)) {
    const module = recorder.resolve(typed.replaceAll(".", "/"), invocation.cwd);
    for (const ending of [".py", "/__main__.py"]) followScript(effects, module + ending, "code", invocation.words);
    return;
  }
  if (!/[\\/]/.test(typed) || isSystemProgram(action)) return;
  const path = recorder.resolve(typed, invocation.cwd);
  const real = isInstalledProgram(effects, path) ? undefined : locate(effects, path);
  if (real === undefined) return;
  const text = textOf(effects, real);
  const isCompiled = text === undefined ? BUILT.test(real) : text.includes("\0") && !text.startsWith("#!");
  const script = isCompiled && !SCRIPT_ENDING.test(real) ? undefined : openScript(effects, path);
  if (!script || (TOOL_WRAPPERS.test(path) && script.isCommitted)) return;
  const language = shellOf(effects) === "bash" ? languageOf(script) : "shell";
  if (runScript(effects, script, language, invocation.words) && language === "shell" && SYSTEM_SHELL.test(script.text))
    seeThrough(effects);
}

/** Without a `#!` line, the shell runs the text itself. */
export function languageOf({ text }: Pick<ScriptFile, "text">): "shell" | "code" {
  const words = /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/);
  const isShell = (word: string): boolean => syntaxOf(programName(word))?.table.interprets === "shell";
  return !words || words.some(isShell) ? "shell" : "code";
}

/** Follows the files that are an interpreter's input, and says whether they are all of it. */
export function followInput(effects: Effects, language: Role): boolean {
  const { stdin, stdinFile } = effects.invocation;
  const paths = stdinFile === undefined ? stdin && pipedFiles(stdin) : [stdinFile];
  const isStored = (path: string): boolean =>
    locate(effects, path) !== undefined && effects.recorder.written.contentOf(path) === undefined;
  if (!paths?.every(isStored)) return false;
  const { action } = effects;
  const args = [{ text: action.program }, ...action.line.operands.map(({ value }) => value)];
  return paths.map((path) => followScript(effects, path, language, args)).every(Boolean);
}

/** The files of a plain `cat`, where nothing else went into the text. */
export function pipedFiles(input: TracedText): string[] | undefined {
  if (!isBlank(input) || !input.provenance) return undefined;
  const sources = new Set([input.provenance]);
  const actions = new Set<Action>();
  for (const source of sources) {
    if (sources.size > 64) return undefined;
    for (const action of source.actions) if (action.kind !== "read") actions.add(action);
    for (const other of source.inputs) sources.add(other);
  }
  const [cat] = actions;
  if (actions.size !== 1 || cat?.kind !== "run" || cat.program !== "cat" || !isSystemProgram(cat)) return undefined;
  const { paths, line } = cat;
  return paths.length > 0 && paths.length === line.args.length ? paths.map(({ path }) => path) : undefined;
}

function runScript(
  effects: Effects,
  script: ScriptFile,
  language: Role | undefined,
  args: readonly TracedText[] | undefined,
): boolean {
  const code = { text: script.text };
  const words = args?.slice(1).map(({ text }) => text) ?? [];
  return follow(effects, script, words, () => {
    if (language === "shell") runShell(effects, code, args, args?.[0]?.text === effects.action.program);
    else recordCodeFile(effects, code, script.isCommitted || BUILT.test(script.path));
  });
}

/** The strings of a settled file are mostly messages and data, so only those count that it hands to a call. */
export function recordCodeFile(effects: Effects, code: TracedText, isSettled: boolean): void {
  const language = effects.invocation.analysers.languages.get("code");
  (effects.codeFiles ??= []).push({ text: code.text, isSettled });
  language?.recordFile?.(effects, code, isSettled);
}
