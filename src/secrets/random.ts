// Secrets that are known only by looking generated. Names are made of words, so they change between lower case, upper
// case and digits every four letters or so (`parseHtml5Document`), and a generated key does at every second.
// Hashes, UUIDs and the parts of a path say what a call acts on, and stay.
import type { Span } from "./values.ts";

const RUN = /(?<![\w+/-])[\w+/-]{16,}={0,2}/g;
const HAS_RUN = /[\w+/-]{16}/;
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const WORD = /^(?=.*[aeiouy])(?!.*[^aeiouy]{4})[a-z]{4,}$/i;
const HEX = /^(?=\d*[a-f])[a-f\d]{32,}$/i;
/** Of SHA-1 and SHA-256, which are typed as operands everywhere. */
const HASH_LENGTHS = [40, 64];
const SPEAKS_OF_HASHES =
  /sha|md5|hash|sum\b|digest|commit|etag|uuid|trace|(?:\b|_)(?:git|gh|docker|podman|ids?|rev|ref|base|head)\b/i;
const JUDGED_LENGTH = 256;
/** Digests, and the ids of models' APIs and of GitHub. */
const IDENTIFIER = /^(?:sha\d+-|(?:toolu|srvtoolu|call|msg|req|resp|session|chatcmpl)[_-]|[A-Z]{1,5}_[kl][\w-]{12})/;
/** Slashes that part no folders: those of a URL, as in a webhook's, and those of `sed`'s `s/old/new/`. */
const URL_OR_EDIT = /:\/\/|(?:^|[\s"';])s\//;
const IN_URL_OR_EDIT = new RegExp(`(?:${URL_OR_EDIT.source})[^\\s"']*$`);
/** What follows these in a URL names a document. */
const BEFORE_ID = /\/(?:d|e|folders|files?|design|track|channel)\/$/;
/** Encoded code is still code. */
const RUNS_ENCODED = /base64 -{1,2}[dD]\w{0,6} ?\| ?(?:ba|z)?sh\b|\s-[eE]nc(?:odedCommand)? /;

export function* randomSecrets(text: string): Generator<Span> {
  if (!HAS_RUN.test(text)) return;
  let hasHashes: boolean | undefined;
  let hasUrlOrEdit: boolean | undefined;
  let runsEncoded: boolean | undefined;
  for (const { 0: run, index } of text.matchAll(RUN)) {
    const before = text.slice(Math.max(0, index - 2), index);
    const start = before.endsWith("\\") && run.startsWith("n") ? index + 1 : index;
    const end = index + run.length;
    const isPlace = run.startsWith("/")
      ? !/[="' ]$/.test(before) || run.length < 32
      : start === index && before.endsWith("\\");
    const isFile = /^\.[a-z]{1,5}(?![a-z\d])/.test(text.slice(end, end + 7));
    if (run.includes("/") && (hasUrlOrEdit ??= URL_OR_EDIT.test(text)))
      yield* generatedSegments(text, run, index, isFile);
    if (isPlace || isFile) continue;
    const found = text.slice(start, end);
    if (HEX.test(found)) {
      const isAssigned = before.includes("=");
      if ((!isAssigned && HASH_LENGTHS.includes(found.length)) || (hasHashes ??= SPEAKS_OF_HASHES.test(text))) continue;
    } else if (!isGenerated(found)) continue;
    if (!(runsEncoded ??= RUNS_ENCODED.test(text))) yield { start, end };
  }
}

function* generatedSegments(text: string, run: string, index: number, isFile: boolean): Generator<Span> {
  for (const { 0: segment, index: offset } of run.matchAll(/[^/]{16,}/g)) {
    if (!isGenerated(segment) || (isFile && offset + segment.length === run.length)) continue;
    const start = index + offset;
    const before = text.slice(Math.max(0, start - JUDGED_LENGTH), start);
    if (IN_URL_OR_EDIT.test(before) && !BEFORE_ID.test(before)) yield { start, end: start + segment.length };
  }
}

/** Words that are run together have more vowels than chance gives, and fewer rare letters. */
function isUnspeakable(text: string): boolean {
  const share = (letters: RegExp): number => (text.match(letters)?.length ?? 0) / text.length;
  return new Set(text).size >= 10 && /[^aeiouy]{4}/.test(text) && share(/[aeiou]/g) - share(/[jkqvwxz]/g) < 0.1;
}

function isGenerated(whole: string): boolean {
  const text = whole.slice(0, JUDGED_LENGTH);
  if (/^[a-z]+$/.test(text)) return isUnspeakable(text);
  if (!/[A-Z\d]/.test(text) || IDENTIFIER.test(text)) return false;
  const parts = text.split(/[_+/=-]/).filter((part) => !/^(?:0x)?[a-f\d]*$|^[\dTZ]+$/i.test(part));
  const isMixed = /[a-z]/.test(text) && /[A-Z]/.test(text);
  if (!parts.some((part) => part.length >= (isMixed ? 9 : 16))) return false;
  // A path or a branch has a folder with a plain name.
  if (text.includes("/") && text.split("/").some((part) => /^[a-z_-]{3,}$/.test(part))) return false;
  const pieces = parts.join(" ").match(PIECE) ?? [];
  const length = pieces.join("").length;
  const inWords = pieces.filter((piece) => WORD.test(piece)).join("").length;
  return length >= 14 && inWords < length * 0.4 && length / pieces.length < (isMixed ? 2.9 : 3.6);
}
