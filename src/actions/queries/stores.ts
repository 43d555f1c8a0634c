// The statements of the stores that speak no SQL. A MongoDB method goes by the SQL verb that it stands for.
import type { Budget } from "../../program/budget.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { Statement } from "../action.ts";
import { inputTexts, textsOf } from "../command/input-texts.ts";
import type { ProgramModule } from "../command/modules.ts";
import { unknownStatement } from "./sql-statements.ts";
import { startupFiles, startupTexts } from "./startup-files.ts";

const KEY_READS =
  /^(?:ping|echo|info|dbsize|time|role|lastsave|select|keys|[hsz]?scan|h?exists|type|p?ttl|randomkey|[hm]?get|hmget|strlen|getrange|hgetall|hkeys|hvals|[hlx]len|[lzx]range|[zx]revrange|lindex|smembers|[sz]card|sismember|zrangebyscore|zcount|zscore|zrank|xinfo|config get|client (?:list|info)|cluster (?:info|nodes|slots)|memory (?:usage|stats)|slowlog (?:get|len))$/;
const KEY_CHANGES =
  /^(?:flush(?:all|db)|shutdown|config set|[hx]?del|unlink|[hmlp]?set(?:ex|nx)?|getset|getdel|append|h?(?:in|de)cr(?:by)?|p?expire|persist|rename|[lr]push|[lrs]pop|[szx]add|[lsz]rem|[lx]trim|swapdb|move|restore)$/;
const HAS_SUBCOMMAND = /^(?:config|client|cluster|memory|slowlog|acl|script)$/;

export const redisProgram: ProgramModule = {
  record(effects) {
    const { action, recorder } = effects;
    const words = action.line.operandTexts();
    if (action.line.has("--eval")) return recorder.query(keyStatement(["eval", ...words]), action);
    // With these, the client makes up commands of its own, or takes a command's name from its input.
    if (action.line.hasAny("--lru-test", "--cluster", "-X"))
      return recorder.query(unknownStatement(ANY, "redis"), action);
    if (words.length > 0 && !action.line.has("--pipe")) return recorder.query(keyStatement(words), action);
    for (const line of new Set(inputTexts(effects).flatMap((text) => text.split("\n")))) {
      // A line may start with how often to repeat it. Under `--pipe`, the lines with `*` and `$` give lengths.
      const typed = line.replace(/^\s*\d+\s|^[*$]\d+\s*$|["']/g, "").trim();
      if (typed !== "") recorder.query(keyStatement(typed.split(/\s+/)), action);
    }
  },
};

function keyStatement(words: readonly string[]): Statement {
  const [first = "", second = ""] = words.slice(0, 2).map((word) => word.toLowerCase());
  const statement = HAS_SUBCOMMAND.test(first) ? `${first} ${second}` : first;
  // The other words may hold a password.
  const text = words.length > statement.split(" ").length ? `${statement} …` : statement;
  if (hasHole(statement) || statement.includes("\\")) return unknownStatement(text, "redis");
  const runsCode = /^(?:eval|fcall)/.test(statement);
  if (runsCode && /flush(?:all|db)/i.test(words.join(" "))) return unknownStatement(text, "redis");
  const readonly = KEY_READS.test(statement) ? true : KEY_CHANGES.test(statement) ? false : undefined;
  const unbounded = runsCode ? undefined : /^flush(?:all|db)$/.test(statement);
  return { text, language: "redis", statement, object: undefined, tables: [], readonly, unbounded };
}

const METHODS: readonly (readonly [RegExp, string])[] = [
  [/^(?:find(?:One)?|aggregate|count(?:Documents)?|estimatedDocumentCount|distinct)$/, "select"],
  [/^(?:getCollectionNames|getIndexes|stats|version)$/, "show"],
  [/^insert(?:One|Many)?$/, "insert"],
  [/^(?:update(?:One|Many)?|replaceOne|findOneAnd(?:Update|Replace)|findAndModify)$/, "update"],
  [/^(?:delete(?:One|Many)|remove|findOneAndDelete)$/, "delete"],
  [/^drop(?:Database|Index(?:es)?|User|AllUsers)?$/, "drop"],
  [/^create(?:Collection|Index(?:es)?|User)$/, "create"],
];
const IDLE_CALL =
  /^(?:getCollection|getSiblingDB|limit|skip|sort|toArray|pretty|explain|print(?:json)?|stringify|ObjectId|ISODate|Date)$/;
const CALL = /(?:(?<![\w$])([\w$]+)(?:["']\])?\s*)?\((?=(\s*(?:\{\s*(?:\/\*[^*]{0,200}\*\/\s*)?\}\s*)?[,)])?)/g;
const IDLE_CODE = /\.forEach\(print(?:json)?\)|\b(?:config\.set|disableTelemetry)\(/g;
/** An assignment or an object could give a method another's name, and the prompt has commands of its own. */
const HIDES_CALLS = /[=`]|__proto__|:\s*db\b|^[ \t]*(?:\.(?:load|save|editor)|edit|snippet)(?![\w$(])/m;
const COLLECTION = /(?:\.([\w$]+)|(?:getCollection\(|\[)["']([^"']+)["'][)\]])\s*[.[]["']?$/;

export const mongoProgram: ProgramModule = {
  uses: ({ uses }) =>
    uses.map((use) => {
      const isFile = use.index !== undefined && /^(?!mongodb\S*:\/\/).*\.(?:js|mongodb)$/s.test(use.value.text);
      return isFile ? { ...use, roles: ["read"] } : use;
    }),
  record(effects) {
    const { action, recorder } = effects;
    const files = effects.uses.filter(({ roles }) => roles.includes("script") || roles.includes("read"));
    const given = [
      ...effects.withRole("code").map(({ value }) => value.text),
      ...files.flatMap(({ value }) => textsOf(effects, value.text)),
    ];
    // Only its prompt runs the start-up file.
    if (given.length === 0 || action.line.has("--shell"))
      given.push(...startupFiles(effects).flatMap((file) => startupTexts(effects, file)), ...inputTexts(effects));
    for (const code of given) {
      recorder.budget.spend(code.length * 100);
      for (const statement of documentStatements(code, recorder.budget)) recorder.query(statement, action);
    }
  },
};

function documentStatements(whole: string, budget: Budget): Statement[] {
  // Without these, no line can start inside a string or a comment.
  const bare = /[`\\]|\/\*/.test(whole) || hasHole(whole) ? whole : whole.replace(/^[ \t]*\/\/.*/gm, "");
  const code = bare.replace(IDLE_CODE, " print(");
  if (code.trimStart().startsWith(ANY)) return [unknownStatement(ANY, "mongodb")];
  const found = new Map<string, Statement>();
  let isPlain = !hasHole(code) && !HIDES_CALLS.test(code);
  for (const { 0: call, 1: method = "", 2: noFilter, index } of code.matchAll(CALL)) {
    // The name may end a comment, or be only a part of what stands in the brackets.
    if (/[\n\r\u2028\u2029]/.test(call) || (call.includes("]") && code[index - 2] !== "[")) isPlain = false;
    // Each is looked for in the whole text.
    if (method === "aggregate") budget.spend(code.length * 20);
    const [, named, quoted] = COLLECTION.exec(code.slice(Math.max(0, index - 160), index)) ?? [];
    const hasHoleFirst = hasHole(code.slice(index + method.length, index + method.length + 2));
    const one = documentStatement(
      code,
      method,
      named ?? quoted ?? ANY,
      hasHoleFirst ? undefined : noFilter !== undefined,
    );
    if (one) found.set(JSON.stringify([method, one.tables, one.unbounded]), one);
    else if (!IDLE_CALL.test(method)) isPlain = false;
  }
  const rest: Statement = {
    ...unknownStatement(ANY, "mongodb"),
    unbounded: /\bdrop(?:Database)?["']?\s*:/.test(code),
  };
  return isPlain ? [...found.values()] : [...found.values(), rest];
}

/** A stage's name may be computed, or the stage taken from the database. */
function hidesStages(code: string): boolean {
  const readsStage = (part: string): boolean => /\bdb\b/.test(/aggregate.*/s.exec(part)?.[0] ?? "");
  return /\]\s*(?::|\/[/*])/.test(code) || code.split(";").some(readsStage);
}

/** `text` holds its arguments, and `takesAll` says that its filter is empty. Undefined for a method that is not known. */
export function documentStatement(
  text: string,
  method: string,
  collection: string,
  takesAll: boolean | undefined,
): Statement | undefined {
  const statement = METHODS.find(([names]) => names.test(method))?.[1];
  if (statement === undefined) return undefined;
  const isOfObject = statement === "drop" || statement === "create";
  const object = isOfObject ? (/database|index|user/.exec(method.toLowerCase())?.[0] ?? "table") : undefined;
  const onlyReads =
    (statement === "select" || statement === "show") && !(method === "aggregate" && /\$(?:out|merge)\b|\\/.test(text));
  const readonly = onlyReads && method === "aggregate" && hidesStages(text) ? undefined : onlyReads;
  const unbounded = /^(?:deleteMany|updateMany|remove)$/.test(method) ? takesAll : /^drop(?:Database)?$/.test(method);
  const tables = object === "database" || object === "user" || statement === "show" ? [] : [collection.toLowerCase()];
  return {
    text: `${[...tables, method].join(".")}(…)`,
    language: "mongodb",
    statement,
    object,
    tables,
    readonly,
    unbounded,
  };
}
