import { foldersOf, type Folders } from "../actions/paths/folders.ts";
import { resolvePath } from "../actions/paths/resolve.ts";
import { DETAILS } from "../actions/recorder.ts";
import { findProgram } from "../catalog/programs.ts";
import { serverDescriptions } from "../catalog/servers.ts";
import { TOOL_DESCRIPTIONS } from "../catalog/tools.ts";
import { BudgetExhausted } from "../program/budget.ts";
import type { Call, Context, GivenCall } from "../program/call.ts";
import { refusal, type Decision, type Notice } from "../program/decision.ts";
import { printable } from "../text/printable.ts";
import { denialsOf } from "./always-denied.ts";
import {
  analyse,
  asOneAction,
  isOneAction,
  profileOf,
  underProfile,
  type AnalysedCall,
  type ToolProfile,
} from "./analyse.ts";
import { canAsk, combine, noticesIn, raisedToFloor, raisedToTrusted, unasked } from "./combine.ts";
import type { NamedPaths } from "./conditions/linked-folders.ts";
import { Evaluation } from "./evaluation.ts";
import { judge, partsOf, type CallPart } from "./judge.ts";
import { LayerRules, type Layer } from "./layer.ts";
import type { ToolRules } from "./rule-table.ts";
import { SharedDecisions, type JudgingLayer } from "./shared-decisions.ts";

export type { Layer };

/** Tool names come from outside, so only this many plans are kept. */
const MAX_PLANS = 4096;
const NO_CONTEXT: Context = {};

/** The layers that take part in one decision about calls to one tool. */
interface Panel {
  /** The tool, by the `describe` statements that count here. */
  readonly tool: ToolProfile;
  /** By its trusted layers, without their tables for programs that the catalog has. Undefined if there are none. */
  readonly catalog: ToolProfile | undefined;
  readonly layers: readonly JudgingLayer[];
  /** The layers whose marks the call leaves. */
  readonly marking: readonly LayerRules[];
  readonly namedPaths: readonly NamedPaths[];
  /** The verdict of an action that no layer has an opinion on. */
  readonly uncovered: "pass" | "allow";
  /** Undefined where a layer has marks, or a root of its own. */
  readonly shared: SharedDecisions | undefined;
}

/** How calls to one tool are decided. */
interface Plan {
  readonly all: Panel;
  /** The tool without what untrusted layers say of it, or what the name of its server suggests. */
  readonly trusted: ToolProfile;
  /** The managed layer alone, as though the others allowed everything. */
  readonly floor: Panel | undefined;
  readonly notices: readonly ToolRules[];
}

/** Decides calls. It reads nothing but its arguments, and never throws. */
export class Policy {
  readonly hasNotices: boolean;
  /** Whether it can use a history. */
  readonly hasMarks: boolean;
  /** The layers that it was made from. */
  readonly given: readonly Layer[];
  private readonly layers: readonly LayerRules[];
  private readonly plans = new Map<string, Plan>();
  /** That of the call which was analysed last, since deciding it asks again. */
  private lastPlan: Plan | undefined = undefined;

  constructor(layers: readonly Layer[]) {
    this.given = layers;
    this.layers = layers.reduceRight<LayerRules[]>(
      (lower, layer, place) => [new LayerRules(layer, place, lower), ...lower],
      [],
    );
    this.hasNotices = this.layers.some(({ notices }) => notices);
    this.hasMarks = this.layers.some(({ marks }) => marks);
  }

  decide(call: GivenCall, context: Context = NO_CONTEXT): Decision {
    return this.decideAnalysed(this.analyse(call, context), context);
  }

  /** The `notify` rules that are true of a call. */
  notices(call: GivenCall, context: Context = NO_CONTEXT): Notice[] {
    return this.hasNotices ? this.noticesOf(this.analyse(call, context), context) : [];
  }

  /** What a call would do. Of the context it reads only the folders and the disk. */
  analyse(call: GivenCall, context: Context = NO_CONTEXT): AnalysedCall {
    try {
      const { tool } = this.planFor(call.tool).all;
      const input: unknown = call.input;
      const isObject = input === undefined || (typeof input === "object" && !Array.isArray(input));
      if (isObject) return analyse(call, foldersOf(context), tool);
      return unanalysed(call, refusal("The call is denied: its input is not an object."));
    } catch (error) {
      return unanalysed(call, refusalFor(error));
    }
  }

  /** The call may have been analysed by another policy. */
  decideAnalysed(given: AnalysedCall, context: Context = NO_CONTEXT): Decision {
    if (given.refusal) return given.refusal;
    try {
      const { lastPlan } = this;
      const { all, trusted, floor } = lastPlan?.all.tool === given.tool ? lastPlan : this.planFor(given.call.tool);
      const analysed = underProfile(given, all.tool);
      let decision = decideBy(all, analysed, context);
      const byTrusted = trusted === all.tool ? analysed : underProfile(analysed, trusted);
      if (byTrusted !== analysed) decision = raisedToTrusted(decision, decideBy(all, byTrusted, context));
      decision = raisedToCatalog(decision, all, byTrusted, context);
      if (!floor || decision.verdict === "deny") return decision;

      // With the same actions and folders, the managed layer has already said all that it would say alone.
      const byManaged = underProfile(analysed, floor.tool);
      if (byManaged === analysed && !context.account) return decision;
      const folders = context.account && foldersOf({ ...context, ...context.account });
      const byFloor = decideBy(floor, byManaged, context, folders);
      return raisedToFloor(decision, raisedToCatalog(byFloor, floor, byManaged, context, folders));
    } catch (error) {
      return refusalFor(error);
    }
  }

  noticesOf(given: AnalysedCall, context: Context = NO_CONTEXT): Notice[] {
    if (!this.hasNotices || given.refusal) return [];
    try {
      const { trusted, notices } = this.planFor(given.call.tool);
      const namedPaths = this.layers.flatMap((one) => (one.layer.trusted ? one.pathsFor(one.notices) : []));
      const parts = partsOf(new Evaluation(underProfile(given, trusted), context, namedPaths));
      return noticesIn(
        parts,
        notices.map((rules) => judge(parts, rules)),
      );
    } catch {
      // A notice decides nothing, and the decision names what went wrong.
      return [];
    }
  }

  /** True only if every call to this tool is denied, whatever its input. */
  alwaysDenies(call: GivenCall, context: Context = NO_CONTEXT): boolean {
    const { all, trusted } = this.planFor(call.tool);
    const isOpaque = trusted.isOpaque && all.tool.descriptions.every((one) => "ofServer" in one);
    const layers = this.layers.map(({ layer: { program, trusted } }) => ({
      program: denialsOf(program, call.tool, !isOpaque),
      trusted,
    }));
    return new Policy(layers).decide({ ...call, input: {} }, { ...context, canAsk: true }).verdict === "deny";
  }

  private planFor(tool: string): Plan {
    let plan = this.plans.get(tool);
    if (!plan) {
      if (this.plans.size >= MAX_PLANS) this.plans.clear();
      this.plans.set(tool, (plan = planOf(tool, this.layers)));
    }
    return (this.lastPlan = plan);
  }
}

function decideBy(panel: Panel, analysed: AnalysedCall, context: Context, folders?: Folders): Decision {
  const evaluation = new Evaluation(analysed, context, panel.namedPaths, folders);
  const decision = panel.shared && isOneAction(analysed) ? panel.shared.decide(evaluation) : decided(panel, evaluation);
  return decision.verdict === "ask" && !canAsk(context) ? unasked(decision) : decision;
}

function decided(panel: Panel, evaluation: Evaluation): Decision {
  const parts = partsOf(evaluation);
  const layers = panel.layers.map(({ layer, rules }) => ({
    layer,
    findings: judge(partsFor(layer, evaluation, parts), rules),
  }));
  const marks = panel.marking.flatMap((one) => one.marks?.left(asSeenBy(one, evaluation)) ?? []);
  return combine(evaluation, parts, layers, marks, panel.uncovered);
}

/** A policy's table for a program of the catalog can only tighten, so the call is decided by the built-in one too. */
function raisedToCatalog(
  decision: Decision,
  panel: Panel,
  analysed: AnalysedCall,
  context: Context,
  folders?: Folders,
): Decision {
  const byCatalog = panel.catalog ? underProfile(analysed, panel.catalog) : analysed;
  return byCatalog === analysed ? decision : raisedToFloor(decision, decideBy(panel, byCatalog, context, folders));
}

/** A layer with a root of its own reads its paths from there. The root is on this disk, so a remote caller has none. */
function asSeenBy(layer: LayerRules, evaluation: Evaluation): Evaluation {
  const { root } = layer.layer;
  const { analysed, context, namedPaths, folders } = evaluation;
  if (root === undefined || context.unseenDisk) return evaluation;
  return evaluation.once(layer, () => {
    const own = new Evaluation(analysed, context, namedPaths, {
      ...folders,
      project: resolvePath(root, "/", folders.windows),
    });
    own.waivers = evaluation.waivers ??= new Set();
    return own;
  });
}

function partsFor(layer: LayerRules, evaluation: Evaluation, parts: readonly CallPart[]): readonly CallPart[] {
  const own = asSeenBy(layer, evaluation);
  return own === evaluation ? parts : partsOf(own);
}

function planOf(name: string, layers: readonly LayerRules[]): Plan {
  if (typeof name !== "string") throw new TypeError("the tool's name is not text");
  const ofServer = serverDescriptions(name);
  const details = DETAILS.filter((detail) => layers.some((layer) => layer.needs(detail)));
  const profile = (counted: readonly LayerRules[], known: typeof ofServer = []): ToolProfile =>
    profileOf(
      name,
      // Of several tables or aliases the first counts, which must not be an untrusted layer's.
      [
        ...TOOL_DESCRIPTIONS,
        ...known,
        ...[true, false].flatMap((trusted) =>
          counted.flatMap(({ layer, descriptions }) => (layer.trusted === trusted ? descriptions : [])),
        ),
      ],
      details,
    );
  const panel = (
    judging: readonly LayerRules[],
    others: readonly LayerRules[],
    uncovered: Panel["uncovered"],
  ): Panel => {
    // What a trusted layer says of a tool takes the place of what its name suggests.
    const stated = profile(judging.filter(({ layer }) => layer.trusted));
    const tables = stated.tables.filter(({ program }) => !findProgram(program));
    const tool = profile(
      judging,
      ofServer.filter(({ does }) => !stated.alias && !stated.descriptions.some((one) => one.does === does)),
    );
    const withRules = judging.map((layer) => ({ layer, rules: layer.rules.forTool(name, tool) }));
    const marking = [...judging, ...others].filter(({ marks }) => marks);
    const isPlain = marking.length === 0 && judging.every(({ layer }) => layer.root === undefined);
    return {
      tool,
      catalog: tables.length < stated.tables.length ? { ...stated, tables } : undefined,
      layers: withRules,
      marking,
      namedPaths: [
        ...judging.flatMap((one) => one.pathsFor(one.rules)),
        ...others.flatMap((one) => one.pathsFor(undefined)),
      ],
      uncovered,
      shared: isPlain ? new SharedDecisions(withRules, uncovered) : undefined,
    };
  };
  const all = panel(layers, [], "pass");
  const isDoubted =
    ofServer.length > 0 || layers.some(({ layer }) => !layer.trusted && layer.program.descriptions.length > 0);
  const trusted = isDoubted ? profile(layers.filter(({ layer }) => layer.trusted)) : all.tool;
  const managed = layers.filter(({ layer }) => layer.managed);
  // A lower layer's waiver of a managed rule may ask about that layer's marks.
  const waiving = layers.filter(({ layer }) => !layer.managed && layer.program.reaching);
  return {
    all,
    trusted,
    floor: managed.length > 0 ? panel(managed, waiving, "allow") : undefined,
    notices: layers.flatMap(({ notices }) => notices?.forTool(name, trusted) ?? []),
  };
}

function unanalysed(call: Call, decision: Decision): AnalysedCall {
  return asOneAction(call, foldersOf(NO_CONTEXT), profileOf("", []), decision);
}

function refusalFor(error: unknown): Decision {
  if (error instanceof BudgetExhausted)
    return refusal("The call is denied: checking it needs more than the work budget. Send less in one call.");
  return refusal(`The call is denied, as it could not be decided: ${printable(String(error))}`);
}
