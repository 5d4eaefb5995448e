// How each registry type is shown as a value. Unity's PlayerPrefs use three of the types in their own way.
import { isUtf8 } from 'node:buffer';
import {
  bytesLeaf,
  float32Text,
  float32Type,
  integerType,
  createLeaf,
  numberText,
} from '../../../shared/values/leaf.ts';
import { parseLeaf, STRING } from '../../../shared/values/leaf.ts';
import type { Leaf, LeafType } from '../../../shared/values/node.ts';
import { toStorableText } from '../text.ts';
import { decodeString, encodeDword, encodeString, type RegistryData } from './model.ts';
import { REG_BINARY, REG_DWORD, REG_EXPAND_SZ, REG_MULTI_SZ, REG_QWORD, REG_SZ } from './model.ts';

export interface Codec {
  type: number;
  leafType: LeafType;
  /** The value's name ends in Unity's hash. */
  isUnity?: boolean;
  /** Undefined if `data` is malformed for this codec. */
  decode(data: Buffer): string | undefined;
  /** `text` is valid for `leafType`. */
  encode(text: string): Buffer;
}

/** Unity passes a name's UTF-8 bytes to Windows as ANSI text. These are code page 1252's characters, by their byte. */
const ANSI_CHARACTERS = String.fromCharCode(...Array.from({ length: 256 }, (_, byte) => byte)).replace(
  /[\x80-\x9f]+/,
  '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ',
);

/** The hash is djb2 with XOR, over signed `char`s. */
export function appendUnityHash(name: string): string {
  const bytes = Buffer.from(name);
  const hash = new Int8Array(bytes).reduce((previous, byte) => Math.imul(previous, 33) ^ byte, 5381);
  return `${Array.from(bytes, (byte) => ANSI_CHARACTERS[byte]).join('')}_h${hash >>> 0}`;
}

/** Undefined unless `storedName` ends in its own hash. */
export function stripUnityHash(storedName: string): string | undefined {
  const stem = /^(.*)_h\d+$/s.exec(storedName)?.[1];
  if (stem === undefined) return undefined;
  const name = Buffer.from(Array.from(stem, (character) => ANSI_CHARACTERS.indexOf(character))).toString();
  return appendUnityHash(name) === storedName ? name : undefined;
}

function encodeWith(write: (data: Buffer) => void): Buffer {
  const data = Buffer.alloc(8);
  write(data);
  return data;
}

function defineStringCodec(type: number, name: string): Codec {
  return { type, leafType: { name, input: 'text' }, decode: decodeString, encode: encodeString };
}

export const UNITY_STRING: Codec = {
  type: REG_BINARY,
  leafType: STRING,
  isUnity: true,
  decode: (data) => (data.at(-1) === 0 && isUtf8(data) ? data.toString('utf8', 0, data.length - 1) : undefined),
  encode: (text) => Buffer.from(`${toStorableText(text)}\0`),
};

const UNITY_CODECS: Codec[] = [
  UNITY_STRING,
  {
    type: REG_DWORD,
    leafType: integerType('int', 32, true),
    isUnity: true,
    decode: (data) => (data.length === 4 ? String(data.readInt32LE()) : undefined),
    encode: (text) => encodeDword(Number(text)),
  },
  // A 32-bit float, widened to a double and stored under the type of a 32-bit integer.
  {
    type: REG_DWORD,
    leafType: float32Type('float'),
    isUnity: true,
    decode(data) {
      if (data.length !== 8) return undefined;
      const number = data.readDoubleLE();
      return Math.fround(number) === number ? float32Text(number) : numberText(number);
    },
    encode: (text) => encodeWith((data) => data.writeDoubleLE(Math.fround(Number(text)))),
  },
];

const PLAIN_CODECS: Codec[] = [
  defineStringCodec(REG_SZ, 'REG_SZ'),
  {
    type: REG_DWORD,
    leafType: integerType('REG_DWORD', 32, false),
    decode: (data) => (data.length === 4 ? String(data.readUInt32LE()) : undefined),
    encode: (text) => encodeDword(Number(text)),
  },
  {
    type: REG_QWORD,
    leafType: integerType('REG_QWORD', 64, false),
    decode: (data) => (data.length === 8 ? String(data.readBigUInt64LE()) : undefined),
    encode: (text) => encodeWith((data) => data.writeBigUInt64LE(BigInt(text))),
  },
  defineStringCodec(REG_EXPAND_SZ, 'REG_EXPAND_SZ'),
  // One string on each line, as in Regedit.
  {
    type: REG_MULTI_SZ,
    leafType: { name: 'REG_MULTI_SZ', input: 'text' },
    decode(data) {
      const text = decodeString(data);
      const isWellFormed = text === '' || (text?.endsWith('\0') && text !== '\0' && !text.includes('\n'));
      return isWellFormed ? text?.slice(0, -1).replaceAll('\0', '\n') : undefined;
    },
    encode: (text) => encodeString(text && `${text.replaceAll('\n', '\0')}\0`),
  },
];

/** For data that no other codec decodes. Its type's name is the one in a `.reg` file. */
function createBytesCodec(type: number): Codec {
  return {
    type,
    leafType: { name: type === REG_BINARY ? 'REG_BINARY' : `hex(${type.toString(16)})`, input: 'bytes' },
    decode: (data) => data.toString('hex'),
    encode: (text) => Buffer.from(text, 'hex'),
  };
}

export function findCodec(name: string, { type, data }: RegistryData): Codec {
  const codecs = stripUnityHash(name) === undefined ? PLAIN_CODECS : [...UNITY_CODECS, ...PLAIN_CODECS];
  return codecs.find((codec) => codec.type === type && codec.decode(data) !== undefined) ?? createBytesCodec(type);
}

export function decodeLeaf({ leafType, decode }: Codec, data: Buffer): Leaf {
  return leafType.input === 'bytes' ? bytesLeaf(data, leafType) : createLeaf(leafType, decode(data) as string);
}

/** Throws if `value` does not fit the codec's type. */
export function encodeLeaf({ type, leafType, encode }: Codec, value: Leaf): RegistryData {
  return { type, data: encode(parseLeaf(leafType, value.text).text) };
}

const listInsertableCodecs = (isUnity: boolean) =>
  isUnity ? UNITY_CODECS : [...PLAIN_CODECS, createBytesCodec(REG_BINARY)];

export function listBlanks(isUnity: boolean): Leaf[] {
  return listInsertableCodecs(isUnity).map(({ leafType }) =>
    parseLeaf(leafType, leafType.input === 'text' || leafType.input === 'bytes' ? '' : '0'),
  );
}

/** For a new value of a key. `isUnity`: the key contains PlayerPrefs. Undefined if no registry type fits. */
export function selectCodec({ type: { name, input }, text }: Leaf, isUnity: boolean): Codec | undefined {
  if (input === 'bytes')
    return createBytesCodec(parseInt(/^hex\(([\da-f]+)\)$/.exec(name)?.[1] ?? `${REG_BINARY}`, 16));
  // `string`, `int` and `float` are also other formats' names, so they alone do not make a PlayerPref.
  const named = [...PLAIN_CODECS, ...(isUnity ? UNITY_CODECS : [])].find(({ leafType }) => leafType.name === name);
  const expectedInput = input === 'number' && /^-?\d+$/.test(text) ? 'integer' : input;
  return named ?? listInsertableCodecs(isUnity).find(({ leafType }) => leafType.input === expectedInput);
}
