import { describe, expect, it } from "vitest";
import { loggedDisk } from "../../../src/gate/audit/logged-disk.ts";
import { diskView, noAnswers } from "../../../src/gate/disk/disk-view.ts";
import { diskOf, effectsOf, isReadonly, PROJECT, verdictDenying, verdictOf } from "../../support/decide.ts";

const edit = (name: string) => `--- a/${name}\n+++ b/${name}\n@@ -1 +1 @@\n-a\n+b\n`;
const fed = (command: string, patch: string) => `${command} <<'EOF'\n${patch}EOF`;
const onDisk = diskOf({
  ".git/HEAD": "ref: refs/heads/main\n",
  "db/migrations/001.sql": "a\n",
  "src/a.ts": "a\n",
  "fix.patch": edit("db/migrations/001.sql"),
  list: "src/a.ts\n*.sql\n",
  "/kube/empty": "kind: Config\n",
  "/kube/prod": "current-context: prod\n",
});
const tracked = (start: string) =>
  ["db/migrations/001.sql", "src/a.ts"]
    .map((name) => `${PROJECT}/${name}`)
    .filter((path) => `${path}/`.startsWith(`${start}/`))
    .map((path) => ({ name: path.slice(start.length + 1), kind: "file" as const }));
const disk = { ...onDisk, tracked };
const inheriting = (env: Record<string, string | false>) => ({
  files: { ...disk, variable: (name: string) => env[name] },
});

describe("a patch", () => {
  it.each([
    ["git apply", edit("a b.ts").replace(/\.ts\n/g, ".ts\t\n"), ["write a b.ts"]],
    ["git apply -p2 --directory=lib", edit("x/a.ts"), ["write lib/a.ts"]],
    ["patch -p1 -d lib", edit("a.ts"), ["read lib", "write lib/a.ts"]],
    ["git am", "--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n", ["delete a"]],
    ["git apply -R", "--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+a\n", ["delete a"]],
    ["git apply", "diff --git a/a b/c\nrename from a\nrename to c\n", ["read a", "delete a", "write c"]],
    ["git apply", 'diff --git "a/\\303\\251" "b/\\303\\251"\nGIT binary patch\n', ["write é"]],
    ["git apply", "--- a/a\n+++ b/a\n@@ -1 +1 @@\n--- a/x\n+++ b/x\n", ["write a"]],
    ["git apply --check", edit("a"), []],
  ])("%s of %j", (command, patch, effects) => {
    expect(effectsOf(fed(command, patch), { files: disk })).toEqual(effects);
  });

  it.each(["git apply gone.patch", "git diff | git apply", "git diff > fix.patch; git apply fix.patch"])(
    "is not allowed unread: %s",
    (command) => expect(verdictOf("allow [run, read, write]", command, { files: disk })).not.toBe("allow"),
  );
});

describe("a write below a guarded folder", () => {
  it.each([
    ["deny", "git apply fix.patch"],
    ["deny", "patch -p1 < fix.patch"],
    ["deny", "git rm '*.sql'"],
    ["deny", "git rm ':(icase)*.SQL'"],
    ["deny", "git -C src restore ':/*.sql'"],
    ["deny", "git rm --pathspec-from-file=list"],
    ["deny", "git stash push -- 'd*.sql'"],
    ["deny", "git ls-files '*.sql' | xargs sed -i s/a/b/"],
    ["ask", "git diff --name-only HEAD~1 | xargs sed -i s/a/b/"],
    ["deny", "sed -i s/a/b/ $(git grep -l a -- '*.sql')"],
    ["ask", "sed -l 'w db/migrations/x' src/a.ts"],
    ["deny", "sed -I .bak 'w db/migrations/x' src/a.ts"],
    ["deny", "sed -i'db/migrations/*' s/a/b/ list"],
    ["allow", "git rm '*.ts'"],
    ["allow", "git rm '*' ':!db'"],
    ["allow", "git ls-files '*.ts' | xargs sed -i s/a/b/"],
  ])("%s: %s", (verdict, command) => {
    expect(verdictDenying('write where path matches "**/migrations/**"', command, { files: disk })).toBe(verdict);
  });
});

describe("a host inside a name", () => {
  it.each([
    `psql "dbname=a host = 'b.test'"`,
    "psql -h a.test,b.test",
    "psql postgres://u:p@a.test:1,b.test:2/a",
    "pg_dump 'postgres:///a?host=b.test'",
    "mongosh b.test/a",
    "mongodump --host set/a.test,b.test:1",
    "docker run --rm b.test/a",
    "podman push a docker://b.test/a",
    "docker build --push -t b.test:5000/a .",
    "kubectl run a --image=b.test/a",
    "go get b.test/a",
    "go run b.test/a@latest",
    "npm install git@b.test:a/b.git",
    "npm install a@https://b.test/a.tgz",
    "pip install 'a @ git+https://b.test/a'",
  ])("%s", (command) => expect(verdictDenying('connect where host == "b.test"', command)).toBe("deny"));

  it.each([
    ["allow", 'curl "http://localhost:${PORT:-3000}/a"'],
    ["allow", "curl http://localhost:$API_PORT/a"],
    ["ask", 'PORT=$(cat a); curl "http://localhost:${PORT:-3000}/a"'],
    ["ask", "psql service=a"],
  ])("%s: %s", (verdict, command) =>
    expect(verdictDenying('connect unless host == "localhost"', command)).toBe(verdict),
  );
});

describe("the inherited environment", () => {
  it.each<[string, Record<string, string | false>, string]>([
    ["deny", { PGHOST: "b.test" }, "psql -l"],
    ["deny", { DOCKER_HOST: "ssh://b.test" }, "docker ps"],
    ["allow", { PGHOST: "b.test" }, "psql -h a.test -l"],
    ["allow", { PGHOST: "b.test" }, "PGHOST=a.test psql -l"],
    ["allow", { PGHOST: "b.test" }, "ssh a.test psql -l"],
    ["ask", { PGHOST: false }, "psql -l"],
  ])("%s with %j: %s", (verdict, env, command) => {
    expect(verdictDenying('connect where host == "b.test"', command, inheriting(env))).toBe(verdict);
  });

  it("picks the kube context", () => {
    const context = inheriting({ KUBECONFIG: "/kube/gone:/kube/empty:/kube/prod" });
    expect(verdictDenying('run where flag "--context" == "prod"', "kubectl apply -f a", context)).toBe("deny");
  });

  it("is logged without a URL's login", () => {
    const answers = noAnswers();
    diskView(answers, { DOCKER_HOST: "tcp://u:p@ss@b.test:1?key=k" }).variable?.("DOCKER_HOST");
    expect(loggedDisk(answers, false)?.variable).toEqual({ DOCKER_HOST: "tcp://b.test:1" });
  });
});

describe("what git prints", () => {
  it.each(["diff --stat -p --", "log --patch-with-stat --", "log --color-words", "status -vv", "log -L :f:"])(
    "git %s reads the file",
    (start) => expect(effectsOf(`git ${start}${start.endsWith(":") ? "" : " "}.env`)).toContain("read .env"),
  );

  it.each([
    [false, "git config --get http.https://a.test/.extraheader"],
    [false, "git config get github.token"],
    [false, "git config --get-regexp ."],
    [true, "git config user.name"],
  ])("readonly is %s for %s", (readonly, command) => expect(isReadonly(command)).toBe(readonly));
});

describe("reads and writes that no operand names", () => {
  const policy = 'allow * deny read where path matches "db/**"';

  it.each([
    ["git diff", "pass"],
    ["git diff db", "deny"],
    ["git show HEAD~1", "pass"],
    ["git show --stat -p", "pass"],
    ["git log -p", "pass"],
    ["git stash show -p", "pass"],
    ["git status -vv", "pass"],
    ["git diff -- . ':!src'", "pass"],
    ["git diff HEAD src", "allow"],
    ["git diff -- . ':!*.sql'", "allow"],
    ["git show --stat", "allow"],
    ["git show HEAD:src/a.ts", "allow"],
    ["git grep a HEAD", "deny"],
    ["git grep a v1 -- src", "pass"],
    ["git grep a HEAD -- src", "pass"],
    ["git grep a main src", "pass"],
    ["git archive old src", "pass"],
    ["git grep a -- ':!db'", "allow"],
    ["git grep a -- ':!d'", "deny"],
  ])("%s gives %s", (command, verdict) => expect(verdictOf(policy, command, { files: disk })).toBe(verdict));

  it.each([
    ["--smart-case\n# a\n--glob=!dist\n", "allow"],
    ["--follow\n", "pass"],
  ])("ripgrep's settings %j give %s", (text, verdict) => {
    const variable = (name: string) => (name === "RIPGREP_CONFIG_PATH" ? "/rc" : undefined);
    const files = { ...diskOf({ "src/a.ts": "", "/rc": text }), variable };
    expect(verdictOf(policy, "rg a src", { files })).toBe(verdict);
  });

  it("follows a link that is already in a copy's destination", () => {
    const files = diskOf({ "new/a": "", "other/b": "", "dst/c": "", "dst/a": "-> /etc/hosts" });
    const rules = 'allow * deny write where path within "/etc"';
    expect(verdictOf(rules, "cp -r new/. dst", { files })).toBe("deny");
    expect(verdictOf(rules, "cp -r other/. dst", { files })).toBe("allow");
  });

  it.each(["docker run alpine", "docker compose pull"])("%s reaches a registry", (command) => {
    expect(verdictOf('allow * deny connect unless host == "localhost"', command)).not.toBe("allow");
  });

  it("does not take helm's values for harmless", () => expect(isReadonly("helm get values a")).toBe(false));
});
