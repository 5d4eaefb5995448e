// Matching a source's globs, in any letter case. Thousands of emulated titles have globs that differ only in their
// literal start, so that is compared as text and only the rest is compiled, once for all of them.
import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch';

export type PathTest = (innerPath: string) => boolean;

/** Stands for the literal start, in both the glob and the path. */
const PLACEHOLDER = 'x';

const compiledGlobs = new LRUCache<string, PathTest>({
  max: 1024,
  memoMethod: (glob) => picomatch(glob, { dot: true, nocase: true }),
});

/** The literal start lies within the glob's first name. With an alternation there is none. */
function splitGlob(glob: string): { literal: string; rest: string } {
  const escaped = /(?<!\\)\|/.test(glob) ? '' : (/^(?:[^\\/*?[\](){}!+@^$"]|\\[^\w\\/])*/.exec(glob)?.[0] ?? '');
  return { literal: escaped.replaceAll('\\', ''), rest: glob.slice(escaped.length) };
}

/** In upper case. Empty if a matching path can start with anything. */
export function getLiteralPrefix(glob: string): string {
  return splitGlob(glob).literal.toUpperCase();
}

function matchesGlob(path: string, { literal, rest }: ReturnType<typeof splitGlob>): boolean {
  if (!literal) return compiledGlobs.memo(rest)(path);
  if (path.slice(0, literal.length).toUpperCase() !== literal.toUpperCase()) return false;
  return compiledGlobs.memo(PLACEHOLDER + rest)(PLACEHOLDER + path.slice(literal.length));
}

export function createGlobTest(globs: string[]): PathTest {
  const parts = globs.map(splitGlob);
  return (path) => parts.some((part) => matchesGlob(path, part));
}
