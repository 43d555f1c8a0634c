import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { foldersOf } from "../../../src/actions/paths/folders.ts";
import { trackedFiles } from "../../../src/actions/paths/tracked.ts";
import { diskView } from "../../../src/gate/disk/disk-view.ts";
import { GitIndex } from "../../../src/gate/disk/git-index.ts";
import { verdictOf } from "../../support/decide.ts";
import { sandbox } from "../../support/sandbox.ts";

const NAMES = [
  ...["a.sql", "db.txt", "db/1.sql", "db/old/2.SQL", "db0", "caf\u00e9/\u{1f600}.ts", "[id]/a.ts", "secrets/k"],
  ...[`${"long".repeat(50)}/a`, ...Array.from({ length: 300 }, (_, at) => `src/${at % 7}/${at}.ts`)],
];

function repository(...options: string[]) {
  const box = sandbox({ ...Object.fromEntries(NAMES.map((name) => [name, ""])), ".gitignore": "secrets\n" });
  const env = { PATH: process.env.PATH, HOME: box.home, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) => execFileSync("git", args, { cwd: box.project, env, encoding: "utf8" });
  git("init", "-q", ...options);
  git("add", "-f", ".");
  const listed = (folder: string, specs: string[]) =>
    git("-C", folder, "ls-files", "-z", "--full-name", "--", ...specs)
      .split("\0")
      .filter(Boolean);
  const found = (folder: string, specs: string[], top = box.project) =>
    trackedFiles(specs, `${top}/${folder}`, foldersOf({ project: top, files: diskView() }))?.map((path) =>
      path.slice(top.length + 1),
    );
  return { box, git, listed, found };
}

test.each(["sha1", "sha256"])("reads every version of a %s index", (format) => {
  const { box, git, listed, found } = repository(`--object-format=${format}`);
  const changes = [["--index-version=2"], ["--skip-worktree", "db0"], ["--index-version=4"]];
  const all = listed(".", []);
  for (const change of changes) {
    git("update-index", ...change);
    expect(found(".", [])).toEqual(all);
    const index = new GitIndex(readFileSync(`${box.project}/.git/index`), format === "sha1" ? 20 : 32);
    expect(["!", "db", ...all, "zz"].filter((path) => index.has(path))).toEqual(all);
    for (const start of ["db", "db0", "src/3", "src/6/293.ts", "caf\u00e9", "absent"])
      expect(found(".", [start])).toEqual(all.filter((path) => `${path}/`.startsWith(`${start}/`)));
  }
});

test("matches pathspecs as git does", () => {
  const { listed, found } = repository();
  const cases = [
    [".", "*.sql"],
    [".", ":(icase)*.sql"],
    [".", ":(glob)*.sql"],
    [".", ":(glob)**/*.sql"],
    [".", "db*", ":!db/old"],
    [".", ":^src"],
    [".", "[id]"],
    [".", "db/"],
    ["[id]", "*.ts"],
    ["db", "*.sql", "../db0"],
    ["db", ":/*.sql"],
  ];
  for (const [folder = "", ...specs] of cases)
    expect(found(folder, specs)?.sort(), specs.join(" ")).toEqual(listed(folder, specs).sort());
});

test("reads a linked worktree's own index, and no index that is split or damaged", () => {
  const { box, git, found } = repository();
  git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "a");
  git("worktree", "add", "-q", `${box.home}/linked`);
  git("rm", "-q", "a.sql");
  expect(found(".", ["*.sql"], `${box.home}/linked`)).toEqual(["a.sql", "db/1.sql"]);

  const policy = 'allow * deny read where path within "secrets"';
  const verdict = (command: string) =>
    verdictOf(policy, command, { project: box.project, cwd: box.project, files: diskView(undefined, {}) });
  expect([verdict("git grep a"), verdict("rg a")]).toEqual(["deny", "allow"]);

  git("update-index", "--split-index");
  expect(found(".", [])).toBeUndefined();
  expect(verdict("git grep a")).toBe("deny");
  git("update-index", "--no-split-index");
  truncateSync(box.path(".git/index"), 5000);
  expect(found(".", [])).toBeUndefined();
});
