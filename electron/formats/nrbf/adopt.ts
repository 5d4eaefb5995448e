// Turns a node from anywhere into a value that a place in the graph can hold.
import type { SlotkeeperError } from '../../../shared/errors.ts';
import { MAX_DEPTH, tooDeep } from '../../../shared/limits.ts';
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue, parseLeaf } from '../../../shared/values/leaf.ts';
import { getChild, getTypeName, type Branch, type Leaf, type Node } from '../../../shared/values/node.ts';
import { copyEntity } from './copy.ts';
import type { Graph } from './graph.ts';
import { getFullTypeName } from './names.ts';
import { GraphBranch, GridBranch, toNode, ObjectBranch } from './nodes.ts';
import { listChoices, getMemberLocation, type MemberLocation } from './member-location.ts';
import { CODE, Packed, parsePrimitive } from './primitives.ts';
import { isPrimitive, KIND, TOP, type Primitive, type Value } from './records.ts';

interface Choice {
  value: Value;
  node: Node;
}

function misfit(node: Node, choices: readonly Choice[]): SlotkeeperError {
  const known = choices.map((choice) => getTypeName(choice.node)).join(', ');
  const given = getTypeName(node);
  return invalidValue(
    known
      ? msg('The game expects {known} here, not {given}.', { known, given })
      : msg('The file holds no value of the type that belongs here, so there is nothing to model a new one on.'),
  );
}

function sortOf({ type }: Leaf): string {
  return type.input === 'integer' ? 'number' : type.input;
}

/** `replaced` keeps its id where no other place would see the change. */
function adoptLeaf(graph: Graph, choices: readonly Choice[], given: Leaf, replaced?: Value): Value {
  const alike = choices.filter(({ node }) => node.kind === 'leaf' && sortOf(node) === sortOf(given));
  const choice = alike.find(({ node }) => getTypeName(node) === given.type.name) ?? alike[0];
  if (!choice) throw misfit(given, choices);
  const { value } = choice;
  if (value === null) return null;
  if (isPrimitive(value)) return parsePrimitive(value, given.text);
  const entity = graph.entity(value);
  const values = given.bytes
    ? new Packed(CODE.byte, Buffer.from(given.bytes))
    : [parsePrimitive(entity.values.at(0) as Primitive, parseLeaf((choice.node as Leaf).type, given.text).text)];
  // A shared array is one object, but a shared string or empty array only happens to be equal.
  const oneObject = entity.kind === 'array' && entity.values.length > 0;
  if (value !== replaced || (graph.isShared(value) && !oneObject)) {
    return graph.add({ ...entity, values, inline: entity.inline || entity.kind === 'string' });
  }
  graph.replace(value, { ...entity, values });
  return value;
}

/** Fills a class that fits with the members of an object from another format. */
function adoptMembers(graph: Graph, choices: readonly Choice[], given: Branch, depth: number): Value {
  if (depth > MAX_DEPTH) throw tooDeep();
  const keysOf = (branch: Branch) => Array.from({ length: branch.size }, (_, index) => branch.keyAt(index));
  const model = choices
    .map(({ node }) => node)
    .filter((node) => node instanceof ObjectBranch)
    .find(
      (node) =>
        given.kind === 'object' && node.size === given.size && keysOf(node).every((key) => given.indexOf(key) >= 0),
    );
  if (!model) throw misfit(given, choices);
  const values: Value[] = [];
  keysOf(model).forEach((key, index) => {
    for (const field of model.fieldsAt(index)) {
      const present = [model.entity.values.at(field) as Value];
      values[field] = importValue(
        graph,
        getMemberLocation(model.entity, field),
        present,
        getChild(given, key) as Node,
        undefined,
        depth + 1,
      );
    }
  });
  return graph.add({ ...model.entity, values });
}

/** `present` are the values that such places hold now, and `replaced` is the one that gives way. */
export function importValue(
  graph: Graph,
  place: MemberLocation,
  present: readonly Value[],
  given: Node,
  replaced?: Value,
  depth = 0,
): Value {
  const choices = listChoices(graph, place, present).map((value) => ({ value, node: toNode(graph, value) }));
  if (given.kind === 'leaf') return adoptLeaf(graph, choices, given, replaced);
  if (!(given instanceof GraphBranch) || given.origin.id === TOP || (given instanceof GridBranch && given.isRow)) {
    return adoptMembers(graph, choices, given, depth);
  }
  const name = getFullTypeName(given.entity);
  const { declared, label } = place;
  const fits =
    declared?.kind === KIND.object ||
    declared?.name === name ||
    (given.origin.place?.().label === label && declared?.kind !== KIND.primitive) ||
    choices.some(({ value }) => typeof value === 'number' && getFullTypeName(graph.entity(value)) === name);
  if (!fits) throw misfit(given, choices);
  return copyEntity(given.graph, given.origin.id, graph);
}
