// What the rules on writes say about the files that git changes without naming them. Such files need no `allow`, and a
// `deny` or `ask` that holds for one casts doubt on the command. With `deny write where path matches "ci/**"`:
//
//   git merge a     `a` changed ci/run.sh          ask
//   git switch a    ci/run.sh differs there        pass: a move between branches brings nothing new
//   git pull        what comes cannot be seen      pass
//
// A pack guards names that any project might have, so its rules count only for files that were seen, and do not ask.
import type { FileAction, RunAction } from "../actions/action.ts";
import { childOf } from "../actions/paths/resolve.ts";
import type { GitChange } from "../program/call.ts";
import type { CompiledRule } from "./compiled-rule.ts";
import { pathReading } from "./conditions/path-readings.ts";
import { isInPack } from "./conditions/scope.ts";
import { ActionView, type Evaluation } from "./evaluation.ts";
import { Search, type RuleSet } from "./index/rule-set.ts";
import type { Doubt } from "./judge.ts";
import type { RuleTable } from "./rule-table.ts";
import { FALSE, TRUE, UNKNOWN, type Truth } from "./truth.ts";

export function doubtsOnTree(owner: RunAction, evaluation: Evaluation, table: RuleTable): Doubt[] {
  const { analysed, context, budget } = evaluation;
  const sets = table.forKind("delete");
  if (sets.length === 0 || !(analysed.folders.files?.gitChanges || context.unseenDisk)) return [];
  budget.spend(analysed.actions.length * 20);
  const tree = owner.treeChange?.();
  if (!tree) return [];

  const stopping = (view: ActionView, set: RuleSet): number[] =>
    set.candidates(view, new Search()).filter((at) => set.rules.highestFloor(at) !== "allow");
  const holding = (views: readonly ActionView[], withPacks: boolean): Map<CompiledRule, Truth> => {
    const found = new Map<CompiledRule, Truth>();
    for (const view of views) {
      for (const set of table.forKind(view.action.kind))
        for (const at of stopping(view, set)) {
          const rule = set.rules.compiled(at);
          // What git would lose has actions of its own.
          const isSpared = isInPack(rule.rule.position) && (!withPacks || rule.traits.loss);
          if (isSpared || found.get(rule) === TRUE) continue;
          budget.spend(40);
          const truth = rule.onAction(view);
          if (truth !== FALSE) found.set(rule, truth);
        }
    }
    return found;
  };

  const whole = (["add", "edit", "delete"] as const).map((change) => viewOf(owner, evaluation, tree.top, change, true));
  if (whole.every((view) => sets.every((set) => stopping(view, set).length === 0))) return [];
  let found: Map<CompiledRule, Truth> | undefined;
  let isExact = false;
  for (const bound of tree.bounds) {
    const views = bound()?.map(([name, change]) => viewOf(owner, evaluation, childOf(tree.top, name), change));
    isExact = views !== undefined;
    if (views) found = holding(views, true);
    if (found?.size === 0) return [];
  }
  return [...(found ?? holding(whole, false))].map(([rule, truth]) => {
    const isNew = isExact && !tree.isMove && truth === TRUE && !isInPack(rule.rule.position);
    return { rule, floor: isNew ? rule.floor(UNKNOWN) : "pass", isHidden: false };
  });
}

/** Whether git is seen to bring in a change to a file that `isGuarded`, or only to move to a state where one differs. */
export function guardedChange(
  owner: RunAction,
  evaluation: Evaluation,
  isGuarded: (view: ActionView) => boolean,
): "brings" | "moves" | undefined {
  if (!owner.treeChange || owner.possible || !evaluation.folders.files?.gitChanges) return undefined;
  evaluation.budget.spend(evaluation.analysed.actions.length * 20);
  const { top, isMove, bounds, isClone } = owner.treeChange();
  // Files that cannot be listed, as those of `git pull`, may be any.
  if (!isClone && !bounds.some((bound) => bound())) return "moves";
  let found: "brings" | "moves" | undefined;
  for (const bound of bounds) {
    const isHit = bound()?.some(([name, change]) => isGuarded(viewOf(owner, evaluation, childOf(top, name), change)));
    if (isHit === false) return undefined;
    if (isHit) found = bound === bounds.at(-1) && !isMove ? "brings" : "moves";
  }
  return found;
}

function viewOf(
  owner: RunAction,
  evaluation: Evaluation,
  path: string,
  change: GitChange[1],
  isWhole = false,
): ActionView {
  const action: FileAction = {
    kind: change === "delete" ? change : "write",
    change,
    path,
    unresolved: path,
    possible: false,
    owner,
    recursive: isWhole,
    isUnlisted: isWhole,
    earlier: owner.earlier,
    linked: undefined,
    filter: undefined,
    copyOf: undefined,
    option: undefined,
  };
  // Git writes through no link, so the path is real as it stands.
  const view = new ActionView(evaluation, action);
  view.broad = [(view.narrow = new ActionView(evaluation, action, pathReading(path, evaluation, isWhole)))];
  return view;
}
