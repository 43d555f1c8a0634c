import type { Printed } from "../../catalog/table.ts";
import { FOLDERS, hasHole, hasOpenHole, NAME, PLURAL_HOLES, RANDOM, STAR, WORDS } from "../../text/holes.ts";
import { unescape } from "../../text/quoting.ts";
import type { TracedText } from "../invocation.ts";
import { baseName } from "../paths/resolve.ts";
import type { Effects } from "./effects.ts";

/** The others end their last line. */
const AS_IT_IS = new Set<Printed>(["arguments", "format", "input", "lines"]);
const MAX_PRINTED = 1 << 20;
const PLURAL = new RegExp(`[${PLURAL_HOLES}]`);
const DATE_FIELDS = /(?:%[-_:\d]*[A-Za-z])+/g;

/** What is known of a command's output, so that `$(…)` and pipes need not be wholly unknown. */
export function printedBy(effects: Effects, contents: readonly TracedText[]): string | undefined {
  const { line } = effects.action;
  const { relayed } = effects;
  if (relayed.length > 0)
    return line.table.wraps === "transparent" && !line.table.feeds && relayed.length === 1
      ? relayed[0]?.text
      : undefined;
  const prints = line.table.prints;
  if (prints === undefined || line.unlisted) return undefined;
  const { kind, options } = prints;
  const syntaxOnly = (name: string): boolean => /^(?:--|[!(),])$/.test(name);
  if (!line.flags.every((flag) => options.includes(flag.name) || syntaxOnly(flag.name))) return undefined;
  const operands = line.operandTexts(line.subcommands);
  const text = effects.module?.prints?.(effects, kind, operands) ?? print(kind, operands, effects, contents);
  return text === undefined || AS_IT_IS.has(kind) ? text : `${text}\n`;
}

function print(
  kind: Printed,
  operands: string[],
  effects: Effects,
  contents: readonly TracedText[],
): string | undefined {
  const { action, recorder, invocation } = effects;
  const first = operands[0] ?? "";
  const input = contents.length > 0 ? contents.map((content) => content.text).join("") : invocation.stdin?.text;
  const one = operands.length === 1 && !first.includes(WORDS);
  switch (kind) {
    case "arguments": {
      const text = operands.join(" ");
      // Shells differ on whether echo reads escapes.
      if (text.includes("\\") && !action.line.has("-e")) return ambiguous(text);
      return unescape(text) + (action.line.has("-n") ? "" : "\n");
    }
    case "format":
      return formatted(first, operands.slice(1));
    case "input":
      return input !== undefined && input.length <= MAX_PRINTED ? input : undefined;
    case "lines": {
      const lines = input?.trimEnd().split("\n");
      // A search may also name the folder or file that it was given.
      const isShape = (text: string, at: number): boolean =>
        hasHole(text) || lines?.[at - 1]?.startsWith(`${text.replace(/\/$/, "")}/${FOLDERS}`) === true;
      return contents.length === 0 && lines?.every(isShape) ? input : undefined;
    }
    case "names":
      return namesBelow(effects).join("\n");
    case "entries": {
      const isFile = (path: string): boolean =>
        /.\.\w+$/.test(baseName(path)) && recorder.folders.files?.kind(recorder.resolve(path, action.cwd)) !== "folder";
      return [...(operands.length > 0 && operands.every(isFile) ? [] : [STAR]), ...operands].join("\n");
    }
    case "number":
      if (contents.length > 0 || operands.some((text) => /[^\w%+:-]|%[Dxntc]/.test(text))) return undefined;
      // A format, as in `date +backup-%F`, is printed with its own words.
      return (
        operands
          .find((text) => text.startsWith("+"))
          ?.slice(1)
          .replace(DATE_FIELDS, RANDOM) ?? RANDOM
      );
    case "count": {
      // With several files, their names are printed too. A word that splits may bring more of them.
      const isOne = effects.withRole("read").length <= 1 && !action.words.some((word) => PLURAL.test(word));
      return isOne && !action.line.open ? RANDOM : undefined;
    }
    case "cwd":
      return action.cwd;
    case "branch":
    case "repository":
    case "setting":
      // Only the program's module can tell.
      return undefined;
    case "temporary":
      if (operands.length === 0 || action.line.has("-t")) return `${recorder.folders.tmp}/tmp.${RANDOM}`;
      return one ? first.replace(/X{3,}/, RANDOM) : undefined;
    case "dirname":
      if (!one || hasOpenHole(baseName(first)) || first.endsWith("/")) return undefined;
      return first.includes("/") ? first.slice(0, first.lastIndexOf("/")) || "/" : ".";
    case "basename": {
      const name = baseName(first.replace(/(?<=.)\/$/, ""));
      const suffix = operands[1] ?? "";
      if (first.includes(WORDS)) return undefined;
      return hasHole(name + suffix)
        ? NAME
        : name.slice(0, suffix && name.endsWith(suffix) ? -suffix.length : undefined);
    }
    case "absolute":
      return one ? recorder.resolve(first, action.cwd) : undefined;
    case "activation":
      // The hole keeps anything that is made from the text unknown.
      return `# ${RANDOM}`;
    case "installed":
      return one && /^[\w.+-]+$/.test(first) && !invocation.env.has("PATH") ? `/usr/bin/${first}` : undefined;
  }
}

function ambiguous(text: string): string | undefined {
  return unescape(text) === text && !text.includes("\\c") ? `${text}\n` : undefined;
}

function formatted(format: string, values: readonly string[]): string | undefined {
  if (hasHole(format) || /%[^sd%]|%$|\\[^nt\\0]|\\0\d/.test(format.replaceAll("%%", ""))) return undefined;
  let output = "";
  let used = 0;
  const pattern = unescape(format);
  do {
    output += pattern.replace(/%./g, (field) => (field === "%%" ? "%" : (values[used++] ?? "")));
    if (output.length > MAX_PRINTED) return undefined;
  } while (used > 0 && used < values.length);
  return output;
}

/** The shapes of the paths below a command's folder operands. */
export function namesBelow(effects: Effects): string[] {
  const roots = effects.uses.filter(
    ({ roles, index }) =>
      (index !== undefined || roles.includes("tree")) && (roles.includes("list") || roles.includes("read")),
  );
  const included = effects.withRole("include").map((use) => use.value.text);
  const simple = included.length > 0 && included.every((glob) => /^\*?[\w.-]+$/.test(glob));
  const names = simple ? included.map((glob) => glob.replace("*", NAME)) : [NAME];
  const shapes = (roots.length > 0 ? roots.map((use) => use.value.text) : ["."]).flatMap((root) => [
    ...names.map((name) => `${root.replace(/\/$/, "")}/${FOLDERS}/${name}`),
    ...(root === "." ? [] : [root]),
  ]);
  const { line, cwd } = effects.action;
  // A search opens no link that it does not follow, and so names none.
  const handling = line.table.follows ? "follows" : line.table.recursive ? "skips" : "lists";
  for (const shape of shapes) effects.recorder.listed(shape, cwd, handling);
  return shapes;
}
