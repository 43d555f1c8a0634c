// The solver proves a claim about every possible call, or finds a call that breaks it. It works in steps:
//
//   scenario.ts    one kind of call, and the actions that it can have
//   rules.ts       a rule on one action, as formulas; from conditions.ts, tests.ts, commands.ts, paths.ts and fields.ts
//   questions.ts   the formula that a counterexample would meet
//   search.ts      values that meet it, chosen by values.ts from the sets of texts in languages.ts and automaton.ts
//   witness.ts     those values as real calls, which confirm.ts puts to the engine
//
// For `never allow write where path within "~"`, it looks for a write below home that is allowed. What the formulas do
// not model is opaque: it may be anything. So a proof is sound, and a model that no call bears out leaves it undecided.
import { asAlias } from "../../actions/alias.ts";
import type { Layer } from "../../engine/policy.ts";
import { Budget, BudgetExhausted } from "../../program/budget.ts";
import type { Identity } from "../../program/call.ts";
import type { Selector } from "../../program/condition.ts";
import type { Invariant, Program, Rule } from "../../program/program.ts";
import { stricter } from "../../program/verdict.ts";
import { lazily, remember } from "../remember.ts";
import { usualCaller } from "../usual-caller.ts";
import type { SolverAnswer, VerdictChange, VerdictChanges, Witness } from "./answer.ts";
import { asFirstCall, breaks, firesAlone, policyOf } from "./confirm.ts";
import { Formulas, type Formula } from "./formula.ts";
import { APART, LINKED, mayTestPaths, USUAL, type World } from "./place.ts";
import { breaking, decidesTwice, falling, firingAlone, type SolverQuestion } from "./questions.ts";
import { RuleModels } from "./rule-models.ts";
import { withLowerWaivers } from "./rules.ts";
import { ACTING_TOOLS, Scenario } from "./scenario.ts";
import { ModelSearch } from "./search.ts";
import { candidates } from "./witness.ts";

export type { SolverAnswer, VerdictChange, VerdictChanges, Witness } from "./answer.ts";

export const USUAL_BUDGET = 1e9;
/** A model may rest on an opaque claim that no call bears out, so a few are tried. */
const MODELS_PER_CASE = 4;

export interface SolverOptions {
  /** Decides which waivers still apply. Without it, none with `until` does. */
  readonly now?: number | undefined;
  /** The most work for one question, in units of about a nanosecond. Past it, the answer is `undecided`. */
  readonly budget?: number | undefined;
}

/**
 * Answers questions about every possible call, with a person to ask and any value for each fact.
 * Keep one for many questions: it remembers its work. Every witness is confirmed by the real engine.
 */
export class Solver {
  private readonly options: SolverOptions;
  private readonly formulas = new Formulas();
  private readonly ruleModels = new Map<string, RuleModels>();
  /** Formulas that no values meet. Many scenarios and worlds put the same one. */
  private readonly unmet = new Set<Formula>();
  private readonly scenarios = new Map<string, Scenario>();
  private readonly scenarioLists = new Map<string, readonly Scenario[]>();
  private readonly callers = new Map<Program, Identity>();
  /** A scenario remembers its verdicts by the very list of layers, so each `never` must get the same one. */
  private readonly modelledLayers = new Map<readonly Layer[], readonly Layer[]>();

  constructor(options: SolverOptions = {}) {
    this.options = options;
  }

  /** Proves that no call breaks a `never` of `owner`, going by the verdict of all `layers` together. */
  upholds(layers: readonly Layer[], owner: Program, invariant: Invariant): SolverAnswer {
    const modelled = remember(this.modelledLayers, layers, () => withLowerWaivers(layers));
    const question = breaking(modelled, { program: owner, trusted: true }, invariant);
    const confirm = breaks(layers, owner, invariant);
    const { selector, when } = invariant.rule;
    const rules = [invariant.rule, ...rulesOf(modelled)];
    const ask = (world: World): SolverAnswer => this.answer(question, modelled, selector, confirm, world);
    const answer = this.inEach([APART], rules, ask);
    // What is known of a server only tightens a verdict, so a tool that is never allowed without that is never allowed.
    const isOnTools = invariant.never === "allow" && !when && !selector.kinds && !selector.tools?.includes("Bash");
    if (answer.result !== "undecided" || !isOnTools) return answer;
    return this.inEach([APART], rules, (world) => ask({ ...world, ignoresServers: true }));
  }

  /** Proves that a rule of `program` is true of no call. A witness is a call that it is true of. */
  neverTrue(program: Program, rule: Rule): SolverAnswer {
    return this.shadowed(program, rule, []);
  }

  /** Proves that on each action that `rule` is true of, one of `others` is true too. All are rules of `program`. */
  shadowed(program: Program, rule: Rule, others: readonly Rule[]): SolverAnswer {
    const layer = { program, trusted: true };
    const confirm = lazily(() => firesAlone(program, rule, others));
    return this.answer(firingAlone(layer, rule, others), [layer], rule.selector, (witness) => confirm()(witness));
  }

  /** Finds up to `limit` calls whose verdict moved in `direction`, about one for each changed rule, or proves that none did. */
  changes(
    before: readonly Layer[],
    after: readonly Layer[],
    direction: "looser" | "stricter",
    limit = 20,
  ): VerdictChanges {
    const [from, to] = direction === "looser" ? [before, after] : [after, before];
    const [old, current] = [lazily(() => policyOf(before)), lazily(() => policyOf(after))];
    const found = new Map<string, VerdictChange>();
    const unmoved = new Set<string>();
    const record = (witness: Witness): boolean => {
      const { call, context } = witness;
      const key = JSON.stringify([call, context]);
      if (unmoved.has(key)) return false;
      const [was, is] = [asFirstCall(old(), witness).verdict, asFirstCall(current(), witness).verdict];
      if (was === is || stricter(was, is) !== (direction === "looser" ? was : is)) {
        unmoved.add(key);
        return false;
      }
      found.set(key, { call, context, before: was, after: is });
      return true;
    };
    const both = [...before, ...after];
    const edited = [...rulesOnlyIn(before, after), ...rulesOnlyIn(after, before)].slice(0, limit * 2);
    for (const through of edited) {
      if (found.size < limit) this.answer(falling(from, to, through), both, through[1].selector, record);
    }
    const inWorld = (world: World): SolverAnswer => this.answer(falling(from, to), both, {}, record, world);
    const result = found.size > 0 ? "refuted" : this.inEach([APART, LINKED], rulesOf(both), inWorld).result;
    // The two sides are compared action by action, which takes the same actions on both.
    const sameActions = describedIn(before) === describedIn(after) && !decidesTwice(both);
    return { result: result === "proved" && !sameActions ? "undecided" : result, changes: [...found.values()] };
  }

  /** What is proved in the usual world must hold in the others too. */
  private inEach(others: readonly World[], rules: readonly Rule[], ask: (world: World) => SolverAnswer): SolverAnswer {
    const worlds = rules.some(mayTestPaths) ? others : [];
    return worlds.reduce((answer, world) => (answer.result === "proved" ? ask(world) : answer), ask(USUAL));
  }

  private answer(
    question: SolverQuestion,
    layers: readonly Layer[],
    selector: Selector,
    confirm: (witness: Witness) => boolean,
    world: World = USUAL,
  ): SolverAnswer {
    const budget = new Budget(this.options.budget ?? USUAL_BUDGET);
    const caller = lazily(() => this.callerOf(layers));
    // Models that differ only in opaque claims give the same calls.
    const asked = new Set<string>();
    let answer: SolverAnswer = { result: "proved" };
    const isRefuted = (): boolean => answer.result === "refuted";
    // Tools of one kind put the same formula. A model that two of them do not bear out, a third will not.
    const tries = new Map<Formula, number>();
    try {
      for (const scenario of this.scenariosFor(layers, selector, world)) {
        for (const { roles, formula } of question(scenario)) {
          const tried = tries.get(formula) ?? 0;
          if (this.unmet.has(formula) || tried === 2) continue;
          tries.set(formula, tried + 1);
          let models = 0;
          new ModelSearch(this.formulas, budget, (model) => {
            const { alias } = scenario;
            for (const one of candidates(model, scenario, roles, this.options.now, budget, caller())) {
              const witness = alias
                ? { ...one, call: asAlias(one.call, alias.alias.replaceAll("*", "a"), alias) }
                : one;
              const key = JSON.stringify(witness);
              if (!asked.has(key) && confirm(witness)) {
                answer = { result: "refuted", witness };
                return true;
              }
              asked.add(key);
            }
            answer = { result: "undecided" };
            return ++models === MODELS_PER_CASE;
          }).run(formula);
          if (isRefuted()) return answer;
          if (models === 0) this.unmet.add(formula);
        }
      }
      return answer;
    } catch (error) {
      if (error instanceof BudgetExhausted) return { result: "undecided" };
      throw error;
    }
  }

  private callerOf(layers: readonly Layer[]): Identity {
    const each = layers.map(({ program }) => remember(this.callers, program, () => usualCaller([program])));
    return each.reduce((all, one) => ({ ...all, ...one }), {});
  }

  /** A selector that only names tools is about those alone, and the rules on other tools fall away. */
  private scenariosFor(layers: readonly Layer[], { tools, kinds }: Selector, world: World): readonly Scenario[] {
    const isNamed = tools && !kinds && tools.every((name) => name !== "Bash" && !name.includes("*"));
    const names = isNamed ? tools : [...ACTING_TOOLS, undefined];
    const descriptions = layers.flatMap(({ program }) => program.descriptions.filter((one) => !("wraps" in one)));
    const aliases = descriptions.filter((one) => "alias" in one);
    const isOnlyAlias = (tool: string | undefined): boolean =>
      !decidesTwice(layers) && aliases.some(({ alias }) => alias === tool);
    const subjects = [
      ...names.flatMap((tool) => (isOnlyAlias(tool) ? [] : { tool, alias: undefined })),
      ...aliases.map((alias) => ({ tool: alias.builtIn, alias })),
    ];
    const described = JSON.stringify([descriptions, world]);
    const models = remember(this.ruleModels, JSON.stringify(descriptions), () => new RuleModels(this.options.now));
    // A shell tool without a command makes the least telling example.
    const isOdd = ({ tool, shell }: Scenario): number =>
      Number(!shell && ["Bash", "Monitor", "PowerShell"].includes(tool ?? ""));
    return remember(this.scenarioLists, JSON.stringify(subjects) + described, () =>
      [false, true]
        .flatMap((shell) =>
          subjects.map(({ tool, alias }) =>
            remember(
              this.scenarios,
              `${JSON.stringify([tool, alias])} ${shell} ${described}`,
              () => new Scenario(this.formulas, world, tool, shell, descriptions, models, alias),
            ),
          ),
        )
        .sort((a, b) => isOdd(a) - isOdd(b)),
    );
  }
}

function rulesOf(layers: readonly Layer[]): Rule[] {
  return layers.flatMap(({ program }) => program.rules);
}

function describedIn(layers: readonly Layer[]): string {
  return JSON.stringify(layers.flatMap(({ program }) => program.descriptions));
}

function rulesOnlyIn(layers: readonly Layer[], others: readonly Layer[]): [Layer, Rule][] {
  const meaning = ({ verdict, selector, when, ifUnsure, waivers }: Rule): string =>
    JSON.stringify([verdict, selector, when, ifUnsure, waivers?.map((waiver) => [waiver.when, waiver.expires])]);
  const known = new Set(rulesOf(others).map(meaning));
  return layers.flatMap((layer) =>
    layer.program.rules.filter((rule) => !known.has(meaning(rule))).map((rule): [Layer, Rule] => [layer, rule]),
  );
}
