import type { ActionKind } from "./action-kinds.ts";

/** What has fields: every call, a call of an MCP tool, a shell call as a whole, or a kind of action. */
export type FieldOwner = "call" | "mcp" | "shell" | ActionKind | "list";

/** `any` is a part of a tool's input, whose type shows only in the call. A `flag` is text or a number. */
export type FieldType = "string" | "number" | "bool" | "flag" | "any";

/** What the text of a field looks like, which tells the literals that can never match it. */
export type Shape =
  | "path"
  | "url"
  | "host"
  | "port"
  | "scheme"
  | "method"
  | "program"
  | "tool"
  | "name"
  | "mcp"
  | "mode"
  | "repository"
  | "command"
  | "change";

/** What the language, the engine and the analyses know of a field. `engine/conditions/fields.ts` reads its value. */
export interface FieldInfo {
  /** On anything else it is absent, and a rule that names it does not compile. */
  readonly on: readonly FieldOwner[];
  /** For a list, the type of its members. */
  readonly type: FieldType;
  readonly list?: true;
  readonly shape?: Shape;
  /** How many keys follow its name in a `Field`, if any do. */
  readonly keys?: number | "any";
  /** `given` can set it: as a property of the call or of its context, or `assumed` in place of a look at the machine. */
  readonly given?: "call" | "context" | "assumed";
  /** It is never written by its name, but has syntax of its own. */
  readonly unnamed?: true;
}

/**
 * What a write or delete does to the old content. A `rewrite` spells out all the new text, and a `replace` takes it from
 * elsewhere. An `add` keeps all that was there.
 */
export const CHANGES = ["add", "edit", "rewrite", "replace", "move", "delete"] as const;
export type Change = (typeof CHANGES)[number];

const FILES = ["read", "write", "delete", "list"] as const;

const TABLE = {
  tool: { on: ["call"], type: "string", shape: "tool" },
  input: { on: ["call"], type: "any", keys: "any" },
  mode: { on: ["call"], type: "string", shape: "mode", given: "context" },
  agent: { on: ["call"], type: "string", shape: "name", given: "context" },
  user: { on: ["call"], type: "string", shape: "name", given: "context" },
  groups: { on: ["call"], type: "string", list: true, shape: "name", given: "context" },
  repository: { on: ["call"], type: "string", shape: "repository", given: "context" },
  client: { on: ["call"], type: "string", shape: "name", given: "context" },
  cwd: { on: ["call"], type: "string", shape: "path", given: "context" },
  script: { on: ["call"], type: "string" },
  attended: { on: ["call"], type: "bool", given: "context" },
  fact: { on: ["call"], type: "any", keys: 1, unnamed: true },
  seen: { on: ["call"], type: "bool", keys: 1, unnamed: true },
  count: { on: ["call"], type: "number", keys: 2, unnamed: true },
  sum: { on: ["call"], type: "number", keys: 3, unnamed: true },
  texts: { on: ["call"], type: "string", list: true },
  project: { on: ["call"], type: "string", shape: "path" },
  home: { on: ["call"], type: "string", shape: "path" },
  tmp: { on: ["call"], type: "string", shape: "path" },
  server: { on: ["mcp"], type: "string", shape: "mcp", given: "call" },
  name: { on: ["mcp", "variable"], type: "string", shape: "mcp" },
  source: { on: ["mcp"], type: "string", given: "call" },
  approval: { on: ["mcp"], type: "string", given: "call" },
  hints: { on: ["mcp"], type: "any", keys: 1 },
  command: { on: ["shell", "run"], type: "string", shape: "command" },
  program: { on: ["run"], type: "string", shape: "program" },
  args: { on: ["run"], type: "string", list: true },
  operands: { on: ["run"], type: "string", list: true },
  emptied: { on: ["run"], type: "string", list: true },
  settings: { on: ["run"], type: "string", list: true },
  signs: { on: ["run"], type: "string", list: true },
  setuid: { on: ["run"], type: "bool" },
  paths: { on: ["run"], type: "string", list: true, shape: "path" },
  env: { on: ["run"], type: "string", keys: 1 },
  via: { on: ["run"], type: "string", list: true, shape: "program" },
  readonly: { on: ["run", "query"], type: "bool" },
  destroys: { on: ["run"], type: "bool" },
  catalogued: { on: ["run"], type: "bool" },
  target: { on: ["run"], type: "string", given: "assumed" },
  connects: { on: ["run"], type: "bool" },
  built: { on: ["run"], type: "bool" },
  hosts: { on: ["run"], type: "string", list: true, shape: "host" },
  gained: { on: ["run"], type: "string", list: true },
  backticks: { on: ["run"], type: "bool" },
  remote: { on: ["run"], type: "string", shape: "name", given: "assumed" },
  branch: { on: ["run", "write", "delete"], type: "string", shape: "name", given: "assumed" },
  flag: { on: ["run"], type: "flag", keys: 1 },
  path: { on: FILES, type: "string", shape: "path" },
  recursive: { on: FILES, type: "bool" },
  content: { on: ["write"], type: "string" },
  language: { on: ["query"], type: "string" },
  committed: { on: [...FILES, "install"], type: "bool", given: "assumed" },
  recoverable: { on: [...FILES, "run"], type: "bool", given: "assumed" },
  change: { on: ["write", "delete"], type: "string", shape: "change" },
  statement: { on: ["query"], type: "string" },
  object: { on: ["query"], type: "string" },
  tables: { on: ["query"], type: "string", list: true },
  unbounded: { on: ["query"], type: "bool" },
  secret: { on: ["read", "variable"], type: "bool" },
  revealed: { on: ["read", "run"], type: "bool" },
  credential: { on: ["run"], type: "bool" },
  authenticates: { on: ["variable"], type: "bool" },
  url: { on: ["connect"], type: "string", shape: "url" },
  host: { on: ["connect"], type: "string", shape: "host" },
  port: { on: ["connect"], type: "number", shape: "port" },
  scheme: { on: ["connect"], type: "string", shape: "scheme" },
  method: { on: ["connect"], type: "string", shape: "method" },
  package: { on: ["install"], type: "string" },
  version: { on: ["install"], type: "string" },
  manager: { on: ["install"], type: "string" },
  declared: { on: ["install"], type: "bool", given: "assumed" },
} as const satisfies Record<string, FieldInfo>;

export type FieldName = keyof typeof TABLE;
export type OwnerOf<Name extends FieldName> = (typeof TABLE)[Name]["on"][number];

export const FIELDS: Readonly<Record<FieldName, FieldInfo>> = TABLE;
export const FIELD_NAMES = Object.keys(TABLE) as readonly FieldName[];

/** Whether a field belongs to the call, and so needs no action of any kind. */
export function isOfCall(name: FieldName): boolean {
  return FIELDS[name].on.some((owner) => owner === "call" || owner === "mcp");
}

export function isOn(name: FieldName, owner: string): boolean {
  return FIELDS[name].on.includes(owner as FieldOwner);
}

/** The values of the fields that `given` can set, by where they go. One of the wrong type is left out. */
export function givenValues(
  valueOf: (name: FieldName) => unknown,
): Record<"call" | "context" | "assumed", Record<string, unknown>> {
  const values: ReturnType<typeof givenValues> = { call: {}, context: {}, assumed: {} };
  for (const name of FIELD_NAMES) {
    const { given, type, list } = FIELDS[name];
    const value = given && valueOf(name);
    const fits = list ? Array.isArray(value) : typeof value === (type === "bool" ? "boolean" : type);
    if (given && fits) values[given][name] = value;
  }
  return values;
}

/** For editors and the reference. It stands apart from the table so that the hook is bundled without it. */
export const FIELD_DOCS: Readonly<Record<FieldName, string>> = {
  tool: "The tool's name.",
  input: "The tool's input, as in `input.a.b`.",
  mode: "The host's permission mode.",
  agent: "The type of the sub-agent that makes the call.",
  user: "The name of the system's account that makes the call.",
  groups: "The groups of that account.",
  repository: "The project's remote, as in `github.com/acme/app`. Empty if it has none.",
  client: "The agent's program, such as `claude` or `codex`.",
  cwd: "The working folder.",
  script:
    "The file or task in which the action was found: `scripts/a.sh`, or any of `Makefile`, `clean` and `Makefile#clean`.",
  attended: "Whether a person watches.",
  fact: "`fact NAME: bool|string|number [from …] [else VALUE]` is a value from outside the call.",
  seen: "`seen NAME`: the mark was set earlier in this session.",
  count: "`count(NAME, 1h)`: how often the mark was set in that time.",
  sum: "`sum(NAME, input.amount, 1d)`: the total of a field over the marks of that time, this call's included.",
  texts: "Every text in the tool's input, however nested.",
  project: "The project's folder.",
  home: "The home folder.",
  tmp: "The folder for temporary files.",
  server: "The MCP server.",
  name: "The tool's name on its server, or the variable's.",
  source: "Where the host got the server.",
  approval: "The tool's approval state, where the embedder supplies one.",
  hints:
    "What the server says of its tool: `hints.readOnly`, `.destructive`, `.idempotent`, `.openWorld` and `.title`.",
  command: "The text of the command.",
  program: "The program's name, without a folder.",
  args: "The command's arguments.",
  paths: "The paths that the command names.",
  env: "`env.NAME` is a variable that is set for the command.",
  operands:
    "The arguments that are no subcommand, option or option's value. Of a command that it starts, only the name.",
  emptied: "The folders, as typed, of which an operand such as `dist/*` takes every entry. For `*` it is `.`.",
  settings: "The keys that a `config` subcommand names, or socat's address types, in lower case.",
  signs: "What inline code seems to do, such as `download` and `evaluate`.",
  setuid: "Whether the command sets a file's set-user-ID or set-group-ID bit.",
  via: "The wrappers around the command, such as `sudo`.",
  readonly: "Whether the command or the statement only reads.",
  destroys: "Whether the command deletes data or infrastructure.",
  catalogued: "Whether the catalog has a table for the program.",
  target:
    "What the command acts on: a cloud profile or project, a kube context, a workspace, an app or a database host. Absent for a program that has none.",
  connects: "Whether the command makes a connection, or `npx` fetches a program that the project does not declare.",
  built:
    "Whether the project builds the program: untracked, and in a folder such as `target` or named for a Go command.",
  hosts: "The hosts that the command connects to.",
  gained: "The packages that a commit there would add to the repository's manifests.",
  backticks: "Whether a substitution in backticks feeds the command's words or input.",
  remote: "The remote of a `git` command, by name, host or URL.",
  branch: "The branch that is pushed to, or else checked out. Absent outside a repository.",
  flag: '`flag "--force"`: the command has the option, however it is spelled. With a test, its value.',
  path: "The file or folder.",
  recursive: "Whether the action reaches all below the path.",
  content: "The text that the write adds.",
  language: "What the statement is written in: `sql`, `mongodb` or `redis`.",
  statement: "What the statement does, in lower case, such as `select` or `drop`.",
  object: "What a statement creates, alters or drops, such as `table` or `user`.",
  tables: "The tables that the statement names, in lower case. To a `deny` or `ask`, `public.users` is also `users`.",
  unbounded: "Whether the statement changes or removes every row.",
  committed: "Whether the path is in git's `HEAD`, or a manifest there names the package. What is only staged is not.",
  recoverable: "Whether nothing would be lost that git cannot bring back.",
  change: "What happens to the old content: `add`, `edit`, `rewrite`, `replace`, `move` or `delete`.",
  secret: "Whether the file or variable is seen to hold a private key or a token.",
  revealed:
    "Whether what is read or printed goes on to the output, a file or a request, and is not only tested or loaded.",
  credential: "Whether the command prints a credential.",
  authenticates: "Whether the variable is a request's login, and is not known to be for another service.",
  url: "The whole address.",
  host: "The host's name or address, in lower case.",
  port: "The port.",
  scheme: "The scheme, such as `https`.",
  method: "The HTTP method, in upper case.",
  package: "The package's name in its registry, or else the URL or path that it comes from.",
  version: "The version, range or tag that is asked for.",
  manager: "The package manager, such as `npm` (also for `npx`), `pip` or `cargo`.",
  declared: "Whether the project's manifest or lock file names the package.",
};
