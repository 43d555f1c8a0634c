import { expect, test } from "vitest";
import { coverageOf } from "../../src/analysis/coverage.ts";
import { lint } from "../../src/analysis/lint/index.ts";
import { verify } from "../../src/analysis/verify.ts";
import { compileProgram, format, runTests } from "../../src/index.ts";
import { IS_LONG } from "../support/long.ts";
import { read } from "../support/repository.ts";
import { bash, sandbox } from "../support/sandbox.ts";

const source = { file: "company.perm", text: read("examples/company/company.perm") };
const program = compileProgram([source]);
const now = Date.parse("2030-06-01");
const slow = test.runIf(IS_LONG);

test("the company policy is formatted, has no regex, and tests each of its rules", () => {
  expect(format(source.text)).toBe(source.text);
  expect(source.text).not.toContain(" ~ ");
  expect(coverageOf([{ program, results: runTests(program, now) }]).unexercised).toEqual([]);
});

test("the cookbook's waiver works below it, in its last 30 days", () => {
  const team = compileProgram(/```text\n(# \.perm.*?)```/s.exec(read("docs/fleet.md"))![1]!, { layered: true });
  const passed = (time: number) => runTests(team, time, program).map((result) => result.passed);
  expect([passed(now), passed(Date.parse("2030-07-01"))]).toEqual([
    [true, true],
    [false, true],
  ]);
});

test("a dependency is not approved by committing it, or by writing it into a lock file", () => {
  const npm = (name: string): string => JSON.stringify({ dependencies: { [name]: "1" } });
  const box = sandbox({
    "~/.config/perm/a.perm": source.text,
    "package.json": npm("ms"),
    "package-lock.json": "{}",
    "Cargo.toml": "",
    ".gitignore": "node_modules",
    "node_modules/a/package.json": npm("evil"),
  });
  const sh = (script: string): void =>
    expect(box.run("sh", ["-c", `G="git -c user.name=a -c user.email=a@example.com"; ${script}`]).status).toBe(0);
  const expectEach = (verdict: string, commands: string): void => {
    for (const command of commands.split(", "))
      expect(box.json(["eval", "Bash", command]), command).toMatchObject({ verdict });
  };
  sh("git init -qb work && git add . && $G commit -qm a");
  sh("git switch -qc other && echo [] > package-lock.json && $G commit -qam b && git switch -q work");
  expectEach("pass", "git add -A && git commit -m a, npm i zod && git commit -am a, git merge other");
  expectEach("pass", "rm package-lock.json, prettier --write ., echo a > a.txt && git commit -am a");
  expectEach("ask", "sed -i s/a/b/ package-lock.json, mv a package-lock.json, echo a >> Cargo.lock");
  expectEach("ask", "jq . package-lock.json > new && mv new package-lock.json");
  expectEach("ask", "npm pkg set dependencies.a=1 && git commit -am a, go mod tidy && git commit -am a");

  box.write("tools/a/package.json", npm("evil"));
  expectEach("pass", "git commit -am a");
  expectEach("ask", "git add -A && git commit -m a, git add -f tools && git commit -m a");
  sh("git add tools");
  expectEach("ask", "git commit -m a, git -C tools commit -m a");
  sh("$G commit -qm c && git format-patch -q -1 && git reset -q --hard HEAD~");
  expectEach("ask", "git am 0001-c.patch, git apply --index 0001-c.patch && git commit -m a");

  box.write("package.json", npm("evil"));
  sh("$G stash -q");
  expectEach("ask", "git stash pop && git commit -am a");

  box.write("package.json", npm("zod"));
  expectEach("pass", "git commit -am a");
  box.write("Cargo.toml", '[dependencies]\nevil = "1"');
  expect(box.hook(bash("git commit -am a")).verdict).toBe("ask");
  box.write("Cargo.toml", "");
  expect(box.json(["replay"])).toMatchObject({ verdicts: { ask: 1 }, unknown: { calls: 0 } });
});

slow("each of its claims is proved", () => {
  const results = verify([{ program, trusted: true }], { cases: 0, seed: 1, now });
  expect(results.length).toBeGreaterThan(10);
  expect(results.filter(({ result }) => result !== "proved")).toEqual([]);
});

slow("it has no warning", () => {
  expect(lint({ program, sources: [source], now })).toEqual([]);
});
