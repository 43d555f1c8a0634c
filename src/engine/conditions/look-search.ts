// Picks the files of a look that a path pattern could match, in the look's order. What that takes is worked out once for
// all rules, so a thousand rules on a thousand files are not a million tests.
import type { Listed, Look } from "../../actions/paths/look-below.ts";
import { escapeRegex } from "../../text/quoting.ts";
import type { Evaluation } from "../evaluation.ts";
import type { PathPattern } from "./path-pattern.ts";
import { pathReading } from "./path-readings.ts";

/** Where a file of the look is, or will be, for the action. It changes only the start of a path. */
type Place = (path: string) => string;

interface Spelling {
  readonly text: string;
  readonly file: number;
}

/** What is known of a look's files for as long as they stay the same. */
interface Summary {
  /** Where the look's root was placed. */
  readonly root: string;
  /** The names of its folders and files, as one text in lower case. */
  readonly names: string;
  readonly count: number;
  readonly holding: WeakMap<readonly PathPattern[], readonly string[]>;
}

const NOT_ASCII = /[^ -~]/;
const hints = new WeakMap<readonly PathPattern[], RegExp>();
const summaries = new WeakMap<readonly Listed[], Summary>();

function summaryOf({ listed }: Look, root: string): Summary {
  let summary = summaries.get(listed);
  if (summary?.root === root) return summary;
  let text = root;
  let count = 0;
  for (const { names, folders } of listed) {
    for (const { name } of folders) text += `/${name}`;
    text += `/${names.join("/")}`;
    count += names.length;
  }
  const names = text.normalize().toLowerCase();
  summaries.set(listed, (summary = { root, names, count, holding: new WeakMap() }));
  return summary;
}

/** The names of a look's folders and files, as one text in lower case. */
export function namesIn(look: Look): string {
  return summaryOf(look, look.root).names;
}

/** Finds the last text of any of some patterns, in lower case. No such text has a slash. */
function hintOf(patterns: readonly PathPattern[]): RegExp {
  let hint = hints.get(patterns);
  hint ??= new RegExp([...new Set(patterns.map(({ literals }) => escapeRegex(literals.last)))].join("|"));
  hints.set(patterns, hint);
  return hint;
}

/** The paths that hold the last text of one of some patterns, in any case. */
export function filesHolding(
  patterns: readonly PathPattern[],
  look: Look,
  place: Place,
  { budget }: Evaluation,
): readonly string[] {
  const { names, count, holding } = summaryOf(look, place(look.root));
  budget.spend((patterns.length * names.length) / 8);
  let paths = holding.get(patterns);
  if (!paths) {
    const [only, other] = patterns.map(({ literals }) => literals.last);
    // Making a regex costs more than one search does.
    const isHeld = only !== undefined && other === undefined ? names.includes(only) : hintOf(patterns).test(names);
    // Beyond ASCII, a letter's lower case may depend on its neighbours.
    const mayHold = isHeld || patterns.some(({ literals }) => NOT_ASCII.test(literals.last));
    paths = mayHold ? pathsMatching(new RegExp(hintOf(patterns), "i"), look, place) : [];
    holding.set(patterns, paths);
  }
  if (paths.length > 0) budget.spend(count * 100);
  return paths;
}

function pathsMatching(regex: RegExp, { listed }: Look, place: Place): string[] {
  // The flag `i` does not take `İ` for its lower case, which is two characters.
  const holds = (text: string): boolean => regex.test(text.normalize().toLowerCase());
  return listed.flatMap(({ start, names }) => {
    const found = holds(place(start)) ? names : holds(names.join("/")) ? names.filter(holds) : [];
    return found.map((name) => place(start + name));
  });
}

/** The paths that start with one of some texts, in any of their spellings. */
export function filesStartingWith(
  starts: readonly string[],
  look: Look,
  place: Place,
  evaluation: Evaluation,
): string[] {
  const byRoot = evaluation.once(look, () => new Map<string, readonly Spelling[]>());
  const root = place(look.root);
  let spellings = byRoot.get(root);
  if (!spellings) byRoot.set(root, (spellings = spellingsOf(look, place, evaluation)));
  const found = new Set<number>();
  for (const start of new Set(starts)) {
    let [at, end] = [0, spellings.length];
    while (at < end) {
      const middle = (at + end) >> 1;
      if ((spellings[middle] as Spelling).text < start) at = middle + 1;
      else end = middle;
    }
    for (; spellings[at]?.text.startsWith(start); at++) found.add((spellings[at] as Spelling).file);
  }
  evaluation.budget.spend(found.size * 100);
  return [...found].sort((a, b) => a - b).map((file) => place(look.files[file] as string));
}

/** Sorted by text. */
function spellingsOf({ files }: Look, place: Place, evaluation: Evaluation): Spelling[] {
  evaluation.budget.spend(files.length * 100);
  const spellings: Spelling[] = [];
  files.forEach((path, file) => {
    for (const text of pathReading(place(path), evaluation).broad) spellings.push({ text, file });
  });
  return spellings.sort((a, b) => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0));
}
