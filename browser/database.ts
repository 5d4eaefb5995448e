// One IndexedDB database for each store. docs/browser.md describes it.
import { openDB, type DBSchema, type IDBPDatabase, type IDBPTransaction } from 'idb';
import { SlotkeeperError } from '../shared/errors.ts';
import { msg } from '../shared/messages/text.ts';
import type { Area, FileInfo, Kind } from '../shared/saves/backend.ts';
import { newerFormat } from '../shared/saves/errors.ts';

const FORMAT = 1;

export type SlotKey = [area: Area | 'draft', id: string];

/** A slot keeps its record in the trash. */
export type RecordKey = [kind: 'slot' | 'draft', id: string];

export function recordKey([area, id]: SlotKey): RecordKey {
  return [area === 'draft' ? area : 'slot', id];
}

export interface SlotRecord {
  /** Leads the keys of all that is the slot's, so that publishing a draft changes one record. */
  folder: string;
  top: { number: number; key?: string };
  /** How many sessions of each kind have begun. */
  write: number;
  tidy: number;
  made: number;
}

interface Schema extends DBSchema {
  store: { key: string; value: Uint8Array | string | number };
  slots: { key: RecordKey; value: SlotRecord };
  /** The slots that are not in the trash. A full quota refuses every put, so deleting a slot must need none. */
  listed: { key: string; value: true };
  versions: { key: [folder: string, number: number, key: string]; value: Uint8Array };
  files: { key: [folder: string, kind: Kind, name: string]; value: FileInfo };
  parts: { key: [folder: string, kind: Kind, name: string, index: number]; value: Uint8Array };
}

const TABLES = ['store', 'slots', 'listed', 'versions', 'files', 'parts'] as const;

export type Transaction = IDBPTransaction<Schema, typeof TABLES, 'readwrite'>;

/** All keys that start like this. An array sorts after every number and string. */
export function under(...start: (string | number)[]): IDBKeyRange {
  return IDBKeyRange.bound(start, [...start, []]);
}

function explained(error: unknown, place: string): unknown {
  if (!(error instanceof DOMException)) return error;
  if (error.name === 'VersionError') return newerFormat(place);
  if (error.name === 'QuotaExceededError') {
    const text = msg(
      'The browser has no more room for this site. Delete slots and empty the trash, or free disk space. What was saved before is safe.',
    );
    return new SlotkeeperError('ENOSPC', text, { cause: error });
  }
  const why = `${error.name}: ${error.message}`;
  const text = msg("The browser's storage failed or is blocked ({why}).", { why });
  return new SlotkeeperError('EIO', text, { cause: error });
}

export class Database {
  #opening?: Promise<IDBPDatabase<Schema>>;

  constructor(readonly place: string) {}

  /** The browser closes it when the site's data is cleared, and the next call opens it again. */
  #open(): Promise<IDBPDatabase<Schema>> {
    return (this.#opening ??= openDB<Schema>(this.place, FORMAT, {
      upgrade: (database) => TABLES.forEach((table) => database.createObjectStore(table)),
      blocking: () => this.close(),
      terminated: () => this.close(),
    }));
  }

  /** All of the work or none. `strict` is on the disk when it resolves, and `relaxed` only in its order. */
  async run<Result>(
    mode: 'read' | 'relaxed' | 'strict',
    work: (transaction: Transaction) => Promise<Result>,
  ): Promise<Result> {
    let transaction: Transaction | undefined;
    try {
      const database = await this.#open();
      transaction = (
        mode === 'read' ? database.transaction(TABLES) : database.transaction(TABLES, 'readwrite', { durability: mode })
      ) as Transaction;
      transaction.done.catch(() => {});
      const result = await work(transaction);
      if (mode !== 'read') await transaction.done;
      return result;
    } catch (error) {
      if (!transaction) this.close();
      const cause = transaction?.error ?? error;
      try {
        transaction?.abort();
      } catch {
        // It has ended already.
      }
      throw explained(cause, this.place);
    }
  }

  close(): void {
    this.#opening?.then((database) => database.close()).catch(() => {});
    this.#opening = undefined;
  }
}
