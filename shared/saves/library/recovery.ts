// Commits the saves that an earlier run left in the journal.
import { hasCode, toProblem } from '../../errors.ts';
import { formatText } from '../../messages/format.ts';
import type { Store } from '../store.ts';
import { slotNamed } from './calls.ts';
import { refuseNewer, type DataVersions } from './data-versions.ts';
import type { Journal } from './journal.ts';
import { commitSave, getRescueName, listAutosaveNames, type Migrate, type SaveRequest } from './saving.ts';
import { isApart } from './slot.ts';

/** After these, a save can never be applied to its slot, or not before the game or the slot is repaired. */
const SLOT_ERRORS = ['stale', 'slot-missing', 'damaged', 'too-new', 'no-migration', 'migration-failed', 'unstorable'];

interface Leftover {
  name: string;
  request: SaveRequest;
}

/** The versions of the request's slots that are not older than its journal entry. */
async function listLaterVersions(store: Store, { target, time = 0 }: SaveRequest) {
  const slots = await store.listSlots();
  const names = target.kind === 'id' ? [] : target.kind === 'name' ? [target.name] : listAutosaveNames(target);
  const ids = names.flatMap((name) => slotNamed(slots, name)?.id ?? []);
  if (target.kind === 'id' && (isApart(target.id) || slots.some(({ id }) => id === target.id))) ids.push(target.id);
  const histories = await Promise.all(ids.map((id) => store.history(id)));
  return histories.flat().filter((version) => version.time >= time);
}

/**
 * Undefined if the save, or a later one in the journal, was committed after all. Otherwise the objects that another
 * writer has changed since, which the save must not overwrite.
 */
async function findConflicts(store: Store, request: SaveRequest, all: Leftover[]): Promise<string[] | undefined> {
  const versions = await listLaterVersions(store, request);
  if (versions.some(({ time }) => all.some((leftover) => leftover.request.time === time))) return undefined;
  if (request.target.kind === 'autosave') return [];
  const changedNames = versions.flatMap(({ changed }) => changed);
  return changedNames.filter((name) => request.change.replace || request.objects.has(name));
}

async function commitToRescueSlot(store: Store, request: SaveRequest): Promise<void> {
  const { target, change } = request;
  const name = getRescueName(target.kind === 'id' ? (await store.getSlot(target.id))?.name : target.name);
  const rescueChange = { ...change, details: { ...change.details, name }, replace: true, base: undefined };
  await commitSave(store, { ...request, target: { kind: 'name', name }, change: rescueChange }, []);
  console.warn(`Slotkeeper: the last run's final save does not fit its slot any more, and is in the slot "${name}".`);
}

async function commitLeftover(
  store: Store,
  request: SaveRequest,
  conflicts: string[],
  commit: (request: SaveRequest) => Promise<unknown>,
): Promise<void> {
  if (request.isThumbnailPending) {
    request.change.thumbnail = null;
    console.warn("Slotkeeper: the last run's final save has no thumbnail, because its Blob was not read in time.");
  }
  if (request.target.kind === 'id' && isApart(request.target.id)) {
    // Of two writes to one setting, the later one is current.
    for (const name of conflicts) request.objects.delete(name);
    if (!conflicts.length || (request.objects.size && !request.change.replace)) await commit(request);
    return;
  }
  if (conflicts.length) return commitToRescueSlot(store, request);
  await commit(request).catch((error: unknown) => {
    if (!hasCode(error, ...SLOT_ERRORS)) throw error;
    return commitToRescueSlot(store, request);
  });
}

/** Returns the number of entries. One that cannot be committed stays in the journal, and does not fail the opening. */
export async function recoverSaves(
  store: Store,
  journal: Journal,
  versions: DataVersions,
  migrate: Migrate,
): Promise<number> {
  const { storage } = journal;
  const names = (await storage.list()).sort();
  async function runOrReport(name: string, work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => {
      const reason = formatText(toProblem(error).text);
      console.warn(`Slotkeeper: the unfinished save in ${storage.getLocation(name)} stays there for now. ${reason}`);
    });
  }
  const leftovers: Leftover[] = [];
  for (const name of names) {
    await runOrReport(name, async () => {
      const request = await journal.readEntry(name);
      if (!request) return;
      refuseNewer(versions, request);
      leftovers.push({ name, request });
    });
  }
  // All are compared with history first, so that one recovered save is no conflict for the next.
  const comparisons = leftovers.map(({ request }) => findConflicts(store, request, leftovers));
  await Promise.allSettled(comparisons);
  const commit = (request: SaveRequest) => commitSave(store, request, versions.steps, migrate);
  for (const [index, { name, request }] of leftovers.entries()) {
    await runOrReport(name, async () => {
      const conflicts = await comparisons[index];
      if (conflicts) await commitLeftover(store, request, conflicts, commit);
      await storage.remove(name);
    });
  }
  return names.length;
}
