import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { createGlobTest, getLiteralPrefix } from './globs.ts';

const joinOf = (...tokens) =>
  fc.array(fc.constantFrom(...tokens), { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));

test('a glob matches what picomatch matches, and only paths that start with its literal prefix', () => {
  const globs = joinOf('a', 'É', '.b', ' \\(1\\)', '*', '?', '/a', '/**', '{a,.b}', '[ab]');
  const paths = joinOf('a', 'A', 'é', '.b', ' (1)', '/a');
  const property = fc.property(globs, fc.array(paths, { minLength: 30, maxLength: 30 }), (glob, candidates) => {
    const isMatch = picomatch(glob, { dot: true, nocase: true });
    const expected = candidates.filter((path) => isMatch(path));
    expect(candidates.filter(createGlobTest([glob]))).toEqual(expected);
    expect(expected.filter((path) => !path.toUpperCase().startsWith(getLiteralPrefix(glob)))).toEqual([]);
  });
  fc.assert(property, { seed: 26, numRuns: 150 });
});
