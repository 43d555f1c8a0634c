// Lays the hook's pieces out in the files that src/cli/launch/load.ts reads: the chunks that src/cli/launch/chunks.ts
// describes, and one file with a small script for what remains of each source file.
import { createHash } from "node:crypto";
import { runInThisContext } from "node:vm";
import { transform } from "esbuild";
import { inAscii } from "./in-ascii.mjs";
import { link, piecesOf, usedBy } from "./pieces.mjs";

/**
 * @typedef {import("./pieces.mjs").Piece} Piece
 * @typedef {typeof import("../src/cli/launch/chunks.ts")} Chunks
 * @typedef {(number: number) => unknown} Get
 */

/** In characters, before minifying. */
const SMALL_HELPER = 1500;

/**
 * @param {string} bundle Of src/cli/launch/hook-exports.ts.
 * @param {unknown} chunks The exports of src/cli/launch/chunks.ts.
 * @param {string} dist It must hold the catalog.
 * @returns {Promise<[name: string, text: string][]>}
 */
export async function hookFiles(bundle, chunks, dist) {
  const layout = await layOut(piecesOf(bundle), /** @type {Chunks} */ (chunks), dist);
  const scripts = await Promise.all([...link(layout)].map(async ([id, code]) => ({ id, code: await minified(code) })));
  // With its `// ` and line break it is 64 bytes long, so that V8 finds the code after it aligned and need not copy it.
  const stamp = `// ${createHash("sha256").update(JSON.stringify(scripts)).digest("hex").slice(0, 60)}\n`;
  /** @type {[string, string][]} */
  const files = [];
  const offsets = [0];
  let rare = "";
  for (const { id, code } of scripts) {
    if (typeof id === "string") files.push([`${id}.chunk.js`, stamp + code]);
    else offsets.push((rare += code).length);
  }
  return [...files, ["rare-scripts.txt", `${stamp}${JSON.stringify(offsets)}\n${rare}`]];
}

/**
 * @param {Piece[]} pieces
 * @param {Chunks} chunks
 * @param {string} dist
 */
async function layOut(pieces, { CHUNKS, inSampleProject }, dist) {
  /**
   * @param {string | undefined} name
   * @returns {string[]} The chunk, then those that are loaded whenever it is.
   */
  const chainOf = (name) => (name === undefined ? [] : [name, ...chainOf(CHUNKS[name]?.within)]);
  /** @type {Map<Piece, string>} */
  const homes = new Map();
  const start = tracer(pieces, dist);
  await inSampleProject(dist, async (run) => {
    for (const [name, { calls = [], behind }] of Object.entries(CHUNKS)) {
      /** @type {Set<Piece>} */
      const used = new Set();
      for (const call of behind ? [] : calls) {
        // The first run compiles the policy, which is not what most calls do.
        await run(start(new Set()), call);
        await run(start(used), call);
      }
      for (const piece of used) {
        const earlier = chainOf(homes.get(piece));
        homes.set(piece, chainOf(name).find((one) => earlier.includes(one)) ?? name);
      }
      for (const piece of behind ? onlyBehind(behind, pieces) : []) homes.set(piece, homes.get(piece) ?? name);
    }
  });
  // No call should load a chunk for the sake of a small helper that it calls from outside.
  for (const [user, home] of [...homes])
    for (const entrance of usedBy(user)) {
      const name = homes.get(entrance);
      if (!chainOf(name).slice(1).includes(home)) continue;
      const helper = new Set([entrance]);
      for (const piece of helper) for (const used of usedBy(piece)) if (homes.get(used) === name) helper.add(used);
      if (sizeOf([...helper]) < SMALL_HELPER) for (const piece of helper) homes.set(piece, home);
    }
  /** @type {Map<string | number, Piece[]>} */
  const layout = new Map(Object.keys(CHUNKS).map((name) => [name, []]));
  const origins = [...new Set(pieces.filter((piece) => !homes.has(piece)).map(({ origin }) => origin))];
  origins.forEach((_, id) => layout.set(id, []));
  for (const piece of pieces) layout.get(homes.get(piece) ?? origins.indexOf(piece.origin))?.push(piece);
  return layout;
}

/**
 * Gives a function that starts the hook afresh, and notes each piece that it goes on to use.
 * @param {Piece[]} pieces
 * @param {string} dist
 */
function tracer(pieces, dist) {
  const scripts = link(new Map(pieces.map((piece, id) => [id, [piece]])));
  /** @type {((...args: unknown[]) => Get)[]} */
  const compiled = [];
  return (/** @type {Set<Piece>} */ used) => {
    /** @type {Get[]} */
    const loaded = [];
    const load = (/** @type {number} */ id) => {
      used.add(/** @type {Piece} */ (pieces[id]));
      const run = (compiled[id] ??= /** @type {() => Get} */ (runInThisContext(`(${scripts.get(id)})`)));
      return (loaded[id] ??= run(load, process.getBuiltinModule.bind(process), dist));
    };
    return /** @type {typeof import("../src/cli/launch/hook-exports.ts")} */ (load(0)(0));
  };
}

/**
 * The pieces that cannot be reached but through these files or packages.
 * @param {readonly string[]} origins
 * @param {Piece[]} pieces
 */
function onlyBehind(origins, pieces) {
  const missing = origins.find((one) => !pieces.some(({ origin }) => origin === one));
  if (missing) throw new Error(`A chunk is behind ${missing}, which is not in the hook.`);
  const reached = new Set(pieces.slice(0, 1));
  for (const piece of reached) for (const used of usedBy(piece)) if (!origins.includes(used.origin)) reached.add(used);
  const behind = new Set(pieces.filter(({ origin }) => origins.includes(origin)));
  for (const piece of behind) for (const used of usedBy(piece)) if (!reached.has(used)) behind.add(used);
  return behind;
}

/** @param {Piece[]} pieces */
function sizeOf(pieces) {
  return pieces.flatMap(({ code }) => code.filter((part) => typeof part === "string")).join("").length;
}

/** @param {string} script */
async function minified(script) {
  // The call keeps esbuild from dropping a function that nothing uses, and leaves it in parentheses.
  const { code } = await transform(`_(${script})`, { minify: true, target: "node20.19", legalComments: "none" });
  // It is read as Latin-1.
  return inAscii(code.slice(1));
}
