import { isRecord } from "../../text/json.ts";
import { hookOutput } from "../claude/hook-output.ts";
import { EVENTS, requestOf } from "../claude/payload.ts";
import { replyWith } from "../reply.ts";
import { requireEvent } from "./fields.ts";
import type { Host } from "./host.ts";
import { claudeStartFault } from "./start-folder.ts";

export const claude: Host = {
  events: EVENTS,

  read(payload, env) {
    const { event, call, hostState, session, callId } = requestOf(payload);
    requireEvent(event, EVENTS, "Claude Code");
    return {
      steps: [{ call }],
      hostState: { ...hostState, client: "claude", attended: env.CLAUDE_CODE_SESSION_ATTENDED === "1" },
      project: env.CLAUDE_PROJECT_DIR || undefined,
      session,
      callId,
      // An unattended session may still have a prompt tool, and the host denies by itself when it has none.
      asks: true,
      fault: call.tool === "Bash" || call.tool === "Monitor" ? claudeStartFault : undefined,
    };
  },

  reply(decision, notices, payload) {
    const event = EVENTS.find((name) => isRecord(payload) && payload.hook_event_name === name) ?? "PreToolUse";
    const isSilent = decision.verdict === "pass" && notices.length === 0;
    return replyWith(decision, isSilent ? undefined : hookOutput(decision, event, notices));
  },
};
