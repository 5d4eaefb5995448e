// A source's identities state what it means, independently of its name and of the directory that it is bound to.
import { randomUUID } from 'node:crypto';
import { foldCase, type Source } from '../../../shared/sources.ts';

type Identified = Pick<Source, 'key' | 'identities' | 'role'> & { name?: string };

/** A source stored before identities existed is identified by its key or, without one, by its name. */
export function listIdentities({ identities, key, name = '' }: Identified): string[] {
  return identities ?? [key ?? `unkeyed:${name}`];
}

export function hasSameIdentity(a: Identified, b: Identified): boolean {
  const identities = new Set(listIdentities(a).map(foldCase));
  return a.role === b.role && listIdentities(b).some((identity) => identities.has(foldCase(identity)));
}

export function mergeIdentities(...sources: Identified[]): string[] {
  const identities = sources.flatMap(listIdentities);
  return [...new Map(identities.map((identity) => [foldCase(identity), identity])).values()].sort();
}

/** The manifest paths under which any computer has found the source, this computer's first. */
export function listKeys(source: Identified): string[] {
  const keys = listIdentities(source).filter((identity) => identity.startsWith('<'));
  return [...new Set([...(source.key ? [source.key] : []), ...keys])];
}

/** For a source without a key, which is a directory that the user selected. */
export function createIdentity(): string {
  return `selected:${randomUUID()}`;
}

/** Two sources of one game can have the same key, as in two Wine prefixes. Only the first is identified by it. */
export function deduplicateIdentities<Item extends Identified>(sources: readonly Item[]): Item[] {
  const result: Item[] = [];
  for (const source of sources) {
    let unique = source;
    for (let copyNumber = 2; result.some((other) => hasSameIdentity(other, unique)); copyNumber++) {
      unique = { ...source, identities: [`copy-${copyNumber}:${listIdentities(source)[0]}`] };
    }
    result.push(unique);
  }
  return result;
}
