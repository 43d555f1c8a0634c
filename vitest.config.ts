import { availableParallelism } from "node:os";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

/** The folders of test/ whose tests need more than Node, git and bash. Each is run by `npm run test:NAME`. */
const SUITES = ["system", "shells", "store", "package", "hosts", "frameworks", "regexes"];

/** These need a POSIX system: its shell, links, modes and signals, or a scratch home that HOME points to. */
const POSIX_ONLY = [
  "test/{adapters,cli,docs,examples,faults,gate,interop,lsp,released}/**",
  "test/actions/command/reading-code.test.ts",
  "test/actions/shell/differential.test.ts",
  "test/grammar/textmate.test.ts",
  "test/language/format/properties.test.ts",
  "test/rules/allows.test.ts",
];
const isWindows = process.platform === "win32";

function project(name: string, options: TestProjectInlineConfiguration["test"]): TestProjectInlineConfiguration {
  // Many tests start real processes, which a busy machine can slow many times over.
  const timeout = name === "package" ? 600_000 : 120_000;
  // Only for races in the set-up: a dying process that writes into its scratch folder, and a free port that is taken.
  const retry = { count: 2, condition: /^ENOTEMPTY|listen EADDRINUSE/ };
  return { test: { name, testTimeout: timeout, hookTimeout: timeout, retry, ...options } };
}

export default defineConfig({
  test: {
    // The default leaves one core idle.
    maxWorkers: availableParallelism(),
    projects: [
      project("unit", {
        include: ["test/**/*.test.ts"],
        exclude: [
          "**/node_modules/**",
          "test/catalog/{models,trace}/**",
          ...SUITES.map((name) => `test/${name}/**`),
          ...(isWindows ? POSIX_ONLY : []),
        ],
        globalSetup: isWindows ? [] : "test/support/basic-programs.ts",
        env: { PERM_IN_PROCESS: "1" },
        // Test files share the loaded source, which takes longer to load than most of them take to run.
        isolate: false,
      }),
      project("models", { include: ["test/catalog/models/*.test.ts"] }),
      // These files run above too, on fewer or smaller cases.
      project("long", {
        include: [
          "test/actions/shell/{differential,limits}.test.ts",
          "test/adapters/mcp/prompt-tool.test.ts",
          "test/adapters/mcp/proxy/{pressure,process,proxy}.test.ts",
          "test/adapters/properties.test.ts",
          "test/analysis/diff/diff.test.ts",
          "test/analysis/lint/respell.test.ts",
          "test/analysis/solve/soundness.test.ts",
          "test/cli/{built-hook,ci-recipe}.test.ts",
          "test/examples/{company,hitl-plugin}.test.ts",
          "test/interop/export/json-logic.test.ts",
        ],
        env: { LONG_SUITE: "1" },
      }),
      project("trace", { include: ["test/catalog/trace/*.test.ts"], testTimeout: 600_000, maxConcurrency: 4 }),
      ...SUITES.map((name) => project(name, { include: [`test/${name}/*.test.ts`] })),
    ],
  },
});
