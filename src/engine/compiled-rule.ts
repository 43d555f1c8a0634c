import type { RunAction } from "../actions/action.ts";
import type { FiredRule } from "../program/decision.ts";
import type { Rule, Waiver } from "../program/program.ts";
import type { Verdict } from "../program/verdict.ts";
import type { Condition } from "../program/condition.ts";
import type { AnalysedCall } from "./analyse.ts";
import { withMarkedFields, type CommandInputs } from "./conditions/command-inputs.ts";
import { onWholeTexts } from "./conditions/command-readings.ts";
import { compileCondition, joined, overPaths, type Clause } from "./conditions/compile-condition.ts";
import { isInPack, polarityOf, type TestScope } from "./conditions/scope.ts";
import { traitsOf, type Traits } from "./conditions/traits.ts";
import type { ActionView, Test } from "./evaluation.ts";
import type { LayerRules } from "./layer.ts";
import { ceiling, conditionOn, formOf, type Route, type RuleOutlook } from "./selectors.ts";
import { and, FAINT, FALSE, type Truth } from "./truth.ts";
import { isOutOfDate, standing, unwaived, type LowerWaiver } from "./waivers.ts";

/** A rule as a function of an action. */
export class CompiledRule implements RuleOutlook {
  readonly rule: Rule;
  readonly verdict: Rule["verdict"];
  readonly certain: FiredRule;
  readonly unsure: FiredRule;
  readonly route: Route;
  readonly allows: boolean;
  readonly traits: Readonly<Traits>;
  readonly test: Test;
  /** What `test` is made of: its own condition and then its waivers', and their truth on one reading of a path. */
  readonly clauses: readonly [Clause, ...Clause[]];
  readonly onReading: Test;
  /** The most that it can be on a call that is not a shell's, which most rules on tools are asked about. */
  private readonly onCall: Truth;
  /** Its waivers that have an `until`. */
  readonly dated: readonly (readonly [Waiver, TestScope])[];
  private readonly compileFor: (inputs: CommandInputs) => CompiledRule;
  private variants: WeakMap<CommandInputs, CompiledRule> | undefined = undefined;

  constructor(rule: Rule, route: Route, names: LayerRules, lower: readonly LowerWaiver[] = [], inputs?: CommandInputs) {
    const { trusted, wrap } = names.layer;
    const { verdict, position, because } = rule;
    const name = rule.name ?? `${position.file}:${position.line}`;
    const scope = { ...polarityOf(rule), layer: names, inPack: isInPack(position), selector: rule.selector };
    const marked = (condition: Condition): Condition => (inputs ? withMarkedFields(condition, inputs) : condition);
    const own = marked(conditionOn(route, rule));
    const waivers = [...(trusted ? (rule.waivers ?? []) : []).map((waiver) => ({ waiver, names })), ...lower].map(
      (one) => (inputs && one.waiver.when ? { ...one, waiver: { ...one.waiver, when: marked(one.waiver.when) } } : one),
    );
    const exceptions = waivers.map(({ waiver, names: layer }): Clause => [standing(waiver), { ...scope, layer }]);
    const scoped = waivers.map(
      ({ waiver, names: layer }) => [waiver, { ...scope, layer, seesCommand: !rule.selector.tools }] as const,
    );
    const unless = scoped.map((one) => unwaived(name, ...one));
    this.clauses = [[own, scope], ...exceptions];
    this.onReading = joined("and", [compileCondition(own, scope), ...unless]);
    const test = overPaths(this.onReading, this.clauses);
    this.rule = rule;
    this.dated = scoped.filter(([{ expires }]) => expires !== undefined);
    this.compileFor = (given) => (inputs ? this : new CompiledRule(rule, route, names, lower, given));
    this.verdict = verdict;
    this.route = route;
    this.allows = verdict === "allow";
    this.traits = traitsOf({ op: "and", of: [own, ...exceptions.map(([condition]) => condition)] }, scope);
    this.onCall = ceiling(this, "plain", "call", false);
    this.test = wrap ? wrap(test, rule) : test;
    this.certain = Object.freeze({ name, verdict, certain: true, because, position });
    this.unsure = Object.freeze({ ...this.certain, certain: false });
  }

  /** The rule as it reads for a call, whose tool may be described to run an input that the rule tests. */
  forCall({ commands, tool: { commandInputs } }: AnalysedCall): CompiledRule {
    if (commandInputs.length === 0 || commands.length === 0) return this;
    let variant = this.variants?.get(commandInputs);
    if (!variant) (this.variants ??= new WeakMap()).set(commandInputs, (variant = this.compileFor(commandInputs)));
    return variant;
  }

  /** On one action of the call. */
  onAction(view: ActionView): Truth {
    const { action, evaluation } = view;
    if (action.kind === "connect" && action.isProxy && !this.traits.namesHost) return FALSE;
    const inShell = evaluation.analysed.commands.length > 0;
    const most = action.kind === "call" && !inShell ? this.onCall : ceiling(this, formOf(action), action.kind, inShell);
    if (most === FALSE) return FALSE;
    return and(action.kind === "connect" && action.isFaint ? FAINT : most, this.test(view));
  }

  /** On the text of a shell call as a whole. */
  onWholeText(view: ActionView): Truth {
    if (ceiling(this, "text", "call", true) === FALSE) return FALSE;
    if (!this.allows) return onWholeTexts(view.evaluation, this.test, this.traits.run);
    const [text = "", ...others] = view.evaluation.analysed.commands;
    return others.length === 0 && this.traits.commands.includes(text) ? this.test(view) : FALSE;
  }

  /** A waiver that would spare this action, had it not expired or did it not run too long. */
  outOfDate(view: ActionView): Waiver | undefined {
    return this.dated.findLast(([waiver, scope]) => isOutOfDate(waiver, scope, view))?.[0];
  }

  /** The verdict that an action gets at the least when this `deny` or `ask` is unknown on it. */
  floor(truth: Truth): Verdict {
    return this.rule.ifUnsure ?? (truth === FAINT ? "pass" : "ask");
  }

  spellsOut(option: string, { line }: RunAction): boolean {
    return this.traits.options.some((word) => line.meaning(word).includes(option));
  }
}
