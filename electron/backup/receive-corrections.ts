import { existsSync } from 'node:fs';
import type { CatalogEntry } from '../games/catalog/catalog.ts';
import { snapshotAndCheck } from '../games/health/overview.ts';
import { isOwnWriter } from './computer.ts';
import { mergeCorrections } from './corrections.ts';
import type { GameDirectory } from './game-directory.ts';
import type { MatchContext } from './identity/agree.ts';

/** Merges the other computers' corrections of the game's slots into the catalog, if their paths are compatible. */
export async function receiveCorrections(
  context: MatchContext,
  listed: CatalogEntry,
  directory: GameDirectory,
  compatibleWriters: string[],
) {
  const { catalog, settings, options } = context;
  const games = [...directory.games.values()].filter(
    ({ writer }) => listed.sources && compatibleWriters.includes(writer),
  );
  const own = games.filter(({ writer }) => isOwnWriter(settings, writer)).sort((a, b) => b.number - a.number);
  const theirs = games.flatMap(({ label }) => label.rules ?? []);
  const merge = ({ corrections }: CatalogEntry) => mergeCorrections(corrections, own[0]?.label.rules ?? [], theirs);
  let merged = merge(listed);
  if (!merged.corrections) return { entry: listed, rules: merged.rules };
  const takeSnapshot = (entry: CatalogEntry) =>
    existsSync(catalog.getSaveDirectory(entry)) &&
    snapshotAndCheck(catalog, entry, { password: options.passwordOf?.(entry.id) });
  // Files that are about to be excluded get their last version.
  await takeSnapshot(listed);
  const entry = await catalog.update(listed.id, (current) => {
    merged = merge(current);
    return { corrections: merged.corrections ?? current.corrections };
  });
  await takeSnapshot(entry);
  return { entry, rules: merged.rules };
}
