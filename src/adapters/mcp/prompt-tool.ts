import {
  CLIENT_CAPABILITIES_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type CallToolResult,
  type Tool,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { VERSION } from "../../gate/build-id.generated.ts";
import { refusal, type Decision } from "../../program/decision.ts";
import { PermissionPrompt, type PromptOptions } from "../claude/permission-prompt.ts";
import { DENIAL_PREFIX } from "../reply.ts";
import { elicitingAsker, type Elicit } from "./elicitation.ts";
import { showsForms } from "./form.ts";
import { Retries, type Settle } from "./retries.ts";
import { StdioTransport } from "./stdio-transport.ts";

/** The session has its own limit, which the SDK's 60 seconds must not cut short. */
const NO_TIMEOUT = 2 ** 31 - 1;
const NOT_FOR_MODELS = "Only Claude Code itself may call this tool, through --permission-prompt-tool.";

const APPROVE: Tool = {
  name: "approve",
  description: `Answers a permission prompt. ${NOT_FOR_MODELS}`,
  inputSchema: {
    type: "object",
    properties: { tool_name: { type: "string" }, input: { type: "object" }, tool_use_id: { type: "string" } },
    required: ["tool_name", "input"],
  },
};

/** Serves standard input and output until the input ends or the result is called. */
export function servePromptTool(options: PromptOptions, onerror: (error: Error) => void): () => Promise<void> {
  let isModern = false;
  let prompts: PermissionPrompt | undefined;
  const transport = new StdioTransport((reason) => {
    const result = reply((prompts ?? new PermissionPrompt(options)).refuse(refusal(reason)));
    return isModern ? { ...result, resultType: "complete" } : result;
  });
  const connection = serveStdio(
    ({ era }) => {
      isModern = era === "modern";
      prompts = new PermissionPrompt(options);
      return promptServer(prompts, isModern);
    },
    { onerror, transport },
  );
  return () => connection.close();
}

function promptServer(prompts: PermissionPrompt, asksByRetry: boolean): Server {
  const server = new Server({ name: "dotperm", version: VERSION }, { capabilities: { tools: {} } });
  const retries = new Retries();
  server.onclose = () => prompts.close();
  server.setRequestHandler("tools/list", () => ({ tools: [APPROVE] }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const { name, arguments: prompt = {} } = params;
    if (name !== APPROVE.name) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "The only tool is `approve`.");
    // Claude Code adds the id of the call that it is handling. When the model calls this tool, that is a new one.
    const handled = mcpReq._meta?.["claudecode/toolUseId"];
    if (handled !== undefined && handled !== prompt.tool_use_id) return reply(prompts.refuse(refusal(NOT_FOR_MODELS)));
    const isFromClaude = handled !== undefined;

    if (!asksByRetry) {
      const elicit: Elicit = (form, signal) =>
        mcpReq.send({ method: "elicitation/create", params: form }, { signal, timeout: NO_TIMEOUT });
      const ask = showsForms(server.getClientCapabilities()) ? elicitingAsker(elicit) : undefined;
      return reply(await prompts.settle(prompt, ask, mcpReq.signal, isFromClaude), prompt.input);
    }
    const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
    const canAsk = showsForms(envelope[CLIENT_CAPABILITIES_META_KEY]);
    const settle: Settle = ({ ask, signal }) => prompts.settle(prompt, canAsk ? ask : undefined, signal, isFromClaude);
    const attempt = { ...params, requestState: mcpReq.requestState(), inputResponses: mcpReq.inputResponses };
    const result = await retries.attempt(attempt, settle, mcpReq.signal);
    return "resultType" in result ? result : reply(result, prompt.input);
  });
  return server;
}

/** Claude Code rejects anything but one text block, `structuredContent` included. */
function reply({ verdict, reason }: Decision, updatedInput?: unknown): CallToolResult {
  const answer =
    verdict === "allow" ? { behavior: "allow", updatedInput } : { behavior: "deny", message: DENIAL_PREFIX + reason };
  return { content: [{ type: "text", text: JSON.stringify(answer) }] };
}
