import type { Context, FileView } from "../../program/call.ts";
import { ANY } from "../../text/holes.ts";
import { isWindowsPath, resolvePath } from "./resolve.ts";

/** The folders of a call, normalised. One that is not known is `ANY`. */
export interface Folders {
  readonly cwd: string;
  readonly project: string;
  readonly home: string;
  readonly tmp: string;
  readonly windows: boolean;
  readonly ignoreCase: boolean;
  /** A call named `Bash` may be run by PowerShell. */
  readonly mayUsePowerShell: boolean;
  readonly files: FileView | undefined;
  /** The paths that this call has found on that disk with no link on the way. */
  readonly unlinked?: Set<string> | undefined;
  /** The call runs on another machine, whose variables are not known. */
  readonly isElsewhere?: boolean;
  /** What a test gives as `remote`. */
  readonly remote?: string;
}

let last: { readonly context: Context; readonly folders: Folders } | undefined;

/** Most calls come with the same folders, so the last answer is kept. */
export function foldersOf(context: Context): Folders {
  const { cwd, project, home, tmp, ignoreCase, files } = context;
  const known = last?.context;
  const same =
    known &&
    known.cwd === cwd &&
    known.project === project &&
    known.home === home &&
    known.tmp === tmp &&
    known.ignoreCase === ignoreCase;
  if (!same || !last) last = { context: { cwd, project, home, tmp, ignoreCase }, folders: normalised(context) };
  const onDisk = files
    ? { ...last.folders, files, unlinked: new Set<string>() }
    : context.unseenDisk
      ? { ...last.folders, isElsewhere: true }
      : last.folders;
  const remote = context.assumed?.remote;
  const folders = typeof remote === "string" ? { ...onDisk, remote } : onDisk;
  // Claude Code has a tool of its own for PowerShell.
  if (folders.windows && (context.client ?? context.identify?.("client")) === "claude")
    return { ...folders, mayUsePowerShell: false };
  return folders;
}

function normalised(context: Context): Folders {
  const cwd = context.cwd ?? context.project;
  const windows = isWindowsPath(cwd ?? context.home ?? "");
  const folder = (path: string | undefined): string => (path ? resolvePath(path, ANY, windows) : ANY);
  return {
    cwd: folder(cwd),
    project: folder(context.project ?? cwd),
    home: folder(context.home),
    tmp: folder(context.tmp ?? (windows && context.home ? `${context.home}/AppData/Local/Temp` : "/tmp")),
    windows,
    ignoreCase: context.ignoreCase ?? windows,
    mayUsePowerShell: windows,
    files: undefined,
    unlinked: undefined,
  };
}
