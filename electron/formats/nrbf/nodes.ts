import { bytesLeaf, createLeaf, NULL } from '../../../shared/values/leaf.ts';
import { parseIndex, type Branch, type Node } from '../../../shared/values/node.ts';
import { uniqueSegments } from '../../../shared/values/pointer.ts';
import { keySegment, toTaggedJson } from '../../../shared/values/tagged-json.ts';
import { Collection, type Cell } from './collections.ts';
import type { Graph } from './graph.ts';
import { getMembers, type Members } from './members.ts';
import { getShortTypeName } from './names.ts';
import { listChoices, isEnum, getMemberLocation, type MemberLocation } from './member-location.ts';
import { CODE, Packed, primitiveLeaf } from './primitives.ts';
import { createArray, isPrimitive, type ArrayEntity, type ClassEntity, type Primitive, type Value } from './records.ts';

/** How many items are looked at for the types that a new one may have. */
const SAMPLED = 200;
/** Collections from this size on are checked and indexed once for each graph. */
const LARGE = 64;

/** Where a branch was found. */
export interface Origin {
  graph: Graph;
  id: number;
  /** Absent for a root. */
  place?: () => MemberLocation;
}

export abstract class GraphBranch implements Branch {
  abstract readonly kind: Branch['kind'];
  abstract readonly size: number;
  abstract readonly flexible: boolean;
  readonly graph: Graph;
  readonly sharedId?: string;

  constructor(
    readonly origin: Origin,
    readonly entity: ClassEntity | ArrayEntity,
    readonly typeName = getShortTypeName(entity),
  ) {
    this.graph = origin.graph;
    if (this.graph.isShared(origin.id)) this.sharedId = `${this.graph.stream.serial}:${origin.id}`;
  }

  /** Undefined for a row of an array of several dimensions. */
  abstract cellAt(index: number): Cell | undefined;

  /** Where a new child would go. */
  newPlace(): MemberLocation | undefined {
    return undefined;
  }

  keyAt(index: number): string {
    return String(index);
  }

  indexOf(key: string): number {
    return parseIndex(key, this.size);
  }

  #holder({ holder }: Cell): ClassEntity | ArrayEntity {
    return holder === this.origin.id ? this.entity : (this.graph.entity(holder) as ClassEntity | ArrayEntity);
  }

  valueIn(cell: Cell): Value {
    return this.#holder(cell).values.at(cell.index) as Value;
  }

  placeOf(cell: Cell): MemberLocation {
    return getMemberLocation(this.#holder(cell), cell.index);
  }

  at(index: number): Node {
    const cell = this.cellAt(index) as Cell;
    return toNode(this.graph, this.valueIn(cell), () => this.placeOf(cell));
  }

  /** Values like the one at `index`, itself first, or like a new one. */
  present(index?: number): Value[] {
    const others = this.kind === 'object' ? [] : Array.from({ length: Math.min(this.size, SAMPLED) }, (_, at) => at);
    const own = index === undefined ? [] : [this.valueIn(this.cellAt(index) as Cell)];
    return [...own, ...others.map((at) => this.valueIn(this.cellAt(at) as Cell)).filter((value) => value !== null)];
  }

  blanks(index?: number): readonly Node[] {
    const cell = index === undefined ? undefined : this.cellAt(index);
    const place = index === undefined ? this.newPlace() : cell && this.placeOf(cell);
    if (!place) return [];
    const graph = this.graph.fork();
    const choices = listChoices(graph, place, this.present(index));
    return index !== undefined && choices.length < 2 ? [] : choices.map((value) => toNode(graph, value, () => place));
  }
}

export class ObjectBranch extends GraphBranch {
  readonly kind = 'object';
  readonly flexible = false;
  readonly size: number;
  readonly #members: Members;

  constructor(origin: Origin, entity: ClassEntity) {
    super(origin, entity);
    this.#members = getMembers(this.graph, entity);
    this.size = this.#members.keys.length;
  }

  fieldsAt(index: number): number[] {
    return this.#members.fields[index] as number[];
  }

  cellAt(index: number): Cell {
    return { holder: this.origin.id, index: this.fieldsAt(index)[0] as number };
  }

  override keyAt(index: number): string {
    return this.#members.keys[index] as string;
  }

  override indexOf(key: string): number {
    return this.#members.keys.indexOf(key);
  }
}

class ArrayBranch extends GraphBranch {
  readonly kind = 'list';
  readonly flexible = true;
  readonly size = this.entity.values.length;

  cellAt(index: number): Cell {
    return { holder: this.origin.id, index };
  }

  override newPlace(): MemberLocation {
    return getMemberLocation(this.entity, 0);
  }

  equalEnds(other: Branch): { head: number; tail: number } {
    const [a, b] = [this.entity.values, other instanceof ArrayBranch && other.entity.values];
    if (!(a instanceof Packed && b instanceof Packed && a.type === b.type)) return { head: 0, tail: 0 };
    const most = Math.min(a.bytes.length, b.bytes.length);
    let [head, tail] = [0, 0];
    while (head < most && a.bytes[head] === b.bytes[head]) head++;
    while (head + tail < most && a.bytes[a.bytes.length - 1 - tail] === b.bytes[b.bytes.length - 1 - tail]) tail++;
    return { head: Math.floor(head / a.width), tail: Math.floor(tail / a.width) };
  }
}

/** An array of several dimensions, or a row of one, as nested lists. */
export class GridBranch extends GraphBranch {
  readonly kind = 'list';
  readonly flexible = false;
  readonly size: number;
  declare sharedId?: string;

  constructor(
    origin: Origin,
    entity: ArrayEntity,
    readonly lengths: readonly number[],
    readonly first = 0,
  ) {
    super(origin, entity);
    this.size = entity.values.length && (lengths[0] as number);
    if (this.isRow) this.sharedId = undefined;
  }

  get isRow(): boolean {
    return this.lengths !== (this.entity as ArrayEntity).lengths;
  }

  cellAt(index: number): Cell | undefined {
    return this.lengths.length > 1 ? undefined : { holder: this.origin.id, index: this.first + index };
  }

  override at(index: number): Node {
    if (this.lengths.length === 1) return super.at(index);
    const inner = this.lengths.slice(1);
    const first = this.first + inner.reduce((product, side) => product * side, index);
    return new GridBranch(this.origin, this.entity as ArrayEntity, inner, first);
  }
}

/** An object as a key is spelt by its own values alone, since its references may lead back to the map. */
export function formatKeySegment(key: Node, depth = 0): string {
  if (key.kind === 'leaf') return depth === 0 ? keySegment(key) : toTaggedJson(key);
  if (key.kind !== 'object' || depth > 1) return `[${JSON.stringify(key.typeName)}]`;
  const member = (index: number) => `${JSON.stringify(key.keyAt(index))}:${formatKeySegment(key.at(index), depth + 1)}`;
  return `{${Array.from({ length: key.size }, (_, index) => member(index)).join(',')}}`;
}

export class CollectionBranch extends GraphBranch {
  readonly kind: Branch['kind'];
  readonly flexible: boolean;
  readonly size: number;

  constructor(
    origin: Origin,
    entity: ClassEntity,
    readonly contents: Contents,
  ) {
    super(origin, entity);
    const { layout, size } = contents.collection;
    this.kind = layout.kind;
    this.size = size;
    this.flexible = !layout.fixed && (size > 0 || contents.collection.element !== undefined);
  }

  cellAt(index: number): Cell {
    return this.contents.collection.cell(index);
  }

  override newPlace(key = false): MemberLocation | undefined {
    const { collection } = this.contents;
    if (!this.flexible) return undefined;
    if (collection.holdsPairs) {
      const shape = collection.pairShape;
      return shape && getMemberLocation({ kind: 'class', inline: true, shape, values: [] }, key ? 0 : 1);
    }
    const column = collection.columns.at(key ? 0 : -1);
    const { element } = collection;
    const array = column ? (this.graph.entity(column) as ArrayEntity) : element && createArray(element, []);
    return array && getMemberLocation(array, 0);
  }

  #keys(): NonNullable<Contents['keys']> {
    if (this.contents.keys) return this.contents.keys;
    const key = (index: number) => toNode(this.graph, this.valueIn(this.contents.collection.cell(index, true)));
    const positions = uniqueSegments(Array.from({ length: this.size }, (_, index) => formatKeySegment(key(index))));
    return (this.contents.keys = { positions, segments: [...positions.keys()] });
  }

  override keyAt(index: number): string {
    return this.kind === 'map' ? (this.#keys().segments[index] as string) : super.keyAt(index);
  }

  override indexOf(key: string): number {
    return this.kind === 'map' ? (this.#keys().positions.get(key) ?? -1) : super.indexOf(key);
  }
}

interface Contents {
  collection: Collection;
  keys?: { segments: string[]; positions: Map<string, number> };
}

const largeContents = new WeakMap<Graph, Map<number, Contents>>();

function contentsOf(graph: Graph, id: number, entity: ClassEntity): Contents | undefined {
  const known = largeContents.get(graph)?.get(id);
  const collection = known ? undefined : Collection.of(graph, id, entity);
  if (!collection) return known;
  const contents = { collection };
  if (collection.size > LARGE) largeContents.set(graph, (largeContents.get(graph) ?? new Map()).set(id, contents));
  return contents;
}

export function toNode(graph: Graph, value: Value, place?: () => MemberLocation): Node {
  if (value === null) return createLeaf(NULL, 'null');
  if (isPrimitive(value)) return primitiveLeaf(value);
  const entity = graph.entity(value);
  if (entity.kind === 'string') return primitiveLeaf(entity.values.at(0) as Primitive);
  const origin = { graph, id: value, place };
  if (entity.kind === 'array') {
    const { lengths, values } = entity;
    if (lengths) return new GridBranch(origin, entity, lengths);
    return values instanceof Packed && values.type === CODE.byte
      ? bytesLeaf(values.bytes)
      : new ArrayBranch(origin, entity);
  }
  if (isEnum(entity)) {
    // The file has an enum's number, and not the names of its values.
    const { type, text } = primitiveLeaf(entity.values.at(0) as Primitive);
    return createLeaf({ ...type, name: getShortTypeName(entity) }, text);
  }
  const contents = contentsOf(graph, value, entity);
  return contents ? new CollectionBranch(origin, entity, contents) : new ObjectBranch(origin, entity);
}
