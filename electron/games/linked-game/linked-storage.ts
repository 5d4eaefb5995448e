import { dirname } from 'node:path';
import type { Retention } from '../../../shared/model.ts';
import type { MaintenanceJob } from '../../store/index.ts';
import { invalidateStoreSize } from '../budget/size-cache.ts';
import { GameStorage } from '../game-storage.ts';
import { reportBudgetUsage } from '../health/budget-issue.ts';
import { applyBudget } from './apply-budget.ts';
import type { SaveDirectory } from './scan/save-directory.ts';
import type { History } from './snapshot/history.ts';
import { createLiveFileFinder } from './snapshot/live-files.ts';
import type { Transactions } from './transactions.ts';

/** A linked game's history is also repaired from its live files, and is subject to the limits that all games share. */
export class LinkedStorage extends GameStorage {
  constructor(
    private readonly history: History,
    private readonly transactions: Transactions,
    private readonly directory: SaveDirectory,
  ) {
    super(history.store);
  }

  #invalidateSizeAfter<Result>(maintenance: Promise<Result>): Promise<Result> {
    return maintenance.finally(() => invalidateStoreSize(this.store.root));
  }

  override repair(job?: MaintenanceJob) {
    return this.store.repair({ ...job, findObject: createLiveFileFinder(() => this.directory.relisted()) });
  }

  override compact(job?: MaintenanceJob) {
    const fitBudget = () => applyBudget(this.history, this.transactions, { milestones: false });
    return this.#invalidateSizeAfter(this.store.compact(job, fitBudget));
  }

  /** It follows each snapshot that no guard makes, so it adds parity too. */
  override async fitBudget(options: { milestones: boolean }) {
    await applyBudget(this.history, this.transactions, options);
    await this.addParity();
  }

  /** Protects the versions that await compaction, unless the disk is nearly full. */
  async addParity(signal?: AbortSignal): Promise<void> {
    const hasSpace = this.history.sharedLimits?.hasAmpleSpace({ byteCount: 0, largestFileBytes: 0 }) ?? true;
    if (hasSpace) await this.#invalidateSizeAfter(this.store.addParity({ signal }));
  }

  override async setRetention(retention: Retention) {
    await super.setRetention(retention);
    // The next pruning reports the issue again if it still holds.
    await reportBudgetUsage(dirname(this.store.root), retention);
  }
}
