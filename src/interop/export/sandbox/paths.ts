// A sandbox is a few lists of paths, each of which takes in all that is below it. Everything can be read but `denyRead`,
// less `allowRead`; nothing can be written but `allowWrite`, less `denyWrite`. So
//
//   deny read where path within home unless path within project
//
// gives `denyRead: [HOME], allowRead: [PROJECT]`. Where the lists cannot say what a rule says, the rule is noted.
import type { Folders } from "../../../actions/paths/folders.ts";
import { escapeGlob, Glob, isGlob } from "../../../actions/paths/glob.ts";
import { isInside, parentOf } from "../../../actions/paths/resolve.ts";
import type { Layer } from "../../../engine/layer.ts";
import type { Condition } from "../../../program/condition.ts";
import { patternsOf } from "../claude/files.ts";
import { Disk } from "../disk.ts";
import { Exceptions } from "../exceptions.ts";
import { attempt } from "../omission.ts";
import { agreed, casesOn, NO_EXCEPTION, NOT_OPENED, open, reachOf, UNSEEN, type Case, type Note } from "./cases.ts";

/** A path or glob that a rule closes. */
export interface Closed {
  readonly path: string;
  readonly from: Case;
  /** The policy denies all of it, with no question and no exception. */
  readonly isExact: boolean;
}

interface Closure {
  readonly glob: string;
  readonly except: readonly string[];
  readonly from: Case;
  readonly isExact: boolean;
}

export const TMP = "/tmp";
const EVERYTHING = "/**";
const MAX_LISTED = 200;
/** No escape, no `[!a]`, no wildcard in the first name, and a `**` only as a whole name. */
const PORTABLE = /^\/[^/*?[\\]+(?:\/(?:\*\*|(?:[^/*[\\\p{Cc}]|\*(?!\*)|\[[\w.-]+\])+))*$/u;

const IN_PROJECT = open("a pattern that matches anywhere holds only in the project");
const EXISTING = open("on Linux, a wildcard holds only for files that exist when a command starts");
const EXPORTED = open("on Linux, a wildcard on writing holds only for the files that the export found");
const UNSPELLED = open("a sandbox cannot be given some of their paths");
const SYSTEM = open("programs need the system's files, so only the home folder is closed");
const LOADS_ENV = open("a program can load `.env` unless a `deny read` names it");
const GIT = open("git has to write its own folder");

const isTree = (glob: string): boolean => glob.endsWith("/**");
/** As a sandbox takes it. */
const pathOf = (glob: string): string => glob.replace(/(?<=[^/])\*\*$/, "*").replace(/\/\*\*$/, "") || "/";
const isLiteral = (glob: string): boolean => !/[*?[\\]/.test(pathOf(glob));
const matches = (glob: string, path: string): boolean => glob === EVERYTHING || new Glob(glob, "path").matches(path);
const touches = (globs: readonly string[], glob: string): boolean =>
  new Exceptions(globs, "path").touching(glob).length > 0;

/** Whether `outer` surely takes in all of `inner`. */
function covers(outer: string, inner: string): boolean {
  if (outer === inner || outer === EVERYTHING) return true;
  if (isTree(outer) && isLiteral(outer)) return isInside(pathOf(inner), pathOf(outer));
  return isLiteral(inner) && (!isTree(inner) || outer.endsWith("**")) && matches(outer, pathOf(inner));
}

/** Whether a sandbox that is given the glob takes in the path. */
function reaches(glob: string, path: string): boolean {
  return matches(glob, path) || (path !== "/" && reaches(glob, parentOf(path)));
}

/** The entry that keeps a folder from being read, if any. Of two the nearer wins. */
export function hiding(folder: string, { denyRead, allowRead }: ReturnType<PathLimits["reading"]>): Closed | undefined {
  const reopened = allowRead.filter((one) => isInside(folder, one));
  return denyRead.find(({ path }) => reaches(path, folder) && !reopened.some((one) => reaches(path, one)));
}

export class PathLimits {
  private readonly layers: readonly Layer[];
  private readonly places: Folders;
  private readonly now: number;
  private readonly note: Note;
  private readonly disk: Disk;

  constructor(layers: readonly Layer[], places: Folders, now: number, note: Note) {
    this.layers = layers;
    this.places = places;
    this.now = now;
    this.note = note;
    this.disk = new Disk(places);
  }

  reading(): { denyRead: Closed[]; allowRead: string[] } {
    const { home, project } = this.places;
    const closures = casesOn("read", this.layers, this.now, this.note)
      .filter(({ rule }) => rule.verdict !== "allow")
      .flatMap((from) => this.closuresOf(from, "read"))
      .flatMap((closure): Closure[] => {
        const { glob, from } = closure;
        if (glob === EVERYTHING) {
          this.note(from.rule, SYSTEM);
          const folders = isInside(project, home) ? [home] : [home, project];
          return folders.map((folder) => ({ ...closure, glob: `${escapeGlob(folder)}/**` }));
        }
        if (glob.endsWith("**") || !reaches(glob, project)) return [closure];
        this.note(from.rule, UNSPELLED);
        return [];
      })
      .filter((closure) => !closure.except.some((one) => covers(one, closure.glob)) && this.isSpelled(closure));
    const allowRead = closures.flatMap(({ glob, except, from }) => {
      if (!isLiteral(glob)) this.note(from.rule, EXISTING);
      const touching = new Exceptions(except, "path").touching(glob);
      const inside = touching.filter((one) => isLiteral(one) && reaches(glob, pathOf(one)));
      const files = isLiteral(glob) ? [] : this.disk.matching(glob, "file");
      const found = files.filter((file) => isLiteral(file) && touching.some((one) => matches(one, file)));
      // A sandbox reopens all that is below a folder, and for every rule.
      const reopened = [...inside, ...found.slice(0, MAX_LISTED)].filter(
        (one) =>
          (isTree(one) || this.places.files?.kind(one) === "file") &&
          closures.every((other) => !reaches(other.glob, pathOf(one)) || other.except.some((own) => covers(own, one))),
      );
      if (touching.some((one) => !reopened.includes(one))) this.note(from.rule, NO_EXCEPTION);
      return reopened.map(pathOf);
    });
    return { denyRead: closures.map((one) => ({ ...one, path: pathOf(one.glob) })), allowRead };
  }

  /** `projectClosedBy` is for a host that opens the project by itself. */
  writing(): { allowWrite: string[]; denyWrite: Closed[]; projectClosedBy: Closed[] } {
    const { home, project } = this.places;
    const cases = casesOn("write", this.layers, this.now, this.note);
    const closures = cases.flatMap((from) => (from.rule.verdict === "allow" ? [] : this.closuresOf(from, "write")));
    const usual = this.usual();
    const openings = [
      ...cases.flatMap((from) => (from.rule.verdict === "allow" ? this.allowed(from, usual) : [])),
      ...closures.flatMap(({ glob: whole, except, from }) =>
        except.flatMap((glob) => (isTree(glob) && covers(whole, glob) ? { glob, from } : [])),
      ),
    ];
    const closing = (root: string): Closure[] =>
      closures.filter(({ glob, except }) => covers(glob, root) && !except.some((one) => covers(one, root)));
    const isClosed = (root: string): boolean => closing(root).length > 0;
    const inUsual = ({ glob }: { glob: string }): boolean => usual.some((one) => covers(one, glob));
    // A command's own `allow` covers its files in the project and in tmp, whatever the `default`.
    const beyond = openings.filter(
      (one) => !inUsual(one) && (one.from.rule.verdict === "allow" || isClosed(EVERYTHING)),
    );
    const more = [...openings.filter(inUsual), ...agreed(beyond, this.layers, covers, this.note)];
    const wanted = [...new Set([...usual, ...more.map(({ glob }) => glob)])];
    const clear = wanted.filter((root) => isLiteral(root) && root !== EVERYTHING && !isClosed(root));
    const roots = clear.filter((root) => !clear.some((other) => other !== root && covers(other, root)));

    const denyWrite = closures.flatMap((closure): Closed[] => {
      const { glob, except, from } = closure;
      const met = roots.filter((root) => touches([root], glob) && !except.some((one) => covers(one, root)));
      // A host opens the folder that it starts in, which may be the home folder, or one above a denied folder.
      const isNamed = isInside(pathOf(glob), home) || (closure.isExact && glob !== EVERYTHING);
      const isKept = except.length === 0 && isLiteral(glob) && isNamed;
      if ((met.length === 0 && !isKept) || except.some((one) => covers(one, glob))) return [];
      if (from.rule.verdict === "ask" && glob.endsWith("/.git/**")) this.note(from.rule, GIT);
      else if (!glob.endsWith("**") && roots.some((root) => reaches(glob, pathOf(root))))
        this.note(from.rule, UNSPELLED);
      else if (this.isSpelled(closure)) {
        if (touches(except, glob)) this.note(from.rule, NO_EXCEPTION);
        return [pathOf(glob), ...this.existing(closure)].map((path) => ({ ...closure, path }));
      }
      return [];
    });
    const projectClosedBy = closing(`${escapeGlob(project)}/**`).map((one) => ({ ...one, path: project }));
    return { allowWrite: roots.map(pathOf), denyWrite, projectClosedBy };
  }

  private existing({ glob, except, from }: Closure): string[] {
    if (isLiteral(glob)) return [];
    this.note(from.rule, EXPORTED);
    const path = pathOf(glob);
    const shallow = path.replaceAll("/**/", "/");
    const found = [path, shallow].flatMap((one) => [
      ...this.disk.matching(one, "folder"),
      ...this.disk.matching(one, "file"),
    ]);
    return found.filter((one) => !isGlob(one) && !except.some((own) => matches(own, one))).slice(0, MAX_LISTED);
  }

  private allowed(from: Case, usual: readonly string[]): { glob: string; from: Case }[] {
    const [named, excepted] = [from.holds, from.fails].map((tests) => tests.map((test) => this.globsOf(test, from)));
    const globs = named?.[0] ?? [EVERYTHING];
    const isRead = named?.length === 1 && !excepted?.includes(undefined);
    const except = excepted?.flatMap((own) => own ?? []) ?? [];
    // An exception that matches anywhere was tied to the project, but holds in this folder too.
    const isAnchored = !except.some((one) => one.startsWith(`${this.rootOf(from)}/**/`));
    const usable = globs.filter(
      (glob) =>
        isRead && isAnchored && isTree(glob) && isLiteral(glob) && glob !== EVERYTHING && !touches(except, glob),
    );
    const isServed = (glob: string): boolean => usable.includes(glob) || usual.some((one) => covers(one, glob));
    if (!globs.every(isServed)) this.note(from.rule, NOT_OPENED);
    return usable.map((glob) => ({ glob, from }));
  }

  private usual(): string[] {
    const { home, project } = this.places;
    return [project, ...(isInside(home, TMP) ? [] : [TMP])].map((folder) => `${escapeGlob(folder)}/**`);
  }

  private closuresOf(from: Case, kind: "read" | "write"): Closure[] {
    const { rule } = from;
    const { project } = this.places;
    // What a `deny read` names is closed whatever else it tests: a program that has read a file can do anything with it.
    const isSecret = kind === "read" && rule.verdict === "deny";
    const placesOf = (test: Condition, closes: boolean): string[] | undefined => this.globsOf(test, from, closes);
    const reach = reachOf(from, placesOf, (_, isNamed) => isSecret && isNamed, this.note);
    if (!reach) {
      const isEnv = (test: Condition): boolean =>
        this.globsOf(test, from)?.some((glob) => matches(glob, `${project}/.env`)) === true;
      if (kind === "read" && from.holds.some(isEnv)) this.note(rule, LOADS_ENV);
      return [];
    }
    const { named, isLoose, isLasting } = reach;
    const holdsProject = (globs: readonly string[]): boolean => globs.some((glob) => reaches(glob, project));
    const globs = named.find((own) => !holdsProject(own)) ?? named[0] ?? [EVERYTHING];
    // A rule that is true only now and then must not close the whole project for good.
    const spares =
      !isLasting && holdsProject(globs) && !reach.except.some((one) => covers(one, `${escapeGlob(project)}/**`));
    if (spares) this.note(rule, UNSEEN);
    if (spares && kind === "read" && named.length === 0) return [];
    if (isLoose && !spares) this.note(rule, NO_EXCEPTION);
    return globs.map((glob) => {
      const except = spares && holdsProject([glob]) ? [...reach.except, ...this.usual()] : reach.except;
      return { glob, except, from, isExact: rule.verdict === "deny" && !isLoose && !touches(except, glob) };
    });
  }

  /** Nothing for a test on anything but a path. */
  private globsOf(test: Condition, from: Case, closes = false): string[] | undefined {
    const { home, project } = this.places;
    const places = { ...this.places, project: from.layer.root ?? project };
    const patterns = attempt(
      () => patternsOf(test, places, true),
      () => undefined,
    );
    const isOnTmp = "values" in test && test.values.some((value) => Array.isArray(value) && value[0] === "tmp");
    return patterns?.flatMap((pattern) => {
      const glob = pattern.globAt(places);
      if (glob === "**") return EVERYTHING;
      if (glob.startsWith("**/")) {
        if (closes) this.note(from.rule, IN_PROJECT);
        return `${this.rootOf(from)}/${glob}`;
      }
      // A home or project in a temporary folder is no part of `tmp`.
      const isTooWide =
        isOnTmp && !closes && pattern.anchor === "root" && [home, project].some((one) => matches(glob, one));
      return glob.startsWith("/") && !isTooWide ? glob : [];
    });
  }

  private rootOf({ layer }: Case): string {
    return escapeGlob(layer.root ?? this.places.project);
  }

  /** A sandbox has a /proc and a /dev of its own. */
  private isSpelled({ glob, from }: Closure): boolean {
    const isUsable = PORTABLE.test(pathOf(glob)) && !/^\/(?:proc|dev)\//.test(glob);
    if (!isUsable) this.note(from.rule, UNSPELLED);
    return isUsable;
  }
}
