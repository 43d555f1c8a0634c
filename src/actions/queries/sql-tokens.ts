// Splits SQL into statements of tokens. Where a string or a comment ends depends on the dialect:
//
//   select '\'; drop table a; -- '      PostgreSQL: two statements      MySQL: one, with a long string
import type { Dialect } from "../../catalog/servers.ts";
import { ALL_HOLES, ANY, CHOSEN_HOLES } from "../../text/holes.ts";

export interface Token {
  /** A `name` was in quotes, so it is no keyword. */
  readonly kind: "word" | "name" | "string" | "number" | "sign" | "hole";
  /** Without its quotes. A word or a name is in lower case. */
  readonly text: string;
}

export interface Piece {
  /** A statement's strings are left out, since a reason or a log must not show a password. */
  readonly text: string;
  /** None for a command of the client itself, such as `\dt` or `.read a.sql`. */
  readonly tokens: readonly Token[];
  /** It ends inside a quote. */
  readonly isCut: boolean;
}

interface Lexis {
  readonly quotes: string;
  /** The quotes inside which a backslash escapes. */
  readonly escapes?: string;
  readonly lineComment: RegExp;
  /** A command of the client, wherever it stands. */
  readonly command?: RegExp;
  /** The commands that send or drop the statement that they stand in. */
  readonly ends?: RegExp;
  /** One that counts only where a statement would start. */
  readonly leadingCommand?: RegExp;
  /** A token that the database or its client fills in, or reads as part of another name. */
  readonly variable?: RegExp;
  readonly has: readonly ("dollars" | "nesting" | "triples" | "go" | "live comments" | "E strings")[];
}

const DASHES = /--[^\n]*/y;
const DOT_COMMAND = /[.#][^\n]*/y;
const POSTGRES: Lexis = {
  quotes: `'"`,
  lineComment: /--[^\n\r]*/y,
  has: ["dollars", "nesting", "E strings"],
};
const MSSQL: Lexis = { quotes: `'"[`, lineComment: DASHES, leadingCommand: /(?::|!!)[^\n]*/y, has: ["nesting", "go"] };
const LEXES: Readonly<Record<Dialect, Lexis>> = {
  postgres: POSTGRES,
  psql: {
    ...POSTGRES,
    command: /\\(?:[\\;]|(?:!|copy\b|\w+[ \t]+\|)[^\n]*|(?:'(?:\\.|[^\n\\'])*'?|"[^\n"]*"?|`[^\n`]*`?|[^\n\\])*)/iy,
    ends: /^\\(?:;|(?:g|gx|gset|gexec|gdesc|r|reset|watch|crosstabview)\b)/,
    variable: /:(?:[a-z_\u0080-\uffff][\w\u0080-\uffff]*|(?<!\[\d{0,9}:)\d\w*|"\w+")/iy,
  },
  duckdb: { ...POSTGRES, leadingCommand: DOT_COMMAND },
  mysql: {
    quotes: "'\"`",
    escapes: `'"`,
    lineComment: /(?:#|--(?=\s|$))[^\n]*/y,
    command: /\\(?:\.[^\n;]*|[!d][^\n]*|[^N])/y,
    ends: /^\\[gGc]/,
    variable: /(?<=[\d$])[a-z_]\w*(?=\s*[(/#-])/iy,
    leadingCommand: /(?:delimiter|system)[ \t][^\n]*|(?:source|tee)[ \t][^\n;]*|use[ \t]+\w+(?=\r?\n)/iy,
    has: ["live comments"],
  },
  sqlite: {
    quotes: "'\"`[",
    lineComment: DASHES,
    leadingCommand: DOT_COMMAND,
    variable: /[$@:#][\w:]{1,256}\([^\s)]*\)?/y,
    has: ["go"],
  },
  mssql: MSSQL,
  sqlcmd: {
    ...MSSQL,
    command: /(?<=(?:^|\n)[ \t]*)(?::(?!:)|!!|(?:exit|quit|reset|ed|xml|on error)(?![^\s(]))[^\n]*/iy,
  },
  clickhouse: {
    quotes: "'\"`",
    escapes: "'\"`",
    lineComment: /(?:--|#[ !]|\/\/)[^\n]*/y,
    has: ["dollars", "nesting"],
  },
  bigquery: { quotes: "'\"`", escapes: "'\"`", lineComment: /(?:--|#)[^\n\r]*/y, has: ["triples"] },
};

const SPACE = /\s+/y;
const LETTER = String.raw`a-z_\u0080-\ufdcf\ufdd5-\uffff`;
const WORD = new RegExp(String.raw`[${LETTER}][${LETTER}\d$]*`, "iy");
const NUMBER = /\d+(?:\.\d*)?(?:e[+-]?\d+)?/iy;
const SIGN = /::|:=|<>|[<>!=]=|\|\||[^]/y;
const HOLE = new RegExp(`[${CHOSEN_HOLES}]+`, "y");
const DOLLAR_TAG = new RegExp(String.raw`\$(?:[${LETTER}${ALL_HOLES}][${LETTER}\d]*)?\$`, "iy");
const GO = /(?<=(?:^|\n)[ \t]{0,64})(?:go(?:[ \t]+\d+)?|\/)(?=[ \t\r]*(?:\n|$|--|\/\*))/iy;
const LIVE_COMMENT = /\/\*M?!\d*/y;
/** One that some servers run and others skip. */
const VERSIONED = /^\/\*(?:M|!(?:\d{6}|[6-9]|5\d[7-9]|5[1-9]))/;
/** After a line break, a string goes on with the escapes of its first part, which psql does not see. */
const CONTINUED = /[ \t\f]*(?:--[^\n\r]*)?[\n\r](?:\s|--[^\n\r]*[\n\r])*(?=')/y;
const SANDBOX = /\\- enable the sandbox mode (?=\*\/)/y;
const PLAIN_DELIMITER = /^delimiter\s+([$/|;]+)\s*$/i;
/** Stands for the statements that the client or the server may find, where it may split the text in another way. */
const UNCLEAR: Piece = { text: ANY, tokens: [{ kind: "hole", text: ANY }], isCut: false };
const COMMENT_EDGE = /\/\*|\*\//g;
const END_OF_ROWS = /\n\\\.\r?(?:\n|$)/g;

export function piecesOf(sql: string, dialect: Dialect): Piece[] {
  const { quotes, escapes = "", lineComment, command, ends, leadingCommand, variable, has } = LEXES[dialect];
  const pieces: Piece[] = [];
  let tokens: Token[] = [];
  let [start, at] = [0, 0];
  let shown = "";
  let delimiter = ";";
  let isCut = false;
  // sqlcmd pastes `$(name)` from its options or the environment, also inside a string.
  let isUnclear = dialect === "sqlcmd" && sql.includes("$(");
  let inLiveComment = false;

  const take = (pattern: RegExp | undefined): string | undefined => {
    if (!pattern) return undefined;
    pattern.lastIndex = at;
    const found = pattern.exec(sql)?.[0];
    if (found !== undefined) at = pattern.lastIndex;
    return found;
  };
  const finish = (end: number): void => {
    if (tokens.length > 0) pieces.push({ text: (shown + sql.slice(start, end)).trim(), tokens, isCut });
    // In a script, the rows of `COPY … FROM stdin` follow it.
    const takesRows = tokens[0]?.text === "copy" && tokens.at(-1)?.text === "stdin" && tokens.at(-2)?.text === "from";
    if (takesRows && dialect === "psql" && /^\r?\n/.test(sql.slice(at, at + 2)) && sql.includes("\n\\.", at))
      take(END_OF_ROWS);
    [tokens, shown] = [[], ""];
  };
  const upTo = (close: string, hasEscapes: boolean): string => {
    const from = at;
    for (; at < sql.length; at++) {
      if (hasEscapes && sql[at] === "\\") at++;
      else if (sql.startsWith(close, at)) {
        const isDoubled =
          close.length === 1 && sql[at + 1] === close && (close !== "]" || dialect === "mssql" || dialect === "sqlcmd");
        if (!isDoubled) return sql.slice(from, (at += close.length) - close.length);
        at++;
      }
    }
    isCut = true;
    return sql.slice(from);
  };
  const skipComment = (): void => {
    at += 2;
    for (let depth = 1; depth > 0;) {
      const edge = take(COMMENT_EDGE);
      if (edge === undefined) at = sql.length;
      if (edge !== "/*") depth--;
      else if (has.includes("nesting")) depth++;
      else at--;
    }
  };
  const token = (): Token => {
    const isEscaped = has.includes("E strings") && /^e'/i.test(sql.slice(at, at + 2));
    if (isEscaped) at++;
    const char = sql.charAt(at);
    if (quotes.includes(char)) {
      const open = has.includes("triples") && sql.startsWith(char.repeat(3), at) ? char.repeat(3) : char;
      at += open.length;
      const text = upTo(open === "[" ? "]" : open, isEscaped || escapes.includes(char));
      if (isEscaped && take(CONTINUED)) isUnclear = true;
      return char === "'" ? { kind: "string", text } : { kind: "name", text: text.toLowerCase() };
    }
    let text = has.includes("dollars") && char === "$" ? take(DOLLAR_TAG) : undefined;
    if (text) return { kind: "string", text: upTo(text, false) };
    // A name in `U&"…"` may spell an option such as `analyze`.
    isUnclear ||= has.includes("E strings") && /^u&"/i.test(sql.slice(at, at + 3));
    if ((text = take(variable))) return { kind: "hole", text };
    if ((text = take(WORD))) {
      // MySQL's client finds its delimiter in a word too, as in `END$$`.
      const [word = text] = text.split(delimiter, 1);
      at -= text.length - word.length;
      return { kind: "word", text: word.toLowerCase() };
    }
    if ((text = take(NUMBER))) return { kind: "number", text };
    if ((text = take(HOLE))) return { kind: "hole", text };
    return { kind: "sign", text: take(SIGN) ?? char };
  };

  while (at < sql.length) {
    if (take(SPACE) ?? take(lineComment)) continue;
    const here = at;
    const own = take(command) ?? (tokens.length === 0 ? take(leadingCommand) : undefined);
    if (own !== undefined) {
      if (ends?.test(own)) finish(here);
      // Another command may split or add to the statement that it stands in. One that fails drops the rest of its line.
      if (tokens.length > 0 || (dialect === "psql" && own !== "\\;" && sql[at] === "\\")) isUnclear = true;
      if (/^delimiter/i.test(own)) {
        isUnclear ||= !PLAIN_DELIMITER.test(own);
        delimiter = PLAIN_DELIMITER.exec(own)?.[1] ?? ";";
      } else pieces.push({ text: own.trim(), tokens: [], isCut: false });
    } else if (sql[at] === ";" || sql.startsWith(delimiter, at)) {
      at += sql.startsWith(delimiter, at) ? delimiter.length : 1;
      finish(here);
    } else if (has.includes("go") && take(GO)) finish(here);
    else if (has.includes("live comments") && take(LIVE_COMMENT)) {
      inLiveComment = true;
      // A dump has them in its definitions, and around `\-`, which only restricts the client.
      if (!take(SANDBOX) && tokens[0]?.text !== "create") isUnclear ||= VERSIONED.test(sql.slice(here, at));
    } else if (inLiveComment && sql.startsWith("*/", at)) [inLiveComment, at] = [false, at + 2];
    else if (sql.startsWith("/*", at)) skipComment();
    else {
      if (tokens.length === 0) start = at;
      const found = token();
      tokens.push(found);
      if (found.kind === "string" || (sql[here] === '"' && escapes.includes('"')))
        [shown, start] = [`${shown}${sql.slice(start, here)}'…'`, at];
    }
  }
  finish(sql.length);
  return isUnclear ? [UNCLEAR, ...pieces] : pieces;
}
