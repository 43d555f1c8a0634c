import { symlinkSync } from "node:fs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { sandbox } from "../../support/sandbox.ts";

const POLICY = `deny write where path within ["db/locked", "~/notes"]
deny read where path within "~/keys" or path matches "*.secret"`;
const FOLDERS = ["db/locked/old", "src", "a.secret", "~/keys/old", "~/notes", "~/other"];

// The sandbox opens /tmp, so the scratch home lies elsewhere.
beforeAll(() => void vi.stubEnv("TMPDIR", "/var/tmp"));
afterAll(() => void vi.unstubAllEnvs());

function machine(host = "codex", policy = POLICY) {
  const box = sandbox({
    "~/.config/perm/a.perm": policy,
    ...Object.fromEntries(FOLDERS.map((one) => [`${one}/a`, ""])),
  });
  box.run("git", ["init", "-q"]);
  const install = (...more: string[]): void =>
    expect(box.perm(["install", "--host", host, "--sandbox", ...more]).status).toBe(0);
  const isRefused = (folder: string): boolean => {
    const cwd = box.path(folder);
    const call = { hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command: "./a" } };
    const input = JSON.stringify({ ...call, ...(host === "codex" && { turn_id: "t", workspace_cwd: cwd }) });
    const env = { ...box.env, CLAUDE_PROJECT_DIR: cwd };
    return box.perm(["hook", "--host", host], { input, env }).stdout.includes("no command may run");
  };
  return { ...box, install, isRefused };
}

test("Codex runs no command where its start opens what the user's sandbox closes", () => {
  const box = machine();
  expect(FOLDERS.filter(box.isRefused)).toEqual([]);
  box.install();
  symlinkSync(box.path("~/keys"), box.path("~/link"));
  const closed = ["db", "db/locked", "db/locked/old", "a.secret", "~/keys/old", "~/link", "~/notes", "~/.config/perm"];
  expect([".", "src", "~/other", "~/.", ...closed].filter(box.isRefused)).toEqual(closed);
  expect(box.perm(["doctor"], { cwd: box.path("~/notes") }).stdout).toContain("no command may run");
});

test("nor does Claude Code, which keeps a read-only folder closed", () => {
  const box = machine("claude");
  expect(FOLDERS.filter(box.isRefused)).toEqual([]);
  box.install();
  const closed = ["db", "db/locked", "db/locked/old", "a.secret", "~/keys/old"];
  expect([".", "src", "~/other", "~/.", "~/notes", ...closed].filter(box.isRefused)).toEqual(closed);
});

test.each(["codex", "claude"])("nor does %s beside a folder of the project that may not be read", (host) => {
  const box = machine(host, 'deny read where path within "db/locked"');
  box.install();
  expect([".", "src"].filter(box.isRefused)).toEqual(["src"]);
});

test("the project's own sandbox holds wherever Codex starts, once Codex trusts the project", () => {
  const box = machine();
  box.install();
  box.install("--scope", "project");
  expect(box.isRefused("db/locked")).toBe(true);
  const trust = `[projects."${box.project}"]\ntrust_level = "trusted"\n`;
  box.write("~/.codex/config.toml", box.read("~/.codex/config.toml") + trust);
  expect(box.isRefused("db/locked")).toBe(false);
});
