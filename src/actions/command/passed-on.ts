// What a command passes on of all that it is given, to its output, its files and its connections. In
// `curl -H "Authorization: $KEY" -d "$NOTE" URL`, the request holds both variables, one of them as a login, and the
// output holds neither. See ../disclosure.ts.
import { isOwnService } from "../../catalog/credentials.ts";
import { ANY, hasHole, hasOpenHole, knownParts, knownStart } from "../../text/holes.ts";
import type { Action, Provenance, RunAction } from "../action.ts";
import {
  inheritedVariables,
  isEnvironmentFile,
  later,
  setsSecret,
  sourcedValues,
  sourcesOf,
  variable,
  variablesIn,
  type Holdings,
} from "../disclosure.ts";
import type { TracedText } from "../invocation.ts";
import { baseName } from "../paths/resolve.ts";
import { environmentIn, PRINTS, printsName } from "./code-variables.ts";
import type { CommandLine } from "./command-line.ts";
import { printsCredential } from "./credentials.ts";
import type { Effects } from "./effects.ts";
import { isRemote } from "./variables.ts";

const LOADS = /^--(?:env-?file|dotenv)/;
const DOTENV = /(?:\b|_)dotenv/;
const LOGIN_OPTION = /^--.*(?:header|user$|auth|bearer|pass|token|key$)/;
const LOGIN_WORD = /^[\w-]*(?:authorization|token|key):/i;
const LOGIN_IN_URL = /^\w+:\/\/[^/]*@/;
const LOGIN_INPUT = ["--password-stdin", "--with-token"];
const TRACES = ["--verbose", "--trace", "--trace-ascii"];
const SHOWS_COMMANDS = ["--verbose", "--interactive", "--dry-run", "--tag", "-v", "-t"];
const PS_FIRST = /^(?=[a-zA-Z]+$)[^eoO]*e|^-[a-zA-Z]*E/;
const PS_LATER = /^(?:ew*|-[a-zA-Z]*E[a-zA-Z]*)$/;
const FILTERS = new Set(["cut", "awk", "sed", "grep", "rg"]);
const SETTINGS_FILE = /^\.env\b|\.(?:env|vars)$/;

const SELECTS_VALUE = /^\s*select\s(?![^]*\bfrom\b)/i;
const ENVIRONMENT_IN_FILTER = /(?:\$ENV|(?<![\w."$/-])(?:str)?env)\b(?![/-])(?:(?:\.|\( *|\[")(\w+))?/g;

/** What the command's output, and a file that it writes, may hold. */
export function inResult(effects: Effects): () => Provenance {
  return later((held) => {
    const { action, invocation } = effects;
    const { line } = action;
    const connects = isConnected(effects);
    held.actions.push(action);
    if (line.table.conceals && effects.withRole("names").length === 0) return;
    addFiles(effects, held);
    const showsFed = line.table.feeds === "input" && SHOWS_COMMANDS.some((name) => line.has(name));
    const { stdin } = invocation;
    if (stdin && !connects && !takesLogin(line) && (action.starts.length === 0 || showsFed)) {
      add(held, [stdin]);
      // A command that has printed a variable has counted its file too.
      if (stdin.provenance?.onlyVariables) addSourcedValues(effects, [stdin], held);
    }
    // A client that traces its request prints the headers.
    const echoes = connects
      ? line.table.method !== undefined && TRACES.some((name) => line.has(name))
      : action.starts.length === 0 && (action.readonly !== false || line.table.filters || line.table.prints);
    if ((echoes || line.table.repeatsWords) && !line.table.showsVariables) addWords(effects, invocation.words, held);
    else {
      const words = repeatedWords(effects);
      add(held, words);
      addSourcedValues(effects, words, held);
    }
    addListing(effects, held);
    addVariables(effects, variablesInCode(effects, true), held);
    narrow(effects, held);
  });
}

/** What goes into a file that the command writes. The script of `sed -i` does, and is not printed. */
export function inFile(effects: Effects): Provenance {
  const { provenance } = effects;
  const scripts = effects.withRole("sed").flatMap(({ value }) => value.provenance ?? []);
  return scripts.length > 0 ? { actions: [], inputs: [provenance, ...scripts] } : provenance;
}

/** What a command that does more than read may put anywhere, beside its result. */
export function inOtherEffects(effects: Effects): () => Provenance {
  return later((held) => {
    const { action, invocation } = effects;
    const { conceals, showsVariables } = action.line.table;
    if (conceals || showsVariables || action.starts.length > 0) return addFiles(effects, held, false);
    addFiles(effects, held);
    if (!isConnected(effects)) add(held, [...invocation.words, takesLogin(action.line) ? undefined : invocation.stdin]);
  });
}

/** What the words hold that xargs and its kin make of their input. */
export function inFedWords(effects: Effects): () => Provenance {
  return later((held) => {
    addFiles(effects, held, false);
    add(held, [effects.invocation.stdin]);
  });
}

/** What a request to this host holds. */
export function inRequest(effects: Effects, host: string | undefined): () => Provenance {
  return later((held) => {
    const { action, invocation, recorder } = effects;
    const logins = loginsOf(effects);
    const isLogin = ({ provenance, text }: TracedText): boolean =>
      provenance ? logins.has(provenance) : !hasHole(text);
    const asLogin = (source: Action): Action[] => {
      const isOwn = (name: string): boolean => host === undefined || hasHole(host) || isOwnService(name, host);
      if (source.kind === "variable") return [{ ...source, authenticates: !source.isListed && isOwn(source.name) }];
      return source.kind === "run" && printsCredential(source) && isOwn(source.usualName) ? [] : [source];
    };
    addFiles(effects, held, action.line.table.wraps !== "remote");
    const given = invocation.stdin ? [...invocation.words, invocation.stdin] : invocation.words;
    addWords(
      effects,
      given.filter((value) => !isLogin(value)),
      held,
    );
    for (const source of sourcesOf([...logins], recorder.budget)) held.actions.push(...asLogin(source));
    const logsIn = codeOf(effects).some(({ text }) => /authorization|x-api-key/i.test(text));
    const inCode = variablesInCode(effects, false).flatMap((name) =>
      name === ANY ? everyVariable(effects) : variable(name),
    );
    for (const source of inCode) held.actions.push(...(logsIn ? asLogin(source) : [source]));
  });
}

function add({ inputs }: Holdings, values: readonly (TracedText | undefined)[]): void {
  for (const value of values) if (value?.provenance) inputs.push(value.provenance);
}

function addWords(effects: Effects, words: readonly TracedText[], held: Holdings): void {
  const { sourced, action, recorder } = effects;
  add(held, words);
  if (!sourced || !words.some(({ text }) => hasOpenHole(text))) return;
  // A committed script that loads its settings goes on to echo ports and paths. A secret is known by its name or value.
  const isOwnMessage =
    /^(?:echo|printf)$/.test(action.program) &&
    !recorder.isSourcedByCall &&
    recorder.trail?.origins.get(action)?.isCommitted === true;
  if (!isOwnMessage) return void held.inputs.push(sourced);
  addSourcedValues(effects, words, held);
}

function addSourcedValues({ sourced, recorder }: Effects, values: readonly TracedText[], held: Holdings): void {
  if (!sourced) return;
  const { folders, budget } = recorder;
  const names = variablesIn(
    values.flatMap(({ provenance }) => provenance ?? []),
    budget,
  );
  held.actions.push(...sourcedValues(sourced, names, folders.files, budget));
}

/** What these variables of the command's environment hold, where a hole stands for all of them. */
function addVariables(effects: Effects, names: readonly string[], held: Holdings): void {
  const { sourced, invocation, recorder } = effects;
  const { files } = recorder.folders;
  if (names.length === 0) return;
  const loaded = loadedFiles(effects);
  for (const name of names) {
    held.actions.push(...(name === ANY ? everyVariable(effects) : [variable(name)]));
    add(held, name === ANY ? [...invocation.env.values()] : [invocation.env.get(name)]);
    if (loaded.some((file) => setsSecret(file, name, files)))
      held.actions.push({ ...variable(name, name === ANY), isSecret: true });
  }
  held.actions.push(...sourcedValues(sourced, names, files, recorder.budget));
}

/** The files of settings that the command, its code or what starts it puts in its environment. */
function loadedFiles(effects: Effects): string[] {
  const loaded: string[] = [];
  const files = effects.codeFiles?.map(({ text }) => text) ?? [];
  for (let run: RunAction | undefined = effects.action; run; run = run.launcher) {
    const named = run.line.flags.flatMap(({ name, value }) => (value && LOADS.test(name) ? value.text : []));
    const words = run === effects.action ? [...run.words, run.script ?? "", ...files] : [run.program];
    if (named.length === 0 && (run.usualName === "bun" || words.some((word) => DOTENV.test(word))))
      named.push(".env", ".env.local");
    for (const file of named) loaded.push(effects.recorder.resolve(file, run.cwd));
  }
  return loaded;
}

/** The arguments that a command which does more than read puts in its output. */
function repeatedWords(effects: Effects): TracedText[] {
  const { line } = effects.action;
  const code = codeOf(effects).filter(({ text }) => PRINTS.test(text));
  const isSelected = ({ text }: TracedText): boolean => SELECTS_VALUE.test(knownStart(text));
  return [
    ...code,
    ...(code.some(({ text }) => printsName(text, "(?:argv|ARGV)")) ? line.args : []),
    ...(line.has("--in-place") ? [] : effects.withRole("sed").map(({ value }) => value)),
    ...effects.withRole("sql").flatMap(({ value }) => (isSelected(value) ? value : [])),
    ...line.flags.flatMap(({ name, value }) => (name === "--write-out" && value ? value : [])),
  ];
}

/** The command's connections and the files that it reads, but for those that it only loads as settings. */
function addFiles(effects: Effects, held: Holdings, withRelayed = true): void {
  const { action, recorder, provenance } = effects;
  const loaded: string[] = [];
  for (const { name, value } of action.line.flags)
    if (value && LOADS.test(name)) loaded.push(recorder.resolve(value.text, action.cwd));
  // A file that is also named some other way is not only loaded.
  const isLoaded = (path: string): boolean =>
    action.usualName === "source" ||
    (loaded.includes(path) && action.paths.filter((one) => one.kind === "read" && one.path === path).length === 1);
  for (const source of provenance.actions) {
    if (source === action || (source.kind === "read" && isLoaded(source.path))) continue;
    held.actions.push(source);
    if (isEnvironmentFile(source)) held.actions.push(...inheritedVariables(recorder.folders.files));
  }
  add(held, effects.contents);
  if (withRelayed) add(held, effects.relayed);
}

function isConnected({ provenance }: Effects): boolean {
  return provenance.actions.some(({ kind, possible }) => kind === "connect" && !possible);
}

function takesLogin(line: CommandLine): boolean {
  return LOGIN_INPUT.some((name) => line.has(name));
}

/** The values that say who the caller is: headers, passwords, and an address that a variable holds whole. */
function loginsOf({ action: { line }, invocation, uses }: Effects): Set<Provenance> {
  const isAddress = ({ roles, value: { text } }: Effects["uses"][number]): boolean =>
    roles.includes("server") || (roles.includes("url") && knownParts(text).join("") === "");
  const values = [
    ...line.flags.filter(({ name }) => LOGIN_OPTION.test(name)).map(({ value }) => value),
    ...line.operands
      .map(({ value }) => value)
      .filter(
        ({ text }) => LOGIN_WORD.test(text) || (LOGIN_IN_URL.test(text) && !hasHole(text.replace(LOGIN_IN_URL, ""))),
      ),
    ...uses.filter(isAddress).map(({ value }) => value),
    takesLogin(line) ? invocation.stdin : undefined,
  ];
  return new Set(values.flatMap((value) => value?.provenance ?? []));
}

/** `env`, `printenv NAME`, `set`, `export -p` and `declare -p NAME`. */
function addListing(effects: Effects, held: Holdings): void {
  const { line, usualName } = effects.action;
  // BSD's `e`, which has no dash, and macOS's `-E` add each process's environment.
  if (usualName === "ps" && line.args.some(({ text }, at) => (at === 0 ? PS_FIRST : PS_LATER).test(text)))
    return addVariables(effects, [ANY], held);
  if (!line.table.showsVariables || line.rest.length > 0 || line.has("--help") || line.has("--version")) return;
  if (usualName === "set" ? line.args.length > 0 : line.has("-f") || line.has("-F")) return;
  const named = usualName === "env" ? [] : line.operandTexts();
  if (named.length > 0 && usualName !== "printenv" && !line.has("-p")) return;
  addVariables(effects, named.length > 0 ? named : [ANY], held);
  if (effects.sourced) held.inputs.push(effects.sourced);
}

function everyVariable({ action, invocation, recorder }: Effects): Action[] {
  const files = isRemote(action) ? undefined : recorder.folders.files;
  const own = [...invocation.env].filter(([, { text }]) => hasHole(text)).map(([name]) => variable(name, true));
  return action.line.has("--ignore-environment") ? own : [...own, ...inheritedVariables(files)];
}

function codeOf({ action, invocation, uses }: Effects): TracedText[] {
  const given = uses.filter(({ roles }) => roles.includes("code") || roles.includes("awk")).map(({ value }) => value);
  if (given.length > 0 || action.line.table.interprets !== "code" || action.script === undefined) return given;
  return [{ text: action.script, provenance: invocation.stdin?.provenance }];
}

/** The variables that inline code or a filter takes from the environment, or only those that it prints. `ANY` is all. */
function variablesInCode(effects: Effects, onlyPrinted: boolean): string[] {
  const { line, usualName } = effects.action;
  const names = new Set<string | undefined>();
  if (usualName === "envsubst") {
    // With an operand, it fills in only the variables that this names.
    const text = line.operandTexts()[0] ?? templateOf(effects);
    for (const [, name] of text.matchAll(/\$\{?(\w+)/g)) names.add(name);
  } else if (/^(?:jq|gojq|yq)$/.test(usualName)) {
    const filter = line.operands[line.subcommands]?.value.text ?? "";
    for (const [, name] of filter.matchAll(ENVIRONMENT_IN_FILTER)) names.add(name);
  }
  for (const { name: option, value } of onlyPrinted ? line.flags : []) {
    if (option !== "--jq" || !value) continue;
    for (const [, name] of value.text.matchAll(ENVIRONMENT_IN_FILTER)) names.add(name);
  }
  const { budget } = effects.recorder;
  const wanted = onlyPrinted && !line.has("--print") ? "printed" : "used";
  for (const { text } of codeOf(effects)) for (const name of environmentIn(text, wanted, budget)) names.add(name);
  for (const { text, isSettled } of onlyPrinted ? (effects.codeFiles ?? []) : [])
    for (const name of environmentIn(text, isSettled ? "plainly printed" : "printed", budget)) names.add(name);
  return [...names].map((name) => name ?? ANY);
}

/** The command's input, with the files that it comes from. */
function templateOf({ invocation: { stdin }, recorder: { folders, budget } }: Effects): string {
  const sources = stdin?.provenance ? [...sourcesOf([stdin.provenance], budget)] : [];
  const texts = sources.map((one) => (one.kind === "read" && !hasHole(one.path) ? folders.files?.read(one.path) : ""));
  return [stdin?.text, ...texts].join("\n");
}

/** Drops what a filter is sure to leave out of lines of the form `NAME=value`. */
function narrow(effects: Effects, held: Holdings): void {
  const { action, recorder } = effects;
  if (!FILTERS.has(action.usualName) || (held.inputs.length === 0 && held.actions.length === 1)) return;
  const onlyNames = keepsOnlyNames(effects);
  const wanted = onlyNames ? undefined : namesSought(effects);
  if (!onlyNames && !wanted) return;
  const sources = [...sourcesOf([{ ...held }], recorder.budget)];
  if (!sources.every((source) => source.kind !== "run" || source === action || keepsLines(source))) return;
  const { files } = recorder.folders;
  // The later lines of a value have no name to cut at, so only a search for a whole name and its `=` passes them by.
  const isExact = effects.withRole("pattern").some(({ value }) => /^\^\[[A-Z\d_-]+\][*+]=$/.test(value.text));
  const isLeftOut = (source: Action): boolean => {
    if (source.kind === "variable")
      return source.isListed && (onlyNames ? isExact || !files?.spansLines?.(source.name) : !wanted?.(source.name));
    if (!onlyNames || source.kind !== "read" || source.recursive || !SETTINGS_FILE.test(baseName(source.path)))
      return false;
    return isExact || !files?.showsValue?.(source.path, { kind: "names" });
  };
  held.inputs.length = held.actions.length = 0;
  for (const source of sources) if (!isLeftOut(source)) held.actions.push(source);
}

function keepsLines({ line }: RunAction): boolean {
  const { prints, showsVariables } = line.table;
  if (showsVariables) return line.flags.length === 0;
  return (
    (prints?.kind === "input" || prints?.kind === "lines") &&
    line.flags.every(({ name }) => prints.options.includes(name))
  );
}

/** `cut -d= -f1`, `awk -F= '{print $1}'`, `sed 's/=.*` and so on, and `grep -o '^[A-Z_]*='`. */
function keepsOnlyNames(effects: Effects): boolean {
  const { line, usualName } = effects.action;
  // In `-d=`, the sign is the value.
  const empty = line.args.some(({ text }) => /^-[dF]=$/.test(text)) ? "=" : "";
  const options = line.flags
    .map(({ name, value }) => `${name}${value ? ` ${value.text || empty}` : ""}`)
    .sort()
    .join(" ");
  const only = (role: "sed" | "awk" | "pattern"): string =>
    effects
      .withRole(role)
      .map(({ value }) => value.text)
      .join("\n");
  if (line.open) return false;
  if (usualName === "cut") return /^--delimiter = --fields 1(?: --only-delimited)?$/.test(options);
  if (usualName === "awk") return /^\S+ =$/.test(options) && /^\{ *print \$1 *\}$/.test(only("awk"));
  if (usualName === "sed") return /^s\/=\.[*+]\$?\/[^&\\/\n]*\/g?$/.test(only("sed"));
  return usualName === "grep" && line.has("--only-matching") && /^\^\[(?:\^=|[\w-]+)\][*+]=?$/.test(only("pattern"));
}

/** Which variables a search of the environment finds, if it is for the starts of lines or for words in capitals. */
function namesSought(effects: Effects): ((name: string) => boolean) | undefined {
  const { line, usualName } = effects.action;
  const isPlain = line.flags.every(({ name }) => /^--(?:extended-regexp|ignore-case|regexp|line-number)$/.test(name));
  if ((usualName !== "grep" && usualName !== "rg") || !isPlain || line.open) return undefined;
  const patterns = effects.withRole("pattern").flatMap(({ value }) => {
    const [, start = "", group = value.text] = /^(\^?)\((.*)\)[_=]?$/.exec(value.text) ?? [];
    return group.split(/\\?\|/).map((word) => start + word);
  });
  const shape = line.has("--ignore-case") ? /^\^\w+=?$/ : /^(?:\^\w+|[A-Z][A-Z_]{2,})=?$/;
  if (patterns.length === 0 || !patterns.every((pattern) => shape.test(pattern))) return undefined;
  return (name) => name === ANY || patterns.some((one) => `^${name}=`.toUpperCase().includes(one.toUpperCase()));
}
