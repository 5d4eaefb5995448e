import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { Decoder, Encoder } from 'cbor-x';
import { describe, expect, test } from 'vitest';
import { FORMAT_1_VALUES, FORMAT_2_VALUES } from './testing/released-values.ts';
import { decodeGraph, decodeValue, encodeValue } from './values.ts';

describe.each([
  [1, FORMAT_1_VALUES],
  [2, FORMAT_2_VALUES],
])('format %i', (format, values) => {
  const fixtures = JSON.parse(readFileSync(new URL(`fixtures/format-${format}.json`, import.meta.url), 'utf8'));

  test.each(Object.keys(values))('%s loads exactly, and again after a save', (name) => {
    const stored = { encoding: 'cbor', bytes: Buffer.from(fixtures[name], 'base64') };
    for (const options of [{ skipValidation: true }, { untrusted: true }]) {
      const [loaded] = decodeGraph(stored, options).values;
      deepStrictEqual(loaded, values[name]);
      deepStrictEqual(decodeGraph(encodeValue('save', loaded), options).values, [values[name]]);
    }
  });
});

test('a __proto__ key of format 2 keeps its position', () => {
  const fixtures = JSON.parse(readFileSync(new URL('fixtures/format-2.json', import.meta.url), 'utf8'));
  const loaded = decodeValue({ encoding: 'cbor', bytes: Buffer.from(fixtures['a __proto__ key'], 'base64') });
  expect(JSON.stringify(loaded)).toBe(JSON.stringify(FORMAT_2_VALUES['a __proto__ key']));
});

test("a game's own use of cbor-x is unaffected", () => {
  const message = { items: [1] };
  message.self = message;
  const bytes = new Encoder({ structuredClone: true }).encode(message);
  encodeValue('save', Array(100).fill('overwrites nothing'));
  deepStrictEqual(new Decoder({ structuredClone: true }).decode(bytes), message);
});

test.each([
  ['a packed table', 'd833 84 81 01 80 80 e0', 'tag 51'],
  ['a regular expression', 'd81b 82 66526567457870 6161', 'tag 27'],
  ['an undefined record id', 'd9e000 81 01', 'tag 57344'],
  ['an array of indefinite length', '9f 01 ff', 'unexpected item'],
  ['a reference to nothing', 'd81d 00', 'no shared object'],
])('%s is refused', (_, hex, reason) => {
  const bytes = Buffer.from(hex.replaceAll(' ', ''), 'hex');
  expect(() => decodeValue({ encoding: 'cbor', bytes })).toThrow(reason);
});

test.each([1300, 100_000])('%i levels from another program are too deep', (depth) => {
  const bytes = Buffer.concat([Buffer.alloc(depth, 0x81), Buffer.of(1)]);
  expect(() => decodeValue({ encoding: 'cbor', bytes })).toThrow(expect.objectContaining({ code: 'too-deep' }));
});
