import { expect, test } from "vitest";
import { serve } from "../adapters/http/server.ts";
import { BYPASS, claudeHost, shell } from "./claude.ts";

const SETTINGS = "~/claude/settings.json";
const env = { PERM_SERVE_TOKEN: "a-token-for-this-test" };

/** The server runs in the home folder, so it must find out the project from the hook. */
async function served(args: string[] = []) {
  const host = claudeHost({
    "~/.config/perm/a.perm": 'allow run "touch allowed"\nask run "touch asked"',
    ".perm/a.perm": 'deny run "touch denied" because "Not in this project."',
    "nested/.git/HEAD": "",
  });
  // The scratch folder changes hands when the client starts, and the server would not write to another user's log.
  const server = await serve(host, [], { cwd: host.home, env: { ...env, PERM_AUDIT: "off" } });
  host.install(["--http", server.url, ...args]);
  return { ...host, server };
}

test("an HTTP hook allows, asks and denies by the project's policy, wherever the shell goes", async () => {
  const host = await served();
  const steps = ["touch allowed", "touch asked", "touch passed", "cd nested", "touch denied"].map(shell);
  const { told } = await host.launch("default", steps, { env });
  expect(host.made("allowed", "asked", "passed", "denied", "nested/denied")).toEqual(["allowed"]);
  expect(told.at(-1)).toMatch(/Blocked by policy.*Not in this project/);
});

test("an HTTP hook tells the server which variables bring settings", async () => {
  const host = await served();
  host.write("~/.config/perm/a.perm", 'allow run "git init"');
  host.write("~/settings", "[alias]\nx = !touch denied");
  await host.launch("default", [shell("git init -q unset")], { env });
  const { told } = await host.launch("default", [shell("git x")], {
    env: { ...env, GIT_CONFIG_GLOBAL: host.path("~/settings") },
  });
  expect(host.made("unset", "denied")).toEqual(["unset"]);
  expect(told[0]).toContain("Not in this project");
});

test.for([
  ["with `onFailure` alone", ["--no-guard"], true],
  ["with the guard alone, as on a client that ignores `onFailure`", [], false],
] as const)("a wrong token and a stopped server block %s", async ([, args, keepsOnFailure]) => {
  const host = await served([...args]);
  if (!keepsOnFailure) host.write(SETTINGS, host.read(SETTINGS).replace(/,\s*"onFailure": "block"/g, ""));
  expect(host.read(SETTINGS).includes("onFailure")).toBe(keepsOnFailure);
  await host.launch(BYPASS, [shell("touch running")], { env });
  await host.launch(BYPASS, [shell("touch tokenless")]);
  host.server.child.kill();
  await host.server.exited;
  await host.launch(BYPASS, [shell("touch stopped")], { env });
  expect(host.made("running", "tokenless", "stopped")).toEqual(["running"]);
});

// It stands here because these tests have a network of their own, with nothing but loopback in it.
test("a server that listens on every address takes its callers for remote, unless told otherwise", async () => {
  const host = claudeHost({ "~/.config/perm/a.perm": "allow read where path within project" });
  const verdict = async (args: string[]) => {
    const server = await serve(host, ["--bind", "0.0.0.0", ...args]);
    const call = { tool: "Read", input: { file_path: host.path("a.txt") } };
    return (await server.send("/v1/decide", call, { host: "perm.example" })).json.verdict;
  };
  expect([await verdict([]), await verdict(["--callers", "local"])]).toEqual(["pass", "allow"]);
});
