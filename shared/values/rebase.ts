// Carries an edit from the document that it was made on to one that changed meanwhile.
import { msg, type Text } from '../messages/text.ts';
import { alignBranches, hasIdentity, sameItem } from './align.ts';
import { areEqual } from './equal.ts';
import { createLeaf, NULL } from './leaf.ts';
import { getChild, getInnerNode, isSequence, type Branch, type Edit, type Node, type Path } from './node.ts';
import { findNode } from './pointer.ts';

export interface Conflict {
  /** Where the edit was made. */
  path: Path;
  original?: Node;
  mine?: Node;
  theirs?: Node;
  /** The value is as it was, but it may now belong to another item of a list. */
  moved: boolean;
  /** Why the other document cannot accept the edit at all. */
  refused?: Text;
}

const OFFSET_UNKNOWN = msg(
  'The bytes of this file have moved, and the new offset of this value is uncertain. Search for the number again.',
);

/** The key in `target` of the child that has `key` in `source`. Only offsets into binary data can differ. */
function followKey(source: Node | undefined, key: string, target: Node | undefined): string | undefined {
  if (source?.kind !== 'leaf' || !source.bytes || !source.places) return key;
  return target?.kind === 'leaf' ? target.places?.followKey(key, source.bytes) : undefined;
}

/** The node in `onto` at the `path` of `from`, following an offset that has moved. */
export function findMovedNode(from: Node, path: Path, onto: Node): Node | undefined {
  const parentPath = path.slice(0, -1);
  const parent = findNode(onto, parentPath);
  const key = followKey(findNode(from, parentPath), path.at(-1) ?? '', parent);
  return key === undefined ? undefined : getChild(parent, key);
}

/** With a conflict, `edit` is what overrules the other side. It is absent where nothing is left to do. */
export interface Rebased {
  edit?: Edit;
  conflict?: Conflict;
}

/** Where an item went: its new position or -1, and whether it is surely the same item. */
interface Whereabouts {
  index: number;
  sure: boolean;
}

function hasTwin(list: Branch, index: number): boolean {
  const item = list.at(index);
  for (let other = 0; other < list.size; other++) if (other !== index && areEqual(item, list.at(other))) return true;
  return false;
}

function positionOfEqual(list: Branch, item: Node): number {
  for (let index = 0; index < list.size; index++) if (areEqual(list.at(index), item)) return index;
  return -1;
}

function follow(from: Branch, index: number, onto: Branch): Whereabouts {
  if (from.holdsIds) return { index: index < onto.size ? index : -1, sure: true };
  const member = from.kind === 'set' ? from.at(index) : undefined;
  // A Set's plain members come and go, but none turns into another.
  if (member?.kind === 'leaf') return { index: positionOfEqual(onto, member), sure: true };
  const found = followByValue(from, index, onto);
  if (found.index === index || index >= onto.size || hasIdentity(from.at(index))) return found;
  // Flags and counters are known by their position, and changes to their neighbours can look like a move.
  return from.size === onto.size || hasTwin(from, index) ? { index, sure: false } : found;
}

function followByValue(from: Branch, index: number, onto: Branch): Whereabouts {
  const { head, tail, matches } = alignBranches(from, onto);
  if (index < head) return { index, sure: true };
  if (index >= from.size - tail) return { index: index - from.size + onto.size, sure: true };
  const item = from.at(index);
  const paired = matches.find(([before]) => before === index)?.[1] ?? -1;
  if (paired >= 0 && areEqual(item, onto.at(paired))) return { index: paired, sure: true };
  if (item.kind === 'leaf' && paired >= 0) return { index: paired, sure: true };

  // A game that sorts its list moves items past each other, which an alignment in order cannot see.
  const changed = matches.filter(([a, b]) => a < 0 || b < 0 || !areEqual(from.at(a), onto.at(b)));
  const arrived = changed.map(([, b]) => b).filter((b) => b >= 0);
  const exact = arrived.filter((b) => areEqual(item, onto.at(b)));
  const [only, ...others] = exact.length ? exact : arrived.filter((b) => sameItem(item, onto.at(b)));
  if (only === undefined || others.length) return { index: paired, sure: false };
  const rivals = changed.some(([a]) => a >= 0 && a !== index && sameItem(from.at(a), onto.at(only)));
  return { index: only, sure: exact.length > 0 || !rivals };
}

function insertionPoint(from: Branch, index: number, onto: Branch): number {
  if (from.holdsIds) return index;
  if (index >= from.size) return onto.size;
  const next = follow(from, index, onto).index;
  return next >= 0 ? next : Math.min(index, onto.size);
}

/** `from` is the root that the edit was made on, and `edited` gives that root with the edit applied. */
export function rebaseEdit(edit: Edit, from: Node, edited: () => Node, onto: Node): Rebased {
  const rebased = retrace(edit, from, edited, onto);
  const carried = rebased.edit;
  if (!carried || !('value' in carried)) return rebased;
  const [before, now] = [findNode(from, edit.path.slice(0, -1)), findNode(onto, carried.path.slice(0, -1))];
  const holds = (set?: Node) => set?.kind === 'set' && positionOfEqual(set, carried.value) >= 0;
  if (!holds(now) || holds(before)) return rebased;
  // Both sides gave a Set the same member.
  return carried.op === 'insert' ? {} : { ...rebased, edit: { op: 'remove', path: carried.path } };
}

function retrace(edit: Edit, from: Node, edited: () => Node, onto: Node): Rebased {
  const original = edit.op === 'insert' ? undefined : findNode(from, edit.path);
  const mine = edit.op === 'remove' ? undefined : edit.op === 'rename' ? original : edit.value;
  const clash = (overrule: Edit | undefined, theirs?: Node, moved = false): Rebased => ({
    edit: overrule,
    conflict: { path: edit.path, original, mine, theirs, moved },
  });

  const path: string[] = [];
  let [here, there] = [from, onto];
  let sure = true;
  for (const [depth, key] of edit.path.entries()) {
    const last = depth === edit.path.length - 1;
    const ownVersion = (levels: number) => findNode(edited(), edit.path.slice(0, levels)) as Node;
    const movedKey = followKey(here, key, there);
    if (movedKey === undefined) {
      return { conflict: { path: edit.path, original, mine, moved: false, refused: OFFSET_UNKNOWN } };
    }
    const whole = there;
    [here, there] = [getInnerNode(here), getInnerNode(there)];
    if (here.kind === 'leaf' || there.kind === 'leaf' || here.kind !== there.kind) {
      return clash({ op: 'set', path, value: ownVersion(depth) }, whole);
    }
    if (last && edit.op === 'set' && (here.holdsIds || here.indexOf(key) < 0)) {
      path.push(key);
      [here, there] = [
        getChild(here, key) ?? createLeaf(NULL, 'null'),
        getChild(there, key) ?? createLeaf(NULL, 'null'),
      ];
      break;
    }
    const sequence = isSequence(here);
    const freeKey = (list: Branch, other: Branch) =>
      sequence ? String(insertionPoint(list, Number(key), other)) : key;
    if (last && edit.op === 'insert') {
      const target = [...path, freeKey(here, there)];
      const taken = sequence ? undefined : getChild(there, key);
      if (taken) return areEqual(taken, edit.value) ? {} : clash({ op: 'set', path: target, value: edit.value }, taken);
      return sure ? { edit: { ...edit, path: target } } : clash({ ...edit, path: target }, undefined, true);
    }
    const found = sequence ? follow(here, Number(key), there) : { index: there.indexOf(movedKey), sure: true };
    if (found.index < 0) {
      if (last && edit.op === 'remove') return {};
      const target = last && edit.op === 'rename' ? edit.to : freeKey(here, there);
      return clash({ op: 'insert', path: [...path, target], value: last ? (mine as Node) : ownVersion(depth + 1) });
    }
    sure &&= found.sure;
    path.push(there.keyAt(found.index));
    [here, there] = [getChild(here, key) as Node, there.at(found.index)];
  }

  const carried = { ...edit, path };
  if (edit.op === 'rename') {
    const taken = findNode(onto, [...path.slice(0, -1), edit.to]);
    if (taken) return clash({ op: 'set', path: [...path.slice(0, -1), edit.to], value: there }, taken);
  } else if (!areEqual(here, there)) {
    return sure && mine && areEqual(mine, there) ? {} : clash(carried, there);
  }
  return sure ? { edit: carried } : clash(carried, there, true);
}

/** Where a path leads after an edit elsewhere; undefined if its value was removed. */
export function shiftPath(path: Path, edit: Edit, inSequence: boolean): Path | undefined {
  const depth = edit.path.length - 1;
  const key = path[depth];
  if (edit.op === 'set' || key === undefined) return path;
  if (edit.path.some((segment, index) => index < depth && segment !== path[index])) return path;
  if (key === edit.path[depth] && edit.op !== 'insert')
    return edit.op === 'rename' ? path.with(depth, edit.to) : undefined;
  if (!inSequence || Number(key) < Number(edit.path[depth])) return path;
  return path.with(depth, String(Number(key) + (edit.op === 'insert' ? 1 : -1)));
}
