// An archive file is the bodies of its records, its index, and the length of that index as four bytes.
import { crc32 } from 'node:zlib';
import type { Awaitable } from '../../../shared/saves/backend.ts';
import { fromUtf8, readUint32, toUtf8, encodeUint32 } from '../../../shared/saves/bytes.ts';
import { count, is, createListShape, createObjectShape, optional } from '../../../shared/saves/read/shapes.ts';
import { appendChecksum, stripChecksum } from '../parity/checksum.ts';
import { compressBytes, decompressBytes } from './brotli.ts';

/** `89`, `SLKARC` and the format version. */
const SIGNATURE = Buffer.from('89534c4b41524303', 'hex');
const MAX_INDEX_BYTES = 16 * 1024 * 1024;

/** A reader refuses a larger payload. */
const MAX_PAYLOAD_BYTES = 128 * 1024 * 1024;

/** A record yields a payload: the bytes of an object, or its recipe and its unwrapped content. */
export interface RecordHeader {
  /** The start of the payload's SHA-256. */
  id: string;
  /** The length of the payload. */
  size: number;
  /** The id of the object that the payload rebuilds. Absent if the payload is the object. */
  object?: string;
  /** The payload that the body is a delta against. Absent if the body is the whole payload. */
  base?: string;
  /** The base is the start of a run of deltas, and not this record's neighbour. Only compaction uses it. */
  skip?: boolean;
  /** The length and CRC-32 of the body, which is compressed with Brotli. */
  length: number;
  crc: number;
}

export interface ArchiveRecord extends RecordHeader {
  /** Absent until the record is written. */
  file?: ArchiveFile;
  /** Returns undefined if the body is damaged beyond its parity, or gone. */
  readBody(): Awaitable<Uint8Array | undefined>;
}

export interface ArchiveSource {
  /** Returns fewer bytes where they cannot be read. */
  read(start: number, length: number): Awaitable<Uint8Array | undefined>;
  size: number;
  /** Is called on damage. Returns the whole intact file, if parity allows that. */
  recover?(): Uint8Array | undefined;
}

interface ArchiveIndex {
  /** The modification time that the file was given, in seconds. */
  written: number;
  /** The id of the computer that wrote it. Empty in an export. */
  computer: string;
  records: RecordHeader[];
}

export interface ArchiveFile extends ArchiveIndex {
  name: string;
  size: number;
  records: ArchiveRecord[];
  /** False if the index is lost, and `records` is empty for that reason. */
  isReadable: boolean;
}

const idShape = is((value) => typeof value === 'string' && /^[\da-f]{32}$/.test(value));
const sizeShape = is((value) => count(value) === undefined && value <= MAX_PAYLOAD_BYTES);
const indexShape = createObjectShape({
  records: createListShape(
    createObjectShape({
      id: idShape,
      size: sizeShape,
      object: optional(idShape),
      base: optional(idShape),
      length: sizeShape,
      crc: count,
    }),
  ),
});

export function createRecord(header: Omit<RecordHeader, 'length' | 'crc'>, body: Uint8Array): ArchiveRecord {
  return { ...header, length: body.length, crc: crc32(body), readBody: () => body };
}

export function getHeader({ id, size, object, base, skip, length, crc }: RecordHeader): RecordHeader {
  return { id, size, object, base, skip, length, crc };
}

export function encodeArchiveFile(index: ArchiveIndex, bodies: readonly Uint8Array[]): Buffer {
  const encodedIndex = appendChecksum(SIGNATURE, compressBytes(toUtf8(JSON.stringify(index))));
  return Buffer.concat([...bodies, encodedIndex, encodeUint32(encodedIndex.length)]);
}

async function readIndex({ read, size }: ArchiveSource): Promise<ArchiveIndex | undefined> {
  const trailer = size > 4 ? await read(size - 4, 4) : undefined;
  const length = trailer ? readUint32(trailer, 0) : 0;
  if (!length || length > Math.min(MAX_INDEX_BYTES, size - 4)) return undefined;
  const encoded = await read(size - 4 - length, length);
  const compressed = encoded && stripChecksum(SIGNATURE, encoded);
  try {
    const index = compressed && JSON.parse(fromUtf8(decompressBytes(compressed, MAX_INDEX_BYTES)));
    return indexShape(index) === undefined ? index : undefined;
  } catch {
    // An imported file can have a valid checksum over invalid content.
    return undefined;
  }
}

function recoverSource(source: ArchiveSource): ArchiveSource | undefined {
  const bytes = source.recover?.();
  return bytes && { size: bytes.length, read: (start, length) => bytes.subarray(start, start + length) };
}

async function readBody(source: ArchiveSource, offset: number, { length, crc }: RecordHeader) {
  const body = await source.read(offset, length);
  return body?.length === length && crc32(body) === crc ? body : undefined;
}

export async function readArchiveFile(name: string, source: ArchiveSource): Promise<ArchiveFile> {
  async function readWithRecovery<Result>(read: (from: ArchiveSource) => Promise<Result | undefined>) {
    const result = await read(source);
    const recovered = result ? undefined : recoverSource(source);
    return recovered ? read(recovered) : result;
  }
  const index = await readWithRecovery(readIndex);
  const { written = 0, computer = '', records = [] } = index ?? {};
  const file: ArchiveFile = { name, size: source.size, written, computer, records: [], isReadable: Boolean(index) };
  let nextOffset = 0;
  for (const header of records) {
    const offset = nextOffset;
    nextOffset += header.length;
    file.records.push({
      ...getHeader(header),
      file,
      readBody: () => readWithRecovery((from) => readBody(from, offset, header)),
    });
  }
  return file;
}
