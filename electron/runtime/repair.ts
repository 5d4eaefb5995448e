// Repairs a game's history from parity, the live files and the backup: when the user asks, and in idle time.
import { z } from 'zod';
import { toProblem } from '../../shared/errors.ts';
import { joinSentences, msg, type Text } from '../../shared/messages/text.ts';
import type { VerifyReport } from '../../shared/model.ts';
import { DAY } from '../../shared/saves/history/retention.ts';
import { repairFromBackup } from '../backup/index.ts';
import { readStateFile, writeStateFile } from '../filesystem/state-file.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import type { Game, Job } from '../games/game.ts';
import { getHealthDirectory } from '../games/health/overview.ts';
import { reportIssues } from '../games/health/record.ts';
import { Store, type MaintenanceJob } from '../store/index.ts';

const SCRUB_INTERVAL_MS = 7 * DAY;

const scrubSchema = z.object({ format: z.literal(1), time: z.number() });

export interface GameListing {
  catalog: Catalog;
  entry: CatalogEntry;
  password?: string;
}

/** A backup that cannot be reached does not stop the repair, and becomes a notice. */
async function tryBackup(
  { catalog, entry, password }: GameListing,
  notices: Text[],
  signal?: AbortSignal,
): Promise<number> {
  try {
    return await repairFromBackup(catalog, entry, password, signal);
  } catch (error) {
    notices.push(joinSentences(msg('The backup could not be used for the repair.'), toProblem(error).text));
    return 0;
  }
}

/** Checks the history alone. A linked game's own `verify` also reports damage in the live files. */
async function verifyHistory({ catalog, entry }: GameListing, job: MaintenanceJob): Promise<VerifyReport> {
  const store = await Store.open(catalog.getHistoryDirectory(entry.id));
  return store.verify(job).finally(() => store.close());
}

function reportDamage({ catalog, entry }: GameListing, [firstProblem]: VerifyReport['problems']): Promise<void> {
  const summary = msg('Part of the history is damaged, and no intact copy of it was found.');
  const issues = firstProblem ? [{ kind: 'history' as const, text: joinSentences(summary, firstProblem.text) }] : [];
  return reportIssues(getHealthDirectory(catalog, entry.id), ['history'], issues);
}

/** Returns the damage that remains. Without `listing`, there is no backup to use. */
export async function repairGame(
  game: Game,
  listing?: GameListing,
  job: Job & MaintenanceJob = {},
): Promise<VerifyReport> {
  const notices: Text[] = [];
  let repairCount = await game.storage.repair(job);
  const restoredCount = listing ? await tryBackup(listing, notices, job.signal) : 0;
  // The second pass replaces the damaged files, now that their objects are back.
  if (restoredCount > 0) repairCount += restoredCount + (await game.storage.repair(job));
  if (repairCount > 0) {
    notices.push(
      msg('{repairCount, plural, one {# damaged item was} other {# damaged items were}} repaired.', { repairCount }),
    );
  }
  const report = await game.verify(job);
  if (listing?.entry.sources) {
    await reportDamage(listing, report.problems.length > 0 ? (await verifyHistory(listing, job)).problems : []);
  }
  return { ...report, notices: [...notices, ...report.notices] };
}

/** Reads all of a linked game's history once in `SCRUB_INTERVAL_MS`, and repairs it if any of it is damaged. */
export async function scrubIfDue(listing: GameListing, signal: AbortSignal): Promise<void> {
  const { catalog, entry, password } = listing;
  const statePath = catalog.getFilePath(entry.id, 'scrub.json');
  const lastTime = readStateFile(statePath, scrubSchema)?.time ?? 0;
  if (Math.abs(Date.now() - lastTime) < SCRUB_INTERVAL_MS) return;
  const job = { signal, isIdle: true };
  if ((await verifyHistory(listing, job)).problems.length === 0) await reportDamage(listing, []);
  else {
    const game = await catalog.open(entry, password);
    await repairGame(game, listing, job).finally(() => game.close());
  }
  await writeStateFile(statePath, { format: 1, time: Date.now() }, { fsync: false });
}
