import type { Field } from "../../program/condition.ts";
import { FIELDS, type FieldName } from "../../program/fields.ts";
import { hasHole } from "../../text/holes.ts";
import type { Folders } from "../../actions/paths/folders.ts";
import { realPath } from "../../actions/paths/real-path.ts";
import { absolutePath, expandHome, inputPath, isInside, normalisePath } from "../../actions/paths/resolve.ts";
import type { ActionView } from "../evaluation.ts";
import { and, every, FAINT, FALSE, NEARLY_TRUE, not, or, some, TRUE, type Truth } from "../truth.ts";
import { PathPattern, type PathOp } from "./path-pattern.ts";
import { firstSpelling, pathReading } from "./path-readings.ts";
import type { TextCheck } from "./text-checks.ts";

const UNTYPED: readonly FieldName[] = ["input", "args", "flag", "env", "fact"];
const PROJECT = new PathPattern("within", ".");
const HOME = new PathPattern("within", "~");
const SYSTEM_TMP = [new PathPattern("within", "/tmp"), new PathPattern("within", "/var/tmp")];
let ownTmp: { folder: string; patterns: PathPattern[] } | undefined;

/** The pattern that `within project` or `== home` stands for. */
export function folderPattern(op: string, [name]: Field): string | undefined {
  if (op !== "within" && op !== "==") return undefined;
  return name === "project" ? "." : name === "home" ? "~" : undefined;
}

export function tmpPatterns({ tmp }: Folders): PathPattern[] {
  if (ownTmp?.folder !== tmp) {
    ownTmp = { folder: tmp, patterns: tmp === "/tmp" ? SYSTEM_TMP : [...SYSTEM_TMP, new PathPattern("within", tmp)] };
  }
  return ownTmp.patterns;
}

/** A home or project that happens to lie in the temporary folder is not scratch space. */
export function withinTmp(path: string, view: ActionView, narrow: boolean): Truth {
  const { folders } = view.evaluation;
  const inside = PathPattern.matchAny(tmpPatterns(folders), path, view, narrow);
  if (inside === FALSE) return FALSE;
  const kept = (folder: string, pattern: PathPattern): Truth =>
    hasHole(folder) || isInside(folders.tmp, folder) ? FALSE : pattern.match(path, view, !narrow);
  return and(inside, not(or(kept(folders.home, HOME), kept(folders.project, PROJECT))));
}

/** Where a command's `allow` covers its files. */
export function withinProjectOrTmp(path: string, view: ActionView): Truth {
  return or(PROJECT.match(path, view, true), withinTmp(path, view, true));
}

export function isPathOp(op: string): op is PathOp {
  return op === "matches" || op === "within" || op === "==" || op === "starts";
}

export function isPathField(field: FieldName): boolean {
  return FIELDS[field].shape === "path" && !FIELDS[field].list;
}

/** Whether a test on this field takes its text for a path. */
export function namesPath(op: PathOp, field: FieldName, text: string): boolean {
  return op === "within" || isPathField(field) || (op === "matches" && UNTYPED.includes(field) && looksLikePath(text));
}

/** Whether a glob on a field that could hold anything is meant as a path. */
export function looksLikePath(pattern: string): boolean {
  return /^(?:~|\.{0,2})\//.test(pattern) || (pattern.includes("**") && !pattern.includes("://"));
}

/** A test that is true of a path as it stands needs none of the looks that find its other spellings. */
function onSpellings(path: string, check: TextCheck, view: ActionView, narrow: boolean): Truth {
  const { evaluation } = view;
  const first = check(firstSpelling(path, evaluation.folders), view);
  if (first === TRUE) return first;
  const others = pathReading(path, evaluation)[narrow ? "narrow" : "broad"].slice(1);
  return or(
    first,
    some(others, (spelling) => check(spelling, view)),
  );
}

/** Makes a check on readings of paths work on a text as it was typed, such as `cwd` or `input.file`. */
export function onTypedPath(check: TextCheck, narrow: boolean, isInput: boolean): TextCheck {
  return (text, view) => {
    const { evaluation, action } = view;
    const folders = evaluation.analysed.folders;
    // An MCP server keeps the folder that it was started in.
    const cwd =
      action.kind === "run" ? action.cwd : evaluation.call.tool.startsWith("mcp__") ? folders.project : folders.cwd;
    const absolute = absolutePath(
      isInput ? inputPath(text, folders.home) : expandHome(text, folders.home),
      cwd,
      folders.windows,
    );
    const typed = normalisePath(absolute);
    const real = folders.files ? realPath(absolute, folders, true) : typed;
    const onPath = (path: string): Truth => onSpellings(path, check, view, narrow);
    const reals = folders.files && absolute.includes("..") ? [real, realPath(typed, folders, true)] : [real];
    const truth = narrow ? every(reals, onPath) : some(typed === real ? reals : [typed, ...reals], onPath);
    if (!evaluation.context.unseenDisk) return truth;
    return narrow ? and(truth, NEARLY_TRUE) : or(truth, FAINT);
  };
}
