// How one setting is kept on the disk. `../command/stored-settings.ts` lists them and looks them up.
import type { StoredSetting } from "../../catalog/table.ts";
import type { RunAction } from "../action.ts";
import type { Folders } from "../paths/folders.ts";

export interface Lookup {
  readonly action: RunAction;
  readonly folders: Folders;
  readonly home: string;
  /** The alias to look up, for a setting that a `target` names after `>`. */
  readonly key: string | undefined;
  /** The value of the first of these options and `$VARIABLE`s that has one. */
  readonly given: (...sources: string[]) => string | undefined;
  readonly stored: (setting: StoredSetting) => string | undefined;
  /** Undefined if the file is absent, and a hole if it cannot be read or the call may have changed it. */
  readonly text: (path: string) => string | undefined;
}

export type Store = Place & (Matched | Parsed | Reduced);

interface Place {
  /** The first that holds the setting decides. */
  readonly files: (lookup: Lookup) => readonly string[];
  /** What such files are called as a rule, so that the audit log keeps the setting. */
  readonly name: RegExp;
}

interface Matched {
  /** Its first group is the value. It also matches what it has matched, which is all that the audit log keeps. */
  readonly pattern: RegExp;
  /** The value is a URL with a login, which the audit log leaves out. */
  readonly hasLogin?: true;
}

interface Parsed {
  /** The value, or a hole for a spelling that it does not read. */
  readonly read: (text: string) => string | undefined;
  /** What the audit log keeps. `read` gets the same value from it. */
  readonly line: (value: string) => string;
}

/** Its value depends on more than the one file. */
interface Reduced {
  readonly find: (text: string, lookup: Lookup) => string | undefined;
  /** What the audit log keeps. `find` gets the same values from it. */
  readonly keep: (text: string) => string | undefined;
}
