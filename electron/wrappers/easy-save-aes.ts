// Easy Save 3's encryption: AES-128-CBC, in which the file's first block is both the IV and the salt of the key.
import { createHmac, pbkdf2Sync } from 'node:crypto';
import { SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { decryptFile, decryptStart, encryptContent, type Scheme } from './aes.ts';
import { BLOCK, isContent, looksEncrypted, mayBeCiphered, typedKeys } from './ciphers.ts';
import { knownKeys } from './known-keys.ts';
import { startsAsText, type FormatOptions, type Layer, type Wrapper } from './wrapper.ts';

function schemeFor(file: Uint8Array, password: string): Scheme {
  const iv = file.subarray(0, BLOCK);
  return { key: pbkdf2Sync(password, iv, 100, BLOCK, 'sha1'), iv, start: BLOCK };
}

/** The first of the game's password, its key and the known passwords that turns `file` into content. */
export function findPassword(file: Buffer, options: FormatOptions, fits: (start: Buffer) => boolean) {
  return [...typedKeys(options), ...knownKeys('easy-save-aes')].find((password) =>
    fits(decryptStart(file, schemeFor(file, password))),
  );
}

function passwordOf(layer: Layer): string | undefined {
  const { bytes, options } = layer;
  if (bytes.length < 2 * BLOCK || !mayBeCiphered(layer) || startsAsText(bytes)) return undefined;
  return findPassword(bytes, options, (start) => isContent(layer, start));
}

/** With the IV of `original`. */
export function encryptLike(original: Uint8Array, content: Uint8Array, password: string): Buffer {
  return encryptContent(content, schemeFor(original, password));
}

/** The IV follows from the content and the password, so equal content gives equal bytes and no two others share one. */
export function encryptRepeatably(content: Uint8Array, password: string): Buffer {
  return encryptLike(createHmac('sha256', password).update(content).digest(), content, password);
}

export const easySaveAes: Wrapper = {
  id: 'easy-save-aes',
  label: 'AES',
  isCipher: true,
  probe(layer) {
    if (passwordOf(layer) !== undefined) return 'likely';
    if (layer.options.isUnreal) return undefined;
    return layer.outer.length === 0 && mayBeCiphered(layer) && looksEncrypted(layer.bytes) ? 'last' : undefined;
  },
  unwrap(layer) {
    const password = passwordOf(layer);
    if (password !== undefined) return decryptFile(layer.bytes, schemeFor(layer.bytes, password));
    throw layer.options.password === undefined
      ? new SlotkeeperError(
          'password-required',
          msg("The file looks encrypted. To edit it, enter the game's Easy Save 3 password, or its key."),
        )
      : new SlotkeeperError('wrong-password', msg('The password does not open this file as Easy Save 3.'));
  },
};
