// Ciphers under published keys. A user's own password is never tried, so a file encrypted with one stays encrypted.
// The recipe holds the key, so that the list of published keys may change.
import { createCipheriv, createDecipheriv, pbkdf2Sync } from 'node:crypto';
import { knownKeys } from '../../../wrappers/known-keys.ts';
import type { Codec, EncodedRange } from '../codec.ts';

const BLOCK_BYTES = 16;
const SAMPLE_BYTES = 64;
const EASY_SAVE_ITERATIONS = 100;

/** Parameters: the key's length, the key, then the IV for CBC or nothing for ECB. */
function parseAesParameters(parameters: Buffer): [algorithm: string, key: Buffer, iv: Buffer | null] {
  const keyLength = parameters.readUInt8();
  const iv = parameters.subarray(1 + keyLength);
  const algorithm = `aes-${keyLength * 8}-${iv.length > 0 ? 'cbc' : 'ecb'}`;
  return [algorithm, parameters.subarray(1, 1 + keyLength), iv.length > 0 ? iv : null];
}

/** Padding stays in the decoded bytes, so decryption is a bijection on whole blocks and needs no verification. */
export const aesCodec: Codec = {
  id: 4,
  encode(decoded, parameters) {
    const cipher = createCipheriv(...parseAesParameters(parameters)).setAutoPadding(false);
    const encrypted = cipher.update(decoded);
    cipher.final();
    return encrypted;
  },
};

function decryptAes(encrypted: Buffer, parameters: Buffer): Buffer {
  return createDecipheriv(...parseAesParameters(parameters))
    .setAutoPadding(false)
    .update(encrypted);
}

/** Parameters: the repeating key. */
export const xorCodec: Codec = {
  id: 5,
  encode(decoded, key) {
    if (key.length === 0) throw new RangeError('The XOR key is empty');
    const output = Buffer.alloc(decoded.length, key);
    for (let offset = 0; offset < output.length; offset++) {
      output[offset] = (output[offset] as number) ^ (decoded[offset] as number);
    }
    return output;
  },
};

interface Candidate {
  codec: Codec;
  parameters: Buffer;
  start: number;
  decrypt(encrypted: Buffer, parameters: Buffer): Buffer;
}

function createAesCandidate(key: Buffer, iv: Buffer): Candidate {
  const parameters = Buffer.concat([Buffer.of(key.length), key, iv]);
  return { codec: aesCodec, parameters, start: iv.length, decrypt: decryptAes };
}

function* generateCandidates(layer: Buffer): Generator<Candidate> {
  for (const key of knownKeys('xor')) {
    yield { codec: xorCodec, parameters: Buffer.from(key), start: 0, decrypt: xorCodec.encode };
  }
  // Text and most binary formats have a lower share of distinct bytes than AES's output.
  const isRandom = new Set(layer.subarray(0, SAMPLE_BYTES)).size >= Math.min(layer.length, SAMPLE_BYTES) * 0.7;
  if (layer.length % BLOCK_BYTES !== 0 || !isRandom) return;
  for (const key of knownKeys('aes')) yield createAesCandidate(Buffer.from(key), Buffer.alloc(0));
  // Easy Save 3's first block is both the IV and the salt of the key.
  const iv = layer.subarray(0, BLOCK_BYTES);
  for (const password of knownKeys('easy-save-aes')) {
    yield createAesCandidate(pbkdf2Sync(password, iv, EASY_SAVE_ITERATIONS, BLOCK_BYTES, 'sha1'), iv);
  }
}

/** The start of a JSON object with its first key, of XML, or of gzip. */
// oxlint-disable-next-line no-control-regex
const PLAINTEXT_START = /^(?:\xef\xbb\xbf)?(?:[\s[]*\{\s*"[ !#-~]+"\s*:|<\?xml )|^\x1f\x8b\x08[\0-\x1f]/;

export function detectCipher(layer: Buffer, outerCodecs: readonly Codec[]): EncodedRange | undefined {
  if (outerCodecs.includes(aesCodec) || outerCodecs.includes(xorCodec)) return undefined;
  for (const { codec, parameters, start, decrypt } of generateCandidates(layer)) {
    const sample = decrypt(layer.subarray(start, start + 2 * SAMPLE_BYTES), parameters);
    if (!PLAINTEXT_START.test(sample.toString('latin1'))) continue;
    return { codec, parameters, start, end: layer.length, decoded: decrypt(layer.subarray(start), parameters) };
  }
  return undefined;
}
