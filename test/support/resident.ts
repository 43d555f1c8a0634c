import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { expect, onTestFinished, vi } from "vitest";

export const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** Nothing may reap an orphan in a container, so one that has exited counts as gone. */
export function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** The resident hook's servers in a scratch home. They have ended before the test does. */
export function residentServers(home: string) {
  const folder = `${home}/.cache/perm/resident`;
  const names = () => (existsSync(folder) ? readdirSync(folder) : []);
  const sockets = () => names().flatMap((name) => (name.endsWith(".lock") ? [] : `${folder}/${name}`));
  const pids = () =>
    names().flatMap((name) => (name.endsWith(".lock") && Number(readFileSync(`${folder}/${name}`, "utf8"))) || []);
  onTestFinished(async () => {
    const started = pids();
    rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
    await eventually(() => expect(started.filter(isRunning)).toEqual([]));
  });
  /** Waits until exactly one listens. */
  const only = async () => {
    await eventually(() => {
      expect([sockets().length, pids().filter(isRunning).length]).toEqual([1, 1]);
      // A socket that is older than the lock is one that a killed server left.
      expect(statSync(`${sockets()[0]}`).mtimeMs).toBeGreaterThanOrEqual(statSync(`${sockets()[0]}.lock`).mtimeMs);
    });
    return { socket: sockets()[0] as string, pid: pids()[0] as number };
  };
  return { folder, sockets, pids, only };
}
