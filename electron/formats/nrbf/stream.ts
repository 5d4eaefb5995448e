import { withLocation, hasCode, SlotkeeperError } from '../../../shared/errors.ts';
import { MAX_DEPTH, tooDeep } from '../../../shared/limits.ts';
import { msg } from '../../../shared/messages/text.ts';
import { ITEM_BYTES, OBJECT_BYTES, reserveMemory } from '../memory-budget.ts';
import { Cursor } from './cursor.ts';
import { IdTable } from './id-table.ts';
import { readMessage } from './message.ts';
import { CODE } from './primitives.ts';
import { KIND, RECORD, TOP, type ArrayEntity, type Declared, type Entity, type Shape, type Value } from './records.ts';

export const HEADER_LENGTH = 17;
/** Five bytes can stand for two billion nulls, so a file's size does not bound them. */
export const MAX_NULLS = 2 ** 25;
const MOST_DIMENSIONS = 32;
/** Entities with more values than this are decoded once and kept. */
const LARGE = 256;

let streams = 0;

export function hasHeader(source: Buffer, at: number): boolean {
  if (source.length - at < HEADER_LENGTH || source[at] !== RECORD.header) return false;
  const [root, headers, major, minor] = [1, 5, 9, 13].map((offset) => source.readInt32LE(at + offset));
  const message =
    source[at + HEADER_LENGTH] === RECORD.methodCall || source[at + HEADER_LENGTH] === RECORD.methodReturn;
  return major === 1 && minor === 0 && (message || (root !== 0 && headers === -1) || root === 1);
}

/**
 * One call of `Serialize`, from its header to its end record. Making it checks every record and notes where each
 * entity lies; after that, entities are decoded when they are asked for.
 */
export class Stream {
  /** Tells this stream's ids from those of the others in a slot. */
  readonly serial = streams++;
  readonly bytes: Buffer;
  readonly libraries = new Map<number, string>();
  /** The first instance of each class. */
  readonly examples = new Map<string, number>();
  /** Records that nothing refers to. */
  readonly orphans: number[];
  /** How many places hold each id. */
  readonly uses = new IdTable();
  highestId = 0;

  readonly #cursor: Cursor;
  readonly #starts = new IdTable();
  /** Negated for an inline entity. */
  readonly #ends = new IdTable();
  readonly #classes = new Map<number, { shape: Shape; valuesAt: number }>();
  readonly #kept = new Map<number, Entity>();
  #checked = false;
  #missing = 0;
  #untyped?: string;

  constructor(
    source: Buffer,
    readonly start: number,
    public nullsLeft: number,
  ) {
    this.#cursor = new Cursor(source, start + HEADER_LENGTH);
    try {
      this.orphans = this.#check(source.readInt32LE(start + 1)).filter((id) => this.uses.get(id) === 0);
    } catch (error) {
      throw this.#untyped && hasCode(error, 'malformed') ? withoutTypes(this.#untyped, error) : error;
    }
    this.bytes = source.subarray(start, this.#cursor.offset);
    this.#checked = true;
  }

  entity(id: number): Entity {
    const kept = this.#kept.get(id);
    if (kept) return kept;
    this.#cursor.offset = this.#starts.get(id);
    const record = this.#cursor.byte();
    return this.#body(record, this.#cursor.int(), this.isInline(id), 0);
  }

  isInline(id: number): boolean {
    return this.#ends.get(id) < 0;
  }

  #check(root: number): number[] {
    const cursor = this.#cursor;
    const records: number[] = [];
    if (root) this.#use(root);
    for (let record = this.#nextRecord(); record !== RECORD.end; record = this.#nextRecord()) {
      const message = record === RECORD.methodCall || record === RECORD.methodReturn;
      if (message && records.length === 0 && !this.#kept.has(TOP))
        this.#kept.set(TOP, readMessage(cursor, record, root));
      else records.push(this.#define(record, 0));
    }
    if (this.#missing > 0) cursor.fail(msg('it refers to an object that it lacks'));
    if (!this.#kept.has(TOP)) {
      this.#kept.set(TOP, { kind: 'class', inline: false, shape: { name: '', members: [''] }, values: [root] });
    }
    return records;
  }

  #nextRecord(): number {
    for (;;) {
      const record = this.#cursor.byte();
      if (record !== RECORD.library) return record;
      const id = this.#cursor.int();
      const name = this.#cursor.text();
      if (this.#checked) continue;
      if ((this.libraries.get(id) ?? name) !== name)
        this.#cursor.fail(msg('{found} is no valid library id here', { found: id }));
      this.libraries.set(id, name);
      this.highestId = Math.max(this.highestId, id);
    }
  }

  #use(id: number): number {
    if (this.#checked) return id;
    const uses = this.uses.get(id);
    if (uses === 0 && this.#starts.get(id) === 0) this.#missing++;
    this.uses.set(id, uses + 1);
    return id;
  }

  /** Reads past an entity's record, and returns its id. */
  #define(record: number, depth: number): number {
    const cursor = this.#cursor;
    const start = cursor.offset - 1;
    const array = record >= RECORD.primitiveArray && record <= RECORD.stringArray;
    if (!array && (record < RECORD.classWithId || record > RECORD.array)) {
      cursor.fail(msg('{found} is no valid record type here', { found: record }));
    }
    const id = cursor.int();
    if (this.#checked) {
      cursor.offset = Math.abs(this.#ends.get(id));
      return id;
    }
    if (depth > MAX_DEPTH) throw tooDeep();
    if (id === TOP || this.#starts.get(id)) cursor.fail(msg('{found} is no valid object id here', { found: id }));
    if (this.uses.get(id)) this.#missing--;
    this.#starts.set(id, start);
    this.highestId = Math.max(this.highestId, Math.abs(id));
    const entity = this.#body(record, id, depth > 0, depth);
    this.#ends.set(id, depth > 0 ? -cursor.offset : cursor.offset);
    if (entity.values.length > LARGE) this.#kept.set(id, entity);
    return id;
  }

  #body(record: number, id: number, inline: boolean, depth: number): Entity {
    if (record === RECORD.string) return { kind: 'string', inline, values: [this.#cursor.primitive(CODE.text)] };
    if (record > RECORD.string) return this.#array(record, inline, depth);
    const shape = this.#shape(record, id);
    const values = this.#values(shape.members.length, shape.types, depth);
    return { kind: 'class', inline, shape, values };
  }

  #shape(record: number, id: number): Shape {
    const cursor = this.#cursor;
    if (record === RECORD.classWithId) {
      const model = cursor.int();
      return this.#classes.get(model)?.shape ?? cursor.fail(msg('{found} is no valid class id here', { found: model }));
    }
    const known = this.#classes.get(id);
    if (known) {
      cursor.offset = known.valuesAt;
      return known.shape;
    }
    const name = cursor.text();
    const members = cursor.several(() => cursor.text());
    const typed = record >= RECORD.systemClassWithTypes;
    const types = typed ? members.map(() => cursor.byte()).map((kind) => this.#declared(kind)) : undefined;
    const library =
      record === RECORD.classWithMembers || record === RECORD.classWithTypes ? this.#library() : undefined;
    reserveMemory((2 + members.length) * OBJECT_BYTES);
    const shape = { name, library, members, types };
    if (!typed) this.#untyped ??= name;
    if (!this.examples.has(name)) this.examples.set(name, id);
    this.#classes.set(id, { shape, valuesAt: cursor.offset });
    return shape;
  }

  #library(): string {
    const id = this.#cursor.int();
    return this.libraries.get(id) ?? this.#cursor.fail(msg('{found} is no valid library id here', { found: id }));
  }

  #declared(kind: number): Declared {
    const cursor = this.#cursor;
    if (kind === KIND.primitive || kind === KIND.primitiveArray) return { kind, primitive: cursor.primitiveType() };
    if (kind === KIND.systemClass) return { kind, name: cursor.text() };
    if (kind === KIND.class) return { kind, name: cursor.text(), library: this.#library() };
    return kind < KIND.primitiveArray
      ? { kind }
      : cursor.fail(msg('{found} is no valid member type here', { found: kind }));
  }

  #array(record: number, inline: boolean, depth: number): ArrayEntity {
    const cursor = this.#cursor;
    const general = record === RECORD.array;
    const form = general ? cursor.byte() : 0;
    if (form > 5) cursor.fail(msg('{found} is no valid array type here', { found: form }));
    const lengths = general ? cursor.several(() => cursor.count()) : [cursor.count()];
    const rank = lengths.length;
    if (rank < 1 || rank > MOST_DIMENSIONS)
      cursor.fail(msg('{found} is no valid number of dimensions here', { found: rank }));
    const lowerBounds = form >= 3 ? lengths.map(() => cursor.int()) : undefined;
    const fixedKind =
      record === RECORD.objectArray ? KIND.object : record === RECORD.stringArray ? KIND.string : KIND.primitive;
    const element = this.#declared(general ? cursor.byte() : fixedKind);
    const length = lengths.reduce((product, side) => product * side);
    const values =
      element.kind === KIND.primitive
        ? cursor.primitives(element.primitive as number, length)
        : this.#values(length, undefined, depth);
    if (values.length !== length) cursor.fail(msg('{found} is no valid length here', { found: length }));
    return {
      kind: 'array',
      inline,
      record,
      element,
      form,
      lengths: rank > 1 ? lengths : undefined,
      lowerBounds,
      values,
    };
  }

  #values(length: number, types: readonly Declared[] | undefined, depth: number): Value[] {
    const cursor = this.#cursor;
    if (length > LARGE) reserveMemory(length * ITEM_BYTES);
    const values: Value[] = [];
    while (values.length < length) {
      const declared = types?.[values.length];
      if (declared?.kind === KIND.primitive) {
        values.push(cursor.primitive(declared.primitive as number));
        continue;
      }
      const record = this.#nextRecord();
      if (record === RECORD.reference) values.push(this.#use(cursor.int()));
      else if (record === RECORD.null) values.push(null);
      else if (record === RECORD.primitive) values.push(cursor.primitive(cursor.primitiveType()));
      else if (record !== RECORD.fewNulls && record !== RECORD.manyNulls)
        values.push(this.#use(this.#define(record, depth + 1)));
      else {
        const count = record === RECORD.fewNulls ? cursor.byte() : cursor.count();
        const covered = types?.slice(values.length, values.length + count);
        if (count > length - values.length || covered?.some(({ kind }) => kind === KIND.primitive)) {
          cursor.fail(msg('{found} is no valid number of nulls here', { found: count }));
        }
        if (!this.#checked && (this.nullsLeft -= count) < 0) throw tooManyNulls();
        for (let index = 0; index < count; index++) values.push(null);
      }
    }
    return values;
  }
}

function tooManyNulls(): SlotkeeperError {
  return new SlotkeeperError(
    'too-large',
    msg('The arrays hold more empty places than the limit of {mostNulls}.', { mostNulls: MAX_NULLS }),
  );
}

function withoutTypes(className: string, cause: unknown): SlotkeeperError {
  const text = msg(
    "The game saved this class without its members' types (TypesWhenNeeded), so only the game can tell its values apart.",
  );
  return withLocation(className, new SlotkeeperError('untyped', text, { cause }));
}
