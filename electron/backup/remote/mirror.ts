// A local copy of a backup directory that is an rclone remote. A sync reads and writes only this copy.
// Invariant: the mirror equals the remote as last listed, plus the queued changes. Transfers run outside the backup lock.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { tryOperation, listDirectory, statPath } from '../../filesystem/disk.ts';
import { withLock } from '../../filesystem/lock.ts';
import { getDiskStatus } from '../../games/budget/disk-floor.ts';
import { computeDigest } from '../../store/index.ts';
import { removeFile } from '../file-io.ts';
import { formatPlainCopiesName, isPlainCopiesName } from '../file-names.ts';
import {
  getMirrorDirectory,
  getMirrorFilesDirectory,
  withBackupLock,
  type ActiveSettings,
  type Settings,
} from '../settings.ts';
import { readQueue, updateQueue, type Queue } from './queue.ts';
import { RemoteDirectory, type RemoteListing } from './remote-directory.ts';

/** Markers and bundles. The remote's other names are never used as local paths. */
const MIRRORED_PATH = /^(?:slotkeeper-[\da-f-]+\.(?:backup|reads-\d+)|[\da-f]{16}\/[\w-]+\.slkb(?:\.parity)?)$/;
const GAME_DIRECTORY_GLOB = '[0-9a-f]'.repeat(16);
/** Of the free space. A refused pull also stops the uploads, so a nearly full disk still allows a small one. */
const MIN_DOWNLOAD_SHARE = 0.05;
/** One batch of the remote's files is read in each interval. A small one does not delay the next sync much. */
const SCRUB = { intervalMs: 3_600_000, byteCount: 16_000_000, fileCount: 100 };

export interface PullOptions {
  /** Limits the pull to the markers and this game directory. */
  gameDirectory?: string;
  /** Also downloads the files that the mirror has, so that a check reads the remote's bytes. */
  downloadsAll?: boolean;
}

export class Mirror {
  /** What a sync uses as the backup directory. */
  readonly filesDirectory: string;
  readonly #directory: string;
  readonly #remote: RemoteDirectory;
  /** The remote's top-level directories at the last pull. */
  #remoteDirectories: string[] = [];

  constructor(
    private readonly home: string,
    remote: string,
    private readonly signal?: AbortSignal,
  ) {
    this.#directory = getMirrorDirectory(home, remote);
    this.filesDirectory = getMirrorFilesDirectory(home, remote);
    this.#remote = new RemoteDirectory(remote, signal);
  }

  /** By path. */
  #listFiles(): Map<string, { size: number; fingerprint: string }> {
    const root = this.filesDirectory;
    const listChildren = (name: string) => listDirectory(join(root, name)).map((child) => `${name}/${child}`);
    const paths = listDirectory(root).flatMap((name) =>
      statPath(join(root, name))?.isDirectory() ? listChildren(name) : name,
    );
    const entries = paths.flatMap((path) => {
      const stats = MIRRORED_PATH.test(path) && statPath(join(root, path));
      return stats ? [[path, { size: stats.size, fingerprint: `${stats.size} ${stats.mtimeMs}` }] as const] : [];
    });
    return new Map(entries);
  }

  /** Queues what `work` changes, and nothing else: files that vanish from the mirror stay on the remote. Needs the backup lock. */
  async recordChanges<Result>(work: () => Promise<Result>): Promise<Result> {
    const before = this.#listFiles();
    try {
      return await work();
    } finally {
      const after = this.#listFiles();
      await updateQueue(this.#directory, ({ changes }) => {
        for (const path of new Set([...before.keys(), ...after.keys()])) {
          const fingerprint = after.get(path)?.fingerprint;
          if (fingerprint !== before.get(path)?.fingerprint) changes[path] = fingerprint ?? null;
        }
      });
    }
  }

  #assertFreeSpace(byteCount: number): void {
    const disk = getDiskStatus(this.home);
    if (!disk || byteCount <= Math.max(disk.freeBytes - disk.minFreeBytes, disk.freeBytes * MIN_DOWNLOAD_SHARE)) return;
    const text = msg(
      'The backup needs {megabytes} MB more on this computer, which would leave too little free space. Free some space.',
      { megabytes: Math.ceil(byteCount / 1e6) },
    );
    throw new SlotkeeperError('ENOSPC', text);
  }

  /** Makes the mirror equal to the remote, except for the queued changes. Only complete downloads enter it. */
  pull({ gameDirectory, downloadsAll }: PullOptions = {}): Promise<void> {
    const downloadDirectory = join(this.#directory, 'downloads');
    const isInScope = (path: string) => !gameDirectory || !path.includes('/') || dirname(path) === gameDirectory;

    const download = async ({ fileSizes }: RemoteListing): Promise<string[]> => {
      const [files, { changes }] = [this.#listFiles(), readQueue(this.#directory)];
      const outdated = [...fileSizes].filter(
        ([path, size]) =>
          MIRRORED_PATH.test(path) && !(path in changes) && (downloadsAll || files.get(path)?.size !== size),
      );
      if (outdated.length === 0) return [];
      const getMissingBytes = ([path, size]: [string, number]) =>
        size - (statPath(join(downloadDirectory, path))?.size ?? 0);
      this.#assertFreeSpace(outdated.reduce((sum, file) => sum + getMissingBytes(file), 0));
      const paths = outdated.map(([path]) => path);
      await this.#remote.download(paths, downloadDirectory);
      return paths.filter((path) => statPath(join(downloadDirectory, path))?.size === fileSizes.get(path));
    };

    const commit = async ({ fileSizes }: RemoteListing, downloadedPaths: string[]): Promise<void> => {
      const { changes } = readQueue(this.#directory);
      mkdirSync(this.filesDirectory, { recursive: true });
      for (const path of downloadedPaths.filter((candidate) => !(candidate in changes))) {
        mkdirSync(dirname(join(this.filesDirectory, path)), { recursive: true });
        renameSync(join(downloadDirectory, path), join(this.filesDirectory, path));
      }
      for (const path of this.#listFiles().keys()) {
        if (fileSizes.has(path) || path in changes || !isInScope(path)) continue;
        await removeFile(join(this.filesDirectory, path));
        // This fails unless the game's directory is empty.
        if (path.includes('/')) tryOperation(() => rmdirSync(join(this.filesDirectory, dirname(path))));
      }
    };

    return this.#withTransferLock(async () => {
      const listing = await this.#remote.list(gameDirectory ?? GAME_DIRECTORY_GLOB);
      const downloadedPaths = await download(listing);
      await withBackupLock(this.home, () => commit(listing, downloadedPaths), this.signal);
      this.#remoteDirectories = listing.directories;
      if (!gameDirectory) await rm(downloadDirectory, { recursive: true, force: true });
    });
  }

  /** Sends the queued changes. Call it only after a pull and a sync, which has checked the remote's password. */
  push(settings: ActiveSettings): Promise<void> {
    return this.#withTransferLock(async () => {
      const { changes } = readQueue(this.#directory);
      const uploads = Object.keys(changes).filter((path) => changes[path] !== null);
      const removals = Object.keys(changes).filter((path) => changes[path] === null);
      const isPresent = (path: string) => existsSync(join(this.filesDirectory, path));
      const update = (change: (queue: Queue) => void) =>
        withBackupLock(this.home, () => updateQueue(this.#directory, change), this.signal);
      const dequeue = (paths: string[]) =>
        update((queue) => {
          for (const path of paths) if (queue.changes[path] === changes[path]) delete queue.changes[path];
        });
      await this.#remote.upload(
        uploads.filter(isPresent),
        this.filesDirectory,
        `.upload-${settings.computer.id}`,
        dequeue,
      );
      // A file that a concurrent sync has removed may have been the replacement of those to remove.
      const safeRemovals = uploads.every(isPresent) ? removals : [];
      if (safeRemovals.length > 0) await this.#remote.removeFiles(safeRemovals);
      await dequeue([...uploads, ...safeRemovals]);
      const plainCopiesDigest = await this.#pushPlainCopies(settings);
      await update((queue) => (queue.plainCopiesDigest = plainCopiesDigest));
    });
  }

  /**
   * A listing shows no damage that preserves a file's size, so this compares the next batch of files with the remote.
   * Those that differ leave the mirror, and the next pull downloads them. Returns whether there are any.
   */
  scrub(): Promise<boolean> {
    return this.#withTransferLock(async () => {
      const { changes, scrub } = readQueue(this.#directory);
      if (scrub && Math.abs(Date.now() - scrub.time) < SCRUB.intervalMs) return false;
      const files = this.#listFiles();
      const paths = [...files.keys()].filter((path) => path.includes('/') && !(path in changes)).sort();
      const startIndex = Math.max(
        0,
        paths.findIndex((path) => path > (scrub?.lastPath ?? '')),
      );
      const batch: string[] = [];
      let byteCount = 0;
      for (const path of scrub ? paths.slice(startIndex, startIndex + SCRUB.fileCount) : []) {
        if (byteCount >= SCRUB.byteCount) break;
        batch.push(path);
        byteCount += files.get(path)?.size ?? 0;
      }
      const differences = batch.length > 0 ? await this.#remote.listDifferences(batch, this.filesDirectory) : [];
      const commit = async () => {
        // A concurrent sync may have rewritten a file.
        const { changes: currentChanges } = readQueue(this.#directory);
        const stalePaths = differences.filter((path) => !(path in currentChanges));
        for (const path of stalePaths) await removeFile(join(this.filesDirectory, path));
        await updateQueue(
          this.#directory,
          (queue) => (queue.scrub = { time: Date.now(), lastPath: batch.at(-1) ?? '' }),
        );
        return stalePaths.length > 0;
      };
      return withBackupLock(this.home, commit, this.signal);
    });
  }

  /** Plain copies travel one way. Returns the digest of this computer's. */
  async #pushPlainCopies({ computer, plainFiles, lock }: ActiveSettings): Promise<string | undefined> {
    const ownName = formatPlainCopiesName(computer.id);
    for (const name of this.#remoteDirectories.filter(isPlainCopiesName)) {
      if (lock || (name === ownName && !plainFiles)) await this.#remote.removeTree(name);
    }
    const directory = join(this.filesDirectory, ownName);
    if (lock || !plainFiles || !existsSync(directory)) return undefined;
    // The paths contain the snapshots' ids.
    const digest = computeDigest(readdirSync(directory, { recursive: true }).sort().join('\n'));
    const isCurrent =
      digest === readQueue(this.#directory).plainCopiesDigest && this.#remoteDirectories.includes(ownName);
    if (!isCurrent) await this.#remote.replaceTree(ownName, directory);
    return digest;
  }

  #withTransferLock<Result>(work: () => Promise<Result>): Promise<Result> {
    return withLock(this.#directory, work, this.signal);
  }
}

/** Runs `work`, which writes to the backup directory of `settings`. Needs the backup lock. */
export function recordRemoteChanges<Result>(home: string, { remote }: Settings, work: () => Promise<Result>) {
  return remote ? new Mirror(home, remote).recordChanges(work) : work();
}
