import { hasOperand } from "../../catalog/parse-table.ts";
import { ANY, hasHole, STAR } from "../../text/holes.ts";
import type { FileAction, FileFilter, RunAction } from "../action.ts";
import { Content, NO_CONTENT, putInto } from "../content.ts";
import { joinProvenance, type TracedText } from "../invocation.ts";
import { remoteLocation } from "../network/address.ts";
import { globsOfTypes } from "../paths/file-types.ts";
import { linksFollowed } from "../paths/links-among.ts";
import type { Look } from "../paths/look-below.ts";
import { realPath } from "../paths/real-path.ts";
import { baseName, expandHome, isDescriptor, isInside, parentOf } from "../paths/resolve.ts";
import type { FileUse } from "../recorder.ts";
import { changeOfCopy, changeOfWrite } from "./changes.ts";
import type { Effects } from "./effects.ts";
import { inFile } from "./passed-on.ts";
import type { Use } from "./uses.ts";

const STANDARD_INPUT = /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/0)$/;
const FILE_IN_DATA = /^(?:[^=@]*=?@|[^=]*=<|(?:[^=]*=)?fileb?:\/\/)([^;]*)/;
const READ_ONLY_MOUNT = /(?:^|[:,])(?:ro|readonly)(?:=true|=1)?(?:,\w+)?$|,(?:ro|readonly),/;
/** In curl's `--form`: the file of `;headers=@a`, and each one in `name=@a,b`. A name may be in quotes. */
const FILE_IN_FORM =
  /(?:;\s*headers=[@<]|^[^=]*=[@<](?=["\s])|(?<=^[^=]{0,256}=@.{0,4096}),)\s*(?:"((?:[^"\\]|\\.)*)"|([^;,]*))/gis;
const WILDCARD = /[*?{]/;
const MAX_COPIES = 2000;
const MAX_NAMED_COPIES = 64;

/** Records the files that a command's table says it uses, and returns what it reads, in order. */
export function recordFiles(effects: Effects): TracedText[] {
  const { action, recorder } = effects;
  const contents: TracedText[] = [];
  const sources: Use[] = [];
  const targets: Use[] = [];
  for (const use of effects.uses) {
    const { roles } = use;
    if (roles.includes("remote") && remoteLocation(use.value.text)) {
      if (!roles.includes("target")) sources.push(use);
      continue;
    }
    if (roles.includes("target")) {
      targets.push(use);
      continue;
    }
    for (const path of pathsInside(use, action.line.table.urlRanges)) readFile(effects, path);
    if (action.line.table.argumentFiles && use.index !== undefined && use.value.text.startsWith("@")) {
      readFile(effects, use.value.text.slice(1));
      recorder.withholdAllow(use.value.text, "the file holds more arguments");
      continue;
    }
    const named = pathIn(use);
    if (named === undefined) continue;
    // The shell leaves the `~` in `file://~/a` and `--key=~/a` alone, but many programs do not.
    const path = use.index === undefined || roles.includes("data") ? expandHome(named, recorder.folders.home) : named;
    if (use.index !== undefined) sources.push(use);
    const tree = roles.includes("tree") || (use.index !== undefined && isRecursive(effects));
    if (roles.includes("read") || roles.includes("data") || roles.includes("object")) {
      contents.push(readFile(effects, path, tree));
    }
    if (roles.includes("read") && (use.index !== undefined || roles.includes("write")) && path !== "-" && path !== "")
      recordSources(effects, path, roles.includes("write"));
    if (roles.includes("names")) {
      const listed = readFile(effects, path)
        .text.split(/[\n\0]/)
        .filter(Boolean);
      for (const name of listed) readFile(effects, name === "-" ? ANY : name, true);
    }
    if (path === "-" || path === "") continue;
    if (action.line.table.expands && use.index !== undefined && WILDCARD.test(path) && !path.startsWith("!"))
      recordPattern(effects, path, roles.includes("write"));
    const beside = use.index !== undefined && roles.includes("read") ? action.line.table.beside : undefined;
    if (beside) {
      const name = beside === "-" ? path.replace(/(?<=[^/])\.\w+$/, "") : path + beside;
      const kind = tree ? recorder.folders.files?.kind(recorder.resolve(path, action.cwd)) : "file";
      const written = change(effects, "write", kind === "file" ? name : path, use, kind !== "file");
      recorder.store(written.path, { text: ANY, provenance: effects.provenance }, false);
    }
    if (roles.includes("list")) recorder.file("list", path, action.cwd, { owner: action, recursive: tree });
    if (roles.includes("mode")) change(effects, "write", path, { ...use, change: "add" }, tree).content = NO_CONTENT;
    if (roles.includes("delete"))
      change(effects, "delete", path, { ...use, change: roles.includes("read") ? "move" : "delete" }, tree);
    if (roles.includes("write") && !(roles.includes("mount") && READ_ONLY_MOUNT.test(use.value.text))) {
      const passesInput = action.line.table.prints?.kind === "input" && !roles.includes("read");
      const text = (passesInput ? effects.invocation.stdin?.text : undefined) ?? ANY;
      const append = passesInput && (action.line.has("--append") || action.line.has("-a"));
      const source = (passesInput ? effects.invocation.stdin : undefined) ?? { text };
      const written = change(effects, "write", path, { ...use, change: changeOfWrite(effects, use) }, tree);
      if (action.line.table.formats && roles.includes("read")) continue;
      recorder.put(written, { text, provenance: inFile(effects) }, append, source);
      if (roles.includes("blank")) written.content = NO_CONTENT;
    }
  }
  for (const target of targets) recordCopies(effects, target, sources);
  return contents;
}

/** Which of its sources a formatter or linter reads and changes depends on its settings, so each use is only possible. */
function recordSources(effects: Effects, typed: string, writes: boolean): void {
  const { action, recorder } = effects;
  const { table } = action.line;
  if (!table.sources) return;
  const path = recorder.resolve(typed, action.cwd);
  const { project, files } = recorder.folders;
  const folder = table.wholeProject && isInside(path, project) ? project : path.replace(/\/\.\.\.$/, "");
  if (files?.kind(folder) === "folder") recordSome(effects, folder, sourceFilter(action), writes);
}

function recordSome({ action, recorder }: Effects, folder: string, filter: FileFilter, writes: boolean): void {
  const use = { possible: true, recursive: true };
  recorder.file("read", folder, action.cwd, { ...use, filter: { ...filter, readsSome: true } });
  if (writes) recorder.file("write", folder, action.cwd, { ...use, filter });
}

/** A pattern that the program expands itself, as in `prettier 'src/*.{ts,md}'`. Its inner folders count as any folder. */
function recordPattern(effects: Effects, pattern: string, writes: boolean): void {
  const { action, recorder } = effects;
  const start = pattern.lastIndexOf("/", pattern.search(WILDCARD)) + 1;
  const rest = pattern.slice(start);
  if (/\.\.|[{,][/~]/.test(rest)) recorder.withholdAllow(pattern, "the pattern may leave its folder");
  const name = /(?:^|\/)([^/(){}]*(?:\{[^/(){}]*\})?)(?<!\*|^|\/)$/.exec(rest)?.[1];
  const filter = sourceFilter(action, name === undefined ? undefined : /\/|\*\*/.test(rest) ? [name] : [name, "!*/"]);
  recordSome(effects, pattern.slice(0, start) || ".", filter, writes);
}

function sourceFilter({ line: { table } }: RunAction, wanted?: readonly string[]): FileFilter {
  const { sources = [], skips = [] } = table;
  const endings = sources.filter((word) => !word.startsWith("!")).map((ending) => `*.${ending}`);
  const skipped = sources.filter((word) => word.startsWith("!"));
  return filterFrom([...(wanted ?? endings), ...skipped, "!.git/"], false, skips.includes("ignored"));
}

function isRecursive(effects: Effects): boolean {
  return effects.action.line.table.recursive === true;
}

/** The further files that curl finds inside one value. */
function pathsInside({ roles, option, value: { text } }: Use, hasRanges = false): string[] {
  if (option === "--form" && roles.includes("data")) {
    const first = /^[^=]*=@([^;,"]+),/.exec(text)?.[1] ?? [];
    const others = [...text.matchAll(FILE_IN_FORM)];
    return others.map(([, quoted, bare = ""]) => quoted?.replace(/\\(["\\])/g, "$1") ?? bare.trim()).concat(first);
  }
  if (!hasRanges) return [];
  if (roles.includes("url")) return text.startsWith("@") ? [text.slice(1)] : [];
  if (option !== "--upload-file" || !/[{[]/.test(text)) return [];
  return withoutBraces(text).map((path) => path.replace(/[{[].*[}\]]/s, ANY));
}

function pathIn({ roles, value: { text } }: Use): string | undefined {
  if (roles.includes("data"))
    return text.startsWith(ANY) ? undefined : FILE_IN_DATA.exec(text)?.[1]?.replace(/^"(.*)"$/, "$1");
  if (roles.includes("pair")) return text.slice(text.indexOf("=") + 1);
  if (roles.includes("mount")) return mountedPath(text, roles.includes("read"));
  if (roles.includes("object")) return text.replace(/^(?::\d)?[^:]*:(?![\\/])/, "");
  return text;
}

/** A source that is a bare name is a volume, and so is a place without a source. An output may be a plain path. */
function mountedPath(text: string, isSource: boolean): string | undefined {
  if (/^[\w-]+=/.test(text)) {
    return /(?:^|,)type=volume(?:,|$)/.test(text) ? undefined : /(?:^|,)(?:src|source|dest)=([^,]*)/i.exec(text)?.[1];
  }
  if (!isSource) return text;
  const source = /^(?:[a-z]:(?=[\\/].*:))?[^:]*(?=:)/i.exec(text)?.[0] ?? (hasHole(text) ? text : undefined);
  return source === undefined || /^\w[\w.-]*$/.test(source) ? undefined : source;
}

/** Records a read, and returns what is known of the content. */
export function readFile(effects: Effects, path: string, recursive = false): TracedText {
  const { action, recorder, invocation } = effects;
  if (path === "-" || path === "") return invocation.stdin ?? { text: ANY };
  const filter = recursive ? (effects.filter ??= filterOf(effects)) : undefined;
  const read = recorder.file("read", path, action.cwd, { owner: action, recursive, filter });
  if (STANDARD_INPUT.test(read.path)) return invocation.stdin ?? { text: ANY };
  const content = recorder.written.dataIn(read.path);
  const actions = isDescriptor(read.path) ? [] : [read];
  effects.provenance.actions.push(...actions);
  effects.absorbContent(content);
  if (recursive) readBelow(effects, read);
  return { text: content?.text ?? ANY, provenance: joinProvenance(actions, [content]) };
}

function readBelow(effects: Effects, folder: FileAction): void {
  const { action, recorder } = effects;
  const { files } = recorder.folders;
  for (const content of recorder.written.contentsBelow(folder.path)) effects.absorbContent(content);
  if (!files || !action.line.table.follows || hasHole(folder.path)) return;
  const { filter } = folder;
  const found = linksFollowed(folder.path, filter, action.cwd, recorder.folders, recorder.looksAt(files));
  for (const link of found.paths) {
    effects.provenance.actions.push(
      recorder.file("read", link, action.cwd, { owner: action, recursive: true, filter }),
    );
  }
  if (!found.isComplete) recorder.unfinishedLook(folder.path);
}

/** Records a write or a delete, after which the command no longer only reads. */
export function change(
  effects: Effects,
  kind: "write" | "delete",
  path: string,
  { option, copyOf, change: how }: Pick<FileUse, "option" | "copyOf" | "change">,
  recursive = false,
): FileAction {
  const { action, recorder } = effects;
  const file = recorder.file(kind, path, action.cwd, { owner: action, recursive, option, copyOf, change: how });
  if (!isDescriptor(file.path)) effects.doesMore = true;
  return file;
}

export function filterOf(effects: Effects): FileFilter {
  const { table, flags } = effects.action.line;
  const { skips = [], excludes, typeOption } = table;
  const globs = effects.uses.flatMap(({ roles, value: { text } }) => {
    if (!roles.includes("exclude")) return roles.includes("include") ? text : [];
    if (excludes === "paths") return `!/${text.replace(/^\.?\//, "").replace(/\*+/g, "**")}`;
    if (excludes === "names" && /\/./.test(text)) return [];
    return `!${text}${roles.includes("tree") && !text.endsWith("/") ? "/" : ""}`;
  });
  const types = flags.filter(({ name }) => name === typeOption).map(({ value }) => value?.text ?? ANY);
  return {
    ...filterFrom(globs, skips.includes("hidden"), skips.includes("ignored")),
    types: globsOfTypes(types),
    excludesOnlyFiles: excludes !== undefined,
    readsTracked: skips.includes("untracked") ? "only" : undefined,
  };
}

/** A filter that cannot be read for certain lets everything through. */
export function filterFrom(globs: readonly string[], skipsHidden: boolean, skipsIgnored: boolean): FileFilter {
  const wanted = globs.filter((glob) => !glob.startsWith("!")).flatMap(withoutBraces);
  const unwanted = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  // Programs differ on what a wanted glob means after one that leaves files out.
  const leaving = globs.findIndex((glob) => glob.startsWith("!") && !glob.endsWith("/"));
  const mixed = leaving >= 0 && leaving < globs.findLastIndex((glob) => !glob.startsWith("!"));
  const unsure = mixed || wanted.some((glob) => hasHole(glob) || glob.includes("{"));
  return {
    include: unsure ? ["*"] : wanted,
    exclude: unwanted.filter((glob) => !hasHole(glob) && (!mixed || glob.endsWith("/"))),
    skipsHidden,
    skipsIgnored,
  };
}

function withoutBraces(glob: string): string[] {
  const parts = /^([^{}]*)\{([^{}]*)\}([^{}]*)$/.exec(glob);
  return parts ? (parts[2] ?? "").split(",").map((choice) => `${parts[1] ?? ""}${choice}${parts[3] ?? ""}`) : [glob];
}

/** What the call has just written is not on the disk yet, but `mv` puts no folder in a file's place. */
function isSingleFile({ action, recorder }: Effects, source: string, to: string): boolean {
  const { files } = recorder.folders;
  if (files?.kind(source) === "file") return true;
  if (action.usualName !== "mv" || action.line.flags.length > 0 || !recorder.written.contentOf(source)) return false;
  recorder.budget.spend(recorder.actions.length * 10);
  const mayBeGone = recorder.actions.some((one) => one.kind === "delete" && one.owner !== action);
  return !mayBeGone && files?.kind(recorder.resolve(to, action.cwd)) === "file";
}

/** A target is either the new file or the folder that gets it, and often only the disk can tell which. */
function recordCopies(effects: Effects, target: Use, sources: readonly Use[]): void {
  const { action, recorder } = effects;
  const typed = target.value.text;
  const kind = recorder.folders.files?.kind(recorder.resolve(typed, action.cwd));
  const isFolder = /(?:^|\/)\.{0,2}$/.test(typed) || kind === "folder" || target.index === undefined;
  const intoFolder = isFolder || sources.length > 1;
  const recursive = target.roles.includes("tree") || isRecursive(effects);
  // An option such as `-t` only says where the copy that the command makes anyway goes.
  const option = target.index === undefined && hasOperand(action.line.table, "target") ? undefined : target.option;
  const isLocal = sources.every(({ roles, value }) => !roles.includes("url") && !remoteLocation(value.text));
  const backups = effects.uses.filter(({ roles }) => roles.includes("backup"));

  // With `-T`, or from `folder/` under rsync, the content lands in the target itself.
  const merges = action.line.has("--no-target-directory") || sources.length === 0 || sources.length > MAX_COPIES;
  const copy = (to: string, from: string | undefined): void => {
    const source = from === undefined ? undefined : recorder.resolve(from, action.cwd);
    const isTree = recursive && (source === undefined || !isSingleFile(effects, source, to));
    if (target.roles.includes("delete")) change(effects, "delete", to, target, true);
    const isKnown = source !== undefined && (!merges || sources.length === 1);
    const copyOf = isTree && isKnown && recorder.folders.files?.kind(source) === "folder" ? source : undefined;
    const written = change(
      effects,
      "write",
      to,
      { option, copyOf, change: changeOfCopy(effects, target, recorder.resolve(to, action.cwd), source) },
      isTree,
    );
    if (copyOf !== undefined && !target.roles.includes("link"))
      writeThroughLinks(effects, written.path, copyOf, option);
    for (const { value } of backups) change(effects, "write", to + value.text, { option });
    const stored = source === undefined ? undefined : recorder.written.contentOf(source)?.text;
    written.data = effects.provenance;
    recorder.store(written.path, { text: stored ?? ANY, provenance: effects.provenance }, false);
    const { files } = recorder.folders;
    if (source !== undefined && !hasHole(source) && isLocal)
      written.content = new Content(() => putInto(written.path, stored ?? files?.read(source) ?? ANY, false, files));
    if (from !== undefined && target.roles.includes("link")) {
      recorder.link(written.path, recorder.resolve(from, parentOf(written.path)));
    }
  };
  if (!intoFolder || merges) copy(typed, sources[0]?.value.text);
  const looksLikeFile = kind === undefined && !intoFolder && !action.earlier.wrote && /.\.\w+$/.test(baseName(typed));
  if (kind === "file" || merges || looksLikeFile) return;
  // A path with a hole is slow to judge, so there many plain files of one ending count as one glob.
  const isBulk = hasHole(typed) && sources.length > MAX_NAMED_COPIES && !target.roles.includes("link");
  const endings = new Set<string>();
  for (const { value, roles } of sources) {
    const source = roles.includes("url") ? value.text.replace(/[?#].*/s, "") : value.text;
    const name = baseName(source.replace(/^[^/]*:/, "").replace(/(?<=[^/])\/$/, ""));
    const ending = isBulk && isPlainFile(effects, value.text) ? /^[^.].*(\.\w+)$/.exec(name)?.[1] : undefined;
    if (ending !== undefined) {
      if (!endings.has(ending)) copy(`${typed}/${STAR}${ending}`, value.text);
      endings.add(ending);
      continue;
    }
    copy(`${typed}/${roles.includes("remote") && value.text.endsWith("/") ? "." : name}`, value.text);
  }
}

/** A folder that is copied onto another writes through each link there that has the name of one of its own files. */
function writeThroughLinks(effects: Effects, to: string, from: string, option: string | undefined): void {
  const { recorder } = effects;
  const { files } = recorder.folders;
  if (!files || hasHole(to)) return;
  const root = realPath(to, recorder.folders, true);
  if (files.kind(root) !== "folder") return;
  const isCopied = (path: string): boolean => files.kind(from + path.slice(root.length)) !== undefined;
  const visit = ({ links, deferred, unseen }: Look): void => {
    for (const link of links.filter(isCopied)) change(effects, "write", link, { option });
    for (const { path, look } of deferred) if (isCopied(path)) visit(look());
    if (unseen.some(isCopied)) recorder.unfinishedLook(to);
  };
  visit(recorder.looksAt(files).below(root));
}

function isPlainFile({ action, recorder }: Effects, typed: string): boolean {
  const path = recorder.resolve(typed, action.cwd);
  return recorder.folders.files?.kind(path) === "file" && (recorder.written.contentOf(path)?.text ?? ANY) === ANY;
}
