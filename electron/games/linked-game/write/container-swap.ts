// Changes one game's part of a container, and rolls that back. Other games' parts are never rolled back with it.
import { withLocation, hasCode } from '../../../../shared/errors.ts';
import { joinSourcePath, type ContainerSelection, type Source } from '../../../../shared/sources.ts';
import { areEntriesEqual, type ContainerEntry } from '../../../containers/container.ts';
import { getContainerAdapter } from '../../../containers/index.ts';
import type { SlotState } from '../../../engines/layout.ts';
import { createSlotFile, type SlotFile } from '../../../filesystem/slot-file.ts';
import { fileChanged, readBackDiffers } from '../../../filesystem/write-errors.ts';
import { assertEmulatorStopped } from '../../running.ts';
import type { SaveDirectory } from '../scan/save-directory.ts';
import { createRefusalError } from '../scan/unreadable-files.ts';
import { getRealPath } from '../../../filesystem/file-names.ts';
import { statIfPresent } from '../../../filesystem/fingerprint.ts';
import { FileInUseError, heldOpen } from './held-open.ts';
import type { ContainerSwap } from './journal.ts';
import { inTheWay, type Replacement } from './plan.ts';

type ContainerPart = Pick<ContainerSwap, 'root' | 'kind' | 'selector'>;

async function readPart({ root, kind, selector }: ContainerPart): Promise<ContainerEntry[]> {
  return (await getContainerAdapter(kind).readEntries(root, selector)) ?? [];
}

async function assertWritable({ root, kind }: ContainerPart): Promise<void> {
  const adapter = getContainerAdapter(kind);
  await adapter.assertWritable?.(root);
  if (adapter.isFile(root) && statIfPresent(root) && (await heldOpen([getRealPath(root)])))
    throw new FileInUseError(root);
}

async function writePart(part: ContainerPart, entries: readonly ContainerEntry[]): Promise<void> {
  await getContainerAdapter(part.kind).writeEntries(part.root, part.selector, entries);
  if (!areEntriesEqual(await readPart(part), entries)) throw readBackDiffers();
}

async function readAsEntry({ kind, selector }: ContainerSelection, name: string, file: SlotFile): Promise<Uint8Array> {
  const bytes = await file.read();
  return getContainerAdapter(kind).normalizeEntry?.(selector, { name, bytes }) ?? bytes;
}

/** `state`, with each file that is bound for a container in memory, as it will read back from there. */
export async function loadContainerEntries(folder: SaveDirectory, state: SlotState): Promise<SlotState> {
  const objects = new Map(state.objects);
  for (const [name, file] of state.objects) {
    const { source, inner } = folder.split(file.path ?? '');
    if (source.container) objects.set(name, createSlotFile(await readAsEntry(source.container, inner, file), file));
  }
  return { ...state, objects };
}

async function planSwap(folder: SaveDirectory, source: Source, part: ContainerPart, changes: readonly Replacement[]) {
  const { listing } = folder;
  const problem = listing.unreadable.get(joinSourcePath(source, ''));
  if (problem) throw createRefusalError(problem);
  const before = await readPart(part);
  const after = new Map(before.map((entry) => [entry.name, entry]));
  for (const { path, file } of changes) {
    const name = folder.split(path).inner;
    const [listed, current] = [listing.files.get(path), before.find((entry) => entry.name === name)];
    if (listing.ignored.some((entry) => entry.path === path)) throw inTheWay(path);
    if (!areEntriesEqual(listed?.bytes ? [{ name, bytes: listed.bytes }] : [], current ? [current] : []))
      throw fileChanged(path);
    if (!file) {
      after.delete(name);
      continue;
    }
    after.set(name, { name, bytes: await readAsEntry(part, name, file), modified: file.modified });
  }
  return { ...part, before, after: [...after.values()] };
}

/** One swap for each container source that `changes` alter. It writes nothing. */
export async function planContainerSwaps(folder: SaveDirectory, changes: readonly Replacement[]) {
  const swaps: ContainerSwap[] = [];
  for (const source of folder.sources) {
    const ownChanges = changes.filter(({ path }) => folder.split(path).source === source);
    if (!source.container || ownChanges.length === 0) continue;
    const swap = await planSwap(folder, source, { root: source.root, ...source.container }, ownChanges);
    if (areEntriesEqual(swap.before, swap.after)) continue;
    await assertWritable(swap);
    await assertEmulatorStopped([source]);
    swaps.push(swap);
  }
  // A part precedes those that may lie within it.
  return swaps.sort((a, b) => a.selector.length - b.selector.length);
}

/** Throws `file-changed` if the game has saved to the part since it was planned. */
export async function applyContainerSwap(swap: ContainerSwap): Promise<void> {
  const state = await getSwapState(swap);
  // One registry key of a game can lie within another, whose swap has then covered it.
  if (state === 'applied') return;
  if (state === 'changed') throw fileChanged(swap.root);
  try {
    await writePart(swap, swap.after);
  } catch (error) {
    if (hasCode(error, 'file-changed')) throw error;
    // A write to a container that is no file can stop halfway. If this fails too, the history has the earlier state.
    if (!getContainerAdapter(swap.kind).isFile(swap.root)) await writePart(swap, swap.before).catch(() => undefined);
    throw withLocation(swap.root, error);
  }
}

/** `changed`: the game has saved to the part since. */
export async function getSwapState(swap: ContainerSwap): Promise<'pending' | 'applied' | 'changed'> {
  const entries = await readPart(swap);
  if (areEntriesEqual(entries, swap.before)) return 'pending';
  return areEntriesEqual(entries, swap.after) ? 'applied' : 'changed';
}

export async function rollBackContainerSwaps(swaps: readonly ContainerSwap[]): Promise<void> {
  for (const swap of swaps.toReversed()) {
    if ((await getSwapState(swap)) !== 'applied') continue;
    await assertWritable(swap);
    await writePart(swap, swap.before);
  }
}

export async function removeTemporaryContainers(swaps: readonly ContainerSwap[]): Promise<void> {
  for (const { root, kind, selector } of swaps) await getContainerAdapter(kind).removeTemporaryFiles?.(root, selector);
}
