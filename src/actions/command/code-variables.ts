// The variables that code in a general language takes from its environment, found by common spellings:
//
//   print(os.environ["A"])                         A is plainly printed
//   a = os.environ["A"]; print(a)                  A is printed
//   for k, v in os.environ.items(): print(k, v)    all are printed
//   print("A" in os.environ)                       none is used
import type { Budget } from "../../program/budget.ts";
import { ANY } from "../../text/holes.ts";

/** The environment in JavaScript, Python, Ruby, Perl, PHP and awk, then the name that is taken from it, if any. */
const ENVIRONMENT =
  /(?:(?:\b(?:process|Bun|Deno)\.env|\benviron|\bgetenv|\$_ENV|[$%]?\bENV(?:IRON)?)\b|\bdotenv_values\([^()]*\)|\brequire\(["']dotenv["']\)\.config\(\)(?:\.parsed|(?=\))))(?:(?:\.(?:get|fetch))?([[({]) *(["'$]?)(\w+)|\.([A-Z_]\w*))?/g;
export const PRINTS = /\b(?:print\w*|pprint|puts|pp?|say|echo|var_dump|console\.\w+|std(?:out|err)\.write)\b/;
const REPORTS = /\b(?:raise|throw|die|warn|abort|sys\.exit|log(?:ging|ger)?\.\w+)\b/;
const TESTED_BEFORE =
  /(?:(?:\b(?:len|bool|Boolean|keys|list|sorted) ?\(|!|\b(?:if|in|not|typeof|import) ) *(?:os\.)?)$/;
const TESTED_AFTER = /^["'\])} ]*(?:\??\.(?:length|keys)|\?(?![?.])|[!=]==?|is )/;
const TAKES_VALUES = /^\.(?:items|values)\(/;
const LOOPS_BEFORE = /\b(?:entries|values)\($/;
const HOLDER = /(\w+) *[=:] *(?:dict\(|\{ *(?:\.\.\.|\*\*))?(?:os\.)?$/;
const PLAIN_STRING = /"[^"\n{$]*"|'[^'\n{$]*'/g;

/** `ANY` stands for all of them. */
export function environmentIn(code: string, wanted: "used" | "printed" | "plainly printed", budget: Budget): string[] {
  const names: string[] = [];
  let isWalked = false;
  for (const { 0: all, 1: bracket, 2: quote, 3: key, 4: member, index } of code.matchAll(ENVIRONMENT)) {
    budget.spend(500);
    const lead = code.slice(Math.max(0, index - 120), index).replace(/(?<=[(,])\s*\n\s*/g, "");
    const before = lead.slice(Math.max(lead.lastIndexOf(";"), lead.lastIndexOf("\n")) + 1);
    const after = code.slice(index + all.length, index + all.length + 40);
    const name = key ?? member;
    const takesValues = TAKES_VALUES.test(after) || LOOPS_BEFORE.test(before);
    isWalked ||= name === undefined;
    if (!takesValues && (TESTED_BEFORE.test(before) || TESTED_AFTER.test(after))) continue;

    const isPrintedLater = (): boolean => {
      budget.spend(code.length);
      const holder = HOLDER.exec(before)?.[1];
      // A loop over the environment prints further on.
      return holder !== undefined && !takesValues ? printsName(code, holder) : name === undefined && PRINTS.test(code);
    };
    const isPlain = PRINTS.test(before) || REPORTS.test(before) || /^\)*, *sys\.std(?:out|err)/.test(after);
    if (wanted !== "used" && !isPlain && (wanted === "plainly printed" || !isPrintedLater())) continue;
    // Perl leaves a name bare. Elsewhere that is a variable, which holds a name from the code or from the environment.
    const isComputed = key !== undefined && (quote === "$" || (quote === "" && bracket !== "{"));
    if (!isComputed || isWalked) names.push(isComputed ? ANY : (name ?? ANY));
    else if (wanted !== "plainly printed") {
      budget.spend(code.length);
      for (const [word] of code.matchAll(/(?<=["'])[A-Z]\w*(?=["'])/g)) names.push(word);
    }
  }
  return names;
}

/** Whether the code prints what a name holds. The name is the source of a regex. */
export function printsName(code: string, name: string): boolean {
  const printing = new RegExp(String.raw`${PRINTS.source}[^;\n]{0,120}(?<!len\(|bool\(|!)\b${name}\b`);
  return printing.test(code.replace(PLAIN_STRING, '""'));
}
