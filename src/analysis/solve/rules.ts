// A rule on one modelled action: the formulas that say how true it is. They follow `CompiledRule`, and take from
// engine/selectors.ts which actions the rule sees. `deny read where path matches ".env"` on a guessed read is never
// true, and is unknown where its condition is at least that.
import { IN_ALLOW } from "../../engine/conditions/scope.ts";
import { traitsOf } from "../../engine/conditions/traits.ts";
import type { Layer } from "../../engine/policy.ts";
import { ceiling, conditionOn, routesTo, type ActionForm, type Route } from "../../engine/selectors.ts";
import { FAINT, FALSE, isAtLeast, TRUE, type Truth } from "../../engine/truth.ts";
import { isInForce, standing, waiversReaching } from "../../engine/waivers.ts";
import { fieldsOf } from "../../program/condition-parts.ts";
import type { Condition, Selector } from "../../program/condition.ts";
import { belongsToCommand } from "../../program/action-kinds.ts";
import type { Rule, Waiver } from "../../program/program.ts";
import { anyReading, broadly, conditionAt, looksBelow, trueBelow, underEachName } from "./conditions.ts";
import { NO, truly, YES, type Formula } from "./formula.ts";
import type { Levels, TestSetting } from "./place.ts";
import { inSpelling, type ValueTest } from "./tests.ts";

/** One way in which a rule comes to be asked about an action. */
export interface PickedRule {
  readonly route: Route;
  readonly selected: Formula;
  readonly condition: Condition;
}

/** Those that do not go by the tool's name. */
export function routesOn(selector: Selector, kind: TestSetting["kind"]): readonly Route[] {
  return routesTo(selector, kind === "text" ? "run" : kind);
}

/** The rule's condition, with its run patterns, for each member of its selector. */
export function picksOf(rule: Rule, { kind }: TestSetting, byTool: Formula): PickedRule[] {
  const pick = (route: Route, selected: Formula): PickedRule => ({
    route,
    selected,
    condition: conditionOn(route, rule),
  });
  const others = routesOn(rule.selector, kind).map((route) => pick(route, YES));
  return byTool === NO ? others : [pick("tool", byTool), ...others];
}

/** Only an `allow` that names an option covers the write that it turns on. */
export function namesOptions(rule: Rule): boolean {
  return traitsOf(conditionOn("run", rule), IN_ALLOW).options.length > 0;
}

function waiversOf({ waivers = [] }: Rule, place: TestSetting, now: number | undefined): Condition[] {
  const applying = place.trusted ? waivers.filter((waiver) => isInForce(waiver, now)) : [];
  return applying.map(standing);
}

/** What `CompiledRule` gives on one route. */
export function ruleAt(
  rule: Rule,
  { route, condition: own }: PickedRule,
  place: TestSetting,
  now: number | undefined,
): Levels {
  const { formulas, kind, form, narrow } = place;
  const waivers = waiversOf(rule, place, now);
  const condition: Condition = waivers.length > 0 ? { op: "and", of: [own, ...waivers] } : own;
  const traits = traitsOf(condition, place);
  const never: Levels = () => NO;
  const under = (named: TestSetting): Levels => {
    if (waivers.length === 0) return (narrow ? conditionAt : broadly)(own, named);
    if (looksBelow(condition, named)) return anyReading(condition, named);
    // A waiver that is in doubt leaves the rule standing.
    const seesCommand = place.shell && belongsToCommand(place.kind) && !rule.selector.tools;
    const at = conditionAt(own, named);
    const stands = conditionAt({ op: "and", of: waivers }, { ...named, seesCommand })(FAINT);
    return (level) => formulas.and([at(level), stands]);
  };
  const test = (): Levels => (narrow ? under(place) : underEachName(under, condition, place));
  const outlook = { route, allows: narrow, traits };
  const most = (shown: ActionForm): Truth => ceiling(outlook, shown, kind === "text" ? "call" : kind, place.shell);
  const usual = kind === "text" || kind === "unknown" ? kind : (form ?? "plain");
  if (most(usual) === FALSE) return never;
  if (kind === "text") {
    const [at, some] = [traits.run || narrow ? never : test(), anyReading(condition, place)];
    return (level) => formulas.or([at(level), some(level)]);
  }
  const at = test();
  return (level) => {
    const reaches = (shown: ActionForm): Formula => truly(isAtLeast(most(shown), level));
    if (kind !== "unknown" || !place.shell) return formulas.and([reaches(usual), at(level)]);
    const unlessFaint = formulas.either(formulas.opaque(`code ${place.id}`), reaches("code"), reaches("unknown"));
    return formulas.and([
      formulas.either(formulas.opaque(`faint ${place.id}`), reaches("faint"), unlessFaint),
      at(level),
    ]);
  };
}

function firstCommandTest(condition: Condition): ValueTest | undefined {
  if (condition.op === "and") return condition.of.map(firstCommandTest).find(Boolean);
  return "values" in condition && condition.field[0] === "command" ? condition : undefined;
}

/**
 * A broadly matched rule is true on some reading. For the one rule that a question is about, the reading that the model
 * holds may be taken to be that one, which relates the rule to all others.
 */
export function onModelledReading({ condition }: PickedRule, place: TestSetting): Formula {
  const { formulas, kind } = place;
  if (kind === "text") return conditionAt(condition, place)(TRUE);
  if (looksBelow(condition, place))
    return formulas.or([conditionAt(condition, place)(TRUE), trueBelow(condition, place)]);
  const test = kind === "run" || (kind === "call" && place.shell) ? firstCommandTest(condition) : undefined;
  // A random part of a word is `0` in the modelled spelling, which keeps every match of a literal.
  return test
    ? formulas.or(test.values.map((one) => inSpelling({ ...test, values: [one] } as ValueTest, place) ?? YES))
    : YES;
}

/** The layers as the solver models them: each `waivable` rule holds the waivers that reach it from below. */
export function withLowerWaivers(layers: readonly Layer[]): readonly Layer[] {
  return layers.map((layer, at) => {
    const lower = layers.slice(at + 1).filter(({ trusted, program }) => trusted && program.reaching);
    if (lower.length === 0) return layer;
    const rules = layer.program.rules.map((rule): Rule => {
      const below = lower.flatMap(({ program }) => waiversReaching(rule, program)).map(withoutNames);
      return below.length > 0 ? { ...rule, waivers: [...(rule.waivers ?? []), ...below] } : rule;
    });
    return { ...layer, program: { ...layer.program, rules } };
  });
}

/** Facts and marks mean something else in the rule's layer, so such a waiver becomes one that may or may not apply. */
function withoutNames(waiver: Waiver): Waiver {
  if (!fieldsOf(waiver.when).some(([name]) => name === "fact" || name === "seen" || name === "count" || name === "sum"))
    return waiver;
  const open = { op: "==", field: ["seen", JSON.stringify(waiver.position)], values: [true] } as const;
  // The condition stays, to no effect on the truth, since it also chooses what its rule is tried on.
  return { ...waiver, when: { op: "or", of: [open, { op: "and", of: [open, waiver.when ?? open] }] } };
}
