// One watch and one list of names for each directory, however many games have files in it. Both are per thread.
import { watch, type FSWatcher } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { readDirectoryNames, toNativePath } from './file-names.ts';
import { isFingerprintReliable, getFingerprint, statIfPresent, getChangeTime } from './fingerprint.ts';

/** A smaller directory is cheaper to read again. */
const MIN_CACHED_NAME_COUNT = 32;
/** Where a directory's times do not change with its entries, as on FAT, and no event arrives either. */
const MAX_CACHE_AGE_MS = 60_000;

export class DirectoryNames {
  readonly joined: string;
  #upperCaseNames?: string[];

  constructor(readonly names: string[]) {
    this.joined = names.join('/');
  }

  /** `prefixes` are in upper case. */
  selectByPrefix(prefixes: readonly string[]): string[] {
    const upperCaseNames = (this.#upperCaseNames ??= this.names.map((name) => name.toUpperCase()));
    const indexes = new Set<number>();
    for (const prefix of prefixes) {
      for (let index = 0; index < upperCaseNames.length; index++) {
        if (upperCaseNames[index]?.startsWith(prefix)) indexes.add(index);
      }
    }
    return [...indexes].sort((a, b) => a - b).map((index) => this.names[index] as string);
  }
}

const cache = new LRUCache<string, { fingerprint?: string; time: number; content: DirectoryNames }>({ max: 256 });

/** Only for a watcher. A snapshot or a write always reads the directory itself. */
export function readSharedNames(directory: string): DirectoryNames {
  const time = Date.now();
  const stats = statIfPresent(directory);
  const fingerprint = stats && isFingerprintReliable(getChangeTime(stats), time) ? getFingerprint(stats) : undefined;
  const cached = cache.get(directory);
  const isCurrent = cached && fingerprint && cached.fingerprint === fingerprint;
  if (isCurrent && Math.abs(time - cached.time) < MAX_CACHE_AGE_MS) return cached.content;
  const current = new DirectoryNames(readDirectoryNames(directory));
  const content = cached?.content.joined === current.joined ? cached.content : current;
  if (content.names.length >= MIN_CACHED_NAME_COUNT) cache.set(directory, { fingerprint, time, content });
  return content;
}

export interface WatchListener {
  /** `name` is null if events may have been lost. Returns false if the path cannot be this listener's. */
  onEvent(name: string | null): boolean;
  /** No listener accepted the path of an event. */
  onUnclaimedEvent?(): void;
  /** The watch has ended. */
  onError(): void;
}

const watches = new Map<string, { watcher: FSWatcher; listeners: Set<WatchListener> }>();

function startWatch(key: string, directory: string, recursive: boolean) {
  const listeners = new Set<WatchListener>();
  const watcher = watch(toNativePath(directory), { recursive }, (type, name) => {
    if (type === 'rename') for (const cached of cache.values()) cached.fingerprint = undefined;
    let isClaimed = false;
    for (const listener of listeners) isClaimed = listener.onEvent(name) || isClaimed;
    if (isClaimed || name === null) return;
    [...listeners].find((listener) => listener.onUnclaimedEvent)?.onUnclaimedEvent?.();
  });
  watcher.on('error', () => {
    watches.delete(key);
    for (const listener of listeners) listener.onError();
  });
  watches.set(key, { watcher, listeners });
  return { watcher, listeners };
}

/** `identity` differs for a directory that replaces another at the same path. Returns the function that unsubscribes. */
export function watchDirectory(directory: string, identity: string, recursive: boolean, listener: WatchListener) {
  const key = [directory, identity, recursive].join('\0');
  const { watcher, listeners } = watches.get(key) ?? startWatch(key, directory, recursive);
  listeners.add(listener);
  return (): void => {
    listeners.delete(listener);
    if (listeners.size > 0) return;
    watcher.close();
    if (watches.get(key)?.watcher === watcher) watches.delete(key);
  };
}
