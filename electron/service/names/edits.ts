// Edits that take knowing what the ids are.
import { msg } from '../../../shared/messages/text.ts';
import { equalLeaves } from '../../../shared/values/equal.ts';
import { invalidValue, parseLeaf } from '../../../shared/values/leaf.ts';
import { getChild, type Branch, type Edit, type Leaf, type Node } from '../../../shared/values/node.ts';
import type { Path } from '../../../shared/values/node.ts';
import { toNode } from '../../../shared/values/plain.ts';
import { findNode, getNode, stringKeySegment } from '../../../shared/values/pointer.ts';
import { keySegment } from '../../../shared/values/tagged-json.ts';
import { isRounded } from '../../../shared/values/tags.ts';
import { findModel, type Names } from '../../games/names/names.ts';
import { idOfKey } from '../../games/names/rule.ts';

/** `text` in the type of `like` or, without one, in the first of the place's types that suits it. */
function leafLike(like: Node | undefined, text: string, blanks: readonly Node[]): Leaf {
  if (like?.kind === 'leaf' && like.type.input !== 'none') return parseLeaf(like.type, text);
  const isNumber = String(Number(text)) === text;
  const leaves = blanks.filter((blank): blank is Leaf => blank.kind === 'leaf');
  const blank = leaves.find(({ type }) => (isNumber ? /^(number|integer)$/ : /^text$/).test(type.input)) ?? leaves[0];
  return blank ? parseLeaf(blank.type, text) : (toNode(isNumber ? Number(text) : text) as Leaf);
}

function put({ root }: Names, path: Path, value: Node): Edit[] {
  const parent = getNode(root, path.slice(0, -1)) as Branch;
  return [{ op: parent.holdsIds || parent.indexOf(path.at(-1) ?? '') >= 0 ? 'set' : 'insert', path, value }];
}

/** Sets an entry that the save does not hold yet, or an id that is null. Undefined for any other place. */
export function setEmpty(names: Names, path: Path, text: string): Edit[] | undefined {
  const node = findNode(names.root, path);
  const unset = names.unsetAt(path, node);
  const isNullId = node?.kind === 'leaf' && node.type.input === 'none' && names.listAt(path, 'value');
  if (!unset && !isNullId) return undefined;
  const parent = getNode(names.root, path.slice(0, -1)) as Branch;
  const value = leafLike(unset, text, unset ? [] : parent.blanks(parent.indexOf(path.at(-1) ?? '')));
  return unset && equalLeaves(unset, value) ? [] : put(names, path, value);
}

/** The key for an id, spelt as the map's other keys are. */
export function getEntryKey(branch: Branch, id: string): string {
  if (branch.kind !== 'map') return id;
  const first = branch.size ? branch.keyAt(0) : undefined;
  const hasTextKeys = first !== undefined && stringKeySegment(idOfKey(first, branch)) === first;
  if (hasTextKeys || !/^-?(0|[1-9]\d*)$/.test(id)) return stringKeySegment(id);
  return isRounded(id) ? keySegment(toNode(BigInt(id))) : id;
}

function sum(held: Node | undefined, amount: string): string {
  const added = parseLeaf({ name: 'int', input: 'integer', min: '1', max: '999999999' }, amount).text;
  return String(Number(added) + (held?.kind === 'leaf' ? Number(held.text) || 0 : 0));
}

/** Adds the thing with this id to a branch, and says where it went. `text` is its value, or how many more to have. */
export function addNamed(names: Names, into: Path, id: string, text = ''): { edits: Edit[]; path: Path } {
  const branch = getNode(names.root, into);
  const rule = branch.kind === 'leaf' ? undefined : names.ruleInside(into, branch);
  if (!rule || branch.kind === 'leaf' || (rule.unset && !names.unsetAt([...into, id], undefined))) {
    throw invalidValue(msg('The id {id} cannot be added here.', { id }));
  }
  const model = findModel(branch);
  if (rule.by === 'key') {
    const path = [...into, getEntryKey(branch, id)];
    const typed = rule.counts ? sum(getChild(branch, id), text) : text;
    if (rule.unset) return { path, edits: put(names, path, parseLeaf(rule.unset.type, typed)) };
    const value = model && model.kind !== 'leaf' ? model : leafLike(model, typed, branch.blanks());
    return { path, edits: [{ op: 'insert', path, value }] };
  }
  const path = [...into, String(branch.size)];
  const field = rule.pattern[path.length];
  if (field === undefined)
    return { path, edits: [{ op: 'insert', path, value: leafLike(model, id, branch.blanks()) }] };
  const edits: Edit[] = [
    { op: 'insert', path, value: model as Node },
    { op: 'set', path: [...path, field], value: leafLike(getChild(model, field), id, []) },
  ];
  return { path: [...path, field], edits };
}
