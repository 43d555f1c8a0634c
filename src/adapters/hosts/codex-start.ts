// A profile for every project names the project's paths from the folder that Codex starts in, and opens that folder.
// So where Codex starts decides whether the profile holds:
//
//   "~/.acme" = "deny"       open, if it starts in ~/.acme/cache
//   "db/locked" = "read"     open, if it starts in PROJECT/db: that closes db/db/locked
import { parse } from "smol-toml";
import { Glob } from "../../actions/paths/glob.ts";
import { isInside } from "../../actions/paths/resolve.ts";
import { findRepository } from "../../gate/config/find-project.ts";
import type { GateConfig } from "../../gate/config/gate-config.ts";
import { hostFolder } from "../../gate/config/host-settings.ts";
import { exists } from "../../gate/disk/evidence.ts";
import { realPath, realPaths, rereadText } from "../../gate/disk/files.ts";
import { unlessFailing } from "../../gate/gate-error.ts";
import { isRecord } from "../../text/json.ts";

type Values = Readonly<Record<string, unknown>>;

const FOR_EVERY_PROJECT = /^dotperm-(?:user|managed)$/;
const WILDCARD = /[*?[]/;

const tableOf = (value: unknown): Values => (isRecord(value) ? value : {});
const choosesSandbox = (config: Values): boolean => (config.default_permissions ?? config.sandbox_mode) !== undefined;
const textOf = (file: string): string => (exists(file) && unlessFailing(() => rereadText(file))) || "";
const tomlOf = (text: string): Values => unlessFailing(() => parse(text)) ?? {};

/** Why no command may run, if Codex has started where its sandbox opens what the policy closes. */
export function startFault(config: GateConfig): string | undefined {
  const texts = (["user", "managed"] as const).map((scope) =>
    textOf(`${hostFolder("codex", scope, config)}/config.toml`),
  );
  if (!texts.some((text) => text.includes("permissions.dotperm-"))) return undefined;
  const own = texts.map(tomlOf);
  const start = realPath(config.project);
  const root = findRepository(start, config.folders.home) ?? realPath(config.policyRoot);
  const opened = openedBy(entriesOf(own, profileName(own)), start, root, config.folders.home);
  if (opened === undefined || hasProjectProfile(own, start, root)) return undefined;
  const elsewhere = isInside(opened, root) && start !== root ? `in ${root}` : "in another folder";
  return `Started in ${start}, Codex's sandbox opens ${opened}, which the policy closes, so no command may run. A person must start Codex ${elsewhere}.`;
}

function profileName(configs: readonly Values[]): string {
  return String(configs.find(choosesSandbox)?.default_permissions);
}

function entriesOf(configs: readonly Values[], name: string): Values {
  const profiles = FOR_EVERY_PROJECT.test(name) ? configs.map((one) => tableOf(one.permissions)[name]) : [];
  return tableOf(tableOf(profiles.find(Boolean)).filesystem);
}

function openedBy(entries: Values, start: string, root: string, home: string): string | undefined {
  const real = realPaths();
  const pathsWith = (table: Values, ...accesses: unknown[]): string[] =>
    Object.keys(table)
      .filter((path) => !path.startsWith(":") && accesses.includes(table[path]))
      .map((path) => path.replace(/^~(?=\/|$)/, () => home));
  const holds = (path: string): boolean =>
    WILDCARD.test(path) ? new Glob(`${path}/**`, "path").matches(start) : isInside(start, real(path));
  const around = pathsWith(entries, "read", "deny").find(holds);
  if (around !== undefined || start === root) return around;

  const relative = tableOf(entries[":workspace_roots"]);
  const writable = [start, ...pathsWith(entries, "write").map(real)];
  const opened = pathsWith(relative, "read", "deny").find((name) => {
    const path = `${root}/${name}`;
    if (holds(path)) return true;
    // One that matches anywhere still holds below the start.
    if (name.startsWith("**/")) return false;
    const named = `${root}${`/${name}`.replace(/\/[^/]*[*?[].*/s, "")}`;
    return writable.some((folder) => isInside(named, folder)) || (relative[name] === "deny" && exists(named));
  });
  return opened && `${root}/${opened}`;
}

/** Such as `--scope project` writes, with absolute paths. Codex reads it only in a project that the user trusts. */
function hasProjectProfile(own: readonly Values[], start: string, root: string): boolean {
  const levels = [start, root].flatMap((folder) =>
    own.map((one) => tableOf(tableOf(one.projects)[folder]).trust_level),
  );
  const configs = [start, root].map((folder) => tomlOf(textOf(`${folder}/.codex/config.toml`)));
  return levels.find(Boolean) === "trusted" && configs.some(choosesSandbox);
}
