import { hasHole, WORDS } from "../../../text/holes.ts";
import type { TracedText } from "../../invocation.ts";
import { expandWord } from "../expand/words.ts";
import { MAX_LOOP_PASSES, MAX_UNROLLED } from "../limits.ts";
import type { ArithmeticFor, CompoundList, For, Select, While } from "../parse.ts";
import { readItems } from "../state/read.ts";
import type { Loop, Shell, ShellState } from "../state/shell.ts";
import { mergeMaps } from "../state/slot-map.ts";
import { ARGUMENTS, eitherVariable, inherited, isSettled, widened } from "../state/variable.ts";
import { assignTo, assignValue } from "../state/write.ts";
import { EMPTY, isOutside, OUTSIDE, withProvenance, shapeOf, UNKNOWN, unknownFrom, withText } from "../values.ts";
import { complain } from "./messages.ts";
import { runArithmetic, runNode, runThrough } from "./statements.ts";

export function runFor(shell: Shell, node: For | Select): ShellState {
  const fields: TracedText[] = [];
  for (const word of node.wordlist ?? []) expandWord(shell, word, fields);
  const listed = node.wordlist ? fields : readItems(shell, ARGUMENTS);
  if (node.type === "Select") complain(shell, listed);
  const words = listed.map(oneWordOf);
  const name = { text: node.name.value };
  const { unrolled } = shell;

  return inLoop(shell, (loop) => {
    const pass = (value: TracedText): void => {
      assignTo(shell, name, value);
      runBody(shell, loop, node.body);
    };
    if (node.type === "Select") {
      assignValue(shell, "REPLY", unknownFrom([shell.descriptors.get(0)?.content() ?? UNKNOWN]));
      repeat(shell, () => pass(shapeOf([...words, EMPTY])));
    } else if (words.length === 0) repeat(shell, () => pass(OUTSIDE));
    else if (words.length * unrolled > MAX_UNROLLED) repeat(shell, () => pass(shapeOf(words)));
    else {
      shell.unrolled *= words.length;
      for (const word of words) {
        if (hasHole(word.text)) repeat(shell, () => pass(word));
        else pass(word);
      }
      shell.unrolled = unrolled;
    }
  });
}

/** Any one of the words that a word may become. */
function oneWordOf(word: TracedText): TracedText {
  return isOutside(word)
    ? withProvenance(OUTSIDE, word.provenance)
    : withText(word, word.text.replaceAll(WORDS, UNKNOWN.text));
}

export function runWhile(shell: Shell, node: While): ShellState {
  const stdin = shell.descriptors.get(0);
  const readsLines = stdin !== undefined && stdin.consumed !== "anything";
  let ended: ShellState | undefined;
  const test = (): void => {
    // The body is assumed to read no part of a line from the loop's input, since that would break the loop.
    if (readsLines && stdin.consumed === "anything") stdin.consumed = "lines";
    const failed = runNode(shell, node.clause);
    ended = shell.either(ended, node.kind === "while" ? failed : shell.state);
    if (node.kind === "until") shell.state = failed;
  };
  return inLoop(shell, (loop) => {
    shell.doubt++;
    test();
    repeat(shell, () => {
      runBody(shell, loop, node.body);
      test();
      if (loop.continued) shell.state = shell.either(loop.continued, shell.state);
    });
    shell.doubt--;
    shell.state = ended ?? shell.state;
  });
}

export function runArithmeticFor(shell: Shell, node: ArithmeticFor): ShellState {
  const header = shell.source.slice(node.pos, node.body.pos);
  const clauses = header.slice(header.indexOf("((") + 2, header.lastIndexOf("))"));
  return inLoop(shell, (loop) => {
    runArithmetic(shell, clauses);
    repeat(shell, () => {
      runBody(shell, loop, node.body);
      // The leading `;` keeps the first clause from being taken for a certain assignment again.
      runArithmetic(shell, `;${clauses}`);
    });
  });
}

function inLoop(shell: Shell, run: (loop: Loop) => void): ShellState {
  const loop: Loop = { broken: undefined, continued: undefined };
  shell.loops.push(loop);
  run(loop);
  shell.loops.pop();
  return (shell.state = shell.either(loop.broken, shell.state));
}

function runBody(shell: Shell, loop: Loop, body: CompoundList): void {
  runThrough(shell, body);
  shell.state = shell.either(loop.continued, shell.state);
  loop.continued = undefined;
}

/** Runs code that repeats any number of times, until the state at its start covers every round. */
function repeat(shell: Shell, round: () => void): void {
  const first = shell.recorder.actions.length;
  shell.doubt++;
  for (let passes = 1; ; passes++) {
    const start = shell.state;
    round();
    let settled = true;
    const end = shell.state.reachable || !start.reachable ? shell.state : start;
    const variables = mergeMaps(start.variables, end.variables, (before, after) => {
      shell.budget.spend(2000);
      const both = eitherVariable(before, after);
      const known = before ?? inherited(both.name);
      if (isSettled(known, both)) return both;
      const next = passes > 2 ? widened(both) : both;
      settled &&= isSettled(known, next);
      return next;
    });
    shell.state = { variables, reachable: start.reachable };
    if (settled) break;
    if (passes === MAX_LOOP_PASSES) {
      shell.pastLimit(`a loop still changes its variables after the limit of ${MAX_LOOP_PASSES} passes`);
      break;
    }
  }
  shell.doubt--;
  shell.recorder.markUnordered(first, "loop");
}
