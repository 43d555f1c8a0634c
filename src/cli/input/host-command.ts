// The command line of the Claude Code that started this process as its prompt tool.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

/** `npx` and its shell may stand between the two, and on Windows also the `cmd /c` that starts `npx`. */
const MAX_ANCESTORS = 5;
const WINDOWS_TIMEOUT_MS = 10_000;

/** Undefined where it is not seen, as from a container. */
export function hostCommand(): string | undefined {
  try {
    for (const command of process.platform === "win32" ? windowsAncestors() : posixAncestors())
      if (command.includes("--permission-prompt-tool")) return command;
  } catch {
    // The system may hide other processes.
  }
  return undefined;
}

function* posixAncestors(): Generator<string> {
  for (let pid = process.ppid, left = MAX_ANCESTORS; left > 0 && pid > 1; left--) {
    const [, parent, command = ""] = /^\s*(\d+) (.*)/s.exec(parentAndCommand(pid)) ?? [];
    yield command;
    pid = Number(parent);
  }
}

function parentAndCommand(pid: number): string {
  if (process.platform !== "linux")
    return execFileSync("/bin/ps", ["-ww", "-o", "ppid=", "-o", "args=", "-p", String(pid)], { encoding: "utf8" });
  const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return `${parent} ${readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ")}`;
}

/** Prints a line for the process and for each of its ancestors. It has no double quote, which Windows would mangle. */
export function ancestorsScript(pid: number): string {
  return (
    `$id = ${pid}; foreach ($step in 1..${MAX_ANCESTORS}) { ` +
    "$one = Get-CimInstance -ClassName Win32_Process -Filter ('ProcessId = ' + $id); if (-not $one) { break }; " +
    "$one.CommandLine -replace '[^!-~]', ' '; $id = $one.ParentProcessId }"
  );
}

function windowsAncestors(): string[] {
  // By its full path, since Windows would look in the project first.
  const shell = `${process.env.SystemRoot ?? "C:/Windows"}/System32/WindowsPowerShell/v1.0/powershell.exe`;
  return execFileSync(shell, ["-NoProfile", "-NonInteractive", "-Command", ancestorsScript(process.ppid)], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: WINDOWS_TIMEOUT_MS,
    windowsHide: true,
  }).split("\n");
}
