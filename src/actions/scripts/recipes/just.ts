// Reads a justfile, and gives the lines of the recipes that a command names, after those of their dependencies.
import { folderOf, isUsualShell, outputOf, quoted, shellWord, TaskOrder, told } from "./task-run.ts";
import { Unreadable, UNTOLD, type TaskRun } from "./task-run.ts";

interface Place {
  readonly path: string;
  readonly line: number;
}

interface Recipe extends Place {
  readonly name: string;
  readonly parameters: readonly string[];
  /** The tokens of its dependencies. */
  readonly needs: readonly string[];
  readonly attributes: string;
  readonly body: (Place & { text: string })[];
}

type Scope = ReadonlyMap<string, string>;

const STRING = String.raw`'[^']*'|"(?:[^"\\]|\\.)*"|` + "`[^`]*`";
const TOKEN = new RegExp(String.raw`${STRING}|[\w-]+(?:::[\w-]+)*|&&|\S`, "g");
const PARAMETER = new RegExp(String.raw`[+*$]*[\w-]+(?:\s*=\s*(?:${STRING}|\([^)]*\)|[\w-]+))?`, "g");
const HEADER = new RegExp(String.raw`^@?([\w-]+)((?:${STRING}|[^:'"\x60])*):(?!=)(.*)`, "s");
const INTERPOLATION = new RegExp(String.raw`\{\{\{\{|\{\{((?:${STRING}|[^'"\x60}]|\}(?!\})){0,1000})\}\}`, "g");
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", "\n": "" };

export function justRecipes(run: TaskRun): void {
  const named = run.values("--justfile").at(-1) ?? run.settingsFiles("JUST_JUSTFILE")[0];
  const start = run.line.operands[0]?.index;
  const words = start === undefined ? [] : run.line.args.slice(start).map(({ text }) => text);
  // `just web/build` takes the justfile of that folder.
  const first = words.findIndex((word) => !/^[\w-]+=/.test(word));
  const [, folder, recipe = ""] = /^(.*\/)(.*)/s.exec(words[first] ?? "") ?? [];
  if (folder) words.splice(first, 1, ...(recipe === "" ? [] : [recipe]));
  const path =
    named === undefined
      ? run.nearest(["justfile", "Justfile", ".justfile", "JUSTFILE"], run.resolve(folder ?? ".", run.cwd))
      : run.resolve(named, run.cwd);
  if (path === undefined || run.has("--dry-run")) return;
  const options = run.line.args.slice(0, start).map(({ text }) => text);
  const set = options.flatMap((word, at) => (word === "--set" ? options.slice(at + 1, at + 3).join("=") : []));
  const given = [...set, ...words.splice(0, first < 0 ? words.length : first)];
  const justfile = new Justfile(run, path, run.has("--working-directory") ? run.cwd : folderOf(path), 0, given);
  do justfile.runNext(words);
  while (words.length > 0);
}

function tokensOf(text: string): string[] {
  const tokens: string[] = text.match(TOKEN) ?? [];
  return tokens.includes("#") ? tokens.slice(0, tokens.indexOf("#")) : tokens;
}

function unescaped(text: string): string {
  return text.replace(/\\(?:u\{[^}]*\}|(.))/gs, (_, char?: string) => (char ? (ESCAPES[char] ?? char) : UNTOLD));
}

function hasAttribute({ attributes }: Recipe, name: string): boolean {
  return attributes.match(TOKEN)?.includes(name) === true;
}

/** Each dependency as its name and the expressions of its arguments: `a (b "c" + d e)` has `a`, and `b` with two. */
function dependenciesIn(tokens: readonly string[]): string[][] {
  const calls: string[][] = [];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (token === ")" && --depth === 0) continue;
    const [call = [], previous = ""] = [calls.at(-1), tokens[at - 1]];
    const isCall = token === "(" && call.length > 1 && /^\w/.test(previous);
    const goesOn = depth > 1 || isCall || /^[+/)]$/.test(token) || /^[+/]$/.test(previous);
    if (depth === 0) calls.push(token === "(" ? [] : [token]);
    else call.push(goesOn ? `${call.pop() ?? ""} ${token}` : token);
    if (token === "(") depth++;
  }
  return calls;
}

class Justfile {
  private readonly run: TaskRun;
  private readonly path: string;
  private readonly depth: number;
  private folder: string;
  private readonly recipes = new Map<string, Recipe[]>();
  private readonly aliases = new Map<string, string>();
  private readonly modules = new Map<string, string | undefined>();
  private readonly opened = new Map<string, Justfile>();
  private readonly assignments = new Map<string, Place & { text: string }>();
  private readonly values = new Map<string, string>();
  private readonly exported = new Set<string>();
  private readonly files = new Set<string>();
  private readonly order = new TaskOrder();
  private exportsAll = false;

  /** `given` are the assignments on the command line. */
  constructor(run: TaskRun, path: string, folder: string, depth: number, given: readonly string[] = []) {
    if (depth > 8) throw new Unreadable(path, "its modules are nested too deeply");
    this.run = run;
    this.path = path;
    this.folder = folder;
    this.depth = depth;
    this.read(path);
    for (const [name = "", ...value] of given.map((word) => word.split("="))) this.values.set(name, value.join("="));
    // Every assignment is evaluated, with its backticks, whichever recipe runs.
    for (const name of this.assignments.keys()) this.variable(name);
  }

  /** Takes one recipe and its arguments off the words, and runs it. With no word left, that is the default one. */
  runNext(words: string[]): void {
    const word = words.shift() ?? this.defaultRecipe();
    const [name = "", ...inner] = (this.aliases.get(word) ?? word).split("::");
    const module = this.moduleNamed(name);
    if (module) {
      words.unshift(...inner);
      return module.runNext(words);
    }
    const parameters = this.recipes.get(name)?.[0]?.parameters ?? [];
    this.runRecipe(name, words.splice(0, /^[+*]/.test(parameters.at(-1) ?? "") ? words.length : parameters.length));
  }

  private defaultRecipe(): string {
    const all = [...this.recipes.values()].flat();
    const marked = all.find((recipe) => hasAttribute(recipe, "default"));
    return (marked ?? all.find(({ path }) => path === this.path) ?? all[0])?.name ?? "";
  }

  private moduleNamed(name: string): Justfile | undefined {
    const path = this.modules.get(name);
    if (path !== undefined && !this.opened.has(name))
      this.opened.set(name, new Justfile(this.run, path, folderOf(path), this.depth + 1));
    return this.opened.get(name);
  }

  private read(path: string): void {
    const { run } = this;
    if (this.files.has(path)) return;
    this.files.add(path);
    const lines = run.read(path)?.split("\n") ?? [];
    let recipe: Recipe | undefined;
    let attributes = "";
    for (let index = 0; index < lines.length; index++) {
      const place = { path, line: index + 1 };
      let text = lines[index] ?? "";
      const isComment = /^\s*#/.test(text);
      while (!isComment && lines[index]?.endsWith("\\") && index + 1 < lines.length)
        text += `\n${lines[++index] ?? ""}`;
      run.spend(2000 + text.length * 20);
      if (/^\s|^$/.test(text)) {
        recipe?.body.push({ ...place, text });
        continue;
      }
      if (isComment) continue;
      recipe = undefined;
      if (text.startsWith("[")) {
        attributes += text;
        continue;
      }
      const [, keyword, name = "", value] = /^(?:(alias|export|set)\s+)?([\w-]+)\s*(?::=\s*(.*))?$/s.exec(text) ?? [];
      const [, loads, module, file] = /^(import|mod)\??\s+([\w-]+)?\s*(?:['"](.*)['"])?\s*(?:#.*)?$/.exec(text) ?? [];
      const header = text.length > 4096 ? null : HEADER.exec(text.replaceAll("\\\n", " "));
      if (keyword === "set") this.set(name, value ?? "", place);
      else if (keyword === "alias") this.aliases.set(name, value?.split(/\s/)[0] ?? "");
      else if (value !== undefined) {
        let whole = value;
        while (/^(?:\s+\S|[)}]|['"`]{3}$)/.test(lines[index + 1] ?? "")) whole += `\n${lines[++index] ?? ""}`;
        this.assignments.set(name, { ...place, text: whole });
        if (keyword) this.exported.add(name);
      } else if (loads === "import") this.read(run.resolve(file ?? "", folderOf(path)));
      else if (loads && module) {
        const names = [file ?? `${module}.just`, ...["mod.just", "justfile"].map((one) => `${file ?? module}/${one}`)];
        this.modules.set(
          module,
          names.map((one) => run.resolve(one, folderOf(path))).find((one) => run.exists(one)),
        );
      } else if (header) {
        const [, title = "", parameters = "", rest = ""] = header;
        const needs = tokensOf(rest);
        recipe = { ...place, name: title, parameters: parameters.match(PARAMETER) ?? [], needs, attributes, body: [] };
        this.recipes.set(title, [...(this.recipes.get(title) ?? []), recipe]);
      } else run.untold(path, place.line, "a line of it is not understood");
      attributes = "";
    }
  }

  private set(name: string, value: string, place: Place): void {
    if (name === "working-directory") this.folder = this.run.resolve(this.evaluate(value, place), this.folder);
    else if (name === "export") this.exportsAll = true;
    else if (name === "shell") {
      const strings = tokensOf(value).filter((token) => !/^[[\],]$/.test(token));
      if (!isUsualShell(strings.map((token) => token.slice(1, -1)).join(" ")))
        this.run.untold(place.path, place.line, "it names a shell of its own");
    } else if (/^dotenv|interpreter|fallback/.test(name)) this.run.isWhole = false;
  }

  private variable(name: string): string {
    const assignment = this.assignments.get(name);
    if (assignment && !this.values.has(name))
      this.order.visit(this.path, `:=${name}`, () => this.values.set(name, this.evaluate(assignment.text, assignment)));
    return this.values.get(name) ?? UNTOLD;
  }

  /** Strings, names and backticks, joined by `+` and `/`. Any other expression cannot be told. */
  private evaluate(expression: string, place: Place, scope?: Scope): string {
    const [, inQuote] = /^\s*quote\(([^()]*)\)\s*$/.exec(expression) ?? [];
    if (inQuote !== undefined) return quoted(this.evaluate(inQuote, place, scope));
    const known = expression
      .replace(/\b(os|os_family|arch|num_cpus|uuid)\(\)/g, (_, name: string) => `'\${just_${name}}'`)
      .replace(/\b(?:justfile|source)_dir(?:ectory)?\(\)/g, () => `'${folderOf(this.path)}'`)
      .replace(/\binvocation_dir(?:ectory)?\(\)/g, () => `'${this.run.cwd}'`)
      .replace(/\bjust_executable\(\)/g, "'just'")
      .replace(/\bhome_dir(?:ectory)?\(\)/g, () => "'${HOME}'")
      .replace(
        /\benv(?:_var(?:_or_default)?)?\(\s*['"](\w+)['"]\s*(?:,\s*['"]([^'"]*)['"]\s*)?\)/g,
        (_, name: string, otherwise?: string) =>
          otherwise === undefined ? `'\${${name}}'` : `'\${${name}:-${otherwise}}'`,
      );
    let value = "";
    let isTold = true;
    for (const token of tokensOf(known)) {
      const inner = token.slice(1, -1);
      if (token.startsWith("`") && inner !== "") {
        this.run.step({ ...place, task: undefined, text: inner, cwd: this.folder });
        value += outputOf(inner);
      } else if (/^['"]./s.test(token)) value += token.startsWith('"') ? unescaped(inner) : inner;
      else if (token === "/") value += "/";
      else if (scope?.has(token) || this.assignments.has(token)) value += scope?.get(token) ?? this.variable(token);
      else if (token === "shell") this.run.untold(place.path, place.line, "its function `shell` is not followed");
      else if (token !== "+") isTold = false;
    }
    this.run.spend(1000 + value.length * 20);
    return isTold && value.length < 65_536 ? value : UNTOLD;
  }

  private runRecipe(name: string, args: readonly string[]): void {
    const [first = "", ...inner] = name.split("::");
    const module = this.moduleNamed(first);
    if (module) return module.runRecipe(inner.join("::"), args);
    const recipes = this.recipes.get(this.aliases.get(name) ?? name);
    if (!recipes) return this.run.untold(this.path, 1, "it has no such recipe");
    this.order.visit(this.path, JSON.stringify([name, args]), () => {
      for (const recipe of recipes) this.runBody(recipe, args);
    });
  }

  private runBody(recipe: Recipe, args: readonly string[]): void {
    const { run } = this;
    const scope = new Map<string, string>();
    const env: Record<string, string> = {};
    for (const name of this.exportsAll ? this.assignments.keys() : this.exported) env[name] = this.variable(name);
    for (const [at, parameter] of recipe.parameters.entries()) {
      const [, signs = "", name = "", otherwise = "''"] = /^([+*$]*)([\w-]+)(?:\s*=\s*(.*))?/s.exec(parameter) ?? [];
      const given = /[+*]/.test(signs) && args.length > at ? args.slice(at).join(" ") : args[at];
      const value = given ?? this.evaluate(otherwise, recipe, scope);
      scope.set(name, value);
      if (this.exportsAll || signs.includes("$")) env[name] = value;
    }
    const runNeeds = (tokens: readonly string[]): void => {
      for (const [name = "", ...given] of run.has("--no-deps") ? [] : dependenciesIn(tokens)) {
        const values = given.map((one) => this.evaluate(one, recipe, scope));
        this.runRecipe(name, values);
      }
    };
    const { needs } = recipe;
    const divide = needs.includes("&&") ? needs.indexOf("&&") : needs.length;
    runNeeds(needs.slice(0, divide));
    const moved = /working-directory\W+?['"]([^'"]*)/.exec(recipe.attributes)?.[1];
    const cwd = hasAttribute(recipe, "no-cd") ? run.cwd : run.resolve(moved ?? ".", this.folder);
    const lines = recipe.body.map((line) => ({
      ...line,
      text: line.text
        .trimStart()
        .replace(INTERPOLATION, (_, code?: string) => (code === undefined ? "{{" : this.evaluate(code, line, scope))),
    }));
    const [first] = lines;
    const interpreter = hasAttribute(recipe, "script") && /\bscript\b(?:\(\s*['"]([^'"]*))?/.exec(recipe.attributes);
    if (interpreter || hasAttribute(recipe, "env")) run.isWhole = false;
    const whole = lines.map(({ text }) => text).join("\n");
    const steps = first?.text.startsWith("#!")
      ? [{ ...first, text: whole }]
      : interpreter
        ? [{ ...recipe, text: `#!${shellWord(interpreter[1] ?? "sh")}\n${whole}` }]
        : lines
            .map((line) => ({ ...line, text: line.text.replace(/^[@-]+|\\\n\s*/g, "") }))
            .filter(({ text }) => text !== "");
    for (const { path, line, text } of steps)
      run.step({ path, line, text, task: recipe.name, cwd, args, env: told(env) });
    runNeeds(needs.slice(divide + 1));
  }
}
