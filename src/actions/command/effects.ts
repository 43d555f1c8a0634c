import type { Role } from "../../catalog/table.ts";
import { isHarmlessVariable } from "../../catalog/variables.ts";
import { ANY, hasOpenHole, WORDS } from "../../text/holes.ts";
import type { ConnectAction, FileFilter, Provenance, RunAction } from "../action.ts";
import { fromActions, NOTHING, type Holdings } from "../disclosure.ts";
import { byBlock } from "../environment.ts";
import { joinProvenance, type Invocation, type LaunchContext, type TracedText } from "../invocation.ts";
import { recordInstalls } from "../packages/installs.ts";
import type { ActionRecorder } from "../recorder.ts";
import { recordCode } from "./code.ts";
import { recordConnections } from "./connections.ts";
import { printsContainerVariables } from "./credentials.ts";
import { recordFiles } from "./files.ts";
import { guessFrom } from "./guesses.ts";
import { recordLaunches } from "./launch.ts";
import type { ProgramModule } from "./modules.ts";
import { printedBy } from "./printed.ts";
import { noteSwitch } from "./target.ts";
import { recordUnexplained } from "./unexplained.ts";
import { usesOf, type Use } from "./uses.ts";
import { windowsUses } from "./windows-uses.ts";
import { followTask } from "../scripts/tasks.ts";
import { inOtherEffects, inRequest, inResult } from "./passed-on.ts";

const NO_USES: readonly Use[] = [];

const blockProvenances = byBlock((block): TracedText => {
  const provenance = joinProvenance([], [...block.values()]);
  return { text: ANY, provenance: provenance.inputs.length > 1 ? provenance : provenance.inputs[0] };
});

/** Not `/dev/null`, and not whatever the command happens to inherit. */
function isPiped(stdin: TracedText | undefined): boolean {
  return stdin?.provenance?.actions.some(({ kind }) => kind === "run") === true;
}

function setsRiskyVariable({ value }: Use): boolean {
  const [name = "", ...text] = value.text.split("=");
  return !isHarmlessVariable(name, text.join("="));
}

/** Works out, from its table, what one command does. */
export class Effects {
  readonly action: RunAction;
  readonly invocation: Invocation;
  readonly recorder: ActionRecorder;
  readonly module: ProgramModule | undefined;
  uses: readonly Use[];
  /** All that the command gets to see: it may pass any of it on. */
  readonly provenance: Provenance & Holdings;
  /** What the call has put in the files that it reads. */
  readonly contents: TracedText[] = [];
  /** The files that were read into the shell before it. */
  readonly sourced: Provenance | undefined;
  /** What the commands that it starts print. */
  readonly relayed: TracedText[] = [];
  /** It writes, runs code, or takes something that its table does not vouch for. */
  doesMore: boolean;
  /** The code that it is given is proved to do nothing but read. */
  codeOnlyReads = false;
  /** The files of code in a general language that it was followed into. */
  codeFiles: { readonly text: string; readonly isSettled: boolean }[] | undefined = undefined;
  /** Which files its recursive reads look at, once one has needed it. */
  filter: FileFilter | undefined = undefined;
  /** What it passes on to the commands that it starts, once one has needed it. */
  variables: LaunchContext["env"] | undefined = undefined;
  /** Values that its table says nothing about. */
  readonly leftOver: readonly TracedText[];

  constructor(action: RunAction, invocation: Invocation, recorder: ActionRecorder) {
    const { uses, leftOver, unsafe } = usesOf(action.line, invocation.env, isPiped(invocation.stdin));
    this.action = action;
    this.invocation = invocation;
    this.recorder = recorder;
    this.module = invocation.analysers.programs.get(action.usualName);
    this.uses = uses;
    this.leftOver = leftOver;
    this.doesMore = unsafe || action.line.unlisted;
    action.provenance = this.provenance = { actions: [action], inputs: [], holds: inResult(this) };
    this.sourced = recorder.sourced;
    this.absorb(invocation.stdin);
    const { words, env } = invocation;
    for (let at = 0; at < words.length; at++) this.absorb(words[at]);
    if (env.size > 0) for (const block of blockProvenances(env)) this.absorb(block);
    if (recorder.sourced && (action.words.some(hasOpenHole) || action.line.table.showsVariables)) {
      this.provenance.inputs.push(recorder.sourced);
    }
  }

  /** Records it all, and returns what the command prints. */
  record(): TracedText {
    const { action, recorder } = this;
    const { line } = action;
    if (this.uses.length > 0) this.changeFolder();
    if (line.table.syntax === "slash") this.uses = windowsUses(this);
    this.uses = this.module?.uses?.(this) ?? this.uses;
    const contents = this.uses.length > 0 ? recordFiles(this) : [];
    recordConnections(this);
    recordCode(this);
    recordLaunches(this);
    followTask(this);
    this.module?.record?.(this);
    if (this.leftOver.length > 0) guessFrom(this, this.leftOver);
    recordUnexplained(this);

    this.doesMore ||= line.rest.length === 0 && this.withRole("env").some(setsRiskyVariable);
    const { readonly, wraps } = line.table;
    const surplus = line.operands.length > line.subcommands && this.leftOver.length > 0;
    if ((readonly || this.codeOnlyReads) && !this.doesMore && !surplus && !printsContainerVariables(action))
      action.readonly = line.open && readonly !== "always" ? undefined : true;
    recordInstalls(action, recorder);
    noteSwitch(action, recorder);
    // A word that splits could shift the inner command, or bring options of its own.
    if (line.rest.length > 0 && line.args.slice(0, -line.rest.length).some((word) => word.text.includes(WORDS))) {
      recorder.unknown(action.words.join(" "), "the command that it starts depends on a word known only at run time");
    }
    action.transparent &&= wraps === "transparent" && !line.unlisted && !line.flags.some((flag) => flag.option?.unsafe);
    // `"$(cat <<'EOF' …)"` is only a way to write text.
    const { stdin, depth } = this.invocation;
    const isText = stdin !== undefined && !fromActions(stdin.provenance) && depth > 0 && line.args.length === 0;
    action.transparent ||= isText && line.table.prints?.kind === "input";
    if (action.readonly === false)
      recorder.released.push({ actions: NOTHING.actions, inputs: NOTHING.inputs, holds: inOtherEffects(this) });
    return { text: printedBy(this, contents) ?? ANY, provenance: this.provenance };
  }

  private changeFolder(): void {
    const { action, recorder } = this;
    for (const { value } of this.withRole("cwd")) {
      // Whatever it goes on to do, it does to what is there.
      if (hasOpenHole(value.text)) recorder.withholdAllow(value.text, "its folder is known only at run time");
      else recorder.file("read", value.text, action.cwd, { owner: action });
      action.cwd = recorder.resolve(value.text, action.cwd);
    }
  }

  withRole(role: Role): readonly Use[] {
    const { uses } = this;
    let found: Use[] | undefined;
    for (let at = 0; at < uses.length; at++) {
      const use = uses[at] as Use;
      if (use.roles.includes(role)) (found ??= []).push(use);
    }
    return found ?? NO_USES;
  }

  absorb(value: TracedText | undefined): void {
    if (value?.provenance) this.provenance.inputs.push(value.provenance);
  }

  /** Takes in what the call has put in a file that the command reads. */
  absorbContent(content: TracedText | undefined): void {
    this.absorb(content);
    if (content) this.contents.push(content);
  }

  /** Gives a connection its data. */
  send(connection: ConnectAction, data: Provenance | undefined): void {
    connection.data = data && { ...data, holds: inRequest(this, connection.address.host) };
    if (connection.data) this.recorder.released.push(connection.data);
    this.provenance.actions.push(connection);
  }
}
