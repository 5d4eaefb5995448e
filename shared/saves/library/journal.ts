// A save takes several asynchronous steps, which a closing page or an exiting process never runs. So when the program
// may end, each unfinished save is written to the journal in one synchronous step, and the next opening commits it.
import type { Awaitable } from '../backend.ts';
import { toHex } from '../../hex.ts';
import { decodeValue, encodeValue } from '../encoding/values.ts';
import { newerFormat } from '../errors.ts';
import { timeOfCall } from '../queue.ts';
import type { Store } from '../store.ts';
import type { SaveRequest } from './saving.ts';

const FORMAT = 1;
const KEY_LENGTH = 32;
const NONCE_LENGTH = 12;

/** AES-256-GCM without associated data. Returns the ciphertext and its tag. */
export type EncryptSync = (key: Uint8Array, nonce: Uint8Array, bytes: Uint8Array) => Uint8Array;

export interface JournalStorage {
  /** Calls `onEnding` whenever the program may be about to end, at once if it is already. Returns the way to stop. */
  watchEnding(onEnding: () => void): () => Awaitable<void>;
  /** Completes even if no further task of this program runs. */
  write(name: string, bytes: Uint8Array): void;
  list(): Awaitable<string[]>;
  /** Undefined if another program has removed the entry. */
  read(name: string): Awaitable<Uint8Array | undefined>;
  remove(name: string): Promise<void>;
  loadCipher(): Awaitable<EncryptSync>;
  /** Absent where the platform cannot. Undefined if it fails. */
  readBlobSync?(blob: Blob): Uint8Array | undefined;
  /** Where the platform can store a Blob unread. Best effort; `remove` deletes it with the entry `name`. */
  writeBlob?(name: string, blob: Blob): void;
  readBlob?(name: string): Promise<Uint8Array | undefined>;
  /** For messages. */
  getLocation(name: string): string;
  close?(): void;
}

/** docs/file-formats.md describes it. */
interface Entry {
  format: number;
  /** A frame of the store's that contains the key of `payload`, or nothing if the store has no password. */
  keyFrame: Uint8Array;
  nonce: Uint8Array;
  payload: Uint8Array;
}

interface Sealer {
  keyFrame: Uint8Array;
  encrypt(nonce: Uint8Array, bytes: Uint8Array): Uint8Array;
}

const encode = (value: unknown) => encodeValue('journal', value).bytes;
const decode = (bytes: Uint8Array) => decodeValue({ encoding: 'cbor', bytes });

function setThumbnail(request: SaveRequest, thumbnail: Uint8Array | undefined): void {
  if (thumbnail) [request.change.thumbnail, request.isThumbnailPending] = [thumbnail, false];
}

export class Journal {
  readonly #store: Store;
  readonly #unfinished = new Set<Promise<unknown>>();
  #sealer?: Sealer;

  constructor(
    store: Store,
    readonly storage: JournalStorage,
  ) {
    this.#store = store;
  }

  /** Call it after opening and after a change of password, because the store's own encryption is asynchronous. */
  async createKey(): Promise<void> {
    const { encrypted, keyring, platform } = this.#store;
    const key = platform.random(encrypted ? KEY_LENGTH : 0);
    const cipher = encrypted ? await this.storage.loadCipher() : undefined;
    const encrypt: Sealer['encrypt'] = (nonce, bytes) => cipher?.(key, nonce, bytes) ?? bytes;
    this.#sealer = { keyFrame: await keyring.frameBytes(key), encrypt };
  }

  /** Returns the entry's name, which sorts by time. */
  #writeEntry(request: SaveRequest, thumbnailBlob?: Blob): string {
    if (request.isThumbnailPending && thumbnailBlob) setThumbnail(request, this.storage.readBlobSync?.(thumbnailBlob));
    const { platform, encrypted } = this.#store;
    const { keyFrame, encrypt } = this.#sealer as Sealer;
    request.time = timeOfCall();
    const nonce = platform.random(NONCE_LENGTH);
    const entry: Entry = { format: FORMAT, keyFrame, nonce, payload: encrypt(nonce, encode(request)) };
    const name = `${request.time}-${toHex(nonce)}`;
    this.storage.write(name, encode(entry));
    // An unread Blob cannot be encrypted.
    if (request.isThumbnailPending && thumbnailBlob && !encrypted) this.storage.writeBlob?.(name, thumbnailBlob);
    return name;
  }

  /** Journals `request` if the program may end before `saving` settles. */
  protect<Result>(request: SaveRequest, saving: Promise<Result>, thumbnailBlob?: Blob): Promise<Result> {
    const result = this.#watch(request, saving, thumbnailBlob).finally(() => this.#unfinished.delete(result));
    this.#unfinished.add(result);
    return result;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#unfinished);
    this.storage.close?.();
  }

  async #watch<Result>(request: SaveRequest, saving: Promise<Result>, thumbnailBlob?: Blob): Promise<Result> {
    let name: string | undefined;
    const stopWatching = this.storage.watchEnding(() => {
      try {
        name ??= this.#writeEntry(request, thumbnailBlob);
      } catch (error) {
        console.warn(`Slotkeeper: a save to ${this.#store.place} is lost if the program ends now. ${String(error)}`);
      }
    });
    try {
      return await saving;
    } finally {
      await stopWatching();
      // The save's own outcome counts. Recovery skips an entry whose version exists.
      if (name !== undefined) await this.storage.remove(name).catch(() => {});
    }
  }

  async readEntry(name: string): Promise<SaveRequest | undefined> {
    const bytes = await this.storage.read(name);
    if (!bytes) return undefined;
    const location = this.storage.getLocation(name);
    const { format, keyFrame, nonce, payload } = decode(bytes) as Entry;
    if (format > FORMAT) throw newerFormat(location);
    const { keyring, platform } = this.#store;
    const key = await keyring.readFrameBytes(location, keyFrame);
    const plaintext = key.length ? await platform.decrypt(key, nonce, payload, new Uint8Array()) : payload;
    const request = decode(plaintext) as SaveRequest;
    setThumbnail(request, request.isThumbnailPending ? await this.storage.readBlob?.(name) : undefined);
    return request;
  }
}
