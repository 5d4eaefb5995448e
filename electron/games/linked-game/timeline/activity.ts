// Whether the game may save over a restore.
import { dirname } from 'node:path';
import type { GameActivity } from '../../../../shared/timeline.ts';
import { isGameRunning, type GameIdentity } from '../../running.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import { heldOpen } from '../write/held-open.ts';

const RECENT_SAVE_MS = 10 * 60_000;
/** Such as Minecraft's `session.lock` and LevelDB's `LOCK`. They outlive their games, so only an open one counts. */
const LOCK_FILE = /(?:^|[/:.])(?:lock|lck)$/i;
/** On Windows the check opens each file exclusively, so it is limited to those that the game is likeliest to hold. */
const MAX_CHECKED_FILE_COUNT = 50;

export async function detectActivity(
  { folder, heads, history }: DirectoryTransaction,
  identity: GameIdentity,
): Promise<GameActivity | undefined> {
  if (await isGameRunning(dirname(history.store.root), identity, folder.sources)) return 'running';
  const { files, ignored } = folder.listing;
  const newestFiles = [...files.values()].sort((a, b) => b.touched - a.touched).slice(0, MAX_CHECKED_FILE_COUNT);
  const lockPaths = [...files.keys(), ...ignored.map(({ path }) => path)].filter((path) => LOCK_FILE.test(path));
  const paths = new Set([...lockPaths, ...newestFiles.map(({ path }) => path)]);
  if (await heldOpen(Array.from(paths, (path) => folder.paths.placeOf(path)))) return 'running';
  const hasSavedRecently = [...heads.values()].some(
    ({ record }) => !record.byUs && Math.abs(Date.now() - record.updated) < RECENT_SAVE_MS,
  );
  return hasSavedRecently ? 'saved-recently' : undefined;
}
