import { hasHole } from "../../text/holes.ts";
import { isGlob } from "../../actions/paths/glob.ts";
import type { Folders } from "../../actions/paths/folders.ts";
import { realPath } from "../../actions/paths/real-path.ts";
import { childOf } from "../../actions/paths/resolve.ts";
import type { EntryKind } from "../../program/call.ts";
import { anchorOf, type Anchor, type PathOp } from "./path-pattern.ts";

/** A path that is really somewhere else. */
export interface Alias {
  readonly real: string;
  readonly typed: string;
}

export type Start = Exclude<Anchor, "anywhere">;

/** The files and folders that rules name, as a tree from each start. Each key has a slash before its name. */
export type NamedPaths = Record<Start, NameTree>;
interface NameTree {
  [name: string]: NameTree | undefined;
}

/** Listing a folder costs about as much as this many looks at single names. */
const WORTH_LISTING = 8;

export function addNamedPath(paths: NamedPaths, op: PathOp, text: string): void {
  const anchor = anchorOf(op, text);
  if (anchor === "anywhere") return;
  let names = paths[anchor];
  for (const name of text.slice(anchor === "home" ? 1 : 0).split("/", 64)) {
    if (isGlob(name) || name === "..") return;
    if (name !== "" && name !== ".") names = names[`/${name}`] ??= {};
  }
}

/** A tree of names, ready to be walked. */
type Branches = ReadonlyMap<string, NameTree>;
const knownBranches = new WeakMap<NameTree, Branches>();

function branchesOf(names: NameTree): Branches {
  let branches = knownBranches.get(names);
  if (!branches) {
    branches = new Map(Object.entries(names).map(([key, below = {}]) => [key.slice(1), below]));
    knownBranches.set(names, branches);
  }
  return branches;
}

/** Finds the links among the paths that rules name: with `~/.ssh` a link, a rule on it is about its target too. */
export function linksAmong(layers: readonly NamedPaths[], starts: readonly Start[], folders: Folders): Alias[] {
  const { files } = folders;
  const found: Alias[] = [];
  if (!files) return found;
  const enter = (typed: string, folder: string, name: string, kind: EntryKind | undefined, below?: NameTree): void => {
    if (!below || (kind !== "link" && kind !== "folder")) return;
    const path = childOf(typed, name);
    const target = kind === "link" ? realPath(path, folders, true) : childOf(folder, name);
    if (kind === "link") found.push({ real: target, typed: path });
    visit(path, below, target);
  };
  const visit = (typed: string, names: NameTree, real?: string): void => {
    const branches = branchesOf(names);
    if (branches.size === 0 || hasHole(typed)) return;
    const folder = real ?? realPath(typed, folders, true);
    const entries = branches.size >= WORTH_LISTING ? files.list(folder) : undefined;
    if (entries) for (const { name, kind } of entries) enter(typed, folder, name, kind, branches.get(name));
    else for (const [name, below] of branches) enter(typed, folder, name, files.kind(childOf(folder, name)), below);
  };
  for (const paths of layers) for (const start of starts) visit(start === "root" ? "/" : folders[start], paths[start]);
  return found;
}
