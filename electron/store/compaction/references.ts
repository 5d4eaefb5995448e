// Finds the objects that versions refer to, and orders them so that similar ones are neighbours.
import { unlessDamaged } from '../../../shared/saves/errors.ts';
import { listStrayManifests } from '../../../shared/saves/history/compaction.ts';
import { hasUnknownVersions } from '../../../shared/saves/history/unknown-versions.ts';
import type { Entry, Manifest, Placed } from '../../../shared/saves/manifest.ts';
import { isReadable, type Slot } from '../../../shared/saves/read/slot.ts';
import type { Signal } from '../../../shared/saves/types.ts';

/** The newest use of an object. */
export interface Reference {
  object: Placed;
  slot: Slot;
  time: number;
  /** Equal for the versions of one file in one slot. */
  lineage: string;
  /** Equal for files that play the same part in any slot, such as rotating autosaves. */
  family: string;
}

const getExtension = (name: string) => `*${/\.[^./]*$/.exec(name)?.[0] ?? ''}`;
const maskDigits = (name: string) => name.replaceAll(/\d+/g, '#');

/** Gives each name the widest pattern that no other name of the same version matches. */
function selectFamilies(names: readonly string[]): string[] {
  const counts = new Map<string, number>();
  const patternLists = names.map((name) => [...new Set([getExtension(name), maskDigits(name), name])]);
  for (const pattern of patternLists.flat()) counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
  return patternLists.map((patterns) => patterns.find((pattern) => counts.get(pattern) === 1) ?? patterns.join());
}

export class ReferenceSet {
  /** By digest. */
  readonly references = new Map<string, Reference>();
  /** False if a list of objects could not be read, so that unknown objects may be in use. */
  isComplete = true;

  #add(slot: Slot, time: number, object: Placed, name: string, family: string): void {
    if (object.data !== undefined || (this.references.get(object.digest)?.time ?? -Infinity) >= time) return;
    const { size, digest, blob, written } = object;
    const lineage = `${slot.files.place()} ${name}`;
    this.references.set(digest, { object: { size, digest, blob, written }, slot, time, lineage, family });
  }

  async #readList<Item>(reading: Promise<Item[]>): Promise<Item[]> {
    const items = await reading.catch(unlessDamaged);
    this.isComplete &&= items !== undefined;
    return items ?? [];
  }

  /** `manifests` are versions of `slot`, in any order. */
  async addVersions(slot: Slot, manifests: readonly Manifest[], signal?: Signal): Promise<void> {
    const seenPages = new Set<string>();
    for (const manifest of manifests.toSorted((a, b) => b.time - a.time || b.version - a.version)) {
      signal?.throwIfAborted();
      const addNamed = (object: Placed, name: string) => this.#add(slot, manifest.time, object, name, name);
      const entries = manifest.pages ? [] : manifest.objects;
      const families = selectFamilies(entries.map(({ name }) => name));
      for (const [index, entry] of entries.entries()) {
        this.#add(slot, manifest.time, entry, entry.name, families[index] as string);
      }
      if (manifest.thumbnail) addNamed(manifest.thumbnail, '/thumbnail');
      if (manifest.pages) addNamed(manifest.pages, '/pages');
      for (const page of await this.#readList(slot.objects.pagesOf(manifest))) {
        if (seenPages.has(page.digest)) continue;
        seenPages.add(page.digest);
        const pageEntries: Entry[] = await this.#readList(slot.objects.page(page));
        addNamed(page, `/page ${pageEntries.at(-1)?.name}`);
        for (const entry of pageEntries) addNamed(entry, entry.name);
      }
    }
  }

  /** Each family is ordered newest first. */
  listFamilies(): Reference[][] {
    const families = new Map<string, Reference[]>();
    for (const reference of [...this.references.values()].sort((a, b) => b.time - a.time)) {
      const family = families.get(reference.family) ?? [];
      family.push(reference);
      families.set(reference.family, family);
    }
    return [...families.values()];
  }
}

/** Reads every manifest of the store, those in the trash and in conflict copies included. */
export async function collectReferences(slots: readonly Slot[], signal?: Signal): Promise<ReferenceSet> {
  const referenceSet = new ReferenceSet();
  for (const slot of slots) {
    // Checked on both sides of the listing, since a sync tool may remove or deliver a version pack meanwhile.
    if (await hasUnknownVersions(slot)) referenceSet.isComplete = false;
    const manifests = (await slot.versions()).filter(isReadable).map(({ manifest }) => manifest);
    await referenceSet.addVersions(slot, [...manifests, ...(await listStrayManifests(slot))], signal);
    if (await hasUnknownVersions(slot)) referenceSet.isComplete = false;
    await slot.context.platform.pause();
  }
  return referenceSet;
}
