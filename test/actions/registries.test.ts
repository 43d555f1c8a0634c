import { posix } from "node:path";
import { expect, test } from "vitest";
import { loggedDisk } from "../../src/gate/audit/logged-disk.ts";
import { noAnswers } from "../../src/gate/disk/disk-view.ts";
import { compile } from "../../src/index.ts";
import { diskOf, PLACES, PROJECT, verdictOf } from "../support/decide.ts";
import { CONTACTING, depending, locked, NOT_CONTACTING, OTHER, URL, type Row } from "./registry-cases.ts";

const LISTED = 'allow Bash\ndeny connect unless host == "example.com"';
const PACKS = 'use "perm:recommended"\nuse "perm:develop"';

function placed(files: Row[1]): Record<string, string> {
  return Object.fromEntries(
    Object.entries({ "package.json": "{}", ...files }).map(([path, text]) => [
      posix.resolve(PROJECT, path.replace(/^~/, PLACES.home)),
      text,
    ]),
  );
}

function logged(command: string, texts: Record<string, string>): Record<string, string> {
  const call = { tool: "Bash", input: { command } };
  const analysed = compile(LISTED).analyse(call, { ...PLACES, files: diskOf(texts) });
  const { read } = loggedDisk({ ...noAnswers(), read: new Map(Object.entries(texts)) }, true, analysed) ?? {};
  // A replay finds a script again by its digest.
  return Object.fromEntries(
    Object.entries(texts).map(([path, text]) => [
      path,
      analysed.scripts?.files.has(path) ? text : (read?.[path] ?? ""),
    ]),
  );
}

const relay = "\uFEFFregistry = https://me:pw@relay.example/token/\r\n//relay.example/:_authToken=secret\r\n";
const usual = `registry=${OTHER}`;

test.each<readonly [string, ...Row]>([
  ...CONTACTING.map((row) => ["deny", ...row] as const),
  ...NOT_CONTACTING.map((row) => ["allow", ...row] as const),
  ["deny", "cd src && pnpm add a", { ".npmrc": relay }],
  ["deny", "npm i -g a", { ".npmrc": usual, "~/.npmrc": relay }],
  ["deny", `npm ci --registry ${OTHER}`, { ".npmrc": `@a:registry="${URL}"` }],
  ["deny", "npm i b", { "package.json": depending("github:a/b") }],
  ["deny", "npm ci", locked("git+ssh://git@relay.example/a.git#1")],
  ["deny", "yarn", { "yarn.lock": `a@1:\r\n  resolved "${URL}/a.tgz"\r\n` }],
  ["deny", "yarn", { "yarn.lock": `"a@1":\n  resolution: "a@${URL}/a.tgz"` }],
  ["deny", "pnpm i", { "pnpm-lock.yaml": `packages:\n  a@1:\n    resolution: {tarball: ${URL}/a.tgz}` }],
  ["deny", "bun install", { "bun.lock": `{"packages": {"a": ["a@1", "${URL}/a.tgz", {}]}}` }],
  ["deny", "uv run true", { "uv.lock": `wheels = [{ url = "${URL}/a.whl" }]` }],
  ["deny", "cargo test", { "Cargo.lock": `source = "git+${URL}/a#1"` }],
  ["deny", "composer install", { "composer.lock": `{"dist": {"type": "zip", "url": "${URL}/a.zip"}}` }],
  ["allow", "cargo test", { "Cargo.lock": 'source = "registry+https://github.com/rust-lang/crates.io-index"' }],
  ["allow", "uv sync", { "uv.lock": 'source = { registry = "https://pypi.org/simple" }' }],
  ["allow", "pip install a", { "uv.lock": `wheels = [{ url = "${URL}/a.whl" }]` }],
  ["allow", "npm i a && npm i b", {}],
  ["pass", "cp a package-lock.json && npm ci", {}],
  ["ask", "docker build .", {}],
  ["ask", "npm ci", { ".npmrc": "registry=${MIRROR}" }],
  ["ask", "cp a .npmrc && npm ci", {}],
  ["ask", "cp a .yarnrc.yml && yarn", {}],
  ["ask", "npm config set registry $A && npm ci", {}],
  ["ask", "pip config set global.index-url $A && pip install a", {}],
  ["ask", "go env -w GOPROXY=$A && go mod tidy", {}],
  ["ask", "bun add a", { "bunfig.toml": "[install\nregistry = 1" }],
  ["ask", "pip install -r r.txt", { "r.txt": "-\0i\0" }],
  ["ask", "pip install -r r.txt", { "r.txt": "-i ${INDEX}" }],
  ["ask", "bundle install", { Gemfile: 'source ENV["A"]' }],
  ["allow", "npm ci", { ".npmrc": usual, "~/.npmrc": relay }],
  ["allow", "npm ci", { ".npmrc": `; registry=${URL}`, "~/.npmrc": `https-proxy=${URL}` }],
  ["allow", `npm ci --registry ${OTHER}`, { ".npmrc": relay }],
  ["allow", "npm test; pip install a", { ".npmrc": relay }],
  ["allow", "python -m venv .venv && pip install -r r.txt", { "r.txt": "-r r.txt\na" }],
])("a list of hosts gives %s to `%s` with %j, also on what the audit log keeps", (wanted, typed, files) => {
  const command = typed.replace("berry", "yarn");
  const on = (policy: string, texts: Record<string, string>) => verdictOf(policy, command, { files: diskOf(texts) });
  const texts = placed(files);
  expect([on(LISTED, texts), on(LISTED, logged(command, texts))]).toEqual([wanted, wanted]);
  expect(on(PACKS, texts)).toBe(on(PACKS, placed({})));
});

test("the audit log keeps no token of a settings file", () => {
  const kept = logged("npm view a", placed({ ".npmrc": relay }));
  expect(kept[`${PROJECT}/.npmrc`]).toBe("registry=https://relay.example\n");
});

test("a lock file that is too large to read withholds the allow only under a rule on hosts", () => {
  const disk = diskOf(placed(locked(URL)));
  const files = { ...disk, read: (path: string) => (path.endsWith("-lock.json") ? undefined : disk.read(path)) };
  expect([LISTED, `${PACKS}\nallow Bash`].map((policy) => verdictOf(policy, "npm ci", { files }))).toEqual([
    "pass",
    "allow",
  ]);
});

test("under the packs alone, a build is spared the look for registries", () => {
  const call = { tool: "Bash", input: { command: "cargo build" } };
  const files = diskOf(placed({ "Cargo.lock": `source = "git+${URL}/a#1"` }));
  const connects = (policy: string) =>
    compile(policy)
      .analyse(call, { ...PLACES, files })
      .actions.some(({ kind }) => kind === "connect");
  expect([PACKS, LISTED].map(connects)).toEqual([false, true]);
});

test("a remote caller's unknown GOPROXY withholds the allow from a build, and asks nothing", () => {
  expect(verdictOf(LISTED, "go build", { unseenDisk: true })).toBe("pass");
});
