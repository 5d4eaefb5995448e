import { fromHex, toHex } from '../../hex.ts';

/** A piece's id is the start of its SHA-256. */
export const ID_BYTES = 16;

export function toChunkId(digest: string): string {
  return digest.slice(0, 2 * ID_BYTES);
}

const key = new Uint32Array(ID_BYTES / 4);
const keyBytes = new Uint8Array(key.buffer);

/** Numbers ids in the order that they are added. A Map of strings would take four times the memory. */
export class IdTable {
  size = 0;
  #keys = new Uint32Array(4 * 16);
  /** Each holds a row plus one. */
  #cells = new Int32Array(32);

  /** The cell of `key`, or the free one where it belongs. */
  #cell(): number {
    const keys = this.#keys;
    const mask = this.#cells.length - 1;
    for (let cell = (key[0] as number) & mask; ; cell = (cell + 1) & mask) {
      const at = 4 * ((this.#cells[cell] as number) - 1);
      if (at < 0) return cell;
      if (keys[at] === key[0] && keys[at + 1] === key[1] && keys[at + 2] === key[2] && keys[at + 3] === key[3])
        return cell;
    }
  }

  #grow(): void {
    const old = this.#keys;
    this.#keys = new Uint32Array(2 * old.length);
    this.#keys.set(old);
    this.#cells = new Int32Array(2 * this.#cells.length);
    for (let row = 0; row < this.size; row++) {
      for (let word = 0; word < 4; word++) key[word] = old[4 * row + word] as number;
      this.#cells[this.#cell()] = row + 1;
    }
  }

  /** The id's last row, or -1. */
  find(id: string): number {
    fromHex(id, keyBytes);
    return (this.#cells[this.#cell()] as number) - 1;
  }

  has(id: string): boolean {
    return this.find(id) >= 0;
  }

  /** Adds a row, and returns the id's row before that, or -1. In bytes, the id starts `at`. */
  push(id: string | Uint8Array, at = 0): number {
    if (4 * this.size === this.#keys.length) this.#grow();
    if (typeof id === 'string') fromHex(id, keyBytes);
    else for (let byte = 0; byte < ID_BYTES; byte++) keyBytes[byte] = id[at + byte] as number;
    const cell = this.#cell();
    const before = (this.#cells[cell] as number) - 1;
    this.#keys.set(key, 4 * this.size);
    this.#cells[cell] = ++this.size;
    return before;
  }

  /** False if it was there. */
  add(id: string): boolean {
    return !this.has(id) && this.push(id) < 0;
  }

  idAt(row: number): string {
    return toHex(new Uint8Array(this.#keys.buffer, row * ID_BYTES, ID_BYTES));
  }
}
