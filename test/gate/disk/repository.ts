import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { onTestFinished } from "vitest";
import { diskView } from "../../../src/gate/disk/disk-view.ts";
import { verdictOf } from "../../support/decide.ts";

export function repository(...options: string[]) {
  const root = realpathSync(mkdtempSync(`${tmpdir()}/git-state-`));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const top = `${root}/project`;
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
      cwd: top,
      env,
      stdio: "pipe",
    });
  const write = (path: string, text: string) => {
    mkdirSync(dirname(`${top}/${path}`), { recursive: true });
    writeFileSync(`${top}/${path}`, text);
  };
  for (let at = 0; at < 40; at++) write(`src/é${at}.js`, `${at}\n`);
  git("init", "-b", "main", ...options);
  const commit = () => [git("add", "."), git("commit", "-m", "a")];
  commit();
  const verdict = (policy: string, command: string, project = top) =>
    verdictOf(`allow Bash\nallow write\n${policy}`, command, {
      project,
      cwd: project,
      home: `${root}/home`,
      files: diskView(undefined, {}),
    });
  return { root, top, git, write, commit, verdict };
}
