// Runs the hook on sample calls, then stores the bytecode that V8 compiled on the way.
import { setFlagsFromString } from "node:v8";
import { absolute } from "../../gate/config/state-folders.ts";
import { writeAtomically } from "../../gate/disk/files.ts";
import { BESIDE_PROGRAM, bytecodeFile, bytecodeFolder, makeFolder, optimiseLater, seal } from "./bytecode.ts";
import { CHUNKS, inSampleProject } from "./chunks.ts";
import { lacksBytecode, loadedChunks, loadHook, loadScript, stamp } from "./load.ts";

async function writeBytecode(): Promise<void> {
  optimiseLater();
  Object.keys(CHUNKS).forEach(loadScript);
  if (!lacksBytecode()) return;
  if (process.argv.includes("--check")) process.exit(1);
  const folder = bytecodeFolder();
  makeFolder(folder);
  // V8 would mark whatever ran often here, and compile it to machine code at its first call in every hook process.
  setFlagsFromString("--no-sparkplug");
  await inSampleProject(__dirname, async (run) => {
    for (const call of Object.values(CHUNKS).flatMap(({ calls = [] }) => calls)) await run(loadHook(), call);
  });
  if (!process.execArgv.includes("--no-sparkplug")) setFlagsFromString("--sparkplug");
  const ownership = folder === BESIDE_PROGRAM ? { mode: 0o644 } : undefined;
  for (const [name, script] of loadedChunks)
    writeAtomically(absolute(bytecodeFile(folder, name)), seal(stamp, name, script.createCachedData()), ownership);
}

void writeBytecode();
