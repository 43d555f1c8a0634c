import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { constants, deflateSync, type ZlibOptions } from "node:zlib";
import { describe, expect, it } from "vitest";
import { inflate, inflateSmall } from "../../../src/gate/disk/inflate.ts";

const ROOM = 1 << 17;
const noise = (outputLength: number): Buffer => createHash("shake256", { outputLength }).digest();
const TEXT = readFileSync(import.meta.filename);
const CONTENTS = [
  Buffer.alloc(0),
  Buffer.from("a"),
  Buffer.alloc(70_000, "ab"),
  noise(70_000),
  TEXT,
  // Every length of a repeat, and distances up to the window's.
  Buffer.concat([noise(31_000), ...Array.from({ length: 260 }, (_, at) => noise(at * 100 + at).subarray(at * 100))]),
];
const WAYS: ZlibOptions[] = [
  { level: 0 },
  { level: 1 },
  { level: 9 },
  { memLevel: 1, windowBits: 9 },
  ...[constants.Z_FIXED, constants.Z_RLE, constants.Z_HUFFMAN_ONLY].map((strategy) => ({ strategy })),
];

describe("inflating without zlib", () => {
  it.each(WAYS)("reads what zlib deflates with %o, whatever follows it", (options) => {
    for (const content of CONTENTS) {
      const bytes = deflateSync(content, options);
      expect(inflateSmall(bytes, content.length)?.equals(content)).toBe(true);
      expect(inflateSmall(Buffer.concat([bytes, noise(9)]), ROOM)?.equals(content)).toBe(true);
      if (content.length > 0) expect(inflateSmall(bytes, content.length - 1)).toBeUndefined();
    }
  });

  it.each(WAYS)("gives no other content for a stream with %o that is cut or has a wrong bit", (options) => {
    const content = TEXT.subarray(0, 400);
    const bytes = deflateSync(content, options);
    for (let at = 0; at < bytes.length; at++) {
      expect(inflateSmall(bytes.subarray(0, at), 1000)).toBeUndefined();
      const damaged = Buffer.from(bytes);
      damaged.writeUInt8(bytes.readUInt8(at) ^ (1 << (at % 8)), at);
      expect(inflateSmall(damaged, 1000)?.equals(content)).not.toBe(false);
    }
  });

  it("leaves the rest to zlib, which throws", () => {
    expect(inflate(deflateSync(noise(70_000)), 1, ROOM).equals(noise(70_000))).toBe(true);
    expect(() => inflate(deflateSync(TEXT), 1, 100)).toThrow();
    expect(() => inflate(noise(100), 1, ROOM)).toThrow();
  });
});
