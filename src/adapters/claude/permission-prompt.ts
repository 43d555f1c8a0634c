import { TOOLS } from "../../catalog/tools.ts";
import { ended } from "../../gate/approvals/outcome.ts";
import type { Asker, Question } from "../../gate/approvals/question.ts";
import { configOf, type GateOptions } from "../../gate/config/gate-config.ts";
import { refusalFor } from "../../gate/gate-error.ts";
import { judge } from "../../gate/judge.ts";
import { servicesOf, type GateServices } from "../../gate/services.ts";
import { GateSession, type Outcome, type SessionOptions } from "../../gate/session.ts";
import type { Call } from "../../program/call.ts";
import type { Verdict } from "../../program/verdict.ts";
import { showHoles } from "../../text/holes.ts";
import { printable } from "../../text/printable.ts";
import { requestOf } from "./payload.ts";
import { FOLDER_ADVICE, shellStaysPut, worstFolder } from "./shell-folder.ts";

/** A prompt tool serves only `-p` runs, where the hook too sees nobody watching. It is told neither mode nor agent. */
const HOST_STATE = { client: "claude", attended: false, canAsk: true, mode: null, agent: null };

export interface PromptOptions {
  readonly gate: GateOptions;
  readonly session: SessionOptions;
  /** Names a hook or a rule of the host's that may have asked about a call, which is then not allowed here unasked. */
  readonly otherAsker: (call: Call, isFromClaude: boolean) => string | undefined;
}

/** Settles the calls that Claude Code would have put to a person. */
export class PermissionPrompt {
  private readonly options: PromptOptions;
  private readonly gate: GateServices;
  private readonly session: GateSession;
  /** Tools that the person approved for any input. The pack cannot allow them here, as their `source` is not known. */
  private readonly approvedTools = new Set<string>();

  constructor(options: PromptOptions) {
    this.options = options;
    this.gate = servicesOf(options.gate);
    this.session = new GateSession(this.gate, { ...options.session, adapter: "prompt-tool" });
  }

  /** `prompt` is `{ tool_name, input, tool_use_id }`. The session's own asker goes before `clientAsk`. Never rejects. */
  async settle(
    prompt: Record<string, unknown>,
    clientAsk: Asker | undefined,
    signal: AbortSignal,
    isFromClaude: boolean,
  ): Promise<Outcome> {
    try {
      const { tool_name, input: tool_input, tool_use_id } = prompt;
      const { call, callId } = requestOf({ tool_name, tool_input, tool_use_id });
      const { cwd: start, env } = configOf(this.options.gate);
      const verdictIn = (cwd: string): Verdict => judge(this.gate, call, { ...HOST_STATE, cwd }).decision.verdict;
      const isShell = TOOLS.get(call.tool)?.main === "command";
      const cwd = call.tool.startsWith("mcp__") || shellStaysPut(env) ? start : worstFolder(start, verdictIn, isShell);
      const { otherAsker, session } = this.options;
      const other = otherAsker(call, isFromClaude);
      const entry = this.session.entry(callId);
      const notes = (): string[] =>
        other !== undefined && entry.judgement?.decision.verdict === "allow"
          ? [
              `The question may come from ${printable(other)}, and an \`allow\` does not replace a person's answer to it.`,
            ]
          : [];
      const asker = session.ask ?? clientAsk;
      let coversTool = false;
      const ask: Asker | undefined =
        asker &&
        ((question, options) => {
          coversTool = question.call.approval === "needs_approval";
          return asker(worded(question, notes()), options);
        });
      const askFrom = other !== undefined ? "allow" : this.approvedTools.has(call.tool) ? "ask" : "pass";
      const options = { ask, signal, callId, askFrom, entry } as const;
      const outcome = entry.write(await this.session.settle(call, { ...HOST_STATE, cwd }, options));
      if (coversTool && outcome.ending === "always") this.approvedTools.add(call.tool);
      if (outcome.verdict === "pass") return ended(outcome, "granted");
      if (outcome.verdict === "allow" || outcome.ending === "declined") return outcome;
      const advice = cwd === start || verdictIn(cwd) === verdictIn(start) ? [] : [FOLDER_ADVICE];
      return { ...outcome, reason: [outcome.reason, ...notes(), ...advice].join(" ") };
    } catch (error) {
      return this.refuse(refusalFor(error));
    }
  }

  /** Logs a refusal that the session had no part in. */
  refuse(refusal: Outcome): Outcome {
    return this.session.entry().write(refusal);
  }

  close(): void {
    this.session.close();
  }
}

/** Adds the notes, and shows a hole in the folder as `…`. */
function worded(question: Question, notes: readonly string[]): Question {
  const cwd = showHoles(question.cwd);
  const lines = question.message
    .split("\n")
    .map((line) => (line === `In ${printable(question.cwd)}` ? `In ${printable(cwd)}` : line));
  return { ...question, cwd, message: [...lines, ...notes].join("\n") };
}
