// Whether a game that is being added is already listed, and the entry that results.
import { sep } from 'node:path';
import { withSources, type NewSource, type Source } from '../../../shared/sources.ts';
import { letters } from '../../engines/save-locations.ts';
import { gameName } from '../linked-game/grouping/locate.ts';
import { isSameBinding, isSameDirectory } from './directories.ts';
import type { CatalogEntry, NewGame } from './entry.ts';
import { createIdentity, deduplicateIdentities } from './source-identity.ts';

type GameDetails = Omit<NewGame, 'folder' | 'sources'>;

/** `sources` are those of the added game, or a store's directory as one source. */
export function findExistingEntry(entries: CatalogEntry[], game: GameDetails, sources: Source[]) {
  const [main = { root: '' }] = sources;
  // Two titles may share a directory, and are two games all the same.
  const candidates = entries.filter(({ kind, key }) => kind === game.kind && (!key || !game.key));
  const isBoundToMain = ({ sources: own, folder = '' }: CatalogEntry) =>
    own?.some((source) => isSameBinding(source, main)) ?? isSameDirectory(folder, main.root);
  // A game that saves to two directories may have been linked by the other one.
  const isBoundToMirror = ({ sources: [first] = [] }: CatalogEntry) =>
    !game.key && first && sources.some((source) => isSameBinding(first, source));
  return (
    entries.find(({ id, key }) => id === game.id || (key !== undefined && key === game.key)) ??
    candidates.find(isBoundToMain) ??
    candidates.find(isBoundToMirror)
  );
}

/** Appends the sources that `existing` lacks, each with a unique name and identity. */
export function appendSources(existing: readonly Source[], added: readonly NewSource[]): Source[] {
  const newSources = added
    .filter((source) => !existing.some((other) => isSameBinding(other, source)))
    .map((source) => (existing.length > 0 && !source.name ? { ...source, name: undefined } : source))
    .map((source) => (source.key || source.identities ? source : { ...source, identities: [createIdentity()] }));
  return deduplicateIdentities(withSources(existing, newSources));
}

/** A name that was derived from a directory is replaced by the game's title. One that the user typed stays. */
export function selectName(existing: CatalogEntry, game: Pick<NewGame, 'name' | 'key'>): string {
  if (existing.key || !game.key) return existing.name;
  const derivedNames = (existing.sources ?? []).flatMap(({ root }) => [gameName(root), ...root.split(sep)]);
  return derivedNames.some((name) => name && letters(name) === letters(existing.name)) ? game.name : existing.name;
}

/** Also puts a removed game back on the list. */
export function mergeEntry(existing: CatalogEntry | undefined, game: GameDetails & { id: string }): CatalogEntry {
  const providedMembers = Object.fromEntries(Object.entries(game).filter(([, value]) => value !== undefined));
  const name = existing ? selectName(existing, game) : game.name;
  return { added: Date.now(), ...existing, ...providedMembers, id: game.id, kind: game.kind, name, removed: undefined };
}
