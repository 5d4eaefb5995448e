// Writes a graph in .NET's own order, each object after those that were referred to before it. What no edit touched
// comes out as it was, and what an edit cut off is left out.
import { MAX_BYTES, MAX_DEPTH, tooDeep, tooLarge } from '../../../shared/limits.ts';
import type { Graph } from './graph.ts';
import { IdTable } from './id-table.ts';
import { Packed, withLength } from './primitives.ts';
import {
  getDeclaredType,
  KIND,
  RECORD,
  TOP,
  type ArrayEntity,
  type ClassEntity,
  type Declared,
  type Entity,
  type Primitive,
  type Shape,
  type Value,
} from './records.ts';
import { HEADER_LENGTH } from './stream.ts';

class Output {
  #bytes: Buffer;
  #length = 0;

  constructor(expected: number) {
    this.#bytes = Buffer.alloc(expected + 1024);
  }

  get written(): Buffer {
    return this.#bytes.subarray(0, this.#length);
  }

  #reserve(length: number): number {
    const at = this.#length;
    this.#length += length;
    if (this.#length > MAX_BYTES) throw tooLarge();
    if (this.#length > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], Math.ceil(this.#length * 1.25));
    return at;
  }

  byte(value: number): void {
    const at = this.#reserve(1);
    this.#bytes[at] = value;
  }

  int(value: number): void {
    const at = this.#reserve(4);
    this.#bytes.writeInt32LE(value, at);
  }

  copy(source: Buffer, start = 0, end = source.length): void {
    let at = this.#reserve(end - start);
    // A call into Node costs more than a loop over a few bytes.
    if (end - start > 64) source.copy(this.#bytes, at, start, end);
    else while (start < end) this.#bytes[at++] = source[start++] as number;
  }

  primitive({ source, start, end }: Primitive): void {
    this.copy(source, start, end);
  }
}

class Writer {
  readonly #out: Output;
  readonly #queue: number[] = [];
  /** 1 for ids that are queued or written. */
  readonly #met = new IdTable();
  readonly #shapes = new Map<Shape, number>();
  readonly #libraryIds: Map<string, number>;
  readonly #librariesWritten = new Set<string>();
  #highestId: number;

  constructor(readonly graph: Graph) {
    this.#out = new Output(graph.stream.bytes.length);
    this.#libraryIds = new Map([...graph.stream.libraries].map(([id, name]) => [name, id]));
    this.#highestId = graph.highestId;
  }

  write(): Buffer {
    const { graph } = this;
    const out = this.#out;
    const { values, gaps = [] } = graph.entity(TOP) as ClassEntity;
    const last = values.at(-1);
    const root = typeof last === 'number' ? last : 0;
    out.byte(RECORD.header);
    out.int(root);
    out.copy(graph.stream.bytes, 5, HEADER_LENGTH);
    gaps.forEach((gap, index) => {
      if (index > 0) out.primitive(values.at(index - 1) as Primitive);
      out.copy(gap);
    });
    for (const id of root ? [root, ...graph.stream.orphans] : graph.stream.orphans) this.#enqueue(id);
    for (const id of this.#queue) this.#entity(id, graph.entity(id), 0);
    out.byte(RECORD.end);
    return out.written;
  }

  #enqueue(id: number): void {
    this.#met.set(id, 1);
    this.#queue.push(id);
  }

  #entity(id: number, entity: Entity, depth: number): void {
    if (depth > MAX_DEPTH) throw tooDeep();
    if (entity.kind === 'string') {
      this.#begin(RECORD.string, id);
      this.#out.primitive(entity.values.at(0) as Primitive);
      return;
    }
    if (entity.kind === 'class') this.#classHead(id, entity.shape);
    else this.#arrayHead(id, entity);
    if (entity.values instanceof Packed) this.#out.copy(entity.values.bytes);
    else this.#values(entity, depth);
  }

  #begin(record: number, id: number): void {
    this.#out.byte(record);
    this.#out.int(id);
  }

  #library(name: string | undefined): void {
    if (name === undefined || this.#librariesWritten.has(name)) return;
    this.#librariesWritten.add(name);
    if (!this.#libraryIds.has(name)) this.#libraryIds.set(name, ++this.#highestId);
    this.#begin(RECORD.library, this.#libraryIds.get(name) as number);
    this.#out.copy(withLength(name));
  }

  #details({ primitive, name, library }: Declared): void {
    if (primitive !== undefined) this.#out.byte(primitive);
    if (name !== undefined) this.#out.copy(withLength(name));
    if (library !== undefined) this.#out.int(this.#libraryIds.get(library) as number);
  }

  #classHead(id: number, shape: Shape): void {
    const out = this.#out;
    const model = this.#shapes.get(shape);
    if (model !== undefined) {
      this.#begin(RECORD.classWithId, id);
      out.int(model);
      return;
    }
    this.#shapes.set(shape, id);
    const { name, library, members, types } = shape;
    this.#library(library);
    for (const type of types ?? []) this.#library(type.library);
    const system = types ? RECORD.systemClassWithTypes : RECORD.systemClassWithMembers;
    this.#begin(library === undefined ? system : system + 1, id);
    out.copy(withLength(name));
    out.int(members.length);
    for (const member of members) out.copy(withLength(member));
    for (const type of types ?? []) out.byte(type.kind);
    for (const type of types ?? []) this.#details(type);
    if (library !== undefined) out.int(this.#libraryIds.get(library) as number);
  }

  #arrayHead(
    id: number,
    { record, element, form, values, lengths = [values.length], lowerBounds = [] }: ArrayEntity,
  ): void {
    const out = this.#out;
    this.#library(element.library);
    this.#begin(record, id);
    if (record === RECORD.array) {
      out.byte(form);
      for (const number of [lengths.length, ...lengths, ...lowerBounds]) out.int(number);
      out.byte(element.kind);
    } else out.int(values.length);
    this.#details(element);
  }

  #values(entity: ClassEntity | ArrayEntity, depth: number): void {
    const out = this.#out;
    const values = entity.values as Value[];
    // .NET misplaces what follows a run of nulls in an array of several dimensions.
    const runs = entity.kind === 'array' && !entity.lengths;
    for (let index = 0; index < values.length; index++) {
      const value = values[index] as Value;
      if (value === null) {
        const first = index;
        while (runs && values[index + 1] === null) index++;
        this.#nulls(index - first + 1);
      } else if (typeof value === 'number') this.#link(value, depth);
      else {
        if (getDeclaredType(entity, index)?.kind !== KIND.primitive) {
          out.byte(RECORD.primitive);
          out.byte(value.type);
        }
        out.primitive(value);
      }
    }
  }

  #nulls(count: number): void {
    if (count > 255) return this.#begin(RECORD.manyNulls, count);
    this.#out.byte(count === 1 ? RECORD.null : RECORD.fewNulls);
    if (count > 1) this.#out.byte(count);
  }

  #link(id: number, depth: number): void {
    if (!this.#met.get(id)) {
      if (this.graph.isInline(id)) {
        this.#met.set(id, 1);
        return this.#entity(id, this.graph.entity(id), depth + 1);
      }
      this.#enqueue(id);
    }
    this.#begin(RECORD.reference, id);
  }
}

export function writeGraph(graph: Graph): Buffer {
  return new Writer(graph).write();
}
