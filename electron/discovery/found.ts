// From a game's matches to what is offered: its sources with their files, less what the user has to decide on.
import { join } from 'node:path';
import type { Ambiguity, FoundSaves } from '../../shared/discovery.ts';
import { prefixText, type Text } from '../../shared/messages/text.ts';
import { formatSourceLocation, type NewSource } from '../../shared/sources.ts';
import { listSources, type ListedFile, type Listing } from '../games/linked-game/scan/listing.ts';
import type { AmbiguityDetector } from './ambiguity.ts';
import type { DirectoryCache } from './directory-cache.ts';
import type { Match } from './match.ts';

const BOUNDS = { names: 50_000, bytes: 4_000_000_000 };
/** Enough to show how much a doubtful folder holds. */
const GLANCE = { names: 5000, bytes: BOUNDS.bytes };

export interface Found extends FoundSaves {
  sources: NewSource[];
  /** The listed game that these saves belong to. */
  game?: string;
}

export interface Measured {
  source: NewSource;
  via?: string;
  doubt?: Ambiguity;
  files: Map<string, Pick<ListedFile, 'size' | 'modified' | 'bytes'>>;
  partial: boolean;
  hasProgram: boolean;
  /** By absolute path. */
  unreadable: Map<string, Text>;
}

/** The listing names a path relative to `root`. */
export function describeUnreadable(root: string, { unreadable }: Listing): Map<string, Text> {
  return new Map(
    Array.from(unreadable, ([path, { text }]) => [join(root, path), path ? prefixText(root, text) : text]),
  );
}

export async function measureSource(source: NewSource, doubt?: Ambiguity): Promise<Measured> {
  const listing = await listSources([{ ...source, name: '' }], { bounds: doubt ? GLANCE : BOUNDS });
  const { files, partial, ignored } = listing;
  const unreadable = describeUnreadable(source.root, listing);
  // Windows' registry tells no time, and the listing's would make each such game the last played.
  for (const file of files.values()) if (file.isUndated && file.touched === 0) file.modified = 0;
  const byPlace = new Map(
    Array.from(files.values(), (file) => [join(source.root, source.container?.selector ?? '', file.path), file]),
  );
  const hasProgram = ignored.some(({ reason }) => reason === 'program');
  return { source, files: byPlace, partial, hasProgram, unreadable, doubt: doubt ?? (partial ? 'large' : undefined) };
}

/** One source for each root and role. A doubtful pattern stays apart, so that it does not hold the others up. */
function merged(
  matches: Match[],
  ambiguityDetector: AmbiguityDetector,
  folders: DirectoryCache,
): (Match & { doubt?: Ambiguity })[] {
  const groups = new Map<string, Match & { doubt?: Ambiguity }>();
  for (const found of matches) {
    const match = { ...found, root: folders.real(found.root) };
    const doubt = ambiguityDetector.ofPath(match);
    const id = `${match.root}\0${match.role}\0${doubt}`;
    const group = groups.get(id) ?? { ...match, doubt };
    group.include = group.include && match.include && [...new Set([...group.include, ...match.include])];
    group.absent &&= match.absent;
    groups.set(id, group);
  }
  return [...groups.values()].filter(({ absent }) => !absent);
}

/** The sources that hold files of their own: saves before settings, the last played first. */
export async function measureMatches(
  matches: Match[],
  ambiguityDetector: AmbiguityDetector,
  folders: DirectoryCache,
): Promise<Measured[]> {
  const all: Measured[] = [];
  for (const match of merged(matches, ambiguityDetector, folders)) {
    const { root, include, role, key, site } = match;
    const measured = await measureSource(
      { root, key, ...(include && { include }), ...(role && { role }) },
      match.doubt,
    );
    if (!match.doubt) folders.reportUnreadable(measured.unreadable);
    all.push({
      ...measured,
      via: site.via,
      doubt: measured.doubt ?? ambiguityDetector.ofFiles(match, [...measured.files.keys()], measured.hasProgram),
    });
  }
  const rank = ({ doubt, source }: Measured) => (doubt ? 2 : source.role ? 1 : 0);
  const taken = new Set<string>();
  for (const { files } of all.sort((a, b) => rank(a) - rank(b) || b.source.root.length - a.source.root.length)) {
    for (const file of files.keys()) {
      if (taken.has(file)) files.delete(file);
      taken.add(file);
    }
  }
  return all.filter(({ files }) => files.size > 0).sort((a, b) => rank(a) - rank(b) || newest([b]) - newest([a]));
}

function newest(parts: Measured[]): number {
  let time = 0;
  for (const { files } of parts) for (const { modified } of files.values()) time = Math.max(time, modified);
  return Math.round(time);
}

export function toFound(name: string, parts: Measured[]): Found {
  const files = parts.flatMap((part) => [...part.files.values()]);
  const folders = [...new Set(parts.map(({ source }) => formatSourceLocation(source)))];
  return {
    key: [name, parts[0]?.doubt, parts[0]?.source.role, folders[0]].join('\n'),
    name,
    folders,
    via: [...new Set(parts.flatMap(({ via }) => via ?? []))],
    files: files.length,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    partial: parts.some(({ partial }) => partial),
    updated: newest(parts),
    doubt: parts[0]?.doubt,
    sources: parts.map(({ source }) => source),
  };
}
