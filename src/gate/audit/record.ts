import type { HistoryAnswers } from "../../engine/history/answers.ts";
import type {
  Diffed,
  Call,
  Context,
  EntryKind,
  GitChange,
  Identity,
  SecretFiles,
  Uncommitted,
} from "../../program/call.ts";
import type { FiredRule } from "../../program/decision.ts";
import type { Tally } from "../../program/history.ts";
import type { Verdict } from "../../program/verdict.ts";
import type { Ending, PausedChoice } from "../approvals/question.ts";
import type { LayerName } from "../layers/sources.ts";

export const RECORD_VERSION = 1;

/** One line of the audit log. Names outside `dotperm.` are OpenTelemetry's. */
export interface AuditRecord {
  readonly "dotperm.version": typeof RECORD_VERSION;
  /** When the policy was applied, in ISO 8601 and UTC. */
  readonly timestamp: string;
  readonly "dotperm.adapter": Adapter;
  readonly "user.name"?: string | undefined;
  /** The user's groups, if a rule read them. */
  readonly "user.roles"?: readonly string[] | undefined;
  /** The machine that decided, which for `perm serve` is the server. */
  readonly "host.name"?: string | undefined;
  /** The field `client`. */
  readonly "gen_ai.agent.name"?: string | undefined;
  readonly "dotperm.repository"?: string | undefined;
  /** The serial of the signed managed policy. */
  readonly "security_rule.version"?: string | undefined;
  /** The host's id. Where the host names no session, as to the proxy, one is made up. */
  readonly "session.id"?: string | undefined;
  readonly "gen_ai.tool.call.id"?: string | undefined;
  /** Absent when the call could not be read. */
  readonly "gen_ai.tool.name"?: string | undefined;
  readonly "gen_ai.tool.call.arguments"?: Call["input"];
  /** What the host was told. */
  readonly "dotperm.verdict": Verdict;
  readonly "dotperm.reason": string;
  readonly "dotperm.rules": readonly RecordedRule[];
  readonly "dotperm.ask.ending"?: Ending | undefined;
  /** The choice that answered a paused question. */
  readonly "dotperm.ask.answer"?: PausedChoice | undefined;
  /** Who made that choice. */
  readonly "dotperm.ask.by"?: string | undefined;
  /** What the policy gave before any approval, which is what a replay gives. Absent when none could be applied. */
  readonly "dotperm.policy.verdict"?: Verdict | undefined;
  readonly "dotperm.policy.layers"?: readonly RecordedLayer[] | undefined;
  readonly "dotperm.trial"?: RecordedTrial | undefined;
  /** An MCP tool's `server`, `source`, `approval` and `hints`. */
  readonly "dotperm.call"?: Omit<Call, "tool" | "input"> | undefined;
  /** The folders, mode, agent and supplied facts. `protect` is there only when the gate's own protection fired. */
  readonly "dotperm.context"?: Omit<Context, "files" | "now" | "history" | "identify" | keyof Identity> | undefined;
  /** The disk's answers, so that the decision can be replayed anywhere. */
  readonly "dotperm.disk"?: RecordedDisk | undefined;
  /** What `seen` and `count` were told, each as `[certain, unsure, faint]`. */
  readonly "dotperm.history"?: Readonly<HistoryAnswers> | undefined;
  /** The marks that the call left, by their names and in the same form. */
  readonly "dotperm.marks"?: Readonly<Record<string, Tally>> | undefined;
  readonly "dotperm.waivers"?: readonly RecordedWaiver[] | undefined;
  /** The fields that held a secret, as `input.command` or `facts.token`. */
  readonly "dotperm.masked"?: readonly string[] | undefined;
  /** The fields that were left out in whole or in part, named in the same way. `input` alone is all of it. */
  readonly "dotperm.omitted"?: readonly string[] | undefined;
}

export type Adapter = "hook" | "agent-sdk" | "prompt-tool" | "proxy" | "serve" | "library";

export interface RecordedRule extends Pick<FiredRule, "name" | "verdict" | "certain"> {
  /** `file:line`, unless that is its name. */
  readonly at?: string | undefined;
}

export interface RecordedWaiver {
  readonly rule: string;
  readonly because: string;
  /** Where the waiver stands, as `file:line`. */
  readonly at: string;
}

export interface RecordedLayer {
  readonly name: LayerName;
  /** Of the layer's files and packs. */
  readonly sha256: string;
  readonly trusted: boolean;
  /** The facts that it read from variables and files. */
  readonly facts?: Context["facts"];
}

/** What the policy would have given with its `observe` folders, or why that is not known. */
export type RecordedTrial =
  | {
      readonly verdict: Verdict;
      readonly reason: string;
      readonly rules: readonly RecordedRule[];
      readonly layers: readonly RecordedLayer[];
    }
  | { readonly error: string };

/** The answers of the file view, by path. `null` is the answer that nothing is there. */
export interface RecordedDisk {
  readonly kind?: Readonly<Record<string, EntryKind | null>> | undefined;
  readonly target?: Readonly<Record<string, string | null>> | undefined;
  readonly list?: Readonly<Record<string, readonly (readonly [name: string, kind: EntryKind])[] | null>> | undefined;
  /** Inherited variables, by name. `false` is the answer that it cannot be known. */
  readonly variable?: Readonly<Record<string, string | false | null>> | undefined;
  readonly variableNames?: Readonly<Record<string, readonly string[] | null>> | undefined;
  /** This and the next two list only what was found, or not finished. */
  readonly secretsBelow?: Readonly<Record<string, SecretFiles | null>> | undefined;
  readonly showsValue?: RecordedDisk["keepsSecret"];
  readonly holdsSecret?: RecordedDisk["keepsSecret"];
  readonly spansLines?: RecordedDisk["keepsSecret"];
  readonly keepsSecret?: Readonly<Record<string, boolean | null>> | undefined;
  readonly tracked?: RecordedDisk["list"];
  readonly committed?: Readonly<Record<string, boolean | null>> | undefined;
  readonly uncommitted?: Readonly<Record<string, readonly Uncommitted[] | null>> | undefined;
  readonly gitChanges?: Readonly<Record<string, readonly GitChange[] | null>> | undefined;
  readonly diffed?: Readonly<Record<string, Diffed | null>> | undefined;
  readonly workTrees?: Readonly<Record<string, readonly string[] | null>> | undefined;
  /** Only the lines that the analysis looks at. */
  readonly read?: Readonly<Record<string, string | null>> | undefined;
}
