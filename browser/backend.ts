import type { SlotId } from '../shared/model.ts';
import type { Area, Backend, DraftSlot, SlotFiles, StoreFile } from '../shared/saves/backend.ts';
import { toHex } from '../shared/hex.ts';
import { slotMissing } from '../shared/saves/errors.ts';
import { Database, recordKey, under, type SlotKey, type Transaction } from './database.ts';
import { emptySlot, IndexedDbSlot, readSlotRecord } from './slot-files.ts';

/** A draft this old belongs to a tab that was closed. */
const ABANDONED = 24 * 60 * 60 * 1000;

function randomId(): string {
  return toHex(crypto.getRandomValues(new Uint8Array(8)));
}

async function erase(transaction: Transaction, key: SlotKey): Promise<void> {
  const slots = transaction.objectStore('slots');
  const { folder } = (await readSlotRecord(transaction, key)) ?? {};
  if (folder === undefined) return;
  const tables = (['versions', 'files', 'parts'] as const).map((table) => transaction.objectStore(table));
  await Promise.all([slots.delete(recordKey(key)), ...tables.map((table) => table.delete(under(folder)))]);
}

async function eraseDrafts(transaction: Transaction, before: number): Promise<void> {
  for (const { folder, made } of await transaction.objectStore('slots').getAll(under('draft'))) {
    if (made < before) await erase(transaction, ['draft', folder]);
  }
}

/** Every change is one transaction, which is all that two tabs need to write at once. */
export class IndexedDbBackend implements Backend {
  readonly place: string;
  readonly #database: Database;

  constructor(name: string) {
    this.place = `slotkeeper:${name}`;
    this.#database = new Database(this.place);
  }

  /** A browser's profile counts as a computer. */
  async computerId(): Promise<string> {
    const known = await this.#database.run('read', (transaction) => transaction.objectStore('store').get('computer'));
    if (known) return known as string;
    const id = randomId();
    await this.#database.run('relaxed', (transaction) => transaction.objectStore('store').put(id, 'computer'));
    return id;
  }

  async read(file: StoreFile): Promise<Uint8Array | undefined> {
    return (await this.#database.run('read', (transaction) =>
      transaction.objectStore('store').get(file),
    )) as Uint8Array;
  }

  write(file: StoreFile, bytes: Uint8Array, { ifAbsent = false } = {}): Promise<void> {
    return this.#database.run('strict', async (transaction) => {
      const store = transaction.objectStore('store');
      if (!(ifAbsent && (await store.count(file)))) await store.put(bytes.slice(), file);
    });
  }

  async ids(area: Area): Promise<SlotId[]> {
    const ids = await this.#database.run('read', async (transaction) => {
      const listed = new Set(await transaction.objectStore('listed').getAllKeys());
      if (area === 'saveData') return [...listed];
      const keys = await transaction.objectStore('slots').getAllKeys(under('slot'));
      return keys.flatMap(([, id]) => (listed.has(id) || id.startsWith('/') ? [] : id));
    });
    return ids.sort((a, b) => Number(a) - Number(b));
  }

  slot(id: SlotId, area: Area): SlotFiles {
    return new IndexedDbSlot(this.#database, [area, id]);
  }

  /** Brings a draft, or a slot in the trash, among the slots. */
  #list(from: SlotKey, choose: (transaction: Transaction) => Promise<SlotId>): Promise<SlotId> {
    return this.#database.run('strict', async (transaction) => {
      const slots = transaction.objectStore('slots');
      const record = await readSlotRecord(transaction, from);
      if (!record) throw slotMissing(from[1]);
      const id = await choose(transaction);
      await Promise.all([
        slots.delete(recordKey(from)),
        slots.put({ ...record, tidy: record.tidy + 1 }, ['slot', id]),
        transaction.objectStore('listed').put(true, id),
      ]);
      return id;
    });
  }

  async draft(): Promise<DraftSlot> {
    const key: SlotKey = ['draft', randomId()];
    await this.#database.run('relaxed', async (transaction) => {
      await eraseDrafts(transaction, Date.now() - ABANDONED);
      await transaction.objectStore('slots').put(emptySlot(key[1]), recordKey(key));
    });
    return {
      files: new IndexedDbSlot(this.#database, key),
      publish: (wanted) =>
        this.#list(key, async (transaction) => {
          const [store, slots] = [transaction.objectStore('store'), transaction.objectStore('slots')];
          const next = ((await store.get('next id')) ?? 0) as number;
          const isFree = wanted !== undefined && !(await slots.count(['slot', wanted]));
          const id = isFree ? wanted : String(next);
          await store.put(Math.max(next, Number(id) + 1), 'next id');
          return id;
        }),
      discard: () => this.#database.run('relaxed', (transaction) => erase(transaction, key)).catch(() => {}),
    };
  }

  /** Ids are unique across the slots and the trash, so a slot keeps its own wherever it goes. */
  move(id: SlotId, from: Area): Promise<SlotId> {
    if (from === 'trash') return this.#list([from, id], async () => id);
    return this.#database.run('strict', async (transaction) => {
      const listed = transaction.objectStore('listed');
      if (!(await listed.count(id))) throw slotMissing(id);
      await listed.delete(id);
      return id;
    });
  }

  erase(id: SlotId): Promise<void> {
    return this.#database.run('strict', (transaction) => erase(transaction, ['trash', id]));
  }

  dropDrafts(): Promise<void> {
    return this.#database.run('strict', (transaction) => eraseDrafts(transaction, Infinity));
  }

  close(): void {
    this.#database.close();
  }
}
