import type { Relay } from "../../gate/approvals/retry.ts";
import type { HostState } from "../../gate/config/gate-config.ts";
import type { Environment } from "../../gate/config/state-folders.ts";
import type { CallToSettle } from "../../gate/settle.ts";
import type { Call } from "../../program/call.ts";
import type { Decision } from "../../program/decision.ts";
import type { Program } from "../../program/program.ts";
import type { Reply } from "../reply.ts";

/** One thing that a host's call does, by Claude Code's names. */
export interface Step {
  readonly call: Call;
  /** Where it runs, if not in the call's own folder. */
  readonly cwd?: string | undefined;
}

/** A hook payload, translated. */
export interface HostCall {
  /** At least one. Where the host's spelling has lost part of a name, they depend on the names that the policy uses. */
  readonly steps: readonly Step[] | ((programs: readonly Program[]) => readonly Step[]);
  readonly hostState: HostState;
  /** The folder that the session was started in. The model must have no say in it. */
  readonly project: string | undefined;
  readonly session: string | undefined;
  /** The user, where one process serves several. */
  readonly owner?: string | undefined;
  readonly callId?: string | undefined;
  /** Whether the host puts an `ask` to the person. */
  readonly asks: boolean;
  /** Another event carries the same call, so this one is logged only if it stops the call. */
  readonly isRepeat?: boolean | undefined;
  /** For a host that asks by retry, and runs two hooks for one call. */
  readonly relay?: Relay | undefined;
  readonly fault?: CallToSettle["fault"];
}

/** The translation to and from one host's hook. */
export interface Host {
  /** The events to register the hook on. */
  readonly events: readonly string[];
  /** Undefined when a later event carries the call. Throws a `GateError` on what it cannot read. */
  read(payload: unknown, env: Environment): HostCall | undefined;
  /** `payload` is as it came, and may be anything. */
  reply(decision: Pick<Decision, "verdict" | "reason">, notices: readonly string[], payload: unknown): Reply;
}
