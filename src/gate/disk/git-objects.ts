// Reads references, commits and trees, loose or packed, as gitformat-pack(5) has them. No git is started, since even
// `git ls-tree` can run a repository's own commands to fetch what a partial clone lacks. Only the few bytes that an
// answer needs are read from a pack. Whatever is missing or damaged throws.
import { existsSync, readdirSync, statSync } from "node:fs";
import { readBytes, readParts, type PartReader } from "./files.ts";
import { keeping } from "./kept.ts";

export interface TreeEntry {
  readonly isTree: boolean;
  readonly id: string;
  readonly mode?: string;
}

const MAX_OBJECT_BYTES = 64 * 1024 * 1024;
const MAX_DELTAS = 4096;
const MAX_HOPS = 5;
const FANOUT_AT = 8;
const NAMES_AT = FANOUT_AT + 256 * 4;
const [OFFSET_DELTA, NAME_DELTA] = [6, 7];
const NO_ENTRIES: ReadonlyMap<string, TreeEntry> = new Map();
/** In bytes of objects. A parsed tree takes several times its own. */
const ROOM = 4 * 1024 * 1024;

/** An id is the hash of its object, so one that was read serves later calls too. By repository and id. */
const keptObjects = new Map<string, Buffer>();
let keptBytes = 0;
const parsedTrees = new WeakMap<Buffer, ReadonlyMap<string, TreeEntry>>();

/** For the files of a repository that do change: the index, references and settings. */
export const readGitFile = keeping(readBytes, ({ length }) => length, 32 * 1024 * 1024);

export class GitObjects {
  private readonly gitFolder: string;
  private readonly common: string;
  private readonly hashBytes: number;
  private readonly stores: readonly string[];
  private readonly trees = new Map<string, ReadonlyMap<string, TreeEntry>>();
  /** The id of `HEAD`'s tree. Undefined before the first commit. */
  readonly root: string | undefined;
  private shallow: string | undefined;
  private knownPacks: string[] | undefined;
  private packedReferences: string | undefined;

  constructor(gitFolder: string, common: string, hashBytes: number) {
    this.gitFolder = gitFolder;
    this.common = common;
    this.hashBytes = hashBytes;
    const others = textOf(`${common}/objects/info/alternates`)?.match(/^[^#\n].*/gm) ?? [];
    const placed = others.map((path) => (/^(?:\w:)?\//.test(path) ? path : `${common}/objects/${path}`));
    this.stores = [`${common}/objects`, ...placed];
    if (existsSync(`${common}/reftable`) || !existsSync(`${gitFolder}/HEAD`))
      throw new Error("references cannot be read");
    const commit = this.reference("HEAD");
    this.root =
      commit && this.contentOf({ id: commit }).toString("latin1", "tree ".length, "tree ".length + 2 * hashBytes);
  }

  /** In `HEAD`. The path is from the top of the work tree, which is itself the empty path. */
  at(path: string): TreeEntry | undefined {
    return this.root === undefined ? undefined : this.below({ isTree: true, id: this.root }, path);
  }

  below(tree: TreeEntry | undefined, path: string): TreeEntry | undefined {
    return path === "" ? tree : path.split("/").reduce((entry, name) => this.entriesOf(entry).get(name), tree);
  }

  contentOf({ id }: Pick<TreeEntry, "id">): Buffer {
    const key = `${this.common} ${id}`;
    let bytes = keptObjects.get(key);
    if (bytes) return bytes;
    bytes = this.object(id, 0);
    if (bytes.length > ROOM / 8) return bytes;
    // A copy, since what was inflated holds on to a far larger block.
    bytes = Buffer.from(bytes);
    if (keptBytes > ROOM) {
      keptObjects.clear();
      keptBytes = 0;
    }
    keptBytes += key.length + bytes.length;
    keptObjects.set(key, bytes);
    return bytes;
  }

  /** The id that a full name such as `refs/heads/main` or `ORIG_HEAD` stands for. */
  reference(name: string, hops = 0): string | undefined {
    const value = textOf(`${this.folderOf(name)}/${name}`)?.trim() ?? this.packedReference(name);
    if (value?.startsWith("ref: refs/") && hops < MAX_HOPS)
      return this.reference(value.slice("ref: ".length), hops + 1);
    if (value !== undefined && !/^[\da-f]{40,64}$/.test(value)) throw new Error("damaged reference");
    return value;
  }

  /** The lines of a reference's log, oldest first. */
  log(name: string): string[] {
    return textOf(`${this.folderOf(name)}/logs/${name}`)?.match(/^.+/gm) ?? [];
  }

  /** The one id that starts so. */
  completed(start: string): string | undefined {
    const folder = start.slice(0, 2);
    const loose = this.stores.flatMap((store) => namesIn(`${store}/${folder}`).map((rest) => folder + rest));
    const packed = this.packs.flatMap((pack) =>
      readParts(`${pack}.idx`, (read) => idsIn(read, folder, this.hashBytes)),
    );
    const ids = new Set([...loose, ...packed].filter((id) => id.startsWith(start)));
    if (ids.size > 1) throw new Error("ambiguous id");
    return [...ids][0];
  }

  /** Whether a shallow clone ends at this commit. */
  isShallow(id: string): boolean {
    return (this.shallow ??= textOf(`${this.common}/shallow`) ?? "").includes(id);
  }

  entriesOf(tree: TreeEntry | undefined): ReadonlyMap<string, TreeEntry> {
    if (!tree?.isTree) return NO_ENTRIES;
    let entries = this.trees.get(tree.id);
    if (entries) return entries;
    const bytes = this.contentOf(tree);
    entries = parsedTrees.get(bytes) ?? parseTree(bytes, this.hashBytes);
    parsedTrees.set(bytes, entries);
    this.trees.set(tree.id, entries);
    return entries;
  }

  private folderOf(name: string): string {
    return name.startsWith("refs/") ? this.common : this.gitFolder;
  }

  private packedReference(name: string): string | undefined {
    const text = (this.packedReferences ??= textOf(`${this.common}/packed-refs`) ?? "");
    const end = text.indexOf(` ${name}\n`);
    return end < 0 ? undefined : text.slice(text.lastIndexOf("\n", end) + 1, end);
  }

  private get packs(): string[] {
    return (this.knownPacks ??= this.stores.flatMap((store) =>
      namesIn(`${store}/pack`)
        .filter((name) => name.endsWith(".idx"))
        .map((name) => `${store}/pack/${name.slice(0, -".idx".length)}`),
    ));
  }

  private object(id: string, depth: number): Buffer {
    for (const store of this.stores) {
      const file = `${store}/${id.slice(0, 2)}/${id.slice(2)}`;
      if (!existsSync(file)) continue;
      const bytes = inflated(readBytes(file));
      return bytes.subarray(bytes.indexOf(0) + 1);
    }
    for (const pack of this.packs) {
      const offset = readParts(`${pack}.idx`, (read) => offsetIn(read, Buffer.from(id, "hex")));
      if (offset !== undefined) return readParts(`${pack}.pack`, (read) => this.packed(read, offset, depth));
    }
    throw new Error("missing object");
  }

  private packed(read: PartReader, offset: number, depth: number): Buffer {
    if (depth > MAX_DELTAS) throw new Error("damaged pack");
    const head = read(offset, 16 + this.hashBytes);
    let at = 0;
    let byte = head.readUInt8(at++);
    const type = (byte >> 4) & 7;
    let size = byte & 15;
    for (let scale = 16; byte & 0x80; scale *= 0x80) size += ((byte = head.readUInt8(at++)) & 0x7f) * scale;
    if (size > MAX_OBJECT_BYTES) throw new Error("object too large");
    let base: Buffer | undefined;
    if (type === OFFSET_DELTA) {
      let back = (byte = head.readUInt8(at++)) & 0x7f;
      while (byte & 0x80) back = (back + 1) * 0x80 + ((byte = head.readUInt8(at++)) & 0x7f);
      base = this.packed(read, offset - back, depth + 1);
    } else if (type === NAME_DELTA) base = this.object(head.toString("hex", at, (at += this.hashBytes)), depth + 1);
    // A pack does not say how long the deflated bytes are, but they are never much longer than the plain ones.
    const bytes = inflated(read(offset + at, size + (size >> 3) + 128));
    return base ? patched(base, bytes) : bytes;
  }
}

function parseTree(bytes: Buffer, hashBytes: number): Map<string, TreeEntry> {
  const text = bytes.toString("latin1");
  const hex = bytes.toString("hex");
  const entries = new Map<string, TreeEntry>();
  for (let at = 0; at < text.length;) {
    const space = text.indexOf(" ", at);
    const end = text.indexOf("\0", at);
    if (space < 0 || end < space) throw new Error("damaged tree");
    const mode = text.slice(at, space);
    const name = text.slice(space + 1, end);
    at = end + 1 + hashBytes;
    entries.set(/[\x80-\xff]/.test(name) ? bytes.toString("utf8", space + 1, end) : name, {
      isTree: mode === "40000",
      mode,
      id: hex.slice(2 * (end + 1), 2 * at),
    });
  }
  return entries;
}

function textOf(file: string): string | undefined {
  return existsSync(file) && !statSync(file).isDirectory() ? readGitFile(file).toString() : undefined;
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** How many ids of a pack's index, in version 2, start with a byte or a lower one. */
function fanoutOf(read: PartReader): (byte: number) => number {
  const head = read(0, NAMES_AT);
  if (head.toString("hex", 0, FANOUT_AT) !== "ff744f6300000002") throw new Error("unknown pack index");
  return (byte) => (byte < 0 ? 0 : head.readUInt32BE(FANOUT_AT + 4 * byte));
}

function idsIn(read: PartReader, firstByte: string, hashBytes: number): string[] {
  const upTo = fanoutOf(read);
  const [from, to] = [upTo(parseInt(firstByte, 16) - 1), upTo(parseInt(firstByte, 16))];
  const bytes = read(NAMES_AT + from * hashBytes, Math.min((to - from) * hashBytes, MAX_OBJECT_BYTES));
  return bytes.toString("hex").match(new RegExp(`.{${2 * hashBytes}}`, "g")) ?? [];
}

/** Where a pack's index says that an object starts. */
function offsetIn(read: PartReader, id: Buffer): number | undefined {
  const upTo = fanoutOf(read);
  const count = upTo(255);
  const offsetsAt = NAMES_AT + count * (id.length + 4);
  for (let low = upTo(id.readUInt8(0) - 1), high = upTo(id.readUInt8(0)); low < high;) {
    const middle = Math.floor((low + high) / 2);
    const order = id.compare(read(NAMES_AT + middle * id.length, id.length));
    if (order < 0) high = middle;
    else if (order > 0) low = middle + 1;
    else {
      const offset = read(offsetsAt + 4 * middle, 4).readUInt32BE();
      if (offset < 2 ** 31) return offset;
      return Number(read(offsetsAt + 4 * count + 8 * (offset - 2 ** 31), 8).readBigUInt64BE());
    }
  }
  return undefined;
}

function inflated(bytes: Buffer): Buffer {
  return process.getBuiltinModule("node:zlib").inflateSync(bytes, { maxOutputLength: MAX_OBJECT_BYTES });
}

/** A delta is two sizes, then instructions that each copy a range of the base or insert their own bytes. */
function patched(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  const size = (): number => {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte & 0x80; scale *= 0x80)
      value += ((byte = delta.readUInt8(at++)) & 0x7f) * scale;
    return value;
  };
  const sparse = (present: number): number => {
    let value = 0;
    for (let bit = 0; bit < 4; bit++) if (present & (1 << bit)) value += delta.readUInt8(at++) * 256 ** bit;
    return value;
  };
  const [baseSize, ownSize] = [size(), size()];
  if (baseSize !== base.length || ownSize > MAX_OBJECT_BYTES) throw new Error("damaged delta");
  const result = Buffer.alloc(ownSize);
  for (let end = 0; at < delta.length;) {
    const code = delta.readUInt8(at++);
    if (code & 0x80) {
      const start = sparse(code & 15);
      end += base.copy(result, end, start, start + (sparse((code >> 4) & 7) || 0x10000));
    } else end += delta.copy(result, end, at, (at += code));
  }
  return result;
}
