import { hasHole, knownStart } from "../../text/holes.ts";
import type { Verdict } from "../../program/verdict.ts";
import type { CompiledRule } from "../compiled-rule.ts";
import { namesBelow } from "../conditions/path-below.ts";
import type { ActionView } from "../evaluation.ts";
import { keysOf, UNSEEN, type Keys } from "./keys.ts";
import { collect, LiteralIndex, searchId } from "./literal-index.ts";
import type { PrefilterGroup } from "./rule-index.ts";

/** A hook process decides one call, so it scans. An index pays for itself after about this many scans. */
const SCANS_BEFORE_INDEX = 24;
/** One scan of a longer text can cost more than the index does. */
const MAX_SCANNED = 5000;
const MAX_PROGRAMS = 1000;
/** So many rules take longer to try on a folder than all of its names take to search. */
const MANY_PATH_RULES = 20;

/** What a call's look at the prefilters let through. */
export class Search {
  readonly id = searchId();
  found: number[] | undefined = undefined;
  /** Rules whose literals the call does not show but may hide. At most they are unknown. */
  hidden: (readonly number[])[] | undefined = undefined;
}

/** Looks up the rules that are filtered by one field. */
export class Group {
  private readonly prefilters: PrefilterGroup;
  private readonly keys: Keys;
  private literals: LiteralIndex | undefined = undefined;
  private scans = 0;
  private readonly byProgram = new Map<string, readonly number[]>();
  private distinct: readonly [starts: readonly number[], holds: readonly number[]] | undefined = undefined;

  constructor(prefilters: PrefilterGroup) {
    this.prefilters = prefilters;
    this.keys = keysOf(prefilters.field);
  }

  search(view: ActionView, search: Search): void {
    const keys = this.keys(view) ?? (this.isOnManyPaths() ? namesBelow(view) : undefined);
    if (typeof keys === "string") this.searchText(keys, search);
    else if (keys === undefined) for (const rules of this.rules()) collect(rules, search);
    else if (keys === UNSEEN) (search.hidden ??= []).push(...this.rules());
    else {
      for (let at = 0; at < keys.length; at++) this.searchText(keys[at] as string, search);
      if (!keys.some(hasHole)) return;
      const starts = keys.filter(hasHole).map((key) => this.fold(knownStart(key)));
      // The program is shown, and only the operand that the index knows a pattern by is not.
      if (this.prefilters.field[0] === "program") for (const start of starts) collect(this.ofProgram(start), search);
      else (search.hidden ??= []).push(this.mayStartWith(starts), this.rules()[1]);
    }
  }

  private isOnManyPaths(): boolean {
    return this.prefilters.field[0] === "path" && this.rules()[1].length >= MANY_PATH_RULES;
  }

  /** Each once: the prefilters name a rule again for each of its literals. */
  private rules(): NonNullable<Group["distinct"]> {
    const { startRules, holdRules } = this.prefilters;
    return (this.distinct ??= [[...new Set(startRules)], [...new Set(holdRules)]]);
  }

  private ofProgram(start: string): readonly number[] {
    let rules = this.byProgram.get(start);
    rules ??= [...new Set(this.mayStartWith([start]))];
    // Programs come from outside, so only so many are kept beside the rules' own.
    if (rules.length > 0 || this.byProgram.size < MAX_PROGRAMS) this.byProgram.set(start, rules);
    return rules;
  }

  private fold(text: string): string {
    return this.prefilters.folded ? text.toLowerCase() : text;
  }

  private mayStartWith(starts: readonly string[]): number[] {
    const { startRules, starts: literals } = this.prefilters;
    return startRules.filter((_, at) => starts.some((start) => literals[at]?.startsWith(start)));
  }

  private searchText(key: string, search: Search): void {
    const text = this.fold(key);
    if (this.literals) this.literals.search(text, search);
    else if (this.scans++ < SCANS_BEFORE_INDEX && text.length < MAX_SCANNED) this.scan(text, search);
    else (this.literals = this.index()).search(text, search);
  }

  private scan(text: string, search: Search): void {
    const { starts, startRules, holds, holdRules } = this.prefilters;
    for (let at = 0; at < starts.length; at++) {
      if (text.startsWith(starts[at] as string)) collect(startRules.slice(at, at + 1), search);
    }
    for (let at = 0; at < holds.length; at++) {
      if (text.includes(holds[at] as string)) collect(holdRules.slice(at, at + 1), search);
    }
  }

  private index(): LiteralIndex {
    const { starts, startRules, holds, holdRules } = this.prefilters;
    return new LiteralIndex([
      ...starts.map((text, at) => ({ text, atStart: true, value: startRules[at] as number })),
      ...holds.map((text, at) => ({ text, atStart: false, value: holdRules[at] as number })),
    ]);
  }
}

/** Gives rules by their places in a program. */
export interface RuleSource {
  compiled(at: number): CompiledRule;
  /** The most that a rule can ask for when it is unknown, which is known without compiling it. */
  highestFloor(at: number): Verdict;
}

/** The rules for one tool or kind of action, arranged so that a call meets only those that it could match. */
export class RuleSet {
  readonly rules: RuleSource;
  readonly isEmpty: boolean;
  private readonly unfiltered: readonly number[];
  private readonly groups: readonly Group[];

  constructor(unfiltered: readonly number[], groups: readonly Group[], rules: RuleSource) {
    this.unfiltered = inOrder(unfiltered);
    this.groups = groups;
    this.isEmpty = unfiltered.length + groups.length === 0;
    this.rules = rules;
  }

  /** In the program's order. The search is left holding the rules that the call may hide a match for. */
  candidates(view: ActionView, search: Search): readonly number[] {
    const { groups, unfiltered } = this;
    for (let at = 0; at < groups.length; at++) (groups[at] as Group).search(view, search);
    const { found } = search;
    if (!found) return unfiltered;
    if (found.length > 8) return inOrder([...found, ...unfiltered]);
    if (found.length === 1 && unfiltered.length === 0) return found;
    const all = unfiltered.slice();
    for (const rule of found) {
      let at = all.length;
      while (at > 0 && (all[at - 1] as number) > rule) at--;
      if (at === 0 || all[at - 1] !== rule) all.splice(at, 0, rule);
    }
    return all;
  }
}

function inOrder(rules: readonly number[]): number[] {
  return [...rules].sort((a, b) => a - b).filter((rule, at, sorted) => rule !== sorted[at - 1]);
}
