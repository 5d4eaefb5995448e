import { createHash } from 'node:crypto';
import { withLocation } from '../../shared/errors.ts';
import { MAX_BYTES, tooLarge } from '../../shared/limits.ts';

export type ChunkStream = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Without a time and a mode, a file is written as a new one would be. */
export interface FileTraits {
  modified?: number;
  mode?: number;
  /** Where it was, in the slot that it was read from. */
  path?: string;
  /** Of a symbolic link: where it led. */
  link?: string;
  /** Tells that the file on disk still has these bytes. Absent where its times were too fresh to prove that. */
  stamp?: string;
}

/** A file, or a slot's part of a shared one. Its bytes may lie on disk, in the history, in an export or in memory. */
export interface SlotFile extends FileTraits {
  size: number;
  /** SHA-256, in hex. */
  digest: string;
  /** Where they are in memory anyway. */
  bytes?: Uint8Array;
  /** A piece may be overwritten once the next one is asked for. */
  stream(): ChunkStream;
  /** Throws past the limit for editing. It may put the bytes `into` memory of the file's size. */
  read(into?: Buffer): Promise<Uint8Array>;
}

export const sha256 = (bytes: Uint8Array | string) => createHash('sha256').update(bytes).digest('hex');

export async function digestChunks(pieces: ChunkStream, onPiece?: (piece: Uint8Array) => unknown): Promise<string> {
  const hash = createHash('sha256');
  for await (const piece of pieces) {
    hash.update(piece);
    await onPiece?.(piece);
  }
  return hash.digest('hex');
}

export function createSlotFile(bytes: Uint8Array, traits: FileTraits = {}): SlotFile {
  return {
    ...traits,
    bytes,
    size: bytes.length,
    digest: sha256(bytes),
    stream: () => [bytes],
    read: async () => bytes,
  };
}

export function fileFrom(
  name: string,
  { size, digest }: Pick<SlotFile, 'size' | 'digest'>,
  stream: () => ChunkStream,
): SlotFile {
  async function read(into?: Buffer): Promise<Uint8Array> {
    if (size > MAX_BYTES) throw withLocation(name, tooLarge());
    const bytes = into ?? Buffer.allocUnsafeSlow(size);
    let done = 0;
    for await (const piece of stream()) {
      bytes.set(piece, done);
      done += piece.length;
    }
    return bytes.subarray(0, done);
  }
  return { size, digest, stream, read };
}

/** The same bytes, with other traits. */
export function withTraits({ bytes, size, digest, stream, read }: SlotFile, traits: FileTraits): SlotFile {
  return { ...traits, bytes, size, digest, stream, read };
}
