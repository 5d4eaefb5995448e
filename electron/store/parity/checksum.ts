// The envelope of parity files, version packs and archive indexes: a signature, the content, and the SHA-256 of both.
import { hash } from 'node:crypto';

const DIGEST_BYTES = 32;

export function appendChecksum(signature: Uint8Array, content: Uint8Array): Buffer {
  const signed = Buffer.concat([signature, content]);
  return Buffer.concat([signed, hash('sha256', signed, 'buffer')]);
}

/** Returns the content, or undefined if the signature or the checksum does not match. */
export function stripChecksum(signature: Buffer, bytes: Uint8Array): Uint8Array | undefined {
  const signed = bytes.subarray(0, -DIGEST_BYTES);
  const isIntact =
    signature.equals(signed.subarray(0, signature.length)) &&
    hash('sha256', signed, 'buffer').equals(bytes.subarray(-DIGEST_BYTES));
  return isIntact ? signed.subarray(signature.length) : undefined;
}
