// The verdict of an action as a formula, for one kind of call. It follows judge.ts and combine.ts: with `deny Bash`, each
// action of the scenario "Bash with a command" is at least `deny`, and in the scenario of `Read` that rule is just NO.
import { guessedUse } from "../../actions/call-actions.ts";
import type { OwnTables } from "../../actions/command/syntax.ts";
import { serverDescriptions } from "../../catalog/servers.ts";
import { TOOL_DESCRIPTIONS, TOOLS } from "../../catalog/tools.ts";
import { touchesCommand } from "../../engine/conditions/command-inputs.ts";
import { IN_ALLOW, polarityOf, type Polarity } from "../../engine/conditions/scope.ts";
import type { Layer } from "../../engine/policy.ts";
import { isToolName } from "../../engine/selectors.ts";
import { FAINT, TRUE, UNKNOWN, type Truth } from "../../engine/truth.ts";
import { ACTION_KINDS, needsNoAllow, RULE_KINDS, type ActionKind } from "../../program/action-kinds.ts";
import { fieldsOf } from "../../program/condition-parts.ts";
import { asRule, defaultsOf } from "../../program/defaults.ts";
import type { AliasDescription, Default, Description, Rule, ToolDescription } from "../../program/program.ts";
import { stricter, type Verdict } from "../../program/verdict.ts";
import { lazily, remember } from "../remember.ts";
import { conditionAt } from "./conditions.ts";
import { inTool } from "./fields.ts";
import { NO, truly, YES, type Formula, type Formulas } from "./formula.ts";
import { globLanguage, textLanguage, type Language } from "./languages.ts";
import { pathTest, withinTmp } from "./paths.ts";
import { isFile, type Levels, type ModelledAction, type TestSetting, type World } from "./place.ts";
import type { RuleModels } from "./rule-models.ts";
import { namesOptions, onModelledReading, picksOf, routesOn } from "./rules.ts";

export const ACTING_TOOLS = [...TOOLS].filter(([, { does }]) => does).map(([name]) => name);
const GUESSED: Language = { key: "guessed", accepts: (tool) => guessedUse(tool) !== undefined };
/** The tools of well-known servers, by what they do. */
const SERVER_TOOLS = (["runs", "reads", "writes", "deletes", "queries"] as const).map((verb) => ({
  verb,
  key: `server ${verb}`,
  accepts: (tool: string) => serverDescriptions(tool).some(({ does }) => does === verb),
}));
/** A search reads, and so does a connection to a `file:` address. */
const ALSO_READ = ["search", "connect", "connects"];

/** An action, and each way in which a call can come to have it. */
type RoleRow = [Omit<ModelledAction, "id">, ...Formula[]];

function toolLanguage(name: string): Language {
  return name.includes("*") ? globLanguage(name) : textLanguage("==", name);
}

function keyOf({ id, kind, form }: ModelledAction): string {
  return `${id} ${kind} ${form}`;
}

function isAsStrict(verdict: Verdict, least: Verdict): boolean {
  return stricter(verdict, least) === verdict;
}

/** The calls of one tool, or of all that have no actions of their own, with a shell command or without. */
export class Scenario {
  readonly formulas: Formulas;
  readonly world: World;
  readonly tool: string | undefined;
  readonly shell: boolean;
  readonly descriptions: readonly ToolDescription[];
  /** The calls are of the tool that this describes as `tool`. */
  readonly alias: AliasDescription | undefined;
  private readonly tables: OwnTables;
  private readonly models: RuleModels;
  private readonly knownRoles = new Map<ModelledAction["id"], readonly [ModelledAction, Formula][]>();
  private readonly truths = new Map<Layer, Map<string, Map<Rule, Levels[]>>>();
  private readonly fired = new Map<Layer, Map<string, Formula[]>>();
  private readonly verdicts = new Map<readonly Layer[], Map<string, Formula>>();

  constructor(
    formulas: Formulas,
    world: World,
    tool: string | undefined,
    shell: boolean,
    described: readonly Description[],
    models: RuleModels,
    alias?: AliasDescription,
  ) {
    this.formulas = formulas;
    this.world = world;
    this.tool = tool;
    this.shell = shell;
    this.models = models;
    this.alias = alias;
    this.tables = described.filter((one) => "table" in one);
    this.descriptions = [...TOOL_DESCRIPTIONS, ...described.filter((one) => "tool" in one)]
      .map((one) => (alias && this.namesAlias(one.tool) !== NO ? { ...one, tool: alias.builtIn } : one))
      .filter((one) => inTool(this, toolLanguage(one.tool)) !== NO);
  }

  /** Each kind of action that such a call can have, with what it takes to have it. */
  roles(id: ModelledAction["id"]): readonly [ModelledAction, Formula][] {
    return remember(this.knownRoles, id, () => this.rolesAs(id));
  }

  private rolesAs(id: ModelledAction["id"]): [ModelledAction, Formula][] {
    const { formulas, tool } = this;
    const does = (...kinds: string[]): Formula =>
      formulas.or([truly(kinds.includes(TOOLS.get(tool ?? "")?.does ?? "")), this.described(kinds)]);
    const shell = this.shell ? does("shell", "runs") : NO;
    const byTool = (kind: ActionKind): Formula =>
      kind === "run"
        ? NO
        : does(
            kind,
            ACTION_KINDS[kind].verb ?? kind,
            ...(kind === "read" ? ALSO_READ : kind === "print" ? ["read", "reads", ...ALSO_READ] : []),
          );
    const guesses = inTool(this, GUESSED);
    const all: RoleRow[] = [
      ...RULE_KINDS.map((kind): RoleRow => [{ kind }, shell, byTool(kind)]),
      [{ kind: "list" }, shell, does("list")],
      [{ kind: "call" }, YES],
      [{ kind: "text" }, truly(this.shell)],
      [{ kind: "run", form: "wrapper" }, shell],
      [{ kind: "unknown" }, truly(ACTING_TOOLS.includes(tool ?? "") || this.alias !== undefined), this.described()],
      ...RULE_KINDS.filter((kind) => !needsNoAllow(kind)).map((kind): RoleRow => [
        { kind, form: "guess" },
        shell,
        kind !== "run" && kind !== "connect" ? guesses : NO,
      ]),
    ];
    const possible = formulas.and([
      this.shell ? does("shell", "powershell", "runs") : YES,
      ...(tool === undefined ? ACTING_TOOLS.map((name) => -inTool(this, toolLanguage(name))) : []),
    ]);
    return all
      .map(([role, ...ways]): [ModelledAction, Formula] => [
        { ...role, id },
        formulas.and([possible, formulas.or(ways)]),
      ])
      .filter(([, needs]) => needs !== NO);
  }

  /** That the tool has a description, of one of these kinds if any are given. */
  described(kinds?: readonly string[]): Formula {
    const matching = this.descriptions.filter(({ does }) => kinds?.includes(does) ?? true);
    const ofServers = this.world.ignoresServers ? [] : SERVER_TOOLS.filter(({ verb }) => kinds?.includes(verb) ?? true);
    return this.formulas.or(
      [...matching.map(({ tool }) => toolLanguage(tool)), ...ofServers].map((tools) => inTool(this, tools)),
    );
  }

  /** That a rule is at least so true of the action. */
  reaches(layer: Layer, rule: Rule, role: ModelledAction, level: Truth): Formula {
    const ways = this.truthsOf(layer, rule, role);
    return ways.length === 0 ? NO : this.formulas.or(ways.map((at) => at(level)));
  }

  /** That a rule is true of the action, for the one rule that a question is about. */
  fires(layer: Layer, rule: Rule, role: ModelledAction): Formula {
    const { formulas } = this;
    const isTrue = this.reaches(layer, rule, role, TRUE);
    if (isTrue === NO) return NO;
    const place = this.place(layer, role, polarityOf(rule));
    if (place.narrow || rule.waivers || this.testsCommandInput(rule)) return isTrue;
    const picks = picksOf(rule, place, this.selects(rule, role));
    return formulas.and([isTrue, formulas.or(picks.map((pick) => onModelledReading(pick, place)))]);
  }

  /** That the action's verdict is `least` or stricter. */
  atLeast(layers: readonly Layer[], role: ModelledAction, least: Verdict): Formula {
    const known = remember(this.verdicts, layers, () => new Map<string, Formula>());
    return remember(known, [role.id, role.kind, role.form, least].join(), () => this.verdict(layers, role, least));
  }

  private verdict(layers: readonly Layer[], role: ModelledAction, least: Verdict): Formula {
    if (least === "allow") return YES;
    const { formulas } = this;
    const isExempt = role.form !== undefined || role.kind === "text" || needsNoAllow(role.kind);
    const isProtected = ["run", "unknown", "write", "delete"].includes(role.kind) && least !== "deny";
    const raising = [isProtected ? formulas.opaque(`protected ${role.id}`) : NO];
    const allowing = [truly(isExempt)];
    for (const layer of layers) {
      const { rules } = layer.program;
      const known = remember(this.fired, layer, () => new Map<string, Formula[]>());
      const fired = remember(known, keyOf(role), () => {
        const cover = isExempt ? () => NO : this.cover(layer, role);
        return rules.map((rule) => formulas.or([this.reaches(layer, rule, role, TRUE), cover(rule)]));
      });
      const byDefault = isExempt ? NO : -formulas.or(fired);
      for (const [at, rule] of rules.entries()) {
        if (rule.verdict !== "allow")
          raising.push(isAsStrict(rule.verdict, least) ? (fired[at] ?? NO) : NO, this.doubts(layer, rule, role, least));
        else if (layer.trusted) allowing.push(fired[at] ?? NO);
      }
      let isOpen = byDefault;
      for (const fallback of defaultsOf(layer.program)) {
        const holds = this.holds(layer, fallback);
        const decides = formulas.and([isOpen, holds]);
        if (fallback.verdict === "allow") allowing.push(layer.trusted ? decides : NO);
        else if (fallback.verdict !== "pass" && isAsStrict(fallback.verdict, least)) raising.push(decides);
        isOpen = formulas.and([isOpen, -holds]);
      }
    }
    return formulas.or([...raising, least === "pass" ? -formulas.or(allowing) : NO]);
  }

  private holds(layer: Layer, fallback: Default): Formula {
    if (!fallback.when) return YES;
    const place = this.place(layer, { id: "focus", kind: "call" }, polarityOf(asRule(fallback)));
    return conditionAt(fallback.when, place)(fallback.verdict === "allow" ? TRUE : FAINT);
  }

  private doubts(layer: Layer, rule: Rule, role: ModelledAction, least: Verdict): Formula {
    if (!isAsStrict(rule.ifUnsure ?? "ask", least)) return NO;
    const level = rule.ifUnsure !== undefined || least === "pass" ? FAINT : UNKNOWN;
    const ways = this.truthsOf(layer, rule, role);
    return this.formulas.or(
      ways.map((at) => this.formulas.and([at(level), isAsStrict(rule.verdict, least) ? YES : -at(TRUE)])),
    );
  }

  /** That a rule covers the action although it is about its command, or about the whole text. */
  private cover(layer: Layer, role: ModelledAction): (rule: Rule) => Formula {
    const { formulas } = this;
    if (!this.shell || role.kind === "call") return () => NO;
    const owns = lazily(() => {
      const place = this.place(layer, role, IN_ALLOW);
      const nearby = isFile(role) ? formulas.or([pathTest("within", ".", place)(TRUE), withinTmp(place)(TRUE)]) : YES;
      return formulas.and([formulas.opaque(`owned ${role.id}`), nearby]);
    });
    return (rule) => {
      if (rule.verdict === "deny") return NO;
      const byText = this.reaches(layer, rule, { id: "focus", kind: "text" }, TRUE);
      if (role.kind === "run" || role.kind === "unknown") return byText;
      const key = this.models.idOf(rule);
      const onOwner =
        role.id === "focus"
          ? this.reaches(layer, rule, { id: "owner", kind: "run" }, TRUE)
          : formulas.opaque(`covers ${JSON.stringify(rule.position)} ${layer.trusted} ${key}`);
      const byOwner = formulas.or([onOwner, byText]);
      if (byOwner === NO) return NO;
      // This also leaves room for an owner that is a wrapper, which not every rule sees.
      const spelled = formulas.or([
        -formulas.opaque(`by option ${role.id}`),
        rule.verdict === "allow" && !namesOptions(rule) ? NO : formulas.opaque(`spells ${role.id} ${key}`),
      ]);
      return formulas.or([rule.verdict === "allow" ? byText : NO, formulas.and([owns(), byOwner, spelled])]);
    };
  }

  private truthsOf(layer: Layer, rule: Rule, role: ModelledAction): Levels[] {
    const { selector } = rule;
    // Most rules are about other actions, which is quicker to see than to remember.
    if (!selector.tools && routesOn(selector, role.kind).length === 0) return [];
    const byRole = remember(this.truths, layer, () => new Map<string, Map<Rule, Levels[]>>());
    const known = remember(byRole, keyOf(role), () => new Map<Rule, Levels[]>());
    return remember(known, rule, () => {
      const { formulas, models } = this;
      const place = this.place(layer, role, polarityOf(rule));
      const selected = selector.tools ? this.selects(rule, role) : NO;
      return picksOf(rule, place, selected).map((pick): Levels => {
        const at: Levels =
          this.testsCommandInput(rule) || this.testsOwnCall(rule)
            ? (level) => formulas.opaque(`command input ${level} ${models.opaqueKey(rule, pick, place)}`)
            : models.levelsOf(rule, pick, place);
        return pick.selected === YES ? at : (level) => formulas.and([pick.selected, at(level)]);
      });
    });
  }

  /** An input that a described tool runs has another value for each command, which is not modelled. */
  private testsCommandInput({ when, waivers = [] }: Rule): boolean {
    const inputs = this.descriptions.filter(({ does }) => this.shell && does === "runs").map(({ field }) => field);
    const conditions = inputs.length > 0 ? [when, ...waivers.map((waiver) => waiver.when)] : [];
    return conditions.some((condition) => fieldsOf(condition).some((field) => touchesCommand(field, inputs)));
  }

  /** Of a tool with an alias, only the built-in tool's name and input are modelled. */
  private testsOwnCall({ selector: { tools = [], kinds }, when, waivers = [] }: Rule): boolean {
    if (!this.alias) return false;
    const readsOwn = kinds !== undefined || tools.some((name) => this.namesAlias(name) !== NO);
    const fields = [when, ...waivers.map((waiver) => waiver.when)].flatMap((condition) => fieldsOf(condition));
    return fields.some(([name]) => (name === "input" ? readsOwn : ["tool", "name", "server"].includes(name)));
  }

  private namesAlias(pattern: string): Formula {
    const { alias } = this.alias ?? {};
    if (alias === undefined || TOOLS.has(pattern)) return NO;
    if (pattern === alias || pattern === "*") return YES;
    return alias.includes("*") ? this.formulas.opaque(`alias ${pattern}`) : truly(isToolName(pattern, alias));
  }

  /** `Bash` is every tool that runs a shell command. */
  private selects({ selector: { tools = [] } }: Rule, { kind }: ModelledAction): Formula {
    const does = TOOLS.get(this.tool ?? "")?.does;
    const asShell = does ? truly(does.endsWith("shell")) : kind === "call" ? NO : this.described(["runs"]);
    return this.formulas.or(
      tools.flatMap((name) => [
        inTool(this, toolLanguage(name)),
        this.namesAlias(name),
        name === "Bash" ? asShell : NO,
      ]),
    );
  }

  private place({ program, trusted }: Layer, role: ModelledAction, polarity: Polarity): TestSetting {
    const { formulas, world, tool, shell } = this;
    const { facts } = program;
    const marks = this.models.marksOf(program);
    // Not spread, which takes ten times as long.
    const { id, kind, form } = role;
    const { narrow, under } = polarity;
    return { id, kind, form, formulas, world, tool, shell, facts, tables: this.tables, marks, trusted, narrow, under };
  }
}
