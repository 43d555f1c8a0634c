import type { History } from "./history.ts";

/** A tool call, by Claude Code's names for tools and inputs. */
export interface Call<Value = unknown> {
  readonly tool: string;
  readonly input?: Readonly<Record<string, Value>> | undefined;
  /** The MCP server's own name, before the host made it part of the tool's. */
  readonly server?: string | undefined;
  /** Where the host got the MCP server, such as `project` or `plugin`. */
  readonly source?: string | undefined;
  readonly approval?: string | undefined;
  /** The tool's MCP annotations without their `Hint` suffix, such as `readOnly`. */
  readonly hints?: Readonly<Record<string, unknown>> | undefined;
}

/** A call as a program passes it. TypeScript lets an `input` typed by an interface stand for a record only of `any`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type GivenCall = Call<any>;

/** Who makes a call, and where. What is left out or `null` is unknown. */
export interface Identity {
  /** The account's name. */
  readonly user?: string | null | undefined;
  readonly groups?: readonly string[] | null | undefined;
  /** As `github.com/acme/app`, in lower case. Empty for a project without a remote. */
  readonly repository?: string | null | undefined;
  /** The agent's program, such as `claude` or `codex`. */
  readonly client?: string | null | undefined;
}

export const IDENTITY_FIELDS = ["user", "groups", "repository", "client"] as const;

export type IdentityLookup = <Name extends keyof Identity>(name: Name) => Identity[Name];

/** Everything else that a decision may depend on. Folders are absolute; one that is left out is unknown. */
export interface Context extends Identity {
  /** Asked for a part of the identity that is left out, and only when a rule reads it. */
  readonly identify?: IdentityLookup | undefined;
  /** Defaults to `project`. */
  readonly cwd?: string | undefined;
  /** Defaults to `cwd`. */
  readonly project?: string | undefined;
  readonly home?: string | undefined;
  /** The temporary folder. `/tmp` and `/var/tmp` always count as well. On Windows it defaults to the one below `home`. */
  readonly tmp?: string | undefined;
  /** The folders as the user cannot move them. A `managed` layer must be satisfied under these too. */
  readonly account?: Pick<Context, "home" | "tmp" | "project"> | undefined;
  /** Text is read as the declared type, so `"true"` is a bool. Any other type, and `null`, is unknown. */
  readonly facts?: Readonly<Record<string, unknown>> | undefined;
  /** The host's permission mode. `null` is unknown. */
  readonly mode?: string | null | undefined;
  /** The type of the sub-agent that makes the call. `null` is unknown. */
  readonly agent?: string | null | undefined;
  /** Whether a person watches the session. Defaults to true, and `null` is unknown. */
  readonly attended?: boolean | null | undefined;
  /** When false, `ask` becomes `deny`. Defaults to `attended`, and to false in the mode `dontAsk`. */
  readonly canAsk?: boolean | undefined;
  /** Milliseconds since 1970. Without it, a waiver with `until` does not apply. */
  readonly now?: number | undefined;
  /** Without it, `seen` and `count` are unknown. */
  readonly history?: History | undefined;
  /** Without it, paths are taken as typed. */
  readonly files?: FileView | undefined;
  /** Values for fields such as `branch` and `committed`, in place of what the disk or the environment would say. */
  readonly assumed?: Readonly<Record<string, unknown>> | undefined;
  /** The call acts on a disk that cannot be looked at, so any path may be a link to anywhere. */
  readonly unseenDisk?: boolean | undefined;
  /** Whether file names ignore case. Defaults to true for Windows paths. */
  readonly ignoreCase?: boolean | undefined;
  /**
   * More absolute paths that the agent must ask to change. A final `/` takes in everything below.
   * A function is called only for a call that changes a file.
   */
  readonly protect?: readonly string[] | (() => readonly string[]) | undefined;
}

export function protectedIn({ protect }: Context): readonly string[] | undefined {
  return typeof protect === "function" ? protect() : protect;
}

/** The disk, read-only. Paths are absolute, with forward slashes. What is missing or unreadable is `undefined`. */
export interface FileView {
  /** Does not follow a link in the last component. */
  kind(path: string): EntryKind | undefined;
  /** A link's target, as stored. */
  target(link: string): string | undefined;
  /** A frozen array is taken never to change, and what is worked out from it is kept for later calls. */
  list(folder: string): readonly Entry[] | undefined;
  /** A regular file of at most 1 MB. */
  read(file: string): string | undefined;
  /**
   * What git's index lists at or below a real path, each named from there: `a/b.ts`, or the empty name for the path
   * itself. A submodule is a `folder`. Undefined outside a repository, or if the index cannot be read.
   */
  tracked?(path: string): readonly Entry[] | undefined;
  /** Whether a real path is in `HEAD`. Undefined if that cannot be read. */
  committed?(path: string): boolean | undefined;
  /** The text in `HEAD` of a real path, of at most 1 MB. */
  committedText?(file: string): string | undefined;
  /** Where the disk differs from `HEAD` at or below a real path, named as by `tracked`. Undefined if that cannot be told. */
  uncommitted?(path: string): readonly Uncommitted[] | undefined;
  /**
   * The files that a revision would change, named from the top of the work tree. The question is `HOW REVISION TOP`, and
   * HOW is `move`, `merge`, `pick`, `revert` or `stash`. Undefined if that cannot be told.
   */
  gitChanges?(question: string): readonly GitChange[] | undefined;
  /** What a diff in the work tree at `top` would print. Undefined if that cannot be told. */
  diffed?(top: string, question: DiffQuestion): Diffed | undefined;
  /** The top of the work tree around a folder, then the repository's other work trees. Undefined if that is just the folder. */
  workTrees?(folder: string): readonly string[] | undefined;
  /**
   * A variable that the caller's commands inherit: `undefined` if it is not set, and `false` if that cannot be known.
   * Only those that pick a host, a context or a settings file are asked for. Without this method, none is set.
   */
  variable?(name: string): string | false | undefined;
  /** The names that start so among the inherited variables which have a value. Undefined if they cannot be known. */
  variableNames?(start: string): readonly string[] | undefined;
  /**
   * Whether a file holds a private key or a token, and undefined if it is too large to tell. The content stays behind
   * these answers, so that no record has it.
   */
  keepsSecret?(file: string, search?: LineSearch): boolean | undefined;
  /** The same for the files that a program opens below a folder. */
  secretsBelow?(folder: string, files: readonly string[], search?: LineSearch): SecretFiles;
  /** Whether a part of a file of `NAME=value` lines shows a value that may be a secret. */
  showsValue?(file: string, part: FilePart): boolean;
  /** Whether an inherited variable has several lines. */
  spansLines?(name: string): boolean;
  /** Whether an inherited variable holds a private key, a token, or an address with a password. */
  holdsSecret?(name: string): boolean;
}

/** Prints the lines that hold, in lower case, every text of one of the lists, and `context` lines around them. */
export interface LineSearch {
  readonly anyOf: readonly (readonly string[])[];
  readonly context: number;
}

export interface SecretFiles {
  readonly found: readonly string[];
  readonly isComplete: boolean;
}

/** What stands before the first `=` of each line, or the value of a variable: of any, if it has no name. */
export type FilePart = { readonly kind: "names" } | { readonly kind: "variable"; readonly name: string | undefined };

/**
 * A `staged` file is as the index has it, and a `changed` one is not. `untracked` takes in what is ignored or in no
 * repository, and one entry stands for a whole such folder. A `missing` file is in `HEAD` and not on the disk.
 */
export type Uncommitted = readonly [name: string, state: "changed" | "staged" | "untracked" | "missing"];

export type GitChange = readonly [name: string, change: "add" | "edit" | "delete"];

export type EntryKind = "file" | "folder" | "link" | "other";

export interface Entry {
  readonly name: string;
  readonly kind: EntryKind;
}

/** Two revisions are compared with each other, and fewer with the `index` or the `disk`. A `log` takes in ancestors, and `files` are `REVISION:PATH`. */
export interface DiffQuestion {
  readonly of: "index" | "disk" | "commits" | "log" | "files";
  readonly revisions: readonly string[];
  /** How many commits a log ends after. */
  readonly count?: number | undefined;
  /** The files and folders that it is narrowed to, named from the top of the work tree. */
  readonly places?: readonly string[] | undefined;
}

/** Files that differ, named from the top of the work tree. */
export interface Diffed {
  /** Those that the index does not list. */
  readonly gone: readonly string[];
  /** Those that hold a private key or a token on either side. */
  readonly secret: readonly string[];
}
