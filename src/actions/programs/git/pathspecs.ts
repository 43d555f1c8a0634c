// git matches a pathspec itself, and not as a shell would: `*` crosses folders, and a prefix such as `:/` or `:(icase)`
// changes where and how. So `git rm '*.sql'` deletes `db/migrations/001.sql`. A pathspec is replaced by the files that
// it matches where the index can tell, and otherwise by shapes with holes that cover them all.
import { ANY, FOLDERS, hasHole, NAME, ONE, showGlobs } from "../../../text/holes.ts";
import type { Effects } from "../../command/effects.ts";
import { filterOf } from "../../command/files.ts";
import { textsOf } from "../../command/input-texts.ts";
import type { Use } from "../../command/uses.ts";
import { classOf } from "../../paths/file-types.ts";
import { escapeGlob } from "../../paths/glob.ts";
import { repositoryOf } from "../../paths/repository.ts";
import { PATHSPEC_MAGIC, trackedFiles } from "../../paths/tracked.ts";
import { isInside } from "../../paths/resolve.ts";
import { unquoted } from "../diff.ts";
import { recordDiffedHistory } from "./diffs.ts";

interface Pathspec {
  /** Without its magic. */
  readonly text: string;
  /** The absolute path up to the first name with a wildcard. */
  readonly base: string;
  /** The rest, which is empty if there is no wildcard. */
  readonly glob: string;
  readonly magic: ReadonlySet<string>;
}

const MAX_FILES = 2000;
const MAX_STARS = 3;
const BEYOND_INDEX = [
  "--untracked",
  "--include-untracked",
  "--all",
  "--no-index",
  "--source",
  "--git-dir",
  "--work-tree",
];
const WILDCARD = /[*?[\\]/;

/** The top of the work tree that a command runs in. */
export function workTreeOf({ action: { cwd }, recorder: { folders } }: Effects): string | undefined {
  const found = folders.files && !hasHole(cwd) ? repositoryOf(cwd, folders.files) : undefined;
  return found ?? (isInside(cwd, folders.project) ? folders.project : undefined);
}

/** A command's uses, with each pathspec replaced by what it stands for. */
export function withPathspecs(effects: Effects): readonly Use[] {
  const uses = [...effects.uses, ...usesFromFile(effects), ...usesOfRevisions(effects)];
  const excluded = pathspecsOf(effects, uses).filter(({ magic }) => magic.has("exclude"));
  if (excluded.length > 0) {
    const exclude = excluded.flatMap((spec) => globsWithin(spec, effects.action.cwd));
    effects.filter = { ...filterOf(effects), exclude, excludesOnlyFiles: true };
  }
  const onlyExcludes = excluded.length === uses.filter(({ roles }) => roles.includes("pathspec")).length;
  return uses.flatMap((use) => {
    const { roles, value } = use;
    const as = (text: string): Use => ({ ...use, value: { ...value, text } });
    // The file of `-L :function:file` follows the last colon.
    if (use.option === "-L" && roles.includes("object")) return as(value.text.replace(/.*:/s, ""));
    if (!roles.includes("pathspec") || (roles.includes("object") && /^(?:[^:]+|:\d):/.test(value.text))) return use;
    const spec = parse(effects, value.text);
    if (spec.magic.has("exclude")) return onlyExcludes ? as(".") : [];
    if (spec.glob === "") return value.text.startsWith(":") ? as(spec.base) : use;
    if (roles.includes("list")) return as(spec.base);
    const found = filesOf(effects, spec, excluded) ?? shapesOf(spec);
    // A name such as `[id].ts` also matches itself, and a file may be in the history alone.
    const typed = value.text.startsWith(":") ? `${spec.base}/${spec.glob}` : value.text;
    return [typed, ...found].map(as);
  });
}

/** The names that `ls-files`, `diff --name-only` or `grep -l` may print, one to a line. */
export function printedNames(effects: Effects): string {
  const { action, recorder } = effects;
  const { line, cwd } = action;
  const verb = line.operands[0]?.value.text;
  const dashes = line.flags.find(({ name }) => name === "--")?.position ?? Infinity;
  const first = verb === "grep" && !line.has("-e") && !line.has("-f") ? 2 : 1;
  // Before `--`, an operand may be a revision, which narrows nothing.
  const isPath = (text: string, at: number): boolean =>
    at >= first &&
    (verb === "ls-files" ||
      at >= dashes ||
      /^:|\*/.test(showGlobs(text)) ||
      recorder.folders.files?.kind(recorder.resolve(text, cwd)) !== undefined);
  const specs = line.operands.flatMap(({ value }, at) => (isPath(value.text, at) ? parse(effects, value.text) : []));
  const excluded = specs.filter(({ magic }) => magic.has("exclude"));
  const wanted = specs.filter(({ magic }) => !magic.has("exclude"));
  // A diff names its files from the top of the work tree.
  const from = verb === "ls-files" || verb === "grep" ? cwd : (workTreeOf(effects) ?? cwd);
  if (wanted.length === 0) wanted.push({ text: ".", base: from, glob: "", magic: new Set() });
  const paths = wanted.flatMap(
    (spec) => (verb === "ls-files" || verb === "grep" ? filesOf(effects, spec, excluded) : undefined) ?? shapesOf(spec),
  );
  const relative = (path: string): string => {
    const name = path.startsWith(`${from}/`) ? path.slice(from.length + 1) : path;
    return name.startsWith(NAME) ? `./${name}` : name;
  };
  return paths.flatMap((path) => (path === from ? [] : relative(path))).join("\n");
}

/** Whether an operand narrows a command to some paths. Before `--`, a name that is not on the disk is a revision. */
function isPathspec({ action: { line, cwd }, recorder }: Effects, { roles, value: { text }, index }: Use): boolean {
  if (!roles.includes("pathspec") || index === undefined) return false;
  const dashes = line.args.findIndex((word) => word.text === "--");
  if (dashes >= 0) return index > dashes;
  return /^:|\*/.test(showGlobs(text)) || recorder.folders.files?.kind(recorder.resolve(text, cwd)) !== undefined;
}

/** `git grep a HEAD` searches the whole folder, as it was in that revision, and `git archive` packs it. */
function usesOfRevisions(effects: Effects): Use[] {
  const { action, recorder, uses } = effects;
  const verb = action.line.operands[0]?.value.text;
  if ((verb !== "grep" && verb !== "archive") || !recorder.folders.files?.tracked) return [];
  const operands = uses.filter(({ roles }) => roles.includes("pathspec"));
  const revisions = operands.filter((use) => use.value.text !== "." && !isPathspec(effects, use));
  const [first] = revisions;
  // Even `HEAD` may have a file that the index has lost, as after `git rm --cached`.
  const revision = verb === "archive" ? action.line.operands[1] : first;
  if (revision) recorder.withholdAllow(revision.value.text, "the files of this revision are not known");
  if (verb === "archive") return [];
  return first && revisions.length === operands.length ? [{ ...first, value: { text: "." } }] : [];
}

/** A diff of a folder, or of everything, may print any tracked file there. */
export function recordDiffedFolders(effects: Effects): void {
  const { action, recorder, uses } = effects;
  const { line, cwd } = action;
  const { files } = recorder.folders;
  const verb = line.operands[0]?.value.text;
  const printsDiff =
    line.table.also?.some(({ roles, text }) => roles.includes("read") && text === ".") === true ||
    (verb === "status" && line.has("--verbose")) ||
    verb === "format-patch";
  if (!printsDiff || !files?.tracked) return;
  const operands = uses.filter(({ roles }) => roles.includes("pathspec"));
  if (
    operands.length > 0 &&
    operands.every(({ value }) => /^[^:]+:[^/]/.test(value.text) && !value.text.includes("{"))
  ) {
    const texts = operands.map(({ value }) => value.text).filter((text) => classOf(text) !== "other");
    if (texts.length > 0 && files.diffed) recordDiffedHistory(effects, workTreeOf(effects) ?? cwd, texts, []);
    return;
  }
  const named = operands
    .filter((use) => isPathspec(effects, use))
    .map(({ value }) => recorder.resolve(value.text, cwd));
  const folders = named.filter((path) => !hasHole(path) && files.kind(path) === "folder");
  const filter = { ...(effects.filter ?? filterOf(effects)), skipsIgnored: true, readsTracked: "only" as const };
  for (const folder of named.length > 0 ? folders : [workTreeOf(effects) ?? cwd])
    recorder.file("read", folder, cwd, { owner: action, recursive: true, filter: { ...filter, readsSome: true } });
  const dashes = line.args.findIndex(({ text }) => text === "--");
  const paths = new Set(operands.filter((use) => isPathspec(effects, use)).map(({ index }) => index));
  const words = line.operands.slice(line.subcommands).filter(({ index }) => !paths.has(index));
  const revisions = words.filter(({ index }) => dashes < 0 || index < dashes).map(({ value }) => value.text);
  const specs = line.operands.flatMap(({ index, value }) => (paths.has(index) ? parse(effects, value.text) : []));
  const places = specs.flatMap(({ magic, base }) => (magic.has("exclude") ? [] : base));
  const top = workTreeOf(effects) ?? cwd;
  const isKnown = specs.length > 0 && places.length > 0 && !places.some(hasHole) && !line.has("--follow");
  recordDiffedHistory(effects, top, revisions, isKnown ? places : specs.length > 0 ? [top] : []);
}

/** A filter's globs, from `cwd`, that match nothing but what the pathspec matches. */
function globsWithin({ base, glob, magic }: Pathspec, cwd: string): string[] {
  const isPlain = [...magic].every((word) => ["exclude", "top", "glob"].includes(word));
  if (!isPlain || hasHole(base) || !isInside(base, cwd) || /[[\\{]/.test(glob)) return [];
  const start = escapeGlob(base.slice(cwd.length));
  if (glob === "") return [start, `${start}/**`].filter(Boolean);
  return [`${start}/${magic.has("glob") ? glob : glob.replace(/\*+/g, "*").replace(/^\*/, "**/*")}`];
}

function usesFromFile(effects: Effects): Use[] {
  const { line } = effects.action;
  const roles = line.table.operands.findLast((slot) => slot.roles.includes("pathspec"))?.roles;
  if (!roles) return [];
  const texts = line.valuesOf("--pathspec-from-file").flatMap((file) => textsOf(effects, file));
  // The audit log keeps no text of such a file, so an empty one is taken for one that was not seen.
  const names = texts.flatMap((text) => (text || ANY).split(/\r?\n|\0/)).filter(Boolean);
  const [option, index] = [line.switchedBy, line.args.length];
  return names.map((name) => ({ roles, value: { text: unquoted(name) ?? name }, option, index }));
}

function pathspecsOf(effects: Effects, uses: readonly Use[]): Pathspec[] {
  return uses.flatMap(({ roles, value }) => (roles.includes("pathspec") ? parse(effects, value.text) : []));
}

function parse(effects: Effects, typed: string): Pathspec {
  const { action, recorder } = effects;
  const { line, env } = action;
  const isOn = (name: string): boolean =>
    line.has(`--${name}-pathspecs`) || env.has(`GIT_${name.toUpperCase()}_PATHSPECS`);
  const [prefix = "", long, short = ""] = PATHSPEC_MAGIC.exec(typed) ?? [];
  const magic = new Set(long?.split(","));
  if (short.includes("/")) magic.add("top");
  if (/[!^]/.test(short)) magic.add("exclude");
  if (isOn("icase")) magic.add("icase");
  if (isOn("glob")) magic.add("glob");
  const text = showGlobs(typed.slice(prefix.length));
  const from = magic.has("top") ? (workTreeOf(effects) ?? ANY) : action.cwd;
  const names = text.split("/");
  const isWild = (name: string): boolean =>
    (!magic.has("literal") && WILDCARD.test(name)) || (magic.has("icase") && /\w/.test(name) && !text.startsWith("/"));
  const wild = hasHole(text) ? -1 : names.findIndex(isWild);
  const start = wild < 0 ? text : names.slice(0, wild).join("/");
  return { text, base: recorder.resolve(start || ".", from), glob: wild < 0 ? "" : names.slice(wild).join("/"), magic };
}

/** Undefined where git's index cannot tell, or there are too many. */
function filesOf({ action, recorder }: Effects, spec: Pathspec, excluded: readonly Pathspec[]): string[] | undefined {
  const { line, cwd, earlier } = action;
  const takesUntracked =
    /^(?:add|clean)$/.test(line.operands[0]?.value.text ?? "") || BEYOND_INDEX.some((name) => line.has(name));
  if (takesUntracked || earlier.wrote) return undefined;
  const found = trackedFiles(
    [spec, ...excluded].map(({ magic, text }) => `:(${[...magic].join()})${text}`),
    cwd,
    recorder.folders,
  );
  return found && found.length > 0 && found.length <= MAX_FILES ? found : undefined;
}

function shapesOf({ base, glob, magic }: Pathspec): string[] {
  const everything = `${base}/${FOLDERS}/${NAME}`;
  if (glob === "") return [everything, base];
  const plain = glob.replace(/\*\*\//g, magic.has("glob") ? "*" : "*/").replace(/\[[^\]]+\]?|\?/g, asOne);
  const [start = "", ...parts] = plain.split(/\*+/);
  if (magic.has("icase") || parts.length > MAX_STARS || /[\\[\]]/.test(plain)) return [everything];
  // Each star stays within a name, or crosses folders.
  let shapes = [`${base}/${start}`];
  for (const part of parts) {
    shapes = shapes.flatMap((shape) =>
      shape.endsWith("/")
        ? `${shape}${FOLDERS}/${NAME}${part}`
        : [`${shape}${NAME}${part}`, `${shape}${NAME}/${FOLDERS}/${NAME}${part}`],
    );
  }
  return shapes;
}

/** A bracket that is never closed is text. */
function asOne(piece: string): string {
  return piece === "?" || piece.endsWith("]") ? ONE : piece.replaceAll("?", ONE);
}
