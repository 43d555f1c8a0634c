import type { Slot } from "../../catalog/parse-table.ts";
import { CODE_ROLES, type Role } from "../../catalog/table.ts";
import { isHarmlessVariable } from "../../catalog/variables.ts";
import { ANY } from "../../text/holes.ts";
import type { Invocation, TracedText } from "../invocation.ts";
import type { CommandLine, CommandOperand, Flag } from "./command-line.ts";

/** A value and what it is to the program. */
export interface Use {
  readonly roles: readonly Role[];
  readonly value: TracedText;
  /** The option that gave it, or gave it these roles. */
  readonly option: string | undefined;
  /** An operand's place among the arguments. */
  readonly index: number | undefined;
}

export interface Uses {
  readonly uses: Use[];
  /** Values that the table says nothing about. */
  readonly leftOver: TracedText[];
  /** An option, operand or setting makes the command do more than read. */
  unsafe: boolean;
}

const NONE: readonly never[] = [];
const MAX_BASE = 4096;
const SETTING = /^([^= ]*)[= ]?(.*)$/s;
const ADDRESS = /^([^:,]*)(?::([^,]*))?/;

/** Gives each option value, operand and variable of a command its roles. */
export function usesOf(line: CommandLine, env: Invocation["env"], isFed = false): Uses {
  const found: Uses = { uses: [], leftOver: [], unsafe: false };
  const add = (roles: readonly Role[], value: TracedText, option?: string, index?: number): void => {
    if (roles.includes("passed")) {
      const pieces = value.text.split(",");
      for (let at = 0; at < pieces.length; at++) {
        const text = pieces[at] ?? "";
        const isWhole = text.includes("=");
        const setting = settingIn(line, { ...value, text: isWhole ? text : `${text}=${pieces[at + 1] ?? ""}` });
        if (setting) add(setting.roles, setting.value, option);
        else if (text.includes("/")) found.leftOver.push({ ...value, text: text.slice(text.indexOf("=") + 1) });
        if (setting && !isWhole) at++;
      }
    } else if (!roles.includes("setting")) found.uses.push({ roles, value, option, index });
    else {
      const setting = settingIn(line, value, roles.includes("address") ? ADDRESS : SETTING);
      if (setting) add(setting.roles, setting.value, option);
      else found.unsafe = true;
      // As for `cargo --config`, a path may stand in place of a setting.
      if (!setting && /^[^= /]*\/[^= ]*$/.test(value.text)) found.leftOver.push(value);
    }
  };

  if (line.table.harmless && !isHarmless(line)) found.unsafe = true;
  for (const { option, value, implied, position } of line.flags) {
    if (option?.unsafe) found.unsafe = true;
    if (!option) {
      if (!value || value === line.operands[position]?.value) continue;
      const roles = line.unlisted ? [] : (line.syntax?.option("--*")?.roles ?? []);
      if (roles.length > 0) add(roles, value);
      else found.leftOver.push(value);
    } else if (!implied && (value ?? option.optional)) {
      const roles = line.table.recast?.get(option.name) ?? option.roles;
      if (roles.length > 0) add(roles, value ?? { text: "" }, option.name);
    }
  }

  const listed = line.table.operands;
  const mayBeGiven = found.uses.length > 0 || line.rest.length > 0;
  const slots = mayBeGiven ? listed.filter((slot) => !isGivenByOption(slot, found.uses, line)) : listed;
  const operands = line.subcommands > 0 ? line.operands.slice(line.subcommands) : line.operands;
  const many = slots.findIndex((slot) => slot.many);
  // The slots after a `*` take the last operands, once the `*` has one.
  const tail = many < 0 ? 0 : Math.max(0, Math.min(slots.length - many - 1, operands.length - many - 1));
  const bases = basesOf(line);
  let next = 0;
  for (let at = 0; at < operands.length; at++) {
    const { value, index } = operands[at] as CommandOperand;
    if (slots[next]?.roles.includes("env") && !/^[^=]+=/.test(value.text)) next++;
    // BSD sed takes the `''` of `-i ''` as a word of its own.
    if (value.text === "" && slots[next]?.roles.includes("sed")) continue;
    const fromEnd = operands.length - at;
    const slot = fromEnd <= tail ? slots[slots.length - fromEnd] : slots[next];
    if (!slot) found.leftOver.push(value);
    else add(slot.roles, below(bases[line.subcommands + at], value), line.switchedBy, index);
    if (slot?.unsafe) found.unsafe = true;
    if (slot && !slot.many && !slot.roles.includes("env")) next++;
  }
  // After an option that is not listed, no operand is sure to be what its place suggests.
  if (line.unlisted && slots.length > 1) for (const { value } of operands) found.leftOver.push(value);

  const { also = NONE, prefersInput } = line.table;
  const otherwise = prefersInput && isFed ? undefined : line.table.otherwise;
  const starred = many < 0 ? undefined : slots[many];
  // In `php-cs-fixer fix --unlisted no`, the word may be the option's value, and then the formatter has no operand.
  const mayHaveNone = line.table.sources && operands.every(({ after, value }) => after && !/[./]/.test(value.text));
  if (otherwise !== undefined && starred && (operands.length <= many || mayHaveNone)) {
    add(starred.roles, { text: otherwise }, line.switchedBy, line.args.length);
  } else if (otherwise !== undefined && tail === 0 && slots.at(-1)?.roles.includes("target")) {
    add(slots.at(-1)?.roles ?? [], { text: otherwise }, line.switchedBy, line.args.length);
  }
  for (const { roles, text } of also) {
    const given = roles.includes("git-remote") && found.uses.some((use) => use.roles.includes("git-remote"));
    if (given) continue;
    for (const base of bases.length > 0 ? new Set(bases) : [undefined])
      add(roles, below(base, { text }), line.switchedBy);
  }
  for (const [name, value] of line.syntax?.settingsIn(env) ?? NONE) {
    const roles = line.syntax?.setting(name);
    if (roles && !isHarmlessVariable(name, value.text)) add(roles, value, name);
  }
  return found;
}

/** The value in a `key=value` and its roles, if the table knows the key. */
export function settingIn(
  line: CommandLine,
  { text, provenance }: TracedText,
  spelling = SETTING,
): Pick<Use, "roles" | "value"> | undefined {
  const [, key = "", rest = key] = spelling.exec(text) ?? [];
  const roles = line.syntax?.setting(key);
  return roles && { roles, value: { text: rest, provenance } };
}

function isHarmless({ syntax, table, flags, operands, subcommands }: CommandLine): boolean {
  return (table.harmless ?? []).every(({ option, shape }) => {
    const given = option === undefined ? operands.slice(subcommands) : flags.filter((flag) => flag.name === option);
    const isSwitch = option !== undefined && syntax?.option(option)?.values === 0;
    return given.every(({ value }) => (value ? shape.test(value.text) : !isSwitch || shape.test("")));
  });
}

/** The `base` folder in force at each operand, and after the last. Empty when no option sets one. */
function basesOf({ flags, operands }: CommandLine): readonly (string | undefined)[] {
  if (!flags.some(setsBase)) return NONE;
  const changes = flags.filter(setsBase);
  let base: string | undefined;
  let next = 0;
  return Array.from({ length: operands.length + 1 }, (_, at) => {
    for (; changes[next]?.position === at; next++) base = below(base, changes[next]?.value ?? { text: "." }).text;
    return base;
  });
}

function setsBase({ option }: Flag): boolean {
  return option?.roles.includes("base") === true;
}

function below(base: string | undefined, value: TracedText): TracedText {
  if (base === undefined || /^(?:[a-z]:)?[\\/]/i.test(value.text)) return value;
  return { text: base.length > MAX_BASE ? ANY : `${base}/${value.text}`, provenance: value.provenance };
}

function isGivenByOption({ roles }: Slot, options: readonly Use[], line: CommandLine): boolean {
  const given = (role: Role): boolean => options.some((use) => use.roles.includes(role));
  if (roles.some((role) => CODE_ROLES.includes(role))) return line.rest.length > 0 || CODE_ROLES.some(given);
  return (roles.includes("pattern") && given("pattern")) || (roles.includes("target") && given("target"));
}
