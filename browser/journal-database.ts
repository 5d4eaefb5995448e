// The journal of a store in a browser. In Chromium a transaction outlives its page if it is committed explicitly, waits
// for no other transaction, and has no value over 64 KB, which would be sent asynchronously as a Blob. So the journal has
// a database of its own, successive transactions use different object stores, and an entry is split into chunks.
import { openDB, type IDBPTransaction } from 'idb';
import { concatBytes } from '../shared/saves/bytes.ts';
import type { JournalStorage } from '../shared/saves/library/journal.ts';
import { under } from './database.ts';
import { watchPageEnd } from './page-end.ts';

const FORMAT = 1;
const CHUNK_SIZE = 60_000;
const TABLES = Array.from({ length: 8 }, (_, index) => `entries ${index}`);
/** Has transactions of its own, so that a Blob that is slow to store costs no entry. */
const BLOB_TABLE = 'thumbnails';

type Batch = IDBPTransaction<unknown, [string], 'readwrite'>;

export async function openJournalDatabase(storeName: string): Promise<JournalStorage> {
  const databaseName = `slotkeeper-journal:${storeName}`;
  const database = await openDB(databaseName, FORMAT, {
    upgrade: (created) => [...TABLES, BLOB_TABLE].forEach((table) => created.createObjectStore(table)),
    blocking: () => database.close(),
  });
  const tablesByEntry = new Map<string, string>();
  let transactionCount = 0;
  let batch: Batch | undefined;
  let blobBatch: Batch | undefined;

  /** Takes the entries of one event listener. */
  function beginBatch(table: string): Batch {
    const transaction = database.transaction(table, 'readwrite', { durability: 'strict' });
    // A page that lives to see this fail also lives to finish the save itself.
    transaction.done.catch(() => {});
    queueMicrotask(() => {
      batch = blobBatch = undefined;
      transaction.commit();
    });
    return transaction;
  }

  return {
    watchEnding: watchPageEnd,
    getLocation: (name) => `${databaseName}/${name}`,
    write(name, bytes) {
      const { store } = (batch ??= beginBatch(TABLES[transactionCount++ % TABLES.length] as string));
      tablesByEntry.set(name, store.name);
      for (let offset = 0; offset < bytes.length; offset += CHUNK_SIZE) {
        store.put(bytes.slice(offset, offset + CHUNK_SIZE), [name, offset]).catch(() => {});
      }
    },
    writeBlob: (name, blob) => void (blobBatch ??= beginBatch(BLOB_TABLE)).store.put(blob, name).catch(() => {}),
    readBlob: (name) =>
      database
        .get(BLOB_TABLE, name)
        .then(async (blob: Blob | undefined) => blob && new Uint8Array(await blob.arrayBuffer()))
        .catch(() => undefined),
    async list() {
      const transaction = database.transaction(TABLES);
      const keysByTable = await Promise.all(TABLES.map((table) => transaction.objectStore(table).getAllKeys()));
      for (const [index, keys] of keysByTable.entries()) {
        for (const [name] of keys as [string][]) tablesByEntry.set(name, TABLES[index] as string);
      }
      return [...tablesByEntry.keys()];
    },
    async read(name) {
      const chunks = await database.getAll(tablesByEntry.get(name) as string, under(name));
      return chunks.length ? concatBytes(chunks) : undefined;
    },
    async remove(name) {
      await database.delete(tablesByEntry.get(name) as string, under(name));
      tablesByEntry.delete(name);
      await database.delete(BLOB_TABLE, name);
    },
    async loadCipher() {
      const { gcm } = await import('./password-crypto.ts');
      return (key, nonce, bytes) => gcm(key, nonce).encrypt(bytes);
    },
    close: () => database.close(),
  };
}
