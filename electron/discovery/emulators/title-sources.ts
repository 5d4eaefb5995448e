// Binds the sources of a listed title on this computer.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { createEmulatorIdentity, listEmulatorIdentities, parseTitleKey } from '../../../shared/emulators.ts';
import { hasSameSelection, type NewSource, type Source } from '../../../shared/sources.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';
import { resolveRealPath } from '../../games/catalog/directories.ts';
import { isAwaitingBinding, type CatalogEntry } from '../../games/catalog/entry.ts';
import { appendSources } from '../../games/catalog/merge-entry.ts';
import { listFormerDirectories } from '../../games/catalog/move-source.ts';
import type { Found } from '../found.ts';
import type { Selection } from './emulator.ts';
import type { Installation } from './installations.ts';

function haveSameRole(listed: Source, found: NewSource): boolean {
  return hasSameSelection(listed, found) && listEmulatorIdentities(listed).includes(found.identities?.[0] ?? '');
}

/**
 * Each found source extends the listed one at its root, replaces the root of one that has moved or that came from
 * another computer, or is new. Returns `listed` itself if nothing changes.
 */
export function mergeTitleSources(listed: Source[], foundSources: NewSource[]): Source[] {
  let sources = listed;
  const replace = (source: Source, changes: Partial<Source>) =>
    sources.map((other) => (other === source ? { ...source, ...changes } : other));
  for (const found of foundSources) {
    const { root, include = [] } = found;
    const candidates = sources.filter((source) => haveSameRole(source, found));
    const bound = candidates.find((source) => source.root === root);
    const moved = bound ? undefined : candidates.find((source) => !existsSync(source.root));
    if (moved) sources = replace(moved, { root, include: found.include, guessed: undefined });
    else if (!bound) {
      const extended = appendSources(sources, [found]);
      if (extended.length > sources.length) sources = extended;
    } else if (bound.include && !include.every((glob) => bound.include?.includes(glob))) {
      sources = replace(bound, { include: [...new Set([...bound.include, ...include])] });
    }
  }
  return sources;
}

function locateInInstallation(installation: Installation, titleId: string, source: Source): Selection | undefined {
  const prefix = createEmulatorIdentity(installation.emulator.id, '');
  const role = source.identities?.find((identity) => identity.startsWith(prefix))?.slice(prefix.length);
  if (!role) return undefined;
  const locations = installation.locations.filter(({ isInactive, isOverride }) => !isInactive && !isOverride);
  const directoryName = source.directoryNames?.at(-1);
  const located = locations.map((location) => location.locate?.(titleId, role, directoryName)).find(Boolean);
  // Where saves are sorted by core or lie beside ROMs, only a directory of the same name is certain.
  const location = locations.find(
    ({ role: ownRole, group, directory, getPatterns }) =>
      ownRole === role && getPatterns && (!group || basename(directory) === directoryName),
  );
  return located ?? (location && { root: location.directory, include: location.getPatterns?.(titleId) });
}

/**
 * Binds the sources of a title that was played only on other computers, to where this computer's emulator loads it.
 * The backup supplies only the id and the role: the root and the patterns come from the local configuration.
 */
export function locateUnplayedSources({ key, sources = [] }: CatalogEntry, installations: Installation[]): Source[] {
  const [titleId = ''] = parseTitleKey(key)?.id.split('/') ?? [];
  if (/^\.*$|[\\\0]/.test(titleId)) return sources;
  return sources.map((source) => {
    if (!isAwaitingBinding(source)) return source;
    const selection = installations.map((one) => locateInInstallation(one, titleId, source)).find(Boolean);
    if (!selection) return source;
    const root = resolveRealPath(selection.root);
    const { include, container } = selection;
    return { ...source, root, include, container, guessed: !existsSync(root) || undefined };
  });
}

/** Applies a search result to its listed title. Returns `entry` itself if nothing changes. */
export async function bindTitle(catalog: Catalog, entry: CatalogEntry, found: Found): Promise<CatalogEntry> {
  // A title that had only states was named by its serial number.
  const name = entry.name === parseTitleKey(entry.key)?.id ? found.name : entry.name;
  const system = entry.system ?? found.system;
  const hasSources = mergeTitleSources(entry.sources ?? [], found.sources) === entry.sources;
  if (hasSources && name === entry.name && system === entry.system) return entry;
  return catalog.update(entry.id, (current) => {
    const sources = mergeTitleSources(current.sources ?? [], found.sources);
    return { name, system, sources, formerDirectories: listFormerDirectories(current, sources) };
  });
}
