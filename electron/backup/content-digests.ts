// A game's own copies of a save, such as `.bak` files, differ between computers without anyone having played.
import { isBackup } from '../engines/generic/companions.ts';
import { unlessLost } from '../games/linked-game/snapshot/history.ts';
import { toRecord, type SlotRecord } from '../games/linked-game/snapshot/record.ts';
import type { VersionInfo } from '../../shared/saves/types.ts';
import { computeDigest } from '../store/index.ts';
import type { LocalSlot, Replica } from './replica.ts';

function digestObjects(objects: VersionInfo['objects'], record: SlotRecord | undefined, dataVersion: unknown): string {
  const lines = objects.map(({ name, digest, encoding, meta }) =>
    JSON.stringify([name, digest, encoding === 'bytes' || meta]),
  );
  return computeDigest(JSON.stringify([lines.sort(), record?.id, dataVersion]));
}

/** `content` covers all of a version's objects, and `save` those that are no backup of a linked game's save. */
export async function getDigests({ store }: Replica, { key, trashed }: LocalSlot, version: string) {
  const { objects, meta, dataVersion } = await store.describe(key, { version, trashed });
  const record = toRecord(meta);
  const saveObjects = record ? objects.filter(({ name }) => !isBackup(name)) : objects;
  const content = digestObjects(objects, record, dataVersion);
  return { content, save: saveObjects.length > 0 ? digestObjects(saveObjects, record, dataVersion) : content };
}

/** The ancestors since which `version` has the same save. Empty unless one of them has other backup files. */
export async function listSameSaveAncestors(replica: Replica, local: LocalSlot, version: string): Promise<string[]> {
  const findDigests = (id: string) => unlessLost(getDigests(replica, local, id));
  const own = local.slot !== undefined && local.versions.has(version) && (await findDigests(version));
  if (!own) return [];
  const ids = new Set([version]);
  let haveBackupsChanged = false;
  for (const id of ids) {
    const { parents = [] } = local.versions.get(id) ?? {};
    if (!parents.every((parent) => local.versions.has(parent))) continue;
    const digests = await Promise.all(parents.map(findDigests));
    if (digests.some((other) => other?.save !== own.save)) continue;
    haveBackupsChanged ||= digests.some((other) => other?.content !== own.content);
    for (const parent of parents) ids.add(parent);
  }
  return haveBackupsChanged ? [...ids].slice(1) : [];
}
