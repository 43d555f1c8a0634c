import { ANY, hasHole } from "../../../text/holes.ts";
import type { RunAction } from "../../action.ts";
import { gitVariables } from "../../environment.ts";
import { remoteLocation } from "../../network/address.ts";
import type { Folders } from "../../paths/folders.ts";
import { resolvePath } from "../../paths/resolve.ts";
import type { Setting } from "./config-syntax.ts";
import { checkedOutBranch, DECISIVE_KEY, readGitConfig, REMOTE_URL, withSettings } from "./config.ts";
import type { GitConfig, StoredConfig } from "./config.ts";
import { variableOf } from "../../command/variables.ts";
import { usesOf, type Use } from "../../command/uses.ts";

/** What a call's earlier git commands changed. */
export interface GitChanges {
  /** The last change of branch, with the id of its `ChangeAttempt`. */
  readonly switched?: { readonly branch: string; readonly cwd: string; readonly id: string };
  readonly settings?: readonly Setting[];
}

const MAX_INHERITED = 100;

/** The settings that a git command would see. */
export function configOf(action: RunAction, folders: Folders): GitConfig {
  const given = givenSettings(action, folders);
  return withSettings(storedConfigOf(action, folders, given).config, given);
}

export function storedConfigOf(
  action: RunAction,
  folders: Folders,
  given = givenSettings(action, folders),
): StoredConfig {
  const { cwd, env, earlier } = action;
  // A variable whose value is not known withholds the `allow`, and the usual file is then the best guess.
  const named = (name: string): string | undefined => {
    const value = variableOf(action, name, folders);
    return value && !hasHole(value) ? resolvePath(value, cwd, folders.windows) : undefined;
  };
  const home = (env.has("HOME") && named("HOME")) || folders.home;
  const global = named("GIT_CONFIG_GLOBAL");
  const user = global
    ? [global]
    : [`${named("XDG_CONFIG_HOME") ?? `${home}/.config`}/git/config`, `${home}/.gitconfig`];
  const hasSystem = !/^(?:1|true|yes|on)$/i.test(variableOf(action, "GIT_CONFIG_NOSYSTEM", folders) ?? "");
  return readGitConfig(cwd, folders, {
    outer: hasSystem ? [named("GIT_CONFIG_SYSTEM") ?? "/etc/gitconfig", ...user] : user,
    branch: earlier.git?.switched && currentBranch(action, folders),
    urls: given.flatMap(([key, value]) => (REMOTE_URL.test(key) ? value : [])),
  });
}

/** Those of `GIT_CONFIG_COUNT`. Only the values that decide something are asked for, since others may be tokens. */
function inheritedSettings(action: RunAction, folders: Folders): Setting[] {
  if (!folders.files || action.env.has("GIT_CONFIG_COUNT")) return [];
  const count = Number(variableOf(action, "GIT_CONFIG_COUNT", folders)) || 0;
  if (count > MAX_INHERITED) return [[ANY, ANY]];
  return Array.from({ length: count }, (_, at) => variableOf(action, `GIT_CONFIG_KEY_${at}`, folders) ?? "").flatMap(
    (key, at): Setting[] =>
      hasHole(key) || DECISIVE_KEY.test(key)
        ? [[key, variableOf(action, `GIT_CONFIG_VALUE_${at}`, folders) ?? ""]]
        : [],
  );
}

/** Whether git may be given settings beyond those that `configOf` has. */
export function hasUnseenSettings(action: RunAction, folders: Folders): boolean {
  const given = givenSettings(action, folders);
  return (
    storedConfigOf(action, folders, given).isPartial ||
    given.some(([key]) => key === ANY || /^include/i.test(key)) ||
    // Git passes the values of `-c` to its children in this one, tokens and all.
    Boolean(folders.files?.variableNames?.("GIT_CONFIG_PARAMETERS")?.length)
  );
}

function givenSettings(action: RunAction, folders: Folders): Setting[] {
  const { line, env, earlier } = action;
  const settings = [...(earlier.git?.settings ?? []), ...inheritedSettings(action, folders)];
  for (const [name, key] of gitVariables(env)) {
    if (!name.startsWith("GIT_CONFIG_KEY_")) continue;
    settings.push([key.text, env.get(name.replace("KEY", "VALUE"))?.text ?? ANY]);
  }
  for (const { name, value, position } of line.flags) {
    if (position > 0 || !value || (name !== "-c" && name !== "--config-env")) continue;
    const [key = "", ...text] = value.text.split("=");
    settings.push([key, name === "-c" ? text.join("=") : (env.get(text.join("="))?.text ?? ANY)]);
  }
  return settings;
}

/** Whether it is told to use another repository than the one at its folder. */
export function isRedirected({ line, env }: RunAction, { files }: Folders): boolean {
  return (
    line.has("--git-dir") ||
    ["GIT_DIR", "GIT_COMMON_DIR"].some((name) => env.has(name) || Boolean(files?.variable?.(name)))
  );
}

/** The branch that a command runs on. */
export function currentBranch(action: RunAction, folders: Folders): string {
  const { git, succeeded } = action.earlier;
  const switched = git?.switched;
  if (isRedirected(action, folders)) return ANY;
  if (switched) return succeeded === switched.id && switched.cwd === action.cwd ? switched.branch : ANY;
  return checkedOutBranch(action.cwd, folders) ?? ANY;
}

function defaultRemotes(action: RunAction, folders: Folders): string[] {
  const config = configOf(action, folders);
  const branch = currentBranch(action, folders);
  if (
    hasHole(branch) ||
    (!isPush(action) && (action.line.has("--all") || action.line.operands[0]?.value.text === "remote"))
  ) {
    const known = [...config.keys()].flatMap((key) => /^remote\.(.*)\.url$/s.exec(key)?.[1] ?? []);
    return known.length > 0 ? known : [ANY];
  }
  const pushing = [`branch.${branch}.pushremote`, "remote.pushdefault"];
  const keys = [...(isPush(action) ? pushing : []), `branch.${branch}.remote`];
  return [keys.map((key) => config.get(key)?.at(-1)).find(Boolean) ?? "origin"];
}

export function isPush({ line }: RunAction): boolean {
  return line.operands[0]?.value.text === "push";
}

/** Where a remote's name or URL leads. The empty name is the default remote. */
export function remoteUrls(action: RunAction, name: string, folders: Folders): string[] {
  if (name === "") return defaultRemotes(action, folders).flatMap((remote) => remoteUrls(action, remote, folders));
  const config = configOf(action, folders);
  const configured =
    (isPush(action) ? config.get(`remote.${name}.pushurl`) : undefined) ?? config.get(`remote.${name}.url`);
  const urls = /[:/]|^\.\.?$/.test(name)
    ? [name]
    : isRedirected(action, folders)
      ? [ANY]
      : (configured ?? [assumedUrl(folders)]);
  const takesPushRewrite = isPush(action) && !config.has(`remote.${name}.pushurl`);
  return urls.map(
    (url) =>
      (takesPushRewrite ? rewritten(url, config, ".pushinsteadof") : undefined) ??
      rewritten(url, config, ".insteadof") ??
      url,
  );
}

/** A test may give a remote by its URL, its host or only its name. */
function assumedUrl({ remote = "" }: Folders): string {
  return /[:/]/.test(remote) ? remote : remote.includes(".") ? `https://${remote}/` : ANY;
}

/** The longest start that fits is the one that git replaces. */
function rewritten(url: string, config: ReadonlyMap<string, readonly string[]>, setting: string): string | undefined {
  let result: string | undefined;
  let longest = -1;
  for (const [key, starts] of config) {
    for (const start of key.startsWith("url.") && key.endsWith(setting) ? starts : []) {
      if (start.length <= longest || !url.startsWith(start)) continue;
      longest = start.length;
      result = key.slice("url.".length, -setting.length) + url.slice(longest);
    }
  }
  return result;
}

function usesWithRole(action: RunAction, role: "git-remote" | "refspec"): Use[] {
  return usesOf(action.line, action.env).uses.filter((use) => use.roles.includes(role));
}

/** For each place that a command talks to: the remote's name, and the host and URL that it stands for. */
export function remoteNames(action: RunAction, folders: Folders): string[][] {
  return remotesOf(action, folders).flatMap((name) =>
    remoteUrls(action, name, folders).map((url) => {
      // Anyone can give a remote a name that looks like a host.
      const names = name.includes(".") ? [] : [name];
      return url === ANY ? [...names, `${ANY}.${ANY}`] : [...names, url, remoteLocation(url)?.host ?? url];
    }),
  );
}

/** The names or URLs of the remotes that a command talks to. */
export function remotesOf(action: RunAction, folders: Folders): string[] {
  return usesWithRole(action, "git-remote").flatMap(({ value }) => value.text || defaultRemotes(action, folders));
}

/** The branches that `git push` changes, and for any other command the one that it runs on. */
export function branchesOf(action: RunAction, folders: Folders): string[] {
  const current = (): string => currentBranch(action, folders);
  if (action.program !== "git" || !isPush(action)) return [current()];
  if (action.line.hasAny("--all", "--mirror", "--branches")) return [ANY];
  const typed = usesWithRole(action, "refspec").map((use) => use.value.text);
  if (typed.length === 0 && action.line.has("--tags")) return [];
  const config = typed.length > 0 ? undefined : configOf(action, folders);
  const refspecs = config ? implicitRefspecs(config, remotesOf(action, folders)[0] ?? "", current()) : typed;
  return refspecs.map((refspec) => {
    const name = refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+?(?:(?:refs\/)?heads\/)?/, "");
    return name === "HEAD" || name === "@" ? current() : name === "" ? ANY : name.replace("*", ANY);
  });
}

function implicitRefspecs(config: GitConfig, remote: string, branch: string): readonly string[] {
  const mode = config.get("push.default")?.at(-1);
  if (mode === "matching") return [ANY];
  const upstream = mode === "upstream" || mode === "tracking" ? config.get(`branch.${branch}.merge`) : undefined;
  return config.get(`remote.${remote}.push`) ?? upstream ?? [branch];
}
