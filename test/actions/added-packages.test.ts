import { describe, expect, it } from "vitest";
import { manifestLines } from "../../src/actions/packages/manifests.ts";
import { declaredDisk } from "../../src/engine/declared-disk.ts";
import { PLACES, PROJECT, verdictOf } from "../support/decide.ts";
import { bash, sandbox } from "../support/sandbox.ts";

type Files = Record<string, string>;

const POLICY = 'allow Bash\ndeny install unless committed or package in ["zod"]';
const npm = (dependencies: Files, more = {}): string => JSON.stringify({ dependencies, workspaces: ["p/*"], ...more });
const HEAD: Files = {
  "package.json": npm({ ms: "2" }),
  "p/a/package.json": "{}",
  "pyproject.toml": '[project]\ndependencies = ["httpx"]\n',
  "requirements.txt": "-r requirements/base.txt\nhttpx\n",
  "requirements/base.txt": "",
  "Cargo.toml": '[dependencies]\nserde = "1"\n',
  "go.mod": "module a\nrequire example.com/x v1.0.0\n",
  Gemfile: 'gem "rails"\n',
  "composer.json": '{"require": {"a/b": "1"}}',
};

const CHANGES: [verdict: string, commands: string, changed: Files][] = [
  [
    "deny",
    "npm i, npm ci, npm i zod, npm i evil, npx evil, yarn, pnpm i, bun i",
    { "package.json": npm({ evil: "1" }) },
  ],
  ["deny", "npm i", { "package.json": npm({ zod: "npm:evil@1" }) }],
  ["deny", "npm i", { "package.json": npm({ ms: "github:a/b" }) }],
  ["deny", "npm i", { "package.json": npm({ ms: "2" }, { overrides: { a: { b: "https://a.example/b.tgz" } } }) }],
  ["deny", "npm i", { "p/a/package.json": npm({ evil: "1" }) }],
  ["deny", "npm i", { "p/new/package.json": npm({ evil: "1" }) }],
  ["deny", "npm i", { "package.json": npm({ a: "file:a" }), "a/package.json": npm({ evil: "1" }) }],
  ["deny", "pnpm i", { "pnpm-workspace.yaml": "packages:\n  - 'q/**'", "q/a/b/package.json": npm({ evil: "1" }) }],
  [
    "deny",
    "uv sync, uv run a, poetry install, pip install -e .",
    { "pyproject.toml": 'project.dependencies = ["evil"]' },
  ],
  ["deny", "uv sync", { "pyproject.toml": '[project]\ndependencies = ["httpx @ git+https://a.example/b"]' }],
  ["deny", "uv sync", { "pyproject.toml": '[tool.uv.sources]\nhttpx = { git = "https://a.example/b" }' }],
  ["deny", "pip install -r requirements.txt", { "requirements/base.txt": "\uFEFF  evil==1\r\n" }],
  ["deny", "pip install -r requirements-a.txt, uv pip sync requirements-a.txt", { "requirements-a.txt": "evil" }],
  ["deny", "cargo fetch, cargo build, cargo test", { "Cargo.toml": '[ dependencies ]\nserde = { package = "evil" }' }],
  ["deny", "go mod tidy, go build", { "go.mod": `${HEAD["go.mod"]}replace example.com/x => example.com/y v1.0.0` }],
  ["deny", "bundle install, bundle", { Gemfile: 'gem "rails"; gem "evil"' }],
  ["deny", "bundle install", { Gemfile: 'gem "rails", github: "a/b"' }],
  ["deny", "composer install, composer update", { "composer.json": '{"require": {"c/d": "1"}}' }],
  ["allow", "npm i, npm i ms, uv run a, cargo build, go test, bundle, pip install -r requirements.txt", {}],
  ["allow", "npm i, npm i ms", { "package.json": npm({ ms: "3", zod: "3", a: "workspace:*" }, { name: "b" }) }],
  ["allow", "npm test, npm i -g zod, cargo build", { "package.json": npm({ evil: "1" }) }],
  ["allow", "npm ci", { "package-lock.json": '{"packages": {"node_modules/needed": {}}}' }],
  ["allow", "cargo fmt && cargo build, uv sync", { "pyproject.toml": `${HEAD["pyproject.toml"]}urls.a = "https://a"` }],
  ["ask", "npm pkg set dependencies.evil=1 && npm i, go mod edit -require=example.com/y@v1 && go build", {}],
  ["ask", "echo a >> Cargo.toml && cargo build, cp a p/a/package.json && npm i zod", {}],
];

describe.each<[string, (text: string, path: string) => string]>([
  ["the disk", (text) => text],
  ["what the audit log keeps", (text, path) => manifestLines(text, `${PROJECT}/${path}`) ?? ""],
])("what a manifest has gained since the last commit, on %s", (_, kept) => {
  it.each(CHANGES)("gives %s to %s after %j", (verdict, commands, changed) => {
    const declared = [HEAD, changed].flatMap((texts) =>
      Object.entries(texts).map(([path, text]) => ({ path, content: kept(text, path), committed: texts === HEAD })),
    );
    const files = declaredDisk(declared, PLACES);
    for (const command of commands.split(", ")) expect(verdictOf(POLICY, command, { files }), command).toBe(verdict);
  });
});

it("is read from git, and replays", () => {
  const box = sandbox({ "~/.config/perm/a.perm": POLICY, "package.json": npm({ ms: "2" }) });
  box.run("sh", ["-c", "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a"]);
  box.write("package.json", npm({ ms: "2", evil: "1" }));
  expect(box.hook(bash("npm install"))).toMatchObject({ verdict: "deny", reason: expect.stringContaining("evil") });
  box.write("package.json", "{}");
  expect(box.json(["replay"])).toMatchObject({ verdicts: { deny: 1 }, unknown: { calls: 0 } });
});
