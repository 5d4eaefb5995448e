// Between a slot's files and the documents that the editor works on.
import { posix } from 'node:path';
import { withLocation, hasCode, SlotkeeperError, toProblem, type Problem } from '../../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../../shared/limits.ts';
import { msg } from '../../../shared/messages/text.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import type { ObjectDocument } from '../../../shared/values/node.ts';
import { toNode } from '../../../shared/values/plain.ts';
import type { SlotState } from '../../engines/layout.ts';
import { bytesDocument } from '../../formats/bytes.ts';
import type { FormatOptions } from '../../formats/format.ts';
import { openDocument } from '../../formats/index.ts';
import { withProfileChecksums } from '../../profiles/checksum-document.ts';
import { withBuiltInProfiles } from '../../profiles/match.ts';
import type { Job, ObjectChanges, SlotContent, SlotObject } from '../game.ts';
import type { Compared } from './snapshot/snapshot.ts';
import type { ListedFile } from './scan/listing.ts';
import type { SaveDirectoryOptions, SaveDirectory } from './scan/save-directory.ts';
import { createSlotFile, sha256, type SlotFile } from '../../filesystem/slot-file.ts';
import { readBackDiffers } from './write/replace-files.ts';

/** Of a slot of several files, this much is read at once. The rest is read from the game's folder when it is opened. */
const AT_ONCE = 32 * 1024 * 1024;

/** Stands for a file whose bytes are not at hand, and differs where they do. */
function withheld(problem: Problem, { size, digest }: Pick<SlotFile, 'size' | 'digest'>): ObjectDocument {
  const refuse = () => {
    throw new SlotkeeperError(problem.code, problem.text);
  };
  const root = toNode(digest && `${size} B, SHA-256 ${digest}`);
  return { ...bytesDocument(new Uint8Array(), problem), root, bytes: refuse };
}

function readLate(folder: SaveDirectory, listed: ListedFile, digest: string): Uint8Array {
  const bytes = folder.head(listed, listed.size);
  if (sha256(bytes) === digest) return bytes;
  throw new SlotkeeperError(
    'stale',
    msg('The game has saved this file since the slot was opened. Open the slot again.'),
  );
}

/** A file from this size on is read in steps, which show progress and can be cancelled. */
const LARGE = 8 * 1024 * 1024;

async function readInSteps(file: SlotFile, onRead: (bytes: number) => void): Promise<Uint8Array> {
  if (file.size < LARGE || file.bytes) return file.read().then((bytes) => (onRead(file.size), bytes));
  const bytes = Buffer.allocUnsafe(file.size);
  let done = 0;
  for await (const part of file.stream()) {
    bytes.set(part, done);
    onRead((done += part.length));
  }
  return bytes;
}

const heldBytes = new WeakMap<SlotObject, Uint8Array>();

/** A database's values are also those in its journal. */
export function getObjectDigest({ objects }: SlotState, name: string): string | undefined {
  const [file, journal] = [objects.get(name), objects.get(`${name}-wal`)];
  return file && journal?.size ? sha256(file.digest + journal.digest) : file?.digest;
}

type Bytes = Uint8Array | (() => Uint8Array);

const resolved = (bytes: Bytes | undefined) => (typeof bytes === 'function' ? bytes() : bytes);

function objectOf(
  state: SlotState,
  name: string,
  all: ReadonlyMap<string, Bytes>,
  given: SaveDirectoryOptions,
): SlotObject {
  const [file, bytes] = [state.objects.get(name) as SlotFile, all.get(name) as Bytes];
  const options = { ...given, beside: (ending: string) => resolved(all.get(name + ending)) };
  let document: ObjectDocument | undefined;
  function open(): ObjectDocument {
    try {
      if (document) return document;
      const parsed = openDocument(posix.basename(name), resolved(bytes) as Uint8Array, options);
      return (document = withProfileChecksums(name, parsed, withBuiltInProfiles(given.profiles)));
    } catch (error) {
      return withheld(toProblem(withLocation(name, error)), file);
    }
  }
  const object = { digest: getObjectDigest(state, name) as string, size: file.size, open };
  if (typeof bytes !== 'function') heldBytes.set(object, bytes);
  return object;
}

/** `now` is the slot as it is on disk, which stands in for the history wherever it has the same bytes. */
export async function toContent(
  folder: SaveDirectory,
  version: number,
  state: SlotState,
  now: Compared | undefined,
  job: Job = {},
): Promise<SlotContent> {
  const all = new Map<string, Bytes>();
  const smallestFirst = [...state.objects].sort(([, a], [, b]) => a.size - b.size);
  const total = smallestFirst.reduce((sum, [, { size }]) => sum + size, 0);
  let held = 0;
  for (const [name, file] of smallestFirst) {
    job.signal?.throwIfAborted();
    const [onDisk, listed] = [now?.state.objects.get(name), now?.live.files.get(name)];
    const same = onDisk?.digest === file.digest ? onDisk : undefined;
    let bytes: Bytes = () => {
      throw tooLarge();
    };
    if (same && listed && !same.bytes && state.objects.size > 1 && held + file.size > AT_ONCE) {
      if (file.size <= MAX_BYTES) bytes = () => readLate(folder, listed, file.digest);
    } else if (held + file.size <= MAX_BYTES) {
      const read = (from: SlotFile) =>
        readInSteps(from, (done) => {
          job.onProgress?.({ done: held + done, total });
          job.signal?.throwIfAborted();
        });
      const fromHistory = (error: unknown) =>
        hasCode(error, 'EBUSY', 'EPERM', 'EACCES') ? read(file) : Promise.reject(error);
      bytes = await (same ? read(same).catch(fromHistory) : read(file));
      held += file.size;
    }
    all.set(name, bytes);
  }
  return {
    version,
    objects: new Map(Array.from(state.objects.keys(), (name) => [name, objectOf(state, name, all, folder.options)])),
  };
}

/** What cannot be read of the slot now shows as that, and never as the last version had it. */
export function withUnreadable(content: SlotContent, { live, unreadable }: Compared): SlotContent {
  const objects = new Map(content.objects);
  for (const [name, { path, size }] of live.files) {
    // A database's newest rows are in its -wal.
    const problem = unreadable.get(path) ?? unreadable.get(`${path}-wal`);
    if (problem) objects.set(name, { digest: '', open: () => withheld(problem, { size, digest: '' }) });
  }
  return { ...content, objects };
}

/** The files that `base` was read from. `kept` has those that are not in memory. */
export async function getSlotState(base: SlotContent, kept: () => Promise<SlotState | undefined>): Promise<SlotState> {
  const objects = new Map<string, SlotFile>();
  const rest = [...base.objects.values()].every((object) => heldBytes.has(object)) ? undefined : await kept();
  for (const [name, object] of base.objects) {
    const [bytes, file] = [heldBytes.get(object), rest?.objects.get(name)];
    objects.set(
      name,
      !bytes && rest && file && getObjectDigest(rest, name) === object.digest
        ? file
        : createSlotFile(bytes ?? object.open().bytes()),
    );
  }
  return { objects, emptyFolders: rest?.emptyFolders };
}

/** Throws unless each edited file, parsed afresh, holds exactly the edited values. */
export function withChanges(state: SlotState, changes: ObjectChanges, options: FormatOptions): SlotState {
  const objects = new Map(state.objects);
  for (const [name, document] of changes) {
    if (!document) {
      objects.delete(name);
      continue;
    }
    const [bytes, before] = [document.bytes(), objects.get(name)];
    const file = createSlotFile(bytes, { mode: before?.mode, path: before?.path });
    if (file.digest === before?.digest) continue;
    if (!areEqual(openDocument(posix.basename(name), bytes, options).root, document.root))
      throw withLocation(name, readBackDiffers());
    objects.set(name, file);
  }
  return { ...state, objects };
}
