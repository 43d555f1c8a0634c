import { ANY, FOLDERS, hasHole, hasOpenHole, knownParts, startsOpen } from "../../text/holes.ts";
import { hasStart } from "../../text/starts.ts";
import { namesKey, registryPath } from "./windows.ts";

const DRIVE = /^[a-z]:(?:[\\/]|$)/i;
// Git Bash, Cygwin and WSL each have their own spelling of a drive, and Windows has its long form.
const DRIVE_FORM = /^(?:\/\/[?.]\/([a-z]):|\/(?:cygdrive\/|mnt\/)?([a-z])|([a-z]):)(?=\/|$)/i;
const OWN_SHARE = /^\/\/(?:localhost|127\.0\.0\.1)\/([a-z])\$/i;
const UNTIDY = /\/\.{0,2}(?:\/|$)/;

export function isWindowsPath(path: string): boolean {
  return DRIVE.test(path) || path.startsWith("\\\\");
}

/** Joins a path to its folder, but leaves `..` alone: what that means depends on links. */
export function absolutePath(path: string, cwd: string, windows: boolean): string {
  if (windows) return absoluteWindowsPath(path, cwd);
  return path.startsWith("/") || startsOpen(path) ? path : `${cwd}/${path}`;
}

function absoluteWindowsPath(typed: string, cwd: string): string {
  if (namesKey(typed)) return registryPath(typed);
  // Windows drops a name's final dots and spaces, and `::$DATA` names the file itself.
  const file = typed.replace(/::\$DATA$/i, "");
  const relativeTo = /^[a-z]:(?=[^\\/])/i.exec(file)?.[0].toUpperCase() ?? "";
  const path = file.slice(relativeTo.length).split(/[\\/]/).map(withoutFinalDots).join("/");
  if (relativeTo) return `${cwd.startsWith(relativeTo) ? cwd : ANY}/${path}`;
  const drive = DRIVE_FORM.exec(path.replace(OWN_SHARE, "/$1"));
  if (drive) return `${(drive[1] ?? drive[2] ?? drive[3] ?? "").toUpperCase()}:/${drive.input.slice(drive[0].length)}`;
  // Git Bash has a root of its own, but with a backslash, or for the users' folder, the drive's is meant.
  if (/^\\(?!\\)|^\/users\//i.test(typed) && DRIVE.test(cwd)) return cwd.slice(0, 2) + path;
  return path.startsWith("/") || startsOpen(path) ? path : `${cwd}/${path}`;
}

function withoutFinalDots(name: string): string {
  let end = name.length;
  while (end > 0 && (name[end - 1] === "." || name[end - 1] === " ")) end--;
  return end === 0 ? name : name.slice(0, end);
}

export function isTidy(path: string): boolean {
  return !UNTIDY.test(path);
}

/** Removes `.`, `..` and spare slashes from an absolute path. */
export function normalisePath(path: string): string {
  if (isTidy(path)) return path;
  const rest = path.split("/");
  let root = rest.shift() ?? "";
  const names: string[] = [];
  for (const name of rest) {
    if (name === "..") {
      // What a hole stood for may have been several names, or none, so the rest could start anywhere.
      const left = names.pop() ?? "";
      if (hasOpenHole(left) || left === FOLDERS) [root, names.length] = [ANY, 0];
    } else if (name !== "" && name !== ".") names.push(name);
  }
  return names.length === 0 ? root || "/" : `${root}/${names.join("/")}`;
}

export function resolvePath(path: string, cwd: string, windows: boolean): string {
  return normalisePath(absolutePath(path, cwd, windows));
}

/** Whether a normalised path is the folder or lies below it, going by their text. */
export function isInside(path: string, folder: string): boolean {
  return (path.length === folder.length || path[folder.length] === "/" || folder === "/") && hasStart(path, folder);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function parentOf(path: string): string {
  const at = path.lastIndexOf("/");
  return at < 0 ? path : path.slice(0, at) || "/";
}

export function childOf(folder: string, name: string): string {
  return folder === "/" ? `/${name}` : `${folder}/${name}`;
}

export function expandHome(path: string, home: string): string {
  return /^~(?:[\\/]|$)/.test(path) ? home + path.slice(1) : path;
}

/** A disk that ignores case, as on macOS, also takes both spellings of an accented letter for one. */
export function foldCase(path: string): string {
  return path.normalize("NFC").toLowerCase();
}

export function fileUrlPath(url: string): string {
  const path = url.replace(/^file:(?:\/\/[^/]*)?/i, "").replace(/^\/(?=[a-z]:)/i, "");
  return path.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

/** A path as a tool takes it: known in full, from home with `~`, or as a `file:` URL. */
export function inputPath(text: string, home: string): string {
  const known = hasHole(text) ? knownParts(text).join("\ufffd") : text;
  return /^file:\//i.test(known) ? fileUrlPath(known) : expandHome(known, home);
}

/** Names for what a process already has open. Using one touches no file. */
const DESCRIPTOR = /^\/(?:dev\/(?:null|tty|std(?:in|out|err)|fd\/\d+)|proc\/self\/fd\/\d+)$/;

export function isDescriptor(path: string): boolean {
  return (path[1] === "d" || path[1] === "p") && DESCRIPTOR.test(path);
}
