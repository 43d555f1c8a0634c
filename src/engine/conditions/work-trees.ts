// The project is its repository with every linked work tree. A path in another of them is also read as the same path in
// the project's own, so `within project` and every relative pattern apply there.
import { realPath } from "../../actions/paths/real-path.ts";
import { foldCase, isInside } from "../../actions/paths/resolve.ts";
import { hasHole } from "../../text/holes.ts";
import type { Evaluation } from "../evaluation.ts";

const TOPS = {};

/** The project's own comes first. A work tree that holds the home folder, as one of dotfiles does, is left out. */
function topsOf({ folders }: Evaluation): readonly string[] {
  const { files, project, home } = folders;
  const [own, ...others] = (hasHole(project) ? undefined : files?.workTrees?.(project)) ?? [];
  if (own === undefined) return [];
  const realHome = realPath(home, folders, true);
  return [own, realPath(own, folders, true), ...others.filter((top) => !isInside(realHome, top))];
}

/** The same path in the project's own work tree, if it lies in another. `isFolded` says that it has lost its case. */
export function inOwnWorkTree(path: string, evaluation: Evaluation, isFolded = false): string | undefined {
  if (!evaluation.folders.files) return undefined;
  const known = evaluation.once(TOPS, () => topsOf(evaluation));
  if (known.length === 0) return undefined;
  const tops = isFolded ? known.map(foldCase) : known;
  const [own = "", real] = tops;
  let nearest = "";
  for (const top of tops) if (top.length > nearest.length && isInside(path, top)) nearest = top;
  return nearest === "" || nearest === own || nearest === real ? undefined : own + path.slice(nearest.length);
}

/** A session may start below the repository's top. To a `deny` or `ask`, a relative pattern then starts at both. */
export function fromTop(path: string, evaluation: Evaluation): string | undefined {
  const { project, home } = evaluation.folders;
  const tops = evaluation.once(TOPS, () => topsOf(evaluation));
  if (tops.length === 0) return undefined;
  const [own, real] = tops;
  if (own === undefined || own === project || isInside(home, own)) return undefined;
  const top = [own, real ?? own].find((one) => isInside(path, one));
  return top === undefined ? undefined : project + path.slice(top.length);
}
