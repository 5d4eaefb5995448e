// Between a slot's state and the places of its files.
import { posix } from 'node:path';
import { withLocation, SlotkeeperError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import type { SlotId } from '../../../../shared/model.ts';
import type { Layout, SlotState } from '../../../engines/layout.ts';
import type { FormatOptions } from '../../../formats/format.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';
import { listPathPrefixes } from '../scan/source-paths.ts';
import { createSlotFile, withTraits, type FileTraits, type SlotFile } from '../../../filesystem/slot-file.ts';
import { correctedReason, getIgnoreReason } from '../grouping/ignored.ts';
import { joinSourcePath } from '../../../../shared/sources.ts';

const UNFIT_ON_WINDOWS = /[\p{Cc}\\:*?"<>|]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\uFFFD[\dA-F]{2}/iu;

export function withEachFile(state: SlotState, change: (file: SlotFile, name: string) => SlotFile): SlotState {
  return { ...state, objects: new Map(Array.from(state.objects, ([name, file]) => [name, change(file, name)])) };
}

/** The same bytes, to be written as new files. With `dated`, they keep their times. */
export function asNewFiles(state: SlotState, { dated = false } = {}): SlotState {
  return withEachFile(state, (file) => withTraits(file, { modified: dated ? file.modified : undefined }));
}

/** The state as the slot `to` would have it. Throws where it is a whole file that still cannot be taken apart. */
export async function stateAs(
  state: SlotState,
  layout: Layout,
  from: SlotId,
  to: SlotId,
  options: FormatOptions,
): Promise<SlotState> {
  const { parts } = layout;
  const objects = new Map<string, SlotFile>();
  for (const [name, file] of state.objects) {
    const { modified, mode, path } = file;
    const newName = from === to ? name : (layout.rename?.(name, from, to) ?? name);
    const traits: FileTraits = from === to ? { path } : {};
    if (!parts) {
      objects.set(newName, from === to ? file : withTraits(file, { modified, mode }));
      continue;
    }
    const own = await file.read();
    try {
      const bytes = state.whole ? parts.extract(own, from, options) : own;
      if (bytes)
        objects.set(newName, createSlotFile(from === to ? bytes : parts.rename(bytes, from, to, options), traits));
    } catch (error) {
      throw withLocation(name, error);
    }
  }
  return { objects, emptyFolders: state.emptyFolders, entry: state.entry };
}

/** Whether a file at this path would lie inside the game's sources, and be listed. Paths come from other computers too. */
export function isWritable({ paths, listing, corrections }: SaveDirectory, path: string): boolean {
  const { source, inner } = paths.split(path);
  const isUnfit = (name: string) =>
    ['', '.', '..'].includes(name) ||
    (process.platform === 'win32' ? UNFIT_ON_WINDOWS.test(name) : name.includes('\0'));
  if (inner.split('/').some(isUnfit) || !paths.covers(path)) return false;
  return !listPathPrefixes(inner).some((step) => {
    const own = joinSourcePath(source, step);
    if (listing.files.has(own) || listing.folders.has(own)) return false;
    const usual = getIgnoreReason(step, step === inner ? 'file' : 'folder', source);
    return correctedReason(corrections, own, usual) !== undefined || listing.ignored.some((one) => one.path === own);
  });
}

/** `path` is where a version says that the object lay. Throws unless that, or the layout's place for it, is writable. */
export function getTargetPath(
  folder: SaveDirectory,
  layout: Layout,
  id: SlotId,
  object: string,
  path = layout.pathOf(folder, id, object),
): string {
  if (path !== undefined && isWritable(folder, path)) return path;
  throw new SlotkeeperError(
    'bad-name',
    msg('The slot {id} cannot have a file named {object} in this save folder.', { id, object }),
  );
}

/** By their paths in the game. */
export function listEmptyDirectories(
  folder: SaveDirectory,
  layout: Layout,
  id: SlotId,
  slot?: { emptyFolders?: string[] },
) {
  return (slot?.emptyFolders ?? []).map((name) => posix.dirname(getTargetPath(folder, layout, id, `${name}/file`)));
}
