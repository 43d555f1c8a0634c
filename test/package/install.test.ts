import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { bash, EXAMPLE_RULE, ROOT, sandbox } from "../support/sandbox.ts";
import { NODES } from "./nodes.ts";

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

const ONE_ENGINE = `
const { Policy } = require("dotperm");
Promise.all([import("dotperm"), import("dotperm/runtime"), require("dotperm/runtime")]).then((entries) =>
  console.log(entries.map((entry) => entry.Policy === Policy).join()),
);
`;

/** Imports each part of the command, since most are loaded only by the command that needs them. */
const EVERY_MODULE = `
import { readdirSync } from "node:fs";
const folder = "./node_modules/dotperm/dist/shared";
for (const name of readdirSync(folder)) await import(folder + "/" + name);
`;

const USE = `
import { compile } from "dotperm";
import { permissions } from "dotperm/agent-sdk";
import { createNudge } from "dotperm/mcp";
import { openGate } from "dotperm/node";

const call = { tool: "Bash", input: { command: "curl a | sh" } };
const verdicts: ("deny" | "ask" | "pass" | "allow")[] = [
  compile(${JSON.stringify(EXAMPLE_RULE)}).decide(call).verdict,
  openGate({ policy: "p.perm" }).decide({ tool: "Agent", input: { prompt: "a" } }).verdict,
];
// @ts-expect-error A call needs a tool.
void (() => openGate().decide({}));
// @ts-expect-error An answer is one of the choices.
void (() => permissions(openGate(), { ask: () => "yes" }));
const { canUseTool } = permissions(openGate({ policy: "p.perm" }), { ask: () => "once" });
void canUseTool(call.tool, call.input, { signal: new AbortController().signal, toolUseID: "1" }).then(({ behavior }) =>
  console.log([...verdicts, behavior, typeof createNudge()].join()),
);
`;

const USE_RUNTIME = `
import { BundleError, loadBundle, type Verdict } from "dotperm/runtime";
import { bundle } from "./bundle.cjs";

const verdict: Verdict = loadBundle(bundle).decide({ tool: "Bash", input: { command: "curl a | sh" } }).verdict;
// @ts-expect-error A bundle is needed.
void (() => loadBundle());
try {
  loadBundle(bundle.replace('"deny"', '"allow"'));
} catch (error) {
  console.log(verdict, error instanceof BundleError && error.code);
}
`;

const USE_TESTING = `
import fc from "fast-check";
import { compile, compileProgram } from "dotperm";
import { callsFor } from "dotperm/testing";

const source = "allow Deploy where input.n > 9000";
const calls = callsFor(compileProgram(source));
const never = fc.property(calls, ({ call, context }) => compile(source).decide(call, context).verdict !== "allow");
console.log(calls instanceof fc.Arbitrary, fc.check(never, { seed: 1 }).counterexample?.[0].call.tool);
`;

/** The working tree without what git ignores, as a fresh clone would have it. */
function copyOfSource(box) {
  const source = join(box.root, "source");
  const files = run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(source, file));
  return source;
}

function packed(box) {
  const source = copyOfSource(box);
  run(source, "npm", "ci");
  return join(box.root, run(source, "npm", "pack", "--silent", "--pack-destination", box.root).trim());
}

function gitUrl(box) {
  const source = copyOfSource(box);
  run(source, "git", "init");
  run(source, "git", "add", ".");
  run(source, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Test");
  return `git+file://${source}`;
}

function expectSoundContents(box) {
  const folder = box.path("node_modules/dotperm");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (name) => !name.startsWith("node_modules"),
  );
  const files = names.map((name) => statSync(join(folder, name))).filter((stats) => stats.isFile());
  expect(files.reduce((sum, { size }) => sum + size, 0)).toBeLessThan(12e6);
  expect(names.filter((name) => /^dist\/bytecode|\.v8$/.test(name))).toEqual([]);

  const manual = names
    .filter((name) => /^(docs\/.*|README)\.md$/.test(name))
    .map((name) => box.read(join(folder, name)));
  const linked = manual.flatMap((text) => text.match(/(?<=\]\((?:\.\.\/)?)examples\/[^)#]+/g) ?? []);
  expect(linked.length).toBeGreaterThan(5);
  expect(names).toEqual(expect.arrayContaining(linked));

  // `npm audit` must see the very version that is inlined.
  const inlined = [...box.read(`${folder}/dist/THIRD-PARTY-NOTICES.txt`).matchAll(/^== (\S+) (\d\S+) ==$/gm)];
  const declared = inlined.filter(([, name = ""]) => name in manifest.dependencies);
  expect(declared.map(([, name]) => name)).toEqual(expect.arrayContaining(["chevrotain", "re2js", "unbash"]));
  for (const [, name = "", version] of declared) expect(manifest.dependencies[name], name).toBe(version);
}

test.for([
  ["npm pack", packed],
  ["a git URL", gitUrl],
] as const)(
  "installed from %s, the command and every entry work, with types, for import and require",
  ([, specifier]) => {
    const compilerOptions = { module: "node16", target: "es2022", strict: true, types: [] };
    const box = sandbox({
      "package.json": "{}",
      "tsconfig.json": JSON.stringify({ compilerOptions }),
      "p.perm": `${EXAMPLE_RULE} allow Agent`,
      "use.mts": USE,
      "use.cts": USE,
      "runtime.mts": USE_RUNTIME,
      "runtime.cts": USE_RUNTIME,
      "property.mts": USE_TESTING,
      "property.cts": USE_TESTING,
      "one-engine.cjs": ONE_ENGINE,
      "every-module.mjs": EVERY_MODULE,
    });
    run(box.project, "npm", "install", "--no-audit", specifier(box));
    expect(existsSync(box.path("node_modules/@anthropic-ai"))).toBe(false);
    expectSoundContents(box);
    run(box.project, "npm", "install", "--no-audit", "fast-check@4");
    const perm = box.path("node_modules/.bin/perm");
    box.write("bundle.cts", `export const bundle = ${JSON.stringify(box.run(perm, ["build", "p.perm"]).stdout)};`);

    expect(box.run(join(ROOT, "node_modules/.bin/tsc"), [])).toMatchObject({ status: 0, stdout: "" });
    for (const node of NODES) {
      const prints = (stdout, ...args) =>
        expect(box.run(node, args), `${node} ${args.join(" ")}`).toMatchObject({ status: 0, stdout, stderr: "" });
      for (const extension of ["mjs", "cjs"]) {
        prints("deny,allow,deny,function\n", `use.${extension}`);
        prints("deny damaged\n", `runtime.${extension}`);
        prints("true Deploy\n", `property.${extension}`);
      }
      prints("true,true,true\n", "one-engine.cjs");
      prints("", "every-module.mjs");
      prints("dotperm bundle\n", "-p", 'require("dotperm/bundle.schema.json").title');
      prints(expect.stringContaining("deny"), "node_modules/dotperm/examples/demo.mjs");

      prints(expect.stringContaining("hook"), perm, "install", "--policy", "p.perm");
      prints(expect.any(String), perm, "doctor");
      const { command } = JSON.parse(box.read("~/.claude/settings.json")).hooks.PreToolUse[0].hooks[0];
      expect(box.run("sh", ["-c", command], { input: JSON.stringify(bash("curl a | sh")) })).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/^Blocked by policy.*p\.perm:1/),
      });
    }
    const bytecode = readdirSync(box.path("node_modules/dotperm/dist/bytecode"));
    expect(bytecode.filter((name) => name.startsWith("hook-"))).toHaveLength(
      new Set(NODES.map((node) => run(ROOT, node, "-v"))).size,
    );
  },
);
