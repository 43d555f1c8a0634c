// The working files that git changes although the command does not name them, as in `git switch main` or `git merge a`.
// Nothing is read until the engine asks: see engine/tree-changes.ts.
import type { GitChange } from "../../../program/call.ts";
import { hasHole } from "../../../text/holes.ts";
import type { Action, RunAction, TreeChange } from "../../action.ts";
import type { Effects } from "../../command/effects.ts";
import { gitVariables } from "../../environment.ts";
import { realPath } from "../../paths/real-path.ts";
import { baseName, childOf } from "../../paths/resolve.ts";
import { tipOf } from "./config.ts";
import { notIgnored } from "./discards.ts";
import { workTreeOf } from "./pathspecs.ts";
import { configOf, currentBranch, isRedirected } from "./targets.ts";

interface Plan {
  readonly how: "move" | "merge" | "pick" | "revert" | "stash";
  /** Undefined if they cannot be told. */
  readonly revisions: readonly string[] | undefined;
}

export const UNTOLD: Plan = { how: "move", revisions: undefined };
const UPSTREAM = "@{u}";
/** After these, a name may stand for a commit that is not on the disk yet. */
const MOVES_NAMES = /^(?:fetch|pull|remote|tag|branch|update-ref|symbolic-ref|reset|am|replace|config|init|clone)$/;
const LEAVES_COMMITS = /^(?:add|push|rm|mv|restore|clean|apply)$/;
const FROM_HERE = /^(?:HEAD|@|ORIG_HEAD)|[~^]|\.\./;

export function noteTreeChange(effects: Effects, plan = planOf(effects.action)): void {
  const { action, recorder } = effects;
  const [verb] = wordsOf(action);
  if (action.line.has("--help")) return;
  if (verb === "clone") return noteClone(effects);
  if (!plan && verb !== "fetch" && verb !== "stash") return;
  const start = recorder.actions.lastIndexOf(action);
  const before = (): Action[] => recorder.actions.slice(0, start);
  if (!plan) {
    recorder.budget.spend(start * 20);
    const isUnseen =
      verb === "fetch" ? before().some((one) => takesFetched(one, effects)) : stashesAfterReset(action, before());
    if (!isUnseen) return;
  }
  let known: TreeChange | undefined;
  action.treeChange = () => (known ??= treeChangeOf(effects, plan ?? UNTOLD, before()));
}

/** A clone fills an empty folder, so it replaces nothing and only the rules on that folder have a say. */
function noteClone({ action, recorder }: Effects): void {
  const [, url = "", folder = baseName(url.replace(/(?:\/?\.git)?\/*$/, "").replaceAll(":", "/"))] = wordsOf(action);
  const top = (): string => realPath(recorder.resolve(folder, action.cwd), recorder.folders, true);
  action.treeChange = () => ({ top: top(), isMove: true, bounds: [], isClone: true });
}

/** In a loop or in the background, a command that stands before a fetch can also run after it. */
function takesFetched(action: Action, { recorder: { folders } }: Effects): boolean {
  if (action.kind !== "run" || action.program !== "git" || !action.treeChange) return false;
  const isRemote = (name: string): boolean =>
    /\/|^FETCH_HEAD|@\{u/.test(name) && !tipOf(`refs/heads/${name}`, action.cwd, folders);
  return planOf(action)?.revisions?.some(isRemote) === true;
}

/** A stash puts the files back as `HEAD` has them, which after `git reset origin/main` is not what the disk shows. */
function stashesAfterReset(action: RunAction, before: readonly Action[]): boolean {
  const [, verb = "push"] = wordsOf(action);
  const movesHead = (one: RunAction): boolean => /^reset (?!HEAD(?: |$))/.test(wordsOf(one).join(" "));
  return (
    (verb === "push" || verb === "save") &&
    before.some((one) => one.kind === "run" && one.program === "git" && movesHead(one))
  );
}

function wordsOf({ line }: RunAction): string[] {
  return line.operands.map(({ value }) => (value.text === "-" ? "@{-1}" : value.text));
}

function planOf(action: RunAction): Plan | undefined {
  const { line } = action;
  const [verb, ...words] = wordsOf(action);
  const [first, second, third] = words;
  const move = (...revisions: string[]): Plan | undefined =>
    revisions.length > 0 ? { how: "move", revisions } : undefined;
  const resumes = line.hasAny("--continue", "--skip", "--abort");
  switch (verb) {
    case "checkout":
      // With paths, it changes only those.
      return words.length > 1 || line.args.at(-2)?.text === "--" ? undefined : move(...words);
    case "switch":
      return line.has("--orphan") ? UNTOLD : move(...words);
    case "reset":
      return line.hasAny("--hard", "--merge", "--keep") ? move(...words) : undefined;
    case "worktree":
      if (first !== "add" || second === undefined || line.has("--no-checkout")) return undefined;
      return third !== undefined
        ? move(third)
        : line.hasAny("-b", "-B", "--detach")
          ? undefined
          : move(baseName(second));
    case "merge":
      if (line.hasAny("--continue", "--quit")) return undefined;
      return resumes ? move("MERGE_HEAD") : { how: "merge", revisions: first === undefined ? [UPSTREAM] : words };
    case "rebase": {
      if (line.hasAny("--quit", "--edit-todo")) return undefined;
      if (resumes) return move("rebase-merge/orig-head");
      const onto = line.valuesOf("--onto");
      const revisions = [first ?? UPSTREAM, ...words.slice(1), ...onto];
      return { how: revisions.length > 1 || line.has("--interactive") ? "move" : "merge", revisions };
    }
    case "cherry-pick":
    case "revert":
      if (line.has("--quit")) return undefined;
      return resumes ? UNTOLD : { how: verb === "revert" ? verb : "pick", revisions: words };
    case "stash": {
      if (first === "branch") return UNTOLD;
      const revisions = [(second ?? "0").replace(/^\d+$/, "stash@{$&}")];
      return first === "pop" || first === "apply" ? { how: "stash", revisions } : undefined;
    }
    case "bisect":
      return first === "log" ? undefined : UNTOLD;
    case "submodule":
      return first === "add" || first === "update" || first === "deinit" ? UNTOLD : undefined;
    case "subtree":
    case "lfs":
    case "svn":
    case "p4":
      return words.some((word) => /^(?:add|pull|merge|rebase|checkout|dcommit)$/.test(word)) ? UNTOLD : undefined;
    case "sparse-checkout":
      return first === "list" ? undefined : UNTOLD;
    default:
      return /^(?:pull|read-tree|checkout-index|filter-branch|filter-repo)$/.test(verb ?? "") ? UNTOLD : undefined;
  }
}

function treeChangeOf(effects: Effects, { how, revisions }: Plan, before: readonly Action[]): TreeChange {
  const { action, recorder } = effects;
  const { line, env, cwd } = action;
  const { folders } = recorder;
  const { files } = folders;
  const top = realPath(workTreeOf(effects) ?? cwd, folders, true);
  const [verb] = wordsOf(action);
  const earlier = before.flatMap((one) => (one.kind === "run" && !one.readonly && !one.transparent ? one : []));
  const verbs = earlier.flatMap((one) => (one.program === "git" ? (wordsOf(one)[0] ?? "") : []));
  const hasMoved = verbs.some((one) => !LEAVES_COMMITS.test(one));
  const isUntold =
    !revisions ||
    hasHole(top) ||
    revisions.some((text) => hasHole(text) || /\s/.test(text)) ||
    line.open ||
    (hasMoved && revisions.some((text) => FROM_HERE.test(text))) ||
    isRedirected(action, folders) ||
    line.hasAny("--work-tree", "--strategy", "--recurse-submodules") ||
    line.flags.some(({ name, value }) => name === "--strategy-option" && value?.text.startsWith("subtree")) ||
    gitVariables(env).some(([name]) => /^GIT_(?!EDITOR|SEQUENCE_EDITOR|PAGER|AUTHOR_|COMMITTER_)/.test(name)) ||
    verbs.some((one) => MOVES_NAMES.test(one)) ||
    earlier.some(({ program }) => program === "gh" || program === "glab") ||
    before.some((one) => one.kind === "unknown" && !one.faint) ||
    (how === "stash" && verbs.includes("stash") && revisions[0] !== "stash@{0}") ||
    (how === "stash" && earlier.some((one) => /^stash (?:pop|drop|store|branch)/.test(wordsOf(one).join(" "))));
  if (isUntold) return { top, isMove: true, bounds: [] };

  const changesOf = (way: Plan["how"], revision: string): readonly GitChange[] | undefined => {
    const ask = (name: string): readonly GitChange[] | undefined => files?.gitChanges?.(`${way} ${name} ${top}`);
    const found = ask(/^@\{u(?:pstream)?\}$/.test(revision) ? upstreamOf(effects) : revision);
    if (found || way === "merge") return found;
    // What the call has just stashed is still uncommitted on the disk.
    if (way === "stash") return verbs.includes("stash") ? [] : undefined;
    if (verb !== "switch" && verb !== "checkout" && verb !== "worktree") return undefined;
    // A name that is no branch yet is a remote's branch, a new branch, or a file that has its own action.
    const isOther =
      verb === "worktree" ? line.operands.length === 3 : action.paths.some(({ kind }) => kind === "write");
    return ask(`origin/${revision}`) ?? (isOther && ask("HEAD") ? [] : undefined);
  };
  const changesBy = (way: Plan["how"]): GitChange[] | undefined => {
    const lists = revisions.map((revision) => changesOf(way, revision));
    if (verbs.includes("commit") || verbs.includes("stash")) lists.push(uncommitted(effects, top));
    return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  };
  const bound = (way: Plan["how"]): (() => GitChange[] | undefined) => {
    let known: [GitChange[] | undefined] | undefined;
    return () => (known ??= [changesBy(way)])[0];
  };
  // A merge changes no file that both sides have alike. That is quick to tell, and holds wherever the call has moved.
  const ways = how !== "merge" ? [how] : hasMoved ? (["move"] as const) : (["move", how] as const);
  return {
    top,
    isMove: how === "move" || verb === "rebase" || hasMoved || line.has("--abort"),
    bounds: ways.map(bound),
  };
}

function upstreamOf({ action, recorder: { folders } }: Effects): string {
  const config = configOf(action, folders);
  const branch = currentBranch(action, folders);
  const [remote, merge] = ["remote", "merge"].map((key) => config.get(`branch.${branch}.${key}`)?.at(-1));
  if (remote === undefined || merge === undefined) return UPSTREAM;
  return remote === "." ? merge : merge.replace("refs/heads", () => `refs/remotes/${remote}`);
}

/** What an earlier `git commit` or `git stash` of the call may have taken in. */
function uncommitted(effects: Effects, top: string): GitChange[] | undefined {
  return effects.recorder.folders.files?.uncommitted?.(top)?.flatMap(([name, state]): GitChange[] => {
    if (state !== "untracked") return [[name, "edit"]];
    const paths = name === ".git" ? [] : notIgnored(effects, childOf(top, name), top);
    return paths.map((path) => [path.slice(top.length + 1), "edit"]);
  });
}
