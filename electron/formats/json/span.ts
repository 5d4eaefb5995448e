// JSON's values as ranges of its bytes, and edits that replace one range and leave every other byte alone.
import { MAX_BYTES, tooLarge } from '../../../shared/limits.ts';
import { ITEM_BYTES, reserveMemory } from '../memory-budget.ts';
import { COMMA, isSpace, OPEN_ARRAY, OPEN_OBJECT, QUOTE, scanJson, skipSpace, stringEnd } from './scan.ts';
import type { Outline, Syntax } from './scan.ts';
import { Source } from './source.ts';
import { decodeString, unescapeString } from './strings.ts';
import { EXPECTED, syntaxError } from './syntax-error.ts';

/** JSON to be written. Bytes, where it is copied from a file that may not be UTF-8. */
export type Json = string | Buffer;

export function joinJson(...parts: Json[]): Buffer {
  return Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
}

/** Checks a whole text and returns its outermost value. */
export function readJson(content: Uint8Array, syntax: Syntax): Span {
  if (content.length > MAX_BYTES) throw tooLarge();
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const start = skipSpace(bytes, bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);
  const first = scanJson(bytes, start, syntax);
  const starts = [0];
  let { end } = first;
  for (let next = skipSpace(bytes, end); next < bytes.length; next = skipSpace(bytes, end)) {
    if (syntax !== 'json' || !first.outline || !/[\r\n]/.test(decodeString(bytes, end, next))) {
      throw syntaxError(bytes, next, EXPECTED.end);
    }
    reserveMemory(ITEM_BYTES);
    starts.push(next - start);
    ({ end } = scanJson(bytes, next, syntax, 1));
  }
  const lines = starts.length > 1;
  return new Span(new Source([bytes], syntax, lines), start, end, lines ? { starts } : first.outline);
}

/** The outline after `removed` members at `index` gave way to `added`, and the later ones moved by `growth` bytes. */
function spliced(outline: Outline, index: number, removed: number, added: number[], growth: number) {
  const old = outline.starts;
  const shift = added.length - removed;
  const starts = new Int32Array(old.length + shift);
  for (let at = 0; at < index; at++) starts[at] = old[at] as number;
  starts.set(added, index);
  for (let at = index + removed; at < old.length; at++) starts[at + shift] = (old[at] as number) + growth;
  const inner = new Map<number, Outline>();
  for (const [at, member] of outline.inner ?? []) {
    if (at < index || at >= index + removed) inner.set(at < index ? at : at + shift, member);
  }
  return { starts, inner };
}

export class Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  readonly #parent: Span | undefined;
  readonly #position: number;
  #outline: Outline | undefined;

  constructor(source: Source, start: number, end: number, outline?: Outline, parent?: Span, position = 0) {
    this.source = source;
    this.start = start;
    this.end = end;
    this.#outline = outline;
    this.#parent = parent;
    this.#position = position;
  }

  get isLines(): boolean {
    return this.source.lines && !this.#parent;
  }

  get kind(): 'object' | 'array' | 'string' | 'scalar' {
    const first = this.source.getByte(this.start);
    if (first === OPEN_ARRAY || this.isLines) return 'array';
    return first === OPEN_OBJECT ? 'object' : first === QUOTE ? 'string' : 'scalar';
  }

  get root(): Span {
    return this.#parent?.root ?? this;
  }

  get bytes(): Buffer {
    return this.source.slice(this.start, this.end);
  }

  /** A string's text, and anything else as it is written. */
  get text(): string {
    const { bytes, offset } = this.source.getRange(this.start, this.end);
    const start = this.start - offset;
    const end = this.end - offset;
    if (bytes[start] !== QUOTE || bytes[end - 1] !== QUOTE) return decodeString(bytes, start, end);
    return unescapeString(decodeString(bytes, start + 1, end - 1), this.source.syntax);
  }

  /** This and all that follows, up to `replace`, is for objects and arrays. */
  get outline(): Outline {
    if (this.#outline) return this.#outline;
    const { bytes, offset } = this.source.getRange(this.start, this.end);
    return (this.#outline = scanJson(bytes, this.start - offset, this.source.syntax).outline as Outline);
  }

  get size(): number {
    return this.outline.starts.length;
  }

  /** Where a member starts: in an object, at its key. */
  startOf(index: number): number {
    return this.start + (this.outline.starts[index] as number);
  }

  endOf(index: number): number {
    const { source } = this;
    let end = index + 1 < this.size ? this.startOf(index + 1) : this.end - (this.isLines ? 0 : 1);
    while (isSpace(source.getByte(end - 1)) || source.getByte(end - 1) === COMMA) end--;
    return end;
  }

  /** The last member that starts at or before a byte, or -1. */
  memberAt(at: number): number {
    const { starts } = this.outline;
    let low = 0;
    for (let high = starts.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.start + (starts[middle] as number) <= at) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  #keyEnd(start: number): number {
    const { syntax } = this.source;
    const { bytes, offset } = this.source.getSegmentAt(start);
    const at = start - offset;
    return offset + (bytes[at] === QUOTE ? stringEnd(bytes, at, syntax) : scanJson(bytes, at, syntax).end);
  }

  #skipSpace(offset: number): number {
    while (isSpace(this.source.getByte(offset))) offset++;
    return offset;
  }

  key(index: number): Span {
    const start = this.startOf(index);
    return new Span(this.source, start, this.#keyEnd(start), undefined, this, index);
  }

  value(index: number): Span {
    let start = this.startOf(index);
    if (this.kind === 'object') start = this.#skipSpace(this.#skipSpace(this.#keyEnd(start)) + 1);
    return new Span(this.source, start, this.endOf(index), this.outline.inner?.get(index), this, index);
  }

  /** What stands between a member's key and its value. */
  colon(index: number): string {
    return this.source.slice(this.key(index).end, this.value(index).start).toString('latin1');
  }

  /** How the first member spells its colon. An empty object follows the outermost one. */
  get usualColon(): string {
    const model = this.size && this.kind === 'object' ? this : this.root;
    return model.size && model.kind === 'object' ? model.colon(0) : ':';
  }

  /**
   * Puts `json` in place of this value or key, where `renames` says that the parent's keys change. Like every edit,
   * it returns the outermost value of the new text.
   */
  replace(json: Json, renames = false): Span {
    const { syntax } = this.source;
    const parent = this.#parent;
    if (!parent) return readJson(this.source.splice(this.start, this.end, joinJson(json)).bytes, syntax);
    const text = this.source.lines ? oneLine(json) : joinJson(json);
    const { outline } = scanJson(text, 0, syntax, parent.#depth());
    const growth = text.length - (this.end - this.start);
    const isKey = parent.kind === 'object' && this.start === parent.startOf(this.#position);
    const changed = parent.#withMember(
      this.#position,
      isKey ? parent.outline.inner?.get(this.#position) : outline,
      growth,
    );
    return parent.#splice(this.start, this.end, text, renames ? { ...changed, keys: undefined } : changed);
  }

  /** Adds a member, spaced like its neighbours. An object's member has a `key`, which ends with its colon. */
  insert(index: number, value: Json, key?: Json): Span {
    const { size, source } = this;
    const text = source.lines ? oneLine(value) : joinJson(value);
    scanJson(text, 0, source.syntax, this.#depth());
    const member = key === undefined ? text : joinJson(key, text);
    const gap = size ? this.#gapNear(index) : '';
    const last = index === size;
    const at = size === 0 ? this.start + 1 : last ? this.endOf(size - 1) : this.startOf(index);
    const added = last ? joinJson(gap, member) : joinJson(member, gap);
    const start = at - this.start + (last ? gap.length : 0);
    return this.#splice(at, at, added, spliced(this.outline, index, 0, [start], added.length));
  }

  remove(index: number): Span {
    let [from, to] = [this.start + 1, this.end - 1];
    if (index < this.size - 1) [from, to] = [this.startOf(index), this.startOf(index + 1)];
    else if (index > 0) [from, to] = [this.endOf(index - 1), this.endOf(index)];
    return this.#splice(from, to, Buffer.alloc(0), spliced(this.outline, index, 1, [], from - to));
  }

  #depth(): number {
    return 1 + (this.#parent ? this.#parent.#depth() : 0);
  }

  #gapNear(index: number): string {
    const { source } = this;
    if (this.size === 1) return `,${source.slice(this.start + 1, this.startOf(0)).toString('latin1')}`;
    const before = Math.min(index, this.size - 2);
    return source.slice(this.endOf(before), this.startOf(before + 1)).toString('latin1');
  }

  #withMember(index: number, member: Outline | undefined, growth: number): Outline {
    const { starts, inner } = spliced(this.outline, index + 1, 0, [], growth);
    if (member) inner.set(index, member);
    else inner.delete(index);
    return { starts, inner, keys: this.outline.keys };
  }

  /** Replaces bytes between this value's brackets, which gives it the new `outline`. */
  #splice(from: number, to: number, text: Buffer, outline: Outline): Span {
    const growth = text.length - (to - from);
    if (this.#parent) {
      return this.#parent.#splice(from, to, text, this.#parent.#withMember(this.#position, outline, growth));
    }
    if (this.source.length + growth > MAX_BYTES) throw tooLarge();
    return new Span(this.source.splice(from, to, text), this.start, this.end + growth, outline);
  }
}

function oneLine(json: Json): Buffer {
  const text = joinJson(json).toString('latin1');
  return Buffer.from(text.replace(/\r?\n[ \t]*/g, ''), 'latin1');
}
