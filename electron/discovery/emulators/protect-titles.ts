// Protects the titles of a directory that the user linked, and those that an emulator saves for the first time.
import type { ProtectResult } from '../../../shared/discovery.ts';
import { listEmulatorIds, parseTitleKey } from '../../../shared/emulators.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';
import { resolveRealPath } from '../../games/catalog/directories.ts';
import type { Job } from '../../games/game.ts';
import type { Found } from '../found.ts';
import { protectGames } from '../protect.ts';
import type { ScanOptions } from '../scan.ts';
import { readSettings, updateSettings } from '../settings.ts';
import { findTitles } from './search.ts';

/** Remembers `directory`, so that later searches find its new titles. A title that the user removed stays removed. */
export function linkTitles(catalog: Catalog, directory: string, titles: Found[], job?: Job): Promise<ProtectResult> {
  updateSettings(catalog.home, ({ emulatorDirectories }) => ({
    emulatorDirectories: [...new Set([...emulatorDirectories, resolveRealPath(directory)])],
  }));
  const selected = titles.length === 1 ? titles : titles.filter(({ doubt }) => !doubt);
  return protectGames(catalog, selected, job);
}

/**
 * Gives listed titles their new files, and protects each new title of an emulator that already has a protected one.
 * A title that the user was shown and did not select is not new. Returns the names of the added titles.
 */
export async function protectNewTitles(catalog: Catalog, options: ScanOptions = {}): Promise<string[]> {
  const entries = (await catalog.list()).filter(({ key, removed }) => parseTitleKey(key) && !removed);
  if (entries.length === 0) return [];
  const { seen = [], newGames } = readSettings(catalog.home);
  const seenKeys = new Set(seen);
  const protectedEmulators = new Set(entries.flatMap(({ sources }) => listEmulatorIds(sources)));
  const isNew = ({ key, sources }: Found) =>
    newGames !== 'ignore' && !seenKeys.has(key) && listEmulatorIds(sources).some((id) => protectedEmulators.has(id));
  const titles = await findTitles(catalog, options.computer);
  const selected = titles.filter((title) => !title.doubt && !title.protected && (title.game ?? isNew(title)));
  const { failed, cancelled } = await protectGames(catalog, selected, options);
  const added = selected.filter(({ game, name }) => !game && !cancelled && !failed.some((one) => one.name === name));
  return added.map(({ name }) => name);
}
