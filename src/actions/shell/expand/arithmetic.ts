import { hasHole, RANDOM } from "../../../text/holes.ts";
import { fromVariable } from "../../disclosure.ts";
import type { TracedText } from "../../invocation.ts";
import { parseAsHeredoc, type Word } from "../parse.ts";
import { complain } from "../run/messages.ts";
import { currentFolder, isEchoed } from "../state/read.ts";
import type { Shell } from "../state/shell.ts";
import { ARRAY, ASSOCIATIVE, eitherVariable, MAYBE_EXPORTED } from "../state/variable.ts";
import { assign, IDENTIFIER, store } from "../state/write.ts";
import { concat, hasChosenHole, isOutside, NUMBER, unknownWords, withProvenance, withText } from "../values.ts";
import type { Piece } from "./fields.ts";
import { expandParts } from "./parts.ts";
import { expandToValue } from "./words.ts";

// Arithmetic evaluates each variable's value as arithmetic too, and expands the subscripts that it meets on the way.
// So `x='a[$(cmd)]'; echo $((x))` runs `cmd`. Nothing is computed here: the point is to prove that this cannot happen.

const TOKEN = new RegExp(`[\\w${RANDOM}][\\w#${RANDOM}]*`, "g");
const CODE = new RegExp(`[$\`]|${RANDOM}\\(`);
const ASSIGNS = /(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--/;
const STARTS_WITH_ASSIGNMENT = /^\s*([A-Za-z_]\w*)\s*=\s*\d{1,9}\s*(?:[;,]|$)/;
const CHANGED_AFTER = /\s*(?:\[|\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))/y;
const OPERAND = `(?:[A-Za-z_]\\w*|0|[1-9]\\d*|${RANDOM})`;
const PLAIN_EXPRESSION = new RegExp(
  `^(?:(?:[A-Za-z_]\\w*\\s*[-+]?=\\s*)?${OPERAND}(?:\\s*(?:[-+*]|[<>]=?|[=!]=)\\s*${OPERAND})*)?$`,
);
const STEP = /^\s*([A-Za-z_]\w*)(?:\+\+|--)\s*$/;
const REFERENCE = /^([A-Za-z_]\w*)\[([^]*)\]$/;

/** Expands and checks the text of `$((…))`, a subscript or an offset. */
export function expandArithmetic(shell: Shell, text: string): TracedText {
  const expression = /[$`]/.test(text) ? expandExpression(shell, text) : { text };
  evaluateArithmetic(shell, expression);
  return expression;
}

function expandExpression(shell: Shell, text: string): TracedText {
  shell.budget.spend(1000 + 20 * text.length);
  const fragment = parseAsHeredoc(text);
  if (!fragment?.node.parts || !shell.descend()) return { text };
  const { source } = shell;
  const pieces: Piece[] = [];
  shell.source = fragment.source;
  expandParts(shell, fragment.node.parts, true, pieces);
  shell.source = source;
  shell.depth--;
  return concat(pieces.map(({ value }) => (isOutside(value) ? withProvenance(NUMBER, value.provenance) : value)));
}

/** A subscript's number, if it is plain to see. */
export function expandSubscript(shell: Shell, name: string, subscript: Word): number | undefined {
  if (!((shell.get(name)?.attributes ?? 0) & ASSOCIATIVE)) return plainNumber(expandArithmetic(shell, subscript.text));
  expandToValue(shell, subscript);
  return undefined;
}

export function plainNumber(value: TracedText): number | undefined {
  return /^\s*(?:0|[1-9]\d{0,8})\s*$/.test(value.text) ? Number(value.text) : undefined;
}

/** Checks a value that the shell evaluates as arithmetic, and follows its assignments. */
export function evaluateArithmetic(shell: Shell, expression: TracedText): void {
  const first = STARTS_WITH_ASSIGNMENT.exec(expression.text)?.[1];
  const attributes = first === undefined ? 0 : (shell.get(first)?.attributes ?? 0);
  if (first !== undefined && !(attributes & ARRAY)) assign(shell, first, [NUMBER]);

  const seen = new Set<string>();
  const pending = [expression];
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (isOutside(value) || followNames(shell, value.text, seen, pending)) continue;
    return shell.unknown(expression.text, "arithmetic on this value could run a command", value.provenance);
  }
  // A value that is no number is quoted in the error.
  const inherited = [...seen].filter((name) => !shell.get(name));
  complain(shell, [expression, ...inherited.map((name) => withProvenance(NUMBER, fromVariable(name, undefined)))]);
}

/** Queues the values of the variables in an expression. False if it may hold code. */
function followNames(shell: Shell, raw: string, seen: Set<string>, pending: TracedText[]): boolean {
  shell.budget.spend(100 + 20 * raw.length);
  if (hasChosenHole(raw) || CODE.test(raw)) return false;
  const text = raw.replace(/\\\n|["'\\]/g, "");
  if (!isSurelyValid(text)) shell.mayInterrupt();
  const assigns = ASSIGNS.test(text);
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (/^\d/.test(token) || !/[A-Za-z_]/.test(token)) continue;
    if (!IDENTIFIER.test(token) || isEchoed(token)) return false;
    if (!seen.has(token)) {
      seen.add(token);
      for (const { items } of shell.get(token)?.alternatives ?? []) pending.push(...items);
      if (token === "PWD") pending.push({ text: currentFolder(shell) });
    }
    CHANGED_AFTER.lastIndex = index + token.length;
    if (assigns && (CHANGED_AFTER.test(text) || /\+\+|--/.test(text.slice(0, index).trimEnd().slice(-2)))) {
      mayBecomeNumber(shell, token);
    }
  }
  return true;
}

function isSurelyValid(text: string): boolean {
  return (
    text.length < 200 && text.split(";").every((clause) => PLAIN_EXPRESSION.test(clause.replace(STEP, "$1").trim()))
  );
}

function mayBecomeNumber(shell: Shell, name: string): void {
  shell.budget.spend(2000);
  const before = shell.get(name);
  const attributes = (before?.attributes ?? 0) | (/[a-z]/.test(name) ? 0 : MAYBE_EXPORTED);
  const elements = attributes & ARRAY ? before?.alternatives.flatMap(({ items }) => items) : undefined;
  const items = [elements ? unknownWords(elements) : NUMBER];
  store(shell, eitherVariable(before, { name, alternatives: [{ items }], attributes }));
}

/** Checks a word that the shell takes as a variable's name, with or without a subscript, and returns the name. */
export function evaluateReference(shell: Shell, reference: TracedText): string | undefined {
  if (IDENTIFIER.test(reference.text)) return reference.text;
  const [, name, subscript] = REFERENCE.exec(reference.text) ?? [];
  if (subscript !== undefined) evaluateArithmetic(shell, withText(reference, subscript));
  else if (hasHole(reference.text) || reference.text.includes("[")) {
    shell.unknown(reference.text, "it names a variable at run time", reference.provenance);
  }
  return name;
}
