// Recovers a repeating XOR key over a binary format. The commonest plaintext byte is zero, which shows the key.
import { estimateKeyLength } from '../../wrappers/xor-key-recovery.ts';
import { xorBytes } from '../../wrappers/xor.ts';
import type { Unwrapped } from '../../wrappers/wrapper.ts';
import { listBinaryNames } from './binary-names.ts';

const PERIOD_SAMPLE_BYTES = 8192;
const KEY_SAMPLE_BYTES = 65_536;
const MAX_CIPHERTEXT_ZERO_SHARE = 0.05;
const MIN_NAME_COUNT = 6;

function findCommonestByte(sample: Buffer, start: number, stride: number): number {
  const counts = new Uint32Array(256);
  for (let offset = start; offset < sample.length; offset += stride) (counts[sample[offset] as number] as number)++;
  return counts.indexOf(Math.max(...counts));
}

/** The commonest byte of a text is a space or a quote. As a key, it turns words into runs of capitals. */
const countNames = (bytes: Buffer) =>
  listBinaryNames(bytes).filter(({ hasLength, text }) => hasLength && /[a-z]{3}/.test(text)).length;

/** Undefined unless the key reveals many more names than the file has without it. */
export function unwrapBinaryXor(bytes: Buffer): Unwrapped | undefined {
  const sample = bytes.subarray(0, KEY_SAMPLE_BYTES);
  if (sample.filter((byte) => byte === 0).length > MAX_CIPHERTEXT_ZERO_SHARE * sample.length) return undefined;
  const keyLength = estimateKeyLength(sample.subarray(0, PERIOD_SAMPLE_BYTES), 1) ?? 1;
  const keys = [1, keyLength].map((length) =>
    Array.from({ length }, (_, index) => findCommonestByte(sample, index, length)),
  );
  const minNameCount = MIN_NAME_COUNT + 4 * countNames(sample);
  const key = keys.find((candidate) => countNames(xorBytes(sample, candidate)) >= minNameCount);
  return key && { content: xorBytes(bytes, key), wrap: (edited) => xorBytes(edited, key) };
}
