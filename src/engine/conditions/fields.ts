import type { Action, RunAction } from "../../actions/action.ts";
import { printsCredential } from "../../actions/command/credentials.ts";
import { emptiedBy, operandsOf, setsUserId, settingsOf } from "../../actions/command/operands.ts";
import { isPlain, isSystemProgram, startsPlainly } from "../../actions/command/program-name.ts";
import { implicitValue } from "../../actions/command/stored-settings.ts";
import { targetsOf } from "../../actions/command/target.ts";
import { gainedAt } from "../../actions/packages/gained.ts";
import { isBuilt } from "../../actions/programs/built.ts";
import { signsOf } from "../../actions/programs/code-signs.ts";
import { branchesOf, remoteNames } from "../../actions/programs/git/targets.ts";
import type { Call, Identity } from "../../program/call.ts";
import type { Field } from "../../program/condition.ts";
import { FIELDS, isOfCall, type FieldName, type OwnerOf } from "../../program/fields.ts";
import { mcpToolName } from "../../program/mcp-name.ts";
import { boolWords, type Fact } from "../../program/program.ts";
import { ANY, hasHole, showGlobs } from "../../text/holes.ts";
import { parseJson } from "../../text/json.ts";
import { selectsTool } from "../selectors.ts";
import type { ActionView, Evaluation } from "../evaluation.ts";
import { FALSE, TRUE } from "../truth.ts";
import { MARK, withCommand } from "./command-inputs.ts";
import { commandReading } from "./command-readings.ts";
import { destroys } from "./destroys.ts";
import { flagValues, mayBeAbbreviated } from "./flags.ts";
import { branchAt, isCommitted, isRecoverable } from "./git-fields.ts";
import { holdsBackticks, isRevealed } from "./flow.ts";
import { countOf, sumOf } from "./history-tests.ts";
import { doubtsMissingHints, type TestScope } from "./scope.ts";
import { isCommandText } from "./traits.ts";
import { isSecret, keepsNames, staysSettings } from "./secret-fields.ts";

/** The value of a field that may have any value. An absent field is `undefined`. */
export const UNKNOWABLE = Symbol("unknowable");

/** Several values for one field: a test must hold for one of them, or for all. */
export class Alternatives {
  readonly values: readonly unknown[];
  readonly all: boolean;
  /** There may be more values, of which nothing was seen. A test that holds for none of these is faint. */
  readonly isPartial: boolean;

  constructor(values: readonly unknown[], all = false, isPartial = false) {
    this.values = values;
    this.all = all;
    this.isPartial = isPartial;
  }
}

export type FieldReader = (view: ActionView) => unknown;

function choice(values: readonly unknown[], all = false): unknown {
  return values.length > 1 ? new Alternatives(values, all) : values[0];
}

/** The view of an action that has the field. A field of the call, or of its whole text, is read on any. */
type ViewWith<Name extends FieldName> = [OwnerOf<Name>] extends [Exclude<Action["kind"], "call">]
  ? ActionView & { readonly action: { readonly kind: OwnerOf<Name> } }
  : ActionView;

type ValueReader<View> = (view: View, scope: TestScope, keys: readonly string[]) => unknown;

/** How each field of `program/fields.ts` gets its value. `input` and `fact` are prepared, in `fieldReader`. */
const READERS: { readonly [Name in Exclude<FieldName, "input" | "fact">]: ValueReader<ViewWith<Name>> } = {
  tool: ({ evaluation: { call, analysed } }) =>
    analysed.builtIn ? choice([call.tool, analysed.builtIn.tool]) : call.tool,
  texts: ({ evaluation }, { narrow }) => {
    const texts = evaluation.once(textsIn, () => textsIn(evaluation));
    if (!narrow || evaluation.analysed.commands.length === 0) return texts;
    // A match in a shell command says nothing for what is chained to it.
    const commands = new Set<unknown>(evaluation.analysed.commands);
    return texts.map((text) => (commands.has(text) ? UNKNOWABLE : text));
  },
  sum: (view, scope, keys) => {
    const [least, , most] = sumOf(["sum", ...keys], scope, view);
    return least === most ? least : UNKNOWABLE;
  },
  mode: ({ evaluation: { context } }) => (context.mode === null ? UNKNOWABLE : context.mode),
  agent: ({ evaluation: { context } }) => (context.agent === null ? UNKNOWABLE : context.agent),
  user: identityPart("user"),
  groups: identityPart("groups"),
  repository: identityPart("repository"),
  client: identityPart("client"),
  cwd: ({ action, evaluation: { folders } }, { narrow }) =>
    action.kind === "run" && action.cwd !== folders.cwd
      ? choice(narrow ? [action.cwd] : [action.cwd, folders.cwd])
      : folders.cwd,
  script: ({ origin }) =>
    origin &&
    choice(origin.task === undefined ? [origin.file] : [origin.file, origin.task, `${origin.file}#${origin.task}`]),
  attended: ({ evaluation: { context } }) => (context.attended === null ? UNKNOWABLE : (context.attended ?? true)),
  // It is never a value, only a test of its own.
  seen: () => UNKNOWABLE,
  count: (view, scope, keys) => {
    const [certain, unsure, faint] = countOf(["count", ...keys], scope, view) ?? [];
    return unsure === 0 && faint === 0 ? certain : UNKNOWABLE;
  },
  project: ({ evaluation }) => evaluation.folders.project,
  home: ({ evaluation }) => evaluation.folders.home,
  tmp: ({ evaluation }) => evaluation.folders.tmp,
  server: ({ evaluation }) => mcpPart(evaluation.call, "server"),
  name: ({ action, evaluation }) => (action.kind === "variable" ? action.name : mcpPart(evaluation.call, "name")),
  source: ({ evaluation }) => evaluation.call.source,
  approval: ({ evaluation }) => evaluation.call.approval,
  hints: ({ evaluation: { call } }, scope, keys) =>
    !call.hints && doubtsMissingHints(scope) ? UNKNOWABLE : valueAt(call.hints, keys),
  command: (view, { narrow }) => choice(commandReading(view)[narrow ? "narrow" : "broad"]),
  program: ({ action }, scope) => programOf(action, scope),
  args: ({ action }) => action.line.args.map((word) => word.text),
  operands: ({ action }) => operandsOf(action),
  emptied: ({ action }) => emptiedBy(action),
  settings: ({ action }) => settingsOf(action),
  signs: ({ action }) => signsOf(action),
  setuid: ({ action }) => setsUserId(action) ?? UNKNOWABLE,
  paths: ({ action }) => action.paths.map((file) => file.path),
  env: ({ action }, _, [name = ""]) => action.env.get(name)?.text,
  via: ({ action }) => launchersOf(action),
  readonly: ({ action }, { narrow }) =>
    narrow && action.kind === "run" && action.readonly !== false && !isPlain(action)
      ? false
      : (action.readonly ?? UNKNOWABLE),
  destroys: ({ action, evaluation }) => {
    const truth = destroys(action, evaluation.analysed.actions);
    return truth === TRUE || (truth === FALSE ? false : UNKNOWABLE);
  },
  catalogued: ({ action }) => action.line.syntax !== undefined,
  target: ({ action, evaluation }, { narrow }) => choice(targetsOf(action, evaluation.analysed), narrow),
  connects: ({ action }) =>
    action.provenance?.actions.some(({ kind }) => kind === "connect") === true ||
    action.fetched?.isDeclared() === false,
  built: ({ action, evaluation }) => isBuilt(action, evaluation.folders),
  hosts: ({ action }) =>
    action.provenance?.actions.flatMap((one) => (one.kind === "connect" ? (one.address.host ?? ANY) : [])),
  gained: ({ action, evaluation: { analysed, folders, budget } }) =>
    gainedAt(action, analysed.actions, folders, budget),
  backticks: ({ action, evaluation }) => holdsBackticks(action.provenance, evaluation.budget),
  remote: ({ action, evaluation }, { narrow }) => {
    const remotes = remoteNames(action, evaluation.folders).map((spellings) => choice(spellings));
    return choice(remotes, narrow);
  },
  branch: (view, { narrow }) =>
    view.action.kind === "run"
      ? choice(branchesOf(view.action, view.evaluation.folders), narrow)
      : branchAt(view, view.action),
  flag: ({ action, evaluation }, { narrow }, [word = ""]) => {
    const option = action.line.meaning(word)[0] ?? word;
    const values = flagValues(action.line, option);
    if (action.line.open || (action.line.syntax && mayBeAbbreviated(action.line, option))) values.push(ANY);
    return values.length > 0 ? choice(values, narrow) : implicitValue(action, option, evaluation.folders);
  },
  path: ({ action, reading }, { narrow }) => choice(reading?.[narrow ? "narrow" : "broad"] ?? [action.path]),
  recursive: ({ action }) => action.recursive,
  content: ({ action, evaluation }) => action.content?.text(evaluation.budget) ?? UNKNOWABLE,
  language: ({ action }) => action.language,
  statement: ({ action }) => action.statement,
  object: ({ action }) => action.object,
  // To a broad test, `public.users` is also `users`.
  tables: ({ action: { tables } }, { narrow }) =>
    narrow ? tables : [...new Set(tables.flatMap((name) => [name, name.slice(name.lastIndexOf(".") + 1)]))],
  unbounded: ({ action }) => action.unbounded ?? UNKNOWABLE,
  committed: (view) =>
    (view.action.kind === "install" ? view.action.isDeclared(true) : isCommitted(view, view.action)) ?? UNKNOWABLE,
  recoverable: (view) => isRecoverable(view, view.action) ?? UNKNOWABLE,
  change: ({ action }) => action.change,
  secret: (view) => {
    const { action, evaluation } = view;
    if (action.kind !== "variable") return isSecret(view, action);
    return action.isSecret ?? evaluation.folders.files?.holdsSecret?.(action.name) === true;
  },
  // The packs know the new name too, and another rule may not.
  revealed: ({ action, evaluation }, { inPack }) =>
    isRevealed(action, evaluation) &&
    !(inPack && action.kind !== "run" && (staysSettings(action, evaluation) || keepsNames(action, evaluation))),
  credential: ({ action }) => printsCredential(action) ?? UNKNOWABLE,
  authenticates: ({ action }) => action.authenticates,
  url: ({ action }) => action.address.url,
  host: ({ action }) => action.address.host,
  port: ({ action }) => action.address.port,
  scheme: ({ action }) => action.address.scheme,
  method: ({ action }) => action.method,
  package: ({ action: { package: name, source, listed } }, { narrow }) => {
    if (name === undefined) {
      const found = narrow ? undefined : listed?.();
      return found && new Alternatives(found.names, false, !found.isLocked);
    }
    // Another registry can put anything under an approved name.
    return source !== undefined && narrow ? `${source}#${name}` : name;
  },
  version: ({ action }) => action.version,
  manager: ({ action }) => action.manager,
  declared: ({ action }) => action.isDeclared() ?? UNKNOWABLE,
};

/**
 * A field of an action is absent on other kinds, and may be anything on an action of unknown kind.
 * With `spreads`, `input.to.email` gives the `email` of each member where `to` is a list.
 */
export function fieldReader(field: Field, scope: TestScope, spreads = false): FieldReader {
  const [name, ...keys] = field;
  if (keys[1] === MARK) return describedInput(keys.slice(2), scope);
  if (isCommandText(field)) return commandInput(keys, scope);
  if (name === "input") return inputReader(keys, scope, spreads);
  if (name === "fact") return factReader(keys[0] ?? "", scope);
  const own = READERS[name] as ValueReader<ActionView>;
  const read = FIELDS[name].given === "assumed" ? unlessAssumed(name, own) : own;
  if (isOfCall(name)) return (view) => read(view, scope, keys);
  const kinds = FIELDS[name].on.map((owner) => (owner === "shell" ? "call" : owner));
  return (view) => {
    const { kind } = view.action;
    return kind === "unknown" ? UNKNOWABLE : kinds.includes(kind) ? read(view, scope, keys) : undefined;
  };
}

/** Among thousands of rules, a reader that they share is in the processor's cache, and one of their own is not. */
const inputReaders = new WeakMap<TestScope["layer"], Map<string, FieldReader>>();

function inputReader(keys: readonly string[], scope: TestScope, spreads: boolean): FieldReader {
  const known = inputReaders.get(scope.layer) ?? new Map<string, FieldReader>();
  const name = JSON.stringify([keys, scope.selector?.tools, spreads]);
  const read: FieldReader =
    known.get(name) ??
    (({ evaluation }) => {
      const input = evaluation.analysed.builtIn ? inputFor(evaluation, scope) : evaluation.call.input;
      // A `null` in place of the input has none of its keys.
      return valueAt(keys.length > 1 ? input : (input ?? undefined), keys, spreads);
    });
  inputReaders.set(scope.layer, known.set(name, read));
  return read;
}

/** What a test assumes stands for the disk and the environment, and so not for a branch that the call names. */
function unlessAssumed(name: FieldName, read: ValueReader<ActionView>): ValueReader<ActionView> {
  return (view, scope, keys) => {
    const value = read(view, scope, keys);
    const assumed = view.evaluation.context.assumed?.[name];
    if (assumed === undefined) return value;
    const isNamed = name === "branch" && !view.evaluation.folders.files && typeof value === "string" && !hasHole(value);
    const isAbsent = value === undefined && name === "remote";
    return isNamed || isAbsent ? value : assumed;
  };
}

function identityPart(name: keyof Identity): FieldReader {
  return ({ evaluation: { context } }) =>
    (context[name] === undefined ? context.identify?.(name) : context[name]) ?? UNKNOWABLE;
}

function factReader(name: string, { layer }: TestScope): FieldReader {
  const fact = layer.facts.find((declared) => declared.name === name);
  return ({ evaluation }) =>
    factValue(fact, valueOf(layer.factValues, name) ?? valueOf(evaluation.context.facts, name));
}

/** A rule on the tool reads its own input, one on the built-in tool reads that one's, and any other reads both. */
function inputFor({ call, analysed: { builtIn, commands } }: Evaluation, { selector = {} }: TestScope): Call["input"] {
  if (!builtIn) return call.input;
  const isOwn = selectsTool(selector, call.tool, false);
  if (isOwn === selectsTool(selector, builtIn.tool, commands.length > 0)) return { ...call.input, ...builtIn.input };
  return isOwn ? call.input : builtIn.input;
}

/** A loop, since an input may be nested deeper than the stack. A tool's schema may have made more than JSON of it. */
function textsIn({ call, budget }: Evaluation): unknown[] {
  const texts: unknown[] = [];
  const holders = new Set<object>(call.input ? [call.input] : []);
  for (const holder of holders) {
    const isCollection = holder instanceof Map || holder instanceof Set;
    for (const given of (isCollection ? holder.values() : Object.values(holder)) as Iterable<unknown>) {
      budget.spend(100);
      if (ArrayBuffer.isView(given) || given instanceof ArrayBuffer) {
        texts.push(UNKNOWABLE);
        continue;
      }
      const value =
        typeof (given as { toJSON?: unknown } | null | undefined)?.toJSON === "function"
          ? (given as { toJSON(): unknown }).toJSON()
          : given;
      if (typeof value === "string") texts.push(value);
      else if (typeof value === "object" && value !== null) holders.add(value);
    }
  }
  return texts;
}

/** What lies under a value that has no keys is of the wrong type, not absent. */
function valueAt(root: unknown, keys: readonly string[], spreads = false): unknown {
  let value = root;
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at] as string;
    if (value === undefined) return undefined;
    if (typeof value !== "object" || value === null) return UNKNOWABLE;
    if (!Object.hasOwn(value, key)) {
      if (!Array.isArray(value) || /^\d+$/.test(key)) return undefined;
      const rest = keys.slice(at);
      return spreads
        ? value.flatMap((item) => (Array.isArray(item) ? UNKNOWABLE : valueAt(item, rest, true)))
        : UNKNOWABLE;
    }
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

/** Keeps `null`, which says that a fact's source is broken. */
function valueOf(facts: Readonly<Record<string, unknown>> | undefined, name: string): [unknown] | undefined {
  return facts && Object.hasOwn(facts, name) && facts[name] !== undefined ? [facts[name]] : undefined;
}

export function factValue(fact: Fact | undefined, given: [unknown] | undefined): unknown {
  const [value] = given ?? [fact?.else];
  if (fact?.type === "list") return listIn(value);
  if (typeof value === (fact?.type === "bool" ? "boolean" : fact?.type))
    return Number.isNaN(value) ? UNKNOWABLE : value;
  if (typeof value !== "string") return UNKNOWABLE;
  const text = value.trim().toLowerCase();
  if (fact?.type === "bool") {
    const [yes, no] = boolWords(fact);
    return yes.includes(text) || (no.includes(text) ? false : UNKNOWABLE);
  }
  return /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : UNKNOWABLE;
}

/** Text is a JSON list, or names between commas. */
function listIn(value: unknown): unknown {
  let list = value;
  if (typeof value === "string")
    list = /^\s*[[{"]/.test(value) ? parseJson(value) : value.split(",").flatMap((name) => name.trim() || []);
  return Array.isArray(list) && list.every((item) => typeof item === "string") ? list : UNKNOWABLE;
}

/** A shell tool's `input.command` is its `command`, or a rule on it would cover all that is chained to a match. */
function commandInput(keys: readonly string[], scope: TestScope): FieldReader {
  const [key] = keys;
  const readCommand = fieldReader(["command"], scope);
  return (view) => {
    const input = inputFor(view.evaluation, scope) ?? {};
    if (!isShellInput(view)) return valueAt(input, keys);
    const command = readCommand(view);
    if (key !== undefined || command === UNKNOWABLE) return command;
    return choice(
      (command instanceof Alternatives ? command.values : [command]).map((text) => ({ ...input, command: text })),
    );
  };
}

/** An input that a described tool runs is its `command` too. A broad test also sees them as they were given. */
function describedInput(keys: readonly string[], scope: TestScope): FieldReader {
  const readCommand = fieldReader(["command"], scope);
  return (view) => {
    const { analysed } = view.evaluation;
    const whole = inputFor(view.evaluation, scope);
    const given = valueAt(whole, keys);
    const command = readCommand(view);
    if (command === undefined || given === undefined) return given;
    if (command === UNKNOWABLE) return command;
    const asInput = (text: unknown): unknown =>
      analysed.tool.commandInputs.reduce<unknown>((input, at) => withCommand(input, at, text), whole);
    const each = (command instanceof Alternatives ? command.values : [command]).map((text) =>
      valueAt(asInput(text), keys),
    );
    return choice(scope.narrow || view.action.kind === "run" ? each : [...each, given]);
  };
}

export function isShellInput({ evaluation }: ActionView): boolean {
  return evaluation.analysed.commands.length > 0 && evaluation.analysed.commands[0] === evaluation.call.input?.command;
}

/** The server's and the tool's own names. `mcp__a__b__c` can be split in two ways, unless the host named the server. */
export function mcpPart({ tool, server }: Call, part: "server" | "name"): unknown {
  if (part === "server" && server !== undefined) return server;
  if (!tool.startsWith("mcp__")) return undefined;
  const prefix = mcpToolName(server ?? "", "");
  if (server !== undefined && tool.startsWith(prefix)) return tool.slice(prefix.length);
  const at = tool.indexOf("__", 6);
  if (at < 0 || tool.includes("__", at + 1)) return UNKNOWABLE;
  return part === "server" ? tool.slice(5, at) : tool.slice(at + 2);
}

function programOf(action: RunAction, { narrow, under }: TestScope): unknown {
  const typed = action.words[0] ?? "";
  if (under === "allow" && !startsPlainly(action)) return UNKNOWABLE;
  if (narrow && !isSystemProgram(action)) return showGlobs(typed);
  return choice([...new Set([action.program, action.usualName, typed])]);
}

function launchersOf(action: RunAction): string[] {
  const names: string[] = [];
  for (let launcher = action.launcher; launcher; launcher = launcher.launcher) names.unshift(launcher.program);
  return names;
}
