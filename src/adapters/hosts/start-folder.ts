// A sandbox for every project names the project's paths from the folder that the host starts in, and opens that folder.
// So where the host starts decides whether the sandbox holds:
//
//   ~/.acme      open, if it starts in ~/.acme/cache
//   db/locked    open, if it starts in PROJECT/db: that closes db/db/locked
import { parse } from "smol-toml";
import { Glob } from "../../actions/paths/glob.ts";
import { isInside, parentOf } from "../../actions/paths/resolve.ts";
import { findRepository } from "../../gate/config/find-project.ts";
import type { GateConfig } from "../../gate/config/gate-config.ts";
import { hostFolder, receiptOf } from "../../gate/config/host-settings.ts";
import { exists } from "../../gate/disk/evidence.ts";
import { realPath, realPaths, rereadText } from "../../gate/disk/files.ts";
import { listFolder } from "../../gate/disk/listings.ts";
import { unlessFailing } from "../../gate/gate-error.ts";
import { isList, isRecord, parseJson } from "../../text/json.ts";

type Values = Readonly<Record<string, unknown>>;

interface Limits {
  /** The closed paths that a start inside them opens. */
  readonly closed: readonly string[];
  readonly writable: readonly string[];
  /** These two are relative to the start. */
  readonly readOnly: readonly string[];
  readonly hidden: readonly string[];
}

const WILDCARD = /[*?[]/;

const tableOf = (value: unknown): Values => (isRecord(value) ? value : {});
const textOf = (file: string): string => (exists(file) && unlessFailing(() => rereadText(file))) || "";
const tomlOf = (text: string): Values => unlessFailing(() => parse(text)) ?? {};
const choosesSandbox = (config: Values): boolean => (config.default_permissions ?? config.sandbox_mode) !== undefined;

/** Why no command may run, if Claude Code has started where its sandbox opens what the policy closes. */
export function claudeStartFault(config: GateConfig): string | undefined {
  const receipts = [
    textOf(receiptOf(`${hostFolder("claude", "user", config)}/settings.json`)),
    textOf(receiptOf(`${hostFolder("claude", "managed", config)}/managed-settings.json`)),
  ];
  return receipts.some(Boolean) ? faultOf("Claude Code", claudeLimits(receipts), config) : undefined;
}

/** The same for Codex. */
export function codexStartFault(config: GateConfig): string | undefined {
  const texts = (["user", "managed"] as const).map((scope) =>
    textOf(`${hostFolder("codex", scope, config)}/config.toml`),
  );
  if (!texts.some((text) => text.includes("permissions.dotperm-"))) return undefined;
  const own = texts.map(tomlOf);
  const fault = faultOf("Codex", codexLimits(own), config);
  return fault === undefined || hasProjectProfile(own, config) ? undefined : fault;
}

function claudeLimits(texts: readonly string[]): Limits {
  const receipts = texts.map((text) => tableOf(parseJson(text)));
  const added = (key: string): string[] =>
    receipts.map((one) => tableOf(one[key]).added).flatMap((all) => (isList(all) ? all.map(String) : []));
  const named = (tool: string): string[] =>
    added("permissions.deny").flatMap((rule) => (rule.startsWith(`${tool}(./`) ? rule.slice(tool.length + 3, -1) : []));
  return {
    // What it may not write stays closed.
    closed: added("sandbox.filesystem.denyRead"),
    writable: added("sandbox.filesystem.allowWrite"),
    readOnly: named("Edit").filter((name) => name !== "**"),
    hidden: named("Read"),
  };
}

function codexLimits(configs: readonly Values[]): Limits {
  const name = String(configs.find(choosesSandbox)?.default_permissions);
  const profiles = /^dotperm-(?:user|managed)$/.test(name) ? configs.map((one) => tableOf(one.permissions)[name]) : [];
  const fixed = tableOf(tableOf(profiles.find(Boolean)).filesystem);
  const relative = tableOf(fixed[":workspace_roots"]);
  const pathsWith = (table: Values, ...accesses: unknown[]): string[] =>
    Object.keys(table).filter((path) => !path.startsWith(":") && accesses.includes(table[path]));
  return {
    closed: pathsWith(fixed, "read", "deny"),
    writable: pathsWith(fixed, "write"),
    readOnly: pathsWith(relative, "read"),
    hidden: pathsWith(relative, "deny"),
  };
}

/** Such as `--scope project` writes, with absolute paths. Codex reads it only in a project that the user trusts. */
function hasProjectProfile(own: readonly Values[], config: GateConfig): boolean {
  const folders = [realPath(config.project), rootOf(config)];
  const levels = folders.flatMap((folder) => own.map((one) => tableOf(tableOf(one.projects)[folder]).trust_level));
  const configs = folders.map((folder) => tomlOf(textOf(`${folder}/.codex/config.toml`)));
  return levels.find(Boolean) === "trusted" && configs.some(choosesSandbox);
}

function rootOf({ project, policyRoot, folders }: GateConfig): string {
  let root = findRepository(project, folders.home);
  while (root !== undefined && isMountPoint(`${root}/.git`)) {
    const above = parentOf(root);
    root = above === root || isInside(folders.home, above) ? undefined : findRepository(above, folders.home);
  }
  return realPath(root ?? policyRoot);
}

/** While its sandbox runs, Codex keeps a `.git` in the folder that it started in, with only the paths that are closed. */
function isMountPoint(git: string): boolean {
  return unlessFailing(() => listFolder(git))?.every(({ name }) => name !== "HEAD") === true;
}

function faultOf(host: string, limits: Limits, config: GateConfig): string | undefined {
  const [start, root] = [realPath(config.project), rootOf(config)];
  const opened = openedBy(limits, start, root, config.folders.home);
  if (opened === undefined) return undefined;
  const elsewhere = isInside(opened, root) && start !== root ? root : "another folder";
  return `Started in ${start}, ${host}'s sandbox opens ${opened}, which the policy closes, so no command may run. A person must start ${host} in ${elsewhere}.`;
}

function openedBy(limits: Limits, start: string, root: string, home: string): string | undefined {
  const real = realPaths();
  const expanded = (path: string): string => path.replace(/^~(?=\/|$)/, () => home);
  const plainPart = (path: string): string => path.replace(/\/[^/]*[*?[].*/s, "");
  const holds = (path: string): boolean =>
    WILDCARD.test(path)
      ? isInside(start, plainPart(path)) && new Glob(`${path}/**`, "path").matches(start)
      : isInside(start, real(path));
  const around = limits.closed.map(expanded).find(holds);
  if (around !== undefined || start === root) return around;

  const writable = [start, ...limits.writable.map(expanded).map(real)];
  const opened = [...limits.hidden, ...limits.readOnly].find((name) => {
    if (holds(`${root}/${name}`)) return true;
    // One that matches anywhere still holds below the start.
    if (name.startsWith("**/")) return false;
    const path = root + plainPart(`/${name}`);
    return writable.some((folder) => isInside(path, folder)) || (limits.hidden.includes(name) && exists(path));
  });
  return opened && `${root}/${opened}`;
}
