// A pack: a framed index, the pieces in its order, the same frame again, and that frame's length.
import type { FileInfo, SlotFiles } from '../backend.ts';
import { readUint32, sameBytes, encodeUint32 } from '../bytes.ts';
import { unlessDamaged } from '../errors.ts';
import { frameLength, getLockId, type Keyring } from '../keyring.ts';
import { ID_BYTES } from './id-table.ts';

/** A list has no bytes in the pack. It names the object that holds the ids of its pieces. */
export const [RAW, DEFLATED, LIST] = [0, 1, 2];
const KIND_UNIT = 2 ** 30;

export interface PackSource {
  files: Pick<SlotFiles, 'place' | 'list' | 'read' | 'retime' | 'recover'>;
  keyring: Keyring;
}

export interface PackIndex {
  content: Uint8Array;
  lock?: string;
  /** Where the pieces start. */
  start: number;
  /** The modification time that the pack was given. */
  written: number;
}

export function describeChunk(kind: number, length: number): Uint8Array {
  return encodeUint32(kind * KIND_UNIT + length);
}

/** `index` starts with the time, and goes on with an id, a description and perhaps a list's id for each piece. */
export async function encodePack(keyring: Keyring, index: Uint8Array, pieces: Uint8Array): Promise<Uint8Array[]> {
  const frame = await keyring.frameBytes(index);
  return [frame, pieces, frame, encodeUint32(frame.length)];
}

/** It runs for every piece of a slot before the engine has compiled it, so it gives places in `content` and makes nothing. */
export function forEachChunk(
  { content, start }: PackIndex,
  visit: (idAt: number, kind: number, offset: number, length: number, listAt: number) => void,
): void {
  for (let [at, offset] = [4, start]; at + ID_BYTES + 4 <= content.length;) {
    const description = readUint32(content, at + ID_BYTES);
    const kind = Math.floor(description / KIND_UNIT);
    const length = description % KIND_UNIT;
    const next = at + ID_BYTES + 4 + (kind === LIST ? ID_BYTES : 0);
    visit(at, kind, offset, length, at + ID_BYTES + 4);
    at = next;
    offset += length;
  }
}

async function frameAt({ files }: PackSource, { name, size }: FileInfo, end: 'front' | 'back') {
  const four = await files.read('packs', name, end === 'front' ? 0 : Math.max(0, size - 4), 4);
  const length = four && (end === 'front' ? frameLength(four) : readUint32(four, 0));
  if (!length || length + 4 > size) return undefined;
  return files.read('packs', name, end === 'front' ? 0 : size - 4 - length, length);
}

/** Undefined if neither copy can be read. */
export async function readPackIndex(source: PackSource, file: FileInfo): Promise<PackIndex | undefined> {
  for (const end of ['front', 'back'] as const) {
    const frame = await frameAt(source, file, end);
    const place = source.files.place('packs', file.name);
    const content = frame && (await source.keyring.readFrameBytes(place, frame).catch(unlessDamaged));
    if (content)
      return { content, lock: getLockId(frame.subarray(4)), start: frame.length, written: readUint32(content, 0) };
  }
  const recovered = source.files.recover?.('packs', file.name);
  return recovered && readPackIndex(createMemorySource(source, recovered), { ...file, size: recovered.length });
}

/** Like `source`, but every pack reads as `bytes`. */
export function createMemorySource({ files, keyring }: PackSource, bytes: Uint8Array): PackSource {
  const read: SlotFiles['read'] = (_kind, _name, start = 0, length = Infinity) => bytes.subarray(start, start + length);
  return { keyring, files: { place: (kind, name) => files.place(kind, name), list: () => [], read } };
}

export async function hasBothIndexes(source: PackSource, file: FileInfo): Promise<boolean> {
  const [front, back] = [await frameAt(source, file, 'front'), await frameAt(source, file, 'back')];
  return Boolean(front && back && sameBytes(front, back));
}
