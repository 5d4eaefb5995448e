// The records of MS-NRBF, as data. Type names are only ever text: nothing that a file names is built or run.

export const RECORD = {
  header: 0,
  classWithId: 1,
  systemClassWithMembers: 2,
  classWithMembers: 3,
  systemClassWithTypes: 4,
  classWithTypes: 5,
  string: 6,
  array: 7,
  primitive: 8,
  reference: 9,
  null: 10,
  end: 11,
  library: 12,
  fewNulls: 13,
  manyNulls: 14,
  primitiveArray: 15,
  objectArray: 16,
  stringArray: 17,
  methodCall: 21,
  methodReturn: 22,
} as const;

/** The specification's BinaryTypeEnumeration. */
export const KIND = {
  primitive: 0,
  string: 1,
  object: 2,
  systemClass: 3,
  class: 4,
  objectArray: 5,
  stringArray: 6,
  primitiveArray: 7,
} as const;

/** The type that a member or an array's elements are declared with. */
export interface Declared {
  readonly kind: number;
  readonly primitive?: number;
  readonly name?: string;
  readonly library?: string;
}

/** A class's name and members. Records that share their metadata share one of these. */
export interface Shape {
  readonly name: string;
  /** Absent for the system library. */
  readonly library?: string;
  readonly members: readonly string[];
  /** Absent where the writer left them out. */
  readonly types?: readonly Declared[];
}

/** A primitive as its bytes, so that what is not edited is never spelt anew. */
export interface Primitive {
  readonly type: number;
  readonly source: Buffer;
  readonly start: number;
  readonly end: number;
}

/** A number is the id of an entity. */
export type Value = null | number | Primitive;

/** An array of values, or a stand-in for one. */
export interface Values {
  readonly length: number;
  at(index: number): Value | undefined;
  toSpliced(start: number, removed: number, ...added: Value[]): Values;
}

interface Common {
  /** Written where it is first used, as strings and structs are, and not as a record of its own. */
  readonly inline: boolean;
  readonly values: Values;
}

export interface StringEntity extends Common {
  readonly kind: 'string';
}

export interface ClassEntity extends Common {
  readonly kind: 'class';
  readonly shape: Shape;
  /** A remoting message has no class record. These are its bytes around its inline values. */
  readonly gaps?: readonly Buffer[];
}

export interface ArrayEntity extends Common {
  readonly kind: 'array';
  readonly record: number;
  readonly element: Declared;
  /** The specification's BinaryArrayTypeEnumeration. */
  readonly form: number;
  /** Present for an array of several dimensions. */
  readonly lengths?: readonly number[];
  readonly lowerBounds?: readonly number[];
}

/** Whatever has an id. */
export type Entity = StringEntity | ClassEntity | ArrayEntity;

/** No record has this id. Its entity holds the root object or, in a remoting message, the message's values. */
export const TOP = 0;

export function getDeclaredType(entity: ClassEntity | ArrayEntity, index: number): Declared | undefined {
  return entity.kind === 'array' ? entity.element : entity.shape.types?.[index];
}

export function isPrimitive(value: Value | undefined): value is Primitive {
  return typeof value === 'object' && value !== null;
}

/** A plain array of one dimension, in the record that .NET uses for its element type. */
export function createArray(element: Declared, values: Values): ArrayEntity {
  const record = [RECORD.primitiveArray, RECORD.stringArray, RECORD.objectArray][element.kind] ?? RECORD.array;
  return { kind: 'array', inline: false, record, element, form: 0, values };
}
