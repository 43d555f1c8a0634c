import type { FileAction } from "../../actions/action.ts";
import { ANY, DEEP, hasHole } from "../../text/holes.ts";
import type { Folders } from "../../actions/paths/folders.ts";
import { realPath } from "../../actions/paths/real-path.ts";
import { foldCase, isInside } from "../../actions/paths/resolve.ts";
import { isRegistryPath } from "../../actions/paths/windows.ts";
import { ActionView, type Reading, type Evaluation } from "../evaluation.ts";
import { FAINT, TRUE, type Truth } from "../truth.ts";
import { linksAmong, type Alias } from "./linked-folders.ts";
import { fromTop, inOwnWorkTree } from "./work-trees.ts";

/** Leaves out the `…` of stand-ins, which has one spelling. */
const MAY_BE_ACCENTED = /[\u00c0-\u2025\u2027-\ufdcf]/;

const OWN_FOLDERS = {};
const LINKS_OF_USER = {};
const LINKS_OF_SYSTEM = {};

function aliasesOfOwnFolders(folders: Folders): Alias[] {
  // On macOS, which ignores case, these three are links into /private.
  const system = folders.ignoreCase && !folders.windows ? ["/tmp", "/var", "/etc"] : [];
  return [folders.project, folders.home, folders.tmp, ...system]
    .map((typed) => ({ typed, real: realPath(typed, folders, true) }))
    .filter(({ typed, real }) => typed !== real && !hasHole(real));
}

/** Links in the system's folders do not lead into the user's, so most calls need not look there. */
function linksTo(path: string, evaluation: Evaluation): Alias[] {
  const { folders, namedPaths } = evaluation;
  const own = evaluation.once(LINKS_OF_USER, () => linksAmong(namedPaths, ["home", "project"], folders));
  if (isInside(path, folders.project) || isInside(path, folders.home)) return own;
  return evaluation.once(LINKS_OF_SYSTEM, () => [...own, ...linksAmong(namedPaths, ["root"], folders)]);
}

function addRespelled(places: string[], path: string, aliases: readonly Alias[]): void {
  for (const { real, typed } of aliases) if (isInside(path, real)) places.push(typed + path.slice(real.length));
}

/** A path in each spelling that a pattern could use for it. */
export function pathReading(path: string, evaluation: Evaluation, tree = false, cap: Truth = TRUE): Reading {
  return new PathReading(path, evaluation, tree, cap);
}

/** The spelling that every reading of a path starts with. It takes no look at the disk. */
export function firstSpelling(path: string, { ignoreCase }: Folders): string {
  return ignoreCase || isRegistryPath(path) ? foldCase(path) : path;
}

/** Each list is worked out when a test first reads it, since the broad one takes many looks at the disk. */
class PathReading implements Reading {
  readonly tree: boolean;
  readonly cap: Truth;
  private readonly path: string;
  private readonly evaluation: Evaluation;
  private knownNarrow: readonly string[] | undefined = undefined;
  private knownBroad: readonly string[] | undefined = undefined;

  constructor(path: string, evaluation: Evaluation, tree: boolean, cap: Truth) {
    this.tree = tree;
    this.cap = cap;
    this.path = path;
    this.evaluation = evaluation;
  }

  get narrow(): readonly string[] {
    return (this.knownNarrow ??= this.inEachForm(this.places(false), true));
  }

  get broad(): readonly string[] {
    return (this.knownBroad ??= this.inEachForm(this.places(true), false));
  }

  private places(isBroad: boolean): string[] {
    const { path, evaluation } = this;
    const { folders } = evaluation;
    const places = [path];
    if (!folders.files) return places;
    addRespelled(
      places,
      path,
      evaluation.once(OWN_FOLDERS, () => aliasesOfOwnFolders(folders)),
    );
    const inProject = inOwnWorkTree(path, evaluation);
    if (inProject !== undefined) places.push(inProject);
    if (!isBroad) return places;
    addRespelled(places, path, linksTo(path, evaluation));
    const ofTop = fromTop(inProject ?? path, evaluation);
    if (ofTop !== undefined) places.push(ofTop);
    return places;
  }

  private inEachForm(places: readonly string[], isNarrow: boolean): readonly string[] {
    const { folders } = this.evaluation;
    if (folders.ignoreCase || isRegistryPath(this.path)) return places.map(foldCase);
    if (!places.some(mayBeAccented)) return places;
    // On this disk, a folder whose name only looks like the project's is another folder.
    const keepsAll = !isNarrow || places.some((text) => isInside(text, folders.project));
    return withAccents(places, folders).filter((text) => keepsAll || !isInside(text, folders.project));
  }
}

function mayBeAccented(text: string): boolean {
  return MAY_BE_ACCENTED.test(text);
}

/** An accented letter is one character or two, and nobody can see which a rule or a name has. */
function withAccents(paths: readonly string[], { project, home }: Folders): string[] {
  const spellings = paths.flatMap((path) => {
    const starts = ["", ...[project, home].filter((folder) => isInside(path, folder))];
    return starts.flatMap((start) => ["NFC", "NFD"].map((form) => start + path.slice(start.length).normalize(form)));
  });
  return [...new Set([...paths, ...spellings])];
}

/** The names that rules have, through links, for places below a folder. */
export function linkedNamesBelow(folder: string, evaluation: Evaluation): string[] {
  const links = evaluation.folders.files ? linksTo(folder, evaluation) : [];
  return links
    .filter(({ real }) => isInside(real, folder))
    .flatMap(({ typed }) => pathReading(typed, evaluation).broad);
}

export function realPathOf({ path, unresolved, linked, kind }: FileAction, folders: Folders): string {
  // Deleting a link leaves what it leads to, unless a slash follows it.
  const follows = kind !== "delete" || /\/\.?$/.test(unresolved);
  const throughNewLink = linked !== undefined && (follows || linked.endsWith(path.slice(path.lastIndexOf("/"))));
  if (!folders.files) return throughNewLink ? linked : path;
  return realPath(throughNewLink ? linked : unresolved, folders, follows);
}

function viewAt(path: string, real: string, { evaluation }: ActionView, action: FileAction): ActionView {
  const tree = action.recursive && evaluation.folders.files?.kind(real) !== "file";
  return new ActionView(evaluation, action, pathReading(path, evaluation, tree));
}

/** A file action as an `allow` sees it: under its real path. */
export function narrowly(view: ActionView, action: FileAction): ActionView {
  if (view.narrow) return view.narrow;
  const { evaluation } = view;
  if (evaluation.context.unseenDisk)
    return (view.narrow = new ActionView(evaluation, action, pathReading(ANY, evaluation, false, FAINT)));
  const real = realPathOf(action, evaluation.folders);
  return (view.narrow = viewAt(real, real, view, action));
}

/** A file action as a `deny` sees it: under its real path and as it was typed. */
export function broadly(view: ActionView, action: FileAction): readonly ActionView[] {
  if (view.broad) return view.broad;
  const real = realPathOf(action, view.evaluation.folders);
  const narrow = narrowly(view, action);
  const seen = view.evaluation.context.unseenDisk ? [viewAt(real, real, view, action), narrow] : [narrow];
  return (view.broad = real === action.path ? seen : [viewAt(action.path, real, view, action), ...seen]);
}

export function reachesBelow(action: FileAction): boolean {
  return action.recursive || action.path.includes(DEEP);
}
