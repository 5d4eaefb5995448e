// Resolves a profile's file patterns and pointers against a slot.
import { getChild, listKeys, type Branch, type Leaf, type Node, type Path } from '../../shared/values/node.ts';
import { toPath } from '../../shared/values/pointer.ts';
import { isBackup } from '../engines/generic/companions.ts';
import { findBlockOffset } from './blocks.ts';
import { getChildOrContent } from './content/content.ts';
import { resolveRepeatedName } from './content/repeated-names.ts';
import type { Address } from './schema.ts';

/** A slot's objects, each parsed when it is first opened. */
export interface SlotObjects {
  readonly names: readonly string[];
  open(name: string): Node | undefined;
}

export interface ResolvedNode {
  path: Path;
  node: Node;
}

/** Bounds what an untrusted pointer with wildcards can cost. */
const MAX_WILDCARD_VISITS = 2000;
const MAX_OPENED_OBJECTS = 24;
const NOT_A_SAVE = /\.(png|jpe?g|webp|bmp|dds|tga|mc[acr]|ldb|lock|log|vdf)$|-(wal|shm|journal)$/i;
const PLIST_VALUE_KEY = /^(?:integer|real|string|dict|array|data)(?:#\d+)?$/;
const LIKELY_SAVE = /player|save|game|profile|party|level\.dat/i;

export function toSlotObjects(root: Branch): SlotObjects {
  return { names: listKeys(root), open: (name) => getChild(root, name) };
}

/** A file that is attached to a slot from elsewhere has a name that starts with a slash. */
export function compileFilePattern(pattern: string): RegExp {
  const literals = pattern.split('*').map((literal) => literal.replaceAll(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  return new RegExp(`^/?${literals.join('.*')}$`, 'is');
}

export const matchesFilePattern = (pattern: string, name: string) => compileFilePattern(pattern).test(name);

/** The objects that may contain fields, likeliest first. An edit of a game's own backup would have no effect. */
export function listSaveNames(
  names: readonly string[],
  patterns?: readonly string[],
  maxCount = MAX_OPENED_OBJECTS,
): string[] {
  const getRank = (name: string) => 2 * name.split('/').length - Number(LIKELY_SAVE.test(name));
  return names
    .filter((name) => !NOT_A_SAVE.test(name) && (names.length === 1 || !isBackup(name)))
    .filter((name) => patterns?.some((pattern) => matchesFilePattern(pattern, name)) ?? true)
    .sort((left, right) => getRank(left) - getRank(right))
    .slice(0, maxCount);
}

/** Undefined if there are several saves and no name suggests the player's. */
export function findMainSaveName(names: readonly string[]): string | undefined {
  const saveNames = listSaveNames(names);
  return saveNames.length === 1 ? saveNames[0] : saveNames.find((name) => LIKELY_SAVE.test(name));
}

export const formatOffsetKey = (offset: number, encoding: string) =>
  `0x${offset.toString(16).toUpperCase()}:${encoding}`;

/** A leaf may have a wrapper with one member, as in `<type value="Coins"/>`. */
export function unwrapLeaf(node: Node | undefined): Leaf | undefined {
  const inner = node?.kind === 'object' && node.size === 1 ? node.at(0) : node;
  return inner?.kind === 'leaf' ? inner : undefined;
}

function getLeafText(parent: Node, key: string): string | undefined {
  return unwrapLeaf(getChild(parent, key))?.text;
}

/** In a property list's XML, a `<key>` names the element that follows it. */
export function findPlistKey(parent: Branch, index: number): string | undefined {
  const isValue =
    index > 0 && /^key(?:#\d+)?$/.test(parent.keyAt(index - 1)) && PLIST_VALUE_KEY.test(parent.keyAt(index));
  return isValue ? unwrapLeaf(parent.at(index - 1))?.text : undefined;
}

/**
 * What `key` says of the child at `index`: its own member, or else the item at that index in the list `key` beside
 * `parent`.
 */
function getSelectorText(parent: Branch, index: number, key: string, grandparent?: Node): string | undefined {
  const child = parent.at(index);
  const memberText = child.kind === 'leaf' ? undefined : getLeafText(child, key);
  if (memberText !== undefined) return memberText;
  const plistKey = key === 'key' ? findPlistKey(parent, index) : undefined;
  if (plistKey !== undefined) return plistKey;
  const keyList = getChild(grandparent, key);
  return keyList && getLeafText(keyList, String(index));
}

/**
 * `[name=Gold]` selects by a member's value, and `[name=$hero]` by the value of the root's member `hero`.
 * `[name=Gold]#2` selects only the second match, so the result must be called once for each index, in order.
 */
function parseSelector(
  root: Node,
  segment: string,
  grandparent?: Node,
): ((parent: Branch, index: number) => boolean) | undefined {
  if (segment.endsWith('*')) return (parent, index) => parent.keyAt(index).startsWith(segment.slice(0, -1));
  const [, key, operand, ordinal] = /^\[([^=]+)=(.*)\](?:#(\d+))?$/s.exec(segment) ?? [];
  if (key === undefined || operand === undefined) return undefined;
  const expected = operand.startsWith('$') ? getLeafText(root, operand.slice(1)) : operand;
  let matchCount = 0;
  return (parent, index) => {
    if (expected === undefined || getSelectorText(parent, index, key, grandparent) !== expected) return false;
    return ordinal === undefined || ++matchCount === Number(ordinal);
  };
}

/** The first match in the file's order. The path is within the file. */
export function resolvePointer(root: Node, pointer: string): ResolvedNode | undefined {
  const segments = toPath(pointer);
  let visitCount = 0;

  function descend(node: Node | undefined, path: Path, parent?: Node): ResolvedNode | undefined {
    if (!node || path.length === segments.length) return node && { path, node };
    const segment = resolveRepeatedName(node, segments[path.length] as string);
    if (segment === undefined) return undefined;
    const exactChild = getChildOrContent(node, segment);
    const isSelected = exactChild ? undefined : parseSelector(root, segment, parent);
    if (!isSelected || node.kind === 'leaf') return descend(exactChild, [...path, segment], node);
    for (let index = 0; index < node.size && visitCount++ < MAX_WILDCARD_VISITS; index++) {
      const match = isSelected(node, index) && descend(node.at(index), [...path, node.keyAt(index)], node);
      if (match) return match;
    }
    return undefined;
  }
  return descend(root, []);
}

/** `defaultNames` are the objects to try if the address names no file. The path starts with the object's name. */
export function resolveAddress(
  objects: SlotObjects,
  { file, pointer, block, offset = 0, encoding = 'uint8' }: Address,
  defaultNames: readonly string[],
): ResolvedNode | undefined {
  for (const name of file === undefined ? defaultNames : listSaveNames(objects.names, [file])) {
    const root = objects.open(name);
    const blockOffset = root && block ? findBlockOffset(root, block) : 0;
    if (!root || blockOffset === undefined) continue;
    const match = resolvePointer(root, pointer ?? `/${formatOffsetKey(blockOffset + offset, encoding)}`);
    if (match) return { path: [name, ...match.path], node: match.node };
  }
  return undefined;
}

/** Converts between a masked number's stored text and its value, in both directions. */
export const applyMask = (text: string, mask?: number) =>
  mask === undefined ? text : String((Number(text) ^ mask) >>> 0);

/** Undefined unless the address, and its `xor` key if it has one, resolve to leaves. */
export function resolveValue(
  objects: SlotObjects,
  address: Address & { xor?: Address },
  defaultNames: readonly string[],
) {
  const { path, node } = resolveAddress(objects, address, defaultNames) ?? {};
  if (!path || node?.kind !== 'leaf') return undefined;
  if (!address.xor) return { path, leaf: node, value: node.text, mask: undefined };
  const key = resolveAddress(objects, address.xor, path.slice(0, 1))?.node;
  if (key?.kind !== 'leaf') return undefined;
  const mask = Number(key.text);
  return { path, leaf: node, value: applyMask(node.text, mask), mask };
}
