// Gives this computer's directories the names and roots that another description of the same game uses.
import { join } from 'node:path';
import { withSources, type NewSource, type Source, type SourceDescription } from '../../../shared/sources.ts';
import { isAwaitingBinding } from '../../games/catalog/entry.ts';
import { selectBest, type Offset } from '../../games/catalog/file-match.ts';
import type { PathsBySource } from '../../games/catalog/known-paths.ts';
import { createPathMapping, type PathMapping } from '../../games/catalog/path-mapping.ts';
import { hasSameIdentity, listIdentities, listKeys, mergeIdentities } from '../../games/catalog/source-identity.ts';
import { escapeGlob, SourcePaths, getRelativePath } from '../../games/linked-game/scan/source-paths.ts';
import { DirectoryCache } from '../directory-cache.ts';
import { getDefaultLocation } from '../keys.ts';
import { listAccountIds } from './accounts.ts';
import { locateByContent, locateByKey, listPathNames } from './locate-source.ts';

export interface AlignmentInput {
  local: readonly Source[];
  /** The files in the local sources. */
  localPaths: PathsBySource;
  described: readonly SourceDescription[];
  /** Whether a local source already corresponds to one on another computer, so that it can be no other. */
  isPaired?(source: Source): boolean;
  /** Whether to drop a local source that is none of the described ones. `isRedundant` if those now have all its files. */
  shouldDrop?(source: Source, isRedundant: boolean): boolean;
}

export interface Alignment {
  sources: Source[];
  mapPath: PathMapping;
}

function applyOffset(key: string | undefined, offset: Offset): string | undefined {
  if (key === undefined || offset.length === 0) return key;
  if (offset[0] !== '..') return [key, ...offset].join('/');
  return key.split('/').slice(0, -offset.length).join('/') || undefined;
}

/** Makes a source's patterns relative to the directory from which `prefix` leads to its root. Undefined matches all. */
export function prefixPatterns(patterns: string[] | undefined, prefix: string): string[] | undefined {
  if (!prefix) return patterns;
  return patterns?.map((pattern) => `${escapeGlob(prefix)}/${pattern}`) ?? [escapeGlob(prefix)];
}

/** Extends `outer` by the files of `inner`, whose root lies within it. */
function absorbSource(outer: Source, inner: Source): Source {
  const prefix = getRelativePath(outer.root, inner.root) ?? '';
  const added = prefixPatterns(inner.include, prefix);
  const exclude = [...(outer.exclude ?? []), ...(prefixPatterns(inner.exclude ?? [], prefix) ?? [])];
  return {
    ...outer,
    include: outer.include && added && [...new Set([...outer.include, ...added])],
    exclude: exclude.length > 0 ? exclude : undefined,
  };
}

/** The unbound source that a description stands for. */
export function toUnboundSource(description: Omit<Source, 'root'>): Source {
  const { name, key, identities, directoryNames, container, role, include, exclude } = description;
  return { name, root: '', key, identities, directoryNames, container, role, include, exclude };
}

class SourceAlignment {
  /** The described sources, as they are bound here. */
  readonly aligned = new Map<SourceDescription, Source>();
  /** The local sources that one of those replaces. */
  readonly replaced = new Set<Source>();
  /** The local sources in which a described one was located. */
  readonly parents = new Set<Source>();
  /** The roots that the paths of replaced unbound sources now refer to. */
  readonly assignedRoots = new Map<Source, string>();
  readonly #directories = new DirectoryCache();

  constructor(private readonly input: AlignmentInput) {}

  #isAvailable(source: Source): boolean {
    return !this.replaced.has(source) && !isAwaitingBinding(source) && !this.input.isPaired?.(source);
  }

  pairByIdentity(described: SourceDescription): void {
    const local = this.input.local.find((source) => !this.replaced.has(source) && hasSameIdentity(source, described));
    if (!local) return;
    this.replaced.add(local);
    this.aligned.set(described, { ...local, name: described.name, identities: mergeIdentities(local, described) });
  }

  /** One directory without an account cannot stand for one of several accounts. */
  #isAccountAmbiguous(local: Source, described: SourceDescription): boolean {
    const getAccount = (source: Source | SourceDescription) => String(listAccountIds(listPathNames(source)));
    const hasSeveral = (sources: readonly (Source | SourceDescription)[]) =>
      new Set(sources.map(getAccount).filter(Boolean)).size > 1;
    if (!getAccount(local) === !getAccount(described)) return false;
    return hasSeveral(getAccount(local) ? this.input.local : this.input.described);
  }

  /** Returns the best location of any source that is not yet bound here. */
  findNextLocation() {
    const { local: localSources, localPaths, described: describedSources } = this.input;
    const pending = describedSources.filter((described) =>
      isAwaitingBinding(this.aligned.get(described) ?? { root: '' }),
    );
    const candidates = pending.flatMap((described) =>
      localSources.flatMap((local) => {
        // A container's part is paired by its identity alone.
        if (local.container || described.container) return [];
        if (isAwaitingBinding(local) || local.role !== described.role) return [];
        const location =
          locateByKey(local, described) ??
          (this.#isAccountAmbiguous(local, described)
            ? undefined
            : locateByContent(local, localPaths.get(local.name) ?? [], described));
        if (!location) return [];
        const isBelow = location.offset.length > 0 && location.offset[0] !== '..';
        const root = this.#resolveRoot(local.root, location.offset);
        const isInUse = [...this.aligned.values()].some((other) => other.root === root && other.role === local.role);
        return (isBelow || this.#isAvailable(local)) && !isInUse
          ? { described, local, root, isBelow, ...location }
          : [];
      }),
    );
    return selectBest(candidates, ({ score }) => score);
  }

  #resolveRoot(directory: string, offset: Offset): string {
    return offset.reduce((parent, name) => this.#directories.child(parent, name) ?? join(parent, name), directory);
  }

  bind({ described, local, root, offset, isBelow, score }: NonNullable<ReturnType<this['findNextLocation']>>): void {
    const unbound = this.input.local.find((source) => isAwaitingBinding(source) && hasSameIdentity(source, described));
    if (unbound) this.assignedRoots.set(unbound, root);
    const key = applyOffset(local.key, offset);
    const own = offset.length === 0 ? [local] : key ? [{ key }] : [];
    const identities = mergeIdentities(described, ...own, ...(unbound ? [unbound] : []));
    const source: Source = { name: described.name, root, key, identities, role: local.role };
    if (isBelow) {
      // Another computer's description never extends what this one reads.
      const prefix = `${offset.join('/')}/`.toLowerCase();
      const inner = local.include?.filter((pattern) => pattern.toLowerCase().startsWith(prefix));
      const isWhole = !local.include || new SourcePaths([{ ...local, name: '' }]).covers(offset.join('/'));
      const include = isWhole ? undefined : inner?.map((pattern) => pattern.slice(prefix.length));
      this.aligned.set(described, { ...source, include: include?.length === 0 ? described.include : include });
      this.parents.add(local);
      return;
    }
    // Only an engine's own save directory is read as a whole.
    const isEngineDirectory =
      offset.length > 0 && score[0] === 1 && listKeys(described).some((one) => getDefaultLocation(one));
    this.replaced.add(local);
    const bound = absorbSource({ ...source, include: isEngineDirectory ? described.include : [] }, local);
    this.aligned.set(described, offset.length === 0 ? { ...bound, spellings: local.spellings } : bound);
  }

  /** The other side names these files under the enclosing source. */
  absorbNestedSources(): void {
    for (const local of this.input.local) {
      for (const [described, outer] of this.aligned) {
        const prefix = outer.root && this.#isAvailable(local) ? getRelativePath(outer.root, local.root) : undefined;
        if (!prefix || local.container || outer.role !== local.role) continue;
        const patterns = new SourcePaths([{ ...toUnboundSource(described), name: '', root: outer.root }]);
        const paths = this.input.localPaths.get(local.name) ?? [];
        if (described.include && !paths.some((path) => patterns.covers(`${prefix}/${path}`))) continue;
        this.aligned.set(described, absorbSource(outer, local));
        this.replaced.add(local);
      }
    }
  }
}

/**
 * Each described source that corresponds to a local directory gets its described name. The other local sources stay,
 * under names that the description does not use. A described source without a local directory is not added, except
 * for the unnamed one, which every game has.
 */
export function alignSources(input: AlignmentInput): Alignment {
  const { local, localPaths, described } = input;
  const alignment = new SourceAlignment(input);
  const { aligned, replaced, parents, assignedRoots } = alignment;
  for (const source of described) alignment.pairByIdentity(source);
  for (let location; (location = alignment.findNextLocation());) alignment.bind(location);
  alignment.absorbNestedSources();

  const describedSources = described.map((source) => aligned.get(source) ?? toUnboundSource(source));
  const isRedundant = (source: Source) => {
    const paths = new SourcePaths([...describedSources, { ...source, name: '\0' }]);
    return !localPaths.get(source.name)?.some((path) => paths.covers(`\0:${path}`));
  };
  const remaining = local.filter(
    (source) => !replaced.has(source) && !input.shouldDrop?.(source, parents.has(source) && isRedundant(source)),
  );
  // Names that do not collide are reserved first, so that they stay.
  const isNameFree = ({ name }: Source) => !described.some((other) => other.name.toLowerCase() === name.toLowerCase());
  const renamed = remaining
    .filter((source) => !isNameFree(source))
    .map((source): NewSource => ({ ...source, name: undefined, identities: listIdentities(source) }));
  const omitted = new Set(described.filter((source) => source.name && !aligned.has(source)).map(({ name }) => name));
  const sources = withSources([...describedSources, ...remaining.filter(isNameFree)], renamed).filter(
    ({ name }) => !omitted.has(name),
  );
  const oldSources = local.map((source) => ({ ...source, root: assignedRoots.get(source) ?? source.root }));
  return { sources, mapPath: createPathMapping(oldSources, sources) };
}
