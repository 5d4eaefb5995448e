import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Source } from '../../../shared/sources.ts';
import type { CatalogEntry } from './entry.ts';

/** Binds the source `name` to `root`. A missing source moves along if it exists at the same offset from there. */
export function moveSource(sources: readonly Source[], name: string, root: string): Source[] {
  const formerRoot = sources.find((source) => source.name === name)?.root;
  return sources.map((source) => {
    if (source.name === name) return { ...source, root, guessed: undefined };
    if (!formerRoot || !source.root) return source;
    const offset = relative(formerRoot, source.root);
    const movedRoot = resolve(root, offset);
    const hasMoved = offset === '' || (!existsSync(source.root) && existsSync(movedRoot));
    return hasMoved ? { ...source, root: movedRoot } : source;
  });
}

/** The entry's former directories once `sources` replace its current ones. */
export function listFormerDirectories(entry: CatalogEntry, sources: readonly { root: string }[]): string[] | undefined {
  const current = entry.sources?.map(({ root }) => root) ?? [entry.folder ?? ''];
  const all = new Set([...(entry.formerDirectories ?? []), ...current]);
  const former = [...all].filter((directory) => directory && !sources.some(({ root }) => root === directory));
  return former.length > 0 ? former : undefined;
}
