// The versions that a limit may remove, across all slots of a game, and how much each is worth.
import { hasCode } from '../../errors.ts';
import type { Retention } from '../../model.ts';
import type { Manifest } from '../manifest.ts';
import { listSlotHandles, type Context, type Slot } from '../read/slot.ts';
import { GameClock } from './game-clock.ts';
import type { Verdict } from './retention.ts';
import { eraseRotatedSaves, type RotatedSave } from './rotation.ts';
import { packBlobs, compactSlot, type Judged } from './compaction.ts';
import { hasUnknownVersions } from './unknown-versions.ts';

/** A pack is rewritten if less than this share of it is needed. */
export const MIN_PACK_FILL = 0.95;

/** This many versions before a slot's current one are of the class `newest`, or a full budget would leave no way back. */
const NEWEST_VERSION_COUNT = 2;

/** `recent` is the last ten minutes of play. `milestone` is all else that stays for good or undoes an edit. */
export type VersionClass = 'ordinary' | 'session-end' | 'newest' | 'recent' | 'milestone';

export interface PruneCandidate {
  slot: Slot;
  manifest: Manifest;
  versionClass: VersionClass;
  /** Set if the slot goes with this version. */
  rotatedSave?: RotatedSave;
}

async function ignoreMissingSlot(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!hasCode(error, 'slot-missing')) throw error;
  }
}

/** `next` is the slot's next version, if it is known. */
function classifyVersion(clock: GameClock, manifest: Manifest, verdict: Verdict, next?: Manifest): VersionClass {
  const { milestones, undoes, isRecent } = verdict;
  if (undoes || milestones.some((milestone) => milestone !== 'sitting')) return 'milestone';
  if (isRecent && clock.isRecent(manifest.time)) return 'recent';
  const isSessionContinued =
    next && next.computer?.id === manifest.computer?.id && clock.isSameSession(manifest.time, next.time);
  return milestones.length > 0 && !isSessionContinued ? 'session-end' : 'ordinary';
}

/** Applies `retention` to every slot, and returns what is left but is neither current nor pinned, oldest first. */
export async function listPruneCandidates(
  context: Context,
  retention: Retention,
  rotatedSaves: readonly RotatedSave[],
  { packsBlobs, fill, unstoredSaveTimes }: { packsBlobs: boolean; fill: number; unstoredSaveTimes: readonly number[] },
): Promise<PruneCandidate[]> {
  const histories: { slot: Slot; current?: Manifest; versions: Judged[] }[] = [];
  for (const slot of await listSlotHandles(context, 'saveData')) {
    await ignoreMissingSlot(async () => {
      let versions: Judged[] = [];
      const collectVersions = (remaining: Judged[]) => {
        versions = remaining;
        return [];
      };
      if (packsBlobs) await packBlobs(slot);
      // While versions are unknown, pruning the others frees nothing.
      if ((await slot.files.versions()).length > 1 && !(await hasUnknownVersions(slot))) {
        await compactSlot(slot, { retention, fill, always: true, squeeze: collectVersions });
      }
      histories.push({ slot, current: (await slot.head()).manifest, versions });
    });
  }
  const manifests = histories.flatMap(({ current, versions }) => [
    current,
    ...versions.map(({ manifest }) => manifest),
  ]);
  const saveTimes = manifests.flatMap((manifest) => (manifest?.changed.length ? manifest.time : []));
  const clock = new GameClock([...saveTimes, ...unstoredSaveTimes]);

  const candidates: PruneCandidate[] = rotatedSaves.map((rotatedSave) => {
    const { slot, manifest, verdict } = rotatedSave;
    return { slot, manifest, versionClass: classifyVersion(clock, manifest, verdict), rotatedSave };
  });
  for (const { slot, current, versions } of histories) {
    for (const [index, version] of versions.entries()) {
      const versionClass = classifyVersion(clock, version.manifest, version, versions[index - 1]?.manifest ?? current);
      const isNewest = index < NEWEST_VERSION_COUNT && versionClass !== 'milestone' && versionClass !== 'recent';
      candidates.push({ slot, manifest: version.manifest, versionClass: isNewest ? 'newest' : versionClass });
    }
  }
  return candidates.sort((a, b) => a.manifest.time - b.manifest.time);
}

export async function removeCandidates(
  context: Context,
  retention: Retention,
  candidates: readonly PruneCandidate[],
  fill: number,
): Promise<void> {
  await eraseRotatedSaves(
    context,
    candidates.flatMap(({ rotatedSave }) => rotatedSave ?? []),
  );
  const versionIds = new Set(candidates.map(({ manifest }) => manifest.versionId));
  const selectVersions = (versions: Judged[]) => versions.filter(({ manifest }) => versionIds.has(manifest.versionId));
  for (const slot of new Set(candidates.flatMap(({ slot, rotatedSave }) => (rotatedSave ? [] : slot)))) {
    await ignoreMissingSlot(() => compactSlot(slot, { retention, fill, squeeze: selectVersions }));
  }
}
