import { existsSync, rmSync, statSync } from "node:fs";
import type { RuleIndex } from "../../engine/index/rule-index.ts";
import type { Program, Rule } from "../../program/program.ts";
import { fingerprint } from "../../text/fingerprint.ts";
import { BUILD_ID } from "../build-id.generated.ts";
import type { StateFolders } from "../config/state-folders.ts";
import { readBytes, readPrivate, writeAtomically } from "../disk/files.ts";
import type { CompiledLayer } from "../layers/compile-layer.ts";
import { requireProtected } from "../layers/protection.ts";
import type { LayerSource } from "../layers/sources.ts";

/** Entries share this many file names a layer, so the cache never needs pruning. */
const SLOTS = 251;

/**
 * The last compiled form of a layer, with the text it came from, for the caller to compare with the disk.
 * An entry is stored twice over: comparing the halves finds damage faster than any checksum that needs no module.
 */
export function readCached(layerSource: LayerSource, folders: StateFolders): CompiledLayer | undefined {
  // An absent layer has no entry, and an exception costs more than a look.
  if (!existsSync(entryFile(layerSource, folders))) return undefined;
  try {
    const bytes = readEntry(layerSource, folders);
    const entry = bytes.subarray(0, bytes.length / 2);
    if (!entry.equals(bytes.subarray(entry.length))) return undefined;
    const expected = header(layerSource, folders);
    const start = Buffer.byteLength(expected);
    if (entry.toString("utf8", 0, start) !== expected) return undefined;
    return { ...unpack(entry.subarray(start)), serial: layerSource.release?.serial };
  } catch {
    return undefined;
  }
}

export function writeCached(layerSource: LayerSource, folders: StateFolders, layer: CompiledLayer): void {
  try {
    writeAtomically(entryFile(layerSource, folders), entryOf(layerSource, folders, layer));
  } catch {
    // The next process compiles again, which only costs time.
  }
}

/** For a layer that is gone, so that the next process does not wait for it to come back. */
export function removeCached(layerSource: LayerSource, folders: StateFolders): void {
  try {
    rmSync(entryFile(layerSource, folders), { force: true });
  } catch {
    // That only costs time.
  }
}

/** An entry holds the text of its sources, so it is no easier to read than they are. */
export function writeManaged(layerSource: LayerSource, folders: StateFolders, layer: CompiledLayer): void {
  const sources = [...layer.roots, ...layer.used].map(({ file }) => statSync(file));
  const [gid, ...otherGroups] = new Set(sources.filter(({ mode }) => (mode & 0o004) === 0).map(({ gid }) => gid));
  const mode = sources.reduce((shared, { mode }) => shared & mode, otherGroups.length > 0 ? 0o600 : 0o644);
  writeAtomically(entryFile(layerSource, folders), entryOf(layerSource, folders, layer), { mode, gid });
}

function readEntry(layerSource: LayerSource, folders: StateFolders): Buffer {
  const file = entryFile(layerSource, folders);
  if (layerSource.name !== "managed") return readPrivate(file);
  requireProtected(file, folders);
  return readBytes(file);
}

function entryOf(layerSource: LayerSource, folders: StateFolders, layer: CompiledLayer): string {
  return `${header(layerSource, folders)}${pack(layer)}`.repeat(2);
}

/** The first line of an entry. The lines after it are read only on need: a rule each, the `never`s, and the tests. */
interface Head extends Pick<CompiledLayer, "roots" | "used" | "sha256"> {
  readonly program: Omit<Program, "rules" | "invariants" | "tests">;
  readonly index: RuleIndex;
  /** Where each of those lines ends, in bytes from the end of this one. */
  readonly ends: readonly number[];
}

function pack({
  program: { rules, invariants, tests, ...program },
  indexed,
  roots,
  used,
  sha256,
}: CompiledLayer): string {
  const lines = [...rules, invariants ?? null, tests].map((part) => `${JSON.stringify(part)}\n`);
  let end = 0;
  const ends = lines.map((line) => (end += Buffer.byteLength(line)));
  const head: Head = { program, index: indexed.index, roots, used, sha256, ends };
  return `${JSON.stringify(head)}\n${lines.join("")}`;
}

function unpack(entry: Buffer): CompiledLayer {
  const start = entry.indexOf(10) + 1;
  const { program, index, roots, used, sha256, ends } = JSON.parse(entry.toString("utf8", 0, start)) as Head;
  const line = (at: number): unknown =>
    JSON.parse(entry.toString("utf8", start + (ends[at - 1] ?? 0), start + (ends[at] ?? 0)));
  const rule = (at: number): Rule => line(at) as Rule;
  const whole: Program = {
    ...program,
    get rules() {
      return ends.slice(2).map((_, at) => rule(at));
    },
    get invariants() {
      return (line(ends.length - 2) as Program["invariants"] | null) ?? undefined;
    },
    get tests() {
      return line(ends.length - 1) as Program["tests"];
    },
  };
  return { program: whole, indexed: { index, rule }, roots, used, sha256 };
}

/** Everything but the sources that the compiled form depends on. `home` decides what `use "~/…"` means, and `paths` tell the layers of one slot apart. */
function header({ name, paths }: LayerSource, { home }: StateFolders): string {
  return `dotperm cache 1 ${BUILD_ID} ${JSON.stringify(name === "managed" ? null : [home, paths])}\n`;
}

/** The managed layer's is beside its files: in the user's cache, the user could forge it. Each release has its own. */
export function entryFile({ name, paths, observed, release }: LayerSource, { cache, managed }: StateFolders): string {
  const trial = observed ? "-trial" : "";
  if (name === "managed") return `${release?.folder ?? `${managed}/compiled`}${trial}.cache`;
  return `${cache}/${name}${trial}-${fingerprint(paths.join("\0")) % SLOTS}`;
}
