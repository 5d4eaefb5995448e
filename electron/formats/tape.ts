// The values of a text file as rows of offsets, noted in one pass, from which nodes are made on demand.
import { MAX_DEPTH, tooDeep } from '../../shared/limits.ts';
import type { Leaf, LeafType, Node } from '../../shared/values/node.ts';
import { MemberBranch, type Members, type Splice } from './branch.ts';
import { decodeString } from './json/strings.ts';
import { skipSpace } from './json/scan.ts';
import { growOffsets } from './text.ts';
import { preallocateIndex } from './memory-budget.ts';

const [FROM, KEY_END, START, END, NEXT, WIDTH] = [0, 1, 2, 3, 4, 5];
/** A branch with this many values inside is made once, however many of the window's rows pass through it. */
const LARGE = 256;

export class Tape {
  size = 0;
  #cells: Int32Array;
  #depth = 0;
  readonly #large = new Map<number, Node>();

  /** Nodes are copied byte for byte between tapes of one `language`. */
  constructor(
    readonly language: string,
    readonly bytes: Buffer,
  ) {
    this.#cells = preallocateIndex(bytes.length >> 3, WIDTH);
  }

  /** Notes a value without children. Its member starts at `from`, and has no key if that is `keyEnd` too. */
  add(from: number, keyEnd: number, start: number, end: number): number {
    const at = this.size * WIDTH;
    if (at === this.#cells.length) this.#cells = growOffsets(this.#cells, WIDTH);
    const cells = this.#cells;
    cells[at + FROM] = from;
    cells[at + KEY_END] = keyEnd;
    cells[at + START] = start;
    cells[at + END] = end;
    cells[at + NEXT] = this.size + 1;
    return this.size++;
  }

  /** The rows that are added until `close` lie inside this one. */
  open(from: number, keyEnd: number, start: number): number {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
    return this.add(from, keyEnd, start, start);
  }

  close(row: number, end: number): void {
    this.#depth--;
    this.#cells[row * WIDTH + END] = end;
    this.#cells[row * WIDTH + NEXT] = this.size;
  }

  from(row: number): number {
    return this.#cells[row * WIDTH + FROM] as number;
  }

  keyEnd(row: number): number {
    return this.#cells[row * WIDTH + KEY_END] as number;
  }

  start(row: number): number {
    return this.#cells[row * WIDTH + START] as number;
  }

  end(row: number): number {
    return this.#cells[row * WIDTH + END] as number;
  }

  /** The first row that is not inside this one. */
  next(row: number): number {
    return this.#cells[row * WIDTH + NEXT] as number;
  }

  children(row: number): number[] {
    const rows: number[] = [];
    for (let child = row + 1, stop = this.next(row); child < stop; child = this.next(child)) rows.push(child);
    return rows;
  }

  hasKey(row: number): boolean {
    return this.keyEnd(row) > this.from(row);
  }

  slice(start: number, end: number): string {
    return decodeString(this.bytes, start, end);
  }

  keyText(row: number): string {
    return this.slice(this.from(row), this.keyEnd(row));
  }

  text(row: number): string {
    return this.slice(this.start(row), this.end(row));
  }

  valueBytes(row: number): Buffer {
    return this.bytes.subarray(this.start(row), this.end(row));
  }

  replace(row: number, bytes: Splice['bytes']): Splice {
    return { start: this.start(row), end: this.end(row), bytes };
  }

  replaceKey(row: number, bytes: Splice['bytes']): Splice {
    return { start: this.from(row), end: this.keyEnd(row), bytes };
  }

  node(row: number, read: (tape: Tape, row: number) => Node): Node {
    if (this.next(row) - row < LARGE) return read(this, row);
    const node = this.#large.get(row) ?? read(this, row);
    this.#large.set(row, node);
    return node;
  }

  leaf(row: number, type: LeafType, text: string): Leaf {
    return new TapeLeaf({ tape: this, row }, type, text);
  }

  branch(row: number, members: Members): MemberBranch {
    return new TapeBranch({ tape: this, row }, members);
  }

  /** Where a node is written, if that is in this language. */
  originOf(node: Node): Origin | undefined {
    const origin = node instanceof TapeLeaf || node instanceof TapeBranch ? node.origin() : undefined;
    return origin?.tape.language === this.language ? origin : undefined;
  }

  /** A node's own bytes, if they are in this language. */
  copyOf(node: Node): Buffer | undefined {
    const origin = this.originOf(node);
    return origin?.tape.valueBytes(origin.row);
  }
}

export interface Origin {
  readonly tape: Tape;
  readonly row: number;
}

class TapeLeaf implements Leaf {
  readonly kind = 'leaf';
  readonly #origin: Origin;

  constructor(
    origin: Origin,
    readonly type: LeafType,
    readonly text: string,
  ) {
    this.#origin = origin;
  }

  origin(): Origin {
    return this.#origin;
  }
}

class TapeBranch extends MemberBranch {
  readonly #origin: Origin;

  constructor(origin: Origin, members: Members) {
    super(members);
    this.#origin = origin;
  }

  origin(): Origin {
    return this.#origin;
  }
}

export function joinParts(...parts: Splice['bytes'][]): Buffer {
  return Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
}

/** The white space right before a place, from its last line end on. */
export function indentBefore({ bytes }: Tape, at: number): string {
  return /(?:\r?\n)?[ \t]*$/.exec(bytes.toString('latin1', Math.max(0, at - 256), at))?.[0] ?? '';
}

/** Adds a member to those that commas part, spaced like its neighbours. Without any, it goes to `inside`. */
export function insertItem(tape: Tape, rows: number[], index: number, inside: number, item: Splice['bytes']): Splice {
  const last = rows.at(-1);
  if (last === undefined) return { start: inside, end: inside, bytes: item };
  const gap = `,${indentBefore(tape, tape.from(last))}`;
  const at = index < rows.length ? tape.from(rows[index] as number) : tape.end(last);
  return { start: at, end: at, bytes: index < rows.length ? joinParts(item, gap) : joinParts(gap, item) };
}

/** Takes out a member and one comma. Comments around it stay. */
export function removeItem(tape: Tape, rows: number[], index: number): Splice {
  const { bytes } = tape;
  const [before, row] = [rows[index - 1], rows[index] as number];
  const [from, end] = [tape.from(row), tape.end(row)];
  if (before !== undefined && /^\s*[,;]\s*$/.test(tape.slice(tape.end(before), from))) {
    return { start: tape.end(before), end, bytes: '' };
  }
  const comma = skipSpace(bytes, end);
  const hasComma = ',;'.includes(tape.slice(comma, comma + 1));
  return { start: from, end: hasComma ? skipSpace(bytes, comma + 1) : end, bytes: '' };
}
