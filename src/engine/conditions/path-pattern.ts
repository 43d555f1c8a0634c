import { ANY, DEEP, hasHole, WORDS } from "../../text/holes.ts";
import { escapeGlob, FILLER, Glob, isGlob, requiredText } from "../../actions/paths/glob.ts";
import type { Folders } from "../../actions/paths/folders.ts";
import { realPath } from "../../actions/paths/real-path.ts";
import {
  baseName,
  foldCase,
  isInside,
  isWindowsPath,
  normalisePath,
  parentOf,
  resolvePath,
} from "../../actions/paths/resolve.ts";
import { isRegistryPath } from "../../actions/paths/windows.ts";
import { escapeRegex } from "../../text/quoting.ts";
import { hasStart } from "../../text/starts.ts";
import type { ActionView, Evaluation } from "../evaluation.ts";
import { FAINT, FALSE, or, TRUE, truthOf, UNKNOWN, type Truth } from "../truth.ts";
import { shapeOf, type PathShape } from "./path-shape.ts";
import { inOwnWorkTree } from "./work-trees.ts";

export type PathOp = "matches" | "within" | "==" | "starts";
export type Anchor = "root" | "home" | "project" | "anywhere";

/** A registry key, or a glob that starts on any drive. */
function hasOwnRoot(op: PathOp, text: string): boolean {
  return isRegistryPath(text) || (op === "matches" && /^\?:(?:[\\/]|$)/.test(text));
}

const MAX_FOLDERS_KEPT = 8;
const WORK_FILE = /\.(?:log|out|md|diff|patch)$/;

export function anchorOf(op: PathOp, text: string): Anchor {
  if (text.startsWith("/")) return "root";
  if (text === "~" || text.startsWith("~/") || text.startsWith("~\\")) return "home";
  if (isWindowsPath(text) || hasOwnRoot(op, text)) return "root";
  const named = !text.includes("/") && text !== "." && text !== "..";
  return op === "matches" && (named || text.startsWith("**/")) ? "anywhere" : "project";
}

/** A pattern that is tied to the folders of one machine. */
class BoundPattern {
  readonly folder: string;
  readonly windows: boolean;
  readonly ignoreCase: boolean;
  /** The text that every match starts with. */
  readonly start: string;
  /** Whether the pattern is just "that folder and all below it". */
  readonly whole: boolean;
  readonly pattern: string;
  private compiled: Glob | undefined = undefined;
  private knownEnd: string | undefined = undefined;
  private knownBelow: Map<string, readonly string[]> | undefined = undefined;

  constructor(pattern: string, folder: string, { windows, ignoreCase }: Folders) {
    const wild = pattern.search(/\/?\*\*|[\\*?[]|$/);
    this.folder = folder;
    this.windows = windows;
    this.ignoreCase = ignoreCase;
    this.pattern = pattern;
    this.start = pattern.slice(0, wild);
    this.whole = wild > 0 && pattern.slice(wild) === "/**";
  }

  /** The text that every match ends with. */
  get end(): string {
    return (this.knownEnd ??= this.pattern.split(/[\\*?\]]/).at(-1) ?? "");
  }

  get glob(): Glob {
    return (this.compiled ??= new Glob(this.pattern, "path"));
  }

  /** Searches start at the same few folders, call after call. */
  below(start: string): readonly string[] {
    let paths = (this.knownBelow ??= new Map<string, readonly string[]>()).get(start);
    if (paths) return paths;
    paths = this.glob.endings(start.replaceAll(DEEP, "/")).map((ending) => start + ending);
    if (this.knownBelow.size >= MAX_FOLDERS_KEPT) this.knownBelow.clear();
    this.knownBelow.set(start, paths);
    return paths;
  }

  mayStartWith(text: string): boolean {
    return text.length < this.start.length ? hasStart(this.start, text) : hasStart(text, this.start);
  }
}

/** A test on a path, such as `matches "~/.ssh/**"`, which is tied to real folders when it is used. */
export class PathPattern {
  readonly anchor: Anchor;
  private readonly op: PathOp;
  readonly text: string;
  /** It was written for every project, and so says nothing about the folders that happen to hold this one. */
  readonly ofPack: boolean;
  /** It is `within project`, which a path in any of the work trees is by one of its spellings. */
  private readonly isWholeProject: boolean;
  private bound: BoundPattern | undefined = undefined;
  private knownLiterals: { last: string; name: readonly string[] } | undefined = undefined;

  constructor(op: PathOp, text: string, ofPack = false) {
    this.op = op;
    this.text = text.normalize();
    this.ofPack = ofPack;
    this.anchor = anchorOf(op, text);
    this.isWholeProject = op === "within" && text === ".";
  }

  /** The text in the last of its names that has any, and the texts around the wildcards of its very last. */
  get literals(): { last: string; name: readonly string[] } {
    return (this.knownLiterals ??= {
      last: this.text.split("/").map(requiredText).findLast(Boolean)?.toLowerCase() ?? "",
      name: baseName(this.text.toLowerCase()).split(/[*?]|\[.*\]/),
    });
  }

  /** Whether any of some patterns matches a path. What they all need to know of it is worked out once. */
  static matchAny(patterns: readonly PathPattern[], whole: string, view: ActionView, narrow: boolean): Truth {
    const { evaluation } = view;
    const wholeShape = shapeOf(whole);
    let own: string | undefined;
    let short: string | undefined;
    let shortShape: PathShape | undefined;
    let truth = FALSE;
    for (let at = 0; at < patterns.length && truth !== TRUE; at++) {
      const pattern = patterns[at] as PathPattern;
      const { anchor } = pattern;
      let path = whole;
      let shape = wholeShape;
      // A pack says nothing about the folders that hold a work tree, such as `.claude/worktrees`.
      if (pattern.ofPack && (anchor === "anywhere" || (anchor === "project" && !pattern.isWholeProject))) {
        own ??= inOwnWorkTree(whole, evaluation, evaluation.folders.ignoreCase) ?? whole;
        if (anchor === "anywhere" && short === undefined) {
          short = fromProject(own, evaluation, narrow);
          shortShape = shapeOf(short);
        }
        path = anchor === "anywhere" ? (short ?? own) : own;
        shape = anchor === "anywhere" ? shortShape : shapeOf(own);
      }
      const one = pattern.matchSeen(path, shape, view, narrow);
      if (one !== FALSE) truth = or(truth, one);
    }
    return truth;
  }

  match(whole: string, view: ActionView, narrow: boolean): Truth {
    return PathPattern.matchAny([this], whole, view, narrow);
  }

  private matchSeen(path: string, shape: PathShape | undefined, view: ActionView, narrow: boolean): Truth {
    const { evaluation } = view;
    evaluation.budget.spend(50 + path.length * 10);
    // A guess that is not even known in full must at least show the name that the pattern is about.
    if (shape && view.action.possible && !shape.lower.includes(this.literals.last)) return FALSE;
    const bound = this.bind(evaluation.folders);
    if (shape) return this.matchShape(path, shape, bound, view, narrow);
    if (bound.whole) return truthOf(isInside(path, bound.start));
    if (!hasStart(path, bound.start) || !path.endsWith(bound.end) || !bound.glob.matches(path)) return FALSE;
    return bound.folder === ANY || (narrow && this.missesBelow(view)) ? UNKNOWN : TRUE;
  }

  /** The same pattern as a glob on absolute paths. */
  globAt(folders: Folders): string {
    return this.bind(folders).pattern;
  }

  /** The text that every path which it matches starts with. */
  startAt(folders: Folders): string {
    return this.bind(folders).start;
  }

  /** Whether a path that starts with a text could match. */
  mayStartWith(text: string, folders: Folders): boolean {
    return this.bind(folders).mayStartWith(text);
  }

  /** Paths below a folder that this pattern matches, standing in for all such paths. */
  below(root: string, folders: Folders): readonly string[] {
    const start = root === "/" ? root : `${root}/`;
    const bound = this.bind(folders);
    if (!bound.mayStartWith(shapeOf(root)?.start ?? start)) return [];
    if (bound.whole && bound.start.startsWith(start) && !hasHole(start)) return [`${bound.start}/${FILLER}`];
    return bound.below(start);
  }

  /** A wildcard in the last name says nothing about what is below a folder that it matches. */
  private missesBelow({ reading }: ActionView): boolean {
    const last = baseName(this.text);
    return reading?.tree === true && this.op === "matches" && last !== "**" && isGlob(last);
  }

  private matchShape(path: string, shape: PathShape, bound: BoundPattern, view: ActionView, narrow: boolean): Truth {
    const near = bound.mayStartWith(shape.start);
    if (!near && !shape.open) return FALSE;
    if (!bound.end.endsWith(shape.end) && !shape.end.endsWith(bound.end)) return FALSE;
    const { glob } = bound;
    view.evaluation.budget.spend(path.length * glob.size * 20);
    if (near && shape.extremes.every((text) => glob.matches(text))) {
      return bound.folder === ANY || (narrow && (shape.escapes || this.missesBelow(view))) ? UNKNOWN : TRUE;
    }
    if (view.isLookedUp && !narrow && this.anchor === "project") return FALSE;
    // To a pack, `$OUT/test.log` is too unlikely to lie among keys, devices or git's files to ask about.
    const isProjectFolder = this.anchor === "project" && this.op !== "matches";
    if (this.ofPack && !isProjectFolder && !narrow && path.startsWith(ANY) && WORK_FILE.test(shape.end)) {
      const sign = this.literals.last + (bound.pattern.endsWith("/**") ? "/" : "");
      return shape.lower.includes(sign) ? UNKNOWN : FAINT;
    }
    const mayCoincide = !narrow && this.anchor === "anywhere" && !shape.open;
    const doubt = mayCoincide ? this.coincidence(shape, view.evaluation.folders) : UNKNOWN;
    if (near && doubt !== FALSE && shape.forms.some((text) => glob.mayMatch(text))) return doubt;
    // Only a `..` or a space inside the hole could still lead there.
    const open = path.lastIndexOf(ANY);
    return path.includes(WORDS) || (open >= 0 && glob.mayMatch(path.slice(open))) ? FAINT : FALSE;
  }

  /**
   * Nearly any glob could match a pattern that matches anywhere: `*.go` takes in `.env.go`. That is worth asking about
   * only where the two have something in common. What a `find` reaches is otherwise settled by a look at the disk.
   */
  private coincidence({ nameParts: parts, deep, inGlobbedFolder }: PathShape, { files }: Folders): Truth {
    const own = this.literals.name;
    const isShared = (part: string, at: number): boolean =>
      part.length > 2 && at < parts.length - 1 && own.some((text) => text.includes(part));
    if ((parts[0] && own[0]) || parts.some(isShared) || (inGlobbedFolder && this.text.endsWith("/**"))) return UNKNOWN;
    if (deep && files) return FALSE;
    const open = own.some(Boolean) && (!parts.some(Boolean) || (parts.at(-1) && own.at(-1)));
    return open ? UNKNOWN : deep ? FALSE : FAINT;
  }

  private bind(folders: Folders): BoundPattern {
    const { windows, ignoreCase } = folders;
    const folder = this.anchor === "home" ? folders.home : this.anchor === "project" ? folders.project : "";
    const last = this.bound;
    if (last?.folder === folder && last.windows === windows && last.ignoreCase === ignoreCase) return last;
    const full = absoluteGlob(this.op, this.text, folder, windows);
    return (this.bound = new BoundPattern(ignoreCase || isRegistryPath(full) ? foldCase(full) : full, folder, folders));
  }
}

/** Making the sieve costs about as much as this many tries of the whole list. */
const TRIES_BEFORE_SIEVE = 6;

/** A list of patterns, which most paths are seen to miss in one search for the texts that its matches hold. */
export class PathPatterns {
  readonly patterns: readonly PathPattern[];
  private sieve:
    | { readonly folders: Pick<Folders, "home" | "project" | "windows" | "ignoreCase">; readonly texts: RegExp }
    | undefined = undefined;
  private tries = 0;

  constructor(patterns: readonly PathPattern[]) {
    this.patterns = patterns;
  }

  match(path: string, view: ActionView, narrow: boolean): Truth {
    const { evaluation } = view;
    const texts = this.patterns.length > 3 && !hasHole(path) ? this.textsAt(evaluation.folders) : undefined;
    if (texts && !texts.test(path)) {
      evaluation.budget.spend(50 + path.length * 20);
      const own = inOwnWorkTree(path, evaluation, evaluation.folders.ignoreCase);
      if (own === undefined || !texts.test(own)) return FALSE;
    }
    return PathPattern.matchAny(this.patterns, path, view, narrow);
  }

  private textsAt(folders: Folders): RegExp | undefined {
    const { home, project, windows, ignoreCase } = folders;
    const known = this.sieve?.folders;
    if (
      known?.home === home &&
      known.project === project &&
      known.windows === windows &&
      known.ignoreCase === ignoreCase
    )
      return this.sieve?.texts;
    if (++this.tries < TRIES_BEFORE_SIEVE) return undefined;
    const texts = new Set(this.patterns.map((pattern) => escapeRegex(requiredText(pattern.globAt(folders)))));
    this.tries = 0;
    this.sieve = { folders: { home, project, windows, ignoreCase }, texts: new RegExp([...texts].join("|")) };
    return this.sieve.texts;
  }
}

const PROJECT_NAMES = {};

/**
 * A path without the folders above the project. A lenient test also goes without the project's own name, and without
 * those folders in a path beside it. A strict one keeps both: the project may be `.claude`, or lie in `~/.codex`.
 */
function fromProject(path: string, evaluation: Evaluation, narrow: boolean): string {
  const { folders } = evaluation;
  const projects = evaluation.once(PROJECT_NAMES, () => {
    const names = hasHole(folders.project) ? [] : [folders.project, realPath(folders.project, folders, true)];
    return [
      ...new Set(
        names.flatMap((name) =>
          folders.ignoreCase ? foldCase(name) : [name, name.normalize(), name.normalize("NFD")],
        ),
      ),
    ];
  });
  let cut = 0;
  for (let folder of projects) {
    if (narrow) while (!isInside(path, folder) && parentOf(folder) !== folder) folder = parentOf(folder);
    if (folder !== "/" && isInside(path, folder)) cut = Math.max(cut, narrow ? folder.length : folder.lastIndexOf("/"));
  }
  return path.slice(cut) || "/";
}

/** The glob on absolute paths that a test stands for, where `folder` is the home or project that it starts at. */
export function absoluteGlob(op: PathOp, text: string, folder: string, windows: boolean): string {
  const anchor = anchorOf(op, text);
  const typed = windows || isWindowsPath(text) || hasOwnRoot(op, text) ? text.replaceAll("\\", "/") : text;
  const own = op === "matches" ? typed : escapeGlob(typed);
  let full: string;
  if (anchor === "anywhere") full = own.startsWith("**/") ? own : `**/${own}`;
  else if (hasOwnRoot(op, text)) full = normalisePath(own.replace(/^\w+/, (hive) => hive.toUpperCase()));
  else if (anchor === "root") full = resolvePath(own, "/", windows);
  else full = normalisePath(`${folderGlob(folder)}/${anchor === "home" ? own.slice(own[1] === "/" ? 2 : 1) : own}`);
  const isFolder = op !== "==" && own.endsWith("/") && (own !== "/" || op === "starts");
  if (op === "within" || isFolder) full = `${full.replace(/\/$/, "")}/**`;
  else if (op === "starts") full += "**";
  return full === "/**" ? "**" : full;
}

function folderGlob(folder: string): string {
  return folder === ANY ? "**" : escapeGlob(folder);
}
