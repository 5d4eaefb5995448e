// A game's config that two computers changed is merged part by part: story definitions, tables, retention.
import { RETENTION_PART, type Choice } from '../../shared/backup.ts';
import { CONFIG } from '../../shared/saves/types.ts';
import type { LocalSlot, Replica } from './replica.ts';

/** Bookkeeping, which is not worth a question. */
const UNASKED = ['dismissed-edits', 'earlier state'];

async function partsOf({ store }: Replica, version: string): Promise<Map<string, string>> {
  const { objects, meta } = await store.describe(CONFIG, { version });
  const parts = new Map(objects.map(({ name, digest }) => [name, digest]));
  const { retention } = (meta ?? {}) as { retention?: unknown };
  return retention ? parts.set(RETENTION_PART, JSON.stringify(retention)) : parts;
}

/** The parts that differ: those to take from `version`, and those that both computers changed. */
export async function compareConfig(replica: Replica, local: LocalSlot, version: string) {
  const ancestry = await replica.store.ancestry(CONFIG, local);
  const isCommon = (id: string) => ancestry.isAncestor(id, local.head) && ancestry.isAncestor(id, version);
  const common = [...local.versions.keys()].filter(isCommon);
  const newest = common.filter((id) => !common.some((other) => ancestry.isAncestor(id, other)));
  const bases = newest.length > 0 ? await Promise.all(newest.map((id) => partsOf(replica, id))) : [new Map()];
  const [mine, theirs] = [await partsOf(replica, local.head), await partsOf(replica, version)];
  const differing = [...new Set([...mine.keys(), ...theirs.keys()])].filter((one) => mine.get(one) !== theirs.get(one));
  const [taken, disputed] = [[] as string[], [] as string[]];
  for (const part of differing.sort()) {
    const [here, there] = [mine.get(part), theirs.get(part)];
    const [keptHere, keptThere] = [here, there].map((value) => bases.some((base) => base.get(part) === value));
    if (keptHere === keptThere && !UNASKED.includes(part)) disputed.push(part);
    else if (keptHere === keptThere ? (there ?? '') > (here ?? '') : keptHere) taken.push(part);
  }
  return { isEqual: differing.length === 0, taken, disputed };
}

/** `choice` decides the parts that both changed. */
export async function mergeConfig(replica: Replica, local: LocalSlot, version: string, choice: Choice): Promise<void> {
  const { store } = replica;
  const { taken, disputed } = await compareConfig(replica, local, version);
  const parts = choice === 'theirs' ? [...taken, ...disputed] : taken;
  const theirs = await store.read(CONFIG, { version, pick: (name) => parts.includes(name) });
  const objects = new Map(parts.filter((one) => one !== RETENTION_PART).map((one) => [one, theirs.objects.get(one)]));
  const meta = parts.includes(RETENTION_PART) ? ((await store.describe(CONFIG, { version })).meta ?? {}) : undefined;
  await store.commit(CONFIG, { reason: 'save', objects, meta, merges: [version], base: local.stored.version });
  await replica.reload(local);
}
