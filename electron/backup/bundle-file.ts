// A bundle file: a header, the body, its label, the label's checksum and the label's length. The label comes last, so a
// truncated file has none. With a password, everything after the header is encrypted in blocks.
import { lstatSync } from 'node:fs';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { hasCode, SlotkeeperError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/text.ts';
import { sliceSource, encodeUint32 } from '../../shared/saves/bytes.ts';
import { badChecksum, newerFormat } from '../../shared/saves/errors.ts';
import { parseJson } from '../../shared/saves/keyring.ts';
import type { ByteSource, ByteStream } from '../../shared/saves/types.ts';
import { computeDigest, fileSource, nodePlatform } from '../store/index.ts';
import { createBlockSource, writeBackupFile } from './file-io.ts';
import { openCorrectedFile } from './parity-file.ts';
import type { Settings } from './settings.ts';

const MAGIC = Buffer.from('\x89SLKBAK', 'latin1');
const FORMAT = 1;
const HEADER_BYTES = MAGIC.length + 2;
const LOCK_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const CHECKSUM_BYTES = 32;
const TRAILER_BYTES = CHECKSUM_BYTES + 4;
const BLOCK_BYTES = 256 * 1024;
const ENCRYPTED_BLOCK_BYTES = NONCE_BYTES + BLOCK_BYTES + TAG_BYTES;
const MAX_LABEL_BYTES = 32 * 1024 * 1024;

export type Keys = Pick<Settings, 'lock' | 'keys'>;

export interface BundleFile {
  label: unknown;
  body: ByteSource;
  lock?: string;
  /** Reads the whole body and compares its CRC. */
  isIntact(signal?: AbortSignal): Promise<boolean>;
}

/** Binds a block to its file name and index. */
const getAssociatedData = (file: string, index: number) => Buffer.from(`${basename(file)} ${index}`);

async function* encryptStream(file: string, key: Uint8Array, stream: ByteStream): AsyncGenerator<Uint8Array> {
  const block = Buffer.allocUnsafe(BLOCK_BYTES);
  let length = 0;
  let index = 0;
  async function encryptBlock(): Promise<Uint8Array[]> {
    const nonce = nodePlatform.random(NONCE_BYTES);
    const parts = await nodePlatform.encrypt(key, nonce, block.subarray(0, length), getAssociatedData(file, index++));
    length = 0;
    return [nonce, ...parts];
  }
  for await (const part of stream) {
    for (let offset = 0; offset < part.length;) {
      const chunk = part.subarray(offset, offset + BLOCK_BYTES - length);
      block.set(chunk, length);
      offset += chunk.length;
      length += chunk.length;
      if (length === BLOCK_BYTES) yield* await encryptBlock();
    }
  }
  if (length > 0) yield* await encryptBlock();
}

/** With `isLenient`, a block that fails authentication reads as zeros. Otherwise it throws `damaged`. */
function decryptSource(source: ByteSource, key: Uint8Array, isLenient: boolean): ByteSource {
  const size = source.size - Math.ceil(source.size / ENCRYPTED_BLOCK_BYTES) * (NONCE_BYTES + TAG_BYTES);
  return createBlockSource(source.name, size, BLOCK_BYTES, async (index) => {
    const block = await source.read(index * ENCRYPTED_BLOCK_BYTES, ENCRYPTED_BLOCK_BYTES);
    try {
      const associatedData = getAssociatedData(source.name, index);
      return await nodePlatform.decrypt(
        key,
        block.subarray(0, NONCE_BYTES),
        block.subarray(NONCE_BYTES),
        associatedData,
      );
    } catch {
      if (!isLenient) throw badChecksum(source.name);
      return new Uint8Array(BLOCK_BYTES);
    }
  });
}

/** Returns the file's size. `writer` starts the temporary file's name. The caller syncs the directory. */
export function writeBundleFile(file: string, writer: string, keys: Keys, label: object, body: ByteStream = []) {
  const { lock } = keys;
  async function* generateContent(): AsyncGenerator<Uint8Array> {
    let crc = 0;
    for await (const part of body) {
      crc = crc32(part, crc);
      yield part;
    }
    const json = Buffer.from(JSON.stringify({ ...label, crc }));
    yield Buffer.concat([json, Buffer.from(computeDigest(json), 'hex'), encodeUint32(json.length)]);
  }
  const header = Buffer.concat([MAGIC, Uint8Array.of(FORMAT, lock ? 1 : 0), Buffer.from(lock ?? '', 'hex')]);
  const key = lock && Buffer.from(keys.keys[lock] as string, 'hex');
  return writeBackupFile(file, writer, header, key ? encryptStream(file, key, generateContent()) : generateContent());
}

/** Throws `damaged` at the end if the CRC differs from the one in `label`. */
async function* streamBody(body: ByteSource, label: unknown, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  let crc = 0;
  for (let offset = 0; offset < body.size; offset += BLOCK_BYTES) {
    signal?.throwIfAborted();
    const part = await body.read(offset, BLOCK_BYTES);
    crc = crc32(part, crc);
    yield part;
  }
  if (crc !== (label as { crc?: unknown } | null)?.crc) throw badChecksum(body.name);
}

/** Writes the same bundle under other keys. Throws `damaged` for a corrupt one, whose copy would pass as intact. */
export function copyBundleFile({ label, body }: BundleFile, file: string, writer: string, keys: Keys) {
  return writeBundleFile(file, writer, keys, label as object, streamBody(body, label));
}

export async function readBundleHeader(file: string, openFile = fileSource) {
  if (!lstatSync(file).isFile()) throw badChecksum(file);
  const source = openFile(file);
  const header = Buffer.from(await source.read(0, HEADER_BYTES + LOCK_BYTES));
  const isValid = header.length === HEADER_BYTES + LOCK_BYTES && header.subarray(0, MAGIC.length).equals(MAGIC);
  if (!isValid) throw badChecksum(file);
  if (header.readUint8(MAGIC.length) > FORMAT) throw newerFormat(file);
  return { source, lock: header[HEADER_BYTES - 1] ? header.toString('hex', HEADER_BYTES) : undefined };
}

/** Returns everything after the header, decrypted. Throws `other-password` unless `keys` allow reading it. */
function openContent(source: ByteSource, lock: string | undefined, keys: Keys, isLenient: boolean): ByteSource {
  const key = lock && keys.keys[lock];
  // Anyone could have put a plain file into a directory that has a password.
  if (lock ? !key : keys.lock) {
    const text = msg("{file} was not written with this backup folder's password.", { file: source.name });
    throw new SlotkeeperError('other-password', text);
  }
  const start = HEADER_BYTES + (lock ? LOCK_BYTES : 0);
  const content = sliceSource(source, start, source.size - start);
  return key ? decryptSource(content, Buffer.from(key, 'hex'), isLenient) : content;
}

/** Opens the body of a file whose header, body or label may be corrupt. The file's name provides `lockTag`. */
export function openCorruptBody(file: string, lockTag: string | undefined, keys: Keys): ByteSource {
  if (!lstatSync(file).isFile()) throw badChecksum(file);
  const lock = lockTag && (Object.keys(keys.keys).find((known) => known.startsWith(lockTag)) ?? lockTag);
  return openContent(openCorrectedFile(file), lock, keys, true);
}

/** Verifies the label only. The body has checksums of its own. */
export async function readBundleFile(file: string, keys: Keys, openFile = fileSource): Promise<BundleFile> {
  const { source, lock } = await readBundleHeader(file, openFile);
  const content = openContent(source, lock, keys, false);
  const labelEnd = content.size - TRAILER_BYTES;
  if (labelEnd < 0) throw badChecksum(file);
  const trailer = Buffer.from(await content.read(labelEnd, TRAILER_BYTES));
  const labelLength = trailer.length === TRAILER_BYTES ? trailer.readUint32LE(CHECKSUM_BYTES) : Infinity;
  if (labelLength > Math.min(labelEnd, MAX_LABEL_BYTES)) throw badChecksum(file);
  const json = await content.read(labelEnd - labelLength, labelLength);
  if (computeDigest(json) !== trailer.toString('hex', 0, CHECKSUM_BYTES)) throw badChecksum(file);
  const label = parseJson(file, json);
  const body = sliceSource(content, 0, labelEnd - labelLength);
  async function isIntact(signal?: AbortSignal): Promise<boolean> {
    try {
      for await (const _ of streamBody(body, label, signal));
      return true;
    } catch (error) {
      if (!hasCode(error, 'damaged', 'ENOENT', 'EIO')) throw error;
      return false;
    }
  }
  return { label, body, lock, isIntact };
}
