import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createLeaf, NUMBER } from './leaf.ts';
import { toNode } from './plain.ts';
import { toTaggedJson } from './tagged-json.ts';
import { removeTags } from './tags.ts';
import { storable } from './testing/arbitraries.ts';

const roundTrip = (value, indent) => removeTags(JSON.parse(toTaggedJson(toNode(value), indent)));

test('any storable value comes back from its spelling', () => {
  fc.assert(
    fc.property(storable, fc.nat(2), (value, indent) => void expect(roundTrip(value, indent)).toEqual(value)),
    { numRuns: 1000 },
  );
});

test.each([
  [5n, '{"$bigint":"5"}'],
  [NaN, '{"$number":"NaN"}'],
  [undefined, '{"$undefined":true}'],
  [new Date(0), '{"$date":"1970-01-01T00:00:00.000Z"}'],
  [Uint8Array.of(0, 255), '{"$bytes":"AP8="}'],
  [new Map([[1, 'a']]), '{"$map":[[1,"a"]]}'],
  [new Set([1]), '{"$set":[1]}'],
  [Float32Array.of(0.1, NaN), '{"$Float32Array":[0.1,{"$number":"NaN"}]}'],
  [{ $bigint: '5' }, '{"$object":{"$bigint":"5"}}'],
])('%o is spelt %s', (value, text) => {
  expect(toTaggedJson(toNode(value))).toBe(text);
  expect(roundTrip(value)).toEqual(value);
});

test("plain JSON is laid out as JSON.stringify does, with a file's own digits", () => {
  const value = { a: [1, { b: 'é"\n' }, []], c: {} };
  expect(toTaggedJson(toNode(value), 2)).toBe(JSON.stringify(value, null, 2));
  expect(toTaggedJson(createLeaf(NUMBER, '1.0'))).toBe('1.0');
  expect(toTaggedJson(createLeaf(NUMBER, '9007199254740993'))).toBe('{"$bigint":"9007199254740993"}');
});

test("another program's tags stay ordinary objects", () => {
  const foreign = [{ $date: 1710000000 }, { $set: { hp: 1 } }, { $bigint: 'many' }, { $date: '2024-13-45T00:00:00Z' }];
  expect(removeTags(foreign)).toEqual(foreign);
});

test('a __proto__ key stays data', () => {
  expect(Object.keys(roundTrip(JSON.parse('{"__proto__":{"admin":true}}')))).toEqual(['__proto__']);
});
