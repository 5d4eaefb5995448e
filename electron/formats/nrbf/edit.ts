import { SlotkeeperError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/text.ts';
import { areEqual } from '../../../shared/values/equal.ts';
import { invalidValue, createLeaf, NUMBER, STRING } from '../../../shared/values/leaf.ts';
import type { Edit, Node } from '../../../shared/values/node.ts';
import { toMapKey, toNode } from '../../../shared/values/plain.ts';
import { locateEdit } from '../../../shared/values/pointer.ts';
import { getTypeLabel } from '../../../shared/values/type-names.ts';
import { importValue } from './adopt.ts';
import type { Cell } from './collections.ts';
import type { Graph } from './graph.ts';
import { CollectionBranch, toNode as toGraphNode, ObjectBranch, formatKeySegment, type GraphBranch } from './nodes.ts';
import type { MemberLocation } from './member-location.ts';
import { CODE } from './primitives.ts';
import { isPrimitive, KIND, TOP, type ClassEntity, type Shape, type Value } from './records.ts';

function topOf(graph: Graph): ObjectBranch {
  return new ObjectBranch({ graph, id: TOP }, graph.entity(TOP) as ClassEntity);
}

export function getRootNode(graph: Graph): Node {
  const top = topOf(graph);
  return (top.entity as ClassEntity).gaps ? top : top.at(0);
}

function fixedShape({ typeName }: GraphBranch): SlotkeeperError {
  return new SlotkeeperError(
    'fixed-shape',
    msg('The game fixes the shape of this {type}; only the values in it can change.', { type: getTypeLabel(typeName) }),
  );
}

/** Two chars that make one character are saved as one, so neither can change or go alone. */
function checkWhole(value: Value): void {
  if (!isPrimitive(value) || value.type !== CODE.char || (value.end - value.start) % 4 > 0) return;
  throw invalidValue(msg('This char is one half of a character that takes two, and cannot be changed alone.'));
}

/** .NET throws on loading a key twice. `own` is the position that is being changed. */
function checkDistinct(parent: CollectionBranch, fresh: Node, own: number): void {
  const { hasOwnComparer } = parent.contents.collection;
  const fold = (text: string) => (hasOwnComparer ? text.toLowerCase() : text);
  const segment = formatKeySegment(fresh);
  for (let index = 0; index < parent.size; index++) {
    if (index === own) continue;
    const key =
      parent.kind === 'map'
        ? parent.keyAt(index)
        : fresh.kind === 'leaf'
          ? formatKeySegment(parent.at(index))
          : undefined;
    if (key === undefined ? !areEqual(parent.at(index), fresh) : fold(key) !== fold(segment)) continue;
    throw new SlotkeeperError(
      'key-taken',
      msg('This {type} already has {segment}, and the game would not load it twice.', {
        type: getTypeLabel(parent.typeName),
        segment,
      }),
    );
  }
}

function adoptKey(graph: Graph, parent: CollectionBranch, segment: string, own: number): Value {
  const place = parent.newPlace(true) as MemberLocation;
  const present = parent.size ? [parent.valueIn(parent.contents.collection.cell(Math.max(own, 0), true))] : [];
  // Read as JSON, a long number would be rounded.
  let given = /^-?\d+$/.test(segment) ? createLeaf(NUMBER, segment) : toNode(toMapKey(segment));
  if (given.kind === 'leaf' && given.type.input !== 'text' && place.declared?.kind === KIND.string)
    given = createLeaf(STRING, segment);
  const key = importValue(graph, place, present, given);
  if (key === null) throw invalidValue(msg('A key cannot be null.'));
  checkDistinct(parent, toGraphNode(graph, key), own);
  return key;
}

function set(graph: Graph, parent: GraphBranch, index: number, given: Node): void {
  const cell = parent.cellAt(index);
  if (!cell) throw fixedShape(parent);
  checkWhole(parent.valueIn(cell));
  const fields = parent instanceof ObjectBranch ? parent.fieldsAt(index) : [cell.index];
  let value: Value | undefined;
  for (const field of fields) {
    const old = parent.valueIn({ ...cell, index: field });
    // Twin fields hold one object or string between them, but a struct each.
    if (value === undefined || (typeof value === 'number' && value < 0)) {
      value = importValue(graph, parent.placeOf(cell), [old, ...parent.present(index)], given, old);
    }
    if (value !== old) graph.splice(cell.holder, field, 1, value);
  }
  if (parent.kind === 'set') checkDistinct(parent as CollectionBranch, toGraphNode(graph, value as Value), index);
}

function insert(graph: Graph, parent: GraphBranch, index: number, key: string, given: Node): void {
  const place = parent.newPlace();
  if (!place) throw fixedShape(parent);
  const value = importValue(graph, place, parent.present(), given);
  if (!(parent instanceof CollectionBranch)) return graph.splice(parent.origin.id, index, 0, value);
  const { collection } = parent.contents;
  if (parent.kind === 'set') checkDistinct(parent, toGraphNode(graph, value), -1);
  const values = parent.kind === 'map' ? [adoptKey(graph, parent, key, -1), value] : [value];
  const pair = () => graph.add({ kind: 'class', inline: true, shape: collection.pairShape as Shape, values });
  collection.splice(graph, index, collection.holdsPairs ? [pair()] : values);
}

export function editGraph(base: Graph, edit: Edit): Graph {
  const graph = base.fork();
  const root = getRootNode(base);
  if (edit.path.length === 0 && edit.op === 'set') {
    const top = topOf(base);
    if ((top.entity as ClassEntity).gaps) throw fixedShape(top);
    set(graph, top, 0, edit.value);
    return graph;
  }
  const { parent: branch, index, key } = locateEdit(root, edit);
  const parent = branch as GraphBranch;
  if (edit.op === 'set') set(graph, parent, index, edit.value);
  else if (edit.op === 'insert') insert(graph, parent, index, key, edit.value);
  else if (edit.op === 'rename') {
    const map = parent as CollectionBranch;
    const cell = map.contents.collection.cell(index, true);
    graph.splice(cell.holder, cell.index, 1, adoptKey(graph, map, edit.to, index));
  } else {
    checkWhole(parent.valueIn(parent.cellAt(index) as Cell));
    if (parent instanceof CollectionBranch) parent.contents.collection.splice(graph, index);
    else graph.splice(parent.origin.id, index, 1);
  }
  return graph;
}
