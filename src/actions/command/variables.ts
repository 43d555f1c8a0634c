import { ANY, hasHole } from "../../text/holes.ts";
import type { RunAction } from "../action.ts";
import type { Folders } from "../paths/folders.ts";
import type { ActionRecorder } from "../recorder.ts";

export const GIT_SETTINGS = [
  "GIT_DIR",
  "GIT_CONFIG_GLOBAL",
  "GIT_CONFIG_SYSTEM",
  "GIT_CONFIG_COUNT",
  "XDG_CONFIG_HOME",
] as const;
/** These bring a program more arguments, recipes or aliases. None holds a secret, so a hook may send them to a server. */
export const SETTINGS_VARIABLES = ["MAKEFILES", "JUST_JUSTFILE", "RIPGREP_CONFIG_PATH", ...GIT_SETTINGS] as const;
export type SettingsVariable = (typeof SETTINGS_VARIABLES)[number];

/** Whether a wrapper such as `ssh` takes the command to another machine, which has its own variables and files. */
export function isRemote({ launcher }: RunAction): boolean {
  return launcher !== undefined && (launcher.line.table.wraps === "remote" || isRemote(launcher));
}

/** A variable as a command finds it: set by the call, or else inherited from the caller. */
export function variableOf(action: RunAction, name: string, { files, isElsewhere }: Folders): string | undefined {
  const own = action.env.get(name);
  if (own && !own.doubtful) return own.text;
  let mayBeDropped = false;
  for (let launcher = action.launcher; launcher; launcher = launcher.launcher) {
    const { table, flags } = launcher.line;
    if (table.wraps === "remote") return own?.text;
    mayBeDropped ||= table.wraps === "elevated" || (table.dropsVariables === true && flags.length > 0);
  }
  const inherited = isElsewhere ? false : files?.variable?.(name);
  if (inherited === undefined) return own?.text;
  return inherited === false || mayBeDropped || (own && own.text !== inherited) ? ANY : inherited;
}

/** As `variableOf`. A value that is not known could make the command do anything, and so withholds the `allow`. */
export function settingsVariable(
  action: RunAction,
  name: SettingsVariable,
  recorder: ActionRecorder,
): string | undefined {
  // With no disk, not even the usual settings are read.
  const value = recorder.folders.isElsewhere ? action.env.get(name)?.text : variableOf(action, name, recorder.folders);
  if (value !== undefined && hasHole(value))
    recorder.withholdAllow(action.words.join(" "), `it is not known which settings ${name} gives it`);
  return value;
}

/** Whether a variable that the call sets may not reach the command, as when it is not exported. */
export function mayBeUnset(action: RunAction, name: string, { files }: Folders): boolean {
  return action.env.get(name)?.doubtful === true && files?.variable?.(name) === undefined;
}

/** The folder in which a command looks for its user's settings. */
export function homeOf(action: RunAction, { home }: Folders): string {
  for (let launcher = action.launcher; launcher; launcher = launcher.launcher)
    if (launcher.line.table.wraps === "elevated") return ANY;
  const own = action.env.get("HOME");
  return own ? own.text || ANY : home;
}
