// Lists a directory that the user selected as a game, or adds it to the game that it already belongs to.
import { existsSync } from 'node:fs';
import { requiresForce } from '../../../shared/binding.ts';
import { foldCase, type Source } from '../../../shared/sources.ts';
import { selectOnlyEntry, type Catalog, type CatalogEntry, type NewGame } from '../../games/catalog/catalog.ts';
import { doSourcesOverlap, isSameBinding, withRealRoot } from '../../games/catalog/directories.ts';
import { isAwaitingBinding } from '../../games/catalog/entry.ts';
import { listCurrentPaths } from '../../games/catalog/known-paths.ts';
import { appendSources } from '../../games/catalog/merge-entry.ts';
import { assertLinkable } from '../../games/linked-game/index.ts';
import { thisComputer, type Computer } from '../computer.ts';
import { assertNotShared, bindGame } from './bind-game.ts';
import { planBinding } from './plan-binding.ts';
import { createSharedDirectoryTest } from './shared-directory.ts';

export type LinkRequest = Omit<NewGame, 'kind' | 'sources'> & { sources: Source[] };

export interface LinkTarget {
  /** The listed game that the directory belongs to. */
  existing?: CatalogEntry;
  /** That game came from a backup, and has no directory on this computer yet. */
  isAwaited?: boolean;
  /** A root that other programs use too. */
  sharedRoot?: string;
}

/** Changes nothing. Throws `ambiguous-game` if the directory contains the saves of several listed games. */
export async function findLinkTarget(
  catalog: Catalog,
  { id, name, sources: selected }: LinkRequest,
  computer: Computer = thisComputer(),
): Promise<LinkTarget> {
  const sources = selected.map(withRealRoot);
  const [main] = sources as [Source];
  const entries = await catalog.list();
  const isBoundTo = (source: Source) => (entry: CatalogEntry) =>
    entry.sources?.some((own) => isSameBinding(own, source));
  const isShared = await createSharedDirectoryTest(catalog.home, computer);
  const sharedRoot = sources.find((one) => !one.include && isShared(one.root) && !entries.some(isBoundTo(one)))?.root;
  const exact = entries.find((entry) => entry.id === id) ?? selectOnlyEntry(main.root, entries.filter(isBoundTo(main)));
  if (exact || sharedRoot) return { existing: exact, sharedRoot };

  const active = entries.filter(({ removed }) => !removed);
  const overlapping = active.filter((entry) => entry.sources?.some((own) => doSourcesOverlap(own, main)));
  if (overlapping.length > 0) return { existing: selectOnlyEntry(main.root, overlapping) };
  // A directory with a history of its own stays a separate game until a sync compares the two.
  if (id !== undefined && existsSync(catalog.getHistoryDirectory(id))) return {};
  for (const entry of active) {
    if (foldCase(entry.name) !== foldCase(name) || !entry.sources?.every(isAwaitingBinding)) continue;
    const { verdict } = await planBinding(catalog, entry, main.root, { computer });
    if (!requiresForce(verdict)) return { existing: entry, isAwaited: true };
  }
  return {};
}

/** The selected sources that contain a file which the game does not cover yet. */
async function listUncoveredSources(existing: Source[], selected: Source[]): Promise<Source[]> {
  const isNested = (source: Source) => existing.some((own) => doSourcesOverlap(own, source));
  const added = appendSources(existing, selected).slice(existing.length);
  const countFiles = async (sources: Source[]) => [...(await listCurrentPaths(sources)).values()].flat().length;
  const coveredCount = await countFiles(existing);
  const uncovered: Source[] = [];
  for (const source of added) {
    if (!isNested(source) || (await countFiles([...existing, source])) > coveredCount) uncovered.push(source);
  }
  return uncovered;
}

/** Throws `folder-mismatch` for a directory that other programs use too, unless `force` is set. */
export async function linkDirectory(
  catalog: Catalog,
  request: LinkRequest,
  { force = false, computer = thisComputer() } = {},
): Promise<CatalogEntry> {
  assertLinkable(request.sources.map(withRealRoot), catalog.home);
  const { existing, isAwaited, sharedRoot } = await findLinkTarget(catalog, request, computer);
  if (!force) assertNotShared(sharedRoot);
  if (!existing?.sources) return catalog.add({ ...request, kind: 'linked' });
  const [main, ...others] = request.sources.map(withRealRoot) as [Source, ...Source[]];
  const entry = isAwaited ? await bindGame(catalog, existing, main.root, { computer }) : existing;
  const sources = await listUncoveredSources(entry.sources ?? [], isAwaited ? others : [main, ...others]);
  // Corrections name paths, which are valid only if the selected directory is the game's unnamed source.
  const corrections = entry.sources?.[0]?.root === main.root ? request.corrections : undefined;
  return catalog.add({
    kind: 'linked',
    id: entry.id,
    name: entry.name,
    parameters: request.parameters,
    corrections,
    sources,
  });
}
