// An outline may lack the nesting that tells two entries of one name apart, and their order changes when the game adds
// a record. So a pin addresses a repeated name by the nearest unique names around it: `gold[Ada|Bo|1/2]` is the first of
// exactly two `gold` between `Ada` and `Bo`.
import { listKeys, type Branch, type Node } from '../../../shared/values/node.ts';

const ANCHORED_KEY = /[[|]\d+\/\d+\]$/;

const removeOrdinal = (key: string) => key.replace(/#\d+$/, '');

export function isRepeatedName(parent: Node, key: string): parent is Branch {
  if (parent.kind !== 'object' || (parent.typeName !== 'outline' && parent.typeName !== 'names')) return false;
  return parent.indexOf(`${removeOrdinal(key)}#2`) >= 0;
}

/** Splits the keys that have `name` at each unique name of `parent`. `anchors` is the prefix of a group's positions. */
function listGroups(parent: Branch, name: string): { anchors: string; members: string[] }[] {
  const keys = listKeys(parent);
  const repeatedNames = new Set(keys.filter((key) => key !== removeOrdinal(key)).map(removeOrdinal));
  const groups = [];
  let previousAnchor = '';
  let members: string[] = [];
  for (const key of [...keys, '']) {
    if (removeOrdinal(key) === name) members.push(key);
    // An unnamed entry has its ordinal as its key.
    else if (!repeatedNames.has(removeOrdinal(key)) && !/^\d+$/.test(key)) {
      if (members.length > 0) groups.push({ anchors: `${previousAnchor}|${key}|`, members });
      [previousAnchor, members] = [key, []];
    }
  }
  return groups;
}

/** Pairs of a key that has `name` and one of its anchored forms, the preferred form first. */
function listAnchoredKeys(parent: Branch, name: string): [key: string, anchoredKey: string][] {
  const groups = listGroups(parent, name);
  const whole = { anchors: '', members: groups.flatMap(({ members }) => members) };
  // Anchors do not tell the members of a single group apart.
  return (groups.length > 1 ? [...groups, whole] : [whole, ...groups]).flatMap(({ anchors, members }) =>
    members.map((key, index): [string, string] => [key, `${name}[${anchors}${index + 1}/${members.length}]`]),
  );
}

export const toAnchoredKey = (parent: Branch, key: string) =>
  listAnchoredKeys(parent, removeOrdinal(key)).find(([other]) => other === key)?.[1];

/**
 * The key in `parent` that a pointer's `segment` stands for. Undefined if its anchors have changed, or if it is a bare
 * name that has since become repeated.
 */
export function resolveRepeatedName(parent: Node, segment: string): string | undefined {
  if (parent.kind !== 'object') return segment;
  if (parent.indexOf(segment) >= 0)
    return segment === removeOrdinal(segment) && isRepeatedName(parent, segment) ? undefined : segment;
  if (!ANCHORED_KEY.test(segment)) return segment;
  const name = listKeys(parent).find((key) => segment.startsWith(`${key}[`));
  const anchoredKeys = name === undefined ? [] : listAnchoredKeys(parent, name);
  return anchoredKeys.find(([, anchoredKey]) => anchoredKey === segment)?.[0];
}
