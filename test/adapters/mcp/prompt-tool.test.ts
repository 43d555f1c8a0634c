import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { IS_LONG } from "../../support/long.ts";
import { bash, PERM, sandbox } from "../../support/sandbox.ts";

const POLICY = `allow run ["touch", "npm test"]
ask run "git push"
deny run "rm" because "Not that one."
deny write where path matches "deep/down/prod.env"
fact staging: bool else false
allow run "deploy" where staging`;

const STATES = JSON.stringify({ version: 1, servers: { a: { tools: { good: "approved", bad: "do_not_use" } } } });

const choose = (start) => (form) => ({
  action: "accept",
  content: { choice: form.requestedSchema.properties.choice.enum.find((label) => label.startsWith(start)) },
});

async function promptTool(mode, { answer, args = [], env = {}, box = scratch() }: Options = {}) {
  const capabilities = answer ? { elicitation: {} } : {};
  const client = new Client({ name: "test", version: "1" }, { capabilities, versionNegotiation: { mode } });
  const forms: { message: string }[] = [];
  if (answer) client.setRequestHandler("elicitation/create", ({ params }) => (forms.push(params), answer(params)));
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [PERM, "prompt-tool", ...args],
      env: { ...box.env, CLAUDE_PROJECT_DIR: box.project, ...env },
      cwd: box.home,
    }),
  );
  onTestFinished(() => client.close());
  const prompt = async (input, _meta?) => {
    const { content, structuredContent } = await client.callTool({ name: "approve", arguments: input, _meta });
    expect([content.length, structuredContent]).toEqual([1, undefined]);
    return JSON.parse((content[0] as { text: string }).text);
  };
  const run = (command) => prompt({ tool_name: "Bash", input: { command }, tool_use_id: "toolu_1" });
  return { box, client, forms, prompt, run };
}

const scratch = () => sandbox({ "~/.config/perm/a.perm": POLICY });
interface Options {
  answer?;
  args?: string[];
  env?: Record<string, string>;
  box?: ReturnType<typeof sandbox>;
}
const denied = (text) => ({ behavior: "deny", message: expect.stringContaining(text) });
const NPM_TEST = { tool_name: "Bash", input: { command: "npm test" }, tool_use_id: "toolu_1" };
const ALLOWED = { behavior: "allow" };

describe.for([
  ["2025", "legacy"],
  ["2026-07-28", { pin: "2026-07-28" }],
])("revision %s", { timeout: 60_000 }, ([, mode]) => {
  test("allow and deny ask nobody, and both ask and pass do", async () => {
    const { run, forms } = await promptTool(mode, { answer: choose("Once"), args: ["--fact", "staging=true"] });
    expect(await run("npm test")).toEqual({ behavior: "allow", updatedInput: { command: "npm test" } });
    expect(await run("deploy")).toMatchObject(ALLOWED);
    expect(await run("rm a")).toEqual(denied("Not that one."));
    expect(forms).toEqual([]);
    for (const command of ["git push", "git push", "make"]) expect(await run(command)).toMatchObject(ALLOWED);
    expect(forms.map(({ message }) => /command: (.*)/.exec(message)?.[1])).toEqual(["git push", "git push", "make"]);
    const labels = ["No", ...["Once", "This session", "Always"].map((start) => expect.stringContaining(`${start}: `))];
    expect(forms[0]).toHaveProperty("requestedSchema.properties.choice", {
      type: "string",
      title: "Allow it?",
      enum: labels,
    });
  });

  test.runIf(IS_LONG || mode === "legacy")(
    "a large call is decided, one past the limit is denied, and the next is served",
    async () => {
      const { prompt, run } = await promptTool(mode);
      const sized = (mebibytes) =>
        prompt({
          tool_name: "Write",
          input: { file_path: "deep/down/prod.env", content: "x".repeat(mebibytes * 2 ** 20) },
        });
      expect(await sized(12)).toEqual(denied("prod.env"));
      expect(await sized(33)).toEqual(denied("larger than 32 MiB"));
      expect(await run("npm test")).toMatchObject(ALLOWED);
    },
  );

  test("each way of not approving is told apart", async () => {
    const answers = [
      choose("No"),
      () => ({ action: "decline" }),
      () => ({ action: "cancel" }),
      () => ({ action: "accept", content: { choice: "once" } }),
      () => ({ action: "accept" }),
    ];
    const { run } = await promptTool(mode, { answer: (form) => answers.shift()?.(form) });
    for (const told of ["declined", "declined", "cancelled", "none of the choices", "none of the choices"])
      expect(await run("git push")).toEqual(denied(told));
    expect(await (await promptTool(mode)).run("git push")).toEqual(denied("Nobody can be asked"));
  });

  test("an answer after the time limit denies", async () => {
    const answer = (form) => new Promise((resolve) => setTimeout(resolve, 1500, choose("Once")(form)));
    const { run } = await promptTool(mode, { answer, args: ["--timeout", "0.01"] });
    expect(await run("git push")).toEqual(denied("in time"));
  });

  test("a session's approval is asked for once, reaches its hook alone, and ends with it", async () => {
    const env = { CLAUDE_CODE_SESSION_ID: "mine", CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1" };
    const { run, forms, box, client } = await promptTool(mode, { answer: choose("This session"), env });
    expect(await Promise.all([run("git push"), run("git push")])).toMatchObject([ALLOWED, ALLOWED]);
    expect(forms).toHaveLength(1);
    const hook = (session_id) => box.hook(bash("git push", { session_id })).verdict;
    expect([hook("mine"), hook("other")]).toEqual(["allow", "ask"]);
    await client.close();
    expect(hook("mine")).toBe("ask");
  });

  test("a malformed prompt, a call by the model and a broken policy deny without a dialog", async () => {
    const { prompt, run, forms, box } = await promptTool(mode, { answer: choose("Always") });
    for (const input of [{}, { tool_name: "Bash" }, { tool_name: "Bash", input: {} }, { tool_name: 1, input: {} }])
      expect(await prompt(input)).toEqual(denied("malformed"));
    const push = { tool_name: "Bash", input: { command: "git push" }, tool_use_id: "toolu_1" };
    expect(await prompt(push, { "claudecode/toolUseId": "toolu_2" })).toEqual(denied("Only Claude Code itself"));
    box.write("~/.config/perm/a.perm", "allow Bash where");
    expect(await run("npm test")).toEqual(denied("a.perm:1"));
    expect(forms).toEqual([]);
  });
});

test("a relative path is not allowed while the shell's folder is not known", { timeout: 60_000 }, async () => {
  const box = scratch();
  // With no project layer to protect, only the rules speak.
  const args = ["--policy", box.path("~/.config/perm/a.perm")];
  const { run, forms } = await promptTool("legacy", { box, args, answer: () => ({ action: "cancel" }) });
  expect(await run("touch a")).toEqual(denied("The shell's folder is not known"));
  expect(await run("touch prod.env")).toEqual(denied("The shell's folder is not known"));
  expect(forms[0]?.message).toContain(`\nIn ${box.project}/…\n`);
  expect(await run("touch deep/down/prod.env")).toEqual(denied("a.perm:4"));
  expect(await run(`touch ${box.project}/prod.env`)).toMatchObject(ALLOWED);
  expect(forms).toHaveLength(2);
  box.write("~/.config/perm/a.perm", 'allow run "echo"\nallow write where path matches "build/**"');
  expect(await run("echo > build/a")).toEqual(denied("The shell's folder is not known"));
  const staying = await promptTool("legacy", { box, env: { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1" } });
  expect(await staying.run("echo > build/a")).toMatchObject(ALLOWED);
});

test(
  "where a hook or a rule of the host's may have asked, even an allowed call is asked about",
  { timeout: 60_000 },
  async () => {
    const { run, prompt, box } = await promptTool("legacy");
    const hook = (matcher) => ({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", command: "true" }] }] } });
    for (const [settings, answer] of [
      [hook("Bash"), denied("a hook in")],
      [hook("Edit | Bash , Write"), denied("a hook in")],
      [hook("*"), denied("a hook in")],
      [hook("Edit|Write"), ALLOWED],
      [{ enabledPlugins: { "guard@a": true } }, denied("the plugin guard@a")],
      [{ enabledPlugins: { "guard@a": false } }, ALLOWED],
      [{ permissions: { ask: ["Bash(npm:*)"] } }, denied("an `ask` rule")],
      [{ permissions: { ask: ["Bash(git push:*)"] } }, ALLOWED],
    ] as const) {
      box.write("~/.claude/settings.json", JSON.stringify(settings));
      expect(await run("npm test"), JSON.stringify(settings)).toMatchObject(answer);
    }
    const json = (file, value) => box.write(file, JSON.stringify(value));
    json("~/.claude/settings.json", { enabledPlugins: { "p@m": true } });
    json("~/.claude/plugins/installed_plugins.json", { plugins: { "p@m": [{ installPath: box.path("~/copy") }] } });
    json("~/.claude/plugins/known_marketplaces.json", { m: { installLocation: box.path("~/m") } });
    json("~/m/.claude-plugin/marketplace.json", { plugins: [{ name: "p", source: "./p" }] });
    for (const folder of ["copy", "m/p"]) json(`~/${folder}/.claude-plugin/plugin.json`, { name: "p" });
    expect(await run("npm test")).toMatchObject(ALLOWED);
    for (const [file, content] of [
      ["~/copy/hooks/hooks.json", hook("Bash")],
      ["~/m/p/hooks/hooks.json", hook("Bash")],
      ["~/copy/.claude-plugin/plugin.json", { hooks: "./more.json" }],
    ] as const) {
      json(file, content);
      expect(await run("npm test"), file).toMatchObject(denied("the plugin p@m"));
      json(file, file.endsWith("hooks.json") ? hook("Edit") : {});
      expect(await run("npm test"), file).toMatchObject(ALLOWED);
    }
    for (const file of [".claude/skills/a/SKILL.md", "~/.claude/agents/b/a.md", "~/copy/commands/a.md"]) {
      box.write(file, "\ufeff---\r\nhooks:\r\n  PreToolUse: []\r\n---\r\nDo it.");
      expect(await run("npm test"), file).toMatchObject(denied("a hook"));
      box.write(file, "---\nname: a\n---\nExplain PreToolUse.");
      expect(await run("npm test"), file).toMatchObject(ALLOWED);
    }
    expect(await prompt(NPM_TEST, { "claudecode/toolUseId": "toolu_1" })).toEqual(denied("command line"));
    execFileSync("mkfifo", [box.path("~/.claude/agents/pipe.md")]);
    expect(await run("npm test")).toEqual(denied("pipe.md"));
    rmSync(box.path("~/.claude/agents/pipe.md"));
    symlinkSync("..", box.path("~/.claude/agents/b/up"));
    expect(await run("npm test")).toMatchObject(ALLOWED);
    expect(box.perm(["install"], { program: box.copyProgram() }).status).toBe(0);
    expect(await run("npm test")).toEqual(denied("a hook in"));
    const knowing = await promptTool("legacy", { box, args: ["--fact", "staging=true"] });
    expect(await knowing.run("deploy")).toMatchObject(ALLOWED);
  },
);

test("an approval file feeds the policy", { timeout: 60_000 }, async () => {
  const box = sandbox({ "~/.config/perm/a.perm": 'use "perm:mcp-approvals"\nallow mcp__a__*', "states.json": STATES });
  const { prompt } = await promptTool("legacy", { box, args: ["--approval-file", box.path("states.json")] });
  expect(await prompt({ tool_name: "mcp__a__good", input: {} })).toMatchObject(ALLOWED);
  expect(await prompt({ tool_name: "mcp__a__bad", input: {} })).toEqual(denied("Settings > MCP Servers"));
});

test("`always` for a source's tool covers its next call, but no other tool and no other rule", async () => {
  const policy = 'use "perm:mcp-approvals"\nask mcp__a__* where input.n == 3';
  const box = sandbox({ "~/.config/perm/a.perm": policy, "states.json": STATES });
  const args = ["--approval-file", box.path("states.json")];
  const { prompt, forms } = await promptTool("legacy", { box, args, answer: choose("Always") });
  const asksAfter = async (tool, n) => {
    expect(await prompt({ tool_name: `mcp__a__${tool}`, input: { n } })).toMatchObject(ALLOWED);
    return forms.length;
  };
  expect([await asksAfter("new", 1), await asksAfter("new", 2), await asksAfter("new", 3)]).toEqual([1, 1, 2]);
  expect([await asksAfter("good", 1), await asksAfter("good", 2)]).toEqual([3, 4]);
});

test.for([
  ["--timeout 0", "above 0"],
  ["--timeout soon", "above 0"],
  ["--fact x", "NAME=VALUE"],
  ["--project nowhere", "no folder"],
  ["--posthog http://127.0.0.1:1", "go together"],
  ["--posthog http://127.0.0.1:1 --posthog-project 1", "POSTHOG_PERSONAL_API_KEY"],
  ["--posthog http://127.0.0.1:1 --approval-file a", "cannot be used with"],
])("`%s` is misuse", ([args = "", cause]) => {
  const result = scratch().perm(["prompt-tool", ...args.split(" ")]);
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause ?? "") });
});

test.for(["mode", "agent"])("a `deny` on `%s`, which Claude Code does not send, ends in no allow", async (field) => {
  const box = sandbox({ "~/.config/perm/a.perm": `allow Bash\ndeny run "npm" where ${field} == "plan"` });
  const { run } = await promptTool("legacy", { box });
  expect([await run("npm test"), await run("true")]).toMatchObject([denied("is not known"), ALLOWED]);
});
