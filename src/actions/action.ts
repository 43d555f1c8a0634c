import type { Registry } from "../catalog/table.ts";
import type { GitChange } from "../program/call.ts";
import type { Change } from "../program/fields.ts";
import type { CommandLine } from "./command/command-line.ts";
import type { Content } from "./content.ts";
import type { Address } from "./network/address.ts";
import type { GitChanges } from "./programs/git/targets.ts";

export type Action =
  | RunAction
  | FileAction
  | QueryAction
  | ConnectAction
  | InstallAction
  | PrintAction
  | VariableAction
  | CallAction
  | UnknownAction;

/** Where data came from. A graph and not a list, so that a long pipeline stays linear. */
export interface Provenance {
  readonly actions: readonly Action[];
  readonly inputs: readonly Provenance[];
  /** It is the output of a substitution that was written with backticks. */
  readonly backticks?: true;
  /** The part of all this that the data itself holds, where that differs. See disclosure.ts. */
  readonly holds?: () => Provenance;
  /** No action had a part in it. */
  readonly onlyVariables?: boolean;
}

export interface RunAction {
  readonly kind: "run";
  /** Only a guess, from an unknown program's arguments or from inline code. It needs no `allow`. */
  readonly possible: boolean;
  /** The program's name, without folder or `.exe`, in lower case. */
  readonly program: string;
  /** The first of the names that mean the same, such as `python` for `python3.12`. */
  readonly usualName: string;
  /** The program as it was named, then its arguments. They may have holes. */
  readonly words: readonly string[];
  readonly typed: string | undefined;
  readonly written: WrittenCommand | undefined;
  readonly line: CommandLine;
  readonly env: ReadonlyMap<string, { readonly text: string; readonly doubtful?: boolean }>;
  readonly launcher: RunAction | undefined;
  /** Whether its words are the last of its launcher's, as in `sudo make`. */
  readonly trailing: boolean;
  /** The commands that it starts. */
  readonly starts: RunAction[];
  /** Its file operands, those that it only names among them. */
  readonly paths: FileAction[];
  readonly earlier: Earlier;
  readonly startedIn: string;
  /** Where it works, after options such as `-C`. */
  cwd: string;
  /** Undefined when that rests on a word known only at run time. */
  readonly: boolean | undefined;
  /** It does nothing but start another command, so it needs no `allow` of its own. */
  transparent: boolean;
  /** Its own reads and connections, and where its words and its input came from. */
  provenance: Provenance | undefined;
  /** The code or query on its input, where that is known. */
  script: string | undefined;
  /** Where the code that it runs came from. */
  code: Provenance | undefined;
  /** For one of git's discarding commands or `find -delete`, whether it would take uncommitted work. */
  discards?: "work" | "nothing" | "unknown";
  /** For `npx` and its kin, the install that stands in for a program which the project lacks. */
  fetched?: InstallAction;
  /** For a package manager, by path: adds what it took from that file to what the audit log keeps of it. */
  settingsFiles?: Map<string, (kept: string) => string>;
  /** For a git command that changes files which it does not name. It looks at the disk. */
  treeChange?: () => TreeChange;
  cmdlet?: CmdletNames;
}

/** A command's words before they were expanded, for a reason to quote. */
export interface WrittenCommand {
  readonly name?: { readonly text: string } | undefined;
  readonly args: readonly { readonly text: string }[];
}

export interface TreeChange {
  /** The real path of the work tree. */
  readonly top: string;
  /** It only goes to another state of the repository, or is not sure to do more. */
  readonly isMove: boolean;
  /** Lists that take in every file that it changes, each closer and costlier than the last. Any may be untold. */
  readonly bounds: readonly (() => readonly GitChange[] | undefined)[];
  /** It fills an empty folder, and so replaces nothing. */
  readonly isClone?: boolean;
}

/** How a rule may name one of PowerShell's cmdlets. */
export interface CmdletNames {
  /** Its own name and its aliases, as usual names. */
  readonly names: readonly string[];
  /** The alias that was typed, if elsewhere it is a program that may do less, as `rmdir` does. No `allow` goes by it. */
  readonly namesake: string | undefined;
  /** What it starts only stands for what it does, so a rule that names the cmdlet is about that too. */
  readonly hasStandIns: boolean;
  /** A parameter in full, as `-Recurse` for `-r`. Any other word stays as it is. */
  readonly spell: (word: string) => string;
}

/** What the call's earlier commands changed, which the file view cannot show. */
export interface Earlier {
  readonly wrote: boolean;
  readonly attempt: ChangeAttempt | undefined;
  /** The id of the last attempt that is sure to have succeeded wherever this command runs. A front end tells. */
  readonly succeeded: string | undefined;
  readonly git: GitChanges | undefined;
}

/** A command whose change holds only where it succeeded: after `git switch a &&`, but not after `git switch a;`. */
export interface ChangeAttempt {
  readonly id: string;
  readonly by: RunAction;
}

interface OwnedAction {
  readonly possible: boolean;
  /** The command whose `allow` or `ask` also covers this action. */
  readonly owner: RunAction | undefined;
}

export interface FileAction extends OwnedAction {
  /** No rule on an action kind sees a `list`. */
  readonly kind: "read" | "write" | "delete" | "list";
  /** Absolute and normalised. May have holes. */
  readonly path: string;
  /** Before `..` was removed: after a link, it leads somewhere else. */
  readonly unresolved: string;
  /** Where it leads through a link that the same call makes. */
  readonly linked: string | undefined;
  readonly recursive: boolean;
  /** The disk does not show which files a recursive write brings. */
  readonly isUnlisted?: boolean;
  readonly filter: FileFilter | undefined;
  /** The folder on the disk whose files a recursive write puts here. */
  readonly copyOf: string | undefined;
  /** The option that turned this write on. */
  readonly option: string | undefined;
  /** The text that a write adds, where something is known of it. */
  content?: Content;
  /** Where what a write puts in its file came from. */
  data?: Provenance | undefined;
  /** Undefined for a read. */
  readonly change: Change | undefined;
  readonly earlier: Earlier;
}

/** Which files below a folder a program looks at. */
export interface FileFilter {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly skipsHidden: boolean;
  readonly skipsIgnored: boolean;
  /** Globs for the only names that it takes, hidden ones among them. */
  readonly types?: readonly string[] | undefined;
  /** An `exclude` without a final slash does not keep it out of a folder. */
  readonly excludesOnlyFiles?: boolean | undefined;
  /** It reads what git tracks, ignored or not. */
  readonly readsTracked?: "only" | "too" | undefined;
  /** It reads only some of these files, as a diff does, so a guarded one withholds the `allow` and stops nothing. */
  readonly readsSome?: boolean | undefined;
}

/** One database statement. A text may have holes, and a truth that cannot be told is undefined. */
export interface Statement {
  readonly text: string;
  readonly language: "sql" | "mongodb" | "redis";
  readonly statement: string;
  /** What it creates, alters or drops. */
  readonly object: string | undefined;
  readonly tables: readonly string[];
  readonly readonly: boolean | undefined;
  readonly unbounded: boolean | undefined;
}

export interface QueryAction extends OwnedAction, Statement {
  readonly kind: "query";
}

export interface ConnectAction extends OwnedAction {
  readonly kind: "connect";
  readonly address: Address;
  readonly method: string | undefined;
  /** It is only the user's own way to another server, so a rule must name it to see it. */
  isProxy?: true;
  /** It stands for what a file or variable that was not seen may name, so a rule on it only withholds the `allow`. */
  isFaint?: true;
  /** Where the data that it sends came from. */
  data: Provenance | undefined;
}

export interface InstallAction extends OwnedAction {
  readonly kind: "install";
  readonly manager: string;
  readonly registry: Registry;
  /** A place that the command fetches it from instead of the usual registry. */
  readonly source: string | undefined;
  /** May have holes. Undefined where the command installs what the manifest names. */
  readonly package: string | undefined;
  /** For such a command, the packages that the manifests name. */
  readonly listed?: (() => ListedPackages) | undefined;
  readonly version: string | undefined;
  /** Looks at the disk or at `HEAD`, so only a rule that asks pays for it. Undefined if that cannot be told. */
  readonly isDeclared: (inHead?: boolean) => boolean | undefined;
}

export interface ListedPackages {
  /** A hole stands for those of a file that could not be read. */
  readonly names: readonly string[];
  /** A lock file shows what they bring in their turn. Without one, any other package may be fetched too. */
  readonly isLocked: boolean;
}

/** Data reaches the call's output. It is recorded only for a policy that has a rule on it. */
export interface PrintAction extends OwnedAction {
  readonly kind: "print";
  readonly data: Provenance | undefined;
}

/** Only a source of data, and never among a call's actions. */
export interface VariableAction {
  readonly kind: "variable";
  readonly possible: false;
  /** May have holes. */
  readonly name: string;
  /** It comes as a `NAME=value` line among all the others. */
  readonly isListed: boolean;
  /** A file that its command loads gives it a value that may be a secret. */
  readonly isSecret?: boolean;
  /** It is a request's login, and is not known to be for another service. */
  readonly authenticates: boolean;
}

/** The call itself, where it yields no other action. */
export interface CallAction {
  readonly kind: "call";
  readonly possible: false;
}

/** Something that may be an action of any kind. */
export interface UnknownAction {
  readonly kind: "unknown";
  readonly possible: false;
  readonly text: string;
  /** Completes "cannot be analysed: …". */
  readonly cause: string;
  /** It takes an unlikely value to be anything at all: enough to withhold an `allow`, but not to ask. */
  readonly faint: boolean;
  /** The input that says what the tool does is missing or misshapen, so no rule can allow the call. */
  readonly isUnreadInput?: true;
  readonly code: Provenance | undefined;
}

export const THE_CALL: CallAction = { kind: "call", possible: false };

export function isFileAction(action: Action): action is FileAction {
  return action.kind === "read" || action.kind === "write" || action.kind === "delete" || action.kind === "list";
}
