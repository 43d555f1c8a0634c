// A package.json, its scripts and its workspaces.
import { hasHole } from "../../text/holes.ts";
import { isInside } from "../paths/resolve.ts";
import { parseJsonc, parseYaml } from "./recipes/structured-recipes.ts";
import { fieldsOf, fits, folderOf, lineAt, pathsFitting, textsOf, Unreadable } from "./recipes/task-run.ts";
import type { Fields, Step, TaskRun } from "./recipes/task-run.ts";

export interface Package {
  readonly path: string;
  readonly folder: string;
  readonly text: string;
  readonly manifest: Fields;
  readonly scripts: Fields;
}

const MAX_PARSED = 500;
const MAX_PARSED_LENGTH = 50_000;
/** Each call reads its manifests afresh, and most find a text that is parsed already. */
const parsed = new Map<string, Package>();

export function packageAt(run: TaskRun, path: string | undefined): Package | undefined {
  const text = path === undefined ? undefined : run.read(path);
  if (path === undefined || text === undefined) return undefined;
  const known = parsed.get(path);
  if (known?.text === text) return known;
  let manifest: Fields;
  try {
    const parse = /\/deno\.jsonc?$/.test(path) ? parseJsonc : JSON.parse;
    manifest = fieldsOf(path.endsWith(".yaml") ? parseYaml(path, text) : parse(text));
  } catch (error) {
    if (Unreadable.is(error)) throw error;
    throw new Unreadable(path, "it is not valid JSON");
  }
  const found = { path, folder: folderOf(path), text, manifest, scripts: fieldsOf(manifest.scripts) };
  if (parsed.size >= MAX_PARSED) parsed.clear();
  if (text.length <= MAX_PARSED_LENGTH) parsed.set(path, found);
  return found;
}

export function hasScript({ scripts }: Package, name: string): boolean {
  return typeof scripts[name] === "string";
}

/** Records a script alone, with more arguments after its text. */
export function runScript(run: TaskRun, owner: Package, task: string, args: readonly string[] = []): void {
  const { path, folder, text, scripts } = owner;
  const script = scripts[task];
  if (typeof script !== "string") return;
  run.only(path);
  const known = Object.entries({ npm_lifecycle_event: task, npm_execpath: run.program });
  const env = Object.fromEntries(known.filter(([name]) => script.includes(name)));
  run.step({ path, line: lineOf(text, "scripts", task), task, cwd: folder, env, ...withArguments(script, args) });
}

/** The line of a task in a section of a JSON file. */
export function lineOf(text: string, section: string, task: string): number {
  return lineAt(text, text.indexOf(`${JSON.stringify(task)}:`, text.indexOf(`"${section}"`)));
}

export function withArguments(script: string, args: readonly string[]): Pick<Step, "text" | "args"> {
  return { text: args.length > 0 ? `${script} "$@"` : script, args };
}

export function runWithHooks(run: TaskRun, owner: Package, task: string, args: readonly string[] = []): void {
  if (hasHole(task)) return run.untold(owner.path, 1, "its script is known only at run time");
  if (!hasScript(owner, task)) return;
  const hasHooks = run.program !== "npm" || !ignoresScripts(run);
  if (hasHooks) runScript(run, owner, `pre${task}`);
  runScript(run, owner, task, args);
  if (hasHooks) runScript(run, owner, `post${task}`);
}

export function ignoresScripts({ line }: TaskRun): boolean {
  const flag = line.flags.findLast(({ name }) => name.endsWith("-ignore-scripts"));
  return flag?.name === "--ignore-scripts" && (flag.value?.text ?? "true") === "true";
}

export interface Workspace {
  readonly root: Package;
  readonly members: readonly Package[];
}

export function manifestNames({ program }: TaskRun): string[] {
  return program === "pnpm" ? ["package.json", "package.json5", "package.yaml"] : ["package.json"];
}

/** The manifests in the folders that globs name. Any glob syntax but `*` is taken for a `*`, or to leave out nothing. */
export function membersOf(
  run: TaskRun,
  { folder }: Package,
  globs: readonly string[],
  names: readonly string[],
): Package[] {
  const widened = (glob: string): string =>
    glob
      .replace(/[^/{}]*\{[^{}]*\/[^{}]*\}[^/]*/g, "**")
      .replace(/[^/]+/g, (name) => (/[?[{(]/.test(name) ? "*" : name));
  const left = new Set(globs.flatMap((glob) => (glob.startsWith("!") ? pathsFitting(run, glob.slice(1), folder) : [])));
  const found = globs.flatMap((glob) => (glob.startsWith("!") ? [] : pathsFitting(run, widened(glob), folder)));
  const kept = [...new Set(found)].filter((one) => !left.has(one));
  return kept.flatMap((one) => names.flatMap((name) => packageAt(run, `${one}/${name}`) ?? []));
}

/** The workspace that a package is the root of, or lies in. */
export function workspaceOf(run: TaskRun, start: Package): Workspace {
  for (let root: Package | undefined = start; root;) {
    const { workspaces } = root.manifest;
    const listed = `${root.folder}/pnpm-workspace.yaml`;
    const yaml = run.read(listed);
    const globs = textsOf(
      yaml === undefined ? (fieldsOf(workspaces).packages ?? workspaces) : fieldsOf(parseYaml(listed, yaml)).packages,
    );
    if (globs.length > 0) {
      return { root, members: membersOf(run, root, globs, manifestNames(run)) };
    }
    const above = run.nearest(["package.json"], folderOf(root.folder));
    root = above === root.path ? undefined : packageAt(run, above);
  }
  return { root: start, members: [] };
}

/** The packages that filters pick. One that rests on git or on dependencies may pick any. */
export function picked(run: TaskRun, packages: readonly Package[], filters: readonly string[]): Package[] {
  const isPlain = (filter: string): boolean => !hasHole(filter) && !/\.\.\.|[[\]{}?]/.test(filter);
  const picks = (filter: string, { manifest, folder }: Package): boolean => {
    const [name = ""] = textsOf(manifest.name);
    const place = run.resolve(filter, run.cwd);
    return (
      fits(filter, name) || fits(filter, name.replace(/^@.*\//, "")) || fits(place, folder) || isInside(folder, place)
    );
  };
  const wanted = filters.filter((filter) => !filter.startsWith("!"));
  const unwanted = filters.filter((filter) => filter.startsWith("!") && isPlain(filter));
  return packages.filter(
    (one) =>
      (wanted.length === 0 || wanted.some((filter) => !isPlain(filter) || picks(filter, one))) &&
      !unwanted.some((filter) => picks(filter.slice(1), one)),
  );
}
