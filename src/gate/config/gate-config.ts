import type { SettingsVariable } from "../../actions/command/variables.ts";
import type { Context, Identity } from "../../program/call.ts";
import { noted } from "../disk/evidence.ts";
import { managedSource } from "../fleet/installed.ts";
import { unlessFailing } from "../gate-error.ts";
import type { LayerSource } from "../layers/sources.ts";
import type { Store } from "../store/store.ts";
import { findOuterRoots, findPolicyRoot, findRepository, projectSource } from "./find-project.ts";
import { absolute, homeFolder, locate, type Environment, type StateFolders } from "./state-folders.ts";

export interface ConfigOptions {
  /** The project's root. Without it, the project is found from `cwd`. */
  readonly project?: string | undefined;
  /** Defaults to `project`, then to the working folder of this process. */
  readonly cwd?: string | undefined;
  readonly home?: string | undefined;
  /** Files or folders that stand in for the user and project layers. They are trusted. */
  readonly policy?: string | readonly string[] | undefined;
  /** Where locations and facts are read from. Defaults to `process.env`. */
  readonly env?: Environment | undefined;
  /** Another folder for the managed layer, which the running user may own. No variable or command-line option sets it. */
  readonly managedFolder?: string | undefined;
  /** Whether `facts` came from the user, as `--fact` does, and so are kept from the managed layer. */
  readonly factsFromUser?: boolean | undefined;
}

export interface GateOptions extends ConfigOptions {
  /** Values for the facts that have no `from`. */
  readonly facts?: Context["facts"];
  /** More absolute paths that the agent must ask to change. A final `/` takes in everything below. */
  readonly protect?: readonly string[] | undefined;
  /** The calls act on another disk than this machine's, so any path may be a link to anywhere, and `home` has no default. */
  readonly unseenDisk?: boolean | undefined;
  /** Whether to keep compiled policy on disk for the next process. Defaults to true. */
  readonly cache?: boolean | undefined;
  /** Whether every decision reads policy, trust and facts afresh. Defaults to true; otherwise only the first does. */
  readonly reload?: boolean | undefined;
  /** The audit log's folder, or false for no log. Defaults to `PERM_AUDIT`, then to the gate's own state. */
  readonly audit?: string | false | undefined;
  /** Where marks and approvals are kept. Defaults to files in the gate's own state. */
  readonly store?: Store | undefined;
  /** Told when the log stops taking lines. Defaults to a warning of the process. */
  readonly onAuditFailure?: ((message: string) => void) | undefined;
}

/** What the host knows about the moment of a call. The gate looks up what it leaves out of the identity. */
export type HostState = Pick<Context, "cwd" | "mode" | "agent" | "attended" | "canAsk" | "facts" | "history"> &
  Identity & {
    /** For a gate that serves others: the caller's values of the variables that bring settings. An empty one is unset. */
    readonly inherited?: Readonly<Partial<Record<SettingsVariable, string>>> | undefined;
  };

/** Where a gate works, and which layers apply there, highest first. */
export interface GateConfig {
  /** The named folder, else the repository, else the working folder. */
  readonly project: string;
  /** The folder that holds the project's `.perm`, or would. Trust is given to this one. */
  readonly policyRoot: string;
  /** The folders that hold the policies around it. Those only tighten. */
  readonly outerRoots: readonly string[];
  readonly cwd: string;
  readonly env: Environment;
  readonly folders: StateFolders;
  readonly layerSources: readonly LayerSource[];
  readonly factsFromUser?: boolean | undefined;
}

export function stateFoldersOf({ home, env = process.env, managedFolder }: ConfigOptions): StateFolders {
  const usual = locate(home === undefined ? homeFolder(env) : absolute(home), env);
  if (managedFolder === undefined) return usual;
  return { ...usual, managed: absolute(managedFolder), managedOwner: process.getuid?.() };
}

export function configOf(options: ConfigOptions): GateConfig {
  const env = options.env ?? process.env;
  const folders = stateFoldersOf(options);
  const { home } = folders;
  // Each relative option starts in the working folder, so a change of that must load the policy again.
  noted(workingFolder, "");
  const cwd = absolute(options.cwd ?? options.project ?? ".");
  const named = options.project === undefined ? undefined : absolute(options.project);
  const project = named ?? findRepository(cwd, home) ?? cwd;

  const policy = [options.policy ?? []].flat().map((path) => absolute(path));
  const policyRoot = policy.length > 0 ? project : (findPolicyRoot(named ?? cwd, home) ?? project);
  const lower: LayerSource[] =
    policy.length > 0
      ? [{ name: "policy", paths: policy }]
      : [{ name: "user", paths: [folders.user] }, projectSource(policyRoot)];
  const layerSources: LayerSource[] = [managedSource(folders), ...lower];
  const outerRoots = policy.length > 0 ? [] : findOuterRoots(named ?? cwd, policyRoot, home);
  return { project, policyRoot, outerRoots, cwd, env, folders, layerSources, factsFromUser: options.factsFromUser };
}

function workingFolder(): string | undefined {
  return unlessFailing(() => process.cwd());
}

export function noPolicyMessage({ layerSources }: GateConfig): string {
  const searched = layerSources.flatMap(({ paths }) => paths).join(", ");
  return `There is no policy: no .perm file in ${searched}. Run \`perm init\` in a terminal to write one, or \`perm uninstall\` to remove the hook.`;
}
