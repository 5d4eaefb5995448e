// Binary content that no parser validates is judged by what stayed constant across the file's earlier versions.
import type { ByteProfile } from '../../../formats/byte-profile.ts';

export interface OpaqueVersion {
  size: number;
  profile: ByteProfile;
  /** The file's first chunk. */
  readStart(): Promise<Uint8Array>;
}

/** The versions before the last intact one, newest first. */
export type LoadOlderVersions = (maxCount: number) => Promise<OpaqueVersion[]>;

const CIPHER_BLOCK_BYTES = 16;
/** A shorter file may lose a tenth of its size with its last entry. */
export const MIN_LONG_FILE_BYTES = 1024;
/** A write that a crash or a full disk interrupts usually ends at a page boundary. */
export const PAGE_BYTES = 4096;
/** Formats that are padded to whole sectors end at such boundaries anyway. */
export const SECTOR_BYTES = 512;
/** Sizes that are not aligned agree modulo a block this many times with a probability of 16^-5. */
const MIN_ALIGNED_SIZE_COUNT = 6;
/** A length field may leave out a header and a checksum of this size. */
const MAX_UNCOUNTED_BYTES = 256;
/** Shares of equal bytes at equal offsets. Unrelated random data has 1/256. */
const SIMILARITY = { minRelated: 0.5, maxUnrelated: 0.02 };
const MIN_COMPARED_BYTES = 512;
/** Bits per byte. Random data measures about 8, base64 6, and text under 5. */
export const ENTROPY = { maxStructured: 6.2, minRandom: 7.5, maxHeader: 6, minRandomHeader: 6.5 };

export const isHighEntropy = ({ entropy }: ByteProfile) => entropy >= ENTROPY.minRandom;

/** The 32-bit integers at each offset of the header, in both byte orders. */
function readHeaderIntegers({ profile }: OpaqueVersion): number[] {
  const header = Buffer.from(profile.header, 'latin1');
  const offsets = Array.from({ length: Math.max(0, header.length - 3) }, (_, offset) => offset);
  return offsets.flatMap((offset) => [header.readUInt32LE(offset), header.readUInt32BE(offset)]);
}

/** Whether a field that stated the size of two earlier versions now states more than the whole file. */
async function isShorterThanDeclared(before: OpaqueVersion, after: OpaqueVersion, loadOlder: LoadOlderVersions) {
  const afterIntegers = readHeaderIntegers(after);
  for (const [index, length] of readHeaderIntegers(before).entries()) {
    const uncountedBytes = before.size - length;
    const declaredBytes = afterIntegers[index] ?? 0;
    if (uncountedBytes < 0 || uncountedBytes > Math.min(MAX_UNCOUNTED_BYTES, length)) continue;
    if (declaredBytes <= after.size || declaredBytes > 2 * before.size) continue;
    const older = (await loadOlder(3)).find(({ size }) => size !== before.size);
    if (older && readHeaderIntegers(older)[index] === older.size - uncountedBytes) return true;
  }
  return false;
}

/** Whether a block cipher's output ends inside a block. A step of 4 or 8 bytes may be a smaller block. */
async function endsInsideBlock(before: OpaqueVersion, after: OpaqueVersion, loadOlder: LoadOlderVersions) {
  if (!isHighEntropy(before.profile) || (before.size - after.size) % 4 === 0) return false;
  const isAligned = ({ size }: OpaqueVersion) => (before.size - size) % CIPHER_BLOCK_BYTES === 0;
  if (!(await loadOlder(1)).every(isAligned)) return false;
  const versions = [before, ...(await loadOlder(2 * MIN_ALIGNED_SIZE_COUNT))];
  return versions.every(isAligned) && new Set(versions.map(({ size }) => size)).size >= MIN_ALIGNED_SIZE_COUNT;
}

export async function isTruncated(before: OpaqueVersion, after: OpaqueVersion, loadOlder: LoadOlderVersions) {
  return (await isShorterThanDeclared(before, after, loadOlder)) || endsInsideBlock(before, after, loadOlder);
}

/** Counted from the first difference, since a chained cipher changes everything after that. */
async function measureSimilarity(a: OpaqueVersion, b: OpaqueVersion): Promise<number | undefined> {
  const [left, right] = [await a.readStart(), await b.readStart()];
  const length = Math.min(left.length, right.length);
  const start = left.findIndex((byte, index) => byte !== right[index]);
  if (start < 0 || length - start < MIN_COMPARED_BYTES) return undefined;
  let equalCount = 0;
  for (let index = start; index < length; index++) equalCount += Number(left[index] === right[index]);
  return equalCount / (length - start);
}

/** Whether a file of constant size, whose cipher used to change only the changed bytes, now shares nothing with its past. */
export async function hasLostKeystream(before: OpaqueVersion, after: OpaqueVersion, loadOlder: LoadOlderVersions) {
  if (after.size !== before.size || !isHighEntropy(after.profile) || after.profile.magic === before.profile.magic)
    return false;
  const olderVersions = await loadOlder(2);
  for (const older of olderVersions) {
    const isRelated = older.size === before.size && older.profile.magic === before.profile.magic;
    if (!isRelated || ((await measureSimilarity(before, older)) ?? 0) < SIMILARITY.minRelated) return false;
  }
  return olderVersions.length === 2 && ((await measureSimilarity(before, after)) ?? 1) < SIMILARITY.maxUnrelated;
}

/** Signs that a sound save also shows now and then. They raise no issue, but the version before them stays. */
export async function isSuspicious(before: OpaqueVersion, after: OpaqueVersion, loadOlder: LoadOlderVersions) {
  const hasLostTenth = before.size >= MIN_LONG_FILE_BYTES && after.size < 0.9 * before.size;
  if (hasLostTenth || (after.size % PAGE_BYTES === 0 && before.size % SECTOR_BYTES !== 0)) return true;
  const traits: ((version: OpaqueVersion) => unknown)[] = [];
  if (after.size < before.size) traits.push(({ size }) => size);
  if (after.size !== before.size) traits.push(({ profile }) => profile.trailer);
  if (isHighEntropy(after.profile)) {
    traits.push(
      ({ size }) => size % CIPHER_BLOCK_BYTES,
      ({ profile }) => profile.magic,
    );
  }
  const changedTraits = traits.filter((getTrait) => getTrait(after) !== getTrait(before));
  const olderVersions = changedTraits.length > 0 ? await loadOlder(2) : [];
  const wasConstant = (getTrait: (typeof traits)[number]) =>
    olderVersions.every((older) => getTrait(older) === getTrait(before));
  return olderVersions.length === 2 && changedTraits.some(wasConstant);
}
