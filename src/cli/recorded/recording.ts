import { setFlagsFromString } from "node:v8";
import { isInside } from "../../actions/paths/resolve.ts";
import { Policy, type Layer } from "../../engine/policy.ts";
import { configOf, type GateConfig } from "../../gate/config/gate-config.ts";
import { absolute } from "../../gate/config/state-folders.ts";
import { GateError } from "../../gate/gate-error.ts";
import { layerId, takeSnapshot } from "../../gate/layers/snapshot.ts";
import type { LayerName } from "../../gate/layers/sources.ts";
import { counted } from "../../text/units.ts";
import { factsOf } from "../options/common.ts";
import type { RecordedFlags } from "../options/recorded.ts";
import { UsageError, warn } from "../output/print.ts";
import { HistoryReplay } from "./history-replay.ts";
import { withProgress } from "./progress.ts";
import { caveatsOf, readRecorded } from "./read-recorded.ts";
import { digestOfLayers, ReadProgress, type Assumptions, type PlacedCall } from "./recorded-call.ts";
import { logPlaceOf, ownLog, rereadable, sourcesOf, type CallSource } from "./sources.ts";

/** What was read but not replayed. */
export interface SkippedCalls extends Pick<ReadProgress, "repeated" | "unrelated" | "damaged" | "filesWithoutCalls"> {
  readonly otherProjects: number;
}

/** The policy and the past calls that a command was given. */
export class Recording {
  /** They hold no facts: those come from each record. */
  readonly layers: readonly (Layer & { readonly name: LayerName })[];
  private sources: readonly CallSource[];
  private readonly digest: string;
  private readonly assumed: Assumptions;
  /** A project's own rules say nothing about calls made elsewhere. */
  private readonly onlyProject: string | undefined;
  private hasWarned = false;

  constructor(paths: readonly string[], { policy, project, home, fact }: RecordedFlags) {
    const config = configOf({ policy, project });
    this.assumed = {
      project: project && absolute(project),
      home: home && absolute(home),
      facts: fact && factsOf(fact),
    };
    this.sources = paths.length > 0 ? sourcesOf(paths) : existingLog(config);
    const { layers } = takeSnapshot(config, false);
    this.digest = digestOfLayers(layers.map(({ compiled }) => compiled));
    this.layers = layers.map(({ name, trusted, compiled, root }) => {
      if (!trusted) warn("The project's policy is not trusted, so its `allow` rules count as `pass`.");
      const { program, indexed } = compiled;
      return { name, id: layerId(name, compiled), trusted, root, managed: name === "managed", program, indexed };
    });
    this.onlyProject = this.layers.some(({ name }) => name === "project") ? config.policyRoot : undefined;
    for (const name of Object.keys(this.assumed.facts ?? {})) {
      if (this.layers.some(({ program }) => program.facts.some((declared) => declared.name === name))) continue;
      warn(`--fact ${name} has no effect: the policy declares no such fact.`);
    }
  }

  /** Lets `each` be called more than once, even on a pipe. */
  async keep(): Promise<void> {
    this.sources = await Promise.all(this.sources.map(rereadable));
  }

  /** Throws when there is no call at all, which must not pass for a clean result. */
  async each(visit: (call: PlacedCall) => void, most = Infinity): Promise<SkippedCalls> {
    // V8 would let the heap grow to four times what is in use, although nothing of a call is kept.
    setFlagsFromString("--heap-growing-percent=30");
    const { onlyProject } = this;
    const reading = new ReadProgress();
    const replay = new HistoryReplay(new Policy(this.layers), this.digest);
    let visited = 0;
    let otherProjects = 0;
    await withProgress(reading, async () => {
      for await (const recorded of readRecorded(this.sources, this.assumed, reading)) {
        // Counts span projects.
        const context = replay.next(recorded);
        if (onlyProject === undefined || isInside(recorded.context.project ?? onlyProject, onlyProject)) {
          visited++;
          visit(context === recorded.context ? recorded : { ...recorded, context });
        } else otherProjects++;
        if (visited === most) break;
      }
    });
    if (!this.hasWarned) {
      caveatsOf(reading).forEach(warn);
      if (otherProjects > 0) {
        warn(`Skipped ${counted(otherProjects, "call")} made outside ${onlyProject}. With --policy, all are taken.`);
      }
    }
    this.hasWarned = true;
    if (visited === 0) {
      throw new GateError(
        "Found no calls. Give audit logs, Claude Code transcripts, hook payloads or {tool, input} records, as JSON Lines.",
      );
    }
    const { repeated, unrelated, damaged, filesWithoutCalls } = reading;
    return { repeated, unrelated, damaged, otherProjects, filesWithoutCalls };
  }
}

function existingLog(config: GateConfig): CallSource[] {
  const { folder } = logPlaceOf(config);
  const files = ownLog(folder);
  if (files.length > 0) return files;
  throw new UsageError(`There is no audit log in ${folder}. Name files or folders, or - for standard input.`);
}
