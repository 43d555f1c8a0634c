// What a read shows of the secrets in its files. A search prints only some lines, and its pattern is never run to find
// out which: `grep -rA2 'api_?key\|^user:' .` needs `api` and `key`, or else `user:`, within two lines of the secret.
import { isFileAction, type Action, type FileAction, type RunAction } from "../../actions/action.ts";
import { baseName, isInside, parentOf } from "../../actions/paths/resolve.ts";
import type { LineSearch } from "../../program/call.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { ActionView, Evaluation } from "../evaluation.ts";
import { realPathOf } from "./path-readings.ts";

const FOUND = {};
const NAMED = {};
const REARRANGES = {};
const SEARCHER = /^(?:r?grep|rg|git grep)$/;
const CONTEXT = /^--(?:after-|before-)?context$/;
/** With these, a line is printed that the pattern does not match, or the pattern is not all that there is to know. */
const WIDENING =
  /^(?:--(?:invert-match|file|null-data|multiline|passthru|not|function-context|show-function|encoding)|-f|-\d+|-NUM)$/;
const OPTIONAL_GROUP = /\\?\((?:[^()\\]|\\[^()|])*\\?\)(?:\\?[?*]|\\?\{[\d,]*\\?\})/g;
/** A class, an escape, a count, a character that may be left out, or a sign with a meaning. */
const NOT_LITERAL =
  /\[\^?\]?(?:\[:\w+:\]|(?!\[:\w+:\])[^\]])*\]|\\[xpPuUcNo\d]\{?\w*\}?|\\?\{[\d,]*\\?\}|\\[^|]|[^|\\](?=\\?[?*{])|[.^$*+?(){}[\]]|[^ -~\n]/g;
/** To grep this class ends at the `\]`, and to ripgrep it goes on. */
const UNSURE_CLASS = /(?<!\\)\[[^\]]*\\\]/;
const SETTINGS_NAME = /^\.env(?:\.|$)/;
/** What lies in these is served, shipped, or taken for made up. */
const OPEN_FOLDER =
  /\/_*(?:public|static|www|wwwroot|htdocs|html|assets|site|docs|dist|build|out|vendor|target|\.?venv|node_modules|site-packages|testdata|fixtures?|tests?|specs?|e2e|mocks?)_*(?:\/|$)/i;
const SAMPLE_NAME = /\.(?:example|sample|template|dist|defaults|schema|ts|pub)$/i;

/** The files below the call's reads that were seen to show a secret. */
export function foundSecrets(evaluation: Evaluation): Set<string> {
  return evaluation.once(FOUND, () => new Set<string>());
}

/** What is known so far of the files that the call's reads name. One that is too large to tell has `undefined`. */
function namedSecrets(evaluation: Evaluation): Map<FileAction, boolean | undefined> {
  return evaluation.once(NAMED, () => new Map<FileAction, boolean | undefined>());
}

/** With `ANY` for the path below, the view supposes a secret there. */
export function isSecret({ evaluation, below }: ActionView, action: FileAction): boolean {
  if (below !== undefined) return below === ANY || foundSecrets(evaluation).has(below);
  const { folders } = evaluation;
  const known = namedSecrets(evaluation);
  if (!known.has(action) && folders.files?.keepsSecret) {
    const file = realPathOf(action, folders);
    known.set(action, !hasHole(file) && folders.files.keepsSecret(file, searchOf(action, evaluation)));
  }
  return known.get(action) === true;
}

/** Whether a rule has asked about the file, and it was too large to tell. */
export function isUntold(action: FileAction, evaluation: Evaluation): boolean {
  const known = namedSecrets(evaluation);
  return known.has(action) && known.get(action) === undefined;
}

/** Undefined where any line may be shown. */
export function searchOf({ owner }: FileAction, { call, analysed }: Evaluation): LineSearch | undefined {
  if (owner) return searchOfCommand(owner);
  const { tool, input = {} } = analysed.builtIn ?? call;
  if (tool !== "Grep" || typeof input.pattern !== "string") return undefined;
  if (input.output_mode === "files_with_matches" || input.output_mode === "count") return { anyOf: [], context: 0 };
  const contexts = ["-A", "-B", "-C", "context", "before", "after"].map((key) => input[key] ?? 0);
  return input.multiline ? undefined : searchFor([input.pattern], contexts);
}

function searchOfCommand({ line, usualName }: RunAction): LineSearch | undefined {
  const { flags, operands, subcommands } = line;
  if (!SEARCHER.test(usualName === "git" ? line.table.path : usualName) || line.open || line.unlisted) return undefined;
  if (flags.some(({ name }) => WIDENING.test(name))) return undefined;
  const given = flags.filter(({ option }) => option?.roles.includes("pattern")).map(({ value }) => value?.text ?? ANY);
  const contexts = flags.filter(({ name }) => CONTEXT.test(name)).map(({ value }) => value?.text);
  return searchFor(given.length > 0 ? given : [operands[subcommands]?.value.text ?? ANY], contexts);
}

function searchFor(patterns: readonly string[], contexts: readonly unknown[]): LineSearch | undefined {
  const context = Math.max(0, ...contexts.map(Number));
  const all = patterns.join("\n");
  if (!(context <= 1000) || all.length > 2000 || hasHole(all) || UNSURE_CLASS.test(all)) return undefined;
  const needed = all
    .replace(/\(\?(?::|i\))/g, (start) => (start.endsWith(":") ? "(" : ""))
    .replace(OPTIONAL_GROUP, ".");
  if (/\(\?|\)\\?[?*{]/.test(needed)) return undefined;
  const choices = needed.replace(NOT_LITERAL, "\0").toLowerCase();
  return { anyOf: choices.split(/\\?\||\n/).map((choice) => choice.split("\0").filter(Boolean)), context };
}

/** Whether the read only gives a `.env` file another such name beside it, as `mv .env .env.bak` does. */
export function staysSettings({ owner, path }: FileAction, { folders }: Evaluation): boolean {
  if (!owner || !/^(?:mv|cp)$/.test(owner.usualName) || !SETTINGS_NAME.test(baseName(path))) return false;
  const [copy, ...others] = owner.paths.filter(
    (one) => one.kind === "write" && !one.path.endsWith(`/${baseName(path)}`),
  );
  if (!copy || others.length > 0 || owner.line.operands.length !== 2 || hasHole(copy.path)) return false;
  const isBeside = parentOf(copy.path) === parentOf(path) && copy.linked === undefined;
  const isNew = folders.files !== undefined && folders.files.kind(copy.path) === undefined;
  return isBeside && isNew && SETTINGS_NAME.test(baseName(copy.path)) && !SAMPLE_NAME.test(copy.path);
}

/** Whether the call only moves or copies folders within the project. Their files keep their names, and so stay guarded. */
export function keepsNames({ recursive, owner }: FileAction, evaluation: Evaluation): boolean {
  const { folders, analysed } = evaluation;
  const isHarmless = (action: Action): boolean => {
    if (action.kind === "run") return /^(?:mv|cp|mkdir|cd|ls|echo)$/.test(action.usualName);
    if (!isFileAction(action)) return action.kind === "print";
    const path = realPathOf(action, folders);
    if (hasHole(path) || !isInside(path, folders.project)) return false;
    if (action.kind === "read") return folders.files?.kind(path) === "folder";
    return action.kind !== "write" || !OPEN_FOLDER.test(path.slice(folders.project.length));
  };
  return recursive && owner !== undefined && evaluation.once(REARRANGES, () => analysed.actions.every(isHarmless));
}
