// A snapshot's row is stored with it. It is read again from its version if that is from an earlier release, or if the
// game's pinned fields or profiles have changed.
import { hasCode } from '../../../../shared/errors.ts';
import type { Snapshot, SnapshotLog } from '../../../../shared/saves/history/snapshot-log.ts';
import { sha256 } from '../../../filesystem/slot-file.ts';
import type { FieldDefinitions } from '../../../profiles/schema.ts';
import type { Store } from '../../../store/index.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';
import { findPictureReader, readVersionFacts } from './stored-slot.ts';
import type { VersionFinder } from './versions.ts';

/** One call reads versions for this long, so that the window shows the newest rows early. */
const BATCH_MS = 500;
/** The key of the facts that a version is stored with. */
export const DEFAULT_FACTS_KEY = '';
/** Matches no pins, so the summary is read once. */
export const UNREAD_FACTS_KEY = 'unread';

type SummaryUpdate = Pick<Snapshot['summary'], 'facts' | 'factsKey' | 'hasPicture'>;

export function getFactsKey({ options: { profiles = [] } }: SaveDirectory, pins: FieldDefinitions): string {
  const isDefault = profiles.length + Object.keys(pins).length === 0;
  return isDefault ? DEFAULT_FACTS_KEY : sha256(JSON.stringify([pins, profiles])).slice(0, 16);
}

/** A snapshot without facts may be of a version from an earlier release, which stored none. */
function isOutdated({ summary: { facts, factsKey } }: Snapshot, expectedKey: string): boolean {
  return (factsKey ?? (facts && DEFAULT_FACTS_KEY)) !== expectedKey;
}

/** By snapshot id, for the newest outdated snapshots. It needs no lock. */
export async function readSummaryUpdates(
  log: SnapshotLog,
  finder: VersionFinder,
  directory: SaveDirectory,
  pins: FieldDefinitions,
): Promise<Map<string, SummaryUpdate>> {
  const factsKey = getFactsKey(directory, pins);
  const updates = new Map<string, SummaryUpdate>();
  const deadline = performance.now() + BATCH_MS;
  for (
    let index = log.snapshots.length - 1;
    index >= 0 && (updates.size === 0 || performance.now() < deadline);
    index--
  ) {
    const snapshot = log.snapshots[index] as Snapshot;
    if (!isOutdated(snapshot, factsKey)) continue;
    const { slot = '' } = snapshot.summary;
    const versionId = log.getSlots(index).get(slot);
    const version = await (versionId === undefined ? undefined : finder.find(slot, versionId))?.catch(
      (error: unknown) => {
        // `verify` reports a lost version. Its row stays as it is.
        if (!hasCode(error, 'version-missing', 'slot-missing')) throw error;
      },
    );
    const described = version && {
      facts: await readVersionFacts(directory, version, pins),
      hasPicture: findPictureReader(directory, version) ? true : undefined,
    };
    updates.set(snapshot.id, { ...described, factsKey });
  }
  return updates;
}

/** The caller holds the game's lock. */
export async function writeSummaryUpdates(store: Store, updates: ReadonlyMap<string, SummaryUpdate>): Promise<void> {
  const log = await store.readSnapshotLog();
  const firstIndex = log.snapshots.findIndex(({ id }) => updates.has(id));
  if (firstIndex < 0) return;
  const startIndex = log.findNoteStart(firstIndex);
  function* listSnapshots() {
    for (const [offset, snapshot] of log.snapshots.slice(startIndex).entries()) {
      const summary = { ...snapshot.summary, ...updates.get(snapshot.id) };
      yield { ...snapshot, summary, slots: log.getSlots(startIndex + offset) };
    }
  }
  await store.rewriteSnapshots({ log, startIndex, snapshots: listSnapshots() });
}
