import { absolute } from "../../gate/config/state-folders.ts";
import type { Call } from "../../program/call.ts";
import { hookOutput } from "../claude/hook-output.ts";
import { requestOf } from "../claude/payload.ts";
import { replyWith } from "../reply.ts";
import { fieldsOf, optionalText, renamed, requireEvent, text, texts, without, type Fields } from "./fields.ts";
import type { Host, HostCall, Step } from "./host.ts";
import { mcpWords, spellingsOf } from "./mcp-names.ts";
import { codexStartFault } from "./start-folder.ts";
import { fileSteps, patchSteps, pathFrom, shellStep, step, typedStep } from "./steps.ts";

const EVENTS = ["PreToolUse"];
/** The form that Codex applies by itself, without a shell. */
const PATCH_COMMAND =
  /^\s*(?:cd +(?<folder>[\w./][\w./-]*) *&& *)?apply_?patch *<< ?(?<quote>['"]?)(?<end>\w+)\k<quote> *\n(?<patch>.*)\n\k<end>\s*$/s;

export const codex: Host = {
  events: EVENTS,

  read(payload) {
    const { event, call, hostState, session, callId } = requestOf(payload);
    requireEvent(event, EVENTS, "Codex");
    const fields = fieldsOf(payload);
    // `cwd` is the folder that the model chose for the command. The hook itself is started in the session's.
    const project = absolute(optionalText(fields, "workspace_cwd") ?? ".");
    const cwd = absolute(hostState.cwd ?? ".", project);
    // A patch in a shell command comes a second time, as a patch.
    const parent = call.tool === "apply_patch" ? optionalText(fields, "parent_tool_use_id") : undefined;
    return {
      steps: stepsOf(call, cwd),
      hostState: { ...hostState, cwd, client: "codex" },
      project,
      session,
      callId,
      asks: false,
      isRepeat: parent !== undefined,
      relay: { from: parent, as: callId },
      fault: call.tool === "Bash" ? codexStartFault : undefined,
    };
  },

  // Anything but a plain deny counts as a failure of the hook, so a call is let through by saying nothing.
  reply(decision, notices) {
    if (decision.verdict === "deny") return replyWith(decision, hookOutput(decision, "PreToolUse", []));
    return replyWith(decision, notices.length > 0 ? { systemMessage: notices.join("\n") } : undefined);
  },
};

function stepsOf({ tool, input = {} }: Call, cwd: string): HostCall["steps"] {
  switch (tool) {
    case "Bash":
      return commandSteps(input, cwd);
    case "apply_patch":
      return patchSteps(text(input, "command"), cwd);
    case "write_stdin":
      return typedStep(optionalText(input, "chars") ?? "");
    case "view_image":
      return fileSteps("Read", without(input, "path"), texts(input, "path"), cwd);
    case "spawn_agent":
      return step(
        "Agent",
        renamed(without(input, "subagent_type"), { message: "prompt", agent_type: "subagent_type" }),
      );
    case "update_plan":
      return step("TodoWrite", renamed(input, { plan: "todos" }));
    case "request_user_input":
      return step("AskUserQuestion", input);
    case "web_search":
      return step("WebSearch", input);
    case "tool_search":
      return step("ToolSearch", input);
    case "list_mcp_resources":
      return step("ListMcpResourcesTool", input);
    case "read_mcp_resource":
      return step("ReadMcpResourceTool", input);
  }
  const [, server, name] = /^mcp__(.+?)__(.+)$/s.exec(tool) ?? [];
  if (server === undefined || name === undefined) return step(tool, input);
  return (programs) => {
    const { servers, tools } = mcpWords(programs);
    const names = spellingsOf(name, tools);
    return spellingsOf(server, servers).flatMap((one) => names.flatMap((own) => step(`mcp__${one}__${own}`, input)));
  };
}

function commandSteps(input: Fields, cwd: string): Step[] {
  const command = text(input, "command").trimEnd();
  // What `write_stdin` sends to it later reaches no hook.
  const inShell = shellStep({ ...input, open_stdin: true });
  const { folder = ".", quote, end = "", patch } = PATCH_COMMAND.exec(command)?.groups ?? {};
  if (patch === undefined || patch.split("\n").includes(end)) return inShell;
  const inside = pathFrom(cwd, folder);
  const steps = patchSteps(patch, inside).map(({ call }) => ({ call, cwd: inside }));
  // Should a shell get it after all, it would expand these.
  return quote === "" && /[$`\\]/.test(patch) ? [...inShell, ...steps] : steps;
}
