// Finds the strings of an unknown binary format that may be keys.

/** `start` includes the length prefix, and `end` the terminator. */
export interface BinaryName {
  text: string;
  start: number;
  end: number;
  hasLength: boolean;
  isBigEndian: boolean;
}

const MIN_LENGTH = 3;
/** Without a length prefix, shorter strings occur by chance. */
const MIN_TERMINATED_LENGTH = 4;
const MAX_LENGTH = 120;
/** A run of ASCII in UTF-16LE, or in single bytes. It may include a printable prefix or the start of the value. */
// oxlint-disable-next-line no-control-regex
const RUN = /(?:[ -~]\0){3,200}|[ -~]{2,400}/g;
/** It has a word with a vowel, in one letter case, which random bytes seldom have. A bitmap has runs of one letter. */
const NAME =
  /^(?!.*([A-Za-z])\1\1)(?=.*(?:[A-Za-z][a-z]{2}|[A-Z]{4}))(?=.*[aeiouyAEIOUY])(?:[A-Za-z_<$]|\/Game\/)[\w .:/<>$-]+$/;

/** Characters in UTF-16LE, a chunk's tag, or a word or a path. A float's bytes may repeat one letter. */
// oxlint-disable-next-line no-control-regex
const TEXT = /(?:[\t\n\r -~]\0){4,}|[a-z]?(?!(.)\1\1)[A-Z]{4}|(?=[\w/.]{6})[\w/.]{0,16}(?!(.)\2\2)[a-z]{4}[ -~]*/;
const MAX_TEXT_SEARCH_BYTES = 512;

/** The width and byte order of the prefix before `offset` that has the value `length`. */
function findPrefix(bytes: Buffer, offset: number, length: number) {
  if (offset >= 4 && bytes.readUInt32LE(offset - 4) === length) return { width: 4, isBigEndian: false };
  if (offset >= 2 && bytes.readUInt16LE(offset - 2) === length) return { width: 2, isBigEndian: false };
  return bytes[offset - 1] === length ? { width: 1, isBigEndian: bytes[offset - 2] === 0 } : undefined;
}

/** The longest name at `offset`, of at most `maxCount` characters of `unit` bytes, that follows its length. */
function readPrefixedName(bytes: Buffer, offset: number, maxCount: number, unit: number): BinaryName | undefined {
  for (const length of [bytes[offset - 4], bytes[offset - 2], bytes[offset - 1]]) {
    const prefix = length ? findPrefix(bytes, offset, length) : undefined;
    if (!length || !prefix) continue;
    // The length counts characters or bytes, and may include a terminator.
    const count = length > maxCount + 1 ? length / unit : length;
    if (!Number.isInteger(count) || count < MIN_LENGTH || count > Math.min(maxCount + 1, MAX_LENGTH)) continue;
    const end = offset + count * unit;
    const text = bytes.toString(unit === 2 ? 'utf16le' : 'latin1', offset, end).replace(/\0$/, '');
    if (!NAME.test(text) || end > bytes.length) continue;
    return { text, start: offset - prefix.width, end, hasLength: true, isBigEndian: prefix.isBigEndian };
  }
  return undefined;
}

/** Appends the names of the run from `start` to `end`. */
function addRunNames(names: BinaryName[], bytes: Buffer, start: number, end: number, unit: number): void {
  // A whole string that is no name, such as a long path, has none inside it.
  const isWholeString = bytes[end] === 0 && findPrefix(bytes, start, end - start + 1)?.width === 4;
  if (isWholeString && !readPrefixedName(bytes, start, (end - start) / unit, unit)) return;
  const count = names.length;
  for (let offset = start; offset < end; offset += unit) {
    const name = readPrefixedName(bytes, offset, (end - offset) / unit, unit);
    // Inside a longer text, a letter or a space equals the length of what follows by chance.
    if (!name || (offset > start + 4 && name.end - offset >= 0x20)) continue;
    names.push(name);
    offset = name.end;
  }
  // The last byte of the preceding value may be printable.
  const text = bytes.toString('latin1', start, end).replace(/^[^A-Za-z_]+/, '');
  if (names.length > count || text.length < MIN_TERMINATED_LENGTH || bytes[end] !== 0 || !NAME.test(text)) return;
  names.push({ text, start: end - text.length, end: end + 1, hasLength: false, isBigEndian: false });
}

/**
 * A zero before a one-byte length may be the upper half of a big-endian length, as Java writes it, or the end of a
 * little-endian number. Only the first holds for nearly every name of a file.
 */
function withCommonByteOrder(names: BinaryName[], bytes: Buffer): BinaryName[] {
  const prefixed = names.filter(({ hasLength }) => hasLength);
  const candidates = prefixed.filter(({ isBigEndian }) => isBigEndian);
  // A small number starts with zeros in big-endian order, and ends with them in little-endian order.
  const bigEndianCount = candidates.filter(({ end }) => bytes[end + 1] === 0 && bytes[end + 3] !== 0).length;
  const littleEndianCount = candidates.filter(({ end }) => bytes[end] !== 0 && bytes[end + 3] === 0).length;
  const isBigEndian =
    candidates.length > 0.9 * prefixed.length && (bigEndianCount > littleEndianCount || candidates.length > 20);
  return names.map((name) => ({ ...name, isBigEndian, start: name.start - Number(isBigEndian && name.isBigEndian) }));
}

/** A count before a terminated name, such as 4 before `Gold_001`, reads as the length of the name's start. */
function withoutPartialNames(names: BinaryName[], bytes: Buffer): BinaryName[] {
  const terminatedTexts = new Set(names.filter(({ hasLength }) => !hasLength).map(({ text }) => text));
  return names.filter(({ text, end, hasLength }) => {
    if (!hasLength || !bytes[end - 1] || (bytes[end] ?? 0) < 0x20) return true;
    return !terminatedTexts.has(text + bytes.toString('latin1', end, end + MAX_LENGTH).split('\0', 1)[0]);
  });
}

/** The offset of the first text from `start` on that is no name, with its length prefix, or else `end`. */
export function findTextStart(bytes: Buffer, start: number, end: number): number {
  const match = TEXT.exec(bytes.toString('latin1', start, Math.min(end, start + MAX_TEXT_SEARCH_BYTES)));
  if (!match) return end;
  const offset = start + match.index;
  const prefixes = [0, 1].map((terminatorLength) => findPrefix(bytes, offset, match[0].length + terminatorLength));
  return offset - (prefixes.find(Boolean)?.width ?? 0);
}

/** In the file's order. */
export function listBinaryNames(bytes: Buffer): BinaryName[] {
  const names: BinaryName[] = [];
  for (const { index, 0: run } of bytes.toString('latin1').matchAll(RUN)) {
    addRunNames(names, bytes, index, index + run.length, run[1] === '\0' ? 2 : 1);
  }
  return withCommonByteOrder(withoutPartialNames(names, bytes), bytes);
}
