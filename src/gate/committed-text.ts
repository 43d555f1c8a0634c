import { commonFolderOf, gitFolderOf, repositoryOf } from "../actions/paths/repository.ts";
import { childOf } from "../actions/paths/resolve.ts";
import type { FileView, ProjectView } from "../program/call.ts";
import { diskView, type DiskAnswers } from "./disk/disk-view.ts";
import { GitObjects, readGitFile } from "./disk/git-objects.ts";

/** Among the files that were read, this and a path name its committed text. */
export const IN_HEAD = "HEAD:";
const MAX_BYTES = 1024 * 1024;

export function withCommittedText(view: FileView, answers?: DiskAnswers): ProjectView {
  const committedText = (file: string): string | undefined => {
    const text = answers?.read.get(IN_HEAD + file) ?? textInHead(file);
    answers?.read.set(IN_HEAD + file, text);
    return text;
  };
  return Object.assign(view, { committedText });
}

function textInHead(file: string): string | undefined {
  const [files, windows] = [diskView(), process.platform === "win32"];
  const top = repositoryOf(file, files);
  if (top === undefined) return undefined;
  try {
    const folder = gitFolderOf(top, files, windows);
    const common = commonFolderOf(folder, files, windows);
    const isSha256 = /^\s*objectformat\s*=\s*"?sha256/im.test(readGitFile(`${common}/config`).toString());
    const git = new GitObjects(folder, common, isSha256 ? 32 : 20);
    const entry = git.at(file.slice(childOf(top, "").length));
    const bytes = entry && !entry.isTree ? git.contentOf(entry) : undefined;
    return bytes && bytes.length <= MAX_BYTES ? bytes.toString() : undefined;
  } catch {
    // A damaged repository has no answer.
    return undefined;
  }
}
