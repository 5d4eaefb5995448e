import pLimit from 'p-limit';
import type { ProtectResult } from '../../shared/discovery.ts';
import { parseTitleKey } from '../../shared/emulators.ts';
import { toProblem } from '../../shared/errors.ts';
import { formatSourceLocation } from '../../shared/sources.ts';
import type { Catalog, CatalogEntry, NewGame } from '../games/catalog/catalog.ts';
import type { Job } from '../games/game.ts';
import { snapshotAndCheck } from '../games/health/overview.ts';
import { KeyBinder } from './binding/bind-by-key.ts';
import { bindDiscovered } from './binding/bind-discovered.ts';
import { mergeSteamCopies, repairCatalog } from './binding/repair-catalog.ts';
import { thisComputer } from './computer.ts';
import { bindTitle } from './emulators/title-sources.ts';
import type { Found } from './found.ts';
import { markCovered } from './listed.ts';
import { scanGames, type ScanOptions } from './scan.ts';
import { readSettings, updateSettings } from './settings.ts';

/** Most of a small game's first snapshot is waiting for the disk. */
const CONCURRENCY = 4;
/** What a game weighs in the progress, beside its bytes. */
const GAME_BYTES = 1_000_000;
/** Games that share one listing of the catalog. Other programs wait for its lock meanwhile. */
const BATCH_GAME_COUNT = 64;

type GameParts = [Found, ...Found[]];

interface AddedGame {
  parts: GameParts;
  added: Promise<CatalogEntry>;
}

/** Lists the games and takes their first snapshots. Cancelling keeps those that are done. */
export async function protectGames(catalog: Catalog, selected: Found[], job: Job = {}): Promise<ProtectResult> {
  const { signal, onProgress } = job;
  const games = new Map<string, GameParts>();
  for (const found of selected.toSorted((a, b) => +Boolean(a.doubt) - +Boolean(b.doubt))) {
    const id = found.title ?? found.key;
    if (!games.get(id)?.push(found)) games.set(id, [found]);
  }
  const getWeight = (parts: Found[]) => parts.reduce((sum, { bytes }) => sum + bytes + GAME_BYTES, 0);
  const progress = { done: 0, total: getWeight([...games.values()].flat()) };
  const result: ProtectResult = { games: [], failed: [], cancelled: false };
  const previousEntries = new Map((await catalog.list()).map((entry) => [entry.id, entry]));

  function toNewGame(parts: GameParts): NewGame {
    const [{ name, title: key, game: id, system, steam }] = parts;
    const sources = previousEntries.has(id ?? '') ? [] : parts.flatMap((part) => part.sources);
    return { kind: 'linked', id, name, key, system, steam, sources };
  }

  async function protectGame({ parts, added }: AddedGame): Promise<void> {
    const [{ name, title: key, game }] = parts;
    const sources = parts.flatMap((part) => part.sources);
    let id: string | undefined;
    try {
      let entry = await added;
      id = entry.id;
      signal?.throwIfAborted();
      if (id === game && parseTitleKey(key)) entry = await bindTitle(catalog, entry, parts[0]);
      else if (id === game) entry = await bindDiscovered(catalog, entry, sources, { isFromEngine: !key });
      await snapshotAndCheck(catalog, await mergeSteamCopies(catalog, entry), { signal });
      result.games.push(id);
    } catch (error) {
      const removed = previousEntries.get(id ?? '')?.removed;
      if (!signal?.aborted) result.failed.push({ name, problem: toProblem(error) });
      else if (id && removed) await catalog.update(id, { removed });
      else if (id && !previousEntries.has(id) && !result.games.includes(id)) await catalog.unlist(id);
    }
    progress.done += getWeight(parts);
    onProgress?.({ ...progress });
  }

  const remaining = [...games.values()];
  while (remaining.length > 0 && !signal?.aborted) {
    const batch: AddedGame[] = [];
    await catalog.addBatch(async (add) => {
      for (const parts of remaining.splice(0, BATCH_GAME_COUNT)) {
        const added = add(toNewGame(parts));
        batch.push({ parts, added });
        await Promise.allSettled([added]);
      }
    });
    await pLimit(CONCURRENCY).map(batch, protectGame);
  }
  return { ...result, cancelled: signal?.aborted ?? false };
}

/**
 * Applies a search to the games that are already listed, without adding a directory to any: follows their moves, gives
 * them their titles, and joins split histories. Updates `protected` in `results`, and returns the failures.
 */
export async function updateListedGames(
  catalog: Catalog,
  results: Found[],
  computer = thisComputer(),
): Promise<ProtectResult['failed']> {
  const errors = await repairCatalog(catalog, computer);
  const keyBinder = new KeyBinder(catalog, computer);
  for (const found of results) {
    const { game: id, name, title: key, steam, doubt } = found;
    if (id === undefined || doubt) continue;
    try {
      let entry = await catalog.get(id);
      if (parseTitleKey(key)) {
        const title = await bindTitle(catalog, entry, found);
        if (title !== entry) await snapshotAndCheck(catalog, title);
        found.protected = true;
        continue;
      }
      if (entry.removed || (found.protected && found.sources.length === 0 && (entry.key || !key))) continue;
      if (key && !entry.key) entry = await catalog.add({ kind: 'linked', id, name, key, steam, sources: [] });
      markCovered(found, entry);
      const bound = await bindDiscovered(catalog, entry, found.sources, { addsSources: false });
      if (bound === entry) continue;
      markCovered(found, bound);
      // The game is installed now, so a source that it has yet to create, such as its registry key, has a location too.
      await snapshotAndCheck(catalog, await keyBinder.bindSources(bound));
    } catch (error) {
      errors.set(name, error);
    }
  }
  return Array.from(errors, ([name, error]) => ({ name, problem: toProblem(error) }));
}

const listSeenKeys = ({ key, name, folders }: Found) =>
  parseTitleKey(key) ? [key] : folders.map((folder) => `${name}\n${folder}`);

/** What the user has been shown is not offered again, and a folder that they took off a game is not put back. */
export function markSeen(home: string, found: Found[], offered: (before: string[]) => string[] = () => []): void {
  updateSettings(home, ({ seen = [], ...settings }) => ({
    seen: [...new Set([...seen, ...found.flatMap(listSeenKeys)])],
    offered: [...new Set(offered(settings.offered))],
  }));
}

/**
 * Searches again, if the user has ever searched. A listed game's new folders are protected, and new games are offered
 * or protected as the user chose. Gives the names of the new games.
 */
export async function noticeNewGames(catalog: Catalog, options: ScanOptions = {}) {
  const { seen, newGames } = readSettings(catalog.home);
  const newGameNames = { offered: [] as string[], protected: [] as string[] };
  if (!seen) return newGameNames;
  const seenKeys = new Set(seen);
  const names = new Set(seen.map((seenKey) => seenKey.split('\n')[0]));
  const { found: results } = await scanGames(catalog, options);
  await updateListedGames(catalog, results, options.computer);
  const unseen = results.filter(
    (found) => !found.doubt && !found.protected && listSeenKeys(found).some((seenKey) => !seenKeys.has(seenKey)),
  );
  const withNewSources = unseen
    .filter(({ game }) => game)
    .map((found) => ({
      ...found,
      sources: found.sources.filter((source) => !seenKeys.has(`${found.name}\n${formatSourceLocation(source)}`)),
    }));
  const unlisted = unseen.filter(({ game, name }) => !game && !names.has(name));
  const selected = [...withNewSources, ...(newGames === 'protect' ? unlisted : [])];
  const { failed, cancelled } = await protectGames(catalog, selected, options);
  const isHandled = (found: Found) => !cancelled && !failed.some(({ name }) => name === found.name);
  if (newGames !== 'ignore') {
    newGameNames[newGames === 'offer' ? 'offered' : 'protected'] = unlisted.filter(isHandled).map(({ name }) => name);
  }
  if (unseen.length > 0)
    markSeen(catalog.home, unseen.filter(isHandled), (before) => [...before, ...newGameNames.offered]);
  return newGameNames;
}
