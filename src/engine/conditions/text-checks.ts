import type { FieldName } from "../../program/fields.ts";
import { hasHole, knownParts, knownStart, RANDOM } from "../../text/holes.ts";
import { hasStart } from "../../text/starts.ts";
import { canonicalHost } from "../../actions/network/address.ts";
import { usualPackageName } from "../../actions/packages/specs.ts";
import { escapeGlob, Glob } from "../../actions/paths/glob.ts";
import type { Field, Regex } from "../../program/condition.ts";
import { Matcher } from "../regex.ts";
import type { ActionView } from "../evaluation.ts";
import { and, FAINT, FALSE, or, some, TRUE, truthOf, UNKNOWN, type Truth } from "../truth.ts";

export type TextOp = "==" | "starts" | "ends" | "contains" | "matches";
export type TextCheck = (text: string, view: ActionView) => Truth;

const OPERATOR = /[|;&<>`]/;
export const CLIMBS = /(?:^|[\\/])\.\.(?:[\\/]|$)/;

/** The field whose rules of comparison apply: a shell tool's `input.command` is its `command`. */
export function domainOf(field: Field): FieldName {
  if (field[0] === "texts") return "input";
  return field[0] === "input" && field[1] === "command" ? "command" : field[0];
}

/** A literal in the form that the field's values have. */
export function usualLiteral(field: FieldName, literal: string): string {
  if (field === "host" || field === "hosts")
    return /[*?]/.test(literal) ? literal.toLowerCase() : canonicalHost(literal);
  if (field === "method") return literal.toUpperCase();
  return ["scheme", "statement", "object", "tables", "repository"].includes(field) ? literal.toLowerCase() : literal;
}

export function textCheck(op: TextOp, typed: readonly string[], field: FieldName, narrow: boolean): TextCheck {
  if (field === "content" && op === "contains") return addedCheck(typed);
  return field === "package" || field === "gained"
    ? packageCheck(op, typed, narrow)
    : plainTextCheck(op, typed, field, narrow);
}

/** No name holds a `*`, so `in ["@acme/*"]` is a glob. An address or a path passes only for a literal that is one. */
function packageCheck(op: TextOp, typed: readonly string[], narrow: boolean): TextCheck {
  const isPlace = (text: string): boolean => /^[/.]|[:#]/.test(text);
  const checks = new Map<string, TextCheck>();
  return (text, view) => {
    const registry = view.action.kind === "install" && !isPlace(text) ? view.action.registry : undefined;
    const key = registry ?? (narrow && !hasHole(text) && isPlace(text) ? "place" : "any");
    let check = checks.get(key);
    if (!check) {
      const literals = registry ? typed.map((one) => usualPackageName(one, registry)) : typed;
      const kept = key === "place" ? literals.filter(isPlace) : literals;
      checks.set(key, (check = plainTextCheck(op === "==" ? "matches" : op, kept, "package", narrow)));
    }
    return narrow && hasHole(text) ? UNKNOWN : check(text, view);
  };
}

function plainTextCheck(op: TextOp, typed: readonly string[], field: FieldName, narrow: boolean): TextCheck {
  const whole = op === "==" || op === "matches";
  const literals = typed.map((text) =>
    whole || !field.startsWith("host") ? usualLiteral(field, text) : text.toLowerCase(),
  );
  const known = knownCheck(op, literals, field, narrow);
  // The call's own input is always known.
  if (field === "input") return known;
  let globs: Glob[] | undefined;
  return (text, view) => {
    if (!hasHole(text)) return known(text, view);
    globs ??= literals.map((literal) => new Glob(globFor(op, literal), "text"));
    let best = FALSE;
    for (const [at, glob] of globs.entries()) {
      view.evaluation.budget.spend(text.length * glob.size * 10);
      if (glob.matches(text)) return field === "url" && narrow ? or(UNKNOWN, known(text, view)) : TRUE;
      if (!glob.mayMatch(text)) continue;
      const parts = op === "matches" ? (literals[at] ?? "").split(/[*?]/) : [literals[at] ?? ""];
      best = or(
        best,
        field === "command"
          ? doubtAboutCommand(
              text,
              parts.map((part) => [part]),
            )
          : UNKNOWN,
      );
    }
    return best;
  };
}

/** A changed line may hold a text that was there before. */
function addedCheck(literals: readonly string[]): TextCheck {
  return (text, { action, evaluation: { budget } }) => {
    const content = action.kind === "write" ? action.content : undefined;
    if (literals.some((literal) => content?.adds(literal, budget))) return TRUE;
    return hasHole(text.replaceAll(RANDOM, "")) ? UNKNOWN : FALSE;
  };
}

export function globFor(op: TextOp, literal: string): string {
  if (op === "matches") return literal;
  return `${op === "ends" || op === "contains" ? "*" : ""}${escapeGlob(literal)}${op === "starts" || op === "contains" ? "*" : ""}`;
}

function knownCheck(op: TextOp, literals: readonly string[], field: FieldName, narrow: boolean): TextCheck {
  const [only = ""] = literals;
  switch (op) {
    case "==": {
      if (field === "url") return urlCheck(literals.map(escapeGlob));
      if (literals.length === 1) return (text) => truthOf(text === only);
      const set = new Set(literals);
      return (text) => truthOf(set.has(text));
    }
    case "starts":
      if (literals.length === 1) return (text) => truthOf(hasStart(text, only));
      return (text) => truthOf(literals.some((literal) => hasStart(text, literal)));
    case "ends":
      return (text) => truthOf(literals.some((literal) => text.endsWith(literal)));
    case "contains":
      return (text, { evaluation }) => {
        evaluation.budget.spend(text.length * literals.length);
        return truthOf(literals.some((literal) => text.includes(literal)));
      };
    case "matches": {
      if (field === "url") return urlCheck(literals);
      const checks = literals.map((pattern): TextCheck => {
        if (field === "input" && pattern.includes("://")) return urlCheck([pattern]);
        const glob = new Glob(pattern, "text");
        // `src/*` must not let `src/../secret` through.
        const guarded = narrow && pattern.includes("/");
        return (text, { evaluation }) => {
          evaluation.budget.spend(20 + text.length * 10);
          return !glob.matches(text) ? FALSE : guarded && CLIMBS.test(text) ? UNKNOWN : TRUE;
        };
      });
      return (text, view) => some(checks, (check) => check(text, view));
    }
  }
}

/** A wildcard in a URL's host stops at the host's end. */
function urlCheck(patterns: readonly string[]): TextCheck {
  const split = (url: string): [string, string] => {
    const start = url.indexOf("://") + 3;
    const end = start + url.slice(start).search(/[/#]|\?(?=[^/]*=)|$/);
    return [url.slice(0, end).toLowerCase(), url.slice(end)];
  };
  const pairs = patterns.map((pattern) => {
    const [site, path] = pattern.includes("://") ? split(pattern) : ["*", pattern];
    const rest = path === "" ? (site.endsWith("*") ? "*" : "/") : path;
    return { whole: !pattern.includes("://"), site: new Glob(site, "text"), path: new Glob(rest, "text") };
  });
  return (text, { evaluation }) => {
    evaluation.budget.spend(pairs.length * (20 + text.length * 10));
    const end = text.indexOf("://") + 3 + text.slice(text.indexOf("://") + 3).search(/[/?#\\]|$/);
    const [site, path] = [text.slice(0, end).toLowerCase(), text.slice(end) || "/"];
    return truthOf(pairs.some((pair) => pair.site.matches(site) && pair.path.matches(pair.whole ? text : path)));
  };
}

/**
 * A word known only at run time could make almost any test on `command` true. It cannot be an operator, though, and
 * where nothing that can be seen takes part in the match, the doubt is too faint to ask about.
 */
function doubtAboutCommand(text: string, needs: readonly (readonly string[])[]): Truth {
  const impossible = (literal: string): boolean => {
    const operator = OPERATOR.exec(literal)?.[0];
    return operator !== undefined && !text.includes(operator);
  };
  if (needs.some((literals) => literals.every(impossible))) return FALSE;
  const words = new Set(knownParts(text).flatMap((part) => part.split(/\s+/)));
  const takesPart = (literal: string): boolean =>
    literal.split(/\s+/).some((word) => /\w/.test(word) && words.has(word));
  return needs.some((literals) => literals.some(takesPart)) ? UNKNOWN : FAINT;
}

export function regexCheck(regex: Regex, field: FieldName, narrow: boolean): TextCheck {
  const matcher = new Matcher(regex);
  if (field === "input") return (text, { evaluation }) => truthOf(matcher.test(text, evaluation.budget));
  return (text, view) => {
    const { budget } = view.evaluation;
    if (!hasHole(text)) return truthOf(matcher.test(text, budget));
    const filled = text.replaceAll(RANDOM, "0");
    const start = knownStart(text);
    if (matcher.test(filled, budget)) {
      // To be certain, the match must lie in what is known, whatever follows.
      const inStart = (next: string): boolean => {
        const end = matcher.matchEnd(start + next, budget);
        return end >= 0 && end <= start.length;
      };
      return !narrow || (inStart("a") && inStart(" ")) ? TRUE : UNKNOWN;
    }
    const folded = regex.ignoreCase ? start.toLowerCase() : start;
    if (regex.starts?.every((other) => !other.startsWith(folded) && !folded.startsWith(other))) return FALSE;
    const doubt =
      field === "command" ? doubtAboutCommand(regex.ignoreCase ? text.toLowerCase() : text, regex.needs) : UNKNOWN;
    return hasHole(filled) ? doubt : and(FAINT, doubt);
  };
}
