// From a game's backups to the states that its history imports.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { hasCode, withLocation, SlotkeeperError, toProblem } from '../../../shared/errors.ts';
import { msg, type Text } from '../../../shared/messages/text.ts';
import { joinSourcePath, type Source } from '../../../shared/sources.ts';
import { getContainerAdapter } from '../../containers/index.ts';
import { sha256 } from '../../filesystem/slot-file.ts';
import type { RegistryKey } from '../../formats/registry/model.ts';
import type { PastFile, PastState } from '../../games/linked-game/timeline/past-states.ts';
import type { BackupReader } from './backup-reader.ts';
import type { Backup, BackupFile } from './mapping.ts';
import { readRegistryKeys } from './registry-backup.ts';

/** Stands for the registry among paths. */
const REGISTRY = '\0';

export interface ReadState {
  backup: Backup;
  /** Without the registry's files, whose paths depend on the keys of all backups. */
  state: PastState;
  registryKeys: RegistryKey[];
  errors: Text[];
}

const createBadPathError = () => new SlotkeeperError('bad-name', msg('This is no absolute path of a file.'));
const createAbsentFileError = () =>
  new SlotkeeperError('ENOENT', msg('Ludusavi lists this file, but it is not in the backup.'));

/** `getGamePath` gives a file's path in the game, if it has one. */
export async function readState(
  backup: Backup,
  reader: BackupReader,
  getGamePath: (file: BackupFile) => string | undefined,
  signal?: AbortSignal,
): Promise<ReadState> {
  const files = new Map<string, PastFile>();
  const errors = new Map<string, Text>();
  for (const file of backup.files) {
    const { member, container, originalPath } = file;
    const path = getGamePath(file);
    try {
      if (member === undefined || path === undefined) throw createBadPathError();
      const checked = await reader.readFile({ ...file, member });
      if ((files.get(path)?.digest ?? checked.digest) !== checked.digest) {
        const text = msg('Another file of this backup has the same path in the game.');
        errors.set(originalPath, withLocation(join(container, member), new SlotkeeperError('exists', text)).text);
        continue;
      }
      // Copying the backups may have given their files a later time.
      files.set(path, { ...checked, path, modified: Math.min(checked.modified, backup.time) });
    } catch (error) {
      signal?.throwIfAborted();
      const location = reader.hasFailedToOpen(container) ? container : join(container, member ?? originalPath);
      errors.set(location, withLocation(location, hasCode(error, 'ENOENT') ? createAbsentFileError() : error).text);
      if (path === undefined || files.has(path)) continue;
      files.set(path, {
        path,
        size: 0,
        digest: '',
        modified: 0,
        mode: 0,
        copyPath: reader.createCopy(),
        isDamaged: true,
      });
    }
  }
  const registryKeys = await readRegistryKeys(backup, reader).catch((error: unknown) => {
    signal?.throwIfAborted();
    errors.set(REGISTRY, toProblem(error).text);
    return [];
  });
  const damagedPaths = [...files.values()].flatMap(({ path, isDamaged }) => (isDamaged ? path : []));
  if (errors.has(REGISTRY)) damagedPaths.push(REGISTRY);
  // Once the files are repaired, the whole backup is imported as another snapshot.
  const id = createHash('sha256')
    .update([backup.id, ...damagedPaths].join('\0'))
    .digest('hex')
    .slice(0, 16);
  const state = { id, time: backup.time, mark: backup.mark, files: [...files.values()] };
  return { backup, state, registryKeys, errors: [...errors.values()] };
}

/** Replaces each file whose path is the root of a container source, a memory card, by that source's entries. */
export async function expandContainers(sources: Source[], { state, errors }: ReadState, reader: BackupReader) {
  for (const source of sources) {
    const file = state.files.find(({ path }) => path === joinSourcePath(source, ''));
    if (!source.container || !file) continue;
    state.files = state.files.filter((other) => other !== file);
    if (file.isDamaged) continue;
    const { kind, selector } = source.container;
    try {
      for (const { name, bytes } of (await getContainerAdapter(kind).readEntries(file.copyPath, selector)) ?? []) {
        const content = { size: bytes.length, digest: sha256(bytes), copyPath: reader.createCopy(bytes) };
        state.files.push({ ...file, ...content, path: joinSourcePath(source, name) });
      }
    } catch (error) {
      errors.push(withLocation(source.root, error).text);
    }
  }
}
