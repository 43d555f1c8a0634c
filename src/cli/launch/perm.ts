// The `perm` program. The hook runs before every tool call, so it is dispatched before anything else is loaded.
import type * as Main from "../main.ts";
import { optimiseLater, startWarmUp } from "./bytecode.ts";
import { lacksBytecode, loadHook, reportFailure } from "./load.ts";

const [command, ...args] = process.argv.slice(2);
const wantsHelp = args.length === 1 && (args[0] === "--help" || args[0] === "-h");

async function hook(): Promise<void> {
  // Any other failure code would let the call go on, and so would a promise that never settles.
  let exitCode = (process.exitCode = 2);
  try {
    optimiseLater();
    exitCode = await loadHook().runHook(args, __dirname);
    if (lacksBytecode()) startWarmUp();
  } catch (error) {
    reportFailure(error);
  } finally {
    // The reply is written, and an orderly exit would spend milliseconds on stopping Node's threads.
    (process as { reallyExit?: (code: number) => never }).reallyExit?.(exitCode);
    process.exit(exitCode);
  }
}

/** The resident hook's server runs the hook's own code, so the two cannot differ. */
async function resident(socket: string, version: string): Promise<void> {
  // Most of its code runs once a call, and V8 would interpret that for hundreds of calls. It now refuses stored bytecode.
  process
    .getBuiltinModule("node:v8")
    .setFlagsFromString("--sparkplug --always-sparkplug --no-lazy-feedback-allocation");
  await loadHook().serveHooks(socket, version, loadHook().residentAnswerer(__dirname));
  process.exit(0);
}

if (command === "hook" && !wantsHelp) void hook();
else if (command === "serve" && args[0] === "--socket" && args[1] && args[2]) void resident(args[1], args[2]);
else {
  const main = process.getBuiltinModule("node:url").pathToFileURL(`${__dirname}/cli/main.js`);
  void import(main.href).then((loaded) => (loaded as typeof Main).main(__dirname));
}
