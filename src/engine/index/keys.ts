import { isFileAction, type FileAction, type RunAction } from "../../actions/action.ts";
import { cmdletOf, namesOf } from "../../actions/command/program-name.ts";
import { baseName } from "../../actions/paths/resolve.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { Field } from "../../program/condition.ts";
import { touchesCommand } from "../conditions/command-inputs.ts";
import { commandReading, wholeTexts } from "../conditions/command-readings.ts";
import { fieldReader, isShellInput } from "../conditions/fields.ts";
import { movedInto } from "../conditions/git-fields.ts";
import { broadly, reachesBelow, realPathOf } from "../conditions/path-readings.ts";
import { IN_DENY, NO_NAMES } from "../conditions/scope.ts";
import { ActionView, type Evaluation } from "../evaluation.ts";

/** For an action that cannot be analysed. */
export const UNSEEN = Symbol("unseen");

/**
 * Every text that a prefilter on a field must be tried on. Only those in a list may have holes.
 * Undefined when any of the rules could be true.
 */
export type Keys = (view: ActionView) => string | readonly string[] | typeof UNSEEN | undefined;

const NONE: readonly string[] = [];
const OF_ACTION: Partial<Record<Field[0], Keys>> = {
  command: commandKeys,
  program: programKeys,
  path: pathKeys,
  // A text that a write adds may span lines that it keeps.
  content: ({ action }) => (action.kind === "write" ? undefined : NONE),
  statement: ({ action }) => (action.kind === "query" ? [action.statement] : NONE),
  object: ({ action }) => (action.kind === "query" && action.object !== undefined ? [action.object] : NONE),
  host: ({ action }) => (action.kind === "connect" ? [action.address.host] : NONE),
};

export function keysOf(field: Field): Keys {
  const ofAction = OF_ACTION[field[0]];
  if (ofAction) return (view) => (view.action.kind === "unknown" ? UNSEEN : ofAction(view));
  const read = fieldReader(field, { ...IN_DENY, layer: { ...NO_NAMES } });
  const asCommand = field[0] === "input" && field[1] === "command" ? keysOf(["command"]) : undefined;
  return (view) => {
    const { commandInputs, alias } = view.evaluation.analysed.tool;
    // Which input such a tool has depends on the rule.
    if (alias) return undefined;
    if (commandInputs.length > 0 && touchesCommand(field, commandInputs)) return undefined;
    if (asCommand && isShellInput(view)) return asCommand(view);
    const value = read(view);
    if (typeof value === "string") return asCommand ? [value] : value;
    return value === undefined ? NONE : undefined;
  };
}

function commandKeys(view: ActionView): readonly string[] {
  const { action, evaluation } = view;
  if (action.kind === "call") return wholeTexts(evaluation).map(({ reading }) => reading?.broad[0] ?? "");
  const { broad, narrow } = commandReading(view);
  if (action.possible) return broad;
  if (action.kind !== "run" || !action.trailing || !action.launcher)
    return broad === narrow ? broad : [...broad, ...narrow];
  // An `allow` may cover a wrapped command by the text of its wrapper.
  return [...broad, ...narrow, ...commandReading(new ActionView(evaluation, action.launcher)).narrow];
}

/** A path whose last name is not written out, as in `~` and `a/..`, or that has backslashes. */
const HIDES_NAME = /[~\\]|\/\.{0,2}$/;

/** For a command and its launchers, the program with each operand: `npm run build` has `npm run` and `npm build`. */
function programKeys({ action, evaluation }: ActionView): readonly string[] {
  if (action.kind !== "run") return NONE;
  const isCmdlet = action.cmdlet !== undefined || cmdletOf(action) !== undefined;
  // A pattern is read by the call's tables, and its prefilter was made by the catalog's.
  const isByCatalog = !isCmdlet && evaluation.analysed.tool.tables.length === 0;
  const keys: string[] = [];
  for (let run: RunAction | undefined = action; run; run = isCmdlet || !action.possible ? run.launcher : undefined) {
    const { usualName, line } = run;
    if (!isByCatalog || !showsOperands(run)) for (const name of namesOf(run)) keys.push(`${name} ${ANY}`);
    else if (line.operands.length === 0) keys.push(`${usualName} `);
    else for (const { value } of line.operands) keys.push(`${usualName} ${baseName(value.text)}`);
  }
  return keys;
}

/** Whether a pattern's word can match an operand only by being its last name, to the letter. Windows' programs ignore case. */
function showsOperands({ cmdlet, line }: RunAction): boolean {
  if (cmdlet || line.table.syntax === "slash") return false;
  return !line.operands.some(({ value }) => hasHole(value.text) || HIDES_NAME.test(value.text));
}

function pathKeys(view: ActionView): readonly string[] | undefined {
  const { action } = view;
  if (!isFileAction(action)) return NONE;
  const { home, project } = view.evaluation.folders;
  if (hasHole(home) || hasHole(project) || (reachesBelow(action) && !isOneFile(action, view.evaluation)))
    return undefined;
  // What the call moved here is lost under its old name.
  if (action.kind !== "read" && movedInto(action, view.evaluation)?.length !== 0) return undefined;
  const views = broadly(view, action);
  return views.length === 1
    ? (views[0]?.reading?.broad ?? NONE)
    : views.flatMap(({ reading }) => reading?.broad ?? NONE);
}

/** `grep -r a b.ts` and `mv b.ts c.ts` would take all of a folder, but have a file to which the call moved nothing. */
function isOneFile(action: FileAction, evaluation: Evaluation): boolean {
  if ((action.kind !== "read" && action.change !== "move") || action.copyOf !== undefined) return false;
  const { folders } = evaluation;
  const real = realPathOf(action, folders);
  return !hasHole(action.path) && !hasHole(real) && folders.files?.kind(real) === "file";
}
