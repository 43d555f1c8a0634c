import type { ShellFrontEnd } from "../command/modules.ts";
import type { LaunchContext } from "../invocation.ts";
import { MAX_DEPTH } from "./limits.ts";
import { runUncalledFunctions } from "./run/functions.ts";
import { runText } from "./run/script.ts";
import { finishWaiting } from "./run/subshell.ts";
import { runTraps } from "./run/traps.ts";
import { Channel, channelOf } from "./state/channel.ts";
import { importEnvironment } from "./state/environment.ts";
import { Shell } from "./state/shell.ts";
import { ARGUMENTS, CWD, optionKey } from "./state/variable.ts";
import { remember } from "./state/write.ts";
import { elementsFrom, unknownFrom } from "./values.ts";

/** The front end for bash, which also reads scripts for sh and zsh. */
export const bash: ShellFrontEnd = (script, context, recorder, args) => {
  const shell = new Shell(context, recorder);
  shell.source = script.text;
  if (context.depth > MAX_DEPTH) {
    shell.pastLimit(`it is nested deeper than the limit of ${MAX_DEPTH} levels`, script.provenance);
    return unknownFrom([script]);
  }
  const stdout = new Channel(shell);
  const errors = new Channel(shell);
  stdout.isOutput = context.depth === 0 && !context.launcher;
  errors.isOutput = true;
  const descriptors = new Map<number, Channel>().set(1, stdout).set(2, errors);
  if (context.stdin) descriptors.set(0, channelOf(shell, context.stdin));
  shell.descriptors = descriptors;
  remember(shell, CWD, [{ text: context.cwd }]);
  if (context.env.size > 0) importEnvironment(shell, context.env);
  if (startsWith(context, "xtrace", "-x")) remember(shell, optionKey("xtrace"), []);
  if (startsWith(context, "verbose", "-v")) remember(shell, optionKey("verbose"), []);
  if (args?.length) {
    remember(shell, "0", args.slice(0, 1));
    remember(shell, ARGUMENTS, elementsFrom(args, 1));
  }

  shell.state = shell.either(runText(shell, script, context.depth > 0 || context.launcher !== undefined), shell.state);
  runTraps(shell);
  runUncalledFunctions(shell);
  finishWaiting(shell, 0);
  return stdout.written();
};

/** Whether the shell is started with an option on, as by `bash -x`. */
function startsWith({ launcher, env }: LaunchContext, option: string, letter: string): boolean {
  if (env.get("SHELLOPTS")?.text.includes(option)) return true;
  const line = launcher?.line;
  return (
    line?.table.interprets === "shell" && (line.hasAny(letter, `--${option}`) || line.valuesOf("-o").includes(option))
  );
}
