import type { FieldName } from "../../program/fields.ts";
import { hasHole, showGlobs } from "../../text/holes.ts";
import { foldCase } from "../../actions/paths/resolve.ts";
import type { Comparison, Field, Operand, Quantifier, Scalar } from "../../program/condition.ts";
import type { ActionView, Test } from "../evaluation.ts";
import { and, every, FAINT, FALSE, or, some, TRUE, truthOf, UNKNOWN, type Truth } from "../truth.ts";
import { Alternatives, fieldReader, UNKNOWABLE } from "./fields.ts";
import { countTest, seenTest, sumTest } from "./history-tests.ts";
import { folderPattern, isPathField, isPathOp, namesPath, onTypedPath, withinTmp } from "./path-checks.ts";
import { PathPattern, PathPatterns } from "./path-pattern.ts";
import type { TestScope } from "./scope.ts";
import { domainOf, textCheck, type TextCheck } from "./text-checks.ts";

/** A test on one value that is present. */
export type ValueCheck = (value: unknown, view: ActionView) => Truth;

type FieldTest = Pick<Comparison, "field" | "each" | "negated">;

/** `all` over nothing is unknown, and `any` is false, also where they were written with `!=`. */
export function onNothing(each: Quantifier | undefined, negated: boolean | undefined): Truth {
  return (each === "all") !== (negated === true) ? UNKNOWN : negated ? TRUE : FALSE;
}

/** Many tools take one object where they take a list of them, as for the `to` of `any input.to.email`. */
export function takesOneForList(field: Field): boolean {
  return field[0] === "input" && field.length > 2;
}

/** Applies a check to a field, whatever form its value takes. */
export function onField({ field, each, negated }: FieldTest, check: ValueCheck, scope: TestScope): Test {
  const read = fieldReader(field, scope, each !== undefined);
  const mayBeOne = takesOneForList(field);
  const onList: ValueCheck = (value, view) => {
    const list = mayBeOne && !Array.isArray(value) ? [value] : value;
    if (!Array.isArray(list)) return UNKNOWN;
    view.evaluation.budget.spend(list.length * 20);
    const onItem = (item: unknown): Truth =>
      item === undefined ? FALSE : item === UNKNOWABLE ? UNKNOWN : check(item, view);
    return list.length === 0 ? onNothing(each, negated) : (each === "any" ? some : every)(list, onItem);
  };
  const apply = each ? onList : check;
  const onValue = (value: unknown, view: ActionView): Truth => {
    if (value === undefined) return FALSE;
    if (value === UNKNOWABLE) return UNKNOWN;
    if (!(value instanceof Alternatives)) return apply(value, view);
    const truth = (value.all ? every : some)(value.values, (one) => onValue(one, view));
    return value.isPartial ? or(truth, FAINT) : truth;
  };
  return (view) => {
    const value = read(view);
    return typeof value === "string" ? apply(value, view) : onValue(value, view);
  };
}

export function compileComparison(comparison: Comparison, scope: TestScope): Test {
  const { op, field, values } = comparison;
  if (field[0] === "seen") return seenTest(field, scope);
  const domain = domainOf(field);
  const literals = values.filter((value) => typeof value !== "object");
  const checks = values.filter(isField).map((operand) => checkAgainstField(op, domain, operand, scope));
  if (literals.length > 0) checks.unshift(checkAgainst(op, domain, literals, scope));
  const check = anyOf(checks);
  if (field[0] === "sum") return sumTest(comparison, scope, check);
  return field[0] === "count" ? countTest(comparison, scope, check) : onField(comparison, check, scope);
}

function isField(operand: Operand): operand is Field {
  return typeof operand === "object";
}

function checkAgainstField(op: Comparison["op"], field: FieldName, operand: Field, scope: TestScope): ValueCheck {
  const folder = folderPattern(op, operand);
  if (folder !== undefined && (op === "within" || isPathField(field))) {
    return checkAgainst(op, field, [folder], scope);
  }
  if (operand[0] === "tmp" && op === "within") {
    return onText(asPath((path, view) => withinTmp(path, view, scope.narrow), field, scope));
  }

  const read = fieldReader(operand, scope);
  const against = (other: unknown, value: unknown, view: ActionView): Truth => {
    if (other === undefined) return FALSE;
    if (other instanceof Alternatives || Array.isArray(other)) {
      const all = other instanceof Alternatives && other.all;
      const others: readonly unknown[] = other instanceof Alternatives ? other.values : other;
      view.evaluation.budget.spend(others.length * 500);
      return (all ? every : some)(others, (one) => against(one, value, view));
    }
    if (typeof other === "object" || other === UNKNOWABLE || (typeof other === "string" && hasHole(other)))
      return UNKNOWN;
    // Every text holds the empty one, which is more likely a value that was never set.
    if (other === "" && op !== "==") return UNKNOWN;
    return checkAgainst(op, field, [other as Scalar], scope)(value, view);
  };
  return (value, view) => against(read(view), value, view);
}

function asPath(check: TextCheck, field: FieldName, scope: TestScope): TextCheck {
  return field === "path" ? check : onTypedPath(check, scope.narrow, field === "input");
}

/** A value of the wrong type is unknown. */
export function onText(check: TextCheck): ValueCheck {
  return (value, view) => (typeof value === "string" ? check(value, view) : UNKNOWN);
}

export function anyOf<Value>(checks: readonly ((value: Value, view: ActionView) => Truth)[]): (typeof checks)[number] {
  const [only] = checks;
  return only && checks.length === 1 ? only : (value, view) => some(checks, (check) => check(value, view));
}

function checkAgainst(
  op: Comparison["op"],
  field: FieldName,
  literals: readonly Scalar[],
  scope: TestScope,
): ValueCheck {
  if (op === "<" || op === "<=" || op === ">" || op === ">=") {
    return (value) => {
      const number = numberIn(value, field);
      return some(literals, (limit) =>
        number === undefined || typeof limit !== "number" ? UNKNOWN : truthOf(ordered(number, op, limit)),
      );
    };
  }
  const texts = literals.filter((literal) => typeof literal === "string");
  const others = literals.filter((literal) => typeof literal !== "string");
  const onString = texts.length > 0 ? stringCheck(op, field, texts, scope) : undefined;
  if (op === "contains") {
    const equals = checkAgainst("==", field, literals, scope);
    return (value, view) => {
      if (Array.isArray(value)) return some(value, (member) => equals(member, view));
      return typeof value === "string" && onString ? onString(value, view) : UNKNOWN;
    };
  }
  if (op !== "==" || (onString && others.length === 0)) return onString ? onText(onString) : () => UNKNOWN;
  return (value, view) => {
    const plain = numberIn(value, field) ?? value;
    const comparable = others.some((literal) => typeof literal === typeof plain);
    const asOther = comparable ? truthOf(others.includes(plain as number | boolean)) : undefined;
    const asText = typeof value === "string" ? onString?.(value, view) : undefined;
    return asOther === undefined && asText === undefined ? UNKNOWN : or(asOther ?? FALSE, asText ?? FALSE);
  };
}

/** On a command line, a number is always text. */
function numberIn(value: unknown, field: FieldName): number | undefined {
  if (typeof value === "number") return Number.isNaN(value) ? undefined : value;
  const isWord = field === "flag" || field === "env" || field === "args";
  return isWord && typeof value === "string" && /^[+-]?\d+(?:\.\d+)?$/.test(value) ? Number(value) : undefined;
}

function ordered(number: number, op: "<" | "<=" | ">" | ">=", limit: number): boolean {
  return op === "<" ? number < limit : op === "<=" ? number <= limit : op === ">" ? number > limit : number >= limit;
}

function stringCheck(
  op: Exclude<Comparison["op"], "<" | "<=" | ">" | ">=">,
  field: FieldName,
  texts: readonly string[],
  scope: TestScope,
): TextCheck {
  const { narrow } = scope;
  const isPath = (text: string): boolean => isPathOp(op) && namesPath(op, field, text);
  const checks: TextCheck[] = [];
  const patterns = isPathOp(op) ? texts.filter(isPath).map((text) => new PathPattern(op, text, scope.inPack)) : [];
  if (patterns.length > 0) {
    const list = new PathPatterns(patterns);
    const check: TextCheck = (path, view) => list.match(path, view, narrow);
    checks.push(asPath(check, field, scope));
  }
  const plain = texts.filter((text) => !isPath(text));
  if (plain.length > 0 && op !== "within") checks.push(plainCheck(op, field, plain, narrow));
  return anyOf(checks);
}

function plainCheck(
  op: "==" | "starts" | "ends" | "contains" | "matches",
  field: FieldName,
  texts: readonly string[],
  narrow: boolean,
): TextCheck {
  const check = textCheck(op, texts, field, narrow);
  if (field === "args") return (text, view) => check(showGlobs(text), view);
  if (field === "path") {
    const folded = textCheck(op, texts.map(foldCase), field, narrow);
    return (text, view) => (view.evaluation.folders.ignoreCase ? folded : check)(text, view);
  }
  if (field !== "server") return check;
  // Without the host's word for it, the name comes from the tool's, where a symbol has become `_`.
  const mangled = textCheck(
    op,
    texts.map((text) => text.replace(/[^\w*?-]/g, "_")),
    field,
    narrow,
  );
  return (text, view) =>
    or(check(text, view), view.evaluation.call.server === undefined ? and(UNKNOWN, mangled(text, view)) : FALSE);
}
