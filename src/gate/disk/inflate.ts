// Inflates git's objects, as RFC 1950 and 1951 have them. `node:zlib` first loads all of Node's streams, which takes a hook
// process several times as long as the few commits and trees of most calls take here. So it is left for more work than that.

/** In bytes of output: about as long in a new process as loading `node:zlib`. */
const WORTH_ZLIB = 24 * 1024;
const LONGEST_CODE = 15;
const END_OF_BLOCK = 256;
const ORDER_OF_LENGTHS = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

/** A Huffman code: how many symbols it has of each length, and the symbols in the order of their codes. */
interface Code {
  readonly counts: Uint16Array;
  readonly symbols: Uint16Array;
}

let bytesLeft = WORTH_ZLIB;

/** Bytes after the stream are ignored. Throws if it is damaged or too large. `size` is that of the result, or a guess. */
export function inflate(bytes: Buffer, size: number, maxOutputLength: number): Buffer {
  const small = size <= bytesLeft ? inflateSmall(bytes, Math.min(bytesLeft, maxOutputLength)) : undefined;
  bytesLeft = small ? bytesLeft - small.length : -1;
  return small ?? process.getBuiltinModule("node:zlib").inflateSync(bytes, { maxOutputLength });
}

/** Undefined unless the result fits, and has the checksum that the stream ends with. */
export function inflateSmall(input: Buffer, room: number): Buffer | undefined {
  const output = Buffer.allocUnsafe(room);
  /** In bits, after the header. */
  let at = 16;
  let end = 0;

  function bits(count: number): number {
    const byte = at >> 3;
    const window = (input[byte] ?? 0) | ((input[byte + 1] ?? 0) << 8) | ((input[byte + 2] ?? 0) << 16);
    const value = (window >> (at & 7)) & ((1 << count) - 1);
    at += count;
    return value;
  }

  /** -1 for bits that are no code. */
  function symbolOf({ counts, symbols }: Code): number {
    let next = bits(LONGEST_CODE);
    // `place` counts from the first code of each length.
    for (let length = 1, place = 0, passed = 0; length <= LONGEST_CODE; length++, next >>= 1) {
      const count = counts[length] as number;
      place = (place << 1) | (next & 1);
      if (place < count) {
        at -= LONGEST_CODE - length;
        return symbols[passed + place] as number;
      }
      place -= count;
      passed += count;
    }
    return -1;
  }

  function ownCodes(): [Code, Code] {
    const [literals, distances, listed] = [bits(5) + 257, bits(5) + 1, bits(4) + 4];
    const first = new Uint8Array(ORDER_OF_LENGTHS.length);
    for (const symbol of ORDER_OF_LENGTHS.slice(0, listed)) first[symbol] = bits(3);
    const code = codeOf(first);
    const lengths = new Uint8Array(literals + distances);
    for (let done = 0; done < lengths.length;) {
      const symbol = symbolOf(code);
      if (symbol < 16) lengths[done++] = symbol;
      else if (symbol === 16) lengths.fill(lengths[done - 1] ?? 0, done, (done += 3 + bits(2)));
      else done += symbol === 17 ? 3 + bits(3) : 11 + bits(7);
    }
    return [codeOf(lengths.subarray(0, literals)), codeOf(lengths.subarray(literals))];
  }

  function codedBlock([literals, distances]: [Code, Code]): boolean {
    for (let symbol = symbolOf(literals); symbol >= 0 && end <= room; symbol = symbolOf(literals)) {
      if (symbol === END_OF_BLOCK) return true;
      if (symbol < END_OF_BLOCK) output[end++] = symbol;
      else {
        const length = symbol === 285 ? 258 : 3 + rangeOf(symbol - 257, 2);
        const back = 1 + rangeOf(symbolOf(distances), 1);
        if (back < 1 || back > end) return false;
        for (const last = end + length; end < last; end++) output[end] = output[end - back] as number;
      }
    }
    return false;
  }

  /** Lengths and distances come in ranges that double after every `2 ** step` symbols. Further bits pick one value. */
  function rangeOf(symbol: number, step: number): number {
    const more = (symbol >> step) - 1;
    return more <= 0 ? symbol : ((symbol - (more << step)) << more) + bits(more);
  }

  function storedBlock(): boolean {
    at = (at + 7) & ~7;
    const length = bits(16);
    if ((length ^ bits(16)) !== 0xffff) return false;
    for (const last = end + length; end < last; end++) output[end] = bits(8);
    return true;
  }

  if (((input[0] ?? 0) & 0x8f) !== 8 || (input[1] ?? 0) & 0x20) return undefined;
  for (let isLast = 0; !isLast;) {
    isLast = bits(1);
    const type = bits(2);
    const isSound = type === 0 ? storedBlock() : type < 3 && codedBlock(type === 1 ? FIXED_CODES : ownCodes());
    if (!isSound || end > room || at + 32 > 8 * input.length) return undefined;
  }
  const result = output.subarray(0, end);
  return adler32(result) === input.readUInt32BE((at + 7) >> 3) ? result : undefined;
}

function codeOf(lengths: Uint8Array): Code {
  const counts = new Uint16Array(LONGEST_CODE + 1);
  const symbols = new Uint16Array(lengths.length);
  let placed = 0;
  for (let length = 1; length <= LONGEST_CODE; length++) {
    const first = placed;
    for (let at = lengths.indexOf(length); at >= 0; at = lengths.indexOf(length, at + 1)) symbols[placed++] = at;
    counts[length] = placed - first;
  }
  return { counts, symbols };
}

const FIXED_CODES: [Code, Code] = [
  codeOf(new Uint8Array(288).fill(8).fill(9, 144, 256).fill(7, 256, 280)),
  codeOf(new Uint8Array(30).fill(5)),
];

function adler32(bytes: Buffer): number {
  let [low, high] = [1, 0];
  for (let at = 0; at < bytes.length; at++) {
    low = (low + (bytes[at] as number)) % 65521;
    high = (high + low) % 65521;
  }
  return high * 0x10000 + low;
}
