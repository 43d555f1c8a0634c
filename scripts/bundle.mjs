// Builds dist/: the library and the command line, the bundles of the hook, and the playground.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { hookFiles } from "./hook-files.mjs";
import { inAscii } from "./in-ascii.mjs";
import { library } from "./library.mjs";
import { licenceNotices } from "./licences.mjs";
import { packCatalog } from "./pack-catalog.mjs";
import { playgroundPage } from "./playground-page.mjs";
import { replaceFile } from "./replace-file.mjs";

const ROOT = join(import.meta.dirname, "..");
const DIST = join(ROOT, "dist");

/** @type {Set<string>} */
const inputs = new Set();
/** @type {Set<string>} */
const written = new Set();

/**
 * @param {string} name
 * @param {string | Uint8Array} content
 * @param {number} [mode]
 */
function write(name, content, mode) {
  written.add(resolve(DIST, name));
  replaceFile(resolve(DIST, name), content, mode);
}

/** @param {import("esbuild").BuildOptions} options */
async function outputsOf(options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20.19",
    mainFields: ["module", "main"],
    legalComments: "none",
    // Its build for Node is CommonJS and requires `process`, which `dotperm/runtime` must do without.
    alias: { yaml: "./node_modules/yaml/browser/index.js" },
    // Otherwise a field that the constructor sets is first defined as undefined, which a cold process pays for.
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: false, verbatimModuleSyntax: true } },
    ...options,
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) inputs.add(input);
  return outputFiles;
}

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(entry, options = {}) {
  return (await outputsOf({ entryPoints: [entry], ...options })).map(({ text }) => text).join("");
}

async function playground() {
  const page = await playgroundPage(ROOT);
  for (const input of page.inputs) inputs.add(input);
  write("playground.html", page.html);
}

/**
 * No source file is imported for its effects, so one whose exports go unused can be left out with all that it imports.
 * @type {import("esbuild").Plugin}
 */
const onlyUsedFiles = {
  name: "only-used-files",
  setup(plugin) {
    plugin.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path),
      sideEffects: false,
    }));
  },
};

/** @type {import("esbuild").Plugin} */
const packedCatalog = {
  name: "packed-catalog",
  setup(plugin) {
    plugin.onResolve({ filter: /\/families\.ts$/ }, () => ({ path: join(ROOT, "src/cli/launch/packed-catalog.ts") }));
  },
};

/** `require` would also prepare each of Node's modules for `import`, which loads all that it exports lazily. */
const LAUNCHER = {
  minify: true,
  plugins: [onlyUsedFiles],
  banner: { js: "#!/usr/bin/env node\nrequire = process.getBuiltinModule;" },
};

/** Other steps write the declarations and the bytecode. */
function removeLeftovers() {
  for (const name of readdirSync(DIST, { recursive: true, encoding: "utf8" })) {
    const isOurs = /\.\w+$/.test(name) && !/^(?:types|bytecode)\b|\.tmp$/.test(name);
    if (isOurs && !written.has(join(DIST, name))) rmSync(join(DIST, name), { force: true });
  }
}

/**
 * Runs a source file's code in the build.
 * @param {string} entry
 * @returns {Promise<unknown>}
 */
async function imported(entry) {
  return import(`data:text/javascript,${encodeURIComponent(await bundle(entry, { format: "esm" }))}`);
}

async function hook() {
  write(
    "catalog.txt",
    packCatalog(await imported("src/catalog/families.ts"), await imported("src/text/fingerprint.ts")),
  );
  const code = await bundle("src/cli/launch/hook-exports.ts", {
    format: "esm",
    plugins: [packedCatalog, onlyUsedFiles],
  });
  for (const [name, text] of await hookFiles(code, await imported("src/cli/launch/chunks.ts"), DIST)) write(name, text);
}

await Promise.all([
  hook(),
  library(ROOT, outputsOf).then((files) => files.forEach(({ path, text }) => write(path, inAscii(text)))),
  playground(),
]);
write("warm-up.cjs", await bundle("src/cli/launch/warm-up.ts", { plugins: [onlyUsedFiles] }));
write("perm.cjs", await bundle("src/cli/launch/perm.ts", LAUNCHER), 0o755);
write("resident.pl", readFileSync(join(ROOT, "src/adapters/resident/client.pl"), "utf8"));
write("bundle.schema.json", readFileSync(join(ROOT, "src/interop/bundle/schema.generated.json"), "utf8"));
write("openapi.json", readFileSync(join(ROOT, "src/adapters/http/openapi.json"), "utf8"));
write("THIRD-PARTY-NOTICES.txt", licenceNotices(ROOT, [...inputs]));
removeLeftovers();
// For this checkout only: `files` in package.json leaves the bytecode out.
execFileSync(process.execPath, [join(DIST, "warm-up.cjs")], {
  stdio: "inherit",
  env: { ...process.env, NODE_OPTIONS: "" },
});
