// Searches above and below a directory that the user selected for the root of one source.
import { existsSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import type { BindingVerdict } from '../../../shared/binding.ts';
import { foldCase, type Source } from '../../../shared/sources.ts';
import { SAVES_DIRECTORY } from '../../engines/paths.ts';
import { letters } from '../../engines/save-locations.ts';
import {
  createEmptyMatch,
  getExtension,
  matchRoots,
  selectBest,
  type RootMatch,
} from '../../games/catalog/file-match.ts';
import { getDirectoryNames } from '../../games/catalog/known-paths.ts';
import { listKeys } from '../../games/catalog/source-identity.ts';
import { listSources } from '../../games/linked-game/scan/listing.ts';
import { DirectoryCache } from '../directory-cache.ts';
import type { DirectoryTest } from './shared-directory.ts';

const SEARCH_BOUNDS = { names: 30_000, bytes: Infinity };
const MAX_LEVELS_UP = 3;
/** How many missing directories a root may lie below the selected one. */
const MAX_MISSING_LEVELS = 2;
const DOCUMENT_EXTENSION = /^\.(pdf|docx?|xlsx?|pptx?|od[tsp]|kdbx|pem|eml|heic)$/;

export interface SelectedDirectory {
  path: string;
  /** Relative to `path`. */
  filePaths: string[];
  /** An engine or an install layout says that the saves are here. */
  isLocated: boolean;
}

export interface RootCandidate {
  root: string;
  verdict: BindingVerdict;
  score: (number | boolean)[];
}

export async function readSelectedDirectory(path: string, isLocated: boolean): Promise<SelectedDirectory> {
  const { files } = await listSources(path, { bounds: SEARCH_BOUNDS });
  return { path, filePaths: [...files.keys()], isLocated };
}

/** For each location that the source has had on any computer, the names that lead to its root. */
function listExpectedPaths(source: Source): string[][] {
  const keyPaths = listKeys(source).map((key) => key.split('/').slice(1).filter(Boolean));
  const rootPaths = source.root ? [getDirectoryNames(source.root)] : [];
  return [...keyPaths, ...rootPaths, source.directoryNames ?? []].filter(({ length }) => length > 0);
}

class RootSearch {
  readonly #directories = new DirectoryCache();
  readonly #expectedPaths: string[][];

  constructor(
    private readonly source: Source,
    private readonly knownPaths: string[],
    private readonly selected: SelectedDirectory,
    private readonly isShared: DirectoryTest,
  ) {
    this.#expectedPaths = listExpectedPaths(source);
  }

  #resolve(offset: string[]): string {
    return offset.reduce(
      (parent, name) => this.#directories.child(parent, name) ?? join(parent, name),
      this.selected.path,
    );
  }

  /** Whether `root` has an expected name. A generic name such as `Saves` says little by itself. */
  #compareName(root: string): 'specific' | 'generic' | undefined {
    const names = root.split(sep).map((name) => letters(name));
    const matching = this.#expectedPaths.filter((path) => letters(path.at(-1)) === names.at(-1));
    if (matching.length === 0) return undefined;
    const isSpecific = (path: string[]) =>
      !SAVES_DIRECTORY.test(path.at(-1) as string) || (path.length > 1 && letters(path.at(-2)) === names.at(-2));
    return matching.some(isSpecific) ? 'specific' : 'generic';
  }

  #listFilesUnder(offset: string[]): string[] {
    const prefix = offset[0] === '..' ? '' : foldCase(offset.map((name) => `${name}/`).join(''));
    return this.selected.filePaths.filter((path) => foldCase(path).startsWith(prefix));
  }

  #getVerdict(root: string, { offset, exactCount, shapeCount, distinctiveCount, extensionCount }: RootMatch) {
    const { source, knownPaths, selected } = this;
    const nameMatch = this.#compareName(root);
    const filePaths = this.#listFilesUnder(offset);
    // Patterns limit what is read, so a source that has them may be rooted in a shared directory.
    if (this.isShared(root) && !(source.include && (exactCount > 0 || nameMatch))) return 'shared';
    const knownExtensions = new Set(knownPaths.map(getExtension));
    const isDocument = (extension: string) => DOCUMENT_EXTENSION.test(extension) && !knownExtensions.has(extension);
    if (!source.include && nameMatch !== 'specific' && filePaths.map(getExtension).some(isDocument)) return 'mismatch';
    // Below a shared directory lie other games, whose files may have the same names.
    if (this.isShared(selected.path) && offset.length > 0) {
      return nameMatch === 'specific' && shapeCount > 0 ? 'match' : 'shared';
    }
    if (distinctiveCount > 0 || (extensionCount > 0 && nameMatch)) return 'match';
    const isUncontradicted = filePaths.length === 0 || knownPaths.length === 0 || selected.isLocated;
    return isUncontradicted || nameMatch === 'specific' ? 'empty' : 'mismatch';
  }

  /** Roots above the selected directory that contain a known file, as when a sibling of the saves was selected. */
  #matchAncestors(): RootMatch[] {
    const matches: RootMatch[] = [];
    for (let offset = ['..']; offset.length <= MAX_LEVELS_UP; offset = [...offset, '..']) {
      const root = this.#resolve(offset);
      if (this.isShared(root)) break;
      const count = this.knownPaths.filter((path) => this.#directories.find(root, path)).length;
      const counts = { exactCount: count, shapeCount: count, distinctiveCount: count, extensionCount: count };
      if (count > 0) matches.push({ offset, ...counts });
    }
    return matches;
  }

  /** Roots that follow from directory names alone, for a game that has not saved here yet. */
  #listNamedOffsets(): string[][] {
    const name = letters(basename(this.selected.path));
    const offsets = this.#expectedPaths.flatMap((path) => {
      const index = path.findLastIndex((other) => letters(other) === name);
      const continuations = path.map((_, start) => path.slice(start)).filter((rest) => existsSync(this.#resolve(rest)));
      const isNamedAbove = index >= 0 && path.length - 1 - index <= MAX_MISSING_LEVELS;
      return [...continuations, ...(isNamedAbove ? [path.slice(index + 1)] : [])];
    });
    const prefix = foldCase(`${basename(this.selected.path)}/`);
    const isKnownSubdirectory = this.knownPaths.some((path) => foldCase(path).startsWith(prefix));
    const isExpectedRoot = this.#compareName(this.selected.path) !== undefined;
    return isKnownSubdirectory && !isExpectedRoot ? [['..'], ...offsets] : offsets;
  }

  findRoot(): RootCandidate {
    const { knownPaths, selected } = this;
    const matches = matchRoots(knownPaths, selected.filePaths, selected.path.split(sep));
    if (!matches.some(({ distinctiveCount }) => distinctiveCount > 0)) matches.push(...this.#matchAncestors());
    const namedOffsets = this.#listNamedOffsets();
    const namedRoots = new Set(namedOffsets.map((offset) => this.#resolve(offset)));
    const candidates = [...matches, ...[...namedOffsets, []].map(createEmptyMatch)].map((match): RootCandidate => {
      const { offset, exactCount, shapeCount, extensionCount } = match;
      const root = this.#resolve(offset);
      const verdict = this.#getVerdict(root, match);
      const isAccepted = verdict === 'match' || verdict === 'empty';
      const isNamed = namedRoots.has(root) || this.#compareName(root) !== undefined;
      // A rejected directory can still be forced, and is then used exactly as it was selected.
      const score = isAccepted
        ? [
            2,
            verdict === 'match',
            shapeCount > 0,
            isNamed,
            offset.length === 0 && shapeCount > 0,
            exactCount,
            shapeCount,
          ]
        : [offset.length === 0];
      return { root, verdict, score: [...score, extensionCount, SAVES_DIRECTORY.test(basename(root)), -offset.length] };
    });
    return selectBest(candidates, ({ score }) => score) as RootCandidate;
  }
}

/** `knownPaths` are relative to the source's root. */
export function findRoot(source: Source, knownPaths: string[], selected: SelectedDirectory, isShared: DirectoryTest) {
  return new RootSearch(source, knownPaths, selected, isShared).findRoot();
}
