// Says what SQL statements do, from their tokens and without a grammar. A statement only reads if nothing in it is
// unknown, and one that holds others counts as each of them:
//
//   with d as (delete from a returning *) select * from d      a `select` that does not only read, and a `delete`
import type { Dialect } from "../../catalog/servers.ts";
import { wordsOf } from "../../catalog/table.ts";
import type { Budget } from "../../program/budget.ts";
import { ANY, CHOSEN_HOLES, hasHole } from "../../text/holes.ts";
import type { Statement } from "../action.ts";
import { bare, mayMergeEveryRow, reachesEveryRow, splitAt } from "./sql-rows.ts";
import { piecesOf, type Piece, type Token } from "./sql-tokens.ts";

const MAX_DEPTH = 8;
const DIALECTS: readonly Dialect[] = ["postgres", "mysql", "sqlite", "mssql", "clickhouse", "bigquery"];
const DISPUTED = /[\\$#`[@]|--|\/[*/]|'''|"""|^\s*(?:go|\/)\s*$/im;
/** What follows the name in `WITH …, name (a, b) AS (SELECT …)`. */
const NAMES_QUERY = /^\( [\w ,]+ \) as \( (?:select|values) /;
const CHOSEN = new RegExp(`[${CHOSEN_HOLES}]`);

function among(words: string): (word: string) => boolean {
  let set: Set<string> | undefined;
  return (word) => (set ??= new Set(wordsOf(words))).has(word);
}

const isRead = among("select values table show describe desc from summarize pivot unpivot");
const isIdle = among("begin start commit end rollback abort savepoint release use");
const isChange = among(`insert update delete merge replace upsert create alter drop truncate grant revoke rename comment
  vacuum reindex analyze analyse cluster refresh lock load import export attach detach optimize repair flush kill
  shutdown install reassign restore backup checkpoint notify purge`);
const runsText = among("do execute exec prepare");
const isObject = among(`table database schema keyspace view index user role owned function procedure trigger sequence
  type extension policy rule domain event tablespace login group dictionary macro publication subscription server`);
const holdsRows = among("table database schema keyspace owned tablespace");
const isKeptByAlter = among("constraint default not index key primary foreign check identity expression");
const isModifier = among("only if not exists table lateral low_priority quick ignore or replace rollback abort fail");
const endsTables = among(`where group order having limit union intersect except select set values returning window for
  qualify offset fetch to`);
const leadsBracket = among(`select from where and or not in exists as on join using over values any all some filter by
  when then else case having limit offset union intersect except distinct between like ilike is lateral group explain
  materialized first array row rollup cube sets top index key interval partition copy with exclude`);
const isPure = among(`count sum avg min max total coalesce nullif ifnull isnull if iif cast try_cast convert lower upper
  length len char_length octet_length substr substring trim ltrim rtrim btrim replace concat concat_ws left right lpad
  rpad instr position strpos split_part starts_with reverse initcap format printf quote hex md5 encode decode chr char
  ascii unicode regexp_replace regexp_match regexp_matches regexp_like round floor ceil ceiling abs mod power sqrt exp ln
  log sign trunc truncate random rand greatest least now date time datetime julianday strftime unixepoch age extract
  date_trunc date_part date_format date_add date_sub datediff dateadd getdate curdate year month day hour to_char to_date
  to_number to_timestamp from_unixtime unix_timestamp timestampdiff version sqlite_version typeof pg_typeof database user
  current_database current_schema current_setting string_agg group_concat array_agg array_length array_to_string
  cardinality unnest generate_series bool_and bool_or stddev variance median percentile_cont percentile_disc countif uniq
  row_number rank dense_rank ntile lag lead first_value last_value json json_extract json_each json_tree json_valid
  json_type json_array json_object json_array_length json_group_array json_group_object json_unquote json_agg jsonb_agg
  json_build_object jsonb_build_object jsonb_each jsonb_array_elements jsonb_array_length jsonb_object_keys jsonb_pretty
  jsonb_typeof row_to_json to_json to_jsonb pg_size_pretty pg_database_size pg_relation_size pg_total_relation_size
  pg_table_size pg_indexes_size pg_get_indexdef pg_get_constraintdef pg_get_viewdef pg_get_functiondef pg_get_expr
  pg_is_in_recovery format_type to_regclass obj_description pragma_table_info pragma_index_list pragma_foreign_key_list
  list_value read_csv read_csv_auto read_parquet read_json read_json_auto`);
const hasEffects = among(`nextval setval set_config pg_terminate_backend pg_cancel_backend pg_reload_conf pg_notify
  pg_stat_reset pg_switch_wal pg_promote pg_drop_replication_slot pg_advisory_lock get_lock lo_import lo_export lo_unlink
  lo_create lo_creat pragma_optimize dblink_exec writefile load_extension`);
const isAsked = among(`table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list
  foreign_key_check integrity_check quick_check database_list compile_options function_list collation_list`);
const isSetting = among(`user_version schema_version application_id journal_mode foreign_keys page_count page_size
  freelist_count encoding synchronous cache_size auto_vacuum busy_timeout data_version`);
const isIdleSetting =
  among(`search_path statement_timeout lock_timeout idle_in_transaction_session_timeout timezone time
  time_zone application_name client_min_messages datestyle intervalstyle`);
/** These last only as long as the connection, and loosen nothing. */
const IDLE_ASSIGNMENT =
  /^(?:pragma (?:(?:foreign_keys|query_only) = (?:on|1|true)|(?:busy_timeout|cache_size|mmap_size|temp_store) = (?:- )?\w+)|set (?:names utf8\w*|nocount on|default_transaction_read_only (?:=|to) (?:on|true)))$/;

/** A statement of which nothing can be told. */
export function unknownStatement(text: string, language: Statement["language"] = "sql"): Statement {
  return { text, language, statement: ANY, object: ANY, tables: [ANY], readonly: undefined, unbounded: undefined };
}

/** The statements in a text, and its commands for the client. With no dialect, what only some would find is in doubt. */
export function readSql(
  sql: string,
  dialect: Dialect | undefined,
  budget: Budget,
): { statements: Statement[]; commands: string[] } {
  const dialects = dialect ? [dialect] : DISPUTED.test(sql) ? DIALECTS : DIALECTS.slice(0, 1);
  const readings = dialects.map((one) => {
    budget.spend(sql.length * 150);
    return { one, pieces: piecesOf(sql, one) };
  });
  const whole = readings.filter(({ pieces }) => !pieces.at(-1)?.isCut);
  const found = readings.map((reading) => ({
    isWhole: whole.length === 0 || whole.includes(reading),
    // A database refuses the statement that ends inside a quote, but not those before it.
    statements: reading.pieces
      .filter(({ tokens, isCut }) => tokens.length > 0 && (!isCut || whole.length === 0))
      .flatMap((piece) => statementsIn(piece, reading.one, budget, 0)),
  }));
  const agreed = found.filter(({ isWhole }) => isWhole).map(({ statements }) => new Set(statements.map(keyOf)));
  const distinct = new Map<string, Statement>();
  for (const statement of found.flatMap(({ statements }) => statements)) {
    const key = keyOf(statement);
    const isSure = statement.readonly === true || agreed.every((keys) => keys.has(key));
    if (!distinct.has(key)) distinct.set(key, isSure ? statement : doubted(statement));
  }
  const commands = readings[0]?.pieces.filter(({ tokens }) => tokens.length === 0).map(({ text }) => text) ?? [];
  return { statements: [...distinct.values()], commands };
}

/** Statements that no rule can tell apart count once, as the thousand inserts of a dump do. */
function keyOf({ statement, object, tables, readonly, unbounded }: Statement): string {
  return JSON.stringify([statement, object, tables, readonly, unbounded]);
}

function doubted(statement: Statement): Statement {
  return { ...statement, statement: ANY, readonly: undefined, unbounded: statement.unbounded && undefined };
}

function statementsIn(piece: Piece, dialect: Dialect, budget: Budget, depth: number): Statement[] {
  const { text, tokens } = piece;
  if (depth > MAX_DEPTH) return [unknownStatement(text)];
  budget.spend(tokens.length * 200);
  const verb = verbOf(tokens);
  const inner = holdsOthers(verb, tokens) ? innerStatements(tokens) : [];
  const found = inner.map((part) => (part ? statementOf(text, part) : unknownStatement(text)));
  if (runsText(verb) || found.length > 0 || tokens.some((token) => bare(token) === "execute")) {
    for (const [at, token] of tokens.entries()) {
      const lead = tokens.slice(Math.max(0, at - 3), at).map(bare);
      if (token.kind !== "string" || !(runsText(verb) || lead.includes("execute")) || verb === "create") continue;
      // Only the strings that are statements count, and not those that are their values.
      const body = piecesOf(token.text.replaceAll("''", "'"), dialect).filter((one) => one.tokens.length > 0);
      const within = body.flatMap((one) => statementsIn(one, dialect, budget, depth + 1));
      for (const one of within) if (isChange(one.statement)) found.push(one);
    }
  }
  const own = statementOf(
    text,
    inner[0] && isChange(verb) ? tokens.slice(0, tokens.indexOf(inner[0][0] as Token)) : tokens,
  );
  const isOpen =
    piece.isCut || CHOSEN.test(text) || tokens.some((token) => token.kind === "hole" || CHOSEN.test(token.text));
  const readonly = found.some((one) => one.readonly === false) ? false : own.readonly && (isOpen ? undefined : true);
  if (verb === "with" && found.length > 0 && splitAt(tokens, "select").length === 1) return withTables(found, own);
  // The tokens before the first inner statement may lack the WHERE that follows it.
  const unbounded = inner[0] && isChange(verb) ? own.unbounded && undefined : own.unbounded;
  return [{ ...own, readonly, unbounded }, ...found];
}

/** The tables that a `WITH` reads belong to the statement that follows it. */
function withTables(found: readonly Statement[], { tables }: Statement): Statement[] {
  return found.map((one, at) => (at === found.length - 1 ? { ...one, tables } : one));
}

function verbOf(tokens: readonly Token[]): string {
  const first = tokens.find((token) => bare(token) !== "(");
  return first?.kind === "word" && !hasHole(first.text) ? first.text : ANY;
}

/** A definition only stores the statements in it, and a plain `EXPLAIN` only plans them. */
function holdsOthers(verb: string, tokens: readonly Token[]): boolean {
  if (verb === "explain") return isMeasured(tokens);
  if (verb === "create") return objectOf(tokens) === "table";
  return !["grant", "revoke", "alter", "show", "merge"].includes(verb);
}

function isMeasured(tokens: readonly Token[]): boolean {
  return tokens.some(({ text }) => text === "analyze" || text === "analyse" || text === "pragma");
}

/** The changes that stand inside a statement, each up to the bracket that closes it. The last is undefined if too many do. */
function innerStatements(tokens: readonly Token[]): (Token[] | undefined)[] {
  const found: Token[][] = [];
  const open: { tokens: Token[]; depth: number }[] = [];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    const word = bare(token);
    depth += word === "(" ? 1 : word === ")" ? -1 : 0;
    const starts = at > 0 && startsChange(tokens, at);
    while (open.length > 0 && (open.at(-1)?.depth ?? 0) > depth - Number(starts)) open.pop();
    if (starts) {
      if (open.length > MAX_DEPTH) return [...found, undefined];
      found.push([]);
      open.push({ tokens: found.at(-1) ?? [], depth });
    }
    for (const one of open) one.tokens.push(token);
  }
  return found;
}

function startsChange(tokens: readonly Token[], at: number): boolean {
  const word = bare(tokens[at]);
  if (!isChange(word) || ["on", "for", "do", "key", ".", "as"].includes(word === "create" ? "" : leadOf(tokens, at)))
    return false;
  const next = bare(tokens[at + 1]);
  if (word === "update") return tokens.slice(at + 2, at + 10).some((token) => bare(token) === "set");
  if (word === "delete") return next === "from" || leadOf(tokens, at) === ")";
  if (word === "truncate") return next !== "(" && next !== ",";
  if (word === "drop" || word === "alter" || word === "create") return isObject(next);
  return ["insert", "merge", "replace"].includes(word) && (next === "into" || next === "or");
}

/** The word before a token. After `PREPARE name AS` a statement follows, and after any other `AS` a name. */
function leadOf(tokens: readonly Token[], at: number): string {
  const lead = bare(tokens[at - 1]);
  return lead === "as" && bare(tokens[0]) === "prepare" ? "" : lead;
}

function statementOf(text: string, tokens: readonly Token[]): Statement {
  const verb = verbOf(tokens);
  if (verb === ANY) return unknownStatement(text);
  const object = ["create", "alter", "drop"].includes(verb) ? objectOf(tokens) : undefined;
  const statement = ["with", "values", "table", "from", "pivot", "unpivot"].includes(verb)
    ? "select"
    : verb === "desc"
      ? "describe"
      : verb;
  const readonly = onlyReads(verb, tokens);
  const unbounded = isUnbounded(verb, object, tokens);
  return { text, language: "sql", statement, object, tables: tablesIn(tokens, object), readonly, unbounded };
}

function objectOf(tokens: readonly Token[]): string {
  const found = tokens.slice(1, 12).find((token) => token.kind === "hole" || isObject(bare(token)));
  return found?.kind === "hole" ? ANY : bare(found ?? tokens[1]);
}

function onlyReads(verb: string, tokens: readonly Token[]): boolean | undefined {
  if (isChange(verb)) return false;
  const words = tokens.map(bare);
  if (words.length < 6 && IDLE_ASSIGNMENT.test(words.join(" "))) return true;
  if (verb === "pragma") {
    const [name = "", ...rest] = words.slice(words[2] === "." ? 3 : 1);
    if (isAsked(name) || (isSetting(name) && rest.length === 0)) return true;
    return rest.includes("=") || isSetting(name) ? false : undefined;
  }
  if (verb === "set")
    return (isIdleSetting(words[words[1] === "local" ? 2 : 1] ?? "") && callsOnlyRead(tokens)) || undefined;
  if (isIdle(verb))
    return (
      (words.length <= 6 && words.slice(1).every(isOfTransaction)) ||
      (verb === "use" && words.length === 2) ||
      undefined
    );
  if (verb === "copy") {
    const [source = [], target] = splitAt(tokens, "to");
    if (bare(target?.[0]) !== "stdout") return false;
    return words[1] === "(" ? onlyReads("select", source) : true;
  }
  if (verb === "explain" && !isMeasured(tokens))
    return callsOnlyRead(tokens.filter((_, at) => words[at - 1] !== "into"));
  if (verb === "show") return callsOnlyRead(tokens);
  if (!isRead(verb) && verb !== "with" && verb !== "explain") return undefined;
  for (const [at, word] of words.entries()) {
    const next = words[at + 1] ?? "";
    if (word === "into" || word === ":=" || (word === "lock" && next === "in")) return false;
    if (word === "for" && ["update", "share", "no", "key"].includes(next)) return false;
    if (word === "next" && next === "value") return false;
  }
  // T-SQL needs no semicolon before the next statement.
  const mayChange = (word: string, at: number): boolean =>
    /^(?:insert|update|delete|merge|drop|create|alter|grant|revoke|deny|exec(?:ute)?|pragma|shutdown|kill|dbcc|backup|restore|nextval)$/.test(
      word,
    ) && words[at - 1] !== "as";
  return callsOnlyRead(tokens) && (words.some(mayChange) ? undefined : true);
}

function isOfTransaction(word: string): boolean {
  return /^(?:transaction|work|read|only|deferred|isolation|level|repeatable|committed|serializable)$/.test(word);
}

/** A function that is not known may do anything. */
function callsOnlyRead(tokens: readonly Token[]): boolean | undefined {
  let truth: true | undefined = true;
  /** The word before each open bracket, and before the one that closed last. */
  const openers: string[] = [];
  let closed: string | undefined;
  for (const [at, token] of tokens.entries()) {
    const { kind, text } = token;
    const lead = bare(tokens[at - 1]);
    if (bare(token) === "(") openers.push(lead);
    else if (bare(token) === ")") closed = openers.pop();
    if (kind === "sign" || kind === "number" || kind === "hole") continue;
    if (kind === "string" || bare(tokens[at + 1]) !== "(") {
      // PostgreSQL reads `(x).f` and `x.f` as `f(x)`, and SQLite runs a pragma that is named as a table.
      const mayCall = lead === "." && (hasEffects(text) || bare(tokens[at - 2]) === ")");
      if (mayCall || /^pragma_optimize$/i.test(text)) truth = undefined;
      continue;
    }
    if (hasEffects(text)) return false;
    const isTypeOrAlias =
      lead === "as" ||
      lead === "::" ||
      (at <= 2 && (lead === "with" || lead === "recursive")) ||
      (lead === ")" && ["generate_series", "unnest", "from", "join"].includes(closed ?? "")) ||
      (lead === "," &&
        NAMES_QUERY.test(
          tokens
            .slice(at + 1, at + 40)
            .map(bare)
            .join(" "),
        ));
    const isBuiltIn = kind === "word" && (lead !== "." || bare(tokens[at - 2]) === "pg_catalog");
    if (!isTypeOrAlias && !(isBuiltIn && (isPure(text) || leadsBracket(text)))) truth = undefined;
  }
  return truth;
}

function isUnbounded(verb: string, object: string | undefined, tokens: readonly Token[]): boolean | undefined {
  const words = tokens.map(bare);
  if (verb === "truncate") return true;
  if (verb === "delete" || verb === "update") return reachesEveryRow(tokens);
  if (object === ANY) return verb === "create" ? false : undefined;
  if (verb === "drop")
    return holdsRows(object ?? "") || (words.includes("cascade") && /^(?:type|domain|extension)$/.test(object ?? ""));
  if (verb === "create") return words[2] === "replace" && holdsRows(object ?? "");
  if (verb === "insert") return words[1] === "overwrite";
  if (verb === "merge") return mayMergeEveryRow(tokens) ? undefined : false;
  if (verb === "alter" && object === "table") {
    // ClickHouse spells its updates and deletes this way.
    const change = words.findIndex((word, at) => (word === "delete" || word === "update") && words[at - 1] !== "on");
    if (change >= 0) return reachesEveryRow(tokens.slice(change));
    if (splitAt(tokens, ",").some(overwritesColumn)) return true;
    return words.some((word, at) => word === "truncate" || (word === "drop" && !isKeptByAlter(words[at + 1] ?? "")));
  }
  return runsText(verb) || verb === "call" ? undefined : false;
}

/** `ALTER c TYPE t USING …`, where the new value is not made from the old one. */
function overwritesColumn(clause: readonly Token[]): boolean {
  const [change = [], value] = splitAt(clause, "using");
  const type = change.findLastIndex((token) => bare(token) === "type");
  const at = type - (bare(change[type - 1]) === "data" ? 3 : 1);
  const column = change[at];
  if (!value || !column || bare(column) === "table" || !/^(?:alter|column)$/.test(bare(change[at - 1]))) return false;
  return !value.some(({ text }) => text === column.text);
}

function tablesIn(tokens: readonly Token[], object: string | undefined): string[] {
  const tables = new Set<string>();
  /** For each open bracket: whether a comma leads to another table, and whether `FROM` there is part of a function. */
  const levels = [{ lists: false, isCall: false }];
  let expects = false;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    const word = bare(token);
    const lead = bare(tokens[at - 1]);
    const level = levels.at(-1) ?? { lists: false, isCall: false };
    if (token.kind === "hole") {
      tables.add(ANY);
      expects = false;
    } else if (word === "(") levels.push({ lists: expects, isCall: /^(?:extract|substring|trim|overlay)$/.test(lead) });
    else if (word === ")") {
      if (levels.length > 1) levels.pop();
      expects = false;
    } else if (word === ",") expects = level.lists;
    else if (endsTables(word) || word === "with") expects = level.lists = false;
    else if (
      word === "from"
        ? (!level.isCall && lead !== "distinct") || bare(tokens[at - 2]) === "select"
        : leadsTable(word, lead, at, object)
    ) {
      expects = true;
      level.lists ||=
        word !== "into" &&
        word !== "references" &&
        !(word === "table" && object !== undefined && bare(tokens[0]) !== "drop");
      if (word === "using" && bare(tokens[at + 1]) === "(") expects = false;
    } else if (expects && !isModifier(word)) {
      let name = token.text;
      for (; bare(tokens[at + 1]) === "." && tokens[at + 2]; at += 2) name += `.${tokens[at + 2]?.text ?? ""}`;
      if (token.kind !== "sign" && token.kind !== "number" && !/^std(?:in|out)$/.test(word))
        tables.add(name.toLowerCase());
      expects = false;
    }
  }
  return [...tables];
}

function leadsTable(word: string, lead: string, at: number, object: string | undefined): boolean {
  if (word === "update") return !["for", "do", "key", "on"].includes(lead);
  if (word === "on") return object === "index" || object === "trigger" || object === "policy";
  if (
    at === 0 &&
    ["truncate", "copy", "describe", "desc", "insert", "replace", "delete", "lock", "pivot", "unpivot"].includes(word)
  )
    return true;
  return (
    ["join", "straight_join", "into", "table", "references"].includes(word) ||
    (word === "using" && object === undefined)
  );
}
