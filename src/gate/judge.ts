// The second stage: what the policy alone says about a call. The call is analysed here, once. Deciding it by the
// history, by the observed policy and for its notices all start from that analysis, and see the same disk.
import type { AnalysedCall } from "../engine/analyse.ts";
import { raisedToFloor } from "../engine/combine.ts";
import { noting, type HistoryAnswers } from "../engine/history/answers.ts";
import type { Call, Context } from "../program/call.ts";
import type { Decision } from "../program/decision.ts";
import type { History } from "../program/history.ts";
import { printable } from "../text/printable.ts";
import type { HostState } from "./config/gate-config.ts";
import { CallerIdentity } from "./config/identity.ts";
import { absolute } from "./config/state-folders.ts";
import { diskView, noAnswers, type DiskAnswers } from "./disk/disk-view.ts";
import { refusalFor } from "./gate-error.ts";
import type { LoadedPolicy } from "./load.ts";
import type { GateServices } from "./services.ts";

/** What a decision rests on. */
export interface Grounds {
  readonly loaded: LoadedPolicy;
  readonly analysed: AnalysedCall;
  readonly context: Context & { readonly cwd: string };
  readonly disk: DiskAnswers;
  readonly caller: CallerIdentity;
  /** Present if a rule asked about the history. */
  readonly answers?: HistoryAnswers | undefined;
}

/** A decision by the policy alone, before any approval. */
export interface Judgement {
  readonly call: Call;
  readonly decision: Decision;
  /** Absent when no policy could be applied. */
  readonly grounds?: Grounds;
}

/** Never throws: whatever goes wrong is a `deny` that names its cause. `protect` adds to the gate's own paths. */
export function judge(gate: GateServices, call: Call, hostState: HostState, protect?: readonly string[]): Judgement {
  try {
    return judgeBy(hostState.history, call, groundsOf(gate, gate.load(), call, hostState, protect));
  } catch (error) {
    return { call, decision: refusalFor(error) };
  }
}

/** Decides a call that has been analysed, by this history. */
export function judgeBy(history: History | undefined, call: Call, grounds: Grounds): Judgement {
  const { loaded, analysed, disk, caller } = grounds;
  const asked: HistoryAnswers = {};
  const known = loaded.policy.hasMarks || loaded.paused ? noting(history, asked) : history;
  const context = known === grounds.context.history ? grounds.context : { ...grounds.context, history: known };
  const decision = decisionBy(loaded, analysed, context);
  // A copy, since the observed policy goes on to ask the same history.
  const answers = Object.keys(asked).length > 0 ? { ...asked } : undefined;
  return { call, decision, grounds: { loaded, analysed, context, disk, caller, answers } };
}

/** While a save has paused, the stricter of the policy's two forms. The reason tells why a deleted rule still counts. */
function decisionBy({ policy, paused }: LoadedPolicy, analysed: AnalysedCall, context: Context): Decision {
  const byLast = policy.decideAnalysed(analysed, context);
  if (!paused) return byLast;
  const byNew = paused.policy.decideAnalysed(analysed, context);
  const decision = raisedToFloor(byLast, byNew);
  if (decision.verdict === byNew.verdict) return decision;
  return { ...decision, reason: `${decision.reason} The earlier rules still apply: ${printable(paused.why)}` };
}

export function groundsOf(
  gate: GateServices,
  loaded: LoadedPolicy,
  call: Call,
  hostState: HostState,
  protect?: readonly string[],
): Grounds {
  const disk = noAnswers();
  const caller = callerOf(gate, loaded, hostState);
  const context = contextOf(gate, loaded, hostState, caller, protect, disk);
  return { loaded, analysed: loaded.policy.analyse(call, context), context, disk, caller };
}

/** False while the policy is broken, so that a client keeps the tool and its calls are told the cause. */
export function alwaysDenies(gate: GateServices, call: Call, hostState: HostState): boolean {
  try {
    const loaded = gate.load();
    return loaded.policy.alwaysDenies(call, contextOf(gate, loaded, hostState, callerOf(gate, loaded, hostState)));
  } catch {
    return false;
  }
}

function callerOf({ remote }: GateServices, { account, project }: LoadedPolicy, hostState: HostState): CallerIdentity {
  return new CallerIdentity(hostState, remote ? undefined : (account?.project ?? project));
}

function contextOf(
  { options, remote, servesOthers }: GateServices,
  loaded: LoadedPolicy,
  { cwd, mode, agent, attended, canAsk, history, facts, inherited }: HostState,
  caller: CallerIdentity,
  more?: readonly string[],
  disk?: DiskAnswers,
): Grounds["context"] {
  const { config } = loaded;
  const isCaseBlind = remote
    ? (remote.home || remote.project).startsWith("/Users/")
    : process.platform === "darwin" || process.platform === "win32";
  const anywhere = {
    cwd: workingFolder(cwd, remote && !options.unseenDisk ? remote.project : config.cwd),
    mode,
    agent,
    attended,
    canAsk,
    history,
    identify: caller.get,
    facts: { ...options.facts, ...facts },
    now: Date.now(),
    ignoreCase: isCaseBlind || undefined,
  };
  // `perm serve` protects its own files, which a remote caller cannot reach.
  if (remote)
    return Object.assign(anywhere, remote, { unseenDisk: true }, options.unseenDisk && { protect: options.protect });
  const { home, tmp } = config.folders;
  let paths: readonly string[] | undefined;
  const protect = (): readonly string[] => (paths ??= loaded.protect(more));
  const { project, account } = loaded;
  const files = diskView(disk, servesOthers ? undefined : config.env);
  if (inherited) for (const [name, value] of Object.entries(inherited)) disk?.variable.set(name, value || undefined);
  return Object.assign(anywhere, { project, home, tmp, account, files, protect });
}

/** Empty when it is not known: this process's own folder says nothing about a gate that was given none. */
function workingFolder(cwd = ".", from: string): string {
  return from || /^(?:[a-z]:)?[\\/]/i.test(cwd) ? absolute(cwd, from) : "";
}
