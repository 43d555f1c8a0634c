// The parts of the Agent SDK's types that the adapter touches, so that the SDK is no dependency.
import type { HookOutput } from "../claude/hook-output.ts";

type Input = Record<string, unknown>;

/** The third argument of `canUseTool`. */
export interface ToolContext {
  readonly signal: AbortSignal;
  readonly toolUseID: string;
  readonly agentID?: string | undefined;
  readonly mcpServer?: { readonly name: string; readonly source: string } | undefined;
  readonly decisionReason?: string | undefined;
  readonly decisionReasonType?: string | undefined;
  readonly matchedAskRule?: object | undefined;
}

export type PermissionResult = { behavior: "allow"; updatedInput?: Input } | { behavior: "deny"; message: string };

export type CanUseTool<Context = ToolContext, Result = PermissionResult> = (
  tool: string,
  input: Input,
  context: Context,
) => Promise<Result>;

export type HookReply = HookOutput<"PreToolUse"> | HookOutput<"PreSkillShellCommand">;

export interface OwnMatcher {
  hooks: ((payload: unknown, callId?: string, options?: { signal: AbortSignal }) => Promise<HookReply>)[];
  timeout?: number;
  onFailure?: "block";
}

/** One of the app's own. */
export interface AppMatcher {
  readonly hooks: readonly ((payload: never, callId: never, options: never) => Promise<unknown>)[];
}

export type Hooks<Matcher = never> = Record<string, (Matcher | OwnMatcher)[]>;
