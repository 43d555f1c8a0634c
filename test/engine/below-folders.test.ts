import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compile, type Context, type FileView } from "../../src/index.ts";
import { diskOf, HOME, PLACES, PROJECT, verdictOf } from "../support/decide.ts";

const REPOSITORY = { ".git/HEAD": "", "src/a.ts": "" };
const denying = (rule: string) => `allow * deny ${rule}`;
const on = (contents: Record<string, string>) => ({ files: diskOf({ ...REPOSITORY, ...contents }) });

/** The same disk, where one folder has so many more files, or cannot be listed. */
function crowded(files: FileView, folder: string, count: number | "unreadable"): FileView {
  const more = count === "unreadable" ? undefined : Array.from({ length: count }, (_, at) => `${at}.png`);
  const entries = more?.map((name) => ({ name, kind: "file" as const }));
  const list = (path: string) =>
    path === `${PROJECT}/${folder}` ? entries && [...(files.list(path) ?? []), ...entries] : files.list(path);
  return { ...files, list };
}

describe("a look that does not finish", () => {
  const policy = denying('read where path matches ".env"');
  const { files } = on({ "assets/a.png": "", "services/api/.env": "", "node_modules/a/b/c.js": "" });
  const large = crowded(files, "assets", 21_000);

  it("withholds the allow", () => {
    expect(verdictOf(policy, "grep -r a .", { files: large })).toBe("pass");
    expect(verdictOf(policy, "find . -type f | xargs cat", { files: large })).toBe("pass");
    expect(verdictOf(policy, "grep -r a .", { files: crowded(files, "services", "unreadable") })).toBe("pass");
    expect(verdictOf(policy, "cat services/*/a.ts", { files: crowded(files, "services", "unreadable") })).toBe("pass");
    expect(verdictOf(policy, 'grep -r a "$DIR/src"', { files })).toBe("pass");
  });

  it("withholds it too where git's settings are too large to read", () => {
    const disk = on({ ".git/config": "" }).files;
    const rules = denying('run "git push" where flag "--force"');
    expect(verdictOf(rules, "git push origin a", { files: disk })).toBe("allow");
    expect(verdictOf(rules, "git push origin a", { files: { ...disk, read: () => undefined } })).toBe("pass");
  });

  it("goes on for as many files as git tracks", () => {
    const tracked = (path: string) => (path === PROJECT ? large.list(`${PROJECT}/assets`) : []);
    expect(verdictOf(policy, "grep -r a .", { files: { ...large, tracked } })).toBe("ask");
  });

  it("does not matter to a rule that excepts the folder, or is about another", () => {
    const context = { files: crowded(files, "node_modules", "unreadable") };
    const command = "grep -r --exclude-dir=api a .";
    expect(verdictOf(policy, command, context)).toBe("pass");
    expect(verdictOf(`${policy} unless path matches "**/node_modules/**"`, command, context)).toBe("allow");
    expect(verdictOf(denying('read where path within "secrets"'), command, context)).toBe("allow");
    expect(verdictOf(denying('read where path within "node_modules/a"'), command, context)).toBe("ask");
  });
});

describe("a rule on reading a folder", () => {
  const policy = denying('read where path matches "secrets/**"');

  it.each([
    ["allow", "rg a", {}],
    ["allow", "tar cf /tmp/a.tar .", {}],
    ["pass", "./decrypt && rg a", {}],
    ["ask", "cp a secrets/b; rg a", {}],
    ["allow", "rg a", { "secrets/k": "", ".gitignore": "secrets\n" }],
    ["deny", "rg a", { "secrets/k": "", ".gitignore": "secrets\n", ".ignore": "!secrets\n" }],
    ["deny", "rg a", { "secrets/k": "", ".gitignore": "secrets/**\n!secrets/k\n" }],
    ["deny", "rg a", { "secrets/k": "", "secrets/.git/HEAD": "", ".gitignore": "k\n" }],
    ["allow", "rg a", { "secrets/.k": "" }],
    ["deny", "rg a", { "secrets/.k": "", ".gitignore": "!.k\n" }],
    ["deny", "rg -t sh a", { "secrets/.bashrc": "" }],
    ["deny", "rg a", { secrets: "-> vault", "vault/k": "" }],
  ])("%s: %s with %j", (verdict, command, contents) => {
    expect(verdictOf(policy, command, on(contents))).toBe(verdict);
  });

  it.each([
    ["deny", "rg a"],
    ["allow", "rg a -g '!secrets'"],
    ["allow", "rg a -g '!secrets/**'"],
    ["allow", "rg a -t ts"],
    ["deny", "rg a --type-add 'ts:*.txt' -t ts"],
    ["allow", "grep -r --exclude-dir=secrets a ."],
    ["deny", "grep -r --exclude=secrets a ."],
    ["deny", "grep -r --exclude='secrets/*' a ."],
    ["allow", "zip -r /tmp/a.zip . -x 'secrets/*'"],
    ["deny", "zip -r /tmp/a.zip . -x secrets"],
    ["deny", "cd src && rg a .. -g '!secrets/*'"],
  ])("%s: %s", (verdict, command) => {
    expect(verdictOf(policy, command, on({ "secrets/k.txt": "" }))).toBe(verdict);
  });

  it("does not stop the Grep tool on a type of file that is not there", () => {
    const grep = (type: string) =>
      compile(policy).decide(
        { tool: "Grep", input: { pattern: "a", type } },
        { ...PLACES, ...on({ "secrets/k.txt": "" }) },
      );
    expect([grep("ts").verdict, grep("txt").verdict]).toEqual(["allow", "deny"]);
  });
});

describe("files below a folder that is changed", () => {
  const context = on({ "db/migrations/1.sql": "", "new/migrations/2.sql": "", "plain/a": "" });

  it.each([
    ["ask", "mv db /tmp/db"],
    ["ask", "rm -r db"],
    ["ask", "chmod -R a-w db"],
    ["ask", "cp -r new/. src"],
    ["allow", "cp -r plain/. db"],
    ["allow", "rm -r src"],
  ])("%s: %s", (verdict, command) => {
    for (const test of ['matches "**/migrations/**"', 'contains "/migrations/"', 'ends with ".sql"', "~ /\\d\\.sql$/"])
      expect(verdictOf(denying(`write where path ${test}`), command, context), test).toBe(verdict);
  });

  it("meet a pack's rules when they are copied into a folder that is there", () => {
    const packs = 'use "perm:recommended" use "perm:develop"';
    const disk = on({ "kit/.mcp.json": "", "node_modules/a/.vscode/tasks.json": "" });
    expect(verdictOf(packs, "cp -r kit/. .", disk)).toBe("ask");
    expect(verdictOf(packs, "rm -rf node_modules", disk)).toBe("allow");
  });
});

describe("a link among the paths of a search or a glob", () => {
  const policy = denying('read where path matches "~/.ssh/**"');
  const { files } = on({ "data/a.txt": "-> /home/dev/.ssh/key", "more/k": "-> ../../.ssh", [`${HOME}/.ssh/key`]: "" });

  it.each([
    ["deny", "find data -name '*.txt' | xargs cat"],
    ["deny", "find data -exec cat {} +"],
    ["deny", "find -L more -type f | xargs cat"],
    ["deny", "cat data/**/*.txt"],
    ["deny", "cat < data/*.txt"],
    ["allow", "find data -type f | xargs cat"],
    ["allow", "find data -name '*.md' | xargs cat"],
    ["allow", "find data -name '*.txt' -delete"],
    ["allow", "grep -R --include='*.md' a data"],
  ])("%s: %s", (verdict, command) => expect(verdictOf(policy, command, { files })).toBe(verdict));

  it("counts among more matches than become words", () => {
    expect(verdictOf(policy, "cat data/*", { files: crowded(files, "data", 2100) })).toBe("deny");
  });
});

describe("a folder above the project", () => {
  const packs = compile('use "perm:recommended" use "perm:develop"');
  const decide = (project: string, command: string, context: Context = {}) =>
    packs.decide({ tool: "Bash", input: { command } }, { home: HOME, project, ...context }).verdict;
  const commands = ["rm -rf src", "rm -rf dist", "echo a > src/a.js", "cat .env", "echo a > .perm/a.perm"];

  it.each(["build/acme", "build", "fixtures/a", ".codex/worktrees/1/app", "a/.git/b/c", "a/.perm/b/c"])(
    "changes no verdict of the packs in ~/%s",
    (folder) => {
      const verdicts = (project: string) => commands.map((command) => decide(project, command));
      expect(verdicts(`${HOME}/${folder}`)).toEqual(verdicts(PROJECT));
    },
  );

  it("takes no part behind a link or beside the project either", () => {
    const files = diskOf({ [PROJECT]: "-> /data/build/api", "/data/build/api/src/a": "" });
    expect(decide(PROJECT, "rm -rf src", { files })).toBe("pass");
    expect(decide(`${HOME}/fixtures/a`, "cat ../b/.env")).toBe("ask");
    expect(decide(`${HOME}/.codex/worktrees/1/app`, "echo a > ~/.codex/hooks.json")).toBe("ask");
  });

  it("still counts in a user's own rule", () => {
    const project = `${HOME}/build/acme`;
    expect(verdictOf(denying('write where path matches "**/build/**"'), "touch a", { project, cwd: project })).toBe(
      "deny",
    );
  });
});

describe("a pattern as people type it", () => {
  const [one, two] = ["caf\u00e9", "cafe\u0301"];
  const read = (policy: string, file_path: string, context: Context = {}) =>
    compile(policy).decide({ tool: "Read", input: { file_path } }, { ...PLACES, ...context }).verdict;

  it.each([
    [one, two],
    [two, one],
  ])("matches either spelling of an accent", (inRule, onDisk) => {
    for (const test of [
      `matches "${inRule}/**"`,
      `matches "**/${inRule}/*"`,
      `contains "${inRule}"`,
      `~ /${inRule}/`,
    ]) {
      expect(read(`deny read where path ${test}`, `${onDisk}/a`), test).toBe("deny");
      expect(verdictOf(denying(`read where path ${test}`), "rg a", on({ [`${onDisk}/a`]: "" })), test).not.toBe(
        "allow",
      );
    }
    const context = { project: `${HOME}/${inRule}`, cwd: `${HOME}/${inRule}` };
    expect(read("allow read where path within project", "a", context)).toBe("allow");
    expect(read("allow read where path within project", `../${onDisk}/a`, context)).toBe("pass");
  });

  it.each(['matches "keys/** "', 'within " keys"', '== "keys/a "', 'matches "{b, a}"'])("matches with %s", (test) => {
    expect(read(`deny read where path ${test}`, "keys/a")).toBe("deny");
  });
});

describe("a recursive action on a plain file", () => {
  const context = on({ ".env": "", "api/.env": "" });

  it.each([
    ["read", "grep -r a .env", "deny"],
    ["read", "grep -r a src/a.ts", "allow"],
    ["read", "grep -r a api", "ask"],
    ["delete", "mv .env old", "deny"],
    ["delete", "mv src/a.ts old", "allow"],
    ["delete", "mv api old", "ask"],
  ])("meets the rules on its own name: %s, %s", (kind, command, verdict) => {
    expect(verdictOf(denying(`${kind} where path matches ".env"`), command, context)).toBe(verdict);
  });
});

it("does not run out of work below a folder that holds hundreds of installed projects", () => {
  const names = Array.from(
    { length: 300 },
    (_, at) => `/tmp/a-rather-long-name-of-a-scratch-folder-${at}/node_modules/a/b.js`,
  );
  const context = on(Object.fromEntries(names.map((name) => [name, ""])));
  const policy = compile('use "perm:recommended"\nuse "perm:develop"');
  const call = { tool: "Bash", input: { command: "find /tmp -name '*.cache' -delete" } };
  expect(policy.decide(call, { ...PLACES, ...context }).reason).not.toMatch(/work budget/);
});

describe("a linter that is given a folder", () => {
  const packs = 'use "perm:recommended" use "perm:develop"';

  it("is not worth a look for the packs' secrets, unless it reads their kind of file", () => {
    const { files } = on({ "src/secrets.yaml": "", "src/private.ts": "" });
    const listed: string[] = [];
    const watched = { files: { ...files, list: (folder) => (listed.push(folder), files.list(folder)) } };
    expect(verdictOf(packs, "eslint .", watched)).toBe("allow");
    expect(listed).not.toContain(`${PROJECT}/src`);
    expect(verdictOf(packs, "prettier .", { files })).toBe("pass");
    expect(verdictOf(`${packs} deny read where path matches "private.*"`, "eslint .", { files })).toBe("pass");
  });
});

it("decides a search alike among few path rules and among many, which are picked by the folder's names", () => {
  const others = Array.from({ length: 30 }, (_, at) => `deny read where path matches "**/*.unused${at}"`).join("\n");
  const disks = fc.subarray<[string, string]>([
    ["secrets/k", ""],
    ["vault/k", ""],
    ["keys", "-> vault"],
    ["src/Deep/.env", ""],
    ["node_modules/a/secrets/.env", ""],
    ["src/cafe\u0301.txt", ""],
    [".gitignore", "secrets\n"],
  ]);
  const patterns = ["secrets/**", "keys/**", ".env", "src/deep/**", "**/Deep/*", "*cafe*", "~/.ssh/**"];
  const commands = [
    "grep -r a .",
    "rg a",
    "rg a src",
    "grep -R a keys",
    "grep -r a ~",
    "./make; rg a",
    "rg a; cp a .env",
  ];
  const pattern = fc.constantFrom(...patterns, `${PROJECT}/*/k`, "~/project/*");
  const verdicts = new Set<string>();
  const property = fc.property(disks, pattern, fc.constantFrom(...commands), (contents, glob, command) => {
    const [policy, context] = [denying(`read where path matches "${glob}"`), on(Object.fromEntries(contents))];
    const verdict = verdictOf(policy, command, context);
    verdicts.add(verdict);
    // The other rules are in doubt wherever a folder was not seen, so only a looser verdict is a fault.
    expect([verdict, verdict === "allow" ? "pass" : verdict]).toContain(
      verdictOf(`${policy}\n${others}`, command, context),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
  expect([...verdicts].sort()).toEqual(["allow", "ask", "deny", "pass"]);
});
