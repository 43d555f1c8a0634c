// Merges values into a host's settings so that they can be taken out again. JSON has no comments to mark them with, so a
// receipt beside the file says which entries were added, and what each switch was before.
import { rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { receiptOf, type SettingsFile } from "../../gate/config/host-settings.ts";
import { isAbsent } from "../../gate/disk/files.ts";
import { saveFile } from "../../gate/disk/save-file.ts";
import { isList, isRecord } from "../../text/json.ts";
import type { HostSetup } from "./host-setup.ts";
import { withoutValue, withValue } from "./json-edit.ts";
import { modeFor, parseSettings, readSettings, unusableSettings, unwritableSettings, valueAt } from "./settings.ts";

/** By the dotted path of each key: the entries that were added to a list, or what a switch was before. */
type Receipt = Readonly<Record<string, { readonly added?: readonly unknown[]; readonly before?: unknown }>>;

export function hasMerged(file: string): boolean {
  return !isAbsent(receiptOf(file));
}

export function leavesOf(values: object, path: readonly string[] = []): [string, unknown][] {
  return Object.entries(values).flatMap(([key, value]): [string, unknown][] =>
    isRecord(value) ? leavesOf(value, [...path, key]) : [[[...path, key].join("."), value]],
  );
}

/** Replaces what was merged before, and with no values only takes it back. Returns whether the settings changed. */
export function mergeSettings(host: HostSetup, { file, scope }: SettingsFile, values: object = {}): boolean {
  const { text, edited, earlier, receipt } = planMerge(host, file, values);
  const mode = modeFor(scope);
  const keep = (own: Receipt): void => saveFile(receiptOf(file), `${JSON.stringify(own, undefined, 2)}\n`, mode);
  try {
    if (edited !== text) {
      // Should the save be cut short, the receipt covers the old settings and the new.
      const both = Object.entries(receipt).map(([key, { added, before }]): [string, Receipt[string]] => [
        key,
        added ? { added: [...added, ...(earlier[key]?.added ?? [])] } : { before },
      ]);
      keep({ ...earlier, ...Object.fromEntries(both) });
      saveFile(file, edited, mode);
    }
    if (Object.keys(receipt).length === 0) rmSync(receiptOf(file), { force: true });
    else if (edited !== text || !isDeepStrictEqual(receipt, earlier)) keep(receipt);
  } catch (error) {
    throw unwritableSettings({ file, scope }, error);
  }
  return edited !== text;
}

export function planMerge(
  host: HostSetup,
  file: string,
  values: object,
): { text: string; edited: string; earlier: Receipt; receipt: Receipt } {
  const { text, settings } = readSettings(file, host);
  const earlier = readReceipt(file);
  const wanted = new Map(leavesOf(values));
  const receipt: Record<string, Receipt[string]> = {};
  let edited = text;
  for (const key of new Set([...wanted.keys(), ...Object.keys(earlier)])) {
    const path = key.split(".");
    const [now, value, old] = [valueAt(settings, ...path), wanted.get(key), earlier[key]];
    const holders = path.map((_, end) => valueAt(settings, ...path.slice(0, end)));
    if (holders.some((holder) => holder !== undefined && !isRecord(holder)))
      throw unusableSettings(file, `\`${key}\` is not inside an object`);
    let next: unknown;
    if (isList(value) || old?.added) {
      if (now !== undefined && !isList(now)) throw unusableSettings(file, `\`${key}\` is not a list`);
      const [present, entries] = [now ?? [], isList(value) ? value : []];
      const own = present.filter((entry) => !old?.added?.includes(entry));
      const added = entries.filter((entry) => !own.includes(entry));
      if (added.length > 0) receipt[key] = { added };
      const kept = present.filter((entry) => own.includes(entry) || added.includes(entry));
      const all = [...kept, ...added.filter((entry) => !kept.includes(entry))];
      next = all.length > 0 ? all : old ? undefined : now;
    } else {
      const before = old ? old.before : now;
      if (value !== undefined) receipt[key] = before === undefined ? {} : { before };
      next = value ?? before;
    }
    if (isDeepStrictEqual(next, now)) continue;
    edited = next === undefined ? withoutKey(edited, path, host) : withValue(edited, path, next);
    // The editor changes the first of two equal keys, and a host reads the last.
    if (!isDeepStrictEqual(valueAt(parseSettings(edited, host), ...path), next))
      throw unusableSettings(file, `a key of \`${key}\` appears twice`);
  }
  return { text, edited, earlier, receipt };
}

/** An object that held nothing else goes too. */
function withoutKey(text: string, path: readonly string[], host: HostSetup): string {
  const parent = path.slice(0, -1);
  const isAlone = parent.length > 0 && Object.keys(valueAt(parseSettings(text, host), ...parent) ?? {}).length === 1;
  return isAlone ? withoutKey(text, parent, host) : withoutValue(text, [...path]);
}

function readReceipt(file: string): Receipt {
  const { settings } = readSettings(receiptOf(file), {});
  if (Object.values(settings).every((one) => isRecord(one) && (one.added === undefined || isList(one.added))))
    return settings as Receipt;
  throw unusableSettings(receiptOf(file), "it is not what `perm install --sandbox` wrote");
}
