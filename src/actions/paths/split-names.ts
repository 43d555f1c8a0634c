// `find . | xargs cat` and `cat $f` cut a name at its white space, so a file named `a .env b.txt` has `.env` read.
import { DEEP, GLOB_HOLES, hasHole, hasOpenHole } from "../../text/holes.ts";
import type { ActionRecorder } from "../recorder.ts";
import { globMatches, isShellGlob } from "./expand-glob.ts";
import { Glob, globOfShape } from "./glob.ts";
import { folderOfShape } from "./links-among.ts";
import { realPath } from "./real-path.ts";

const MAX_MATCHES = 100_000;
const BLANK = /[ \t\n]+/;
export const HAS_SHAPE = new RegExp(`[${GLOB_HOLES}]`);

/** Withholds the allow where splitting this text would cut another file, or an option, out of a name on the disk. */
export function checkSplitNames(text: string, cwd: string, recorder: ActionRecorder): void {
  const { files } = recorder.folders;
  if (!files || recorder.guessing || hasHole(cwd)) return;
  const isMore = (piece: string): boolean =>
    piece !== "" && (/^-.|[*?]/.test(piece) || files.kind(recorder.resolve(piece, cwd)) !== undefined);
  for (const shape of new Set(text.split(BLANK))) {
    if (!HAS_SHAPE.test(shape) || hasOpenHole(shape) || !recorder.isFirstSplit(`${cwd} ${shape}`)) continue;
    const names = spacedNames(shape, cwd, recorder);
    if (!names) recorder.withholdAllow(shape, "not all of its names could be looked at");
    const cut = names?.find((name) => name.split(BLANK).some(isMore));
    if (cut !== undefined) recorder.withholdAllow(cut, "this name is split at its white space");
  }
}

/** Undefined if the look did not finish. In bulky folders such as `vendor`, only what git tracks is looked at. */
function spacedNames(shape: string, cwd: string, recorder: ActionRecorder): string[] | undefined {
  const { folders } = recorder;
  const { files } = folders;
  recorder.budget.spend(200_000);
  if (isShellGlob(shape))
    return globMatches(shape, cwd, folders, MAX_MATCHES)?.matches.flatMap(({ text }) => (BLANK.test(text) ? text : []));
  const path = realPath(recorder.resolve(shape, cwd), folders, true);
  if (!files || !path.includes(DEEP)) return [];
  const root = folderOfShape(path);
  const look = recorder.looksAt(files).below(root);
  if (look.unseen.length > 0) return undefined;
  const tracked = look.deferred.flatMap(
    ({ path }) => files.tracked?.(path)?.map(({ name }) => `${path}/${name}`) ?? [],
  );
  const glob = new Glob(globOfShape(path), "path");
  const start = folderOfShape(`./${shape}`).slice(2) || ".";
  const spaced = look.listed.flatMap(({ start: folder, names }) =>
    BLANK.test(folder.slice(root.length) + names.join("/")) ? names.map((name) => folder + name) : [],
  );
  return [...spaced, ...tracked]
    .filter((file) => BLANK.test(file.slice(root.length)) && glob.matches(file))
    .map((file) => start + file.slice(root.length));
}
