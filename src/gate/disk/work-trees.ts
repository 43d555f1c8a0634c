// What git knows of the work trees on a disk, without starting git. A file is unchanged if its size and times are those in
// the index, or else if its bytes have the index's hash. No filter is run, so a file that needs one then counts as changed.
import { lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { classOf } from "../../actions/paths/file-types.ts";
import { commonFolderOf, gitFolderOf, repositoryOf } from "../../actions/paths/repository.ts";
import { baseName, childOf, isInside, parentOf, resolvePath } from "../../actions/paths/resolve.ts";
import type { Diffed, DiffQuestion, Entry, EntryKind, FileView, GitChange, Uncommitted } from "../../program/call.ts";
import { secretsIn } from "../../secrets/content.ts";
import { readBytes, readParts, realPath } from "./files.ts";
import { GitChanges } from "./git-changes.ts";
import { GitDiff } from "./git-diff.ts";
import { GitIndex, listsTree, type IndexEntry } from "./git-index.ts";
import { GitObjects, readGitFile } from "./git-objects.ts";
import { listFolder } from "./listings.ts";
import { OF_TESTS } from "./secret-files.ts";

/** By the top four bits of a mode. Any other is a file. */
const KINDS: Readonly<Record<number, EntryKind>> = { 0o12: "link", 0o16: "folder" };
/** What one call may look at. Past either limit, git's state is not known. */
const MAX_FILES = 30_000;
const MAX_HASHED_BYTES = 128 * 1024 * 1024;
const SMALL_BYTES = 256 * 1024;
const WINDOWS = process.platform === "win32";

interface KeptIndex {
  readonly index: GitIndex;
  readonly listings: Map<string, Listing>;
}

/** An index is parsed, and each of its folders decoded, once for as long as its file stays the same. */
const indexes = new WeakMap<Buffer, KeptIndex>();

interface Scan {
  readonly size: number;
  readonly hasSecret: boolean;
}

const MAX_SCANS = 30_000;
/** Of committed files, which never change. By work tree, class of file and id. */
const scans = new Map<string, Scan>();

/** Each index and each tree is read once, when it is first asked about. A damaged one throws. */
export class WorkTrees {
  private readonly files: FileView;
  private readonly known = new Map<string, WorkTree>();
  private filesLeft = MAX_FILES;
  private bytesLeft = MAX_HASHED_BYTES;

  constructor(files: FileView) {
    this.files = files;
  }

  tracked(path: string): readonly Entry[] | undefined {
    return this.around(path)?.listingOf(path).tracked;
  }

  committed(path: string): boolean {
    const tree = this.around(path);
    return tree?.head.at(below(path, tree.top)) !== undefined;
  }

  committedText(file: string, maxBytes: number): string | undefined {
    const tree = this.around(file);
    const entry = tree?.head.at(below(file, tree.top));
    const bytes = entry && !entry.isTree ? tree?.head.contentOf(entry) : undefined;
    return bytes && bytes.length <= maxBytes ? bytes.toString() : undefined;
  }

  uncommitted(path: string): Uncommitted[] {
    return this.differences(path).map(([file, state]) => [below(file, path), state]);
  }

  changes(question: string): GitChange[] | undefined {
    const [how = "", revision = "", ...top] = question.split(" ");
    const tree = this.around(top.join(" "));
    return tree && new GitChanges(tree.head).of(how, revision);
  }

  /** Tests, and fixtures that are committed, keep no real secret. */
  diffed(top: string, question: DiffQuestion): Diffed {
    const tree = this.around(top);
    if (!tree) return { gone: [], secret: [] };
    const { of, revisions, places = [""] } = question;
    const diff = new GitDiff(tree.head);
    diff.compare(question, () => tree.index);
    const readsDisk = of === "disk" && !revisions.some((text) => text.includes(".."));
    const secret = new Set(readsDisk ? places.flatMap((place) => this.compareDisk(tree, place, diff)) : []);
    const shown = [...diff.versions].filter(([path]) => places.some((place) => place === "" || isInside(path, place)));
    for (const [path, ids] of shown) {
      if (classOf(path) === "other" || OF_TESTS.test(`/${path}`)) continue;
      if ([...ids].some((id) => this.heldSecret(tree, path, id))) secret.add(path);
    }
    return { gone: shown.map(([path]) => path).filter((path) => !tree.index?.has(path)), secret: [...secret] };
  }

  /** Only a work tree that the repository lists, and that points back to it, counts. */
  linked(folder: string): string[] | undefined {
    const { files } = this;
    const top = repositoryOf(folder, files);
    if (top === undefined) return undefined;
    const common = commonFolderOf(gitFolderOf(top, files, WINDOWS), files, WINDOWS);
    const alone = top === folder ? undefined : [top];
    if (files.kind(`${common}/worktrees`) !== "folder") return alone;
    const others = (files.list(`${common}/worktrees`) ?? []).flatMap(({ name }) => {
      const own = `${common}/worktrees/${name}`;
      const other = parentOf(resolvePath(files.read(`${own}/gitdir`)?.trim() ?? ".", own, WINDOWS));
      return realPath(gitFolderOf(other, files, WINDOWS)) === realPath(own) ? realPath(other) : [];
    });
    const all = common.endsWith("/.git") ? [realPath(parentOf(common)), ...others] : others;
    return all.length > 1 && all.includes(realPath(top)) ? [top, ...all.filter((one) => one !== realPath(top))] : alone;
  }

  /** Notes the files at a place that differ from the index, and returns those of them that hold a secret on the disk. */
  private compareDisk(tree: WorkTree, place: string, diff: GitDiff): string[] {
    const { index } = tree;
    if (!index) return [];
    const secret: string[] = [];
    const { mayKeepSecrets } = tree.listingOf(place === "" ? tree.top : childOf(tree.top, place));
    this.spend(mayKeepSecrets.length);
    for (const [file, entry] of mayKeepSecrets) {
      const stats = statsOf(file);
      if (stats && this.isAsIndexed(tree, entry, file, stats)) continue;
      diff.note(entry.path, index.idOf(entry));
      if (stats?.isFile() && this.scan(entry.path, readBytes(file)).hasSecret) secret.push(entry.path);
    }
    return secret;
  }

  private scan(path: string, bytes: Buffer): Scan {
    this.spendBytes(bytes.length);
    return { size: bytes.length, hasSecret: secretsIn(bytes.toString(), classOf(path) === "code").length > 0 };
  }

  private heldSecret({ top, head }: WorkTree, path: string, id: string): boolean {
    const key = `${top} ${classOf(path)} ${id}`;
    const known = scans.get(key);
    // What is remembered counts too, so that a verdict does not depend on earlier calls.
    if (known) this.spendBytes(known.size);
    const scan = known ?? this.scan(path, head.contentOf({ id }));
    if (scans.size >= MAX_SCANS) scans.clear();
    scans.set(key, scan);
    return scan.hasSecret;
  }

  private differences(path: string): Uncommitted[] {
    const tree = this.around(path);
    const byHead = tree?.stateByHead(path);
    if (byHead === "same" || byHead === "changed") return byHead === "same" ? [] : [[path, byHead]];
    const stray = (file: string): Uncommitted[] =>
      this.holdsFiles(file) ? [[file, tree?.head.at(below(file, tree.top)) ? "changed" : "untracked"]] : [];
    const listing = byHead === "unlisted" ? undefined : tree?.listingOf(path);
    if (!tree || !listing || (listing.entries.length === 0 && path !== tree.top)) return stray(path);
    this.spend(listing.entries.length);
    const { files, folders } = listing.layout;
    const found: Uncommitted[] = [];
    for (const [file, entry] of files) {
      const state = this.stateOf(tree, entry, file);
      if (state) found.push([file, state]);
    }
    for (const [folder, names] of folders) {
      const stats = statsOf(folder);
      if (!stats?.isDirectory()) {
        found.push(...stray(folder));
        continue;
      }
      for (const { name } of listFolder(folder, stats)) {
        if (names.has(name)) continue;
        const file = childOf(folder, name);
        // The folder of a repository holds all its commits, and a linked work tree has only a pointer there.
        if (name !== ".git" || statsOf(file)?.isDirectory()) found.push(...stray(file));
      }
    }
    return found;
  }

  private stateOf(tree: WorkTree, entry: IndexEntry, file: string): Uncommitted[1] | undefined {
    const stats = statsOf(file);
    if (tree.index?.isInConflict(entry)) return "changed";
    const isStaged = tree.isStaged(entry);
    if (!stats) return isStaged ? "staged" : "missing";
    const isSubmodule = KINDS[entry.mode >> 12] === "folder";
    const isSame = isSubmodule ? this.isCleanSubmodule(file) : this.isAsIndexed(tree, entry, file, stats);
    return !isSame ? "changed" : isStaged ? "staged" : undefined;
  }

  private isAsIndexed({ index, indexTime }: WorkTree, entry: IndexEntry, file: string, stats: Stats): boolean {
    if (!index) return false;
    return index.isAsListed(entry, stats, indexTime) || this.hasId(file, stats, index.idOf(entry));
  }

  private isCleanSubmodule(folder: string): boolean {
    return statsOf(`${folder}/.git`) ? this.differences(folder).length === 0 : !this.holdsFiles(folder);
  }

  private hasId(file: string, stats: Stats, id: string): boolean {
    if (!stats.isFile() && !stats.isSymbolicLink()) return false;
    this.spendBytes(stats.size);
    const bytes = stats.isFile() ? readBytes(file) : readlinkSync(file, "buffer");
    const hashes = (content: Buffer): boolean =>
      process
        .getBuiltinModule("node:crypto")
        .createHash(id.length === 40 ? "sha1" : "sha256")
        .update(`blob ${content.length}\0`)
        .update(content)
        .digest("hex") === id;
    return hashes(bytes) || hashes(withPlainLineEnds(bytes));
  }

  private holdsFiles(path: string): boolean {
    this.spend(1);
    const stats = statsOf(path);
    return stats?.isDirectory() ? readdirSync(path).some((name) => this.holdsFiles(childOf(path, name))) : !!stats;
  }

  private spend(files: number): void {
    if (files > this.filesLeft) throw new Error("too many files");
    this.filesLeft -= files;
  }

  private spendBytes(bytes: number): void {
    if ((this.bytesLeft -= bytes) < 0) throw new Error("too much to compare");
  }

  private around(path: string): WorkTree | undefined {
    // A link to a repository is a file of the one that holds the link.
    const top = repositoryOf(this.files.kind(path) === "link" ? parentOf(path) : path, this.files);
    if (top === undefined) return undefined;
    if (!this.known.has(top)) this.known.set(top, new WorkTree(top, this.files));
    return this.known.get(top);
  }
}

class WorkTree {
  readonly top: string;
  private readonly folder: string;
  private readonly common: string;
  private readonly hashBytes: number;
  private readonly indexStats: Stats | undefined;
  private knownIndex: KeptIndex | undefined;
  private knownUnstaged: boolean | undefined;
  private knownHead: GitObjects | undefined;

  constructor(top: string, files: FileView) {
    this.top = top;
    this.folder = gitFolderOf(top, files, WINDOWS);
    this.common = commonFolderOf(this.folder, files, WINDOWS);
    const config = readGitFile(`${this.common}/config`).toString();
    this.hashBytes = /^\s*objectformat\s*=\s*"?sha256/im.test(config) ? 32 : 20;
    this.indexStats = statsOf(`${this.folder}/index`);
  }

  /** A new repository has no index until something is added. */
  get index(): GitIndex | undefined {
    return this.keptIndex?.index;
  }

  private get keptIndex(): KeptIndex | undefined {
    if (this.knownIndex || !this.indexStats) return this.knownIndex;
    const bytes = readGitFile(`${this.folder}/index`);
    const kept = indexes.get(bytes) ?? { index: new GitIndex(bytes, this.hashBytes), listings: new Map() };
    indexes.set(bytes, kept);
    return (this.knownIndex = kept);
  }

  get indexTime(): number {
    return this.indexStats?.mtimeMs ?? 0;
  }

  get head(): GitObjects {
    return (this.knownHead ??= new GitObjects(this.folder, this.common, this.hashBytes));
  }

  /** What `HEAD` tells of one small file, or of a path that it lacks. That is quicker than reading a large index. */
  stateByHead(path: string): "same" | "changed" | "unlisted" | undefined {
    if ((this.indexStats?.size ?? 0) <= SMALL_BYTES) return undefined;
    const entry = this.head.at(below(path, this.top));
    if (!entry) return this.stagesNothing() ? "unlisted" : undefined;
    const stats = statsOf(path);
    if (entry.isTree || !stats?.isFile() || stats.size > SMALL_BYTES) return undefined;
    try {
      const [committed, bytes] = [this.head.contentOf(entry), readBytes(path)];
      if (committed.equals(bytes)) return "same";
      // The index may vouch for a file that went through a filter, but not for one that changed after it was written.
      if (stats.ctimeMs <= this.indexTime || !this.stagesNothing()) return undefined;
      return committed.equals(withPlainLineEnds(bytes)) ? "same" : "changed";
    } catch {
      // A partial clone may lack the content, and the index can still tell.
      return undefined;
    }
  }

  isStaged(entry: IndexEntry): boolean {
    return !this.stagesNothing() && this.head.at(entry.path)?.id !== this.index?.idOf(entry);
  }

  /** False where git has not noted it. The note has a line for each folder, and so lies within the last eighth as a rule. */
  private stagesNothing(): boolean {
    if (this.knownUnstaged !== undefined) return this.knownUnstaged;
    const { root } = this.head;
    const size = this.indexStats?.size ?? 0;
    const endOf = (length: number): Buffer => readParts(`${this.folder}/index`, (read) => read(size - length, length));
    const known = this.knownIndex?.index.extensions;
    return (this.knownUnstaged =
      root !== undefined &&
      (known ? listsTree(known, root) : [size >> 6, size >> 3].some((length) => listsTree(endOf(length), root))));
  }

  listingOf(path: string): Listing {
    const { top, keptIndex } = this;
    const key = `${top}\0${path}`;
    const listing = keptIndex?.listings.get(key) ?? new Listing(top, path, keptIndex?.index.at(below(path, top)) ?? []);
    if (listing.entries.length > 1) keptIndex?.listings.set(key, listing);
    return listing;
  }
}

interface Layout {
  /** By absolute path. */
  readonly files: ReadonlyMap<string, IndexEntry>;
  /** The folders that hold them, each with its names that git knows. */
  readonly folders: ReadonlyMap<string, ReadonlySet<string>>;
}

/** What an index lists at or below a path. */
class Listing {
  /** One for each file, even if it is in conflict. */
  readonly entries: readonly IndexEntry[];
  private readonly top: string;
  private readonly path: string;
  private knownTracked: readonly Entry[] | undefined;
  private knownLayout: Layout | undefined;
  private knownTexts: Listing["mayKeepSecrets"] | undefined;

  constructor(top: string, path: string, entries: readonly IndexEntry[]) {
    this.top = top;
    this.path = path;
    this.entries = entries.filter((entry, at) => entry.path !== entries[at - 1]?.path);
  }

  get tracked(): readonly Entry[] {
    const own = below(this.path, this.top);
    return (this.knownTracked ??= Object.freeze(
      this.entries.map(({ path, mode }) => ({
        name: below(path, own),
        kind: KINDS[mode >> 12] ?? "file",
      })),
    ));
  }

  /** The files of data, and of code and prose outside the tests, each with its absolute path. */
  get mayKeepSecrets(): readonly (readonly [file: string, entry: IndexEntry])[] {
    const mayKeep = ({ path, mode }: IndexEntry): boolean =>
      !KINDS[mode >> 12] && (classOf(path) === "data" || (classOf(path) === "code" && !OF_TESTS.test(`/${path}`)));
    return (this.knownTexts ??= this.entries.filter(mayKeep).map((entry) => [childOf(this.top, entry.path), entry]));
  }

  get layout(): Layout {
    if (this.knownLayout) return this.knownLayout;
    const { top, path } = this;
    const files = new Map(this.entries.map((entry) => [childOf(top, entry.path), entry]));
    const folders = new Map<string, Set<string>>(path === top ? [[path, new Set()]] : []);
    for (let one of files.keys()) {
      for (; one.length > path.length && !folders.get(parentOf(one))?.add(baseName(one)); one = parentOf(one))
        folders.set(parentOf(one), new Set([baseName(one)]));
    }
    return (this.knownLayout = { files, folders });
  }
}

/** Git may have checked a file out with other line ends. */
function withPlainLineEnds(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

function below(path: string, folder: string): string {
  return path.slice(folder.length + (path[folder.length] === "/" ? 1 : 0));
}

function statsOf(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}
