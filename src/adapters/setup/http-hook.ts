// Claude Code's entries for `perm serve`. They name the token's variable and no path, so they can be committed.
import { SETTINGS_VARIABLES } from "../../actions/command/variables.ts";
import { HOOK_PATH, TOKEN_VARIABLE } from "../http/endpoint.ts";
import { TIMEOUT_SECONDS } from "./host-setup.ts";
import type { HookEntry } from "./settings.ts";
import { forBothShells, powerShellOrBlock, shLineOf } from "./shell-lines.ts";

/** An address that can stand between single quotes. */
export const SERVER = /^https?:\/\/[\w.:[\]/~%-]+$/;

export function httpEntry(server: string): HookEntry {
  return {
    type: "http",
    url: `${server}${HOOK_PATH}`,
    headers: {
      Authorization: `Bearer $${TOKEN_VARIABLE}`,
      "Perm-Home": "$HOME",
      "Perm-Env": SETTINGS_VARIABLES.map((name) => `${name}=$${name}`).join(";"),
    },
    allowedEnvVars: [TOKEN_VARIABLE, "HOME", ...SETTINGS_VARIABLES],
    timeout: TIMEOUT_SECONDS,
    onFailure: "block",
  };
}

/** For a client that ignores `onFailure`, where only exit code 2 blocks. `printf` is built in, so no process shows the token. */
export function guardEntry(server: string, forPowerShell = true): HookEntry {
  const header = `printf 'Authorization: Bearer %s' "$${TOKEN_VARIABLE}"`;
  const options = `-q -fgs -m 10 --noproxy 'localhost,127.0.0.1,::1' -H`;
  const probe = `curl ${options} @- '${server}/health' >/dev/null`;
  const refusal = `Blocked by policy (dotperm): perm serve is not running, or ${TOKEN_VARIABLE} is wrong. Run perm doctor in a terminal.`;
  const sh = `cat >/dev/null; ${header} | ${probe} || { echo '${refusal}' >&2; exit 2; }`;
  // In Windows PowerShell, a bare `curl` is an alias of something else.
  const curl = `& @(Get-Command curl -CommandType Application -ErrorAction Stop)[0] ${options} '@-' '${server}/health'`;
  const ask = `$null = [Console]::In.ReadToEnd(); $null = 'Authorization: Bearer ' + $env:${TOKEN_VARIABLE} | ${curl}`;
  const command = forPowerShell ? forBothShells(sh, powerShellOrBlock(ask, [0], refusal)) : sh;
  return { type: "command", command, timeout: TIMEOUT_SECONDS, onFailure: "block" };
}

/** The server that an entry of ours asks. */
export function serverOf({ type, url, command }: HookEntry): string | undefined {
  if (type === "http")
    return typeof url === "string" && url.endsWith(HOOK_PATH) ? url.slice(0, -HOOK_PATH.length) : undefined;
  const server = /'(https?:[^']*)\/health'/.exec(command ?? "")?.[1];
  return server !== undefined && guardEntry(server, false).command === shLineOf(command ?? "") ? server : undefined;
}
