import { isAbsolute, relative, resolve, sep } from 'node:path';
import { foldCase, joinSourcePath, type Source } from '../../../../shared/sources.ts';
import { readDirectoryNames } from '../../../filesystem/file-names.ts';
import { createGlobTest, getLiteralPrefix, type PathTest } from '../../../filesystem/globs.ts';
import { statIfPresent } from '../../../filesystem/fingerprint.ts';

export function escapeGlob(path: string): string {
  return path.replaceAll(/[*?[\](){}!+@|^$"]/g, '\\$&');
}

/** `a`, `a/b` and `a/b/c` for `a/b/c`. */
export function listPathPrefixes(path: string): string[] {
  return path.split('/').map((_, depth, names) => names.slice(0, depth + 1).join('/'));
}

/** The path within `root`, with `/` between names. Undefined for a place outside it. */
export function getRelativePath(root: string, place: string): string | undefined {
  const inner = relative(root, place);
  return isAbsolute(inner) || inner.split(sep)[0] === '..' ? undefined : inner.replaceAll(sep, '/');
}

/** Manifests name only the log of Chromium's LevelDB, which does not load without the files beside it. */
function widenToDatabase(root: string, glob: string): string {
  const isDatabaseFile = /(leveldb|IndexedDB)[\\/].*\.(log|ldb)$/i.test(`${root}/${glob}`);
  return isDatabaseFile ? glob.replace(/[^/]*$/, '*') : glob;
}

/** `name`, or the entry of `directory` that differs from it only in letter case. */
function findOnDisk(directory: string, name: string): string {
  const names = statIfPresent(directory)?.isDirectory() ? readDirectoryNames(directory) : [];
  return names.includes(name) ? name : (names.find((other) => foldCase(other) === foldCase(name)) ?? name);
}

/** Which of the paths under its root a source takes. */
class Patterns {
  readonly includes: PathTest;
  readonly excludes: PathTest;
  /** Whether something in this folder may be included. */
  readonly reaches: PathTest;
  /** In upper case. If defined, each included entry of the root starts with one of these. */
  readonly prefixes?: string[];

  constructor({ root, include, exclude = [] }: Source) {
    const cleaned = (globs: string[]) => globs.map((glob) => glob.replaceAll(/^\.?\/|\/+$/g, '') || '**');
    const globs = include && cleaned(include).map((glob) => widenToDatabase(root, glob));
    this.includes = globs ? createGlobTest(globs) : () => true;
    const prefixes = globs?.map(getLiteralPrefix);
    if (prefixes?.every(Boolean)) this.prefixes = prefixes;
    this.excludes = exclude.length > 0 ? createGlobTest(cleaned(exclude)) : () => false;
    const splitsBraces = globs?.some((glob) => /\{[^}]*\//.test(glob));
    this.reaches = globs && !splitsBraces ? createGlobTest(globs.flatMap(listPathPrefixes)) : () => true;
  }

  takes(inner: string): boolean {
    const steps = listPathPrefixes(inner);
    return steps.some((step) => this.includes(step)) && !steps.some((step) => this.excludes(step));
  }
}

/** Between the paths by which a game names its files and their places on this computer. */
export class SourcePaths {
  readonly sources: readonly Source[];
  readonly #patterns: ReadonlyMap<Source, Patterns>;
  /** For each source, those that lie in it or share its root, and come first for the files that both take. */
  readonly #rivals: ReadonlyMap<Source, Source[]>;

  constructor(sources: string | readonly Source[]) {
    const given = typeof sources === 'string' ? [{ name: '', root: sources }] : sources;
    this.sources = given.map((source) => ({ ...source, root: source.root && resolve(source.root) }));
    this.#patterns = new Map(this.sources.map((source) => [source, new Patterns(source)]));
    const ranked = this.sources
      .filter(({ root, container }) => root && !container)
      .sort((a, b) => b.root.length - a.root.length || Number(!a.include) - Number(!b.include));
    const rivalsOf = (source: Source, rank: number) =>
      ranked.slice(0, rank).filter(({ root }) => getRelativePath(source.root, root) !== undefined);
    this.#rivals = new Map(ranked.map((source, rank) => [source, rivalsOf(source, rank)]));
  }

  patternsOf(source: Source): Patterns {
    return this.#patterns.get(source) as Patterns;
  }

  split(path: string): { source: Source; inner: string } {
    const source = this.sources.find(({ name }) => name && path.startsWith(`${name}:`));
    if (source) return { source, inner: path.slice(source.name.length + 1) };
    return { source: this.sources.find(({ name }) => !name) ?? { name: '', root: '' }, inner: path };
  }

  /** Absolute, and spelt as `onDisk` takes it. */
  placeOf(path: string): string {
    const { source, inner } = this.split(path);
    // An unknown root must not turn into the working folder, or the top of the disk.
    if (!source.root) return '';
    const root = source.root.replace(/[\\/]?$/, sep);
    if (!inner || !source.spellings) return inner ? root + inner.replaceAll('/', sep) : source.root;
    const names: string[] = [];
    for (const step of listPathPrefixes(inner)) {
      const name = step.slice(step.lastIndexOf('/') + 1);
      names.push(source.spellings.includes(step) ? findOnDisk(root + names.join(sep), name) : name);
    }
    return root + names.join(sep);
  }

  /** Spells `inner` as the history does. */
  applySpellings({ spellings }: Source, inner: string): string {
    if (!spellings) return inner;
    const folded = `${foldCase(inner)}/`;
    const matches = spellings.filter((spelling) => folded.startsWith(`${foldCase(spelling)}/`));
    const [longest] = matches.sort((a, b) => b.length - a.length);
    return longest ? [longest, ...inner.split('/').slice(longest.split('/').length)].join('/') : inner;
  }

  /** The folders that lead to a path, from its source's root on. */
  foldersAbove(path: string): string[] {
    const { source, inner } = this.split(path);
    return ['', ...listPathPrefixes(inner).slice(0, -1)].map((folder) => joinSourcePath(source, folder));
  }

  /** Whether another source has this path of `source` for its own. */
  isCeded(source: Source, inner: string): boolean {
    return (this.#rivals.get(source) ?? []).some((rival) => {
      const theirs = getRelativePath(rival.root, this.placeOf(joinSourcePath(source, inner)));
      return theirs ? this.patternsOf(rival).takes(theirs) : theirs === '' && !rival.include && !rival.exclude;
    });
  }

  /** Whether a file at this path would be the game's. */
  covers(path: string): boolean {
    const { source, inner } = this.split(path);
    return source.root !== '' && this.patternsOf(source).takes(inner) && !this.isCeded(source, inner);
  }
}
