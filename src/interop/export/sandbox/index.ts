import { stringify } from "smol-toml";
import { foldersOf } from "../../../actions/paths/folders.ts";
import { isInside } from "../../../actions/paths/resolve.ts";
import type { Layer } from "../../../engine/layer.ts";
import type { FileView } from "../../../program/call.ts";
import { testsOf } from "../../../program/condition-parts.ts";
import { fieldOf } from "../conjunctions.ts";
import { closed, NO_EXCEPTION, open, strictDefaults, type Difference, type Note, type Noted } from "./cases.ts";
import { mountable } from "./codex-mounts.ts";
import { hostLimits, type HostLimits } from "./hosts.ts";
import { hiding, PathLimits, TMP, type Closed } from "./paths.ts";

export type SandboxName = "claude" | "codex" | "srt";

export interface SandboxOptions {
  readonly project: string;
  readonly home: string;
  readonly files?: FileView | undefined;
  readonly now: number;
  /** The gate's own folders and the files that register its hook. */
  readonly protect?: readonly string[] | undefined;
  /** For settings that apply in every project. `project` then only stands for one. */
  readonly everywhere?: "user" | "managed" | undefined;
}

/** The rules that differ from the sandbox for one reason. */
export interface Loss extends Difference {
  readonly rules: Noted[];
}

export interface SandboxExport {
  readonly settings: Readonly<Record<string, unknown>>;
  /** The settings in the sandbox's own file format. */
  readonly text: string;
  readonly losses: readonly Loss[];
  readonly opensHosts: boolean;
}

interface Limits extends HostLimits, ReturnType<PathLimits["reading"]>, ReturnType<PathLimits["writing"]> {}

/** Takes the layers highest first. A sandbox cannot ask, so an `ask` closes as a `deny` does. */
export function exportSandbox(name: SandboxName, layers: readonly Layer[], options: SandboxOptions): SandboxExport {
  const losses = new Map<string, Loss>();
  const note: Note = (rule, difference) => {
    const loss = losses.get(difference.reason) ?? { ...difference, rules: [] };
    losses.set(difference.reason, loss);
    const { name, position } = rule;
    if (!loss.rules.some((one) => one.position === position)) loss.rules.push(position ? { name, position } : rule);
  };
  const paths = new PathLimits(layers, foldersOf({ ...options, tmp: TMP, ignoreCase: false }), options.now, note);
  const [reading, writing] = [paths.reading(), paths.writing()];
  const allowWrite = writing.allowWrite.filter((root) => {
    const hidden = hiding(root, reading);
    if (hidden) note(hidden.from.rule, closed("a folder that cannot be read cannot be written"));
    return !hidden;
  });
  const limits = { ...reading, ...writing, allowWrite, ...hostLimits(layers, options.now, note) };
  for (const { program } of layers) {
    for (const rule of program.rules) {
      const { kinds = [] } = rule.selector;
      if (rule.verdict === "allow") continue;
      if (kinds.includes("delete") && !kinds.includes("write"))
        note(rule, open("a sandbox cannot tell deleting from writing"));
      if (kinds.length === 0 && testsOf(rule.when).some((test) => ["path", "host"].includes(fieldOf(test) ?? "")))
        note(rule, open("a rule on a tool binds no program (select `read`, `write` or `connect`)"));
    }
  }
  for (const { position } of layers.flatMap(strictDefaults)) {
    const reason = "a `default` closes neither reading, nor writing in the project and tmp";
    note({ name: "default", position }, open(reason));
  }
  if (options.everywhere)
    note({ name: "self-protection" }, open("a project's `.perm` is closed only by `--scope project`"));
  const settings = FORMATS[name](limits, options, note);
  return {
    settings,
    text: name === "codex" ? stringify(settings).trimEnd() : JSON.stringify(settings, undefined, 2),
    losses: [...losses.values()].sort((a, b) => b.effect.localeCompare(a.effect)),
    opensHosts: limits.allowedDomains.length > 0,
  };
}

const NEEDS_PROJECT = open("an ask or an exception on the project's paths needs `--scope project`");

const startsInside = (host: string): Difference =>
  open(`${host} opens the folder that it starts in, so where that opens a closed path, no command may run`);

type Format = (limits: Limits, options: SandboxOptions, note: Note) => Record<string, unknown>;

const FORMATS: Record<SandboxName, Format> = { claude: forClaude, codex: forCodex, srt: forSrt };

function spelled(paths: readonly (string | Closed)[], { home }: SandboxOptions): string[] {
  const plain = paths.map((one) => (typeof one === "string" ? one : one.path));
  return [
    ...new Set(plain.map((path) => (isInside(path, home) && home !== "/" ? `~${path.slice(home.length)}` : path))),
  ];
}

/**
 * A program that could write these could loosen the hook. In the project, a sandbox would create one that is not there.
 * Settings for every project keep those outside it, since a host opens the folder that it starts in.
 */
function policyPaths({ allowWrite }: Limits, { project, files, protect = [], everywhere }: SandboxOptions): string[] {
  const exists = (path: string): boolean => files?.kind(path) === "folder" || files?.kind(path) === "file";
  return [`${project}/.perm`, ...protect].filter((path) =>
    isInside(path, project) ? exists(path) : everywhere || allowWrite.some((root) => isInside(path, root)),
  );
}

function forSrt(limits: Limits, options: SandboxOptions): Record<"filesystem" | "network", Record<string, string[]>> {
  const bracketed = (hosts: readonly string[]): string[] => hosts.map((one) => (one.includes(":") ? `[${one}]` : one));
  return {
    filesystem: {
      denyRead: spelled(limits.denyRead, options),
      allowRead: spelled(limits.allowRead, options),
      allowWrite: spelled(limits.allowWrite, options),
      denyWrite: spelled([...limits.denyWrite, ...policyPaths(limits, options)], options),
    },
    network: { allowedDomains: bracketed(limits.allowedDomains), deniedDomains: bracketed(limits.deniedDomains) },
  };
}

/**
 * Claude Code takes srt's keys, and opens the project by itself. Outside a project's own settings, only a permission
 * rule can name the project's paths. It binds the file tools too, so it will do only for a plain `deny`.
 */
function forClaude(limits: Limits, options: SandboxOptions, note: Note): Record<string, unknown> {
  const { project, everywhere } = options;
  const isFixed = (path: string): boolean => !everywhere || !isInside(path, project);
  const natives = (tool: string, all: readonly Closed[]): string[] =>
    all.flatMap(({ path, from, isExact }) => {
      if (isFixed(path)) return [];
      if (isExact) return `${tool}(.${path.slice(project.length) || "/**"})`;
      note(from.rule, NEEDS_PROJECT);
      return [];
    });
  const denyWrite = [...limits.denyWrite, ...limits.projectClosedBy];
  const deny = [...natives("Read", limits.denyRead), ...natives("Edit", denyWrite)];
  for (const { from, isExact } of limits.projectClosedBy) if (!isExact && !everywhere) note(from.rule, NO_EXCEPTION);
  // With no way to reopen the project, a folder that holds it has to stay open.
  const denyRead = limits.denyRead.filter(({ path, from }) => {
    const holdsProject = everywhere && isInside(project, path) && limits.allowRead.includes(project);
    if (holdsProject) note(from.rule, NEEDS_PROJECT);
    return !holdsProject && isFixed(path);
  });
  const { filesystem, network } = forSrt(
    {
      ...limits,
      denyRead,
      allowRead: limits.allowRead.filter(isFixed),
      allowWrite: limits.allowWrite.filter(isFixed),
      denyWrite: denyWrite.filter(({ path }) => isFixed(path)),
    },
    options,
  );
  const hidden = hiding(project, limits);
  if (hidden) note(hidden.from.rule, open("Claude Code opens the folder that it starts in"));
  if (everywhere) {
    const moved = denyWrite.filter(({ path, isExact }) => isExact && !isFixed(path));
    for (const { from } of [...limits.denyRead, ...moved]) note(from.rule, startsInside("Claude Code"));
  }
  const isManaged = everywhere === "managed";
  return {
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      autoAllowBashIfSandboxed: false,
      filesystem: { ...filesystem, ...(isManaged && { allowManagedReadPathsOnly: true }) },
      network: {
        ...network,
        ...(limits.isAllowlist && { strictAllowlist: true }),
        ...(limits.isAllowlist && isManaged && { allowManagedDomainsOnly: true }),
      },
    },
    ...(deny.length > 0 && { permissions: { deny: [...new Set(deny)] } }),
  };
}

const CROWDED = open("Codex closes several paths in one of the project's folders in full only with `--scope project`");

/** A permission profile. Of its entries the nearest wins, and only `deny` takes a glob. */
function forCodex(limits: Limits, options: SandboxOptions, note: Note): Record<string, unknown> {
  const { project, everywhere } = options;
  const isPlain = ({ path }: Closed): boolean => !/[*?[]/.test(path);
  const isBelow = (path: string, all: readonly Closed[]): boolean => all.some((one) => isInside(path, one.path));
  const isFree = (path: string): boolean => !isBelow(path, limits.denyWrite) && !isBelow(path, limits.denyRead);
  const roots = limits.allowWrite.filter(isFree);
  const isWritable = (path: string): boolean => roots.some((root) => isInside(path, root));
  // Codex closes `.git` unless it is named.
  const git = [`${project}/.git`].filter((path) => isWritable(path) && isFree(path));
  const readOnly = [
    ...limits.denyWrite.filter(isPlain).map(({ path }) => path),
    ...git.flatMap((path) => [`${path}/hooks`, `${path}/config`]),
    ...policyPaths(limits, options),
  ].filter(
    (path) =>
      (isWritable(path) || (everywhere && !isInside(path, project))) && !hiding(path, { ...limits, allowRead: [] }),
  );
  for (const { path, from } of limits.denyRead) {
    if (limits.allowRead.some((one) => isInside(one, path)))
      note(from.rule, closed("Codex reopens nothing in a closed folder"));
  }
  // The workspace's entry is the nearest even in a closed folder, so there the hook lets no command run.
  if (everywhere) {
    for (const { from } of [...limits.denyWrite, ...limits.denyRead]) note(from.rule, startsInside("Codex"));
    note({ name: "self-protection" }, startsInside("Codex"));
  }
  const domains = {
    ...Object.fromEntries(limits.allowedDomains.map((host) => [host, "allow"])),
    ...Object.fromEntries(limits.deniedDomains.map((host) => [host, "deny"])),
  };
  const write = [...roots, ...git];
  const closing = { write, read: readOnly, deny: limits.denyRead.map(({ path }) => path) };
  const byAccess = {
    write,
    ...mountable(closing, options, (path) => {
      for (const one of [...limits.denyRead, ...limits.denyWrite])
        if (isInside(one.path, path)) note(one.from.rule, CROWDED);
    }),
  };
  const entries = (spell: (paths: string[]) => string[]): Record<string, string> =>
    Object.fromEntries(
      Object.entries(byAccess).flatMap(([access, paths]) => spell(paths).map((path) => [path, access])),
    );
  const isFixed = (path: string): boolean => !everywhere || !isInside(path, project);
  const relative = entries((paths) =>
    paths.flatMap((one) => (isFixed(one) ? [] : one.slice(project.length + 1) || ".")),
  );
  const filesystem = {
    ":root": "read",
    ...(roots.includes(TMP) && { ":tmpdir": "write" }),
    ...entries((paths) => spelled(paths.filter(isFixed), options)),
    ...(Object.keys(relative).length > 0 && { ":workspace_roots": relative }),
  };
  // Codex merges profiles of one name, so what the user's opens would be open under a project's stricter rules.
  const name = everywhere ? `dotperm-${everywhere}` : "dotperm";
  const network = limits.allowedDomains.length > 0 ? { enabled: true, domains } : { enabled: false };
  return {
    default_permissions: name,
    // Without the proxy, an enabled network is open to every host.
    features: { network_proxy: true },
    permissions: { [name]: { filesystem, network } },
  };
}
