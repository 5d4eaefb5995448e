// Rewrites one version of a linked slot for new source names and roots. The files' bytes stay the same.
import { posix } from 'node:path';
import type { SlotId } from '../../../shared/model.ts';
import { attachedPath } from '../../engines/attached.ts';
import type { SlotState } from '../../engines/layout.ts';
import { isListed, layouts, listSlotPaths, type Survey } from '../linked-game/grouping/survey.ts';
import type { SlotFile } from '../../filesystem/slot-file.ts';
import { listOwners } from '../linked-game/snapshot/absent.ts';
import type { KeptVersion } from '../linked-game/snapshot/history.ts';
import { compactPaths, containsPath } from '../linked-game/snapshot/path-sets.ts';
import { contentDigest, toRecord, type SlotRecord } from '../linked-game/snapshot/record.ts';
import { listVersionPaths } from '../linked-game/snapshot/regrouping.ts';
import { isSourceRoot, mapPaths, type PathMapping } from './path-mapping.ts';

export interface Translation {
  mapPath: PathMapping;
  /** The game's files under the new paths. */
  survey: Survey;
  newId: SlotId;
}

export function isVersionAffected(meta: unknown, mapPath: PathMapping): boolean {
  return toRecord(meta)?.paths.some((path) => mapPath(path) !== path) ?? false;
}

/** The id of the slot that now consists of the record's files or, without one, the record's id as a path. */
export function translateSlotId(record: SlotRecord, mapPath: PathMapping, survey: Survey): SlotId {
  const { id, layout } = record;
  if (!isListed(id)) return id;
  const paths = mapPaths(record.paths, mapPath);
  const [owner, secondOwner] = layouts[layout]?.parts ? [] : listOwners(survey, paths);
  if (
    owner &&
    !secondOwner &&
    !owner.part &&
    isListed(owner.id) &&
    listSlotPaths(owner).every((path) => containsPath(paths, path))
  ) {
    return owner.id;
  }
  // The id of a slot within a shared file is that file's path and a suffix.
  const sharedFile = record.paths.find((path) => id.startsWith(`${path}@`));
  if (sharedFile) return mapPath(sharedFile) + id.slice(sharedFile.length);
  const mappedId = mapPath(id);
  return isSourceRoot(mappedId) ? `${posix.basename(id)}#former` : mappedId;
}

/** `newVersionIds` maps the ids and numbers of the slot's earlier versions to those of their copies. */
export function translateVersion(
  version: KeptVersion,
  { mapPath, survey, newId }: Translation,
  newVersionIds: ReadonlyMap<string | number, string>,
): { record: SlotRecord; state: SlotState } {
  const { record, state } = version;
  const live = survey.slots.get(newId);
  const liveNames = new Map(Array.from(live?.files ?? [], ([name, { path }]) => [path, name]));
  const oldPaths = listVersionPaths(survey.folder, version);
  const newNames = new Map<string, string>();
  const objects = new Map<string, SlotFile>();
  for (const [name, file] of state.objects) {
    const oldPath = oldPaths.get(name) as string;
    const path = mapPath(oldPath);
    let newName = liveNames.get(path) ?? name;
    if (!liveNames.has(path) && attachedPath(name) !== undefined) newName = `/${path}`;
    else if (!liveNames.has(path) && name === oldPath) newName = isListed(newId) ? posix.basename(path) : path;
    // Two merged sources can both contain the file. The attached object is then the second copy.
    if (objects.has(newName)) continue;
    newNames.set(name, newName);
    objects.set(newName, { ...file, path, stamp: undefined });
  }
  const newState = { ...state, objects };
  const mapOptional = (paths?: string[]) => paths && mapPaths(paths, mapPath);
  const mapVersion = (id?: string | number) => (id === undefined ? undefined : newVersionIds.get(id));
  const { damage } = record;
  return {
    state: newState,
    record: {
      ...record,
      id: newId,
      layout: live && !layouts[record.layout]?.parts && !live.part ? live.layout.name : record.layout,
      name: live?.name ?? record.name,
      paths: compactPaths(Array.from(objects.values(), ({ path }) => path as string)),
      main: record.main && newNames.get(record.main),
      stamp: undefined,
      content: contentDigest(newState),
      damage: damage && {
        ...damage,
        object: damage.object && newNames.get(damage.object),
        lastIntact: mapVersion(damage.lastIntact),
      },
      shrunkFrom: mapVersion(record.shrunkFrom),
      sources: [...new Set(Array.from(objects.values(), ({ path = '' }) => survey.folder.split(path).source.name))],
      unseen: mapOptional(record.unseen),
      joined: mapOptional(record.joined),
      ceded: mapOptional(record.ceded),
    },
  };
}
