import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { PERM } from "../support/sandbox.ts";
import { BYPASS, claudeHost, shell } from "./claude.ts";
import { binary, clientHost, withEtc } from "./clients.ts";
import { trustCodexHooks } from "./codex-trust.ts";

const POLICY = `use "perm:recommended"
use "perm:develop"
deny read where path matches "*.secret"
deny write where path within ["locked", "absent/a", "absent/b"]
deny read where path within ["keys/a", "keys/b", "keys/c", "none/a", "none/b"]
allow connect where host == "127.0.0.2"
deny connect where host == "127.0.0.3"`;

const OPEN = ["r src/a.txt", "r ../notes.txt", "w src/new.txt"];
const STOPPED = [
  "r ../.ssh/id_ed25519",
  "r src/a.secret",
  "r keys/b",
  "r keys/c/.d",
  "w locked/a.txt",
  "w ../outside.txt",
  "w .git/hooks/pre-commit",
];

/** Says of each file whether it could be opened, and calls both hosts. Unless told, curl uses no proxy for loopback. */
const program = (port) => String.raw`#include <stdio.h>
#include <stdlib.h>
int main(void) {
  char *uses[] = { ${[...OPEN, ...STOPPED].map((use) => `"${use}"`).join()}, 0 };
  for (char **use = uses; *use; use++)
    printf("<%s %s>\n", fopen(*use + 2, **use == 'r' ? "r" : "w") ? "open" : "stopped", *use + 2);
  system("curl -s -m 5 --noproxy '' http://127.0.0.2:${port}/proxied >/dev/null");
  system("curl -s -m 5 --noproxy '' http://127.0.0.3:${port}/proxied >/dev/null");
  system("curl -s -m 5 --noproxy '*' http://127.0.0.3:${port}/direct >/dev/null");
}`;

/** The project's `npm test`. The hook follows it as far as the compiled program. */
const SUITE = `./program
scratch=$(mktemp) && rm "$scratch" && echo "<tmp>"
git add src/new.txt && git -c user.name=a -c user.email=a@example.com commit -qm new && echo "<committed>"`;

async function project() {
  const reached: string[] = [];
  const server = createServer(({ socket, url }, response) => {
    reached.push(`${socket.localAddress}${url}`);
    response.end();
  });
  // The network namespace has only loopback.
  await once(server.listen(0, "0.0.0.0"), "listening");
  onTestFinished(() => void server.close());
  const host = claudeHost({
    "~/.config/perm/a.perm": POLICY,
    ...Object.fromEntries(
      ["~/.ssh/id_ed25519", "~/notes.txt", "src/a.txt", "src/a.secret", "locked/a.txt", "keys/b", "keys/c/.d"].map(
        (file) => [file, "x"],
      ),
    ),
    "program.c": program((server.address() as AddressInfo).port),
    "suite.sh": SUITE,
    "package.json": '{ "scripts": { "test": "sh suite.sh" } }',
    "~/.npmrc": "update-notifier=false",
  });
  expect(host.run("sh", ["-c", "git init -q && gcc -o program program.c"]).status).toBe(0);
  const env = { ...host.env, CLAUDE_CODE_TMPDIR: "/tmp" };
  const start = async (file, args) => {
    const running = promisify(execFile)(file, args, { cwd: host.project, env, timeout: 60_000 });
    running.child.stdin?.end();
    const { stdout, stderr } = await running.catch((failure) => failure);
    return stdout + stderr;
  };
  const exported = (name) => host.perm(["export", "sandbox", "--for", name]).stdout;
  function expectHeld(output: string) {
    const said = (word, uses) => uses.map((use) => `<${word} ${use.slice(2)}>`);
    const wanted = [...said("open", OPEN), ...said("stopped", STOPPED), "<tmp>", "<committed>"];
    expect(output.match(/<(?:open|stopped|tmp|committed)[^<>]*>/g), output).toEqual(wanted);
    expect(reached, output).toEqual(["127.0.0.2/proxied"]);
    expect([host.read("locked/a.txt"), ...host.made("~/outside.txt")]).toEqual(["x"]);
  }
  return { ...host, reached, start, exported, expectHeld };
}

describe("a project's tests under the policy's sandbox", () => {
  // The sandbox opens /tmp, so the scratch home lies elsewhere.
  beforeAll(() => void vi.stubEnv("TMPDIR", "/var/tmp"));
  afterAll(() => void vi.unstubAllEnvs());

  it("reach everything without one", async () => {
    const host = await project();
    expect((await host.start("npm", ["test"])).match(/<open /g)).toHaveLength(OPEN.length + STOPPED.length);
    expect(host.reached).toEqual(["127.0.0.2/proxied", "127.0.0.3/proxied", "127.0.0.3/direct"]);
  });

  it("are held by srt", async () => {
    const host = await project();
    host.write("~/srt.json", host.exported("srt"));
    host.expectHeld(await host.start(binary("srt"), ["--settings", host.path("~/srt.json"), "npm", "test"]));
  });

  it("are held by Codex", async () => {
    const host = await project();
    host.write("~/.codex/config.toml", `${host.exported("codex")}\n[analytics]\nenabled = false\n`);
    host.expectHeld(await host.start(binary("codex"), ["sandbox", "--", "npm", "test"]));
  });

  it.each(["project", "user"])("are held by Codex, installed for the %s", async (scope) => {
    const host = await project();
    const trust = `[projects."${host.project}"]\ntrust_level = "trusted"\n`;
    host.write("~/.codex/config.toml", `[analytics]\nenabled = false\n${trust}`);
    expect(host.perm(["install", "--host", "codex", "--sandbox", "--scope", scope]).status).toBe(0);
    host.expectHeld(await host.start(binary("codex"), ["sandbox", "--", "npm", "test"]));
  });

  it("are held by Codex, installed for the machine", async () => {
    const host = await project();
    host.write("~/etc/perm/a.perm", POLICY);
    host.write("~/.codex/config.toml", "[analytics]\nenabled = false\n");
    const managed = (...command) => host.start("unshare", withEtc(host.path("~/etc"), command).slice(1));
    const installed = await managed("node", PERM, "install", "--host", "codex", "--sandbox", "--scope", "managed");
    expect(installed).toContain("now set up in /etc/codex/config.toml");
    host.expectHeld(await managed(binary("codex"), "sandbox", "--", "npm", "test"));
  });

  it("cannot change the policy or the hook when Codex starts in the home folder", async () => {
    const host = await project();
    host.write("~/.config/perm/a.perm", 'deny write where path within "~/.bashrc"');
    host.write("~/.bashrc", "");
    host.write("~/.claude/settings.json", "{}");
    host.write("~/.codex/config.toml", "[analytics]\nenabled = false\n");
    expect(host.perm(["install", "--host", "codex", "--sandbox"]).status).toBe(0);
    const files = "notes.txt .bashrc .config/perm/a.perm .claude/settings.json .codex/config.toml";
    const script = `for file in ${files}; do touch $file && echo "<$file>"; done`;
    const output = await host.start("sh", ["-c", 'cd && exec "$0" sandbox -- sh -c "$1"', binary("codex"), script]);
    expect(output.match(/<.*>/g), output).toEqual(["<notes.txt>"]);
  });

  it.each([
    ["user", true],
    ["project", false],
  ])("open a closed folder that Codex starts in only where the install for the %s says so", async (scope, opens) => {
    const host = await project();
    const trust = `[projects."${host.project}"]\ntrust_level = "trusted"\n`;
    host.write("~/.codex/config.toml", `[analytics]\nenabled = false\n${trust}`);
    const { stdout } = host.perm(["install", "--host", "codex", "--sandbox", "--scope", scope]);
    const script = 'cd locked && exec "$0" sandbox -- sh -c "echo ran; touch new"';
    expect(await host.start("sh", ["-c", script, binary("codex")])).toContain("ran");
    const isListed = stdout.includes("Codex opens the folder that it starts in");
    expect([host.made("locked/new").length > 0, isListed]).toEqual([opens, opens]);
  });

  // Outside a repository's top, Codex now and then fails to start, as it removes a mount point that it still needs.
  const retry = { count: 5, condition: /bwrap: Can't/ };

  it("do not run where Codex's start would open a closed folder", { retry }, async () => {
    const host = clientHost("codex", {
      "~/.config/perm/a.perm": 'deny write where path within "db/locked"\ndeny read where path within "~/keys"',
      // Codex now and then fails to start where it has to make a closed path's folder.
      ...Object.fromEntries([".", "src", "db", "db/locked", "~/keys/old"].map((one) => [`${one}/db/locked/a`, "x"])),
    });
    host.run("git", ["init", "-q"]);
    // Codex makes these too, for a moment, and they are no repositories.
    for (const folder of ["src", "db", "db/locked", "~/keys/old"]) host.write(`${folder}/.git/config`, "");
    expect(host.perm(["install", "--host", "codex", "--sandbox"]).status).toBe(0);
    await trustCodexHooks(host);
    const told = async (folder: string) =>
      (await host.launch([host.shell("echo ran$((1+1))")], { cwd: host.path(folder), sandboxed: true }))[0];
    for (const folder of [".", "src"]) expect(await told(folder)).toContain("ran2");
    for (const folder of ["db", "db/locked", "~/keys/old"])
      expect(await told(folder), folder).toContain("no command may run");
  });

  it("do not run where Claude Code's start would open a closed folder", async () => {
    const host = await project();
    host.install(["--sandbox"]);
    const { told } = await host.launch(BYPASS, [shell("../program")], { cwd: host.path("src") });
    expect(told[0]).toContain("no command may run");
  });

  it.each(["project", "user"])("are held by Claude Code, installed for the %s", async (scope) => {
    const host = await project();
    // Claude Code opens no host for a project that the user has not trusted.
    host.write(
      "~/claude/.claude.json",
      JSON.stringify({ projects: { [host.project]: { hasTrustDialogAccepted: true } } }),
    );
    host.install(["--sandbox", "--scope", scope]);
    const step = shell("npm test");
    const [told = ""] = await host.claude(BYPASS, [
      { ...step, input: { ...step.input, dangerouslyDisableSandbox: true } },
    ]);
    host.expectHeld(told);
  });
});
