// Secrets that are known by their own shape.
import { holdingAny, looksRandom, matchAt, type Span, type SecretValueReader } from "./values.ts";

/** Every token and webhook holds one of these. */
const STARTS =
  `ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ npm_ hf_ gsk_ r8_ phx_ phs_ pha_ phr_ sbp_ sb_secret_ _v1_ shpat_ shpss_
shpca_ ntn_ lin_api_ k_live k_test whsec sntry glsa figd dckr_pat ATATT3 sk- glpat- glrt- gldt- glptt- xox xapp- xai- pplx-
tvly- pypi- GOCSPX- tskey- AGE- AKIA ASIA AIza dapi ya29. hvs. SG. eyJ :AA hooks.slack /webhooks/`
    .replaceAll("\n", " ")
    .split(" ");
export const TOKENS = [
  /(?:gh[pousr]|github_pat|npm|hf|gsk|r8|ph[xsar]|sbp|sb_secret|do[opr]_v1|shp(?:at|ss|ca)|ntn|lin_api)_\w{20,}/,
  /(?:[sr]k_(?:live|test)|whsec|sntry[su]|glsa|figd|dckr_pat|ATATT3)_?[\w=+-]{16,}/,
  /(?:sk|gl(?:pat|rt|dt|ptt)|xox[abeprs]|xapp|xai|pplx|tvly|pypi|GOCSPX|tskey|AGE-SECRET-KEY)-[\w-]{16,}/,
  /A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{35}|dapi[a-f\d]{32}|(?:ya29|hvs)\.[\w-]{20,}|SG\.[\w-]{22}\.[\w-]{43}/,
  /eyJ[\w-]{8,}\.[\w-]{2,}\.[\w-]*|(?:bot)?\d{8,10}:AA[\w-]{33}/,
];
const WEBHOOK = /(?:hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}|discord\.com\/api\/webhooks\/\d{1,20})\/([\w-]+)/g;
const USER_INFO = /:\/\/([^\s/?#\\@:"']{0,256})(:(?:[^\s/?#\\"']{1,1024}|(?!\d*[/?#])[^\s\\"'@]{1,256}))?@/g;
const KEY_START = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s{1,80}[A-Z][\w-]{1,20}: .{1,80}){0,4}/g;
const LINE_BREAK = /(?:\s|\\{1,2}[rn]|["',+]\s|["']){0,80}/y;

let anyToken: RegExp | undefined;

const holdsStart = holdingAny(STARTS);

export function hintsAtShape(text: string): boolean {
  return (
    mayHoldToken(text) ||
    (text.includes("@") && (text.includes("://") || text.includes("@tcp("))) ||
    text.includes("PRIVATE KEY")
  );
}

function mayHoldToken(text: string): boolean {
  return text.length >= 20 && holdsStart(text);
}

export function* shapedSecrets(values: SecretValueReader): Generator<Span> {
  const { text } = values;
  if (mayHoldToken(text)) yield* tokens(text);
  if (text.includes("://") && text.includes("@")) yield* userInfo(values);
  if (text.includes("@tcp(")) yield* goPasswords(values);
  if (text.includes("PRIVATE KEY")) yield* privateKeys(text);
}

function* tokens(text: string): Generator<Span> {
  anyToken ??= new RegExp(
    String.raw`(?:(?<![\w-])|(?<=\\n|:-))(?:${TOKENS.map(({ source }) => source).join("|")})`,
    "g",
  );
  for (const { 0: token, index } of text.matchAll(anyToken)) {
    // `sk-learn-compatible-estimator` and `npm_config_update_notifier` are words.
    if (/[A-Z\d]\w{7}|\w{7}[A-Z\d]/.test(token)) yield { start: index, end: index + token.length };
  }
  if (!text.includes("hooks")) return;
  for (const { 0: all, 1: key = "", index } of text.matchAll(WEBHOOK))
    yield { start: index + all.length - key.length, end: index + all.length };
}

function* userInfo(values: SecretValueReader): Generator<Span> {
  for (const { 0: all, 1: user = "", 2: password, index } of values.text.matchAll(USER_INFO)) {
    const start = index + "://".length;
    if (/^[\w-]{20,}$/.test(user) && looksRandom(user)) yield { start, end: start + user.length };
    const value = password && values.at(start + user.length + 1, index + all.length - 1);
    if (value) yield value;
  }
}

/** Go's connection strings have no scheme: `user:password@tcp(host)/name`. */
function* goPasswords(values: SecretValueReader): Generator<Span> {
  for (const { 0: all, index } of values.text.matchAll(/:[^\s:"'/]{1,256}(?=@tcp\()/g)) {
    const value = values.at(index + 1, index + all.length);
    if (value) yield value;
  }
}

/** Line by line, since what stands between the markers need not be a key. */
function* privateKeys(text: string): Generator<Span> {
  for (const { 0: marker, index } of text.matchAll(KEY_START)) {
    for (let at = index + marker.length; ;) {
      const start = at + (matchAt(LINE_BREAK, text, at)?.length ?? 0);
      const line = matchAt(/[A-Za-z\d+/=]+/y, text, start) ?? "";
      if (!/[A-Z=]/.test(line)) break;
      at = start + line.length;
      if (line.length < 40 && !matchAt(/[\s\\rn"',+]{0,80}(?:-----END|=\S{4}\s)/y, text, at)) break;
      yield { start, end: at };
    }
  }
}
