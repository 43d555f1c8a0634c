import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Context } from "../../src/index.ts";
import { actionsOf, decideShell, diskOf, HOME, verdictOf } from "../support/decide.ts";

const READING = "default allow deny query unless readonly";

function machine(contents: Record<string, string>, env: Record<string, string> = {}): Context {
  const placed = Object.entries(contents).map(([path, text]) => [path.replace("~", HOME), text] as const);
  return { files: { ...diskOf(Object.fromEntries(placed)), variable: (name) => env[name] } };
}

describe("what the real clients did", () => {
  // Seen with sqlite3 3.53, psql 18, MySQL 9.6, MariaDB 10.11's client, DuckDB 1.5, mongosh 2.12, and go-sqlcmd 1.10
  // against a server that only noted its batches. `did` is a change to the data, a `touch`, a write to `out`, or a
  // connection to prod.test.
  type Seen = {
    command: string;
    files?: Record<string, string>;
    env?: Record<string, string>;
    did?: string;
    unknown?: true;
  };
  const seen = readFileSync(new URL("queries-seen.jsonl", import.meta.url), "utf8").trim();
  const scripts = { "del.sql": "delete from a;\n", "sel.sql": "select 1;\n", "rows.csv": "7,7\n" };
  const policy = `${READING} deny run "touch" deny write where path matches "**/out" deny run where target contains "prod"`;

  it.each(seen.split("\n"))("meets the rules: %s", (row) => {
    const { command, files, env, did, unknown } = JSON.parse(row) as Seen;
    expect(verdictOf(policy, command, machine({ ...scripts, ...files }, env))).toBe(
      unknown ? "ask" : did ? "deny" : "allow",
    );
  });
});

describe("a start-up file", () => {
  it.each([
    [
      "sqlite3 a.db 'select 1'",
      "~/.sqliterc",
      ".output /dev/null\npragma foreign_keys = on;\n.output stdout\n.mode box",
    ],
    [
      "psql -c 'select 1'",
      "~/.psqlrc",
      "\\timing\n\\set n 'select 1;'\n\\setenv PAGER 'less -S'\nset timezone = 'UTC';",
    ],
    ["mysql -e 'select 1'", "~/.my.cnf", "[client]\nhost=localhost\npassword=a\n[mysql]\npager=less -S\n"],
    ["duckdb -c 'select 1'", "~/.duckdbrc", ".maxrows 5\n"],
    [
      "litecli a.db -e 'select 1'",
      "~/.config/litecli/config",
      "[startup_commands]\n#commands = a\n\n[colors]\na = b\n",
    ],
  ])("that only sets up the session changes nothing for %s", (command, path, text) => {
    const [bare, set] = [machine({}), machine({ [path]: text })];
    const policy = "allow run where readonly allow [read, connect] deny write";
    expect(actionsOf(command, set)).toEqual(actionsOf(command, bare));
    expect(verdictOf(policy, command, set)).toBe(verdictOf(policy, command, bare));
  });

  it.each([
    ["sqlite3 a.db 'select 1'", { "~/.sqliterc": "a\0" }],
    ["psql -c 'select 1'", { "~/.psqlrc": "\\i /home/dev/.psqlrc" }],
    ["psql -c 'select 1'", { "~/.psqlrc": "\\set SINGLELINE on" }],
    ["PSQLRC=$A psql -c 'select 1'", {}],
    ["ssh a PSQLRC=a psql -l", {}],
    ["mysql -e 'select 1'", { "~/.my.cnf": "!include /home/dev/.my.cnf\n!include /home/dev/.my.cnf" }],
    ["mysql --defaults-file=missing.cnf -e 'select 1'", {}],
    ["litecli a.db -e 'select 1'", { "~/.config/litecli/config": "[startup_commands]\n# a\ncommands = delete from a" }],
    ["mycli -e 'select 1'", { "~/.myclirc": "[init-commands]\r\na = delete from a\r\n" }],
  ])("that cannot be told is an unknown query in %s with %j", (command, files) => {
    expect(verdictOf(READING, command, machine(files))).toBe("ask");
  });

  it("is unknown if it is there and cannot be read", () => {
    const files = { ...diskOf({ [`${HOME}/.sqliterc`]: "" }), read: () => undefined };
    expect(verdictOf(READING, "sqlite3 a.db 'select 1'", { files })).toBe("ask");
  });

  it("withholds the allow if the call may have written it", () => {
    expect(verdictOf(READING, `echo a > "$A"; mysql -e 'select 1'`, machine({}))).toBe("pass");
  });

  it("may be the output of a command", () => {
    const of = (row: string) =>
      verdictOf(READING, `mysql --defaults-extra-file=<(printf '[client]\\n${row}') -e 'select 1'`, machine({}));
    expect(["password=a", "init-command=delete from a"].map(of)).toEqual(["allow", "deny"]);
  });

  it("is named in the reason", () => {
    const { reason } = decideShell(READING, "psql -l", machine({ "~/.psqlrc": "\\timing\ndelete from a;" }));
    expect(reason).toContain(".psqlrc:2");
  });

  it("leaves the host unknown if it is MySQL's encrypted one", () => {
    const of = (command: string) =>
      verdictOf('default allow deny run where target contains "prod"', command, machine({ "~/.mylogin.cnf": "\0" }));
    expect(["mysqldump a", "mysqldump -h dev a", "mariadb-dump a"].map(of)).toEqual(["ask", "allow", "allow"]);
  });
});

it("takes a string in a DuckDB query for the file that it may be", () => {
  const policy = 'default allow deny read where path matches "**/secrets/**"';
  expect(verdictOf(policy, `duckdb -c "from 'secrets/a.csv'"`, machine({ "secrets/a.csv": "a" }))).toBe("ask");
  expect(verdictOf(policy, `duckdb -c "from read_csv('secrets/a.csv')"`, machine({ "secrets/a.csv": "a" }))).toBe(
    "ask",
  );
  expect(verdictOf(policy, `duckdb -c "from a where b = 'secrets/a.csv'"`, machine({ "secrets/a.csv": "a" }))).toBe(
    "allow",
  );
});

it("takes a column that is rewritten from other values for an unbounded change", () => {
  const of = (change: string) =>
    verdictOf("default allow deny query where unbounded", `psql -c 'alter table a ${change}'`);
  expect(["alter v type int using 9", "add b int, alter column v set data type int using null"].map(of)).toEqual([
    "deny",
    "deny",
  ]);
  expect(["alter v type numeric(9, 2) using round(v, 2)", "add primary key using index i"].map(of)).toEqual([
    "allow",
    "allow",
  ]);
});
