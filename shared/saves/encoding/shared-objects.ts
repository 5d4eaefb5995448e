// An object turns out to be shared only at its second occurrence, so a save that has one is traversed again to tag
// the first. This traversal ends at the last shared object.
import { Tag } from 'cbor-x/decode';
import { isContainer, type Fields } from '../../values/graph.ts';
import { mapCollection, mapItems, mapRecord, type Visitor } from './map-members.ts';
import type { PreparedValue } from './prepare.ts';
import { createMutatedError } from './refusals.ts';
import { SHARED_TAG } from './tags.ts';

interface Target {
  references: { tag: Tag; value: PreparedValue }[];
  /** The value that contains the first occurrence. */
  owner?: PreparedValue;
}

class SharedObjectTagger implements Visitor {
  /** In the order of their tags. */
  readonly tagged: Target[] = [];

  constructor(readonly untagged: Map<unknown, Target>) {}

  visit(value: unknown): unknown {
    if (typeof value !== 'object' || value === null || this.untagged.size === 0) return value;
    const target = this.untagged.get(value);
    if (!target) return this.#visitMembers(value);
    this.untagged.delete(value);
    this.tagged.push(target);
    return new Tag(this.#visitMembers(value), SHARED_TAG);
  }

  #visitMembers(object: object): object {
    if (Array.isArray(object)) return mapItems(object, this, 0);
    if (object instanceof Tag) return Object.assign(object, { value: this.visit(object.value) });
    if (object instanceof Map || object instanceof Set) return mapCollection(object, this, 0);
    return isContainer(object) ? mapRecord(object as object as Fields, this, 0, false) : object;
  }
}

/**
 * Tags the shared objects in `values`, and numbers the references to them. Returns the values that share an object with
 * another one: those are numbered together, and must be encoded into one byte string in their order.
 */
export function tagSharedObjects(values: PreparedValue[], replacements: Map<object, unknown>): Set<PreparedValue> {
  const targets = new Map<unknown, Target>();
  for (const value of values) {
    for (const [object, tag] of value.references) {
      const prepared = replacements.get(object) ?? object;
      if (!targets.has(prepared)) targets.set(prepared, { references: [] });
      targets.get(prepared)?.references.push({ tag, value });
    }
  }
  const tagger = new SharedObjectTagger(targets);
  const linked = new Set<PreparedValue>();
  for (const owner of values) {
    const firstIndex = tagger.tagged.length;
    owner.items = mapItems(owner.items, tagger, 0);
    for (const target of tagger.tagged.slice(firstIndex)) {
      target.owner = owner;
      for (const { value } of target.references) if (value !== owner) linked.add(owner).add(value);
    }
  }
  if (targets.size) throw createMutatedError();
  const counts = new Map<unknown, number>();
  for (const { owner, references } of tagger.tagged) {
    const group = linked.has(owner as PreparedValue) ? linked : owner;
    const index = counts.get(group) ?? 0;
    counts.set(group, index + 1);
    for (const { tag } of references) tag.value = index;
  }
  return linked;
}
