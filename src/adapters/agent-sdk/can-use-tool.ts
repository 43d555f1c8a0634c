import { withoutOffer } from "../../gate/approvals/question.ts";
import type { AuditEntry } from "../../gate/audit/audit-log.ts";
import { canonicalJson } from "../../gate/call-identity.ts";
import type { HostState } from "../../gate/config/gate-config.ts";
import { refusalFor, GateError, messageOf } from "../../gate/gate-error.ts";
import { withoutPaths } from "../../gate/hide-paths.ts";
import type { Outcome, GateSession, SettleOptions } from "../../gate/session.ts";
import type { Call } from "../../program/call.ts";
import { requestOf } from "../claude/payload.ts";
import { DENIAL_PREFIX, REASON_PREFIX } from "../reply.ts";
import { standingState, type CanUseToolOptions } from "./options.ts";
import type { Sessions } from "./sessions.ts";
import type { CanUseTool, PermissionResult, ToolContext } from "./types.ts";

/** The app's callback is how these get their result, so an approval does not stand in for it. */
const DIALOG_TOOLS = ["AskUserQuestion", "ExitPlanMode"];

/** What is known about a call that the host asks about. */
export interface Background {
  readonly session?: string | undefined;
  readonly hostState?: HostState | undefined;
  /** The host has a reason of its own to ask, which the policy's `allow` must not lift. */
  readonly insists: boolean;
  /** The hook has logged its verdict, so only an ask or a denial needs another line. */
  readonly logged?: boolean | undefined;
}

export function canUseToolFor<Context extends ToolContext, Result extends PermissionResult | null>(
  sessions: Sessions,
  backgroundOf: (call: Call, context: Context) => Background,
  options: CanUseToolOptions<Context, Result>,
): CanUseTool<Context, Result | PermissionResult> {
  const { ask, canUseTool: app } = options;
  return async (tool, input, context) => {
    const callOf = (input: unknown): Call =>
      requestOf({ tool_name: tool, tool_input: input, mcp_server: context.mcpServer }).call;

    async function logged(session: GateSession, background: Background): Promise<Result | PermissionResult> {
      const entry = session.entry(context.toolUseID);
      let last: Outcome | undefined;
      const note = (outcome: Outcome): Outcome => {
        // A later look at an approved call does not undo how its ask ended.
        last = outcome.verdict === "deny" || outcome.ending || !last?.ending ? outcome : last;
        return outcome;
      };
      const result = await answer(session, background, entry, note).catch((error: unknown) =>
        denial(note(refusalFor(error))),
      );
      if (!last || (background.logged && !last.ending && last.verdict !== "deny")) return result;
      const written = entry.write(last);
      return written === last ? result : denial(written);
    }

    async function answer(
      session: GateSession,
      background: Background,
      entry: AuditEntry,
      note: (outcome: Outcome) => Outcome,
    ): Promise<Result | PermissionResult> {
      // Only a hook is told the mode, and the type of a sub-agent.
      const told = background.hostState ?? { mode: null, agent: context.agentID === undefined ? undefined : null };
      const hostState = { ...told, ...standingState(options) };
      // An approval cannot last for a session that is not known.
      const asker = background.session === undefined ? ask && withoutOffer("session", ask) : ask;
      const settle = (input: unknown, askFrom: SettleOptions["askFrom"]): Promise<Outcome> =>
        session
          .settle(callOf(input), hostState, {
            ask: asker,
            signal: context.signal,
            callId: context.toolUseID,
            askFrom,
            entry,
          })
          .then(note);

      // Without what the hook saw, the rule that asked may not fire again. It still needs a person.
      const wasOurQuestion = !background.hostState && isOurQuestion(context);
      // Without the app's callback, the host's own questions go to the person too.
      const hostAsksFrom = background.insists ? "allow" : "pass";
      const outcome = await settle(input, wasOurQuestion ? "allow" : app ? "ask" : hostAsksFrom);
      if (outcome.verdict === "deny") return denial(outcome);
      const wasAsked = outcome.ending !== undefined && outcome.ending !== "granted";
      const isSettled = wasAsked || (outcome.verdict === "allow" && !background.insists);
      const isDialog = DIALOG_TOOLS.includes(tool);
      if (!app || (isSettled && !isDialog))
        return outcome.verdict === "allow" ? { behavior: "allow", updatedInput: input } : denial(outcome);

      const judged = canonicalJson(input);
      const result = await fromApp(() => app(tool, input, context));
      if (result?.behavior !== "allow") return result;
      const final = result.updatedInput ?? input;
      if (canonicalJson(final) === judged) return result;
      // A dialog's answers are no reason to ask about it a second time.
      const last = await (isDialog && outcome.ending
        ? session.check(callOf(final), hostState, { entry }).then(note)
        : settle(final, "ask"));
      return last.verdict === "deny" ? denial(last) : result;
    }

    try {
      const background = backgroundOf(callOf(input), context);
      return await sessions.within(background.session, (session) => logged(session, background));
    } catch (error) {
      return denial(sessions.refuse(error));
    }
  };
}

async function fromApp<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new GateError(`The call is denied, as the app's \`canUseTool\` failed: ${messageOf(error)}.`);
  }
}

function denial(outcome: Outcome): PermissionResult {
  return { behavior: "deny", message: `${DENIAL_PREFIX}${withoutPaths(outcome).reason}` };
}

/** Whether the host calls `canUseTool` because the gate's own hook asked. */
export function isOurQuestion({ decisionReason, matchedAskRule }: ToolContext): boolean {
  return matchedAskRule === undefined && decisionReason?.startsWith(REASON_PREFIX) === true;
}

/**
 * Whether the host asks only because nothing has allowed the call. An ask rule, a hook, a safety check and plan mode each
 * have another type, and a reason that is not known here counts as one that the host insists on.
 */
export function isRoutine({ decisionReason, decisionReasonType: type, matchedAskRule }: ToolContext): boolean {
  if (matchedAskRule !== undefined) return false;
  return type === undefined ? decisionReason === undefined : type === "other" || type === "workingDir";
}
