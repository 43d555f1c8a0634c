// The packages that a project's manifests and lock files name.
import type { Registry } from "../../catalog/table.ts";
import type { FileView } from "../../program/call.ts";
import { ANY, hasHole } from "../../text/holes.ts";
import type { ListedPackages } from "../action.ts";
import type { Folders } from "../paths/folders.ts";
import { gitStateOf } from "../paths/git-state.ts";
import { realPath } from "../paths/real-path.ts";
import { baseName, childOf, isInside, parentOf, resolvePath } from "../paths/resolve.ts";
import { FILES, isMember, isName, REQUIREMENTS, type Format } from "./manifest-formats.ts";
import { usualPackageName } from "./specs.ts";

/** These also name the packages that other packages need, and those of every workspace. */
const LOCK_FILE = /(?:\.lock|-lock\.\w+|-shrinkwrap\.json)$/;
const MAX_FOLDERS = 2000;

export type Manifest = [path: string, format: Format];

export function hasManifests(registry: Registry): boolean {
  return registry in FILES;
}

/** The working folder and those above it, as far as the project's root. */
export function foldersUp(cwd: string, { project }: Folders): string[] {
  const found = [cwd];
  for (let folder = cwd; folder !== project && isInside(folder, project) && parentOf(folder) !== folder;)
    found.push((folder = parentOf(folder)));
  return found;
}

/** Where a package manager that works in this folder may find a manifest or a lock file. */
export function manifestsFor(registry: Registry, cwd: string, folders: Folders): Manifest[] {
  return foldersUp(cwd, folders).flatMap((folder) => manifestsIn(folder, registry, folders));
}

function manifestsIn(folder: string, registry: Registry, { files }: Folders): Manifest[] {
  return Object.entries(FILES[registry] ?? {}).flatMap(([name, format]) =>
    namesLike(name, folder, files).map((one): Manifest => [childOf(folder, one), format]),
  );
}

/** A list such as `pip install -r` takes. */
export function listAt(path: string, registry: Registry): Manifest {
  return [path, FILES[registry]?.[baseName(path)] ?? REQUIREMENTS];
}

function namesLike(name: string, folder: string, files: FileView | undefined): string[] {
  if (!name.startsWith("*")) return [name];
  const entries = hasHole(folder) ? [] : (files?.list(folder) ?? []);
  return entries.map((entry) => entry.name).filter((one) => one.endsWith(name.slice(1)));
}

const entriesRead = new WeakMap<FileView, Map<string, { text: string; entries: ReadonlySet<string> }>>();

/** Undefined if a file that could name the package cannot be read. */
export function isNamedInManifests(
  name: string,
  registry: Registry,
  cwd: string,
  folders: Folders,
  inHead = false,
): boolean | undefined {
  const { files } = folders;
  if (!hasManifests(registry)) return false;
  if (!files || hasHole(cwd) || hasHole(name)) return undefined;
  // A Go package is named by the module that holds it.
  const wanted = registry === "go" ? name.split("/").map((_, at, all) => all.slice(0, at + 1).join("/")) : [name];
  let isComplete = true;
  for (const [path, format] of manifestsFor(registry, cwd, folders)) {
    const names = (inHead ? entriesInHead : entriesOnDisk)([path, format], registry, folders);
    if (wanted.some((one) => names.has(one))) return true;
    isComplete &&= !names.has(ANY);
  }
  return isComplete ? false : undefined;
}

/** What a command that names no package would fetch. */
export function listedInManifests(registry: Registry, cwd: string, folders: Folders): ListedPackages {
  const { files } = folders;
  if (!files || hasHole(cwd)) return { names: files ? [ANY] : [], isLocked: false };
  const wanted: string[] = [];
  const locked = new Set<string>();
  for (const [path, format] of manifestsFor(registry, cwd, folders)) {
    const isLock = isLockFile(path) || registry === "go";
    for (const name of [...entriesOnDisk([path, format], registry, folders)].filter(isName)) {
      if (isLock) locked.add(name);
      else wanted.push(name);
    }
  }
  // A lock file that lacks one of the manifest's packages also lacks what that one brings.
  const unlocked = wanted.filter((name) => !locked.has(name));
  return { names: [...unlocked, ...locked], isLocked: locked.size > 0 && unlocked.length === 0 };
}

/** The packages in a list, and in those that it brings in. */
export function namesInList(list: Manifest, registry: Registry, folders: Folders): string[] {
  return withMembers([list], registry, folders)
    .flatMap((one) => [...entriesOnDisk(one, registry, folders)])
    .filter(isName);
}

/** These without the lock files, and the manifests that they bring in. A hole stands for those past the limit. */
export function withMembers(start: readonly Manifest[], registry: Registry, folders: Folders): Manifest[] {
  const { files, windows } = folders;
  const found = new Map<string, Format>();
  const add = (all: readonly Manifest[]): void => {
    for (const [path, format] of all) if (!isLockFile(path) && !found.has(path)) found.set(path, format);
  };
  let left = MAX_FOLDERS;
  const fitting = (from: string, [name, ...rest]: readonly string[]): string[] => {
    if (--left < 0) return [];
    if (name === undefined) return [from];
    // Any pattern is taken for a `*`.
    if (!/[*?[{]/.test(name)) return fitting(resolvePath(name, from, windows), rest);
    const below = (files?.list(from) ?? []).filter(
      (one) => one.kind !== "file" && !/^\.|^node_modules$/.test(one.name),
    );
    const deeper = below.flatMap((one) => fitting(childOf(from, one.name), name === "**" ? [name, ...rest] : rest));
    return name === "**" ? [...fitting(from, rest), ...deeper] : deeper;
  };
  add(start);
  for (const manifest of found) {
    for (const entry of entriesOnDisk(manifest, registry, folders)) {
      if (!isMember(entry) || entry.startsWith("./!")) continue;
      const from = entry.startsWith(".//") ? "/" : parentOf(manifest[0]);
      for (const path of fitting(from, entry.split("/").filter(Boolean)))
        add(files?.kind(path) === "file" ? [[path, manifest[1]]] : manifestsIn(path, registry, folders));
    }
  }
  return left < 0 ? [...found, [ANY, REQUIREMENTS]] : [...found];
}

/**
 * What new or changed manifests name, and the committed ones do not. `isSure` is false if one of those cannot be read.
 * A lock file adds nothing, since an approved package brings others into it.
 */
export function addedPackages(
  manifests: readonly Manifest[],
  registry: Registry,
  cwd: string,
  folders: Folders,
): { names: string[]; isSure: boolean } {
  const wanted = manifests.flatMap((one) => {
    const entries = entriesOnDisk(one, registry, folders);
    return entries.size === 0 || gitStateOf(one[0], folders) === "committed" ? [] : [...entries];
  });
  const names = new Set(wanted.filter((entry) => !isMember(entry)));
  let isSure = true;
  for (const one of names.size === 0 ? [] : [...manifests, ...manifestsFor(registry, cwd, folders)]) {
    if (names.size === 0) break;
    for (const entry of entriesInHead(one, registry, folders)) {
      if (entry === ANY) isSure = false;
      else names.delete(entry);
    }
  }
  // An address may hold a login.
  return { names: [...names].map((name) => name.replace(/(?<=:\/\/)[^/]*@|\?.*/g, "")), isSure };
}

/** A file that cannot be read may name anything. */
export function entriesOnDisk([path, format]: Manifest, registry: Registry, { files }: Folders): ReadonlySet<string> {
  if (!files) return new Set();
  const text = hasHole(path) ? undefined : files.read(path);
  if (text === undefined) return new Set(hasHole(path) || files.kind(path) !== undefined ? [ANY] : []);
  const known = entriesRead.get(files) ?? new Map<string, { text: string; entries: ReadonlySet<string> }>();
  entriesRead.set(files, known);
  const last = known.get(path);
  if (last?.text === text) return last.entries;
  const entries = entriesOf(text, format, registry);
  known.set(path, { text, entries });
  return entries;
}

function entriesInHead([path, format]: Manifest, registry: Registry, folders: Folders): ReadonlySet<string> {
  const { files } = folders;
  const real = realPath(path, folders, true);
  if (hasHole(real)) return new Set([ANY]);
  if (files?.kind(real) === undefined || files.committed?.(real) === false) return new Set();
  if (gitStateOf(real, folders) === "committed") return entriesOnDisk([path, format], registry, folders);
  const text = files.committedText?.(real);
  return text === undefined ? new Set([ANY]) : entriesOf(text, format, registry);
}

function entriesOf(text: string, format: Format, registry: Registry): Set<string> {
  // pip also reads UTF-16.
  const entries = text.includes("\0") ? [ANY] : format.entries(text.replace(/^\uFEFF/, ""));
  return new Set(entries.map((one) => (isName(one) ? usualPackageName(one, registry) : one)));
}

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(path);
}

/** What kind of manifest or lock file this is, by its name. */
export function manifestAt(path: string): { registry: Registry; format: Format } | undefined {
  const name = baseName(path);
  for (const [registry, formats] of Object.entries(FILES)) {
    for (const [pattern, format] of Object.entries(formats)) {
      if (pattern.startsWith("*") ? name.endsWith(pattern.slice(1)) : name === pattern)
        return { registry: registry as Registry, format };
    }
  }
  const isList = /requirements[^/]*(?:\/[^/]+)?\.(?:txt|in)$/.test(path);
  return isList ? { registry: "pypi", format: REQUIREMENTS } : undefined;
}

/** Whether a path of which only the end is known may be a manifest's. */
export function mayEndManifest(end: string): boolean {
  const names = Object.values(FILES).flatMap((formats) => Object.keys(formats));
  return manifestAt(end) !== undefined || names.some((name) => name.endsWith(end));
}

/** The part of a manifest or lock file that names packages, for the audit log. */
export function manifestLines(text: string, path: string): string | undefined {
  return manifestAt(path)?.format.kept(text.replace(/^\uFEFF/, ""));
}
