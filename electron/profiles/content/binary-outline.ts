// Reads the named numbers of an unknown binary format: each string that is followed by a plausible number.
import type { Branch } from '../../../shared/values/node.ts';
import { createBranch } from '../../formats/branch.ts';
import { typeNamed, type NumberType, type ValueSpan } from '../../formats/own-binary/numbers.ts';
import { findTextStart, listBinaryNames, type BinaryName } from './binary-names.ts';
import { createCompressionDetector } from './compressed-regions.ts';
import { readNumberAt, type BinaryLeaf } from './structures/nodes.ts';

export interface ReadingLeaf extends BinaryLeaf {
  /** The format states its type, or it fills the bytes between two names apart from a tag. Others may be misaligned. */
  isDelimited: boolean;
}

/** One interpretation of the bytes after a name. */
interface Reading {
  /** The distance from the name and the type, such as `+1:int32`. */
  key: string;
  leaf: ReadingLeaf;
  score: number;
  /** Its type, and its distances from both names. A format repeats these. */
  traits: string[];
}

/** A file, and what its first names have in common. */
interface Layout {
  bytes: Buffer;
  names: BinaryName[];
  /** The byte sequences, as Latin-1, that follow many names. They are type tags and sizes, not values. */
  tags: Set<string>;
  /** From 0 to 1. */
  traitShares: Map<string, number>;
}

/** Type tags, sizes and padding may precede the number. */
const MAX_GAP = 16;
const MAX_NUMBER_BYTES = 8;
/** For each byte of a gap that is no tag. */
const GAP_PENALTY = 2;
const TAG_PENALTY = 14;
const MIN_TAG_COUNT = 4;
const MIN_TAG_SHARE = 0.15;
/** For a number that ends where the next name starts. Each byte between them lowers it. */
const FIT_BONUS = 12;
const FIT_PENALTY = 3;
const ZERO_SCORE = -5;
/** For each trait that the best readings of all the first names have, and in proportion if only some do. */
const COMMON_TRAIT_BONUS = 4;
const SAMPLED_NAME_COUNT = 40;
/** A second reading is listed if its score is within this of the best. */
const RIVAL_MARGIN = 6;
/** A pinned reading is rejected if another of its type scores this much more, since the number has then moved. */
const MOVED_MARGIN = 5;
/** An int32 whose highest byte is not zero. */
const MIN_TAG_LIKE_VALUE = 2 ** 24;
/** Three letters and a terminator, read as an int32, exceed this. */
const MIN_TEXT_LIKE_VALUE = 2 ** 22;
const TYPE_NAMES = ['int32', 'float32', 'float64', 'int64'];
/** After an Unreal property's type come its size and index, and from Unreal Engine 4.12 on a byte of flags. */
const UNREAL_GAP = 8;
const UNREAL_TYPES = new Map([
  ['IntProperty', 'int32'],
  ['UInt32Property', 'uint32'],
  ['Int64Property', 'int64'],
  ['UInt64Property', 'uint64'],
  ['FloatProperty', 'float32'],
  ['DoubleProperty', 'float64'],
]);
const UNREAL_TYPE = /^[A-Z]\w+Property$/;
/** The name that follows these is that of a type. */
const PARAMETERIZED_TYPE = /^(?:Struct|Enum)Property$/;
/** By the byte before a BSON element's name. */
const BSON_TYPES = new Map([
  [0x01, 'float64'],
  [0x10, 'int32'],
  [0x12, 'int64'],
]);
/** An optional type tag, a length of one, two or four bytes in either byte order, digits, and an optional terminator. */
// oxlint-disable-next-line no-control-regex
const NUMERIC_STRING = /^[^]?\0{0,3}([\x01-\x1f])\0{0,3}([\d.-]+)(\0?)$/;
const MAX_NUMERIC_STRING_BYTES = 40;
const OWNER_NAME = /^(?:m_)?(?:player|wallet|inventory|currencies|resources)$/i;
const MAX_OWNED_NAMES = 16;
const AMOUNT_NAME = /^(?:m_|_)?(?:count|amount|quantity|value|current)$/i;

const isFloatSpan = ({ type }: ValueSpan) => type?.name.startsWith('float') === true;

const isRoundFloat = ({ leaf: { span, text } }: Reading) => isFloatSpan(span) && /^[1-9]\d{0,6}(?:\.0)?$/.test(text);

/** Undefined for a value that is no plausible amount. Misaligned bytes give large integers and long fractions. */
function scoreValue({ text, span }: BinaryLeaf): number | undefined {
  const value = Number(text);
  if (value === 0) return text.startsWith('-') ? undefined : ZERO_SCORE;
  const isFloat = isFloatSpan(span);
  const maxValue = span.length === 4 ? 1e10 : isFloat ? 1e30 : 1e15;
  if (!(value >= 0.01 && value < maxValue)) return undefined;
  // Few bit patterns are a plausible float, so that is evidence of the type.
  if (isFloat) return (value > 1e12 ? -10 : /\.\d{3}/.test(text) ? 0 : 10) + (span.length === 8 ? 2 : 0);
  return -2 * Math.log10(value) - (value % 256 === 0 ? 4 : 0) - (span.length === 8 ? 3 : 0);
}

function createReading(bytes: Buffer, name: BinaryName, start: number, typeName: string): Reading | undefined {
  const leaf = readNumberAt(bytes, start, typeName);
  return (
    leaf && { key: `+${start - name.end}:${typeName}`, leaf: { ...leaf, isDelimited: true }, score: 0, traits: [] }
  );
}

/** Whether the bytes from `start` to `end` are a number's text after its length. A binary write would corrupt those. */
function isNumericString(bytes: Buffer, start: number, end: number): boolean {
  // Four bytes are more probably an int32.
  if (end - start === 4 || end - start > MAX_NUMERIC_STRING_BYTES) return false;
  const [, prefix, digits = '', terminator = ''] = NUMERIC_STRING.exec(bytes.toString('latin1', start, end)) ?? [];
  const length = prefix?.charCodeAt(0);
  return length === digits.length || length === digits.length + terminator.length;
}

/** The reading of a format that states the number's type, or `null` for a value that it states is no number. */
function findTypedReading({ bytes, names }: Layout, index: number): Reading | null | undefined {
  const [name, next, following] = names.slice(index, index + 3) as [BinaryName, BinaryName?, BinaryName?];
  if (UNREAL_TYPE.test(name.text) || isNumericString(bytes, name.end, next?.start ?? bytes.length)) return null;
  if (next?.start === name.end && UNREAL_TYPE.test(next.text)) {
    const typeName = UNREAL_TYPES.get(next.text);
    if (!typeName) return null;
    const hasFlags = following?.start !== next.end + UNREAL_GAP + (typeNamed(typeName) as NumberType).codec.width;
    return createReading(bytes, name, next.end + UNREAL_GAP + Number(hasFlags), typeName) ?? null;
  }
  const previous = names[index - 1];
  if (previous && PARAMETERIZED_TYPE.test(previous.text) && name.start - previous.end <= UNREAL_GAP) return null;
  const isBson = bytes.readUInt32LE() === bytes.length && bytes.at(-1) === 0 && !name.hasLength;
  const bsonType = isBson ? BSON_TYPES.get(bytes[name.start - 1] ?? 0) : undefined;
  return bsonType ? createReading(bytes, name, name.end, bsonType) : undefined;
}

/** A little-endian float starts with zeros, and its first bytes may also end a plausible float. */
function isStartOfFloat({ leaf: { span } }: Reading, readings: Reading[]): boolean {
  return readings.some(({ leaf: { span: other, text } }) => {
    const startsInside = other.start > span.start && other.start < span.start + span.length;
    return startsInside && other.type === span.type && isFloatSpan(other) && other.type?.order === 'LE' && text !== '0';
  });
}

/** Best first. No reading overlaps or follows the next name or any other text. */
function listReadings(layout: Layout, index: number): Reading[] {
  const typedReading = findTypedReading(layout, index);
  if (typedReading !== undefined) return typedReading ? [typedReading] : [];
  const { bytes, names, tags, traitShares } = layout;
  const name = names[index] as BinaryName;
  const limit = findTextStart(bytes, name.end, names[index + 1]?.start ?? bytes.length);
  const isTag = (length: number) => tags.has(bytes.toString('latin1', name.end, name.end + length));
  const readings: Reading[] = [];
  for (let gap = 0; gap <= MAX_GAP && name.end + gap + 4 <= limit; gap++) {
    for (const typeName of TYPE_NAMES) {
      const reading = createReading(bytes, name, name.end + gap, name.isBigEndian ? `${typeName}be` : typeName);
      const valueScore = reading && scoreValue(reading.leaf);
      if (!reading || valueScore === undefined) continue;
      const tail = limit - reading.leaf.span.start - reading.leaf.span.length;
      const traits = [typeName, `gap ${gap}`, `tail ${tail}`];
      const share = traits.reduce((sum, trait) => sum + (traitShares.get(trait) ?? 0), 0);
      const gapPenalty = isTag(gap) ? gap / MAX_GAP : GAP_PENALTY * gap;
      const overlapsTag = isTag(gap + 1) && bytes[name.end + gap] !== 0;
      const tagPenalty = overlapsTag && tail > 0 ? TAG_PENALTY : 0;
      // Any part of a run of zeros fits, so only its start counts.
      const isInsideZeros = reading.leaf.text === '0' && gap > 0 && !isTag(gap);
      const fitScore = (isInsideZeros ? 0 : Math.max(0, FIT_BONUS - FIT_PENALTY * tail)) - gapPenalty - tagPenalty;
      reading.leaf.isDelimited =
        tail === 0 && (gap === 0 || isTag(gap)) && Number(reading.leaf.text) < MIN_TEXT_LIKE_VALUE;
      if (tail >= 0) readings.push({ ...reading, traits, score: valueScore + fitScore + COMMON_TRAIT_BONUS * share });
    }
  }
  return readings
    .filter((reading) => !isStartOfFloat(reading, readings))
    .sort((left, right) => right.score - left.score);
}

function findTags(bytes: Buffer, names: BinaryName[]): Set<string> {
  const counts = new Map<string, number>();
  for (const { end } of names) {
    for (let length = 1; length <= MAX_GAP + 4; length++) {
      const sequence = bytes.toString('latin1', end, end + length);
      counts.set(sequence, (counts.get(sequence) ?? 0) + 1);
    }
  }
  const minCount = Math.max(MIN_TAG_COUNT, MIN_TAG_SHARE * names.length);
  // Zeros are as likely to be the start of a float.
  return new Set([...counts.keys()].filter((tag) => (counts.get(tag) ?? 0) >= minCount && /[^\0]/.test(tag)));
}

function analyzeLayout(bytes: Buffer, names: BinaryName[]): Layout {
  const sample = names.slice(0, SAMPLED_NAME_COUNT);
  const layout = { bytes, names, tags: findTags(bytes, sample), traitShares: new Map<string, number>() };
  // A zero fits any type and offset, so it has no vote.
  const bestReadings = sample
    .flatMap((_, index) => listReadings(layout, index).slice(0, 1))
    .filter(({ leaf }) => leaf.text !== '0');
  for (const trait of bestReadings.flatMap(({ traits }) => traits)) {
    layout.traitShares.set(trait, (layout.traitShares.get(trait) ?? 0) + 1 / bestReadings.length);
  }
  return layout;
}

/** Zeros fill the rest of a name of fixed width. A number before it may read as its length. */
function isPadded({ bytes, names }: Layout, index: number): boolean {
  const { end, hasLength } = names[index] as BinaryName;
  const padding = Buffer.alloc(hasLength ? MAX_GAP : MAX_NUMBER_BYTES + 1);
  return bytes.subarray(end, end + padding.length).equals(padding);
}

/** Lists the best readings. It also has the key of any other that a pin may have stored while the value was different. */
function createReadingsBranch(layout: Layout, nameIndex: number): Branch {
  const readings = listReadings(layout, nameIndex);
  const [best, ...others] = readings;
  const rival = best && others.find(({ leaf }) => Number(leaf.text) !== Number(best.leaf.text));
  const close = [best, rival].filter((reading) => reading && reading.score >= (best?.score ?? 0) - RIVAL_MARGIN);
  // Long type tags outweigh the evidence of a round float, and are themselves read as large integers.
  const roundFloat = Number(best?.leaf.text) >= MIN_TAG_LIKE_VALUE ? others.find(isRoundFloat) : undefined;
  const listed = [...new Set([...close, roundFloat])].filter((reading) => reading !== undefined);
  const hasMoved = ({ leaf, score }: Reading) =>
    readings.some((other) => other.leaf.type === leaf.type && other.score >= score + MOVED_MARGIN);
  const ordered = [...new Set([...listed, ...readings.filter((reading) => !hasMoved(reading))])] as Reading[];
  return {
    kind: 'object',
    typeName: 'outline',
    size: isPadded(layout, nameIndex) ? 0 : listed.length,
    flexible: false,
    keyAt: (index) => (ordered[index] as Reading).key,
    at: (index) => (ordered[index] as Reading).leaf,
    indexOf: (key) => ordered.findIndex((reading) => reading.key === key),
    blanks: () => [],
  };
}

/**
 * An amount takes the name of the item before it: `Gold`, then `Count`, gives the key `Gold Count`. The nesting is
 * unknown, but what closely follows a name such as `Wallet` is probably in it, which gives `Wallet.Gold`.
 */
function listKeys(names: BinaryName[]): string[] {
  let itemName = '';
  let owner = { text: '', index: -Infinity };
  return names.map(({ text }, index) => {
    if (/^None$|Struct$/.test(text) || UNREAL_TYPE.test(text)) return text;
    const scope = index - owner.index <= MAX_OWNED_NAMES ? `${owner.text}.` : '';
    if (OWNER_NAME.test(text)) owner = { text, index };
    if (AMOUNT_NAME.test(text)) return scope + `${itemName} ${text}`.trim();
    itemName = text;
    return scope + text;
  });
}

/** An object of the file's names. Each is an object of readings, which are `BinaryLeaf`s. */
export function outlineBinary(bytes: Buffer): Branch {
  const isCompressed = createCompressionDetector(bytes);
  const names = listBinaryNames(bytes).filter(({ start }) => !isCompressed(start));
  const keys = listKeys(names);
  const layout = analyzeLayout(bytes, names);
  const indexes = [...names.keys()].filter((index) => !/^None$|Property$/.test(keys[index] as string));
  const getIndex = (position: number) => indexes[position] as number;
  return createBranch({
    kind: 'object',
    typeName: 'names',
    size: indexes.length,
    key: (position) => keys[getIndex(position)] as string,
    at: (position) => createReadingsBranch(layout, getIndex(position)),
  });
}
