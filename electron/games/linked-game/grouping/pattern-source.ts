// A game that is one file, or the files that match a pattern.
import { basename, dirname, parse, relative, resolve, sep } from 'node:path';
import type { Source } from '../../../../shared/sources.ts';
import { escapeGlob } from '../scan/source-paths.ts';
import { statIfPresent } from '../../../filesystem/fingerprint.ts';
import { gameName } from './locate.ts';

const WILDCARD = /[*?[{]/;
const GENERIC_FILE_NAME = /^(save|game|data|slot|profile|player|user|progress|[\W\d_])*$/i;

/** Undefined for a directory, and for a path that neither exists nor has a wildcard. */
export function createPatternSource(selectedPath: string): Source | undefined {
  const path = resolve(selectedPath);
  const stats = statIfPresent(path);
  if (stats)
    return stats.isFile() ? { name: '', root: dirname(path), include: [escapeGlob(basename(path))] } : undefined;
  let root = path;
  while (!statIfPresent(root)?.isDirectory() && dirname(root) !== root) root = dirname(root);
  const pattern = relative(root, path).replaceAll(sep, '/');
  // A misspelt directory must not become part of the pattern.
  return WILDCARD.test(pattern.split('/')[0] as string) ? { name: '', root, include: [pattern] } : undefined;
}

/** A single file names its game, unless it is called like any save. */
export function getGameName({ root, include = [] }: Pick<Source, 'root' | 'include'>): string {
  const [pattern = '*', secondPattern] = include;
  const isOneFile = !secondPattern && !WILDCARD.test(pattern.replaceAll(/\\./g, ''));
  const { name } = parse(pattern.replaceAll('\\', ''));
  return isOneFile && !GENERIC_FILE_NAME.test(name) ? name : gameName(root);
}
