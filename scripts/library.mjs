// Compiles the library and the command line to one set of ES modules. They share each source file, so that there is one
// `Policy` class whichever entry it came from, and they import their dependencies from node_modules.
import { isBuiltin } from "node:module";
import { join, relative } from "node:path";
import manifest from "../package.json" with { type: "json" };

export const ENTRIES = [
  "index",
  "node",
  "agent-sdk",
  "ai-sdk",
  "openai-agents",
  "langchain",
  "mcp",
  "runtime",
  "testing",
];

/** Inlined all the same. They stay in `dependencies`, at exact versions, so that `npm audit` sees them. */
const INLINED = [
  // Its 700 files take a quarter of a second to import.
  "chevrotain",
  // Its twenty take a tenth of the library's time.
  "unbash",
  // Each fails at run time once a user's bundler has made it part of an ES module.
  "jsonc-parser",
  "proper-lockfile",
  "yaml",
];

const external = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => !INLINED.includes(name),
);

/**
 * Inlined CommonJS requires Node's own modules, and an ES module has no `require`.
 * @type {import("esbuild").Plugin}
 */
const requiredBuiltins = {
  name: "builtin",
  setup(plugin) {
    plugin.onResolve({ filter: /^[a-z_:]+$/ }, ({ path, kind }) =>
      kind === "require-call" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("${path}");`,
    }));
  },
};

/**
 * @param {string} root
 * @param {(options: import("esbuild").BuildOptions) => Promise<import("esbuild").OutputFile[]>} build
 */
export async function library(root, build) {
  const outdir = join(root, "dist");
  /** @type {Record<string, string>} */
  const entryPoints = {
    ...Object.fromEntries(ENTRIES.map((name) => [name, `src/${name}.ts`])),
    "cli/main": "src/cli/main.ts",
    "cli/review-worker": "src/lsp/review-worker.ts",
  };

  // `require("fast-check")` is another copy than `import` gives, and an arbitrary must come from the copy that runs it. So
  // the generators alone are compiled to CommonJS too, and what they import from other folders becomes an entry.
  const generators = await build({
    entryPoints: ["src/testing.ts"],
    outfile: join(outdir, "testing.cjs"),
    external,
    plugins: [
      {
        name: "shared-engine",
        setup(plugin) {
          plugin.onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
            const file = relative(root, join(resolveDir, path)).replaceAll("\\", "/");
            if (/^src\/(?:testing\.ts|analysis\/generate\/)/.test(file)) return undefined;
            const name = `shared/${file.replace(/^src\/|\.ts$/g, "").replaceAll("/", "-")}`;
            entryPoints[name] = file;
            return { path: `./${name}.js`, external: true };
          });
        },
      },
    ],
  });
  const modules = await build({
    entryPoints,
    outdir,
    format: "esm",
    splitting: true,
    chunkNames: "shared/[name]-[hash]",
    external,
    plugins: [requiredBuiltins],
  });
  return [...generators, ...modules];
}
