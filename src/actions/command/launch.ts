import { hasOperand } from "../../catalog/parse-table.ts";
import { ANY, hasHole, hasOpenHole, startsOpen, WORDS } from "../../text/holes.ts";
import { joinProvenance, type LaunchContext, type TracedText } from "../invocation.ts";
import { realPath } from "../paths/real-path.ts";
import { baseName } from "../paths/resolve.ts";
import { checkSplitNames } from "../paths/split-names.ts";
import { runShell } from "./code.ts";
import type { Effects } from "./effects.ts";
import { inFedWords } from "./passed-on.ts";
import { namesBelow } from "./printed.ts";
import { invocationOf, runCommand } from "./run-command.ts";

/** A folder on another machine: no pattern that starts at a local folder reaches into it. */
export const ELSEWHERE = "/(remote)";
const MAX_RUNS = 64;
const SHELL_SYNTAX = /[^\w./:{}+,@%-]/;
const PLACEHOLDERS = /\{(?:\d*(?:\.|\/|\/\/|\/\.)?)\}/g;

/** What a command passes on to those that it starts. */
export function innerContext(effects: Effects): LaunchContext {
  const { action, invocation } = effects;
  const { wraps, feeds, sharesFolder } = action.line.table;
  // As with `nc -e sh`: a local command started by one that holds a connection is fed from it.
  const connections = wraps === "remote" ? [] : effects.provenance.actions.filter((other) => other.kind === "connect");
  const stdin = connections.length > 0 ? { text: ANY, provenance: joinProvenance(connections, []) } : invocation.stdin;
  return {
    analysers: invocation.analysers,
    cwd: wraps === "remote" && !sharesFolder ? ELSEWHERE : action.cwd,
    env: (effects.variables ??= innerVariables(effects)),
    stdin: feeds === "input" ? undefined : stdin,
    stdinFile: stdin === invocation.stdin ? invocation.stdinFile : undefined,
    launcher: action,
    depth: invocation.depth + 1,
  };
}

function innerVariables({ action, invocation, recorder, uses }: Effects): LaunchContext["env"] {
  let changed: Map<string, TracedText> | undefined;
  const { table, flags } = action.line;
  // sudo, ssh and `env -i` each leave some variables behind.
  const mayClear =
    table.wraps === "elevated" || table.wraps === "remote" || (table.dropsVariables === true && flags.length > 0);
  if (mayClear) changed = new Map([...invocation.env].map(([name, value]) => [name, { ...value, doubtful: true }]));
  for (const { roles, value, option } of uses) {
    if (roles.includes("env")) {
      const [name = "", ...text] = value.text.split("=");
      const assigned = { text: text.length > 0 ? text.join("=") : ANY, provenance: value.provenance };
      (changed ??= new Map(invocation.env)).set(name, assigned);
    } else if (roles.includes("shell") && option !== undefined && invocation.env.has(option)) {
      // Or else `GIT_PAGER="git log"` would start itself for ever.
      (changed ??= new Map(invocation.env)).set(option, { text: "" });
    }
  }
  recorder.budget.spend(200 * (changed?.size ?? 0));
  return changed ?? invocation.env;
}

/** Records the commands that a wrapper starts. */
export function recordLaunches(effects: Effects): void {
  const { action, recorder } = effects;
  const { line } = action;
  const entrypoint = effects.uses.findLast(({ roles }) => roles.includes("entrypoint"))?.value;
  if (entrypoint?.text) launch(effects, [entrypoint, ...line.rest], false);
  else if (line.table.feeds) launchFed(effects);
  else if (line.rest.length > 0) launch(effects, line.rest, true);

  action.transparent ||= line.rest.length > 0;
  const known = line.syntax ? undefined : otherName(effects);
  if (known) launch(effects, [...known.map((text) => ({ text })), ...line.args], false, recorder.forGuesses());

  for (const { wraps } of recorder.wrappers) {
    const [program, ...leading] = wraps;
    const named = leading.every((word, at) => line.operands[at]?.value.text === word);
    if (program?.toLowerCase() !== action.program || !named || line.rest.length > 0) continue;
    // Without a table nobody knows which of its options take a value, so both starts count.
    const operands = line.operands.slice(leading.length).filter(({ value }) => !/^\w+=/.test(value.text));
    const sure = operands.findIndex(({ after }) => !after);
    for (const { index } of operands.slice(0, sure < 0 ? MAX_RUNS : Math.min(sure + 1, MAX_RUNS))) {
      launch(effects, line.args.slice(index), true);
    }
  }
}

/** `git-push` is `git push`, and a link has the name of what it leads to. */
function otherName({ action, invocation, recorder }: Effects): string[] | undefined {
  const typed = action.words[0] ?? "";
  const dash = action.program.indexOf("-");
  const name = action.program.slice(0, dash);
  if (dash > 0 && invocation.analysers.programs.get(name)?.hasDashedCommands)
    return [name, action.program.slice(dash + 1)];
  if (!typed.includes("/") || recorder.guessing) return undefined;
  const path = recorder.resolve(typed, action.startedIn);
  const real =
    recorder.written.linked(path) ?? (recorder.folders.files ? realPath(path, recorder.folders, true) : path);
  return baseName(real) === baseName(path) ? undefined : [real];
}

/** Records a command that this one starts. */
export function launch(
  effects: Effects,
  words: readonly TracedText[],
  trailing: boolean,
  recorder = effects.recorder,
): void {
  const { action } = effects;
  if (words.length === 0) return;
  const { restRoles, table } = action.line;
  // What is fed in arrives quoted, so only the typed words can be shell syntax.
  if (restRoles.includes("words") && (!table.feeds || action.line.rest.some((word) => SHELL_SYNTAX.test(word.text)))) {
    // Whoever quoted a word most likely meant it to stay one, and with some options it does.
    if (words.length > 1 && words.some((word) => word.text.includes(" "))) {
      runCommand(invocationOf(innerContext(effects), words), recorder.forGuesses());
    }
    runShell(effects, { text: words.map((word) => word.text).join(" "), provenance: joinProvenance([], words) });
    return;
  }
  const { stdout } = runCommand(invocationOf(innerContext(effects), words), recorder, trailing);
  effects.absorb(stdout);
  effects.relayed.push(stdout);
}

export function replaced(words: readonly TracedText[], placeholder: string | RegExp, item: TracedText): TracedText[] {
  return words.map((word) => {
    const text = word.text.replaceAll(placeholder, () => item.text);
    return text === word.text ? word : { text, provenance: joinProvenance([], [word, item]) };
  });
}

/** xargs, parallel and `fd -x` add arguments that come from somewhere else. */
function launchFed(effects: Effects): void {
  const { line } = effects.action;
  if (line.table.feeds === "names" && line.rest.slice(0, -1).some((word) => word.text === ";")) {
    effects.recorder.unknown(effects.action.words.join(" "), "it takes more arguments after the `;` of its command");
  }
  const marker = line.rest.findIndex((word) => /^::::?\+?$/.test(word.text));
  const command = marker < 0 ? line.rest : line.rest.slice(0, marker);
  const given = effects.withRole("placeholder").at(-1)?.value.text;
  const implicit =
    line.restRoles.includes("placeholder") && command.some((word) => word.text.search(PLACEHOLDERS) >= 0);
  const placeholder = given === undefined ? (implicit ? PLACEHOLDERS : undefined) : given || "{}";
  const items = marker < 0 ? fedItems(effects, placeholder !== undefined) : listedItems(line.rest.slice(marker));

  if (command.length === 0) {
    // Given no command, parallel runs each item, and xargs only prints.
    if (hasOperand(line.table, "words")) {
      for (const item of items) runShell(effects, item);
    }
  } else if (placeholder !== undefined) {
    const some = items.length > MAX_RUNS ? [{ text: ANY, provenance: joinProvenance([], items) }] : items;
    for (const item of some) launch(effects, replaced(command, placeholder, item), false);
  } else {
    // A shape stands for any number of words, and the last of several may have another role than the first.
    const added = items.flatMap((item) => (hasHole(item.text) && item.text !== WORDS ? [item, item] : [item]));
    launch(effects, [...command, ...added], true);
  }
}

function listedItems(words: readonly TracedText[]): TracedText[] {
  if (words.some((word) => word.text.startsWith("::::"))) return [{ text: WORDS }];
  return words.filter((word) => !word.text.startsWith(":::"));
}

function fedItems(effects: Effects, wholeLines: boolean): TracedText[] {
  const { action, invocation } = effects;
  const provenance = { ...effects.provenance, holds: inFedWords(effects) };
  if (action.line.table.feeds === "names") return namesBelow(effects).map((text) => ({ text }));
  const input = effects.withRole("read").length > 0 ? ANY : (invocation.stdin?.text ?? ANY);
  const unsure = /["'\\]/.test(input) || action.line.has("--delimiter");
  if (action.usualName === "xargs" && !wholeLines && !unsure && !action.line.has("--null"))
    checkSplitNames(input, action.cwd, effects.recorder);
  const parts = unsure ? [ANY] : input.split(/[\n\0]/);
  const items = parts.map((part) => part.trim()).filter((part) => part !== "");
  const open = (text: string): boolean =>
    !wholeLines && (startsOpen(text) || (hasOpenHole(text) && text.includes(" ")));
  const texts = items.flatMap((text) => (open(text) ? [WORDS] : wholeLines ? [text] : text.split(/\s+/)));
  return (texts.length > 0 ? texts : [wholeLines ? ANY : WORDS]).map((text) => ({ text, provenance }));
}
