// Binds a linked game to a directory that the user selected, and undoes that.
import { existsSync } from 'node:fs';
import { requiresForce, type BindingInfo, type BindingPlan } from '../../../shared/binding.ts';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { areSourcesEqual, formatSourceLocation, type Source } from '../../../shared/sources.ts';
import { withLock } from '../../filesystem/lock.ts';
import type { Catalog, CatalogEntry } from '../../games/catalog/catalog.ts';
import type { PreviousBinding } from '../../games/catalog/entry.ts';
import { withHistoryStore } from '../../games/catalog/known-paths.ts';
import { listFormerDirectories } from '../../games/catalog/move-source.ts';
import { hasSameIdentity } from '../../games/catalog/source-identity.ts';
import { SourcePaths } from '../../games/linked-game/scan/source-paths.ts';
import { statIfPresent } from '../../filesystem/fingerprint.ts';
import { toRecord } from '../../games/linked-game/snapshot/record.ts';
import { applyBindings, planBinding, type BindingOptions } from './plan-binding.ts';

/** Throws unless `sharedRoot` is undefined. */
export function assertNotShared(sharedRoot: string | undefined): void {
  if (sharedRoot === undefined) return;
  throw new SlotkeeperError(
    'folder-mismatch',
    msg(
      'Other programs use {folder} too, so their files would be copied as saves. Nothing was changed. Choose the folder that holds only the saves.',
      { folder: sharedRoot },
    ),
  );
}

export function assertAcceptable({ verdict, bindings, written }: BindingPlan, gameName: string): void {
  const folder = bindings[0]?.root ?? '';
  if (verdict === 'shared') assertNotShared(folder);
  if (verdict !== 'mismatch') return;
  throw new SlotkeeperError(
    'folder-mismatch',
    msg('The files in {folder} do not look like the saves of {name}, such as {path}. Nothing was changed.', {
      folder,
      name: gameName,
      path: written.paths[0]?.slice(folder.length + 1) ?? '',
    }),
  );
}

/**
 * Deletes the slots that a wrong binding added to the history, so that they leave the backup too. It deletes only
 * those whose files are still in the wrong directory and are not in `newSources`.
 */
async function forgetStraySlots(catalog: Catalog, entry: CatalogEntry, newSources: Source[]): Promise<void> {
  const { slotUids, isForced } = entry.previousBinding as PreviousBinding;
  const [oldPaths, newPaths] = [new SourcePaths(entry.sources ?? []), new SourcePaths(newSources)];
  await withHistoryStore(catalog.getHistoryDirectory(entry.id), (store) =>
    withLock(store.root, async () => {
      for (const { id, uid = '', meta } of await store.listSlots()) {
        const paths = toRecord(meta)?.paths ?? [];
        const isStray = paths.every(
          (path) => statIfPresent(oldPaths.placeOf(path)) && !statIfPresent(newPaths.placeOf(path)),
        );
        if (slotUids.includes(uid) || !isStray) continue;
        const versions = await store.history(id);
        const isLocal = versions.every(({ computer, pinned }) => computer?.id === store.computer.id && !pinned);
        if (isLocal && (isForced || versions.length === 1)) await store.emptyTrash([await store.deleteSlot(id)]);
      }
    }),
  );
}

function updateSources(catalog: Catalog, id: string, sources: Source[], previousBinding?: PreviousBinding) {
  return catalog.update(id, (entry) => ({
    sources,
    previousBinding,
    formerDirectories: listFormerDirectories(entry, sources),
    removed: undefined,
  }));
}

/** Throws `folder-mismatch` unless the directory passes the check or `force` is set. Puts the game back on the list. */
export async function bindGame(
  catalog: Catalog,
  entry: CatalogEntry,
  directory: string,
  { force = false, ...options }: BindingOptions & { force?: boolean } = {},
): Promise<CatalogEntry> {
  const plan = await planBinding(catalog, entry, directory, options);
  if (!force) assertAcceptable(plan, entry.name);
  // The command line can have a history of a directory without an entry.
  if (!(await catalog.list()).some(({ id }) => id === entry.id)) await catalog.put(entry);
  const { sources: oldSources = [] } = entry;
  const sources = applyBindings(oldSources, plan.bindings);
  if (areSourcesEqual(sources, oldSources)) return catalog.update(entry.id, { removed: undefined });

  const slots = await withHistoryStore(catalog.getHistoryDirectory(entry.id), (store) => store.listSlots());
  const wrongBinding = entry.previousBinding?.isForced ? entry.previousBinding : undefined;
  const changed = oldSources.filter(({ root }, index) => root !== sources[index]?.root);
  const updated = await updateSources(catalog, entry.id, sources, {
    sources: changed,
    slotUids: slots.flatMap(({ uid }) => uid ?? []),
    isForced: requiresForce(plan.verdict),
  });
  if (wrongBinding) await forgetStraySlots(catalog, entry, sources);
  return updated;
}

/** Restores the roots from before the user's last binding. No file of the game is changed. */
export async function undoBinding(catalog: Catalog, id: string): Promise<CatalogEntry> {
  const entry = await catalog.get(id);
  const { previousBinding, sources: currentSources = [] } = entry;
  if (!previousBinding) throw new SlotkeeperError('stale', msg('There is no change of folder to undo.'));
  const sources = currentSources.map((source) => {
    const previous = previousBinding.sources.find((other) => hasSameIdentity(other, source));
    return previous ? { ...source, root: previous.root, guessed: previous.guessed } : source;
  });
  const updated = await updateSources(catalog, id, sources);
  await forgetStraySlots(catalog, entry, sources);
  return updated;
}

export function getBindingInfo({ sources = [], previousBinding }: CatalogEntry): BindingInfo {
  return {
    sources: sources.map((source) => ({
      name: source.name,
      root: formatSourceLocation(source),
      exists: existsSync(source.root),
    })),
    previousRoots: previousBinding?.sources.map(({ root }) => root),
  };
}
