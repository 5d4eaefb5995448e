// Adds a version without a lock: whoever first lands the next number wins, and the others build again.
import { hasCode } from '../../errors.ts';
import type { Session, VersionFile } from '../backend.ts';
import { toHex } from '../../hex.ts';
import { OtherProtection, createStaleError, unlessDamaged, versionMissing } from '../errors.ts';
import { markCommitted, nextIdentity } from '../history/ancestry.ts';
import { noteRemoved } from '../history/removed.ts';
import { advanceClock, shrankSharply, UNDO_PERIOD } from '../history/retention.ts';
import { abandonPacks } from '../history/sweep.ts';
import {
  emptyManifest,
  encodeManifest,
  OLD_MANIFEST,
  OLD_MARK,
  getTotalSize,
  type Entry,
  type Manifest,
} from '../manifest.ts';
import type { Head, Slot } from '../read/slot.ts';
import type { VersionChange, Mark, Plan } from '../types.ts';
import { inSession } from './session.ts';
import { Staging, type Staged } from './staging.ts';

const MOST_CHANGED = 1000;

export async function writeMark(slot: Slot, session: Session, { number, key }: VersionFile, mark: Mark): Promise<void> {
  const frame = await slot.keyring.frame(mark);
  if (key === OLD_MANIFEST) return session.replaceVersion({ number, key: OLD_MARK }, frame);
  await session.write('notes', `mark-${key}`, [frame]);
  await session.flush();
}

export function setMark(slot: Slot, version: number | string, mark: Mark): Promise<void> {
  return inSession(slot, 'write', async (session) => {
    const { file } = await slot.find(version, await slot.head());
    if (!file.key) throw versionMissing(slot.id, version);
    await writeMark(slot, session, file, mark);
  });
}

/** False if the number was taken. */
export async function commitManifest(slot: Slot, session: Session, manifest: Manifest): Promise<boolean> {
  const file = { number: manifest.version, key: manifest.versionId };
  return session.land(file, await encodeManifest(manifest, slot.keyring));
}

export function checkBase(slot: Slot, head: Head, base?: number | string): void {
  const current = typeof base === 'string' ? (head.manifest?.versionId ?? head.file.key) : head.file.number;
  if (base !== undefined && base !== current) throw createStaleError(slot.id);
}

/** The version to build on, and the change. `passed` if the current one could not be loaded and is passed over. */
async function decide(slot: Slot, head: Head, wanted: VersionChange | Plan, { keep }: Staging) {
  async function plan(base: Manifest): Promise<VersionChange> {
    if (typeof wanted !== 'function') return wanted;
    return wanted(
      base.uid ? base : { ...base, uid: await slot.uidOf(base) },
      () => slot.objects.load(base.objects),
      keep,
    );
  }
  let [base, damage]: [Manifest | undefined, unknown] = [undefined, undefined];
  try {
    if (!head.manifest) throw head.error;
    base = await slot.objects.expand(head.manifest);
    const change = await plan(base);
    if (change.reason !== 'restore' || (await slot.isIntact(head))) return { base, change, passed: false };
  } catch (error) {
    if (!hasCode(error, 'damaged') || (base && (await slot.isIntact(head)))) throw error;
    damage = error;
  }
  const { name, note, tags, created, uid } = await slot.lastKnown(head);
  const intact = (await slot.lastIntact())?.manifest;
  base = { ...(intact ? await slot.objects.expand(intact) : emptyManifest()), name, note, tags, created, uid };
  const change = await plan(base);
  const isLocked = !intact && damage instanceof OtherProtection && damage.cause;
  if (damage && (!change.replace || isLocked)) throw await slot.damage(head.file.number, damage);
  return { base, change, passed: true };
}

/** A file's `meta` is about the file, while a value's says which part of the bytes it is. */
function contentKey({ encoding, digest, meta }: Entry): string {
  return encoding === 'bytes' || meta === undefined ? digest : digest + JSON.stringify(meta);
}

function isUnchanged(base: Manifest, next: Manifest): boolean {
  const describe = ({ objects, thumbnail, meta, flaw }: Manifest) => {
    const lines = objects.map(({ name, digest, meta: its }) => JSON.stringify([name, digest, its]));
    return JSON.stringify([lines.sort(), thumbnail?.digest, meta, flaw]);
  };
  return next.changed.length === 0 && describe(base) === describe(next);
}

export async function buildManifest(
  slot: Slot,
  head: Head,
  base: Manifest,
  change: VersionChange,
  staged: Staged,
  time: number,
): Promise<Manifest> {
  const { platform } = slot.context;
  const kept: Partial<Manifest> = change.replace ? {} : base;
  const digests = ({ objects }: Staged) => new Map(objects.map((entry) => [entry.name, contentKey(entry)]));
  const [before, after] = [digests(base), digests(staged)];
  const changed = [...new Set([...after.keys(), ...before.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  const { reason, restoredFrom, details, flaw } = change;
  const [size, isFirst, { computer }] = [getTotalSize(staged.objects), head.top === 0, platform];
  const rewound = (change.playTime ?? Infinity) < (base.playTime ?? 0) / 2;
  const lost = rewound || shrankSharply(base.size, size) || changed.some((name) => !after.has(name));
  const breaks = !base.flaw && (flaw !== undefined || (change.breaks ?? lost));
  const isDraft = slot.id === '';
  return {
    version: head.top + 1,
    ...nextIdentity(platform, base, change.merges),
    uid: isDraft ? (change.uid ?? toHex(platform.random(16))) : await slot.uidOf(base),
    computer,
    clock: advanceClock(base, { time, computer }, breaks),
    time,
    reason,
    restoredFrom,
    changed: changed.slice(0, MOST_CHANGED),
    created: change.created ?? (isFirst ? time : base.created || time),
    updated: change.updated ?? (reason === 'details' && base.version ? base.updated : time),
    name: details?.name ?? base.name,
    note: details?.note ?? base.note,
    tags: details?.tags ?? base.tags,
    playTime: change.playTime ?? kept.playTime,
    dataVersion: change.dataVersion ?? kept.dataVersion,
    facts: change.facts ?? kept.facts,
    meta: change.meta ?? kept.meta,
    flaw: flaw ?? (changed.length ? undefined : kept.flaw),
    size,
    ...staged,
    met: reason === 'restore' || change.merges?.length ? undefined : head.met,
    awaited: head.awaited && { ...head.awaited, idle: head.awaited.idle && changed.length === 0 },
  };
}

export interface Committed {
  manifest: Manifest;
  /** False if nothing had changed, and `manifest` is the version that was current. */
  isNew: boolean;
  /** Bytes of new packs. */
  added: number;
  /** It found damage in the packs, which a tidying may now clear away. */
  mended: boolean;
}

async function commitIn(slot: Slot, session: Session, staging: Staging, wanted: VersionChange | Plan, called: number) {
  for (let attempt = 0; ; attempt++) {
    if (attempt) {
      await slot.context.platform.pause(Math.random() * Math.min(attempt, 10));
      slot.lookAgain();
    }
    const head = await slot.head();
    const { base, change, passed } = await decide(slot, head, wanted, staging);
    checkBase(slot, head, change.base);
    if (change.pinBefore && head.file.key) {
      const mark = await slot.mark(head.file).catch(unlessDamaged);
      await writeMark(slot, session, head.file, { label: mark?.label ?? '', pinned: true });
    }
    // A writer that had to wait does not date its version before the one that it follows.
    const time = change.time ?? Math.max(called, Math.min(base.time, Date.now()));
    const manifest = await buildManifest(slot, head, base, change, await staging.stage(base, change), time);
    if (passed) {
      // Its loss has been told, and dealt with.
      if (!head.manifest) await noteRemoved(slot, session, [[head.file.number, head.file.number]]);
      manifest.awaited = {
        number: head.file.number,
        until: Date.now() + UNDO_PERIOD,
        idle: change.reason === 'restore',
      };
    }
    const mended =
      staging.packs.length > 0 && [...(await slot.objects.pieces()).packs.values()].some(({ flawed }) => flawed);
    if (change.skipUnchanged && head.top && !passed && !head.error && isUnchanged(base, manifest)) {
      await session.flush();
      return { manifest: base, isNew: false, added: staging.added, mended };
    }
    if (!(await commitManifest(slot, session, manifest))) continue;
    markCommitted(manifest);
    return { manifest, isNew: true, added: staging.added, mended };
  }
}

export function commitChange(slot: Slot, wanted: VersionChange | Plan, time: number): Promise<Committed> {
  return inSession(slot, 'write', async (session) => {
    const staging = new Staging(slot, session);
    try {
      return await commitIn(slot, session, staging, wanted, time);
    } catch (error) {
      if (!hasCode(error, 'unconfirmed')) {
        abandonPacks(staging.packs);
        await staging.dropBlobs().catch(() => {});
      }
      throw error;
    }
  });
}
