// Turns a model into calls to try on the real engine. A model in which a write has the path `/a/.env` becomes a `Write`
// of that file, or `touch /a/.env` and `> /a/.env` in a shell.
import { leastInput, TOOLS } from "../../catalog/tools.ts";
import { FIXED_PLACES } from "../../engine/run-tests.ts";
import { isToolName } from "../../engine/selectors.ts";
import { ACTION_KINDS, isActionKind, type ActionKind } from "../../program/action-kinds.ts";
import type { Budget } from "../../program/budget.ts";
import type { Identity } from "../../program/call.ts";
import { givenValues, isOn } from "../../program/fields.ts";
import { isRecord } from "../../text/json.ts";
import { quoted } from "../../text/quoting.ts";
import type { Witness } from "./answer.ts";
import { TOOL } from "./fields.ts";
import type { Language } from "./languages.ts";
import type { ModelledAction } from "./place.ts";
import type { Scenario } from "./scenario.ts";
import type { Model } from "./search.ts";
import { shortestText } from "./values.ts";

type Data = Record<string, unknown>;

const DESTROYING = ["terraform destroy", "docker volume prune", "kubectl delete pod a", "aws s3 rb s3://a"];
const INSTALLING = ["npm install", "pip install", "cargo add", "brew install"];
const STATEMENTS = [
  "select * from a",
  "delete from a",
  "delete from a where b = 1",
  "drop table a",
  "update a set b = 1",
  "insert into a values (1)",
  "truncate a",
  "a",
];
/** Beside its example: a redirect, which no command's `allow` covers, and a recursive command. */
const OTHER_COMMANDS: Partial<Record<ActionKind, readonly string[]>> = {
  read: ["<", "grep -r a"],
  write: [">"],
  delete: ["rm -r"],
};

function put(root: Data, [key = "", ...rest]: readonly string[], value: unknown): void {
  if (key === "__proto__" || value === undefined) return;
  if (rest.length === 0) root[key] = isRecord(value) && isRecord(root[key]) ? root[key] : value;
  else if (isRecord((root[key] ??= {}))) put(root[key], rest, value);
}

/** Reads a model as a call. It is only a candidate: opaque claims are hinted at, not guaranteed. */
class ModelReader {
  private readonly model: Model;
  private readonly budget: Budget;

  constructor(model: Model, budget: Budget) {
    this.model = model;
    this.budget = budget;
  }

  get(key: string): string | undefined {
    return this.model.values.get(key) as string | undefined;
  }

  hinted(about: string): string | undefined {
    const languages = new Set(this.model.hints.flatMap((hint) => (hint.about === about ? (hint.language ?? []) : [])));
    const demands = [...languages].map((language): [Language, boolean] => [language, true]);
    return demands.length > 0 ? shortestText(demands, this.budget) : undefined;
  }

  /** The call's fields, facts and context, by their names. */
  fields(): Data {
    const data: Data = {};
    const keys = [...this.model.values.keys()].flatMap((key) => /^(?:type|text) (\[.*)/s.exec(key)?.[1] ?? []);
    for (const key of new Set(keys.sort((a, b) => a.length - b.length))) {
      const field = JSON.parse(key) as string[];
      const type = this.model.values.get(`type ${key}`) ?? (field[0] === "server" ? "text" : "absent");
      put(data, field[0] === "fact" ? field.slice(0, 2) : field, this.value(key, type));
    }
    return data;
  }

  private value(key: string, type: unknown): unknown {
    if (type === "text") return this.get(`as-path ${key}`) ?? this.hinted(key) ?? this.get(`text ${key}`) ?? "";
    if (type === "number") return this.model.values.get(`number ${key}`) ?? 0;
    if (type === "object") return {};
    if (type !== "list") return type === "absent" ? undefined : type === "unknown" ? null : type;
    const items = this.model.hints.filter(({ about }) => about === key);
    return [
      ...new Set(
        items.map(({ language, value }) => (language ? shortestText([[language, true]], this.budget) : value) ?? ""),
      ),
    ];
  }

  /** What git or the environment would have to say of an action. A truth that no claim asks for is false. */
  assumed({ id, kind }: ModelledAction): Data {
    return givenValues((name) => {
      if (!isOn(name, kind)) return undefined;
      const hint = this.model.hints.find(({ about }) => about === `${name} ${id}`);
      return hint?.language ? this.hinted(hint.about) : (hint?.value ?? (kind === "run" ? undefined : false));
    }).assumed;
  }

  path(id: string): string {
    return this.get(`path ${id}`) ?? this.get(`near ${id}`) ?? `${FIXED_PLACES.project}/a`;
  }

  url(id: string): string {
    const part = (name: string): string | undefined => this.get(`text ${JSON.stringify([id, name])}`);
    const port = this.get(`number ${JSON.stringify([id, "port"])}`);
    const built = `${part("scheme") || "https"}://${part("host") ?? "example.com"}${port === undefined ? "" : `:${port}`}/`;
    return this.hinted(`url ${id}`) ?? part("url") ?? built;
  }

  private words(id: string): string[] {
    const hints = (about: string): (readonly string[])[] =>
      this.model.hints.flatMap((hint) => (hint.about === about && hint.words ? [hint.words] : []));
    const [longest] = hints(`run ${id}`).sort((a, b) => b.length - a.length);
    const flags = new Map(hints(`flag ${id}`).map((words) => [words[0]?.trim(), words]));
    const start = longest ?? [this.get(`program ${id}`) || "true"];
    const argument = this.hinted(`args ${id}`);
    return [
      ...start,
      ...[...flags.values()]
        .flat()
        .map((word) => word.trim())
        .filter((word) => !start.includes(word)),
      ...(argument ? [argument] : []),
    ];
  }

  /** Shell commands that may have the action. */
  commands({ id, kind }: ModelledAction): string[] {
    const run = (of: string): string =>
      this.words(of)
        .map((word) => quoted(word.replaceAll("*", "a")))
        .join(" ");
    if (kind === "query") return STATEMENTS.map((sql) => `${ACTION_KINDS.query.example.command} ${quoted(sql)}`);
    if (kind === "install") {
      // Each claim's own name is tried, since a registry may take two spellings for one.
      const named = this.model.hints.flatMap(({ about, language }) =>
        about === `package ${id}` && language ? (shortestText([[language, true]], this.budget) ?? []) : [],
      );
      const names = new Set([...named, "a"].map((name) => quoted(name.replaceAll("*", "a").replace(/\/$/, "/a"))));
      return [...names].flatMap((name) => [...INSTALLING, run("owner")].map((start) => `${start} ${name}`));
    }
    if (isActionKind(kind) && kind !== "run") {
      const operand = isOn("path", kind) ? quoted(this.path(id)) : isOn("url", kind) ? quoted(this.url(id)) : "a";
      const starts = [ACTION_KINDS[kind].example.command, ...(OTHER_COMMANDS[kind] ?? []), run("owner")];
      return starts.map((start) => `${start} ${operand}`);
    }
    if (kind === "unknown") return ["$A"];
    const texts = [
      this.hinted(`command ${id}`),
      this.get(`spelling ${id}`),
      this.get(`text ${JSON.stringify([id, "command"])}`),
    ];
    const given = texts.flatMap((text) => text || []);
    return [
      ...given,
      run(id),
      ...given.flatMap((text) => [`${run(id)} ${text}`, `${texts[0] ?? ""} ${text}`]),
      `${run(id)} a`,
      ...(this.model.values.get(`type ${JSON.stringify([id, "destroys"])}`) === true ? DESTROYING : []),
    ];
  }
}

/** Calls that may be what a model describes. `roles` are the actions that it speaks of, the focus first. */
export function* candidates(
  model: Model,
  scenario: Scenario,
  roles: readonly [ModelledAction, ...ModelledAction[]],
  now: number | undefined,
  budget: Budget,
  caller: Identity,
): Iterable<Witness> {
  const reader = new ModelReader(model, budget);
  const [focus, other] = roles;
  const tool = scenario.tool ?? reader.get("tool") ?? String(TOOL.usual);
  const { main = "", does } = TOOLS.get(tool) ?? {};
  const own = scenario.shell
    ? reader.commands(focus)
    : [focus.kind === "connect" ? reader.url("focus") : reader.path("focus")];
  const texts =
    other && scenario.shell ? own.flatMap((first) => reader.commands(other).map((next) => `${first}; ${next}`)) : own;
  const verb = scenario.shell ? "runs" : isActionKind(focus.kind) && ACTION_KINDS[focus.kind].verb;
  const description = scenario.descriptions.find((one) => isToolName(one.tool, tool) && one.does === verb);
  const field = does ? [main] : (description?.field ?? (roles.some(({ form }) => form) ? ["path"] : []));
  const server = /^mcp__(.+?)__/.exec(tool)?.[1];
  for (const text of [...texts, undefined]) {
    const fields = reader.fields();
    const { input = {}, fact: facts, server: named, hints } = fields;
    const given = givenValues((name) => (name === "server" ? undefined : fields[name]));
    if (field.length > 0) put(input as Data, field, text);
    if (tool === "Write") put(input as Data, ["content"], reader.hinted("content focus"));
    const some = (data: Data): Data =>
      Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined && value !== null));
    const unclaimed = Object.fromEntries(Object.entries(caller).filter(([name]) => !(name in fields)));
    const context = {
      ...scenario.world.folders,
      ...unclaimed,
      canAsk: true,
      ...some({ now, facts }),
      ...given.context,
    };
    const servers = named === undefined && server === undefined ? [undefined] : [undefined, named ?? server];
    // No call can say what git or the environment would, so where it does not do alone, that is assumed.
    const assumed = { ...given.assumed, ...reader.assumed(focus) };
    const contexts = Object.keys(assumed).length > 0 ? [context, { ...context, assumed }] : [context];
    yield* contexts.flatMap((context) =>
      servers.map((one) => ({
        call: {
          tool,
          input: { ...leastInput(tool), ...(input as Data) },
          ...some({ server: one, hints }),
          ...given.call,
        },
        context,
      })),
    );
  }
}
