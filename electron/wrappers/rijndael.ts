// A deflate stream, zero-padded, under Rijndael-CBC with 256-bit blocks, as in the Final Fantasy Pixel Remasters.
import { pbkdf2Sync } from 'node:crypto';
import { inflateRawSync } from 'node:zlib';
import { mayBeCiphered, startsAsNoise } from './ciphers.ts';
import { createTruncatedError, decompressStream, inflateStart } from './deflate.ts';
import { listKnownSteps } from './known-keys.ts';
import { BLOCK_BYTES, decryptRijndael, encryptRijndael } from './rijndael-cipher.ts';
import type { Layer, Wrapper, WrapperStep } from './wrapper.ts';

/** Enough for a deflate block's Huffman tables and its first literals. */
const PROBE_BYTES = 8 * BLOCK_BYTES;

/** .NET's `Rfc2898DeriveBytes` has this default. */
const DEFAULT_ITERATIONS = 1000;

/** PBKDF2 yields the key and then the IV. */
function runCipher(cipher: typeof encryptRijndael, bytes: Uint8Array, step: WrapperStep): Buffer {
  const { key = '', salt = '', iterations = DEFAULT_ITERATIONS } = step;
  const derived = pbkdf2Sync(key, salt, iterations, 2 * BLOCK_BYTES, 'sha1');
  return cipher(bytes, derived.subarray(0, BLOCK_BYTES), derived.subarray(BLOCK_BYTES));
}

function findKnownStep(layer: Layer): WrapperStep | undefined {
  const { bytes, outer } = layer;
  if (outer.at(-1) !== 'base64' || !mayBeCiphered(layer) || !startsAsNoise(bytes)) return undefined;
  const sample = bytes.subarray(0, Math.min(PROBE_BYTES, bytes.length - (bytes.length % BLOCK_BYTES)));
  return listKnownSteps('rijndael').find((step) => {
    const start = inflateStart(inflateRawSync, runCipher(decryptRijndael, sample, step));
    return start && /^(?:\xef\xbb\xbf)?\{\s*"/.test(start.toString('latin1'));
  });
}

export const rijndael: Wrapper = {
  id: 'rijndael',
  label: 'Rijndael',
  isCipher: true,
  probe: (layer) => findKnownStep(layer) && 'likely',
  unwrap(layer) {
    const { bytes, limit, step = findKnownStep(layer) } = layer;
    if (!step) return undefined;
    if (bytes.length % BLOCK_BYTES !== 0) throw createTruncatedError();
    const padded = runCipher(decryptRijndael, bytes, step);
    // A deflate stream may itself end in zeros, so only inflating it finds where the padding starts.
    const { tail } = decompressStream(inflateRawSync, padded, limit);
    return {
      content: padded.subarray(0, padded.length - tail.length),
      wrap: (edited) => runCipher(encryptRijndael, edited, step),
    };
  },
};
