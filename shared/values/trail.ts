import { MAX_DEPTH, tooDeep } from '../limits.ts';
import type { Branch } from './node.ts';

/** Shared values that hold shared values could otherwise multiply a walk beyond any bound. */
const MOST_VISITS = 16;

/** Keeps a walk over shared and cyclic values finite. */
export class Trail {
  readonly #open = new Set<string>();
  readonly #visits = new Map<string, number>();
  #depth = 0;

  /** False for a value that contains itself or was walked often enough. Otherwise `leave` must follow. */
  enter({ sharedId }: Branch): boolean {
    if (sharedId !== undefined) {
      const visits = this.#visits.get(sharedId) ?? 0;
      if (visits >= MOST_VISITS || this.#open.has(sharedId)) return false;
      this.#visits.set(sharedId, visits + 1);
      this.#open.add(sharedId);
    }
    // A slot and a file's wrappers add levels to those of the value itself.
    if (++this.#depth > MAX_DEPTH + 8) throw tooDeep();
    return true;
  }

  leave({ sharedId }: Branch): void {
    this.#depth--;
    if (sharedId !== undefined) this.#open.delete(sharedId);
  }
}
