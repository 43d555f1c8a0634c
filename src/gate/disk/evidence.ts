// Finding and reading the policy takes some dozens of looks at the disk and the environment, and far more work between
// them. That work can only end otherwise if one of the looks does. So a process that stays notes each look, and for the
// next call makes only the looks again:
//
//   exists /repo/.git           true     still true
//   list   /repo/.perm          a.perm   still a.perm
//   text   /repo/.perm/a.perm   "deny …" differs, so everything is loaded again
//
// Whatever `whileCurrent` runs must therefore reach the outside through `noted`.
import { existsSync } from "node:fs";

const FAILED = Symbol("failed");

interface Look {
  readonly look: (subject: string) => unknown;
  readonly subject: string;
  readonly answer: unknown;
}

/** The looks of the work that is running, by subject. Undefined while none are noted. */
let notes: Map<string, Look[]> | undefined;

/** Makes a look, whose answer is compared by `===`. One that throws is never taken to hold. */
export function noted<Answer>(look: (subject: string) => Answer, subject: string): Answer {
  if (!notes) return look(subject);
  const outer = notes;
  let answer: unknown = FAILED;
  // The looks within a look are made again with it.
  notes = undefined;
  try {
    return (answer = look(subject));
  } finally {
    notes = outer;
    const others = outer.get(subject) ?? [];
    if (!others.some((one) => one.look === look && one.answer === answer))
      outer.set(subject, [...others, { look, subject, answer }]);
  }
}

export function exists(path: string): boolean {
  return noted(existsSync, path);
}

/** The time, for work that may end otherwise a moment later, and so is done again for the next call. */
export function clock(): number {
  // No two symbols are equal, so this look never holds.
  noted(Symbol, "");
  return Date.now();
}

/** Does the work at each call, unless every look that it made the last time still has its answer. */
export function whileCurrent<Value>(work: () => Value): () => Value {
  let isFirst = true;
  let last: { readonly value: Value; readonly looks: readonly Look[] } | undefined;
  return () => {
    if (last?.looks.every(holds)) return last.value;
    const outer = notes;
    // A hook process has no second call.
    const own = isFirst ? undefined : new Map<string, Look[]>();
    [notes, last, isFirst] = [own, undefined, false];
    try {
      const value = work();
      last = own && { value, looks: withoutImplied([...own.values()].flat()) };
      return value;
    } finally {
      notes = outer;
    }
  };
}

/** A folder is there for as long as something in it is. */
function withoutImplied(looks: readonly Look[]): Look[] {
  const isThere = ({ look, answer }: Look): boolean => look === existsSync && answer === true;
  const found = looks.filter(isThere).map(({ subject }) => subject);
  return looks.filter((one) => !isThere(one) || !found.some((path) => path.startsWith(`${one.subject}/`)));
}

function holds({ look, subject, answer }: Look): boolean {
  try {
    return look(subject) === answer;
  } catch {
    return false;
  }
}
