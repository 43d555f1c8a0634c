// What the shell itself prints of a value: in an error message, in a trace, or when it lists its variables.
import type { Action } from "../../action.ts";
import { later, sourcedValues, variablesIn } from "../../disclosure.ts";
import type { TracedText } from "../../invocation.ts";
import type { Builtin } from "../builtins/builtin.ts";
import { hasOption } from "../state/read.ts";
import type { Shell } from "../state/shell.ts";
import { mergeMaps } from "../state/slot-map.ts";
import { provenanceOf, UNKNOWN, unknownFrom } from "../values.ts";

export const COMPARES_NUMBERS = /^-(?:eq|ne|lt|le|gt|ge)$/;

/** An error message would quote these values. */
export function complain(shell: Shell, values: readonly TracedText[]): void {
  const message = unknownFrom(values);
  if (message.provenance) shell.descriptors.get(2)?.write(message);
}

/** Under `set -x`, these values are printed. */
export function trace(shell: Shell, values: readonly TracedText[]): void {
  if (!hasOption(shell, "xtrace")) return;
  const { sourced, folders, budget } = shell.recorder;
  const own = provenanceOf(values);
  const inputs = own ? [own] : [];
  const holds = later((held) => {
    held.inputs.push(...inputs);
    held.actions.push(...sourcedValues(sourced, variablesIn(inputs, budget), folders.files, budget));
  });
  shell.descriptors.get(2)?.write({ ...UNKNOWN, provenance: own && { actions: [], inputs, holds } });
}

/** What a builtin shows although its table cannot say so. */
export function showForBuiltin(shell: Shell, { name, args }: Builtin, action: Action): void {
  switch (name) {
    case "cd":
    case "pushd":
      return complain(shell, args);
    case "test":
    case "[":
      return complain(
        shell,
        args.filter((_, at) => [args[at - 1], args[at + 1]].some((word) => COMPARES_NUMBERS.test(word?.text ?? ""))),
      );
    case "source":
    case ".":
      if (action.kind === "run" && (hasOption(shell, "xtrace") || hasOption(shell, "verbose")))
        complain(shell, [{ ...UNKNOWN, provenance: { actions: action.paths, inputs: [] } }]);
      return;
    case "set":
      return args.length === 0 ? listVariables(shell, []) : undefined;
    case "declare":
    case "typeset": {
      const names = args.map(({ text }) => text).filter((text) => !text.startsWith("-"));
      if (args.length === 0 || args.some(({ text }) => /^-[^fF]*p[^fF]*$/.test(text))) listVariables(shell, names);
    }
  }
}

/** Those that the call has set, exported or not. With no names, all of them. */
function listVariables(shell: Shell, names: readonly string[]): void {
  const values: TracedText[] = [];
  mergeMaps(shell.state.variables, undefined, (variable) => {
    shell.budget.spend(500);
    if (variable && (names.length === 0 || names.includes(variable.name)))
      for (const { items } of variable.alternatives) values.push(unknownFrom(items));
    return variable;
  });
  const listing = unknownFrom(values);
  if (listing.provenance) shell.descriptors.get(1)?.write(listing);
}
