import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openGate, type Gate } from "dotperm/node";
import { CONTEXT } from "../engines/dotperm.ts";
import { count, figure, outcome, table } from "../markdown.ts";
import { everydayCalls, type Payload } from "../payloads.ts";
import { Scratch } from "../safety-net.ts";
import { ScratchHost } from "../scratch-host.ts";
import type { Options } from "../section.ts";
import { inTurn, median } from "../timing.ts";
import { measureHooks, spread } from "./hook.ts";

const POLICY = 'use "perm:recommended"\n';
const TARGET_LEAD = 20;
const ROUNDS = 3;

/** A shell command, in real folders. */
interface Placed {
  readonly command: string;
  readonly project: string;
  readonly cwd: string;
}

export function* packsSection({ recorded, checkouts, quick }: Options): Iterable<string> {
  const calls = (recorded ?? everydayCalls(1000)).filter(({ tool_name }) => tool_name === "Bash");
  const where = checkouts === undefined ? "in an empty project" : "each in a checkout of its repository";
  const scratch = new Scratch();
  try {
    const placed = calls.flatMap((call) => place(call, scratch, checkouts) ?? []);
    if (placed.length === 0) throw new Error("No call names a `repo` that has a checkout in `--checkouts`.");
    const kind = recorded ? "recorded" : "generated";
    yield `### Deciding with \`perm:recommended\`, on ${count(placed.length)} ${kind} shell commands, ${where}`;
    yield* measureDecide(quick ? spread(placed, 100) : placed, scratch, quick);
  } finally {
    scratch.remove();
  }

  const host = new ScratchHost();
  try {
    const own = host.installDotperm(POLICY);
    const placed = calls.flatMap((call) => place(call, host, checkouts) ?? []);
    const samples = spread(placed, quick ? 20 : 200).map(({ command, ...folders }): Payload => ({
      tool_name: "Bash",
      tool_input: { command },
      folders,
    }));
    const { verdict } = host.ask(own, { tool_name: "Bash", tool_input: { command: "git status" } });
    if (verdict !== "allow") throw new Error(`dotperm should allow \`git status\`, but said ${verdict}.`);
    yield `### The hook process with \`perm:recommended\`, on ${samples.length} of them, ${where}`;
    yield* measureHooks(host, own, samples);
  } finally {
    host.remove();
  }
}

/** Undefined for a call whose checkout or folder is not there: cc-safety-net refuses a folder that does not exist. */
function place(
  { tool_input, origin }: Payload,
  scratch: Pick<Scratch, "home" | "project">,
  checkouts: string | undefined,
): Placed | undefined {
  if (checkouts !== undefined && !(origin && existsSync(join(checkouts, origin.repo)))) return undefined;
  const project = checkouts !== undefined && origin ? realpathSync(join(checkouts, origin.repo)) : scratch.project;
  const moved = (text: string): string =>
    text.replaceAll(CONTEXT.project, project).replaceAll(CONTEXT.home, scratch.home);
  const cwd = checkouts === undefined ? project : moved(origin?.cwd ?? project);
  return existsSync(cwd) ? { command: moved(String(tool_input.command)), project, cwd } : undefined;
}

/** Every contender decides every command once in each round, on the same disk, and none writes a log. */
function* measureDecide(calls: readonly Placed[], scratch: Scratch, quick: boolean): Iterable<string> {
  const { home } = scratch;
  mkdirSync(join(home, ".config/perm"), { recursive: true });
  writeFileSync(join(home, ".config/perm/bench.perm"), POLICY);
  const gates = (reload: boolean): ((call: Placed) => string) => {
    const open = new Map<string, Gate>();
    return ({ command, project, cwd }) => {
      const gate = open.get(project) ?? openGate({ project, env: { HOME: home }, reload, audit: false });
      open.set(project, gate);
      return gate.decide({ tool: "Bash", input: { command } }, { cwd }).verdict;
    };
  };
  const contenders: [string, (call: Placed) => string][] = [
    ["dotperm's gate", gates(true)],
    ["dotperm's gate, with `reload: false`", gates(false)],
    ["cc-safety-net, `checkCommand`", ({ command, cwd }) => scratch.safetyNet(command, cwd)],
  ];
  const passOf = (decide: (call: Placed) => string): number[] =>
    calls.map((call) => {
      const start = performance.now();
      decide(call);
      return (performance.now() - start) * 1000;
    });
  const mean = (times: readonly number[]): number => times.reduce((sum, time) => sum + time) / times.length;
  const lanes = contenders.map(([name, decide]) => ({ name, decide, first: passOf(decide), passes: [] as number[][] }));
  for (let round = 0; round < (quick ? 1 : ROUNDS); round++) {
    for (const { decide, passes } of inTurn(lanes, round)) passes.push(passOf(decide));
  }
  const rows = lanes.map(({ name, first, passes }) => {
    const times = calls.map((_, at) => median(passes.map((pass) => pass[at] ?? NaN)));
    return { name, first: mean(first), mean: mean(times), median: median(times) };
  });
  const lead = (at: number, by: "mean" | "median"): number => (rows.at(-1)?.[by] ?? NaN) / (rows[at]?.[by] ?? NaN);
  yield table(
    ["", "Mean in the first pass, µs", "Mean after it, µs", "Median, µs", "Lead by mean", "Lead by median"],
    rows.map((row, at) => [
      row.name,
      ...[row.first, row.mean, row.median].map((time) => figure(time)),
      `${figure(lead(at, "mean"))}x`,
      `${figure(lead(at, "median"))}x`,
    ]),
  );
  yield `${outcome(`Target for the gate's mean ${TARGET_LEAD}x`, lead(0, "mean") >= TARGET_LEAD)}.`;
}
