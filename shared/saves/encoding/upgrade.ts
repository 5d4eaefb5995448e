// One scan over CBOR item heads, for data that cbor-x would not decode exactly or safely as it is.
import { concatBytes } from '../bytes.ts';
import { BIGINT_TAGS, DATE_TAG, FIRST_RECORD_TAG, RECORD_DEFINITION_TAG, RECORD_TAG_COUNT } from './tags.ts';
import { REFERENCE_TAG, SET_TAG, SHARED_TAG, TAG, TYPED_ARRAY_TAGS } from './tags.ts';

const [UNSIGNED, NEGATIVE, BYTES, TEXT, ARRAY, MAP, TAGGED, SIMPLE] = [0, 1, 2, 3, 4, 5, 6, 7];
const FLOAT_64 = 0xfb;

/** cbor-x supports more, such as packed tables, with which a few bytes expand beyond any memory. */
const KNOWN_TAGS = [DATE_TAG, SET_TAG, ...TYPED_ARRAY_TAGS.values(), ...Object.values(TAG)];

/** cbor-x renames the key `__proto__`, so it decodes this alias, which `decodeCbor` renames back. */
export const PROTO_ALIAS = `__proto__${Math.random()}`;

const encodeTag = (tag: number) => [0xd9, tag >> 8, tag & 0xff];
const encodeShortText = (text: string) => [0x78, text.length, ...Array.from(text, (unit) => unit.charCodeAt(0))];

/** A TextDecoder drops a leading U+FEFF (EF BB BF), and replaces a lone surrogate (ED A0 to ED BF). */
function isAlteredByDecoder(bytes: Uint8Array, start: number, end: number): boolean {
  if (end - start > 2 && bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf) return true;
  for (let offset = start; offset < end - 1; offset++) {
    if (bytes[offset] === 0xed && (bytes[offset + 1] as number) >= 0xa0) return true;
  }
  return false;
}

function getSharedTag(bytes: Uint8Array, contentOffset: number): number {
  const major = (bytes[contentOffset] as number) >> 5;
  const hasTag = (tag: number) => encodeTag(tag).every((byte, index) => bytes[contentOffset + index] === byte);
  if (major === ARRAY || hasTag(TAG.sparseArray)) return TAG.sharedArray;
  if (major === MAP) return TAG.sharedMap;
  return hasTag(SET_TAG) ? TAG.sharedSet : TAG.sharedObject;
}

/**
 * Throws at an item that no release writes, or a bigint longer than `maxBigintBytes`. Returns `bytes` with our own tags
 * for shared objects (cbor-x's lose a cycle through a Map or a Set), and with escapes for the text that cbor-x would alter.
 */
export function upgradeCbor(bytes: Uint8Array, maxBigintBytes: number): { bytes: Uint8Array; hasProtoAlias: boolean } {
  const splices: { start: number; end: number; replacement: number[] }[] = [];
  let patched: Uint8Array | undefined;
  const allowedTags = new Set<number>(KNOWN_TAGS);
  let [itemStart, offset, major] = [0, 0, 0];
  let hasProtoAlias = false;
  let declaredItemCount = 0;

  function fail(reason: string): never {
    throw new Error(`${reason} at byte ${itemStart}`);
  }

  function replaceItemBytes(end: number, replacement: number[]): void {
    splices.push({ start: itemStart, end, replacement });
  }

  function replaceTag(tag: number): void {
    patched ??= new Uint8Array(bytes);
    patched[offset - 1] = tag;
  }

  /** Returns the head's argument, and skips the content of a byte string or a text. */
  function readItem(expectedMajor?: number): number {
    itemStart = offset;
    const first = bytes[offset++] ?? fail('unexpected end of data');
    const info = first & 31;
    major = first >> 5;
    const isSupported =
      major === SIMPLE ? first === FLOAT_64 || (info >= 20 && info < 24) : info < (major <= NEGATIVE ? 28 : 27);
    if (!isSupported || major !== (expectedMajor ?? major)) fail('unexpected item');
    let argument = info;
    if (info === 27) offset += 8;
    else if (info >= 24) {
      argument = 0;
      for (const end = offset + (1 << (info - 24)); offset < end; offset++) {
        argument = argument * 256 + (bytes[offset] ?? 0);
      }
    }
    if (major === BYTES || major === TEXT) offset += argument;
    if (offset > bytes.length) fail('unexpected end of data');
    if (major === ARRAY) declaredItemCount += argument;
    if (declaredItemCount > bytes.length) fail('more items than bytes');
    if (major === TEXT && isAlteredByDecoder(bytes, offset - argument, offset)) {
      replaceItemBytes(itemStart + 1, [...encodeTag(TAG.wtf8Text), (BYTES << 5) | info]);
    }
    return argument;
  }

  function readRecordDefinition(): void {
    const keyCount = readItem(ARRAY) - 2;
    const tag = readItem(UNSIGNED);
    const isRecordTag = tag >= FIRST_RECORD_TAG && tag < FIRST_RECORD_TAG + RECORD_TAG_COUNT;
    if (!isRecordTag || readItem(ARRAY) !== keyCount) fail('malformed record definition');
    allowedTags.add(tag);
    for (let index = 0; index < keyCount; index++) {
      if (readItem(TEXT) !== 9 || String.fromCharCode(...bytes.subarray(offset - 9, offset)) !== '__proto__') continue;
      replaceItemBytes(offset, encodeShortText(PROTO_ALIAS));
      hasProtoAlias = true;
    }
  }

  while (offset < bytes.length) {
    const tag = readItem();
    if (major !== TAGGED || allowedTags.has(tag)) continue;
    if (tag === RECORD_DEFINITION_TAG) readRecordDefinition();
    else if (tag === SHARED_TAG) replaceTag(getSharedTag(bytes, offset));
    else if (tag === REFERENCE_TAG) replaceTag(TAG.reference);
    else if (!BIGINT_TAGS.includes(tag)) fail(`tag ${tag}`);
    else if (readItem(BYTES) > maxBigintBytes) fail('too long a bigint');
  }
  const source = patched ?? bytes;
  const parts = splices.flatMap(({ start, replacement }, index) => [
    source.subarray(splices[index - 1]?.end ?? 0, start),
    Uint8Array.from(replacement),
  ]);
  return {
    bytes: parts.length ? concatBytes([...parts, source.subarray(splices.at(-1)?.end)]) : source,
    hasProtoAlias,
  };
}

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** WTF-8 is UTF-8 that also encodes a lone surrogate, as three bytes. */
export function decodeWtf8(bytes: Uint8Array): string {
  let text = '';
  let start = 0;
  for (let offset = 0; offset < bytes.length - 2; offset++) {
    const second = bytes[offset + 1] as number;
    if (bytes[offset] !== 0xed || second < 0xa0) continue;
    const surrogate = 0xd000 | ((second & 0x3f) << 6) | ((bytes[offset + 2] as number) & 0x3f);
    text += utf8.decode(bytes.subarray(start, offset)) + String.fromCharCode(surrogate);
    start = offset + 3;
  }
  return text + utf8.decode(bytes.subarray(start));
}
