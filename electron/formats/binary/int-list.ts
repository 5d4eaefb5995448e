import { allocateIndex } from '../memory-budget.ts';

/** A growing list of 32-bit integers that the garbage collector need not walk. */
export class IntList {
  #items = new Int32Array(16);
  length = 0;

  /** Returns the item's position. */
  push(item: number): number {
    if (this.length === this.#items.length) {
      const grown = allocateIndex(this.length * 2);
      grown.set(this.#items);
      this.#items = grown;
    }
    this.#items[this.length] = item;
    return this.length++;
  }

  get(index: number): number {
    return this.#items[index] as number;
  }

  set(index: number, item: number): void {
    this.#items[index] = item;
  }

  /** In an ascending list, the position of the first item that is at least `item`. */
  firstFrom(item: number): number {
    let low = 0;
    for (let high = this.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.get(middle) < item) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
