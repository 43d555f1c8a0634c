import { THE_CALL, type Action, type Provenance } from "../actions/action.ts";
import { asBuiltIn } from "../actions/alias.ts";
import { analyseCall, guessedUse, isMoreThanCall, mayNameFiles } from "../actions/call-actions.ts";
import type { OwnTables } from "../actions/command/syntax.ts";
import type { Folders } from "../actions/paths/folders.ts";
import { ActionRecorder, type Detail, type UnorderedRange } from "../actions/recorder.ts";
import type { FollowedScripts } from "../actions/scripts/trail.ts";
import { TOOL_DESCRIPTIONS, TOOLS } from "../catalog/tools.ts";
import type { Call } from "../program/call.ts";
import type { Decision } from "../program/decision.ts";
import type { AliasDescription, Description, ToolDescription, WrapperDescription } from "../program/program.ts";
import type { CommandInputs } from "./conditions/command-inputs.ts";
import { isToolName } from "./selectors.ts";

/** What a call would do. No rule takes part in it, so every layer, mark and notice reads the same one. */
export interface AnalysedCall {
  readonly call: Call;
  /** The same call to the built-in tool that its own is described as. */
  readonly builtIn?: Call | undefined;
  /** The caller's folders and disk, by which its words were read. */
  readonly folders: Folders;
  readonly tool: ToolProfile;
  readonly actions: readonly Action[];
  /** The shell commands in the call's input, whole. */
  readonly commands: readonly string[];
  /** Nested scripts and pipelines. */
  readonly compoundTexts: readonly string[];
  /** The actions that need not happen in the order of the list. */
  readonly unorderedRanges: readonly UnorderedRange[];
  /** All that reaches the output, a file or a request. */
  readonly released: readonly Provenance[];
  /** Part of the call was too large or too deep to read. */
  readonly pastLimit: boolean;
  /** Absent when the call runs no script or task. */
  readonly scripts?: FollowedScripts | undefined;
  /** The decision for a call that could not be analysed at all. */
  readonly refusal: Decision | undefined;
}

/** What the catalog and some `describe` statements say about a tool, before any call to it is seen. */
export interface ToolProfile {
  readonly descriptions: readonly ToolDescription[];
  readonly wrappers: readonly WrapperDescription[];
  readonly alias: AliasDescription | undefined;
  readonly tables: OwnTables;
  /** How it comes to run shell commands, if it does. `Bash` means every such tool. */
  readonly shell: "built in" | "described" | undefined;
  readonly commandInputs: CommandInputs;
  readonly isBuiltIn: boolean;
  /** Nothing is known of what it does. */
  readonly isOpaque: boolean;
  /** Its name suggests that it reads or writes files. */
  readonly mayUseFiles: boolean;
  readonly details: readonly Detail[];
}

const NONE: readonly never[] = [];
const ONLY_THE_CALL: readonly Action[] = [THE_CALL];

export function profileOf(tool: string, all: readonly Description[], details: readonly Detail[] = NONE): ToolProfile {
  const alias = TOOLS.has(tool)
    ? undefined
    : all.filter((one) => "alias" in one).find((one) => isToolName(one.alias, tool));
  const descriptions = all.filter((one) => "tool" in one).filter((one) => isToolName(one.tool, tool));
  const does = TOOLS.get(alias?.builtIn ?? tool)?.does;
  const tables = all.filter((one) => "table" in one);
  const aliased = alias?.inputs.command ? [alias.inputs.command, ["command"]] : [];
  const isDescribedShell = does === undefined && descriptions.some((one) => one.does === "runs");
  return {
    descriptions,
    wrappers: all.filter((one) => "wraps" in one),
    alias,
    tables: tables.length > 0 ? tables : NONE,
    shell: does === "shell" || does === "powershell" ? "built in" : isDescribedShell ? "described" : undefined,
    commandInputs: [...aliased, ...descriptions.filter((one) => one.does === "runs").map(({ field }) => field)],
    isBuiltIn: TOOLS.has(tool),
    isOpaque: does === undefined && descriptions.length === 0 && !alias,
    mayUseFiles: guessedUse(tool) !== undefined,
    details,
  };
}

export function analyse(call: Call, folders: Folders, tool: ToolProfile): AnalysedCall {
  if (tool.isOpaque && !(tool.mayUseFiles && mayNameFiles(call.input)) && !(tool.isBuiltIn && isMoreThanCall(call)))
    return asOneAction(call, folders, tool);
  const recorder = new ActionRecorder(folders, tool.wrappers);
  recorder.details = tool.details;
  recorder.tables = tool.tables;
  const builtIn =
    tool.alias &&
    asBuiltIn(
      call,
      tool.alias,
      tool.descriptions.map(({ field }) => field),
    );
  const ofBuiltIn = builtIn && TOOL_DESCRIPTIONS.filter((one) => one.tool === builtIn.tool);
  const commands = builtIn && ofBuiltIn ? analyseCall(builtIn, ofBuiltIn, recorder, builtIn) : [];
  if (!builtIn || tool.descriptions.length > 0)
    for (const command of analyseCall(call, tool.descriptions, recorder)) commands.push(command);
  const { actions, compoundTexts, unorderedRanges, pastLimit, released, trail: scripts } = recorder;
  return {
    call,
    builtIn,
    folders,
    tool,
    actions,
    commands,
    compoundTexts,
    unorderedRanges,
    pastLimit,
    released,
    scripts,
    refusal: undefined,
  };
}

/** A call that is nothing but itself. */
export function asOneAction(call: Call, folders: Folders, tool: ToolProfile, refusal?: Decision): AnalysedCall {
  const actions = ONLY_THE_CALL;
  return {
    call,
    folders,
    tool,
    actions,
    commands: NONE,
    compoundTexts: NONE,
    unorderedRanges: NONE,
    pastLimit: false,
    released: NONE,
    refusal,
  };
}

export function isOneAction({ actions }: AnalysedCall): boolean {
  return actions === ONLY_THE_CALL;
}

const variants = new WeakMap<AnalysedCall, AnalysedCall[]>();

/** The call as other `describe` statements show it. It is the same value unless one of them makes a difference. */
export function underProfile(analysed: AnalysedCall, tool: ToolProfile): AnalysedCall {
  if (holdsUnder(analysed, tool)) return analysed;
  const known = variants.get(analysed) ?? [];
  let variant = known.find((one) => holdsUnder(one, tool));
  if (!variant) variants.set(analysed, [...known, (variant = analyse(analysed.call, analysed.folders, tool))]);
  return variant;
}

function holdsUnder({ tool: own, actions }: AnalysedCall, other: ToolProfile): boolean {
  if (own === other) return true;
  if (other.details.some((detail) => !own.details.includes(detail))) return false;
  const isRun = (program = ""): boolean =>
    actions.some((action) => action.kind === "run" && action.program === program.toLowerCase());
  const relevant = ({ descriptions, alias, wrappers, tables }: ToolProfile): string =>
    JSON.stringify([
      descriptions,
      alias,
      wrappers.filter(({ wraps }) => isRun(wraps[0])),
      tables.filter(({ program }) => isRun(program)),
    ]);
  return relevant(own) === relevant(other);
}
