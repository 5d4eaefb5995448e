import fc from 'fast-check';
import { expect, test } from 'vitest';
import { noise } from '../testing/contents.ts';
import { decodeParity, encodeParity, recoverBytes } from './parity.ts';

test('any 4 KiB of a file can be recovered, aligned or not', () => {
  const property = fc.property(fc.integer({ min: 1, max: 120_000 }), fc.nat(), (size, position) => {
    const bytes = noise(size);
    const damaged = Buffer.from(bytes);
    damaged.set(noise(4096, 'damage').subarray(0, size - (position % size)), position % size);
    return recoverBytes(damaged, decodeParity(encodeParity(bytes))).equals(bytes);
  });
  fc.assert(property, { numRuns: 200 });
});

test('parity takes about a tenth, and recovers a truncation of that length but no more', () => {
  const bytes = noise(1_024_000);
  const parityFile = encodeParity(bytes);
  expect(parityFile.length / bytes.length).toBeLessThan(0.11);
  expect(recoverBytes(bytes.subarray(0, -102_400), decodeParity(parityFile)).equals(bytes)).toBe(true);
  expect(recoverBytes(bytes.subarray(0, -102_401), decodeParity(parityFile))).toBeUndefined();
});

test('damaged parity is not used', () => {
  const parityFile = encodeParity(noise(9000));
  parityFile[100] ^= 1;
  expect([decodeParity(parityFile), decodeParity(Buffer.alloc(0))]).toEqual([undefined, undefined]);
});
