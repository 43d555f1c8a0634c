// The source's own regexes run on what a model writes and on any file. One that backtracks exponentially hangs the hook,
// and some hosts then run the call.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const { check } = createRequire(import.meta.url)("recheck");
const ROOT = join(import.meta.dirname, "../..");
const REPEATED_GROUP = /\)(?:[*+]|\{\d*,\d{2,}\}|\{\d+,\})/;

function literalsIn(file: string): RegExp[] {
  const found: RegExp[] = [];
  const visit = (node: ts.Node) => {
    if (ts.isRegularExpressionLiteral(node)) {
      const end = node.text.lastIndexOf("/");
      found.push(new RegExp(node.text.slice(1, end), node.text.slice(end + 1)));
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest));
  return found;
}

async function madeWhileLoading(): Promise<RegExp[]> {
  const made: RegExp[] = [];
  const own = RegExp;
  const construct = (_: unknown, [source, flags]: string[]) => made[made.push(new own(source!, flags)) - 1]!;
  globalThis.RegExp = new Proxy<RegExpConstructor>(own, { construct });
  await import("../../src/node.ts").finally(() => (globalThis.RegExp = own));
  return made;
}

async function isExponential({ source, flags }: RegExp): Promise<boolean> {
  // Two hundred rounds are as bad as any number.
  const unbounded = source.replace(/\{(\d),\d{2,}\}/g, (_, least) => (least === "0" ? "*" : "+"));
  const { complexity } = await check(unbounded, flags.replace(/[gyd]/g, ""), { timeout: 3000, randomSeed: 1 });
  return complexity?.type === "exponential";
}

test("the checker finds a group that can match in two ways", async () =>
  expect(await isExponential(/^(?:\\n|[^-]){0,200}x/)).toBe(true));

test("no regex of the source backtracks exponentially", { timeout: 600_000 }, async () => {
  const files = ["src", "grammar"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => join(ROOT, folder, name)),
  );
  const all = [...files.flatMap(literalsIn), ...(await madeWhileLoading())];
  const suspects = all.filter(({ source }) => REPEATED_GROUP.test(source));
  expect(suspects.length).toBeGreaterThan(50);
  const slow: string[] = [];
  for (const regex of suspects) if (await isExponential(regex)) slow.push(String(regex));
  expect(slow).toEqual([]);
});
