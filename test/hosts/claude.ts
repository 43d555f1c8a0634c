import { execFile, execFileSync } from "node:child_process";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { sandbox } from "../support/sandbox.ts";
import { standInModel, type Step } from "./stand-in-model.ts";

const CLAUDE = join(import.meta.dirname, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`);
/** Bypass mode refuses to run as root. */
export const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;
export const BYPASS = "bypassPermissions";

export const shell = (command): Step => ({ name: "Bash", input: { command } });

/** The variables that keep a client to the stand-in at `url`. */
export const offline = (url: string) => ({
  ANTHROPIC_API_KEY: "dummy",
  ANTHROPIC_BASE_URL: url,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_AUTOUPDATER: "1",
});

interface Launch {
  /** More arguments, such as `--mcp-config`. */
  args?: string[];
  env?: Record<string, string>;
  subAgent?: Step[];
  cwd?: string;
  /** More text for the prompt. */
  prompt?: string;
}

/** A scratch home with a copy of the program, and the real Claude Code to run there. `install` adds the hook. */
export function claudeHost(files = {}) {
  expect(Object.keys(networkInterfaces()), "run these through `npm run test:hosts`").toEqual(["lo"]);
  const box = sandbox({ "~/tmp/.keep": "", ...files });
  const program = box.copyProgram();
  const env = { ...box.env, SHELL: "/bin/bash", TMPDIR: box.path("~/tmp"), CLAUDE_CONFIG_DIR: box.path("~/claude") };
  const install = (args: string[] = []) => expect(box.perm(["install", ...args], { program, env }).status).toBe(0);

  /** `told` is what the model was told about each step, `requests` all that it was sent, `stdout` what a person sees. */
  async function launch(
    mode: string,
    steps: Step[],
    { args = [], env: more, subAgent = [], prompt, cwd }: Launch = {},
  ) {
    if (USER) execFileSync("chown", ["-R", `${USER.uid}:${USER.gid}`, box.root]);
    const model = await standInModel({ toolu_main: steps, toolu_sub: subAgent });
    const running = promisify(execFile)(
      CLAUDE,
      [
        "-p",
        prompt ? `toolu_main ${prompt}` : "toolu_main",
        "--output-format",
        "stream-json",
        "--verbose",
        "--permission-mode",
        mode,
        ...args,
      ],
      {
        ...USER,
        cwd: cwd ?? box.project,
        timeout: 90_000,
        env: {
          ...env,
          ...offline(model.url),
          ...more,
        },
      },
    );
    running.child.stdin?.end();
    const { stdout } = await running;
    expect(model.results.size).toBe(steps.length + subAgent.length);
    return { told: [...model.results.values()], requests: model.requests, stdout };
  }
  const claude = async (mode: string, steps: Step[], subAgent: Step[] = []) =>
    (await launch(mode, steps, { subAgent })).told;
  return { ...box, env, program, install, launch, claude };
}
