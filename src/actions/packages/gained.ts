// The packages that a commit would make `committed`: those that the repository's manifests name, and `HEAD`'s do not.
import type { Budget } from "../../program/budget.ts";
import { ANY, hasHole, knownParts } from "../../text/holes.ts";
import type { Action, RunAction } from "../action.ts";
import { ELSEWHERE } from "../command/launch.ts";
import type { Folders } from "../paths/folders.ts";
import { realPath } from "../paths/real-path.ts";
import { repositoryOf } from "../paths/repository.ts";
import { childOf, parentOf } from "../paths/resolve.ts";
import { addedPackages, isLockFile, manifestAt, mayEndManifest } from "./manifests.ts";

/** A hole stands for those that cannot be told. */
export function gainedAt(run: RunAction, actions: readonly Action[], folders: Folders, budget: Budget): string[] {
  const { files } = folders;
  if (!files || hasHole(run.cwd) || run.cwd.startsWith(ELSEWHERE) || namesRepository(run)) return [ANY];
  const top = repositoryOf(realPath(run.cwd, folders, true), files);
  const differences = top === undefined ? undefined : files.uncommitted?.(top);
  if (top === undefined || !differences) return [ANY];

  budget.spend(actions.length * 200 + differences.length * 100);
  // `git am` writes what it commits.
  const earlier = [...actions.slice(0, actions.indexOf(run)), ...run.paths];
  // A new file counts once it is staged, or if this call adds it.
  const paths = new Set([
    ...differences.flatMap(([name, state]) => (state === "changed" || state === "staged" ? childOf(top, name) : [])),
    ...earlier.flatMap((one) => (one.kind === "read" && isAdding(one) ? one.path : [])),
  ]);
  const names = [...paths].flatMap((path) => {
    const found = isLockFile(path) ? undefined : manifestAt(path);
    if (!found) return [];
    budget.spend(5000);
    return addedPackages([[path, found.format]], found.registry, parentOf(path), folders).names;
  });
  return [...new Set(earlier.some(hidesChange) ? [...names, ANY] : names)];
}

function namesRepository({ line, env }: RunAction): boolean {
  return line.hasAny("--git-dir", "--work-tree") || ["GIT_DIR", "GIT_WORK_TREE"].some((name) => env.has(name));
}

function isAdding({ owner }: Extract<Action, { path: string }>): boolean {
  return owner?.line.table.path === "git add";
}

/** Whether a manifest may be committed with a text that the disk does not show yet. */
function hidesChange(action: Action): boolean {
  // `go mod tidy` adds whatever the source imports.
  if (action.kind === "install") return action.registry === "go" && action.package === undefined;
  // As for `git stash pop`.
  if (action.kind === "run" && action.line.table.path.startsWith("git stash"))
    return (
      action
        .treeChange?.()
        .bounds.at(-1)?.()
        ?.some(([name]) => isManifest(name)) === true
    );
  if (action.kind === "read") return isAdding(action) && (hasHole(action.path) || action.filter !== undefined);
  if (action.kind !== "write" || action.possible || action.owner?.line.table.formats) return false;
  const { path, linked } = action;
  if (hasHole(path)) return mayEndManifest(knownParts(path).at(-1) ?? "");
  return [path, linked ?? path].some(isManifest);
}

function isManifest(path: string): boolean {
  return !isLockFile(path) && manifestAt(path) !== undefined;
}
