// Judges one file by its last intact version: with its parser if there is one, and otherwise by header, size and entropy.
import { withLocation, SlotkeeperError, toProblem, type Problem } from '../../../../shared/errors.ts';
import { MAX_BYTES } from '../../../../shared/limits.ts';
import { msg, verbatim, type Text } from '../../../../shared/messages/text.ts';
import { isLocked } from '../../../../shared/parameters.ts';
import type { Layout } from '../../../engines/layout.ts';
import { analyzeFile, type FileAnalysis } from '../../../formats/analyze.ts';
import { getByteProfile, type ByteProfile } from '../../../formats/byte-profile.ts';
import type { FormatOptions } from '../../../formats/format.ts';
import { becameUnreadable, hasValues, inspectFile, isBlank, isBroken, usesPassword } from '../../../formats/inspect.ts';
import { digestChunks, type SlotFile } from '../../../filesystem/slot-file.ts';
import { unlessLost } from './history.ts';
import { ENTROPY, MIN_LONG_FILE_BYTES, PAGE_BYTES, SECTOR_BYTES } from './opaque-files.ts';
import {
  hasLostKeystream,
  isTruncated as isOpaqueFileTruncated,
  isHighEntropy,
  isSuspicious,
  type OpaqueVersion,
} from './opaque-files.ts';

/** A larger file is loaded for parsing only after it has become smaller, as a truncated one has. */
const MAX_ALWAYS_PARSED_BYTES = 32 * 1024 * 1024;
/** Of a larger earlier version only the first chunk is read, so its trailer is unknown. */
const MAX_PROFILED_BYTES = 4 * 1024 * 1024;
/** Fewer bytes have no meaningful statistics. */
const MIN_PROFILED_BYTES = 64;

export function createDamageError(name: string, reason: Text): Problem {
  return toProblem(withLocation(name, new SlotkeeperError('damaged', reason)));
}

function createNoiseError(name: string): Problem {
  return createDamageError(name, msg('The file holds random bytes, unlike its earlier versions.'));
}

function hasLostMuch(before: SlotFile, after: SlotFile): boolean {
  return before.size >= MIN_LONG_FILE_BYTES && after.size < 0.9 * before.size;
}

async function containsOnlyZeros(file: SlotFile): Promise<boolean> {
  for await (const chunk of file.stream()) if (!isBlank(chunk)) return false;
  return true;
}

async function* streamPrefix(file: SlotFile, length: number): AsyncGenerator<Uint8Array> {
  for await (const chunk of file.stream()) {
    yield chunk.subarray(0, length);
    length -= chunk.length;
    if (length <= 0) return;
  }
}

/** Whether `file` is a proper prefix of `longerFile`. Most files differ in their first page, and are read no further. */
export async function isPrefixOf(file: SlotFile, longerFile: SlotFile): Promise<boolean> {
  if (file.size >= longerFile.size) return false;
  const hashPrefix = (one: SlotFile, length: number) => digestChunks(streamPrefix(one, Math.min(length, file.size)));
  if ((await hashPrefix(file, PAGE_BYTES)) !== (await hashPrefix(longerFile, PAGE_BYTES))) return false;
  return (await hashPrefix(longerFile, file.size)) === file.digest;
}

async function readFirstChunk(file: SlotFile): Promise<Uint8Array> {
  for await (const chunk of file.stream()) return Buffer.from(chunk);
  return new Uint8Array();
}

/** The tail of a chunk says nothing about the tail of its file. */
async function profileFirstChunk(file: SlotFile): Promise<ByteProfile> {
  return { ...getByteProfile(await readFirstChunk(file)), text: undefined, endsWithZeroSector: false };
}

/** The previous file's buffer, for reuse. A world's files would otherwise accumulate until a full garbage collection. */
let spareBuffer: WeakRef<Buffer> | undefined;

/** A large file in no known format is judged by its first chunk, and never loaded. */
export async function analyzeSlotFile(name: string, file: SlotFile, options: FormatOptions): Promise<FileAnalysis> {
  if (file.size > MAX_ALWAYS_PARSED_BYTES) {
    const start = inspectFile(name, await readFirstChunk(file), options);
    if (file.size > MAX_BYTES || (!isBroken(start) && !hasValues(start))) {
      const profile = await profileFirstChunk(file);
      return { chain: [], problem: { code: 'unknown-format', text: verbatim(name) }, profile };
    }
  }
  let buffer = spareBuffer?.deref();
  spareBuffer = undefined;
  if (!buffer || buffer.length < file.size) buffer = Buffer.allocUnsafeSlow(file.size);
  const analysis = await analyzeFile(name, await file.read(buffer.subarray(0, file.size)), options);
  spareBuffer = new WeakRef(buffer);
  return analysis;
}

interface ProfiledFile {
  file: SlotFile;
  profile: ByteProfile;
}

interface FileContext {
  layout?: Layout;
  /** The file in the versions before the intact one, newest first, which show what is constant in it. */
  loadOlderFiles?(maxCount: number): Promise<SlotFile[]>;
  /** Called for a file that may be corrupt, although that cannot be determined. */
  onSuspect?(): void;
}

async function loadOlderFile(context: FileContext): Promise<SlotFile | undefined> {
  return (await context.loadOlderFiles?.(1))?.[0];
}

function toOpaqueVersion({ file, profile }: ProfiledFile): OpaqueVersion {
  return { size: file.size, profile, readStart: () => readFirstChunk(file) };
}

async function compareOpaqueFiles(name: string, before: OpaqueVersion, after: OpaqueVersion, context: FileContext) {
  const versionsByDigest = new Map<string, OpaqueVersion>();
  async function loadOlderVersions(maxCount: number): Promise<OpaqueVersion[]> {
    const files = (await context.loadOlderFiles?.(maxCount)) ?? [];
    for (const file of files.filter(({ digest }) => !versionsByDigest.has(digest))) {
      const profile =
        file.size > MAX_PROFILED_BYTES ? await profileFirstChunk(file) : getByteProfile(await file.read());
      versionsByDigest.set(file.digest, toOpaqueVersion({ file, profile }));
    }
    return files.map(({ digest }) => versionsByDigest.get(digest) as OpaqueVersion);
  }
  if (await isOpaqueFileTruncated(before, after, loadOlderVersions))
    return createDamageError(name, msg('The file was cut short.'));
  if (await hasLostKeystream(before, after, loadOlderVersions)) return createNoiseError(name);
  if (await isSuspicious(before, after, loadOlderVersions)) context.onSuspect?.();
  return undefined;
}

async function isReplacedByNoise(before: ByteProfile, after: ByteProfile, context: FileContext): Promise<boolean> {
  if (after.entropy < ENTROPY.minRandom) return false;
  if (before.entropy < ENTROPY.maxStructured) return true;
  if (after.magic === before.magic || after.headerEntropy < ENTROPY.minRandomHeader) return false;
  if (before.headerEntropy < ENTROPY.maxHeader) return true;
  // A cipher's first block may also stay constant for a while, but is not readable as a signature is.
  const olderFile = /^[\w\0]{4}$/.test(before.magic) ? await loadOlderFile(context) : undefined;
  return olderFile !== undefined && (await profileFirstChunk(olderFile)).magic === before.magic;
}

async function isTruncated(before: ProfiledFile, after: ProfiledFile, context: FileContext): Promise<boolean> {
  const [sizeBefore, sizeAfter] = [before.file.size, after.file.size];
  if (sizeAfter >= sizeBefore) return false;
  const isMuchSmaller = hasLostMuch(before.file, after.file);
  if (isMuchSmaller && sizeAfter % PAGE_BYTES === 0 && sizeBefore % SECTOR_BYTES !== 0) return true;
  const [textBefore, textAfter] = [before.profile.text, after.profile.text];
  if (textBefore && textAfter) {
    if (textBefore.unclosedBraceCount === 0 && textAfter.unclosedBraceCount > 0 && !textAfter.endsWithBrace)
      return true;
    const endsInsideLine = textBefore.endsWithLineFeed && !textAfter.endsWithLineFeed;
    if (endsInsideLine && isMuchSmaller) return true;
    return (endsInsideLine || isMuchSmaller) && isPrefixOf(after.file, before.file);
  }
  if (await isPrefixOf(after.file, before.file)) return true;
  // The format has a fixed size.
  return isMuchSmaller && sizeAfter % SECTOR_BYTES !== 0 && (await loadOlderFile(context))?.size === sizeBefore;
}

/** For content that no parser validates. */
async function compareProfiles(name: string, before: ProfiledFile, after: ProfiledFile, context: FileContext) {
  if (before.file.size < MIN_PROFILED_BYTES) return undefined;
  const isProfiled = after.file.size >= MIN_PROFILED_BYTES;
  if (isProfiled && (await isReplacedByNoise(before.profile, after.profile, context))) {
    return createNoiseError(name);
  }
  const hasNoPadding = before.profile.text !== undefined || before.profile.entropy >= ENTROPY.minRandom;
  if (hasNoPadding && !before.profile.containsZeroSector && after.profile.endsWithZeroSector) {
    const isPadded = !before.profile.text && before.file.size % SECTOR_BYTES === 0;
    if (!isPadded) return createDamageError(name, msg('The end of the file was overwritten with zeros.'));
  }
  if (await isTruncated(before, after, context)) return createDamageError(name, msg('The file was cut short.'));
  return before.profile.text
    ? undefined
    : compareOpaqueFiles(name, toOpaqueVersion(before), toOpaqueVersion(after), context);
}

/** Whether `file` could be noise, or a new save that was cut short, without any check showing it. */
export async function isUnverifiable(name: string, file: SlotFile, olderFile: SlotFile, options: FormatOptions) {
  const { profile } = await analyzeSlotFile(name, file, options);
  return profile !== undefined && !profile.text && (isHighEntropy(profile) || file.size < olderFile.size);
}

/** Why `file` is corrupt, given its last intact version. Undefined if it is not, or if that cannot be determined. */
export async function findCorruption(
  name: string,
  intactFile: SlotFile,
  file: SlotFile,
  options: FormatOptions,
  context: FileContext = {},
): Promise<Problem | undefined> {
  if (await containsOnlyZeros(file)) {
    if ((await unlessLost(containsOnlyZeros(intactFile))) !== false) return undefined;
    return createDamageError(name, msg('The file is empty, or holds only zeros.'));
  }
  const { layout } = context;
  if (
    layout?.isCut &&
    (await layout.isCut(name, file)) &&
    (await unlessLost(layout.isCut(name, intactFile))) === false
  ) {
    return createDamageError(name, msg('The file was cut short.'));
  }
  if (file.size > MAX_ALWAYS_PARSED_BYTES && file.size >= intactFile.size) {
    const after = await profileFirstChunk(file);
    const before = after.entropy >= ENTROPY.minRandom && (await unlessLost(profileFirstChunk(intactFile)));
    const isNoise = before && (await unlessLost(isReplacedByNoise(before, after, context)));
    return isNoise ? createNoiseError(name) : undefined;
  }

  const after = await analyzeSlotFile(name, file, options);
  if (hasValues(after) && !after.profile) {
    // A file of several documents in a row still parses without its last ones.
    const isCut = hasLostMuch(intactFile, file) && (await unlessLost(isPrefixOf(file, intactFile)));
    return isCut ? createDamageError(name, msg('The file was cut short.')) : undefined;
  }
  const before = await unlessLost(analyzeSlotFile(name, intactFile, options));
  if (!before) return undefined;
  // A block cipher writes whole blocks. Without the password, only the file's name distinguishes that from noise.
  const wasEncrypted = before.problem?.code === 'password-required' && /\.es3$/i.test(name);
  if (wasEncrypted && after.problem && !isLocked(after.problem)) {
    return createDamageError(name, msg('The encrypted file was cut short.'));
  }
  const error = becameUnreadable(name, before, after, options);
  if (error) return error;
  // Noise of a whole number of blocks passes for ciphertext. Only Easy Save is known to start encrypting a file.
  const seemsEncrypted = after.problem && isLocked(after.problem) && (after.profile?.entropy ?? 0) >= ENTROPY.minRandom;
  if (seemsEncrypted && hasValues(before) && !usesPassword(before) && before.id !== 'easy-save')
    return createNoiseError(name);
  if (!before.profile || !after.profile) return undefined;
  return unlessLost(
    compareProfiles(name, { file: intactFile, profile: before.profile }, { file, profile: after.profile }, context),
  );
}
