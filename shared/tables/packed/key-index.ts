import { SlotkeeperError } from '../../errors.ts';
import { msg } from '../../messages/text.ts';
import { createDamagedError, type PackedFile } from './file.ts';
import { firstEntry, hashInt64, hashString, type Key } from './layout.ts';
import { readInt } from './views.ts';

/** The search through a file's ready index. */
export class KeyIndex {
  private readonly view: DataView;
  private readonly type: string | undefined;
  private readonly keyOffset: number;
  private readonly keySize: number;
  private readonly rowSize: number;
  private readonly rowCount: number;
  private readonly rowsAt: number;
  private readonly indexAt: number;
  private readonly bits: number;

  constructor(private readonly file: PackedFile) {
    const { key, row } = file.schema;
    const field = row.fields.find(({ name }) => name === key);
    this.view = file.view;
    this.type = field?.type;
    this.keyOffset = field?.offset ?? 0;
    this.keySize = field?.size ?? 0;
    this.rowSize = row.size;
    this.rowCount = file.header.rowCount;
    this.rowsAt = file.header.rowsAt;
    this.indexAt = file.header.indexAt;
    this.bits = file.header.indexBits;
  }

  /** The row's place in the file, or 0. */
  find(key: Key): number {
    if (typeof key === 'number' && this.type === 'int') return this.search(key, key | 0);
    if (typeof key === 'string' && this.type === 'string') return this.search(key, hashString(key));
    return this.findOther(key);
  }

  private findOther(key: Key): number {
    if (this.type === undefined) {
      throw new SlotkeeperError(
        'no-key',
        msg('This table was built without a key. Read it by index, or add an index with indexBy().'),
      );
    }
    if (typeof key === 'bigint' && this.type === 'int') return this.find(Number(key));
    if (this.type !== 'int64' || (typeof key !== 'bigint' && !Number.isSafeInteger(key))) return 0;
    return this.search(BigInt(key), hashInt64(BigInt(key)));
  }

  private search(key: Key, hash: number): number {
    const { bits } = this;
    const mask = (1 << bits) - 1;
    let entry = firstEntry(hash, bits);
    // Counted, since a damaged index may have no empty entry.
    for (let tries = 0; tries <= mask; tries++) {
      const stored = this.view.getInt32(this.indexAt + entry * 4, true);
      if (stored === 0) break;
      // The bits that the row's number leaves free hold part of the hash, which spares reading most wrong rows.
      if ((stored & ~mask) === hash << bits) {
        const row = (stored & mask) - 1;
        if (row >= this.rowCount) throw createDamagedError();
        const at = this.rowsAt + row * this.rowSize;
        if (typeof key === 'string' ? this.file.stringEquals(row, key) : this.keyAt(at) === key) return at;
      }
      entry = (entry + 1) & mask;
    }
    return 0;
  }

  private keyAt(row: number): number | bigint {
    const at = row + this.keyOffset;
    return this.keySize === 8 ? this.view.getBigInt64(at, true) : readInt(this.view, at, this.keySize);
  }
}
