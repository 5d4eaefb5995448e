// Keeps the backup directory within its budget by pruning this computer's chains. The local history stays complete.
import { describeOtherCopies } from '../../shared/backup.ts';
import { SlotkeeperError } from '../../shared/errors.ts';
import { joinSentences, msg } from '../../shared/messages/text.ts';
import type { StoredVersion } from '../../shared/saves/read/summary.ts';
import type { Chain } from './chain.ts';
import type { LocalSlot } from './replica.ts';
import { getUsage, listOtherComputers, type GameState, type State } from './state.ts';

const RECENT_VERSION_COUNT = 5;
/** Pruning rewrites a chain, so it also frees this share of the game's bytes for the next saves. */
const HEADROOM_RATIO = 0.1;

/** Which versions may be pruned, by level. `index` counts from the current version. Pins are never pruned. */
const PRUNE_LEVELS: ((version: StoredVersion, index: number) => boolean)[] = [
  // Only superseded files, and versions that the local history has pruned.
  () => false,
  ({ milestones }, index) => index >= RECENT_VERSION_COUNT && milestones === undefined,
  ({ milestones }) => !milestones?.includes('branch'),
];

export interface PruneRequest {
  /** Index into `PRUNE_LEVELS`. */
  level: number;
  /** How much to free in one game. */
  bytes: number;
}

/** Selects up to `count` of the chain's versions, each time the one whose removal leaves the smallest gap for its age. */
function selectPrunable(local: LocalSlot, chain: Chain, level: number, count: number): Set<string> {
  const remaining = [...local.versions].flatMap(([id, version], index) => {
    const isPrunable = index > 0 && !version.pinned && PRUNE_LEVELS[level]?.(version, index);
    return chain.versions.has(id) ? { id, index, isPrunable } : [];
  });
  const selected = new Set<string>();
  while (selected.size < count) {
    let best: { position: number; cost: number } | undefined;
    for (const [position, { index, isPrunable }] of remaining.entries()) {
      const olderIndex = remaining[position + 1]?.index ?? Infinity;
      const cost = (olderIndex - (remaining[position - 1]?.index ?? 0)) / index;
      if (isPrunable && (!best || cost <= best.cost)) best = { position, cost };
    }
    if (!best) break;
    for (const { id } of remaining.splice(best.position, 1)) selected.add(id);
  }
  return selected;
}

/** Returns the ids to prune from each slot's chain, taking from the largest chains first and at most half of each. */
export function planPruning(slots: { local: LocalSlot; chain: Chain }[], { level, bytes }: PruneRequest) {
  const getSize = ({ bundles }: Chain) => bundles.reduce((sum, { body }) => sum + body.size, 0);
  const plan = new Map<LocalSlot, Set<string>>();
  let remainingBytes = bytes;
  for (const { local, chain } of slots.toSorted((a, b) => getSize(b.chain) - getSize(a.chain))) {
    if (remainingBytes <= 0) break;
    const bytesPerVersion = getSize(chain) / chain.versions.size || 1;
    const count = Math.ceil(Math.min(remainingBytes / bytesPerVersion, chain.versions.size / 2));
    const ids = selectPrunable(local, chain, level, count);
    plan.set(local, ids);
    remainingBytes -= ids.size * bytesPerVersion;
  }
  return plan;
}

/** The bytes that this computer must free. Other computers' copies never push it below an equal share of the budget. */
function getExcessBytes(state: State, budget: number): number {
  const { ownBytes, totalBytes } = getUsage(state);
  const share = budget / (listOtherComputers(state).length + 1);
  return Math.min(totalBytes - budget, ownBytes - share);
}

/** Prunes the games in `games`, by id, the largest first. `pruneGame` must update the game's state. */
async function pruneGames(
  state: State,
  budget: number,
  games: [string, GameState][],
  pruneGame: (id: string, request: PruneRequest) => Promise<void>,
): Promise<void> {
  for (const level of PRUNE_LEVELS.keys()) {
    const candidates = games.filter(([, { ownBytes }]) => ownBytes > 0);
    for (let largest; (largest = candidates.sort(([, a], [, b]) => b.ownBytes - a.ownBytes)[0]);) {
      const excessBytes = getExcessBytes(state, budget);
      if (excessBytes <= 0) return;
      const [id, game] = largest;
      const previousBytes = game.ownBytes;
      const bytes = Math.min(excessBytes + previousBytes * HEADROOM_RATIO, previousBytes / 2);
      await pruneGame(id, { level, bytes });
      if (level === 0 || game.ownBytes >= previousBytes) candidates.shift();
    }
  }
}

/** Returns an error if the directory is still over its budget afterwards. `gameIds` are the games that can be opened. */
export async function enforceBudget(
  state: State,
  budget: number,
  gameIds: string[],
  pruneGame: (id: string, request: PruneRequest) => Promise<void>,
): Promise<SlotkeeperError | undefined> {
  const describeUsage = () => `${budget} ${getUsage(state).totalBytes}`;
  if (getUsage(state).totalBytes <= budget) return undefined;
  const games = Object.entries(state.games).filter(([id]) => gameIds.includes(id));
  if (state.pruneExhaustedAt !== describeUsage()) await pruneGames(state, budget, games, pruneGame);
  if (getUsage(state).totalBytes <= budget) return undefined;
  state.pruneExhaustedAt = describeUsage();
  const text =
    getExcessBytes(state, budget) > 0
      ? msg(
          'The backup folder is over its budget, although this computer keeps only current and pinned versions there. Raise the budget.',
        )
      : msg('The backup folder is over its budget, although this computer is within its share.');
  return new SlotkeeperError('over-budget', joinSentences(text, describeOtherCopies(listOtherComputers(state))));
}
