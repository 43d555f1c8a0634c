// Stands in for src/catalog/families.ts in the hook, which would otherwise build every table in order to use two.
import { closeSync, openSync, readSync } from "node:fs";
import type { SecretKey } from "../../catalog/families.ts";
import type { NamedTable } from "../../catalog/table.ts";
import { fingerprint } from "../../text/fingerprint.ts";

/** The file's first lines, which say where its tables are, are shorter than this. */
const HEAD_BYTES = 48 * 1024;

const entries = new Map<string, NamedTable>();
let head: { readonly index: readonly string[]; readonly secrets: string; readonly length: number } | undefined;
let secrets: Record<SecretKey, [commands: string[], places: string[]]> | undefined;

function read(start: number, length: number, encoding: "latin1" | "utf8"): string {
  const file = openSync(`${__dirname}/catalog.txt`, "r");
  const bytes = Buffer.allocUnsafe(length);
  const text = bytes.toString(encoding, 0, readSync(file, bytes, 0, length, start));
  closeSync(file);
  return text;
}

/** A program's usual name, then where its entry starts and how long it is. */
function placeOf(name: string): string | undefined {
  const { index } = readHead();
  const line = index[fingerprint(name) % index.length] as string;
  const at = name.includes(" ") ? -1 : line.indexOf(`\t${name} `);
  return at < 0 ? undefined : line.slice(at + name.length + 2, line.indexOf("\t", at + 1));
}

export function usualNameFor(name: string): string | undefined {
  const place = placeOf(name);
  return place?.slice(0, place.indexOf(" "));
}

export function entryNamed(name: string): NamedTable | undefined {
  const place = placeOf(name);
  if (place === undefined) return undefined;
  let entry = entries.get(place);
  if (!entry) {
    entry = readAt(place.slice(place.indexOf(" ") + 1)) as NamedTable;
    entries.set(place, entry);
  }
  return entry;
}

export function secretCommands(key: SecretKey): readonly string[] {
  return (secrets ??= JSON.parse(readHead().secrets) as NonNullable<typeof secrets>)[key][0];
}

export function secretEntries(key: SecretKey, command: string): readonly NamedTable[] {
  const at = secretCommands(key).indexOf(command);
  const place = secrets?.[key][1][at];
  return place === undefined ? [] : (readAt(place) as NamedTable[]);
}

/** A place is a start and a length. */
function readAt(place: string): unknown {
  const [start, length] = place.split(" ");
  return JSON.parse(read(readHead().length + Number(start), Number(length), "utf8"));
}

function readHead(): NonNullable<typeof head> {
  if (head) return head;
  const text = read(0, HEAD_BYTES, "latin1");
  const end = text.indexOf("\n\n");
  if (end < 0) throw new Error("the catalog of programs is damaged");
  const index = text.slice(0, end).split("\n");
  return (head = { secrets: index.shift() as string, index, length: end + 2 });
}
