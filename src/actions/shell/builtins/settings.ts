import { hasHole } from "../../../text/holes.ts";
import type { TracedText } from "../../invocation.ts";
import { plainNumber } from "../expand/arithmetic.ts";
import { readItems } from "../state/read.ts";
import type { Shell } from "../state/shell.ts";
import { ARGUMENTS, optionKey } from "../state/variable.ts";
import { remember } from "../state/write.ts";
import { concat, elementsFrom, isPlural, unknownWords } from "../values.ts";
import { readOptions } from "./options.ts";

const LETTERS: Readonly<Record<string, string>> = {
  a: "allexport",
  P: "physical",
  x: "xtrace",
  v: "verbose",
  k: "keyword",
  H: "histexpand",
  B: "braceexpand",
};
const PRINTING = /^(?:xtrace|verbose)$/;
// An option is never taken to be off again: each of these only makes words less certain.
const FOLLOWED = /^(?:allexport|physical|dotglob|globstar|extglob)$/;
const NOT_FOLLOWED_ON =
  /^(?:keyword|histexpand|nocaseglob|nocasematch|failglob|cdable_vars|autocd|extdebug|localvar_\w+|compat\d+)$/;
const NOT_FOLLOWED_OFF = /^(?:braceexpand|interactive.comments|globskipdots|extquote)$/;

export function set(shell: Shell, args: readonly TracedText[]): void {
  let at = 0;
  for (let arg = args[0]; arg && /^[-+]/.test(arg.text); arg = args[at]) {
    at++;
    if (arg.text === "--") return remember(shell, ARGUMENTS, args.slice(at));
    if (arg.text === "-") break;
    for (const letter of arg.text.slice(1)) {
      turn(shell, letter === "o" ? (args[at++]?.text ?? "") : (LETTERS[letter] ?? letter), arg.text.startsWith("-"));
    }
  }
  if (at < args.length) remember(shell, ARGUMENTS, args.slice(at));
}

export function setShellOptions(shell: Shell, args: readonly TracedText[]): void {
  const { given, operands, complete } = readOptions(args);
  if (!complete) shell.unknown(concat(args, " ").text, "it sets a shell option that is not followed");
  else if (given.has("s") || given.has("u")) for (const { text } of operands) turn(shell, text, given.has("s"));
}

function turn(shell: Shell, option: string, on: boolean): void {
  if (hasHole(option) || (on ? NOT_FOLLOWED_ON : NOT_FOLLOWED_OFF).test(option)) {
    shell.unknown(option, "it sets a shell option that is not followed");
  } else if (PRINTING.test(option) && !on) shell.set(optionKey(option), undefined);
  else if (on && (PRINTING.test(option) || FOLLOWED.test(option))) remember(shell, optionKey(option), []);
}

export function shift(shell: Shell, args: readonly TracedText[]): void {
  const items = readItems(shell, ARGUMENTS);
  const count = args[0] ? plainNumber(args[0]) : 1;
  if (count === undefined || args.length > 1) remember(shell, ARGUMENTS, [unknownWords(items)]);
  else if (count <= items.length || items.some(isPlural)) remember(shell, ARGUMENTS, elementsFrom(items, count));
}
