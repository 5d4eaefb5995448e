import { createCipheriv, createDecipheriv, createHash } from 'node:crypto';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { BLOCK, isContent, keyBytes, mayBeCiphered, startsAsNoise, TRIAL_BYTES, typedKeys } from './ciphers.ts';
import { knownKeys } from './known-keys.ts';
import { startsAsText, type Layer, type Unwrapped, type Wrapper } from './wrapper.ts';

/** One way in which a file may be encrypted. */
export interface Scheme {
  key: Buffer;
  /** Null in ECB mode. */
  iv: Uint8Array | null;
  /** Where the encrypted blocks start: after the IV, if the file holds it. */
  start: number;
}

const cipherName = ({ key, iv }: Scheme) => `aes-${key.length * 8}-${iv ? 'cbc' : 'ecb'}`;

function decryptBlocks(blocks: Uint8Array, scheme: Scheme): Buffer {
  return createDecipheriv(cipherName(scheme), scheme.key, scheme.iv).setAutoPadding(false).update(blocks);
}

/** The length of PKCS7's padding, or 0 where the last block has none. */
function paddingOf(plain: Buffer): number {
  const count = plain.at(-1) ?? 0;
  return count <= BLOCK && plain.subarray(-count).every((byte) => byte === count) ? count : 0;
}

/** The first blocks, which tell a wrong key from a damaged end. */
export function decryptStart(file: Buffer, scheme: Scheme): Buffer {
  const plain = decryptBlocks(file.subarray(scheme.start, scheme.start + TRIAL_BYTES), scheme);
  return plain.subarray(0, plain.length - paddingOf(plain));
}

export function encryptContent(content: Uint8Array, scheme: Scheme, padded = true): Buffer {
  const cipher = createCipheriv(cipherName(scheme), scheme.key, scheme.iv).setAutoPadding(padded);
  const zeros = Buffer.alloc(padded ? 0 : -content.length & (BLOCK - 1));
  const iv = scheme.iv?.subarray(0, scheme.start) ?? Buffer.alloc(0);
  return Buffer.concat([iv, cipher.update(content), cipher.update(zeros), cipher.final()]);
}

/** The IV is kept, so that an edit which is taken back gives the same file. Text may be padded with zeros instead. */
export function decryptFile(file: Buffer, scheme: Scheme): Unwrapped {
  const plain = decryptBlocks(file.subarray(scheme.start), scheme);
  const padding = paddingOf(plain);
  const zeros = /\0*$/.exec(plain.toString('latin1', plain.length - BLOCK + 1))?.[0].length ?? 0;
  if (file.length % BLOCK !== 0 || (padding === 0 && scheme.start > 0 && zeros === 0)) {
    throw new SlotkeeperError(
      'damaged',
      msg('The key or password is right, but the file is cut short or damaged at its end, byte {fileCount}.', {
        fileCount: file.length,
      }),
    );
  }
  const content = plain.subarray(0, plain.length - (padding || zeros));
  return { content, wrap: (edited) => encryptContent(edited, scheme, padding > 0) };
}

/** A key of another length than AES takes is commonly hashed. */
function keysOf({ options }: Layer): Buffer[] {
  const typed = typedKeys(options);
  const given = typed.flatMap(keyBytes);
  const hashed = typed.flatMap((text) => ['sha256', 'md5'].map((by) => createHash(by).update(text).digest()));
  const known = knownKeys('aes').map((key) => Buffer.from(key));
  return [...given, ...hashed, ...known].filter((key) => [16, 24, 32].includes(key.length));
}

function schemeOf(layer: Layer): Scheme | undefined {
  const { bytes, options } = layer;
  if (!mayBeCiphered(layer) || !startsAsNoise(bytes)) return undefined;
  const given = keyBytes(options.cipherIv).filter((iv) => iv.length === BLOCK);
  const schemes = keysOf(layer).flatMap((key): Scheme[] => [
    ...[...given, null, Buffer.alloc(BLOCK), key.subarray(0, BLOCK)].map((iv) => ({ key, iv, start: 0 })),
    { key, iv: bytes.subarray(0, BLOCK), start: BLOCK },
  ]);
  // ECB and CBC may agree on the first block, and only the right one ends in padding. A wrong IV spoils only the first.
  const fitting = schemes.flatMap((scheme) => {
    const start = decryptStart(bytes, scheme);
    if (start.length === 0 || !isContent(layer, start)) return [];
    const end = decryptBlocks(bytes.subarray(-2 * BLOCK), scheme);
    const isPadded = paddingOf(end) > 0 || end.at(-1) === 0;
    return [
      { scheme, evidence: 4 * Number(isPadded) + 2 * Number(layer.recognises(start)) + Number(startsAsText(start)) },
    ];
  });
  return fitting.sort((a, b) => b.evidence - a.evidence)[0]?.scheme;
}

export const aes: Wrapper = {
  id: 'aes',
  label: 'AES',
  isCipher: true,
  probe: (layer) => schemeOf(layer) && 'likely',
  unwrap(layer) {
    const scheme = schemeOf(layer);
    return scheme && decryptFile(layer.bytes, scheme);
  },
};
