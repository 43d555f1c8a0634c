import { execFile } from "node:child_process";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { promisify } from "node:util";
import { expect } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { geminiModel, responsesModel, standInModel, type Step } from "./stand-in-model.ts";

export const binary = (name: string) => join(import.meta.dirname, "node_modules/.bin", name);

/** How each client is started with its own permissions wide open, so that only the hook can stop a call. */
const CLIENTS = {
  codex: {
    files: {
      "~/.codex/config.toml": "[analytics]\nenabled = false\n[features]\nplugins = false\nshell_snapshot = false\n",
    },
    model: responsesModel,
    start: (url) => ({
      args: [
        ...["exec", "--skip-git-repo-check", "-s", "danger-full-access", "-m", "gpt-5.5", "-c", "model_provider=local"],
        ...["-c", `model_providers.local={name="local",base_url="${url}/v1",wire_api="responses",env_key="KEY"}`, "go"],
      ],
      env: { KEY: "dummy" },
    }),
    shell: (cmd) => ({ name: "exec_command", input: { cmd, login: false } }),
    create: (path) => patch(`*** Add File: ${path}\n+x`),
  },
  gemini: {
    files: {
      "~/.gemini/settings.json": `{
  // The hook must not cost the user this comment.
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "privacy": { "usageStatisticsEnabled": false }
}`,
    },
    model: geminiModel,
    start: (url) => ({
      args: ["-p", "go", "-m", "gemini-2.5-flash", "--approval-mode", "yolo"],
      env: {
        GEMINI_API_KEY: "dummy",
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
      },
    }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    create: (path) => ({ name: "write_file", input: { file_path: path, content: "x" } }),
  },
  copilot: {
    // It does not start without trust roots, even for plain HTTP, and a machine may have none.
    files: { "~/roots.pem": rootCertificates.join("\n") },
    model: (steps) => standInModel({ toolu_main: steps }),
    start: (url, home) => ({
      args: ["-p", "toolu_main", "--allow-all", "--no-auto-update"],
      env: {
        SSL_CERT_FILE: `${home}/roots.pem`,
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_TYPE: "anthropic",
        COPILOT_PROVIDER_BASE_URL: url,
        COPILOT_PROVIDER_API_KEY: "dummy",
        COPILOT_MODEL: "claude-sonnet-4.5",
      },
    }),
    shell: (command) => ({ name: "bash", input: { command, description: "d" } }),
    create: (path) => ({ name: "create", input: { path, file_text: "x" } }),
  },
  opencode: {
    files: {},
    model: (steps) => standInModel({ toolu_main: steps }),
    start: (url) => ({
      args: ["run", "--title", "t", "-m", "anthropic/claude-sonnet-4-5", "toolu_main"],
      env: {
        ANTHROPIC_API_KEY: "dummy",
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
          snapshot: false,
        }),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
        // It installs a package beside its plugins before it loads them.
        npm_config_offline: "true",
      },
    }),
    shell: (command) => ({ name: "bash", input: { command, description: "d" } }),
    create: (path) => ({ name: "write", input: { filePath: path, content: "x" } }),
  },
};

export type ClientName = keyof typeof CLIENTS;
export const CLIENT_NAMES = Object.keys(CLIENTS) as ClientName[];

export function patch(body: string): Step {
  return { name: "apply_patch", input: { patch: `*** Begin Patch\n${body}\n*** End Patch\n` } };
}

/** The command, in a private mount namespace whose /etc is the given folder. */
export function withEtc(folder: string, command: string[]): string[] {
  const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  const script = 'mount --bind "$0" /etc && exec "$@"';
  return ["unshare", "--mount", "--propagation", "private", ...asRoot, "sh", "-c", script, folder, ...command];
}

/** A scratch home, and a real client to run there. */
export function clientHost(name: ClientName, files = {}) {
  expect(Object.keys(networkInterfaces()), "run these through `npm run test:hosts`").toEqual(["lo"]);
  const client = CLIENTS[name];
  const box = sandbox({ "~/tmp/.keep": "", ...client.files, ...files });
  const env = { ...box.env, SHELL: "/bin/bash", TMPDIR: box.path("~/tmp") };

  /** Returns what the model was told about each step. */
  async function launch(steps: Step[], more: { env?: object; etc?: string; cwd?: string; sandboxed?: true } = {}) {
    const model = await client.model(steps);
    const start = client.start(model.url, box.home);
    const own = more.sandboxed ? start.args.filter((arg) => !["-s", "danger-full-access"].includes(arg)) : start.args;
    const command = [binary(name), ...own];
    const [program = "", ...args] = more.etc ? withEtc(more.etc, command) : command;
    const running = promisify(execFile)(program, args, {
      cwd: more.cwd ?? box.project,
      timeout: 100_000,
      env: { ...env, ...start.env, ...more.env },
    });
    running.child.stdin?.end();
    const { stdout, stderr } = await running;
    expect(model.results.size, stdout + stderr).toBe(steps.length);
    return [...model.results.values()];
  }
  const create = (file: string): Step => client.create(box.path(file));
  const shell = (command: string): Step => client.shell(command);
  return { ...box, env, launch, create, shell };
}
