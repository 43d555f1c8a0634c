import { ANY, hasOpenHole } from "../../text/holes.ts";
import { unescape } from "../../text/quoting.ts";
import type { CodeLanguage } from "../command/modules.ts";
import { recordScript, type ScriptEffects } from "./text-script.ts";

const TOKEN = /"(?:[^"\\\n]|\\.)*"|#.*|[\w.]+|\|\||\|&|&&|>>|[<>]=|\+\+|--|\\\n|\n|\S/y;
const REGEX = /\/(?:[^/\\[\n]|\\.|\[(?:\^|(?!\^))(?:[^\\\n]|\\.)(?:[^\]\\\n]|\\.){0,200}\])*\//y;
const ENDS_VALUE = /^(?:[\w."]|[)\]]$|\+\+|--)/;
const TAKES_VALUE = new Set(["print", "printf", "return", "case", "do", "else", "in", "exit"]);
const CONTINUES = /^(?:[,?:]|&&|\|\|)$/;
const MAX_LENGTH = 100_000;

export const awk: CodeLanguage = {
  record: (effects, script) => recordScript(effects, script, awkEffects(script.text)),
};

/** Finds the files and commands in an awk program: `system`, pipes, `getline <` and `print >`. */
function awkEffects(program: string): ScriptEffects {
  const found: ScriptEffects = { reads: [], writes: [], runs: [], unclear: hasOpenHole(program) };
  const tokens = program.length <= MAX_LENGTH ? tokensOf(program) : undefined;
  if (!tokens) return { ...found, runs: [ANY] };

  /** A string that stands alone is known. One that is joined to more is known only in part. */
  const textAt = (at: number, step: 1 | -1): string => {
    const token = tokens[at] ?? "";
    if (!token.startsWith('"')) return ANY;
    const text = unescape(token.slice(1, -1));
    if ((step === 1 ? /^[);}\n<>=!&|]|^$/ : /^[(;{\n]|^$/).test(tokens[at + step] ?? "")) return text;
    return step === 1 ? text + ANY : ANY + text;
  };

  let depth = 0;
  let printing: number | undefined;
  let reading = -1;
  for (const [at, token] of tokens.entries()) {
    if (token === "(") depth++;
    else if (token === ")") depth--;
    else if (token === "print" || token === "printf") printing = depth;
    else if (token === "getline") reading = at;
    else if (token === "system") found.runs.push(textAt(at + 2, 1));
    else if (token === "|" || token === "|&") {
      found.runs.push(tokens[at + 1] === "getline" ? textAt(at - 1, -1) : textAt(at + 1, 1));
    } else if (token === "<" && reading >= 0) found.reads.push(textAt(at + 1, 1));
    else if ((token === ">" || token === ">>") && printing === depth)
      found.writes.push([textAt(at + 1, 1), token === ">" ? "replace" : "add"]);

    if (/^[;{}\n]$/.test(token)) printing = undefined;
    if (/^(?:[;{}\n<]|&&|\|\|)$/.test(token) || (token === ")" && at <= reading + 2)) reading = -1;
  }
  // These load extensions, call functions by name, or change which files are read.
  if (tokens.includes("@")) found.runs.push(ANY);
  if (tokens.includes("ARGV") || tokens.includes("SYMTAB")) found.reads.push(ANY);
  return found;
}

function tokensOf(program: string): string[] | undefined {
  const tokens: string[] = [];
  /** For each open parenthesis, whether it holds a statement's condition: a regex may follow that one. */
  const conditions: boolean[] = [];
  let afterCondition = false;
  for (let at = 0; at < program.length;) {
    const last = tokens.at(-1) ?? "";
    const dividing = ENDS_VALUE.test(last) && !TAKES_VALUE.has(last) && !(last === ")" && afterCondition);
    const pattern = program[at] === "/" && !dividing ? REGEX : TOKEN;
    pattern.lastIndex = at;
    const token = pattern.exec(program)?.[0];
    if (token === '"' || (token === undefined && pattern === REGEX)) return undefined;
    at += token?.length ?? 1;
    if (token === undefined || token.startsWith("#") || token === "\\\n") continue;
    // Awks differ on a slash inside a bracket, so they may take what follows for code.
    if (pattern === REGEX && /[^\\]\/./.test(token) && /[|>]|system|getline/.test(program.slice(at - token.length)))
      return undefined;
    if (token === "(") conditions.push(last === "if" || last === "while" || last === "for");
    else if (token === ")") afterCondition = conditions.pop() === true;
    if (token !== "\n" || !CONTINUES.test(last)) tokens.push(pattern === REGEX ? "0" : token);
  }
  return tokens;
}
