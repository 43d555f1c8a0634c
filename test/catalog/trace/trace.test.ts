import { describe, expect, it } from "vitest";
import { wordsOf } from "../../../src/catalog/table.ts";
import { compile } from "../../../src/index.ts";
import { shell } from "../../support/calls.ts";
import { PLACES, PROJECT } from "../../support/decide.ts";
import { optionsIn } from "./help-options.ts";
import { LARGE_ASKED_FOR_VERSION, LARGE_SUBJECTS, PROJECT_SETTINGS } from "./large/subjects.ts";
import { unpredicted } from "./predicted.ts";
import { ASKED_FOR_VERSION, FILES, OTHER, SUBJECTS, type Subject } from "./subjects.ts";
import { LARGE, trace, type Files } from "./tracer.ts";

const VALUE = `${OTHER}/value`;
/** The file names another, which shows the options that take a list of files. */
const AS_FILE = { [VALUE]: `${OTHER}/named.txt` };
const AS_FOLDER = { [`${VALUE}/kept.txt`]: "a 6\n" };

async function invocationsOf({ command, help, more = [], only, skip, files }: Subject): Promise<[string, Files][]> {
  const found = [command.replace("%", ""), ...more].map((typed): [string, Files] => [typed, AS_FILE]);
  if (help === false) return found;
  const { output } = await trace(help ?? command.replace(/%.*/, "--help"), { ...FILES, ...files });
  const options = optionsIn(output);
  if (options.length === 0 && more.length === 0)
    throw new Error(`The help of \`${command}\` shows no option:\n${output}`);
  for (const { name, joiner, heading, line } of options) {
    if (skip?.test(name) || (only && !(joiner && only.test(heading)))) continue;
    const typed = (value: string) => command.replace("%", joiner ? name + joiner + value : name);
    found.push([typed(VALUE), AS_FILE]);
    if (joiner && /dir|folder|path|root|prefix|top-level/i.test(only ? heading : line))
      found.push([typed(VALUE), AS_FOLDER]);
    if (joiner && /url|proxy|registry|index/i.test(heading)) found.push([typed("http://127.0.0.1:9/a"), AS_FILE]);
  }
  return found;
}

describe.concurrent("the predicted actions hold all that is done by", () => {
  it.for((LARGE ? LARGE_SUBJECTS : SUBJECTS).map((subject) => [subject.command, subject] as const))(
    "%s",
    async ([, subject], { annotate, expect }) => {
      const invocations = await invocationsOf(subject);
      const prepared = subject.prepare ? (await trace(subject.prepare, FILES, true)).written : {};
      const missed: string[] = [];
      for (const [command, value] of invocations) {
        const files = { ...FILES, ...prepared, ...subject.files, ...value };
        const effects = unpredicted(command, (await trace(command, files)).effects, subject, files);
        if (effects.length > 0) missed.push(`${command}: ${effects.slice(0, 3).join(", ")}`);
      }
      await annotate(`${invocations.length} invocations`);
      expect(missed.length, missed.join("\n")).toBe(0);
    },
  );
});

describe.concurrent("asking for the version or help does no more, with", () => {
  const pack = compile('use "perm:read-only"');
  const programs = Object.entries(LARGE ? LARGE_ASKED_FOR_VERSION : ASKED_FOR_VERSION).flatMap(([options, names]) =>
    wordsOf(names).map((name) => [name, wordsOf(options).map((option) => `${name} ${option}`)] as const),
  );
  const files = LARGE ? { ...FILES, ...PROJECT_SETTINGS } : FILES;
  // Many of the large suite's programs from npm need a later Node than the tests do.
  const start = LARGE ? `PATH=${LARGE}/node/bin:$PATH ` : "";
  it.for(programs)("%s", async ([, commands], { annotate, expect }) => {
    const allowed = commands.filter((command) => pack.decide(shell(command), PLACES).verdict === "allow");
    expect(allowed).not.toEqual([]);
    for (const command of allowed) {
      const { effects } = await trace(start + command, files);
      const more = effects.filter(({ kind, target }) => kind !== "read" || target !== `${PROJECT}/package.json`);
      expect(unpredicted(command, more, { command }, files), command).toEqual([]);
    }
    await annotate(`${allowed.length} invocations`);
  });
});

describe("the check", () => {
  const missedAs = async (claimed: string, command: string) =>
    unpredicted(claimed, (await trace(command, FILES)).effects, { command }, FILES);

  it.each([
    ["cat a.txt", "cat a.txt b.txt", `read ${PROJECT}/b.txt`],
    ["sort a.txt", "sort -o b.txt a.txt", `write ${PROJECT}/b.txt`],
    ["cat a.txt", "chmod 600 a.txt", `write ${PROJECT}/a.txt`],
    ["touch a.txt", "rm a.txt", `delete ${PROJECT}/a.txt`],
    ["true", "touch /outside", "write /outside"],
    ["true", "echo >/dev/tcp/127.0.0.1/9", "connect 127.0.0.1:9"],
  ])("fails when the actions of `%s` stand for `%s`", async (claimed, command, effect) => {
    expect(await missedAs(claimed, command)).toEqual([effect]);
    expect(await missedAs(command, command)).toEqual([]);
  });

  it("fails when a program is not installed", async () => {
    await expect(trace("no-such-program", FILES)).rejects.toThrow("could not be traced");
  });

  it("runs where the only network is loopback", async () => {
    expect((await trace("cat /proc/net/route", FILES)).output.trim().split("\n").slice(1)).toEqual([]);
  });

  it("finds options and their values in a real help", async () => {
    const options = optionsIn((await trace("sort --help", FILES)).output);
    const joiners = Object.fromEntries(options.map(({ name, joiner }) => [name, joiner ?? "none"]));
    expect(joiners).toMatchObject({ "-o": " ", "--output": "=", "-r": "none", "--reverse": "none" });
  });
});
