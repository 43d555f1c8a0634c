import { childOf, expandHome, isInside, parentOf, resolvePath } from "../actions/paths/resolve.ts";
import type { Entry, EntryKind, FileView, Uncommitted } from "../program/call.ts";
import type { DeclaredFile } from "../program/program.ts";

/** A disk that holds only a test's files, in a repository on `main`. A `file` over a `committed` one is a change to it. */
export function declaredDisk(
  declared: readonly DeclaredFile[],
  { project, home }: { project: string; home: string },
): FileView {
  const contentsOf = (committed: boolean): [string, string][] =>
    declared
      .filter((file) => file.committed === committed)
      .map(({ path, content }) => [resolvePath(expandHome(path, home), project, false), content]);
  const head = new Map(contentsOf(true));
  const work = new Map([...head, ...contentsOf(false)]);
  const all = new Map([[`${project}/.git/HEAD`, "ref: refs/heads/main\n"], ...work]);
  const kinds = new Map<string, EntryKind>();
  for (const file of all.keys()) {
    kinds.set(file, "file");
    for (let folder = parentOf(file); !kinds.has(folder); folder = parentOf(folder)) kinds.set(folder, "folder");
  }
  const at = (files: ReadonlyMap<string, string>, path: string): string[] =>
    [...files.keys()].filter((file) => isInside(file, path));
  const named = (file: string, from: string): string => file.slice(childOf(from, "").length);
  return {
    kind: (path) => kinds.get(path),
    target: () => undefined,
    read: (file) => all.get(file),
    list: (folder) =>
      kinds.get(folder) === "folder"
        ? [...kinds].flatMap(([path, kind]) =>
            path !== folder && parentOf(path) === folder ? { name: named(path, folder), kind } : [],
          )
        : undefined,
    tracked: (path) =>
      isInside(path, project)
        ? at(head, path).map((file): Entry => ({ name: named(file, path), kind: "file" }))
        : undefined,
    committed: (path) => at(head, path).length > 0,
    committedText: (file) => head.get(file),
    uncommitted: (path) =>
      at(work, path)
        .filter((file) => head.get(file) !== work.get(file))
        .map((file): Uncommitted => [named(file, path), head.has(file) ? "changed" : "untracked"]),
  };
}
