import { existsSync } from 'node:fs';
import { withLocation, type Problem } from '../../shared/errors.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import { snapshotAndCheck, readOverview, listGameFiles, getListingFingerprint } from '../games/health/overview.ts';

/** Snapshots the linked games whose files differ from their last versions. Gives what failed. */
export async function snapshotChanged(catalog: Catalog, passwordOf?: (game: string) => string | undefined) {
  const failures: Problem[] = [];
  for (const entry of (await catalog.list()).filter(({ sources, removed }) => sources && !removed)) {
    try {
      const kept = existsSync(catalog.getHistoryDirectory(entry.id)) ? readOverview(catalog, entry.id) : undefined;
      if (getListingFingerprint(await listGameFiles(entry)) === kept?.fingerprint) continue;
      await snapshotAndCheck(catalog, entry, { password: passwordOf?.(entry.id) });
    } catch (error) {
      failures.push(withLocation(entry.name, error));
    }
  }
  return failures;
}
