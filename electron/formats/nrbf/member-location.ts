// What a member or an element may hold. A file does not say which classes derive from which, or which are structs, so
// only what it shows to be safe is allowed.
import type { Graph } from './graph.ts';
import { getFullTypeName, primitiveNamed, typeArguments } from './names.ts';
import { blankPrimitive, CODE, codecs, Packed } from './primitives.ts';
import {
  createArray,
  getDeclaredType,
  KIND,
  type ArrayEntity,
  type ClassEntity,
  type Declared,
  type Entity,
  type Value,
} from './records.ts';

export interface MemberLocation {
  /** For a member this may be the type of the first value that was saved in it, and not the field's own. */
  declared?: Declared;
  /** Equal for places that are declared alike, in any file of the game. */
  label: string;
}

export function getMemberLocation(holder: ClassEntity | ArrayEntity, index: number): MemberLocation {
  const label =
    holder.kind === 'array' ? getFullTypeName(holder) : `${holder.shape.name} ${holder.shape.members[index]}`;
  return { declared: getDeclaredType(holder, index), label };
}

export function isEnum(entity: Entity): boolean {
  return (
    entity.kind === 'class' &&
    entity.shape.members[0] === 'value__' &&
    entity.values.length === 1 &&
    getDeclaredType(entity, 0)?.kind === KIND.primitive
  );
}

const PRIMITIVES = Object.keys(codecs)
  .map(Number)
  .filter((type) => type !== CODE.text);

function blanksOf(graph: Graph, { kind, primitive = 0, name = '' }: Declared): Value[] {
  const text = () => graph.add({ kind: 'string', inline: true, values: [blankPrimitive(CODE.text)] });
  const array = (element: Declared) =>
    graph.add(createArray(element, primitive === CODE.byte ? new Packed(primitive, Buffer.alloc(0)) : []));
  if (kind === KIND.primitive) return [blankPrimitive(primitive)];
  if (kind === KIND.string) return [text(), null];
  if (kind === KIND.object) return [text(), ...[CODE.int, CODE.double, ...PRIMITIVES].map(blankPrimitive), null];
  if (kind === KIND.primitiveArray) return [array({ kind: KIND.primitive, primitive }), null];
  if (kind > KIND.class) return [array({ kind: kind === KIND.stringArray ? KIND.string : KIND.object }), null];

  const [nullable] = name.startsWith('System.Nullable`1') && name.endsWith(']]') ? typeArguments(name) : [];
  const boxed = nullable?.primitive ?? primitiveNamed(name);
  if (boxed && boxed !== CODE.text) return [blankPrimitive(boxed), null];
  const example = graph.stream.examples.get(nullable?.name ?? name);
  if (example === undefined) return nullable || name.endsWith('[]') ? [null] : [];
  const struct = graph.isInline(example) || isEnum(graph.entity(example));
  return struct && !nullable ? [example] : [example, null];
}

/**
 * A value of each type that the place may hold, starting with those in `present`. An object's constructor never runs on
 * loading, so a new one is a copy of one that the game made. Fresh strings and arrays are added to `graph`.
 */
export function listChoices(graph: Graph, { declared }: MemberLocation, present: readonly Value[]): Value[] {
  const choices = new Map<unknown, Value>();
  const byReference = present.some(
    (value) => typeof value === 'number' && !graph.isInline(value) && !isEnum(graph.entity(value)),
  );
  const blanks = declared ? [...blanksOf(graph, declared), ...(byReference ? [null] : [])] : [];
  for (const value of [...present, ...blanks]) {
    const type = typeof value === 'number' ? getFullTypeName(graph.entity(value)) : value?.type;
    if (!choices.has(type)) choices.set(type, value);
  }
  return [...choices.values()];
}
