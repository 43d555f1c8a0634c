// Git itself says which settings count.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseSettings, settingsText } from "../../../src/actions/programs/git/config-syntax.ts";
import { diskView } from "../../../src/gate/disk/disk-view.ts";
import { repository } from "../../gate/disk/repository.ts";
import { verdictDenying } from "../../support/decide.ts";

const FORCED = "[alias]\nx = push --force\n";

test("a text of settings is read as git reads it", () => {
  const { git, write } = repository();
  for (const text of [
    "[alias]\rx = push --force\r",
    "[alias]\rx = log\ry = push\r",
    "\ufeff[Alias]\r\nX = a\\\r\n b\r\n",
    "[a][alias] x = 1",
    "[alias]\n# a \\\nx = 1 ; b \\\ny = 2\u2028z = 3\n",
    "[remote.Origin]\nmirror\nurl=\n",
    '[a\r"B\\"c\\d.e]"]\nx=" a\\tb#\\n " c  d\\\\ ;e\n',
  ]) {
    write("c", text);
    const listed = git("config", "-f", "c", "-lz").toString().split("\0").slice(0, -1);
    const settings = listed
      .map((entry) => /([^\n]*)(?:\n(.*))?/s.exec(entry) ?? [])
      .map(([, key, value = "true"]) => [key, value]);
    expect(parseSettings(text), text).toEqual(settings);
    expect(parseSettings(settingsText(parseSettings(text))), text).toEqual(settings);
  }
});

describe("an alias", () => {
  function made() {
    const { root, top, git, write } = repository();
    git("switch", "-c", "fix/a/b");
    git("branch", "fix-a");
    git("remote", "add", "origin", "https://a.test/team/r.git");
    const verdict = (command: string, env = {}) =>
      verdictDenying('run "git push --force"', command, {
        project: top,
        cwd: top,
        home: root,
        files: diskView(undefined, env),
      });
    const byGit = (env = {}) => {
      const options = { cwd: top, env: { PATH: process.env.PATH, HOME: root, ...env } };
      const alias = execFileSync("git", ["config", "--default", "", "alias.x"], options).toString();
      return alias.includes("--force") ? "deny" : "allow";
    };
    return { root, git, write, verdict, byGit };
  }

  test("is overridden only where the condition of an `includeIf` holds", () => {
    const { write, verdict, byGit } = made();
    write("../other.inc", "[alias]\nx = log");
    const conditions =
      `onbranch:main onbranch:fix/a/b onbranch:fix/ onbranch:fix/* onbranch:fix/** onbranch:**/b onbranch:b
      onbranch:fix/a/b/ onbranch:FIX/ onbranch:* onbranch:f?x/[a-c]/b gitdir:project/ gitdir:other/ gitdir/i:PROJECT/
      gitdir:/ gitdir:~/ gitdir:./`.split(/\s+/);
    for (const url of [
      "https://a.test/**",
      "https://a.test/*",
      "https://b.test/**",
      "**/r.git",
      "https://a.test/",
      "https://*/*/*",
    ])
      conditions.push(`hasconfig:remote.*.url:${url}`);
    const seen = new Set<string>();
    for (const condition of conditions) {
      write("../.gitconfig", `${FORCED}[includeIf "${condition}"]\npath = other.inc`);
      seen.add(byGit());
      expect.soft(verdict("git x"), condition).toBe(byGit());
    }
    expect(seen.size).toBe(2);
  });

  test("is found through links, as git follows them", () => {
    const { root, write, verdict, byGit } = made();
    write("../dotfiles/forced", FORCED);
    write("../dotfiles/git/config", "[include]\npath = ../forced");
    mkdirSync(`${root}/.config`);
    symlinkSync("../dotfiles/git", `${root}/.config/git`);
    expect([verdict("git x"), byGit()]).toEqual(["deny", "deny"]);
    write("../real", '[includeIf "gitdir:./project/"]\npath = ~/dotfiles/forced');
    symlinkSync("../real", `${root}/dotfiles/link`);
    const env = { GIT_CONFIG_GLOBAL: `${root}/dotfiles/link` };
    expect([verdict("git x", env), byGit(env)]).toEqual(["deny", "deny"]);
  });

  test.each([
    ["deny", '[alias "x"]\ncommand = push --force'],
    ["deny", '[alias ""]\nx = push --force'],
    ["pass", "[include]\npath = ~other/a"],
    ["pass", "[include]\npath = %(prefix)/a"],
    ["pass", '[includeIf "gitdir:~other/"]\npath = .gitconfig\n[alias]\nx = log'],
  ])("gets %s from %j", (wanted, text) => {
    const { write, verdict } = made();
    write("../.gitconfig", text);
    expect(verdict("git x")).toBe(wanted);
  });

  test("is not allowed from a bare repository, or from one that a variable names", () => {
    const { root, git, write, verdict } = made();
    git("init", "--bare", "../b.git");
    write("../b.git/config", FORCED);
    expect(verdict("git -C ../b.git x")).not.toBe("allow");
    expect(verdict("git x", { GIT_COMMON_DIR: `${root}/b.git` })).toBe("pass");
  });

  test("follows `-C` once", () => {
    const { top, git } = repository();
    git("config", "alias.x", "rm");
    const context = { project: top, cwd: top, files: diskView() };
    expect(verdictDenying('delete where path == "./src/a"', "git -C src x a", context)).toBe("deny");
  });

  test("for the shell starts at the top of the work tree", () => {
    const { top, git, write } = repository();
    write("sub/a", "");
    git("config", "alias.x", "!echo > b");
    git("-C", "sub", "x");
    const context = { project: top, cwd: `${top}/sub`, files: diskView() };
    expect([existsSync(`${top}/b`), verdictDenying('write where path == "./b"', "git x", context)]).toEqual([
      true,
      "deny",
    ]);
  });

  test("is not allowed where the condition cannot be told", () => {
    const { write, verdict } = made();
    write("../other.inc", "[alias]\nx = log");
    write("../.gitconfig", `${FORCED}[includeIf "onbranch:fix/"]\npath = other.inc`);
    expect(["git x", "git switch fix-a && git x", "git switch - && git x"].map((one) => verdict(one))).toEqual([
      "allow",
      "deny",
      "pass",
    ]);
    write("../.gitconfig", `${FORCED}[includeIf "later:a"]\npath = other.inc`);
    expect(verdict("git x")).toBe("pass");
    write("../other.inc", "[user]\nname = a");
    expect(verdict("git commit -m a")).toBe("allow");
  });

  test("is found where the variables and the work tree's own settings put it", () => {
    const { root, git, write, verdict, byGit } = made();
    write("../moved/git/config", FORCED);
    const file = `${root}/moved/git/config`;
    for (const env of [
      {},
      { XDG_CONFIG_HOME: `${root}/moved` },
      { GIT_CONFIG_GLOBAL: file },
      { GIT_CONFIG_SYSTEM: file },
      { GIT_CONFIG_SYSTEM: file, GIT_CONFIG_NOSYSTEM: "1" },
      { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "alias.x", GIT_CONFIG_VALUE_0: "push --force" },
    ])
      expect.soft(verdict("git x", env), JSON.stringify(env)).toBe(byGit(env));
    expect(verdict("git x", { GIT_CONFIG_PARAMETERS: "'alias.x=push --force'" })).toBe("pass");
    git("config", "extensions.worktreeConfig", "true");
    git("config", "--worktree", "alias.x", "push --force");
    expect([verdict("git x"), byGit()]).toEqual(["deny", "deny"]);
  });
});
