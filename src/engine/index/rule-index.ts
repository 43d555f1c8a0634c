import type { ActionKind } from "../../program/action-kinds.ts";
import type { Condition, Field } from "../../program/condition.ts";
import type { Rule } from "../../program/program.ts";
import { addNamedPath, type NamedPaths } from "../conditions/linked-folders.ts";
import { isPathOp, namesPath } from "../conditions/path-checks.ts";
import { domainOf } from "../conditions/text-checks.ts";
import { commandPrefilters, prefiltersOf, type Prefilter } from "./prefilter.ts";

/**
 * All that it takes to pick the few rules that a call could match, as plain JSON. Stored beside the rules, it spares
 * a short-lived process from reading the others. Rules go by their place in the program.
 */
export interface RuleIndex {
  /** By tool name or glob. */
  readonly tools: readonly (readonly [string, Section])[];
  readonly kinds: Partial<Record<ActionKind, Section>>;
  /** A letter a rule: the first of the most that it can ask for when it is unknown, or `-` for an `allow`. */
  readonly floors: string;
  readonly paths: NamedPaths;
  /** Some rule could be true of a connection that only fetches packages. */
  readonly seesFetches: boolean;
}

export interface Section {
  readonly unfiltered: number[];
  readonly groups: PrefilterGroup[];
}

/** The rules that are filtered by one field. Each literal lets through the rule at its place in the list after it. */
export interface PrefilterGroup {
  readonly field: Field;
  readonly folded: boolean;
  readonly starts: string[];
  readonly startRules: number[];
  readonly holds: string[];
  readonly holdRules: number[];
}

/** An index, and the rules that it points to. */
export interface IndexedRules {
  readonly index: RuleIndex;
  readonly rule: (at: number) => Rule;
}

export function indexed(rules: readonly Rule[]): IndexedRules {
  return { index: indexRules(rules), rule: (at) => rules[at] as Rule };
}

function indexRules(rules: readonly Rule[]): RuleIndex {
  const tools = new Map<string, SectionBuilder>();
  const kinds = new Map<string, SectionBuilder>();
  const add = (sections: typeof tools, name: string, at: number, prefilters: Prefilter[] | undefined): void => {
    const section = sections.get(name) ?? new SectionBuilder();
    sections.set(name, section);
    section.add(at, prefilters);
  };
  for (const [at, { selector, when }] of rules.entries()) {
    const prefilters = when && prefiltersOf(when);
    for (const tool of selector.tools ?? []) add(tools, tool, at, prefilters);
    for (const kind of selector.kinds ?? []) {
      add(kinds, kind, at, (kind === "run" && selector.commands && commandPrefilters(selector.commands)) || prefilters);
    }
  }
  const built = (sections: typeof tools): [string, Section][] =>
    [...sections].map(([name, one]) => [name, one.built()]);
  return {
    tools: built(tools),
    kinds: Object.fromEntries(built(kinds)),
    floors: rules.map(({ verdict, ifUnsure = "ask" }) => (verdict === "allow" ? "-" : ifUnsure.charAt(0))).join(""),
    paths: pathsNamedBy(rules),
    seesFetches: rules.some(
      ({ selector, when }) => selector.kinds?.includes("connect") && !(when && needsRequest(when)),
    ),
  };
}

/** Whether it is false of a connection that has neither data nor a method. */
function needsRequest(condition: Condition): boolean {
  if (condition.op === "and") return condition.of.some(needsRequest);
  if (condition.op === "or") return condition.of.every(needsRequest);
  return condition.op === "exists" ? condition.field[0] === "method" : condition.op === "data from";
}

/** So few rules are quicker to try than to look up. */
const FEW = 3;

class SectionBuilder {
  private readonly rules: number[] = [];
  private readonly unfiltered: number[] = [];
  private readonly groups = new Map<string, PrefilterGroup>();

  add(at: number, prefilters: readonly Prefilter[] | undefined): void {
    this.rules.push(at);
    if (!prefilters) this.unfiltered.push(at);
    for (const { field, folded, atStart, literals } of prefilters ?? []) {
      const key = `${folded ? "i" : ""}${field.join("\0")}\0${field.length}`;
      const group = this.groups.get(key) ?? { field, folded, starts: [], startRules: [], holds: [], holdRules: [] };
      this.groups.set(key, group);
      for (const literal of new Set(literals)) {
        (atStart ? group.starts : group.holds).push(literal);
        (atStart ? group.startRules : group.holdRules).push(at);
      }
    }
  }

  built(): Section {
    const groups = [...this.groups.values()];
    const isSmall = this.rules.length <= FEW && groups.every(({ field }) => field[0] === "input");
    return isSmall ? { unfiltered: this.rules, groups: [] } : { unfiltered: this.unfiltered, groups };
  }
}

/** The files and folders that some rules name. */
export function pathsNamedBy(rules: readonly Rule[]): NamedPaths {
  const paths: NamedPaths = { root: {}, home: {}, project: {} };
  for (const { when } of rules) collectPaths(when, paths);
  return paths;
}

function collectPaths(condition: Condition | undefined, paths: NamedPaths): void {
  if (!condition) return;
  if (condition.op === "and" || condition.op === "or") for (const part of condition.of) collectPaths(part, paths);
  else if (condition.op === "not") collectPaths(condition.of, paths);
  else if (condition.op === "code from" || condition.op === "data from") collectPaths(condition.when, paths);
  else if (condition.op !== "~" && "values" in condition) {
    const isPaths = condition.field[0] === "paths";
    const op = isPaths && condition.op === "contains" && !condition.each ? "==" : condition.op;
    if (!isPathOp(op)) return;
    for (const text of condition.values) {
      if (typeof text === "string" && namesPath(op, isPaths ? "path" : domainOf(condition.field), text))
        addNamedPath(paths, op, text);
    }
  }
}
