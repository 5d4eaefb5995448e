import { toHex } from '../hex.ts';
import { SlotkeeperError } from '../errors.ts';
import { joinSentences, msg, type Text } from '../messages/text.ts';
import type { Leaf, LeafType } from './node.ts';
import { getTypeLabel } from './type-names.ts';

export const STRING: LeafType = { name: 'string', input: 'text' };
export const NUMBER: LeafType = { name: 'number', input: 'number' };
export const BIGINT: LeafType = { name: 'bigint', input: 'integer' };
export const BOOLEAN: LeafType = { name: 'boolean', input: 'boolean' };
export const DATE: LeafType = { name: 'Date', input: 'date' };
export const BYTES: LeafType = { name: 'bytes', input: 'bytes' };
export const NULL: LeafType = { name: 'null', input: 'none' };
export const UNDEFINED: LeafType = { name: 'undefined', input: 'none' };

export function integerType(name: string, bits: number, signed: boolean): LeafType {
  const count = 1n << BigInt(bits);
  const min = signed ? -count / 2n : 0n;
  return { name, input: 'integer', min: String(min), max: String(min + count - 1n) };
}

export function float32Type(name: string): LeafType {
  return { name, input: 'number', min: '-3.4028235e38', max: '3.4028235e38' };
}

/** A leaf whose text is known to be valid. */
export function createLeaf(type: LeafType, text: string): Leaf {
  return { kind: 'leaf', type, text };
}

export function bytesLeaf(bytes: Uint8Array, type = BYTES): Leaf {
  return {
    kind: 'leaf',
    type,
    bytes,
    get text() {
      return toHex(bytes);
    },
  };
}

/** Beyond 2^53 a float gets an exponent, since a run of digits there stands for an exact integer. */
export function numberText(value: number): string {
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}

/** The shortest decimal that reads back as the same 32-bit float: 0.1, not 0.10000000149011612. */
export function float32Text(value: number): string {
  for (let digits = 1; digits < 9 && Number.isFinite(value); digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return numberText(short);
  }
  return numberText(Number.isFinite(value) ? Number(value.toPrecision(9)) : value);
}

export function invalidValue(text: Text): SlotkeeperError {
  return new SlotkeeperError('invalid-value', text);
}

/** Reads what a user typed as a value of `type`, or throws `invalid-value` with what is allowed. */
export function parseLeaf(type: LeafType, typed: string): Leaf {
  if (type.input === 'text') return createLeaf(type, parseText(type, typed));
  // Chinese input methods type full-width digits and signs.
  const halfWidth = typed.replace(/[\uff01-\uff5e]+/g, (run) => run.normalize('NFKC'));
  const text = halfWidth.replaceAll('。', '.').replaceAll('−', '-').trim();
  if (type.input === 'bytes') return bytesLeaf(parseHex(text), type);
  return createLeaf(type, parsers[type.input](type, text));
}

const GUESSED: Text = msg(
  "The file does not state this type. If you know that the game takes another, change the value's type.",
);

function refuse(text: string, type: LeafType, allowed: Text): SlotkeeperError {
  const shown = text.length > 40 ? `${text.slice(0, 40)}…` : text;
  const mismatch = msg('"{shown}" does not fit the type {type}, which takes {allowed}.', {
    shown,
    type: getTypeLabel(type.name),
    allowed,
  });
  return invalidValue(joinSentences(mismatch, type.guessed && GUESSED));
}

const hasRange = ({ min, max }: LeafType) => min !== undefined && max !== undefined;

function parseText(type: LeafType, text: string): string {
  if (type.length === undefined || text.length === type.length) return text;
  throw refuse(
    text,
    type,
    msg('exactly {length, plural, one {# character} other {# characters}}', { length: type.length }),
  );
}

function parseHex(text: string): Uint8Array {
  const digits = text.replace(/\s+|\b0x/gi, '');
  if (digits.length % 2 || /[^\da-f]/i.test(digits)) {
    throw refuse(text, BYTES, msg('pairs of hex digits, such as 00 ff 1a'));
  }
  return new Uint8Array(digits.length / 2).map((_, index) => parseInt(digits.slice(index * 2, index * 2 + 2), 16));
}

const SPECIAL_NUMBERS = ['NaN', 'Infinity', '-Infinity'];
const DATE_PATTERN =
  /^(\d{4}|[+-]\d{6})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\s*(\d\d?):(\d\d)(?::(\d\d)(\.\d{1,9})?)?\s*(Z|[+-]\d\d:\d\d)?)?$/i;

/** `day`, with the time of day and the zone of the first of `dates` that has them. */
export function withDay(day: string, ...dates: string[]): string {
  const times = dates.map((date) => /[T ]\s*\d\d?:\d\d.*/i.exec(date.normalize('NFKC'))?.[0]);
  return day + (times.find(Boolean) ?? '');
}

const parsers = {
  integer(type: LeafType, text: string): string {
    const value = /^[+-]?\d+$/.test(text) ? BigInt(text) : undefined;
    if (value !== undefined && value >= BigInt(type.min ?? value) && value <= BigInt(type.max ?? value)) {
      return String(value);
    }
    throw refuse(
      text,
      type,
      hasRange(type)
        ? msg('a whole number from {min} to {max}', { min: type.min, max: type.max })
        : msg('a whole number'),
    );
  },

  number(type: LeafType, text: string): string {
    const special = SPECIAL_NUMBERS.find((name) => name.toLowerCase() === text.toLowerCase());
    if (special && !type.finite) return special;
    const parts = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(text);
    const value = Number(text);
    const inRange = value >= Number(type.min ?? value) && value <= Number(type.max ?? value);
    if (parts && Number.isFinite(value) && inRange) {
      const [, sign, whole, fraction, exponent] = parts;
      const digits = whole?.replace(/^0+/, '') || '0';
      return `${sign === '-' ? '-' : ''}${digits}${fraction ? `.${fraction}` : ''}${exponent ?? ''}`;
    }
    const kind = text.includes(',')
      ? hasRange(type)
        ? msg('a number with a point for decimals and no commas from {min} to {max}', { min: type.min, max: type.max })
        : msg('a number with a point for decimals and no commas')
      : hasRange(type)
        ? msg('a number from {min} to {max}', { min: type.min, max: type.max })
        : msg('a number');
    throw refuse(text, type, kind);
  },

  boolean(type: LeafType, text: string): string {
    if (/^(true|false)$/i.test(text)) return text.toLowerCase();
    throw refuse(text, type, msg('true or false'));
  },

  date(type: LeafType, text: string): string {
    const [, year, month = '', day = '', hour = '0', minute = '0', second = '0', fraction = '', zone = ''] =
      DATE_PATTERN.exec(text) ?? [];
    const two = (digits: string) => digits.padStart(2, '0');
    const clock = `${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}:${two(second)}`;
    // Date rolls 30 February over into March.
    const exists = new Date(`${clock}Z`).getUTCDate() === Number(day);
    const iso = clock + fraction + zone.toUpperCase();
    if (exists && !Number.isNaN(Date.parse(iso))) return iso;
    throw refuse(text, type, msg('a date with the year first, such as 2024-03-09 20:15:00'));
  },

  none(type: LeafType, text: string): string {
    if (text === type.name) return text;
    throw refuse(text, type, msg('no value; change its type first'));
  },
};
