import { ANY, hasHole } from "../../../text/holes.ts";
import type { TracedText } from "../../invocation.ts";
import { windowsVariable } from "../../paths/windows.ts";
import { elementOf, EMPTY, NUMBER, unknownWords } from "../values.ts";
import type { Shell } from "./shell.ts";
import { blur, CWD, INHERITED, optionKey, UNSET, widened, type Binding } from "./variable.ts";

const DEFAULT_SEPARATORS = " \t\n";

const NUMERIC = /^(?:[$?!]|S?RANDOM|E?UID|PPID|BASHPID|LINENO|SECONDS|EPOCHSECONDS|SHLVL|OPTIND|HISTCMD|PIPESTATUS)$/;
// The shell fills these with text from the call itself, whatever was assigned to them.
const ECHOES = /^(?:_|BASH_(?:REMATCH|COMMAND|EXECUTION_STRING|ARGV0?|SOURCE|ALIASES|CMDS)|FUNCNAME|DIRSTACK|COPROC)$/;

/** The alternative that holds in this branch. Later reads in the same command get the same one. */
export function chooseBinding(shell: Shell, name: string): Binding {
  const variable = shell.get(name);
  if (!variable) return INHERITED;
  if (variable.alternatives.length === 1) return variable.alternatives[0] ?? UNSET;
  const binding = variable.alternatives[shell.choose(variable.alternatives.length) ?? -1];
  if (!binding) return blur(widened(variable).alternatives);
  shell.set(name, { name, alternatives: [binding], attributes: variable.attributes });
  return binding;
}

export function isEchoed(name: string): boolean {
  return ECHOES.test(name);
}

export function readItems(shell: Shell, name: string): readonly TracedText[] {
  const script = name === "BASH_SOURCE" ? shell.recorder.trail?.current : undefined;
  if (script && script.task === undefined) return [{ text: script.path }];
  if (isEchoed(name)) return [unknownWords([{ text: ANY, provenance: shell.echoed?.get(name) }])];
  if (NUMERIC.test(name)) return [NUMBER];
  const binding = chooseBinding(shell, name);
  if (binding !== INHERITED) {
    for (const item of binding.items) shell.budget.spend(20 + 2 * item.text.length);
    return binding.items;
  }
  const known = inheritedText(shell, name);
  return known === undefined ? [unknownWords([])] : [{ text: known }];
}

function inheritedText(shell: Shell, name: string): string | undefined {
  const { folders } = shell.recorder;
  switch (name) {
    case "HOME":
      return folders.home;
    case "TMPDIR":
      return folders.tmp;
    case "CLAUDE_PROJECT_DIR":
      return folders.project;
    case "PWD":
      return currentFolder(shell);
    case "IFS":
      return DEFAULT_SEPARATORS;
    default:
      // Git Bash has Windows' variables in capitals.
      return name === name.toUpperCase() ? windowsVariable(name, folders) : undefined;
  }
}

export function readValue(shell: Shell, name: string): TracedText {
  return elementOf(readItems(shell, name), 0) ?? EMPTY;
}

export function currentFolder(shell: Shell): string {
  return chooseBinding(shell, CWD).items[0]?.text ?? ANY;
}

/** The characters of `IFS`, if they are known. */
export function separators(shell: Shell): string | undefined {
  if (!shell.get("IFS")) return DEFAULT_SEPARATORS;
  const text = readItems(shell, "IFS")[0]?.text ?? DEFAULT_SEPARATORS;
  return hasHole(text) || text.length > 64 ? undefined : text;
}

/** Whether the call may have turned a shell option on. */
export function hasOption(shell: Shell, name: string): boolean {
  return shell.get(optionKey(name)) !== undefined;
}
