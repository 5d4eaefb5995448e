// A slot as it is on disk. Only the files that changed are read, and only small ones stay in memory.
import type { Problem } from '../../../../shared/errors.ts';
import type { SlotState } from '../../../engines/layout.ts';
import type { Job } from '../../game.ts';
import type { ListedFile } from '../scan/listing.ts';
import { READ_CHUNK_BYTES } from '../../../filesystem/read-chunks.ts';
import { UnreadableFile, type SaveDirectory } from '../scan/save-directory.ts';
import { retryWhileLocked } from '../scan/unreadable-files.ts';
import { createSlotFile, type SlotFile } from '../../../filesystem/slot-file.ts';
import { listSlotPaths, getSlotSize, type LiveSlot } from '../grouping/survey.ts';
import { stateAs } from '../write/slot-state.ts';
import { containsPath } from './path-sets.ts';
import type { SlotRecord } from './record.ts';

const HELD_BYTES = 64 * READ_CHUNK_BYTES;

export interface ReadSlot {
  state: SlotState;
  /** By path: its files and folders that could not be read, and are not in `state`. */
  unreadable: Map<string, Problem>;
}

/** Whether a path that is not among the slot's files might be: it lies in its folder, or is named like its file. */
export function isNear(live: LiveSlot, path: string, record?: SlotRecord): boolean {
  if (containsPath(record?.paths, path) || record?.paths.some((own) => containsPath([path], own))) return true;
  if (live.folder !== undefined) return containsPath([live.folder], path);
  const [first = ''] = listSlotPaths(live);
  return path.startsWith(`${first.replace(/\.[^./]*$/, '')}.`) || path.startsWith(`${first}-`);
}

export function findUnlistablePaths(
  { listing }: SaveDirectory,
  live: LiveSlot,
  record?: SlotRecord,
): Map<string, Problem> {
  return new Map([...listing.unreadable].filter(([path]) => isNear(live, path, record)));
}

export async function diskFile(
  folder: SaveDirectory,
  file: ListedFile,
  onRead?: (bytes: number) => void,
  hold = false,
): Promise<SlotFile> {
  const { path, size, modified, mode, link } = file;
  const traits = { path, modified, mode, link, stamp: folder.isStampProof(file) ? file.stamp : undefined };
  if (hold) {
    const held = createSlotFile(await folder.read(file, onRead), traits);
    folder.knowDigest(file, held.digest);
    return held;
  }
  const digest = await folder.digest(file, onRead);
  return {
    ...traits,
    size,
    digest,
    stream: () => folder.stream(file),
    read: (into) => folder.read(file, undefined, into),
  };
}

/** `earlier` is the slot's newest version, whose stamps tell which files are unchanged. */
export async function readSlot(
  folder: SaveDirectory,
  live: LiveSlot,
  earlier: { record: SlotRecord; state: SlotState } | undefined,
  { signal, onProgress }: Job = {},
): Promise<ReadSlot> {
  const { id, layout, part, files, emptyFolders } = live;
  const objects = new Map<string, SlotFile>();
  const unreadable = findUnlistablePaths(folder, live, earlier?.record);
  const total = getSlotSize(live);
  let [done, held] = [0, 0];
  function onRead(bytes: number): void {
    signal?.throwIfAborted();
    onProgress?.({ done: Math.min(done + bytes, total), total });
  }
  for (const [name, file] of files) {
    const known = earlier?.state.objects.get(name);
    if (known?.stamp === file.stamp && known.path === file.path) folder.knowDigest(file, known.digest);
    const hold = !folder.knownDigest(file) && file.size <= READ_CHUNK_BYTES && (held += file.size) <= HELD_BYTES;
    try {
      if (part?.bytes) objects.set(name, createSlotFile(part.bytes, { path: file.path }));
      else objects.set(name, await retryWhileLocked(folder, () => diskFile(folder, file, onRead, hold)));
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      unreadable.set(file.path, { code: error.code, text: error.text });
    }
    done += file.size;
  }
  const whole = part && !part.bytes ? true : undefined;
  const state = { objects, emptyFolders, whole, entry: await layout.index?.entry(folder, id) };
  const isSeparable = whole && !part?.inspection.problem;
  return { state: isSeparable ? await stateAs(state, layout, id, id, folder.options) : state, unreadable };
}
