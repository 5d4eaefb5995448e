// `ludusavi.json` in a game's directory: the backups that were imported, so that a pruned one does not come back.
import { z } from 'zod';
import { readStateFile, writeStateFile } from '../../filesystem/state-file.ts';
import type { Catalog } from '../../games/catalog/catalog.ts';

const FILE_NAME = 'ludusavi.json';
const schema = z.object({
  format: z.literal(1),
  /** By backup id: its snapshot, and its mark in Ludusavi at that time. */
  backups: z.record(
    z.string(),
    z.object({ snapshot: z.string(), mark: z.object({ pinned: z.boolean(), label: z.string() }).optional() }),
  ),
});

export type ImportRecord = z.infer<typeof schema>['backups'];

export function readImportRecord(catalog: Catalog, id: string): ImportRecord {
  return readStateFile(catalog.getFilePath(id, FILE_NAME), schema)?.backups ?? {};
}

export function writeImportRecord(catalog: Catalog, id: string, backups: ImportRecord): Promise<void> {
  return writeStateFile(catalog.getFilePath(id, FILE_NAME), { format: 1, backups });
}
