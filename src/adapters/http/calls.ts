// The decision endpoint's requests and replies, as openapi.json describes them.
import { missingInput } from "../../actions/call-actions.ts";
import { SETTINGS_VARIABLES } from "../../actions/command/variables.ts";
import type { HostState } from "../../gate/config/gate-config.ts";
import type { Call } from "../../program/call.ts";
import { isList, isRecord } from "../../text/json.ts";
import type { Settled } from "../hook-flow.ts";
import type { HostCall } from "../hosts/host.ts";
import { Refused } from "./admission.ts";
import { validate } from "./call.generated.js";
import type { Place } from "./projects.ts";

const MAX_BATCH = 1000;

/** A call as the endpoint receives it. */
export type Asking = Call &
  Place &
  Pick<HostState, "cwd" | "mode" | "agent" | "attended" | "canAsk"> &
  Partial<Pick<HostCall, "session" | "callId" | "owner">> & { readonly env?: Readonly<Record<string, string>> };

export function readCall(value: unknown, name = "The call"): Asking {
  if (!validate(value)) {
    const [error] = validate.errors ?? [];
    const subject = error?.instancePath ? `\`${error.instancePath.split("/")[1]}\`` : "it";
    const extra = String(error?.params.additionalProperty).slice(0, 40);
    const problem =
      error?.keyword === "additionalProperties"
        ? `has no field \`${extra}\``
        : error?.keyword === "pattern"
          ? "must be an absolute path"
          : error?.message;
    throw new Refused("malformed", `${name} is malformed: ${subject} ${problem}.`);
  }
  const asking = value as Asking;
  const missing = missingInput(asking.tool, asking.input ?? {});
  if (missing)
    throw new Refused("malformed", `${name} is malformed: ${asking.tool} needs \`input.${missing}\` as text.`);
  return asking;
}

/** All are read before one is decided, so a batch that is refused leaves no marks. */
export function readBatch(value: unknown): Asking[] {
  if (!isRecord(value) || !isList(value.calls) || Object.keys(value).length > 1)
    throw new Refused("malformed", "A batch is an object with a list in `calls`, and nothing else.");
  if (value.calls.length > MAX_BATCH) throw new Refused("size", `A batch holds at most ${MAX_BATCH} calls.`);
  return value.calls.map((call, at) => readCall(call, `calls[${at}]`));
}

export function hostCallOf(asking: Asking): HostCall {
  const { tool, input = {}, server, source, hints, mode, agent, attended, project, session, callId, owner } = asking;
  const { env } = asking;
  const inherited = env && Object.fromEntries(SETTINGS_VARIABLES.map((name) => [name, env[name] ?? ""]));
  return {
    steps: [{ call: { tool, input, server, source, hints }, cwd: asking.cwd }],
    hostState: { cwd: asking.cwd, mode, agent, attended, inherited },
    project,
    session,
    callId,
    owner,
    asks: asking.canAsk ?? attended ?? true,
  };
}

export function decisionOf({ outcome: { verdict, reason, rules, ending }, notices }: Settled): object {
  return {
    verdict,
    reason,
    rules: rules.map(({ name, verdict, certain, because }) => ({ name, verdict, certain, because })),
    ending,
    notices: notices.length > 0 ? notices : undefined,
  };
}
