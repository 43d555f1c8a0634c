import { expect, test } from "vitest";
import { diskView } from "../../../src/gate/disk/disk-view.ts";
import { repository } from "./repository.ts";

const GUARD = 'deny write where path matches "ci/**"';

/** `plain` leaves ci/ alone, `edits` changes it in its first commit, and `old` parted before `main` changed it. */
function branches() {
  const made = repository();
  const { git, write, commit } = made;
  const change = (path: string, text: string) => [write(path, text), commit()];
  change("ci/run.sh", "1\n");
  git("switch", "-c", "old");
  change("src/old.js", "a\n");
  git("switch", "main");
  change("ci/run.sh", "2\n");
  git("switch", "-c", "edits");
  change("ci/deep/new.sh", "a\n");
  change("src/b.js", "b\n");
  git("tag", "-am", "a", "v1");
  git("switch", "-c", "plain", "main");
  change("src/c.js", "c\n");
  git("switch", "main");
  change("src/d.js", "d\n");
  return made;
}

const namesIn = (output: Buffer) => output.toString().split("\0").filter(Boolean).sort();

test("the files that a command would change are those that git then changes", () => {
  const { top, git, write } = branches();
  write("ci/run.sh", "3\n");
  write("notes.txt", "a\n");
  git("stash", "-u");
  git("gc");
  const start = git("rev-parse", "HEAD").toString().trim();
  const short = git("rev-parse", "--short", "edits~").toString().trim();
  for (const [question, ...command] of [
    ["move old", "reset", "--hard", "old"],
    ["move @{-1}", "reset", "--hard", "@{-1}"],
    ["merge old", "merge", "old"],
    ["merge v1", "merge", "v1"],
    [`pick ${short}`, "cherry-pick", short],
    ["pick main..edits", "cherry-pick", "main..edits"],
    ["revert HEAD^", "revert", "HEAD^"],
    ["stash stash@{0}", "stash", "apply"],
  ]) {
    const predicted = diskView().gitChanges?.(`${question} ${top}`);
    git(...command);
    git("add", ".");
    const changed = namesIn(git("diff", "--cached", "--name-only", "--no-renames", "-z", start));
    expect(changed).not.toEqual([]);
    expect(predicted?.map(([name]) => name).sort(), question).toEqual(changed);
    git("reset", "--hard", start);
  }
});

test("a rule on writes stops what brings changes, and withholds the allow from a move", () => {
  const { git, write, verdict } = branches();
  git("branch", "next.js", "edits");
  git("update-ref", "refs/remotes/origin/theirs", "edits");
  git("branch", "--set-upstream-to=plain");
  write("ci/run.sh", "3\n");
  git("stash");
  write("src/c.js", "3\n");
  git("stash", "-u");
  const expected = {
    allow: `git switch plain;git checkout plain;git checkout -b a;git switch -c a plain;git switch -;git merge old;git merge
      git rebase old;git cherry-pick edits;git revert HEAD;git stash pop;git reset --hard HEAD~;git reset old
      git worktree add ../a;git worktree add ../a plain;git checkout src/d.js;git checkout -- src/d.js
      git add . && git commit -m a && git switch plain;git stash && git switch plain && git stash pop`,
    pass: `git switch edits;git checkout old;git checkout next.js;git checkout theirs;git checkout -b a v1;git rebase edits
      git reset --hard HEAD~2;git worktree add ../a edits;git worktree add ../edits;git pull;git fetch && git merge plain
      git merge missing;git merge "$A";git stash && git stash apply 1;git switch plain && git revert HEAD`,
    ask: `git merge edits;git -C src merge plain v1;git cherry-pick edits~1;git cherry-pick main..edits;git revert HEAD~
      git stash apply 1;git stash pop 'stash@{1}'`,
  };
  for (const [wanted, commands] of Object.entries(expected))
    for (const command of commands.split(/;|\n\s*/)) expect.soft(verdict(GUARD, command), command).toBe(wanted);

  expect(verdict(`${GUARD} if unsure deny`, "git switch edits")).toBe("pass");
  expect(verdict(`${GUARD} and change != "add"`, "git merge edits")).toBe("allow");
  expect(verdict('deny write where path matches "*.sql"', "git pull")).toBe("pass");
  for (const policy of [
    'use "perm:recommended"',
    "deny write unless path within project",
    'ask write where path within "~/.ssh"',
  ])
    expect.soft(verdict(policy, "git merge edits"), policy).toBe("allow");
});

test("no rule allows a change of files that cannot be listed, and none asks about it", () => {
  const { git, verdict } = branches();
  git("remote", "add", "origin", "https://example.com/a");
  git("update-ref", "refs/remotes/origin/main", "plain");
  git("config", "alias.up", "pull --rebase");
  git("branch", "fix/a");
  const expected = {
    pass: `git pull|git up|git fetch && git merge origin/main|git fetch && git rebase origin/main|git fetch && git switch a
      git fetch && git cherry-pick origin/main|git fetch && git worktree add a origin/main|git remote update && git merge
      git fetch && git reset --keep origin/main|git fetch && git reset origin/main && git stash|git merge missing
      while true; do git merge origin/main; git fetch; done|git branch a edits && git merge a|git merge $(git rev-parse old)
      git switch --orphan a|git submodule update|git subtree pull -P a origin main|git svn rebase|gh pr checkout 7`,
    allow: `git fetch|git merge origin/main|git fetch && git log origin/main|git fetch && git checkout -b a
      git switch fix/a && git fetch|git reset && git stash|git reset HEAD a && git stash|git clone https://example.com/a.git|git pull --help`,
  };
  for (const [wanted, commands] of Object.entries(expected))
    for (const command of commands.split(/\||\n\s*/))
      for (const policy of ["", `${GUARD} if unsure deny`]) expect.soft(verdict(policy, command), command).toBe(wanted);
  expect(verdict('deny write where path matches "*.sql"', "git clone https://example.com/a.git")).toBe("pass");
});

test.each([".perm/a.perm", ".claude/settings.json"])("self-protection sees git bring in %s", (file) => {
  const { git, write, commit, verdict } = repository();
  git("switch", "-c", "theirs");
  write(file, "a\n");
  commit();
  git("switch", "-c", "plain", "main");
  write("docs/permissions.md", "a\n");
  commit();
  git("switch", "main");
  write(file, "b\n");
  git("stash", "-u");
  for (const command of ["git merge theirs", "git cherry-pick theirs", "git stash pop"])
    expect.soft(verdict("", command), command).toBe("ask");
  for (const command of ["git switch theirs", "git reset --hard theirs", "git fetch && git merge theirs"])
    expect.soft(verdict("", command), command).toBe("pass");
  for (const command of ["git merge plain", "git switch plain"])
    expect.soft(verdict("", command), command).toBe("allow");
  git("merge", "theirs");
  expect(verdict("", "git revert HEAD")).toBe("ask");
  expect(verdict("", "git merge plain")).toBe("allow");
});

test("what a forge's client checks out is not seen, and neither is its branch", () => {
  const { git, verdict } = repository();
  git("switch", "-c", "topic");
  const onMain = 'deny run "git commit" where branch == "main"';
  for (const command of [
    "gh pr checkout 7",
    "gh co 7",
    "glab mr checkout 7",
    "gh issue develop 7 -c",
    "gh pr merge -d",
  ]) {
    expect.soft(verdict(GUARD, command), command).toBe("pass");
    expect.soft(verdict(onMain, `${command} && git commit -m a`), command).toBe("ask");
  }
  expect(verdict(GUARD, "gh repo sync")).toBe("pass");
  for (const command of ["gh pr view 7", "gh pr checkout --help", "gh pr merge 7 -d -R a/b", "gh repo sync a/b"])
    expect.soft(verdict(`${GUARD}\n${onMain}`, `${command} && git commit -m a`), command).toBe("allow");
});

test("a change follows a file that was renamed into a guarded folder", () => {
  const { git, write, commit, verdict } = repository();
  git("switch", "-c", "a");
  write("src/é1.js", "changed\n");
  commit();
  git("switch", "main");
  git("mv", "src", "ci");
  commit();
  expect(verdict(GUARD, "git merge a")).toBe("ask");
  git("merge", "a");
  expect(namesIn(git("diff", "--name-only", "-z", "HEAD^"))).toEqual(["ci/é1.js"]);
});

test("what `find` lists meets a rule on a folder only through the files that are there", () => {
  const { write, verdict } = repository();
  const search = (before = "", rule = 'path matches "secrets/**"') =>
    verdict(`deny read where ${rule}`, `${before}find . -name '*.js' | xargs grep x`);
  write("secrets/key.txt", "a");
  expect(search()).toBe("allow");
  expect(search("make && ")).toBe("pass");
  expect(search("cp a secrets/a.js && ")).toBe("ask");
  expect(search("", 'path matches "secrets/**" or not path within "lib"')).toBe("ask");
  expect(verdict('deny read where path matches "secrets/**"', "git log -p -- '*.sql'")).toBe("ask");
  write("secrets/deep/key.js", "a");
  expect(search()).toBe("ask");
});

test("a loop that compresses a thousand files is decided, and what it moved is still followed", () => {
  const { write, verdict } = repository();
  for (let at = 0; at < 1000; at++) write(`l/${at}.log`, "");
  write("notes.md", "a");
  const packs = 'use "perm:recommended"';
  expect(verdict(packs, 'for f in l/*.log; do gzip "$f"; done')).toBe("allow");
  expect(verdict(packs, "gzip notes.md src/é1.js && rm notes.md.gz")).toBe("ask");
});
