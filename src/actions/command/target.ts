// What a command acts on, found as its program finds it. A table's `target` lists where to look, in order.
//
//   kubectl --context prod apply                        prod
//   kubectl config use-context dev && kubectl apply     dev
//   kubectl config use-context dev; kubectl apply       dev, or what the kubeconfig says, as the switch may have failed
import type { ResourceNames, StoredSetting } from "../../catalog/table.ts";
import { ANY, hasHole, WORDS } from "../../text/holes.ts";
import { isFileAction, type Action, type RunAction } from "../action.ts";
import { hasScheme } from "../network/address.ts";
import { serversIn } from "../network/names.ts";
import type { Folders } from "../paths/folders.ts";
import type { ActionRecorder, UnorderedRange } from "../recorder.ts";
import { mayHaveChanged } from "../written-files.ts";
import { entryLine } from "./entry-line.ts";
import { findPhrase } from "./phrases.ts";
import { givenValue, settingFiles, storedValue } from "./stored-settings.ts";
import { isRemote, mayBeUnset } from "./variables.ts";

interface WholeCall {
  readonly actions: readonly Action[];
  readonly unorderedRanges: readonly UnorderedRange[];
  readonly folders: Folders;
}

interface Switch {
  readonly setting: StoredSetting;
  readonly value: string;
}

/** The first group that matches is the owner. */
const RESOURCES: Readonly<Record<ResourceNames, RegExp>> = {
  "gcloud-names": /(?:^|\/)projects\/(?![-_]\/)([^/]+)\/|@([^.@]+)\.iam\.gserviceaccount\.com$/,
  "bq-names": /^([\w.-]+):\w/,
  "azure-ids": /\/subscriptions\/(?!\{)([^/?\s]+)/i,
  "heroku-names": /^([\w-]+)::/,
};

/** In a longer call, what came before a command is taken as unknown. */
const MAX_ACTIONS = 2000;

/** Lets a front end tell later commands whether a switch such as `kubectl config use-context` succeeded. */
export function noteSwitch(action: RunAction, recorder: ActionRecorder): void {
  if (!switchOf(action)) return;
  recorder.note({ attempt: { id: `${action.cwd} ${action.words.join(" ")}`, by: action }, succeeded: undefined });
}

/** All that it may act on. They may have holes. */
export function targetsOf(typed: RunAction, call: WholeCall): string[] {
  const entry = typed.line.table.target ? undefined : entryLine(typed.line);
  const action = entry ? { ...typed, line: entry } : typed;
  const { line } = action;
  if (!line.table.target?.length || switchOf(action)) return [];
  const found: string[] = [];
  const before = (): Action[] | undefined => actionsBefore(typed, call);
  for (const sources of line.table.target) {
    // An empty option makes helm forget its variable, but not aws.
    const isEmptied = sources.some((source) => line.lastValue(source) === "");
    const names = sources.find((source) => source.startsWith(">"))?.slice(1);
    for (const source of sources) {
      if (source.startsWith(">")) break;
      const values = valuesFrom(source, action, before, call.folders);
      if (values.length === 0) continue;
      found.push(...values);
      for (const value of values)
        if (names && !hasHole(value)) found.push(...valuesFrom(names, action, before, call.folders, value));
      // Docker's context of this name stands for the variable.
      if (source === "^--context" && values[0] === "default")
        found.push(...hostsOrName(givenValue("$DOCKER_HOST", action, call.folders)));
      const isDoubtful = source.startsWith("$") && (isEmptied || mayBeUnset(action, source.slice(1), call.folders));
      if (!isDoubtful && !source.startsWith("?")) break;
    }
  }
  // Such a word may bring any option.
  if (line.args.some(({ text }) => text.includes(WORDS))) found.push(ANY);
  return [...new Set(found)];
}

function valuesFrom(
  source: string,
  action: RunAction,
  before: () => Action[] | undefined,
  folders: Folders,
  key?: string,
): string[] {
  const { line } = action;
  if (source === "?") return [ANY];
  if (source === "hosts") {
    const own = action.provenance?.actions ?? [];
    return own.flatMap((other) => (other.kind === "connect" && !other.possible ? other.address.host : []));
  }
  if (source.startsWith("operand")) {
    const operands = line.operands.slice(line.subcommands);
    const at = source === "operand2" ? 1 : 0;
    // After an option that is not listed, a word may be its value.
    const isShifted = operands.slice(0, at + 1).some(({ after }) => after);
    return operands.slice(at, isShifted || source === "operands" ? undefined : at + 1).map(({ value }) => value.text);
  }
  if (Object.hasOwn(RESOURCES, source)) {
    // Elsewhere an option's value is what the command only uses, as an image from another project is.
    const words = source === "azure-ids" ? line.args.map(({ text }) => text) : line.operandTexts(line.subcommands);
    return words.flatMap((word) => RESOURCES[source as ResourceNames].exec(word)?.slice(1).find(Boolean) ?? []);
  }
  if (source.startsWith("?-")) return line.has(source.slice(1)) ? [ANY] : [];
  if (source.startsWith("@")) return line.has(source.slice(1)) ? [source.slice(1)] : [];
  if (source.startsWith("?$")) {
    // Only its name is asked for, so that no key reaches the audit log.
    const name = source.slice(2);
    return action.env.has(name) || folders.files?.variableNames?.(name)?.includes(name) ? [ANY] : [];
  }
  if (source.startsWith("?")) return action.env.has(source.slice(1)) ? [ANY] : [];
  if (source.startsWith("=")) return [isOverSsh(action) ? ANY : source.slice(1)];
  // A switch such as `--prod` names the target itself.
  if (line.syntax?.option(source)?.values === 0) {
    const given = line.flags.filter(({ name }) => name === source);
    return given.map(({ value }) => (value && value.text !== "true" ? ANY : source.slice(2)));
  }
  if (/^[-$^]/.test(source)) return hostsOrName(givenValue(source, action, folders));
  const earlier = isRemote(action) ? undefined : before();
  return earlier ? settingAfter(earlier, source as StoredSetting, action, folders, key) : [ANY];
}

/** Of a URL only the host counts, so that no password is taken for a name. */
function hostsOrName(value: string | undefined): string[] {
  if (value === undefined) return [];
  if (!hasScheme(value.replace(/^jdbc:/, ""))) return [value];
  const hosts = serversIn(value, "tcp").map(({ host }) => host);
  return hosts.length > 0 ? hosts : ["localhost"];
}

function settingAfter(
  earlier: readonly Action[],
  setting: StoredSetting,
  action: RunAction,
  folders: Folders,
  key: string | undefined,
): string[] {
  const { attempt, succeeded } = action.earlier;
  const filesOf = (run: RunAction): string[] => settingFiles(setting, run, folders, () => false);
  const own = filesOf(action);
  const values: string[] = [];
  const switches = new Set<Action>();
  for (const other of earlier) {
    const change = other.kind === "run" && !isRemote(other) ? switchOf(other) : undefined;
    if (other.kind !== "run" || change?.setting !== setting) continue;
    switches.add(other);
    const files = filesOf(other);
    const isShared = own.length === 0 || files.some((file) => own.includes(file));
    if (isShared || [...files, ...own].some(hasHole)) values.push(change.value);
  }
  const last = [...switches].at(-1);
  const isSure =
    last !== undefined && last === attempt?.by && succeeded === attempt.id && filesOf(attempt.by).join() === own.join();
  // A sure switch makes the writes before it count for nothing.
  const writes = (isSure ? earlier.slice(earlier.indexOf(last)) : earlier).filter(
    (other) => isFileAction(other) && !(other.owner && switches.has(other.owner)),
  );
  const isChanged = (path: string): boolean => mayHaveChanged(path, writes);
  if (isSure) return settingFiles(setting, action, folders, isChanged).some(isChanged) ? [ANY] : values.slice(-1);
  const stored = hostsOrName(storedValue(setting, action, folders, isChanged, key));
  return [...values, ...(stored.length === 0 && values.length > 0 ? [ANY] : stored)];
}

/** In a loop or beside a background job, a later action may come first. */
function actionsBefore(action: RunAction, { actions, unorderedRanges }: WholeCall): Action[] | undefined {
  if (actions.length > MAX_ACTIONS) return undefined;
  const at = actions.indexOf(action);
  let end = at;
  for (const range of unorderedRanges) {
    if (range.start > at || at >= range.end) continue;
    end = Math.max(end, range.kind === "background" ? actions.length : range.end);
  }
  return actions.slice(0, end).filter((other) => !("owner" in other && other.owner === action));
}

function switchOf({ line, readonly }: RunAction): Switch | undefined {
  for (const { phrases, setting, from } of readonly ? [] : (line.table.switches ?? [])) {
    if (line.has("--help")) break;
    const found = findPhrase(line, phrases);
    if (!found?.isSure) continue;
    // After an option that is not listed, a word may be its value.
    const operand =
      line.operands[found.next]?.after && line.operands[found.next + 1] ? undefined : line.operands[found.next];
    const given = from.startsWith("-") ? line.flags.findLast(({ name }) => name === from) : operand;
    return { setting, value: (from === "?" ? undefined : given?.value?.text) ?? ANY };
  }
  return undefined;
}

function isOverSsh({ launcher }: RunAction): boolean {
  return launcher !== undefined && (launcher.line.table.scheme === "ssh" || isOverSsh(launcher));
}
