import { ANY, hasHole, hasOpenHole, RANDOM } from "../../text/holes.ts";
import type { Action } from "../action.ts";
import type { Effects } from "../command/effects.ts";
import { change } from "../command/files.ts";
import { launch } from "../command/launch.ts";
import type { CodeLanguage, ProgramModule } from "../command/modules.ts";
import { Content, textOnDisk } from "../content.ts";
import { recordScript, type ScriptEffects } from "./text-script.ts";
import { rewriteBySed, type SedEdit } from "./sed-edits.ts";
import { isInside } from "../paths/resolve.ts";

const ADDRESS_PART = new RegExp(String.raw`[\s;\d$,~+!IM{}${RANDOM}]`);
const TAKES_NOTHING = /[=dDgGhHnNpPxzFlLqQ]/;

export const sed: CodeLanguage = {
  record(effects, script) {
    const { action, recorder } = effects;
    const found = sedEffects(script.text);
    const isPlain = !found.unclear && !action.line.has("--null-data") && effects.withRole("script").length === 0;
    const edits: SedEdit[] = isPlain ? found.edits : [...found.edits, { does: "unknown" }];
    const { files } = recorder.folders;
    for (const file of action.paths.filter(({ kind }) => kind === "write")) {
      file.content = new Content((budget) => {
        const earlier = recorder.actions.slice(0, recorder.actions.indexOf(action));
        budget.spend(earlier.length * 50);
        const mayChange = (one: Action): boolean =>
          one.kind === "write" && (hasHole(one.path) || isInside(file.path, one.path));
        const isUntouched = files !== undefined && !earlier.some(mayChange);
        return rewriteBySed(isUntouched ? textOnDisk(file.path, files) : ANY, edits, budget);
      });
    }
    recordScript(effects, script, found);
  },
  // A block or an appended text may run across several `-e` options.
  joinsParts: true,
};

export const sedProgram: ProgramModule = {
  record(effects) {
    recordBackups(effects);
    recordBsdReading(effects);
  },
};

/** In GNU's suffix, a `*` is the file's name, so the copy can go anywhere. */
function recordBackups(effects: Effects): void {
  const suffix = effects.action.line.lastValue("--in-place");
  if (suffix === undefined || !/[*/]/.test(suffix)) return;
  for (const { value } of effects.withRole("write")) {
    const backup = suffix.includes("*") ? suffix.replaceAll("*", () => value.text) : value.text + suffix;
    change(effects, "write", backup, { option: "--in-place" });
  }
}

/** The table is GNU's. BSD's `-l` takes no value, and its `-i` and `-I` take the next word, so both readings count. */
function recordBsdReading(effects: Effects): void {
  const { args } = effects.action.line;
  const words = [{ text: "sed" }];
  let differs = false;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? { text: "" };
    const next = args[at + 1]?.text ?? "";
    const [, before = "", after = ""] = /^(-[anErsuz]*)l(\D.*|)$/s.exec(word.text) ?? [];
    if (before !== "" && (after !== "" || !/^\d+$/.test(next))) {
      differs = true;
      if (before + after !== "-") words.push({ text: before + after });
    } else if (/^-[anErsuz]*[iI]$/.test(word.text) && isSuffix(next) && at + 3 < args.length) {
      differs = true;
      words.push({ text: word.text + next });
      at++;
    } else words.push(word);
  }
  if (!differs) return;
  effects.doesMore = true;
  launch(effects, words, false, effects.recorder.forGuesses());
}

function isSuffix(word: string): boolean {
  return /^[\w.~][\w.~-]*$/.test(word) && !/^\d+[dpq]$/.test(word);
}

/** Finds the files and commands in a sed script: `r`, `R`, `w`, `W`, `e`, and the flags `w` and `e` of `s`. */
function sedEffects(script: string): ScriptEffects & { edits: SedEdit[] } {
  const found: ReturnType<typeof sedEffects> = {
    reads: [],
    writes: [],
    runs: [],
    edits: [],
    unclear: hasOpenHole(script),
  };
  let at = 0;
  let hasAddress = false;

  const upTo = (ends: string): string => {
    const start = at;
    while (at < script.length && !ends.includes(script.charAt(at))) at++;
    return script.slice(start, at).trim();
  };
  const skipDelimited = (delimiter: string, isRegex: boolean): string => {
    const start = at;
    for (; at < script.length && script[at] !== delimiter; at++) {
      if (script[at] === "\\") at++;
      else if (isRegex && script[at] === "[") at = endOfBracket(script, at);
    }
    if (at++ >= script.length) found.unclear = true;
    return script
      .slice(start, at - 1)
      .replaceAll(`\\${delimiter}`, /[/#,:@!]/.test(delimiter) ? delimiter : `\\${delimiter}`);
  };

  while (at < script.length) {
    const char = script.charAt(at++);
    hasAddress ||= /[\d$/\\]/.test(char);
    if (/[=gGNxFlrRebtT]/.test(char)) found.edits.push({ does: "unknown" });
    if (ADDRESS_PART.test(char) || TAKES_NOTHING.test(char)) continue;
    if (char === "/") skipDelimited("/", true);
    else if (char === "\\") skipDelimited(script.charAt(at++), true);
    else if (char === "#") upTo("\n");
    else if (":btTv".includes(char)) {
      while (script[at] === " ") at++;
      upTo("\n; \t}");
    } else if ("aic".includes(char)) {
      const start = at;
      while (at < script.length && script[at] !== "\n") at += script[at] === "\\" ? 2 : 1;
      found.edits.push({ does: "insert", text: script.slice(start, at).replace(/^\s*\\?\n?/, "") });
    } else if (char === "r" || char === "R") found.reads.push(upTo("\n"));
    else if (char === "w" || char === "W") found.writes.push([upTo("\n"), "replace"]);
    else if (char === "e") found.runs.push(upTo("\n") || ANY);
    else if (char === "s" || char === "y") {
      const delimiter = script.charAt(at++);
      const pattern = skipDelimited(delimiter, char === "s");
      const text = skipDelimited(delimiter, false);
      const start = at;
      for (; /[gpiImMe\d]/.test(script.charAt(at)); at++) if (script[at] === "e") found.runs.push(ANY);
      const flags = script.slice(start, at);
      found.edits.push(char === "s" ? { does: "replace", pattern, text, flags, hasAddress } : { does: "unknown" });
    } else found.unclear = true;
  }
  return found;
}

/** Inside a bracket, the delimiter is an ordinary character. */
function endOfBracket(script: string, open: number): number {
  let at = open + (script[open + 1] === "^" ? 2 : 1);
  if (script[at] === "]") at++;
  for (; at < script.length && script[at] !== "]" && script[at] !== "\n"; at++) {
    if (script[at] !== "[" || !/[:.=]/.test(script.charAt(at + 1))) continue;
    const close = script.slice(at + 2, at + 20).indexOf(`${script.charAt(at + 1)}]`);
    if (close >= 0) at += close + 3;
  }
  return at;
}
