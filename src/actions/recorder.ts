import { Budget } from "../program/budget.ts";
import type { FileView } from "../program/call.ts";
import type { Change } from "../program/fields.ts";
import type { WrapperDescription } from "../program/program.ts";
import { ANY, hasHole, hasOpenHole } from "../text/holes.ts";
import type {
  Action,
  ConnectAction,
  Earlier,
  FileAction,
  FileFilter,
  Provenance,
  RunAction,
  Statement,
} from "./action.ts";
import type { OwnTables } from "./command/syntax.ts";
import { Content, copiedText, putInto } from "./content.ts";
import { fromActions, inheritedVariables, isEnvironmentFile, later } from "./disclosure.ts";
import { joinProvenance, type TracedText } from "./invocation.ts";
import { addressOf, type Address } from "./network/address.ts";
import type { Folders } from "./paths/folders.ts";
import { LINK_HANDLING, linksAmong, type LinkHandling, type Links } from "./paths/links-among.ts";
import { Looks } from "./paths/look-below.ts";
import { absolutePath, isDescriptor, normalisePath, resolvePath } from "./paths/resolve.ts";
import { WrittenFiles } from "./written-files.ts";
import { ScriptTrail } from "./scripts/trail.ts";

export { MAX_DEPTH } from "./shell/limits.ts";
const MAX_LINKS_IN_A_ROW = 2;
const ANALYSIS_BUDGET = 2e9;

export const NOTHING_EARLIER: Earlier = { wrote: false, attempt: undefined, succeeded: undefined, git: undefined };
const TERMINAL = /^\/dev\/(?:tty|stderr|fd\/2)$/;
const SOCKET = /^\/dev\/(tcp|udp)\/([^/]+)(?:\/(.*))?$/;

/**
 * What takes work to find, and so is recorded only if some rule could be about it: what is printed, the packages that a
 * manifest has gained, and the places that packages are fetched from.
 */
export const DETAILS = ["prints", "additions", "fetches"] as const;
export type Detail = (typeof DETAILS)[number];

export interface FileUse {
  readonly owner?: RunAction | undefined;
  readonly possible?: boolean;
  readonly recursive?: boolean;
  readonly filter?: FileFilter | undefined;
  readonly copyOf?: string | undefined;
  readonly option?: string | undefined;
  readonly change?: Change | undefined;
}

/** A run of actions, by their positions in the list, that need not happen in the order in which they were found. */
export interface UnorderedRange {
  readonly start: number;
  readonly end: number;
  /** A `loop` may run any number of times, and what is in the `background` may outlast all that follows it. */
  readonly kind: "together" | "loop" | "background";
}

/** Collects what one call does, and remembers what its earlier commands left for the later ones. */
export class ActionRecorder {
  readonly folders: Folders;
  readonly wrappers: readonly WrapperDescription[];
  tables: OwnTables | undefined;
  readonly actions: Action[];
  readonly budget: Budget;
  readonly written: WrittenFiles;
  /** It is a recorder `forGuesses`. */
  readonly guessing: boolean;
  /** Texts that span several commands: nested scripts and pipelines. A `deny` on `command` reads them too. */
  readonly compoundTexts: string[] = [];
  /** All that reaches the output, a file or a request, or that a command may put anywhere. */
  readonly released: Provenance[];
  details: readonly Detail[] = [];
  pastLimit = false;
  /** Absent until the call runs a script. */
  trail: ScriptTrail | undefined = undefined;
  readonly unorderedRanges: UnorderedRange[];
  /** The agent can type into the running command, unseen. */
  hasOpenInput: boolean;
  /** The files that were read into the shell, any of which may have set a variable whose value is unknown. */
  sourced: Provenance | undefined;
  /** Whether anything but a committed script has sourced a file. */
  isSourcedByCall = false;
  earlier: Earlier;
  private looks: Looks | undefined = undefined;
  private listings: Map<string, LinkHandling> | undefined = undefined;
  private links: Map<string, Links> | undefined = undefined;
  private splits: Set<string> | undefined = undefined;
  private linksFollowed = 0;
  private missing: string | undefined = undefined;

  constructor(folders: Folders, wrappers: readonly WrapperDescription[] = [], guessesFor?: ActionRecorder) {
    this.folders = folders;
    this.wrappers = wrappers;
    this.tables = guessesFor?.tables;
    this.actions = guessesFor?.actions ?? [];
    this.budget = guessesFor?.budget ?? new Budget(ANALYSIS_BUDGET);
    this.written = guessesFor?.written ?? new WrittenFiles(this.budget);
    this.released = guessesFor?.released ?? [];
    this.guessing = guessesFor !== undefined;
    this.unorderedRanges = guessesFor?.unorderedRanges ?? [];
    this.hasOpenInput = guessesFor?.hasOpenInput ?? false;
    this.sourced = guessesFor?.sourced;
    this.earlier = guessesFor?.earlier ?? NOTHING_EARLIER;
  }

  /**
   * A recorder for text that may or may not be a command. It adds its actions to this one's, as only possible, and
   * leaves nothing else behind: no unknown action, no limit passed and no change for later commands.
   */
  forGuesses(): ActionRecorder {
    return new ActionRecorder(this.folders, this.wrappers, this);
  }

  get scripts(): ScriptTrail {
    return (this.trail ??= new ScriptTrail(this.actions));
  }

  /** An absolute, normalised path. Holes stay. A `~` is the caller's to expand. */
  resolve(path: string, cwd: string): string {
    return resolvePath(path, cwd, this.folders.windows);
  }

  unknown(text: string, cause: string, code?: Provenance, faint = false): Action {
    const action: Action = { kind: "unknown", possible: false, text, cause, code: fromActions(code), faint };
    if (!this.guessing) this.actions.push(action);
    return action;
  }

  /** Records a doubt that is too small to ask about, but leaves the call `pass` at best. */
  withholdAllow(text: string, cause: string): void {
    this.unknown(text, cause, undefined, true);
  }

  unreadInput(tool: string, cause: string, faint = false): void {
    this.actions.push({
      kind: "unknown",
      possible: false,
      text: tool,
      cause,
      code: undefined,
      faint,
      isUnreadInput: true,
    });
  }

  typedLater({ words }: RunAction): void {
    if (!this.guessing) this.unreadInput(words.join(" "), "its code is typed later, where no hook sees it");
  }

  /** Notes that the actions from position `start` on may happen in another order. */
  markUnordered(start: number, kind: UnorderedRange["kind"]): void {
    if (this.actions.length - start > (kind === "together" ? 1 : 0))
      this.unorderedRanges.push({ start, end: this.actions.length, kind });
  }

  note(change: Partial<Earlier>): void {
    if (!this.guessing) this.earlier = { ...this.earlier, ...change };
  }

  /** Notes that the files which these actions read may have set any variable. */
  noteSourced(actions: readonly Action[]): void {
    const reads = actions.flatMap((action) => (action.kind === "read" ? { ...action, possible: true } : []));
    this.isSourcedByCall ||= this.trail?.current?.isCommitted !== true;
    if (!this.guessing) this.sourced = joinProvenance(reads, [{ text: ANY, provenance: this.sourced }]);
  }

  /** Records a use of a file. A `list` goes only into its owner's `paths`. */
  file(kind: FileAction["kind"], typed: string, cwd: string, use: FileUse): FileAction {
    this.budget.spend(3500 + (typed.length + cwd.length) * 40);
    const unresolved = throughProc(absolutePath(typed, cwd, this.folders.windows), cwd);
    return this.fileAt(kind, normalisePath(unresolved), unresolved, use);
  }

  /** Records that a file which may be read may also be written. */
  perhapsWritten({ path, unresolved, owner }: FileAction): void {
    this.budget.spend(3500 + unresolved.length * 40);
    this.fileAt("write", path, unresolved, { owner, possible: true });
  }

  private fileAt(kind: FileAction["kind"], path: string, unresolved: string, use: FileUse): FileAction {
    const isNew = kind === "write" && !use.recursive && this.missing === unresolved;
    if (isNew) this.missing = undefined;
    const action: FileAction = {
      kind,
      possible: this.guessing || use.possible === true,
      owner: use.owner,
      path,
      unresolved,
      linked: this.written.linked(path),
      recursive: use.recursive === true,
      filter: use.filter,
      copyOf: use.copyOf,
      option: use.option,
      change: isNew ? "add" : (use.change ?? (kind === "write" ? "edit" : kind === "delete" ? "delete" : undefined)),
      earlier: use.owner?.earlier ?? this.earlier,
    };
    if (isDescriptor(path)) return action;
    use.owner?.paths.push(action);
    if (kind !== "list" || !use.owner) this.actions.push(action);
    if (kind === "write" && !action.possible && !this.earlier.wrote) this.note({ wrote: true });
    if ((kind === "read" || kind === "write") && !action.possible && hasHole(path)) this.throughLinks(action, use);
    return action;
  }

  /** Runs what a test has kept for when a file is missing, so that its first write there loses nothing. */
  whileMissing<Result>(typed: string, cwd: string, run: () => Result): Result {
    const path = absolutePath(typed, cwd, this.folders.windows);
    this.missing = hasHole(path) ? undefined : path;
    try {
      return run();
    } finally {
      this.missing = undefined;
    }
  }

  /** Notes what a program that lists the paths of a shape does with links. The farthest reach holds. */
  listed(shape: string, cwd: string, handling: LinkHandling): void {
    const path = this.resolve(shape, cwd);
    const known = (this.listings ??= new Map<string, LinkHandling>()).get(path) ?? "skips";
    if (LINK_HANDLING.indexOf(handling) >= LINK_HANDLING.indexOf(known)) this.listings.set(path, handling);
  }

  /** A loop splits the same shape many times, and the disk needs one look. */
  isFirstSplit(shape: string): boolean {
    const { size } = (this.splits ??= new Set());
    return this.splits.add(shape).size > size;
  }

  /** The disk's folders, as far as this call has looked into them. */
  looksAt(files: FileView): Looks {
    return (this.looks ??= new Looks(files));
  }

  /** A shape says where its paths seem to be, so each link among them is a use of its own. */
  private throughLinks({ kind, path }: FileAction, use: FileUse): void {
    const { files } = this.folders;
    if (!files || hasOpenHole(path)) return;
    if (this.linksFollowed >= MAX_LINKS_IN_A_ROW) return this.unfinishedLook(path);
    const handling = this.listings?.get(path) ?? (this.linksFollowed > 0 ? "follows" : "lists");
    const key = `${handling} ${path}`;
    this.links ??= new Map();
    const found = this.links.get(key) ?? linksAmong(path, handling, this.folders, this.looksAt(files));
    if (!this.links.has(key)) this.budget.spend(200_000);
    this.links.set(key, found);
    this.linksFollowed++;
    try {
      for (const link of found.paths) this.file(kind, link, "/", use);
    } finally {
      this.linksFollowed--;
    }
    if (!found.isComplete) this.unfinishedLook(path);
  }

  unfinishedLook(path: string): void {
    this.withholdAllow(path, "not all of its files could be looked at, and one may be a link");
  }

  connect(address: Address, method: string | undefined, owner: RunAction | undefined, possible = false): ConnectAction {
    const action: ConnectAction = {
      kind: "connect",
      possible: possible || this.guessing,
      owner,
      address,
      method,
      data: undefined,
    };
    this.actions.push(action);
    return action;
  }

  query(statement: Statement, owner: RunAction | undefined): void {
    this.budget.spend(3500);
    this.actions.push({ kind: "query", possible: this.guessing, owner, ...statement });
  }

  /** Notes the text that a write puts in its file, for rules on `content` and for the call's later commands. */
  put(write: FileAction, data: TracedText, append: boolean, source = data): void {
    const { files } = this.folders;
    const earlier = append ? this.written.contentOf(write.path)?.text : undefined;
    write.content = new Content(() => putInto(write.path, copiedText(source, files), append, files, earlier));
    write.data = data.provenance;
    this.store(write.path, data, append);
  }

  store(path: string, content: TracedText, append: boolean): void {
    if (this.guessing || path === "/dev/null") return;
    if (TERMINAL.test(path)) this.print(content.provenance);
    else if (content.provenance && !isDescriptor(path)) this.released.push(content.provenance);
    this.written.store(path, content, append);
  }

  /** Notes that data reaches the call's output. */
  print(data: Provenance | undefined): void {
    if (this.guessing || !data) return;
    this.released.push(data);
    if (!this.details.includes("prints")) return;
    const owner = data.actions.find((action) => action.kind === "run");
    this.actions.push({ kind: "print", possible: false, owner, data });
  }

  /** The provenance of what a read gives. */
  contentOf(read: FileAction, written?: TracedText): Provenance {
    const content = joinProvenance(isDescriptor(read.path) ? [] : [read], [written]);
    if (!isEnvironmentFile(read)) return content;
    return { ...content, holds: later(({ actions }) => actions.push(read, ...inheritedVariables(this.folders.files))) };
  }

  link(path: string, target: string): void {
    if (!this.guessing) this.written.link(path, target);
  }

  /** Records `< target` and returns what would be read. */
  redirectIn(target: TracedText, cwd: string): TracedText {
    const socket = this.socket(target);
    if (socket) return { text: ANY, provenance: { actions: [socket], inputs: [] } };
    const action = this.file("read", target.text, cwd, {});
    if (action.path === "/dev/null") return { text: "" };
    const content = this.written.dataIn(action.path);
    return {
      text: content?.text ?? ANY,
      provenance: this.contentOf(action, content),
    };
  }

  /** Records `> target` or `>> target`, and what the file then holds. */
  redirectOut(target: TracedText, cwd: string, content: TracedText, append: boolean): void {
    const socket = this.socket(target);
    if (socket) this.released.push((socket.data = joinProvenance([], [content, target])));
    else this.put(this.file("write", target.text, cwd, { change: changeOfRedirect(content, append) }), content, append);
  }

  private socket(target: TracedText): ConnectAction | undefined {
    const parts = SOCKET.exec(target.text);
    if (!parts) return undefined;
    return this.connect(addressOf(parts[2] ?? ANY, parts[1] ?? "tcp", parts[3] ?? ANY), undefined, undefined);
  }
}

/** Several lines that the call spells out, as in a here-document, are the shell's way to do what `Write` does. */
function changeOfRedirect({ text }: TracedText, append: boolean): Change {
  return append ? "add" : text.trimEnd().includes("\n") && !text.startsWith(ANY) ? "rewrite" : "replace";
}

/** `/proc/self/root` and `/proc/self/cwd` are other names for folders that are known. */
function throughProc(path: string, cwd: string): string {
  if (!path.includes("/proc/")) return path;
  const parts = /^\/proc\/[^/]+\/(root|cwd)(?=\/|$)(.*)/s.exec(path.replace(/\/(?:\.?\/)+/g, "/"));
  return parts ? throughProc(`${parts[1] === "cwd" ? cwd : ""}/${parts[2] ?? ""}`, ANY) : path;
}
