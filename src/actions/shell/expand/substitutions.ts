import { ANY } from "../../../text/holes.ts";
import { joinProvenance, type TracedText } from "../../invocation.ts";
import type { Command, CommandExpansionPart, ParsedScript, ProcessSubstitutionPart } from "../parse.ts";
import { withRedirects } from "../run/redirects.ts";
import { runParsed } from "../run/script.ts";
import { inSubshell } from "../run/subshell.ts";
import { Channel, channelOf } from "../state/channel.ts";
import { currentFolder } from "../state/read.ts";
import type { Shell } from "../state/shell.ts";
import { UNKNOWN, withText } from "../values.ts";

type Substitution = CommandExpansionPart | ProcessSubstitutionPart;

export function substituteCommand(shell: Shell, part: CommandExpansionPart): TracedText {
  if (part.text.startsWith("${")) shell.unknown(part.text, "it runs commands inside a parameter expansion");
  // Bash first reads `$((` as arithmetic, where quotes protect nothing.
  if (part.text.startsWith("$((") && part.text.includes("$'"))
    shell.unknown(part.text, "it may be arithmetic or commands");
  const output = outputOf(shell, part);
  shell.budget.spend(2 * output.text.length);
  const text = output.text.replaceAll("\0", "");
  let end = text.length;
  // Unknown output at the end may be empty, and then the line breaks before it go too.
  while (text[end - 1] === "\n" || text[end - 1] === ANY) end--;
  const trimmed = text.slice(0, end) + (text.includes(ANY, end) ? ANY : "");
  if (!part.text.startsWith("`")) return withText(output, trimmed);
  return { text: trimmed, provenance: { ...joinProvenance([], [output]), backticks: true } };
}

/** Returns the word that stands for the pipe. */
export function substituteProcess(shell: Shell, part: ProcessSubstitutionPart): string {
  const path = `/dev/fd/${shell.nextDescriptor++}`;
  const pipes = (shell.pipes ??= new Map<string, Channel>());
  if (part.operator === "<") {
    const output = outputOf(shell, part);
    shell.recorder.redirectOut({ text: path }, currentFolder(shell), output, false);
    pipes.set(path, channelOf(shell, output));
    return path;
  }
  const pipe = new Channel(shell);
  const { state, source } = shell;
  // A redirect to this pipe does not hold for the command inside it.
  const stdout = shell.descriptors.get(1);
  pipes.set(path, pipe);
  shell.waiting.push(() => {
    const written = pipe.written();
    const stdin = written.text === "" ? UNKNOWN : written;
    inSubshell(shell, channelOf(shell, stdin), stdout, () => {
      shell.state = state;
      shell.source = source;
      shell.doubt++;
      runSubstitution(shell, part);
    });
  });
  return path;
}

function outputOf(shell: Shell, part: Substitution): TracedText {
  // Where the shell may be in several folders, choosing one before the output opens keeps the output exact.
  currentFolder(shell);
  const stdout = new Channel(shell);
  inSubshell(shell, undefined, stdout, () => runSubstitution(shell, part));
  return stdout.written();
}

function runSubstitution(shell: Shell, part: Substitution): void {
  shell.budget.spend(1000 + 4 * part.text.length);
  const entered = shell.descend();
  const script = entered ? part.script : undefined;
  const reading = script && onlyRedirect(script);
  if (reading) {
    withRedirects(shell, reading.redirects, () => {
      shell.descriptors.get(1)?.write(shell.descriptors.get(0)?.remainder() ?? UNKNOWN);
      return shell.state;
    });
  } else if (script) runParsed(shell, script, script.source ?? shell.source);
  else {
    if (entered) shell.unknown(part.text, "a substitution cannot be parsed");
    shell.descriptors.get(1)?.write(UNKNOWN);
  }
  if (entered) shell.depth--;
}

/** The command of `$(< file)`, which gives the file's content. */
function onlyRedirect({ commands, errors, source }: ParsedScript): Command | undefined {
  const command = commands.length === 1 && !errors?.length && source === undefined ? commands[0]?.command : undefined;
  if (command?.type !== "Command" || command.name || command.prefix.length + command.suffix.length !== 1)
    return undefined;
  const [redirect] = command.redirects;
  return redirect?.operator === "<" && !redirect.descriptor ? command : undefined;
}
