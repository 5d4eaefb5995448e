// Nodes for plain data with classes or shared objects. Each object has one home, and is a reference everywhere else.
import { getClassName, collectContainers, isContainer, listMembers } from './graph.ts';
import { parseIndex, type Branch, type Node } from './node.ts';
import { plainBlanks, toNode } from './plain.ts';
import { toPath, toPointer, uniqueSegments } from './pointer.ts';
import { keySegment } from './tagged-json.ts';

interface Place {
  holder: object;
  /** Among `membersOf(holder)`. */
  index: number;
}

/** One for each of `listMembers`. An object as a Map's key has no short spelling, so its entry goes by position. */
function stepsOf(container: object): string[] {
  if (!(container instanceof Map)) return Object.keys(container instanceof Set ? [...container] : container);
  const keys = [...container.keys()];
  const byKey = keys.map((key, index) => (key && typeof key === 'object' ? `[${index}]` : keySegment(toNode(key))));
  return [...keys.map((_, index) => `[${index},"key"]`), ...byKey];
}

function remembered<Value>(make: (container: object) => Value): (container: object) => Value {
  const known = new Map<object, Value>();
  return (container) => known.get(container) ?? (known.set(container, make(container)).get(container) as Value);
}

/** Follows the pointers that homes have. */
export function createPointerResolver(root: unknown): (pointer: string) => unknown {
  const byStep = remembered((container) => {
    const members = listMembers(container);
    return new Map(stepsOf(container).map((step, index) => [step, members[index]]));
  });
  return (pointer) => toPath(pointer).reduce((at, step) => (isContainer(at) ? byStep(at).get(step) : undefined), root);
}

function sharedIn(root: object): Map<object, string> {
  const [held, shared] = [new Set([root]), new Map<object, string>()];
  for (const container of collectContainers(root)) {
    for (const member of listMembers(container)) {
      if (!isContainer(member)) continue;
      if (!held.has(member)) held.add(member);
      else if (!shared.has(member)) shared.set(member, String(shared.size));
    }
  }
  return shared;
}

/** Takes entries out of a Map that may grow meanwhile, also after it was empty. */
function oldestFirst<Key, Value>(map: Map<Key, Value>): () => [Key, Value] | undefined {
  const entries = map.entries();
  let taken = 0;
  return () => (taken < map.size ? (taken++, entries.next().value) : undefined);
}

/** The value must not change while its nodes are in use. */
export class Graph {
  readonly shared: ReadonlyMap<object, string>;
  readonly follow: (pointer: string) => unknown;
  readonly #homes = new Map<object, Place | undefined>();
  #references?: Map<unknown, Place[]>;
  readonly #steps = remembered(stepsOf);
  readonly membersOf = remembered(listMembers);
  /** A shared object is the same row of keys wherever it is opened. */
  readonly keysOf = remembered((container) => {
    const keys =
      container instanceof Map
        ? Array.from({ length: container.size }, (_, index) => keySegment(this.child(container, index)))
        : Object.keys(container);
    const positions = uniqueSegments(keys);
    return { positions, segments: [...positions.keys()] };
  });

  /** With `named`, the root's members are a slot's objects, which are always at home. */
  constructor(
    readonly root: object,
    named = false,
  ) {
    this.shared = sharedIn(root);
    this.follow = createPointerResolver(root);
    this.#settle(named);
  }

  /**
   * The nearest place wins, but a list before a field, and that before a Map's key: a sword stays in the bag,
   * whichever hand holds it, so two versions agree on where it lives.
   */
  #settle(named: boolean): void {
    const homes = this.#homes.set(this.root, undefined);
    const [fields, keys]: [Map<object, Place>, Map<object, Place>] = [new Map(), new Map()];
    const [nextField, nextKey] = [oldestFirst(fields), oldestFirst(keys)];
    let visited = 0;
    for (const holder of homes.keys()) {
      const isCollection = Symbol.iterator in holder || (named && holder === this.root);
      listMembers(holder).forEach((member, index) => {
        if (!isContainer(member) || homes.has(member)) return;
        const waiting = holder instanceof Map && index < holder.size ? keys : isCollection ? homes : fields;
        const places = this.shared.has(member) ? waiting : homes;
        if (!places.has(member)) places.set(member, { holder, index });
      });
      visited++;
      for (let entry; visited === homes.size && (entry = nextField() ?? nextKey());) {
        if (!homes.has(entry[0])) homes.set(...entry);
      }
    }
  }

  *#wayHome(object: object): Iterable<Place> {
    for (let place = this.#homes.get(object); place; place = this.#homes.get(place.holder)) yield place;
  }

  homeOf(object: object): string {
    const steps = Array.from(this.#wayHome(object), ({ holder, index }) => this.#steps(holder)[index] as string);
    return toPointer(steps.reverse());
  }

  /** The pointer of each reference to a shared `object`, including its home. */
  listReferences(object: object): string[] {
    this.#references ??= this.#indexReferences();
    const references = this.#references.get(object) ?? [];
    return references.map(
      ({ holder, index }) => this.homeOf(holder) + toPointer([this.#steps(holder)[index] as string]),
    );
  }

  #indexReferences(): Map<unknown, Place[]> {
    const references = new Map<unknown, Place[]>(Array.from(this.shared.keys(), (object) => [object, []]));
    for (const holder of this.#homes.keys()) {
      listMembers(holder).forEach((member, index) => references.get(member)?.push({ holder, index }));
    }
    return references;
  }

  livesIn(object: object, owner: object): boolean {
    return object === owner || [...this.#wayHome(object)].some(({ holder }) => holder === owner);
  }

  node(value: unknown): Node {
    return isContainer(value) ? new GraphBranch(this, value, false) : toNode(value);
  }

  child(holder: object, index: number): Node {
    const value = this.membersOf(holder)[index];
    if (!isContainer(value)) return toNode(value);
    const home = this.#homes.get(value);
    return new GraphBranch(this, value, home?.holder !== holder || home.index !== index);
  }
}

export class GraphBranch implements Branch {
  readonly kind: Branch['kind'];
  readonly typeName: string;
  readonly className: string | undefined;
  readonly sharedId: string | undefined;
  readonly flexible = true;
  readonly #away: boolean;

  constructor(
    readonly graph: Graph,
    readonly plain: object,
    away: boolean,
  ) {
    this.kind = Array.isArray(plain) ? 'list' : plain instanceof Map ? 'map' : plain instanceof Set ? 'set' : 'object';
    this.className = getClassName(plain);
    this.typeName = this.className ?? { list: 'array', map: 'Map', set: 'Set', object: 'object' }[this.kind];
    this.sharedId = graph.shared.get(plain);
    this.#away = away;
  }

  get home(): string | undefined {
    return this.#away ? this.graph.homeOf(this.plain) : undefined;
  }

  get size(): number {
    return this.plain instanceof Map ? this.plain.size : this.graph.membersOf(this.plain).length;
  }

  get #keyed(): boolean {
    return this.kind === 'object' || this.kind === 'map';
  }

  at(index: number): Node {
    return this.graph.child(this.plain, this.kind === 'map' ? this.size + index : index);
  }

  keyAt(index: number): string {
    return this.#keyed ? (this.graph.keysOf(this.plain).segments[index] as string) : String(index);
  }

  indexOf(key: string): number {
    return this.#keyed ? (this.graph.keysOf(this.plain).positions.get(key) ?? -1) : parseIndex(key, this.size);
  }

  blanks(): readonly Node[] {
    return plainBlanks();
  }
}

/** The same value with every home inside it, so that its spelling is whole. It may be a slot. */
export function selfContained(node: Node): Node {
  if (node instanceof GraphBranch) return new Graph(node.plain).node(node.plain);
  if (node.kind === 'leaf' || node.typeName !== 'slot') return node;
  const objects = Array.from({ length: node.size }, (_, index) => [node.keyAt(index), node.at(index)] as const);
  const graphs = objects.flatMap(([name, child]) => (child instanceof GraphBranch ? [[name, child.plain]] : []));
  const named = Object.fromEntries(graphs) as object;
  const root = new Graph(named, true).node(named) as Branch;
  const at = (index: number) => {
    const position = root.indexOf(node.keyAt(index));
    return position < 0 ? node.at(index) : root.at(position);
  };
  return { ...node, at };
}
