import { SlotkeeperError } from '../shared/errors.ts';
import { msg } from '../shared/messages/text.ts';
import type { FileInfo, Kind, Session, SlotFiles, Top, VersionFile } from '../shared/saves/backend.ts';
import { concatBytes } from '../shared/saves/bytes.ts';
import { slotMissing } from '../shared/saves/errors.ts';
import { recordKey, under, type Database, type SlotKey, type SlotRecord, type Transaction } from './database.ts';

/**
 * A file is kept in parts, so that a range can be read. Chromium gives a value over 64 KB a file of its own, which stops
 * counting against the quota as soon as it is deleted or its transaction fails. Smaller ones count until it compacts.
 */
const PART = 512 * 1024;

export function emptySlot(folder: string): SlotRecord {
  return { folder, top: { number: 0 }, write: 0, tidy: 0, made: Date.now() };
}

export async function readSlotRecord(transaction: Transaction, key: SlotKey): Promise<SlotRecord | undefined> {
  const [area, id] = key;
  const [record, listed] = await Promise.all([
    transaction.objectStore('slots').get(recordKey(key)),
    transaction.objectStore('listed').count(id),
  ]);
  if (id.startsWith('/')) return area === 'saveData' ? (record ?? emptySlot(id)) : undefined;
  return Boolean(listed) === (area === 'saveData') ? record : undefined;
}

export class IndexedDbSlot implements SlotFiles {
  constructor(
    readonly database: Database,
    readonly key: SlotKey,
  ) {}

  place(...inside: (string | undefined)[]): string {
    return [this.database.place, ...this.key, ...inside].filter(Boolean).join('/');
  }

  placeOf({ number }: VersionFile): string {
    return this.place('v', String(number));
  }

  #read<Result>(work: (transaction: Transaction, record: SlotRecord) => Promise<Result>): Promise<Result | undefined> {
    return this.database.run('read', async (transaction) => {
      const record = await readSlotRecord(transaction, this.key);
      return record && work(transaction, record);
    });
  }

  top(): Promise<Top | undefined> {
    return this.#read(async (_, { top }) => top);
  }

  async versions(): Promise<VersionFile[]> {
    const keys = await this.#read((transaction, { folder }) =>
      transaction.objectStore('versions').getAllKeys(under(folder)),
    );
    return (keys ?? []).map(([, number, key]) => ({ number, key }));
  }

  readVersion({ number, key }: VersionFile): Promise<Uint8Array | undefined> {
    return this.#read((transaction, { folder }) => transaction.objectStore('versions').get([folder, number, key]));
  }

  async list(kind: Kind): Promise<FileInfo[]> {
    return (
      (await this.#read((transaction, { folder }) => transaction.objectStore('files').getAll(under(folder, kind)))) ??
      []
    );
  }

  stat(kind: Kind, name: string): Promise<FileInfo | undefined> {
    return this.#read((transaction, { folder }) => transaction.objectStore('files').get([folder, kind, name]));
  }

  read(kind: Kind, name: string, start = 0, length = Infinity): Promise<Uint8Array | undefined> {
    return this.#read(async (transaction, { folder }) => {
      const [first, last] = [Math.floor(start / PART), Math.floor((start + length) / PART)];
      const range = IDBKeyRange.bound([folder, kind, name, first], [folder, kind, name, last]);
      const [exists, parts] = await Promise.all([
        transaction.objectStore('files').count([folder, kind, name]),
        transaction.objectStore('parts').getAll(range),
      ]);
      return exists ? concatBytes(parts).subarray(start % PART, (start % PART) + length) : undefined;
    });
  }

  begin(purpose: 'write' | 'tidy'): Promise<Session> {
    return this.database.run('relaxed', async (transaction) => {
      const record = await readSlotRecord(transaction, this.key);
      if (!record) throw slotMissing(this.key[1]);
      record[purpose]++;
      await transaction.objectStore('slots').put(record, recordKey(this.key));
      return new IndexedDbSession(this, purpose, record);
    });
  }
}

interface Waiting {
  kind: Kind;
  info: FileInfo;
  parts: Uint8Array[];
}

/** Its writes wait in memory, and go into one transaction with the version that needs them. */
class IndexedDbSession implements Session {
  readonly #waiting = new Map<string, Waiting>();

  constructor(
    readonly slot: IndexedDbSlot,
    readonly purpose: 'write' | 'tidy',
    readonly begun: SlotRecord,
  ) {}

  #goesOn(now: SlotRecord | undefined): now is SlotRecord {
    const { folder, tidy, write } = this.begun;
    return now?.folder === folder && now.tidy === tidy && (this.purpose === 'write' || now.write === write);
  }

  #change<Result>(mode: 'relaxed' | 'strict', work: (transaction: Transaction, record: SlotRecord) => Promise<Result>) {
    return this.slot.database.run(mode, async (transaction) => {
      const record = await readSlotRecord(transaction, this.slot.key);
      if (this.#goesOn(record)) return work(transaction, record);
      throw new SlotkeeperError('interrupted', msg('Another tab got in between.'));
    });
  }

  async write(kind: Kind, name: string, given: readonly Uint8Array[], modified = Date.now() / 1000): Promise<void> {
    const bytes = concatBytes(given);
    // Storing a view would store its whole buffer.
    const parts = Array.from({ length: Math.ceil(bytes.length / PART) }, (_, index) =>
      bytes.slice(index * PART, (index + 1) * PART),
    );
    this.#waiting.set(`${kind}/${name}`, {
      kind,
      parts,
      info: { name, size: bytes.length, modified, arrived: Date.now() },
    });
  }

  /** The requests of a failed transaction all fail, and the first speaks for them. */
  #putWaiting(transaction: Transaction, written: Waiting[]): Promise<unknown>[] {
    const [{ folder }, files, table] = [this.begun, transaction.objectStore('files'), transaction.objectStore('parts')];
    return written.flatMap(({ kind, info, parts }) => [
      files.put(info, [folder, kind, info.name]),
      table.delete(under(folder, kind, info.name)),
      ...parts.map((part, index) => table.put(part, [folder, kind, info.name, index])),
    ]);
  }

  async flush(): Promise<void> {
    const written = [...this.#waiting.values()];
    await this.#change('strict', (transaction) => Promise.all(this.#putWaiting(transaction, written)));
    for (const [path, file] of this.#waiting) if (written.includes(file)) this.#waiting.delete(path);
  }

  land({ number, key }: VersionFile, bytes: Uint8Array): Promise<boolean> {
    return this.#change('strict', async (transaction, record) => {
      if (number <= record.top.number) return false;
      await Promise.all([
        ...this.#putWaiting(transaction, [...this.#waiting.values()]),
        transaction.objectStore('versions').put(bytes.slice(), [record.folder, number, key]),
        transaction.objectStore('slots').put({ ...record, top: { number, key } }, recordKey(this.slot.key)),
      ]);
      return true;
    });
  }

  async removeVersions(versions: readonly VersionFile[]): Promise<void> {
    await this.#change('strict', (transaction, { folder }) =>
      Promise.all(versions.map(({ number, key }) => transaction.objectStore('versions').delete([folder, number, key]))),
    );
  }

  async replaceVersion({ number, key }: VersionFile, bytes: Uint8Array): Promise<void> {
    await this.#change('strict', (transaction, { folder }) =>
      transaction.objectStore('versions').put(bytes.slice(), [folder, number, key]),
    );
  }

  async remove(kind: Kind, name: string): Promise<void> {
    this.#waiting.delete(`${kind}/${name}`);
    await this.#change('relaxed', (transaction, { folder }) =>
      Promise.all([
        transaction.objectStore('files').delete([folder, kind, name]),
        transaction.objectStore('parts').delete(under(folder, kind, name)),
      ]),
    );
  }

  async interrupted(): Promise<boolean> {
    return !this.#goesOn(
      await this.slot.database.run('read', (transaction) => readSlotRecord(transaction, this.slot.key)),
    );
  }

  async end(): Promise<void> {
    this.#waiting.clear();
  }
}
