import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { isResident } from "../src/adapters/setup/own-command.ts";
import { singleQuoted } from "../src/text/quoting.ts";
import type { Payload } from "./payloads.ts";
import { ROOT } from "./program.ts";

const TIME = "/usr/bin/time";

export interface Answer {
  readonly verdict: string;
  readonly reason: string;
  readonly ms: number;
}

interface Settings {
  readonly hooks: { readonly PreToolUse: readonly [{ readonly hooks: readonly [{ readonly command: string }] }] };
}

interface Reply {
  readonly hookSpecificOutput?: { readonly permissionDecision?: string; readonly permissionDecisionReason?: string };
}

/** Runs hooks as Claude Code does, in a home and a project of their own, with nothing from this environment. */
export class ScratchHost {
  private readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "dotperm-bench-")));
  readonly home = join(this.folder, "home");
  readonly project = join(this.home, "project");
  private readonly env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: this.home,
  };

  /** Returns the command that `perm install` registers. */
  installDotperm(policy: string): string {
    mkdirSync(this.project, { recursive: true });
    this.write(".config/perm/bench.perm", policy);
    return this.install();
  }

  /** The same with `--resident`, or undefined where it has no client. Its server ends once this host is removed. */
  residentCommand(): string | undefined {
    const command = this.install("--resident");
    return isResident(command) ? command : undefined;
  }

  private install(...options: string[]): string {
    const { stdout, stderr, status } = this.spawn(process.execPath, [
      binOf(ROOT, "perm"),
      "install",
      "--scope",
      "user",
      ...options,
    ]);
    if (status !== 0) throw new Error(`perm install failed: ${stdout}${stderr}`);
    const settings = JSON.parse(readFileSync(join(this.home, ".claude/settings.json"), "utf8")) as Settings;
    return settings.hooks.PreToolUse[0].hooks[0].command;
  }

  safetyNetCommand(): string {
    return `${nodeCommand(binOf(join(ROOT, "node_modules/cc-safety-net"), "cc-safety-net"))} hook --coding-cli`;
  }

  emptyCommand(): string {
    return nodeCommand(this.write("empty.cjs", ""));
  }

  ask(command: string, payload: Payload): Answer {
    const input = this.message(payload);
    const start = performance.now();
    const { status, stdout, stderr } = this.spawn("/bin/sh", ["-c", command], input, payload.folders?.project);
    const ms = performance.now() - start;
    if (status === 2) return { verdict: "deny", reason: stdout + stderr, ms };
    if (status !== 0) throw new Error(`\`${command}\` failed: ${stderr}`);
    const output = stdout.trim() === "" ? undefined : (JSON.parse(stdout) as Reply).hookSpecificOutput;
    return { verdict: output?.permissionDecision ?? "pass", reason: output?.permissionDecisionReason ?? "", ms };
  }

  /** The peak resident memory in MB, where the system has `time` to report it. */
  peakMemory(command: string, payload: Payload): number | undefined {
    if (!existsSync(TIME)) return undefined;
    const [flag, line, bytes] =
      process.platform === "darwin"
        ? (["-l", /(\d+) +maximum resident set size/, 1] as const)
        : (["-v", /Maximum resident set size \(kbytes\): (\d+)/, 1024] as const);
    const { stderr } = this.spawn(
      TIME,
      [flag, "/bin/sh", "-c", command],
      this.message(payload),
      payload.folders?.project,
    );
    const found = line.exec(stderr);
    return found ? (Number(found[1]) * bytes) / 1e6 : undefined;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private message({ tool_name, tool_input, folders }: Payload): string {
    return JSON.stringify({
      session_id: "bench",
      transcript_path: join(this.home, ".claude/projects/project/bench.jsonl"),
      cwd: folders?.cwd ?? this.project,
      permission_mode: "default",
      hook_event_name: "PreToolUse",
      tool_name,
      tool_input,
      tool_use_id: "toolu_bench",
    });
  }

  private spawn(
    program: string,
    args: string[],
    input = "",
    project = this.project,
  ): { status: number | null; stdout: string; stderr: string } {
    const env = { ...this.env, CLAUDE_PROJECT_DIR: project };
    return spawnSync(program, args, { input, cwd: project, env, encoding: "utf8" });
  }

  private write(name: string, text: string): string {
    const file = join(this.home, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  }
}

function binOf(packageFolder: string, name: string): string {
  const { bin } = JSON.parse(readFileSync(join(packageFolder, "package.json"), "utf8")) as {
    bin: Record<string, string>;
  };
  return join(packageFolder, bin[name] ?? name);
}

function nodeCommand(script: string): string {
  return [process.execPath, script].map(singleQuoted).join(" ");
}
