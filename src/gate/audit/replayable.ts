import type { Call, Context, FileView } from "../../program/call.ts";
import { diffKey, IN_HEAD } from "../disk/disk-view.ts";
import type { AuditRecord, RecordedDisk } from "./record.ts";
import { isDigest, textWithDigest } from "./script-digest.ts";

/** A recorded call, ready for `policy.decide(call, context)`. */
export interface Replayable {
  readonly call: Call;
  /** Its facts include those that the layers read. One that was masked or left out is unknown. */
  readonly context: Context;
  /** Fields such as `input.command` or `facts.token`, in which `[secret]` stands for what was there. */
  readonly masked: readonly string[];
  /** Fields such as `input.content` that hold a stand-in for some or all of their text. `input` is every field. */
  readonly omitted: readonly string[];
  /** Grows with each question to `context.files` that the record cannot answer. It is told that nothing is there. */
  readonly unanswered: readonly DiskQuestion[];
}

export interface DiskQuestion {
  readonly question: keyof FileView;
  readonly path: string;
  /** The record has only the digest of this script, and the file no longer fits it. */
  readonly isScript?: true;
}

/** Undefined for the record of a call that could not be read. */
export function replayable(record: AuditRecord): Replayable | undefined {
  const { "gen_ai.tool.name": tool, "dotperm.context": context, "dotperm.trial": trial } = record;
  if (tool === undefined) return undefined;
  const { "dotperm.masked": masked = [], "dotperm.omitted": omitted = [] } = record;
  const layers = [...(trial && "layers" in trial ? trial.layers : []), ...(record["dotperm.policy.layers"] ?? [])];
  const facts: Record<string, unknown> = { ...context?.facts };
  for (const layer of layers) Object.assign(facts, layer.facts);
  for (const field of [...masked, ...omitted]) if (field.startsWith("facts.")) facts[field.slice(6)] = null;

  const unanswered: DiskQuestion[] = [];
  const files = context?.unseenDisk ? undefined : recordedView(record["dotperm.disk"] ?? {}, unanswered);
  return {
    // Not spread: V8 gives each such copy that gains a field a shape of its own, which slows all code that reads it.
    call: Object.assign({}, record["dotperm.call"], { tool, input: record["gen_ai.tool.call.arguments"] }),
    context: Object.assign({}, context, {
      facts,
      now: Date.parse(record.timestamp),
      files,
      user: record["user.name"],
      groups: record["user.roles"],
      repository: record["dotperm.repository"],
      client: record["gen_ai.agent.name"],
    }),
    masked,
    omitted,
    unanswered,
  };
}

function recordedView(disk: RecordedDisk, unanswered: DiskQuestion[]): FileView {
  function answer<T>(
    question: keyof FileView,
    path: string,
    known?: Readonly<Record<string, T | null>>,
  ): T | undefined {
    if (known && Object.hasOwn(known, path)) return known[path] ?? undefined;
    unanswered.push({ question, path });
    return undefined;
  }
  return {
    kind: (path) => answer("kind", path, disk.kind),
    target: (link) => answer("target", link, disk.target),
    list: (folder) => answer("list", folder, disk.list)?.map(([name, kind]) => ({ name, kind })),
    tracked: (path) => answer("tracked", path, disk.tracked)?.map(([name, kind]) => ({ name, kind })),
    committed: (path) => answer("committed", path, disk.committed),
    committedText: (file) => answer("read", IN_HEAD + file, disk.read),
    uncommitted: (path) => answer("uncommitted", path, disk.uncommitted),
    gitChanges: (question) => answer("gitChanges", question, disk.gitChanges),
    diffed: (top, question) => answer("diffed", diffKey(top, question), disk.diffed),
    // It is recorded only where the project is not the one work tree.
    workTrees: (folder) => disk.workTrees?.[folder] ?? undefined,
    read: (file) => {
      const kept = answer("read", file, disk.read);
      if (kept === undefined || !isDigest(kept)) return kept;
      const text = textWithDigest(file, kept);
      if (text === undefined) unanswered.push({ question: "read", path: file, isScript: true });
      return text;
    },
    variableNames: (start) => answer("variableNames", start, disk.variableNames),
    keepsSecret: (file) =>
      disk.keepsSecret?.[file] === null
        ? undefined
        : !!disk.keepsSecret && !!answer("keepsSecret", file, disk.keepsSecret),
    secretsBelow: (folder) => disk.secretsBelow?.[folder] ?? { found: [], isComplete: true },
    showsValue: (file) => disk.showsValue?.[file] === true,
    holdsSecret: (name) => disk.holdsSecret?.[name] === true,
    spansLines: (name) => disk.spansLines?.[name] === true,
    // A record without any was decided without them.
    variable: (name) => disk.variable && answer("variable", name, disk.variable),
  };
}
