// Replaces a linked game's sources with ones under which its files have other paths.
import { randomBytes } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { createStaleError } from '../../../shared/saves/errors.ts';
import { areSourcesEqual, type Source } from '../../../shared/sources.ts';
import { addErasedVersions, readErasedVersions } from '../../store/erased-versions.ts';
import { Store } from '../../store/index.ts';
import { updateHealthRecord } from '../health/record.ts';
import { translateHealthRecord, type VersionMapping } from '../health/translate-record.ts';
import { surveyDirectory } from '../linked-game/grouping/survey.ts';
import { withLock } from '../../filesystem/lock.ts';
import { SaveDirectory } from '../linked-game/scan/save-directory.ts';
import { surveyReadable } from '../linked-game/scan/unreadable-files.ts';
import type { Catalog } from './catalog.ts';
import { readCheckpoint, translateCheckpoint, writeCheckpoint } from './checkpoint-file.ts';
import { copyHistories, isHistoryAffected, type HistoryInput } from './copy-history.ts';
import type { CatalogEntry } from './entry.ts';
import { mapCorrections, type PathMapping } from './path-mapping.ts';

export interface SourceRename {
  sources: Source[];
  mapPath: PathMapping;
  /** Another game whose history is merged into this one's. Its own store stays as it is. */
  merged?: { id: string; mapPath: PathMapping };
  isDisposable?: HistoryInput['isDisposable'];
  password?: string;
  /** Other members of the entry that change in the same write. */
  patch?: Partial<CatalogEntry>;
}

/** Marks a store that `renameSources` is writing or has written. */
const COPY_PREFIX = 'history-';
const STORE_OPTIONS = { create: true, compress: true };

function removeDirectory(directory: string): Promise<void> {
  return rm(directory, { recursive: true, force: true, maxRetries: 5 });
}

/** Removes what an interrupted copy left, which are the stores that the entry has never named. */
async function removeIncompleteCopies(catalog: Catalog, entry: CatalogEntry): Promise<void> {
  const namedStores = [entry.historyName, ...(entry.formerHistories ?? []).map(({ name }) => name)];
  for (const name of await readdir(catalog.getFilePath(entry.id, ''))) {
    if (name.startsWith(COPY_PREFIX) && !namedStores.includes(name)) {
      await removeDirectory(catalog.getFilePath(entry.id, name));
    }
  }
}

/**
 * If any path in the history changes, the history is copied into a new store. One write of the entry then switches
 * both the sources and the store, so that no process combines the old paths with the new sources. Throws `stale` if
 * the entry's sources changed meanwhile.
 */
export async function renameSources(catalog: Catalog, entry: CatalogEntry, rename: SourceRename) {
  const { sources, mapPath, merged, isDisposable, password } = rename;
  const corrections = entry.corrections && mapCorrections(entry.corrections, mapPath);
  const oldDirectory = catalog.getHistoryDirectory(entry.id);
  async function commit(historyPatch: Partial<CatalogEntry> = {}): Promise<CatalogEntry> {
    return catalog.update(entry.id, (current) => {
      if (!areSourcesEqual(current.sources, entry.sources)) throw createStaleError(entry.name);
      return { ...rename.patch, ...historyPatch, sources, corrections };
    });
  }

  const versionMapping: VersionMapping = new Map();
  const inputs: HistoryInput[] = [
    { store: await Store.open(oldDirectory, STORE_OPTIONS), mapPath, isDisposable, versionMapping },
  ];
  const [{ store: oldStore }] = inputs as [HistoryInput];
  let skippedCount = 0;
  async function copyAndCommit(): Promise<CatalogEntry> {
    if (!merged && !(await isHistoryAffected({ store: oldStore, mapPath }))) return commit();
    await removeIncompleteCopies(catalog, await catalog.get(entry.id));
    if (merged)
      inputs.push({ ...merged, store: await Store.open(catalog.getHistoryDirectory(merged.id), STORE_OPTIONS) });
    const directory = await new SaveDirectory(sources, { ...entry.parameters, password, corrections }).relisted();
    const survey = await surveyReadable(directory, surveyDirectory);
    const historyName = COPY_PREFIX + randomBytes(4).toString('hex');
    const target = await Store.open(catalog.getFilePath(entry.id, historyName), STORE_OPTIONS);
    try {
      const copy = await copyHistories(inputs, target, survey);
      skippedCount = copy.skippedCount;
      const checkpoint = readCheckpoint(catalog, entry);
      const translated =
        checkpoint && (await translateCheckpoint(checkpoint, { ...copy, source: oldStore, target, mapPath }));
      if (translated) await writeCheckpoint(catalog, { ...entry, historyName }, translated);
    } finally {
      await target.close();
    }
    await addErasedVersions(target.root, readErasedVersions(oldStore.root));
    const former = { name: basename(oldDirectory), identity: await oldStore.identity() };
    const switched = await commit({ historyName, formerHistories: [...(entry.formerHistories ?? []), former] });
    await updateHealthRecord(catalog.getFilePath(entry.id, ''), (record) =>
      translateHealthRecord(record, versionMapping, mapPath),
    );
    return switched;
  }
  const updated = await withLock(oldStore.root, copyAndCommit).finally(() =>
    Promise.all(inputs.map(({ store }) => store.close())),
  );
  // A store with damaged versions is retained for repair.
  if (updated.historyName !== entry.historyName && skippedCount === 0) await removeDirectory(oldDirectory);
  return updated;
}
