import { claudeStartFault, codexStartFault } from "../../../adapters/hosts/start-folder.ts";
import { profileOverrides } from "../../../adapters/setup/codex-sandbox.ts";
import { installCommand, type HostSetup } from "../../../adapters/setup/host-setup.ts";
import { leavesOf } from "../../../adapters/setup/merged-settings.ts";
import { valueAt, winnerAt, type LoadedSettings } from "../../../adapters/setup/settings.ts";
import type { GateConfig } from "../../../gate/config/gate-config.ts";
import { GateError } from "../../../gate/gate-error.ts";
import { isList } from "../../../text/json.ts";
import { installedSandboxes, sandboxFor } from "../install/sandbox.ts";
import { fine, problem, type Diagnosis } from "./diagnosis.ts";

/** Says nothing where `perm install --sandbox` has not been. */
export function checkSandbox(
  host: HostSetup,
  hooks: LoadedSettings,
  documents: readonly LoadedSettings[],
  config: GateConfig,
): Diagnosis[] {
  try {
    const [target] = installedSandboxes(host.name, [hooks], config);
    if (!target) return [];
    const { file, scope } = target;
    const flags = { local: "project", shared: host.name === "claude" ? "project --shared" : "project" };
    const again = `Run \`${installCommand(host)} --sandbox --scope ${scope === "local" || scope === "shared" ? flags[scope] : scope}\``;
    const { settings } = sandboxFor(target, config);
    const off =
      host.name === "codex" ? profileOverrides(target, config) : claudeOverrides(file, settings, documents, again);
    if (off.length > 0) return off.map((message) => problem("sandbox", message));
    if (target.differsFrom(settings))
      return [problem("sandbox", `The sandbox in ${file} no longer matches the policy. ${again}.`)];
    const fault = (host.name === "codex" ? codexStartFault : claudeStartFault)(config);
    if (fault !== undefined) return [problem("sandbox", fault)];
    return [fine("sandbox", `The sandbox in ${file} matches the policy.`), ...documents.flatMap(exclusions)];
  } catch (error) {
    if (error instanceof GateError) return [problem("sandbox", `The sandbox cannot be checked. ${error.message}`)];
    throw error;
  }
}

function claudeOverrides(
  file: string,
  settings: object,
  documents: readonly LoadedSettings[],
  again: string,
): string[] {
  const switches = [...leavesOf(settings), ["sandbox.filesystem.disabled", false] as const];
  return switches.flatMap(([key, value]) => {
    const winner = typeof value === "boolean" ? winnerAt(documents, ...key.split(".")) : undefined;
    if (winner === undefined || winner.value === value) return [];
    const wayOut = winner.file === file && valueAt(settings, ...key.split(".")) !== undefined ? again : "Remove that";
    const setting = `\`${key}\` is ${JSON.stringify(winner.value)} in ${winner.file}`;
    return `The sandbox is switched off or weakened: ${setting}. ${wayOut}.`;
  });
}

function exclusions({ file, settings }: LoadedSettings): Diagnosis[] {
  const commands = valueAt(settings, "sandbox", "excludedCommands");
  if (!isList(commands) || commands.length === 0) return [];
  return [{ ...fine("sandbox", `${file} takes commands out of the sandbox: ${commands.join(", ")}.`), hint: true }];
}
