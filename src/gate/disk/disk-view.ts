import { lstatSync, readlinkSync, statSync, type Stats } from "node:fs";
import type { DiffQuestion, FileView } from "../../program/call.ts";
import { isSecretValue } from "../../secrets/content.ts";
import type { Environment } from "../config/state-folders.ts";
import { codeOf } from "../gate-error.ts";
import { readSeenText } from "./files.ts";
import { keeping } from "./kept.ts";
import { kindOf, listFolder } from "./listings.ts";
import { SecretLooks } from "./secret-files.ts";
import { WorkTrees } from "./work-trees.ts";

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_NAME_BYTES = 255;
/** Not a path, a number or a short word, as most variables are. */
const MAY_BE_SECRET = /^[^/][^]{15}/;
const MAY_BE_MISSING = { throwIfNoEntry: false };
const CANNOT_EXIST: ReadonlySet<unknown> = new Set(["ENOTDIR", "ERR_INVALID_ARG_VALUE"]);

/** Among the files that were read, this and a path name its committed text. */
export const IN_HEAD = "HEAD:";

const textOf = keeping(readSeenText, ({ length }) => length, 20 * MAX_FILE_BYTES);

/** What a view has answered, by question and path. */
export type DiskAnswers = {
  readonly [Question in Exclude<keyof FileView, "committedText">]-?: Map<
    string,
    ReturnType<NonNullable<FileView[Question]>>
  >;
};

export function noAnswers(): DiskAnswers {
  return {
    kind: new Map(),
    target: new Map(),
    list: new Map(),
    read: new Map(),
    tracked: new Map(),
    committed: new Map(),
    uncommitted: new Map(),
    gitChanges: new Map(),
    diffed: new Map(),
    workTrees: new Map(),
    variable: new Map(),
    variableNames: new Map(),
    keepsSecret: new Map(),
    secretsBelow: new Map(),
    showsValue: new Map(),
    spansLines: new Map(),
    holdsSecret: new Map(),
  };
}

/**
 * The real disk, and the caller's environment if that is known. It remembers every answer so that one decision sees one
 * disk: make a new view for each.
 */
export function diskView(answers = noAnswers(), env?: Environment): FileView {
  return viewOver(answers, env, new Map());
}

function viewOver(answers: DiskAnswers, env: Environment | undefined, seen: Map<string, Stats | null>): FileView {
  // One look at a path serves every question about it.
  const ownStats = (path: string): Stats | undefined => {
    let stats = seen.get(path);
    if (stats === undefined) seen.set(path, (stats = lstatSync(path, MAY_BE_MISSING) ?? null));
    return stats ?? undefined;
  };
  const statsOf = (path: string): Stats | undefined => {
    const stats = ownStats(path);
    return stats?.isSymbolicLink() ? statSync(path, MAY_BE_MISSING) : stats;
  };
  let inner: FileView | undefined;
  const unrecorded = (): FileView => (inner ??= viewOver(noAnswers(), undefined, seen));
  let workTrees: WorkTrees | undefined;
  // How an answer about git was found is no part of a decision, so it stays out of the answers.
  const git = (): WorkTrees => (workTrees ??= new WorkTrees(unrecorded()));
  let secretLooks: SecretLooks | undefined;
  const secrets = (): SecretLooks => (secretLooks ??= new SecretLooks(unrecorded(), statsOf, env));
  return {
    variable: remembered(answers.variable, (name) => (env ? withoutLogin(name, env[name]) : false)),
    // Sorted, since the resident hook's client cannot tell their order.
    variableNames: remembered(
      answers.variableNames,
      (start) =>
        env &&
        Object.keys(env)
          .filter((name) => name.startsWith(start) && env[name])
          .sort(),
    ),
    // A pattern may itself be a secret, so these answers are kept by path alone, and what was found stays found.
    keepsSecret: (file, search) => {
      const answer = secrets().named(file, search);
      if (!answers.keepsSecret.get(file)) answers.keepsSecret.set(file, answer);
      return answer;
    },
    secretsBelow: (folder, files, search) => {
      const answer = secrets().below(folder, files, search);
      const { found = [], isComplete = true } = answers.secretsBelow.get(folder) ?? {};
      const all = { found: [...new Set([...found, ...answer.found])], isComplete: isComplete && answer.isComplete };
      if (all.found.length > 0 || !all.isComplete) answers.secretsBelow.set(folder, all);
      return answer;
    },
    showsValue: (file, part) => keptIfTrue(answers.showsValue, file, secrets().shows(file, part)),
    spansLines: (name) => keptIfTrue(answers.spansLines, name, env?.[name]?.trim().includes("\n") === true),
    holdsSecret: (name) => {
      const value = env?.[name] ?? "";
      return keptIfTrue(answers.holdsSecret, name, MAY_BE_SECRET.test(value) && isSecretValue(name, value));
    },
    kind: remembered(answers.kind, (path) => {
      try {
        const stats = ownStats(path);
        return stats && kindOf(stats);
      } catch (error) {
        if (Buffer.byteLength(path.slice(path.lastIndexOf("/") + 1)) > MAX_NAME_BYTES) return undefined;
        // What cannot be looked at may be a link to anywhere, and so counts as one whose target cannot be read.
        return CANNOT_EXIST.has(codeOf(error)) ? undefined : "link";
      }
    }),
    target: remembered(answers.target, (link) => {
      const target = readlinkSync(link);
      return process.platform === "win32" ? target.replaceAll("\\", "/") : target;
    }),
    list: remembered(answers.list, (folder) => {
      const stats = seen.get(folder);
      return listFolder(folder, stats?.isDirectory() ? stats : undefined);
    }),
    read: remembered(answers.read, (file) => {
      // Merely opening a device can have effects.
      const stats = statsOf(file);
      return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? textOf(file, stats) : undefined;
    }),
    tracked: remembered(answers.tracked, (path) => git().tracked(path)),
    committed: remembered(answers.committed, (path) => git().committed(path)),
    committedText: (file) => remembered(answers.read, () => git().committedText(file, MAX_FILE_BYTES))(IN_HEAD + file),
    uncommitted: remembered(answers.uncommitted, (path) => git().uncommitted(path)),
    gitChanges: remembered(answers.gitChanges, (question) => git().changes(question)),
    diffed: (top, question) => remembered(answers.diffed, () => git().diffed(top, question))(diffKey(top, question)),
    workTrees: remembered(answers.workTrees, (folder) => git().linked(folder)),
  };
}

export function diffKey(top: string, { of, revisions, count, places }: DiffQuestion): string {
  return [top, of, count ?? "all", ...revisions, ...(places ? ["--", JSON.stringify(places)] : [])].join(" ");
}

/** A URL's user, password and query stop here, so that no reason or record can hold them. */
function withoutLogin(name: string, value: string | undefined): string | undefined {
  // A proxy may be given without a scheme.
  if (/proxy$/i.test(name) && !value?.includes("://")) return value?.replace(/.*@/s, "");
  return value?.includes("://") ? value.replace(/(?<=:\/\/).*@/s, "").replace(/[?#].*/s, "") : value;
}

function keptIfTrue(answers: Map<string, boolean>, key: string, answer: boolean): boolean {
  if (answer) answers.set(key, answer);
  return answer;
}

function remembered<T>(
  answers: Map<string, T | undefined>,
  look: (path: string) => T | undefined,
): (path: string) => T | undefined {
  return (path) => {
    let answer = answers.get(path);
    if (answer !== undefined || answers.has(path)) return answer;
    try {
      answer = look(path);
    } catch {
      // What cannot be looked at has no answer.
    }
    answers.set(path, answer);
    return answer;
  };
}
