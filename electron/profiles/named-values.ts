// Values that other values name: the members of a record, and the items of parallel lists.
import { getChild, isSequence, type Branch, type Node } from '../../shared/values/node.ts';
import { findItemKind, findMoneyKind } from './indirect-money.ts';

/** The member of a record such as `{ "name": "gold", "value": 5 }` that has its value, and the one that names it. */
export const VALUE_KEY =
  /^(?:m_?|[_@])?(?:value|val|amount|count|quantity|qty|total|current|balance|data|int|float|v|(?:int|float|number|long|double)_?value|#text)$/i;
export const NAME_KEYS = [
  'key',
  'Key',
  'name',
  'Name',
  '@name',
  'id',
  'Id',
  'ID',
  'type',
  '_key',
  '_name',
  'm_Key',
  'm_Name',
  'mKey',
  'mName',
  'DataKey',
  'k',
];
export const MAX_RECORD_SIZE = 6;
const KEY_LIST_KEY = /(?:keys?|names|ids|types|^k)(?:_?(?:list|data|array))?$/i;
const VALUE_LIST_KEY = /(?:values?|vals|amounts|counts|quantities|^v)(?:_?(?:list|data|array))?$/i;
/** From a list of values to its list of keys. */
const KEY_LIST_OFFSETS = [-1, 1, -2, 2, -3];

/** The member that names a small record, such as `name` in `{ "name": "gold", "value": 5 }`. */
export function findNameMember(node: Node): { key: string; text: string } | undefined {
  if (node.kind === 'leaf' || isSequence(node) || node.size > MAX_RECORD_SIZE) return undefined;
  for (const key of NAME_KEYS) {
    const child = getChild(node, key);
    if (child?.kind === 'leaf' && child.type.input === 'text' && child.text.length <= 60)
      return { key, text: child.text };
  }
  return undefined;
}

/** The member by which a pin finds a record after it has moved in its list. */
export function findRecordName(node: Node): { key: string; text: string } | undefined {
  return findMoneyKind(node) ?? findNameMember(node) ?? findItemKind(node);
}

/** The list of keys for the list of values at `index` of `parent`: a near one with the same prefix, or else the preceding one. */
export function findKeyList(parent: Branch, index: number): { key: string; list: Branch } | undefined {
  if (index < 0 || !VALUE_LIST_KEY.test(parent.keyAt(index))) return undefined;
  const prefix = parent.keyAt(index).replace(VALUE_LIST_KEY, '');
  const nearIndexes = KEY_LIST_OFFSETS.map((offset) => index + offset).filter(
    (other) => other >= 0 && other < parent.size && KEY_LIST_KEY.test(parent.keyAt(other)),
  );
  const keyIndex = nearIndexes.find((other) => parent.keyAt(other).replace(KEY_LIST_KEY, '') === prefix) ?? index - 1;
  if (!nearIndexes.includes(keyIndex)) return undefined;
  const [key, list, values] = [parent.keyAt(keyIndex), parent.at(keyIndex), parent.at(index)];
  if (list.kind !== 'list' || values.kind !== 'list' || list.size !== values.size || list.size === 0) return undefined;
  const first = list.at(0);
  return first.kind === 'leaf' && first.type.input === 'text' ? { key, list } : undefined;
}
