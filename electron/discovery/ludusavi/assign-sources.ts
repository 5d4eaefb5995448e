// Assigns each backed-up file to one of a game's sources, and adds the sources that the game lacks.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { foldCase, joinSourcePath, withSources, type NewSource, type Source } from '../../../shared/sources.ts';
import { resolveRealPath } from '../../games/catalog/directories.ts';
import { isAwaitingBinding } from '../../games/catalog/entry.ts';
import { listCurrentPaths, type PathsBySource } from '../../games/catalog/known-paths.ts';
import { deduplicateIdentities, listIdentities, listKeys } from '../../games/catalog/source-identity.ts';
import { SourcePaths, getRelativePath } from '../../games/linked-game/scan/source-paths.ts';
import { locateByContent, locateByKey } from '../binding/locate-source.ts';
import type { Computer } from '../computer.ts';
import { createNamePatterns, type DerivedSource } from './derive-sources.ts';

const IGNORES_CASE = /^([a-z]:|\/\/)|\/drive_c\//i;

export interface Assignment {
  sources: Source[];
  /** By a file's absolute path, its path in the game. */
  gamePaths: Map<string, string>;
  /** The added sources that stay unbound until the user selects their directory. */
  unrelatedRoots: string[];
}

export interface AssignOptions {
  computer: Computer;
  /** Whether two derived sources have different files in one backup, and so cannot be the same source. */
  areDistinct(a: DerivedSource, b: DerivedSource): boolean;
  /** Whether the source may be read on a stranger's word. */
  isSafe(source: NewSource): boolean;
}

export const getInnerPaths = ({ root, paths }: DerivedSource) => paths.map((path) => path.slice(root.path.length + 1));

/** False for a path of Windows on another system, and the reverse. */
export function isNativePath(path: string, { platform }: Computer): boolean {
  return isAbsolute(path) && (platform === 'win32') === /^([a-z]:|\/\/)/i.test(path);
}

/** Undefined if the backup was made on another computer, or on a disk that is no longer there. */
function getLocalRoot({ root: { path, anchor } }: DerivedSource, computer: Computer): string | undefined {
  const parent = anchor ?? dirname(path);
  const isHere =
    isNativePath(path, computer) && (existsSync(path) || (existsSync(parent) && dirname(parent) !== parent));
  return isHere ? resolveRealPath(resolve(`${path}/`)) : undefined;
}

export function toSource(derived: DerivedSource, { computer, isSafe }: AssignOptions): NewSource {
  const { root: original, include, role } = derived;
  const identities = original.key && !derived.isUnrelated ? undefined : [`ludusavi:${original.path}`];
  const directoryNames = identities && original.path.split('/').slice(1).slice(-2);
  const source = { root: getLocalRoot(derived, computer) ?? '', key: original.key, identities, include, role };
  if (!source.root || !isSafe(source)) return { ...source, root: '', directoryNames };
  return { ...source, guessed: !existsSync(source.root) || undefined };
}

/** By absolute path, the files of `derived` within `source`. `offset` leads from the latter's root to the former's. */
function translatePaths(
  source: Source,
  offset: readonly string[],
  { root, paths }: DerivedSource,
): Map<string, string> {
  // An unbound source has no names to climb, so its key stands in for its root.
  const rootNames = (source.root || (listKeys(source)[0] ?? '')).split(/[\\/]/);
  const upCount = offset.filter((name) => name === '..').length;
  if (upCount > 0 && upCount < offset.length) return new Map();
  const prefix = upCount > 0 ? `${rootNames.slice(-upCount).join('/')}/` : '';
  return new Map(
    paths.flatMap((path) => {
      const inner = path.slice(root.path.length + 1);
      if (!foldCase(inner).startsWith(foldCase(prefix))) return [];
      return [[path, [...offset.slice(upCount), inner.slice(prefix.length)].join('/')] as const];
    }),
  );
}

export function createInclusionTest({ root, include }: NewSource): (inner: string) => boolean {
  const sourcePaths = new SourcePaths([{ name: '', root, include }]);
  const patterns = sourcePaths.patternsOf(sourcePaths.split('').source);
  return (inner) => patterns.takes(inner);
}

/** Windows' games change the letter case of their files, so one spelling is used: the disk's, or else the first. */
class Spellings {
  readonly #byFoldedPath = new Map<string, string>();

  getSpelling(path: string): string {
    const index = path.lastIndexOf('/');
    const folded = foldCase(path);
    const spelling =
      this.#byFoldedPath.get(folded) ?? (index < 0 ? path : this.getSpelling(path.slice(0, index)) + path.slice(index));
    this.#byFoldedPath.set(folded, spelling);
    return spelling;
  }
}

class SourceAssigner {
  readonly unrelatedRoots: string[] = [];
  /** By a file's absolute path. */
  readonly #assigned = new Map<string, { derived: DerivedSource; sourceName: string; inner: string }>();

  constructor(
    public sources: Source[],
    private readonly localPaths: PathsBySource,
    private readonly options: AssignOptions,
  ) {}

  /** The sources that may be where `candidate` is, with their offsets to it. The surest come first. */
  *#locate(derived: DerivedSource, candidate: NewSource): Generator<[Source, readonly string[]]> {
    const description = { ...candidate, name: '', samplePaths: getInnerPaths(derived) };
    const locators: ((source: Source) => readonly string[] | undefined)[] = [
      ({ root }) => (root && candidate.root ? relative(root, candidate.root).split(sep).filter(Boolean) : undefined),
      (source) => (listIdentities(source).includes(candidate.identities?.[0] ?? '') ? [] : undefined),
      (source) => locateByKey(source, description)?.offset,
      (source) => {
        if (derived.isUnrelated) return undefined;
        // Two directories that are both in use on this computer are two sources.
        if (source.role !== candidate.role || isAwaitingBinding(source) || !isAwaitingBinding(candidate))
          return undefined;
        return locateByContent(source, this.localPaths.get(source.name) ?? [], description)?.offset;
      },
    ];
    const getDepth = ({ root, key = '' }: Source) => (root || key).length;
    const innermostFirst = this.sources.filter(({ container }) => !container).sort((a, b) => getDepth(b) - getDepth(a));
    for (const locate of locators) {
      for (const source of innermostFirst) {
        const offset = locate(source);
        if (offset) yield [source, offset];
      }
    }
  }

  /** Whether another directory of the same backup has given `source` one of these paths, as a second Wine prefix does. */
  #collides(source: Source, derived: DerivedSource, paths: ReadonlyMap<string, string>): boolean {
    const foldedPaths = new Set(Array.from(paths.values(), foldCase));
    const rivals = [...this.#assigned.values()].filter(
      ({ sourceName, inner }) => sourceName === source.name && foldedPaths.has(foldCase(inner)),
    );
    return [...new Set(rivals.map((rival) => rival.derived))].some((other) => this.options.areDistinct(other, derived));
  }

  #addSource(derived: DerivedSource, proposed: NewSource): Source {
    if (derived.isUnrelated) this.unrelatedRoots.push(derived.root.path);
    // Without a key, no search binds it either.
    const candidate = derived.isUnrelated ? { ...proposed, root: '', key: undefined, guessed: undefined } : proposed;
    // A source is named after its root, which an unbound one lacks.
    const named = deduplicateIdentities(withSources(this.sources, [{ ...candidate, root: derived.root.path }]));
    const isNew = (source: Source) => !this.sources.some(({ name }) => name === source.name);
    const added = { ...(named.find(isNew) as Source), root: candidate.root };
    this.sources = [...this.sources, added];
    return added;
  }

  assignFiles(derived: DerivedSource, candidate: NewSource): void {
    const assignPaths = ({ name: sourceName }: Source, paths: Iterable<[string, string]>) => {
      for (const [path, inner] of paths) this.#assigned.set(path, { derived, sourceName, inner });
    };
    const getRemaining = () => ({ ...derived, paths: derived.paths.filter((path) => !this.#assigned.has(path)) });
    let sameRoot: Source | undefined;
    for (const [source, offset] of this.#locate(derived, candidate)) {
      const paths = translatePaths(source, offset, getRemaining());
      if (this.#collides(source, derived, paths)) continue;
      const isIncluded = createInclusionTest(source);
      assignPaths(
        source,
        [...paths].filter(([, inner]) => isIncluded(inner)),
      );
      if (getRemaining().paths.length === 0) return;
      const isExtensible = !derived.isUnrelated || isAwaitingBinding(source);
      if (offset.length === 0 && source.role === candidate.role && isExtensible) sameRoot ??= source;
    }
    const remaining = getRemaining();
    const source = sameRoot ?? this.#addSource(derived, candidate);
    const paths = translatePaths(source, [], remaining);
    assignPaths(source, paths);
    if (!sameRoot) return;
    const include = [...(source.include ?? []), ...createNamePatterns([...paths.values()])];
    this.sources = this.sources.map((other) => (other === source ? { ...source, include } : other));
  }

  /** By absolute path. A file that two sources include belongs to the one that a listing gives it to. */
  listGamePaths(): Map<string, string> {
    const spellings = new Spellings();
    for (const [name, paths] of this.localPaths)
      for (const path of paths) spellings.getSpelling(joinSourcePath({ name }, path));
    const sourcePaths = new SourcePaths(this.sources);
    const gamePaths = new Map<string, string>();
    for (const [path, { sourceName, inner }] of this.#assigned) {
      const assignedPath = joinSourcePath({ name: sourceName }, inner);
      const location = sourcePaths.placeOf(assignedPath);
      const alternatives = sourcePaths.sources.flatMap((source) => {
        const otherInner = location && source.root && !source.container && getRelativePath(source.root, location);
        return otherInner ? joinSourcePath(source, otherInner) : [];
      });
      const gamePath = alternatives.find((other) => sourcePaths.covers(other)) ?? assignedPath;
      gamePaths.set(path, IGNORES_CASE.test(path) ? spellings.getSpelling(gamePath) : gamePath);
    }
    return gamePaths;
  }
}

/** `derivedSources` are ordered by preference: the first that is on this computer gives a new source its root. */
export async function assignSources(
  existing: readonly Source[],
  derivedSources: readonly DerivedSource[],
  options: AssignOptions,
): Promise<Assignment> {
  const assigner = new SourceAssigner([...existing], await listCurrentPaths(existing), options);
  const candidates = derivedSources.map((derived) => ({ derived, candidate: toSource(derived, options) }));
  const getRank = ({ derived, candidate }: (typeof candidates)[number]) =>
    Number(!!derived.isUnrelated) * 8 +
    Number(!!candidate.role) * 4 +
    Number(!candidate.root) * 2 +
    Number(!!candidate.guessed);
  for (const { derived, candidate } of candidates.sort((a, b) => getRank(a) - getRank(b)))
    assigner.assignFiles(derived, candidate);
  return { sources: assigner.sources, gamePaths: assigner.listGamePaths(), unrelatedRoots: assigner.unrelatedRoots };
}
