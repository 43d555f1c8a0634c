import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compile, Policy, type Program } from "../../src/index.ts";
import { casesOf, richCasesOf } from "./reference/arbitrary-calls.ts";
import { RULES, type Topic } from "./reference/arbitrary-policies.ts";
import { referenceVerdict } from "./reference/evaluate.ts";
import { check, compileLayer, decide, decideIndexed, show, TOPICS } from "./reference/harness.ts";
import type { Layer } from "./reference/model.ts";

/** Shrinking so many rules would take minutes, and a failure names its rule anyway. */
const largeLayer = (topic: Topic) =>
  fc
    .noShrink(fc.array(RULES[topic], { minLength: 200, maxLength: 300 }))
    .map((rules): Layer => ({ rules, defaults: [], trusted: true }));

/** The same rules under two `not`s, through which the index cannot see. That keeps the meaning of all but an `allow`. */
function withoutGuards(program: Program): Program {
  const rules = program.rules.map((rule): Program["rules"][number] =>
    rule.when && rule.verdict !== "allow" ? { ...rule, when: { op: "not", of: { op: "not", of: rule.when } } } : rule,
  );
  return { ...program, rules };
}

// Among hundreds of rules some `deny` nearly always fires, so these compare the rules that fired, not only verdicts.
describe.each(TOPICS)("with hundreds of overlapping rules on %s calls", (topic) => {
  it("the index, a scan and trying every rule give the same decision", () => {
    check(fc.tuple(largeLayer(topic), richCasesOf(topic, 5)), 2, ["certain"], ([layer, cases], reached) => {
      const compiled = compileLayer(layer);
      const indexed = new Policy([compiled]);
      const unguarded = new Policy([{ ...compiled, program: withoutGuards(compiled.program) }]);
      for (const on of cases) {
        const scanned = decide(new Policy([compiled]), on);
        expect(decideIndexed(indexed, on), show([], on)).toEqual(scanned);
        expect(decide(unguarded, on), show([], on)).toEqual(scanned);
        for (const rule of scanned.rules) reached(rule.certain ? "certain" : "unsure");
      }
    });
  });

  it("each deny is reported just when the reference gives it an effect", () => {
    check(
      fc.tuple(largeLayer(topic), casesOf(topic, 12)),
      2,
      ["certain", "unsure", "silent"],
      ([layer, cases], reached) => {
        const policy = new Policy([compileLayer(layer)]);
        for (const { call, situation } of cases) {
          const on = { call, situation: { ...situation, attended: true, mode: "plan" } };
          const { rules: fired } = decideIndexed(policy, on);
          for (const [at, rule] of layer.rules.entries()) {
            if (rule.verdict !== "deny") continue;
            const alone: Layer = { ...layer, rules: [{ ...rule, ifUnsure: undefined }], defaults: ["allow"] };
            const verdict = referenceVerdict([alone], on);
            const expected = verdict === "deny" ? "certain" : verdict === "ask" ? "unsure" : "silent";
            const own = fired.filter(({ name }) => name === `rule-${at}`);
            const found = own.some(({ certain }) => certain) ? "certain" : own.length > 0 ? "unsure" : "silent";
            expect(found, show([alone], on)).toBe(expected);
            reached(expected);
          }
        }
      },
    );
  });
});

it("a text that only resembles a rule's literal changes no decision once there is an index", () => {
  const source = 'ask read where path contains "first"\nask read where path contains "also-the-last"';
  const bash = (command: string) => ({ tool: "Bash", input: { command } });
  const context = { project: "/p", home: "/h" };
  const indexed = compile(source);
  for (let calls = 0; calls < 40; calls++) indexed.decide(bash("cat a"), context);
  const call = bash('cat "e-last$A"');
  expect(indexed.decide(call, context)).toEqual(compile(source).decide(call, context));
});
