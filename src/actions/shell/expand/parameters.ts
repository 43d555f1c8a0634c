import { ANY, hasHole, knownParts, RANDOM, WORDS } from "../../../text/holes.ts";
import { concealed, fromVariable } from "../../disclosure.ts";
import type { TracedText } from "../../invocation.ts";
import type { ParameterDefaultOperation, ParameterExpansionPart } from "../parse.ts";
import { complain } from "../run/messages.ts";
import { readItems, separators } from "../state/read.ts";
import type { Shell } from "../state/shell.ts";
import { ARGUMENTS, ASSOCIATIVE } from "../state/variable.ts";
import { assignElement, assignValue, IDENTIFIER, perhaps } from "../state/write.ts";
import {
  concat,
  elementOf,
  EMPTY,
  isOutside,
  NUMBER,
  OUTSIDE,
  provenanceOf,
  shapeOf,
  withProvenance,
  UNKNOWN,
  unknownFrom,
  unknownWords,
  withText,
} from "../values.ts";
import { evaluateReference, expandSubscript } from "./arithmetic.ts";
import { joinPieces, type Piece } from "./fields.ts";
import { applyOperation, expandOperand } from "./operations.ts";

/** What a parameter stands for: one value or none, or a list that `@` keeps apart and `*` joins. */
export interface ParameterValues {
  readonly items: readonly TracedText[];
  readonly list: "@" | "*" | undefined;
}

const PARAMETER = /^(?:[A-Za-z_]\w*|\d+|[-@*#?$!])$/;

/** `$name`. */
export function expandVariable(shell: Shell, name: string, quoted: boolean, pieces: Piece[]): void {
  addSelection(shell, asPort(name, select(shell, name)), quoted, pieces);
}

/** `${…}`. */
export function expandParameter(shell: Shell, part: ParameterExpansionPart, quoted: boolean, pieces: Piece[]): void {
  const { operation } = part;
  const isRead = PARAMETER.test(part.parameter) && operation?.type !== "Unknown";
  if (!isRead) shell.unknown(part.text, "it is a parameter expansion of no known form");
  if (!isRead || !shell.descend()) return addSelection(shell, one(UNKNOWN), quoted, pieces);

  const selection = selectPart(shell, part);
  if (operation?.type === "Default") expandDefault(shell, part, operation, selection, quoted, pieces);
  else
    addSelection(
      shell,
      operation ? applyOperation(shell, part, operation, selection, quoted) : asPort(part.parameter, selection),
      quoted,
      pieces,
    );
  shell.depth--;
}

/** An inherited `PORT` or `DB_PORT` is a number, so it cannot change the host in `localhost:$PORT`. */
function asPort(name: string, selection: ParameterValues): ParameterValues {
  const isPort = !selection.list && /(?:^|_)PORT$/.test(name) && isOutside(selection.items[0]);
  return isPort ? one(NUMBER) : selection;
}

function one(value: TracedText | undefined): ParameterValues {
  return { items: value ? [value] : [], list: undefined };
}

function select(shell: Shell, name: string): ParameterValues {
  if (name === "@" || name === "*") return { items: readItems(shell, ARGUMENTS), list: name };
  if (name === "#" || name === "-") return one(name === "#" ? NUMBER : UNKNOWN);
  if (/^\d/.test(name)) {
    const position = Number(name);
    return one(
      position === 0 ? elementOf(readItems(shell, "0"), 0) : elementOf(readItems(shell, ARGUMENTS), position - 1),
    );
  }
  return one(elementOf(expanded(shell, name), 0));
}

/** A variable's elements, with the variable as their source, unless the call has spelled them out itself. */
function expanded(shell: Shell, name: string): readonly TracedText[] {
  const items = readItems(shell, name);
  if (!IDENTIFIER.test(name)) return items;
  const isOwn = shell.get(name) !== undefined;
  return items.map((item) =>
    isOwn && !hasHole(item.text) ? item : withProvenance(item, fromVariable(name, item.provenance)),
  );
}

function selectPart(shell: Shell, { parameter, index, prefix, operation }: ParameterExpansionPart): ParameterValues {
  if (operation?.type === "Names") return { items: [unknownWords([UNKNOWN])], list: operation.operator };
  let selection: ParameterValues;
  if (!index) selection = select(shell, parameter);
  else if (index.text === "@" || index.text === "*")
    selection = { items: expanded(shell, parameter), list: index.text };
  else {
    const position = expandSubscript(shell, parameter, index);
    const items = expanded(shell, parameter);
    selection = one(position === undefined ? anyElement(items) : elementOf(items, position));
  }
  if (prefix === "#") return one({ text: RANDOM, provenance: concealed(provenanceOf(selection.items)) });
  if (prefix !== "!") return selection;

  if (index && selection.list) {
    const hasNames = (shell.get(parameter)?.attributes ?? 0) & ASSOCIATIVE;
    return { items: [unknownWords(hasNames ? [UNKNOWN] : [])], list: selection.list };
  }
  shell.mayInterrupt();
  const reference = concat(selection.items, " ");
  if (PARAMETER.test(reference.text)) return select(shell, reference.text);
  if (!isOutside(reference)) evaluateReference(shell, reference);
  return { items: [{ text: WORDS, provenance: fromVariable(ANY, reference.provenance) }], list: "@" };
}

function anyElement(items: readonly TracedText[]): TracedText {
  const words = unknownWords(items);
  if (isOutside(words)) return withProvenance(OUTSIDE, words.provenance);
  return items.some((item) => item.text.includes(WORDS)) ? unknownFrom(items) : shapeOf([...items, EMPTY]);
}

function addSelection(shell: Shell, { items, list }: ParameterValues, quoted: boolean, pieces: Piece[]): void {
  const kind = quoted ? "quoted" : "split";
  if (!list) pieces.push({ value: items[0] ?? EMPTY, kind });
  else if (list === "*" && quoted) {
    const joined = concat(items, separators(shell)?.charAt(0) ?? ANY);
    pieces.push({ value: withText(joined, joined.text.replaceAll(WORDS, ANY)), kind });
  } else {
    const gap = list === "*" ? (separators(shell)?.charAt(0) ?? ANY) : " ";
    for (const [at, value] of items.entries()) {
      if (at > 0) pieces.push({ value: { text: gap }, kind: "gap" });
      pieces.push({ value, kind });
    }
  }
}

/** `${x:-…}`, `${x:=…}`, `${x:+…}` and `${x:?…}`, with and without the colon. */
function expandDefault(
  shell: Shell,
  part: ParameterExpansionPart,
  { operator, operand }: ParameterDefaultOperation,
  selection: ParameterValues,
  quoted: boolean,
  pieces: Piece[],
): void {
  const action = operator.at(-1);
  const isMissing = action === "?" ? false : missing(shell, selection, operator.startsWith(":"));
  const isUsed = isMissing === undefined ? undefined : isMissing !== (action === "+");
  let word: Piece[] = [];
  const expand = (): void => {
    word = expandOperand(shell, operand, quoted, true);
    if (action === "?") complain(shell, [joinPieces(shell, word)]);
    if (action !== "=") return;
    const value = joinPieces(shell, word);
    word = [{ value, kind: quoted ? "quoted" : "split" }];
    if (isUsed === false) return;
    if (part.prefix || !IDENTIFIER.test(part.parameter)) shell.unknown(part.text, "it names a variable at run time");
    else if (part.index) assignElement(shell, part.parameter, undefined, value);
    else assignValue(shell, part.parameter, value);
  };
  if (isUsed) expand();
  else perhaps(shell, expand);

  const own = asPort(part.parameter, selection);
  if (isUsed === undefined) {
    const tested = (item: TracedText): TracedText => withProvenance(item, concealed(item.provenance));
    const values = [...(action === "+" ? own.items.map(tested) : own.items), joinPieces(shell, word)];
    addSelection(
      shell,
      selection.list
        ? { ...selection, items: [unknownWords(values)] }
        : one(own === selection ? anyElement(values) : shapeOf(values)),
      quoted,
      pieces,
    );
  } else if (!isUsed) addSelection(shell, action === "+" && !selection.list ? one(EMPTY) : own, quoted, pieces);
  else {
    if (quoted && word.length === 0) pieces.push({ value: EMPTY, kind: "quoted" });
    for (const piece of word) pieces.push(piece.kind === "bare" ? { value: piece.value, kind: "split" } : piece);
  }
}

/** Whether the parameter is unset, or empty where that counts. Absent if it may be either and no branch is left. */
function missing(shell: Shell, { items }: ParameterValues, orEmpty: boolean): boolean | undefined {
  if (items.length === 0) return true;
  const { text } = concat(items, " ");
  if (!hasHole(text)) return orEmpty && text === "";
  if (text.includes(RANDOM) || knownParts(text).some((known) => known !== "")) return false;
  const choice = shell.branchesOnDefaults ? shell.choose(2) : undefined;
  return choice === undefined ? undefined : choice === 1;
}
