import { runCommand } from "../../command/run-command.ts";
import { NO_VARIABLES } from "../../environment.ts";
import type { TracedText } from "../../invocation.ts";
import { builtinOf, leavesStdin, printsNothing, runBuiltin, type Builtin } from "../builtins/builtin.ts";
import { expandBracedAssignment, expandWord } from "../expand/words.ts";
import type { Assignment, Command } from "../parse.ts";
import { chooseBinding, currentFolder } from "../state/read.ts";
import type { Shell, ShellState } from "../state/shell.ts";
import {
  eitherVariable,
  EXPORTED,
  functionKey,
  INHERITED,
  MAYBE_EXPORTED,
  SUCCEEDED,
  UNSET,
  type ShellFunction,
} from "../state/variable.ts";
import { remember } from "../state/write.ts";
import { concat, provenanceOf, UNKNOWN, unknownFrom } from "../values.ts";
import { applyAssignment, expandAssignment, type ExpandedAssignment } from "./assignments.ts";
import { callFunction } from "./functions.ts";
import { showForBuiltin, trace } from "./messages.ts";
import { redirectShell, withRedirects } from "./redirects.ts";
import { finishWaiting } from "./subshell.ts";

// A POSIX shell keeps the assignments that stand before these.
const SPECIAL_BUILTINS =
  /^(?:[:.]|source|eval|exec|exit|export|readonly|return|break|continue|set|shift|trap|unset|times)$/;

/** A simple command once its words are expanded. */
interface Expanded {
  readonly words: readonly TracedText[];
  readonly typed: string | undefined;
  readonly written: Command;
  readonly builtin: Builtin | undefined;
}

/** Adds the command's words to `words`. */
export function runSimpleCommand(shell: Shell, node: Command, words: TracedText[] = []): ShellState {
  shell.budget.spend(500 + 30 * node.suffix.length);
  const { expansions } = shell;
  const waiting = shell.waiting.length;
  const start = shell.recorder.actions.length;
  let typed = "";
  let settings: Map<TracedText, ExpandedAssignment> | undefined;
  if (node.name) {
    currentFolder(shell);
    typed = node.name.text;
    expandWord(shell, node.name, words);
  }
  for (const arg of node.args) {
    typed += ` ${arg.text}`;
    if (arg.type === "Word") expandWord(shell, arg, words);
    else if (!expandBracedAssignment(shell, arg, words)) {
      const setting = expandAssignment(shell, arg, words[1]?.text.startsWith("-") && words[1].text.includes("A"));
      const word = concat([{ text: `${setting.name}${setting.append ? "+" : ""}=` }, setting.value]);
      words.push(word);
      (settings ??= new Map<TracedText, ExpandedAssignment>()).set(word, setting);
    }
  }

  const { redirects } = node;
  const builtin = builtinOf(words, settings, redirects.length > 0);
  const command: Expanded = {
    words,
    typed: shell.expansions === expansions ? typed : undefined,
    written: node,
    builtin,
  };
  let failed: ShellState;
  if (redirects.length === 0) failed = runWithPrefix(shell, node, command);
  else if (builtin?.name === "exec" && builtin.args.length === 0 && !shell.get(functionKey("exec"))) {
    runWithPrefix(shell, node, command);
    redirectShell(shell, redirects);
    shell.recorder.markUnordered(start, "background");
    // What `exec > >(…)` starts is fed by every later command.
    return shell.state;
  } else {
    // Assignments without a command are made before the redirects are expanded.
    if (words.length === 0) runWithPrefix(shell, node, command);
    failed = withRedirects(shell, redirects, () =>
      words.length === 0 ? shell.state : runWithPrefix(shell, node, command),
    );
  }
  finishWaiting(shell, waiting);
  shell.recorder.markUnordered(start, "together");
  if (shell.sinceTrap) shell.sinceTrap = shell.either(shell.either(shell.sinceTrap, failed), shell.state);
  return failed;
}

function runAssignment(shell: Shell, node: Assignment, attributes = 0): void {
  const assignment = expandAssignment(shell, node);
  trace(shell, [assignment.value]);
  applyAssignment(shell, assignment, attributes);
}

function runWithPrefix(shell: Shell, node: Command, command: Expanded): ShellState {
  if (node.prefix.length === 0) return runWords(shell, command);
  const assignments = node.prefix.filter((item): item is Assignment => item.type === "Assignment");
  const [program] = command.words;
  if (!program) {
    for (const assignment of assignments) runAssignment(shell, assignment);
    return shell.state;
  }

  const hidden = new Map(assignments.map(({ name }) => [name, shell.get(name)]));
  for (const assignment of assignments) runAssignment(shell, assignment, EXPORTED | MAYBE_EXPORTED);
  if (SPECIAL_BUILTINS.test(command.builtin?.name ?? "")) {
    for (const [name, variable] of hidden) shell.set(name, eitherVariable(variable, shell.get(name)));
    return runWords(shell, command);
  }
  const temporary = new Map(assignments.map(({ name }) => [name, shell.get(name)]));
  const restore = (state: ShellState): ShellState => {
    shell.state = state;
    for (const [name, variable] of hidden) {
      const current = shell.get(name);
      if (current === temporary.get(name) || !current) shell.set(name, variable);
      else {
        // What a command assigns to such a variable, even as a local one, may outlive it.
        const leaked = { ...current, alternatives: [...current.alternatives, { items: [UNKNOWN] }] };
        shell.set(name, eitherVariable(variable, leaked));
      }
    }
    return shell.state;
  };
  const failed = runWords(shell, command);
  const succeeded = shell.state;
  const afterFailure = restore(failed);
  if (succeeded !== failed) restore(succeeded);
  return afterFailure;
}

function runWords(shell: Shell, { words, typed, written, builtin }: Expanded): ShellState {
  const program = words[0];
  if (!program) return shell.state;
  if (shell.aliases?.has(program.text)) shell.unknown(concat(words, " ").text, "its program may be an alias");
  trace(shell, words);
  shell.echo("_", words.at(-1));
  const definition = shell.functions && functionNamed(shell, program.text);
  if (definition) return callFunction(shell, definition, words.slice(1));

  const { analysers, recorder, descriptors, launcher, depth } = shell;
  const input = descriptors.get(0);
  const stdin = input?.remainder();
  const stdinFile = input?.readFile?.text;
  const cwd = currentFolder(shell);
  const env = shell.exports?.current(shell) ?? NO_VARIABLES;
  const invocation = { analysers, words, typed, written, cwd, env, stdin, stdinFile, launcher, depth };
  if (recorder.earlier.attempt) recorder.note({ succeeded: chooseBinding(shell, SUCCEEDED).items[0]?.text });
  const { action, stdout } = runCommand(invocation, recorder);
  if (input && !leavesStdin(builtin)) input.consumed = "anything";

  const output = descriptors.get(1);
  const errors = descriptors.get(2);
  if (!printsNothing(builtin)) output?.write(stdout);
  if (errors && errors !== output && !errors.isOutput) errors.write(unknownFrom([stdout]));
  if (builtin) showForBuiltin(shell, builtin, action);
  if (shell.waiting.length > 0) {
    // Only `tee` is known to send a file exactly what it prints.
    const provenance = provenanceOf([
      stdout,
      stdin ?? UNKNOWN,
      { text: "", provenance: { actions: [action], inputs: [] } },
    ]);
    for (const word of words)
      shell.pipes?.get(word.text)?.write(program.text === "tee" && stdin ? stdin : { text: UNKNOWN.text, provenance });
  }
  if (builtin) return runBuiltin(shell, builtin);
  const failed = shell.state;
  const { attempt } = recorder.earlier;
  if (attempt?.by === action) remember(shell, SUCCEEDED, [{ text: attempt.id }]);
  return failed;
}

function functionNamed(shell: Shell, name: string): ShellFunction | undefined {
  const binding = chooseBinding(shell, functionKey(name));
  if (!binding.definition && binding !== INHERITED && binding !== UNSET) {
    shell.unknown(name, "it has too many definitions to follow");
  }
  return binding.definition;
}
