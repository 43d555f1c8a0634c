const INDEX_LINES = 127;

/**
 * Writes the catalog in the form that src/cli/launch/packed-catalog.ts reads: a line of JSON that says where the tables
 * of secrets are; lines that say where each program's entry is, as a tab and `name usual-name start length`, of which
 * the name's fingerprint picks one; an empty line; then the entries and those tables as JSON.
 * @param {unknown} loaded The exports of src/catalog/families.ts.
 * @param {unknown} hashing Those of src/text/fingerprint.ts.
 */
export function packCatalog(loaded, hashing) {
  const { fingerprint } = /** @type {typeof import("../src/text/fingerprint.ts")} */ (hashing);
  const { allPrograms, secretCommands, secretEntries } = /** @type {typeof import("../src/catalog/families.ts")} */ (
    loaded
  );
  /** @type {Map<unknown, string>} */
  const places = new Map();
  const index = Array.from({ length: INDEX_LINES }, () => "\t");
  let entries = "";
  /** @param {unknown} value */
  const add = (value) => {
    const json = JSON.stringify(value, replacer);
    const place = `${Buffer.byteLength(entries)} ${Buffer.byteLength(json)}`;
    entries += `${json}\n`;
    return place;
  };
  for (const [name, entry] of allPrograms()) {
    if (!places.has(entry)) places.set(entry, `${entry.name} ${add(entry)}`);
    index[fingerprint(name) % INDEX_LINES] += `${name} ${places.get(entry) ?? ""}\t`;
  }
  /** @param {import("../src/catalog/families.ts").SecretKey} key */
  const placed = (key) => [secretCommands(key), secretCommands(key).map((name) => add(secretEntries(key, name)))];
  const secrets = JSON.stringify({ secrets: placed("secrets"), secretInput: placed("secretInput") });
  return `${secrets}\n${index.join("\n")}\n\n${entries}`;
}

/**
 * @param {string} _key
 * @param {unknown} value
 */
function replacer(_key, value) {
  if (value instanceof RegExp) return { source: value.source, flags: value.flags };
  return typeof value === "string" ? value.replace(/\s*\n\s*/g, " ") : value;
}
