// V8's bytecode for the hook's chunks saves a third of each call. It fits one Node, so none is shipped: warm-up.ts makes it
// on this machine. V8 runs whatever bytes it is given, so two things are settled here first.
//
// Who could have written the file? It lies in `dist/bytecode/`, where forging it is as hard as replacing the program. Only
// when that is read-only, and the user could rewrite every rule anyway, does it lie in the user's cache.
//
// Is it whole, and ours? A file is the build's stamp, a digest, then the bytecode:
//
//   // 9f2c…41\n  5be1a07c  <bytecode>
import { accessSync, constants, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homeFolder, locate } from "../../gate/config/state-folders.ts";
import { fingerprint } from "../../text/fingerprint.ts";

export const BESIDE_PROGRAM = `${__dirname}/bytecode`;

/** V8 accepts bytecode only from its own version, under the same options. */
const NODE_ID = fingerprint([process.version, process.arch, ...process.execArgv].join(" "));
const DIGEST_LENGTH = 8;
const RETRY_MS = 60_000;
/** The kinds of option that `perm install` writes. Other options, such as `--require`, must not be passed on to the warm-up. */
const TUNING_OPTION = /^--(?:no-[a-z-]+|[a-z8-]+-size=\d+|preserve-symlinks-main)$/;

export function bytecodeFile(folder: string, name: string): string {
  // The user's cache serves every installation.
  const id = folder === BESIDE_PROGRAM ? NODE_ID : fingerprint(`${NODE_ID}${__dirname}`);
  return `${folder}/${name}-${id.toString(16)}`;
}

/** Where this process may find and store bytecode. */
export function bytecodeFolder(): string {
  try {
    accessSync(__dirname, constants.W_OK);
    return BESIDE_PROGRAM;
  } catch {
    const { managed, cache } = locate(homeFolder(process.env), process.env);
    // A hook cannot tell who registered it, but an administrator's rules come from one of these.
    const mayBeManaged = existsSync(managed) || process.argv.some((word) => word.startsWith("--policy"));
    return mayBeManaged ? BESIDE_PROGRAM : `${cache}/bytecode`;
  }
}

export function seal(stamp: string, name: string, bytecode: Buffer): Buffer {
  return Buffer.concat([Buffer.from(stamp + digestOf(name, bytecode)), bytecode]);
}

/** Undefined for a file that is damaged, or that was made from another chunk or build or by another Node. */
export function unseal(stamp: string, name: string, sealed: Buffer): Buffer | undefined {
  const start = stamp.length + DIGEST_LENGTH;
  const bytecode = sealed.subarray(start);
  return sealed.toString("latin1", 0, start) === stamp + digestOf(name, bytecode) ? bytecode : undefined;
}

/**
 * Node 20 makes machine code of a function or a regex after so little work that the hook ends before it gains, having spent
 * up to a third more CPU time. Later versions refuse the first option, so these are not in the registered command. Bytecode
 * is bound to V8's options, so this comes before any is made or loaded.
 */
export function optimiseLater(): void {
  const flags = "--interrupt-budget=2000000 --baseline-batch-compilation-threshold=32768 --regexp-tier-up-ticks=50";
  if (process.versions.v8.startsWith("11.")) bindingOf("v8")?.setFlagsFromString?.(flags);
}

/** CRC-32. */
function digestOf(name: string, bytecode: Buffer): string {
  const crc32 = bindingOf("zlib")?.crc32 ?? process.getBuiltinModule("node:zlib").crc32;
  return (crc32(bytecode, fingerprint(`${NODE_ID}${name}`)) >>> 0).toString(16).padStart(DIGEST_LENGTH, "0");
}

interface Binding {
  readonly crc32?: (bytes: Buffer, seed: number) => number;
  readonly setFlagsFromString?: (flags: string) => void;
}

/** Loading the module around one of Node's own bindings takes ten times as long as what is asked of it here. */
function bindingOf(name: "zlib" | "v8"): Binding | undefined {
  // Node's warning about `binding` would land in the reason on standard error, or end the hook with a code that does not block.
  process.noDeprecation ||= true;
  try {
    return (process as { binding?: (name: string) => Binding }).binding?.(name);
  } catch {
    // Node's permission model refuses it.
    return undefined;
  }
}

export function makeFolder(folder: string): void {
  // Under a strict umask, other users could not read what an administrator made.
  const umask = process.umask(0o022);
  mkdirSync(folder, { recursive: true, mode: folder === BESIDE_PROGRAM ? 0o755 : 0o700 });
  process.umask(umask);
}

/** Starts warm-up.ts, and does not wait for it. Of many calls in a minute, only the first does so. */
export function startWarmUp(): void {
  if (!process.execArgv.every((option) => TUNING_OPTION.test(option))) return;
  try {
    const folder = bytecodeFolder();
    const claim = bytecodeFile(folder, "started");
    const started = statSync(claim, { throwIfNoEntry: false })?.mtimeMs;
    if (started !== undefined && Math.abs(Date.now() - started) > RETRY_MS) rmSync(claim);
    makeFolder(folder);
    writeFileSync(claim, "", { flag: "wx", mode: 0o644 });
    process
      .getBuiltinModule("node:child_process")
      .spawn(process.execPath, [...process.execArgv, `${__dirname}/warm-up.cjs`], {
        cwd: __dirname,
        env: { ...process.env, NODE_OPTIONS: "" },
        stdio: "ignore",
        detached: true,
        windowsHide: true,
      });
  } catch {
    // Another call was first, or nothing can be stored, which only costs time.
  }
}
