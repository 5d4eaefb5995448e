import { Packed } from './primitives.ts';
import type { Entity, Value, Values } from './records.ts';
import type { Stream } from './stream.ts';

/** A stream's entities with the edits laid over them. Only a fresh fork is ever changed. */
export class Graph {
  readonly #changed: Map<number, Entity>;
  readonly #uses: Map<number, number>;
  #highestId: number;

  constructor(
    readonly stream: Stream,
    base?: Graph,
  ) {
    this.#changed = new Map(base && base.#changed);
    this.#uses = new Map(base && base.#uses);
    this.#highestId = base ? base.#highestId : stream.highestId;
  }

  get edited(): boolean {
    return this.#changed.size > 0;
  }

  get highestId(): number {
    return this.#highestId;
  }

  fork(): Graph {
    return new Graph(this.stream, this);
  }

  entity(id: number): Entity {
    return this.#changed.get(id) ?? this.stream.entity(id);
  }

  isInline(id: number): boolean {
    return this.#changed.get(id)?.inline ?? this.stream.isInline(id);
  }

  /** May count places that an edit has cut off, and so errs towards shared. */
  isShared(id: number): boolean {
    return (this.#uses.get(id) ?? this.stream.uses.get(id)) > 1;
  }

  #count(value: Value | undefined, change: number): void {
    if (typeof value === 'number')
      this.#uses.set(value, (this.#uses.get(value) ?? this.stream.uses.get(value)) + change);
  }

  /** .NET gives negative ids to structs, which nothing else can refer to. */
  newId({ kind, inline }: Entity): number {
    return ++this.#highestId * (kind === 'class' && inline ? -1 : 1);
  }

  add(entity: Entity, id = this.newId(entity)): number {
    this.#changed.set(id, entity);
    for (const link of listLinks(entity.values)) this.#count(link, 1);
    return id;
  }

  /** For an entity that keeps the links that it had. */
  replace(id: number, entity: Entity): void {
    this.#changed.set(id, entity);
  }

  splice(id: number, index: number, removed: 0 | 1, ...added: Value[]): void {
    const entity = this.entity(id);
    if (removed) this.#count(entity.values.at(index), -1);
    for (const value of added) this.#count(value, 1);
    this.replace(id, { ...entity, values: entity.values.toSpliced(index, removed, ...added) });
  }
}

/** The ids among these values. */
export function listLinks(values: Values): number[] {
  return values instanceof Packed ? [] : (values as Value[]).filter((value) => typeof value === 'number');
}
