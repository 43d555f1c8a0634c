// A sandbox sees only a path or a host, so each other test of a `deny` or `ask` is either taken against the call, or leaves
// that case of the rule to the hook:
//
//   deny connect where host == "a.org" and user == "guest"      who calls: a.org is closed to everyone
//   deny connect unless host == "a.org" and method == "GET"     a list of places: a.org is not opened
//   deny connect where host == "a.org" and method == "POST"     what one call does: left to the hook, and listed
import type { Layer } from "../../../engine/layer.ts";
import { isInForce } from "../../../engine/waivers.ts";
import { testsOf } from "../../../program/condition-parts.ts";
import type { Condition } from "../../../program/condition.ts";
import { defaultsOf } from "../../../program/defaults.ts";
import type { Default, Rule } from "../../../program/program.ts";
import { casesOf, fieldOf, type Conjunction } from "../conjunctions.ts";
import { attempt } from "../omission.ts";

/** How the sandbox differs from a rule. It is `open` where only the hook holds the rule, and `closed` where it goes further. */
export interface Difference {
  readonly effect: "open" | "closed";
  readonly reason: string;
}

/** The gate's protection of itself has a name and no position. */
export type Noted = Pick<Rule, "name" | "position"> | { readonly name: string; readonly position?: undefined };

export type Note = (rule: Noted, difference: Difference) => void;

/** One way for a rule to be true. */
export interface Case extends Conjunction {
  readonly rule: Rule;
  readonly layer: Layer;
  /** A part of the rule was left out, so it is true less often than this says. */
  readonly isWidened: boolean;
  /** The rule closes every place but some. */
  readonly isList: boolean;
}

/** What a case of a `deny` or `ask` closes: the places that are in each list of `named`, less `except`. */
export interface Reach {
  readonly named: readonly (readonly string[])[];
  readonly except: readonly string[];
  /** It closes more than the rule does. */
  readonly isLoose: boolean;
  /** It may be true for a whole session, and so may close even the project. */
  readonly isLasting: boolean;
}

const LASTING: readonly string[] = ["user", "groups", "repository", "client", "fact"];
const OF_SESSION: readonly string[] = [...LASTING, "mode", "attended", "agent"];
const EVERY_CALL: Conjunction = { holds: [], fails: [] };

export const open = (reason: string): Difference => ({ effect: "open", reason });
export const closed = (reason: string): Difference => ({ effect: "closed", reason });

export const UNSEEN = open("a sandbox sees only paths and hosts, and these test more");
export const NO_EXCEPTION = closed("a sandbox cannot make every exception of these");
export const NOT_OPENED = closed("a sandbox opens only whole folders and plain hosts, and only if no layer objects");

/** The cases of the rules on one kind of action. A layer that is not trusted only closes. */
export function casesOn(kind: "read" | "write" | "connect", layers: readonly Layer[], now: number, note: Note): Case[] {
  const place = kind === "connect" ? "host" : "path";
  return layers.flatMap((layer) =>
    layer.program.rules.flatMap((rule) => {
      const isAllow = rule.verdict === "allow";
      if (!rule.selector.kinds?.includes(kind) || (isAllow && !layer.trusted)) return [];
      const all = layer.trusted ? (rule.waivers ?? []).filter((waiver) => isInForce(waiver, now)) : [];
      const waivers = all.filter(({ when, expires }) => isAllow || (expires === undefined && readsOnly(when, [place])));
      if (!isAllow && all.some(({ expires }) => expires !== undefined))
        note(rule, closed("a sandbox has no clock, so a waiver with `until` opens nothing"));
      const read = attempt(
        () => casesOf({ ...rule, waivers }, now),
        (reason) => note(rule, closed(reason)),
      );
      const cases = read ?? (isAllow ? [] : [EVERY_CALL]);
      const isWidened = !read || waivers.length < all.length;
      const isList = cases.some(
        ({ holds, fails }) => holds.length === 0 && fails.some((one) => fieldOf(one) === place),
      );
      return cases.map((own) => ({ ...own, rule, layer, isWidened, isList }));
    }),
  );
}

function readsOnly(condition: Condition | undefined, names: readonly string[]): boolean {
  return testsOf(condition).every((test) => names.includes(fieldOf(test) ?? ""));
}

/**
 * Nothing for a case that is left to the hook. `placesOf` gives nothing for a test that is not a list of places, and
 * `isAssumed` says which more of those to take as true.
 */
export function reachOf(
  { rule, holds, fails, isWidened, isList }: Case,
  placesOf: (test: Condition, closes: boolean) => string[] | undefined,
  isAssumed: (test: Condition, isNamed: boolean) => boolean,
  note: Note,
): Reach | undefined {
  const [held, failed] = [holds.map((test) => placesOf(test, true)), fails.map((test) => placesOf(test, false))];
  const named = held.filter((places) => places !== undefined);
  const unseen = holds.filter((_, at) => !held[at]);
  if (!isList && !unseen.every((test) => readsOnly(test, OF_SESSION) || isAssumed(test, named.length > 0))) {
    note(rule, UNSEEN);
    return undefined;
  }
  const others = [...unseen, ...fails.filter((_, at) => !failed[at])];
  return {
    named,
    except: failed.flatMap((places) => places ?? []),
    isLoose: isWidened || others.length > 0 || named.length > 1,
    isLasting: isList || others.every((test) => readsOnly(test, LASTING)),
  };
}

/** A sandbox cannot test a condition, so a `default` that has one counts as if it held. */
export function strictDefaults({ program }: Layer): Default[] {
  return defaultsOf(program).filter(({ verdict }) => verdict === "deny" || verdict === "ask");
}

export function isStrict(layer: Layer): boolean {
  return strictDefaults(layer).length > 0;
}

/** A folder or host that a rule allows, or excepts from a rule on everything. */
export interface Opening {
  readonly glob: string;
  readonly from: Case;
}

/** Those that every layer with a strict `default` consents to: by an `allow`, unless `consents` says more. */
export function agreed(
  openings: readonly Opening[],
  layers: readonly Layer[],
  covers: (outer: string, inner: string) => boolean,
  note: Note,
  consents: (from: Case) => boolean = () => false,
): Opening[] {
  const allowed = openings.filter(({ from }) => from.rule.verdict === "allow" || consents(from));
  const strict = layers.filter(isStrict);
  return openings.filter(({ glob, from }) => {
    const isAgreed = strict.every((layer) => allowed.some((one) => one.from.layer === layer && covers(one.glob, glob)));
    if (!isAgreed) note(from.rule, NOT_OPENED);
    return isAgreed && from.layer.trusted;
  });
}
