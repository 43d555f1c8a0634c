// A script is followed without running it, so a variable has alternatives: after `if t; then d=a; else d=b; fi`, `d` is
// `a` or `b`. A command that reads it, such as `rm "$d/x" "$d/y"`, is analysed once for each `Branch`: as `rm a/x a/y`
// and as `rm b/x b/y`, never as a mix. The states that the branches end in are then merged with `either`.
import type { Budget } from "../../../program/budget.ts";
import type { Provenance, RunAction } from "../../action.ts";
import type { LaunchContext, TracedText } from "../../invocation.ts";
import type { ActionRecorder } from "../../recorder.ts";
import { MAX_BRANCHES, MAX_DEPTH } from "../limits.ts";
import type { Function as FunctionNode } from "../parse.ts";
import type { Channel } from "./channel.ts";
import type { Exports } from "./environment.ts";
import { lookUp, mergeMaps, withEntry, type SlotMap } from "./slot-map.ts";
import { eitherVariable, type ShellFunction, type Variable } from "./variable.ts";

const NO_DESCRIPTORS: ReadonlyMap<number, Channel> = new Map();

/** What the shell may remember at one point of the script. */
export interface ShellState {
  readonly variables: SlotMap<Variable>;
  /** False after `exit` and the like. What follows is still analysed, but has no say where branches meet. */
  readonly reachable: boolean;
}

/** One run of a command, for one choice among the alternatives that it depends on. */
interface Branch {
  readonly outer: Branch | undefined;
  readonly choices: { taken: number; readonly count: number }[];
  made: number;
  combinations: number;
}

/** A point in the script, kept to ask later whether a command is sure to follow it. */
export interface Checkpoint {
  readonly doubt: number;
  readonly branch: Branch | undefined;
}

export interface Loop {
  broken: ShellState | undefined;
  continued: ShellState | undefined;
}

/** A running function or sourced script. */
export interface CallFrame {
  readonly caller: CallFrame | undefined;
  /** The shell's `doubt` when it was called. */
  readonly started: number;
  /** The variables that `local` hid, and whether it certainly ran. */
  readonly hidden: Map<string, { readonly variable: Variable | undefined; readonly certain: boolean }>;
  returned: ShellState | undefined;
}

/** The shell that a script is followed through. */
export class Shell {
  readonly recorder: ActionRecorder;
  readonly analysers: LaunchContext["analysers"];
  readonly budget: Budget;
  readonly launcher: RunAction | undefined;
  depth: number;
  /** The text that the positions of the current nodes refer to. */
  source = "";
  /** After a command has run, this is the state if it succeeded. The state if it failed is what running it returns. */
  state: ShellState = { variables: undefined, reachable: true };
  descriptors: ReadonlyMap<number, Channel> = NO_DESCRIPTORS;
  /** How many constructs that may skip or repeat the current command stand around or before it. */
  doubt = 0;
  /** The states in which an error may have made the shell drop the rest of the line. */
  interrupted: ShellState | undefined = undefined;
  loops: Loop[] = [];
  call: CallFrame | undefined = undefined;
  /** How many times the loops around the current command are unrolled in all. */
  unrolled = 1;
  nextDescriptor: number;
  /** Counts the expansions of a `$` or a substitution, to tell whether a command held any. */
  expansions = 0;
  /** Whether `${x:-a}` is followed both ways, which runs the whole command again. */
  branchesOnDefaults = true;
  /** Absent until a variable may be in a command's environment. */
  exports: Exports | undefined = undefined;
  /** Process substitutions, by the word that stands for each. */
  pipes: Map<string, Channel> | undefined = undefined;
  /** Each `>(…)` waits here for its command to run. */
  waiting: (() => void)[] = [];
  aliases: Set<string> | undefined = undefined;
  functions: Map<FunctionNode, ShellFunction> | undefined = undefined;
  traps: { readonly code: TracedText; readonly onlyAtExit: boolean }[] | undefined = undefined;
  /** All states since the first `trap`, merged: its code may run in any of them. */
  sinceTrap: ShellState | undefined = undefined;
  /** Where all that `_` and `BASH_REMATCH` have held came from, in any branch. */
  echoed: Map<string, Provenance> | undefined = undefined;

  private branch: Branch | undefined = undefined;
  private readonly slots = new Map<string, number>();
  private reported: Set<string> | undefined = undefined;

  constructor(context: LaunchContext, recorder: ActionRecorder) {
    this.recorder = recorder;
    this.analysers = context.analysers;
    this.budget = recorder.budget;
    this.launcher = context.launcher;
    this.depth = context.depth;
    this.nextDescriptor = 63 + 1000 * context.depth;
  }

  get(name: string): Variable | undefined {
    const slot = this.slots.get(name);
    return slot === undefined ? undefined : lookUp(this.state.variables, slot);
  }

  set(name: string, variable: Variable | undefined): void {
    let slot = this.slots.get(name);
    if (slot === undefined) this.slots.set(name, (slot = this.slots.size + 1));
    this.state = { variables: withEntry(this.state.variables, slot, variable), reachable: this.state.reachable };
  }

  /** Notes that the shell keeps a value in a variable of its own. */
  echo(name: "_" | "BASH_REMATCH", value: TracedText | undefined): void {
    if (!value?.provenance) return;
    const before = (this.echoed ??= new Map<string, Provenance>()).get(name);
    this.echoed.set(name, before ? { actions: [], inputs: [before, value.provenance] } : value.provenance);
  }

  /** The state where two branches meet. */
  either(left: ShellState | undefined, right: ShellState): ShellState {
    if (!left || left === right) return right;
    if (left.reachable !== right.reachable) return left.reachable ? left : right;
    const variables = mergeMaps(left.variables, right.variables, (one, other) => {
      this.budget.spend(1000 + 4 * (sizeOf(one) + sizeOf(other)));
      return eitherVariable(one, other);
    });
    return { variables, reachable: left.reachable };
  }

  /** Runs a command once for each combination of what it asks to `choose`, and returns the state if it failed. */
  eachBranch(run: () => ShellState): ShellState {
    const branch: Branch = { outer: this.branch, choices: [], made: 0, combinations: 1 };
    const start = this.state;
    const stdin = this.descriptors.get(0);
    const consumed = stdin?.consumed;
    this.branch = branch;
    let failed = run();
    while (branch.choices.length > 0 && advance(branch)) {
      const succeeded = this.state;
      this.state = start;
      if (stdin && consumed) stdin.consumed = consumed;
      failed = this.either(failed, run());
      this.state = this.either(succeeded, this.state);
    }
    this.branch = branch.outer;
    return failed;
  }

  /** Which of several alternatives holds in this branch. Absent when there are too many to follow each. */
  choose(count: number): number | undefined {
    const { branch } = this;
    if (!branch || branch.combinations * count > MAX_BRANCHES) return undefined;
    const choice = (branch.choices[branch.made++] ??= { taken: 0, count });
    branch.combinations *= choice.count;
    return choice.count === count ? choice.taken : undefined;
  }

  checkpoint(): Checkpoint {
    return { doubt: this.doubt, branch: this.branch };
  }

  /** Whether the current command runs exactly once, and in this branch alone, whenever the checkpoint is passed. */
  isCertainSince(checkpoint: Checkpoint): boolean {
    for (let branch = this.branch; branch && branch !== checkpoint.branch; branch = branch.outer)
      if (branch.combinations > 1) return false;
    return this.doubt <= checkpoint.doubt;
  }

  /** Goes one level deeper, unless that is past the limit. The caller lowers `depth` again. */
  descend(): boolean {
    if (this.depth >= MAX_DEPTH) {
      this.pastLimit(`it is nested deeper than the limit of ${MAX_DEPTH} levels`);
      return false;
    }
    this.depth++;
    return true;
  }

  /** Notes an expansion or assignment that may fail, after which bash goes on with the next line. */
  mayInterrupt(): void {
    this.interrupted = this.either(this.interrupted, this.state);
    this.doubt++;
  }

  unknown(text: string, cause: string, provenance?: Provenance): void {
    this.budget.spend(500);
    this.recorder.unknown(text, cause, provenance);
  }

  pastLimit(cause: string, provenance?: Provenance): void {
    this.recorder.pastLimit = true;
    if (this.reported?.has(cause)) return;
    (this.reported ??= new Set()).add(cause);
    this.unknown(this.source.slice(0, 200), cause, provenance);
  }
}

export function unreachable(state: ShellState): ShellState {
  return { variables: state.variables, reachable: false };
}

function advance(branch: Branch): boolean {
  for (let last = branch.choices.at(-1); last; last = branch.choices.at(-1)) {
    if (++last.taken < last.count) {
      branch.made = 0;
      branch.combinations = 1;
      return true;
    }
    branch.choices.pop();
  }
  return false;
}

function sizeOf(variable: Variable | undefined): number {
  let size = 0;
  for (const { items } of variable?.alternatives ?? []) for (const item of items) size += 10 + item.text.length;
  return size;
}
