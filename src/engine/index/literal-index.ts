import { hasStart } from "../../text/starts.ts";

/** A window is up to six characters, each cut to its last five bits, so that it fits in a small integer. */
const MAX_WIDTH = 6;
const BITS = 5;
const LAST_BITS = (1 << BITS) - 1;
/** Windows are picked from this much of a literal's start. */
const MAX_LENGTH = 96;
const SPREAD = 0x9e3779b1;

const ANYWHERE = 1;
const IN_PLACE = 2;

export interface Literal {
  readonly text: string;
  readonly atStart: boolean;
  readonly value: number;
}

let searches = 0;

/** Where the values of the literals that some texts hold are put. */
export interface Hits {
  /** From `searchId`. */
  readonly id: number;
  found: number[] | undefined;
}

export function searchId(): number {
  return ++searches;
}

/** A literal, and through `next` the others that are known by the same window. */
interface Bucket extends Literal {
  readonly next: Bucket | undefined;
  /** The last pass that tried it, so that a text which repeats a window is searched for it once. */
  triedIn: number;
  /** The `id` of the last hits that got its value. */
  reportedTo: number;
}

/**
 * Finds, in a pass over a text, the literals that it holds or starts with. Each literal is known by one window of it, the
 * one that the fewest others share, and is looked for only where that is seen. It finds just what a scan does: one more
 * rule that is tried can change which rule a reason names, and what the disk is asked.
 */
export class LiteralIndex {
  private readonly tables: WindowTable[] = [];

  constructor(literals: readonly Literal[]) {
    for (let width = 1; width <= MAX_WIDTH; width++) {
      const own = literals.filter(({ text }) => Math.min(text.length, MAX_WIDTH) === width);
      if (own.length > 0) this.tables.push(new WindowTable(own, width));
    }
  }

  search(text: string, into: Hits): void {
    const { tables } = this;
    for (let at = 0; at < tables.length; at++) (tables[at] as WindowTable).search(text, into);
  }
}

/** The literals whose windows have one width. */
class WindowTable {
  private readonly width: number;
  private readonly mask: number;
  /** Says at a glance that no literal has a window, which is the answer at nearly every character. */
  private readonly filter: Uint8Array;
  private readonly shift: number;
  private readonly anywhere = new Map<number, Bucket>();
  private readonly inPlace = new Map<number, Bucket>();
  /** How far into a text a window can end. */
  private readonly reach: number;
  private passes = 0;

  constructor(literals: readonly Literal[], width: number) {
    this.width = width;
    this.mask = 2 ** (width * BITS) - 1;
    this.shift = Math.clz32(literals.length * 64);
    this.filter = new Uint8Array(2 ** (32 - this.shift));
    const windows = literals.map(({ text }) => this.windowsOf(text));
    const shares = new Map<number, number>();
    for (const own of windows) for (const window of own) shares.set(window, (shares.get(window) ?? 0) + 1);

    let reach = 0;
    for (const [index, { text, atStart, value }] of literals.entries()) {
      const own = windows[index] ?? [];
      const counts = own.map((window) => shares.get(window) ?? 0);
      const rarest = counts.lastIndexOf(Math.min(...counts));
      const window = own[rarest] ?? 0;
      const end = rarest + width - 1;
      const [buckets, key] = atStart ? [this.inPlace, placed(window, end)] : [this.anywhere, window];
      buckets.set(key, { text, atStart, value, next: buckets.get(key), triedIn: 0, reportedTo: 0 });
      const slot = Math.imul(window, SPREAD) >>> this.shift;
      this.filter[slot] = (this.filter[slot] ?? 0) | (atStart ? IN_PLACE : ANYWHERE);
      reach = Math.max(reach, atStart ? end + 1 : 2 ** 30 - 1);
    }
    this.reach = reach;
  }

  search(text: string, into: Hits): void {
    const { filter, shift, mask } = this;
    const length = Math.min(text.length, this.reach);
    const pass = ++this.passes;
    let window = 0;
    for (let at = 0; at < length; at++) {
      window = ((window << BITS) | (text.charCodeAt(at) & LAST_BITS)) & mask;
      const kinds = filter[Math.imul(window, SPREAD) >>> shift] as number;
      if (kinds === 0) continue;
      if (kinds & ANYWHERE) report(this.anywhere.get(window), text, pass, into);
      if (kinds & IN_PLACE) report(this.inPlace.get(placed(window, at)), text, pass, into);
    }
  }

  private windowsOf(text: string): number[] {
    const windows: number[] = [];
    let window = 0;
    for (let at = 0; at < Math.min(text.length, MAX_LENGTH); at++) {
      window = ((window << BITS) | (text.charCodeAt(at) & LAST_BITS)) & this.mask;
      if (at >= this.width - 1) windows.push(window);
    }
    return windows;
  }
}

function placed(window: number, end: number): number {
  return window ^ (Math.imul(end, SPREAD) >>> 2);
}

function report(first: Bucket | undefined, text: string, pass: number, into: Hits): void {
  if (!first || first.triedIn === pass) return;
  first.triedIn = pass;
  for (let one: Bucket | undefined = first; one; one = one.next) {
    if (one.reportedTo === into.id || !(one.atStart ? hasStart(text, one.text) : text.includes(one.text))) continue;
    one.reportedTo = into.id;
    if (into.found) into.found.push(one.value);
    else into.found = [one.value];
  }
}

export function collect(values: readonly number[], into: Hits): void {
  if (!into.found) into.found = values.slice();
  else for (const value of values) into.found.push(value);
}
