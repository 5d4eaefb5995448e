// The values that Unreal writes without tags.
import { msg } from '../../../shared/messages/text.ts';
import { DATE, invalidValue, createLeaf, STRING } from '../../../shared/values/leaf.ts';
import {
  createBooleanCodec,
  createFloatCodec,
  int32Bytes,
  createIntegerCodec,
  createUnionCodec,
  createOpaqueCodec,
  createScalarCodec,
  createTextCodec,
  type Codec,
} from '../binary/codec.ts';
import { createContainerCodec, createListCodec, createPairEntry } from '../binary/containers.ts';
import { createRecordCodec, createTupleCodec } from '../binary/records.ts';
import type { Reader } from '../binary/reader.ts';
import { dateData, dateText } from '../nrbf/times.ts';

/** An FString counts its closing zero, and a negative count means UTF-16. Returns that count. */
export function skipString(reader: Reader): number {
  const count = reader.int32();
  reader.skip(count < 0 ? count * -2 : count);
  if (count !== 0 && reader.bytes[reader.at - 1] !== 0) reader.wrongSize();
  return count;
}

export function readString(reader: Reader): string {
  const start = reader.at + 4;
  const count = skipString(reader);
  return count < 0
    ? reader.bytes.toString('utf16le', start, reader.at - 2)
    : reader.bytes.toString('latin1', start, reader.at - 1);
}

export function writeString(text: string): Buffer {
  if (text.includes('\0')) {
    throw invalidValue(msg('Unreal ends a text at a zero character.'));
  }
  if (text === '') return int32Bytes(0);
  const wide = /[^\x01-\x7f]/.test(text);
  const count = text.length + 1;
  return Buffer.concat([int32Bytes(wide ? -count : count), Buffer.from(`${text}\0`, wide ? 'utf16le' : 'latin1')]);
}

const stringOf = (name: string): Codec => createTextCodec({ ...STRING, name }, readString, writeString, skipString);

/** A value is stored as `EMode::Hard`, and the game would not recognise `Hard`, so a bare name gets the old prefix. */
export function createEnumCodec(enumName: string): Codec {
  const codec = stringOf(enumName);
  const write: Codec['write'] = (value, old) => {
    const oldValue = old && codec.read(old);
    const prefix = oldValue?.kind === 'leaf' ? /^.*::/.exec(oldValue.text)?.[0] : undefined;
    if (!prefix || value.kind !== 'leaf' || value.text.includes('::')) return codec.write(value, old);
    return codec.write(createLeaf(value.type, prefix + value.text), old);
  };
  return { ...codec, write, blank: undefined };
}

const string = stringOf('FString');
const name = { ...stringOf('FName'), blank: writeString('None') };
const [single, double] = [createFloatCodec('float', 4), createFloatCodec('double', 8)];
const [int32, int64] = [createIntegerCodec('int32', 4, true), createIntegerCodec('int64', 8, true)];
export const uint8 = createIntegerCodec('uint8', 1, false);
export const bool = createBooleanCodec(1);
export const guid = createOpaqueCodec('Guid', 16);

const HISTORY = { none: 255, source: 0, namedFormat: 1, orderedFormat: 2, argumentFormat: 3, table: 11 };

/** An FText has 32 bits of flags, and then says how it came to be. */
const text: Codec = createUnionCodec(
  (reader) => {
    reader.skip(4);
    const history = reader.byte();
    return history === HISTORY.none && !reader.int32()
      ? emptyText
      : (TEXTS.get(history) ?? reader.unknownType(history));
  },
  Buffer.of(2, 0, 0, 0, HISTORY.none, 1, 0, 0, 0, 0, 0, 0, 0),
);

const hidden = (width: number) => ['', createOpaqueCodec('', width)] as const;
const emptyText = createOpaqueCodec('FText', 9);
/** A byte gives an argument's type: signed, unsigned, float, double, text or gender. */
const formats = (whole: Codec) => {
  const values = [whole, whole, single, double, text, uint8].map((value) =>
    createRecordCodec('argument', [hidden(1), ['value', value]]),
  );
  return createUnionCodec((reader) => values[reader.byte()] ?? reader.wrongSize());
};
const named = (argument: Codec) =>
  createContainerCodec({ kind: 'map', typeName: 'arguments', entry: createPairEntry(string, argument) });
const formatted = (given: Codec) => createRecordCodec('FText', [hidden(5), ['format', text], ['arguments', given]]);
const TEXTS = new Map([
  [HISTORY.none, createRecordCodec('FText', [hidden(9), ['text', string]])],
  [HISTORY.source, createRecordCodec('FText', [hidden(5), ['namespace', string], ['key', string], ['source', string]])],
  [HISTORY.table, createRecordCodec('FText', [hidden(5), ['table', name], ['key', string]])],
  [HISTORY.namedFormat, formatted(named(formats(int64)))],
  [HISTORY.orderedFormat, formatted(createListCodec('arguments', formats(int64)))],
  [HISTORY.argumentFormat, formatted(named(formats(int32)))],
]);

const softPaths = [
  createTupleCodec('SoftObjectPath', 'package asset subPath', string),
  createTupleCodec('SoftObjectPath', 'path subPath', string),
  string,
];
const delegate = createTupleCodec('Delegate', 'object function', string);
const delegates = [createListCodec('Delegates', delegate)];
const object = [stringOf('Object')];

/** The ways in which each kind of property may be written. Its size tells which it is. */
export const PLAIN_PROPERTIES = new Map<string, Codec[]>(
  Object.entries({
    BoolProperty: [bool],
    Int8Property: [createIntegerCodec('int8', 1, true)],
    Int16Property: [createIntegerCodec('int16', 2, true)],
    IntProperty: [int32],
    Int64Property: [int64],
    UInt8Property: [uint8],
    UInt16Property: [createIntegerCodec('uint16', 2, false)],
    UInt32Property: [createIntegerCodec('uint32', 4, false)],
    UInt64Property: [createIntegerCodec('uint64', 8, false)],
    FloatProperty: [single],
    DoubleProperty: [double],
    StrProperty: [string],
    NameProperty: [name],
    TextProperty: [text],
    ObjectProperty: object,
    ClassProperty: object,
    InterfaceProperty: object,
    WeakObjectProperty: object,
    AssetObjectProperty: object,
    SoftObjectProperty: softPaths,
    SoftClassProperty: softPaths,
    DelegateProperty: [delegate],
    MulticastDelegateProperty: delegates,
    MulticastInlineDelegateProperty: delegates,
    MulticastSparseDelegateProperty: delegates,
  }),
);

const dateTime = createScalarCodec(
  { ...DATE, name: 'DateTime' },
  8,
  (bytes, at) => dateText(bytes.readBigUInt64LE(at)),
  (bytes, iso) => bytes.writeBigUInt64LE(dateData(iso, 0n)),
);

/** The engine's structs that write themselves. Their numbers became doubles in 5.0, so the likelier width comes first. */
export function nativeStructs(doubles: boolean): Map<string, Codec[]> {
  const reals = doubles ? [double, single] : [single, double];
  const of = (typeName: string, fields: string, codecs: Codec[] = reals) =>
    [typeName, codecs.map((codec) => createTupleCodec(typeName, fields, codec))] as [string, Codec[]];
  const box = (typeName: string, [, corners]: [string, Codec[]]): [string, Codec[]] => [
    typeName,
    corners.map((corner) =>
      createRecordCodec(typeName, [
        ['min', corner],
        ['max', corner],
        ['isValid', bool],
      ]),
    ),
  ];
  const [vector, vector2] = [of('Vector', 'x y z'), of('Vector2D', 'x y')];
  return new Map([
    vector,
    vector2,
    of('Vector4', 'x y z w'),
    of('Vector2f', 'x y', [single]),
    of('Vector3f', 'x y z', [single]),
    of('Rotator', 'pitch yaw roll'),
    of('Quat', 'x y z w'),
    of('Plane', 'x y z w'),
    of('LinearColor', 'r g b a', [single]),
    of('Color', 'b g r a', [uint8]),
    of('IntPoint', 'x y', [int32]),
    of('IntVector', 'x y z', [int32]),
    box('Box', vector),
    box('Box2D', vector2),
    ['Guid', [guid]],
    ['DateTime', [dateTime]],
    ['Timespan', [int64]],
    ['GameplayTagContainer', [createListCodec('GameplayTagContainer', name)]],
    ['SoftObjectPath', softPaths],
    ['SoftClassPath', softPaths],
  ]);
}
