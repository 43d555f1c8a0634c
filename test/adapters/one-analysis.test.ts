import { userInfo } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import * as callActions from "../../src/actions/call-actions.ts";
import { PermissionPrompt } from "../../src/adapters/claude/permission-prompt.ts";
import { answerPayload } from "../../src/adapters/hook-flow.ts";
import { listen } from "../../src/adapters/http/server.ts";
import { Relay } from "../../src/adapters/mcp/proxy/relay.ts";
import { canUseTool, hooks, permissions } from "../../src/agent-sdk.ts";
import { gateSession } from "../../src/gate/session.ts";
import { openGate } from "../../src/node.ts";
import { sandbox } from "../support/sandbox.ts";

const TOOL = "mcp__ci__run";
const NOTICE = "Deploys are announced.";
const input = { command: "deploy web" };
const payload = {
  hook_event_name: "PreToolUse",
  session_id: "s",
  tool_use_id: "c",
  tool_name: TOOL,
  tool_input: input,
};

/** Everything that has a say about a call: a managed layer, marks that are read and left, a notice and `observe/`. */
function setUp(verdict = "allow") {
  const box = sandbox({
    "~/etc/perm/a.perm": `describe ${TOOL} runs input.command\ndeny run "reboot"`,
    "~/.config/perm/a.perm": `mark run "deploy" as deployed
      deny run "deploy" where count(deployed, 1h) >= 5
      notify run "deploy" because "${NOTICE}"
      ${verdict} run "deploy"
      allow ${TOOL}`,
    "~/.config/perm/observe/b.perm": 'deny run "deploy web"',
  });
  // The managed layer then decides a second time, under the account's own folders.
  expect(box.home).not.toBe(userInfo().homedir);
  const env = { ...box.env, CLAUDE_PROJECT_DIR: box.project };
  const options = { env, project: box.project, managedFolder: box.path("~/etc/perm") };
  const analyseCall = vi.spyOn(callActions, "analyseCall");
  onTestFinished(() => analyseCall.mockRestore());
  /** The count means something only if each of those did have its say. */
  const analyses = () => {
    expect(JSON.parse(box.read("~/.local/state/perm/audit/audit.jsonl"))).toMatchObject({
      "dotperm.verdict": "allow",
      "dotperm.policy.layers": [{ name: "managed" }, { name: "user" }],
      "dotperm.history": { "count user/deployed 3600000": [0, 0, 0] },
      "dotperm.marks": { "user/deployed": [1, 0, 0] },
      "dotperm.trial": { verdict: "deny" },
    });
    return analyseCall.mock.calls.length;
  };
  return { options, analyses };
}

test("the hook analyses a call once", async () => {
  const { options, analyses } = setUp();
  expect((await answerPayload(JSON.stringify(payload), { ...options, host: "claude" })).stdout).toContain(NOTICE);
  expect(analyses()).toBe(1);
});

test.each([
  ["hooks", (gate) => hooks(gate)],
  ["permissions", (gate) => permissions(gate).hooks],
])("the Agent SDK's `%s` analyses a call once", async (_, hooksOf) => {
  const { options, analyses } = setUp();
  expect(await hooksOf(openGate(options)).PreToolUse?.[0]?.hooks[0]?.(payload)).toMatchObject({
    systemMessage: NOTICE,
  });
  expect(analyses()).toBe(1);
});

test("`canUseTool` analyses a call once", async () => {
  const { options, analyses } = setUp();
  await canUseTool(openGate(options))(TOOL, input, { toolUseID: "c", signal: new AbortController().signal });
  expect(analyses()).toBe(1);
});

test("the prompt tool analyses an MCP call once", async () => {
  const { options, analyses } = setUp();
  const prompt = new PermissionPrompt({ gate: options, session: {}, otherAsker: () => undefined });
  await prompt.settle({ tool_name: TOOL, input, tool_use_id: "c" }, undefined, new AbortController().signal, true);
  expect(analyses()).toBe(1);
});

test("the proxy analyses a call once", async () => {
  const { options, analyses } = setUp();
  const session = gateSession(openGate(options).session({ behindHost: true }));
  const toClient: object[] = [];
  const relay: Relay = new Relay(
    { session, name: "ci", ask: undefined },
    {
      toClient: ({ message }) => void toClient.push(message),
      toServer: ({ message: { id, method } }) => {
        const result = method === "tools/list" ? { tools: [{ name: "run" }] } : {};
        queueMicrotask(() => relay.fromServer({ message: { jsonrpc: "2.0", id, result } }));
      },
      warn: expect.unreachable,
    },
  );
  const send = (id, method, params) =>
    relay.fromClient(Buffer.from(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`));
  send(1, "initialize", { capabilities: { elicitation: {} } });
  send(2, "tools/call", { name: "run", arguments: input });
  await vi.waitFor(() => expect(JSON.stringify(toClient)).toContain(NOTICE), 10_000);
  expect(analyses()).toBe(1);
});

test("`perm serve` analyses a call once", async () => {
  const { options, analyses } = setUp();
  const server = await listen({
    gate: options,
    host: "127.0.0.1",
    port: 0,
    token: "t",
    isRemote: false,
    log: () => {},
  });
  onTestFinished(() => server.drain());
  const body = JSON.stringify({ tool: TOOL, input, session: "s" });
  const headers = { authorization: "Bearer t", "content-type": "application/json", connection: "close" };
  const reply = await fetch(`${server.url}/v1/decide`, { method: "POST", headers, body });
  expect(await reply.json()).toMatchObject({ notices: [NOTICE] });
  expect(analyses()).toBe(1);
});

test("a call is analysed a second time after a person has answered, as the disk may have changed", async () => {
  const { options, analyses } = setUp("ask");
  await openGate(options)
    .session({ ask: () => "once" })
    .settle({ tool: TOOL, input });
  expect(analyses()).toBe(2);
});
