import { dirname } from 'node:path';
import { unlessDamaged } from '../../../shared/saves/errors.ts';
import { MIN_BUDGET } from '../../../shared/saves/read/disk-use.ts';
import { measureDirectory } from '../../filesystem/disk-space.ts';
import { reportBudgetUsage } from '../health/budget-issue.ts';
import type { History } from './snapshot/history.ts';
import { listRotatedSeries } from './snapshot/rotation.ts';
import type { Transactions } from './transactions.ts';

/** Prunes rotated saves, applies the game's budget and the shared limits, and reports what pruning cannot solve. */
export async function applyBudget(history: History, transactions: Transactions, options: { milestones: boolean }) {
  const { store, sharedLimits } = history;
  const retention = await store.getRetention().catch(unlessDamaged);
  // Nothing is pruned while the settings are corrupt, and `verify` reports them.
  if (!retention) return;
  const hasRotation = (await listRotatedSeries(history)).length > 0;
  const fitWithRotation = () =>
    transactions.locked(async () => store.fitBudget({ ...options, rotatedSeries: await listRotatedSeries(history) }));
  // Measuring the history exactly reads every version's manifest.
  const mayExceedBudget = measureDirectory(store.root) > (retention.budget ?? MIN_BUDGET);
  const usage = hasRotation ? await fitWithRotation() : mayExceedBudget ? await store.fitBudget(options) : undefined;
  await reportBudgetUsage(dirname(store.root), retention, usage);
  await sharedLimits?.enforceLimits();
}
