// Says why a rule is unknown on an action, and what would settle it. Deciding keeps no record of that, so the rule is
// tried again, test by test, and only for the one rule that the reason of an `ask` or a `deny` names.
//
//   deny run "git push --force"    git push $X   What `$X` stands for is known only at run time. Write that out in the call.
//   deny read where secret         grep -r a .   It may take in `/home/dev/project/key.txt`. Name the files …
//   deny run where frozen          make          The fact `frozen` has no value. No change to the call settles that.
import { isFileAction, type Action, type RunAction } from "../actions/action.ts";
import { heldBy } from "../actions/disclosure.ts";
import { BudgetExhausted } from "../program/budget.ts";
import { fieldsOf } from "../program/condition-parts.ts";
import type { Condition, Field } from "../program/condition.ts";
import { isOfCall, type FieldName } from "../program/fields.ts";
import { hasHole } from "../text/holes.ts";
import { printable } from "../text/printable.ts";
import type { CompiledRule } from "./compiled-rule.ts";
import { compileCondition, overPaths, type Clause } from "./conditions/compile-condition.ts";
import { Alternatives, fieldReader, isShellInput, UNKNOWABLE } from "./conditions/fields.ts";
import { isFaintWithoutHints, negated, type TestScope } from "./conditions/scope.ts";
import { isCommandText } from "./conditions/traits.ts";
import { ActionView, type Test } from "./evaluation.ts";
import { commandOf, writtenWords, type Quoter } from "./quotes.ts";
import { FALSE, isAtLeast, TRUE, UNKNOWN, type Truth } from "./truth.ts";

const MAX_CAUSES = 2;
const MAX_WORDS = 3;
/** The model reads this, and must neither try other spellings nor go and set a fact. */
const NOT_THE_CALL = "No change to the call settles that.";
const WRITE_OUT = "Write that out in the call.";
const OWN_CALL = "Run it in a call of its own.";
const UNSEEN_DISK = `The disk that it acts on cannot be looked at. ${NOT_THE_CALL}`;
const UNSEEN_FILES = "Not all the files that it reaches are known. Name the files that you need.";
const UNSEEN_ADDRESS = "Its address is not known in full. Write the whole address in the call.";
const EXPANDS = /[$`]/;
/** A word after `<` or `>`. Quotes and substitutions in it may hold spaces. */
const REDIRECT_TARGET =
  /[<>]\s{0,8}((?:"[^"\n]{0,200}"|`[^`\n]{0,200}`|\$\([^()\n]{0,200}\)|\$(?!\()|[^\s<>;|&()"`$]){1,200})/g;

/** What is unknown where no word of the call is to blame. */
const UNTOLD: Partial<Record<FieldName, string>> = {
  attended: `Whether a person watches is not known. ${NOT_THE_CALL}`,
  mode: `The host's permission mode is not known. ${NOT_THE_CALL}`,
  agent: `Which agent makes the call is not known. ${NOT_THE_CALL}`,
  user: `The caller's account is not known. ${NOT_THE_CALL}`,
  groups: `The caller's groups are not known. ${NOT_THE_CALL}`,
  repository: `The project's repository is not known. ${NOT_THE_CALL}`,
  client: `The agent's program is not known. ${NOT_THE_CALL}`,
  server: `The tool's name does not show where its server's name ends. ${NOT_THE_CALL}`,
  name: `The tool's name does not show where its server's name ends. ${NOT_THE_CALL}`,
  hints: `The tool's hints are missing or misshapen. ${NOT_THE_CALL}`,
  texts: "Not all of its input can be read as text.",
  branch: "Which branch it acts on is not known. Name the branch, or switch to it in an earlier call.",
  remote: "Which remote it uses is not known. Name the remote in the command.",
  target: "Which account, cluster or database it acts on is not known. Name that with an option.",
  content: "The text that it writes is known only at run time. Write the text out in the call.",
  declared: "Whether the project declares the package could not be told from its manifests.",
  gained: `Which packages it would commit could not be told from the manifests. ${OWN_CALL}`,
  destroys: "Its words suggest that it deletes data, and what they do in this program is not known.",
  readonly: "Whether it only reads is not known.",
  credential: "Whether its output holds a credential is not known. Ask only for the fields that you need.",
  unbounded: "Whether it changes every row is not known. Give it a plain WHERE.",
  paths: "Which of its words name files is not known. Leave out the options that it can do without.",
  method: "Its HTTP method is not known. Name the method in the command.",
};
const ADDRESS_FIELDS: readonly FieldName[] = ["url", "host", "hosts", "port", "scheme"];

/** A sentence or two, or none if the work budget is spent. */
export function causeOfDoubt(doubted: CompiledRule | Clause, view: ActionView, quoter: Quoter): string {
  const inquiry = new Inquiry(quoter);
  try {
    const causes = "rule" in doubted ? inquiry.intoRule(doubted, view) : inquiry.intoCondition(doubted, view);
    return [...new Set(causes)].slice(0, MAX_CAUSES).join(" ");
  } catch (error) {
    if (error instanceof BudgetExhausted) return "";
    throw error;
  }
}

/** For an action that is in doubt only because a part of it is known at run time. */
export function causeOfHoles(view: ActionView, quoter: Quoter): string {
  return new Inquiry(quoter).holesIn(view) ?? "";
}

function isUnsure(truth: Truth): boolean {
  return truth !== TRUE && truth !== FALSE;
}

class Inquiry {
  private readonly quoter: Quoter;

  constructor(quoter: Quoter) {
    this.quoter = quoter;
  }

  intoRule(rule: CompiledRule, view: ActionView): string[] {
    const { action, evaluation } = view;
    if (action.kind === "run" && action.treeChange && rule.route === "kind")
      return ["It changes files that it does not name, and the rule holds for one of them."];
    if (action.possible) return [this.guess(action)];
    const readings: [ActionView, Truth][] = [];
    const noting: Test = (reading) => {
      const truth = rule.onReading(reading);
      if (truth !== FALSE) readings.push([reading, truth]);
      return truth;
    };
    overPaths(noting, rule.clauses)(view);

    const isReal = ({ below }: ActionView): boolean =>
      below !== undefined && !hasHole(below) && evaluation.folders.files?.kind(below) !== undefined;
    const own = readings.filter(([{ below }, truth]) => below === undefined && isUnsure(truth));
    const found = readings.findLast(([reading, truth]) => isReal(reading) && isAtLeast(truth, UNKNOWN));
    const [reading, truth] = own.find(([, truth]) => isAtLeast(truth, UNKNOWN)) ?? found ?? own[0] ?? readings[0] ?? [];
    if (!reading) return [this.holesIn(view) ?? "Not all that the rule asks about could be seen."];
    if (reading === found?.[0] && truth === TRUE) {
      const file = this.quoter.name(reading.below ?? "");
      return [`It may take in ${file}. Name the files or folders that you need, and leave that one out.`];
    }
    if (truth !== TRUE) return this.intoCondition(rule.clauses[0], reading);
    if (evaluation.context.unseenDisk) return [UNSEEN_DISK];
    return [this.holesIn(view) ?? UNSEEN_FILES];
  }

  /** The condition is unknown, so no part of an `and` is false, and no part of an `or` is true. */
  intoCondition([condition, scope]: Clause, view: ActionView): string[] {
    if (condition.op === "not") return this.intoCondition([condition.of, { ...scope, ...negated(scope) }], view);
    if (!("of" in condition)) return [this.intoTest(condition, scope, view)];
    const parts = condition.of.map((part) => [part, compileCondition(part, scope)(view)] as const);
    const unsure = parts.filter(([, truth]) => isUnsure(truth));
    // Faint doubt beside plain doubt is not what stops the call.
    const plain = unsure.filter(([, truth]) => truth === UNKNOWN);
    return (plain.length > 0 ? plain : unsure)
      .slice(0, MAX_CAUSES)
      .flatMap(([part]) => this.intoCondition([part, scope], view));
  }

  private intoTest(test: Condition, scope: TestScope, view: ActionView): string {
    if (test.op === "data from" || test.op === "code from") return this.flow(test, scope, view);
    if (isFaintWithoutHints(test, scope) && !view.evaluation.call.hints) return UNTOLD.hints as string;
    const fields = fieldsOf(test);
    const isOpen = (value: unknown): boolean =>
      value instanceof Alternatives
        ? value.values.some(isOpen)
        : value === UNKNOWABLE || value === null || (typeof value === "string" && hasHole(value));
    const field = fields.find((one) => isOpen(fieldReader(one, scope)(view))) ?? fields[0];
    return field ? this.field(field, scope, view) : this.words(view);
  }

  private field(field: Field, scope: TestScope, view: ActionView): string {
    const [name, key = ""] = field;
    const { action, evaluation } = view;
    if (name === "fact") return factCause(key, scope, view);
    if (name === "seen" || name === "count" || name === "sum") {
      const mark = `the mark \`${printable(key)}\``;
      if (!evaluation.context.history) return `No history is at hand, so ${mark} is unknown. ${NOT_THE_CALL}`;
      const what = name === "sum" ? `What ${mark} adds up to` : `Whether an earlier action left ${mark}`;
      return `${what} is not certain from the history.`;
    }
    if (name === "input" && !(isCommandText(field) && isShellInput(view)))
      return inputCause(field, fieldReader(field, scope)(view));
    if (name === "project" || name === "home" || name === "tmp")
      return `The folder that \`${name}\` means is not known. ${NOT_THE_CALL}`;
    if (name === "cwd") return folderCause(view);
    if (name === "env") return `The value of \`${printable(key)}\` is known only at run time. ${WRITE_OUT}`;
    if (name === "package" && action.kind === "install" && action.listed)
      return "No lock file shows all the packages that it would fetch.";
    const untold = UNTOLD[name];
    if (untold && (isOfCall(name) ? action.kind !== "variable" : name === "content")) return untold;
    const holes = this.holesIn(view);
    if (holes) return holes;
    if (name === "recoverable" || name === "committed") return gitCause(name, view);
    if (ADDRESS_FIELDS.includes(name)) return UNSEEN_ADDRESS;
    if (name !== "path") return untold ?? this.words(view);
    if (evaluation.context.unseenDisk) return UNSEEN_DISK;
    const { home, project } = evaluation.folders;
    return hasHole(home) || hasHole(project)
      ? `The ${hasHole(project) ? "project's" : "home"} folder is not known. ${NOT_THE_CALL}`
      : UNSEEN_FILES;
  }

  private words(view: ActionView): string {
    return (
      this.holesIn(view) ??
      "How the program reads these words is not known. Spell its options in full, and put them after the subcommand."
    );
  }

  /** Finds the source that is in doubt. */
  private flow(test: Extract<Condition, { selector: unknown }>, scope: TestScope, view: ActionView): string {
    const { action, evaluation } = view;
    const key = test.op === "code from" ? "code" : "data";
    const what = key === "code" ? "The code that it runs" : `What it ${action.kind === "print" ? "prints" : "sends"}`;
    const holds = compileCondition(test, scope);
    const start = "data" in action ? action.data : "code" in action ? action.code : undefined;
    const seen = new Set(start && [start]);
    for (const provenance of seen) {
      const { actions, inputs } = provenance;
      seen.add(heldBy(provenance));
      for (const source of actions) {
        evaluation.budget.spend(1000);
        const alone = { ...action, [key]: { actions: [source], inputs: [] } };
        if (source === action || !isUnsure(holds(new ActionView(evaluation, alone)))) continue;
        if (source.kind === "unknown")
          return `${what} comes from a part that cannot be analysed: ${printable(source.cause)}.`;
        const holes = this.holesIn(new ActionView(evaluation, source));
        if (holes) return holes;
        if (isFileAction(source))
          return `${what} may come from ${this.quoter.name(source.path)}. Use that in a call of its own.`;
        if (source.kind === "variable") return `${what} may hold the variable ${this.quoter.words(source.name)}.`;
        if (source.kind === "run")
          return `${what} may come from ${this.program(source)}. Run that in a call of its own.`;
      }
      for (const input of inputs) seen.add(input);
    }
    return `${what} may come from a file, a variable or a command that the call does not name. ${WRITE_OUT}`;
  }

  private guess(action: Action): string {
    let by = commandOf(action);
    while (by?.possible) by = by.launcher;
    const source = by ? `the words or code given to ${this.program(by)}` : "the call's input";
    return `That is only a guess from ${source}. Use a plain command or a file tool, which shows what it does.`;
  }

  private program({ words: [name = ""] }: RunAction): string {
    return hasHole(name) ? "another program" : this.quoter.words(name);
  }

  /** Undefined if all of the action is written out. */
  holesIn(view: ActionView): string | undefined {
    const { action, evaluation, origin } = view;
    const command = commandOf(action);
    const text = partOf(action);
    if (!hasHole(text)) return undefined;
    if (action.kind === "variable") return "Which variables it takes in is known only at run time. Name each one.";
    if (isFileAction(action)) {
      const cwd = command?.cwd ?? evaluation.folders.cwd;
      if (hasHole(cwd) && text.startsWith(cwd) && !hasHole(text.slice(cwd.length))) return folderCause(view);
    }
    const words = command ? openWords(command, text) : origin ? [] : openTargets(evaluation.analysed.commands[0] ?? "");
    if (words.length > 0) {
      const some = [...new Set(words)].slice(0, MAX_WORDS).map((word) => this.quoter.words(word));
      const remedy = origin ? "Write that out in the file." : WRITE_OUT;
      return `What ${some.join(" and ")} ${some.length > 1 ? "stand" : "stands"} for is known only at run time. ${remedy}`;
    }
    const adder = command?.words.some(hasHole) ? command.launcher : undefined;
    if (adder)
      return `What ${this.program(adder)} hands it is known only at run time. List that first, then write it out.`;
    if (isFileAction(action))
      return "Which files it reaches is known only at run time. List them first, then name each.";
    if (action.kind === "connect") return UNSEEN_ADDRESS;
    return `${action.kind === "query" ? "The statement's text" : "A part of it"} is known only at run time. ${WRITE_OUT}`;
  }
}

/** The text of an action that rules test, with its holes. */
function partOf(action: Action): string {
  if (isFileAction(action)) return action.path;
  if (action.kind === "run") return action.words.join(" ");
  if (action.kind === "connect") return action.address.url;
  if (action.kind === "install") return action.package ?? "";
  return action.kind === "variable" ? action.name : "text" in action ? action.text : "";
}

/** The written words that left holes in a command, or if it can be told, those that left them in `text`. */
function openWords(command: RunAction, text: string): string[] {
  for (let run: RunAction | undefined = command; run; run = run.launcher) {
    const { words } = run;
    const written = writtenWords(run);
    if (!written || !words.some(hasHole)) continue;
    // A word may have become several, or none.
    if (written.length !== words.length) return written.filter((word) => EXPANDS.test(word));
    const open = written.flatMap((word, at) => (hasHole(words[at] ?? "") ? { word, value: words[at] ?? "" } : []));
    const own = open.filter(({ value }) => text.includes(value));
    return (own.length > 0 ? own : open).map(({ word }) => word);
  }
  return [];
}

/** The targets of a script's redirects that are not written out. */
function openTargets(script: string): string[] {
  return [...script.matchAll(REDIRECT_TARGET)].flatMap(([, word = ""]) => (EXPANDS.test(word) ? word : []));
}

function folderCause({ evaluation }: ActionView): string {
  return hasHole(evaluation.folders.cwd)
    ? "The working folder is not known. Use absolute paths."
    : "The folder that it runs in is known only at run time. Write that folder out, or use absolute paths.";
}

function factCause(name: string, { layer }: TestScope, { evaluation }: ActionView): string {
  const fact = layer.facts.find((declared) => declared.name === name);
  const given = [layer.factValues, evaluation.context.facts]
    .map((facts) => (facts && Object.hasOwn(facts, name) ? facts[name] : undefined))
    .find((value) => value !== undefined);
  const source = fact?.from && ("env" in fact.from ? `the variable \`${printable(fact.from.env)}\`` : "a file");
  const state =
    given === undefined
      ? "has no value"
      : given === null
        ? "could not be read, or is in a layer that is not trusted"
        : given === ""
          ? "is empty"
          : `is not a ${fact?.type} that the rule can test`;
  return `The fact \`${printable(name)}\`${source ? `, from ${source},` : ""} ${state}. ${NOT_THE_CALL}`;
}

/** Names the type of the value, and never the value. */
function inputCause(field: Field, value: unknown): string {
  const name = `\`${printable(field.join("."))}\``;
  if (value === undefined) return `${name} is missing. Give it.`;
  if (value === UNKNOWABLE) return `${name} lies below a value that has no such key. Give an object there.`;
  if (value === null) return `${name} is null. Give it a value, or leave it out.`;
  if (value === "" || (Array.isArray(value) && value.length === 0)) return `${name} is empty. Give it a value.`;
  const type = Array.isArray(value) ? "a list" : typeof value === "object" ? "an object" : `a ${typeof value}`;
  return `${name} is ${type} that the rule cannot test. Give it in the type that the tool documents.`;
}

function gitCause(name: "recoverable" | "committed", view: ActionView): string {
  const { action, evaluation } = view;
  if (action.kind === "run" && hasHole(action.cwd)) return folderCause(view);
  const what =
    name === "committed"
      ? `Whether the ${action.kind === "install" ? "package" : "file"} is committed`
      : "Whether it would lose work";
  const { files } = evaluation.folders;
  if (!files?.uncommitted) return `${what} is not known, as git's state cannot be looked at here. ${NOT_THE_CALL}`;
  const { actions } = evaluation.analysed;
  const before = actions.slice(0, Math.max(0, actions.indexOf(commandOf(action) ?? action)));
  const followsChange = before.some((one) => one.kind === "run" && !one.transparent && one.readonly !== true);
  return followsChange
    ? `${what} is not known, as an earlier command of the call may change that. ${OWN_CALL}`
    : `${what} could not be told from git's state.`;
}
