/** What the language, the engine and the analyses know of a kind of action. Its fields name it in `fields.ts`. */
export interface ActionKindInfo {
  /** As in `describe TOOL reads input.path`, if a tool can be described so. */
  readonly verb?: string;
  /** It needs no `allow`, and only a rule on its kind sees it. */
  readonly needsNoAllow?: true;
  /** It is only a source for `data from`, and takes no rule. */
  readonly onlySource?: true;
  /** Starts a sentence about such an action in a reason. */
  readonly doing: string;
  /** Another kind that a rule on this one sees too. */
  readonly includes?: string;
  /** It takes `data from`. */
  readonly sends?: true;
  /** A rule on the kind alone already names what a guess found, and so sees the guess. */
  readonly seesGuesses?: true;
  /** The built-in tools that have its fields, for help lines. */
  readonly tools?: string;
  /** For generated calls: a tool that has such an action, and a command that has it on one more word. */
  readonly example: { readonly tool: string; readonly command: string };
}

const TABLE = {
  run: { verb: "runs", doing: "Running", example: { tool: "Bash", command: "" } },
  read: { verb: "reads", doing: "Reading", tools: "file tools", example: { tool: "Read", command: "cat" } },
  write: {
    verb: "writes",
    doing: "Writing",
    includes: "delete",
    sends: true,
    tools: "file tools",
    example: { tool: "Write", command: "touch" },
  },
  delete: { verb: "deletes", doing: "Deleting", tools: "file tools", example: { tool: "Bash", command: "rm" } },
  query: { verb: "queries", doing: "The statement", example: { tool: "Bash", command: "psql -c" } },
  connect: {
    verb: "connects",
    doing: "Connecting to",
    sends: true,
    seesGuesses: true,
    tools: "`WebFetch`",
    example: { tool: "WebFetch", command: "curl" },
  },
  install: { verb: "installs", doing: "Installing", example: { tool: "Bash", command: "npm install" } },
  print: { doing: "Printing from", sends: true, needsNoAllow: true, example: { tool: "Bash", command: "echo" } },
  variable: { doing: "Expanding", onlySource: true, example: { tool: "Bash", command: "printenv" } },
} as const satisfies Record<string, ActionKindInfo>;

/** A kind of action that a selector can name. */
export type ActionKind = keyof typeof TABLE;
export type DescribeVerb = Extract<(typeof TABLE)[ActionKind], { verb: string }>["verb"];

export const ACTION_KINDS: Readonly<Record<ActionKind, ActionKindInfo & { readonly verb?: DescribeVerb }>> = TABLE;
export const KIND_NAMES = Object.keys(TABLE) as readonly ActionKind[];
/** The kinds that a call's actions have, and that take rules. */
export const RULE_KINDS = KIND_NAMES.filter((kind) => !ACTION_KINDS[kind].onlySource);
export const DESCRIBE_VERBS = KIND_NAMES.flatMap((kind) => ACTION_KINDS[kind].verb ?? []);

const EXEMPT_KINDS: readonly string[] = KIND_NAMES.filter((kind) => ACTION_KINDS[kind].needsNoAllow);

export function needsNoAllow(kind: string): boolean {
  return EXEMPT_KINDS.includes(kind);
}

/** Whether a command can own such an action, so that a waiver can pick the action by that command. */
export function belongsToCommand(kind: string): boolean {
  return isActionKind(kind) && kind !== "run" && !ACTION_KINDS[kind].onlySource;
}

export function isActionKind(name: string): name is ActionKind {
  return Object.hasOwn(TABLE, name);
}

/** The kinds of action that a test on flow can be about. */
export function flowOwners(op: "code from" | "data from"): ActionKind[] {
  return op === "code from" ? ["run"] : KIND_NAMES.filter((kind) => ACTION_KINDS[kind].sends);
}

/** For editors and the reference. It stands apart from the table so that the hook is bundled without it. */
export const ACTION_DOCS: Readonly<Record<ActionKind, string>> = {
  run: 'Each simple command of a shell call. `run "git push"` matches its leading words, and options by meaning.',
  read: "Reading a file's content, by any tool, command or redirect. Listing names is not reading.",
  write: "Changing or deleting a file, by any tool, command or redirect.",
  delete: "Removing a file or folder, by any tool or command.",
  query: "One database statement, from an argument, standard input, a file or a tool.",
  print: "Data reaches the call's output, and so the model. Counting, testing or loading it is not printing.",
  variable: "A source for `data from`: an expanded variable. Listing the environment is every variable in it.",
  connect: "A network connection, by any tool or command.",
  install: "A package that is fetched to be installed or run, by any package manager.",
};
