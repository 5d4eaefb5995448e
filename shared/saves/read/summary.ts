import { hasCode, toProblem } from '../../errors.ts';
import { msg, type Text } from '../../messages/text.ts';
import type { VersionSummary } from '../../model.ts';
import { DamageError, strayNotice } from '../errors.ts';
import { readAncestry } from '../history/ancestry.ts';
import { DEFAULT_RETENTION, classifyVersions } from '../history/retention.ts';
import { emptyManifest, type Manifest } from '../manifest.ts';
import type { StoredSlot } from '../types.ts';
import { isReadable, type Head, type Slot } from './slot.ts';

export function toSummary(id: string, manifest: Manifest): StoredSlot {
  const { name, note, tags, created, updated, playTime, size, version, versionId, uid, dataVersion, facts, meta } =
    manifest;
  const hasThumbnail = manifest.thumbnail !== undefined;
  return {
    id,
    uid,
    name,
    note,
    tags,
    created,
    updated,
    playTime,
    size,
    version,
    versionId,
    dataVersion,
    facts,
    hasThumbnail,
    meta,
  };
}

export function createDivergenceNotice({ number, formerId }: NonNullable<Head['met']>): Text {
  if (formerId !== undefined) {
    return msg('Two copies of the folder each made a slot {formerId}. Both are kept, and this one got a new id.', {
      formerId,
    });
  }
  return msg(
    'This slot was also saved in another copy of its folder. The one that was saved last is current, and the other is version {number} in its history.',
    { number },
  );
}

async function describeHead(slot: Slot, manifest: Manifest, { strays = [], met }: Partial<Head>): Promise<StoredSlot> {
  const summary = toSummary(slot.id, manifest);
  if (!summary.uid) summary.uid = await slot.uidOf(manifest);
  if (met?.number) summary.met = met.number;
  if (met || strays.length)
    summary.notices = [...(met ? [createDivergenceNotice(met)] : []), ...strays.map(strayNotice)];
  return summary;
}

/** Undefined if the slot does not exist. Any other trouble is reported as its damage. */
export async function summariseSlot(slot: Slot): Promise<StoredSlot | undefined> {
  try {
    return await slot.reading(undefined, async (manifest, head) => {
      await slot.objects.check(manifest);
      return describeHead(slot, manifest, head);
    });
  } catch (error) {
    if (hasCode(error, 'slot-missing')) return undefined;
    let summary = toSummary(slot.id, emptyManifest());
    try {
      summary.version = (await slot.top()).number;
      const head = await slot.head();
      const versionId = head.manifest?.versionId ?? head.file.key;
      summary = {
        ...(await describeHead(slot, await slot.lastKnown(head), head)),
        version: head.file.number,
        versionId,
      };
    } catch {
      // A folder that cannot be read at all is still listed, with the reason.
    }
    const lastIntact = error instanceof DamageError ? error.lastIntact : undefined;
    return { ...summary, damage: { ...toProblem(error), lastIntact } };
  }
}

export type StoredVersion = VersionSummary & { meta?: unknown };

function describe(manifest: Manifest) {
  const { versionId, parents, computer, time, reason, changed, size, dataVersion, restoredFrom } = manifest;
  return { versionId, parents, computer, time, reason, changed, size, dataVersion, restoredFrom };
}

/** The current version first, and then the others by descending number. */
export async function readHistory(slot: Slot, { meta = false } = {}): Promise<StoredVersion[]> {
  const head = await slot.head({ thorough: true });
  const versions = await slot.withHead(head);
  const manifests = versions.filter(isReadable).map(({ manifest }) => manifest);
  const ancestry = await readAncestry(slot, manifests);
  const [verdicts, markOf] = [classifyVersions(manifests, ancestry, DEFAULT_RETENTION), await slot.marks()];
  const isMain = ancestry.within(head.manifest ? [head.manifest.versionId] : []);
  const summaries: StoredVersion[] = [];
  for (const { file, manifest, error } of versions) {
    const known = manifest ? describe(manifest) : { time: 0, reason: 'save' as const, changed: [], size: 0 };
    const summary: StoredVersion = { version: file.number, ...known, ...(await markOf(file)) };
    try {
      if (error || !manifest) throw error;
      await slot.objects.check(manifest);
      if (manifest.flaw) summary.damage = manifest.flaw;
    } catch (thrown) {
      if (file !== versions[0]?.file && !(await slot.files.readVersion(file))) continue;
      summary.damage = toProblem(thrown);
    }
    const milestones = manifest && verdicts.get(manifest.versionId)?.milestones;
    if (milestones?.length) summary.milestones = milestones;
    if (manifest?.current && !isMain(manifest.versionId)) summary.aside = true;
    if (meta) summary.meta = manifest?.meta;
    summaries.push(summary);
  }
  // A version whose manifest is lost takes the time of its nearest neighbour.
  for (const [index, summary] of summaries.entries()) {
    if (summary.damage) summary.time ||= (summaries.slice(index).find(({ time }) => time) ?? summaries[0])?.time ?? 0;
  }
  return summaries;
}
