import type { Retention } from '../../shared/model.ts';
import { decodeValue, encodeValue } from '../../shared/saves/encoding/values.ts';
import type { MaintenanceJob } from '../../shared/saves/types.ts';
import { CONFIG, type Store } from '../store/index.ts';

/** The operations on a game's store as a whole, whether it contains the game's saves or a linked game's history. */
export class GameStorage {
  readonly #stopCallbacks = new Set<() => void>();

  constructor(protected readonly store: Store) {}

  /** Repairs the history from its parity. Returns the number of repairs. */
  repair(job?: MaintenanceJob) {
    return this.store.repair(job);
  }

  /** Prunes the history, stores a linked game's versions as deltas, and adds parity. */
  compact(job?: MaintenanceJob) {
    return this.store.compact(job);
  }

  /** Prunes the history to its budget now. `milestones` also prunes permanent versions, and requires the user's consent. */
  async fitBudget(options: { milestones: boolean }): Promise<void> {
    await this.store.fitBudget(options);
  }

  diskUse() {
    return this.store.diskUse();
  }

  getRetention() {
    return this.store.getRetention();
  }

  setRetention(retention: Retention) {
    return this.store.setRetention(retention);
  }

  /** A value that concerns the whole game, such as its state definitions. Undefined if absent. */
  async loadConfig(name: string): Promise<unknown> {
    const object = (await this.store.read(CONFIG, { pick: (key) => key === name })).objects.get(name);
    return object && decodeValue(object);
  }

  async saveConfig(name: string, value: unknown): Promise<void> {
    await this.store.commit(CONFIG, { reason: 'save', objects: new Map([[name, encodeValue(name, value)]]) });
  }

  /** Calls back, coalesced, when any program changes the store. A linked game's controller watches its live files. */
  watch(onChange: () => void, onError: (error: unknown) => void): () => void {
    const stop = this.store.watch(onChange, onError);
    this.#stopCallbacks.add(stop);
    return () => void (this.#stopCallbacks.delete(stop) && stop());
  }

  async close(): Promise<void> {
    for (const stop of this.#stopCallbacks) stop();
    this.#stopCallbacks.clear();
    await this.store.close();
  }
}
