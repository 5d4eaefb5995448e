import { runInNewContext } from 'node:vm';
import { Encoder } from 'cbor-x';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_DEPTH } from '../../limits.ts';
import { areEqual } from '../../values/equal.ts';
import { toNode } from '../../values/plain.ts';
import { nested } from '../../values/testing/arbitraries.ts';
import { decodeValue, encodeValue } from './values.ts';

const roundTrip = (value) => decodeValue(encodeValue('save', value));

test('every storable value comes back as it went in', () => {
  const text = fc.string({ unit: 'binary', size: 'medium' });
  const number = fc.double();
  const values = [fc.boolean(), number, fc.integer(), text, fc.bigInt(), fc.date(), fc.constantFrom(null, undefined)];
  const key = fc.oneof(text, fc.constantFrom('constructor', 'hasOwnProperty', 'toJSON', 'then', '0'));
  const anything = fc.anything({ key, values, withMap: true, withSet: true, withTypedArray: true, maxKeys: 4 });
  fc.assert(
    fc.property(anything, (value) => void expect(roundTrip(value)).toEqual(value)),
    { numRuns: 300 },
  );
});

test.each([
  ['numbers', [NaN, Infinity, -Infinity, 2 ** 53, -(2 ** 32), 5e-324, 0n, -1n, 2n ** 64n, -(2n ** 64n)]],
  [
    'text',
    [
      '\uFEFFshort',
      '\uFEFF'.padEnd(500, 'x'),
      { ['\uFEFF'.repeat(30)]: 1 },
      '\0',
      '😀',
      'é한\ud83d',
      '\ude00\ufffd한😀'.repeat(2000),
    ],
  ],
  ['dates', [new Date(NaN), new Date(-1), new Date(8.64e15 - 1)]],
  [
    'bytes',
    [new Uint8Array([1, 2]), Buffer.from('hi'), new BigInt64Array([-1n]), new Float64Array([1, 2, 3]).subarray(1)],
  ],
  [
    'Maps',
    [
      new Map([
        [1, 'a'],
        ['1', 'b'],
        ['__proto__', { a: new Map() }],
      ]),
      new Map(),
    ],
  ],
  [
    'a thousand shapes',
    Array.from({ length: 3000 }, (_, id) => ({ [`k${id % 1000}`]: { [`n${id % 300}`]: id }, z: { id } })),
  ],
  [
    'one shape around many',
    [1, 2, 3].map(() => ({ list: Array.from({ length: 700 }, (_, id) => ({ [id]: id })), end: { list: 1, end: 2 } })),
  ],
  ['keys that cbor-x treats specially', JSON.parse('[{"a":1,"__keys__":2},{"a":3},{"__proto__":{"b":[4]},"c":5}]')],
])('edge cases come back: %s', (_, value) => {
  expect(roundTrip(value)).toStrictEqual(value);
});

test('loaded bytes share no memory with the stored ones', () => {
  const stored = encodeValue('save', [new Uint8Array([1]), Buffer.from([1]), new Int8Array([1]), new Int32Array([1])]);
  for (const array of decodeValue(stored)) array.fill(9);
  expect(decodeValue(stored).map(([item]) => item)).toEqual([1, 1, 1, 1]);
});

test('an instance of any class comes back as plain data', () => {
  class Bag {
    items = new (class extends Array {})(1, 2);
    index = new (class extends Map {})([[1, 2]]);
    *[Symbol.iterator]() {}
  }
  expect(roundTrip(new Bag())).toStrictEqual({ items: [1, 2], index: new Map([[1, 2]]) });
  const foreign = runInNewContext('({ at: new Date(5), seen: new Set([1]), bytes: new Uint16Array([7]) })');
  expect(roundTrip(foreign)).toStrictEqual({ at: new Date(5), seen: new Set([1]), bytes: new Uint16Array([7]) });
});

test('what cannot be stored is refused with its path', () => {
  expect(() => roundTrip({ a: new Map([['on', () => {}]]) })).toThrow('/save/a/on: A value of type function');
  expect(() => roundTrip([new Set([Symbol()])])).toThrow('/save/0/0: A value of type symbol');
  expect(() => roundTrip(Promise.resolve())).toThrow('/save: A value of type Promise');
  expect(() => roundTrip({ bag: new Map([[1, 2]]).values() })).toThrow('/save/bag: A value of type Map Iterator');
});

test.each([
  ['objects', (inner) => ({ before: [1], inner, after: { a: 2 } })],
  ['objects with an awkward key', (inner) => ({ __keys__: inner, b: [] })],
  ['lists', (inner) => [[], inner]],
  ['Maps', (inner) => new Map([[1, inner]]).set(2, {})],
  ['Sets', (inner) => new Set([inner]).add([3])],
])('nested %s come back down to the limit, and are refused past it', (_, wrap) => {
  const deepest = nested(MAX_DEPTH - 1, 'end', wrap);
  expect(areEqual(toNode(roundTrip(deepest)), toNode(deepest))).toBe(true);
  expect(() => roundTrip(wrap(deepest))).toThrow('save: Values are nested deeper than the limit of 1200');
});

test('plain values are what cbor-x writes and reads, as in format 1', () => {
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withTypedArray: true,
    key: fc.constantFrom('a', 'b', '1', '铁'),
    maxKeys: 4,
  });
  const cbor = new Encoder({ useRecords: true, mapsAsObjects: false });
  const theirs = new Encoder({ useRecords: true });
  fc.assert(
    fc.property(anything, (value) => {
      const expected = roundTrip(value);
      expect(decodeValue({ encoding: 'cbor', bytes: theirs.encode(value) })).toEqual(expected);
      expect(cbor.decode(Buffer.from(encodeValue('save', value).bytes))).toEqual(expected);
    }),
    { numRuns: 200 },
  );
});

test('harmed bytes give a value or a clear error, quickly', () => {
  const save = {
    list: Array.from({ length: 40 }, (_, id) => ({ id, set: new Set([id]) })),
    deep: nested(210, 1, (inner) => [inner]),
  };
  const { bytes } = encodeValue('save', Object.assign(save, { self: save, first: save.list[0] }));
  fc.assert(
    fc.property(fc.nat(bytes.length - 1), fc.nat(255), fc.boolean(), (at, byte, cut) => {
      try {
        decodeValue({ encoding: 'cbor', bytes: cut ? bytes.subarray(0, at) : bytes.with(at, byte) });
        expect(cut).toBe(false);
      } catch (error) {
        expect(error.code).toMatch(/unreadable|too-deep/);
      }
    }),
    { numRuns: 1000 },
  );
});
