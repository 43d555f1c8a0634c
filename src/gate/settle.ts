// The third stage, and the one way from a call to its outcome in every adapter:
//
//   judge each step and leave its marks → if that asks: an earlier approval, else the approver → tell a proxy further on
//   → log → take the marks back if the call is denied
//
// Hosts differ only in their approver. For `git push` under `ask run "git push"`, Claude Code's hook hands the `ask` back
// for the host's own prompt, Codex's denies it and leaves a request for a retry, and a session puts it to its `Asker`
// or stores the question for later.
import type { Call } from "../program/call.ts";
import { stricter, type Verdict } from "../program/verdict.ts";
import { askingRules, asksOnly, findGrant, type Asked, type Grant } from "./approvals/grants.ts";
import { ended, type Outcome } from "./approvals/outcome.ts";
import type { GivenAnswer } from "./approvals/question.ts";
import type { Listed, States } from "./approvals/states.ts";
import { claimHandoff, setHandoff } from "./approvals/tickets.ts";
import type { AuditEntry } from "./audit/audit-log.ts";
import { contentAt, type CallIdentity } from "./call-identity.ts";
import type { GateConfig, HostState } from "./config/gate-config.ts";
import { GateError, refusalFor } from "./gate-error.ts";
import { withoutPaths } from "./hide-paths.ts";
import { judge, type Judgement } from "./judge.ts";
import type { GateServices } from "./services.ts";

/** One thing that a call does. Most calls have one step, but a patch has one for each file. */
export interface CallStep {
  readonly call: Call;
  readonly hostState: HostState;
  /** Its line in the log, and its marks. */
  readonly entry: AuditEntry;
}

export interface CallToSettle {
  readonly identity: CallIdentity;
  /** At least one. */
  readonly steps: readonly CallStep[];
  /** The most lenient verdict that needs an approval. Defaults to `ask`. */
  readonly askFrom?: "ask" | "pass" | "allow" | undefined;
  /** The approval states of MCP tools, where a product keeps them. */
  readonly states?: States | undefined;
  /** Another event carries the same call, so this one leaves no marks and is logged only if it stops the call. */
  readonly isRepeat?: boolean | undefined;
  /** Which of an adapter's checks this is. A call that meets each of them counts once. */
  readonly step?: string | undefined;
  /** The caller names no owner, and may be someone else than the machine's user. */
  readonly isAnonymous?: boolean | undefined;
  /** The caller writes the entries, once it has decided the call for the last time. */
  readonly logsLater?: boolean | undefined;
  /** Says why the host cannot run the call safely, whatever the rules say of it. */
  readonly fault?: ((config: GateConfig) => string | undefined) | undefined;
}

export interface JudgedStep extends Judgement {
  /** The tool as the approval source lists it. */
  readonly listed: Listed | undefined;
}

/** A call that needs a person's answer, as one thing to approve. */
export interface OpenCall extends Asked {
  readonly parts: readonly Asked[];
  /** Present when the approval source says `needs_approval`. */
  readonly unapproved: Listed | undefined;
  /** Analyses the call afresh, as the policy, a fact or the disk may change while a person is asked. */
  readonly judgeAgain: () => Promise<JudgedStep>;
}

export interface Approver {
  /** An `ask` is left to the host. Undefined starts the call over, as the answer to another question may cover it. */
  readonly ask: (open: OpenCall) => Outcome | Promise<Outcome | undefined>;
  /** The host is sure to put an `ask` to the person, so a proxy behind it need not. */
  readonly hostPrompts?: boolean;
  /** Replaces the usual reason for a call that an earlier approval covers. */
  readonly reasonFor?: (grant: Grant) => string;
  /** The call will not run on this pass unless an earlier approval covers it, so it must not count while it waits. */
  readonly marksWait?: boolean;
  /** The person has answered already, which outweighs any earlier approval. */
  readonly answer?: GivenAnswer;
}

/** Never rejects: whatever goes wrong is a `deny` that names its cause. */
export async function settle(gate: GateServices, request: CallToSettle, approver: Approver): Promise<Outcome> {
  const { steps, isRepeat, logsLater } = request;
  let outcome: Outcome | undefined;
  try {
    while (!outcome) outcome = await approved(gate, request, approver);
  } catch (error) {
    const { entry, call } = steps[0] as CallStep;
    outcome = entry.refuse(call, refusalFor(error));
  }
  if (approver.answer) outcome = { ...outcome, answer: approver.answer };
  if (!logsLater && (outcome.verdict === "deny" || !isRepeat)) outcome = logSteps(steps, outcome);
  if (outcome.verdict === "deny" || (approver.marksWait && outcome.verdict === "ask"))
    for (const { entry } of steps) await entry.marks.withdraw();
  return gate.hidesPaths ? withoutPaths(outcome) : outcome;
}

/** The approver that asks nobody. */
export function leaveToHost(canAsk: boolean): Approver["ask"] {
  return ({ decision }) => (canAsk ? decision : ended(decision, "unsupported"));
}

async function approved(gate: GateServices, request: CallToSettle, approver: Approver): Promise<Outcome | undefined> {
  const { identity, askFrom = "ask" } = request;
  const asks = (verdict: Verdict): boolean => verdict !== "deny" && stricter(verdict, askFrom) === verdict;
  const judged = await judgeSteps(gate, request, approver.marksWait ? asks : undefined);
  const { decision, listed } = strictest(judged);
  // No answer could make the backend take the call.
  if (listed?.locked && (decision.verdict === "deny" || request.states?.source.lastingOnly))
    return { ...decision, verdict: "deny", reason: `${decision.reason} ${listed.locked}` };
  const fault = decision.verdict === "deny" ? undefined : request.fault?.(gate.load().config);
  if (fault !== undefined) throw new GateError(fault);
  if (!asks(decision.verdict)) return decision;

  const parts = judged.map((step) => askedOf(gate, step));
  const open: OpenCall = {
    ...wholeCall(parts),
    parts,
    isAnonymous: request.isAnonymous,
    unapproved: listed?.state === "needs_approval" ? listed : undefined,
    judgeAgain: async () => strictest(await judgeSteps(gate, request)),
  };
  let earlier = approver.answer ? undefined : await approvedEarlier(gate, request, open, approver);
  if (earlier && approver.marksWait && parts.some((part) => part.decision.marks)) {
    // It runs after all. Leaving its marks decides it again, and another call may have reached a limit by now.
    const now = (await open.judgeAgain()).decision;
    if (now.verdict === "deny") return now;
    if (!asksOnly(now, askingRules(open.decision))) earlier = undefined;
  }
  const outcome = earlier ?? (await approver.ask(open));
  if (outcome && !identity.behindHost && (outcome.verdict !== "ask" || approver.hostPrompts))
    await setHandoff(gate.localStore(), identity, open, outcome.verdict !== "deny");
  return outcome;
}

async function judgeSteps(
  gate: GateServices,
  { steps, states, isRepeat, step, isAnonymous }: CallToSettle,
  waits?: (verdict: Verdict) => boolean,
): Promise<JudgedStep[]> {
  const judged: JudgedStep[] = [];
  for (const { call, hostState, entry } of steps) {
    const listed = states && (await states.find(call));
    // An `ask` must reach the approver even where nobody can be asked, since an earlier approval may cover it.
    // Not spread: V8 gives each such copy that gains a field a shape of its own, which slows all code that reads it.
    const state = Object.assign({}, hostState, { canAsk: true, history: undefined });
    const blind = judge(gate, withApproval(call, listed), state, states?.source.protect);
    const judgement = await (isRepeat
      ? entry.marks.preview(blind)
      : entry.marks.commit(blind, step, waits, isAnonymous));
    states?.requireRule(listed, judgement);
    entry.judgement = judgement;
    judged.push({ listed, ...judgement });
    // A broken policy would be compiled again for each step.
    if (!judgement.grounds) break;
  }
  return judged;
}

export function withApproval(call: Call, listed: Listed | undefined): Call {
  return listed ? { ...call, approval: listed.state } : call;
}

async function approvedEarlier(
  gate: GateServices,
  { identity, states }: CallToSettle,
  open: OpenCall,
  { reasonFor }: Approver,
): Promise<Outcome | undefined> {
  // A backend that knows only lasting approvals would refuse the call.
  if (open.unapproved && states?.source.lastingOnly) return undefined;
  const granted = ended(open.decision, "granted");
  const grant = await findGrant(gate.store(), open, identity);
  if (grant) return reasonFor ? { ...granted, reason: reasonFor(grant) } : granted;
  return identity.behindHost && (await claimHandoff(gate.localStore(), identity, open)) ? granted : undefined;
}

/** The first of those with the strictest verdict. */
function strictest<Step extends Judgement>(steps: readonly Step[]): Step {
  return steps.reduce((a, b) => (stricter(a.decision.verdict, b.decision.verdict) === a.decision.verdict ? a : b));
}

function askedOf({ remote, hidesPaths }: GateServices, { call, decision, grounds }: Judgement): Asked {
  if (!grounds) throw new Error("a call that no policy has judged cannot be approved");
  return {
    call,
    decision: hidesPaths ? withoutPaths(decision) : decision,
    hidesPaths,
    isShell: grounds.analysed.tool.shell !== undefined,
    where: { cwd: grounds.context.cwd, project: remote?.project ?? grounds.loaded.config.project },
  };
}

/** An approval of a call with several steps binds all of them, also those that do not ask. */
function wholeCall(parts: readonly Asked[]): Asked {
  const first = strictest(parts);
  if (parts.length === 1) return first;
  const asking = parts.filter(({ decision }) => decision.verdict === first.decision.verdict);
  const more = asking.length > 1 ? ` In all, ${asking.length} of the call's ${parts.length} parts need approval.` : "";
  return {
    call: { ...first.call, input: { parts: parts.map(({ call, where }) => contentAt(call, where)) } },
    decision: {
      ...first.decision,
      reason: first.decision.reason + more,
      rules: asking.flatMap(({ decision }) => decision.rules),
      uncovered: parts.flatMap(({ decision }) => decision.uncovered),
      unknown: parts.flatMap(({ decision }) => decision.unknown),
    },
    isShell: parts.some(({ isShell }) => isShell),
    where: first.where,
  };
}

/** Only the deciding step gets the call's reason, which may quote secrets that another step's line cannot mask. */
function logSteps(steps: readonly CallStep[], outcome: Outcome): Outcome {
  const { verdict, ending, answer } = outcome;
  const deciding = strictest(steps.map(({ entry }) => entry.judgement).filter((one) => one !== undefined));
  for (const { entry } of steps) {
    if (!entry.judgement) continue;
    const { decision } = entry.judgement;
    const reason = `${decision.reason} The call as a whole got \`${verdict}\`.`;
    const own = decision.verdict === verdict ? decision : { ...decision, verdict, ending, answer, reason };
    const logged = entry.write(entry.judgement === deciding ? outcome : own);
    if (logged.verdict !== verdict) return logged;
  }
  return outcome;
}
