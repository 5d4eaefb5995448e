// Imports one game's backups.
import { isDeepStrictEqual } from 'node:util';
import { hasCode } from '../../../shared/errors.ts';
import type { ImportedGame, LudusaviImport } from '../../../shared/ludusavi.ts';
import { msg, prefixText } from '../../../shared/messages/text.ts';
import { createStaleError } from '../../../shared/saves/errors.ts';
import { areSourcesEqual } from '../../../shared/sources.ts';
import { slotRoot } from '../../engines/paths.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';
import { getListingFingerprint, listGameFiles, updateOverview } from '../../games/health/overview.ts';
import { assertLinkable } from '../../games/linked-game/index.ts';
import type { LinkedGame } from '../../games/linked-game/linked-game.ts';
import { withBackupReader } from './backup-reader.ts';
import { readImportRecord, writeImportRecord, type ImportRecord } from './import-record.ts';
import type { Backup } from './mapping.ts';
import type { GamePlan, LudusaviGame } from './plan-game.ts';
import { expandContainers, readState, type ReadState } from './read-states.ts';
import { addRegistrySources, listRegistryFiles } from './registry-backup.ts';

const MAX_LISTED_PATHS = 5;

export interface GameImportOptions {
  signal?: AbortSignal;
  password?: string;
  /** Receives the errors and notes. */
  report: Pick<LudusaviImport, 'errors' | 'notes'>;
}

/** Applies the comments and locks that were changed in Ludusavi since the last import. */
async function updateMarks(game: LinkedGame, backups: readonly Backup[], record: ImportRecord): Promise<void> {
  for (const { id, mark } of backups) {
    const imported = record[id];
    if (!imported || !mark || isDeepStrictEqual(imported.mark, mark)) continue;
    record[id] = { ...imported, mark };
    await game.timeline.markSnapshot(imported.snapshot, mark).catch((error: unknown) => {
      if (!hasCode(error, 'version-missing')) throw error;
    });
  }
}

/** A new game is listed last, so that the guard never sees it without its history. */
export async function importGame(
  catalog: Catalog,
  { name, backups, isExcluded }: LudusaviGame,
  { entry: plannedEntry, existing, getGamePath, registrySources }: GamePlan,
  { signal, password, report }: GameImportOptions,
): Promise<ImportedGame | undefined> {
  let entry = plannedEntry;
  const previousRecord = readImportRecord(catalog, entry.id);
  const record = { ...previousRecord };
  const newBackups = backups.filter(({ id }) => !record[id]);
  const hasNewMark = backups.some(({ id, mark }) => mark && !isDeepStrictEqual(record[id]?.mark, mark));
  const listing = await listGameFiles(entry);
  const result = { id: entry.id, name: entry.name, versionCount: 0, backupCount: 0, hasSaves: listing.files.size > 0 };
  const hasNewExclusion = existing?.sources?.some(({ name: sourceName, exclude }) =>
    entry.sources?.some((source) => source.name === sourceName && !isDeepStrictEqual(source.exclude, exclude)),
  );
  if (existing && newBackups.length === 0 && !hasNewMark && !hasNewExclusion) return result;
  if (existing?.removed && !isExcluded) {
    const note = msg('You removed this game from the list, so nothing was added to it.');
    report.notes.push(prefixText(name, note));
    return undefined;
  }

  let game: LinkedGame | undefined;
  return withBackupReader(catalog.home, signal, async (reader) => {
    const readStates: ReadState[] = [];
    for (const backup of newBackups) readStates.push(await readState(backup, reader, getGamePath, signal));
    for (const read of readStates) await expandContainers(entry.sources ?? [], read, reader);
    const registryKeys = readStates.flatMap((read) => read.registryKeys);
    const sources = addRegistrySources(entry.sources ?? [], registryKeys, registrySources);
    entry = { ...entry, sources };
    for (const { state, registryKeys: keys } of readStates)
      state.files.push(...listRegistryFiles(sources, keys, state.time, reader));
    const errors = new Map(readStates.flatMap((read) => read.errors.map((text) => [JSON.stringify(text), text])));
    report.errors.push(...errors.values());
    const states = readStates
      .map(({ state }) => state)
      .filter(({ files }) => files.some(({ isDamaged }) => !isDamaged));
    const isEmpty = !existing && states.length === 0 && backups.length > 0 && !result.hasSaves;
    if (sources.length === 0 || isEmpty) return undefined;

    assertLinkable(sources, catalog.getHistoryDirectory(entry.id));
    if (existing && !areSourcesEqual(existing.sources, sources)) {
      await catalog.update(entry.id, (current) => {
        if (!areSourcesEqual(current.sources, existing.sources)) throw createStaleError(entry.name);
        return { sources };
      });
    }
    game = (await catalog.open(entry, password)) as LinkedGame;
    const { versionCount, snapshotCount, ignored } = await game.importStates(states, { signal, isNewGame: !existing });
    await updateMarks(game, backups, record);
    for (const { backup, state, errors: readErrors } of readStates) {
      if (readErrors.length === 0) record[backup.id] = { snapshot: state.id, mark: backup.mark };
    }
    const removed = isExcluded ? Date.now() : undefined;
    if (!existing) await catalog.put({ ...entry, removed });
    if (!isDeepStrictEqual(record, previousRecord)) await writeImportRecord(catalog, entry.id, record);
    if (ignored.length > 0) {
      // One directory, such as a shader cache, would otherwise fill the list.
      const paths = [...new Set(ignored.map(({ path }) => slotRoot(path)))].slice(0, MAX_LISTED_PATHS).join(', ');
      const note = msg(
        '{fileCount, plural, one {# file is no save and was left out: {paths}} other {# files are no saves and were left out, such as {paths}}}',
        { fileCount: ignored.length, paths },
      );
      report.notes.push(prefixText(name, note));
    }
    if (isExcluded && !existing) {
      const note = msg('Ludusavi excludes it, so it is not guarded. Its history is under Removed games.');
      report.notes.push(prefixText(name, note));
    }
    await game.capture();
    await updateOverview(catalog, entry.id, game, { fingerprint: getListingFingerprint(listing) });
    return { ...result, versionCount, backupCount: snapshotCount };
  }).finally(() => game?.close());
}
