import { hasOpenHole } from "../../text/holes.ts";
import { addCode, isBlank, runShell } from "../command/code.ts";
import type { Effects } from "../command/effects.ts";
import { change, readFile } from "../command/files.ts";
import type { TracedText } from "../invocation.ts";

/** What a sed or awk script does besides turning input into output. */
export interface ScriptEffects {
  readonly reads: string[];
  readonly writes: (readonly [path: string, change: "add" | "replace"])[];
  /** Shell commands. One that is computed is a hole. */
  readonly runs: string[];
  /** It holds something that was not understood. */
  unclear: boolean;
}

export function recordScript(effects: Effects, script: TracedText, found: ScriptEffects): void {
  addCode(effects, script);
  for (const path of found.reads) readFile(effects, path);
  for (const [path, how] of found.writes) change(effects, "write", path, { option: "its script", change: how });
  for (const text of found.runs) runShell(effects, { text, provenance: effects.provenance });
  if (found.unclear || found.runs.length > 0) effects.doesMore = true;
  if (hasOpenHole(script.text)) {
    const cause = "its script is known only at run time";
    effects.recorder.unknown(effects.action.words.join(" "), cause, script.provenance, !isBlank(script));
  }
}
