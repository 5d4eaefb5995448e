import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readArgument, readScalar, readScalars, formatScalar } from './spelling.ts';

test('any values are read back as they were spelt, alone or in a list', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'",，、\\\n\r\u2028 1.e-a门') });
  const scalar = fc.oneof(awkward, fc.string(), fc.integer(), fc.constantFrom(0.5, 1e21));
  fc.assert(
    fc.property(fc.array(scalar), fc.constantFrom('\n', ', ', '\r\n'), (values, between) => {
      expect(values.map(formatScalar).map(readScalar)).toEqual(values);
      expect(readScalars(values.map(formatScalar).join(between))).toEqual(values);
    }),
    { numRuns: 500 },
  );
});

test('only what a number would spell the same way is a number', () => {
  const typed = ' at sea,101，"101"、007\n\n1.50, 9007199254740993, "a, b",';
  expect(readScalars(typed)).toEqual(['at sea', 101, '101', '007', '1.50', '9007199254740993', 'a, b']);
});

test("a call's value is JSON or plain text, and broken JSON is not taken for text", () => {
  const typed = ['', '50', 'true', 'well met', '{"gold": 5}'];
  expect(typed.map(readArgument)).toEqual([undefined, 50, true, 'well met', { gold: 5 }]);
  expect(() => readArgument('{gold: 5}')).toThrow('double quotes');
});
