// The only way in which a game's files change. docs/architecture.md explains the order of its steps.
import { mkdir, open, rm, symlink, utimes } from 'node:fs/promises';
import { dirname } from 'node:path';
import { isWholeCard } from '../../../../shared/emulators.ts';
import { withLocation, hasCode, SlotkeeperError, toProblem } from '../../../../shared/errors.ts';
import { joinSentences, msg } from '../../../../shared/messages/text.ts';
import { syncDirectory } from '../../../filesystem/disk.ts';
import { toNativePath } from '../../../filesystem/file-names.ts';
import { readChunks } from '../../../filesystem/read-chunks.ts';
import { fileChanged, type SaveDirectory } from '../scan/save-directory.ts';
import type { SourcePaths } from '../scan/source-paths.ts';
import { statIfPresent } from '../../../filesystem/fingerprint.ts';
import { assertRootCanBeCreated } from '../scan/absent-root.ts';
import { digestChunks, type SlotFile } from '../../../filesystem/slot-file.ts';
import { readBackDiffers } from '../../../filesystem/write-errors.ts';
import {
  applyContainerSwap,
  getSwapState,
  planContainerSwaps,
  removeTemporaryContainers,
  rollBackContainerSwaps,
} from './container-swap.ts';
import { removeEmptyAbove } from './empty-directories.ts';
import { assertEmulatorStopped } from '../../running.ts';
import { heldOpen, FileInUseError } from './held-open.ts';
import type { Journal, Swap } from './journal.ts';
import { planReplacements, type Replacement, type Step } from './plan.ts';
import { carryOut, isSwapped, getFileIdentity, looksLike, rollBackSwaps, toSeconds } from './swap.ts';

export { readBackDiffers };

function leftHalfway(cause: unknown): SlotkeeperError {
  // Its own text says that nothing was changed, which is false here.
  const reason =
    cause instanceof FileInUseError
      ? msg('{path} is held open by the game or another program. Close the game, then try again.', { path: cause.path })
      : toProblem(cause).text;
  const text = joinSentences(
    msg(
      "A write failed halfway, and the old files could not be put back yet. That is tried again each time the game's slots are read, and the version before the write is in the history.",
    ),
    reason,
  );
  return new SlotkeeperError('half-written', text, { cause });
}

async function writeBeside({ swap, mode }: Step, file: SlotFile): Promise<void> {
  const handle = await open(toNativePath(swap.fresh), 'wx');
  try {
    for await (const piece of file.stream()) await handle.writeFile(piece);
    if (file.modified !== undefined) await handle.utimes(new Date(), toSeconds(file.modified));
    // A disk without permissions, such as FAT, may refuse.
    if (mode !== undefined) await handle.chmod(mode).catch(() => undefined);
    await handle.sync();
  } finally {
    await handle.close();
  }
  if ((await digestChunks(readChunks(swap.fresh))) !== file.digest) throw readBackDiffers();
}

async function stage(step: Step, file: SlotFile): Promise<void> {
  const { swap, link } = step;
  // Windows lets few users make links.
  const isLinked =
    link &&
    (await symlink(toNativePath(link), toNativePath(swap.fresh)).then(
      () => true,
      () => false,
    ));
  if (!isLinked) await writeBeside(step, file);
  swap.after = getFileIdentity(statIfPresent(swap.fresh));
}

/** Windows and some network disks cannot sync a folder. */
async function syncFolders(swaps: readonly Swap[]): Promise<void> {
  const folders = new Set(swaps.flatMap(({ target, fresh }) => [dirname(target), dirname(fresh)]));
  for (const place of folders) await syncDirectory(toNativePath(place) as string).catch(() => undefined);
}

const discard = (place: string) =>
  rm(toNativePath(place), { force: true, recursive: true, maxRetries: 3 }).catch(() => undefined);

/** What this fails to remove, the next listing does. */
async function tidy(paths: SourcePaths, swaps: readonly Swap[]): Promise<void> {
  for (const { fresh, old } of swaps) for (const place of [fresh, old]) await discard(place);
  for (const { path, before, after } of swaps) if (before && !after) removeEmptyAbove(paths, path);
}

async function prepare(folder: SaveDirectory, changes: readonly Replacement[]) {
  const { paths, listing } = folder;
  const written = new Set(changes.flatMap(({ path, file }) => (file ? paths.split(path).source : [])));
  const missingSources = [...written].filter(({ name }) => listing.missing.has(name));
  for (const source of missingSources) assertRootCanBeCreated(source);
  for (const { root } of missingSources) await mkdir(root, { recursive: true });
  const planned = await planReplacements(folder, changes);
  const replaced = planned.steps.map(({ swap }) => swap).filter(({ before }) => before);
  const held = await heldOpen(replaced.map(({ target }) => target));
  if (held) throw new FileInUseError(replaced.find(({ target }) => target === held)?.path ?? held);
  await assertEmulatorStopped(replaced.map(({ path }) => paths.split(path).source).filter(isWholeCard));
  return planned;
}

/**
 * Makes all of the changes and then runs `record`, or leaves every file as it was, also where `record` fails. Throws
 * `file-changed` if the game touched one of the files after they were listed. A file that has the wanted bytes is not
 * rewritten.
 */
export async function replaceFiles<Result>(
  folder: SaveDirectory,
  changes: readonly Replacement[],
  journal: Journal,
  record: () => Promise<Result>,
): Promise<Result> {
  const containerSwaps = await planContainerSwaps(folder, changes);
  const fileChanges = changes.filter(({ path }) => !folder.split(path).source.container);
  const { steps, retimed } = await prepare(folder, fileChanges);
  const swaps = steps.map(({ swap }) => swap);
  const done: Swap[] = [];
  async function naming({ swap }: Step, work: Promise<void>): Promise<void> {
    await work.catch((error: unknown) =>
      Promise.reject(hasCode(error, 'file-changed', 'in-use') ? error : withLocation(swap.path, error)),
    );
  }
  let result: Result;
  try {
    for (const step of steps) if (step.file) await naming(step, stage(step, step.file));
    if (swaps.length > 1 || containerSwaps.length > 0) await journal.write(swaps, { containerSwaps });
    for (const swap of containerSwaps) await applyContainerSwap(swap);
    for (const step of steps) {
      await naming(step, carryOut(step.swap, step.stamp));
      done.push(step.swap);
    }
    // A relative link leads nowhere from another folder, and what it led to was not touched.
    for (const { old, before, path } of swaps)
      if (before && statIfPresent(old) && !looksLike(old, before)) throw fileChanged(path);
    await syncFolders(swaps);
    result = await record();
  } catch (error) {
    try {
      await rollBackSwaps(done);
      await rollBackContainerSwaps(containerSwaps);
    } catch (cause) {
      await journal.write(swaps, { failed: true, containerSwaps }).catch(() => undefined);
      throw leftHalfway(cause);
    }
    await syncFolders(done);
    await tidy(folder.paths, swaps);
    await journal.clear();
    throw error;
  }
  // The write has happened, so nothing from here on may report a failure.
  await journal.clear().catch(() => undefined);
  await tidy(folder.paths, swaps);
  for (const [path, time] of retimed)
    await utimes(folder.placeOf(path), new Date(), toSeconds(time)).catch(() => undefined);
  return result;
}

/** Takes back a write that was cut short halfway. A slot that the game has saved to since is left as the game has it. */
export async function recoverJournal(paths: SourcePaths, journal: Journal): Promise<void> {
  if (!journal.exists) return;
  const { swaps, containerSwaps, failed } = await journal.read();
  // The disk may only be unplugged.
  if (swaps.some(({ path }) => !statIfPresent(paths.split(path).source.root))) return;
  // A container that is corrupt by now must not block the game's other sources.
  const states = await Promise.all(containerSwaps.map((swap) => getSwapState(swap).catch(() => 'changed')));
  const others = swaps.filter((swap) => !isSwapped(swap));
  const unfinished =
    failed ||
    states.includes('pending') ||
    others.some(({ target, before, fresh }) => looksLike(target, before) || statIfPresent(fresh));
  const isUntouched = ({ isIndex, target, before }: Swap) =>
    isIndex || looksLike(target, before) || others.some((way) => way.makesWay && way.target === target);
  if (unfinished && others.every(isUntouched) && !states.includes('changed')) {
    await rollBackContainerSwaps(containerSwaps)
      .then(() => rollBackSwaps(swaps))
      .catch((cause: unknown) => Promise.reject(leftHalfway(cause)));
  }
  await removeTemporaryContainers(containerSwaps);
  await syncFolders(swaps);
  await tidy(paths, swaps);
  await journal.clear();
}

/** Removes the temporary files of a Slotkeeper that was killed. */
export async function removeLeftovers({ paths, listing }: SaveDirectory): Promise<void> {
  for (const path of listing.leftovers) {
    await discard(paths.placeOf(path));
    removeEmptyAbove(paths, path);
  }
}
