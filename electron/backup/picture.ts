import type { SlotId } from '../../shared/model.ts';
import { collectStream } from '../../shared/saves/bytes.ts';
import { Store } from '../store/index.ts';
import type { Catalog, CatalogEntry } from '../games/catalog/catalog.ts';
import { toRecord, toState } from '../games/linked-game/snapshot/record.ts';
import type { ListedFile } from '../games/linked-game/scan/listing.ts';
import { SaveDirectory } from '../games/linked-game/scan/save-directory.ts';
import type { SlotFile } from '../filesystem/slot-file.ts';
import { layouts } from '../games/linked-game/grouping/survey.ts';
import { getStoreRoot } from './replica.ts';

/** Reads a version's files from the history, where an engine would read the game's. */
class VersionFolder extends SaveDirectory {
  readonly files = new Map<string, ListedFile>();

  constructor(
    { sources = [], parameters }: CatalogEntry,
    private readonly objects: ReadonlyMap<string, SlotFile>,
  ) {
    super(sources, { ...parameters });
    for (const [path, { size, digest }] of objects)
      this.files.set(path, { path, source: '', size, modified: 0, touched: 0, mode: 0, stamp: digest });
  }

  override read({ path }: ListedFile): Promise<Uint8Array> {
    return (this.objects.get(path) as SlotFile).read();
  }
}

/** The picture that the list of slots would show if this version were current. */
export async function pictureOf(
  catalog: Catalog,
  entry: CatalogEntry,
  key: SlotId,
  version: string,
  password?: string,
) {
  const store = await Store.open(getStoreRoot(catalog, entry), entry.sources ? {} : { password, allowPlain: true });
  try {
    const { thumbnail, objects, meta } = await store.describe(key, { version });
    const record = entry.sources && toRecord(meta);
    if (!record) return thumbnail && (await collectStream(store.stream(key, thumbnail, { version })));
    const state = toState(record, objects, (object) => store.stream(key, object, { version }));
    const folder = new VersionFolder(entry, state.objects);
    const slot = { id: record.id, name: record.name, files: folder.files };
    return await layouts[record.layout]?.thumbnail?.(folder, slot)?.();
  } finally {
    await store.close();
  }
}
