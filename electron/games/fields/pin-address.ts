// The address of a pin. It must find the same value in the game's other slots and later saves, and never another one.
import { posix } from 'node:path';
import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import type { SlotId } from '../../../shared/model.ts';
import { CONTENT_SEGMENT } from '../../../shared/slot-fields.ts';
import { getChild, isSequence, listKeys, type Branch, type Node, type Path } from '../../../shared/values/node.ts';
import { toPointer } from '../../../shared/values/pointer.ts';
import { findPlistKey, listSaveNames, resolvePointer, type SlotObjects } from '../../profiles/address.ts';
import { getChildOrContent } from '../../profiles/content/content.ts';
import { isRepeatedName, toAnchoredKey } from '../../profiles/content/repeated-names.ts';
import { findKeyList, findRecordName } from '../../profiles/named-values.ts';
import type { Address } from '../../profiles/schema.ts';

/** The same file of another slot differs by the slot's name or by a number. Most general first. */
function listFilePatterns(name: string, slot: SlotId): string[] {
  const slotName = posix.parse(slot).name;
  const pattern = name.startsWith(slotName) ? `*${name.slice(slotName.length)}` : name;
  return [pattern.replace(/\d+/, '*').replace('**', '*'), pattern, name];
}

function getText(node: Node | undefined): string | undefined {
  return node?.kind === 'leaf' && node.type.input === 'text' ? node.text : undefined;
}

/** Where a list is in its parent. */
interface Position {
  parent: Branch;
  index: number;
}

/** What names a list's item: a record's name, a pair's or a property list's key, or the parallel list of keys. */
function findItemName(list: Branch, index: string, position?: Position): { key: string; text?: string } | undefined {
  const keyList = position && findKeyList(position.parent, position.index);
  if (keyList) return { key: keyList.key, text: getText(getChild(keyList.list, index)) };
  const plistKey = findPlistKey(list, list.indexOf(index));
  if (plistKey !== undefined) return { key: 'key', text: plistKey };
  const item = getChild(list, index);
  if (!item || item.kind === 'leaf') return undefined;
  return findRecordName(item) ?? { key: '0', text: getText(getChild(item, '0')) };
}

/** Of items with the same name, a later one is selected by its ordinal among them. */
function createSelector(list: Branch, index: string, position?: Position): string | undefined {
  const name = findItemName(list, index, position);
  if (!name?.text) return undefined;
  const indexes = listKeys(list);
  const earlierIndexes = indexes.slice(0, indexes.indexOf(index));
  const earlierCount = earlierIndexes.filter((other) => findItemName(list, other, position)?.text === name.text).length;
  return `[${name.key}=${name.text}]${earlierCount > 0 ? `#${earlierCount + 1}` : ''}`;
}

/** XML's repeated elements are `item`, `item#2` and so on, which are positions as a list's indexes are. */
function isPositional(parent: Branch, key: string): boolean {
  if (key === CONTENT_SEGMENT) return false;
  if (findPlistKey(parent, parent.indexOf(key)) !== undefined) return true;
  return isSequence(parent) || /#\d+$/.test(key) || getChild(parent, `${key}#2`) !== undefined;
}

/** A list's items move when the game adds one, so an item with a name is selected by it. */
export function createStablePointer(root: Node, path: Path): string {
  const nodes: (Node | undefined)[] = [root];
  const segments = path.map((key, depth) => {
    const [parent, node] = [nodes.at(-2), nodes.at(-1)];
    nodes.push(getChildOrContent(node, key));
    const position =
      parent && parent.kind !== 'leaf' ? { parent, index: parent.indexOf(path[depth - 1] ?? '') } : undefined;
    const anchoredKey = (node && isRepeatedName(node, key) && toAnchoredKey(node, key)) || key;
    const selector = node && node.kind !== 'leaf' && isPositional(node, key) && createSelector(node, key, position);
    return { preferred: selector || anchoredKey, anchoredKey };
  });
  const pointer = toPointer(segments.map(({ preferred }) => preferred));
  const resolvedPath = resolvePointer(root, pointer)?.path;
  const isResolved = resolvedPath && toPointer(resolvedPath) === toPointer(path);
  return isResolved ? pointer : toPointer(segments.map(({ anchoredKey }) => anchoredKey));
}

/** `slot` is undefined for a store, whose objects have the same names in every slot. */
export function createPinAddress(objects: SlotObjects, [name = '', ...path]: Path, slot?: SlotId): Address {
  const root = objects.open(name);
  const pointer = root && createStablePointer(root, path);
  const hasValue = (other: string) => {
    const otherRoot = objects.open(other);
    return otherRoot && pointer !== undefined && resolvePointer(otherRoot, pointer);
  };
  const file = (slot === undefined ? [name] : listFilePatterns(name, slot)).find((pattern) => {
    const names = listSaveNames(objects.names, [pattern]).filter(hasValue);
    return names.length === 1 && names[0] === name;
  });
  if (file !== undefined) return { file, pointer };
  throw new SlotkeeperError(
    'invalid-value',
    msg('This value cannot be pinned, because the game does not load it from {name}.', { name }),
  );
}
