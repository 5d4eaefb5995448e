import { sha256 } from '@noble/hashes/sha2';
import { SlotkeeperError } from '../shared/errors.ts';
import { msg } from '../shared/messages/text.ts';
import { toHex } from '../shared/hex.ts';
import { collectStream } from '../shared/saves/bytes.ts';
import type { Platform } from '../shared/saves/platform.ts';
import { fromBase64, toBase64 } from '../shared/values/tags.ts';

type Bytes = Uint8Array<ArrayBuffer>;

/** Below this, hashing in JavaScript is done before the browser's own would have answered. */
const SMALL = 4096;

const keys = new WeakMap<Uint8Array, Promise<CryptoKey>>();

async function aes(
  use: 'encrypt' | 'decrypt',
  key: Uint8Array,
  nonce: Uint8Array,
  bytes: Uint8Array,
  associated: Uint8Array,
) {
  if (!keys.has(key))
    keys.set(key, crypto.subtle.importKey('raw', key as Bytes, 'AES-GCM', false, ['encrypt', 'decrypt']));
  const algorithm = { name: 'AES-GCM', iv: nonce as Bytes, additionalData: associated as Bytes };
  return new Uint8Array(
    await crypto.subtle[use](algorithm, await (keys.get(key) as Promise<CryptoKey>), bytes as Bytes),
  );
}

async function* through(stream: CompressionStream, bytes: Uint8Array, limit = Infinity): AsyncGenerator<Uint8Array> {
  const [writer, reader] = [stream.writable.getWriter(), stream.readable.getReader()];
  // The reader fails too, with the cause.
  Promise.all([writer.write(bytes as Bytes), writer.close()]).catch(() => {});
  for (let part; (part = (await reader.read()).value); yield part) {
    if ((limit -= part.length) < 0) throw new RangeError('It is longer than it should be.');
  }
}

export function browserPlatform(computerId: string): Platform {
  return {
    computer: { id: computerId, name: location.host || 'Browser' },
    random: (length) => crypto.getRandomValues(new Uint8Array(length)),
    // A page that comes over plain HTTP has no `subtle`.
    digest: (bytes) =>
      bytes.length < SMALL || !crypto.subtle
        ? toHex(sha256(bytes))
        : crypto.subtle.digest('SHA-256', bytes as Bytes).then((digest) => toHex(new Uint8Array(digest))),
    hasher() {
      const state = sha256.create();
      return { update: (bytes) => state.update(bytes), digest: () => toHex(state.digest()) };
    },
    async deriveKey(password, salt) {
      const { scryptAsync } = await import('./password-crypto.ts');
      if (crypto.subtle) return scryptAsync(password, salt, { N: 2 ** 15, r: 8, p: 1, dkLen: 48 });
      throw new SlotkeeperError(
        'no-encryption',
        msg('The browser allows passwords only on a page that comes over HTTPS or from localhost.'),
      );
    },
    encrypt: async (...given) => [await aes('encrypt', ...given)],
    decrypt: (...given) => aes('decrypt', ...given),
    deflate: (bytes) => collectStream(through(new CompressionStream('deflate-raw'), bytes)),
    inflate: (bytes, limit) => collectStream(through(new DecompressionStream('deflate-raw'), bytes, limit)),
    toBase64,
    fromBase64,
    pause: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
    later(milliseconds, work) {
      const timer = setTimeout(work, milliseconds);
      return () => clearTimeout(timer);
    },
  };
}
