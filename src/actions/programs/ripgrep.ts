import { hasHole } from "../../text/holes.ts";
import type { Effects } from "../command/effects.ts";
import type { ProgramModule } from "../command/modules.ts";
import { settingsVariable } from "../command/variables.ts";

/** A line of its settings that changes how matches are found or shown, or leaves files out. */
const HARMLESS_LINE =
  /^(?:$|#|-[SinN]$|--glob=!|--(?:smart-case|ignore-case|(?:no-)?(?:line-number|heading|column|messages)|max-columns-preview|pretty|trim)$|--(?:colors?|max-columns|context|sort|threads|engine|hyperlink-format|type-not)=)/;

export const ripgrep: ProgramModule = { record: recordSettings };

/** The file that `RIPGREP_CONFIG_PATH` names holds more arguments, such as `--hidden` or `--pre`. */
function recordSettings({ action, recorder }: Effects): void {
  if (action.line.has("--no-config")) return;
  const file = settingsVariable(action, "RIPGREP_CONFIG_PATH", recorder);
  if (!file || hasHole(file)) return;
  const path = recorder.resolve(file, action.cwd);
  const text = hasHole(path) || recorder.written.contentOf(path) ? undefined : recorder.folders.files?.read(path);
  if (!text || !text.split("\n").every((line) => HARMLESS_LINE.test(line.trim())))
    recorder.withholdAllow(action.words.join(" "), "the settings in RIPGREP_CONFIG_PATH may widen the search");
}
