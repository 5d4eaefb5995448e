// The marker tells a store from another engine's folder, and holds its format, its identity and its lock.
import { hasCode, SlotkeeperError } from '../errors.ts';
import { msg } from '../messages/text.ts';
import type { Backend } from './backend.ts';
import { toHex } from '../hex.ts';
import { fromUtf8, sameBytes, toUtf8 } from './bytes.ts';
import { newerFormat } from './errors.ts';
import { FORMAT, Keyring, getLockId, removeFrame, type FormerKeys } from './keyring.ts';
import type { Platform } from './platform.ts';
import { STANDING } from './types.ts';

export interface StoreOptions {
  password?: string;
  /** Makes the store if the place holds none, also when it is deleted while it is open. */
  create?: boolean;
  /** Opens a store that has no password although one is given, as a tool does that tries one password on many games. */
  allowPlain?: boolean;
  /** Splits and compresses within each save. Otherwise that waits until the store is idle. */
  compress?: boolean;
  /** Until it is closed, each id stays with the slot that first answered to it, also if a merge moves that slot. */
  holdIds?: boolean;
}

interface Fields {
  format: number;
  id?: string;
  lock?: string;
  /** While a password is being changed: the `FormerKeys`, framed under the new one, in base64. */
  former?: string;
}

/** A store has this format once it is compacted. Its frames keep `FORMAT`, as do all other stores. */
export const ARCHIVE_FORMAT = 3;

/** The identity of a store that was made in format 1, which had none. */
const FIRST_FORMAT_ID = 'format-1';

function checksumOf(platform: Platform, { format, id = '', lock = '', former = '' }: Fields) {
  return platform.digest(toUtf8(`${format}${id}${lock}${former}`));
}

/** Undefined if it is damaged. */
export async function parseMarker(platform: Platform, bytes: Uint8Array): Promise<Fields | undefined> {
  try {
    const fields = JSON.parse(fromUtf8(bytes));
    const valid = fields.format > ARCHIVE_FORMAT || fields.checksum === (await checksumOf(platform, fields));
    return fields.slotkeeper === 'store' && valid ? fields : undefined;
  } catch {
    return undefined;
  }
}

/** Every manifest repeats the lock, so a store outlives its marker. */
async function fromManifests(backend: Backend, platform: Platform): Promise<Fields | undefined> {
  for (const area of ['saveData', 'trash'] as const) {
    for (const id of [...(area === 'saveData' ? STANDING : []), ...(await backend.ids(area))]) {
      const slot = backend.slot(id, area);
      for (const version of await slot.versions()) {
        const bytes = await slot.readVersion(version);
        const sealed = bytes && (await removeFrame(platform, bytes));
        if (sealed) return { format: 0, lock: getLockId(sealed) };
      }
    }
  }
  return undefined;
}

/** Tells the format of a store whose marker is lost. */
async function hasCompactedFiles(backend: Backend): Promise<boolean> {
  for (const area of ['saveData', 'trash'] as const) {
    for (const id of [...(area === 'saveData' ? STANDING : []), ...(await backend.ids(area))]) {
      const slot = backend.slot(id, area);
      if ((await slot.archive?.()) || (await slot.list('versions')).length > 0) return true;
    }
  }
  return false;
}

function replaced(place: string, cause?: unknown): SlotkeeperError {
  const text = msg('{place} was given other protection while it was open. Open it again.', { place });
  return new SlotkeeperError('store-replaced', text, { cause });
}

/** An open store's view of its marker, which any program may change meanwhile. */
export class Marker {
  keyring!: Keyring;
  id = FIRST_FORMAT_ID;
  /** 0 while the marker is lost. */
  format = 0;
  readonly #options: StoreOptions;
  #seen?: Uint8Array;

  static async open(backend: Backend, platform: Platform, options: StoreOptions): Promise<Marker> {
    const marker = new Marker(backend, platform, options);
    await marker.#load();
    return marker;
  }

  private constructor(
    readonly backend: Backend,
    readonly platform: Platform,
    options: StoreOptions,
  ) {
    this.#options = { ...options };
  }

  get password(): string | undefined {
    return this.#options.password;
  }

  async #load(): Promise<void> {
    const { backend, platform } = this;
    const bytes = await backend.read('marker');
    const fields = (bytes && (await parseMarker(platform, bytes))) ?? (await fromManifests(backend, platform));
    if (!fields && !(bytes && this.keyring)) return this.#create(bytes);
    if (fields && fields.format > ARCHIVE_FORMAT) throw newerFormat(backend.place);
    if (fields) await this.#unlock(fields);
    this.format = fields?.format ?? 0;
    if (this.format) this.id = fields?.id ?? FIRST_FORMAT_ID;
    this.#seen = bytes;
  }

  async #create(foreign?: Uint8Array): Promise<void> {
    const { place } = this.backend;
    if (!this.#options.create) {
      throw new SlotkeeperError(
        'no-store',
        msg('{place} holds no store. It may have been moved or deleted.', { place }),
      );
    }
    if (foreign) {
      throw new SlotkeeperError(
        'no-store',
        msg(
          'The store.json in {place} is damaged or belongs to another program. Move it away, or choose another folder.',
          { place },
        ),
      );
    }
    this.keyring ??= await Keyring.open(this.platform, place, this.password);
    await this.#write({ id: toHex(this.platform.random(16)), lock: this.keyring.lock }, true);
  }

  async #unlock({ lock, former }: Fields): Promise<void> {
    const { place } = this.backend;
    if (!lock && this.password !== undefined && !this.#options.allowPlain) {
      throw new SlotkeeperError(
        'not-encrypted',
        msg('{place} has no password. Open it without one, and then set the password.', { place }),
      );
    }
    if (!this.keyring || this.keyring.lock !== lock) {
      this.keyring = await Keyring.open(this.platform, place, lock && this.password, lock);
    }
    const keys = former && (await this.keyring.readFrame(place, this.platform.fromBase64(former)));
    this.keyring.former = keys as FormerKeys | undefined;
  }

  async #write(given: Partial<Fields>, ifAbsent = false): Promise<void> {
    const fields = { format: FORMAT, ...given };
    const whole = { slotkeeper: 'store', ...fields, checksum: await checksumOf(this.platform, fields) };
    await this.backend.write('marker', toUtf8(`${JSON.stringify(whole, null, 2)}\n`), { ifAbsent });
    await this.#load();
  }

  /** Follows the store if it was remade, and throws if it is gone or no longer opens. */
  async refresh({ create = false } = {}): Promise<void> {
    const bytes = await this.backend.read('marker');
    // A game whose store was deleted reads it as empty, and makes it again with its next save.
    if (!bytes && !create && this.#options.create) return;
    if (bytes && this.#seen && sameBytes(bytes, this.#seen)) return;
    await this.#load().catch((error: unknown) => {
      if (!hasCode(error, 'password-required', 'wrong-password', 'not-encrypted')) throw error;
      throw replaced(this.backend.place, error);
    });
  }

  /** The first write takes a store to today's format, so that older releases leave it alone. */
  async beforeWrite({ create = false, format = FORMAT } = {}): Promise<void> {
    await this.refresh({ create });
    if (this.format >= format) return;
    const isCompacted = this.format === 0 && (await hasCompactedFiles(this.backend));
    await this.#write({ format: isCompacted ? ARCHIVE_FORMAT : format, id: this.id, lock: this.keyring.lock });
  }

  /** From here on only the new password opens the store, whose files may still be under the old one. */
  async beginRekeying(password: string | undefined): Promise<void> {
    const keyring = await Keyring.open(this.platform, this.backend.place, password);
    const former = this.platform.toBase64(await keyring.frame(this.keyring.asFormer()));
    const [before, seen] = [this.password, this.#seen];
    // Deriving the key took long enough for another program to begin the same.
    await this.refresh();
    if (this.#seen !== seen) throw replaced(this.backend.place);
    this.#options.password = password;
    await this.#write({ id: this.id, lock: keyring.lock, former }).catch((error: unknown) => {
      if (!hasCode(error, 'unconfirmed')) this.#options.password = before;
      throw error;
    });
  }

  async endRekeying(): Promise<void> {
    await this.refresh();
    if (this.keyring.former) await this.#write({ id: this.id, lock: this.keyring.lock });
  }
}
