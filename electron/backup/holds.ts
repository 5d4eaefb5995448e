// The reasons for which another computer's save is never applied without the user's decision.
import type { HoldReason } from '../../shared/backup.ts';
import { shrankSharply } from '../../shared/saves/history/retention.ts';
import { getTotalSize } from '../../shared/saves/manifest.ts';
import type { StoredVersion } from '../../shared/saves/read/summary.ts';
import type { VersionInfo } from '../../shared/saves/types.ts';
import { isAuxiliary } from '../engines/generic/companions.ts';
import { findCorruption } from '../games/linked-game/snapshot/corruption.ts';
import { hasShrunk } from '../games/linked-game/snapshot/damage.ts';
import { toRecord, toState } from '../games/linked-game/snapshot/record.ts';
import type { LocalSlot, Replica } from './replica.ts';

/** A mass change rewrites this many slots, or all slots of a smaller game that has at least `min`. */
const MASS_CHANGE_SLOTS = { min: 5, max: 8 };
/** Saves on one computer that follow each other this closely belong to one burst. */
const BURST_GAP_MS = 5000;

/**
 * Ren'Py signs `persistent` with a key that belongs to the computer. It discards a file with another key's signature
 * without asking, and the player's unlocks with it.
 */
const SIGNED_FILE = /(^|[/:])persistent$/;

/** Whether applying `theirs` would write a signed file. `mine` is undefined if the game has no files of the slot. */
function changesSignedFile(mine: VersionInfo | undefined, theirs: VersionInfo): boolean {
  const isUnchanged = (name: string, digest: string) =>
    mine?.objects.some((object) => object.name === name && object.digest === digest);
  return theirs.objects.some(({ name, digest }) => SIGNED_FILE.test(name) && !isUnchanged(name, digest));
}

/** Returns the ids of all versions that overwrote a slot as part of a mass change. */
function findMassChanges(slots: LocalSlot[]): Set<string> {
  const linkedSlots = slots.filter(({ slot, trashed }) => slot !== undefined && !trashed);
  const threshold = Math.min(MASS_CHANGE_SLOTS.max, Math.max(MASS_CHANGE_SLOTS.min, linkedSlots.length));
  const saves = linkedSlots.flatMap(({ key, versions }) =>
    [...versions].flatMap(([id, { reason, parents, time, computer }]) =>
      reason === 'save' && parents?.length ? { id, key, time, computer: computer?.id ?? '' } : [],
    ),
  );
  saves.sort((a, b) => a.computer.localeCompare(b.computer) || a.time - b.time);
  const bursts: (typeof saves)[] = [];
  for (const [index, save] of saves.entries()) {
    const previous = saves[index - 1];
    if (previous?.computer === save.computer && save.time - previous.time <= BURST_GAP_MS) bursts.at(-1)?.push(save);
    else bursts.push([save]);
  }
  const massChanges = bursts.filter((burst) => new Set(burst.map(({ key }) => key)).size >= threshold);
  return new Set(massChanges.flat().map(({ id }) => id));
}

export class HoldDetector {
  #massChanges?: Set<string>;

  /** All versions must have been received. */
  constructor(private readonly replica: Replica) {}

  /** The versions after `baseId` up to `theirsId`, newest first. A restore there was the user's own decision, and ends the list. */
  async #listSince(local: LocalSlot, baseId: string, theirsId: string): Promise<StoredVersion[]> {
    const { isAncestor } = await this.replica.store.ancestry(local.key, local);
    const isWithin = (id: string, tip: string) => id === tip || isAncestor(id, tip);
    const versions = [...local.versions].flatMap(([id, version]) =>
      isWithin(id, theirsId) && !isWithin(id, baseId) ? version : [],
    );
    const restoreIndex = versions.findIndex(({ reason }) => reason === 'restore');
    return restoreIndex < 0 ? versions : versions.slice(0, restoreIndex);
  }

  /** Whether `theirs` is damaged, or looks like a new game in place of `base`. `since` are the versions between. */
  async #isSuspect(
    { key }: LocalSlot,
    base: VersionInfo,
    theirs: VersionInfo,
    since: StoredVersion[],
  ): Promise<boolean> {
    const { store, entry } = this.replica;
    if (theirs.flaw || toRecord(theirs.meta)?.shrunkFrom !== undefined) return true;
    if ((theirs.playTime ?? Infinity) < (base.playTime ?? 0) / 2) return true;
    // The new game may already have regained much of the size.
    const isSmaller = getTotalSize(theirs.objects) < getTotalSize(base.objects);
    if (isSmaller && since.some(({ meta }) => toRecord(meta)?.shrunkFrom !== undefined)) return true;
    const [before, after] = [base, theirs].map(({ meta, objects, versionId: version }) => {
      const record = entry.sources && toRecord(meta);
      return record && toState(record, objects, (object) => store.stream(key, object, { version }));
    });
    if (!before || !after) return shrankSharply(getTotalSize(base.objects), getTotalSize(theirs.objects));
    if (base.flaw) return false;
    // The other computer compared each save only with the one before, and an older release detected less.
    const options = { ...entry.parameters };
    for (const [name, file] of after.objects) {
      const earlierFile = before.objects.get(name);
      if (!earlierFile || earlierFile.digest === file.digest || isAuxiliary(name)) continue;
      if (await findCorruption(name, earlierFile, file, options)) return true;
    }
    return hasShrunk(before, after, [], options);
  }

  /** For a slot that has no files on this computer. */
  async findForNewSlot(local: LocalSlot, theirsId: string): Promise<HoldReason | undefined> {
    if (local.slot === undefined) return undefined;
    const theirs = await this.replica.store.describe(local.key, { version: theirsId });
    return changesSignedFile(undefined, theirs) ? 'signed' : undefined;
  }

  /** `baseId` is the version to compare with: the one that would be replaced, or `theirsId` if the user chooses anyway. */
  async find(local: LocalSlot, theirsId: string, baseId: string): Promise<HoldReason | undefined> {
    const describe = (version: string) => this.replica.store.describe(local.key, { version });
    const theirs = await describe(theirsId);
    if (local.slot !== undefined && changesSignedFile(await describe(local.head), theirs)) return 'signed';
    if (baseId === theirsId) return theirs.flaw ? 'suspect' : undefined;
    const since = await this.#listSince(local, baseId, theirsId);
    if (await this.#isSuspect(local, await describe(baseId), theirs, since)) return 'suspect';
    const massChanges = (this.#massChanges ??= findMassChanges(this.replica.slots));
    // Some games rewrite all of their files at every save. Then the base is part of a mass change too.
    const isMassChange = !massChanges.has(baseId) && since.some(({ versionId = '' }) => massChanges.has(versionId));
    return isMassChange ? 'mass-change' : undefined;
  }
}
