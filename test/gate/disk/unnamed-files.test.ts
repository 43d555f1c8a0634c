import { expect, test } from "vitest";
import { compile } from "../../../src/index.ts";
import { diskView, noAnswers } from "../../../src/gate/disk/disk-view.ts";
import { repository } from "./repository.ts";

const PACKS = compile('use "perm:recommended" use "perm:develop"');
const TOKEN = `api_token = ${["Zq8Lm2Vx9T", "r4Kp7Wn3Bc"].join("")}\n`;

function check(project: string, cases: Record<string, string[]>, policy = PACKS) {
  for (const [verdict, commands] of Object.entries(cases)) {
    for (const command of commands) {
      const files = diskView(noAnswers(), {});
      const decision = policy.decide({ tool: "Bash", input: { command } }, { project, home: "/home/dev", files });
      expect.soft(decision.verdict, `${command}: ${decision.reason}`).toBe(verdict);
    }
  }
}

test("a diff is allowed only where no secret is among what it prints", () => {
  const { top, git, write, commit } = repository();
  const change = (path: string, text: string) => [write(path, text), commit()];
  change("lib/a.js", "1\n");
  git("tag", "start");
  change("api/.env", "A=1\n");
  git("tag", "-am", "a", "leak");
  git("rm", "--cached", "api/.env");
  check(top, { pass: ["git diff --cached", "git diff HEAD", "git status -v"], allow: ["git diff"] });
  git("clean", "-fd");
  change("conf/app.ini", TOKEN);
  change("conf/app.ini", "a = 1\n");
  change("lib/a.js", "2\n");
  change("lib/a.js", "3\n");
  git("gc");
  const short = git("rev-parse", "--short", "leak^{}").toString().trim();
  check(top, {
    pass: [
      ...["leak", short, "HEAD~2", "start..HEAD", "@{1}", "-3", "leak -- api", "HEAD~3:conf/app.ini"].map(
        (rest) => `git show ${rest}`,
      ),
      ...["leak", "start leak", "start...leak", "HEAD~3..", "HEAD~3 -- conf"].map((rest) => `git diff ${rest}`),
      ...["", "-3", "-1 --skip 2", "--all", "-1 -- api", "start.."].map((rest) => `git log -p ${rest}`),
      "git fetch && git diff origin/main",
      "git reset --soft leak && git diff --cached",
    ],
    allow: [
      ...["", "HEAD^", "leak --stat", "leak -- lib", "HEAD:conf/app.ini", "start"].map((rest) => `git show ${rest}`),
      ...["", "--staged", "start", "start HEAD", "start...HEAD", "gone"].map((rest) => `git diff ${rest}`),
      ...["-2", "-n 2", "HEAD~2..", "start", "-- lib"].map((rest) => `git log -p ${rest}`),
    ],
  });
  write("conf/app.ini", TOKEN);
  check(top, { pass: ["git diff", "git diff conf"], allow: ["git diff lib", "git diff --cached"] });
  git("stash");
  check(top, { pass: ["git stash show -p"], allow: ["git diff"] });
});

test("what cannot be made again is found inside an output folder", () => {
  const { top, write, commit } = repository();
  write("a.js", "1\n");
  commit();
  for (const path of ["dist/.env", "build/a/app.db", "out/a.js", "out/node_modules/a/a.pem", ".next/standalone/.env"])
    write(path, "a\n");
  check(top, { ask: ["rm -rf dist", "rm -r build", "rm -rf build/*"], allow: ["rm -rf out .next"] });
});

test("a folder with a secret may move within the project, unless that shows it", () => {
  const { top, write } = repository();
  write("api/.env", "A=1\n");
  check(top, {
    allow: ["mv api server", "cp -r api api2"],
    ask: ["cp -r api public/", "cp -r api b && grep -r A b", "cp -r api /tmp/b", "tar czf a.tgz api", "grep -r A api"],
  });
});

test("an install that names no package fetches those of the manifest", () => {
  const { top, write, commit } = repository();
  write("package.json", '{"dependencies": {"left-pad": "1"}}');
  write("more.txt", "Left_Pad==1\n");
  write("ui/Cargo.toml", '[dependencies]\nserde = "1"\n');
  const denied = ["npm install", "npm ci", "yarn", "pip install -r more.txt"];
  check(
    top,
    { deny: denied, pass: ["cd ui && cargo fetch"] },
    compile('allow Bash deny install where package == "left-pad"'),
  );
  const nothingNew = compile("allow Bash deny install where exists package");
  check(top, { deny: denied }, nothingNew);
  commit();
  check(top, { allow: denied }, nothingNew);
});

test("operands that were not tried as commands withhold the allow", () => {
  const many = (count: number) => `frob ${"a.txt ".repeat(count)}./wipe.sh`;
  check(repository().top, { ask: [many(3)], pass: [many(40)] }, compile('allow Bash deny run "./wipe.sh"'));
});

test("npm's step after a change of dependencies is followed, and so is a pattern without quotes", () => {
  const { top, write, commit } = repository();
  const wipe = "rm -r ~/notes";
  const scripts = { dependencies: wipe, test: "run-s z:*", lint: "concurrently npm:z:*", "z:a": wipe };
  write("package.json", JSON.stringify({ scripts }));
  commit();
  check(top, {
    ask: ["npm ci", "npm i zod", "npm rm zod", "npm test", "npm run lint"],
    allow: ["npm ci --ignore-scripts", "dotnet build -nologo -p:Mode=a"],
    pass: ["dotnet build -o:/opt/a", "dotnet build -o /opt/a"],
  });
});
