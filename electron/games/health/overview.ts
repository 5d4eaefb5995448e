// A game's row on the home page. It is read from the health record, so that the page opens no game.
import { createHash } from 'node:crypto';
import { toProblem } from '../../../shared/errors.ts';
import type { Overview } from '../../../shared/guard.ts';
import type { Catalog, CatalogEntry } from '../catalog/catalog.ts';
import type { Game, Job } from '../game.ts';
import { listSources, type Listing } from '../linked-game/scan/listing.ts';
import { checkGame } from './check.ts';
import { getOpenIssues, readHealthRecord, replaceIssues, updateHealthRecord, type Reported } from './record.ts';

interface CaptureState {
  /** Of the files as they were when all of them had a version. */
  fingerprint?: string;
  reported?: Reported;
}

/** The directory of the health record of the game `id` or, without one, of the whole computer. */
export function getHealthDirectory(catalog: Catalog, id?: string): string {
  return id === undefined ? catalog.home : catalog.getFilePath(id, '');
}

export function createFailedOverview(catalog: Catalog, id: string, error: unknown): Overview {
  const issues = getOpenIssues(readHealthRecord(getHealthDirectory(catalog, id)));
  return { slots: 0, disk: 0, issues, problem: toProblem(error) };
}

/** Undefined until the game has been checked. */
export function readOverview(catalog: Catalog, id: string): (CaptureState & { overview: Overview }) | undefined {
  const record = readHealthRecord(getHealthDirectory(catalog, id));
  const { statistics, fingerprint, reported } = record;
  return statistics && { overview: { ...statistics, issues: getOpenIssues(record) }, fingerprint, reported };
}

/** Checks the game, and stores its issues and statistics. */
export async function updateOverview(
  catalog: Catalog,
  id: string,
  game: Game,
  { fingerprint, reported }: CaptureState = {},
): Promise<Overview> {
  const directory = getHealthDirectory(catalog, id);
  const statistics = await checkGame(directory, game);
  await updateHealthRecord(directory, (record) => {
    // What could not be read may be readable later, with no change to its fingerprint.
    const isIncomplete = record.issues.some(({ kind }) => kind === 'unreadable');
    const isCaptured = Boolean(fingerprint) || !game.files;
    return {
      ...(isCaptured && replaceIssues(record, ['capture'], [])),
      statistics,
      fingerprint: isIncomplete ? '' : (fingerprint ?? record.fingerprint),
      reported: reported ?? record.reported,
    };
  });
  return { ...statistics, issues: getOpenIssues(readHealthRecord(directory)) };
}

/** Differs whenever a snapshot might find something new. */
export function getListingFingerprint({ files, unreadable, missing, emptyFolders }: Listing): string {
  const hash = createHash('sha256').update(JSON.stringify([[...unreadable.keys()], [...missing], [...emptyFolders]]));
  for (const { path, stamp } of files.values()) hash.update(`${path}\0${stamp}\0`);
  return hash.digest('base64');
}

/** A linked game's files, as its snapshots see them. */
export function listGameFiles({ sources = [], corrections }: CatalogEntry): Promise<Listing> {
  return listSources(sources, { corrections });
}

/** Makes a version of each slot of a linked game that changed, and updates its overview. */
export async function snapshotAndCheck(
  catalog: Catalog,
  entry: CatalogEntry,
  { password, reported = {}, ...job }: Job & { password?: string; reported?: Reported } = {},
) {
  const listing = await listGameFiles(entry);
  const game = await catalog.open(entry, password);
  try {
    const findings = (await game.files?.capture(job, reported)) ?? [];
    // A first snapshot has no history to prune.
    if (findings.length > 0 && readOverview(catalog, entry.id)) await game.storage.fitBudget({ milestones: false });
    await updateOverview(catalog, entry.id, game, { fingerprint: getListingFingerprint(listing), reported });
    return findings;
  } finally {
    await game.close();
  }
}
