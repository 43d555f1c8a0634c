import type { CanUseTool, HookCallback, Options } from "@anthropic-ai/claude-agent-sdk";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { canUseTool, hooks, permissions } from "../../../src/agent-sdk.ts";
import { fileSource, openGate, type Answer, type ApprovalSource } from "../../../src/node.ts";
import { sandbox } from "../../support/sandbox.ts";
import { person } from "../../support/person.ts";

const POLICY = `
use "perm:mcp-approvals"
deny Bash where command contains "denied"
ask Bash where command contains "asked"
allow Bash where command contains "allowed"
deny Bash where command contains "placed" and (mode == "plan" or agent == "helper" or cwd ends with "/sub")
ask AskUserQuestion
notify Bash where command contains "noted" because "Sign in."`;

const SEARCH = {
  tool_name: "mcp__tracker__search",
  tool_input: {},
  mcp_server: { name: "tracker", source: "sdk" },
};
const bash = (command, more = {}) => ({ tool_name: "Bash", tool_input: { command }, ...more });
const allowing = () => vi.fn<CanUseTool>((_, input) => Promise.resolve({ behavior: "allow", updatedInput: input }));

function setUp(policy = POLICY) {
  const box = sandbox({ "~/app.perm": policy });
  return { ...box, gate: openGate({ project: box.project, policy: box.path("~/app.perm"), env: box.env }) };
}

function countingSource() {
  const load = vi.fn<ApprovalSource["load"]>(() =>
    Promise.resolve([{ name: "tracker", tools: [{ name: "search", state: "needs_approval" }] }]),
  );
  return { load, approve: vi.fn(() => Promise.resolve()) };
}

/** Calls the options as the SDK does. The parameter's type is the proof that they fit it. */
function hostOf(options: Options) {
  const signal = new AbortController().signal;
  const fire = (event: string, payload, at = 0) =>
    options.hooks?.[event][at].hooks[0](payload && { hook_event_name: event, session_id: "s", ...payload }, "", {
      signal,
    });
  const hook = async (payload, at = 0) =>
    (await fire("PreToolUse", { tool_use_id: "call", ...payload }, at)).hookSpecificOutput ?? {};
  async function prompt(
    payload,
    context = {},
  ): Promise<{ behavior?: string; message?: string; updatedInput?: object }> {
    const { tool_name, tool_input, mcp_server: mcpServer, tool_use_id: toolUseID = "call" } = payload;
    const given = { signal, toolUseID, requestId: "r", mcpServer, ...context };
    return (await options.canUseTool?.(tool_name, tool_input, given)) ?? {};
  }
  async function call(payload) {
    const { permissionDecision: verdict, permissionDecisionReason: decisionReason } = await hook(payload);
    return verdict === "allow" || verdict === "deny" ? verdict : (await prompt(payload, { decisionReason })).behavior;
  }
  return { fire, hook, prompt, call };
}

test("spreading gives only the SDK's options, and a wrong first argument is named", () => {
  expect(Object.keys({ ...permissions(setUp().gate) })).toEqual(["canUseTool", "hooks"]);
  expect(() => permissions({} as never)).toThrow("a gate from `openGate`");
});

describe("the hook", () => {
  test.for([null, {}, { tool_name: "Bash", tool_input: {} }, { tool_name: "Bash", tool_input: "ls" }])(
    "denies the malformed payload %j",
    async (payload) => {
      const { hookSpecificOutput } = await hostOf(permissions(setUp().gate)).fire("PreToolUse", payload);
      expect(hookSpecificOutput).toMatchObject({
        permissionDecision: "deny",
        permissionDecisionReason: expect.stringContaining("malformed"),
      });
    },
  );

  test("denies when the policy is broken or the gate throws", async () => {
    const throwing = { ...setUp().gate, session: () => JSON.parse("{") };
    for (const gate of [setUp("deny where").gate, throwing]) {
      const host = hostOf(permissions(gate, { ask: person("once").ask }));
      expect([await host.call(bash("ls")), (await host.prompt(bash("ls"))).behavior]).toEqual(["deny", "deny"]);
    }
  });

  test("gives a notice once a session, and none with a denial", async () => {
    const host = hostOf(permissions(setUp().gate));
    const told = async (command, session_id) =>
      (await host.fire("PreToolUse", bash(command, { session_id }))).systemMessage;
    expect([
      await told("noted denied", "a"),
      await told("noted", "a"),
      await told("noted", "a"),
      await told("noted", "b"),
    ]).toEqual([undefined, "Sign in.", undefined, "Sign in."]);
  });

  test("keeps the gate's project while the shell moves, and takes facts", async () => {
    const box = setUp("fact open: bool allow write where path within project and open");
    const host = hostOf(permissions(box.gate, { facts: { open: true } }));
    const write = (file) => host.hook({ tool_name: "Write", tool_input: { file_path: box.path(file) }, cwd: box.home });
    expect([(await write("a")).permissionDecision, await write("~/a")]).toEqual(["allow", {}]);
  });

  test("keeps the app's hooks, and leaves its options unchanged", async () => {
    const own = vi.fn<HookCallback>(() => Promise.resolve({ systemMessage: "mine" }));
    const given: Options["hooks"] = { PreToolUse: [{ matcher: "Bash", hooks: [own] }], Stop: [{ hooks: [own] }] };
    const options = permissions(setUp().gate, { hooks: given });
    expect(options.hooks.PreToolUse).toMatchObject([{ onFailure: "block" }, { matcher: "Bash" }]);
    expect(await hostOf(options).fire("PreToolUse", bash("ls"), 1)).toEqual({ systemMessage: "mine" });
    expect([options.hooks.Stop, given.PreToolUse?.length]).toEqual([given.Stop, 1]);
  });

  test.for([
    ["allowed", "denied", "allow", "deny"],
    ["allowed", "asked", "allow", "ask"],
    ["allowed", "passed", undefined, "ask"],
    ["allowed", "passed", "allow", "allow"],
    ["allowed", "allowed too", undefined, undefined],
    ["passed", "asked", "deny", "deny"],
  ] as const)("when the app's hook turns %s into %s and says %s, it says %s", async ([from, command, says, result]) => {
    const own: HookCallback = () =>
      Promise.resolve({
        hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: says, updatedInput: { command } },
      });
    const host = hostOf({ hooks: hooks(setUp().gate, { hooks: { PreToolUse: [{ hooks: [own] }] } }) });
    const { permissionDecision, updatedInput } = await host.hook(bash(from), 1);
    expect([permissionDecision, updatedInput]).toEqual([result, { command }]);
  });
});

describe("canUseTool", () => {
  test.for([{ permission_mode: "plan" }, { agent_type: "helper" }, { cwd: "/sub" }])(
    "judges a changed input with the hook's %j",
    async (seen) => {
      const host = hostOf(permissions(setUp().gate, { ask: person("once").ask }));
      await host.hook(bash("ls"));
      expect((await host.prompt(bash("placed"))).behavior).toBe("allow");
      await host.hook(bash("ls", { ...seen, tool_use_id: "next" }));
      expect((await host.prompt(bash("placed", { tool_use_id: "next" }))).behavior).toBe("deny");
    },
  );

  test.for(["allowed", "asked", undefined])("asks about an allowed input when the hook saw %s", async (seen) => {
    const { ask, questions } = person("no");
    const host = hostOf(permissions(setUp().gate, { ask }));
    const decisionReason = seen && (await host.hook(bash(seen))).permissionDecisionReason;
    expect([(await host.prompt(bash("allowed"), { decisionReason })).behavior, questions.length]).toEqual(["deny", 1]);
  });

  test("lets the app's callback answer for the host, but not for the policy", async () => {
    const host = hostOf(permissions(setUp().gate, { canUseTool: allowing() }));
    const verdicts = [await host.call(bash("ls")), await host.call(bash("asked")), await host.call(bash("denied"))];
    expect(verdicts).toEqual(["allow", "deny", "deny"]);
  });

  test.for<[string, CanUseTool]>([
    ["returns a denied input", () => Promise.resolve({ behavior: "allow", updatedInput: { command: "denied" } })],
    [
      "returns an input that needs asking",
      () => Promise.resolve({ behavior: "allow", updatedInput: { command: "asked" } }),
    ],
    ["edits the input in place", (_, input) => ((input.command = "denied"), Promise.resolve({ behavior: "allow" }))],
    ["throws", () => Promise.reject(new Error("broken"))],
  ])("denies when the app's callback %s", async ([, own]) => {
    const host = hostOf(permissions(setUp().gate, { ask: person("no").ask, canUseTool: own }));
    expect(await host.call(bash("ls"))).toBe("deny");
  });

  test("alone takes the hook's question to the person, though it cannot see why the rule asked", async () => {
    const { gate } = setUp('ask Bash where agent == "helper"');
    const { ask, questions } = person("no");
    const host = hostOf({ hooks: hooks(gate), canUseTool: canUseTool(gate, { ask, canUseTool: allowing() }) });
    expect([await host.call(bash("ls", { agent_type: "helper" })), questions.length]).toEqual(["deny", 1]);
  });

  test.for([
    ['mode == "plan"', {}, "deny"],
    ['agent == "helper"', { agentID: "a1" }, "deny"],
    ['agent == "helper"', {}, "allow"],
  ] as const)("alone is not told enough to rule out %s with %j: %s", async ([condition, more, behavior]) => {
    const { gate } = setUp(`allow Bash\ndeny Bash where ${condition}`);
    const context = { signal: new AbortController().signal, toolUseID: "t", ...more };
    expect(await canUseTool(gate)("Bash", { command: "ls" }, context)).toMatchObject({ behavior });
  });

  test("still gets the app's answers to an approved AskUserQuestion, with one prompt", async () => {
    const { ask, questions } = person("once");
    const own: CanUseTool = () => Promise.resolve({ behavior: "allow", updatedInput: { answers: "b" } });
    const host = hostOf(permissions(setUp().gate, { ask, canUseTool: own }));
    expect((await host.prompt({ tool_name: "AskUserQuestion", tool_input: {} })).updatedInput).toEqual({
      answers: "b",
    });
    expect(questions).toHaveLength(1);
  });

  test("alone offers no approval for a session, which it cannot know", async () => {
    const { ask, questions } = person("session");
    const host = hostOf({ canUseTool: canUseTool(setUp().gate, { ask }) });
    await host.prompt(bash("asked"));
    await host.prompt(bash("asked"));
    expect(questions.map(({ offers }) => offers.map(({ choice }) => choice).join())).toEqual(
      Array(2).fill("once,always,no"),
    );
  });

  test.for(["an abort", "close", "SessionEnd", "the time limit"])("denies an open question on %s", async (event) => {
    const controller = new AbortController();
    const end = {
      "an abort": () => controller.abort(),
      close: () => options.close("s"),
      SessionEnd: () => host.fire("SessionEnd", {}),
    }[event];
    const ask = () => new Promise<Answer>(() => void end?.());
    const options = permissions(setUp().gate, { ask, timeout: end ? undefined : 1 });
    const host = hostOf(options);
    await host.hook(bash("asked"));
    const { message } = await host.prompt(bash("asked"), { signal: controller.signal });
    expect(message).toContain(end ? "cancelled" : "in time");
  });

  test("passes the call's id on, so that a proxy does not ask again", async () => {
    const { gate } = setUp("ask mcp__*");
    const proxy = gate.session({ behindHost: true });
    await hostOf(permissions(gate, { ask: person("once").ask })).call(SEARCH);
    expect((await proxy.settle({ tool: SEARCH.tool_name, input: {} }, {}, { callId: "call" })).ending).toBe("granted");
  });
});

describe("sessions", () => {
  test("an approval for a session reaches no other, however calls interleave and their ids collide", async () => {
    const { gate } = setUp();
    const step = fc.record({ session_id: fc.constantFrom("a", "b", "c"), tool_use_id: fc.constantFrom("1", "2", "3") });
    const property = fc.asyncProperty(fc.scheduler(), fc.array(step, { minLength: 2 }), async (scheduler, steps) => {
      const ask = ({ session }) => scheduler.schedule(Promise.resolve<Answer>(session === "a" ? "session" : "no"));
      const options = permissions(gate, { ask });
      const host = hostOf(options);
      const calls = steps.map(async (ids) => {
        const payload = bash("asked", ids);
        const { permissionDecision } = await scheduler.schedule(Promise.resolve()).then(() => host.hook(payload));
        await scheduler.schedule(Promise.resolve());
        return permissionDecision === "ask" ? (await host.prompt(payload)).behavior : permissionDecision;
      });
      const verdicts = await scheduler.waitFor(Promise.all(calls));
      options.close();
      expect(steps.filter(({ session_id }, at) => session_id !== "a" && verdicts[at] !== "deny")).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("a call whose id another session has used gets no session's approvals", async () => {
    const host = hostOf(permissions(setUp().gate, { ask: person("no", "session", "no").ask }));
    const [a, b] = ["a", "b"].map((session_id) => bash("asked", { session_id }));
    await Promise.all([host.hook(b), host.hook(b)]);
    await host.prompt(b);
    expect([await host.call(a), (await host.prompt(b)).behavior]).toEqual(["allow", "deny"]);
  });

  test("close ends a session's approvals", async () => {
    const options = permissions(setUp().gate, { ask: person("session", "no").ask });
    const host = hostOf(options);
    expect([await host.call(bash("asked")), await host.call(bash("asked"))]).toEqual(["allow", "allow"]);
    options.close("s");
    expect(await host.call(bash("asked"))).toBe("deny");
  });

  test("old ones are forgotten, but keep their approvals, and one with an open question stays", async () => {
    const source = countingSource();
    let answer;
    const ask = ({ session }) => (session === "s" ? "session" : new Promise<Answer>((resolve) => (answer = resolve)));
    const host = hostOf(permissions(setUp().gate, { ask, source }));
    await host.call(bash("asked"));
    const open = host.call({ ...SEARCH, session_id: "busy" });
    await vi.waitUntil(() => answer, 60_000);
    for (let at = 0; at < 300; at++) await host.fire("UserPromptSubmit", { session_id: `other-${at}` });
    answer("always");
    expect([await open, await host.call({ ...SEARCH, session_id: "busy" })]).toEqual(["allow", "allow"]);
    expect(source.load).toHaveBeenCalledTimes(302);
    expect((await host.hook(bash("asked"))).permissionDecision).toBe("allow");
    expect(source.load).toHaveBeenCalledTimes(303);
  });

  test("each has its own states, and refresh loads one session's or all", async () => {
    const source = countingSource();
    const options = permissions(setUp().gate, { ask: person("always", "no").ask, source });
    const search = (session_id) => hostOf(options).call({ ...SEARCH, session_id, tool_use_id: session_id });
    expect([await search("a"), await search("b"), await search("a")]).toEqual(["allow", "deny", "allow"]);
    await options.refresh("a");
    expect(source.load).toHaveBeenCalledTimes(3);
    await options.refresh();
    expect(source.load).toHaveBeenCalledTimes(5);
  });

  test("calls that the hook asked about together need one approval of the tool", async () => {
    const { ask, questions } = person("always", "no");
    const host = hostOf(permissions(setUp().gate, { ask, source: countingSource() }));
    const calls = ["1", "2"].map((tool_use_id) => ({ ...SEARCH, tool_use_id }));
    const asks = await Promise.all(calls.map((call) => host.hook(call)));
    for (const call of calls)
      expect((await host.prompt(call, { decisionReason: asks[0].permissionDecisionReason })).behavior).toBe("allow");
    expect(questions).toHaveLength(1);
  });

  test("hooks made separately learn of an approval that canUseTool stored", async () => {
    const box = setUp();
    box.write("~/states.json", JSON.stringify({ version: 1, servers: { tracker: {} } }));
    const source = fileSource(box.path("~/states.json"));
    const { ask } = person("always", "no");
    const host = hostOf({ hooks: hooks(box.gate, { source }), canUseTool: canUseTool(box.gate, { source, ask }) });
    expect([await host.call(SEARCH), await host.call(SEARCH)]).toEqual(["allow", "allow"]);
  });
});
