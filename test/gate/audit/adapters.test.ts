import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { permissions } from "../../../src/agent-sdk.ts";
import { PermissionPrompt } from "../../../src/adapters/claude/permission-prompt.ts";
import { everyAdapter } from "../../adapters/every-adapter.ts";
import { bash, PERM } from "../../support/sandbox.ts";
import { SHOP } from "../../adapters/mcp/proxy/harness.ts";
import { shell } from "../../support/calls.ts";
import { FOLDER, logged } from "./logged.ts";

const endings = (records) => records.map((one) => [one["dotperm.verdict"], one["dotperm.ask.ending"]]);

test("every adapter that can ask writes one line a call, with how its ask ended", async () => {
  const box = logged(`allow * where input.n == 1  deny * where input.n == 2  ask * where input.n > 2 as asks`);
  let answer;
  for (const [name, adapter] of await everyAdapter(box, () => () => answer)) {
    const before = box.records().length;
    for (const [n, choice] of [[1], [2], [3, "no"], [4, "once"], [5, "session"], [5]]) {
      answer = choice;
      await adapter({ name: "look", input: { n } });
    }
    const records = box.records().slice(before);
    expect(endings(records), name).toEqual([
      ["allow", undefined],
      ["deny", undefined],
      ["deny", "declined"],
      ["allow", "once"],
      ["allow", "session"],
      ["allow", "granted"],
    ]);
    expect(records[3]).toMatchObject({
      "dotperm.adapter": { sdk: "agent-sdk", prompt: "prompt-tool", proxy: "proxy" }[name.split(" ")[0] ?? ""],
      "gen_ai.tool.name": "mcp__shop__look",
      "gen_ai.tool.call.arguments": { n: 4 },
      "dotperm.policy.verdict": "ask",
      "dotperm.rules": [{ name: "asks", verdict: "ask", certain: true, at: box.path("~/.config/perm/a.perm:1") }],
    });
    expect(new Set(records.map((record) => record["session.id"])).size).toBe(1);
  }
});

test("the hook logs its call, a malformed one and a broken policy", () => {
  const box = logged('ask run "make"');
  box.hook(bash("make", { session_id: "s1", tool_use_id: "t1" }));
  box.hook(bash("make", { permission_mode: "dontAsk" }));
  box.perm(["hook"], { input: "{ password: hunter2" });
  box.write("~/.config/perm/a.perm", "deny where");
  box.hook(bash("make"));
  const [asked, unasked, malformed, broken, ...more] = box.records();
  expect(asked).toMatchObject({
    "dotperm.adapter": "hook",
    "session.id": "s1",
    "gen_ai.tool.call.id": "t1",
    "dotperm.verdict": "ask",
    "dotperm.policy.layers": [{ name: "user", trusted: true, sha256: expect.stringMatching(/^[\da-f]{64}$/) }],
  });
  expect(new Date(asked?.timestamp ?? "").toISOString()).toBe(asked?.timestamp);
  expect(Math.abs(Date.parse(asked?.timestamp ?? "") - Date.now())).toBeLessThan(600_000);
  expect(endings([unasked])).toEqual([["deny", "unsupported"]]);
  expect(malformed?.["dotperm.reason"]).toContain("it is not JSON");
  expect(JSON.stringify(malformed)).not.toContain("hunter2");
  expect(broken).toMatchObject({ "gen_ai.tool.name": "Bash", "dotperm.reason": expect.stringContaining("an error") });
  expect(more).toEqual([]);
});

test("the proxy logs a malformed call", () => {
  const box = logged("allow *");
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: {} })}\n`;
  box.run(process.execPath, [PERM, "proxy", "--name", "shop", "--", process.execPath, SHOP], { input });
  expect(box.records()).toMatchObject([{ "dotperm.adapter": "proxy", "dotperm.verdict": "deny" }]);
});

test("the prompt tool's guesses at the folder, and a malformed prompt, each give one line", async () => {
  const box = logged('deny read where path matches "secret"');
  const gate = { env: box.env, project: box.project };
  const prompts = new PermissionPrompt({ gate, session: {}, otherAsker: () => "a hook" });
  const { signal } = new AbortController();
  await prompts.settle({ tool_name: "Bash", input: { command: "cat a" } }, () => "once", signal, true);
  await prompts.settle({ tool_name: "Bash" }, undefined, signal, true);
  expect(endings(box.records())).toEqual([
    ["allow", "once"],
    ["deny", undefined],
  ]);
});

test("in the Agent SDK, neither the app's own answer nor a second look adds a line", async () => {
  const box = logged("deny Agent");
  const options = permissions(box.gate, { canUseTool: () => Promise.resolve({ behavior: "allow" as const }) });
  const hook = options.hooks.PreToolUse?.[0]?.hooks[0];
  await hook?.(bash("ls", { session_id: "s", tool_use_id: "t" }));
  await options.canUseTool("Bash", { command: "ls" }, { signal: new AbortController().signal, toolUseID: "t" });
  await hook?.({});
  expect(box.records().map((record) => record["dotperm.verdict"])).toEqual(["pass", "deny"]);
});

test("an embedder's calls are logged, and its probes are not", async () => {
  const box = logged("ask Bash");
  const session = box.gate.session({ id: "mine", ask: () => "once" });
  box.gate.decide(shell("a"));
  await session.check(shell("b"));
  await session.settle(shell("c"), {}, { callId: "7" });
  await session.alwaysDenies(shell("d"));
  await session.notices(shell("e"));
  expect(box.records()).toMatchObject([
    { "dotperm.adapter": "library", "dotperm.verdict": "ask" },
    { "session.id": "mine", "dotperm.verdict": "ask" },
    { "gen_ai.tool.call.id": "7", "dotperm.verdict": "allow" },
  ]);
});

test("eval and doctor log nothing", () => {
  const box = logged("deny Agent");
  box.perm(["eval", "Bash", "ls"]);
  box.perm(["eval"], { input: JSON.stringify(bash("ls")) });
  box.perm(["install"]);
  expect(box.json(["doctor"]).findings).toContainEqual(expect.objectContaining({ check: "canary", ok: true }));
  expect(box.records()).toEqual([]);
});

test("PERM_AUDIT turns the log off, or moves it to where the agent must ask to change it", () => {
  const box = logged("allow *");
  box.hook(bash("ls"), [], { env: { PERM_AUDIT: "off" } });
  const { verdict } = box.hook(bash("rm logs/audit.jsonl"), [], { env: { PERM_AUDIT: box.path("logs") } });
  expect([verdict, existsSync(box.path(FOLDER)), box.records("logs").length]).toEqual(["ask", false, 1]);
});

test("a layer's hash follows its text, and not its place or line ends", () => {
  const hashOf = (policy: string, used: string) => {
    const box = logged(policy, { "~/.config/perm/more/b.perm": used });
    box.gate.decide(shell("ls"));
    return box.last()["dotperm.policy.layers"]?.[0]?.sha256;
  };
  const usual = hashOf('use "./more/b.perm"\nask Read\n', "deny Agent");
  expect(hashOf('\ufeffuse "./more/b.perm"\r\nask Read', "deny Agent")).toBe(usual);
  expect(hashOf('use "./more/b.perm"\nask Read\n', "ask Agent")).not.toBe(usual);
});
