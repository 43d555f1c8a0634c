import { findRepository } from "./find-project.ts";
import type { GateConfig } from "./gate-config.ts";
import { absolute, variableIn } from "./state-folders.ts";

/** `shared` is the project's file that goes into version control, `local` the one that stays on this machine. */
export type SettingsScope = "managed" | "local" | "shared" | "user";

export interface SettingsFile {
  readonly scope: SettingsScope;
  readonly file: string;
}

/** Names of files in the folder of each scope: the managed folder, the project, or the user's folder. */
type ByScope<Value> = Readonly<Partial<Record<SettingsScope, Value>>>;

interface Layout {
  readonly managed: readonly [linux: string, mac: string, windows: string];
  readonly user: (config: GateConfig) => string;
  /** The folder of a project's settings, if not the one that the host starts in. */
  readonly project?: (config: GateConfig) => string;
  /** Where the hook is registered. */
  readonly hooks: ByScope<string>;
  /** What else can switch it off. */
  readonly switches: ByScope<readonly string[]>;
}

const MAC = "/Library/Application Support";

const LAYOUTS = {
  claude: {
    managed: ["/etc/claude-code", `${MAC}/ClaudeCode`, "C:/Program Files/ClaudeCode"],
    user: ({ env, folders }) => variableIn(env, "CLAUDE_CONFIG_DIR") || `${folders.home}/.claude`,
    hooks: {
      managed: "managed-settings.json",
      local: ".claude/settings.local.json",
      shared: ".claude/settings.json",
      user: "settings.json",
    },
    switches: {},
  },
  codex: {
    managed: ["/etc/codex", "/etc/codex", "C:/ProgramData/OpenAI/Codex"],
    user: ({ env, folders }) => variableIn(env, "CODEX_HOME") || `${folders.home}/.codex`,
    hooks: { managed: "hooks.json", shared: ".codex/hooks.json", user: "hooks.json" },
    switches: { shared: [".codex/config.toml"], user: ["config.toml"] },
  },
  gemini: {
    managed: ["/etc/gemini-cli", `${MAC}/GeminiCli`, "C:/ProgramData/gemini-cli"],
    user: ({ env, folders }) => `${variableIn(env, "GEMINI_CLI_HOME") || folders.home}/.gemini`,
    hooks: { managed: "settings.json", shared: ".gemini/settings.json", user: "settings.json" },
    switches: { user: ["trustedFolders.json"] },
  },
  copilot: {
    managed: ["/etc/github-copilot", "/etc/github-copilot", "C:/ProgramData/GitHub/Copilot"],
    user: ({ env, folders }) => variableIn(env, "COPILOT_HOME") || `${folders.home}/.copilot`,
    project: ({ project, folders }) => findRepository(project, folders.home) ?? project,
    hooks: { managed: "policy.d/dotperm.json", shared: ".github/hooks/dotperm.json", user: "hooks/dotperm.json" },
    switches: {
      local: [".github/copilot/settings.local.json"],
      shared: [".github/copilot/settings.json"],
      user: ["settings.json", "config.json"],
    },
  },
  cursor: {
    managed: ["/etc/cursor", `${MAC}/Cursor`, "C:/ProgramData/Cursor"],
    user: ({ folders }) => `${folders.home}/.cursor`,
    hooks: { managed: "hooks.json", shared: ".cursor/hooks.json", user: "hooks.json" },
    switches: {},
  },
  opencode: {
    managed: ["/etc/opencode", `${MAC}/opencode`, "C:/ProgramData/opencode"],
    user: ({ env, folders }) => `${variableIn(env, "XDG_CONFIG_HOME") || `${folders.home}/.config`}/opencode`,
    project: ({ project, folders }) => findRepository(project, folders.home) ?? project,
    hooks: { managed: "plugins/dotperm.js", shared: ".opencode/plugins/dotperm.js", user: "plugins/dotperm.js" },
    switches: { managed: ["opencode.json"], user: ["opencode.json", "opencode.jsonc", "config.json"] },
  },
} satisfies Record<string, Layout>;

export type HostName = keyof typeof LAYOUTS;

export const HOST_NAMES = Object.keys(LAYOUTS) as HostName[];
const SCOPES = ["managed", "local", "shared", "user"] as const;

export function hostFolder(host: HostName, scope: SettingsScope, config: GateConfig): string {
  const { managed, user, project }: Layout = LAYOUTS[host];
  if (scope === "managed") return managed[process.platform === "win32" ? 2 : process.platform === "darwin" ? 1 : 0];
  return scope === "user" ? absolute(user(config)) : (project?.(config) ?? config.project);
}

/** The files in which the hook can be registered, the one that wins first. */
export function hookFiles(host: HostName, config: GateConfig): SettingsFile[] {
  const { hooks }: Layout = LAYOUTS[host];
  return filesOf(host, config, (scope) => [hooks[scope] ?? []].flat());
}

/** The other files that can switch the hook off, the one that wins first. */
export function switchFiles(host: HostName, config: GateConfig): SettingsFile[] {
  const { switches }: Layout = LAYOUTS[host];
  return filesOf(host, config, (scope) => switches[scope] ?? []);
}

/** Says what `perm install --sandbox` put into a JSON file of settings. */
export function receiptOf(file: string): string {
  return `${file}.dotperm-sandbox`;
}

function filesOf(
  host: HostName,
  config: GateConfig,
  namesIn: (scope: SettingsScope) => readonly string[],
): SettingsFile[] {
  return SCOPES.flatMap((scope) =>
    namesIn(scope).map((name) => ({ scope, file: absolute(name, hostFolder(host, scope, config)) })),
  );
}
