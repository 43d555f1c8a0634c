import type { Action, FileAction, Provenance, RunAction } from "../../actions/action.ts";
import { heldBy, sourcesOf } from "../../actions/disclosure.ts";
import type { Budget } from "../../program/budget.ts";
import { ActionView, type Evaluation, type Test } from "../evaluation.ts";
import { and, FALSE, or, TRUE, TRUTHS, UNKNOWN, type Truth } from "../truth.ts";

/** The best matches among some actions. Two are kept, since an action does not count as its own source. */
type Matches = readonly (readonly [Action, Truth])[];

const REVEALED = {};

/**
 * Whether an action that `source` is true of feeds the view's code, or the data that it sends. A request may carry all
 * that its command saw. Output, files and variables count only by what the data itself holds, or every command that is given a
 * token would print it.
 */
export function flowTest(op: "code from" | "data from", source: Test, seeksVariables: boolean): Test {
  const [seen, held] = [flowAlong(op, source, (provenance) => provenance), flowAlong(op, source, heldBy)];
  return (view) =>
    view.action.kind === "print" || view.action.kind === "write"
      ? held(view)
      : or(seen(view), seeksVariables ? held(view) : FALSE);
}

/** Whether what an action reads or prints goes on to the output, a file or a request. What was not followed may. */
export function isRevealed(action: FileAction | RunAction, evaluation: Evaluation): boolean {
  const owner = action.kind === "run" ? action : action.owner;
  const seenBy = (run: RunAction): ReadonlySet<Action | string> =>
    evaluation.once(run, () => new Set(run.provenance?.actions.map(keyOf)));
  const isFollowed = owner ? !owner.possible && seenBy(owner).has(keyOf(action)) : !action.possible;
  if (!isFollowed) return true;
  const revealed = evaluation.once(REVEALED, () => {
    const sources = sourcesOf(evaluation.analysed.released, evaluation.budget);
    return new Set([...sources].map(keyOf));
  });
  return revealed.has(keyOf(action));
}

/** All reads of one file count as one, since a file that is sourced is met again in the variables that it sets. */
function keyOf(action: Action): Action | string {
  return action.kind === "read" ? action.path : action;
}

function flowAlong(op: "code from" | "data from", source: Test, partOf: (all: Provenance) => Provenance): Test {
  const key = {};
  return ({ evaluation, action }) => {
    const start = provenanceOf(op, action);
    const least = action.kind === "unknown" ? UNKNOWN : FALSE;
    if (!start) return least;
    const settled = evaluation.once(key, () => new Map<Provenance, Matches>());
    const matches =
      settled.get(start) ??
      search(
        start,
        settled,
        partOf,
        (other) => and(other.possible ? UNKNOWN : TRUE, source(new ActionView(evaluation, other))),
        evaluation.budget,
      );
    return or(least, matches.find(([other]) => other !== action)?.[1] ?? FALSE);
  };
}

function search(
  start: Provenance,
  settled: Map<Provenance, Matches>,
  partOf: (all: Provenance) => Provenance,
  truthOf: (action: Action) => Truth,
  budget: Budget,
): Matches {
  const seen = new Set([start]);
  let best: Matches = [];
  const consider = (match: Matches[number]): void => {
    if (match[1] === FALSE || best.some(([other]) => other === match[0])) return;
    best = [...best, match].sort((a, b) => TRUTHS.indexOf(b[1]) - TRUTHS.indexOf(a[1])).slice(0, 2);
  };
  for (const provenance of seen) {
    const known = settled.get(provenance);
    const { actions, inputs } = partOf(provenance);
    budget.spend(known ? 100 : 200 * (1 + actions.length + inputs.length));
    if (known) known.forEach(consider);
    else {
      for (const action of actions) consider([action, truthOf(action)]);
      for (const input of inputs) seen.add(input);
    }
  }
  for (const provenance of best.length === 0 ? seen : [start]) settled.set(provenance, best);
  return best;
}

export function holdsBackticks(start: Provenance | undefined, budget: Budget): boolean {
  const seen = new Set(start && [start]);
  for (const provenance of seen) {
    if (provenance.backticks) return true;
    budget.spend(100 * (1 + provenance.inputs.length));
    for (const input of provenance.inputs) seen.add(input);
  }
  return false;
}

function provenanceOf(op: "code from" | "data from", action: Action): Provenance | undefined {
  if (op === "data from") return "data" in action ? action.data : undefined;
  return action.kind === "run" || action.kind === "unknown" ? action.code : undefined;
}
