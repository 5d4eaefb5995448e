// `link` for an emulator's directory, in which each title is a game.
import { WHOLE_CARD_WARNING } from '../../shared/emulators.ts';
import { prefixText } from '../../shared/messages/text.ts';
import { findTitlesIn } from '../discovery/emulators/search.ts';
import type { Catalog } from '../games/catalog/catalog.ts';
import type { Options } from './game-command.ts';
import { formatCount, print, printColumns, printWarning } from './output.ts';

/** Returns false, having done nothing, if `directory` has no emulated title. `name` applies to an only title. */
export async function linkEmulatedTitles(
  catalog: Catalog,
  directory: string,
  { name, dryRun, json }: Options & { name?: string; dryRun?: boolean },
): Promise<boolean> {
  const { titles, notes } = await findTitlesIn(catalog, directory);
  if (titles.length === 0) return false;
  for (const note of notes) printWarning(note);
  for (const title of titles) if (title.isWholeCard) printWarning(prefixText(title.name, WHOLE_CARD_WARNING));
  if (!dryRun) {
    const { linkTitles } = await import('../discovery/emulators/protect-titles.ts');
    const { games, failed } = await linkTitles(catalog, directory, titles);
    for (const failure of failed) printWarning(prefixText(failure.name, failure.problem.text));
    if (failed.length > 0) process.exitCode = 1;
    if (name && titles.length === 1 && games[0]) await catalog.update(games[0], { name });
  }
  const entries = new Map((await catalog.list()).map((entry) => [entry.key, entry]));
  const games = titles.flatMap((title) => {
    const entry = entries.get(title.title);
    if (entry?.removed && !dryRun) return [];
    return { id: entry?.id ?? null, name: entry?.name ?? title.name, system: title.system ?? null };
  });
  if (json) print(JSON.stringify({ id: games[0]?.id ?? null, games }));
  else {
    printColumns([['ID', 'SYSTEM', 'NAME'], ...games.map((game) => [game.id ?? '', game.system ?? '', game.name])]);
    const count = formatCount(games.length, 'emulated title');
    print(dryRun ? `${count} would be linked. Nothing was changed.` : `Linked ${count}.`);
  }
  return true;
}
