// Each linked game's latest saves as plain files, which can be copied back without Slotkeeper. Nothing reads them.
import { existsSync } from 'node:fs';
import { cp, mkdtemp, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listDirectory } from '../filesystem/disk.ts';
import { toDirectoryName } from '../games/linked-game/timeline/plain-files.ts';
import type { CatalogEntry } from '../games/catalog/catalog.ts';
import { isLinked } from '../games/linked-game/index.ts';
import { formatPlainCopiesName, isPlainCopiesName } from './file-names.ts';
import type { MatchContext } from './identity/agree.ts';
import type { ActiveSettings } from './settings.ts';

const PARTIAL_NAME = 'partial';

const isPlainCopyEnabled = ({ plainFiles, lock }: ActiveSettings) => plainFiles === true && lock === undefined;

const removeTree = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** With a password, the other computers' copies go too, since they would reveal what it protects. */
export async function removeDisabledPlainCopies(settings: ActiveSettings): Promise<void> {
  if (isPlainCopyEnabled(settings)) return;
  for (const name of listDirectory(settings.folder).filter(isPlainCopiesName)) {
    if (settings.lock || name === formatPlainCopiesName(settings.computer.id))
      await removeTree(join(settings.folder, name));
  }
}

/** The copy is named after its snapshot, and the previous one goes only once it is complete. */
export async function updatePlainCopy(
  { catalog, settings, options }: MatchContext,
  entry: CatalogEntry,
  signal?: AbortSignal,
) {
  if (!isPlainCopyEnabled(settings) || entry.kind !== 'linked') return;
  const game = await catalog.open(entry, options.passwordOf?.(entry.id));
  // The game is locked during an extraction, so that must not wait for a slow backup directory.
  const scratchDirectory = await mkdtemp(join(tmpdir(), 'slotkeeper-plain-'));
  try {
    const id = isLinked(game) ? await game.timeline.getLatestId() : undefined;
    const gameName = `${toDirectoryName(entry.name)} (${entry.id.slice(0, 8)})`;
    const directory = join(settings.folder, formatPlainCopiesName(settings.computer.id), gameName);
    if (!id || !isLinked(game) || existsSync(join(directory, id))) return;
    const { files } = await game.timeline.extractSnapshot({ id }, scratchDirectory, { signal });
    // A game that has deleted all of its saves retains its last copy.
    if (files.length === 0) return;
    await removeTree(join(directory, PARTIAL_NAME));
    await cp(scratchDirectory, join(directory, PARTIAL_NAME), { recursive: true, preserveTimestamps: true });
    await rename(join(directory, PARTIAL_NAME), join(directory, id));
    const outdatedNames = listDirectory(directory).filter((name) => name !== id && /^[\da-f]{16}$/.test(name));
    for (const name of outdatedNames) await removeTree(join(directory, name));
  } finally {
    await game.close();
    await removeTree(scratchDirectory);
  }
}
