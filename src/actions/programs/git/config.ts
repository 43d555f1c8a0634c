import { hasHole } from "../../../text/holes.ts";
import type { Folders } from "../../paths/folders.ts";
import { Glob } from "../../paths/glob.ts";
import { commonFolderOf, gitFolderOf, repositoryOf } from "../../paths/repository.ts";
import { realPath } from "../../paths/real-path.ts";
import { absolutePath, childOf, expandHome, isInside, parentOf, resolvePath } from "../../paths/resolve.ts";
import { parseSettings, type Setting } from "./config-syntax.ts";

/** Values by key, such as `remote.origin.url`, in the order that git reads them. */
export type GitConfig = ReadonlyMap<string, readonly string[]>;

/** What git reads from its files of settings. */
export interface StoredConfig {
  readonly config: GitConfig;
  readonly paths: readonly string[];
  /** A file is there but cannot be read, or it cannot be told whether one counts. */
  readonly isPartial: boolean;
}

/** What picks the files, apart from the folder. */
export interface ConfigChoice {
  /** The system's files and the user's. */
  readonly outer: readonly string[];
  /** The branch, if the call may have changed it. */
  readonly branch: string | undefined;
  /** The URLs of the remotes that the call adds. */
  readonly urls: readonly string[];
}

/** The sections that say what a command runs, and where to. */
export const DECISIVE_KEY = /^(?:alias|remote|branch|push|url|include(?:if)?)\./i;
export const REMOTE_URL = /^remote\..*\.url$/is;
/** Another account's home, or the place where git is installed. */
const UNKNOWN_START = /^(?:~[^/]|%\(prefix\))/;
/** Past so many files, as in a loop of includes, the settings count as unread. */
const MAX_FILES = 36;

/** By text. The next call mostly finds the same files. */
const parsed = new Map<string, readonly Setting[]>();
/** Each call has folders of its own, and its commands mostly share their settings. */
const readInCall = new WeakMap<Folders, Map<string, StoredConfig>>();

/** The folder that holds the `HEAD` of a work tree, or of a bare repository. */
function gitFolder(cwd: string, folders: Folders): string | undefined {
  const { files, windows, project } = folders;
  // Git looks upwards from where a link leads, which may be inside another repository.
  const real = cwd === project ? cwd : realPath(cwd, folders, true);
  if (!files || hasHole(real)) return undefined;
  const repository = repositoryOf(real, files);
  if (repository !== undefined) return gitFolderOf(repository, files, windows);
  return files.kind(childOf(real, "HEAD")) === "file" ? real : undefined;
}

export function checkedOutBranch(cwd: string, folders: Folders): string | undefined {
  const folder = gitFolder(cwd, folders);
  const head = folder === undefined ? undefined : folders.files?.read(`${folder}/HEAD`);
  const branch = head === undefined ? undefined : (/^ref: refs\/heads\/(.*)/.exec(head)?.[1] ?? "HEAD");
  // With reftables, `HEAD` holds only this placeholder.
  return branch === ".invalid" ? undefined : branch;
}

/** The commit that a ref such as `refs/heads/main` names, if a loose or packed ref says so. */
export function tipOf(ref: string, cwd: string, folders: Folders): string | undefined {
  const { files, windows } = folders;
  const folder = gitFolder(cwd, folders);
  if (!files || folder === undefined) return undefined;
  const common = commonFolderOf(folder, files, windows);
  const line =
    files.kind(`${common}/${ref}`) === undefined
      ? files
          .read(`${common}/packed-refs`)
          ?.split("\n")
          .find((one) => one.endsWith(` ${ref}`))
      : files.read(`${common}/${ref}`);
  return /^[\da-f]{40,}/.exec(line ?? "")?.[0];
}

export function readGitConfig(cwd: string, folders: Folders, choice: ConfigChoice): StoredConfig {
  if (!folders.files) return { config: new Map(), paths: [], isPartial: false };
  const known = readInCall.get(folders) ?? new Map<string, StoredConfig>();
  const key = JSON.stringify([cwd, choice]);
  const stored = known.get(key) ?? readFiles(cwd, folders, choice);
  readInCall.set(folders, known.set(key, stored));
  return stored;
}

function readFiles(cwd: string, folders: Folders, { outer, branch, urls }: ConfigChoice): StoredConfig {
  const { files, home, windows } = folders;
  const git = gitFolder(cwd, folders);
  let paths: string[] = [];
  let isPartial = false;
  /** Git gathers these first, from the files that no condition on them includes. */
  let allUrls: readonly string[] | undefined;
  let needsUrls = false as boolean;

  const real = (path: string): string => realPath(path, folders, true);
  const included = (typed: string, from: string): Setting[] => {
    isPartial ||= UNKNOWN_START.test(typed);
    // A `..` goes up from where a link leads.
    const up = typed.lastIndexOf("../") + 3;
    const folder =
      up < 3 ? undefined : real(absolutePath(expandHome(typed.slice(0, up), home), parentOf(from), windows));
    if (folder !== undefined) return settingsOf(resolvePath(typed.slice(up), folder, windows));
    return settingsOf(resolvePath(expandHome(typed, home), parentOf(from), windows));
  };
  const holds = (condition: string, from: string): boolean | undefined => {
    const [, kind, typed = ""] = /^(gitdir(?:\/i)?|onbranch|hasconfig:remote\.\*\.url):(.*)/s.exec(condition) ?? [];
    // A later git may know it.
    if (kind === undefined || typed.includes("[[:") || UNKNOWN_START.test(typed)) return undefined;
    if (kind.startsWith("hasconfig")) {
      needsUrls = true;
      return allUrls ? fitsAny(typed, allUrls) : false;
    }
    if (git === undefined) return false;
    const below = typed.endsWith("/") ? "/**" : "";
    if (kind === "onbranch") {
      const name = branch ?? checkedOutBranch(cwd, folders);
      return name === undefined ? undefined : name !== "HEAD" && fitsAny(typed + (below && "**/*"), [name]);
    }
    const fold = (one: string): string => (kind === "gitdir" ? one : one.toLowerCase());
    const start = /^(?:[~.]?|\w:)\//.test(typed)
      ? resolvePath(expandHome(typed, real(home)), parentOf(real(from)), windows)
      : `**/${typed.replace(/\/$/, "")}`;
    return fitsAny(fold(below ? childOf(start, "**") : start), [git, real(git)].map(fold));
  };
  const settingsOf = (path: string): Setting[] => {
    const text = paths.push(path) > MAX_FILES || hasHole(path) ? undefined : files?.read(path);
    if (text === undefined) {
      isPartial ||= !hasHole(path) && files?.kind(path) !== undefined && files.kind(real(path)) === "file";
      return [];
    }
    return settingsIn(text).flatMap((setting) => {
      const [isInclude, condition] = /^include(?:if\.(.*))?\.path$/s.exec(setting[0]) ?? [];
      if (!isInclude) return [setting];
      const isMet = condition === undefined || holds(condition, path);
      const more = isMet === false ? [] : included(setting[1], path);
      isPartial ||= isMet === undefined && more.some(([key]) => DECISIVE_KEY.test(key));
      return more;
    });
  };
  const readAll = (): Setting[] => {
    paths = [];
    const settings = outer.flatMap(settingsOf);
    if (!files || git === undefined) return settings;
    const own = settingsOf(`${commonFolderOf(git, files, windows)}/config`);
    const hasMore = own.some(([key, value]) => key === "extensions.worktreeconfig" && value !== "false");
    return [...settings, ...own, ...(hasMore ? settingsOf(`${git}/config.worktree`) : [])];
  };

  let settings = readAll();
  if (needsUrls) {
    allUrls = [...urls, ...settings.flatMap(([key, value]) => (REMOTE_URL.test(key) ? value : []))];
    settings = readAll();
  }
  return { config: withSettings(new Map(), settings), paths, isPartial };
}

/** Undefined if that rests on a hole. */
function fitsAny(pattern: string, texts: readonly string[]): boolean | undefined {
  const glob = new Glob(pattern, "path");
  return texts.some((text) => glob.matches(text)) || (texts.some(hasHole) ? undefined : false);
}

function settingsIn(text: string): readonly Setting[] {
  const settings = parsed.get(text) ?? parseSettings(text);
  if (parsed.size >= MAX_FILES) parsed.clear();
  parsed.set(text, settings);
  return settings;
}

/** A clone may hold a bare repository as ordinary files. Git obeys its settings there, and those can name a command. */
export function isInEmbeddedRepository(cwd: string, folders: Folders): boolean {
  const { files } = folders;
  if (!files || hasHole(cwd) || cwd === folders.project) return false;
  const real = realPath(cwd, folders, true);
  const top = repositoryOf(real, files) ?? folders.project;
  for (let folder = real; folder !== top && isInside(folder, top); folder = parentOf(folder)) {
    if (isInside(folder, `${top}/.git`)) continue;
    if (files.kind(`${folder}/HEAD`) !== undefined) return true;
  }
  return false;
}

/** The repository's own file alone. Undefined if it cannot be read. */
export function readOwnGitConfig(cwd: string, folders: Folders): GitConfig | undefined {
  const { files, windows } = folders;
  const folder = gitFolder(cwd, folders);
  const text = folder === undefined ? undefined : files?.read(`${commonFolderOf(folder, files, windows)}/config`);
  return text === undefined ? undefined : withSettings(new Map(), settingsIn(text));
}

/** Only a key's middle part keeps its case. */
export function withSettings(base: GitConfig, settings: readonly Setting[]): GitConfig {
  if (settings.length === 0) return base;
  const config = new Map([...base].map(([key, values]) => [key, [...values]]));
  for (const [key, value] of settings) {
    const name = key.replace(/^[^.]*/, (part) => part.toLowerCase());
    const usual = name.slice(0, name.lastIndexOf(".")) + name.slice(name.lastIndexOf(".")).toLowerCase();
    if (!config.get(usual)?.push(value)) config.set(usual, [value]);
  }
  return config;
}
