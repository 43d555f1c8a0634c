// What a rule says about the paths below a recursive action, or among those that a `find` gives it. The rule is tried on
// the files that a look at the disk finds, and on made-up paths that stand in for all that was not seen.
//
//   deny read where path matches ["secrets/**", ".env"]     rg a     secrets/key is there          true
//                                                                    api/.env is there             unknown
//                                                                    api/ could not be read        faint
//                                                                    none of these                 false
import { isFileAction, type FileAction } from "../../actions/action.ts";
import { Glob, globOfShape } from "../../actions/paths/glob.ts";
import { folderOfShape } from "../../actions/paths/links-among.ts";
import { isObjectStore, Looks, partsOfLook, type Look } from "../../actions/paths/look-below.ts";
import { realPath } from "../../actions/paths/real-path.ts";
import { childOf, isInside } from "../../actions/paths/resolve.ts";
import type { SecretFiles } from "../../program/call.ts";
import { ANY, DEEP, hasHole, hasOpenHole } from "../../text/holes.ts";
import { ActionView, type Test } from "../evaluation.ts";
import { and, FAINT, FALSE, isAtLeast, or, some, TRUE, UNKNOWN, type Truth } from "../truth.ts";
import { filesHolding, filesStartingWith, namesIn } from "./look-search.ts";
import type { PathPattern } from "./path-pattern.ts";
import { broadly, linkedNamesBelow, pathReading, reachesBelow, realPathOf } from "./path-readings.ts";
import { shapeOf } from "./path-shape.ts";
import { foundSecrets, isUntold, searchOf } from "./secret-fields.ts";

/** A rule that excepts more files or folders than these is not tried on the rest, which then count as unseen. */
const MAX_FILES_TRIED = 2000;
const MAX_FOLDERS_TRIED = 200;
const LOOKS = {};
const SOURCES = {};
const SECRETS = {};

/** What a rule looks for. */
export interface Sought {
  readonly anchored: readonly PathPattern[];
  readonly anywhere: readonly PathPattern[];
  /** Those of `anywhere` that are no pack's. */
  readonly own: readonly PathPattern[];
  /** The patterns only narrow the search, as for a regex, so no stand-in can speak for an unseen folder. */
  readonly isRough: boolean;
}

export function soughtOf(patterns: readonly PathPattern[], isRough: boolean): Sought {
  const anchored = patterns.filter(({ anchor }) => anchor !== "anywhere");
  const anywhere = patterns.filter(({ anchor }) => anchor === "anywhere");
  return { anchored, anywhere, own: anywhere.filter(({ ofPack }) => !ofPack), isRough };
}

/** A look, and how the files in it become paths of the action. */
interface Source {
  readonly look: Look;
  readonly place: (path: string) => string;
  /** What the files that the action reaches match, unless it reaches all. */
  readonly shape?: Glob | undefined;
}

/** Gives the few paths of a look that a rule could be about. */
type Picker = (look: Look, source: Source) => readonly string[];

export function truthBelow(view: ActionView, action: FileAction, sought: Sought, test: Test): Truth {
  const search = new SearchBelow(view, action, test);
  const anchored = search.anchored(sought.anchored);
  const cap = action.filter?.readsSome ? FAINT : TRUE;
  if (isAtLeast(anchored, UNKNOWN)) return and(cap, anchored);
  return and(cap, or(anchored, search.anywhere(sought)));
}

/** Git names an untracked folder as a whole, so a rule on the loss of certain files has to look inside it. */
export function truthInLost(
  view: ActionView,
  action: FileAction,
  lost: readonly string[],
  sought: Sought,
  test: Test,
): Truth {
  const search = new SearchBelow(view, action, test);
  return some(lost, (path) => search.inFolder(path, sought));
}

/** What a rule on `secret` says about the files below a read, and about those that were not read to the end. */
export function truthOnSecrets(view: ActionView, action: FileAction, test: Test): Truth {
  const { files } = view.evaluation.folders;
  const isAsked = action.kind === "read" && !action.filter?.readsSome && files?.secretsBelow !== undefined;
  return isAsked ? new SearchBelow(view, action, test).secrets() : FALSE;
}

/** The most that a rule can be on a read of what a `find` lists, given the files that are there. */
export function truthAmongFound(view: ActionView, action: FileAction, { anchored }: Sought, test: Test): Truth {
  const { evaluation } = view;
  const { kind, recursive, path, owner, earlier } = action;
  const patterns = anchored.filter(({ anchor }) => anchor === "project");
  // Git also reads files that are only in the history.
  if (kind !== "read" || recursive || earlier.wrote || owner?.program === "git" || patterns.length === 0) return TRUE;
  const [only, other] = broadly(view, action);
  if (other || !isInside(path, evaluation.folders.project)) return TRUE;
  const elsewhere = new ActionView(evaluation, action, only?.reading);
  elsewhere.isLookedUp = true;
  return or(test(elsewhere), new SearchBelow(view, action, test).found(patterns));
}

/**
 * For the index: texts that hold every name in the paths which a rule can be tried on below a read. Undefined where a
 * stand-in takes part, as for a folder that was not seen or a file that the call may leave.
 */
export function namesBelow(view: ActionView): readonly string[] | undefined {
  const { action } = view;
  return action.kind === "read" ? new SearchBelow(view, action, () => FALSE).names() : undefined;
}

/** A linter's sources are code. A pack's name for a secret is among them only if it spells their ending, as `secrets.json` does. */
function amongSources(patterns: readonly PathPattern[], { possible, filter }: FileAction): readonly PathPattern[] {
  if (!possible || !filter?.readsSome || !filter.include.every((glob) => /^\*\.\w+$/.test(glob))) return patterns;
  const endings = filter.include.map((glob) => glob.slice(1));
  if (endings.length === 0) return patterns;
  return patterns.filter(({ ofPack, text }) => !ofPack || endings.some((ending) => text.endsWith(ending)));
}

/** Tries one rule on what lies below one action. */
class SearchBelow {
  private readonly view: ActionView;
  private readonly action: FileAction;
  private readonly test: Test;
  private readonly real: string;
  /** The work that is kept for the rest of the call: every pattern has a stand-in in each folder, for every pattern to try. */
  private readonly reserve: number;
  private filesLeft = MAX_FILES_TRIED;
  private foldersLeft = MAX_FOLDERS_TRIED;

  constructor(view: ActionView, action: FileAction, test: Test) {
    this.view = view;
    this.action = action;
    this.test = test;
    this.real = realPathOf(action, view.evaluation.folders);
    this.reserve = view.evaluation.budget.left * 0.95;
  }

  /** A change reaches such a pattern whatever is there now. A read or a formatter in the project must find a file. */
  anchored(all: readonly PathPattern[]): Truth {
    const { view, action, real } = this;
    const { evaluation } = view;
    const { folders } = evaluation;
    const trees =
      all.length > 0 ? broadly(view, action).flatMap(({ reading }) => (reading?.tree ? reading.broad : [])) : [];
    if (trees.length === 0) return FALSE;
    const roots = [...trees, ...linkedNamesBelow(real, evaluation)];
    const supposed = some(roots, (root) => this.onStandIns(root, all, hasHole(root) ? UNKNOWN : TRUE));
    const picksFiles = action.kind === "read" || action.filter !== undefined;
    if (supposed === FALSE || !picksFiles || hasHole(real) || folders.files?.kind(real) !== "folder") return supposed;
    const source = isInside(real, realPath(folders.project, folders, true)) ? this.source() : undefined;
    if (!source) return supposed;

    const patterns = all.filter((pattern) => roots.some((root) => pattern.below(root, folders).length > 0));
    const typed = (path: string): string => action.path + path.slice(real.length);
    const starts = patterns.map((pattern) => pattern.startAt(folders));
    const pick: Picker = (look, { place }) => filesStartingWith(starts, look, place, evaluation);
    const inSource = (one: Source): Truth => this.inLook(one.look, one, pick, patterns, [TRUE, UNKNOWN], false);
    const found = some(action.path === real ? [source] : [source, { ...source, place: typed }], inSource);
    return found === TRUE ? found : or(found, this.leftByCall(patterns, supposed));
  }

  found(patterns: readonly PathPattern[]): Truth {
    const { evaluation } = this.view;
    const source = this.source();
    if (!source) return TRUE;
    const starts = patterns.map((pattern) => pattern.startAt(evaluation.folders));
    const pick: Picker = (look, { place }) => filesStartingWith(starts, look, place, evaluation);
    const truth = this.inLook(source.look, source, pick, patterns, [UNKNOWN, UNKNOWN], false);
    return or(truth, this.followsChange() ? FAINT : FALSE);
  }

  /** Such a pattern could be below any folder, so only a file that is there is worth asking about. */
  anywhere({ anywhere, own, isRough }: Sought): Truth {
    const { action, real } = this;
    const { files } = this.view.evaluation.folders;
    const isDeep = real.includes(DEEP);
    if (!files || (action.kind === "list" && !isDeep)) return FALSE;
    // Clones and installed packages are full of the names that packs guard, and moving or deleting them plants none.
    const spared = !isDeep && action.kind !== "read" && !(action.copyOf !== undefined && files.kind(real) === "folder");
    const patterns = spared ? own : amongSources(anywhere, action);
    if (patterns.length === 0) return FALSE;
    const source = this.source();
    if (!source) return isRough ? FAINT : this.onStandIns(real, patterns, FAINT);
    const pick: Picker = (look, { place }) => filesHolding(patterns, look, place, this.view.evaluation);
    return this.inLook(source.look, source, pick, patterns, [UNKNOWN, FAINT], isRough);
  }

  inFolder(folder: string, { anywhere, isRough }: Sought): Truth {
    const { evaluation } = this.view;
    const { files } = evaluation.folders;
    if (files?.kind(folder) !== "folder" || (!isRough && this.onStandIns(folder, anywhere, TRUE) === FALSE))
      return FALSE;
    const look = evaluation.once(LOOKS, () => new Looks(files)).below(folder);
    const source: Source = { look, place: (path) => path };
    const pick: Picker = (part) => filesHolding(anywhere, part, source.place, evaluation);
    return this.inLook(look, source, pick, anywhere, [TRUE, FAINT], isRough);
  }

  /** What a look defers is other people's code, and is left unopened. */
  secrets(): Truth {
    const { view, action, real } = this;
    const { evaluation } = view;
    const { files } = evaluation.folders;
    const asSecret = (path: string): Truth =>
      and(FAINT, this.test(new ActionView(evaluation, action, pathReading(path, evaluation), ANY)));
    const root = folderOfShape(real);
    if (!reachesBelow(action) || files?.kind(root) !== "folder")
      return isUntold(action, evaluation) ? asSecret(real) : FALSE;
    const search = searchOf(action, evaluation);
    const source = search?.anyOf.length === 0 || asSecret(childOf(root, ANY)) === FALSE ? undefined : this.source();
    if (!source) return FALSE;
    const { look, shape } = source;
    const reached = (): readonly string[] => (shape ? look.files.filter((path) => shape.matches(path)) : look.files);
    const known = evaluation.once(SECRETS, () => new Map<FileAction, SecretFiles | undefined>());
    if (!known.has(action)) known.set(action, files.secretsBelow?.(root, reached(), search));
    const { found = [], isComplete } = known.get(action) ?? {};
    for (const path of found) foundSecrets(evaluation).add(path);
    const truth = some(found, (path) => this.onPath(path, UNKNOWN));
    return or(truth, isComplete && look.unseen.length === 0 ? FALSE : FAINT);
  }

  names(): readonly string[] | undefined {
    const { view, action, real } = this;
    const { evaluation } = view;
    const { folders, analysed } = evaluation;
    const isPlain = !hasHole(action.path) && !hasHole(real) && action.copyOf === undefined && !hasHole(folders.home);
    if (!isPlain || folders.files?.kind(real) !== "folder" || !isInside(real, realPath(folders.project, folders, true)))
      return undefined;
    if (this.followsChange() || analysed.actions.some(({ kind }) => kind === "write")) return undefined;
    const source = this.source();
    const parts = source && partsOfLook(source.look);
    if (!parts || parts.some(({ unseen }) => unseen.length > 0)) return undefined;
    const spellings = broadly(view, action).flatMap(({ reading }) => reading?.broad ?? []);
    const starts = [folders.project, folders.home, folders.tmp, ...spellings, ...linkedNamesBelow(real, evaluation)];
    // Without its accent, a letter may end a literal.
    return [...starts, ...parts.map(namesIn)].map((text) => text.normalize("NFD"));
  }

  /** Undefined where the folder is known only at run time. */
  private source(): Source | undefined {
    const known = this.view.evaluation.once(SOURCES, () => new Map<FileAction, Source | undefined>());
    if (!known.has(this.action)) known.set(this.action, this.findSource());
    return known.get(this.action);
  }

  private findSource(): Source | undefined {
    const { action, real } = this;
    const { evaluation } = this.view;
    const { folders } = evaluation;
    const { files } = folders;
    if (!files || hasOpenHole(real) || action.isUnlisted) return undefined;
    const looks = evaluation.once(LOOKS, () => new Looks(files));
    if (action.copyOf !== undefined) {
      const from = realPath(action.copyOf, folders, true);
      return { look: looks.below(from), place: (path) => real + path.slice(from.length) };
    }
    const { filter, owner } = action;
    const mayBeStaged = filter?.readsTracked === "only" && this.followsChange();
    const cwd = filter && realPath(owner?.cwd ?? evaluation.analysed.folders.cwd, folders, true);
    const look = looks.below(folderOfShape(real), mayBeStaged ? { ...filter, readsTracked: "too" } : filter, cwd);
    const shape = hasHole(real) ? new Glob(globOfShape(real) + (action.recursive ? "/**" : ""), "path") : undefined;
    return { look, place: (path) => path, shape };
  }

  private inLook(
    look: Look,
    source: Source,
    pick: Picker,
    patterns: readonly PathPattern[],
    caps: readonly [seen: Truth, unseen: Truth],
    isRough: boolean,
  ): Truth {
    const { evaluation } = this.view;
    const [seen, unseen] = caps;
    const couldHold = (folder: string): Truth => {
      if (isRough || --this.foldersLeft < 0 || evaluation.budget.left < this.reserve) return unseen;
      const path = source.place(folder);
      const names = [...pathReading(path, evaluation).broad, ...linkedNamesBelow(path, evaluation)];
      return some(names, (name) => this.onStandIns(name, patterns, unseen));
    };
    let truth = FALSE;
    for (const path of pick(look, source)) {
      evaluation.budget.spend(100);
      if (source.shape?.matches(path) === false) continue;
      truth = or(truth, --this.filesLeft < 0 ? unseen : this.onPath(path, seen));
      if (truth === seen || this.filesLeft < 0) return truth;
    }
    for (const folder of look.deferred) {
      if (isObjectStore(folder.path) && patterns.every(({ ofPack }) => ofPack)) continue;
      if (couldHold(folder.path) === FALSE) continue;
      truth = or(truth, this.inLook(folder.look(), source, pick, patterns, caps, isRough));
      if (truth === seen) return truth;
    }
    for (const folder of look.unseen) if (!isAtLeast(truth, unseen)) truth = or(truth, couldHold(folder));
    return truth;
  }

  /** The disk does not show yet what the call's other commands put there. */
  private leftByCall(patterns: readonly PathPattern[], supposed: Truth): Truth {
    const { evaluation } = this.view;
    const { actions } = evaluation.analysed;
    evaluation.budget.spend(actions.length * 20);
    // A write with a filter is a formatter's, which adds no file.
    const writes = actions.filter(isFileAction).filter(({ kind, filter }) => kind === "write" && !filter);
    const written = some(writes, (write) => {
      const path = realPathOf(write, evaluation.folders);
      if (!isInside(path, this.real)) return write.recursive && isInside(this.real, path) ? supposed : FALSE;
      return or(this.onPath(path, TRUE), write.recursive ? this.onStandIns(path, patterns, TRUE) : FALSE);
    });
    return or(and(written, UNKNOWN), this.followsChange() ? FAINT : FALSE);
  }

  /** Whether an earlier command of the call may have changed files that it does not name. */
  private followsChange(): boolean {
    const { actions } = this.view.evaluation.analysed;
    const { owner } = this.action;
    const before = actions.slice(0, owner ? actions.indexOf(owner) : 0);
    return before.some((one) => one.kind === "run" && !one.possible && !one.transparent && one.readonly !== true);
  }

  private onStandIns(folder: string, patterns: readonly PathPattern[], cap: Truth): Truth {
    const { budget, folders } = this.view.evaluation;
    const known = shapeOf(folder)?.start ?? childOf(folder, "");
    const onPath = (path: string): Truth => this.onPath(path, cap);
    let truth = FALSE;
    for (const pattern of patterns) {
      budget.spend(200 + folder.length * 50);
      if (pattern.mayStartWith(known, folders)) truth = or(truth, some(pattern.below(folder, folders), onPath));
      if (truth === cap) break;
    }
    return truth;
  }

  private onPath(path: string, cap: Truth): Truth {
    const { evaluation } = this.view;
    return and(cap, this.test(new ActionView(evaluation, this.action, pathReading(path, evaluation), path)));
  }
}
