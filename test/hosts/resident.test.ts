import { utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually, isRunning, residentServers } from "../support/resident.ts";
import { PERM } from "../support/sandbox.ts";
import { BYPASS, claudeHost, shell } from "./claude.ts";
import { CLIENT_NAMES, clientHost, withEtc } from "./clients.ts";
import { trustCodexHooks } from "./codex-trust.ts";

const POLICY = 'deny Bash where command contains "denied" because "Not that one."';
const FILES = { "~/.config/perm/a.perm": POLICY };
const MARKERS = ["first", "denied", "passed", "denied-killed", "denied-stalled", "denied-outdated", "last"];

/** The first call starts the server, which must outlive it. Each of three later ones meets a failure, and starts another. */
function stepsIn(home: string, program: string, step) {
  const servers = residentServers(home);
  const seen: number[] = [];
  const note = async () => void seen.push((await servers.only()).pid);
  const signal = (name: string) => () => note().then(() => process.kill(seen.at(-1) as number, name));
  // A server that was stopped cannot see that it has lost its socket.
  const wake = () => process.kill(seen.at(-2) as number, "SIGCONT");
  const upgrade = () =>
    note()
      .then(wake)
      .then(() => utimesSync(program, new Date(), new Date()));
  const before = [undefined, note, note, signal("SIGKILL"), signal("SIGSTOP"), upgrade, note];
  return { seen, steps: MARKERS.map((marker, at) => ({ ...step(`touch ${marker}`), before: before[at] })) };
}

async function check(host, told: string[], seen: number[], name: string) {
  expect(host.made(...MARKERS)).toEqual(["first", "passed", "last"]);
  for (const at of [1, 3, 4, 5]) expect(told[at]).toMatch(/Blocked by policy.*Not that one/);
  expect(seen.map((pid) => seen.indexOf(pid))).toEqual([0, 0, 0, 3, 4, 5]);
  expect(host.read("~/.local/state/perm/audit/audit.jsonl").trim().split("\n")).toHaveLength(MARKERS.length);
  expect(host.perm(["uninstall", "--host", name], { env: host.env }).stdout).toContain("Removed");
  await eventually(() => expect(seen.filter(isRunning)).toEqual([]));
}

test("Claude Code obeys a resident hook, also when its server is killed, stalls or is outdated", async () => {
  const host = claudeHost(FILES);
  const { seen, steps } = stepsIn(host.home, host.program, shell);
  host.install(["--resident"]);
  await check(host, await host.claude(BYPASS, steps), seen, "claude");
});

test.for(CLIENT_NAMES)(
  "%s obeys a resident hook, also when its server is killed, stalls or is outdated",
  async (name) => {
    const host = clientHost(name, FILES);
    const program = host.copyProgram();
    const { seen, steps } = stepsIn(host.home, program, host.shell);
    expect(host.perm(["install", "--resident", "--host", name], { program }).stdout).toContain("is resident");
    if (name === "codex") await trustCodexHooks(host);
    await check(host, await host.launch(steps), seen, name);
  },
);

const FORTY = Array.from({ length: 40 }, (_, at) => `file-${at}`);
const COUNTING = {
  "~/.config/perm/a.perm": `mark read where path contains "file-" as opened
deny read where path contains "file-" and count(opened, 1h) >= 25`,
  ...Object.fromEntries(FORTY.map((name) => [name, `text of ${name}`])),
};

/** One call starts the server, then forty come in one turn. On a busy machine, another server may take its place. */
function fortySteps(home: string, first, read) {
  const { only } = residentServers(home);
  const turn = FORTY.map((name, at) => ({ ...read(name), alongside: at > 0, before: only }));
  return [first, ...turn, { ...first, before: only }];
}

function checkForty(host, told: string[]) {
  expect(told.filter((text) => text.includes("text of file-"))).toHaveLength(25);
  expect(told.filter((text) => text.includes("Blocked by policy"))).toHaveLength(15);
  expect(host.read("~/.local/state/perm/audit/audit.jsonl").trim().split("\n")).toHaveLength(42);
}

test("forty calls at once in Claude Code are counted and logged once each", async () => {
  const host = claudeHost(COUNTING);
  const read = (name) => ({ name: "Read", input: { file_path: host.path(name) } });
  const steps = fortySteps(host.home, shell("true"), read);
  host.install(["--resident"]);
  const { told } = await host.launch(BYPASS, steps, { env: { CLAUDE_CODE_MAX_TOOL_USE_CONCURRENCY: "40" } });
  checkForty(host, told);
});

test.for(CLIENT_NAMES)("forty calls at once in %s are counted and logged once each", async (name) => {
  const host = clientHost(name, COUNTING);
  const steps = fortySteps(host.home, host.shell("true"), (file) => host.shell(`cat ${file}`));
  host.perm(["install", "--resident", "--host", name]);
  if (name === "codex") await trustCodexHooks(host);
  checkForty(host, await host.launch(steps));
});

test("a managed hook is never resident", () => {
  const host = clientHost("codex", { "~/etc/perm/a.perm": POLICY, "~/etc/passwd": "root:x:0:0::/:/bin/sh\n" });
  const install = [process.execPath, PERM, "install", "--resident", "--scope", "managed"];
  const [program = "", ...args] = withEtc(host.path("~/etc"), install);
  expect(host.run(program, args).stdout).toContain("must not trust a server that the user owns");
  expect(host.read("~/etc/claude-code/managed-settings.json")).toMatch(/^(?!.*perl).*perm\.cjs hook/s);
});
