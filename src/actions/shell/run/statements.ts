import { evaluateArithmetic, evaluateReference, expandArithmetic } from "../expand/arithmetic.ts";
import { expandToValue } from "../expand/words.ts";
import { MAX_ACTIONS } from "../limits.ts";
import type {
  AndOr,
  Case,
  CompoundCommand,
  CompoundList,
  Coproc,
  If,
  PipelineNode,
  Statement,
  TestExpression,
} from "../parse.ts";
import { Channel, channelOf } from "../state/channel.ts";
import type { Shell, ShellState } from "../state/shell.ts";
import { assign, IDENTIFIER, perhaps } from "../state/write.ts";
import { isOutside, UNKNOWN, unknownWords } from "../values.ts";
import { defineFunction } from "./functions.ts";
import { runArithmeticFor, runFor, runWhile } from "./loops.ts";
import { COMPARES_NUMBERS, trace } from "./messages.ts";
import { runPipeline } from "./pipelines.ts";
import { withRedirects } from "./redirects.ts";
import { runSimpleCommand } from "./simple-command.ts";
import { inSubshell } from "./subshell.ts";
import { afterTest, outcomeOf, reachedItems } from "./taken-branches.ts";

// Each function here leaves the state for success in `shell.state`, and returns the state for failure.

export function runList(shell: Shell, statements: readonly Statement[], isScript = false): ShellState {
  let failed = shell.state;
  let previousEnd = 0;
  const { trail } = shell.recorder;
  const place = trail?.current;
  for (const { command, background, pos, end } of statements) {
    shell.state = shell.either(failed, shell.state);
    if (isScript && shell.interrupted && shell.source.slice(previousEnd, pos).includes("\n")) {
      shell.state = shell.either(shell.interrupted, shell.state);
      shell.interrupted = undefined;
    }
    previousEnd = end;
    trail?.reach(shell.source, pos);
    if (shell.recorder.actions.length > MAX_ACTIONS) {
      shell.pastLimit(`it has more than the limit of ${MAX_ACTIONS} actions`);
      return shell.state;
    }
    if (background) {
      const start = shell.recorder.actions.length;
      inSubshell(shell, undefined, undefined, () => {
        shell.doubt++;
        runNode(shell, command);
      });
      shell.recorder.markUnordered(start, "background");
      failed = shell.state;
    } else failed = runNode(shell, command);
  }
  if (place) trail.moveTo(place);
  return failed;
}

/** Runs a node, and goes on whether it succeeds or not. */
export function runThrough(shell: Shell, node: PipelineNode | CompoundList): ShellState {
  const failed = runNode(shell, node);
  return (shell.state = shell.either(failed, shell.state));
}

export function runNode(shell: Shell, node: PipelineNode | AndOr | CompoundList): ShellState {
  shell.budget.spend(200);
  switch (node.type) {
    case "Command":
      return shell.eachBranch(() => runSimpleCommand(shell, node));
    case "CompoundList":
      return runList(shell, node.commands);
    case "AndOr":
      return runAndOr(shell, node);
    case "Pipeline":
      return runPipeline(shell, node);
    case "Redirected": {
      const start = shell.recorder.actions.length;
      const failed = shell.eachBranch(() => withRedirects(shell, node.redirects, () => runNode(shell, node.command)));
      shell.recorder.markUnordered(start, "together");
      return failed;
    }
    case "Function":
      return defineFunction(shell, node);
    default: {
      if (!shell.descend()) return shell.state;
      const failed = runCompound(shell, node);
      shell.depth--;
      return failed;
    }
  }
}

function runCompound(shell: Shell, node: CompoundCommand | Coproc): ShellState {
  switch (node.type) {
    case "BraceGroup":
      return runNode(shell, node.body);
    case "Subshell":
      inSubshell(shell, undefined, undefined, () => runNode(shell, node.body));
      return shell.state;
    case "If":
      return runIf(shell, node);
    case "Case":
      return runCase(shell, node);
    case "For":
    case "Select":
      return shell.eachBranch(() => runFor(shell, node));
    case "ArithmeticFor":
      return runArithmeticFor(shell, node);
    case "While":
      return runWhile(shell, node);
    case "TestCommand":
      return shell.eachBranch(() => runConditional(shell, node.expression));
    case "ArithmeticCommand":
      return runArithmetic(shell, node.body);
    case "Coproc":
      return runCoprocess(shell, node);
  }
}

export function runArithmetic(shell: Shell, text: string): ShellState {
  return shell.eachBranch(() => {
    expandArithmetic(shell, text);
    return shell.state;
  });
}

function runAndOr(shell: Shell, { commands, operators }: AndOr): ShellState {
  let failed = shell.state;
  for (const [at, command] of commands.entries()) {
    if (at === 0) {
      failed = runNode(shell, command);
      continue;
    }
    const onSuccess = operators[at - 1] === "&&";
    const skipped = onSuccess ? failed : shell.state;
    const doubt = skipped.reachable || !onSuccess ? 1 : 0;
    if (!onSuccess) shell.state = failed;
    shell.doubt += doubt;
    const run = (): ShellState => runNode(shell, command);
    failed = at === 1 && commands[0] ? afterTest(shell, commands[0], onSuccess, run) : run();
    shell.doubt -= doubt;
    if (onSuccess) failed = shell.either(skipped, failed);
    else shell.state = shell.either(skipped, shell.state);
  }
  return failed;
}

function runIf(shell: Shell, node: If): ShellState {
  let isSettled = false;
  let ended: ShellState | undefined;
  for (const [at, branch] of [node, ...node.elif].entries()) {
    const failed = runNode(shell, branch.clause);
    if (at === 0) shell.doubt++;
    const holds = outcomeOf(shell, branch.clause);
    if (holds !== false)
      ended = shell.either(
        ended,
        afterTest(shell, branch.clause, true, () => runThrough(shell, branch.then)),
      );
    if ((isSettled = holds === true)) break;
    shell.state = failed;
  }
  if (node.else && !isSettled) runThrough(shell, node.else);
  shell.doubt--;
  return (shell.state = shell.either(ended, shell.state));
}

function runCase(shell: Shell, node: Case): ShellState {
  const expand = (word: Case["word"]): ShellState =>
    shell.eachBranch(() => {
      expandToValue(shell, word);
      return shell.state;
    });
  let unmatched = expand(node.word);
  let ended: ShellState | undefined;
  shell.doubt++;
  for (const { pattern, body, terminator } of reachedItems(shell, node)) {
    shell.state = unmatched;
    for (const word of pattern) shell.state = unmatched = shell.either(unmatched, expand(word));
    ended = shell.either(ended, runThrough(shell, body));
    if (terminator === ";&" || terminator === ";;&") unmatched = shell.either(unmatched, shell.state);
  }
  shell.doubt--;
  const last = node.items.at(-1);
  const isTotal = last?.pattern.some((word) => word.text === "*");
  return (shell.state = isTotal && ended ? ended : shell.either(ended, unmatched));
}

function runCoprocess(shell: Shell, node: Coproc): ShellState {
  const name = node.name ? expandToValue(shell, node.name).text : "COPROC";
  const start = shell.recorder.actions.length;
  inSubshell(shell, channelOf(shell, UNKNOWN), new Channel(shell), () => runNode(shell, node.body));
  shell.recorder.markUnordered(start, "background");
  if (IDENTIFIER.test(name)) assign(shell, name, [unknownWords([])]);
  else shell.unknown(name, "it names a variable at run time");
  return shell.state;
}

/** `[[ … ]]`, any part of which may be skipped. */
function runConditional(shell: Shell, expression: TestExpression): ShellState {
  const pending = [expression];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const test = next;
    shell.budget.spend(200);
    if (test.type === "TestGroup") pending.push(test.expression);
    else if (test.type === "TestNot") pending.push(test.operand);
    else if (test.type === "TestLogical") for (const operand of test.operands.toReversed()) pending.push(operand);
    else if (test.type === "TestUnary") {
      perhaps(shell, () => {
        const operand = expandToValue(shell, test.operand);
        trace(shell, [operand]);
        if (test.operator === "-v" && !isOutside(operand)) evaluateReference(shell, operand);
      });
    } else {
      perhaps(shell, () => {
        const operands = [expandToValue(shell, test.left), expandToValue(shell, test.right)];
        trace(shell, operands);
        if (test.operator === "=~") shell.echo("BASH_REMATCH", operands[0]);
        if (COMPARES_NUMBERS.test(test.operator)) for (const operand of operands) evaluateArithmetic(shell, operand);
      });
    }
  }
  return shell.state;
}
