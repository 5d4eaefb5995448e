// Godot's types by their ids, and how each is written after its header.
import { msg } from '../../../shared/messages/text.ts';
import { invalidValue, createLeaf, NULL, numberText, STRING } from '../../../shared/values/leaf.ts';
import {
  createBlobCodec,
  createBooleanCodec,
  createFloatCodec,
  int32Bytes,
  createIntegerCodec,
  createOpaqueCodec,
  createScalarCodec,
  createTextCodec,
  utf8,
  type Codec,
} from '../binary/codec.ts';
import { createListCodec } from '../binary/containers.ts';
import type { Reader } from '../binary/reader.ts';
import { createRecordCodec, createTupleCodec } from '../binary/records.ts';
import { cannotHold } from '../branch.ts';

export function skipString(reader: Reader): void {
  const length = reader.int32();
  reader.skip(length);
  reader.skip(-length & 3);
}

function readString(reader: Reader): string {
  const length = reader.int32();
  const text = reader.text(length);
  reader.skip(-length & 3);
  return text.endsWith('\0') ? text.slice(0, -1) : text;
}

function writeString(text: string, ending = ''): Buffer {
  if (text.includes('\0')) throw invalidValue(msg('Godot ends a text at a zero character.'));
  const bytes = utf8(text + ending);
  return Buffer.concat([int32Bytes(bytes.length), bytes, Buffer.alloc(-bytes.length & 3)]);
}

const stringOf = (name: string, ending?: string) =>
  createTextCodec({ ...STRING, name }, readString, (text) => writeString(text, ending), skipString);

const nodePath = createTextCodec(
  { ...STRING, name: 'NodePath' },
  (reader) => {
    const [names, subnames, flags] = [reader.int32() & 0x7fffffff, reader.int32(), reader.int32()];
    let path = flags & 1 ? '/' : '';
    for (let index = 0; index < names + subnames + (flags & 2 ? 1 : 0); index++)
      path += (index >= names ? ':' : index ? '/' : '') + readString(reader);
    return path;
  },
  (path) => {
    const [nodes = '', ...subnames] = path.split(':');
    const names = nodes === '' || nodes === '/' ? [] : nodes.replace(/^\//, '').split('/');
    const head = [names.length | (1 << 31), subnames.length, Number(nodes.startsWith('/'))].map(int32Bytes);
    return Buffer.concat([...head, ...[...names, ...subnames].map((name) => writeString(name))]);
  },
);

const nothing = (name: string): Codec => ({
  blank: Buffer.alloc(0),
  skip() {},
  read: () => createLeaf(name === 'null' ? NULL : { ...NULL, name }, 'null'),
  write(value) {
    if (value.kind !== 'leaf' || value.type.input !== 'none') throw cannotHold(value);
    return Buffer.alloc(0);
  },
});

export const [int32, int64] = [createIntegerCodec('int32', 4, true), createIntegerCodec('int', 8, true)];
const [single, double] = [createFloatCodec('float32', 4), createFloatCodec('float', 8)];
export const string = stringOf('String');
// An int and a float have 64 bits in the game, and take 32 in the file where that loses nothing.
const shortInt = createScalarCodec(
  int64.type,
  4,
  (bytes, at) => String(bytes.readInt32LE(at)),
  (bytes, text) => bytes.writeInt32LE(Number(text)),
);
const shortFloat = createScalarCodec(
  double.type,
  4,
  (bytes, at) => numberText(bytes.readFloatLE(at)),
  (bytes, text) => bytes.writeFloatLE(Number(text)),
);

/** A type's codec without the `WIDE` flag, and with it. */
export type Forms = readonly [Codec, Codec?];

const vector = (size: number, codec: Codec, suffix = '') =>
  createTupleCodec(`Vector${size}${suffix}`, 'x y z w'.slice(0, size * 2 - 1), codec);
const real = (make: (codec: Codec) => Codec): Forms => [make(single), make(double)];
const basis = (codec: Codec) => createTupleCodec('Basis', 'row0 row1 row2', vector(3, codec));
const color = createTupleCodec('Color', 'r g b a', single);

const MATH = {
  vector2: real((codec) => vector(2, codec)),
  vector3: real((codec) => vector(3, codec)),
  rect2: real((codec) => createTupleCodec('Rect2', 'position size', vector(2, codec))),
  transform2: real((codec) => createTupleCodec('Transform2D', 'x y origin', vector(2, codec))),
  plane: real((codec) => createTupleCodec('Plane', 'x y z d', codec)),
  quaternion: real((codec) => createTupleCodec('Quaternion', 'x y z w', codec)),
  aabb: real((codec) => createTupleCodec('AABB', 'position size', vector(3, codec))),
  transform3: real((codec) =>
    createRecordCodec('Transform3D', [
      ['basis', basis(codec)],
      ['origin', vector(3, codec)],
    ]),
  ),
};

/** Godot 4 renumbered all but the first six types. A file with only those could be either's. */
export type Version = 3 | 4 | undefined;

/** `object` and `collections`, the dictionary and the array, hold further values of any type. */
export function listTypes(version: Version, object: Forms, collections: Forms[]): Forms[] {
  const common: Forms[] = [
    [nothing('null')],
    [createBooleanCodec(4)],
    [shortInt, int64],
    [shortFloat, double],
    [string],
    MATH.vector2,
  ];
  const packed = (name: string, item: Codec) =>
    createListCodec(`${version === 3 ? 'Pool' : 'Packed'}${name}Array`, item);
  const vectors = (size: number) => real((codec) => packed(`Vector${size}`, vector(size, codec)));
  const bytes: Forms = [createBlobCodec(version === 3 ? 'PoolByteArray' : 'PackedByteArray', 'LE', 4)];
  const lastPacked: Forms[] = [
    [packed('String', stringOf('String', '\0'))],
    vectors(2),
    vectors(3),
    [packed('Color', color)],
  ];
  // prettier-ignore
  const own: Forms[] = version === 3 ? [
      MATH.rect2, MATH.vector3, MATH.transform2, MATH.plane, MATH.quaternion, MATH.aabb, real(basis), MATH.transform3,
      [color], [nodePath], [nothing('RID')], object, ...collections, bytes, [packed('Int', int32)],
      [packed('Real', single)], ...lastPacked,
    ] : [
      [vector(2, int32, 'i')], MATH.rect2, [createTupleCodec('Rect2i', 'position size', vector(2, int32, 'i'))], MATH.vector3,
      [vector(3, int32, 'i')], MATH.transform2, real((codec) => vector(4, codec)), [vector(4, int32, 'i')], MATH.plane,
      MATH.quaternion, MATH.aabb, real(basis), MATH.transform3,
      real((codec) => createTupleCodec('Projection', 'x y z w', vector(4, codec))), [color], [stringOf('StringName')], [nodePath],
      [createOpaqueCodec('RID', 8)], object, [nothing('Callable')], [createRecordCodec('Signal', [['name', string], ['object', int64]])],
      ...collections, bytes, [packed('Int32', int32)], [packed('Int64', int64)], [packed('Float32', single)],
      [packed('Float64', double)], ...lastPacked, vectors(4),
    ];
  return version ? [...common, ...own] : common;
}
