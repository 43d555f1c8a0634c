import { ANY, hasHole } from "../../text/holes.ts";
import type { Folders } from "./folders.ts";
import { absolutePath, childOf, isTidy, parentOf } from "./resolve.ts";
import { isRegistryPath } from "./windows.ts";

/** Linux gives up after this many too. */
const MAX_LINKS = 40;
/** The quick way hashes each start of a path, so its time grows with the square of the length. */
const MAX_QUICK_LENGTH = 1024;
/** Links that lead somewhere else for each process that looks. */
const PER_PROCESS = /^\/(?:proc\/(?:thread-)?self|dev\/(?:fd|std(?:in|out|err)))$/;

/** Follows the links in an absolute path as far as it exists. Where a loop of links leads is unknown. */
export function realPath(path: string, folders: Folders, followLast: boolean): string {
  const files = folders.files;
  if (isOwnRealPath(path, folders) || (isRegistryPath(path) && isTidy(path))) return path;
  const rest = path.split("/").reverse();
  let real = rest.pop() || "/";
  /** How many of the last names of `real` are not on the disk. */
  let missing = hasHole(real) ? Infinity : 0;
  let links = 0;
  for (let name = rest.pop(); name !== undefined; name = rest.pop()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (hasHole(real)) return ANY;
      real = parentOf(real);
      if (missing > 0) missing--;
      continue;
    }
    const child = childOf(real, name);
    const kind = missing > 0 || hasHole(name) || PER_PROCESS.test(child) ? undefined : files?.kind(child);
    if (kind !== "link" || (!followLast && rest.length === 0)) {
      if (kind === undefined) missing++;
      real = child;
      continue;
    }
    const target = files?.target(child);
    if (target === undefined || ++links > MAX_LINKS) return ANY;
    rest.push(...absolutePath(target, real, folders.windows).split("/").reverse());
    real = rest.pop() || "/";
  }
  return real;
}

/** True of nearly every path, and quicker to see than to take it apart. */
function isOwnRealPath(path: string, { files, unlinked }: Folders): boolean {
  if (unlinked?.has(path)) return true;
  if (path.length > MAX_QUICK_LENGTH || !path.startsWith("/") || !isTidy(path) || hasHole(path)) return false;
  let end = unlinked ? path.lastIndexOf("/") : 0;
  while (end > 0 && !unlinked?.has(path.slice(0, end))) end = path.lastIndexOf("/", end - 1);
  while (end >= 0) {
    end = path.indexOf("/", end + 1);
    const start = end < 0 ? path : path.slice(0, end);
    const kind = PER_PROCESS.test(start) ? undefined : files?.kind(start);
    if (kind === "link") return false;
    if (kind === undefined) break;
    unlinked?.add(start);
  }
  return true;
}
