// Runs one command under strace, in a bubblewrap sandbox that has no network, no privileges and none of the machine's
// sockets. Only a new home (with the project in it) and a new /tmp are writable. So `sort -o ~/other/value a.txt` gives
//
//   read /home/dev/project/a.txt, write /home/dev/other/value
//
// Reads, connections and refused writes come from strace. Changes come from comparing the home before and after, so a
// file that was made and removed again is none.
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { HOME, PROJECT } from "../../support/decide.ts";

export interface Effect {
  readonly kind: "read" | "write" | "delete" | "connect";
  /** A path, or `address:port`. */
  readonly target: string;
}

export interface Trace {
  readonly effects: Effect[];
  readonly output: string;
  /** The files that it made or changed, if they were to be kept. */
  readonly written: Files;
}

/** By path, from the project unless absolute. */
export type Files = Readonly<Record<string, string | Buffer>>;

/** Where every default registry is pointed, so that no real one is ever named. */
export const REGISTRY = "127.0.0.2:9";

const ROOT = join(import.meta.dirname, "../../..");
/** The prefix that large/run.sh has installed. With it, the large toolchains are traced instead of the others. */
export const LARGE = process.env.TRACE_LARGE;
/** The prefix of the programs from conda-forge. */
const PREFIX = LARGE ?? process.env.TRACE_TOOLS;
/** Each has a `bin` or `.bin` on the sandbox's PATH. */
const TOOLS = {
  "/opt/conda": PREFIX,
  "/opt/own/node_modules": join(ROOT, "node_modules"),
  "/opt/more/node_modules": join(import.meta.dirname, LARGE ? "large" : "", "node_modules"),
  "/opt/node/node": process.execPath,
};
const ENV = {
  HOME,
  PATH: "/opt/node:/usr/bin:/usr/sbin:/opt/conda/bin:/opt/own/node_modules/.bin:/opt/more/node_modules/.bin",
  LC_ALL: "C",
  TERM: "dumb",
  NO_COLOR: "1",
  COLUMNS: "200",
  PYTHONDONTWRITEBYTECODE: "1",
  PIP_INDEX_URL: `http://${REGISTRY}`,
  PIP_RETRIES: "0",
  UV_DEFAULT_INDEX: `http://${REGISTRY}`,
  UV_HTTP_RETRIES: "0",
  UV_PYTHON_DOWNLOADS: "never",
  npm_config_registry: `http://${REGISTRY}`,
  npm_config_fetch_retries: "0",
  npm_config_update_notifier: "false",
  pnpm_config_registry: `http://${REGISTRY}`,
  pnpm_config_update_notifier: "false",
  YARN_REGISTRY: `http://${REGISTRY}`,
  YARN_DISABLE_SELF_UPDATE_CHECK: "true",
  BUN_CONFIG_REGISTRY: `http://${REGISTRY}`,
  NPM_CONFIG_REGISTRY: `http://${REGISTRY}`,
  JSR_URL: `http://${REGISTRY}`,
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  CARGO_NET_OFFLINE: "true",
  EDITOR: "true",
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  GH_HOST: REGISTRY,
  GH_ENTERPRISE_TOKEN: "none",
  GH_NO_UPDATE_NOTIFIER: "1",
  DOCKER_HOST: `tcp://${REGISTRY}`,
  PIPENV_PYPI_MIRROR: `http://${REGISTRY}`,
  PDM_PYPI_URL: `http://${REGISTRY}`,
  PDM_CHECK_UPDATE: "0",
  FNM_NODE_DIST_MIRROR: `http://${REGISTRY}`,
  COMPOSER_DISABLE_NETWORK: "1",
  CHECKPOINT_DISABLE: "1",
  MAVEN_OPTS: `-Duser.home=${HOME} -XX:TieredStopAtLevel=1`,
  GOVULNDB: `http://${REGISTRY}`,
  MISE_OFFLINE: "1",
  NX_DAEMON: "false",
  TURBO_NO_UPDATE_NOTIFIER: "1",
  TURBO_API: `http://${REGISTRY}`,
  // A trace ends with its last process, so none of these may leave a server behind.
  ...(LARGE && {
    PATH: `/opt/node:${LARGE}/bin:${LARGE}/lib/dotnet:/usr/bin:/usr/sbin:/opt/more/node_modules/.bin`,
    XDG_RUNTIME_DIR: "/tmp",
    JAVA_HOME: `${LARGE}/lib/jvm`,
    JAVA_TOOL_OPTIONS: `-Duser.home=${HOME} -XX:TieredStopAtLevel=1`,
    SBT_OPTS: `-Dsbt.override.build.repos=true -Dsbt.repository.config=${HOME}/.sbt/repositories`,
    GRADLE_OPTS: "-Dorg.gradle.daemon=false",
    DOTNET_ROOT: `${LARGE}/lib/dotnet`,
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
    DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
    DOTNET_NOLOGO: "1",
    MSBUILDDISABLENODEREUSE: "1",
    UseSharedCompilation: "false",
    PUB_HOSTED_URL: `http://${REGISTRY}`,
    PUB_MAX_HTTP_RETRIES: "1",
    DASH__SUPPRESS_ANALYTICS: "true",
    NEXT_TELEMETRY_DISABLED: "1",
    NG_CLI_ANALYTICS: "false",
    PRISMA_ENGINES_MIRROR: `http://${REGISTRY}`,
    NIX_CONFIG: `experimental-features = nix-command flakes\nstore = /tmp/nix\nsubstituters =\nflake-registry = http://${REGISTRY}\ndownload-attempts = 1`,
  }),
};
const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc"];
const LIMIT_MS = LARGE ? 120_000 : 30_000;

export async function trace(command: string, files: Files, keeps = false): Promise<Trace> {
  const scratch = fs.mkdtempSync(join(tmpdir(), "perm-trace-"));
  try {
    const home = join(scratch, "home");
    fs.mkdirSync(join(scratch, "tmp"));
    fs.writeFileSync(join(scratch, "resolv.conf"), "nameserver 127.0.0.1\n");
    for (const [path, content] of Object.entries(files)) {
      const file = home + resolve(PROJECT, path).slice(HOME.length);
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, content);
      // Long ago, so that any write shows.
      fs.utimesSync(file, 1e9, 1e9);
    }
    const before = stateOf(home);
    const output = await run(command, scratch);
    const after = stateOf(home);
    const effects = effectsIn(fs.readFileSync(join(scratch, "tmp/.trace"), "utf8"), before);
    const written: Record<string, Buffer> = {};
    for (const [target, state] of after) {
      if (before.get(target) === state) continue;
      effects.push({ kind: "write", target });
      if (keeps) written[target] = fs.readFileSync(home + target.slice(HOME.length));
    }
    for (const target of before.keys()) if (!after.has(target)) effects.push({ kind: "delete", target });
    return { effects, output, written };
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

function run(command: string, scratch: string): Promise<string> {
  const args = [
    "--unshare-all --unshare-user --uid 1000 --gid 1000 --cap-drop ALL --die-with-parent --new-session".split(" "),
    SYSTEM.flatMap((folder) => ["--ro-bind-try", folder, folder]),
    Object.entries(TOOLS).flatMap(([inside, outside]) => (outside ? ["--ro-bind", outside, inside] : [])),
    ["--ro-bind", join(scratch, "resolv.conf"), fs.realpathSync("/etc/resolv.conf")],
    ["--bind", join(scratch, "home"), HOME, "--bind", join(scratch, "tmp"), "/tmp"],
    // A script from conda-forge names its interpreter by the prefix that it was installed in.
    PREFIX ? ["--ro-bind", PREFIX, PREFIX] : [],
    ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/", "--chdir", PROJECT],
    "strace -f --seccomp-bpf -qq -y -o /tmp/.trace -e status=successful,failed -e signal=none".split(" "),
    ["-e", "trace=?open,openat,openat2,?creat,?mkdir,mkdirat,connect", "bash", "-c", command],
  ].flat();
  return new Promise((done, fail) => {
    const child = spawn("bwrap", args, { env: ENV, stdio: ["ignore", "pipe", "pipe"], timeout: LIMIT_MS });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += String(data)));
    child.on("error", fail).on("close", (code) => {
      if (child.killed) fail(new Error(`\`${command}\` did not end. Leave its option out with \`skip\`.`));
      else if (/^(bwrap|strace): /m.test(output) || (code === 127 && /^bash: .*command not found/.test(output)))
        fail(
          new Error(
            `\`${command}\` could not be traced. ${LARGE ? "large/run.sh" : ".ci/run"} installs what it needs.\n${output}`,
          ),
        );
      else done(output);
    });
  });
}

/** Every file and link in the home, with what a change would alter. */
function stateOf(home: string, folder = "", into = new Map<string, string>()): Map<string, string> {
  for (const entry of fs.readdirSync(home + folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) stateOf(home, path, into);
    else {
      const { ino, mode, size, mtimeMs } = fs.lstatSync(home + path);
      into.set(HOME + path, [ino, mode, size, mtimeMs].join());
    }
  }
  return into;
}

function effectsIn(log: string, existing: ReadonlyMap<string, string>): Effect[] {
  return log.split("\n").flatMap((line): Effect[] => {
    const opened = /O_(?:RDONLY|RDWR)(?!.*O_(?:PATH|TRUNC)).* = \d+<(.*)>$/.exec(line)?.[1];
    if (opened) return existing.has(opened) ? [{ kind: "read", target: opened }] : [];
    const refused = /(?:<([^>]*)>, )?"([^"]*)".* = -1 EROFS/.exec(line);
    if (refused) return [{ kind: "write", target: resolve(refused[1] ?? PROJECT, refused[2] ?? "") }];
    const peer = /connect\(.*AF_INET.*?htons\((\d+)\).*?"(?:::ffff:)?([^"]+)"/.exec(line);
    return peer ? [{ kind: "connect", target: `${peer[2]}:${peer[1]}` }] : [];
  });
}
