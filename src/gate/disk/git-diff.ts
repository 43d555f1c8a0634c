// Which files a diff would print, and which versions of them.
//
//   git show v1        the commit's tree against each parent's
//   git log -p a..b    the same for each commit that b has and a lacks
//   git diff a         a's tree against the index
//
// It may find more than git prints, as for a merge, but never less. What it cannot follow throws.
import type { DiffQuestion } from "../../program/call.ts";
import { GitChanges, type Commit } from "./git-changes.ts";
import type { GitIndex } from "./git-index.ts";
import type { GitObjects, TreeEntry } from "./git-objects.ts";

const MAX_COMMITS = 300;
const MAX_TREES = 3000;
const SUBMODULE = "160000";
/** Git refuses such a name if no commit has it. It may know a name of any other form, as from `git describe`. */
const PLAIN_NAME =
  /^(?![\dA-Fa-f]*[A-F][\dA-Fa-f]*(?:[~^]|$)|.*(?:-g[\da-f]{4}|worktrees?\/))\w[\w./-]*(?:[~^]\d{0,3})*$/;

export class GitDiff {
  /** For each file that differs, from the top of the work tree, the ids of its versions. */
  readonly versions = new Map<string, Set<string>>();
  private readonly git: GitObjects;
  private readonly changes: GitChanges;

  constructor(git: GitObjects) {
    this.git = git;
    this.changes = new GitChanges(git);
  }

  compare({ of, revisions, count = Infinity }: DiffQuestion, index: () => GitIndex | undefined): void {
    const { changes } = this;
    if (of === "files") return revisions.forEach((text) => this.file(text));
    const isDiff = of === "index" || of === "disk";
    const [named, hidden]: [string[], string[]] = [[], []];
    for (const text of revisions) {
      const [, from = "", dots, to = ""] = /^(.*?)(\.{2,3})(.*)$/s.exec(text) ?? [];
      const ids = (dots ? [from || "HEAD", to || "HEAD"] : [text.replace(/^\^/, "")]).map((name) => this.idOf(name));
      if (!ids.every((id) => id !== undefined)) continue;
      const [one = "", other = ""] = ids;
      if (!dots) (text.startsWith("^") ? hidden : named).push(one);
      else {
        const ends = dots === ".." ? [one] : changes.bases(one, other);
        named.push(other);
        // A diff compares with where a range starts, and a log stops there. `a...b` also has the commits of `a`.
        (isDiff ? named : hidden).push(...ends);
        if (!isDiff && dots === "...") named.push(one);
      }
    }
    if (isDiff) {
      const [first, ...others] = [...named, ...hidden].map((id) => changes.commit(id).tree);
      for (const tree of others) this.trees(first, tree);
      if (others.length === 0 && (first || of === "index")) this.staged(first ?? this.git.at(""), index());
      return;
    }
    if (revisions.length === 0) named.push(...[this.idOf("HEAD") ?? []].flat());
    const [starts = [], ends = []] = [named, hidden].map((ids) => ids.map((id) => changes.commit(id)));
    const walks = of === "log" || ends.length > 0 || revisions.some((text) => text.includes(".."));
    for (const { tree, parents } of walks ? this.walk(starts, ends, ends.length > 0 ? Infinity : count) : starts) {
      for (const parent of parents) this.trees(changes.commit(parent).tree, tree);
      if (parents.length === 0) this.trees(undefined, tree);
    }
  }

  note(path: string, id: string): void {
    this.versions.set(path, (this.versions.get(path) ?? new Set<string>()).add(id));
  }

  private file(text: string): void {
    const [, revision = "", path = ""] = /^([^:]+):(.*)$/s.exec(text) ?? [];
    if (/^\.\.?\//.test(path)) throw new Error("not from the top");
    const id = this.idOf(revision);
    const entry = id === undefined ? undefined : this.git.below(this.changes.commit(id).tree, path);
    if (entry && !entry.isTree && entry.mode !== SUBMODULE) this.note(path, entry.id);
  }

  private idOf(revision: string): string | undefined {
    const id = this.changes.find(revision);
    if (id === undefined && !PLAIN_NAME.test(revision)) throw new Error("unknown form of revision");
    return id;
  }

  /** Newest first, as `git log` goes. */
  private walk(starts: readonly Commit[], ends: readonly Commit[], limit: number): Commit[] {
    const hidden = new Set(ends);
    const seen = new Set([...ends, ...starts]);
    const queue = [...seen];
    const found: Commit[] = [];
    while (found.length < limit && queue.some((one) => !hidden.has(one))) {
      const commit = queue.sort((a, b) => b.time - a.time).shift() as Commit;
      if (!hidden.has(commit) && found.push(commit) > MAX_COMMITS) throw new Error("too many commits");
      for (const parent of commit.parents.map((id) => this.changes.commit(id))) {
        if (hidden.has(commit)) hidden.add(parent);
        if (!seen.has(parent)) queue.push(parent);
        seen.add(parent);
      }
    }
    return found.filter((one) => !hidden.has(one));
  }

  private trees(before: TreeEntry | undefined, after: TreeEntry | undefined): void {
    for (const [path] of this.changes.between(before, after)) {
      for (const entry of [this.git.below(before, path), this.git.below(after, path)])
        if (entry && !entry.isTree && entry.mode !== SUBMODULE) this.note(path, entry.id);
    }
  }

  private staged(root: TreeEntry | undefined, index: GitIndex | undefined): void {
    const known = index?.trees();
    const same = new Set<string>();
    const files = new Map<string, string>();
    let left = MAX_TREES;
    const visit = (tree: TreeEntry | undefined, folder: string): void => {
      if (tree && known?.get(folder) === tree.id) return void same.add(folder);
      if (--left < 0) throw new Error("too many folders");
      for (const [name, entry] of this.git.entriesOf(tree)) {
        if (entry.isTree) visit(entry, `${folder}${name}/`);
        else if (entry.mode !== SUBMODULE) files.set(folder + name, entry.id);
      }
    };
    visit(root, "");
    if (same.has("")) return;
    for (const entry of index?.at("") ?? []) {
      const { path } = entry;
      let slash = path.indexOf("/");
      while (slash >= 0 && !same.has(path.slice(0, slash + 1))) slash = path.indexOf("/", slash + 1);
      if (slash >= 0 || !index || entry.mode.toString(8) === SUBMODULE) continue;
      if (files.get(path) === index.idOf(entry)) files.delete(path);
      else this.note(path, index.idOf(entry));
    }
    for (const [path, id] of files) this.note(path, id);
  }
}
