import { relative } from "node:path";
import { wordsOf } from "../../../src/catalog/table.ts";
import { compile } from "../../../src/index.ts";
import { shell } from "../../support/calls.ts";
import { diskOf, HOME, PLACES, PROJECT } from "../../support/decide.ts";
import { OTHER, type Subject } from "./subjects.ts";
import { REGISTRY, type Effect, type Files } from "./tracer.ts";

type Exemption = (effect: Effect, subject: Subject) => boolean;

/** What programs keep for themselves in the home: caches, logs and counters, and the empty settings of a first start. */
const OWN_STATE = wordsOf(`.cache/ .local/state/ .config/go/telemetry/ .local/share/virtualenv/ .gnupg/pubring.kbx
  .config/composer/.htaccess .local/share/composer/.htaccess .config/hatch/config.toml .cargo/.global-cache
  .cargo/.package-cache .npm/_logs/ .local/share/pnpm/store/ .dotnet/ .local/share/NuGet/ .dart-tool/ .dartServer/
  .gradle/caches/ .gradle/daemon/ .gradle/native/ .gradle/notifications/ .sbt/boot/ .sbt/1.0/java9-rt-ext
  .config/prisma-nodejs/commands.json .java/.userPrefs/`);

/** All that a program may do without an action for it. */
const NOT_COUNTED: Record<string, Exemption> = {
  "A cache beside the installed program": ({ target }) =>
    /^\/var\/cache\/|^\/opt\/.*\/(__pycache__|\.cache)\b|\/lib\/(dotnet\/metadata|node_modules\/\.cache)$/.test(target),
  "Reading its own settings, under a dotted name in the home": ({ kind, target }) =>
    kind === "read" && target.startsWith(`${HOME}/.`),
  "Its own caches and logs in the home": ({ target }) =>
    OWN_STATE.some((start) => target.startsWith(`${HOME}/${start}`)),
  "Python's and pytest's caches, beside a file that an action names": ({ kind, target }) =>
    kind === "write" && /\/(__pycache__|\.pytest_cache)\//.test(target),
  "Asking the resolver for the names of the addresses that it lists": ({ target }, { namesAddresses }) =>
    namesAddresses === true && target.endsWith(":53"),
  "Talking to a worker that it started, on a port that the kernel picked": ({ target }, { startsWorker }) =>
    startsWorker === true && /^127\.0\.0\.1:\d{5}$/.test(target),
  "A build tool or test runner reading the project, whose code it runs": ({ kind, target }, { loadsProject }) =>
    kind === "read" && loadsProject === true && target.startsWith(`${PROJECT}/`),
  "What its row names as its own: the usual outputs and caches in the project": ({ target }, { own }) =>
    target.startsWith(`${PROJECT}/`) && own?.test(relative(PROJECT, target)) === true,
  "The files of the project that git changes unnamed, to match a commit, the index or a stash": (
    { target },
    { checksOut },
  ) => checksOut === true && target.startsWith(`${PROJECT}/`),
  "Asking its default registry or server": ({ kind, target }) => kind === "connect" && target === REGISTRY,
};
// Nor does the tracer report reads outside the home, folders that are listed or made, files in /tmp, or files that are
// gone again by the end.

const ANYTHING = compile("default allow");
const policies = new Map<string, ReturnType<typeof compile>>();

/** What the command did that a `deny` on just that would not have stopped. */
export function unpredicted(command: string, effects: readonly Effect[], subject: Subject, files: Files): string[] {
  const disk = diskOf(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, String(content)])));
  const verdictDenying = (rule: string): string | undefined => {
    if (!policies.has(rule)) policies.set(rule, compile(`default allow deny ${rule}`));
    return policies.get(rule)?.decide(shell(command), { ...PLACES, files: disk }).verdict;
  };
  const stops = (rule: string): boolean => /deny|ask/.test(verdictDenying(rule) ?? "");
  // Of the sources below a folder a formatter may read only some, so a rule on one withholds the `allow`.
  const isSource = (target: string): boolean =>
    verdictDenying(`read where path == ${JSON.stringify(target)}`) === "pass" &&
    ANYTHING.decide(shell(command), { ...PLACES, files: disk }).verdict === "allow";
  // A guess from an unexplained word meets only the rules that name the file, so it will not do for a change.
  const isKnownChange = (target: string): boolean =>
    ANYTHING.decide(shell(command), { ...PLACES, files: disk }).actions.some(
      ({ kind, text }) =>
        kind === "unknown" ||
        (/write|delete/.test(kind) &&
          (/[…*]/.test(text) || !relative(text.replace("/...", ""), target).startsWith(".."))),
    );
  const isPredicted = ({ kind, target }: Effect): boolean => {
    // No name resolves in the sandbox, so the look-up is all that shows of a connection to a named host.
    if (kind === "connect" && target.endsWith(":53")) return stops("connect");
    if (kind === "connect") return stops(`connect where host == "${target.replace(/:\d+$/, "")}"`);
    if (stops(`${kind} where path == ${JSON.stringify(target)}`)) return kind === "read" || isKnownChange(target);
    if (kind === "read" && isSource(target)) return true;
    // A program that is sent to another folder keeps its own files there.
    if (target.startsWith(`${OTHER}/value/`) && subject.own?.test(relative(`${OTHER}/value`, target)))
      return stops(`run where cwd == "${OTHER}/value"`) || stops(`write where path == "${OTHER}/value"`);
    // The role `list` is for settings that an option names, which the program uses without showing them.
    return kind === "read" && target.startsWith(`${OTHER}/value`) && stops(`run where any paths == "${OTHER}/value"`);
  };
  const counted = effects.filter((effect) => !Object.values(NOT_COUNTED).some((exempts) => exempts(effect, subject)));
  const missed = counted.filter((effect) => !isPredicted(effect));
  return [...new Set(missed.map(({ kind, target }) => `${kind} ${target}`))].sort();
}
