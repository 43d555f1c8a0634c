// Secrets that are known by the name before them: variables, options, headers, query parameters and keys.
import {
  holdingAny,
  looksRandom,
  matchAt,
  onlyRefers,
  SecretValueReader,
  type Span,
  type Candidate,
} from "./values.ts";

/** Under a `sure` name any value is a secret. Under a `maybe` name it has to look like one. */
export type Kind = "sure" | "maybe" | "authorization" | "cookie";

const HINTS = [
  "pass",
  "pwd",
  "secret",
  "token",
  "key",
  "credential",
  "auth",
  "cookie",
  "sig",
  "bearer",
  "salt",
  "appid",
  "identified ",
];
/** These are also parts of common words, as in `file_path` and `mapping`. */
const SHORT_HINT = /(?:pw|_pat|pin|otp)(?![a-z])/;
const holdsHint = holdingAny(HINTS);
const NAME_END = /(?:pass|pwd|secret|token|key|credential|auth|cookie|sig|bearer|pw|_pat|salt|pin|otp|appid)[\w.-]*/gi;
/** SQL, `.netrc` and prose put only spaces before a password. */
const PHRASE =
  /\b(?:(?:IDENTIFIED (?:WITH \w{1,40} )?BY|(?:USER|ROLE) [^\n;]{1,120}? PASSWORD) (?=\\?')|login \S{1,80}\s{1,8}password (?=\S{6})|password is:? (?=\S{0,40}[\d!@#%^&*]))/gi;
/** A tool may hand a field to a shell. */
const RUNS = /\$[({]|[<>]\(|[`\n]|\/\.\.|[;|&<>]\s|\s[-;|&<>/~]/;
const SQL_LITERAL = /'(?!"')[^'\n;|]{1,256}'/y;
const MAX_NAME = 80;
const QUALIFIERS = /(?:_(?:prod|production|staging|dev|test|live|local|old|new|base|value|b64)|_?\d)+$/;
const SURE =
  /(?:pass(?:word|wd|phrase)|secret|(?:api|secret|access|private|master|account|signing|encryption)_?key)$|_p(?:ass|wd|w|at)$|(?:ssh|db|store|require)pass$/;
const MAYBE =
  /token$|(?:^|_)(?:pass|pwd|pw|pin|otp|salt|appid|auth|credentials?|sig|signature|key|secrets|tokens|api_keys)$/;
const NOT_SECRET =
  /(?:^|_)(?:no|max|ask|use|has|is|show|reset|page|next|continuation|first|second|public|primary|foreign|sort|partition|cache|idempotency|object|s3|issue|project)_(?:pass|password|token|key)$/;
const SEPARATOR = /(?:\\{0,3}["']]?)?[ \t]{0,20}(?::=|=>|=(?![=~])|:(?!:))[ \t]{0,20}/y;
const SCHEME = /\\?["']?(?:(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|digest|oauth|ssws) {1,4})?/iy;
const KEYWORD = /^(?:true|false|yes|no|on|off|null|none|nil|undefined|str|string|bool|boolean|any|required|\d{1,3})$/i;

export function hintsAtName(text: string): boolean {
  const lower = text.toLowerCase();
  return holdsHint(lower) || SHORT_HINT.test(lower);
}

export function* namedSecrets(values: SecretValueReader): Generator<Span> {
  const { text } = values;
  // One of these stands between every name and its value. Most paths have none.
  if (![" ", "=", ":"].some((sign) => text.includes(sign)) || !hintsAtName(text)) return;
  // Compiling this regex takes a hook process half a millisecond.
  const lower = text.toLowerCase();
  const phrases = lower.includes("password") || lower.includes("identified ") ? text.matchAll(PHRASE) : [];
  for (const { 0: lead, index } of phrases) {
    const start = index + lead.length;
    const literal = matchAt(SQL_LITERAL, text, start);
    const value =
      literal && !RUNS.test(literal) ? { start: start + 1, end: start + literal.length - 1 } : values.at(start);
    if (value && !onlyRefers(text.slice(value.start, value.end))) yield value;
  }
  let done = 0;
  for (const { 0: ending, index } of text.matchAll(NAME_END)) {
    if (index < done) continue;
    let start = index;
    while (start > 0 && index - start < MAX_NAME && /[\w.-]/.test(text.charAt(start - 1))) start--;
    for (const span of secretsAfter(values, start, index + ending.length)) {
      done = span.end;
      yield span;
    }
  }
}

/** For a JSON value, whose end is known. */
export function fieldSecret(name: string, text: string): Span[] {
  const kind = hintsAtName(name) ? kindOf(name) : undefined;
  if (kind === undefined || text === "" || KEYWORD.test(text) || onlyRefers(text)) return [];
  if (kind === "cookie") return [...cookies(new SecretValueReader(text), 0)];
  if (kind === "authorization") return credentials(new SecretValueReader(text), 0);
  if (kind === "maybe" && !(isToken(name) ? fitsToken(name, text) : isKey(text))) return [];
  const value = RUNS.test(text) ? new SecretValueReader(text).at(0) : { start: 0, end: text.length };
  return value ? [value] : [];
}

/** For a whole word, which a variable, an option or a header of this name is given. */
export function isSecretOf(name: string, value: string): boolean {
  const kind = nameKind(name);
  if (kind === undefined || KEYWORD.test(value)) return false;
  return kind !== "maybe" || (isToken(name) ? value.length >= 4 : isKey(value));
}

export function nameKind(name: string): Kind | undefined {
  // A setting's name may go on to say what it is for, as `pypi-token.main` does.
  return hintsAtName(name) ? (kindOf(name) ?? (/^[\w-]+-token\./.test(name) ? "sure" : undefined)) : undefined;
}

function kindOf(name: string): Kind | undefined {
  if (name.length > MAX_NAME) return undefined;
  const spelled = name.replace(/(?<=[a-z])(?=[A-Z])|[.-]+/g, "_").toLowerCase();
  const words = spelled.replace(QUALIFIERS, "");
  if (NOT_SECRET.test(words)) return undefined;
  if (words.endsWith("authorization")) return "authorization";
  if (/(?:^|_)cookie$/.test(words)) return "cookie";
  if (SURE.test(words) || name === "Pwd") return "sure";
  return MAYBE.test(words) ? "maybe" : undefined;
}

function isToken(name: string): boolean {
  return /(?:token|credentials?|pass|pw|otp|salt|^pin|^x-auth)$/i.test(name);
}

/** Only a password may have spaces. */
function fitsToken(name: string, text: string): boolean {
  return text.length >= (name === "pin" ? 4 : 6) && (!/\s/.test(text) || /pw|pass|auth/i.test(name));
}

/** A bare `key` is mostly a name in a table, such as `PROJ-1234` or `user:42`. */
function isKey(text: string): boolean {
  return (
    text.length >= 16 &&
    /^[\w+/=-]+$/.test(text) &&
    /[A-Za-z\d]{12}/.test(text) &&
    (looksRandom(text) || /^[a-z]{20,}$/.test(text))
  );
}

function secretsAfter(values: SecretValueReader, start: number, end: number): Iterable<Span> {
  const { text } = values;
  const name = text.slice(start, end);
  if (name === "Bearer" && text[end] === " ") return credentials(values, start).filter(({ text }) => looksRandom(text));
  const isOption = name.startsWith("-") || /^(?:aws_\w+|\S*_authToken|requirepass)$/.test(name);
  const separator = matchAt(SEPARATOR, text, end) ?? (isOption ? matchAt(/ {1,20}(?!-)/y, text, end) : undefined);
  const kind = separator === undefined ? undefined : kindOf(name);
  if (separator === undefined || kind === undefined) return [];
  // In `PASSWORD= reboot` the value is empty, and `PASS: …` is a test's result.
  if (/^=\s/.test(separator) || (name === "PASS" && separator.startsWith(":"))) return [];
  const at = end + separator.length;
  if (kind === "cookie") return cookies(values, at);
  if (kind === "authorization") return credentials(values, at);

  const before = text.charAt(start - 1);
  const inQuery = separator === "=" && (before === "?" || before === "&");
  const value = values.at(at);
  if (!value || KEYWORD.test(value.text) || before === "$" || isExpansion(text, start, value)) return [];
  // These name a secret that is kept elsewhere.
  if (name === "--secret" && (value.text.startsWith("id=") || text.startsWith("gcloud "))) return [];
  const isSetting = isOption || inQuery || (separator === "=" && name === name.toUpperCase()) || /^x-/i.test(name);
  if (kind === "maybe")
    return (isToken(name) ? isSetting || isLiteralKey(text, value) : isKey(value.text)) ? [value] : [];
  return isSetting || value.quoted || isLiteral(text, value, separator) ? [value] : [];
}

/** As in `${PASSWORD:?missing}`. A default, after `:-`, is a secret. */
function isExpansion(text: string, nameStart: number, value: Candidate): boolean {
  return text.endsWith("${", nameStart) && /^[?+\d]/.test(value.text);
}

function isLiteralKey(text: string, value: Candidate): boolean {
  return looksRandom(value.text) && (value.quoted || isLiteral(text, value, "="));
}

/** Tells `password=hunter2` and `password: hunter2` from program code and from prose. */
function isLiteral(text: string, value: Candidate, separator: string): boolean {
  const next = text.charAt(value.end);
  const isExpression = next === "(" || next === "[" || /^[A-Za-z_]+(?:\.[A-Za-z_]\w*)+$/.test(value.text);
  const isPrefix = /^[NEbfru]$/.test(value.text) && /["']/.test(next);
  if (isExpression || isPrefix) return false;
  if (!/^[A-Za-z_]+$/.test(value.text)) return true;
  if (separator === "=") return next !== ")" && next !== ",";
  const endsLine = matchAt(/[ \t]{0,20}(?:[\r\n"'\\]|$)/y, text, value.end) !== undefined;
  return endsLine && (separator.startsWith(":") || kindOf(value.text) === undefined);
}

function credentials(values: SecretValueReader, at: number): Candidate[] {
  const scheme = matchAt(SCHEME, values.text, at) ?? "";
  const value = values.at(at + scheme.length);
  return value && (scheme.endsWith(" ") || looksRandom(value.text)) ? [value] : [];
}

function* cookies(values: SecretValueReader, start: number): Generator<Span> {
  let name = matchAt(/\\?["']?[\w.-]{1,80}=/y, values.text, start);
  for (let at = start; name !== undefined; name = matchAt(/; ?[\w.-]{1,80}=/y, values.text, at)) {
    at += name.length;
    const value = /["']/.test(values.text.charAt(at)) ? undefined : values.at(at);
    if (value) yield value;
    at = value?.end ?? at;
  }
}
