import { isFileAction } from "../../actions/action.ts";
import { settingLine } from "../../actions/command/stored-settings.ts";
import { manifestLines } from "../../actions/packages/manifests.ts";
import { baseName } from "../../actions/paths/resolve.ts";
import { diffHeaders } from "../../actions/programs/diff.ts";
import { parseSettings, settingsText } from "../../actions/programs/git/config-syntax.ts";
import type { AnalysedCall } from "../../engine/analyse.ts";
import { maskText, MASK } from "../../secrets/mask.ts";
import type { DiskAnswers } from "../disk/disk-view.ts";
import type { RecordedDisk } from "./record.ts";
import { scriptDigest } from "./script-digest.ts";

/** In characters, roughly. An answer that does not fit is left out, and a replay then says that it lacks it. */
const MAX_DISK = 16_384;
const USED_GIT_KEY =
  /^(?:remote\.(?:.*\.)?(?:url|pushurl|push|mirror|pushdefault)|branch\..*\.(?:remote|pushremote|merge)|push\.default|url\..*\.(?:push)?insteadof|alias\..*|heroku\.remote|include(?:if\..*)?\.path|extensions\.worktreeconfig)$/s;

/** A word of a command may have been tried as a path. So when words are secret, `onlyFound` drops what was not there. */
export function loggedDisk(
  answers: DiskAnswers,
  onlyFound: boolean,
  { actions, scripts }: Pick<AnalysedCall, "actions" | "scripts"> = { actions: [], scripts: undefined },
): RecordedDisk | undefined {
  if (Object.values(answers).every(({ size }) => size === 0)) return undefined;
  // `content` rests on whole texts, which are not kept. Leaving them out makes a replay say that it lacks them.
  const isCompared = actions.some((action) => action.kind === "write" && action.content?.isCompared);
  const compared = new Set(isCompared ? actions.filter(isFileAction).map(({ path }) => path) : []);
  const texts = new Map([...answers.read].filter(([path, text]) => !text || !compared.has(path)));
  const keptText = (text: string, path: string): string => {
    const withSettings = actions.findLast((one) => one.kind === "run" && one.settingsFiles?.has(path));
    const add = withSettings?.kind === "run" ? withSettings.settingsFiles?.get(path) : undefined;
    if (!scripts?.files.has(path)) return add ? add(manifestLines(text, path) ?? "") : usedLines(text, path);
    // A manifest in which no script was found is needed only for its packages.
    const packages = scripts.origins.size === 0 ? manifestLines(text, path) : undefined;
    return packages === undefined ? scriptDigest(text) : (add?.(packages) ?? packages);
  };
  let room = MAX_DISK;
  function logged<T, Kept>(
    known: ReadonlyMap<string, T | undefined>,
    keep: (answer: T, path: string) => Kept,
  ): Record<string, Kept | null> | undefined {
    let result: Record<string, Kept | null> | undefined;
    for (const [path, answer] of known) {
      if (room < path.length || (onlyFound && answer === undefined)) continue;
      // No entry is shorter than this, so a long list is left out without being written first.
      if (Array.isArray(answer) && path.length + answer.length * 3 > room) continue;
      const kept = answer === undefined ? null : keep(answer, path);
      const size = path.length + 4 + JSON.stringify(kept).length;
      if (size > room) continue;
      room -= size;
      (result ??= {})[path] = kept;
    }
    return result;
  }
  const disk = {
    variable: logged(answers.variable, (value) => value),
    secretsBelow: logged(answers.secretsBelow, (files) => files),
    diffed: logged(answers.diffed, (files) => files),
    showsValue: logged(answers.showsValue, (shows) => shows),
    spansLines: logged(answers.spansLines, (spans) => spans),
    holdsSecret: logged(answers.holdsSecret, (holds) => holds),
    keepsSecret: logged(answers.keepsSecret, (keeps) => keeps),
    variableNames: logged(answers.variableNames, (names) => names),
    target: logged(answers.target, (target) => target),
    workTrees: logged(new Map([...answers.workTrees].filter(([, tops]) => tops)), (tops) => tops),
    committed: logged(answers.committed, (isCommitted) => isCommitted),
    uncommitted: logged(answers.uncommitted, (entries) => entries),
    kind: logged(answers.kind, (kind) => kind),
    read: logged(texts, keptText),
    list: logged(answers.list, (entries) => entries.map(({ name, kind }) => [name, kind] as const)),
    gitChanges: logged(answers.gitChanges, (changes) => changes),
    tracked: logged(answers.tracked, (entries) => entries.map(({ name, kind }) => [name, kind] as const)),
  };
  return room === MAX_DISK ? undefined : disk;
}

/** Keeps only what is known to be needed, since `--kubeconfig` can name any file, and git's settings hold tokens. */
function usedLines(text: string, path: string): string {
  const first = (pattern: RegExp): string => pattern.exec(text)?.[0] ?? "";
  const known = settingLine(text, path) ?? manifestLines(text, path);
  if (known !== undefined) return known;
  switch (baseName(path)) {
    case ".gitignore":
    case ".ignore":
    case ".rgignore":
      return text.replace(/^#.*\n?/gm, "");
    case ".git":
      return first(/^gitdir: .*/);
    case "HEAD":
      return first(/^ref: .*/);
    case "commondir":
      return first(/^[./].*/);
    case "config":
    case ".gitconfig":
      return gitSettings(text);
    default:
      // A file that git's settings include may have any name.
      return diffHeaders(text).join("\n") || gitSettings(text);
  }
}

function gitSettings(text: string): string {
  const kept = settingsText(parseSettings(text).filter(([key]) => USED_GIT_KEY.test(key)));
  // A token may stand in the place of the user's name.
  return maskText(kept.replace(/(?<=https?:\/\/)[^\s/]+@/g, `${MASK}@`));
}
