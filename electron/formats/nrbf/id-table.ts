import { allocateIndex, OBJECT_BYTES, reserveMemory } from '../memory-budget.ts';

/** Writers count ids up, so most fit a typed array. How far that may grow depends on the entries, not on an id. */
const SPREAD = 64;

/** An integer for each object id, 0 until it is set. A Map would be slower, and full at 16 million ids. */
export class IdTable {
  #dense = new Int32Array(16);
  readonly #sparse = new Map<number, number>();
  #writes = 0;

  get(id: number): number {
    return this.#dense[id < 0 ? -2 * id - 1 : 2 * id] || (this.#sparse.size && (this.#sparse.get(id) ?? 0));
  }

  /** `value` is not 0. */
  set(id: number, value: number): void {
    const key = id < 0 ? -2 * id - 1 : 2 * id;
    this.#writes++;
    if (key >= this.#dense.length && key < this.#writes * SPREAD) {
      const grown = allocateIndex(key * 2);
      grown.set(this.#dense);
      this.#dense = grown;
    }
    if (key < this.#dense.length) this.#dense[key] = value;
    else {
      reserveMemory(OBJECT_BYTES);
      this.#sparse.set(id, value);
    }
  }
}
