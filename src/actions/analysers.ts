import type { Role } from "../catalog/table.ts";
import { cmd, cmdProgram } from "./cmd/cmd.ts";
import type { Analysers, CodeLanguage } from "./command/modules.ts";
import { NO_VARIABLES } from "./environment.ts";
import type { TracedText } from "./invocation.ts";
import { powershell, powershellProgram } from "./powershell/front-end.ts";
import { awk } from "./programs/awk.ts";
import { patchProgram } from "./programs/diff.ts";
import { editor } from "./programs/editors.ts";
import { find } from "./programs/find.ts";
import { forge, git } from "./programs/git/git.ts";
import { go } from "./programs/go.ts";
import { inlineCode } from "./programs/inline-code.ts";
import { patch } from "./programs/patch.ts";
import { ripgrep } from "./programs/ripgrep.ts";
import { sed, sedProgram } from "./programs/sed.ts";
import { sql, sqlClient, sqlcmd, sqlFile } from "./programs/sql.ts";
import { tmux } from "./programs/tmux.ts";
import type { ActionRecorder } from "./recorder.ts";
import { bash } from "./shell/bash.ts";
import { mysqlTool } from "./queries/mysql-options.ts";
import { mongoProgram, redisProgram } from "./queries/stores.ts";

/** The one list of shells, languages and programs with code of their own. */
const analysers: Analysers = {
  shells: { cmd, bash, powershell },
  languages: new Map<Role, CodeLanguage>([
    ["code", inlineCode],
    ["sed", sed],
    ["awk", awk],
    ["patch", patch],
    ["sql", sql],
    ["sql-file", sqlFile],
  ]),
  programs: new Map([
    ["cmd", cmdProgram],
    ["git", git],
    ["gh", forge],
    ["glab", forge],
    ["find", find],
    ["go", go],
    ["patch", patchProgram],
    ["pwsh", powershellProgram],
    ["rg", ripgrep],
    ["sed", sedProgram],
    ..."psql mysql sqlite3 duckdb pgcli mycli litecli".split(" ").map((name) => [name, sqlClient] as const),
    ..."mysqldump mysqladmin mysqlshow".split(" ").map((name) => [name, mysqlTool] as const),
    ["sqlcmd", sqlcmd],
    ["tmux", tmux],
    ["redis-cli", redisProgram],
    ["mongosh", mongoProgram],
    ..."vim view ex gvim mvim vimdiff ed emacs emacsclient less more most"
      .split(" ")
      .map((name) => [name, editor] as const),
  ]),
};

/** Records all that the script of a call does, and returns what it prints. */
export function analyseScript(
  shell: keyof Analysers["shells"],
  text: string,
  recorder: ActionRecorder,
  cwd = recorder.folders.cwd,
  env = NO_VARIABLES,
): TracedText {
  const context = { analysers, cwd, env, stdin: undefined, launcher: undefined, depth: 0 };
  return analysers.shells[shell]({ text }, context, recorder);
}
