import { createDamagedError, type PackedFile } from './file.ts';
import type { PackedField, Struct } from './layout.ts';

const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const AT = Symbol('at');

/** A row or an array as an ordinary value that may be changed. */
export type Plain<T> = T extends object ? { -readonly [K in keyof T]: Plain<T[K]> } : T;

/** Copies a row, or one of its arrays, out of the table. Spreading a row copies nothing: its fields are getters. */
export function toPlain<T>(view: T): Plain<T> {
  return copy(view, (value) => value) as Plain<T>;
}

function copy(value: unknown, spellBigint: (value: bigint) => unknown): unknown {
  if (typeof value === 'bigint') return spellBigint(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return Array.from(value, (item) => copy(item, spellBigint));
  const entries = [];
  for (const name in value) entries.push([name, copy(value[name as keyof object], spellBigint)]);
  return Object.fromEntries(entries);
}

function toJSON(this: object): unknown {
  return copy(this, (value) => ({ $bigint: String(value) }));
}

const printing: PropertyDescriptorMap = {
  toJSON: { value: toJSON, configurable: true },
  toString: {
    configurable: true,
    value(this: object) {
      return JSON.stringify(toJSON.call(this));
    },
  },
  [INSPECT]: {
    configurable: true,
    value(this: object) {
      return toPlain(this);
    },
  },
};

type View = { [AT]: number };
export type ViewClass = new (at: number) => object;

/** A class whose instances hold only their place in the file, with a getter for each field. */
export function viewClass(file: PackedFile, struct: Struct): ViewClass {
  class Row {
    declare [AT]: number;
    constructor(at: number) {
      this[AT] = at;
    }
  }
  Object.defineProperties(Row.prototype, printing);
  for (const field of struct.fields) {
    Object.defineProperty(Row.prototype, field.name, { get: getter(file, field), enumerable: true });
  }
  return Row;
}

type Getter = (this: View) => unknown;

/** Each kind has a function of its own, so that the engine can inline it to a single load. */
function getter(file: PackedFile, field: PackedField): Getter {
  const { view } = file;
  const { type, offset, size, nullBit } = field;
  if (nullBit !== undefined) {
    const read = getter(file, { ...field, nullBit: undefined });
    const byte = nullBit >> 3;
    const mask = 1 << (nullBit & 7);
    return function () {
      return view.getUint8(this[AT] + byte) & mask ? null : read.call(this);
    };
  }
  switch (type) {
    case 'int':
      return function () {
        return readInt(view, this[AT] + offset, size);
      };
    case 'float':
      return function () {
        return view.getFloat64(this[AT] + offset, true);
      };
    case 'int64':
      return function () {
        return view.getBigInt64(this[AT] + offset, true);
      };
    case 'bool':
      return function () {
        return view.getUint8(this[AT] + offset) !== 0;
      };
    case 'string':
      return function () {
        return file.string(readInt(view, this[AT] + offset, size));
      };
    default:
      return arrayGetter(file, field);
  }
}

export function readInt(view: DataView, at: number, size: number): number {
  return size === 4 ? view.getInt32(at, true) : size === 2 ? view.getInt16(at, true) : view.getInt8(at);
}

function arrayGetter(file: PackedFile, { type, offset, item }: PackedField): Getter {
  const { view } = file;
  const { arraysAt, indexAt } = file.header;
  const Item = viewClass(file, item!);
  const read =
    type === 'records' ? (at: number) => new Item(at) : (at: number) => (new Item(at) as { '': unknown })[''];
  return function () {
    const first = arraysAt + view.getUint32(this[AT] + offset, true) + 4;
    if (first > indexAt) throw createDamagedError();
    const length = view.getUint32(first - 4, true);
    if (first + length * item!.size > indexAt) throw createDamagedError();
    return new Proxy(emptyArray, new ArrayTraps(first, length, item!.size, read));
  };
}

/** Behind every array view, so that `Array.isArray` and the methods of arrays accept it. */
const emptyArray = Object.defineProperties<unknown[]>([], { toJSON: printing.toJSON!, [INSPECT]: printing[INSPECT]! });

class ArrayTraps implements ProxyHandler<unknown[]> {
  constructor(
    private readonly first: number,
    private readonly length: number,
    private readonly itemSize: number,
    private readonly read: (at: number) => unknown,
  ) {}

  get(target: unknown[], name: string | symbol): unknown {
    if (name === 'length') return this.length;
    if (name === Symbol.iterator) return () => this.items();
    return this.isItem(name) ? this.item(Number(name)) : Reflect.get(target, name);
  }

  has(target: unknown[], name: string | symbol): boolean {
    return this.isItem(name) || name in target;
  }

  ownKeys(): string[] {
    return [...Array.from({ length: this.length }, (_, index) => String(index)), 'length'];
  }

  getOwnPropertyDescriptor(_: unknown[], name: string | symbol): PropertyDescriptor | undefined {
    if (name === 'length') return { value: this.length, writable: true };
    return this.isItem(name) ? { value: this.item(Number(name)), enumerable: true, configurable: true } : undefined;
  }

  set = refuse;
  defineProperty = refuse;
  deleteProperty = refuse;
  preventExtensions = refuse;
  setPrototypeOf = refuse;

  private isItem(name: string | symbol): boolean {
    if (typeof name !== 'string') return false;
    const index = Number(name) >>> 0;
    return index < this.length && String(index) === name;
  }

  private item(index: number): unknown {
    return this.read(this.first + index * this.itemSize);
  }

  private *items(): Iterator<unknown> {
    for (let index = 0; index < this.length; index++) yield this.item(index);
  }
}

function refuse(): never {
  throw new TypeError('The arrays of a packed table are read-only. Copy one with toPlain() to change it.');
}
