import { msg } from '../messages/text.ts';
import { invalidValue, parseLeaf } from './leaf.ts';
import type { Branch, Edit } from './node.ts';
import { toMapKey, toNode, toValue } from './plain.ts';
import { locateEdit } from './pointer.ts';
import { fromElements, isTypedArrayName, typedArrays } from './typed-arrays.ts';

/** An edited copy of a JavaScript value, which shares all that the edit does not touch. */
export function editValue(value: unknown, edit: Edit): unknown {
  if (edit.path.length === 0 && edit.op === 'set') return toValue(edit.value);
  locateEdit(toNode(value), edit);
  return editAt(toNode(value) as Branch, edit, 0);
}

function editAt(branch: Branch, edit: Edit, depth: number): unknown {
  const key = edit.path[depth] as string;
  const old = toValue(branch) as object;
  if (depth < edit.path.length - 1) {
    const index = branch.indexOf(key);
    return splicePlain(old, index, 1, { value: editAt(branch.at(index) as Branch, edit, depth + 1) });
  }
  const { index } = locateEdit(branch, { ...edit, path: [key] });
  const toKey = branch.kind === 'map' ? toMapKey : String;
  if (edit.op === 'remove') return splicePlain(old, index, 1);
  if (edit.op === 'rename') return splicePlain(old, index, 1, { key: toKey(edit.to) });
  let value = toValue(edit.value);
  if (isTypedArrayName(branch.typeName)) value = parseLeaf(typedArrays[branch.typeName].type, String(value)).text;
  return edit.op === 'set'
    ? splicePlain(old, index, 1, { value })
    : splicePlain(old, index, 0, { key: toKey(key), value });
}

/** A shallow copy with one member removed, added or replaced. What `added` lacks is that of the replaced member. */
export function splicePlain(
  old: object,
  index: number,
  removed: number,
  added?: { key?: unknown; value?: unknown },
): object {
  if (old instanceof Map || !(Symbol.iterator in old)) {
    const entries: [unknown, unknown][] = old instanceof Map ? [...old] : Object.entries(old);
    const { key, value } = { key: entries[index]?.[0], value: entries[index]?.[1], ...added };
    entries.splice(index, removed, ...(added ? [[key, value] as [unknown, unknown]] : []));
    if (old instanceof Map) return distinct(new Map(entries), entries);
    const record = Object.fromEntries(entries) as object;
    return Object.getPrototypeOf(old) === null ? Object.setPrototypeOf(record, null) : record;
  }
  // `slice` preserves holes.
  const items: unknown[] = Array.isArray(old) ? old.slice() : Array.from(old as Iterable<unknown>);
  items.splice(index, removed, ...(added ? [added.value] : []));
  if (old instanceof Set) return distinct(new Set(items), items);
  const { name } = old.constructor;
  return isTypedArrayName(name) ? fromElements(name, items) : items;
}

function distinct<Collection extends { size: number }>(collection: Collection, members: unknown[]): Collection {
  if (collection.size === members.length) return collection;
  throw invalidValue(msg('A Set holds each value once and a Map each key once, and this one is already there.'));
}
