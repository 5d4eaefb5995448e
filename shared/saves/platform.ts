// What Node.js and a browser each do best in their own way.
import type { Computer } from '../model.ts';
import type { Awaitable, ObjectArchive } from './backend.ts';
import type { ByteSource } from './types.ts';

export interface Hasher {
  /** The bytes may be overwritten once this returns. */
  update(bytes: Uint8Array): unknown;
  digest(): Awaitable<string>;
}

export interface Platform {
  computer: Computer;
  random(length: number): Uint8Array;
  /** SHA-256, in lowercase hex. */
  digest(bytes: Uint8Array): Awaitable<string>;
  hasher(): Hasher;
  /** 48 bytes of scrypt, with N = 32768, r = 8 and p = 1. */
  deriveKey(password: Uint8Array, salt: Uint8Array): Promise<Uint8Array>;
  /** AES-256-GCM. The parts, joined, are the ciphertext and then its tag of 16 bytes. */
  encrypt(key: Uint8Array, nonce: Uint8Array, bytes: Uint8Array, associated: Uint8Array): Awaitable<Uint8Array[]>;
  /** Throws if the tag at the end is wrong. */
  decrypt(key: Uint8Array, nonce: Uint8Array, bytes: Uint8Array, associated: Uint8Array): Awaitable<Uint8Array>;
  /** Raw deflate, without a header. */
  deflate(bytes: Uint8Array): Awaitable<Uint8Array>;
  /** Throws at bad input, and past `limit` bytes. */
  inflate(bytes: Uint8Array, limit: number): Awaitable<Uint8Array>;
  /** Checks and opens the archive files in an export of format 3. Absent in a browser, which refuses such an export. */
  openArchive?(files: readonly ByteSource[]): Promise<{ archive: ObjectArchive; isIntact: boolean }>;
  toBase64(bytes: Uint8Array): string;
  fromBase64(text: string): Uint8Array;
  /** Lets other work run, for at least this long. */
  pause(milliseconds?: number): Promise<void>;
  /** Calls back later, without keeping the process alive. Returns the way to cancel. */
  later(milliseconds: number, work: () => void): () => void;
}
