// Release 1f154a5 stored the files of a database as separate slots. A version of one of those does not load by itself.
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { Database } from '../../../engines/layout.ts';
import type { SlotFile } from '../../../filesystem/slot-file.ts';
import type { LiveSlot } from '../grouping/survey.ts';
import { unlessLost, type KeptVersion } from '../snapshot/history.ts';
import { listVersionPaths } from '../snapshot/regrouping.ts';
import type { DirectoryTransaction } from '../transaction.ts';
import type { Replacement } from './plan.ts';

interface DatabaseSlot {
  live: LiveSlot;
  database: Database;
  /** The path of its directory, with the separator. */
  prefix: string;
}

/** The files that one version has in a database's directory, by their paths within it. */
interface Fragment {
  time: number;
  files: Map<string, SlotFile>;
}

function toFragment({ folder }: DirectoryTransaction, { prefix }: DatabaseSlot, version: KeptVersion): Fragment {
  const files = new Map<string, SlotFile>();
  for (const [name, path] of listVersionPaths(folder, version)) {
    const isInside = path.startsWith(prefix) && folder.split(path).source.name === folder.split(prefix).source.name;
    if (isInside) files.set(path.slice(prefix.length), { ...(version.state.objects.get(name) as SlotFile), path });
  }
  return { time: version.record.updated, files };
}

/** The databases of which `version` has a file, unless it is an ordinary version of that database. */
export function listRegroupedDatabases(transaction: DirectoryTransaction, version: KeptVersion) {
  return [...transaction.survey.slots.values()].flatMap((live) => {
    const { database } = live.layout;
    if (!database) return [];
    const slot = { live, database, prefix: live.layout.pathOf(transaction.folder, live.id, '') ?? '' };
    const fragment = toFragment(transaction, slot, version);
    const isComplete = database.isComplete([...fragment.files.keys()]);
    const isOrdinary = isComplete && version.record.layout === live.layout.name;
    return fragment.files.size === 0 || isOrdinary ? [] : { ...slot, fragment, isComplete };
  });
}

type RegroupedDatabase = ReturnType<typeof listRegroupedDatabases>[number];

export function createIncompleteVersionError({ live }: DatabaseSlot): SlotkeeperError {
  return new SlotkeeperError(
    'incomplete-version',
    msg(
      'This version has only some of the files of {name}, which loads only as a whole, and the history lacks the others from that time. Nothing was changed.',
      { name: live.name },
    ),
  );
}

async function listStoredFragments(transaction: DirectoryTransaction, slot: DatabaseSlot): Promise<Fragment[]> {
  const { heads, history } = transaction;
  const fragments: Fragment[] = [];
  for (const head of heads.values()) {
    if (!head.record.paths.some((path) => path.startsWith(slot.prefix))) continue;
    for (const { version } of await history.versions(head)) {
      const stored = await unlessLost(history.load(head, version));
      const fragment = stored && toFragment(transaction, slot, stored);
      if (fragment && !slot.database.isComplete([...fragment.files.keys()])) fragments.push(fragment);
    }
  }
  return fragments;
}

function sortByProximity(fragments: Fragment[], time: number): Fragment[] {
  return fragments.toSorted((a, b) => Math.abs(a.time - time) - Math.abs(b.time - time));
}

/** Completes a fragment by the version of the index that refers to it, and the other fragments that this index refers to. */
async function assembleFiles(
  transaction: DirectoryTransaction,
  slot: RegroupedDatabase,
): Promise<Map<string, SlotFile>> {
  const { database, fragment } = slot;
  const { marker, getReferencedPath } = database;
  if (!getReferencedPath) throw createIncompleteVersionError(slot);
  const stored = await listStoredFragments(transaction, slot);
  const parts = [fragment, ...stored].filter(({ files }) => !files.has(marker));
  const directories = new Set(
    parts.flatMap(({ files }) => Array.from(files.keys(), (path) => path.split('/')[0] ?? '')),
  );
  for (const index of fragment.files.has(marker) ? [fragment] : sortByProximity(stored, fragment.time)) {
    const indexBytes = await index.files.get(marker)?.read();
    if (!indexBytes) continue;
    const referencedPaths = [...directories].flatMap((directory) => getReferencedPath(indexBytes, directory) ?? []);
    if (index !== fragment && !referencedPaths.some((path) => fragment.files.has(path))) continue;
    // The numbers in these paths repeat after a while.
    const candidates = [fragment, ...sortByProximity(parts, index.time)];
    const selected = referencedPaths.flatMap((path) => candidates.find(({ files }) => files.has(path)) ?? []);
    const isComplete = selected.length === referencedPaths.length && (selected.length > 0 || directories.size === 0);
    if (isComplete) return new Map([index, ...selected].flatMap(({ files }) => [...files]));
  }
  throw createIncompleteVersionError(slot);
}

/** Replaces the whole directory. Throws `incomplete-version` if the history cannot supply all of its files. */
export async function listDatabaseChanges(transaction: DirectoryTransaction, slot: RegroupedDatabase) {
  const { live, prefix, fragment, isComplete } = slot;
  const files = isComplete ? fragment.files : await assembleFiles(transaction, slot);
  const obsolete = [...live.files].filter(([name, { path }]) => path === prefix + name && !files.has(name));
  const changes: Replacement[] = obsolete.map(([, { path }]) => ({ path }));
  for (const [name, file] of files) changes.push({ path: prefix + name, file });
  return changes;
}
