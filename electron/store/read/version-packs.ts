// A version pack holds many manifests of one slot, compressed together. It is immutable, and lies in `versions/`.
import { hash } from 'node:crypto';
import type { Kind, VersionFile } from '../../../shared/saves/backend.ts';
import { fromUtf8, sameBytes, toUtf8, encodeUint32 } from '../../../shared/saves/bytes.ts';
import { Recent } from '../../../shared/saves/recent.ts';
import { compressBytes, decompressBytes } from '../archive/brotli.ts';
import { listDirectory, statPath, uniqueName } from '../../filesystem/disk.ts';
import { appendChecksum, stripChecksum } from '../parity/checksum.ts';
import { readSectors } from '../parity/recovery.ts';
import { oldName, parseOldName } from './names.ts';

/** `89`, `SLKVER` and the format version. */
const SIGNATURE = Buffer.from('89534c4b56455203', 'hex');
const PLAIN_HEADER = Buffer.from('89534c4b0200', 'hex');
const MAX_CONTENT_BYTES = 256 * 1024 * 1024;
/** The lowest and the highest version number in the pack, and a random part. */
const PACK_NAME = /^(\d{1,15})-(\d{1,15})-[\da-f]{32}$/;

/** The JSON text of each manifest, by the name that its file would have in `old/`. */
export type PackedManifests = ReadonlyMap<string, string>;

/** By the path, size and modification time of the pack. A failure is cached too, so that one sweep sees one state. */
const cachedPacks = new Recent<VersionPack>(16 * 1024 * 1024);

/** Returns the file of a plain manifest of format 2. */
function frameManifest(json: string): Buffer {
  const sealed = Buffer.concat([PLAIN_HEADER, toUtf8(json)]);
  const frame = Buffer.concat([encodeUint32(sealed.length), sealed, hash('sha256', sealed, 'buffer')]);
  return Buffer.concat([frame, frame]);
}

/** Returns undefined unless a pack gives back exactly `file`, which rules out encrypted and damaged manifests. */
export function unframeManifest(file: Uint8Array): string | undefined {
  const json = fromUtf8(file.subarray(4 + PLAIN_HEADER.length, (file.length >> 1) - 32));
  return !json.includes('\n') && sameBytes(frameManifest(json), file) ? json : undefined;
}

export function encodeVersionPack(manifests: PackedManifests, quality?: number): { name: string; bytes: Buffer } {
  const numbers = Array.from(manifests.keys(), (name) => parseInt(name));
  const text = Array.from(manifests, ([name, json]) => `${name} ${json}`).join('\n');
  return {
    name: `${Math.min(...numbers)}-${Math.max(...numbers)}-${uniqueName()}`,
    bytes: appendChecksum(SIGNATURE, compressBytes(toUtf8(text), quality)),
  };
}

export function decodeVersionPack(bytes: Uint8Array | undefined): PackedManifests | undefined {
  const compressed = bytes && stripChecksum(SIGNATURE, bytes);
  if (!compressed) return undefined;
  const lines = fromUtf8(decompressBytes(compressed, MAX_CONTENT_BYTES)).split('\n');
  return new Map(lines.map((line) => [line.slice(0, line.indexOf(' ')), line.slice(line.indexOf(' ') + 1)]));
}

function parsePackRange(name: string): [first: number, last: number] | undefined {
  const [, first, last] = PACK_NAME.exec(name) ?? [];
  return first ? [Number(first), Number(last)] : undefined;
}

interface SlotPaths {
  place(kind: Kind, name?: string): string;
  recover(kind: Kind, name: string): Uint8Array | undefined;
}

export interface VersionPack {
  name: string;
  /** Undefined if the pack is damaged beyond its parity. */
  manifests?: PackedManifests;
}

/** Reads the slot's packs or, with `versionNumber`, those that may hold that number. */
export function readVersionPacks(slot: SlotPaths, versionNumber?: number): VersionPack[] {
  const directory = slot.place('versions');
  if (!statPath(directory)) return [];
  const packs: VersionPack[] = [];
  for (const name of listDirectory(directory)) {
    const [first, last] = parsePackRange(name) ?? [];
    if (first === undefined || last === undefined) continue;
    if (versionNumber !== undefined && (versionNumber < first || versionNumber > last)) continue;
    const path = slot.place('versions', name);
    const stats = statPath(path);
    const key = `${path} ${stats?.size} ${stats?.mtimeMs}`;
    const cached = cachedPacks.get(key);
    if (cached) {
      packs.push(cached);
      continue;
    }
    const manifests = decodeVersionPack(readSectors(path)) ?? decodeVersionPack(slot.recover('versions', name));
    // Another process has replaced it, and wrote the new pack first.
    if (!manifests && !listDirectory(directory).includes(name)) return readVersionPacks(slot, versionNumber);
    const weight = [...(manifests?.values() ?? [])].reduce((sum, json) => sum + json.length, key.length);
    cachedPacks.set(key, { name, manifests }, weight);
    packs.push({ name, manifests });
  }
  return packs;
}

export function forgetVersionPacks(root: string): void {
  cachedPacks.forget(root);
}

export function listPackedVersions(slot: SlotPaths): VersionFile[] {
  const names = readVersionPacks(slot).flatMap(({ manifests }) => [...(manifests?.keys() ?? [])]);
  return names.flatMap((name) => parseOldName(name) ?? []);
}

/** Versions are mostly read in order, and listing the directory for each would take longer than reading it. */
const lastPacks = new WeakMap<SlotPaths, VersionPack>();

export function readPackedVersion(slot: SlotPaths, version: VersionFile): Buffer | undefined {
  const versionName = oldName(version);
  const hasVersion = (pack?: VersionPack) => pack?.manifests?.has(versionName);
  const last = lastPacks.get(slot);
  const isLastUsable = last && hasVersion(last) && statPath(slot.place('versions', last.name));
  const pack = isLastUsable ? last : readVersionPacks(slot, version.number).find(hasVersion);
  if (!pack) return undefined;
  lastPacks.set(slot, pack);
  return frameManifest(pack.manifests?.get(versionName) as string);
}
