// Whether a slot's files have a directory on this computer.
import { existsSync } from 'node:fs';
import type { Source } from '../../shared/sources.ts';
import { isBackup } from '../engines/generic/companions.ts';
import { reachesDirectory } from '../games/catalog/directories.ts';
import { SourcePaths } from '../games/linked-game/scan/source-paths.ts';
import { createMissingSourceError, isInFormerSource } from '../games/linked-game/snapshot/absent.ts';
import { toRecord } from '../games/linked-game/snapshot/record.ts';
import type { LocalSlot, Replica } from './replica.ts';

/** Returns the sources that contain files of the slot. */
function listSlotSources({ entry: { sources = [] } }: Replica, { stored }: LocalSlot): Source[] {
  const getSourceName = (path: string) => sources.find(({ name }) => name && path.startsWith(`${name}:`))?.name ?? '';
  const names = new Set(toRecord(stored.meta)?.paths.map(getSourceName));
  return sources.filter(({ name }) => names.has(name));
}

/**
 * False while a source of the slot has no directory on this computer, or its patterns here exclude a file of the save.
 * Files in a source that this computer does not have, such as another system's settings, are not written.
 */
export function hasBoundSources({ entry: { sources } }: Replica, { stored }: LocalSlot): boolean {
  const record = sources && toRecord(stored.meta);
  if (!record) return true;
  const sourcePaths = new SourcePaths(sources);
  const paths = record.paths.filter((path) => !isInFormerSource({ sources }, record, path));
  const isCovered = (path: string) =>
    path.endsWith('/')
      ? reachesDirectory(sourcePaths.split(path).source, sourcePaths.placeOf(path))
      : sourcePaths.covers(path);
  return paths.some(isCovered) && paths.every((path) => isCovered(path) || isBackup(path));
}

/** If a directory that has moved were recreated, the older saves in the real one would later pass for the newest. */
export function assertNotMoved(replica: Replica, local: LocalSlot): void {
  const placed = replica.slots.filter(({ identity, trashed }) => !trashed && !replica.arriving.has(identity));
  const wasUsed = (source: Source) => placed.some((other) => listSlotSources(replica, other).includes(source));
  const missing = listSlotSources(replica, local).find((source) => !existsSync(source.root) && wasUsed(source));
  if (missing) throw createMissingSourceError(missing);
}
