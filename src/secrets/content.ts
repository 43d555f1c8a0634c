// Where a file keeps secrets. This is stricter than masking, since a wrong guess here interrupts someone. Code and prose
// quote made-up keys all the time, so there only a whole key counts, or a value that a machine seems to have made.
import type { FilePart, LineSearch } from "../program/call.ts";
import { TOKENS } from "./shapes.ts";
import { looksRandom, type Span } from "./values.ts";

const PRIVATE_KEY = /PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!-)){0,300}?[A-Za-z\d+/]{40}[^-]{0,20000}/g;
/** The shortest key, an Ed25519 one, is one line of 64 characters. */
const WHOLE_KEY = /[A-Za-z\d+/]{64}/;
const VALUE = /[=:] *(["'`]?)([\w+/=.~-]{16,})/g;
const NAME_BEFORE = /([\w.-]+)["']? ?$/;
const SECRET_NAME = /(?:token|secret|passw(?:or)?d|(?:api|access|secret|private)[_-]?key|key-data|^_?auth)$/i;
const SOUGHT =
  /token|secret|passw|credential|bearer|(?:key|auth|authorization)(?![a-z])|-----|^(?:api|pass|pwd|begin|private|akia|eyj|xox.?|[a-z]{2,6}[_-](?:live|test|ant|proj|pat)?[_-]?)$/;
const MADE_UP = /example|sample|dummy|fake|placeholder|change[_-]?(?:me|this)|your[_-]|xxxx|12345678|\.\.\./i;
/** A phrase such as `e2e-jwt-secret`. A provider's token counts even so, as `sk_test_…` does. */
const FOR_TESTS = /(?:^|[_-])(?:test(?:ing)?|e2e|ci|dev|local|mock)(?:[_-][a-z\d]{1,12})*$/i;
/** Manuals show web tokens, and these keys are meant for a browser. */
const OFTEN_SHOWN = /^(?:eyJ|AIza|phc_|pk_)/;
const ASSIGNMENT = /^[ \t]*(?:export +)?([\w.-]+) *= *("(?:[^"\\]|\\[^])*"|'[^']*'|`[^`]*`|(?:.*\\\r?\n)*.*)/gm;
const PLAIN_WORD = /^(?:\d{1,6}|[A-Z]?[a-z]{1,15}|[A-Z]{1,12}|\w{0,3})$/;

let token: RegExp | undefined;

/** Each private key, a service account's among them, and each setting whose value is a token. */
export function secretsIn(text: string, isCode = false): Span[] {
  const found: Span[] = [];
  for (const { 0: key, index } of text.includes("PRIVATE KEY") ? text.matchAll(PRIVATE_KEY) : []) {
    const isReal = !isCode || (isGenerated(WHOLE_KEY.exec(key)?.[0] ?? "", 0.25) && !/\.\.\.|…/.test(key));
    if (isReal) found.push({ start: index + key.search(/[A-Za-z\d+/]{40}/), end: index + key.trimEnd().length });
  }
  for (const { 0: all, 1: quote, 2: value = "", index } of text.matchAll(VALUE)) {
    if (!looksRandom(value)) continue;
    const before = text.slice(Math.max(0, index - 80), index);
    const name = /[ntdyah]["']? ?$/i.test(before.slice(-3)) ? NAME_BEFORE.exec(before)?.[1] : undefined;
    token ??= new RegExp(`^(?:${TOKENS.map(({ source }) => source).join("|")})`);
    const isNamed = name !== undefined && SECRET_NAME.test(name) && !FOR_TESTS.test(value);
    if (!(isNamed || token.test(value)) || MADE_UP.test(value)) continue;
    if (isCode && (!isGenerated(value.slice(-24)) || OFTEN_SHOWN.test(value) || (!quote && value.includes("."))))
      continue;
    found.push({ start: index, end: index + all.length });
  }
  return found;
}

/** Whether a variable's value is such a secret, or an address with a password that is more than a plain word. */
export function isSecretValue(name: string, value: string): boolean {
  const password = /:\/\/[^\s/:@]*:([^\s/@]+)@/.exec(value)?.[1];
  return (password !== undefined && !PLAIN_WORD.test(password)) || secretsIn(`${name}=${value}`).length > 0;
}

/** Small letters, capitals and digits take turns far more often than they do in a name. */
function isGenerated(text: string, rate = 0.4): boolean {
  return text.length >= 16 && (text.match(/[A-Z]?[a-z]{3,}|[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) >= text.length * rate;
}

/** Whether a search may print a line that holds some of these. */
export function mayPrint(text: string, secrets: readonly Span[], search: LineSearch | undefined): boolean {
  if (!search) return secrets.length > 0;
  let seenTo = 0;
  return [...secrets]
    .sort((a, b) => a.start - b.start)
    .some(({ start, end }) => {
      if (end < seenTo && search.context === 0) return false;
      let [from, to] = [start, end - 1];
      for (let more = search.context; more >= 0 && from >= 0; more--)
        from = from > 0 ? text.lastIndexOf("\n", from - 1) : -1;
      for (let more = search.context; more >= 0 && to >= 0; more--) to = text.indexOf("\n", to + 1);
      seenTo = to < 0 ? text.length : to;
      return mayMatch(text.slice(from + 1, seenTo), search);
    });
}

/** Whether a search takes nearly any line, or names what a credential is called or starts with. */
export function mayBeAfterSecret(search: LineSearch | undefined): boolean {
  const isAfter = (parts: readonly string[]): boolean =>
    parts.every(({ length }) => length < 3) || parts.some((part) => SOUGHT.test(part));
  return search?.anyOf.some(isAfter) ?? true;
}

function mayMatch(text: string, { anyOf }: LineSearch): boolean {
  const lower = text.toLowerCase();
  return anyOf.some((parts) => parts.every((part) => lower.includes(part)));
}

/** Whether a part of a file of `NAME=value` lines shows a value that may be a secret. */
export function showsValue(text: string, part: FilePart): boolean {
  const lines = text.replace(/^\ufeff/, "");
  const settings = [...lines.matchAll(ASSIGNMENT)];
  if (part.kind === "variable")
    return settings.some(([, name, value = ""]) => (part.name ?? name) === name && !isPlainValue(value));
  // A line without a name is printed whole.
  const others = lines.replace(ASSIGNMENT, "").split("\n");
  const isRemark = (line: string): boolean =>
    /^\s*(?:#|$)/.test(line) && !(line.replace(/=.*/s, "").match(/[\w+/]{16,}/g) ?? []).some((one) => isGenerated(one));
  return settings.some(([, , value = ""]) => value.includes("\n")) || !others.every(isRemark);
}

/** A port, a switch, a path, or an address without a login. */
function isPlainValue(setting: string): boolean {
  const value = setting.replace(/\s+#.*/, "").trim();
  if (/[$!%^&*?\n]|:[^/]*@|secret|passw|token|key/i.test(value)) return false;
  return value.split(/[^A-Za-z\d]+/).every((word) => PLAIN_WORD.test(word));
}
