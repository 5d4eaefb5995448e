// .NET's collections are saved as their private fields. This finds the items among them.
import type { Graph } from './graph.ts';
import { memberName, typeArguments } from './names.ts';
import { CODE, parsePrimitive } from './primitives.ts';
import {
  createArray,
  isPrimitive,
  KIND,
  type ArrayEntity,
  type ClassEntity,
  type Declared,
  type Primitive,
  type Shape,
  type Value,
} from './records.ts';

interface CollectionLayout {
  kind: 'list' | 'set' | 'map';
  /** Without this, a class that has exactly these members counts too: a game's own subclass. */
  className?: RegExp;
  /** The members that hold arrays: of items, of key-value pairs, or of keys and of values. */
  columns: string[];
  /** Where this is given, the arrays may be longer. */
  count?: string;
  /** An empty collection is saved with 0 here and without its array. */
  capacity?: string;
  others: string[];
  /** The game looks keys up by their order, which only its own comparer knows. */
  fixed?: boolean;
}

const SORTED = { columns: ['Items'], count: 'Count', others: ['Comparer', 'Version'] };
const LAYOUTS: readonly CollectionLayout[] = [
  { kind: 'list', columns: ['_items'], count: '_size', others: ['_version'] },
  { kind: 'list', columns: ['_array'], count: '_size', others: ['_version'] },
  { kind: 'list', columns: ['_array'], count: '_size', others: ['_head', '_tail', '_version'] },
  { kind: 'list', className: /^System.*\.LinkedList`/, columns: ['Data'], count: 'Count', others: ['Version'] },
  { kind: 'set', columns: ['Elements'], capacity: 'Capacity', others: ['Version', 'Comparer'] },
  { kind: 'set', className: /^System.*\.SortedSet`/, ...SORTED },
  { kind: 'map', className: /^System.*\.TreeSet`/, ...SORTED },
  { kind: 'map', columns: ['KeyValuePairs'], capacity: 'HashSize', others: ['Version', 'Comparer'] },
  {
    kind: 'map',
    columns: ['Keys', 'Values'],
    others: ['LoadFactor', 'Version', 'Comparer', 'HashCodeProvider', 'HashSize'],
  },
  {
    kind: 'map',
    columns: ['keys', 'values'],
    count: '_size',
    others: ['version', 'comparer', 'keyList', 'valueList'],
    fixed: true,
  },
];

const PAIR = 'System.Collections.Generic.KeyValuePair`2';
const SMALLEST_CAPACITY = 3;

const matches = new WeakMap<Shape, { layout?: CollectionLayout; names: string[] }>();

function match(shape: Shape): { layout?: CollectionLayout; names: string[] } {
  const known = matches.get(shape);
  if (known) return known;
  const names = shape.members.map(memberName);
  const layout = LAYOUTS.find(({ className, columns, count, capacity, others }) => {
    const needed = [...others, ...[count, capacity].filter((name) => name !== undefined)];
    const arrayOptional = className ?? capacity;
    return (
      (className?.test(shape.name) ?? true) &&
      [...needed, ...(arrayOptional ? [] : columns)].every((name) => names.includes(name)) &&
      names.every((name) => needed.includes(name) || columns.includes(name))
    );
  });
  matches.set(shape, { layout, names });
  return { layout, names };
}

/** Where a value is held. */
export interface Cell {
  holder: number;
  index: number;
}

export class Collection {
  readonly #entity: ClassEntity;
  readonly #names: string[];
  /** The ids of the arrays. Empty where the collection was saved without. */
  readonly columns: number[];
  readonly size: number;
  readonly #capacity: number;
  /** A queue's items start here and wrap around. */
  readonly #head: number;

  /** Undefined for any other object, and for a collection whose fields disagree, which is then shown as they are. */
  static of(graph: Graph, id: number, entity: ClassEntity): Collection | undefined {
    const inner = entity.shape.name.startsWith('System.Collections.Generic.SortedDictionary`') && entity.values.at(0);
    const holder = typeof inner === 'number' ? graph.entity(inner) : entity;
    const layout = holder.kind === 'class' && match(holder.shape).layout;
    const collection = layout && new Collection(graph, inner ? (inner as number) : id, holder, layout);
    return collection && collection.#isSound() ? collection : undefined;
  }

  private constructor(
    readonly graph: Graph,
    readonly id: number,
    entity: ClassEntity,
    readonly layout: CollectionLayout,
  ) {
    this.#entity = entity;
    this.#names = match(entity.shape).names;
    this.columns = layout.columns.map((name) => this.#member(name)).filter((value) => typeof value === 'number');
    this.#capacity = this.columns[0] ? graph.entity(this.columns[0]).values.length : 0;
    this.size = layout.count ? this.#integer(layout.count) : this.#capacity;
    this.#head = this.#names.includes('_head') ? this.#integer('_head') : 0;
  }

  #member(name: string): Value | undefined {
    return this.#names.includes(name) ? this.#entity.values.at(this.#names.indexOf(name)) : undefined;
  }

  #integer(name: string): number {
    const value = this.#member(name);
    return isPrimitive(value) && value.type === CODE.int ? value.source.readInt32LE(value.start) : -1;
  }

  #isSound(): boolean {
    const { graph, layout, columns, size } = this;
    const counters = [layout.count, layout.capacity, '_head', '_tail'].filter((name) => name !== undefined);
    if (counters.some((name) => this.#names.includes(name) && this.#integer(name) < 0)) return false;
    if (size > this.#capacity || columns.length !== layout.columns.filter((name) => this.#names.includes(name)).length)
      return false;
    const arrays = columns.map((id) => graph.entity(id));
    if (arrays.some((array) => array.kind !== 'array' || array.lengths || array.values.length !== this.#capacity))
      return false;
    for (let index = 0; this.holdsPairs && index < size; index++) {
      const id = arrays[0]?.values.at(index);
      const pair = typeof id === 'number' && graph.entity(id);
      if (!pair || pair.kind !== 'class' || pair.values.length !== 2 || pair.shape.members[0] !== 'key') return false;
    }
    return true;
  }

  get holdsPairs(): boolean {
    return this.layout.kind === 'map' && this.layout.columns.length === 1;
  }

  /** Whether keys are told apart by a comparer other than the default, which usually ignores letter case. */
  get hasOwnComparer(): boolean {
    const id = this.#member('Comparer');
    const comparer = typeof id === 'number' && this.graph.entity(id);
    return Boolean(
      comparer && comparer.kind === 'class' && !comparer.shape.name.startsWith('System.Collections.Generic.'),
    );
  }

  /** The type of the first array's elements, also where there is no array yet. */
  get element(): Declared | undefined {
    if (this.columns[0]) return (this.graph.entity(this.columns[0]) as ArrayEntity).element;
    const { name } = this.#entity.shape;
    if (!name.startsWith('System.') || !name.includes('[[')) return undefined;
    if (this.layout.capacity && this.holdsPairs)
      return { kind: KIND.systemClass, name: PAIR + name.slice(name.indexOf('[[')) };
    return typeArguments(name)[0];
  }

  /** The class of a new key-value pair. */
  get pairShape(): Shape | undefined {
    if (this.size > 0) return (this.graph.entity(this.cell(0).holder) as ClassEntity).shape;
    const name = this.element?.name ?? '';
    const types = typeArguments(name);
    return types.length === 2 ? { name, members: ['key', 'value'], types } : undefined;
  }

  /** An item or a map's value or, with `key`, a map's key. */
  cell(position: number, key = false): Cell {
    const holder = this.columns.at(key ? 0 : -1) as number;
    const index = (this.#head + position) % this.#capacity;
    return this.holdsPairs
      ? { holder: this.graph.entity(holder).values.at(index) as number, index: key ? 0 : 1 }
      : { holder, index };
  }

  /** Removes the item at `position` or, given a value for each column, inserts one. `graph` is a fork of this one. */
  splice(graph: Graph, position: number, added?: Value[]): void {
    const { count, capacity, columns } = this.layout;
    const set = (name: string, value: Value) => graph.splice(this.id, this.#names.indexOf(name), 1, value);
    const setInteger = (name: string, value: number) =>
      set(name, parsePrimitive(this.#member(name) as Primitive, String(value)));
    columns.forEach((name, column) => {
      let id = this.columns[column] ?? this.#addColumn(graph, name);
      // Every empty List<T> shares one empty array.
      if (graph.isShared(id)) set(name, (id = graph.add(graph.entity(id))));
      if (this.#head > 0) unwrap(graph, id, this.#head);
      if (added) graph.splice(id, position, 0, added[column] as Value);
      else graph.splice(id, position, 1);
    });
    const change = added ? 1 : -1;
    if (count) setInteger(count, this.size + change);
    if (capacity && this.#integer(capacity) === 0) setInteger(capacity, SMALLEST_CAPACITY);
    if (this.#names.includes('_head')) {
      setInteger('_head', 0);
      setInteger('_tail', this.size === this.#capacity ? 0 : this.size + change);
    }
  }

  #addColumn(graph: Graph, name: string): number {
    const id = graph.add(createArray(this.element as Declared, []));
    const { shape, values } = this.#entity;
    const members = [...shape.members, name];
    const types = shape.types && [...shape.types, { kind: KIND.object }];
    graph.replace(this.id, { ...this.#entity, shape: { ...shape, members, types } });
    graph.splice(this.id, values.length, 0, id);
    return id;
  }
}

/** Turns an array so that it starts at `head`. */
function unwrap(graph: Graph, id: number, head: number): void {
  const array = graph.entity(id);
  const { length } = array.values;
  graph.replace(id, {
    ...array,
    values: Array.from({ length }, (_, index) => array.values.at((head + index) % length) as Value),
  });
}
