import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { replayable } from "../../../src/gate/audit/replayable.ts";
import { diskView } from "../../../src/gate/disk/disk-view.ts";
import { compile } from "../../../src/index.ts";
import { logged } from "../audit/logged.ts";

const BODY = "Hx7Qw2Er9Ty4Ui1Op6As3Df8Gh5Jk0Lz".repeat(2);
const pem = (body: string) => ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----\n`).join(`${body}\n`);
const KEY = pem(`${BODY}\n${BODY}`);
const TOKEN = `{\n"api_token": "${BODY.slice(0, 24)}",\n"port": 1\n}\n`;
const IN_CODE = `const uploadToken = "${BODY.slice(0, 32)}";\nconst port = 1;\n`;
const PACKS = 'use "perm:recommended"\nuse "perm:develop"';
const policy = compile(PACKS);

const top = realpathSync(mkdtempSync(`${tmpdir()}/secret-files-`));
afterAll(() => rmSync(top, { recursive: true }));
const git = (...args: string[]) =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
    cwd: top,
    env: { PATH: process.env.PATH, HOME: top, GIT_CONFIG_NOSYSTEM: "1" },
    stdio: "pipe",
  });
function write(files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(`${top}/${path}`), { recursive: true });
    writeFileSync(`${top}/${path}`, text);
  }
}
write({
  ...Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`app/src/${at}.ts`, "a"])),
  "app/conf/app.json": TOKEN,
  "app/test/server": KEY,
  "app/src/sign.test.ts": `const key = \`${KEY}\`;`,
  "app/src/login.ts": "const token = response2.accessTokenForUser;",
  ...Object.fromEntries(Array.from({ length: 120 }, (_, at) => [`large/${at}.ts`, "a"])),
  "large/few/client.ts": IN_CODE,
  "edited/a.py": "a",
  "edited/b.py": "a",
  "docs/keys.md": pem(`${BODY.slice(0, 44)}...`),
  "value.sh": "source .env\nshown=$FOO\necho $shown\n",
  "address.sh": "source .env\necho $DB\n",
  "port.sh": 'source .env\necho "on $URL:$PORT $1"\n',
});
git("init", "-b", "main");
git("add", ".");
git("commit", "-m", "a");
write({
  "app/src/0.ts": "work",
  "edited/a.py": IN_CODE,
  "edited/b.py": "work",
  "app/conf/deploy": KEY,
  "app/notes/key.md": KEY.replaceAll("Hx7Q", "Zq9W"),
  "data/dump.json": "x\n".repeat(100_000) + TOKEN,
  "data/escaped.json": JSON.stringify([KEY, "\n".repeat(100)]),
  "huge/a.log": "x".repeat(2000),
  ".env": `# Local\r\nPORT=3000\r\nURL="http://localhost/api"\r\nFOO=${BODY}\r\nDB=pg://me:horse@db/a\r\n`,
  "quoted/.env": `A=1\nB="${BODY}==\nC=2"\n`,
  "bare/.env": `B=${KEY}`,
});
truncateSync(`${top}/huge/a.log`, 65 << 20);

function verdictOf(call: string | Record<string, unknown>, env = {}, rules = policy) {
  const tool = typeof call === "string" ? { tool: "Bash", input: { command: call } } : { tool: "Grep", input: call };
  return rules.decide(tool, { project: top, home: "/home/dev", files: diskView(undefined, env) }).verdict;
}
const lines = (text: string) => text.trim().split(/\n\s*/);

describe("under both packs", () => {
  test.each([
    ...lines(String.raw`
      grep -r . app/conf
      grep -rv port app/conf
      grep -rA2 BEGIN app/conf
      grep -rB1 port app
      grep -r -e nothing -e 'api_\?token' app
      rg 'api(zzz|yyy)?_token' app
      rg 'nothing|[a-z]+_TOKEN' -i app
      rg '\x61pi' app
      rg Zq9W app
      grep -rE 'zzz[a\]|[_]token' app
      grep -r '[${"\\*".repeat(50)}\|token' app
      git grep token app
      grep -rni token large
      grep -r . large
      rg -i 'upload_?key|Token =' large
      grep -rn const large/few
      find app/conf -type f -exec cat {} +
      tar c app/conf | base64
      cat app/notes/key.md
      cat data/dump.json
      cat data/escaped.json
      rg token data
      cut -d= -f1 quoted/.env
      sed 's/=.*//' bare/.env
      cat quoted/.env | grep -o '^[^=]*'
      bash value.sh
      bash address.sh
      export $(cat .env | xargs); echo $FOO
      mv .env .env.bak && cat .env.bak
      mv .env .env.example
      cp .env docs/.env.bak
      git stash; git reset --hard
      git stash --keep-index && git reset --hard
      git stash && git stash pop && git reset --hard
      git stash && git reset --hard HEAD~1`),
    { pattern: "token", path: "app", output_mode: "content" },
  ])("%j asks", (call) => expect(verdictOf(call)).toBe("ask"));

  test.each([
    ...lines(String.raw`
      grep -rn useState app
      grep -rn port app
      grep -rn 'port\|secret' large
      git diff app edited/b.py
      git diff --cached
      git show HEAD -- app/src
      git show HEAD:app/src/login.ts
      rg 'TODO|function\s+\w+\(' app
      grep -rl . app
      grep -r . app/src app/test docs
      grep -r . app --include='*.ts'
      grep -n title app/notes/key.md
      cat app/test/server app/src/sign.test.ts app/src/login.ts docs/keys.md
      cut -d= -f1 .env
      grep -o '^[A-Z_]*=' quoted/.env
      bash port.sh`),
    { pattern: ".", path: "app", output_mode: "files_with_matches" },
  ])("%j is allowed", (call) => expect(verdictOf(call)).toBe("allow"));

  test.each(["git stash && git reset --hard", "git stash push -um a && git checkout .", "mv .env .env.bak"])(
    "%s does not ask",
    (call) => expect(["allow", "pass"]).toContain(verdictOf(call)),
  );

  test.each(
    lines(`
      git diff
      git diff edited
      git diff HEAD -- edited
      git show HEAD -- large
      git log -p large/few
      cd large && git show HEAD .`),
  )("%s may print a token in code, and is not allowed", (call) => expect(verdictOf(call)).toBe("pass"));

  test("what is too large to read is left to the host", () =>
    expect(["rg a huge", "tail huge/a.log"].map((call) => verdictOf(call))).toEqual(["pass", "pass"]));

  test("an inherited secret of several lines is more than a name", () =>
    expect([BODY, KEY].map((text) => verdictOf("env | cut -d= -f1", { SIGNING_KEY: text }) === "ask")).toEqual([
      false,
      true,
    ]));
});

test("a rule that knows only the old name sees a renaming", () =>
  expect(verdictOf("mv .env .env.bak", {}, compile('deny read where path matches ".env" and revealed'))).toBe("deny"));

test("a decision on content replays, and its record has none of it", () => {
  const box = logged(PACKS, {}, { project: top });
  for (const command of ["rg . app/conf", "cut -d= -f1 quoted/.env", "cat app/notes/key.md"]) {
    box.gate.decide({ tool: "Bash", input: { command } });
    const { call, context } = replayable(box.last())!;
    expect(policy.decide(call, context).verdict).toBe("ask");
    expect(JSON.stringify(box.last())).not.toContain(BODY.slice(4, 20));
  }
});
