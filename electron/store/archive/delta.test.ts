import fc from 'fast-check';
import { expect, test } from 'vitest';
import { noise, prose } from '../testing/contents.ts';
import { applyDelta, createDelta } from './delta.ts';

function apply(base, delta, length) {
  const target = Buffer.alloc(length);
  applyDelta(base, delta, target);
  return target;
}

const source = Buffer.concat([noise(2000), prose(4000), Buffer.alloc(2000)]);
const slice = fc
  .tuple(fc.nat(source.length), fc.nat(900))
  .map(([start, length]) => source.subarray(start, start + length));
const bytes = fc.array(fc.oneof(slice, fc.uint8Array()), { maxLength: 12 }).map((parts) => Buffer.concat(parts));

test('a delta gives back its target, for any base', () => {
  const property = fc.property(bytes, bytes, (base, target) => {
    return apply(base, createDelta(base, target), target.length).equals(target);
  });
  fc.assert(property, { numRuns: 500 });
});

test('a delta costs what was inserted, moved and overwritten', () => {
  const base = noise(1_000_000);
  const target = Buffer.concat([base.subarray(600_001), noise(100, 'new'), base.subarray(0, 600_001)]);
  for (let offset = 0; offset < target.length; offset += 10_000) target[offset] ^= 1;
  expect(createDelta(base, target).length).toBeLessThan(800);
});

test.each([
  ['a copy past the end of the base', [3, 0, 5, 0]],
  ['a copy before the start of the base', [3, 0, 4, 1]],
  ['literals past its own end', [3, 4, 0, 0, 9]],
  ['too few bytes', [3, 0, 3, 0]],
  ['a truncated instruction', [3, 0, 200]],
])('a delta with %s is refused', (_, delta) => {
  expect(() => apply(Buffer.alloc(4), Uint8Array.from(delta), 4)).toThrow(RangeError);
});
