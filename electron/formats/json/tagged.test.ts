import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTaggedJson } from '../../../shared/saves/encoding/json.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import { toNode, toValue } from '../../../shared/values/plain.ts';
import { searchNodes } from '../../../shared/values/search.ts';
import { at, insert, listBranchKeys, remove, rename, set, getDocumentText, type } from '../testing/editing.ts';
import { openTaggedJson } from './index.ts';

const open = (text) => openTaggedJson(Buffer.from(text));

test('parsing rounds no integer, and keeps __proto__ as data', () => {
  const value = parseTaggedJson('\ufeff{"id": -9007199254740993, "x": 1.0, "r": NaN, "__proto__": {"a": 1}}');
  expect(Object.entries(value)).toEqual([
    ['id', -9007199254740993n],
    ['x', 1],
    ['r', NaN],
    ['__proto__', { a: 1 }],
  ]);
  expect(value.a).toBeUndefined();
});

test('broken JSON is refused with its line and column', () => {
  expect(() => open('{\n"a": }')).toThrow('line 2, column 6');
  expect(() => open('')).toThrow('line 1, column 1');
});

test('every type that a store holds can be set, and reads back', () => {
  const anything = fc.anything({
    withBigInt: true,
    withDate: true,
    withMap: true,
    withSet: true,
    withTypedArray: true,
    maxDepth: 2,
    key: fc.constantFrom('a', '$date', '$set', '$object', '1'),
  });
  fc.assert(
    fc.property(anything, (value) => {
      const edited = set(open('{"v": null}'), '/v', toNode(value));
      expect(areEqual(at(edited, '/v'), toNode(value))).toBe(true);
      expect(areEqual(toNode(parseTaggedJson(edited.bytes()).v), toNode(value))).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test('numbers keep the spelling of the imported file', () => {
  let document = open('{"id": 76561190000000001, "x": 1.0, "r": NaN, "n": 1}');
  for (const [pointer, text] of Object.entries({
    '/id': '76561190000000002',
    '/x': '5',
    '/r': 'Infinity',
    '/n': 'NaN',
  })) {
    document = type(document, pointer, text);
  }
  expect(getDocumentText(document)).toBe('{"id": 76561190000000002, "x": 5.0, "r": Infinity, "n": {"$number":"NaN"}}');
});

test('a Map tells 1 from "1", and is edited in place', () => {
  const map = open('{"$map": [[1, "a"], ["1", 1.0]]}');
  expect(listBranchKeys(map.root)).toEqual(['1', '"1"']);
  const edited = insert(rename(type(map, '/1', 'b'), '/"1"', 'x'), '/true', 2n);
  expect(listBranchKeys(edited.root)).toEqual(['1', 'x', 'true']);
  expect(getDocumentText(edited)).toBe('{"$map": [[1, "b"], ["x",1.0], [true,{"$bigint":"2"}]]}');
  expect(() => insert(map, '/1.0', 0)).toThrow(/already there/);
});

test('a Set holds each value once', () => {
  expect(() => type(open('{"$set": [1, 2]}'), '/0', '2')).toThrow(/already there/);
  expect(() => type(open('{"$set": [1.0, 2.0]}'), '/0', '2')).toThrow(/already there/);
  expect(toValue(insert(open('{"$set": [1]}'), '/1', 1n).root)).toEqual(new Set([1, 1n]));
});

test('a typed array refuses what is out of its range', () => {
  expect(() => set(open('{"$Int8Array": [1]}'), '/0', 300)).toThrow('from -128 to 127');
});

test('an object that an edit leaves looking like a tag stays an object', () => {
  expect(parseTaggedJson(remove(open('[{"$set": [1], "b": 2}]'), '/0/b').bytes())).toEqual([{ $set: [1] }]);
  expect(toValue(type(open('{"$bigint": "many"}'), '/$bigint', '12').root)).toEqual({ $bigint: '12' });
});

test('a search finds what a tag stands for', () => {
  const document = open('[{"$map": [[1, {"$bytes": "q80="}]]}, {"$undefined": true}]');
  expect(searchNodes(document, 'abcd').map(({ path }) => path)).toEqual([['0', '1']]);
});

test('a string that holds JSON stays a string, as the game loads it', () => {
  expect(at(open('{"s": "[1]"}'), '/s').text).toBe('[1]');
});
