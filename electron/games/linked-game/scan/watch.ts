import { statfsSync } from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { joinSourcePath } from '../../../../shared/sources.ts';
import { containerAdapters } from '../../../containers/index.ts';
import type { Listing } from '../../../engines/listing.ts';
import { getRealPath } from '../../../filesystem/file-names.ts';
import { emptyListing, listSources, refreshListedFile, type Walk } from './listing.ts';
import { watchDirectory } from '../../../filesystem/shared-directories.ts';
import type { SourcePaths } from './source-paths.ts';
import { statIfPresent } from '../../../filesystem/fingerprint.ts';

/** On Windows, a watch on a directory prevents the game from renaming any directory above it. */
const RECURSIVE = process.platform !== 'linux';
/** Linux's `f_type` of NFS, SMB, CIFS, SMB2, 9P, Ceph and FUSE. */
const NETWORK_FILE_SYSTEMS = [0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x01021997, 0x00c36400, 0x65735546];

export function isNetworkDirectory(directory: string): boolean {
  try {
    return directory.startsWith('\\\\') || NETWORK_FILE_SYSTEMS.includes(statfsSync(directory).type);
  } catch {
    return false;
  }
}

/** A fingerprint for each file, and for each other fact that a snapshot depends on. The keys of those end in `/`. */
function listFingerprints({ files, emptyFolders, unreadable, missing }: Listing): Map<string, string> {
  const fingerprints = new Map(Array.from(files.values(), ({ path, stamp }) => [path, stamp]));
  for (const path of emptyFolders) fingerprints.set(`${path}/`, 'directory');
  for (const [path, { code }] of unreadable) fingerprints.set(`${path}/`, code);
  for (const [name, reason] of missing) fingerprints.set(`${name}:/`, reason);
  return fingerprints;
}

/** `isStructural`: the path was created or deleted, which may change how files are grouped into slots. */
type OnChange = (path: string, isStructural: boolean) => void;

/** Maintains a listing of a game's sources. Events only select the paths to check: the file system tells what changed. */
export class SourceWatcher {
  listing = emptyListing();
  /** A watch is new or has failed, so events may have been missed. */
  needsListing = true;
  readonly #watchers = new Map<string, { identity: string; unsubscribe: () => void }>();
  readonly #eventPaths = new Set<string>();
  /** The file name of each watched container, by its source's root path. */
  readonly #containerNames = new Map<string, string>();

  constructor(
    private readonly paths: SourcePaths,
    private readonly walk: Walk,
    private readonly onEvent: () => void,
    /** A file changed in a watched directory, and may belong to no guarded game. */
    private readonly onUnclaimedEvent?: () => void,
  ) {}

  /** False if the event concerns only another game with files in the same directory. */
  #isRelevant(directory: string, name: string): boolean {
    const { source, inner } = this.paths.split(directory);
    if (source.container) return name === this.#containerNames.get(directory);
    const { prefixes } = this.paths.patternsOf(source);
    if (inner || source.spellings || !prefixes || name.includes('\uFFFD')) return true;
    const upperCaseName = name.toUpperCase();
    // The deletion of the watched directory is reported under its own name.
    return prefixes.some((prefix) => upperCaseName.startsWith(prefix)) || name === basename(source.root);
  }

  /** Returns whether the event's path certainly belongs to this game alone. */
  #handleEvent(directory: string, name: string | null): boolean {
    if (name !== null && !this.#isRelevant(directory, name)) return false;
    const { source, inner } = this.paths.split(directory);
    const path = joinSourcePath(source, (inner && `${inner}/`) + (name ?? '').replaceAll(sep, '/'));
    if (name === null || source.container) this.needsListing = true;
    else this.#eventPaths.add(path);
    this.onEvent();
    return !source.container && this.paths.covers(path);
  }

  /** A container is watched through its directory, since a save may replace its file. */
  #getWatchedDirectory(path: string): string {
    const { root, container } = this.paths.split(path).source;
    if (!container) return this.paths.placeOf(path);
    const file = statIfPresent(root) ? getRealPath(root) : root;
    this.#containerNames.set(path, basename(file));
    return dirname(file);
  }

  #isWatchable(path: string): boolean {
    const { source, inner } = this.paths.split(path);
    if (source.container) return containerAdapters[source.container.kind]?.isFile(source.root) ?? false;
    return !RECURSIVE || inner === '';
  }

  #updateWatches(directories: readonly string[]): void {
    // A watch does not follow a new directory that replaces the watched one.
    const getIdentity = (path: string) => {
      const stats = statIfPresent(this.#getWatchedDirectory(path));
      return `${stats?.ino} ${stats?.birthtimeMs}`;
    };
    const identities = new Map(directories.map((path) => [path, getIdentity(path)]));
    for (const [path, { identity, unsubscribe }] of this.#watchers) {
      if (identities.get(path) === identity) continue;
      unsubscribe();
      this.#watchers.delete(path);
    }
    for (const [path, identity] of identities) {
      if (this.#watchers.has(path)) continue;
      try {
        const recursive = RECURSIVE && !this.#containerNames.has(path);
        const unsubscribe = watchDirectory(this.#getWatchedDirectory(path), identity, recursive, {
          onEvent: (name) => this.#handleEvent(path, name),
          onUnclaimedEvent: this.onUnclaimedEvent,
          onError: () => {
            this.#watchers.delete(path);
            this.#handleEvent(path, null);
          },
        });
        this.#watchers.set(path, { identity, unsubscribe });
        this.needsListing = true;
      } catch {
        // The directory was deleted, or the system has no watches left. Polling covers both.
      }
    }
  }

  /** Returns false if one `stat` cannot explain an event on `path`. */
  #checkPath(path: string, onChange: OnChange): boolean {
    if (this.paths.split(path).source.container) return false;
    const { files, folders, ignored } = this.listing;
    const stats = statIfPresent(this.paths.placeOf(path));
    const known = files.get(path);
    if (!stats) return !known && !folders.has(path) && !path.includes('\uFFFD');
    if (!stats.isFile()) return false;
    if (!known) return !this.paths.covers(path) || ignored.some((entry) => entry.path === path);
    const file = refreshListedFile(known, stats);
    files.set(path, file);
    if (file.stamp !== known.stamp) onChange(path, false);
    return true;
  }

  #areRootsUnchanged(): boolean {
    const { folders } = this.listing;
    return this.paths.sources.every((source) => {
      const path = joinSourcePath(source, '');
      return !this.#isWatchable(path) || folders.has(path) === Boolean(statIfPresent(source.root));
    });
  }

  /** Checks `paths` and those that events have named, and lists all sources if necessary. Returns whether it listed. */
  async scan(paths: Iterable<string>, onChange: OnChange): Promise<boolean> {
    const candidates = [...new Set([...this.#eventPaths, ...paths])].filter((path) => path && !path.endsWith('/'));
    this.#eventPaths.clear();
    this.listing.time = Date.now();
    try {
      const isExplained = (path: string) => this.#checkPath(path, onChange);
      if (!this.needsListing && this.#areRootsUnchanged() && candidates.every(isExplained)) return false;
    } catch {
      // The listing records a path that cannot be read.
    }
    this.needsListing = false;
    const before = listFingerprints(this.listing);
    this.listing = await listSources(this.paths, { ...this.walk, sharesNames: true });
    const after = listFingerprints(this.listing);
    for (const path of before.keys()) if (!after.has(path)) onChange(path, true);
    for (const [path, fingerprint] of after) {
      if (fingerprint !== before.get(path)) onChange(path, !before.has(path) || path.endsWith('/'));
    }
    const directories = [...this.listing.folders.keys()];
    this.#updateWatches(directories.filter((path) => this.#isWatchable(path)));
    return true;
  }

  close(): void {
    this.#updateWatches([]);
  }
}
