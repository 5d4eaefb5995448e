// A game's latest checkpoint. It refers to one history store, so a copy of that store gets a translated file.
import { z } from 'zod';
import type { SlotId } from '../../../shared/model.ts';
import { readStateFile, writeStateFile } from '../../filesystem/state-file.ts';
import type { Store } from '../../store/index.ts';
import { History, unlessLost } from '../linked-game/snapshot/history.ts';
import type { Catalog } from './catalog.ts';
import type { CopiedVersions } from './copy-snapshots.ts';
import type { CatalogEntry } from './entry.ts';
import type { PathMapping } from './path-mapping.ts';

/** A snapshot's id, or slots' versions by id or number, with 0 for an absent slot. Format 1 has only numbers. */
const stateSchema = z.union([z.string(), z.array(z.tuple([z.string(), z.union([z.int(), z.string()])]))]);
export type CheckpointState = z.infer<typeof stateSchema>;

export interface Checkpoint {
  state: CheckpointState;
  stateBeforeGoBack?: CheckpointState;
  /** As of the last action, since going back erases the evidence of a deleted save. */
  playedTime?: number;
}

const fileSchema = z
  .object({
    format: z.literal([1, 2]),
    slots: stateSchema,
    undo: stateSchema.optional(),
    played: z.number().optional(),
  })
  .transform(({ slots, undo, played }): Checkpoint => ({ state: slots, stateBeforeGoBack: undo, playedTime: played }));

function getPath(catalog: Catalog, { id, historyName }: CatalogEntry): string {
  return catalog.getFilePath(id, historyName ? `checkpoint-${historyName}.json` : 'checkpoint.json');
}

export function readCheckpoint(catalog: Catalog, entry: CatalogEntry): Checkpoint | undefined {
  return readStateFile(getPath(catalog, entry), fileSchema);
}

export function writeCheckpoint(catalog: Catalog, entry: CatalogEntry, checkpoint: Checkpoint): Promise<void> {
  const { state: slots, stateBeforeGoBack: undo, playedTime: played } = checkpoint;
  return writeStateFile(getPath(catalog, entry), { format: 2, slots, undo, played });
}

interface StoreCopy {
  source: Store;
  target: Store;
  copiedVersions: CopiedVersions;
  mapPath: PathMapping;
}

async function findSnapshotSlots(store: Store, snapshotId: string) {
  const log = await store.readSnapshotLog();
  const index = log.snapshots.findIndex(({ id }) => id === snapshotId);
  return index < 0 ? undefined : [...log.getSlots(index)];
}

/** A snapshot that the copy lacks, as after a merge of two games, becomes the list of its versions. */
async function translateState(state: CheckpointState, copy: StoreCopy): Promise<CheckpointState> {
  const { source, target, copiedVersions, mapPath } = copy;
  if (typeof state === 'string' && (await findSnapshotSlots(target, state))) return state;
  const versions = typeof state === 'string' ? await findSnapshotSlots(source, state) : state;
  const history = new History(source);
  const heads = await history.heads();
  async function translateVersion([slot, version]: [SlotId, string | number]): Promise<[SlotId, string | number][]> {
    if (version === 0) return [[mapPath(slot), 0]];
    const head = heads.get(slot) ?? (await history.trashed(slot));
    const stored = head && (await unlessLost(history.load(head, version, !heads.has(slot))));
    const copied = stored && copiedVersions.get(stored.info.versionId);
    return copied ? [copied] : [];
  }
  return versions ? (await Promise.all(versions.map(translateVersion))).flat() : state;
}

export async function translateCheckpoint(checkpoint: Checkpoint, copy: StoreCopy): Promise<Checkpoint> {
  const { state, stateBeforeGoBack, playedTime } = checkpoint;
  return {
    state: await translateState(state, copy),
    stateBeforeGoBack: stateBeforeGoBack && (await translateState(stateBeforeGoBack, copy)),
    playedTime,
  };
}
