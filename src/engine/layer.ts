import { THE_CALL } from "../actions/action.ts";
import type { Detail } from "../actions/recorder.ts";
import type { Context } from "../program/call.ts";
import { asRule, defaultsOf } from "../program/defaults.ts";
import type { Default, Description, Fact, Program, Rule } from "../program/program.ts";
import { CompiledRule } from "./compiled-rule.ts";
import { compileCondition, type Clause } from "./conditions/compile-condition.ts";
import type { NamedPaths } from "./conditions/linked-folders.ts";
import { polarityOf, type LayerNames } from "./conditions/scope.ts";
import { ActionView, type Evaluation, type Test } from "./evaluation.ts";
import { LayerMarks } from "./history/layer-marks.ts";
import { indexed, type IndexedRules } from "./index/rule-index.ts";
import { RuleTable } from "./rule-table.ts";
import { FALSE, TRUE } from "./truth.ts";
import { waiversReaching, type LowerWaiver } from "./waivers.ts";

const KIND_OF = { prints: "print", additions: "install", fetches: "connect" } as const;

/** One set of policy files. Each is compiled and judged alone. */
export interface Layer {
  readonly program: Program;
  /** Keeps its marks apart from other layers' in a history. Defaults to its place among them. */
  readonly id?: string | undefined;
  /** Until it is trusted, its `allow` is `pass`, and its facts and waivers are not read. */
  readonly trusted: boolean;
  /** Its facts are read although it is not trusted. */
  readonly readsFacts?: boolean | undefined;
  /** What `project` and relative paths mean in its rules, if not the project of the call. */
  readonly root?: string | undefined;
  /** Other layers can tighten what it decides, and loosen it only by waiving a `waivable` rule. */
  readonly managed?: boolean | undefined;
  /** Values for its facts, which win over those of the context. */
  readonly facts?: Context["facts"];
  /** With this, the program's `rules` are never read as a whole. */
  readonly indexed?: IndexedRules | undefined;
  /** Puts something around each rule's test as it is compiled, such as a clock. */
  readonly wrap?: ((test: Test, rule: Rule) => Test) | undefined;
}

/** The `default` that holds for a call. */
export interface Fallback extends Default {
  /** Its condition, if that is unknown. */
  readonly unsure?: Clause;
}

/** A layer, ready to judge calls. */
export class LayerRules implements LayerNames {
  readonly layer: Layer;
  readonly rules: RuleTable;
  /** Its `notify` rules. An untrusted layer may not put words before the person. */
  readonly notices: RuleTable | undefined;
  readonly marks: LayerMarks | undefined;
  readonly descriptions: readonly Description[];
  readonly facts: readonly Fact[];
  readonly factValues: Context["facts"];
  private readonly defaults: readonly { readonly fallback: Fallback; readonly test: Test | undefined }[];

  constructor(layer: Layer, place: number, lower: readonly LayerRules[]) {
    const { program, trusted } = layer;
    const { notices, facts } = program;
    const table = (rules: IndexedRules): RuleTable =>
      new RuleTable(rules, (rule, route) => new CompiledRule(rule, route, this, waiversBelow(rule, lower)));
    this.layer = layer;
    this.rules = table(layer.indexed ?? indexed(program.rules));
    this.notices = trusted && notices ? table(indexed(notices)) : undefined;
    this.marks = program.marks && new LayerMarks(this, place);
    this.descriptions = trusted ? program.descriptions : program.descriptions.map(withoutVariables);
    this.facts = facts;
    // A source that is not read is unknown, not missing: its `else` could switch a `deny` off.
    const unread = facts.filter((fact) => fact.from).map(({ name }) => [name, null] as const);
    this.factValues = trusted || layer.readsFacts ? layer.facts : Object.fromEntries(unread);
    this.defaults = defaultsOf(program)
      .filter(({ verdict }) => trusted || verdict !== "allow")
      .map((fallback) => ({
        fallback,
        test: fallback.when && compileCondition(fallback.when, { ...polarityOf(asRule(fallback)), layer: this }),
      }));
  }

  /** What an action gets that none of its rules covers. Doubt takes the stricter side. */
  fallbackFor(evaluation: Evaluation): Fallback | undefined {
    for (const { fallback, test } of this.defaults) {
      const truth = test ? evaluation.once(test, () => test(new ActionView(evaluation, THE_CALL))) : TRUE;
      if (truth === TRUE) return fallback;
      if (truth !== FALSE && fallback.when && fallback.verdict !== "allow")
        return { ...fallback, unsure: [fallback.when, { ...polarityOf(asRule(fallback)), layer: this }] };
    }
    return undefined;
  }

  /** Whether a rule, notice or mark could be about it. */
  needs(detail: Detail): boolean {
    const kind = KIND_OF[detail];
    const isOn = ({ index }: RuleTable): boolean =>
      detail === "fetches" ? index.seesFetches : index.kinds[kind] !== undefined;
    return isOn(this.rules) || (this.notices !== undefined && isOn(this.notices)) || this.marks?.selects(kind) === true;
  }

  /** The paths that one of its tables and its marks name. */
  pathsFor(table: RuleTable | undefined): NamedPaths[] {
    return [table?.index.paths ?? [], this.marks?.paths ?? []].flat();
  }
}

/** An untrusted table must not bring a variable, which may be a secret, before its rules or into the audit log. */
function withoutVariables(description: Description): Description {
  if (!("table" in description)) return description;
  const strip = (key: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    return key === "inherits" ? "" : value.replace(/\$([^\s,]+)/g, key === "target" ? "?$1" : "");
  };
  return { ...description, table: JSON.parse(JSON.stringify(description.table), strip) as typeof description.table };
}

function waiversBelow(rule: Rule, lower: readonly LayerRules[]): LowerWaiver[] {
  return lower.flatMap((names) => {
    const { program, trusted } = names.layer;
    return trusted ? waiversReaching(rule, program).map((waiver) => ({ waiver, names })) : [];
  });
}
