import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { connect, createServer } from "node:net";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { serveHooks } from "../../src/adapters/resident/server.ts";
import { clientFlaw } from "../../src/adapters/resident/setup.ts";
import { SETUPS } from "../../src/adapters/setup/setups.ts";
import { singleQuoted } from "../../src/text/quoting.ts";
import { eventually, isRunning, residentServers } from "../support/resident.ts";
import { bash, PERM, ROOT, sandbox } from "../support/sandbox.ts";

const POLICY_FILE = "~/.config/perm/a.perm";
const LOG = "~/.local/state/perm/audit/audit.jsonl";
const TOKEN = ["ghp", "Kx7pQ2mZr9LwT4vB8nYc3HdKx7pQ2mZr9Lw1"].join("_");
const POLICY = `fact frozen: bool from env "FROZEN" else false
deny run "release" where frozen because "Frozen ❄."
ask run "push"
allow run "ls"
deny write where path within "locked"
mark run "deploy" as deployed
deny run "deploy" where count(deployed, 1h) >= 2
mark run "ship" as shipped
deny run "ship" where count(shipped, 1h) >= 25`;

/** `node` is a script that notes each process of the hook, so a test can tell who answered. */
function resident({ host = "claude", copied = false } = {}) {
  const box = sandbox({ [POLICY_FILE]: POLICY, "~/started": "" });
  const servers = residentServers(box.home);
  const program = copied ? box.copyProgram("it's $HOME") : PERM;
  const { command } = box.json(["install", "--resident", "--host", host], { program });
  const node = box.path("~/node");
  box.write(node, `#!/bin/sh\ncase "$*" in *" hook"*) echo >>${box.home}/started; esac\nexec ${process.execPath} "$@"`);
  chmodSync(node, 0o755);
  const line = command.replace(/\S+(?= --min-semi)/, node);
  const plain = command.replace(/PERL_SKIP.*resident\.pl'? /, "");
  const call = async (payload, { env = {}, cwd = box.project, through = line } = {}) => {
    const child = spawn("/bin/sh", ["-c", through], { cwd, env: { ...box.env, ...env } });
    child.stdin.end(typeof payload === "string" || Buffer.isBuffer(payload) ? payload : JSON.stringify(payload));
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { stdout, stderr, status: child.exitCode };
  };
  const records = () =>
    box
      .read(LOG)
      .split("\n")
      .filter(Boolean)
      .map((one) => ({ ...JSON.parse(one), timestamp: 0 }));
  const start = async () => {
    await call(SETUPS[host].canary("ls", box.project));
    const server = await servers.only();
    rmSync(box.path(LOG));
    box.write("~/started", "");
    return server;
  };
  return {
    ...box,
    startNode: box.start,
    program,
    line,
    plain,
    servers,
    call,
    records,
    start,
    processes: () => box.read("~/started").length,
  };
}

test("the server replies and logs as the process does, by each caller's variables and folder", async () => {
  const box = resident();
  const { pid } = await box.start();
  box.write("~/other/.perm/a.perm", 'deny run "ls"');
  const calls: [unknown, object?][] = [
    [bash("ls")],
    [bash("push é")],
    [bash("release"), { env: { FROZEN: "true", SECRET: "a=b\nhunter2" } }],
    [bash("release")],
    [bash("ls"), { cwd: box.path("~/other") }],
    [bash("ls"), { env: { PERL5OPT: "-Mabsent", PERL_UNICODE: "SDA", PERLIO: ":crlf", LC_CTYPE: "xx_XX" } }],
    [bash("touch locked/a")],
    [`\uFEFF${JSON.stringify(bash("ls"))}\r\n`],
    [Buffer.from([0xff, 0, 1])],
    [""],
  ];
  const statuses: unknown[] = [];
  for (const [payload, options] of calls) {
    const served = await box.call(payload, options);
    expect(served).toEqual(await box.call(payload, { ...options, through: box.plain }));
    statuses.push(served.status);
  }
  expect(statuses).toEqual([0, 0, 2, 0, 2, 0, 2, 0, 2, 2]);
  expect(box.processes()).toBe(0);
  const records = box.records();
  expect(records).toHaveLength(calls.length * 2);
  expect(records.filter((_, at) => at % 2 === 0)).toEqual(records.filter((_, at) => at % 2 === 1));
  expect(box.read(LOG)).not.toContain("hunter2");
  if (process.platform === "linux") expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("HOME");

  box.write(POLICY_FILE, 'deny run "ls" because "Edited."');
  expect((await box.call(bash("ls"))).stderr).toContain("Edited.");
  expect(box.processes()).toBe(0);
});

test("the order of a caller's variables changes no reason or record", async () => {
  const box = resident();
  box.write(POLICY_FILE, 'use "perm:recommended"');
  await box.start();
  const env = Object.fromEntries([..."QWERTYUIOP"].map((letter) => [`${letter}_API_KEY`, "hunter2"]));
  const served = await box.call(bash("env"), { env });
  expect(box.read(LOG)).toContain("Q_API_KEY");
  expect(served).toEqual(await box.call(bash("env"), { env, through: box.plain }));
  const [first, second] = box.records();
  expect([first, box.processes()]).toEqual([second, 0]);
});

test.runIf(process.platform === "linux")("a process's own environment file holds the caller's variables", async () => {
  const box = resident();
  box.write(POLICY_FILE, 'allow run "cat"\nallow read\ndeny read where secret');
  await box.start();
  for (const file of ["/proc/self/environ", "/proc/thread-self/environ"])
    for (const through of [box.line, box.plain]) {
      const status = async (env) => (await box.call(bash(`cat ${file}`), { env, through })).status;
      expect([await status({ GH: TOKEN }), await status({})]).toEqual([2, 0]);
    }
  expect(box.processes()).toBe(0);
});

test("a server that started in a sandbox does not answer for a caller outside it", async ({ skip }) => {
  const box = resident();
  box.write(POLICY_FILE, 'allow run "cat"\ndeny read where secret');
  box.write("app.json", JSON.stringify({ token: TOKEN }));
  // The sandbox lets it read only below what is there by now.
  for (const folder of ["~/.cache", "~/.local"]) mkdirSync(box.path(folder), { recursive: true });
  const through = [
    "/usr/bin/perl",
    `${ROOT}/test/support/unable-to-read.pl`,
    box.path("app.json"),
    "sh",
    "-c",
    box.line,
  ]
    .map(singleQuoted)
    .join(" ");
  const { status } = await box.call(bash("cat app.json"), { through });
  skip(status === 77, "this system has no Landlock");
  const { pid } = await box.servers.only();
  expect([status, (await box.call(bash("cat app.json"))).status]).toEqual([0, 2]);
  await eventually(() => expect(isRunning(pid)).toBe(false));
  // Its successor is not confined, and serves a caller that is.
  await box.servers.only();
  expect([(await box.call(bash("ls"), { through })).status, box.processes()]).toEqual([0, 2]);
});

test("a save that pauses is held against the policy's last form, also if another project's call met that", async () => {
  const box = resident();
  const short = 'allow run "ls"\n';
  box.write(POLICY_FILE, short);
  await box.start();
  for (let calls = 0; calls < 3; calls++) expect((await box.call(bash("shred"))).status).toBe(0);
  box.write(POLICY_FILE, `${short}deny run "shred"\n`);
  box.write("~/other/a", "");
  expect((await box.call(bash("shred"), { cwd: box.path("~/other") })).status).toBe(2);
  writeFileSync(box.path(POLICY_FILE), short);
  const served = await box.call(bash("shred"));
  expect([served.status, box.processes()]).toEqual([2, 0]);
  expect(served).toEqual(await box.call(bash("shred"), { through: box.plain }));
});

test.for(["codex", "gemini", "copilot", "cursor", "opencode"])("it serves %s", async (host) => {
  const box = resident({ host });
  await box.start();
  const payload = SETUPS[host].canary("touch locked/a", box.project);
  const served = await box.call(payload);
  expect(served.stdout).toContain("deny");
  expect(served).toEqual(await box.call(payload, { through: box.plain }));
  expect(box.processes()).toBe(0);
});

test("an approval for one retry holds once", async () => {
  const box = resident({ host: "codex" });
  await box.start();
  const push = () => box.call(bash("push", { session_id: "s" }));
  const id = /approvals grant (\w+)/.exec((await push()).stderr)?.[1] ?? "";
  expect(box.perm(["approvals", "grant", id]).status).toBe(0);
  expect([(await push()).status, (await push()).status, box.processes()]).toEqual([0, 2, 0]);
});

test.for(["running", "missing", "killed meanwhile"])(
  "40 calls at once count once each, with the server %s",
  async (state) => {
    const box = resident();
    const server = state === "missing" ? undefined : await box.start();
    const calls = Array.from({ length: 40 }, (_, at) => box.call(bash("ship", { tool_use_id: `t${at}` })));
    if (server && state !== "running") await Promise.race(calls).then(() => process.kill(server.pid, "SIGKILL"));
    expect((await Promise.all(calls)).filter(({ status }) => status === 0)).toHaveLength(25);
    const ids = box.records().map((record) => record["gen_ai.tool.call.id"]);
    expect([ids.length, new Set(ids).size]).toEqual([40, 40]);
    if (state === "missing") await box.servers.only();
  },
);

/** Puts a relay in the server's place, before a real one that decides the call. */
async function relayed(box: ReturnType<typeof resident>, spoil: (reply: Buffer) => Buffer, stalls = false) {
  const { socket, pid } = await box.start();
  rmSync(socket);
  await eventually(() => expect(isRunning(pid)).toBe(false));
  const behind = box.path("~/behind");
  const { child, done } = box.startNode([PERM, "serve", "--socket", behind, "v"]);
  await eventually(() => expect(existsSync(behind)).toBe(true));
  const relay = createServer({ allowHalfOpen: true }, (client) => {
    relay.close();
    const server = connect(behind).on("error", () => undefined);
    server.once("data", (greeting) => {
      if (stalls) child.kill("SIGSTOP");
      client.write(greeting);
      const chunks: Buffer[] = [];
      client.once("data", (request) => server.write(request.toString().replace(/^\S+/, "v")));
      server.on("data", (chunk) => chunks.push(chunk)).on("close", () => client.end(spoil(Buffer.concat(chunks))));
    });
  }).listen(socket);
  onTestFinished(() => void relay.close());
  return { child, done };
}

test.for([
  ["is cut short", (reply: Buffer) => reply.subarray(0, -1)],
  ["never comes, though the call is logged", (reply: Buffer) => reply.subarray(0, reply.indexOf("reply"))],
  ["is cut short under `require audit`", (reply: Buffer) => reply.subarray(0, -1), "require audit"],
] as const)("a call whose reply %s is taken over, and counted and logged once", async ([, spoil, more = ""]) => {
  const box = resident();
  box.write(POLICY_FILE, `${POLICY}\n${more}`);
  await relayed(box, spoil);
  const first = await box.call(bash("deploy; push"));
  expect([first.status, first.stdout, box.processes()]).toEqual([0, expect.stringContaining('"ask"'), 1]);
  expect(box.records()).toHaveLength(1);
  expect([(await box.call(bash("deploy"))).status, (await box.call(bash("deploy"))).status]).toEqual([0, 2]);
});

test("a server that stalls on a call is ended before the process takes it over", async () => {
  const box = resident();
  const { child, done } = await relayed(box, (reply) => reply, true);
  expect((await box.call(bash("touch locked/a"))).stdout).toContain('"deny"');
  await done;
  expect([child.signalCode, box.records().length]).toEqual(["SIGKILL", 1]);
});

test("a server that does not greet is replaced, and never hears of the call", async () => {
  const box = resident();
  const { pid } = await box.start();
  process.kill(pid, "SIGSTOP");
  const reply = await box.call(bash("touch locked/a")).finally(() => process.kill(pid, "SIGCONT"));
  expect(reply.stdout).toContain('"deny"');
  await eventually(() => expect(isRunning(pid)).toBe(false));
  expect((await box.servers.only()).pid).not.toBe(pid);
  expect(box.records()).toHaveLength(1);
});

test("an upgrade and `uninstall` end the server, and a missing program blocks", async () => {
  const box = resident({ copied: true });
  const old = await box.start();
  const chunk = `${dirname(box.program)}/hook.chunk.js`;
  copyFileSync(chunk, `${chunk}.new`);
  renameSync(`${chunk}.new`, chunk);
  expect([(await box.call(bash("ls"))).status, box.processes(), box.records().length]).toEqual([0, 1, 1]);
  await eventually(() => expect(isRunning(old.pid)).toBe(false));

  const { pid } = await box.servers.only();
  expect(box.json(["uninstall"]).changed).toBe(true);
  await eventually(() => expect(isRunning(pid)).toBe(false));
  for (const file of [box.program, `${dirname(box.program)}/resident.pl`]) {
    rmSync(file);
    expect((await box.call(bash("ls"))).status).toBe(2);
  }
});

test("an idle server ends, and takes its socket away", async () => {
  const socket = sandbox().path("socket");
  const served = serveHooks(socket, "v", () => Promise.reject(new Error("no call is made")), 100);
  await eventually(() => expect(existsSync(socket)).toBe(true));
  await served;
  expect(existsSync(socket)).toBe(false);
});

test("large calls and unread questions go to the process", async () => {
  const box = resident();
  await box.start();
  const write = (size: number) => ({
    tool_name: "Write",
    tool_input: { file_path: box.path("a"), content: "x".repeat(size) },
  });
  expect([(await box.call(write(500_000))).status, box.processes()]).toEqual([0, 0]);
  expect([(await box.call(write(2_000_000))).status, box.processes()]).toEqual([0, 1]);
  expect((await box.call(bash("push"), { through: `{ ${box.line}; } >/dev/null` })).status).toBe(2);
});

test("the socket is private, and one in an open folder is told nothing", async () => {
  const box = resident();
  await box.call(bash("ls"), { through: `umask 0; ${box.line}` });
  const { socket } = await box.servers.only();
  box.write("~/started", "");
  expect([box.servers.folder, socket].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o700]);
  chmodSync(box.servers.folder, 0o755);
  expect([(await box.call(bash("ls"))).status, box.processes()]).toEqual([0, 1]);
  expect(box.perm(["doctor"]).stdout).toMatch(/problem.*cannot be resident.*only you can open/);
});

test("the agent must ask to change the socket or the client, or to start a server", async () => {
  const box = resident();
  const { socket } = await box.start();
  for (const command of [`rm ${socket}`, `echo >${dirname(PERM)}/resident.pl`, `perm serve --socket ${socket} v`])
    expect((await box.call(bash(command))).stdout, command).toContain("self-protection");
});

test.for(["user", "project"])("doctor runs a resident hook of the %s, and install replaces it", async (scope) => {
  const box = sandbox({ [POLICY_FILE]: POLICY });
  const servers = residentServers(box.home);
  const install = (...args: string[]) => box.json(["install", "--scope", scope, ...args]);
  expect([install("--resident").changed, install("--resident").changed]).toEqual([true, false]);
  expect(box.perm(["doctor"])).toMatchObject({ status: 0, stdout: expect.stringContaining("is resident") });
  const { pid } = await servers.only();
  expect(install().command).not.toMatch(/perl/i);
  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test("an HTTP hook in its place ends the server", async () => {
  const box = resident();
  const { pid } = await box.start();
  expect(box.perm(["install", "--http", "http://127.0.0.1:1"]).status).toBe(0);
  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test("where no client will do, install says so and registers the plain hook", () => {
  const box = sandbox({ [POLICY_FILE]: POLICY });
  const long = box.path(`~/${"x".repeat(100)}`);
  mkdirSync(long);
  for (const [args, env, cause] of [
    [[], { XDG_CACHE_HOME: long }, "too long"],
    [["--scope", "project", "--shared", "--force"], {}, "every machine"],
  ] as const) {
    const { command, notes } = box.json(["install", "--resident", ...args], { env });
    expect(command).not.toContain("perl");
    expect(notes.join(" ")).toMatch(new RegExp(`not resident.*${cause}`));
  }
  expect(clientFlaw(dirname(PERM), {}, "win32")).toContain("Windows");
});
