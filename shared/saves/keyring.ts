// How bytes lie in a file: sealed under a header and perhaps a password, and framed with a checksum.
import { hasCode, SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import { fromHex, startsWithHex, toHex } from '../hex.ts';
import { concatBytes, fromUtf8, readUint32, toUtf8, encodeUint32 } from './bytes.ts';
import { badChecksum, newerFormat, OtherProtection } from './errors.ts';
import type { Platform } from './platform.ts';

export const FORMAT = 2;
const MAGIC = Uint8Array.of(0x89, 0x53, 0x4c, 0x4b);

const PLAIN = Uint8Array.of(...MAGIC, FORMAT, 0);
const ENCRYPTED = Uint8Array.of(...MAGIC, FORMAT, 1);
const [SALT, CHECK, NONCE, TAG, CHECKSUM] = [16, 16, 12, 16, 32];
const NOTHING = new Uint8Array();
export const LOCK_END = ENCRYPTED.length + SALT + CHECK;
const NONCE_END = LOCK_END + NONCE;

/** How much longer sealing makes bytes. */
export const OVERHEAD = { plain: PLAIN.length, encrypted: NONCE_END + TAG };

/** What opens the files that a change of password has not reached yet. */
export interface FormerKeys {
  plain: boolean;
  /** In hex, by lock. */
  keys: Record<string, string>;
}

/** The length of the frame that `bytes` starts with. */
export function frameLength(bytes: Uint8Array): number {
  return 4 + readUint32(bytes, 0) + CHECKSUM;
}

/** The sealed content of the frame that `bytes` starts with, or undefined if it fails its checksum. */
export async function removeFrame(platform: Platform, bytes: Uint8Array): Promise<Uint8Array | undefined> {
  const end = frameLength(bytes);
  if (end > bytes.length) return undefined;
  const content = bytes.subarray(4, end - CHECKSUM);
  return startsWithHex(bytes, end - CHECKSUM, await platform.digest(content)) ? content : undefined;
}

export function isEncrypted(bytes: Uint8Array): boolean {
  return bytes.length >= PLAIN.length && readUint32(bytes, 0) === readUint32(MAGIC, 0);
}

/** The salt and the password's check value, in hex; undefined for bytes that are not encrypted. */
export function getLockId(sealed: Uint8Array): string | undefined {
  return sealed[5] === 1 && sealed.length >= LOCK_END ? toHex(sealed, ENCRYPTED.length, LOCK_END) : undefined;
}

function passwordRequired(file: string): SlotkeeperError {
  return new SlotkeeperError('password-required', msg('{file} is protected by a password.', { file }));
}

function wrongPassword(file: string): SlotkeeperError {
  return new SlotkeeperError('wrong-password', msg('The password for {file} is wrong. Nothing is damaged.', { file }));
}

export class Keyring {
  readonly #password?: Uint8Array;
  readonly #keys = new Map<string, Uint8Array>();
  /** Each takes a long time to try, and a wrong one would be tried again for each file. */
  readonly #salts = new Map<string, Promise<string>>();
  #lock?: string;
  former?: FormerKeys;

  /** Without a password nothing is encrypted. Without a lock it makes a new one. `place` is for errors. */
  static async open(platform: Platform, place: string, password?: string, lock?: string): Promise<Keyring> {
    const keyring = new Keyring(platform, password);
    if (lock) await keyring.#key(place, lock);
    const fresh = !lock && password !== undefined;
    keyring.#lock = fresh ? await keyring.#derive(toHex(platform.random(SALT))) : lock;
    return keyring;
  }

  private constructor(
    readonly platform: Platform,
    password?: string,
  ) {
    if (password !== undefined) this.#password = toUtf8(password.normalize('NFC'));
  }

  get lock(): string | undefined {
    return this.#lock;
  }

  /** Derives the key of the bytes that start so, if the password fits them. */
  async learn(sealed: Uint8Array): Promise<void> {
    const lock = getLockId(sealed);
    if (lock && this.#password && !this.#keys.has(lock)) await this.#derive(lock.slice(0, 2 * SALT));
  }

  /** All that it has opened so far. */
  asFormer(): FormerKeys {
    return { plain: !this.#lock, keys: Object.fromEntries([...this.#keys].map(([lock, key]) => [lock, toHex(key)])) };
  }

  #derive(salt: string): Promise<string> {
    const learn = async () => {
      const derived = await this.platform.deriveKey(this.#password as Uint8Array, fromHex(salt));
      const lock = salt + toHex(derived, 32);
      this.#keys.set(lock, derived.subarray(0, 32));
      return lock;
    };
    const lock = this.#salts.get(salt) ?? learn();
    this.#salts.set(salt, lock);
    return lock;
  }

  async #key(file: string, lock: string): Promise<Uint8Array> {
    const former = this.former?.keys[lock];
    if (former) return fromHex(former);
    if (!this.#password) throw passwordRequired(file);
    // A slot that was copied from another store has that store's salt.
    if (!this.#keys.has(lock)) await this.#derive(lock.slice(0, 2 * SALT));
    const key = this.#keys.get(lock);
    if (!key) throw wrongPassword(file);
    return key;
  }

  async #encrypt(bytes: Uint8Array, before: Uint8Array[]): Promise<Uint8Array[]> {
    const nonce = this.platform.random(NONCE);
    const header = concatBytes([...before, nonce]);
    const key = this.#keys.get(this.#lock as string) as Uint8Array;
    return [header, ...(await this.platform.encrypt(key, nonce, bytes, before.length ? header : NOTHING))];
  }

  async #decrypt(file: string, lock: string, bytes: Uint8Array, nonceAt: number): Promise<Uint8Array> {
    const key = await this.#key(file, lock).catch((error: unknown) => {
      throw hasCode(error, 'password-required', 'wrong-password') ? new OtherProtection(file, error) : error;
    });
    const start = nonceAt + NONCE;
    try {
      const associated = nonceAt ? bytes.subarray(0, start) : NOTHING;
      return await this.platform.decrypt(key, bytes.subarray(nonceAt, start), bytes.subarray(start), associated);
    } catch {
      throw badChecksum(file);
    }
  }

  async seal(bytes: Uint8Array): Promise<Uint8Array[]> {
    return this.#lock ? this.#encrypt(bytes, [ENCRYPTED, fromHex(this.#lock)]) : [PLAIN, bytes];
  }

  async unseal(file: string, sealed: Uint8Array): Promise<Uint8Array> {
    if (!isEncrypted(sealed)) throw badChecksum(file);
    if ((sealed[4] as number) > FORMAT || (sealed[5] as number) > 1) throw newerFormat(file);
    if (!sealed[4]) throw badChecksum(file);
    const lock = getLockId(sealed);
    if (lock) return this.#decrypt(file, lock, sealed, LOCK_END);
    if (!this.#lock || this.former?.plain) return sealed.subarray(PLAIN.length);
    throw new OtherProtection(file);
  }

  /** Pieces get no header, which would show where each ends, and so tell about the content. */
  async sealPiece(bytes: Uint8Array): Promise<Uint8Array[]> {
    return this.#lock ? this.#encrypt(bytes, []) : [bytes];
  }

  unsealPiece(file: string, lock: string, sealed: Uint8Array): Promise<Uint8Array> {
    return this.#decrypt(file, lock, sealed, 0);
  }

  /** Whatever is wrong with an object's bytes is damage, since the index that names them was readable. */
  async unsealObject(file: string, sealed: Uint8Array, digest: string): Promise<Uint8Array> {
    const bytes = await this.unseal(file, sealed).catch(() => undefined);
    if (!bytes || (await this.platform.digest(bytes)) !== digest) throw badChecksum(file);
    return bytes;
  }

  /** Another `format` is only for plain bytes. */
  async frameBytes(bytes: Uint8Array, format = FORMAT): Promise<Uint8Array> {
    const content = concatBytes(await this.seal(bytes));
    content[MAGIC.length] = format;
    return concatBytes([encodeUint32(content.length), content, fromHex(await this.platform.digest(content))]);
  }

  frame(value: unknown): Promise<Uint8Array> {
    return this.frameBytes(toUtf8(JSON.stringify(value)));
  }

  /** The content of the frame that `bytes` starts with. */
  async readFrameBytes(file: string, bytes: Uint8Array): Promise<Uint8Array> {
    const content = await removeFrame(this.platform, bytes);
    if (!content) throw badChecksum(file);
    return this.unseal(file, content);
  }

  async readFrame(file: string, bytes: Uint8Array): Promise<unknown> {
    return parseJson(file, await this.readFrameBytes(file, bytes));
  }
}

export function parseJson(file: string, bytes: Uint8Array): unknown {
  try {
    return JSON.parse(fromUtf8(bytes));
  } catch {
    throw badChecksum(file);
  }
}
