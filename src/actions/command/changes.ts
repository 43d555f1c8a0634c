import type { Change } from "../../program/fields.ts";
import type { Effects } from "./effects.ts";
import type { Use } from "./uses.ts";

const REPLACING_PROGRAM = /^g?(?:truncate|dd|tee|sponge|uniq|json\.tool)$/;
const OUTPUT_OPTION = /^(?:-o|-out|-keyout|--out|--outfile|--output|--output-document|--output-file)$/;
/** The file of such an option is added to or brought up to date, from one run to the next. */
const UPDATING_OPTION =
  /^-[a-z]$|^--(?:file|tee|store|session|hsts|alt-svc|cookie-jar)$|log(?!-junit|-teamcity)|cache|append|history|config|incremental|buildinfo|data-file|lock/i;
const SPARING_OPTIONS = ["--no-clobber", "--ignore-existing", "--backup", "-b"];

/** What a command does to the old content of a file that its table says it writes. */
export function changeOfWrite(effects: Effects, { roles, option = "", index, value }: Use): Change {
  const { action, recorder, invocation } = effects;
  const { program, line } = action;
  if (program === "touch" || line.has("--append") || action.words.includes("oflag=append")) return "add";
  if (roles.includes("read")) return "edit";
  // It asks before it replaces a key, so only an answer on its input lets it.
  if (program === "ssh-keygen" && invocation.stdin && !line.hasAny("-p", "-c", "-R", "-H", "-Y")) return "replace";
  const isOption = index === undefined && option.startsWith("-");
  if (REPLACING_PROGRAM.test(program) || (isOption && OUTPUT_OPTION.test(option))) return "replace";
  // As for `--junitxml`. Many such options name a folder, which keeps what it has.
  const isReport = isOption && !UPDATING_OPTION.test(option);
  return isReport && recorder.folders.files?.kind(recorder.resolve(value.text, action.cwd)) === "file"
    ? "replace"
    : "edit";
}

/** The same for a copy, a move or a link. Both paths are absolute. */
export function changeOfCopy({ action, recorder }: Effects, target: Use, to: string, from: string | undefined): Change {
  const { line } = action;
  const isRefused = target.roles.includes("link") && !line.has("--force");
  if (isRefused || SPARING_OPTIONS.some((name) => line.has(name))) return "add";
  if (recorder.folders.files?.kind(to) === "folder") return "edit";
  // As in `jq . a.json > new && mv new a.json`.
  const sources = from === undefined ? undefined : recorder.written.contentOf(from);
  if (!sources) return "replace";
  recorder.budget.spend(recorder.actions.length * 10);
  const isDerived = recorder.actions.some(
    (one) => one.kind === "read" && one.path === to && one.owner?.program !== "git",
  );
  return isDerived ? "edit" : "replace";
}
