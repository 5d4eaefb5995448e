import type { Archiver } from '../../../shared/saves/exports/write.ts';
import type { Context } from '../../../shared/saves/read/slot.ts';
import type { Job } from '../../../shared/saves/types.ts';
import { Archive } from '../archive/archive.ts';
import { openArchive } from '../archive/directory.ts';
import { ArchiveWriter } from '../archive/writer.ts';
import { Encoder } from './encoder.ts';
import { ReferenceSet } from './references.ts';
import { yieldTurn } from './slots.ts';

/**
 * Encodes the objects of an export. It copies each of the store's records whose base is exported too. If compaction has
 * just replaced a record, its object and the deltas against it are left to the export's packs.
 */
export function createArchiver(context: Context, { signal }: Job): Archiver {
  const root = context.backend.place;
  return async function* (histories) {
    const referenceSet = new ReferenceSet();
    for (const { slot, manifests } of histories) await referenceSet.addVersions(slot, manifests, signal);
    const encoder = new Encoder((await openArchive(root)) ?? new Archive([]), false);
    const writer = new ArchiveWriter('');
    const digests: string[] = [];
    const writtenIds = new Set<string>();
    for await (const { reference, record } of encoder.encodeFamilies(referenceSet.listFamilies())) {
      const hasBase = record.base === undefined || writtenIds.has(record.base);
      const body = hasBase ? await record.readBody() : undefined;
      if (!body) continue;
      writtenIds.add(record.id);
      digests.push(reference.object.digest);
      const file = writer.addRecord(record, body);
      if (file) yield { bytes: file.bytes, digests: digests.splice(0) };
      await yieldTurn(context, signal);
    }
    const file = writer.finishFile();
    if (file) yield { bytes: file.bytes, digests };
  };
}
