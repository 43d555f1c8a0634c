import { spawnSync } from "node:child_process";
import { posix } from "node:path";
import { absolute } from "../../gate/config/state-folders.ts";
import { realPath } from "../../gate/disk/files.ts";
import { singleQuoted } from "../../text/quoting.ts";
import { CLIENT, NO_LOCALE, PERL, PERL_OPTIONS } from "../resident/setup.ts";
import type { HostSetup } from "./host-setup.ts";

/** Where the program is in a project that depends on dotperm. */
export const PROGRAM_IN_PROJECT = "node_modules/dotperm/dist/perm.cjs";

/** These skip set-up that one call never repays. */
export const NODE_OPTIONS = [
  "--min-semi-space-size=8",
  "--v8-pool-size=1",
  "--preserve-symlinks-main",
  "--no-warnings",
];
/** What version 0.1.0 registered, which is still in users' settings. */
export const EARLIER_NODE_OPTIONS = [
  "--no-rehash-snapshot",
  "--no-sparkplug",
  "--v8-pool-size=1",
  "--preserve-symlinks-main",
  "--no-warnings",
];

/** For a host that has no variable for the project. */
export const REPOSITORY_ROOT = "$(git rev-parse --show-toplevel)";
/** The first slows Node's start by more than the whole hook takes; the second could load other code into it. */
export const CLEARED = ["NODE_EXTRA_CA_CERTS=", "NODE_OPTIONS="];
export const DID_NOT_RUN = "Blocked by policy (dotperm): the hook did not run. Run perm install in a terminal.";
/** Only exit code 2 blocks on a client that ignores `onFailure`. */
export const OR_BLOCK = `|| { [ $? = 2 ] || echo '${DID_NOT_RUN}' >&2; exit 2; }`;
/** Links that outlive an upgrade of Node, unlike the versioned path behind them. */
const STABLE_NODES = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/usr/bin/node"];

/** Names Node and the program by their paths, so that it works whatever the host's PATH is. */
export function hookCommand(
  host: HostSetup,
  program: string,
  policy: readonly string[],
  variables: readonly string[] = [],
  { nodeOptions = NODE_OPTIONS, isResident = false } = {},
): string {
  const running = absolute(process.execPath);
  const node = STABLE_NODES.find((link) => realPath(link) === running) ?? running;
  const client = isResident ? [NO_LOCALE, PERL, ...PERL_OPTIONS, quote(posix.join(program, "..", CLIENT))] : [];
  return command(host, [...client, quote(node), ...nodeOptions, quote(program)].join(" "), policy, variables);
}

/** Whether that command finds its bytecode. Only a Node with the same options can tell. */
export function hasBytecode(programFolder: string): boolean {
  return warmUp(programFolder, "--check") === 0;
}

/** Makes the bytecode for that command, unless it is there. Failing, as in a read-only folder, only costs time. */
export function makeBytecode(programFolder: string): void {
  warmUp(programFolder);
}

function warmUp(programFolder: string, ...args: string[]): number | null {
  const env = { ...process.env, NODE_OPTIONS: "" };
  const words = [...NODE_OPTIONS, `${programFolder}/warm-up.cjs`, ...args];
  return spawnSync(process.execPath, words, { stdio: "ignore", env }).status;
}

/** Holds no path of this machine, so that it can be committed. */
export function sharedHookCommand(host: HostSetup, variables: readonly string[] = []): string {
  return command(host, `node ${host.inProject(PROGRAM_IN_PROJECT)}`, [], variables);
}

function command(
  { name }: HostSetup,
  program: string,
  policy: readonly string[],
  variables: readonly string[],
): string {
  const host = name === "claude" ? "" : ` --host ${name}`;
  const options = policy.map((file) => ` --policy ${quote(file)}`).join("");
  return `${[...CLEARED, ...variables].join(" ")} ${program} hook${host}${options} ${OR_BLOCK}`;
}

/** Gemini expands `$NAME` in its settings whatever the quotes, so a `$` is parted from what follows it. */
function quote(word: string): string {
  if (/^[\w/.@:+-]+$/.test(word)) return word;
  return singleQuoted(word).replaceAll("$", () => "$''");
}
