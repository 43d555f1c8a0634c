// A value's provenance holds all that a command saw on the way to it. Less than that is in the value itself:
//
//   wc -l .env                 comes from the read of .env     holds nothing of it
//   echo "$TOKEN" | base64     comes from echo and base64      holds the variable TOKEN too
//
// `print`, `variable` and `revealed` follow the second, which is worked out only when a rule asks.
import type { Budget } from "../program/budget.ts";
import type { FileView } from "../program/call.ts";
import { ANY, hasHole } from "../text/holes.ts";
import type { Action, Provenance, VariableAction } from "./action.ts";

const ENVIRONMENT_FILE = /^\/proc\/[^/]+\/(?:task\/[^/]+\/)?environ$/;

export interface Holdings {
  readonly actions: Action[];
  readonly inputs: Provenance[];
}

export const NOTHING: Provenance = { actions: [], inputs: [] };

/** Fills a provenance on its first use. It exists before it is filled, since a command's input can lead back to it. */
export function later(fill: (holdings: Holdings) => void): () => Provenance {
  let known: Holdings | undefined;
  return () => {
    if (!known) fill((known = { actions: [], inputs: [] }));
    return known;
  };
}

export function heldBy(provenance: Provenance): Provenance {
  return provenance.holds?.() ?? provenance;
}

/** Every action whose data is in these values. */
export function sourcesOf(values: readonly Provenance[], budget: Budget): Set<Action> {
  const sources = new Set<Action>();
  const seen = new Set(values);
  for (const provenance of seen) {
    const { actions, inputs } = heldBy(provenance);
    budget.spend(50 * (1 + actions.length + inputs.length));
    for (const action of actions) sources.add(action);
    for (const input of inputs) seen.add(input);
  }
  return sources;
}

/** The names of the variables whose data is in these values. */
export function variablesIn(values: readonly Provenance[], budget: Budget): string[] {
  return [...sourcesOf(values, budget)].flatMap((source) => (source.kind === "variable" ? source.name : []));
}

/** The reads of those sourced files that give one of these variables a value that may be a secret. */
export function sourcedValues(
  sourced: Provenance | undefined,
  names: readonly string[],
  files: FileView | undefined,
  budget: Budget,
): Action[] {
  if (!sourced || names.length === 0) return [];
  return [...sourcesOf([sourced], budget)].filter(
    (file) => file.kind === "read" && names.some((name) => setsSecret(file.path, name, files)),
  );
}

/** Whether a file of settings gives the variable a value that may be a secret. A name with a hole is any variable. */
export function setsSecret(file: string, name: string, files: FileView | undefined): boolean {
  const part = { kind: "variable", name: hasHole(name) ? undefined : name } as const;
  return !hasHole(file) && files?.showsValue?.(file, part) === true;
}

export function variable(name: string, isListed = false): VariableAction {
  return { kind: "variable", possible: false, name, isListed, authenticates: false };
}

/** The provenance of a variable's value. */
export function fromVariable(name: string, value: Provenance | undefined): Provenance {
  const inputs = value ? [value] : [];
  const held = { actions: [variable(name)], inputs };
  return { actions: [], inputs, holds: () => held, onlyVariables: !fromActions(value) };
}

/** The provenance of a value that only measures or tests another. */
export function concealed(value: Provenance | undefined): Provenance | undefined {
  return value && { ...value, holds: () => NOTHING };
}

/** The provenance, unless no action had a part in it. */
export function fromActions(provenance: Provenance | undefined): Provenance | undefined {
  return provenance?.onlyVariables ? undefined : provenance;
}

/** Every inherited variable. Where they are not known, one of any name stands for them. */
export function inheritedVariables(files: FileView | undefined): VariableAction[] {
  return (files?.variableNames?.("") ?? [ANY]).map((name) => variable(name, true));
}

export function isEnvironmentFile(action: Action): boolean {
  return action.kind === "read" && ENVIRONMENT_FILE.test(action.path);
}
