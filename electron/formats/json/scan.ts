// Checks JSON's syntax in one pass over its bytes, and notes where the members of large values start.
import { MAX_DEPTH, tooDeep } from '../../../shared/limits.ts';
import { byteSet } from '../text.ts';
import { EXPECTED, syntaxError } from './syntax-error.ts';
import { allocateIndex } from '../memory-budget.ts';

/** Easy Save takes any value as a key, and any character after a backslash. */
export type Syntax = 'json' | 'easy-save';

/** Where the members of an object or array start, counted from its own start, so that edits elsewhere leave it true. */
export interface Outline {
  readonly starts: Int32Array | readonly number[];
  /** The outlines of large members, by position. Small ones are scanned again when they are needed. */
  readonly inner?: ReadonlyMap<number, Outline>;
  /** Filled in on first use, and handed on by edits that change no key. */
  keys?: Keys;
}

export interface Keys {
  readonly segments: readonly string[];
  readonly positions?: ReadonlyMap<string, number>;
  readonly repeated: boolean;
}

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const OPEN_ARRAY = 0x5b;
export const OPEN_OBJECT = 0x7b;
const CLOSE_ARRAY = 0x5d;
const CLOSE_OBJECT = 0x7d;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const MINUS = 0x2d;

/** Growing with depth, it bounds the number of outlines however the values nest. */
const OUTLINED_BYTES_PER_LEVEL = 1024;

/** Godot writes the last three. */
const WORDS = ['true', 'false', 'null', 'NaN', 'Infinity', '-Infinity', 'nan', 'inf', '-inf'];

export function isSpace(byte: number | undefined): boolean {
  return byte === 0x20 || byte === 0x0a || byte === 0x09 || byte === 0x0d;
}

export function skipSpace(bytes: Buffer, at: number): number {
  while (at < bytes.length && (bytes[at] as number) <= 0x20 && isSpace(bytes[at])) at++;
  return at;
}

export function stringEnd(bytes: Buffer, start: number, syntax: Syntax): number {
  for (let at = start + 1; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte > QUOTE && byte !== BACKSLASH) continue;
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) {
      if (++at < bytes.length && syntax === 'json') checkEscape(bytes, at);
    } else if (byte === 0x0a && syntax === 'json') {
      throw syntaxError(bytes, bytes[at - 1] === 0x0d ? at - 1 : at, EXPECTED.quote);
    }
  }
  throw syntaxError(bytes, bytes.length, EXPECTED.quote);
}

/** Godot writes \v. */
const SHORT_ESCAPES = byteSet(/["\\/bfnrtv]/);
const HEX_DIGITS = byteSet(/[\da-f]/i);

function checkEscape(bytes: Buffer, at: number): void {
  if (SHORT_ESCAPES[bytes[at] as number]) return;
  if (bytes[at] !== 0x75) throw syntaxError(bytes, at, EXPECTED.escape);
  for (let digit = at + 1; digit <= at + 4; digit++) {
    if (!HEX_DIGITS[bytes[digit] as number]) throw syntaxError(bytes, digit, EXPECTED.escape);
  }
}

function isDigit(byte: number): boolean {
  return byte >= 0x30 && byte <= 0x39;
}

function digitsEnd(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && isDigit(bytes[at] as number)) at++;
  if (at === start) throw syntaxError(bytes, at, EXPECTED.digit);
  return at;
}

function wordEnd(bytes: Buffer, start: number): number {
  for (const word of WORDS) {
    let length = 0;
    while (length < word.length && bytes[start + length] === word.charCodeAt(length)) length++;
    if (length === word.length) return start + length;
  }
  throw syntaxError(bytes, start, EXPECTED.value);
}

function scalarEnd(bytes: Buffer, start: number): number {
  let at = bytes[start] === MINUS ? start + 1 : start;
  if (!isDigit(bytes[at] as number)) return wordEnd(bytes, start);
  at = bytes[at] === 0x30 ? at + 1 : digitsEnd(bytes, at);
  if (bytes[at] === 0x2e) at = digitsEnd(bytes, at + 1);
  if (bytes[at] !== 0x65 && bytes[at] !== 0x45) return at;
  return digitsEnd(bytes, bytes[at + 1] === MINUS || bytes[at + 1] === 0x2b ? at + 2 : at + 1);
}

const TYPE_MEMBER = /^\{\s*"__type"\s*:\s*"[^"]*"$/;

/**
 * Easy Save writes a primitive in a field of type `object` directly after its type: `{ "__type" : "int"0 }`.
 * Undefined unless the value at `offset` follows such a type in the object at `objectStart`.
 */
function findBoxedValueEnd(bytes: Buffer, objectStart: number, offset: number): number | undefined {
  if (offset >= bytes.length || !TYPE_MEMBER.test(bytes.toString('latin1', objectStart, offset))) return undefined;
  return bytes[offset] === QUOTE ? stringEnd(bytes, offset, 'easy-save') : scalarEnd(bytes, offset);
}

const IN_ARRAY = 0;
const IN_KEY = 1;
const IN_VALUE = 2;

// One entry for each open bracket. Kept between scans, because most scans are of a few bytes.
const outerStates = new Uint8Array(MAX_DEPTH + 1);
const opens = new Int32Array(MAX_DEPTH + 1);
const firstMembers = new Int32Array(MAX_DEPTH + 1);
const usualStarts: Int32Array = new Int32Array(16 * 1024);

function doubled(starts: Int32Array): Int32Array {
  const larger = allocateIndex(starts.length * 2);
  larger.set(starts);
  return larger;
}

/** A short typed array takes longer to make than its members take to scan. */
function copyOf(starts: Int32Array, from: number, to: number): Outline['starts'] {
  if (to - from > 256) return starts.slice(from, to);
  const copy: number[] = [];
  for (let index = from; index < to; index++) copy.push(starts[index] as number);
  return copy;
}

/** Reads the value that starts at `at`, inside `outerDepth` other values. Objects and arrays get an outline. */
export function scanJson(
  bytes: Buffer,
  at: number,
  syntax: Syntax,
  outerDepth = 0,
): { end: number; outline?: Outline } {
  const inners: (Map<number, Outline> | undefined)[] = [];
  let starts = usualStarts;
  let members = 0;
  let depth = 0;
  let state = IN_ARRAY;
  let startsMember = false;

  for (;;) {
    if (startsMember) {
      if (members === starts.length) starts = doubled(starts);
      starts[members++] = at - (opens[depth] as number);
    }
    const first = bytes[at];
    if (first === QUOTE) at = stringEnd(bytes, at, syntax);
    else if (state === IN_KEY && syntax === 'json') throw syntaxError(bytes, at, EXPECTED.key);
    else if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
      if (++depth + outerDepth > MAX_DEPTH) throw tooDeep();
      outerStates[depth] = state;
      opens[depth] = at;
      firstMembers[depth] = members;
      at = skipSpace(bytes, at + 1);
      startsMember = bytes[at] !== (first === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT);
      state = first === OPEN_ARRAY ? IN_ARRAY : startsMember ? IN_KEY : IN_VALUE;
      if (startsMember) continue;
    } else at = scalarEnd(bytes, at);
    if (depth === 0) return { end: at };

    for (;;) {
      at = skipSpace(bytes, at);
      if (state === IN_KEY) {
        if (bytes[at] !== COLON) throw syntaxError(bytes, at, EXPECTED.colon);
        at = skipSpace(bytes, at + 1);
        state = IN_VALUE;
        startsMember = false;
        break;
      }
      const closer = state === IN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT;
      if (bytes[at] === COMMA) {
        at = skipSpace(bytes, at + 1);
        startsMember = bytes[at] !== closer;
        if (state === IN_VALUE) state = IN_KEY;
        if (startsMember) break;
      } else if (bytes[at] !== closer) {
        const end = syntax === 'easy-save' ? findBoxedValueEnd(bytes, opens[depth] as number, at) : undefined;
        if (!end) throw syntaxError(bytes, at, state === IN_ARRAY ? EXPECTED.nextItem : EXPECTED.nextMember);
        at = end;
        continue;
      }

      at++;
      const firstMember = firstMembers[depth] as number;
      state = outerStates[depth] as number;
      if (depth === 1 || at - (opens[depth] as number) >= depth * OUTLINED_BYTES_PER_LEVEL) {
        const outline = { starts: copyOf(starts, firstMember, members), inner: inners[depth], keys: undefined };
        if (depth === 1) return { end: at, outline };
        inners[depth] = undefined;
        const position = firstMember - 1 - (firstMembers[depth - 1] as number);
        if (state !== IN_KEY) (inners[depth - 1] ??= new Map()).set(position, outline);
      }
      members = firstMember;
      depth--;
    }
  }
}
