// Opens files to see whether they keep secrets. A file that a call names is always read. A search through a folder is the
// commonest call of all, so of the files below it only some are:
//
//   conf/deploy  app.json     data: read, unless git tracks it and it is large
//   src/a.ts  notes.md        code and prose: read if it is new to git. If git tracks it, read unless there is a lot
//                             of it and the search is for something else than a credential
//   logo.png  yarn.lock       never
import { lstatSync, type Stats } from "node:fs";
import { classOf } from "../../actions/paths/file-types.ts";
import { repositoryOf } from "../../actions/paths/repository.ts";
import { childOf, parentOf } from "../../actions/paths/resolve.ts";
import { trackedNames } from "../../actions/paths/tracked.ts";
import type { Entry, FilePart, FileView, LineSearch, SecretFiles } from "../../program/call.ts";
import { mayBeAfterSecret, mayPrint, secretsIn, showsValue } from "../../secrets/content.ts";
import type { Environment } from "../config/state-folders.ts";
import { codeOf } from "../gate-error.ts";
import { readParts, readSeenText } from "./files.ts";
import { keeping } from "./kept.ts";

const MAX_TRACKED_BYTES = 128 * 1024;
/** What one call may read. Past either limit, the look is unfinished. */
const MAX_FILES = 10_000;
const MAX_BYTES = 64 * 1024 * 1024;
/** So few files are quicker to read than git's index. */
const FEW_FILES = 32;
const FEW_SOURCES = 100;
const OUTPUT = /\/(?:dist|_?build|out|coverage|\.(?:next|nuxt|output|svelte-kit|turbo|gradle|\w*cache))\//;
/** To the gate's process this would show its own variables, which a server does not share with its caller. */
const OWN_ENVIRONMENT = /^\/proc\/(?:thread-)?self\/environ$/;
export const OF_TESTS = /\/(?:_*(?:tests?|specs?|e2e|mocks?|fixtures?)_*\/|test_[^/]*$|[^/]*[._](?:test|spec)\.\w+$)/i;

/** Undefined for a file without secrets, so that its text is not kept. */
const secretsOf = keeping(
  (file) => {
    const text = readSeenText(file);
    const spans = secretsIn(text, classOf(file) !== "data");
    return spans.length > 0 ? { text, spans } : undefined;
  },
  (found) => found?.text.length ?? 100,
  20_000_000,
);

interface Candidate {
  readonly path: string;
  readonly isData: boolean;
  readonly isReadIfLarge: boolean;
}

interface Candidates {
  readonly usual: readonly Candidate[];
  /** The code and prose that git tracks. */
  readonly sources: readonly Candidate[];
}

/** By the frozen list that they were picked from, which stays the same object while its folders are unchanged. */
const knownCandidates = new WeakMap<
  readonly string[],
  Candidates & { readonly root: string; readonly entries: readonly Entry[] | undefined }
>();

/** The files that are worth opening, going by their names and by what git tracks below the root. */
function candidatesAmong(paths: readonly string[], root: string, entries?: readonly Entry[]): Candidates {
  const known = knownCandidates.get(paths);
  if (known?.root === root && known.entries === entries) return known;
  const start = childOf(root, "").length;
  const tracked = trackedNames(entries ?? []);
  const [usual, sources]: [Candidate[], Candidate[]] = [[], []];
  for (const path of paths) {
    const fileClass = classOf(path);
    if (fileClass === "other") continue;
    const isTracked = tracked.size > 0 && tracked.has(path.slice(start));
    const isNew = !isTracked && !OUTPUT.test(path.slice(start - 1));
    const candidate = { path, isData: fileClass === "data", isReadIfLarge: isNew };
    if (isNew || candidate.isData) usual.push(candidate);
    else if (isTracked && !OF_TESTS.test(path.slice(start - 1))) sources.push(candidate);
  }
  if (Object.isFrozen(paths)) knownCandidates.set(paths, { root, entries, usual, sources });
  return { usual, sources };
}

/** The looks of one call. `files` is a view whose answers are no part of the decision. */
export class SecretLooks {
  private readonly files: FileView;
  private readonly statsOf: (path: string) => Stats | undefined;
  private readonly env: Environment | undefined;
  private readonly counted = new Set<string>();
  /** Those of them that were read and keep no secret. */
  private readonly clean = new Set<string>();
  private bytesLeft = MAX_BYTES;

  constructor(files: FileView, statsOf: (path: string) => Stats | undefined, env: Environment | undefined) {
    this.statsOf = statsOf;
    this.env = env;
    this.files = files;
  }

  named(file: string, search: LineSearch | undefined): boolean | undefined {
    if (OWN_ENVIRONMENT.test(file))
      return this.env && Object.entries(this.env).some((variable) => secretsIn(variable.join("="), true).length > 0);
    try {
      const stats = this.statsOf(file);
      // Beside a token, a file of data is likely to hold secrets that have no shape.
      return stats?.isFile() ? this.keeps(file, stats, classOf(file) === "data" ? undefined : search) : false;
    } catch {
      // The program cannot read it either.
      return false;
    }
  }

  below(root: string, paths: readonly string[], search: LineSearch | undefined): SecretFiles {
    const entries = paths.length > FEW_FILES ? this.files.tracked?.(root) : undefined;
    const found: string[] = [];
    const { usual, sources } = candidatesAmong(paths, root, entries);
    const all = sources.length <= FEW_SOURCES || mayBeAfterSecret(search) ? [...usual, ...sources] : usual;
    let isComplete = all.length <= MAX_FILES;
    // A look that will not finish is kept to where a secret is likeliest.
    const likeliest = usual.length <= MAX_FILES ? usual : usual.filter(({ isData }) => isData);
    for (const { path, isReadIfLarge } of isComplete ? all : likeliest) {
      if (this.clean.has(path)) continue;
      try {
        const stats = lstatSync(path, { throwIfNoEntry: false });
        if (!stats?.isFile()) continue;
        if (stats.size > MAX_TRACKED_BYTES && !isReadIfLarge) continue;
        const keeps = this.keeps(path, stats, search);
        if (keeps) found.push(path);
        isComplete &&= keeps !== undefined;
      } catch (error) {
        // The program cannot read it either.
        isComplete &&= codeOf(error) === "EACCES";
      }
      if (!isComplete && this.counted.size >= MAX_FILES) break;
    }
    return { found, isComplete };
  }

  shows(file: string, part: FilePart): boolean {
    if (OWN_ENVIRONMENT.test(file)) return true;
    const text = this.files.read(file);
    return text === undefined ? this.files.kind(file) !== undefined : showsValue(text, part);
  }

  private keeps(file: string, stats: Stats, search: LineSearch | undefined): boolean | undefined {
    // What is remembered counts too, so that a verdict does not depend on earlier calls.
    if (!this.counted.has(file)) {
      if (this.counted.size >= MAX_FILES) return undefined;
      if (stats.size > MAX_TRACKED_BYTES && isBinary(file)) return false;
      if (stats.size > this.bytesLeft) return undefined;
      this.counted.add(file);
      this.bytesLeft -= stats.size;
    }
    const found = secretsOf(file, stats);
    if (!found) this.clean.add(file);
    return found !== undefined && mayPrint(found.text, found.spans, search) && !this.isFixture(file);
  }

  /** A test's code, or a file among the tests that is committed as it is. */
  private isFixture(file: string): boolean {
    const top = repositoryOf(file, this.files) ?? parentOf(parentOf(file));
    return (
      OF_TESTS.test(file.slice(top.length)) &&
      (classOf(file) !== "data" || this.files.uncommitted?.(file)?.length === 0)
    );
  }
}

function isBinary(file: string): boolean {
  return readParts(file, (read) => read(0, 1024).includes(0));
}
