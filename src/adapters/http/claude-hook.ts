import type { IncomingMessage } from "node:http";
import { SETTINGS_VARIABLES } from "../../actions/command/variables.ts";
import { GateError } from "../../gate/gate-error.ts";
import type { Settled } from "../hook-flow.ts";
import { senderOf } from "../hosts/hosts.ts";
import { readJson } from "./admission.ts";
import type { Service } from "./service.ts";
import { startFolder } from "./start-folder.ts";

/** The JSON for Claude Code. What goes wrong is a denial, since some versions run the call after any status but 200. */
export async function answerClaude(request: IncomingMessage, service: Service): Promise<string> {
  let payload: unknown;
  let settled: Settled;
  try {
    payload = await readJson(request);
    const project = header(request, "perm-project") ?? startFolder(payload);
    const attended = header(request, "perm-attended");
    const call = senderOf(payload, "claude").read(payload, { CLAUDE_CODE_SESSION_ATTENDED: attended });
    if (call === undefined) return "{}";
    // The model moves `cwd`, so that must not pick the policy.
    if (project === undefined && !service.projects.needsNoName(call.hostState.cwd))
      throw new GateError(
        "The session's project is not known. Start a new session in the project, or name it in the hook's `Perm-Project` header.",
      );
    const place = { project, home: header(request, "perm-home") };
    const hostState = { ...call.hostState, inherited: variablesIn(header(request, "perm-env") ?? "") };
    settled = await service.decide({ ...call, hostState, owner: header(request, "perm-owner") }, place);
  } catch (error) {
    settled = service.deny(error);
  }
  return senderOf(payload, "claude").reply(settled.outcome, settled.notices, payload).stdout || "{}";
}

/** From `A=1;B=`. A variable that is not named stays unknown, as does one whose value may not have come through whole. */
function variablesIn(text: string): Record<string, string> {
  const pairs = text.split(/;(?=[A-Z_]+=)/).map((pair) => /^(\w+)=([ -~]*)$/.exec(pair) ?? []);
  return Object.fromEntries(
    pairs.flatMap(([, name, value = ""]) =>
      SETTINGS_VARIABLES.filter((one) => one === name).map((one) => [one, value]),
    ),
  );
}

/** Claude Code sends an empty header for a variable that is not set. */
function header({ headers }: IncomingMessage, name: string): string | undefined {
  const value = headers[name];
  return typeof value === "string" && value !== "" ? value : undefined;
}
