// Finds the files below a folder that a program would open, nearest first and within a limit. What a look did not get
// to is part of its answer, so that nobody takes "not seen" for "not there". For `grep -r a .` it may be:
//
//   files     ./a.ts  ./src/b.ts
//   deferred  ./node_modules         read only if a rule turns out to depend on it
//   unseen    ./private              unreadable, or past the limit
//
// Each look asks for every listing. One that is frozen, and comes back as the same object, is not gone through again.
import type { Entry, FileView } from "../../program/call.ts";
import type { FileFilter } from "../action.ts";
import { Glob } from "./glob.ts";
import { repositoryOf } from "./repository.ts";
import { baseName, childOf, isInside, parentOf } from "./resolve.ts";

/** The entries that one look reads, beyond as many as git tracks there: the size of a repository is no surprise. */
const MAX_ENTRIES = 20_000;
const MAX_ENTRIES_IN_CALL = 250_000;
/** Large, and often excepted by the rules that would look in them. */
const BULK = new Set(["node_modules", "site-packages", ".git", ".venv", "venv", "vendor", "target", "__pycache__"]);
/** In rising rank. Not every program reads the last two, so only what they let back in counts. */
const IGNORE_FILES: readonly string[] = [".gitignore", ".ignore", ".rgignore"];

/** What a look took from one listing. */
export interface Listed {
  /** The folder's path with a final slash, which the names follow. */
  readonly start: string;
  /** Of files and links. */
  readonly names: readonly string[];
  readonly links: readonly string[];
  readonly folders: readonly { readonly name: string; readonly path: string }[];
}

export class Look {
  readonly root: string;
  /** The same array for as long as the same files are found, so a WeakMap can hold what is derived from it. */
  listed: readonly Listed[] = [];
  readonly links: string[] = [];
  readonly deferred: { readonly path: string; readonly look: () => Look }[] = [];
  readonly unseen: string[] = [];

  constructor(root: string) {
    this.root = root;
  }

  /** Links included. */
  get files(): readonly string[] {
    let paths = knownPaths.get(this.listed);
    if (!paths) knownPaths.set(this.listed, (paths = Object.freeze(pathsIn(this.listed))));
    return paths;
  }
}

interface NameRule {
  readonly glob: Glob;
  /** The folder that a pattern with a slash starts at. Without one it is about names. */
  readonly base: string | undefined;
  readonly negated: boolean;
  readonly foldersOnly: boolean;
}

interface Ignores {
  /** Undefined outside a repository, where `.gitignore` files mean nothing. */
  readonly git: readonly NameRule[] | undefined;
  readonly letIn: readonly NameRule[];
  /** All that these rules were made from. */
  readonly source: string;
}

interface Folder {
  readonly path: string;
  readonly ignores: Ignores;
}

const NO_IGNORES: Ignores = { git: undefined, letIn: [], source: "" };

const DOT = 46;
const MAX_FILTERS_KEPT = 16;
/** What was taken from a frozen listing, by the filter's key. It holds while the ignore files are the same. */
const knownListed = new WeakMap<readonly Entry[], ByFilter>();
type ByFilter = Map<string, { readonly listed: Listed; readonly folder: string; readonly source: string }>;
/** The last array of listings that started with this one. */
const knownLists = new WeakMap<Listed, readonly Listed[]>();
const knownPaths = new WeakMap<readonly Listed[], readonly string[]>();

function pathsIn(listed: readonly Listed[]): string[] {
  const paths: string[] = [];
  for (const { start, names } of listed) for (let at = 0; at < names.length; at++) paths.push(start + names[at]);
  return paths;
}

/** The array of an earlier look, if that has the same members. */
function asBefore(listed: readonly Listed[]): readonly Listed[] {
  const [first] = listed;
  const known = first && knownLists.get(first);
  if (known?.length === listed.length && known.every((one, at) => one === listed[at])) return known;
  if (first) knownLists.set(first, listed);
  return listed;
}

/** The looks of one call, which share their answers and a limit. */
export class Looks {
  readonly files: FileView;
  left = MAX_ENTRIES_IN_CALL;
  private readonly known = new Map<string, Look>();

  constructor(files: FileView) {
    this.files = files;
  }

  /** `root` is a real path, and `cwd` is where the filter's patterns with a slash start. */
  below(root: string, filter?: FileFilter, cwd = root): Look {
    const key = filter ? JSON.stringify([root, filter, cwd]) : root;
    let look = this.known.get(key);
    if (!look) this.known.set(key, (look = new Walk(this, root, filter, cwd).start()));
    return look;
  }
}

/** Git's, with some hundreds of folders in which every name is a hash. */
export function isObjectStore(folder: string): boolean {
  return folder.endsWith("/.git/objects");
}

/** A look with all that it deferred. */
export function partsOfLook(look: Look): Look[] {
  return [look, ...look.deferred.flatMap((folder) => partsOfLook(folder.look()))];
}

class Walk {
  private readonly looks: Looks;
  private readonly root: string;
  private readonly filter: FileFilter | undefined;
  private readonly include: readonly NameRule[];
  private readonly exclude: readonly NameRule[];
  private readonly types: readonly NameRule[];
  /** All that `takes` depends on, besides the ignore files. */
  private readonly key: string;
  private left = MAX_ENTRIES;
  private isExtended = false;

  constructor(looks: Looks, root: string, filter: FileFilter | undefined, cwd: string) {
    const { include = [], exclude = [], types = [] } = filter ?? {};
    // Outside its own folder, what a program makes of a pattern with a slash depends on how the root was typed.
    const isPlaced = isInside(root, cwd);
    this.looks = looks;
    this.root = root;
    this.filter = filter;
    this.include = include.map((glob) => nameRule(isPlaced ? glob : baseName(glob) || "*", cwd));
    this.exclude = exclude
      .map((glob) => (isPlaced ? nameRule(glob, cwd) : nameRule(glob.replace(/^\*\*\/(?=[^/]+\/?$)/, ""), cwd)))
      .filter(({ base }) => isPlaced || base === undefined);
    this.types = types.map((glob) => nameRule(glob, cwd));
    const { skipsHidden, excludesOnlyFiles } = filter ?? {};
    const hasPlace = [...include, ...exclude, ...types].some((glob) => /\/./s.test(glob));
    const choices = [include, exclude, types, skipsHidden, excludesOnlyFiles, isPlaced, hasPlace && cwd];
    this.key = filter ? JSON.stringify(choices) : "";
  }

  start(): Look {
    const { root, filter } = this;
    const { files } = this.looks;
    const look = new Look(root);
    const kind = files.kind(root);
    if (kind === "link") look.unseen.push(root);
    if (kind !== "folder") return look;
    const tracked = filter?.readsTracked ? files.tracked?.(root) : undefined;
    if (tracked) look.listed = [this.listed(tracked, root, NO_IGNORES, true)];
    if (tracked && filter?.readsTracked === "only") return Object.assign(look, { listed: asBefore(look.listed) });
    // Git reads a tracked file even if it is ignored, and an index that cannot be read may list any.
    const ignoresNothing = !filter?.skipsIgnored || (filter.readsTracked && files.tracked && !tracked);
    return this.walk({ path: root, ignores: this.inherited(root, look) }, look, !ignoresNothing);
  }

  private walk(first: Folder, look: Look, readsIgnores: boolean): Look {
    const queue = [first];
    const all = [...look.listed];
    for (const folder of queue) {
      const entries = this.hasRoom() ? this.looks.files.list(folder.path) : undefined;
      if (!entries) {
        look.unseen.push(folder.path);
        continue;
      }
      this.left -= entries.length;
      this.looks.left -= entries.length;
      const ignores = readsIgnores ? this.ignoresAmong(entries, folder, look) : NO_IGNORES;
      const listed = this.listed(entries, folder.path, ignores, false);
      all.push(listed);
      for (const name of listed.links) look.links.push(listed.start + name);
      for (const { name, path } of listed.folders) {
        if (!BULK.has(name) && !isObjectStore(path)) queue.push({ path, ignores });
        else {
          let inner: Look | undefined;
          const walk = (): Look => this.walk({ path, ignores }, new Look(path), readsIgnores);
          look.deferred.push({ path, look: () => (inner ??= walk()) });
        }
      }
    }
    look.listed = asBefore(all);
    return look;
  }

  /** Git's index names files at any depth, and git follows no link and enters no submodule. */
  private listed(entries: readonly Entry[], folder: string, ignores: Ignores, isIndex: boolean): Listed {
    let byFilter = knownListed.get(entries);
    const known = byFilter?.get(this.key);
    if (known?.folder === folder && known.source === ignores.source) return known.listed;
    const start = childOf(folder, "");
    const [names, links, folders]: [string[], string[], Listed["folders"][number][]] = [[], [], []];
    for (let at = 0; at < entries.length; at++) {
      const { name, kind } = entries[at] as Entry;
      if (this.filter && !this.takes(start + name, isIndex ? baseName(name) : name, kind === "folder", ignores))
        continue;
      if (kind !== "folder") names.push(name);
      if (isIndex) continue;
      if (kind === "link") links.push(name);
      if (kind === "folder") folders.push({ name, path: start + name });
    }
    const listed = { start, names, links, folders };
    if (Object.isFrozen(entries)) {
      if (!byFilter || byFilter.size >= MAX_FILTERS_KEPT) knownListed.set(entries, (byFilter = new Map() as ByFilter));
      byFilter.set(this.key, { listed, folder, source: ignores.source });
    }
    return listed;
  }

  private hasRoom(): boolean {
    if (this.left <= 0 && !this.isExtended) {
      this.isExtended = true;
      // Twice, for the folders that hold them.
      this.left += 2 * (this.looks.files.tracked?.(this.root)?.length ?? 0);
    }
    return this.left > 0 && this.looks.left > 0;
  }

  /** In ripgrep's order: what is asked for by name, or let back in, is searched even if it is hidden. */
  private takes(path: string, name: string, isFolder: boolean, { git, letIn }: Ignores): boolean {
    const applies = ({ foldersOnly, glob, base }: NameRule): boolean =>
      (isFolder || !foldersOnly) &&
      glob.matches(base === undefined ? name : path.slice(base === "/" ? 0 : base.length));
    const sparesIt = isFolder && this.filter?.excludesOnlyFiles === true;
    if (this.exclude.some((rule) => (rule.foldersOnly || !sparesIt) && applies(rule))) return false;
    if (this.include.some(applies)) return true;
    if (!isFolder && this.include.length > 0) return false;
    const isLetIn = letIn.some(applies) || git?.findLast(applies)?.negated;
    if (isLetIn === false) return false;
    if (!isFolder && this.types.length > 0) return this.types.some(applies);
    return isLetIn === true || !this.filter?.skipsHidden || !name.startsWith(".");
  }

  private inherited(folder: string, look: Look): Ignores {
    const { files } = this.looks;
    const parent = parentOf(folder);
    if (parent === folder || !this.filter?.skipsIgnored) return NO_IGNORES;
    const isInRepository = repositoryOf(parent, files) !== undefined;
    const has = (name: string): boolean =>
      (isInRepository || name !== ".gitignore") && files.kind(childOf(parent, name)) !== undefined;
    return this.ignoresIn({ path: parent, ignores: this.inherited(parent, look) }, has, look);
  }

  private ignoresAmong(entries: readonly Entry[], folder: Folder, look: Look): Ignores {
    let hidden: string[] | undefined;
    for (const { name } of entries) if (name.charCodeAt(0) === DOT) (hidden ??= []).push(name);
    return hidden ? this.ignoresIn(folder, (name) => hidden.includes(name), look) : folder.ignores;
  }

  private ignoresIn({ path, ignores }: Folder, has: (name: string) => boolean, look: Look): Ignores {
    if (!has(".git") && !IGNORE_FILES.some(has)) return ignores;
    let source = `${ignores.source}\0${path}\0${has(".git")}`;
    const [own = [], ...others] = IGNORE_FILES.map((name) => {
      const text = has(name) ? this.looks.files.read(childOf(path, name)) : "";
      // It may let hidden files back in.
      if (text === undefined && this.filter?.skipsHidden)
        look.unseen.push(isInside(path, this.root) ? path : this.root);
      source += `\0${text?.length ?? 0}:${text ?? ""}`;
      return text ? rulesIn(text, path) : [];
    });
    const above = has(".git") ? [] : ignores.git;
    const letIn = others.flat().filter(({ negated }) => negated);
    return {
      git: above && own.length > 0 ? [...above, ...own] : above,
      letIn: letIn.length > 0 ? [...ignores.letIn, ...letIn] : ignores.letIn,
      source,
    };
  }
}

const MAX_REMEMBERED = 64;
const MAX_REMEMBERED_LENGTH = 20_000;
const remembered = new Map<string, readonly NameRule[]>();

/** Each call reads an ignore file afresh, and most find a text whose rules are already made. */
function rulesIn(text: string, folder: string): readonly NameRule[] {
  const key = `${folder}\0${text}`;
  let rules = remembered.get(key);
  if (rules) return rules;
  const lines = text.split("\n").map((line) => line.trimEnd());
  rules = lines.filter((line) => line !== "" && !line.startsWith("#")).map((line) => nameRule(line, folder));
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  if (key.length <= MAX_REMEMBERED_LENGTH) remembered.set(key, rules);
  return rules;
}

/**
 * Reads a line of an ignore file, or an include or exclude option, which has the same form. `Glob` matches it in linear
 * time. The `ignore` package backtracks for seconds on `*a*a*a*a*a*a*a*a*b` (version 5), or slows the start (version 7).
 */
function nameRule(line: string, folder: string): NameRule {
  const negated = line.startsWith("!");
  const foldersOnly = line.endsWith("/");
  const pattern = line.slice(negated ? 1 : 0, foldersOnly ? -1 : undefined);
  if (!pattern.includes("/")) return { glob: new Glob(pattern, "path"), base: undefined, negated, foldersOnly };
  // Here `a/**` is not `a` itself, so a later line can let one of its files back in.
  const below = pattern.replace(/^\.?\//, "").replace(/\/\*\*$/, "/**/*");
  return { glob: new Glob(`/${below}`, "path"), base: folder, negated, foldersOnly };
}
