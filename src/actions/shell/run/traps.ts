import type { TracedText } from "../../invocation.ts";
import { Channel } from "../state/channel.ts";
import type { Shell } from "../state/shell.ts";
import { mergeMaps } from "../state/slot-map.ts";
import { inherited, isSettled } from "../state/variable.ts";
import { UNKNOWN, unknownFrom } from "../values.ts";
import { runText } from "./script.ts";
import { inSubshell } from "./subshell.ts";

export function setTrap(shell: Shell, args: readonly TracedText[]): void {
  const [code, ...signals] = args[0]?.text === "--" ? args.slice(1) : args;
  if (!code || /^(?:-[lpP]*)?$/.test(code.text) || (signals.length === 0 && /^\w+$/.test(code.text))) return;
  const onlyAtExit = signals.every(({ text }) => /^(?:EXIT|0)$/i.test(text));
  (shell.traps ??= []).push({ code, onlyAtExit });
  shell.sinceTrap ??= shell.state;
  shell.descriptors.get(1)?.write(UNKNOWN);
}

/** A trap may run at any point after it was set, so it is analysed last, for all the states since then. */
export function runTraps(shell: Shell): void {
  for (const { code, onlyAtExit } of shell.traps ?? []) {
    const start = shell.either(shell.sinceTrap, shell.state);
    const output = new Channel(shell);
    const end = inSubshell(shell, undefined, output, () => {
      shell.state = start;
      const failed = runText(shell, code, true);
      shell.state = shell.either(failed, shell.state);
    });
    const printed = output.written();
    if (printed.provenance) shell.descriptors.get(1)?.write(unknownFrom([printed]));
    if (!onlyAtExit) shell.recorder.markUnordered(0, "loop");
    if (onlyAtExit || (!end.reachable && start.reachable)) continue;
    let changes = false;
    mergeMaps(start.variables, end.variables, (before, after) => {
      const name = before?.name ?? after?.name ?? "";
      const [earlier, later] = [before ?? inherited(name), after ?? inherited(name)];
      changes ||= !isSettled(earlier, later) || !isSettled(later, earlier);
      return before;
    });
    if (changes) shell.unknown(code.text, "a trap changes variables at a time that is not known", code.provenance);
  }
}
