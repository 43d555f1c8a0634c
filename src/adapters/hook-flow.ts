// What every host's hook does: read the payload, settle its call with the host's approver, and reply.
import type { Outcome } from "../gate/approvals/outcome.ts";
import { askByRetry } from "../gate/approvals/retry.ts";
import { AuditEntry, AuditLog } from "../gate/audit/audit-log.ts";
import type { Adapter } from "../gate/audit/record.ts";
import type { CallIdentity } from "../gate/call-identity.ts";
import type { GateOptions } from "../gate/config/gate-config.ts";
import { forOwner } from "../gate/config/identity.ts";
import type { Environment } from "../gate/config/state-folders.ts";
import { GateError, refusalFor } from "../gate/gate-error.ts";
import { freshNotices, isFirstToTell } from "../gate/notify.ts";
import { servicesOf, type GateServices, type Overrides } from "../gate/services.ts";
import { leaveToHost, settle, type Approver, type CallStep } from "../gate/settle.ts";
import type { Program } from "../program/program.ts";
import { malformed, parsePayload } from "./claude/payload.ts";
import type { HostCall } from "./hosts/host.ts";
import { senderOf, type HostName } from "./hosts/hosts.ts";
import type { Reply } from "./reply.ts";

const MAX_STEPS = 1000;

/** What the resident hook adds to a call: in its server, and in a process that takes the call over. */
export interface Residence extends Pick<Overrides, "append" | "keeper">, Pick<CallIdentity, "token"> {}

export interface HookOptions extends GateOptions {
  readonly env: Environment;
  /** The host that the hook was installed for. */
  readonly host: HostName;
  readonly residence?: Residence | undefined;
}

export interface Settled {
  readonly outcome: Outcome;
  readonly notices: readonly string[];
}

/** Never rejects: whatever goes wrong is a denial in the shape that the sender obeys. */
export async function answerPayload(text: string, options: HookOptions): Promise<Reply> {
  let payload: unknown;
  try {
    payload = parsePayload(text);
    const host = senderOf(payload, options.host);
    const call = host.read(payload, options.env);
    if (call === undefined) return host.reply({ verdict: "pass", reason: "" }, [], payload);
    const warnings: string[] = [];
    const onAuditFailure = (message: string): void => void warnings.push(message);
    const { project, hostState } = call;
    const gate = servicesOf(
      { ...options, onAuditFailure, project, cwd: hostState.cwd, reload: false },
      options.residence,
    );
    const { outcome, notices } = await settleHostCall(gate, call, "hook", options.residence?.token);
    return host.reply(outcome, [...notices, ...warnings], payload);
  } catch (error) {
    return refusePayload(error, payload, options);
  }
}

/** For a call that could not be read, or a hook that was set up wrongly. */
export function refusePayload(error: unknown, payload: unknown, options: HookOptions): Reply {
  const decision = refusalFor(error);
  const warnings: string[] = [];
  const log = new AuditLog(
    { ...options, onAuditFailure: (message) => void warnings.push(message) },
    options.residence?.append,
  );
  log.write({ adapter: "hook" }, decision);
  return senderOf(payload, options.host).reply(decision, warnings, payload);
}

/** Rejects for a call with no steps, or too many. */
export async function settleHostCall(
  gate: GateServices,
  call: HostCall,
  adapter: Adapter,
  token?: string,
): Promise<Settled> {
  const { session, owner, callId, isRepeat } = call;
  // A server does not have the host's settings.
  const fault = adapter === "hook" ? call.fault : undefined;
  const identity = { adapter, session, owner, callId, token, mayLoseId: true };
  const steps = stepsOf(gate, call, identity);
  const outcome = await settle(gate, { identity, steps, isRepeat, fault }, approverOf(gate, call, identity));

  const notices = new Set<string>();
  const isFirst = async (name: string): Promise<boolean> =>
    session === undefined || isFirstToTell(gate.localStore(), session, name);
  for (const { entry } of outcome.verdict === "deny" || isRepeat ? [] : steps)
    for (const { message } of await freshNotices(entry.judgement?.grounds, entry.marks, isFirst)) notices.add(message);
  return { outcome, notices: [...notices] };
}

function approverOf(gate: GateServices, { asks, relay, hostState }: HostCall, identity: CallIdentity): Approver {
  const { mode, agent } = hostState;
  return {
    ask: asks
      ? leaveToHost(mode !== "dontAsk")
      : (open) => askByRetry(gate.store(), open, identity, agent ?? undefined, relay),
    // Auto mode has been reported to skip a hook's question, so there a proxy asks for itself.
    hostPrompts: mode !== "auto",
    reasonFor: ({ id }) => `Allowed by the approval ${id.slice(0, 8)}.`,
  };
}

function stepsOf(gate: GateServices, { steps, hostState }: HostCall, identity: CallIdentity): CallStep[] {
  const found = typeof steps === "function" ? steps(programsOf(gate)) : steps;
  if (found.length === 0) throw malformed("it names nothing to act on");
  if (found.length > MAX_STEPS)
    throw new GateError(`The call acts on more than ${MAX_STEPS} files or addresses. Split it into smaller calls.`);
  return found.map(({ call, cwd }, at) => {
    // Steps with the same id would count as one call, here and in a replay.
    const numbered = (id: string | undefined): string | undefined => id && `${id}#${at + 1}`;
    const own =
      found.length > 1 ? { ...identity, callId: numbered(identity.callId), token: numbered(identity.token) } : identity;
    return {
      call,
      hostState: { ...forOwner(hostState, identity.owner), cwd, attended: hostState.attended ?? null },
      entry: new AuditEntry(gate, own),
    };
  });
}

/** None while the policy is broken, which judging the call then reports. */
function programsOf(gate: GateServices): Program[] {
  try {
    return gate.load().layers.map(({ compiled }) => compiled.program);
  } catch {
    return [];
  }
}
