// A linked game's snapshots in the backup. Each note of the history is one file, so a save rewrites only the last.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { NewSnapshot } from '../../shared/saves/history/snapshot-log.ts';
import { parseJson } from '../../shared/saves/keyring.ts';
import { isLinked } from '../games/linked-game/index.ts';
import { planMerge } from '../games/linked-game/timeline/merge.ts';
import { writePendingSnapshots } from '../games/linked-game/timeline/pending-snapshots.ts';
import { createPortableTimeline, joinPortableTimelines } from '../games/linked-game/timeline/portable.ts';
import { parsePortableTimeline } from '../games/linked-game/timeline/portable.ts';
import type { IncomingTimeline, PortableTimeline } from '../games/linked-game/timeline/portable.ts';
import { computeDigest } from '../store/index.ts';
import { TIMELINE_SUBJECT } from './file-names.ts';
import type { Agreement } from './identity/agree.ts';
import type { Replica } from './replica.ts';
import type { SendContext } from './send.ts';

const MAX_PART_BYTES = 64 * 1024 * 1024;

async function readTimeline({ directory, signal }: SendContext, writer: string): Promise<IncomingTimeline> {
  const parts: PortableTimeline[] = [];
  for (const bundle of directory.timelineParts.filter((part) => part.writer === writer)) {
    const { body } = bundle;
    if (await bundle.isIntact(signal)) {
      const json = inflateRawSync(await body.read(0, body.size), { maxOutputLength: MAX_PART_BYTES });
      parts.push(parsePortableTimeline(parseJson(body.name, json), body.name));
    } else directory.markCorrupt(bundle);
  }
  return joinPortableTimelines(parts);
}

/** Saves that were applied have no snapshot yet, and the other computer's snapshots wait for one. */
async function hasUnrecordedHeads({ store, slots, arriving }: Replica): Promise<boolean> {
  const log = await store.readSnapshotLog();
  const recordedIds = new Set(log.getSlots(log.snapshots.length - 1).values());
  const currentSlots = slots.filter(
    ({ slot, trashed, isAbsent, identity }) => slot !== undefined && !trashed && !isAbsent && !arriving.has(identity),
  );
  return currentSlots.length !== recordedIds.size || currentSlots.some(({ head }) => !recordedIds.has(head));
}

/** Call it after the versions were received. It locks the game only if there is something to add. */
export async function receiveSnapshots(context: SendContext, { compatibleWriters }: Agreement): Promise<void> {
  const { replica, signal } = context;
  if (!replica.entry.sources) return;
  const versionIds = new Set(replica.slots.flatMap(({ versions }) => [...versions.keys()]));
  const timelines: IncomingTimeline[] = [];
  const hasUnrecordedVersions = await hasUnrecordedHeads(replica);
  const postponed: NewSnapshot[] = [];
  for (const writer of compatibleWriters.filter((other) => other !== replica.writer)) {
    const timeline = await readTimeline(context, writer);
    const merge = await planMerge(replica.store, timeline, versionIds);
    if (merge.hasChanges || (merge.hasPostponed && hasUnrecordedVersions)) timelines.push(timeline);
    for (const snapshot of merge.listPostponed()) postponed.push(snapshot);
  }
  const game = timelines.length > 0 ? await replica.game() : undefined;
  if (game && isLinked(game)) {
    if (hasUnrecordedVersions) await game.snapshot({ signal });
    await game.timeline.mergeTimelines(timelines, signal);
    await replica.updateOverview();
  }
  const lastTime = (await replica.store.readSnapshotLog()).snapshots.at(-1)?.time ?? -Infinity;
  await writePendingSnapshots(
    replica.store.root,
    postponed.filter(({ time }) => time > lastTime),
  );
}

/** With `verifies`, it also replaces the files whose bodies are corrupt. */
export async function sendSnapshots({ replica, directory, settings, signal }: SendContext, verifies = false) {
  const { store, writer, entry } = replica;
  if (!entry.sources) return;
  const [{ notes }, marks] = [await store.readSnapshotLog(), await store.readSnapshotMarks()];
  const unsentParts = new Map(Array.from(notes, ([name, note]) => [name, createPortableTimeline([note])]));
  if (marks.size > 0)
    unsentParts.set(computeDigest(JSON.stringify([...marks].sort())), createPortableTimeline([], marks));
  const currentNames = new Set<string>();
  for (const bundle of directory.timelineParts.filter((part) => part.writer === writer)) {
    const isUsable = bundle.lock === settings.lock && (!verifies || (await bundle.isIntact(signal)));
    if (isUsable && unsentParts.delete(bundle.label.part)) currentNames.add(bundle.name);
  }
  const obsoleteFiles = directory.listFiles(writer, TIMELINE_SUBJECT).filter(({ name }) => !currentNames.has(name));
  for (const [part, timeline] of unsentParts) {
    signal?.throwIfAborted();
    await directory.addFile(writer, TIMELINE_SUBJECT, { part }, [deflateRawSync(JSON.stringify(timeline))]);
  }
  await directory.removeFiles(obsoleteFiles);
}
