import {
  chmodSync,
  chownSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { posix } from "node:path";
import { absolute, isPrivate } from "../config/state-folders.ts";
import { codeOf, messageOf } from "../gate-error.ts";
import { exists, noted } from "./evidence.ts";
import { keeping } from "./kept.ts";

const MAX_BYTES = 64 * 1024 * 1024;
/** So that a FIFO in a file's place cannot hang the gate. */
const WITHOUT_WAITING = constants.O_RDONLY | constants.O_NONBLOCK;
const UTF8 = new TextDecoder("utf-8", { fatal: true });
const CAUSES: ReadonlyMap<unknown, string> = new Map([
  ["ENOENT", "it does not exist, or is a link to nothing"],
  ["EACCES", "permission is denied"],
  ["EPERM", "permission is denied"],
  ["EADDRINUSE", "it is in use"],
  ["EISDIR", "it is a folder"],
  ["ENXIO", "it is not a regular file, and nothing is at its other end"],
  ["ELOOP", "it is a loop of links"],
  ["ELOCKED", "another process holds its lock"],
  ["ENOTDIR", "it needs a folder where there is a file"],
  ["ERR_ENCODING_INVALID_ENCODED_DATA", "it is not UTF-8 text (save it as UTF-8)"],
]);

/** Drops a byte order mark, and throws on anything but UTF-8. */
export function decode(bytes: Uint8Array): string {
  return UTF8.decode(bytes);
}

/** Reads a regular file that `accepts` approves. */
export function readBytes(file: string, accepts?: (stats: Stats) => boolean): Buffer {
  return whileOpen(file, (descriptor, stats) => {
    requireSmall(stats);
    if (accepts?.(stats) === false) throw new Error("others can write to it");
    return readFileSync(descriptor);
  });
}

/** Bytes that are not UTF-8 are replaced. */
export function readAnyText(file: string): string {
  return whileOpen(file, (descriptor, stats) => {
    requireSmall(stats);
    return readFileSync(descriptor, "utf8");
  });
}

/** The same in one call, for what was just seen to be a regular file of a fit size. */
export function readSeenText(file: string): string {
  // Node takes a number for the flag, though its types do not say so.
  return readFileSync(file, { encoding: "utf8", flag: WITHOUT_WAITING as unknown as string });
}

function requireSmall({ size }: Stats): void {
  if (size > MAX_BYTES) throw new Error("it is larger than 64 MB");
}

function whileOpen<Content>(file: string, read: (descriptor: number, stats: Stats) => Content): Content {
  const descriptor = openSync(file, WITHOUT_WAITING);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    return read(descriptor, stats);
  } finally {
    closeSync(descriptor);
  }
}

export type PartReader = (position: number, length: number) => Buffer;

/** For a file of any size, of which only a few bytes are needed. */
export function readParts<Result>(file: string, use: (read: PartReader) => Result): Result {
  return whileOpen(file, (descriptor) =>
    use((position, length) => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
    }),
  );
}

export function readText(file: string): string {
  return decode(readBytes(file));
}

const keptText = keeping(readText, ({ length }) => length, MAX_BYTES);

/** For a file that is read again at each call. */
export function rereadText(file: string): string {
  return noted(keptText, file);
}

/** Reads what the gate itself stored, unless someone else could have written it. */
export function readPrivate(file: string): Buffer {
  return readBytes(file, isPrivate);
}

/** Says why a file could not be read or written, as a clause. */
export function causeOf(error: unknown): string {
  return CAUSES.get(codeOf(error)) ?? messageOf(error);
}

/** True only when nothing was ever put there. A link to nothing, or a folder that cannot be searched, is not absent. */
export function isAbsent(path: string): boolean {
  if (!noted(hasNoEntry, path)) return false;
  const parent = posix.dirname(path);
  return parent === path || exists(parent) || isAbsent(parent);
}

function hasNoEntry(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

/** Differs once another file has taken the path. Undefined when none is there, or it cannot be looked at. */
export function stampOf(path: string): string | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && `${stats.ino} ${stats.mtimeMs}`;
  } catch {
    return undefined;
  }
}

/** Follows links as far as the path exists. */
export function realPath(path: string): string {
  const parent = posix.dirname(path);
  if (exists(path)) return absolute(noted(withoutLinks, path));
  return parent === path || parent === "." ? path : posix.join(realPath(parent), posix.basename(path));
}

/**
 * For many paths that share folders, most of which are missing: nothing below a missing folder is looked for. It also
 * follows a link to nothing, since writing its target would fill the path.
 */
export function realPaths(): (path: string) => string {
  type Found = { readonly real: string; readonly isThere: boolean };
  const known = new Map<string, Found>();
  const find = (path: string): Found => {
    let found = known.get(path);
    if (found) return found;
    const parent = posix.dirname(path);
    if (parent === path || parent === ".") return { real: realPath(path), isThere: true };
    const above = find(parent);
    const target = above.isThere ? noted(targetOf, path) : undefined;
    // Stored before a link is followed, so that a loop of links ends here.
    known.set(path, (found = { real: posix.join(above.real, posix.basename(path)), isThere: target !== undefined }));
    // On other systems a name that is no link may still be spelled otherwise on the disk.
    if (target === undefined || (target === "" && process.platform === "linux")) return found;
    found = exists(path) ? { real: realPath(path), isThere: true } : find(absolute(target, above.real));
    known.set(path, found);
    return found;
  };
  return (path) => find(path).real;
}

function withoutLinks(path: string): string {
  return realpathSync.native(path);
}

/** Empty for what is no link, and undefined for what is missing or cannot be looked at. */
function targetOf(path: string): string | undefined {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && (stats.isSymbolicLink() ? readlinkSync(path) : "");
  } catch {
    return undefined;
  }
}

export interface Ownership {
  readonly mode: number;
  readonly gid?: number | undefined;
}

/** A name beside the file that nothing else has. */
export function draftOf(file: string): string {
  return `${file}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
}

/** Readers see the old content or the new, never a part. Without `ownership`, the file and new folders are private. A lock gives the `fence`. */
export function writeAtomically(
  file: string,
  content: string | Uint8Array,
  ownership?: Ownership,
  fence?: string,
): void {
  mkdirSync(posix.dirname(file), { recursive: true, mode: ownership === undefined ? 0o700 : 0o755 });
  const draft = draftOf(fence === undefined ? file : `${fence}/draft`);
  try {
    writeFileSync(draft, content, { flag: "wx", mode: 0o600, flush: ownership !== undefined });
    if (ownership !== undefined) {
      chmodSync(draft, ownership.mode);
      // Node 24.3 aborts on the -1 that would leave an id as it is.
      if (process.getuid?.() === 0 && ownership.gid !== undefined) chownSync(draft, 0, ownership.gid);
    }
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}
