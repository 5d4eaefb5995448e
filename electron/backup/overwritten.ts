// A running game holds its own copy of a save, and writes that over one that was applied from another computer. In the
// history that looks like playing on, so only the values can tell. Where they cannot, the user is asked if the game ran.
import type { StoredVersion } from '../../shared/saves/read/summary.ts';
import { isVersionOverwritten } from '../games/editing/overwrite-detector.ts';
import { readDocument } from '../games/editing/slot-document.ts';
import type { LocalSlot, Replica } from './replica.ts';

/** Undefined until the game has saved an object that the applied save changed. `saves` are oldest first. */
async function wasOverwritten(replica: Replica, local: LocalSlot, ends: StoredVersion[], saves: StoredVersion[]) {
  const [was, set] = await Promise.all(ends.map(({ version }) => replica.store.describe(local.key, { version })));
  const digestIn = (info: typeof was, name: string) => info?.objects.find((one) => one.name === name)?.digest;
  const save = saves.find(({ changed }) => changed.some((name) => digestIn(was, name) !== digestIn(set, name)));
  if (!save) return undefined;
  const game = await replica.game();
  const read = (one?: StoredVersion) => readDocument(game, local.slot ?? local.key, one?.version);
  const [before, taken, now] = [await read(ends[0]), await read(ends[1]), await read(save)];
  return (
    isVersionOverwritten(before, taken, now, save.changed) ?? replica.appliedChanges.get(local)?.wasRunning ?? false
  );
}

/** The other computer's version that the game saved over, until the user has chosen on either computer. */
export async function findOverwrittenVersion(replica: Replica, local: LocalSlot): Promise<string | undefined> {
  const { appliedChanges, store } = replica;
  const applied = appliedChanges.get(local);
  if (!applied || applied.taken === local.head) return undefined;
  const { isAncestor } = await store.ancestry(local.key, local);
  const since = [...local.versions].flatMap(([id, one]) => (!one.aside && isAncestor(applied.taken, id) ? one : []));
  const ends = [applied.before, applied.taken].flatMap((id) => local.versions.get(id) ?? []);
  const isChoice = ({ reason, parents = [] }: StoredVersion) => reason === 'restore' || parents.length > 1;
  const isOpen = !local.trashed && local.versions.has(applied.theirs) && since.length > 0 && !since.some(isChoice);
  if (isOpen && applied.overwritten) return applied.theirs;
  const saves = since.filter(({ reason, damage }) => reason === 'save' && !damage).reverse();
  const overwritten = isOpen && ends.length === 2 && (await wasOverwritten(replica, local, ends, saves));
  if (overwritten !== undefined) await appliedChanges.set(local, overwritten ? { ...applied, overwritten } : undefined);
  return overwritten ? applied.theirs : undefined;
}
