import { mayNameFiles } from "../../actions/call-actions.ts";
import { TOOLS } from "../../catalog/tools.ts";
import { quotesOf } from "../../engine/quotes.ts";
import { protectedIn, type Context } from "../../program/call.ts";
import type { Decision, UsedWaiver } from "../../program/decision.ts";
import type { Fact } from "../../program/program.ts";
import { hintsAtSecret, MASK, maskFreeText, maskText, maskValue, mayHoldSecret } from "../../secrets/mask.ts";
import { isList, isRecord } from "../../text/json.ts";
import type { Outcome } from "../approvals/outcome.ts";
import type { CallIdentity } from "../call-identity.ts";
import { accountName, hostName } from "../config/identity.ts";
import type { Judgement } from "../judge.ts";
import type { ActiveLayer } from "../layers/snapshot.ts";
import { loggedDisk } from "./logged-disk.ts";
import { Changes, cutText, loggedInput } from "./logged-input.ts";
import {
  RECORD_VERSION,
  type AuditRecord,
  type RecordedLayer,
  type RecordedRule,
  type RecordedWaiver,
} from "./record.ts";

const MAX_RULES = 100;
const MAX_TEXT = 1024;
const MAX_HARMLESS = 4096;

/** Texts that masking left as they were. The names on the disk come again in nearly every record. */
const harmless = new Set<string>();

/** What the observed policy says about a call, or why that is not known. */
export type ObservedDecision =
  { readonly decision: Decision; readonly layers: readonly ActiveLayer[] } | { readonly error: string };

/** `judgement` is missing when the call could not be read. */
export function buildRecord(
  identity: CallIdentity,
  outcome: Outcome,
  judgement?: Judgement,
  observed?: ObservedDecision,
): AuditRecord {
  const { call, grounds } = judgement ?? {};
  const caller = grounds?.caller;
  const changes = new Changes();
  const input = typeof call?.tool === "string" ? loggedInput(call, grounds?.analysed, changes) : undefined;
  // The reason and the disk's answers repeat words of the call, without what shows them to be secret.
  const mayOmitCommand = changes.omitted.length > 0 && isDescribedAsCommand(judgement);
  const hidesWords = changes.masked.length > 0 || changes.omitted.some(mayBeRepeated) || mayOmitCommand;
  const reasonOf = ({ reason, detail = reason, actions }: Decision): string => {
    const text = actions
      .filter(({ script }) => hidesWords || script)
      .flatMap(quotesOf)
      .reduce((text, quote) => text.replaceAll(quote, "`…`"), detail);
    return mayHoldSecret(text) ? masked(maskFreeText(text), MAX_TEXT) : cutText(text, MAX_TEXT);
  };

  const [session, callId, by] = masked([identity.session, identity.callId, outcome.answer?.by] as const, MAX_TEXT);
  const [tool, more, context] = masked(
    [
      typeof call?.tool === "string" ? call.tool : undefined,
      call && { server: call.server, source: call.source, approval: call.approval, hints: hintsOf(call.hints) },
      grounds && contextOf(grounds.context, judgement?.decision),
    ] as const,
    MAX_TEXT,
    true,
  );
  const facts = grounds && factsOf(grounds.context.facts, [], changes);
  const layers = grounds?.loaded.layers.map((layer) => layerOf(layer, true, changes));
  return {
    "dotperm.version": RECORD_VERSION,
    timestamp: isoTime(new Date(grounds?.context.now ?? Date.now())),
    "dotperm.adapter": identity.adapter,
    "user.name": (caller ? caller.get("user") : isOwnAccount(identity) ? accountName() : undefined) ?? undefined,
    "user.roles": caller?.known.groups ?? undefined,
    "host.name": hostName(),
    "gen_ai.agent.name": caller?.get("client") ?? undefined,
    "dotperm.repository":
      (identity.adapter === "serve" ? caller?.recentRepository() : caller?.get("repository")) ?? undefined,
    "security_rule.version": grounds?.loaded.layers[0]?.compiled.serial?.toString(),
    "session.id": session,
    "gen_ai.tool.call.id": callId,
    "gen_ai.tool.name": tool,
    "gen_ai.tool.call.arguments": input,
    "dotperm.verdict": outcome.verdict,
    "dotperm.reason": reasonOf(outcome),
    "dotperm.rules": rulesOf(outcome),
    "dotperm.ask.ending": outcome.ending,
    "dotperm.ask.answer": outcome.answer?.choice,
    "dotperm.ask.by": by,
    "dotperm.policy.verdict": grounds && judgement?.decision.verdict,
    "dotperm.policy.layers": layers,
    "dotperm.trial":
      observed &&
      ("error" in observed
        ? { error: masked(observed.error, MAX_TEXT) }
        : {
            verdict: observed.decision.verdict,
            reason: reasonOf(observed.decision),
            rules: rulesOf(observed.decision),
            // Nobody has trusted a project's `observe` folder, so it may not have values copied here.
            layers: observed.layers.map((layer) => layerOf(layer, layer.name !== "project", changes)),
          }),
    "dotperm.call": more && Object.keys(more).length > 0 ? more : undefined,
    "dotperm.context": context && Object.assign(context, { facts }),
    "dotperm.disk": grounds && masked(loggedDisk(grounds.disk, hidesWords, grounds.analysed), Infinity),
    "dotperm.history": grounds?.answers,
    "dotperm.marks": marksOf(outcome),
    "dotperm.waivers": outcome.waivers && masked(outcome.waivers.slice(0, MAX_RULES).map(waiverOf), MAX_TEXT),
    "dotperm.masked": changes.masked.length > 0 ? [...new Set(changes.masked)] : undefined,
    "dotperm.omitted": changes.omitted.length > 0 ? [...new Set(changes.omitted)] : undefined,
  };
}

function isOwnAccount({ adapter, owner }: CallIdentity): boolean {
  return adapter !== "serve" && owner === undefined;
}

/** Any field of such a tool may be its command. */
function isDescribedAsCommand(judgement: Judgement | undefined): boolean {
  return Boolean(judgement?.grounds?.analysed.tool.commandInputs.length) && !TOOLS.has(judgement?.call.tool ?? "");
}

/** Whether the analysis may have taken a field for a command, a path or an address. */
function mayBeRepeated(field: string): boolean {
  return field === "input.command" || field === "input.url" || mayNameFiles({ [field.slice("input.".length)]: "" });
}

/** `toISOString` would first load the time zones, which a new process pays for. */
function isoTime(date: Date): string {
  const two = (part: number): string => String(part).padStart(2, "0");
  const day = `${date.getUTCFullYear()}-${two(date.getUTCMonth() + 1)}-${two(date.getUTCDate())}`;
  const time = `${two(date.getUTCHours())}:${two(date.getUTCMinutes())}:${two(date.getUTCSeconds())}`;
  return `${day}T${time}.${String(date.getUTCMilliseconds()).padStart(3, "0")}Z`;
}

function rulesOf({ rules }: Decision): RecordedRule[] {
  return rules.slice(0, MAX_RULES).map(({ name, verdict, certain, builtIn, position: { file, line } }) => {
    const at = `${file}:${line}`;
    return { name, verdict, certain, at: at === name || builtIn ? undefined : at };
  });
}

function marksOf({ verdict, marks }: Decision): AuditRecord["dotperm.marks"] {
  return marks && verdict !== "deny" ? Object.fromEntries(marks.map(({ mark, tally }) => [mark, tally])) : undefined;
}

function waiverOf({ rule, because, position: { file, line } }: UsedWaiver): RecordedWaiver {
  return { rule, because, at: `${file}:${line}` };
}

function contextOf(
  context: Context,
  decision: Decision | undefined,
): Omit<Context, "facts" | "files" | "now" | "history"> {
  const { cwd, project, home, tmp, account, mode, agent, attended, canAsk, ignoreCase, unseenDisk } = context;
  const protect = decision?.rules.some(({ builtIn }) => builtIn) ? protectedIn(context) : undefined;
  return { cwd, project, home, tmp, account, mode, agent, attended, canAsk, ignoreCase, unseenDisk, protect };
}

/** A server chooses them, and rules read only the ones that are true or false. */
function hintsOf(hints: unknown): Record<string, unknown> | undefined {
  if (!isRecord(hints)) return undefined;
  const flags = Object.entries(hints).filter(([name, value]) => typeof value === "boolean" && name.length < 40);
  return Object.fromEntries(flags.slice(0, 16));
}

function layerOf({ name, compiled, trusted, facts }: ActiveLayer, withFacts: boolean, changes: Changes): RecordedLayer {
  const values = withFacts ? factsOf(facts.values, compiled.program.facts, changes) : undefined;
  return { name, sha256: compiled.sha256, trusted, facts: values };
}

/** The name of the variable or key that a fact comes from can make a secret of it, as its own can. */
function factsOf(values: Context["facts"], declared: readonly Fact[], changes: Changes): Context["facts"] {
  const facts = Object.entries(values ?? {}).map(([name, given]): [string, unknown] => {
    const isTexts = Array.isArray(given) && given.every((item) => typeof item === "string");
    const value = isTexts ? JSON.stringify(given) : given;
    if (value === undefined || typeof value === "boolean") return [name, value];
    if (typeof value !== "string" && typeof value !== "number") return [name, null];
    if (String(value).length > MAX_TEXT) {
      changes.omitted.push(`facts.${name}`);
      return [name, null];
    }
    const from = declared.find((fact) => fact.name === name)?.from;
    const names = [name, (from && ("env" in from ? from.env : from.at.at(-1))) ?? name];
    if (names.every((key) => maskValue({ [key]: value })[key] === value)) return [name, given];
    changes.masked.push(`facts.${name}`);
    return [name, MASK];
  });
  return facts.length > 0 ? Object.fromEntries(facts) : undefined;
}

/**
 * Masks each text by itself, whatever its key. One look at all of them spares most calls the patterns, and texts that
 * `recur` from call to call get that look only once.
 */
function masked<T>(value: T, limit: number, recur = false): T {
  const texts: string[] = [];
  const cut = mapTexts(value, (text) => {
    const kept = cutText(text, limit);
    if (!harmless.has(kept)) texts.push(kept);
    return kept;
  });
  const hidden = new Map<string, string>();
  const isSuspect = texts.length > 0 && hintsAtSecret(texts.join("\n"));
  if (harmless.size > MAX_HARMLESS) harmless.clear();
  for (const text of texts) {
    const shown = isSuspect && hintsAtSecret(text) ? maskText(text) : text;
    if (shown !== text) hidden.set(text, shown);
    // A copy, since a slice would keep the whole of a long text in memory.
    else if ((isSuspect || recur) && text.length < 100) harmless.add([...text].join(""));
  }
  return (hidden.size > 0 ? mapTexts(cut, (text) => hidden.get(text) ?? text) : cut) as T;
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (isList(value)) return value.map((item) => mapTexts(item, change));
  if (!isRecord(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const member = value[key];
    if (member !== undefined) copy[change(key)] = mapTexts(member, change);
  }
  return copy;
}
