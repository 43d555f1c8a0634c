// Reads makefiles as GNU make does, and gives the recipes that some goals may run. Every target counts as out of date.
//
//   ifndef DRY                 The test cannot be told, so both branches are read, and `DO` ends up as `echo`.
//   DO = rm                    A second reading guesses instead: what is inherited is unset, and any other such test
//   else                       holds. Its steps count too, so `rm` is seen as well.
//   DO = echo
//   endif
import { MakeVariables, referenceEnd, splitOutside, stemOf, words } from "./make-variables.ts";
import {
  areOnlyOptions,
  hasUntold,
  isUsualShell,
  outputOf,
  pathsFitting,
  Unreadable,
  type Step,
  type TaskRun,
} from "./task-run.ts";

interface Line {
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

interface Rule {
  readonly needs: readonly string[];
  readonly recipe: Line[];
  /** What `%` took of the target, in a rule that was made from a pattern. */
  readonly stem: string;
}

interface PatternRule extends Omit<Rule, "stem"> {
  readonly pattern: string;
}

/** A conditional. Where its test cannot be told, both branches are read. */
interface Branch {
  isRead: boolean;
  isSettled: boolean;
  isUnsure: boolean;
}

const MAX_DEPTH = 64;
/** How many pattern rules in a row may lead to a target. */
const MAX_CHAIN = 8;
const ASSIGNMENT = /^((?:(?:export|override|private)\s+)*)([^\s:#=]+?)\s*(:{0,3}=|[?+!]=)\s*(.*)$/s;
const DEFINE = /^((?:(?:export|override)\s+)*)define\s+([^\s:+?=]+)\s*(\S*=)?/;
/** The suffixes that make knows by itself. */
const SUFFIXES = `.out .a .ln .o .c .cc .C .cpp .p .f .F .m .r .y .l .ym .yl .s .S .mod .sym .def .h .info .dvi .tex .texinfo
  .texi .txinfo .w .ch .web .sh .elc .el`;

export function makeRecipes(run: TaskRun): void {
  const named = run.values("--file").map((name) => run.resolve(name, run.cwd));
  const usual = ["GNUmakefile", "makefile", "Makefile"].map((name) => `${run.cwd}/${name}`);
  const paths = named.length > 0 ? named : [usual.find((path) => run.exists(path)) ?? []].flat();
  const first = run.settingsFiles("MAKEFILES", /\s+/).filter((path) => run.exists(path));
  const main = paths[0] ?? first[0];
  if (main === undefined) return;
  const seen = new Set<string>();
  const keyOf = ({ path, line, text }: Step): string => `${path}:${line}:${text}`;
  for (const guesses of [false, true]) {
    const makefile = new Makefile(run, main, guesses, (step) => {
      if (!guesses) seen.add(keyOf(step));
      if (!guesses || !seen.has(keyOf(step))) run.step(step);
    });
    for (const path of [...first, ...paths]) makefile.include(path);
    makefile.makeGoals();
    if (!makefile.hasUnsureValues) return;
  }
}

/** Whether an odd number of backslashes stands before a position. */
function isEscaped(text: string, at: number): boolean {
  let start = at;
  while (text[start - 1] === "\\") start--;
  return (at - start) % 2 === 1;
}

/** A line on one row, and its comment. Inside a reference, `#` starts none. */
function splitComment(raw: string): [code: string, comment: string] {
  const parts = raw.split("\\\n");
  const text = parts.map((part, at) => (at < parts.length - 1 ? part.trim() : part.trimStart())).join(" ");
  let at = text.includes("#") ? 0 : text.length;
  while (at < text.length && (text[at] !== "#" || isEscaped(text, at)))
    at = text[at] === "$" ? referenceEnd(text, at) : at + 1;
  return [text.slice(0, at).replaceAll("\\#", "#").trimStart(), text.slice(at)];
}

/** To make, `./a` and `a` are one target. */
function targetsIn(text: string): string[] {
  return words(text).map((word) => word.replace(/^(?:\.\/)+(?=.)/, ""));
}

function withStem({ needs, recipe }: Omit<Rule, "stem">, stem: string, folder = ""): Rule {
  const filled = needs.map((need) => (need.includes("%") ? folder + need.replace("%", () => stem) : need));
  return { needs: filled, recipe, stem: folder + stem };
}

/** A pattern rule as it applies to a target. A pattern with no slash is held against the last name alone. */
function applied(rule: PatternRule, target: string): Rule | undefined {
  const folder = rule.pattern.includes("/") ? "" : target.slice(0, target.lastIndexOf("/") + 1);
  const stem = stemOf(rule.pattern, target.slice(folder.length));
  return stem === undefined ? undefined : withStem(rule, stem, folder);
}

class Makefile {
  /** A variable was set in a branch that may not be taken. */
  hasUnsureValues = false;
  private readonly run: TaskRun;
  private readonly guesses: boolean;
  private readonly record: (step: Step) => void;
  private readonly variables: MakeVariables;
  private readonly goals: string[] = [];
  /** Each is a goal, or else the value of `-j` or `-l`. */
  private readonly numbers: string[] = [];
  private readonly rules = new Map<string, Rule[]>();
  private readonly patterns: PatternRule[] = [];
  private readonly ownVariables = new Map<string, string[]>();
  private readonly patternVariables: (readonly [pattern: string, assignment: string])[] = [];
  private readonly searched: (readonly [pattern: string, folders: string])[] = [];
  private readonly open: string[] = [];
  private readonly included: string[] = [];
  private readonly printed = new Set<string>();
  private readonly made = new Set<string>();
  private first: string | undefined = undefined;
  private exportsAll = false;
  private at: Line;

  constructor(run: TaskRun, path: string, guesses: boolean, record: (step: Step) => void) {
    this.run = run;
    this.guesses = guesses;
    this.record = record;
    this.at = { path, line: 1, text: "" };
    this.variables = new MakeVariables(run, {
      shell: (text) => {
        // A variable that holds `$(shell uname)` runs it at each use, which shows nothing new.
        if (!this.printed.has(text)) record({ ...this.at, task: undefined, text, cwd: run.cwd });
        if (!hasUntold(outputOf(text))) this.printed.add(text);
      },
      evaluate: (text) => this.read(text, this.at.path, this.at.line),
      untold: (cause) => run.untold(this.at.path, this.at.line, cause),
      path: () => this.at.path,
    });
    for (const operand of run.operands) {
      const [, , name, operator = "=", value = ""] = ASSIGNMENT.exec(operand) ?? [];
      if (name !== undefined) this.variables.give(name, operator, value);
      else if (/^\d+$/.test(operand)) this.numbers.push(operand);
      else this.goals.push(targetsIn(operand).join(" "));
    }
    // Such variables are also in the environment of every recipe.
    if (this.goals.length < run.operands.length) run.isWhole = false;
    this.variables.assign("MAKECMDGOALS", "=", this.goals.join(" "));
  }

  include(path: string): void {
    const text = this.run.read(path);
    this.included.push(path);
    if (text === undefined) return void (this.run.isWhole = false);
    this.variables.assign("MAKEFILE_LIST", "+=", path);
    if (this.open.includes(path)) throw new Unreadable(path, "it includes itself");
    this.read(text, path);
  }

  makeGoals(): void {
    const usual = this.variables.peek(".DEFAULT_GOAL") ?? this.first;
    const { length } = this.run.cwd;
    if (this.exportsAll) this.variables.export();
    this.addSuffixRules();
    this.searched.push(["%", this.variables.peek("VPATH") ?? ""]);
    const hasRule = (name: string): boolean =>
      this.hasRule(name) || this.patterns.some((rule) => rule.pattern === "%" && this.hasSources(rule, name));
    // make first brings its own makefiles up to date.
    const own = this.included.map((path) => path.slice(length + 1));
    const goals = this.goals.length > 0 ? this.goals : targetsIn(usual ?? "");
    for (const goal of [...[...own, ...this.numbers].filter(hasRule), ...goals]) this.make(goal, 0, 0);
  }

  /** `.c.o:` is the old way to write `%.o: %.c`, and `.c:` to write `%: %.c`. */
  private addSuffixRules(): void {
    const suffixes = new Set([
      ...words(SUFFIXES),
      ...(this.rules.get(".SUFFIXES") ?? []).flatMap(({ needs }) => needs),
    ]);
    this.run.spend(this.rules.size * suffixes.size * 20);
    for (const [target, rules] of this.rules)
      for (const from of suffixes) {
        const to = target.slice(from.length);
        if (target.startsWith(from) && (to === "" || suffixes.has(to)))
          for (const { recipe } of rules) this.patterns.push({ needs: [`%${from}`], recipe, pattern: `%${to}` });
      }
  }

  private hasRule(name: string): boolean {
    this.run.spend(this.patterns.length * 200);
    return this.rules.has(name) || this.patterns.some((rule) => rule.pattern !== "%" && applied(rule, name));
  }

  /** Whether a rule for any name makes the target from something that is there or can be made. */
  private hasSources(rule: PatternRule, target: string): boolean {
    const sources = applied({ ...rule, needs: rule.needs.filter((need) => need.includes("%")) }, target)?.needs ?? [];
    const found = sources.map((source) => this.found(source));
    return found.length > 0 && found.every((source) => this.hasRule(source) || this.isThere(source));
  }

  private isThere(name: string): boolean {
    return this.run.isThere(this.run.resolve(name, this.run.cwd));
  }

  /** Where `vpath` and `VPATH` find a name that is not in the working folder. */
  private found(name: string): string {
    const folders = this.searched.flatMap(([pattern, list]) =>
      stemOf(pattern, name) === undefined ? [] : (list.match(/[^\s:]+/g) ?? []),
    );
    if (folders.length === 0 || name.startsWith("/") || this.isThere(name)) return name;
    this.run.spend(folders.length * 5000);
    if (folders.some(hasUntold)) this.run.untold(this.at.path, 1, "its search path is known only at run time");
    const paths = folders.flatMap((folder) => targetsIn(`${folder.replace(/\/$/, "")}/${name}`));
    return paths.find((path) => this.rules.has(path) || this.isThere(path)) ?? name;
  }

  private read(source: string, path: string, fixedLine?: number): void {
    if (this.open.push(path) > MAX_DEPTH) throw new Unreadable(path, "it includes or evaluates itself");
    const lines = source.split("\n");
    const branches: Branch[] = [];
    let recipe: Line[] | undefined;
    for (let index = 0; index < lines.length; index++) {
      const line = fixedLine ?? index + 1;
      let raw = lines[index] ?? "";
      while (isEscaped(lines[index] ?? "", lines[index]?.length ?? 0) && index + 1 < lines.length)
        raw += `\n${lines[++index] ?? ""}`;
      this.run.spend(2000 + raw.length * 20);
      const isRead = branches.every((branch) => branch.isRead);
      if (recipe && raw.startsWith(this.variables.peek(".RECIPEPREFIX")?.charAt(0) || "\t")) {
        if (isRead) recipe.push({ path, line, text: raw.slice(1).replaceAll("\\\n\t", "\\\n") });
        continue;
      }
      const [text, comment] = splitComment(raw);
      this.at = { path, line, text };
      if (text === "" || this.branch(text.trimEnd(), branches)) continue;
      const isUnsure = branches.some((branch) => branch.isUnsure);
      const [, prefix = "", name, operator = "="] = DEFINE.exec(text) ?? [];
      if (name !== undefined) {
        const start = index + 1;
        for (let depth = 1; depth > 0 && ++index < lines.length;)
          depth += /^ *define\s/.test(lines[index] ?? "") ? 1 : /^\s*endef\b/.test(lines[index] ?? "") ? -1 : 0;
        if (isRead) this.setVariable(prefix, name, operator, lines.slice(start, index).join("\n"), isUnsure);
      } else if (isRead) recipe = this.statement(text, comment, isUnsure);
    }
    this.open.pop();
  }

  private branch(text: string, branches: Branch[]): boolean {
    const [, isElse, keyword, test = ""] = /^(else\b\s*)?(?:(ifn?eq|ifn?def)\b\s*(.*))?$/s.exec(text) ?? [];
    if (text === "endif") return branches.pop() !== undefined;
    if (!isElse && !keyword) return false;
    const branch = (isElse ? branches.pop() : undefined) ?? { isRead: false, isSettled: false, isUnsure: false };
    const isReached = !branch.isSettled && branches.every(({ isRead }) => isRead);
    const told = isReached && (keyword === undefined || this.variables.holds(keyword, test, this.guesses));
    const holds = told ?? (this.guesses || undefined);
    branch.isRead = holds !== false;
    branch.isSettled ||= holds === true;
    branch.isUnsure ||= holds === undefined;
    branches.push(branch);
    return true;
  }

  /** Returns the recipe that later lines add to, if the statement is a rule. */
  private statement(text: string, comment: string, isUnsure: boolean): Line[] | undefined {
    const { run, variables, at } = this;
    if (/^(?:export\b|\.EXPORT_ALL_VARIABLES|load\b)/.test(text)) run.isWhole = false;
    if (this.assign(text, isUnsure)) return undefined;
    if (this.directive(text)) return undefined;
    const [head = "", ...rest] = splitOutside(text, ":");
    const tail = rest.length > 0 ? rest.join(":").replace(/^:/, "") : undefined;
    const targets = targetsIn(variables.expand(head.replace(/&$/, "")));
    if (tail === undefined) {
      if (targets.length > 0) run.untold(at.path, at.line, "a line of it is neither a rule nor an assignment");
      return undefined;
    }
    if (ASSIGNMENT.test(tail.trim()) && !/^[^=]*;/.test(tail)) {
      for (const target of targets) {
        if (target.includes("%")) this.patternVariables.push([target, tail.trimStart()]);
        else this.ownVariables.set(target, [...(this.ownVariables.get(target) ?? []), tail.trimStart()]);
      }
      return undefined;
    }
    const [listed = "", ...inline] = tail.split(";");
    // After `;` the rest of the line is for the shell, `#` and all.
    const recipe = inline.length > 0 ? [{ ...at, text: inline.join(";") + comment }] : [];
    const [needed = "", shape] = variables.expand(listed).split(/:\s/).reverse();
    const needs = targetsIn(needed).filter((word) => word !== "|");
    for (const target of targets) {
      if (target.includes("$") || target === ".SECONDEXPANSION")
        run.untold(at.path, at.line, "its rules are known only at run time");
      if (target === ".EXPORT_ALL_VARIABLES") this.exportsAll = true;
      if (target.includes("%")) this.patterns.push({ needs, recipe, pattern: target });
      else {
        const stem = shape === undefined ? "" : (stemOf(shape.trim(), target) ?? "");
        this.rules.set(target, [...(this.rules.get(target) ?? []), withStem({ needs, recipe }, stem)]);
        if (!/^\.[^/]*$/.test(target)) this.first ??= target;
      }
    }
    return recipe;
  }

  private directive(text: string): boolean {
    const [, word, rest = ""] = /^([-s]?include|export|unexport|vpath|undefine)(?:\s+(.*)|$)/s.exec(text) ?? [];
    if (word === undefined) return false;
    const names = words(this.variables.expand(rest));
    if (word === "export" && rest === "") this.exportsAll = true;
    else if (word === "export") this.variables.export(names);
    else if (word === "vpath") this.searched.push([names[0] ?? "", names.slice(1).join(" ")]);
    else if (word === "undefine") this.variables.undefine(names.join(" "));
    else if (word.endsWith("include")) for (const name of names) this.includeNamed(name);
    return true;
  }

  private includeNamed(name: string): void {
    const { run, at } = this;
    if (/[$?[]/.test(name)) return run.untold(at.path, at.line, "it includes a file that is known only at run time");
    // A file of settings holds secrets, which must not become words of a command.
    const isSettings = /(?:^|\/)\.env[^/]*$|\.env$/.test(name);
    if (isSettings && !/^\t|\$[({]|!=/m.test(run.peek(run.resolve(name, run.cwd)) ?? "")) run.isWhole = false;
    else for (const path of pathsFitting(run, name, run.cwd)) this.include(path);
  }

  private assign(text: string, isUnsure = false): boolean {
    const [, prefix = "", name, operator = "=", value = ""] = ASSIGNMENT.exec(text) ?? [];
    if (name !== undefined) this.setVariable(prefix, name, operator, value, isUnsure);
    return name !== undefined;
  }

  private setVariable(prefix: string, typed: string, operator: string, value: string, isUnsure: boolean): void {
    const { run, variables, at } = this;
    const name = variables.expand(typed);
    if (name === "SHELL" ? !isUsualShell(value) : name === ".SHELLFLAGS" && !areOnlyOptions(value))
      run.untold(at.path, at.line, "it names a shell of its own");
    if (/^(?:PATH|\.SHELLFLAGS|MAKEFLAGS)$/.test(name) || (prefix.includes("export") && name !== "SHELL"))
      run.isWhole = false;
    if (isUnsure) run.untold(at.path, at.line, "a variable's value rests on a test that cannot be told");
    this.hasUnsureValues ||= isUnsure;
    variables.assign(name, operator, value, prefix.includes("override"));
    if (prefix.includes("export")) variables.export([name]);
  }

  /** `chain` counts the pattern rules in a row that have led here. */
  private make(target: string, depth: number, chain: number): void {
    const { variables } = this;
    if (this.made.has(target)) return;
    if (depth > MAX_DEPTH) throw new Unreadable(this.at.path, `its targets are more than ${MAX_DEPTH} levels deep`);
    this.made.add(target);
    this.run.spend(5000 + (this.patterns.length + this.patternVariables.length) * 200);
    if (hasUntold(target)) this.run.untold(this.at.path, 1, "a prerequisite is known only at run time");
    const own = this.rules.get(target) ?? [];
    const implied = own.some(({ recipe }) => recipe.length > 0) ? [] : this.impliedRules(target, chain);
    const rules = [...own, ...implied];
    variables.scoped(() => {
      for (const [pattern, assignment] of this.patternVariables)
        if (stemOf(pattern, target) !== undefined) this.assign(assignment);
      for (const assignment of this.ownVariables.get(target) ?? []) this.assign(assignment);
      const extra = targetsIn(variables.peek(".EXTRA_PREREQS") ?? "");
      this.make(this.found(target), depth + 1, chain);
      for (const need of [...own.flatMap(({ needs }) => needs), ...extra]) this.make(need, depth + 1, 0);
      for (const need of implied.flatMap(({ needs }) => needs)) this.make(need, depth + 1, chain + 1);
      for (const rule of rules.filter(({ recipe }) => recipe.length > 0)) {
        // The prerequisites of the rule with the recipe come first.
        const needs = [rule, ...rules.filter((other) => other !== rule)].flatMap((one) =>
          one.needs.map((need) => this.found(need)),
        );
        const all = needs.join(" ");
        const automatic = { "@": target, "<": needs[0] ?? "", "^": all, "+": all, "?": all, "*": rule.stem };
        for (const [name, value] of Object.entries(automatic)) variables.fix(name, value.replaceAll("$", "$$$$"));
        variables.expandExported();
        this.runRecipe(target, rule.recipe);
      }
    });
  }

  /** The rules that may make a target which has no recipe of its own. */
  private impliedRules(target: string, chain: number): Rule[] {
    const { run, rules } = this;
    const isPhony = rules.get(".PHONY")?.some(({ needs }) => needs.includes(target)) === true;
    // One of make's built-in rules may apply.
    if (!isPhony) run.isWhole = false;
    // A rule for any name at all is not chained. With no source of its own, it is not for a file that is there.
    const mayBeAny = (): boolean => chain === 0 && !isPhony && !this.isThere(target);
    const applies = (rule: PatternRule): boolean =>
      rule.needs.some((need) => need.includes("%"))
        ? chain === 0 && !isPhony && this.hasSources(rule, target)
        : mayBeAny();
    const patterns = this.patterns.filter((rule) => (rule.pattern === "%" ? applies(rule) : chain < MAX_CHAIN));
    const last = rules.has(target) ? undefined : rules.get(".DEFAULT");
    return [...patterns.flatMap((rule) => applied(rule, target) ?? []), ...(last && mayBeAny() ? last : [])];
  }

  private runRecipe(task: string, recipe: readonly Line[]): void {
    const { run } = this;
    const steps = recipe.flatMap((line) => {
      this.at = line;
      // A variable that nobody sets, as in `$(Q)rm`, is there to hold an `@`.
      const parts = this.variables.expand(line.text).split(/(?<!\\)\n/);
      return parts.flatMap((part) => {
        const [lead = ""] = /^(?:[\s@+-]|\$\{[A-Z_]+\}(?=[a-z]))*/.exec(part) ?? [];
        if (lead.includes("$")) run.isWhole = false;
        const isSkipped = run.line.has("--dry-run") && !lead.includes("+") && !/\$[({]MAKE[)}]/.test(line.text);
        return isSkipped || lead === part ? [] : { ...line, text: part.slice(lead.length) };
      });
    });
    const [first] = steps;
    const joined = first && this.rules.has(".ONESHELL") && { ...first, text: steps.map(({ text }) => text).join("\n") };
    for (const step of joined ? [joined] : steps) this.record({ ...step, task, cwd: run.cwd });
  }
}
