// `perm serve --socket`: the resident hook's server, which client.pl starts and whose messages it describes. It takes one
// call at a time, so that it can stand in the caller's folder, and lives only while the socket at its path is its own.
import { rmSync, statSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import type { Environment } from "../../gate/config/state-folders.ts";
import { stampOf } from "../../gate/disk/files.ts";
import { unlessFailing } from "../../gate/gate-error.ts";
import type { Reply } from "../reply.ts";

const IDLE_MS = 10 * 60_000;
const WATCH_MS = 1000;
/** Longer than a client waits for a reply. */
const CONNECTION_MS = 15_000;

/** What a hook process would have been started with. */
export interface ServedCall {
  readonly args: readonly string[];
  readonly env: Environment;
  readonly input: Buffer;
  /** Names the call, also for a process that takes it over. */
  readonly token: string;
  /** Told the fingerprint of each line before it is logged. */
  readonly announce: (fingerprint: number) => void;
}

interface Message {
  /** The version that the client would start. */
  readonly wanted: string | undefined;
  /** The id of the client's process. */
  readonly caller: number;
  readonly body: Buffer;
}

/** Resolves when the process should exit. Closing the server would remove a successor's socket. */
export function serveHooks(
  path: string,
  version: string,
  answer: (call: ServedCall) => Promise<Reply>,
  idleMs = IDLE_MS,
): Promise<void> {
  return new Promise((done, fail) => {
    const root = rootOf("self");
    let own: string | undefined;
    let open = 0;
    let lastCall = Date.now();
    let turn = Promise.resolve();
    const isListening = (): boolean => own !== undefined && stampOf(path) === own;
    const retire = (): void => {
      if (isListening()) for (const file of [path, `${path}.lock`]) rmSync(file, { force: true });
      own = undefined;
      if (open === 0) done();
    };

    async function reply(client: Socket, { wanted, caller, body }: Message, token: string): Promise<void> {
      if (wanted !== version || (root !== undefined && rootOf(caller) !== root)) return retire();
      const { folder, ...call } = requestIn(body);
      const announce = (fingerprint: number): void => void client.write(`log ${fingerprint}\n`);
      process.chdir(folder);
      const { exitCode, stdout, stderr } = await answer({ ...call, token, announce });
      client.write(`reply ${exitCode} ${Buffer.byteLength(stdout)} ${Buffer.byteLength(stderr)}\n${stdout}${stderr}`);
    }

    const server = createServer({ allowHalfOpen: true }, (client) => {
      const token = crypto.randomUUID();
      client.write(`${process.pid} ${token}\n`);
      let received = Buffer.alloc(0);
      open++;
      lastCall = Date.now();
      client.setTimeout(CONNECTION_MS, () => client.destroy());
      client.on("error", () => undefined).on("end", () => void turn.then(() => client.end()));
      client.on("close", () => --open === 0 && own === undefined && void turn.then(done));
      client.on("data", (chunk: Buffer) => {
        const message = messageIn((received = Buffer.concat([received, chunk])));
        if (!message) return;
        turn = turn
          .then(() => reply(client, message, token))
          // Without a reply, the client starts the hook process, which names what is wrong.
          .catch(() => undefined)
          .then(() => {
            client.end();
            // A folder that is in use cannot be unmounted.
            process.chdir("/");
          });
      });
    });

    rmSync(path, { force: true });
    server.on("error", fail).listen(path, () => {
      own = stampOf(path);
      setInterval(() => (!isListening() || Date.now() - lastCall > idleMs) && retire(), WATCH_MS).unref();
    });
  });
}

/**
 * A server that was started in a sandbox or a chroot sees another disk than a caller outside it. Linux shows a process's
 * root to none that is more confined than that process. Undefined then, and on other systems.
 */
function rootOf(pid: number | "self"): string | undefined {
  const stats = unlessFailing(() => statSync(`/proc/${pid}/root`));
  return stats && `${stats.dev} ${stats.ino}`;
}

/** Undefined until all of it has come. */
function messageIn(bytes: Buffer): Message | undefined {
  const start = bytes.indexOf("\n") + 1;
  const [wanted, size, caller] = bytes.toString("latin1", 0, start).split(" ");
  return Number(size) === bytes.length - start
    ? { wanted, caller: Number(caller), body: bytes.subarray(start) }
    : undefined;
}

function requestIn(bytes: Buffer): Pick<ServedCall, "args" | "env" | "input"> & { folder: string } {
  let at = 0;
  const field = (): string => {
    const end = bytes.indexOf(0, at);
    if (end < 0) throw new Error("the request is malformed");
    const text = bytes.toString("utf8", at, end);
    at = end + 1;
    return text;
  };
  const list = (): string[] => Array.from({ length: Number(field()) }, field);
  const [folder, args, variables] = [field(), list(), list()];
  const env = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s, 2) as [string, string]));
  return { folder, args, env, input: bytes.subarray(at) };
}
