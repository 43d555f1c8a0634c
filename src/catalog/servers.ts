// What the tools of well-known MCP servers do. A user names a server as they like, so a row looks for a word in its
// name, as in `mcp__plugin_supabase_supabase__execute_sql`. A name proves nothing, so these only ever tighten a verdict.
import type { DescribeVerb } from "../program/action-kinds.ts";
import { wordsOf } from "./table.ts";
import type { BuiltInDescription } from "./tools.ts";

export type Dialect =
  "postgres" | "psql" | "mysql" | "sqlite" | "duckdb" | "mssql" | "sqlcmd" | "clickhouse" | "bigquery";

const DIALECTS: readonly (readonly [RegExp, Dialect])[] = [
  [/^(?:psql|pgcli|heroku|cockroach)$/, "psql"],
  [/postgres|(?<![a-z])pg|neon|supabase/, "postgres"],
  [/mysql|mariadb|mycli|planetscale/, "mysql"],
  [/sqlite|litecli|turso|libsql|^wrangler$/, "sqlite"],
  [/duck/, "duckdb"],
  [/^sqlcmd$/, "sqlcmd"],
  [/mssql|sqlcmd/, "mssql"],
  [/clickhouse/, "clickhouse"],
  [/bigquery|^bq$/, "bigquery"],
];

/** The SQL of a client or a server, by its name. */
export function dialectOf(name: string): Dialect | undefined {
  return DIALECTS.find(([names]) => names.test(name))?.[1];
}

const FILES = /file_?system|(?:^|_)(?:fs|files?)(?:_|$)|desktop_?commander/;
const SHELLS = /desktop_?commander|shell|terminal|iterm|(?:^|_)(?:bash|commands?|cli)(?:_|$)/;
const DATABASES =
  /sql|postgres|neon|supabase|maria|planetscale|turso|duck|clickhouse|bigquery|snowflake|cockroach|database|dbhub|(?:^|_)(?:pg|db)(?:_|$)/;
const SQL_INPUTS = `sql query statement sqlStatements sql_statements migrationSql migration_sql params.sql
  params.sqlStatements params.migrationSql`;

/** The servers, their tools, what those do, and to which inputs. */
const ROWS: readonly (readonly [RegExp, RegExp, DescribeVerb, string])[] = [
  [FILES, /^read_(?:text_|media_|multiple_)?files?$/, "reads", "path paths"],
  [FILES, /^(?:write_file|edit_file|edit_block|create_directory)$/, "writes", "path file_path"],
  [FILES, /^(?:move|copy)_file$/, "reads", "source"],
  [FILES, /^(?:move|copy)_file$/, "writes", "destination"],
  [FILES, /^move_file$/, "deletes", "source"],
  [FILES, /^delete_(?:file|directory)$/, "deletes", "path"],
  [SHELLS, /^(?:start_process|(?:execute|run)_command|shell_exec(?:ute)?|write_to_terminal)$/, "runs", "command"],
  [SHELLS, /^interact_with_process$/, "runs", "input"],
  [/^/, /^(?:execute|run)_sql(?:_transaction)?$/, "queries", SQL_INPUTS],
  [
    DATABASES,
    /^(?:(?:\w+_)?(?:query|execute|sql)(?:_database|_statement)?|create_table|apply_migration|prepare_database_migration)$/,
    "queries",
    SQL_INPUTS,
  ],
];

const MONGO_TOOLS =
  /^(?:find|count|aggregate|(?:insert|update|delete)_(?:one|many)|(?:create|drop)_(?:collection|database|index))$/;

export function serverDescriptions(tool: string): BuiltInDescription[] {
  if (!tool.startsWith("mcp__")) return [];
  // Some hosts turn each `-` into `_`.
  const plain = tool.toLowerCase().replaceAll("-", "_");
  const at = plain.lastIndexOf("__");
  const [server, name] = [plain.slice(5, at), plain.slice(at + 2)];
  if (server.includes("mongo")) {
    const method = name.replace("drop_collection", "drop").replace(/_(.)/, (_, first: string) => first.toUpperCase());
    return MONGO_TOOLS.test(name) ? [{ tool, does: "queries", field: [], ofServer: true, method }] : [];
  }
  const dialect = dialectOf(`_${server}`);
  const rows = ROWS.filter(([servers, tools]) => servers.test(server) && tools.test(name));
  // Several rows may say the same of a tool.
  return [...new Map(rows.map((row) => [row[2], row])).values()].flatMap(([, , does, inputs]) =>
    wordsOf(inputs).map((input) => ({
      tool,
      does,
      field: input.split("."),
      ofServer: true as const,
      ...(dialect && { dialect }),
    })),
  );
}
