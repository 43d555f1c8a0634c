import { readdirSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { detailsOf } from "../../src/gate/approvals/dialog.ts";
import { openGate, type Question } from "../../src/node.ts";
import { permissions } from "../../src/openai-agents.ts";
import { sandbox } from "../support/sandbox.ts";

const TOOLS = `
describe sh as Bash {command: input.cmd, cwd: input.dir}
describe job as Bash {command: input.spec.cmd}
describe put as Write {file_path: input.to, content: input.words}
describe look as Read {file_path: input.path}
describe get as WebFetch {url: input.link}
`;
const gateOn = (rules: string, more = {}) =>
  openGate({ policy: { text: TOOLS + rules }, project: "/app", unseenDisk: false, env: {}, ...more });
const allowing = gateOn('allow run "ls"\nallow [read, write] where path within project\nallow WebFetch');

test.for<[string, object]>([
  ["sh", { cmd: "ls", dir: ["/etc"] }],
  ["sh", { cmd: "ls", dir: ".", options: { env: { LD_PRELOAD: "a.so" } } }],
  ["sh", { cmd: "ls", spawnOptions: { cwd: "/etc" } }],
  ["sh", { cmd: "ls", setupCommand: "rm a" }],
  ["sh", { cmd: "ls", stdin: "rm a" }],
  ["sh", { cmd: "ls", dir: ".", shell: "/tmp/sh" }],
  ["job", { spec: { cmd: "ls", cwd: "/etc" } }],
  ["look", { path: "a", paths: ["/etc/shadow"] }],
  ["put", { to: "a", words: "b", backupPath: "/etc/a" }],
])("%s %j is not allowed by what its description reads", ([tool, input]) => {
  expect(["ask", "pass"]).toContain(allowing.decide({ tool, input }).verdict);
});

test.for<[string, object]>([
  ["sh", { cmd: "ls", dir: ".", shell: "/bin/bash", options: { timeout: 5, env: {} } }],
  ["job", { spec: { cmd: "ls", description: "./a" } }],
  ["put", { to: "a", words: "b", createFile: true }],
  ["get", { link: "https://a.example/", query: { dir: "asc" } }],
])("%s %j is allowed", ([tool, input]) => {
  expect(allowing.decide({ tool, input }).verdict).toBe("allow");
});

test("a second path that a verb describes is judged", () => {
  const gate = gateOn("describe put writes input.backupPath\nallow put\ndeny write unless path within project");
  const verdictOn = (backupPath) => gate.decide({ tool: "put", input: { to: "a", words: "b", backupPath } }).verdict;
  expect(["b", "/etc/b"].map(verdictOn)).toEqual(["allow", "deny"]);
});

test("`texts` sees into what a schema has made of an input, and allows no chain of commands", () => {
  const gate = gateOn(
    'allow "mail"\ndeny * where any texts contains "KEY"\nallow Bash where any texts starts with "ls"',
  );
  const values = [
    new URL("https://a.example/KEY"),
    new Set(["KEY"]),
    new Map([[1, "KEY"]]),
    Buffer.from("KEY"),
    new Date(),
  ];
  const verdicts = values.map((body) => gate.decide({ tool: "mail", input: { body } }).verdict);
  expect(verdicts).toEqual(["deny", "deny", "deny", "ask", "allow"]);
  const onBash = (command) => gate.decide({ tool: "Bash", input: { command } }).verdict;
  expect(["ls; rm a", "ls KEY"].map(onBash)).toEqual(["pass", "deny"]);
});

test("a question shows the end of a long command, and neither it as stored nor the log holds a secret or a file", async () => {
  const audit = sandbox({}).path("log");
  const asked: Question[] = [];
  const session = gateOn("ask [Bash, Write]", { audit }).session({ ask: (question) => (asked.push(question), "no") });
  const cmd = `X=hunter2xyz; curl -u me:$X a.example; echo ${"a".repeat(3000)}; rm last`;
  await session.settle({ tool: "sh", input: { cmd } });
  await session.settle({ tool: "job", input: { spec: { cmd } } });
  const stored = asked.map((question) => detailsOf(question).join());
  await session.settle({ tool: "put", input: { to: "a", words: "hunter2xyz" } });
  const logged = await vi.waitFor(() => {
    const names = readdirSync(audit).filter((name) => name.endsWith(".jsonl"));
    const lines = names.flatMap((name) => readFileSync(`${audit}/${name}`, "utf8").trim().split("\n"));
    expect(lines).toHaveLength(3);
    return lines;
  });
  for (const text of [...stored, ...logged]) expect(text).not.toContain("hunter2");
  for (const text of [...stored, ...logged.slice(0, 2)]) expect(text).toContain("; rm last");
});

test("an option that may be short for a described one leaves its value unknown", () => {
  const gate = gateOn(
    'describe run "acme" {options: "-e|--env="}\nallow run "acme"\ndeny run "acme" where flag "--env" == "prod"',
  );
  const onBash = (command) => gate.decide({ tool: "Bash", input: { command } }).verdict;
  expect(["acme --en prod", "acme -e dev --en=prod", "acme -e dev --end"].map(onBash)).toEqual(["ask", "ask", "allow"]);
});

test.for<[string, string, object, object, string]>([
  ['ask "refund" where input.amount == 5', "refund", { amount: 5 }, { amount: 9000 }, "ask"],
  ['default ask\nask "refund" where input.amount == 5', "refund", { amount: 5 }, { amount: 9000 }, "ask"],
  ["", "refund", { amount: 5 }, { amount: 9000 }, "allow"],
  ['ask run "git push"', "sh", { cmd: "git push" }, { cmd: "> /etc/passwd" }, "ask"],
  ['ask run "git push"', "sh", { cmd: "git push" }, { cmd: "git push origin" }, "allow"],
  ["", "Bash", { command: "" }, { command: "> /etc/passwd" }, "ask"],
])("under %j, approving the tool %s at %j leaves %j at %s", async ([rules, tool, first, later, verdict]) => {
  const session = gateOn(rules).session();
  const begin = (input) => session.begin({ tool, input }, {}, { askFrom: "pass" });
  const { question } = await begin(first);
  await session.answer(question?.id ?? "", "tool");
  expect((await begin(later)).verdict).toBe(verdict);
});

test("the commands of an OpenAI shell call may share a shell", async () => {
  const gate = gateOn('allow run ["cd", "cat"]\ndeny read where path within "/etc"');
  const run = vi.fn<(action: object) => Promise<object>>(() => Promise.resolve({}));
  const needsApproval: (...args: unknown[]) => Promise<boolean> = () => Promise.resolve(false);
  const tools = [{ type: "shell", name: "shell", needsApproval, shell: { run } }];
  const [tool] = permissions(gate.session()).agent({ tools, handoffs: [], mcpServers: [] }).tools;
  const actions = ["/etc", "docs"].map((folder) => ({ commands: [`cd ${folder}`, "cat shadow"] }));
  for (const action of actions) {
    await tool?.needsApproval({}, action, crypto.randomUUID());
    await tool?.shell.run(action);
  }
  expect(run.mock.calls).toEqual([[actions[1]]]);
});
