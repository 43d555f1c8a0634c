// What a diff prints beyond the files that the index names: a `.env` that was committed once, or a token in a change.
import type { DiffQuestion } from "../../../program/call.ts";
import { hasHole } from "../../../text/holes.ts";
import type { Effects } from "../../command/effects.ts";
import { classOf } from "../../paths/file-types.ts";
import { realPath } from "../../paths/real-path.ts";
import { childOf, isInside } from "../../paths/resolve.ts";

const MAX_GONE = 500;
/** These bring in commits, or a repository, that no operand names. */
const UNNAMED =
  /^--(?:all|branches|tags|remotes|glob|not|walk-reflogs|boundary|merge|merge-base|git-dir|submodule|\w+-untracked)$/;
/** With any other option, a count may be of commits further back. */
const KEEPS_COUNT =
  /^(?:-[pUCM]|-NUM|--(?:patch|unified|max-count|stat|oneline|format|pretty|date|(?:no-)?(?:color|pager|decorate)))$/;
const MOVES = /^(?!(?:add|rm|mv|restore)$)/;
/** These turn what history holds into changes of the work tree. */
const UNCOMMITS = /^(?:reset|stash|cherry-pick|revert|merge)$/;
const SOME = { include: [], exclude: [], skipsHidden: false, skipsIgnored: false, readsSome: true };

/** `places` are the paths that the diff is narrowed to. */
export function recordDiffedHistory(
  effects: Effects,
  top: string,
  revisions: readonly string[],
  places: readonly string[],
): void {
  const { action, recorder } = effects;
  const { folders } = recorder;
  const withhold = (cause: string): void => recorder.withholdAllow(action.words.join(" "), cause);
  const { files } = folders;
  // A file that is named has its own read, which leaves only the secrets of its earlier versions.
  const isNamed = (place: string): boolean =>
    files?.kind(place) === "file" && (!files.diffed || classOf(place) === "other");
  if (places.length > 0 && places.every(isNamed)) return;
  const question = questionOf(effects, revisions, places.length > 0);
  if (!files?.diffed && question && question.of !== "log") return;
  const real = realPath(top, folders, true);
  const isNarrowed = places.length > 0 && !places.some((place) => isInside(top, place));
  const names = places.filter((place) => isInside(place, top)).map((place) => place.slice(childOf(top, "").length));
  const asked = question && isNarrowed ? { ...question, places: names } : question;
  const answer = asked && !hasHole(real) ? files?.diffed?.(real, asked) : undefined;
  if (!answer || answer.gone.length > MAX_GONE) return withhold("it prints files that only git's history names");
  const { gone } = answer;
  const [secret] = answer.secret;
  if (secret !== undefined) withhold(`it may print a secret that ${secret} holds or held`);
  for (const name of gone) recorder.file("read", childOf(top, name), action.cwd, { owner: action, filter: SOME });
}

/** Undefined where the disk cannot say what will be compared. */
function questionOf(effects: Effects, revisions: readonly string[], isNarrowed: boolean): DiffQuestion | undefined {
  const { line, env } = effects.action;
  const [verb, second] = line.operandTexts();
  if (revisions.some(hasHole) || env.has("GIT_DIR") || line.flags.some(({ name }) => UNNAMED.test(name)))
    return undefined;
  if (verb === "show" && revisions.length > 0 && revisions.every((text) => /^[^:]+:/.test(text)))
    return followsMove(effects) ? undefined : { of: "files", revisions };
  const isOwnWork = /^(?:diff|diff-index|diff-files|status)$/.test(verb ?? "");
  const isOfHead = isOwnWork && revisions.every((text) => text === "HEAD");
  if (followsMove(effects, isOfHead ? UNCOMMITS : undefined)) return undefined;
  if (isOwnWork) {
    const isStaged = line.has("--cached");
    const shown = verb === "status" ? ["HEAD"] : revisions;
    return { of: isStaged ? "index" : "disk", revisions: shown };
  }
  if (verb === "stash" && second === "show") {
    const [name = "0"] = revisions;
    const stash = /^\d+$/.test(name) ? `stash@{${name}}` : name;
    return line.args.some(({ text }) => /^-p*u/.test(text))
      ? undefined
      : { of: "index", revisions: [`${stash}^`, stash] };
  }
  if (verb === "diff-tree") return { of: revisions.length > 1 ? "index" : "commits", revisions };
  const counts = line.args.flatMap(({ text }, at) => {
    const before = line.args[at - 1]?.text ?? "";
    return (/^(?:-n|--max-count)$/.test(before) ? /^(\d+)$/ : /^(?:-n?|--max-count=)(\d+)$/).exec(text)?.[1] ?? [];
  });
  const isPlain = !isNarrowed && line.flags.every(({ name }) => KEEPS_COUNT.test(name));
  const count = counts.length > 0 && isPlain ? Math.max(...counts.map(Number)) : undefined;
  if (verb === "show" && counts.length === 0) return { of: "commits", revisions };
  if (verb === "show" || verb === "log" || verb === "whatchanged") return { of: "log", revisions, count };
  if (verb !== "format-patch") return undefined;
  const [only = "..", ...others] = revisions;
  const isSince = counts.length === 0 && others.length === 0 && !only.includes("..") && !line.has("--root");
  return { of: "log", revisions: isSince ? [`${only}..`] : revisions, count };
}

/** Whether an earlier command of the call may have given a revision another meaning. */
function followsMove({ action, recorder }: Effects, verbs = MOVES): boolean {
  recorder.budget.spend(recorder.actions.length * 20);
  return recorder.actions.some(
    (one) =>
      one !== action &&
      one.kind === "run" &&
      /^(?:git|gh)$/.test(one.usualName) &&
      verbs.test(one.line.operands[0]?.value.text ?? "") &&
      (one.readonly !== true || one.line.operands[0]?.value.text === "fetch"),
  );
}
