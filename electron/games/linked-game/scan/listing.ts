import { readlinkSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Corrections } from '../../../../shared/corrections.ts';
import { withLocation, hasCode, SlotkeeperError, toProblem } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/text.ts';
import { joinSourcePath, type Source } from '../../../../shared/sources.ts';
import type { ListedFile, Listing } from '../../../engines/listing.ts';
import { correctedReason, getIgnoreReason } from '../grouping/ignored.ts';
import { listContainer } from './container-listing.ts';
import {
  readDirectoryNames,
  toNativePath,
  getRealPath,
  escapeByte,
  decodePath,
} from '../../../filesystem/file-names.ts';
import { DirectoryNames, readSharedNames } from '../../../filesystem/shared-directories.ts';
import { SourcePaths, getRelativePath } from './source-paths.ts';
import { ABSENT_CODES, getFingerprint, statIfPresent, getChangeTime } from '../../../filesystem/fingerprint.ts';

const OUR_TEMPORARY = /(^|\/)\.slotkeeper-[0-9a-f]{12}\.tmp$/;
const TEMPORARY_PREFIX = '.SLOTKEEPER-';

export type { ListedFile, Listing };

export interface Bounds {
  names: number;
  bytes: number;
}

export interface ListingRules {
  corrections?: Corrections;
  /** Slotkeeper's own data, into which no link is followed. */
  ownFolder?: string;
}

export interface Walk extends ListingRules {
  bounds?: Bounds;
  signal?: AbortSignal;
  /** The names in a directory that many games share may come from another game's listing. */
  sharesNames?: boolean;
  /** Gives a file as it was listed before, to spare looking at it again. */
  reuse?: (path: string) => ListedFile | undefined;
}

export function emptyListing(): Listing {
  return {
    time: Date.now(),
    files: new Map(),
    folders: new Map(),
    names: new Map(),
    emptyFolders: new Set(),
    ignored: [],
    unreadable: new Map(),
    missing: new Map(),
    leftovers: [],
    bytes: 0,
    partial: false,
  };
}

export function refreshListedFile(file: Pick<ListedFile, 'path' | 'source'>, stats: Stats): ListedFile {
  const { size, mtimeMs: modified, mode } = stats;
  return { ...file, size, modified, touched: getChangeTime(stats), mode: mode & 0o777, stamp: getFingerprint(stats) };
}

function brokenLink(target: string): SlotkeeperError {
  return new SlotkeeperError('broken-link', msg('This is a link to {target}, which is not there.', { target }));
}

interface Folder {
  inner: string;
  /** All that it holds is included. Otherwise it only lies on the way to something that may be. */
  included: boolean;
}

/** Lists one source. Synchronous calls are several times as fast, as long as other work gets its turn. */
class SourceWalk {
  readonly #queue: Folder[];
  /** The real places of the links that were followed. */
  readonly #followed: string[] = [];
  #sawAnything = false;

  constructor(
    private readonly paths: SourcePaths,
    private readonly source: Source,
    private readonly listing: Listing,
    private readonly walk: Walk,
  ) {
    this.#queue = [{ inner: '', included: !source.include }];
  }

  /** Yields after each name. */
  *steps(): Generator<void> {
    const { listing, source, paths } = this;
    for (const folder of this.#queue) {
      const path = joinSourcePath(source, folder.inner);
      const names = this.#orUnreadable(path, () => this.#listCandidates(folder, path));
      if (!names) listing.emptyFolders.delete(path);
      for (const name of names ?? []) {
        let inner = folder.inner ? `${folder.inner}/${name}` : name;
        if (source.spellings) inner = this.#respell(inner, name);
        if (!source.name && paths.split(inner).source !== source) inner = inner.replace(':', escapeByte);
        if (this.#orUnreadable(joinSourcePath(source, inner), () => this.#add(folder, inner)))
          listing.emptyFolders.delete(path);
        yield;
      }
    }
    if (this.#sawAnything) return;
    listing.missing.set(source.name, listing.folders.has(joinSourcePath(source, '')) ? 'empty' : 'absent');
  }

  /** The names in a directory, without those that the source's globs cannot match by their start. */
  #listCandidates({ inner }: Folder, path: string): string[] {
    const { listing, source, paths, walk } = this;
    const top = inner ? undefined : statIfPresent(source.root);
    if (top?.isDirectory()) listing.folders.set(path, getChangeTime(top));
    const prefixes = inner || source.spellings ? undefined : paths.patternsOf(source).prefixes;
    const directory = paths.placeOf(path);
    const content =
      prefixes && walk.sharesNames ? readSharedNames(directory) : new DirectoryNames(readDirectoryNames(directory));
    listing.names.set(path, content.joined);
    if (!prefixes) return content.names;
    const candidates = content.selectByPrefix([...prefixes, TEMPORARY_PREFIX]);
    this.#sawAnything ||= candidates.length < content.names.length;
    return candidates;
  }

  /** Of two names that differ only in letter case, one gets the history's spelling and the other retains its own. */
  #respell(inner: string, name: string): string {
    const { paths, source } = this;
    const spelled = paths.applySpellings(source, inner);
    return spelled !== inner && basename(paths.placeOf(joinSourcePath(source, spelled))) === name ? spelled : inner;
  }

  #orUnreadable<Result>(path: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (hasCode(error, ...ABSENT_CODES)) return undefined;
      this.#sawAnything = true;
      this.listing.unreadable.set(path, toProblem(withLocation(path || this.source.root, error)));
      return undefined;
    }
  }

  /** Not so for a second name of what is listed anyway, such as `latest`, and for a way out to a folder above. */
  #follows(place: string): boolean {
    const [real, root] = [getRealPath(place), getRealPath(this.source.root)];
    const inner = getRelativePath(root, real);
    if (inner !== undefined && this.paths.patternsOf(this.source).takes(inner)) return false;
    if ([root, this.walk.ownFolder].some((other) => other && getRelativePath(real, other) !== undefined)) return false;
    if (this.#followed.some((other) => getRelativePath(other, real) !== undefined)) return false;
    this.#followed.push(real);
    return true;
  }

  /** Returns whether it was listed. */
  #add(parent: Folder, inner: string): boolean {
    const { listing, source, paths, walk } = this;
    if (inner.endsWith('.tmp') && OUR_TEMPORARY.test(inner)) {
      listing.leftovers.push(joinSourcePath(source, inner));
      return false;
    }
    const patterns = paths.patternsOf(source);
    const included = parent.included || patterns.includes(inner);
    if (!(included || patterns.reaches(inner)) || patterns.excludes(inner) || paths.isCeded(source, inner)) {
      this.#sawAnything = true;
      return false;
    }
    const path = joinSourcePath(source, inner);
    const known = walk.reuse?.(path);
    if (known) return this.#addFile(known);

    // Directory entries report OneDrive's folders as links, and `lstat` does not.
    const place = paths.placeOf(path);
    const own = statIfPresent(place, { followLink: false });
    const link = own?.isSymbolicLink() ? decodePath(readlinkSync(toNativePath(place), 'buffer')) : undefined;
    const stats = link ? statIfPresent(place) : own;
    const isFolder = stats?.isDirectory() ?? false;
    this.#sawAnything ||= own !== undefined && !isFolder;
    if (!own || !(included || isFolder)) return false;

    const kind = isFolder ? 'folder' : 'file';
    const usual = included ? getIgnoreReason(inner, kind, source) : undefined;
    let reason = walk.corrections ? correctedReason(walk.corrections, path, usual) : usual;
    if (!reason && !stats) throw brokenLink(link ?? '');
    if (!reason && !(isFolder ? !link || this.#follows(place) : stats?.isFile())) reason = 'link';
    if (reason || !stats) {
      this.#sawAnything = true;
      listing.ignored.push({ path, reason: reason ?? 'link' });
      return false;
    }
    if (!isFolder) {
      const file = refreshListedFile({ path, source: source.name }, stats);
      if (source.role) file.settings = true;
      if (link) file.link = link;
      return this.#addFile(file);
    }
    if (included) listing.emptyFolders.add(path);
    listing.folders.set(path, getChangeTime(stats));
    this.#queue.push({ inner, included });
    return true;
  }

  #addFile(file: ListedFile): true {
    this.listing.files.set(file.path, file);
    this.listing.bytes += file.size;
    return (this.#sawAnything = true);
  }
}

/** What a game's sources hold, in the order of the names. It opens no file. */
export async function listSources(
  sources: string | readonly Source[] | SourcePaths,
  walk: Walk = {},
): Promise<Listing> {
  const paths = sources instanceof SourcePaths ? sources : new SourcePaths(sources);
  const { bounds, signal } = walk;
  const listing = emptyListing();
  let names = 0;
  for (const source of paths.sources) {
    if (source.container) {
      await listContainer(listing, source, source.container, walk.corrections);
      continue;
    }
    for (const steps = new SourceWalk(paths, source, listing, walk).steps(); !steps.next().done;) {
      names++;
      listing.partial = bounds !== undefined && (names > bounds.names || listing.bytes > bounds.bytes);
      if (listing.partial) return listing;
      if (names % 512 === 0) await breathe(undefined, { signal });
    }
  }
  return listing;
}

/**
 * `earlier`, with only these files, as they are now. Undefined where a name has come or gone beside or above one of them, or
 * in one of these folders, which may have changed what belongs together.
 */
export function listOnly(paths: SourcePaths, earlier: Listing, only: Iterable<string>): Listing | undefined {
  if (earlier.unreadable.size + earlier.leftovers.length > 0) return undefined;
  const files = new Map<string, ListedFile>();
  const folders = new Set<string>();
  const time = Date.now();
  try {
    for (const path of only) {
      const file = earlier.files.get(path);
      if (file?.bytes) return undefined;
      for (const folder of paths.foldersAbove(file ? path : `${path}/file`)) folders.add(folder);
      const stats = file && statIfPresent(paths.placeOf(path), { followLink: file.link !== undefined });
      if (file && !stats?.isFile()) return undefined;
      if (file && stats) files.set(path, refreshListedFile(file, stats));
    }
    const isAsBefore = (folder: string) =>
      readDirectoryNames(paths.placeOf(folder)).join('/') === earlier.names.get(folder);
    return [...folders].every(isAsBefore) ? { ...earlier, time, files } : undefined;
  } catch {
    // The whole listing names what is wrong.
    return undefined;
  }
}
