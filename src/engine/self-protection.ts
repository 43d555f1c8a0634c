import { isFileAction } from "../actions/action.ts";
import { hasHole, startsOpen } from "../text/holes.ts";
import { protectedIn } from "../program/call.ts";
import { builtInAsk, type FiredRule } from "../program/decision.ts";
import { PathPattern, PathPatterns } from "./conditions/path-pattern.ts";
import { broadly } from "./conditions/path-readings.ts";
import type { ActionView, Evaluation } from "./evaluation.ts";
import { runsGateCommand, TELLTALE } from "./gate-commands.ts";
import { guardedChange } from "./tree-changes.ts";
import { isAtLeast, TRUE, UNKNOWN } from "./truth.ts";

/** Any plugin or tool runs inside OpenCode, where it can change a call after the hook saw it. Its settings name more. */
const IN_OPENCODE = [
  ...["plugin", "plugins", "tool", "tools"].map((folder) => `${folder}/**`),
  ...["opencode.json", "opencode.jsonc", "config.json", "package.json"],
];
/** Most projects have none of these, so they are known only by name: a glob such as `*.json` must not ask. */
const OPENCODE_PROJECT = ["opencode.json", "opencode.jsonc", ...IN_OPENCODE.map((path) => `.opencode/${path}`)];
/** The files that register a hook or can switch it off: in a project or the home folder, and in only one of them. */
const SETTINGS = [
  ...[".claude/settings.json", ".claude/settings.local.json", ".codex/hooks.json", ".codex/config.toml"],
  ...[".gemini/settings.json", ".cursor/hooks.json"],
];
const PROJECT_SETTINGS = [
  ".github/hooks/*.json",
  ".github/copilot/settings.json",
  ".github/copilot/settings.local.json",
];
const USER_SETTINGS = [
  ".copilot/hooks/*.json",
  ".copilot/settings.json",
  ".copilot/config.json",
  ".gemini/trustedFolders.json",
  ...IN_OPENCODE.map((path) => `.config/opencode/${path}`),
];
const MANAGED_FOLDERS = ["perm", "claude-code", "codex", "gemini-cli", "github-copilot", "cursor", "opencode"];
const OWN_FOLDERS = [".config/perm/**", ".cache/perm/**", ".local/state/perm/**"];
/** For any project, and for a path whose folder is known only at run time. */
const BY_NAME = [
  ".perm/**",
  ...OPENCODE_PROJECT,
  ...SETTINGS,
  ...PROJECT_SETTINGS,
  ...USER_SETTINGS,
  ...OWN_FOLDERS,
].map((path) => `**/${path}`);
const IN_PROJECT = [".perm", ".perm/*.perm", ...SETTINGS, ...PROJECT_SETTINGS].map((path) => `./${path}`);
const IN_HOME = [...OWN_FOLDERS, ...SETTINGS, ...USER_SETTINGS].map((path) => `~/${path}`);
const MANAGED = MANAGED_FOLDERS.map((folder) => `/etc/${folder}/**`);

const NONE: readonly never[] = [];
/** For a command whose program is known only at run time. */
const ANSWERS_REQUEST = /\bapprovals\s[^\n;|&]{0,40}\b(?:grant|refuse|revoke)\b/;

const SELF_PROTECTION = builtInAsk(
  "self-protection",
  "A person must approve a change to the policy, the gate or its hook.",
);
const MOVES_GATE = builtInAsk(SELF_PROTECTION.name, SELF_PROTECTION.because, false);
const PAST_LIMIT = builtInAsk("analysis-limit", "Split it into smaller commands.");

let usual: Readonly<Record<"byName" | "inProject" | "inHome" | "managed", PathPatterns>> | undefined;
const givenPatterns = new WeakMap<readonly string[], PathPatterns>();

/** Whatever the policy says, the agent must ask before it changes the gate. One that is not `certain` only withholds the `allow`. */
export function builtInRules(view: ActionView): readonly FiredRule[] {
  const { action, evaluation } = view;
  const byGit = action.kind === "run" ? guardedChange(action, evaluation, changesGate) : undefined;
  const rules = byGit === "brings" || changesGate(view) ? [SELF_PROTECTION] : byGit ? [MOVES_GATE] : NONE;
  // Padding a command past a limit must not hide it from the gate's own protection.
  return action.kind === "unknown" && evaluation.analysed.pastLimit ? [...rules, PAST_LIMIT] : rules;
}

function changesGate(view: ActionView): boolean {
  const { action } = view;
  if (action.kind === "run") return runsGateCommand(action);
  if (action.kind === "unknown") return ANSWERS_REQUEST.test(action.text);
  if (!isFileAction(action) || action.kind === "read" || action.kind === "list") return false;
  // A formatter keeps the meaning of the files below a folder, and the folder that it is given is an action too.
  if (action.filter) return false;
  return broadly(view, action).some((one) => one.reading?.broad.some((path) => isProtected(path, one)));
}

function isProtected(path: string, view: ActionView): boolean {
  const { evaluation } = view;
  const { folders } = evaluation;
  const tree = view.reading?.tree === true;
  const touches = (list: PathPatterns): boolean =>
    isAtLeast(list.match(path, view, false), UNKNOWN) ||
    (tree && list.patterns.some((pattern) => pattern.below(path, folders).length > 0));
  const isOneFile = !tree && !hasHole(path);
  if (!startsOpen(path)) {
    const { patterns, starts } = evaluation.once(givenPatterns, () => givenIn(evaluation));
    if ((!isOneFile || starts.some((start) => path.startsWith(start))) && touches(patterns)) return true;
  }
  if (isOneFile && !TELLTALE.test(path)) return false;

  const patternsOf = (globs: readonly string[]): PathPatterns =>
    new PathPatterns(globs.map((glob) => new PathPattern("matches", glob, true)));
  const { byName, inProject, inHome, managed } = (usual ??= {
    byName: patternsOf(BY_NAME),
    inProject: patternsOf(IN_PROJECT),
    inHome: patternsOf(IN_HOME),
    managed: patternsOf(MANAGED),
  });
  if (byName.match(path, view, false) === TRUE) return true;
  if (startsOpen(path)) return false;
  return (
    (!hasHole(folders.project) && touches(inProject)) || (!hasHole(folders.home) && touches(inHome)) || touches(managed)
  );
}

/** The paths that the caller protects, and the texts that those paths start with. */
function givenIn({ context, folders }: Evaluation): { patterns: PathPatterns; starts: string[] } {
  const patterns = patternsFor(protectedIn(context) ?? NONE);
  return { patterns, starts: patterns.patterns.map((pattern) => pattern.startAt(folders)) };
}

function patternsFor(paths: readonly string[]): PathPatterns {
  const isFolder = (path: string): boolean => path.endsWith("/") || path.endsWith("\\");
  const patterns =
    givenPatterns.get(paths) ??
    new PathPatterns(paths.map((path) => new PathPattern(isFolder(path) ? "within" : "==", path)));
  givenPatterns.set(paths, patterns);
  return patterns;
}
