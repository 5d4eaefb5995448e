// A stored version, presented to its engine as if it were a slot on disk.
import { posix } from 'node:path';
import { SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { VersionFacts } from '../../../../shared/model.ts';
import type { SlotState } from '../../../engines/layout.ts';
import type { ListedFile } from '../../../engines/listing.ts';
import type { SlotFile } from '../../../filesystem/slot-file.ts';
import type { FieldDefinitions } from '../../../profiles/schema.ts';
import { describeSlot } from '../grouping/describe.ts';
import { layoutNamed, type LiveSlot } from '../grouping/survey.ts';
import { emptyListing } from '../scan/listing.ts';
import { SaveDirectory } from '../scan/save-directory.ts';
import type { KeptVersion } from '../snapshot/history.ts';

/** Reads from `contents`, and never from the game's directory. */
class VersionDirectory extends SaveDirectory {
  constructor(
    { paths, options }: SaveDirectory,
    private readonly contents: ReadonlyMap<ListedFile, SlotFile>,
  ) {
    super(paths, options, { ...emptyListing(), files: new Map([...contents.keys()].map((file) => [file.path, file])) });
  }

  override async read(file: ListedFile): Promise<Uint8Array> {
    const content = this.contents.get(file);
    if (content) return content.read();
    throw new SlotkeeperError('version-missing', msg('This snapshot has no slot {slot}.', { slot: file.path }));
  }
}

function presentState(gameDirectory: SaveDirectory, state: SlotState) {
  const contents = new Map<ListedFile, SlotFile>();
  const files = new Map<string, ListedFile>();
  for (const [name, content] of state.objects) {
    const { path = name, size, modified = 0, digest: stamp } = content;
    const file = { path, source: '', size, modified, touched: modified, mode: 0, stamp };
    files.set(name, file);
    contents.set(file, content);
  }
  return { directory: new VersionDirectory(gameDirectory, contents), files };
}

function presentVersion(gameDirectory: SaveDirectory, { record, state }: KeptVersion) {
  const { directory, files } = presentState(gameDirectory, state);
  const { id, name, main } = record;
  const layout = layoutNamed(record.layout);
  const isDirectory = [...files].some(([objectName, { path }]) => path === posix.join(id, objectName));
  const slot: LiveSlot = { id, name, main, files, layout, indexes: [], folder: isDirectory ? id : undefined };
  return { directory, slot };
}

/** Describes `slot` with the content of `state`, for a write that `gameDirectory`'s listing does not show yet. */
export function describeState(gameDirectory: SaveDirectory, slot: LiveSlot, state: SlotState) {
  const { directory, files } = presentState(gameDirectory, state);
  return describeSlot(directory, { ...slot, files });
}

/** Reads the version's main file. What only the game's index knew stays as the version has it. */
export async function readVersionFacts(gameDirectory: SaveDirectory, version: KeptVersion, pins: FieldDefinitions) {
  const { directory, slot } = presentVersion(gameDirectory, version);
  const { name: _name, ...readFacts } = await describeSlot(directory, slot, pins);
  const entries = [{ playTime: version.info.playTime }, version.record.facts ?? {}, readFacts].flatMap(Object.entries);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as VersionFacts;
}

/** The picture that the engine would show for this version: one inside the save, or beside it. */
export function findPictureReader(gameDirectory: SaveDirectory, version: KeptVersion) {
  const { directory, slot } = presentVersion(gameDirectory, version);
  return slot.layout.thumbnail?.(directory, slot);
}
